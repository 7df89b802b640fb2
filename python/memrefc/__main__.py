"""The `memrefc` command."""

import signal
import sys

from . import _native


def main() -> int:
    # Python would only note a Ctrl-C for later. If its parent has it ignored, Python has left it so.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform != "win32":
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    return _native.command_line(["memrefc", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
