//! Estimates the cycles and the code that a nest takes with a given register tile.

mod profile;
mod traffic;

use smallvec::SmallVec;

pub(super) use profile::{Level, Loops, Operation, Profile, USUAL_TRIPS, Work, likely_trips};

use crate::lir::{Op, Scalar, Type};
use crate::opt::cpu::{Cpu, OpCost};
use crate::opt::kernel::Kernel;
use crate::opt::nest::{Axis, Loop, Memory, Node, may_trap, variables_of};
use crate::opt::scalar::is_inlined;

#[derive(Clone, Copy, Default)]
pub(crate) struct Cost {
    pub cycles: f64,
    pub instructions: f64,
}

/// The sides of a register tile, and the loads that are packed for it.
#[derive(Clone, Default)]
pub(super) struct Tiling {
    pub sides: SmallVec<[Side; 2]>,
    pub packs: SmallVec<[Pack; 2]>,
    /// The outer levels, in the order that they get.
    pub order: SmallVec<[usize; 6]>,
    /// A sum that is unrolled as often as a vector has lanes.
    pub square: Option<usize>,
}

/// One loop's part in a register tile.
#[derive(Clone, Copy)]
pub(super) struct Side {
    pub level: usize,
    pub lanes: usize,
    pub copies: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Pack {
    /// Its position among the profile's operations.
    pub load: usize,
    /// The loops that the copy runs in. With none, it is made at compile time.
    pub copied_in: Loops,
}

/// Of one run of a kernel, with the tiles that its loops are marked with. `None` if it has too many loops.
pub(super) fn of_kernel(kernel: &Kernel, cpu: &Cpu) -> Option<Cost> {
    kernel.body.iter().filter_map(Node::as_loop).try_fold(Cost::default(), |total, nest| {
        let profile = Profile::of(&kernel.scope(), cpu, nest)?;
        let own = estimate(&profile, cpu, &marked_tiling(kernel, &profile));
        Some(Cost { cycles: total.cycles + own.cycles, instructions: total.instructions + own.instructions })
    })
}

fn marked_tiling(kernel: &Kernel, profile: &Profile) -> Tiling {
    let side = |(level, Level { nest, .. }): (usize, &Level)| {
        nest.tile().map(|tile| Side { level, lanes: tile.lanes, copies: tile.copies })
    };
    let sides = profile.levels.iter().enumerate().filter_map(side).collect();
    let is_packed = |load: &Memory| kernel.packed_constants.iter().any(|constant| constant.base == load.access.base);
    let packed = profile.operations.iter().enumerate().filter(|(_, it)| it.as_load().is_some_and(is_packed));
    let packs = packed.map(|(load, _)| Pack { load, copied_in: Loops::NONE }).collect();
    Tiling { sides, packs, ..Tiling::default() }
}

/// The time of an outermost nest whose sizes may be known only at run time.
pub(super) struct Duration {
    /// With the trips that its loops are likely to have.
    pub likely_cycles: f64,
    /// The loops of unknown length that most of the work lies in, each with those trips.
    pub unknown: Vec<(Axis, f64)>,
}

pub(super) fn duration(kernel: &Kernel, cpu: &Cpu, nest: &Loop) -> Option<Duration> {
    let profile = Profile::of(&kernel.scope(), cpu, nest)?;
    let tiling = marked_tiling(kernel, &profile);
    let likely_cycles = with_traffic(estimate(&profile, cpu, &tiling), &profile, cpu, &tiling).cycles;
    let busiest = profile.levels.iter().max_by(|a, b| profile.points(a.around).total_cmp(&profile.points(b.around)))?;
    let varying = variables_of(&kernel.body);
    let is_known_at_start = |level: &&Level| {
        let axis = &level.nest.axis;
        level.trips.is_none()
            && axis.constant_step(&kernel.terms).is_some()
            && !axis.varies_with(&kernel.terms, &varying)
            && !may_trap(&kernel.terms, axis.bounds())
    };
    let levels = busiest.around.iter().map(|level| &profile.levels[level]).filter(is_known_at_start);
    Some(Duration { likely_cycles, unknown: levels.map(|level| (level.nest.axis, level.likely_trips)).collect() })
}

/// `cost`, which `estimate` gave, with the waiting for the caches.
pub(super) fn with_traffic(cost: Cost, profile: &Profile, cpu: &Cpu, tiling: &Tiling) -> Cost {
    let costs = cpu.costs;
    let [from_l2, from_l3] = [(cpu.l1_bytes, costs.l2_bandwidth), (cpu.l2_bytes, costs.l3_bandwidth)]
        .map(|(bytes, bandwidth)| traffic::traffic(profile, tiling, bytes, cpu.cache_line_bytes) / bandwidth);
    let busiest = cost.cycles.max(from_l2).max(from_l3);
    Cost { cycles: (1.0 - costs.contention) * busiest + costs.contention * (cost.cycles + from_l2 + from_l3), ..cost }
}

/// Of one run of the profiled nest, with all its data in the first cache.
pub(super) fn estimate(profile: &Profile, cpu: &Cpu, tiling: &Tiling) -> Cost {
    let costs = cpu.costs;
    let mut total = Price::default();
    // Neighbours mostly lie in the same loops.
    let mut last = None;
    let mut add = |price: Price, around, varies| {
        let counts = || [executions, repetitions].map(|count| count(profile, tiling, around, varies));
        let known = last.filter(|&(loops, _)| loops == (around, varies));
        let (_, [runs, copies]) = *last.insert(known.unwrap_or_else(|| ((around, varies), counts())));
        total.arithmetic += price.arithmetic * runs;
        total.memory += price.memory * runs;
        total.instructions += price.instructions * copies;
    };
    for (operation, count) in profile.unpacked(&tiling.packs) {
        let Price { arithmetic, memory, instructions } = price(cpu, tiling, operation);
        let all = Price { arithmetic: count * arithmetic, memory: count * memory, instructions: count * instructions };
        add(all, operation.around, operation.varies);
    }
    for pack in &tiling.packs {
        let operation = &profile.operations[pack.load];
        add(Price { arithmetic: 0.0, memory: costs.load, instructions: 1.0 }, operation.around, operation.varies);
        let along_sum = operation.around.innermost().filter(|_| cpu.level.is_some());
        let price = price(cpu, &Tiling { square: along_sum, ..tiling.clone() }, operation);
        add(Price { memory: price.memory + costs.store, ..price }, pack.copied_in, operation.varies);
    }
    // The lanes of a sum are added up after each run of its loop.
    for side in tiling.sides.iter().filter(|side| side.lanes > 1) {
        let level = &profile.levels[side.level];
        let steps = level.carried.len() as f64 * ((side.lanes as f64).log2() + 1.0);
        let price =
            Price { arithmetic: steps * (costs.shuffle + costs.simple.cycles), memory: 0.0, instructions: 2.0 * steps };
        let outer = level.around.without(Loops::of([side.level]));
        add(price, outer, outer);
    }
    let counting = costs.simple.cycles;
    let overhead = Price { arithmetic: counting, memory: counting, instructions: costs.loop_instructions };
    profile.levels.iter().for_each(|level| add(overhead, level.around, Loops::NONE));

    let waiting: f64 = profile.levels.iter().map(|level| waiting(profile, cpu, tiling, level)).sum();
    let busiest = total.arithmetic.max(total.memory).max(waiting);
    let cycles = (1.0 - costs.contention) * busiest + costs.contention * (total.arithmetic + total.memory);
    Cost { cycles: cycles * (1.0 + streams(profile, cpu, tiling) * costs.stream), instructions: total.instructions }
}

/// What one instance of an operation takes.
#[derive(Clone, Copy, Default)]
struct Price {
    /// Cycles of the units that compute.
    arithmetic: f64,
    /// Cycles of those that load and store.
    memory: f64,
    instructions: f64,
}

/// Cycles that the loop's carried values wait for each other.
fn waiting(profile: &Profile, cpu: &Cpu, tiling: &Tiling, level: &Level) -> f64 {
    if level.latency == 0.0 {
        return 0.0;
    }
    // The core starts on the next tile's chain before a short one has ended.
    let chained = Loops::of(level.around.iter().filter(|&outer| profile.levels[outer].latency > 0.0));
    let length = profile.points(chained);
    let exposed = length / (length + cpu.costs.overlapped_trips);
    level.latency * executions(profile, tiling, level.around, Loops::NONE) * exposed
}

/// How often something runs that lies in the loops `around`.
fn executions(profile: &Profile, tiling: &Tiling, around: Loops, varies: Loops) -> f64 {
    let of_level = |number: usize| {
        let Level { trips, likely_trips, is_bounded, .. } = profile.levels[number];
        let Some(side) = tiling.sides.iter().find(|side| side.level == number) else { return likely_trips };
        let together = if varies.has(number) { side.lanes } else { side.lanes * side.copies } as f64;
        match trips {
            Some(trips) => (trips as f64 / together).ceil(),
            // A whole strip, whose rest is done in single copies.
            None if is_bounded => {
                (likely_trips / together).floor() + (likely_trips % together / side.lanes as f64).ceil()
            }
            // Half a tile is left over, and runs at half the speed.
            None => (likely_trips + 0.5 * (side.lanes * side.copies) as f64) / together,
        }
    };
    around.iter().map(of_level).product()
}

/// How often it stands in the code: in the whole tiles, and in what is left over.
fn repetitions(profile: &Profile, tiling: &Tiling, around: Loops, varies: Loops) -> f64 {
    let of_side = |side: &Side| {
        let width = side.lanes * side.copies;
        let copies_in_parts = match profile.levels[side.level].trips.map(|trips| trips as usize) {
            Some(trips) => [side.copies * usize::from(trips >= width), (trips % width).div_ceil(side.lanes), 0],
            None => [side.copies, usize::from(side.copies > 1), usize::from(side.lanes > 1)],
        };
        let most = if varies.has(side.level) { usize::MAX } else { 1 };
        copies_in_parts.iter().map(|&copies| copies.min(most)).sum::<usize>() as f64
    };
    tiling.sides.iter().filter(|side| around.has(side.level)).map(of_side).product()
}

/// The most places that lie apart which one access touches in a tile. Those in other pages count double.
fn streams(profile: &Profile, cpu: &Cpu, tiling: &Tiling) -> f64 {
    let of_access = |access: &Operation| {
        let of_side = |side: &Side| match access.stride(side.level).map_or(i64::MAX, i64::saturating_abs) {
            bytes if bytes <= cpu.cache_line_bytes / 4 => 1,
            bytes if bytes <= cpu.page_bytes => side.lanes * side.copies,
            _ => 2 * side.lanes * side.copies,
        };
        // Whole vectors use up their lines at once, so each stream needs a prefetcher of its own.
        let has_lanes = tiling.sides.iter().any(|side| side.lanes > 1 && access.varies.has(side.level));
        tiling.sides.iter().map(of_side).product::<usize>() * if has_lanes { 3 } else { 1 }
    };
    let accesses = profile.unpacked(&tiling.packs).map(|(operation, _)| operation);
    accesses.filter(|operation| matches!(operation.work, Work::Access { .. })).map(of_access).max().unwrap_or(0) as f64
}

fn price(cpu: &Cpu, tiling: &Tiling, operation: &Operation) -> Price {
    let costs = cpu.costs;
    let across = tiling.sides.iter().find(|side| side.lanes > 1 && operation.varies.has(side.level));
    let lanes = across.map_or(1, |side| side.lanes);
    let registers = registers(cpu, operation.ty, lanes) as f64;
    let (writes, is_masked) = match operation.work {
        Work::Compute(op) => return compute_price(cpu, op, operation.ty.scalar, lanes, registers),
        Work::Access { writes, memory, .. } => (writes, memory.predicate.is_some()),
    };
    let cell = i64::from(operation.ty.bytes());
    let step = |side: &Side| operation.stride(side.level).filter(|bytes| bytes % cell == 0).map(|bytes| bytes / cell);
    let has_masks =
        cpu.level.is_some_and(|level| level.can_mask(operation.ty.scalar.times(operation.ty.lanes() * lanes)));
    if is_masked && !(has_masks && across.is_none_or(|side| step(side) == Some(1))) {
        let branches = if lanes > 1 { lanes as f64 * costs.lane_by_lane } else { 1.0 };
        return Price {
            arithmetic: branches * costs.branch,
            memory: branches * costs.store,
            instructions: 5.0 * branches,
        };
    }
    let is_square = |side: &Side| side.lanes == 1 && side.copies.is_multiple_of(lanes) && step(side) == Some(1);
    let is_unrolled_square = tiling.square.is_some_and(|level| operation.stride(level) == Some(cell));
    let (accesses, shuffles) = match across.map_or(Some(1), step) {
        Some(1) => (registers, 0.0),
        Some(-1) => (registers, registers),
        Some(step) if !writes && is_dense(step, lanes) => (step as f64 * registers, (step - 1) as f64 * registers),
        // The rows share a square of cells, which is loaded along its other side and transposed.
        _ if !writes && (tiling.sides.iter().any(is_square) || is_unrolled_square) => {
            (registers, registers * (lanes as f64).log2())
        }
        _ => (lanes as f64 * costs.gather, lanes as f64),
    };
    Price {
        arithmetic: shuffles * costs.shuffle,
        memory: accesses * if writes { costs.store } else { costs.load },
        instructions: accesses + shuffles,
    }
}

/// Whether lanes that lie `step` cells apart are best picked from whole vectors.
pub(super) fn is_dense(step: i64, lanes: usize) -> bool {
    (2..=4).contains(&step) && lanes as i64 >= 2 * step - 2
}

/// For a value of type `ty` in each of `lanes` iterations.
pub(super) fn registers(cpu: &Cpu, ty: Type, lanes: usize) -> usize {
    cpu.registers_for(ty.scalar.times(ty.lanes() * lanes))
}

fn compute_price(cpu: &Cpu, op: Op, scalar: Scalar, lanes: usize, registers: f64) -> Price {
    let costs = cpu.costs;
    let each_lane = if lanes > 1 { lanes as f64 * costs.lane_by_lane } else { 1.0 };
    let (OpCost { cycles, instructions }, times) = match op {
        Op::Math(_) if is_inlined(op, scalar) => (costs.inline_function, registers),
        Op::Math(_) => (costs.libm_call, each_lane),
        Op::MulQuads if !cpu.has_quads => (costs.quads_by_words, registers),
        Op::FDiv | Op::Sqrt => (costs.float_division, registers),
        Op::FMin | Op::FMax => (costs.float_extreme, registers),
        _ if op.is_division() => (costs.integer_division, each_lane),
        Op::MulHighS | Op::MulHighU | Op::LeadingZeros | Op::TrailingZeros | Op::CountOnes => {
            (costs.bit_count, each_lane)
        }
        _ if scalar == Scalar::I128 => (costs.i128, each_lane),
        Op::Mul | Op::ShrS | Op::MinS | Op::MinU | Op::MaxS | Op::MaxU if scalar == Scalar::I64 && lanes > 1 => {
            (costs.long_lanes, registers)
        }
        _ => (costs.simple, registers),
    };
    Price { arithmetic: cycles * times, memory: 0.0, instructions: instructions * times }
}
