//! What `lower` tells `entries`, which makes the functions whose failures return.

/// A call of this says that a block from `malloc` has gone into memory, and so is no temporary. It makes no code.
pub(crate) const DISOWN: &str = "memrefc.disown";

/// A function without results that is to give null, or the message of the check or allocation that has failed in it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Entry {
    /// The message has `?` for each number that only the run knows.
    Checked,
    /// The message is a `printf` format, whose numbers go to the `[i64; 8]` at one more, last parameter.
    Reported,
    /// As `Checked`, and all its buffers lie in the workspace at its first parameter. A buffer that it only copies to
    /// another parameter, by a `Kind::Copy`, may lie there from the start.
    Into,
}
