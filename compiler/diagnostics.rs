//! Why a compile stops, and where in the source.

use std::fmt::Write;

pub(crate) type Result<T, E = Fault> = std::result::Result<T, E>;

/// A byte offset into the source text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place(pub u32);

/// What kind of failure an [`Error`](crate::Error) reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is not valid MLIR, or the options make no sense.
    Invalid,
    /// The input is valid, but uses something that memrefc cannot compile or passes a limit.
    Unsupported,
    /// A file could not be read or written, or an outside tool failed.
    Io,
    /// A bug in memrefc.
    Internal,
}

/// A failure inside the compiler, which does not yet know its file or line.
#[derive(Debug)]
pub(crate) struct Fault(pub Box<FaultData>);

#[derive(Debug)]
pub(crate) struct FaultData {
    pub kind: ErrorKind,
    pub place: Option<Place>,
    pub message: String,
}

impl Fault {
    pub fn new(kind: ErrorKind, place: Option<Place>, message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(FaultData { kind, place, message }))
    }

    pub fn invalid(place: Place, message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, Some(place), message)
    }

    /// `what` is a noun phrase: the message reads "unsupported: {what}".
    pub fn unsupported(place: Place, what: impl std::fmt::Display) -> Self {
        Self::new(ErrorKind::Unsupported, Some(place), format!("unsupported: {what}"))
    }

    pub fn internal(message: impl std::fmt::Display) -> Self {
        Self::new(ErrorKind::Internal, None, format!("internal error: {message}"))
    }
}

/// Turns a panic in `work` into an internal error that says what it was `doing`.
pub(crate) fn guard<T>(doing: std::fmt::Arguments<'_>, work: impl FnOnce() -> Result<T>) -> Result<T> {
    // Whatever `work` has left half done goes with the failed compile.
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Fault::internal(format_args!("while {doing}: {}", text.unwrap_or("a panic"))))
    })
}

/// Finds the line and column of places in one source text.
pub(crate) struct Lines<'s> {
    source: &'s [u8],
    starts: Vec<u32>,
}

impl<'s> Lines<'s> {
    pub fn new(source: &'s [u8]) -> Self {
        let first = if source.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
        let later = memchr::memchr_iter(b'\n', source).map(|end| end as u32 + 1);
        Self { source, starts: std::iter::once(first as u32).chain(later).collect() }
    }

    /// The line and the column in bytes, both from 1.
    pub fn locate(&self, place: Place) -> (u32, u32) {
        let line = self.starts.partition_point(|&start| start <= place.0).max(1);
        (line as u32, place.0.saturating_sub(self.starts[line - 1]) + 1)
    }

    /// The source line with a caret under `place`. Weights make lines of megabytes, so it is clipped.
    pub fn excerpt(&self, place: Place) -> String {
        const CONTEXT: usize = 80;
        let (line, _) = self.locate(place);
        let start = self.starts[line as usize - 1] as usize;
        let end = self.starts.get(line as usize).map_or(self.source.len(), |&next| next as usize - 1);
        let at = (place.0 as usize).clamp(start, end);
        let (from, to) = (at.saturating_sub(CONTEXT).max(start), (at + CONTEXT).min(end));
        let printable = |bytes| String::from_utf8_lossy(bytes).replace(char::is_control, " ");
        let mut text = format!("{line:>5} | {}", if from > start { "..." } else { "" });
        let gutter = text.find('|').unwrap_or_default();
        text += &printable(&self.source[from..at]);
        let caret = text.chars().count() - gutter;
        text += &printable(&self.source[at..to]);
        text.truncate(text.trim_end().len());
        let ellipsis = if to < end { "..." } else { "" };
        let _ = write!(text, "{ellipsis}\n{:gutter$}|{:>caret$}", "", "^");
        text
    }
}

pub(crate) const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// "1 operand" or "2 operands".
pub(crate) fn count(number: usize, noun: &str) -> String {
    match (number, noun) {
        (1, _) => format!("1 {noun}"),
        (_, "index") => format!("{number} indices"),
        _ => format!("{number} {noun}s"),
    }
}

/// The items, with commas between them.
pub(crate) fn join<T: std::fmt::Display>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
