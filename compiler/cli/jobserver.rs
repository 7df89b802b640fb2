//! Gives `make` its tokens back even if a signal ends the compile.

use std::num::NonZero;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use super::signals;
use crate::threads::{self, Grant};

/// Our signal handler only sets a flag, which a thread looks at this often.
const POLL: Duration = Duration::from_millis(10);

/// Tells `work` how many threads it may use.
pub(super) fn with_threads<T>(limit: Option<NonZero<usize>>, source: &[u8], work: impl FnOnce(usize) -> T) -> T {
    if !threads::has_jobserver() {
        return work(Grant::take(limit, source).threads);
    }
    signals::defer(|| {
        let grant = Grant::take(limit, source);
        let threads = grant.threads;
        let (working, finished) = channel::<()>();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                while !signals::is_pending() && finished.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {}
                drop(grant);
                signals::end_if_pending();
            });
            // Dropping it, even in a panic, ends the thread.
            let _working = working;
            work(threads)
        })
    })
}
