//! The hook through which code compiled with `--parallel` uses a pool of the host program's.

use core::ffi::c_void;

/// It must call `task(job, chunk)` once for each chunk in `0..chunks`, on any threads, and return when all have. A
/// task may call the pool again. `user` is what `memrefc_set_pool` was given.
pub type Pool = unsafe extern "C" fn(user: *mut c_void, task: Task, job: Job, chunks: i64);

/// Does one chunk of a job.
pub type Task = unsafe extern "C" fn(job: Job, chunk: i64);

/// Work in chunks, which lasts until the [`Pool`] that was given it returns.
#[repr(transparent)]
#[derive(Clone, Copy, Debug)]
pub struct Job(*mut c_void);

// SAFETY: only a task looks inside, and the tasks of one job are made to run on several threads at once.
unsafe impl Send for Job {}
// SAFETY: as for `Send`.
unsafe impl Sync for Job {}
