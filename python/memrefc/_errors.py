"""The exceptions of memrefc's own. A wrong argument raises one of Python's."""


class Error(Exception):
    """The base of memrefc's exceptions."""

    __module__ = "memrefc"


class CompileError(Error):
    """The source is invalid or unsupported, or cannot be linked. The message shows the line, with a caret.

    `line` and `column` count from 1, and are None if the fault has no place in the source.
    """

    __module__ = "memrefc"

    def __init__(self, message: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(message)
        self.line = line
        self.column = column


class CheckError(Error, RuntimeError):
    """An assert, a bounds check or an allocation failed in compiled code. The module can be called again."""

    __module__ = "memrefc"
