//! The way of a job: where it runs, how its units are claimed, and how they are run.

use std::sync::Arc;

use super::memory::{Scratch, Seat, SharedJob, State, is_not_zero, is_zero};
use super::system::System;
use super::{Pool, Routine};
use crate::lir::{
    AtomicOp, Build, Builder, FEWEST_SHARED_CYCLES, IntCond, Job, Linkage, OnFailure, Op, REPORT_BYTES, SHARE, Scalar,
    Signature, Type, Value, Values,
};

/// The least work that is worth a claim, which takes some hundred cycles.
const CYCLES_OF_A_CHUNK: i64 = 4000;
/// Enough for the host's pool to even out threads of different speeds.
const HOOK_CHUNKS_A_THREAD: i64 = 8;
/// About two milliseconds. A wait that is longer hardly notices a nap.
const SPINS_BEFORE_NAPS: i64 = 100_000;
const SCRATCH_ALIGNMENT: u32 = 64;

/// What `SHARE` calls.
pub(super) struct Parts {
    pub thread_count: Routine,
    pub acquire: Routine,
    pub start_workers: Routine,
    pub fork_and_join: Routine,
    pub run_chunk: Routine,
}

impl Pool<'_> {
    pub(super) fn add_share(&mut self, parts: &Parts) {
        let system = self.system;
        self.define(SHARE, Linkage::Weak, &[Type::I64; 6], |b, state, args| {
            let &[task, context, units, cycles, scratch, scratch_bytes] = args else { unreachable!("it has six") };
            let job = Job { task, context, units, cycles, scratch, scratch_bytes };
            let (shared, chunks) = (SharedJob::on_stack(b), b.with(Op::DivU, cycles, CYCLES_OF_A_CHUNK));
            let chunks = b.apply(Op::MinU, &[chunks, units]);
            let is_large = b.with(Op::Cmp(IntCond::AboveEq), cycles, FEWEST_SHARED_CYCLES);
            let has_pieces = b.with(Op::Cmp(IntCond::AboveEq), chunks, 2);
            let is_worth_it = b.and(is_large, has_pieces);
            let is_done = both(b, is_worth_it, |b| {
                describe(b, system, shared, job, chunks);
                let (threads, hook) = (parts.thread_count.evaluate(b, &[]), state.get(b, State::HOOK));
                let has_hook = is_not_zero(b, hook);
                b.branch(has_hook, false, |b, has_hook| match has_hook {
                    true => [on_hook(b, state, shared, hook, threads, parts)][..].into(),
                    false => [on_pool(b, system, state, shared, threads, parts)][..].into(),
                })[0]
            });
            let status = |b: &mut Builder, is_done| match is_done {
                true => [outcome(b, shared, job)][..].into(),
                false => {
                    let first = b.i64(0);
                    b.call(None, Signature::of_task(), &[context, scratch, first, units, task])
                }
            };
            Some(b.branch(is_done, false, status)[0])
        });
    }

    /// `(job, threads, scratch)`. The caller owns the pool.
    pub(super) fn add_fork_and_join(&mut self, take_part: &Routine) -> Routine {
        let system = self.system;
        self.local("fork_and_join", 3, |b, state, args| {
            let (job, threads, scratch) = (SharedJob::at(args[0]), args[1], args[2]);
            let (units, chunks) = (job.get(b, SharedJob::UNITS), job.get(b, SharedJob::CHUNKS));
            let grain = b.apply(Op::DivU, &[units, chunks]);
            state.set(b, State::JOB, job.0);
            state.set(b, State::GRAIN, grain);
            state.set(b, State::SEATS_IN_USE, threads);
            state.set(b, State::UNFINISHED, units);
            b.repeat(threads, |b, number| {
                let (seat, [first, end]) = (state.seat(b, number), b.even_part(units, number, threads));
                let length = b.sub(end, first);
                seat.set(b, Seat::END_OF_RUN, end);
                seat.atomic(b, AtomicOp::Swap, Seat::UNCLAIMED, length);
                let is_asleep = seat.atomic_get(b, Seat::IS_ASLEEP);
                let is_asleep = is_not_zero(b, is_asleep);
                b.when(is_asleep, |b| system.wake(b, state, seat));
            });
            let own_seat = b.i64(0);
            take_part.call(b, &[own_seat, scratch]);

            system.spin_until(b, SPINS_BEFORE_NAPS, |b| {
                let is_unfinished = state.has(b, State::UNFINISHED);
                b.not(is_unfinished)
            });
            // This read is atomic, so that all that the workers have written is seen after it.
            b.do_while(&[], |b, _| {
                let unfinished = state.atomic_get(b, State::UNFINISHED);
                let waits = is_not_zero(b, unfinished);
                b.when(waits, |b| system.nap(b));
                (waits, Values::new())
            });
            None
        })
    }

    /// `(number of its seat, scratch)`
    pub(super) fn add_take_part(&mut self, run: &Routine) -> Routine {
        self.local("take_part", 2, |b, state, args| {
            let (own, scratch) = (args[0], args[1]);
            let (seats, up_to_own) = (state.get(b, State::SEATS_IN_USE), b.with(Op::Add, own, 1));
            let seats = b.apply(Op::MaxU, &[seats, up_to_own]);
            b.repeat(seats, |b, passed| {
                let number = b.add(own, passed);
                let number = b.apply(Op::RemU, &[number, seats]);
                let seat = state.seat(b, number);
                b.do_while(&[], |b, _| {
                    let unclaimed = seat.get(b, Seat::UNCLAIMED);
                    let has_work = is_not_zero(b, unclaimed);
                    b.when(has_work, |b| claim(b, state, seat, unclaimed, scratch, run));
                    (has_work, Values::new())
                });
            });
            None
        })
    }

    /// `(job, number of a chunk)`, for the host's pool to call.
    pub(super) fn add_run_chunk(&mut self, run: &Routine) -> Routine {
        self.local("run_chunk", 2, |b, _, args| {
            let (job, scratch) = (SharedJob::at(args[0]), Scratch::on_stack(b));
            let (units, chunks) = (job.get(b, SharedJob::UNITS), job.get(b, SharedJob::CHUNKS));
            let [first, end] = b.even_part(units, args[1], chunks);
            run.call(b, &[job.0, scratch.0, first, end]);
            scratch.release(b);
            None
        })
    }

    /// `(job, scratch, first unit, end)`
    pub(super) fn add_run(&mut self) -> Routine {
        let system = self.system;
        self.local("run", 4, |b, _, args| {
            let (job, scratch) = (SharedJob::at(args[0]), Scratch::at(args[1]));
            let bytes = job.get(b, SharedJob::SCRATCH_BYTES);
            let borrows = is_short_of(b, scratch, bytes);
            let start = b.branch(borrows, false, |b, borrows| {
                [if borrows { borrow_scratch(b, system, job) } else { scratch.get(b, Scratch::START) }][..].into()
            })[0];

            let (own_mode, callers_mode) = (b.slot(8, 8), job.address(b, SharedJob::FLOAT_MODE));
            system.save_float_mode(b, own_mode);
            system.load_float_mode(b, callers_mode);
            let (task, context) = (job.get(b, SharedJob::TASK), job.get(b, SharedJob::CONTEXT));
            let status = b.call(None, Signature::of_task(), &[context, start, args[2], args[3], task])[0];
            system.load_float_mode(b, own_mode);

            let (status, fine) = (b.resize(status, Scalar::I64, false), b.i64(0));
            let has_failed = is_not_zero(b, status);
            let is_first = both(b, has_failed, |b| job.compare_swap(b, SharedJob::STATUS, fine, status));
            b.when(is_first, |b| {
                let report = job.address(b, SharedJob::REPORT);
                copy_report(b, report, start, bytes);
            });
            b.when(borrows, |b| job.atomic_set(b, SharedJob::SCRATCH_IS_TAKEN, 0));
            None
        })
    }
}

