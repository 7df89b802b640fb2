//! The compiled code may end the process itself. If results are still owed, that is no success.

use std::ffi::c_int;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::cli::report;
use crate::error::Error;

fn owed() -> MutexGuard<'static, Option<Error>> {
    static OWED: Mutex<Option<Error>> = Mutex::new(None);
    OWED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// `error` is reported if `work` calls `exit(0)`.
pub(super) fn unless_returned<T>(error: Option<Error>, work: impl FnOnce() -> T) -> T {
    *owed() = error;
    let outcome = work();
    *owed() = None;
    outcome
}

/// It stands in for libc's.
pub(super) extern "C" fn exit(status: c_int) -> ! {
    let error = owed().take().filter(|_| status == 0);
    if let Some(error) = &error {
        flush();
        report::message(&error.report);
    }
    // SAFETY: it is the call that the code has made.
    unsafe { libc::exit(if error.is_some() { 1 } else { status }) }
}

/// What the code has printed comes before anything of ours.
pub(super) fn flush() {
    // SAFETY: null stands for all streams.
    unsafe { libc::fflush(std::ptr::null_mut()) };
}
