//! The pool's records. Each field is a word, named by its offset.

use crate::lir::{Builder, Field, IntCond, Op, REPORT_BYTES, Record, Value};

pub(super) const MOST_THREADS: i64 = 256;
/// What different threads write lies this far apart, since x86 fetches cache lines in pairs.
const APART: i32 = 128;
pub(super) const SEATS_BYTES: i64 = MOST_THREADS * APART as i64;
pub(super) const STATE_BYTES: u64 = (State::SEATS.offset() as i64 + SEATS_BYTES) as u64;

pub(super) enum OfPool {}
pub(super) enum OfThread {}
pub(super) enum OfJob {}
pub(super) enum OfScratch {}

/// There is one in a program.
pub(super) type State = Record<OfPool>;

impl State {
    /// The process of the thread that is using the pool, or zero. After a `fork` it may name the parent.
    pub const OWNER: Field<OfPool> = Field::at(0);
    /// The process that the workers belong to.
    pub const PROCESS: Field<OfPool> = Field::at(8);
    /// By `memrefc_set_threads`, if it is positive.
    pub const CHOSEN_THREADS: Field<OfPool> = Field::at(16);
    /// Zero until it is first needed.
    pub const DEFAULT_THREADS: Field<OfPool> = Field::at(24);
    pub const HOOK: Field<OfPool> = Field::at(32);
    pub const HOOK_USER: Field<OfPool> = Field::at(40);
    pub const WORKERS: Field<OfPool> = Field::at(48);
    pub const CANNOT_START: Field<OfPool> = Field::at(56);
    /// Spinning workers read this, and nothing near it changes.
    pub const IS_STOPPING: Field<OfPool> = Field::at(APART);
    /// Valid while the reader holds units of it.
    pub const JOB: Field<OfPool> = Field::at(2 * APART);
    /// The fewest units to claim. Like `SEATS_IN_USE` it is read before a claim, and may be that of an earlier job.
    pub const GRAIN: Field<OfPool> = Field::at(2 * APART + 8);
    pub const SEATS_IN_USE: Field<OfPool> = Field::at(2 * APART + 16);
    /// Units that are not yet done.
    pub const UNFINISHED: Field<OfPool> = Field::at(3 * APART);
    /// Held only to fall asleep and to wake a sleeper.
    pub const MUTEX: Field<OfPool> = Field::at(4 * APART);
    pub const SEATS: Field<OfPool> = Field::at(5 * APART);

    /// The caller has the first.
    pub fn seat(self, b: &mut Builder, number: Value) -> Seat {
        let (first, bytes) = (self.address(b, Self::SEATS), b.with(Op::Mul, number, APART.into()));
        Seat::at(b.offset(first, bytes))
    }
}

/// A thread's place in the pool.
pub(super) type Seat = Record<OfThread>;

impl Seat {
    /// How many units of its run nobody has claimed. They are the last ones.
    pub const UNCLAIMED: Field<OfThread> = Field::at(0);
    pub const END_OF_RUN: Field<OfThread> = Field::at(8);
    pub const IS_ASLEEP: Field<OfThread> = Field::at(16);
    pub const HANDLE: Field<OfThread> = Field::at(24);
    pub const CONDITION: Field<OfThread> = Field::at(64);
}

/// On the stack of its caller.
pub(super) type SharedJob = Record<OfJob>;

impl SharedJob {
    pub const TASK: Field<OfJob> = Field::at(0);
    pub const CONTEXT: Field<OfJob> = Field::at(8);
    pub const UNITS: Field<OfJob> = Field::at(16);
    /// How many pieces the work repays.
    pub const CHUNKS: Field<OfJob> = Field::at(24);
    pub const SCRATCH_BYTES: Field<OfJob> = Field::at(32);
    pub const FLOAT_MODE: Field<OfJob> = Field::at(40);
    /// That of the first unit to fail.
    pub const STATUS: Field<OfJob> = Field::at(48);
    /// The caller's scratch memory, and whether a thread is using it.
    pub const SCRATCH: Field<OfJob> = Field::at(56);
    pub const SCRATCH_IS_TAKEN: Field<OfJob> = Field::at(64);
    pub const REPORT: Field<OfJob> = Field::at(72);

    pub fn on_stack(b: &mut Builder) -> Self {
        Self::at(b.slot(Self::REPORT.offset() as u32 + REPORT_BYTES as u32, 8))
    }
}

/// A thread's scratch memory.
pub(super) type Scratch = Record<OfScratch>;

impl Scratch {
    /// What to free, or null.
    pub const BLOCK: Field<OfScratch> = Field::at(0);
    pub const START: Field<OfScratch> = Field::at(8);
    pub const BYTES: Field<OfScratch> = Field::at(16);
    /// It never has memory, since the caller uses that of its job.
    pub const IS_CALLERS: Field<OfScratch> = Field::at(24);

    /// One that has no memory yet.
    pub fn on_stack(b: &mut Builder) -> Self {
        let (scratch, zero) = (Self::at(b.slot(32, 8)), b.i64(0));
        b.store_rows(scratch.0, &[zero; 4]);
        scratch
    }

    pub fn release(self, b: &mut Builder) {
        let (block, zero) = (self.get(b, Self::BLOCK), b.i64(0));
        b.free(block);
        b.store_rows(self.0, &[zero; 3]);
    }
}

pub(super) fn is_zero(b: &mut Builder, value: Value) -> Value {
    b.with(Op::Cmp(IntCond::Eq), value, 0)
}

pub(super) fn is_not_zero(b: &mut Builder, value: Value) -> Value {
    b.with(Op::Cmp(IntCond::Ne), value, 0)
}