/// `second` is tested only if `first` holds.
fn both(b: &mut Builder, first: Value, mut second: impl FnMut(&mut Builder) -> Value) -> Value {
    b.branch(first, false, |b, holds| [if holds { second(b) } else { b.bool(false) }][..].into())[0]
}

fn describe(b: &mut Builder, system: System, shared: SharedJob, job: Job, chunks: Value) {
    shared.set(b, SharedJob::TASK, job.task);
    shared.set(b, SharedJob::CONTEXT, job.context);
    shared.set(b, SharedJob::UNITS, job.units);
    shared.set(b, SharedJob::CHUNKS, chunks);
    shared.set(b, SharedJob::SCRATCH_BYTES, job.scratch_bytes);
    shared.set(b, SharedJob::SCRATCH, job.scratch);
    shared.set_number(b, SharedJob::SCRATCH_IS_TAKEN, 0);
    shared.set_number(b, SharedJob::STATUS, 0);
    let mode = shared.address(b, SharedJob::FLOAT_MODE);
    system.save_float_mode(b, mode);
}

/// Gives true.
fn on_hook(b: &mut Builder, state: State, job: SharedJob, hook: Value, threads: Value, parts: &Parts) -> Value {
    // The host may have more threads than this one's affinity shows.
    let threads = b.with(Op::MaxU, threads, 2);
    let (most, chunks) = (b.with(Op::Mul, threads, HOOK_CHUNKS_A_THREAD), job.get(b, SharedJob::CHUNKS));
    let chunks = b.apply(Op::MinU, &[chunks, most]);
    job.set(b, SharedJob::CHUNKS, chunks);
    let (user, run_chunk) = (state.get(b, State::HOOK_USER), b.address(parts.run_chunk.symbol.clone()));
    b.call(None, Arc::new(Signature::new([Type::I64; 4], [])), &[user, run_chunk, job.0, chunks, hook]);
    b.bool(true)
}

