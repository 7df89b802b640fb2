//! What is to run when code is unloaded, or else when the process exits.
//!
//! libc's `atexit` cannot take a function back, and so would call it after it is unmapped.

use std::ffi::c_int;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

struct Handler {
    /// An address in the mapping that it belongs to.
    owner: usize,
    function: usize,
    argument: usize,
}

fn handlers() -> MutexGuard<'static, Vec<Handler>> {
    static HANDLERS: Mutex<Vec<Handler>> = Mutex::new(Vec::new());
    HANDLERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// It stands in for libc's.
pub(super) extern "C" fn atexit(function: usize) -> c_int {
    cxa_atexit(function, 0, function)
}

/// It stands in for the `__cxa_atexit` of C++.
pub(super) extern "C" fn cxa_atexit(function: usize, argument: usize, owner: usize) -> c_int {
    extern "C" fn run_all() {
        run(&(0..usize::MAX));
    }
    static REGISTERED: Once = Once::new();
    // SAFETY: it only notes the function.
    REGISTERED.call_once(|| _ = unsafe { libc::atexit(run_all) });
    handlers().push(Handler { owner, function, argument });
    0
}

/// Runs the handlers of the mapping at `owners`, the latest first. One may add others, or exit.
pub(super) fn run(owners: &Range<usize>) {
    let take_latest = || {
        let mut handlers = handlers();
        let latest = handlers.iter().rposition(|handler| owners.contains(&handler.owner))?;
        Some(handlers.remove(latest))
    };
    while let Some(handler) = take_latest() {
        // SAFETY: whoever loaded the code answers for it, and a mapping leaves no handler behind.
        unsafe { call(handler.function, handler.argument) };
    }
}

/// # Safety
///
/// `function` is the address of a sound function that takes `argument`, or nothing.
pub(super) unsafe fn call(function: usize, argument: usize) {
    // SAFETY: as the caller says.
    unsafe { std::mem::transmute::<usize, extern "C" fn(usize)>(function)(argument) }
}
