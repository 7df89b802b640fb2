//! Holds back Ctrl-C and its like while there are temporary files to delete, or tokens to give back.

use std::ffi::c_int;
use std::sync::atomic::{AtomicI32, Ordering};

#[cfg(unix)]
const DEFERRED: [c_int; 6] = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT, libc::SIGXCPU, libc::SIGXFSZ];
#[cfg(not(unix))]
const DEFERRED: [c_int; 2] = [libc::SIGINT, libc::SIGTERM];

static PENDING: AtomicI32 = AtomicI32::new(0);

/// A signal that arrives during `work` ends the process after it, when its destructors have run.
pub(super) fn defer<T>(work: impl FnOnce() -> T) -> T {
    extern "C" fn note(signal: c_int) {
        PENDING.store(signal, Ordering::Relaxed);
    }
    let before = DEFERRED.map(|signal| {
        let before = handle(signal, note as *const () as libc::sighandler_t);
        if before == libc::SIG_IGN {
            handle(signal, before);
        }
        before
    });
    let outcome = work();
    DEFERRED.into_iter().zip(before).for_each(|(signal, handler)| _ = handle(signal, handler));
    end_if_pending();
    outcome
}

pub(super) fn end_if_pending() {
    if is_pending() {
        end_with(PENDING.load(Ordering::Relaxed));
    }
}

pub(super) fn is_pending() -> bool {
    PENDING.load(Ordering::Relaxed) != 0
}

/// Ends this process as `signal` would.
pub(super) fn end_with(signal: c_int) {
    handle(signal, libc::SIG_DFL);
    // SAFETY: with no handler, no code of ours runs.
    unsafe { libc::raise(signal) };
}

fn handle(signal: c_int, handler: libc::sighandler_t) -> libc::sighandler_t {
    // SAFETY: our only handler stores to an atomic.
    unsafe { libc::signal(signal, handler) }
}
