//! A failure as the user sees it.

use std::fmt::{self, Display, Formatter};

use crate::diagnostics::{ErrorKind, Fault, Lines, Place, guard};

/// Why a compile failed. It displays as `FILE:LINE:COL: error: MESSAGE`, then the line with a caret.
///
/// ```
/// let options = memrefc::Options::new().file_name("f.mlir");
/// let error = memrefc::compile("func.func @f() -> i32 {\n  return %x : i32\n}", &options).unwrap_err();
/// assert_eq!((error.kind(), error.line()), (memrefc::ErrorKind::Invalid, Some(2)));
/// assert!(error.to_string().starts_with("f.mlir:2:10: error: "));
/// ```
pub struct Error {
    kind: ErrorKind,
    pub(crate) report: Box<Message>,
}

/// An error, a warning or a remark.
pub(crate) struct Message {
    pub severity: &'static str,
    pub text: String,
    pub location: Option<Location>,
}

pub(crate) struct Location {
    pub file: String,
    pub line: u32,
    pub column: u32,
    pub excerpt: String,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, text: impl Into<String>) -> Self {
        Self { kind, report: Box::new(Message { severity: "error", text: text.into(), location: None }) }
    }

    /// `action` is a verb phrase: the message reads "cannot {action}: {cause}".
    pub(crate) fn io(action: impl Display, cause: impl Display) -> Self {
        Self::new(ErrorKind::Io, format!("cannot {action}: {cause}"))
    }

    pub(crate) fn in_source(Fault(fault): Fault, file: &str, source: &[u8]) -> Self {
        let mut error = Self::new(fault.kind, fault.message);
        error.report.location = fault.place.map(|place| Location::new(file, &Lines::new(source), place));
        error
    }

    /// Turns a panic that no stage has caught into an internal error.
    pub(crate) fn instead_of_panic<T>(work: impl FnOnce() -> Result<T, Self>) -> Result<T, Self> {
        guard(format_args!("compiling"), || Ok(work())).map_err(|fault| Self::in_source(fault, "", &[]))?
    }

    /// Whose fault it is: the input's, the system's or the compiler's.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// What went wrong, without the place.
    pub fn message(&self) -> &str {
        &self.report.text
    }

    /// The line in the source, from 1.
    pub fn line(&self) -> Option<u32> {
        self.report.location.as_ref().map(|location| location.line)
    }

    /// The column in bytes, from 1.
    pub fn column(&self) -> Option<u32> {
        self.report.location.as_ref().map(|location| location.column)
    }
}

impl Location {
    pub fn new(file: &str, lines: &Lines<'_>, place: Place) -> Self {
        let (line, column) = lines.locate(place);
        Self { file: file.into(), line, column, excerpt: lines.excerpt(place) }
    }
}

impl Message {
    /// The whole message, with `label` in place of the severity.
    pub fn labelled(&self, label: impl Display) -> String {
        match &self.location {
            Some(Location { file, line, column, excerpt }) => {
                format!("{file}:{line}:{column}: {label}: {}\n{excerpt}", self.text)
            }
            None => format!("{label}: {}", self.text),
        }
    }
}

impl Display for Message {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.labelled(self.severity))
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.report.fmt(f)
    }
}

/// As `Display`, since `unwrap` and a failed `main` show this form.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.report.fmt(f)
    }
}

impl std::error::Error for Error {}