/// Gives whether the pool has done the job.
fn on_pool(b: &mut Builder, system: System, state: State, shared: SharedJob, threads: Value, parts: &Parts) -> Value {
    let are_several = b.with(Op::Cmp(IntCond::Gt), threads, 1);
    both(b, are_several, |b| {
        let process = system.process(b);
        let is_owner = parts.acquire.evaluate(b, &[process]);
        b.when(is_owner, |b| {
            let chunks = shared.get(b, SharedJob::CHUNKS);
            let wanted = b.apply(Op::MinU, &[threads, chunks]);
            let threads = parts.start_workers.evaluate(b, &[process, wanted]);
            let scratch = Scratch::on_stack(b);
            scratch.set_number(b, Scratch::IS_CALLERS, 1);
            parts.fork_and_join.call(b, &[shared.0, threads, scratch.0]);
            state.atomic_set(b, State::OWNER, 0);
        });
        is_owner
    })
}

/// The job's status. A failure's report goes where the task would have left it.
fn outcome(b: &mut Builder, shared: SharedJob, job: Job) -> Value {
    let status = shared.get(b, SharedJob::STATUS);
    let is_fine = is_zero(b, status);
    b.branch(is_fine, true, |b, is_fine| {
        if !is_fine {
            let report = shared.address(b, SharedJob::REPORT);
            copy_report(b, job.scratch, report, job.scratch_bytes);
        }
        Values::new()
    });
    b.resize(status, Scalar::I32, false)
}

fn copy_report(b: &mut Builder, to: Value, from: Value, scratch_bytes: Value) {
    let bytes = b.with(Op::MinU, scratch_bytes, REPORT_BYTES);
    b.call_c("memcpy", &[to, from, bytes], None, None);
}

/// Runs some of the seat's units, unless another thread has claimed any since there were `unclaimed`.
fn claim(b: &mut Builder, state: State, seat: Seat, unclaimed: Value, scratch: Value, run: &Routine) {
    let (grain, half) = (state.get(b, State::GRAIN), b.with(Op::ShrU, unclaimed, 1));
    let taken = b.apply(Op::MaxU, &[grain, half]);
    let taken = b.with(Op::MaxU, taken, 1);
    let taken = b.apply(Op::MinU, &[taken, unclaimed]);
    let left = b.sub(unclaimed, taken);
    let is_claimed = seat.compare_swap(b, Seat::UNCLAIMED, unclaimed, left);
    b.when(is_claimed, |b| {
        let (job, end_of_run) = (state.get(b, State::JOB), seat.get(b, Seat::END_OF_RUN));
        let (first, end) = (b.sub(end_of_run, unclaimed), b.sub(end_of_run, left));
        run.call(b, &[job, scratch, first, end]);
        let change = b.neg(taken);
        state.atomic(b, AtomicOp::Add, State::UNFINISHED, change);
    });
}

/// Whether the thread has fewer than `bytes` of scratch memory, even after asking for more.
fn is_short_of(b: &mut Builder, scratch: Scratch, bytes: Value) -> Value {
    let is_short = |b: &mut Builder| {
        let present = scratch.get(b, Scratch::BYTES);
        b.cmp(IntCond::Below, present, bytes)
    };
    let (was_short, is_callers) = (is_short(b), scratch.has(b, Scratch::IS_CALLERS));
    let is_workers = b.not(is_callers);
    let grows = b.and(was_short, is_workers);
    b.when(grows, |b| {
        scratch.release(b);
        let (block, start) = b.alloc_or(OnFailure::Null, bytes, SCRATCH_ALIGNMENT);
        let exists = is_not_zero(b, block);
        b.when(exists, |b| {
            scratch.set(b, Scratch::BLOCK, block);
            scratch.set(b, Scratch::START, start);
            scratch.set(b, Scratch::BYTES, bytes);
        });
    });
    is_short(b)
}

/// A worker that gets no memory takes turns with the caller, so a job never fails for the lack of it.
fn borrow_scratch(b: &mut Builder, system: System, job: SharedJob) -> Value {
    b.do_while(&[], |b, _| {
        let (free, taken) = (b.i64(0), b.i64(1));
        let has_it = job.compare_swap(b, SharedJob::SCRATCH_IS_TAKEN, free, taken);
        let waits = b.not(has_it);
        b.when(waits, |b| system.nap(b));
        (waits, Values::new())
    });
    job.get(b, SharedJob::SCRATCH)
}
