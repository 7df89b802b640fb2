//! Estimates the cycles and the code that a nest takes with a given register block.
//!
//! The numbers are those of a core that does four vector operations, two loads and one store a cycle.

use super::Cx;
use super::leaves::Leaves;
use super::tree::Axis;
use super::work::{Item, Level, Mask, Task, Work};
use crate::lir::{Linear, Op, Scalar, Type, Value};
use crate::opt::scalar::is_inlined;
use crate::target::VECTOR_BYTES;

/// Taken for a loop whose bounds are not constant.
const USUAL_TRIPS: f64 = 160.0;
/// Cycles that one more instruction has to save, for the time that it takes to compile.
const CYCLES_AN_INSTRUCTION: f64 = 6.0;
/// Code of this size has to be twice as fast.
const LARGE_CODE: f64 = 4000.0;
/// What each further place in memory that an access jumps between adds, as a share.
const COST_OF_A_STREAM: f64 = 0.012;
const OVERLAPPED_TRIPS: f64 = 16.0;
const PAGE_BYTES: u64 = 4096;
const LOAD: f64 = 0.5;
const STORE: f64 = 1.0;
const SIMPLE: f64 = 0.25;
const SHUFFLE: f64 = 0.5;

/// One loop's part in a register block.
#[derive(Clone, Copy)]
pub(super) struct Side {
    pub level: usize,
    pub lanes: usize,
    pub copies: usize,
}

/// A register block: vectors along one loop, and copies of them along another.
#[derive(Clone, Copy, Default)]
pub(super) struct Shape {
    pub columns: Option<Side>,
    pub rows: Option<Side>,
}

/// What one instance of an item takes.
#[derive(Clone, Copy, Default)]
struct Price {
    arithmetic: f64,
    memory: f64,
    instructions: f64,
}

impl Shape {
    fn sides(self) -> impl Iterator<Item = Side> {
        self.columns.into_iter().chain(self.rows)
    }
}

