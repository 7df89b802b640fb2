//! What `NAME_checked` and `NAME_into` give instead of stopping the program.

use alloc::string::String;
use core::fmt;

/// An argument that does not suit its type, or a failed assert, bounds check or allocation. It displays the message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure(pub(crate) String);

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl core::error::Error for Failure {}
