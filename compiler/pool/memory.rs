//! The pool's records. Each field is a word, named by its offset.

use std::marker::PhantomData;

use crate::lir::{Access, AtomicOp, Builder, IntCond, Kind, Op, REPORT_BYTES, Type, Value};

pub(super) const MOST_THREADS: i64 = 256;
/// What different threads write lies this far apart, since x86 fetches cache lines in pairs.
const APART: i32 = 128;
pub(super) const SEATS_BYTES: i64 = MOST_THREADS * APART as i64;
pub(super) const STATE_BYTES: u64 = (State::SEATS.0 as i64 + SEATS_BYTES) as u64;

/// The address of a record of some kind.
pub(super) struct Record<K>(pub Value, PhantomData<K>);

pub(super) struct Field<K>(i32, PhantomData<K>);

const fn field<K>(offset: i32) -> Field<K> {
    Field(offset, PhantomData)
}

pub(super) enum OfPool {}
pub(super) enum OfThread {}
pub(super) enum OfJob {}
pub(super) enum OfScratch {}

/// There is one in a program.
pub(super) type State = Record<OfPool>;

impl State {
    /// The process of the thread that is using the pool, or zero. After a `fork` it may name the parent.
    pub const OWNER: Field<OfPool> = field(0);
    /// The process that the workers belong to.
    pub const PROCESS: Field<OfPool> = field(8);
    /// By `memrefc_set_threads`, if it is positive.
    pub const CHOSEN_THREADS: Field<OfPool> = field(16);
    /// Zero until it is first needed.
    pub const DEFAULT_THREADS: Field<OfPool> = field(24);
    pub const HOOK: Field<OfPool> = field(32);
    pub const HOOK_USER: Field<OfPool> = field(40);
    pub const WORKERS: Field<OfPool> = field(48);
    pub const CANNOT_START: Field<OfPool> = field(56);
    /// Spinning workers read this, and nothing near it changes.
    pub const IS_STOPPING: Field<OfPool> = field(APART);
    /// Valid while the reader holds units of it.
    pub const JOB: Field<OfPool> = field(2 * APART);
    /// The fewest units to claim. Like `SEATS_IN_USE` it is read before a claim, and may be that of an earlier job.
    pub const GRAIN: Field<OfPool> = field(2 * APART + 8);
    pub const SEATS_IN_USE: Field<OfPool> = field(2 * APART + 16);
    /// Units that are not yet done.
    pub const UNFINISHED: Field<OfPool> = field(3 * APART);
    /// Held only to fall asleep and to wake a sleeper.
    pub const MUTEX: Field<OfPool> = field(4 * APART);
    pub const SEATS: Field<OfPool> = field(5 * APART);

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
    pub const UNCLAIMED: Field<OfThread> = field(0);
    pub const END_OF_RUN: Field<OfThread> = field(8);
    pub const IS_ASLEEP: Field<OfThread> = field(16);
    pub const HANDLE: Field<OfThread> = field(24);
    pub const CONDITION: Field<OfThread> = field(64);
}

/// On the stack of its caller.
pub(super) type SharedJob = Record<OfJob>;

impl SharedJob {
    pub const TASK: Field<OfJob> = field(0);
    pub const CONTEXT: Field<OfJob> = field(8);
    pub const UNITS: Field<OfJob> = field(16);
    /// How many pieces the work repays.
    pub const CHUNKS: Field<OfJob> = field(24);
    pub const SCRATCH_BYTES: Field<OfJob> = field(32);
    pub const FLOAT_MODE: Field<OfJob> = field(40);
    /// That of the first unit to fail.
    pub const STATUS: Field<OfJob> = field(48);
    pub const REPORT: Field<OfJob> = field(56);

    pub fn on_stack(b: &mut Builder) -> Self {
        Self::at(b.slot(Self::REPORT.0 as u32 + REPORT_BYTES as u32, 8))
    }
}

/// A thread's scratch memory.
pub(super) type Scratch = Record<OfScratch>;

impl Scratch {
    /// What to free, or null.
    pub const BLOCK: Field<OfScratch> = field(0);
    pub const START: Field<OfScratch> = field(8);
    pub const BYTES: Field<OfScratch> = field(16);

    /// One that has no memory yet.
    pub fn on_stack(b: &mut Builder) -> Self {
        let (scratch, zero) = (Self::at(b.slot(24, 8)), b.i64(0));
        b.store_rows(scratch.0, &[zero; 3]);
        scratch
    }

    pub fn release(self, b: &mut Builder) {
        let (block, zero) = (self.get(b, Self::BLOCK), b.i64(0));
        b.free(block);
        b.store_rows(self.0, &[zero; 3]);
    }
}

impl<K> Clone for Record<K> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K> Copy for Record<K> {}

/// `get` and `set` are in no order with other threads' accesses. The atomic ones are sequentially consistent.
impl<K> Record<K> {
    pub fn at(address: Value) -> Self {
        Self(address, PhantomData)
    }

    pub fn address(self, b: &mut Builder, field: Field<K>) -> Value {
        b.with(Op::Offset, self.0, field.0.into())
    }

    pub fn get(self, b: &mut Builder, field: Field<K>) -> Value {
        b.load(Type::I64, Access::raw(self.0, field.0))
    }

    /// Whether it is not zero.
    pub fn has(self, b: &mut Builder, field: Field<K>) -> Value {
        let word = self.get(b, field);
        is_not_zero(b, word)
    }

    pub fn set(self, b: &mut Builder, field: Field<K>, word: Value) {
        b.store(word, Access::raw(self.0, field.0));
    }

    pub fn set_number(self, b: &mut Builder, field: Field<K>, number: i64) {
        let word = b.i64(number);
        self.set(b, field, word);
    }

    /// Gives the old word.
    pub fn atomic(self, b: &mut Builder, op: AtomicOp, field: Field<K>, operand: Value) -> Value {
        b.push(Kind::Atomic(op, Access::raw(self.0, field.0)), &[operand], [Type::I64], Vec::new())[0]
    }

    pub fn atomic_get(self, b: &mut Builder, field: Field<K>) -> Value {
        let zero = b.i64(0);
        self.atomic(b, AtomicOp::Add, field, zero)
    }

    pub fn atomic_set(self, b: &mut Builder, field: Field<K>, number: i64) {
        let word = b.i64(number);
        self.atomic(b, AtomicOp::Swap, field, word);
    }

    /// Gives whether the word was `expected`, and so has become `new`.
    pub fn compare_swap(self, b: &mut Builder, field: Field<K>, expected: Value, new: Value) -> Value {
        let old = b.push(Kind::CompareSwap(Access::raw(self.0, field.0)), &[expected, new], [Type::I64], Vec::new())[0];
        b.cmp(IntCond::Eq, old, expected)
    }
}

pub(super) fn is_zero(b: &mut Builder, value: Value) -> Value {
    b.with(Op::Cmp(IntCond::Eq), value, 0)
}

pub(super) fn is_not_zero(b: &mut Builder, value: Value) -> Value {
    b.with(Op::Cmp(IntCond::Ne), value, 0)
}