impl Work<'_> {
    /// Enough lanes to fill a register with the narrowest of the common types that vary along `level`.
    pub fn lanes(&self, level: usize) -> usize {
        let sizes = || self.items.iter().filter(|item| item.varies & 1 << level != 0).map(|item| item.ty.bytes());
        let bytes = sizes().filter(|&bytes| bytes >= 4).min().or_else(|| sizes().max()).unwrap_or(4);
        // A function is one long chain. Two registers' worth, an instruction of each in turn, keep more units busy.
        let is_function = |item: &Item| matches!(item.task, Task::Compute(op) if is_inlined(op, item.ty.scalar));
        let has_function = self.items.iter().any(|item| item.varies & 1 << level != 0 && is_function(item));
        let registers = if has_function && self.trips(level) >= 64.0 { 2 } else { 1 };
        (registers * VECTOR_BYTES / bytes).max(1) as usize
    }

    pub fn trips(&self, level: usize) -> f64 {
        self.levels[level].usual
    }

    /// Registers for the carried values of one iteration.
    pub fn accumulators(&self, cx: &Cx, lanes: usize) -> usize {
        let held = |value| registers(cx, cx.terms.ty(value), lanes);
        let of_level = |level: &Level| level.nest.carried.iter().map(|carried| held(carried.param)).sum();
        self.levels.iter().map(of_level).max().unwrap_or(0)
    }

    /// How often something runs that lies in the loops `around`.
    pub fn count(&self, shape: Shape, around: Mask, varies: Mask) -> f64 {
        let of_level = |level: usize| {
            let Some(side) = shape.sides().find(|side| side.level == level) else { return self.trips(level) };
            let together = if varies & 1 << level != 0 { side.lanes } else { side.lanes * side.copies } as f64;
            match self.levels[level].trips {
                Some(trips) => (trips as f64 / together).ceil(),
                None if self.trips(level) < USUAL_TRIPS => {
                    // A whole tile, whose rest is done in single copies.
                    let (blocks, rest) = ((self.trips(level) / together).floor(), self.trips(level) % together);
                    blocks + (rest / side.lanes as f64).ceil()
                }
                None => USUAL_TRIPS / together + 0.5,
            }
        };
        (0..self.levels.len()).filter(|level| around & 1 << level != 0).map(of_level).product()
    }

    /// How often it is in the code.
    fn repetitions(&self, shape: Shape, around: Mask, varies: Mask) -> f64 {
        let of_side = |side: Side| {
            let (width, varies) = (side.lanes * side.copies, varies & 1 << side.level != 0);
            let units = match self.levels[side.level].trips.map(|trips| trips as usize) {
                Some(trips) => [side.copies * usize::from(trips >= width), (trips % width).div_ceil(side.lanes), 0],
                None => [side.copies, usize::from(side.copies > 1), usize::from(side.lanes > 1)],
            };
            units.iter().map(|&units| if varies { units } else { units.min(1) }).sum::<usize>() as f64
        };
        shape.sides().filter(|side| around & 1 << side.level != 0).map(of_side).product()
    }

    /// Cycles, and instructions. The loads that are `packed` are read in order, and filled this often.
    pub fn estimate(&self, cx: &Cx, shape: Shape, packed: &[(usize, Mask)]) -> (f64, f64) {
        let (mut total, mut waiting) = (Price::default(), 0.0);
        let mut add = |price: Price, around, varies| {
            let count = self.count(shape, around, varies);
            total.arithmetic += price.arithmetic * count;
            total.memory += price.memory * count;
            total.instructions += price.instructions * self.repetitions(shape, around, varies);
        };
        for (at, item) in self.items.iter().enumerate() {
            let price = item.price(cx, shape);
            let Some(&(_, filled)) = packed.iter().find(|pack| pack.0 == at) else {
                add(price, item.around, item.varies);
                continue;
            };
            add(Price { arithmetic: 0.0, memory: LOAD, instructions: 1.0 }, item.around, item.varies);
            add(Price { memory: price.memory + STORE, ..price }, filled, item.varies);
        }
        for level in &self.levels {
            add(Price { arithmetic: SIMPLE, memory: SIMPLE, instructions: 5.0 }, level.around, 0);
            // The core starts on the next block's chain before a short one has ended.
            let sums =
                self.levels.iter().enumerate().filter(|(at, it)| level.around & 1 << at != 0 && it.latency > 0.0);
            let length: f64 = sums.map(|(at, _)| self.trips(at)).product();
            waiting += level.latency * self.count(shape, level.around, 0) * length / (length + OVERLAPPED_TRIPS);
        }
        let busiest = total.arithmetic.max(total.memory).max(waiting);
        (0.8 * busiest + 0.2 * (total.arithmetic + total.memory), total.instructions)
    }

    /// Less is better.
    pub fn score(&self, cx: &Cx, shape: Shape, packed: &[(usize, Mask)]) -> f64 {
        let (cycles, instructions) = self.estimate(cx, shape, packed);
        let streams = self.items.iter().map(|item| item.streams(shape)).fold(0.0, f64::max);
        cycles * cx.runs() * (1.0 + instructions / LARGE_CODE + streams * COST_OF_A_STREAM)
            + instructions * CYCLES_AN_INSTRUCTION
    }
}

impl Cx<'_> {
    pub(super) fn usual_trips(&self, axis: &Axis) -> f64 {
        // The test for whether another loop has trips.
        if matches!(self.terms.applied(axis.upper), Some((Op::ZeroExtend, args)) if self.terms.ty(args[0]) == Type::BOOL)
        {
            return 1.0;
        }
        let lower = Linear::of(&self.terms, axis.lower);
        let span = |mut upper: Linear| {
            upper.add_scaled(&lower, -1);
            upper.as_constant().filter(|_| axis.has_unit_step(&self.terms))
        };
        let most =
            axis.uppers(&self.terms).into_iter().filter_map(span).min().map_or(USUAL_TRIPS, |most| most.max(1) as f64);
        axis.trips(&self.terms).map_or(most.min(USUAL_TRIPS), |trips| trips as f64)
    }

    /// How often the part in hand runs in a call.
    pub(super) fn runs(&self) -> f64 {
        let trips = self.outer.iter().map(|axis| self.usual_trips(axis));
        trips.product::<f64>() * if self.repeats { USUAL_TRIPS } else { 1.0 }
    }
}

