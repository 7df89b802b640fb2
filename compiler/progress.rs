//! How far a compile has come, and how long its stages took.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

#[derive(Default)]
pub(crate) struct Progress {
    /// The last one has no duration while it runs.
    stages: Mutex<Vec<(&'static str, Option<Duration>)>>,
    functions_done: AtomicUsize,
    functions: AtomicUsize,
}

impl Progress {
    pub fn stage<T>(&self, name: &'static str, work: impl FnOnce() -> T) -> T {
        self.stages().push((name, None));
        let start = Instant::now();
        let outcome = work();
        if let Some((_, duration)) = self.stages().last_mut() {
            *duration = Some(start.elapsed());
        }
        self.functions.store(0, Ordering::Relaxed);
        outcome
    }

    /// The current stage goes through this many functions.
    pub fn expect_functions(&self, count: usize) {
        self.functions_done.store(0, Ordering::Relaxed);
        self.functions.store(count, Ordering::Relaxed);
    }

    pub fn finish_function(&self) {
        self.functions_done.fetch_add(1, Ordering::Relaxed);
    }

    pub fn timings(&self) -> Vec<(&'static str, Duration)> {
        self.stages().iter().filter_map(|&(name, duration)| Some((name, duration?))).collect()
    }

    fn stages(&self) -> MutexGuard<'_, Vec<(&'static str, Option<Duration>)>> {
        self.stages.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Such as "codegen, 12 of 40 functions".
    pub fn describe(&self) -> String {
        let name = self.stages().last().map_or("start", |&(name, _)| name);
        match self.functions.load(Ordering::Relaxed) {
            0 => name.into(),
            all => format!("{name}, {} of {all} functions", self.functions_done.load(Ordering::Relaxed)),
        }
    }
}
