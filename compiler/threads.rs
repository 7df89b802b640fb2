//! The threads that a compile runs on.

use std::num::NonZero;
use std::sync::LazyLock;

use crate::error::Error;

/// The stages recurse as deep as `limits` allows. Untouched stack costs only addresses.
const STACK_BYTES: usize = 64 << 20;

/// Less source than this does not repay starting a thread.
const SOURCE_BYTES_A_THREAD: usize = 1024;

/// Runs `work` where rayon finds up to `limit` threads, by default one a core.
pub(crate) fn run<T: Send>(
    limit: Option<NonZero<usize>>,
    source: &[u8],
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> Result<T, Error> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(wanted(limit, source).get()).stack_size(STACK_BYTES);
    let pool = pool.build().map_err(|cause| Error::io("start a thread", cause))?;
    Error::instead_of_panic(|| pool.install(work))
}

fn wanted(limit: Option<NonZero<usize>>, source: &[u8]) -> NonZero<usize> {
    match NonZero::<usize>::MIN.saturating_add(source.len() / SOURCE_BYTES_A_THREAD) {
        NonZero::<usize>::MIN => NonZero::<usize>::MIN,
        useful => {
            useful.min(limit.or_else(|| std::thread::available_parallelism().ok()).unwrap_or(NonZero::<usize>::MIN))
        }
    }
}

// SAFETY: the descriptors that the environment names are checked to be pipes, and taken over once.
static JOBSERVER: LazyLock<Option<jobserver::Client>> =
    LazyLock::new(|| unsafe { jobserver::Client::from_env_ext(true) }.client.ok());

pub(crate) fn has_jobserver() -> bool {
    JOBSERVER.is_some()
}

/// Threads that `make -j` or Cargo has granted. Dropping this gives them back.
pub(crate) struct Grant {
    pub threads: usize,
    _tokens: Vec<jobserver::Acquired>,
}

impl Grant {
    /// Takes what the jobserver has free just now, or all that is wanted if there is none.
    pub fn take(limit: Option<NonZero<usize>>, source: &[u8]) -> Self {
        let wanted = wanted(limit, source).get();
        let Some(server) = &*JOBSERVER else { return Self { threads: wanted, _tokens: Vec::new() } };
        // A process holds one token by being started.
        let tokens: Vec<_> = (1..wanted).map_while(|_| server.try_acquire().ok()?).collect();
        Self { threads: 1 + tokens.len(), _tokens: tokens }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostics::ErrorKind;

    #[test]
    fn the_caller_outlives_a_panic_on_any_thread() {
        let work = || Ok(rayon::join(|| 0, || panic!("on purpose")).0);
        let error = run(NonZero::new(2), &[0; 2 * SOURCE_BYTES_A_THREAD], work).unwrap_err();
        assert_eq!(
            (error.kind(), error.message()),
            (ErrorKind::Internal, "internal error: while compiling: on purpose")
        );
    }
}