impl Item<'_> {
    /// How many places a block touches that lie apart. Those in other pages count double.
    fn streams(&self, shape: Shape) -> f64 {
        let (Task::Load(_, strides) | Task::Store(strides)) = &self.task else { return 0.0 };
        let of_side = |side: Side| match strides.get(side.level).map(|by| by.map_or(u64::MAX, i64::unsigned_abs)) {
            None | Some(0..=16) => 1,
            Some(by) => side.lanes * side.copies * if by > PAGE_BYTES { 2 } else { 1 },
        };
        shape.sides().map(of_side).product::<usize>() as f64
    }

    fn price(&self, cx: &Cx, shape: Shape) -> Price {
        let across = shape.columns.filter(|side| self.varies & 1 << side.level != 0);
        let lanes = across.map_or(1, |side| side.lanes);
        let registers = registers(cx, self.ty, lanes) as f64;
        let (strides, each) = match &self.task {
            Task::Compute(op) => return compute_price(*op, self.ty.scalar, lanes as f64, registers),
            Task::Load(_, strides) => (strides, LOAD),
            Task::Store(strides) => (strides, STORE),
        };
        let cells =
            |side: Side| strides.get(side.level).copied().flatten().map(|by| by as f64 / self.ty.bytes() as f64);
        let turns = shape.rows.is_some_and(|rows| rows.copies % lanes == 0 && cells(rows) == Some(1.0));
        let (accesses, shuffles) = match across.map(cells) {
            None | Some(Some(1.0)) => (registers, 0.0),
            Some(Some(-1.0)) => (registers, registers),
            Some(Some(step)) if each == LOAD && step.fract() == 0.0 && is_near(step as i64, lanes) => {
                (step * registers, (step - 1.0) * registers)
            }
            _ if each == LOAD && turns => (registers, lanes as f64 / 2.0),
            _ => (lanes as f64 * 1.2, lanes as f64),
        };
        Price { arithmetic: shuffles * SHUFFLE, memory: accesses * each, instructions: accesses + shuffles }
    }
}

/// Whether lanes that lie `step` cells apart are best picked from whole vectors.
pub(super) fn is_near(step: i64, lanes: usize) -> bool {
    (2..=4).contains(&step) && lanes as i64 >= 2 * step - 2
}

fn registers(cx: &Cx, ty: Type, lanes: usize) -> usize {
    cx.target.registers_for(ty.scalar.times(ty.lanes() * lanes))
}

fn compute_price(op: Op, scalar: Scalar, lanes: f64, registers: f64) -> Price {
    let one_by_one = if lanes > 1.0 { lanes * 1.3 } else { 1.0 };
    let (cycles, instructions) = match op {
        Op::Math(_) if is_inlined(op, scalar) => (8.0 * registers, 25.0 * registers),
        Op::Math(_) => (20.0 * one_by_one, 4.0 * one_by_one),
        Op::FDiv | Op::Sqrt => (4.0 * registers, registers),
        Op::FMin | Op::FMax => (1.5 * registers, 3.0 * registers),
        Op::DivS | Op::DivU | Op::RemS | Op::RemU => (3.0 * one_by_one, 5.0 * one_by_one),
        Op::MulHighS | Op::MulHighU | Op::LeadingZeros | Op::TrailingZeros | Op::CountOnes => (one_by_one, one_by_one),
        _ if scalar == Scalar::I128 => (one_by_one, 2.0 * one_by_one),
        Op::Mul | Op::ShrS | Op::MinS | Op::MinU | Op::MaxS | Op::MaxU if scalar == Scalar::I64 && lanes > 1.0 => {
            (registers, registers)
        }
        _ => (SIMPLE * registers, registers),
    };
    Price { arithmetic: cycles, memory: 0.0, instructions }
}

/// Cycles along one path from `source` to `value`.
pub(super) fn latency(cx: &Cx, mut value: Value, source: &Leaves) -> f64 {
    const LONGEST_PATH: usize = 16;
    let mut cycles = 0.0;
    for _ in 0..LONGEST_PATH {
        let Some((op, args)) = cx.terms.applied(value) else { break };
        let Some(&earlier) = args.iter().find(|&&arg| source.reach(&cx.terms, [arg])) else { break };
        cycles += match op {
            Op::FDiv | Op::Sqrt | Op::Math(_) | Op::FMin | Op::FMax => 10.0,
            _ if op == Op::Mul || cx.terms.ty(earlier).scalar.is_float() => 4.0,
            _ => 1.0,
        };
        value = earlier;
    }
    cycles
}
