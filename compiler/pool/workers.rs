//! The lives of the threads: who may use the pool, and how workers start, sleep and stop.

use super::memory::{SEATS_BYTES, Scratch, Seat, State, is_not_zero, is_zero};
use super::system::System;
use super::{Pool, Routine};
use crate::lir::{Build, Builder, IntCond, Op, Type, Value, Values};

/// About 200 microseconds, which bridge the serial work between the layers of a model.
const SPINS_BEFORE_SLEEP: i64 = 10_000;

impl Pool<'_> {
    /// `(process) -> whether the caller now owns the pool`
    pub(super) fn add_acquire(&mut self) -> Routine {
        self.local("acquire", 1, |b, state, args| {
            let owner = state.get(b, State::OWNER);
            let is_free = b.cmp(IntCond::Ne, owner, args[0]);
            let take = |b: &mut Builder, is_free| match is_free {
                true => [state.compare_swap(b, State::OWNER, owner, args[0])][..].into(),
                false => [b.bool(false)][..].into(),
            };
            Some(b.branch(is_free, false, take)[0])
        })
    }

    /// `(process, wanted threads) -> threads`, both with the caller, who owns the pool.
    pub(super) fn add_start_workers(&mut self, take_part: &Routine, acquire: &Routine) -> Routine {
        let system = self.system;
        let (worker, stop_workers) = (self.add_worker(take_part), self.add_stop_workers(acquire));
        self.local("start_workers", 2, |b, state, args| {
            let (process, wanted) = (args[0], args[1]);
            adopt(b, system, state, process, &stop_workers);
            let threads = b.do_while(&[wanted], |b, _| {
                let workers = state.get(b, State::WORKERS);
                let threads = b.with(Op::Add, workers, 1);
                let (are_few, has_failed) = (b.cmp(IntCond::Lt, threads, wanted), state.has(b, State::CANNOT_START));
                let may_try = b.not(has_failed);
                let starts_one = b.and(are_few, may_try);
                b.when(starts_one, |b| start_worker(b, system, state, threads, &worker));
                (starts_one, [threads][..].into())
            })[0];
            Some(b.apply(Op::MinS, &[threads, wanted]))
        })
    }

    /// `(number of its seat) -> null`
    fn add_worker(&mut self, take_part: &Routine) -> Routine {
        let system = self.system;
        self.local("worker", 1, |b, state, args| {
            let (seat, scratch) = (state.seat(b, args[0]), Scratch::on_stack(b));
            b.do_while(&[], |b, _| {
                let is_wanted = system.spin_until(b, SPINS_BEFORE_SLEEP, |b| {
                    let (has_work, is_stopping) = (seat.has(b, Seat::UNCLAIMED), state.has(b, State::IS_STOPPING));
                    b.or(has_work, is_stopping)
                });
                b.branch(is_wanted, false, |b, is_wanted| {
                    if is_wanted {
                        take_part.call(b, &[args[0], scratch.0]);
                    } else {
                        scratch.release(b);
                        sleep(b, system, state, seat);
                    }
                    Values::new()
                });
                let is_stopping = state.has(b, State::IS_STOPPING);
                (b.not(is_stopping), Values::new())
            });
            scratch.release(b);
            Some(b.i64(0))
        })
    }

    /// It keeps the pool, so that later jobs run on their callers. If the pool is in use, the process is exiting in the
    /// middle of a job, and that ends the workers.
    fn add_stop_workers(&mut self, acquire: &Routine) -> Routine {
        let system = self.system;
        self.local("stop_workers", 0, |b, state, _| {
            if system.is_windows() {
                return None;
            }
            let process = system.process(b);
            let is_owner = acquire.evaluate(b, &[process]);
            let theirs = state.get(b, State::PROCESS);
            let are_ours = b.cmp(IntCond::Eq, theirs, process);
            let may_stop = b.and(is_owner, are_ours);
            b.when(may_stop, |b| {
                state.atomic_set(b, State::IS_STOPPING, 1);
                let workers = state.get(b, State::WORKERS);
                b.repeat(workers, |b, worker| {
                    let number = b.with(Op::Add, worker, 1);
                    let seat = state.seat(b, number);
                    system.wake(b, state, seat);
                    let (handle, null) = (seat.get(b, Seat::HANDLE), b.i64(0));
                    b.call_c("pthread_join", &[handle, null], None, None);
                });
            });
            None
        })
    }
}

/// Sets the pool up on its first use in a process. A child of `fork` has its parent's state, and none of its workers.
fn adopt(b: &mut Builder, system: System, state: State, process: Value, stop_workers: &Routine) {
    let earlier = state.get(b, State::PROCESS);
    let is_new = b.cmp(IntCond::Ne, earlier, process);
    b.when(is_new, |b| {
        let is_child = is_not_zero(b, earlier);
        b.branch(is_child, false, |b, is_child| {
            if is_child {
                let args = [state.address(b, State::SEATS), b.zero(Type::I32), b.i64(SEATS_BYTES)];
                b.call_c("memset", &args, None, None);
            } else {
                let stop_workers = b.address(stop_workers.symbol.clone());
                system.before_unloading(b, stop_workers);
            }
            Values::new()
        });
        for field in [State::WORKERS, State::CANNOT_START, State::IS_STOPPING] {
            state.set_number(b, field, 0);
        }
        let mutex = state.address(b, State::MUTEX);
        system.initialize(b, "pthread_mutex_init", mutex);
        state.set(b, State::PROCESS, process);
    });
}

fn start_worker(b: &mut Builder, system: System, state: State, number: Value, worker: &Routine) {
    let seat = state.seat(b, number);
    let (condition, function) = (seat.address(b, Seat::CONDITION), b.address(worker.symbol.clone()));
    system.initialize(b, "pthread_cond_init", condition);
    let has_started = system.start_thread(b, seat, function, number);
    b.branch(has_started, true, |b, has_started| {
        match has_started {
            true => state.set(b, State::WORKERS, number),
            false => state.set_number(b, State::CANNOT_START, 1),
        }
        Values::new()
    });
}

/// The worker says that it sleeps and then looks for work. A caller gives it work and then looks whether it sleeps. So
/// one of them sees the other.
fn sleep(b: &mut Builder, system: System, state: State, seat: Seat) {
    system.with_lock(b, state, |b| {
        seat.atomic_set(b, Seat::IS_ASLEEP, 1);
        let (work, is_stopping) = (seat.atomic_get(b, Seat::UNCLAIMED), state.atomic_get(b, State::IS_STOPPING));
        let reasons = b.or(work, is_stopping);
        let is_idle = is_zero(b, reasons);
        b.when(is_idle, |b| system.wait(b, state, seat));
        seat.atomic_set(b, Seat::IS_ASLEEP, 0);
    });
}
