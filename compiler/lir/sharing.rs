//! Work that threads share: how it is numbered, and how it is handed to the pool.
//!
//! A *task* is a function `(context, scratch, first, end) -> status` that does the *units* of work in `first..end`.
//! Each thread gives it scratch memory of its own. A status other than zero is the number of a failed check, whose
//! values are at the start of that memory.

use std::sync::Arc;

use super::{Builder, IntCond, Op, Signature, Symbol, Type, Value};

/// The pool's entry. Objects share a pool only if their names for it agree, so change it with the pool's layout.
pub(crate) const SHARE: &str = "memrefc_share_v1";

/// Less work stays on the caller's thread. Measured: a fork and join takes 2,000 cycles while the workers spin, and
/// moving the data between their caches several times that.
pub(crate) const FEWEST_SHARED_CYCLES: i64 = 24_000;

/// Of a worker's scratch memory, this much comes back from a failed check.
pub(crate) const REPORT_BYTES: i64 = 64;

/// The arguments of `SHARE`, which gives the status of a unit that failed, or zero.
#[derive(Clone, Copy)]
pub(crate) struct Job {
    pub task: Value,
    pub context: Value,
    pub units: Value,
    /// An estimate, for all units together.
    pub cycles: Value,
    /// The caller's own.
    pub scratch: Value,
    pub scratch_bytes: Value,
}

impl Signature {
    pub fn of_task() -> Arc<Self> {
        Arc::new(Self::new([Type::I64; 4], [Type::I32]))
    }
}

impl Builder {
    pub fn share(&mut self, job: Job) -> Value {
        let args = [job.task, job.context, job.units, job.cycles, job.scratch, job.scratch_bytes];
        let signature = Arc::new(Signature::new([Type::I64; 6], [Type::I32]));
        self.call(Some(Symbol::Import(SHARE.into())), signature, &args)[0]
    }

    /// The iterations of a loop with a positive step, without wrapping.
    pub fn trip_count(&mut self, [lower, upper, step]: [Value; 3]) -> Value {
        let upper = self.apply(Op::MaxS, &[upper, lower]);
        let span = self.sub(upper, lower);
        let (whole, rest) = (self.apply(Op::DivU, &[span, step]), self.apply(Op::RemU, &[span, step]));
        let last = self.with(Op::MinU, rest, 1);
        self.add(whole, last)
    }

    /// The first and the end of one of `parts` runs of `count` things, whose lengths differ by one at most.
    pub fn even_part(&mut self, count: Value, number: Value, parts: Value) -> [Value; 2] {
        let (each, longer) = (self.apply(Op::DivU, &[count, parts]), self.apply(Op::RemU, &[count, parts]));
        [number, self.with(Op::Add, number, 1)].map(|before| {
            let (whole, extra) = (self.mul(before, each), self.apply(Op::MinU, &[before, longer]));
            self.add(whole, extra)
        })
    }

    /// The bounds of such a run of a loop's iterations.
    pub fn even_part_of_loop(&mut self, bounds: [Value; 3], number: Value, parts: Value) -> [Value; 3] {
        let grid = Grid::new(self, [bounds]);
        let trips = grid.units(self);
        let units = self.even_part(trips, number, parts);
        let [lower, upper] = grid.clip(self, &[], units);
        [lower, upper, bounds[2]]
    }

    /// A product of estimates, which stays far from wrapping.
    pub fn capped_product(&mut self, a: Value, b: Value) -> Value {
        let [a, b] = [a, b].map(|factor| self.with(Op::MinU, factor, i32::MAX.into()));
        self.mul(a, b)
    }
}

/// Where values of these types lie in a task's context, and its size.
pub(crate) fn context_layout(types: impl IntoIterator<Item = Type>) -> (Vec<i32>, u32) {
    let mut bytes = 0;
    let offset = |ty: Type| {
        let start = bytes;
        bytes += ty.bytes().next_multiple_of(8);
        start as i32
    };
    (types.into_iter().map(offset).collect(), bytes.max(8))
}

/// Loops inside each other, whose iterations are numbered in order as the units of one task.
pub(crate) struct Grid(Vec<Side>);

struct Side {
    lower: Value,
    upper: Value,
    /// How far the counter goes in one unit.
    stride: Value,
    count: Value,
}

impl Grid {
    /// Each loop is given by its bounds and its stride, outermost first.
    pub fn new(b: &mut Builder, loops: impl IntoIterator<Item = [Value; 3]>) -> Self {
        let side = |[lower, upper, stride]: [Value; 3]| Side {
            lower,
            upper,
            stride,
            count: b.trip_count([lower, upper, stride]),
        };
        Self(loops.into_iter().map(side).collect())
    }

    pub fn units(&self, b: &mut Builder) -> Value {
        self.units_from(b, 0)
    }

    fn units_from(&self, b: &mut Builder, depth: usize) -> Value {
        let one = b.i64(1);
        self.0[depth..].iter().fold(one, |units, side| b.mul(units, side.count))
    }

    /// The bounds within which the next loop has units of `first..end`, where those around it have these counters.
    pub fn clip(&self, b: &mut Builder, outer_counters: &[Value], [first, end]: [Value; 2]) -> [Value; 2] {
        let depth = outer_counters.len();
        let mut passed = b.i64(0);
        for (side, &counter) in self.0.iter().zip(outer_counters) {
            let distance = b.sub(counter, side.lower);
            let (earlier, own) = (b.mul(passed, side.count), b.apply(Op::DivU, &[distance, side.stride]));
            passed = b.add(earlier, own);
        }
        let (all, each) = (self.units_from(b, depth), self.units_from(b, depth + 1));
        let (passed, each) = (b.mul(passed, all), b.with(Op::MaxU, each, 1));
        let almost = b.with(Op::Add, each, -1);
        let side = &self.0[depth];
        [first, b.add(end, almost)].map(|unit| {
            let within = b.sub(unit, passed);
            let within = b.with(Op::MaxS, within, 0);
            let number = b.apply(Op::DivU, &[within, each]);
            let distance = b.mul(number, side.stride);
            let (bound, is_inside) = (b.add(side.lower, distance), b.cmp(IntCond::Below, number, side.count));
            b.select(is_inside, bound, side.upper)
        })
    }
}
