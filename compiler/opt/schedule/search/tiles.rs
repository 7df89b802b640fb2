//! Chooses a nest's register tile, the order of its loops, and what is packed.

use std::mem::discriminant;

use smallvec::SmallVec;

use super::draft::{Draft, PackedLoad, Reason};
use crate::lir::{Expr, Op, Value};
use crate::opt::cpu::Cpu;
use crate::opt::kernel::{Kernel, Located};
use crate::opt::nest::{Carried, Scope, all_loops};
use crate::opt::scalar::is_inlined;
use crate::opt::schedule::cost::{self, Cost, Loops, Operation, Pack, Profile, Side, Tiling, USUAL_TRIPS, Work};
use crate::opt::schedule::legality::{Obstacle, Verdict, check_tile, may_mask_rest};
use crate::opt::schedule::steps::{PackLevel, Step};
use crate::opt::schedule::transform::{ConstantBox, Operand, fits_panels};

/// Unrolling saves only the counting, so an instruction has to save this many times as much as usual.
const UNROLLING_RELUCTANCE: f64 = 300.0;
/// Code of this many instructions has to be twice as fast.
const LARGE_CODE: f64 = 12000.0;
const TILES_WITH_CACHES: usize = 12;
/// Each row at a distance that is not constant takes an address register.
const ROWS_WITH_REGISTERS: usize = 6;
/// A schedule that needs its own copy of a constant has to be this many times as fast.
const SECOND_COPY: f64 = 1000.0;
/// Rows that have to share a panel for the copy to pay.
const FEWEST_ROWS: f64 = 12.0;
const LONGEST_PANEL: f64 = 65536.0;

/// Which loops may be used.
pub(super) struct Freedom {
    /// This many outer loops are parallel, and may stand in any order.
    pub band: usize,
    /// Those that vectors may run along.
    pub columns: Vec<Value>,
    /// Those that may be jammed.
    pub rows: Vec<Value>,
}

/// The loops of a tile, by their numbers in the profile.
#[derive(Clone, Copy, Default, PartialEq)]
struct Orientation {
    across: Option<usize>,
    down: Option<usize>,
}

/// The best tile of one orientation.
struct Candidate {
    orientation: Orientation,
    score: f64,
    steps: Vec<Step>,
}

/// Takes the steps of the cheapest tile that is legal. Gives the loop that is outermost afterwards.
pub(super) fn choose(draft: &mut Draft, cpu: &Cpu, axis: Value, freedom: &Freedom) -> Value {
    // The candidates refer to the nest as it is now.
    let before = draft.clone();
    let Located { scope, nest, .. } = before.locate(axis);
    let Some(profile) = Profile::of(&scope, cpu, nest) else {
        draft.explain(Reason::TooManyLoops);
        return axis;
    };
    let runs = scope.outer.iter().map(|outer| cost::likely_trips(scope.terms, outer)).product::<f64>();
    let runs = if before.preview.is_repeated { runs * USUAL_TRIPS } else { runs };
    // Sizes that are left open are more often far larger than the guess than smaller.
    let runs =
        if profile.levels.iter().any(|level| level.trips.is_none() && !level.is_bounded) { 4.0 * runs } else { runs };
    let chooser = Chooser {
        kernel: &before.preview,
        scope: &scope,
        cpu,
        profile,
        band: freedom.band,
        runs,
        shared: before.shared.as_deref(),
    };

    let mut candidates = chooser.candidates(freedom);
    let mut refused_packs = Vec::new();
    let mut obstacle = None;
    loop {
        candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
        let best = candidates.pop().expect("the nest as it stands is a candidate, and is legal");
        let mut refused = None;
        match draft.attempt(|draft| take_all(draft, axis, &best.steps, &mut refused)) {
            Ok(outermost) => {
                if best.orientation.across.is_none() {
                    draft.explain(obstacle.map_or_else(|| chooser.reason_for_scalars(freedom), Reason::Illegal));
                }
                return outermost;
            }
            Err(_) if let Some(pack) = refused => {
                refused_packs.push(pack);
                candidates.extend(chooser.candidate(best.orientation, &refused_packs));
            }
            Err(found) => obstacle = obstacle.or(best.orientation.across.map(|_| found)),
        }
    }
}

/// Gives the outermost loop. If it is a pack that fails, that goes into `refused`.
fn take_all(draft: &mut Draft, mut outermost: Value, steps: &[Step], refused: &mut Option<Step>) -> Verdict<Value> {
    for step in steps {
        let verdict = draft.take(step.clone());
        match step {
            Step::Reorder { axes } => outermost = axes[0],
            Step::Pack { .. } if verdict.is_err() => *refused = Some(step.clone()),
            _ => {}
        }
        verdict?;
    }
    // A fringe runs without tiles, which only a deep nest makes up for.
    let Located { scope, nest, .. } = draft.locate(outermost);
    let tiled = all_loops(&nest.body).chain([nest]).filter(|level| level.tile().is_some());
    let mut fringed = tiled.filter_map(|level| level.slanted_loop(scope.terms));
    if fringed.any(|inner| inner.chain().last().is_some_and(|last| last.is_innermost())) {
        return Err(Obstacle::UnevenBounds);
    }
    Ok(outermost)
}

fn packs_same_load(a: &Step, b: &Step) -> bool {
    let key = |step: &Step| {
        if let Step::Pack { load, along, level } = *step { Some((load, along, discriminant(&level))) } else { None }
    };
    key(a) == key(b)
}

struct Chooser<'c> {
    kernel: &'c Kernel,
    scope: &'c Scope<'c>,
    cpu: &'c Cpu,
    profile: Profile<'c>,
    band: usize,
    /// How often the nest runs in a call.
    runs: f64,
    shared: Option<&'c [PackedLoad]>,
}

impl Chooser<'_> {
    fn counter(&self, level: usize) -> Value {
        self.profile.levels[level].nest.counter()
    }

    fn levels_of(&self, counters: &[Value]) -> impl Iterator<Item = usize> {
        (0..self.profile.levels.len()).filter(|&level| counters.contains(&self.counter(level)))
    }

    /// The levels below the band.
    fn sums(&self) -> Loops {
        Loops::of(self.band..self.profile.levels.len())
    }

    fn candidates(&self, freedom: &Freedom) -> Vec<Candidate> {
        let choices = |counters: &[Value]| {
            let has_unit_step = |&level: &usize| self.profile.levels[level].nest.axis.has_unit_step(self.scope.terms);
            [None].into_iter().chain(self.levels_of(counters).filter(has_unit_step).map(Some)).collect::<Vec<_>>()
        };
        let has_vectors = self.profile.operations.iter().any(|operation| operation.ty.is_vector());
        let columns = choices(if self.cpu.has_vectors() && !has_vectors { &freedom.columns } else { &[] });
        let mut candidates = Vec::new();
        for &across in &columns {
            for down in choices(&freedom.rows).into_iter().filter(|&down| down.is_none() || down != across) {
                candidates.extend(self.candidate(Orientation { across, down }, &[]));
            }
        }
        // Of two that score the same, the last is tried first.
        candidates.reverse();
        candidates
    }

    fn candidate(&self, orientation: Orientation, refused_packs: &[Step]) -> Option<Candidate> {
        let tiled = Loops::of(orientation.across.into_iter().chain(orientation.down));
        if self.sums().iter().any(|level| self.profile.levels[level].bounds.meets(tiled)) {
            return None;
        }
        let mut orders = vec![self.order(orientation, true), self.order(orientation, false)];
        orders.dedup();
        orders.truncate(if self.cpu.is_fallback { 1 } else { 2 });
        let candidates = orders.iter().filter_map(|order| self.candidate_in(orientation, order, refused_packs));
        candidates.min_by(|a, b| a.score.total_cmp(&b.score))
    }

    fn candidate_in(&self, orientation: Orientation, order: &[usize], refused_packs: &[Step]) -> Option<Candidate> {
        let mut packs = orientation.across.map_or(Vec::new(), |across| self.packs(order, across));
        packs.retain(|(_, step)| !refused_packs.iter().any(|refused| packs_same_load(step, refused)));
        let columns = |(_, step): &(Pack, Step)| match *step {
            Step::Pack { level: PackLevel::CompileTime { columns }, .. }
                if self.cpu.level.is_some() || self.cpu.shares_constants =>
            {
                Some(columns)
            }
            _ => None,
        };
        let mut tiles = self.tiles(orientation);
        tiles.retain(|sides| {
            packs.iter().filter_map(columns).all(|it| fits_panels(sides[0].lanes, sides[0].copies, it))
        });
        let packed: SmallVec<_> = packs.iter().map(|(pack, _)| *pack).collect();
        let square = self.square(orientation, &packed);
        tiles.retain(|sides| square.is_none() || sides.iter().all(|side| side.copies == 1 || side.lanes == 1));
        let (tiling, cost) =
            self.cheapest(tiles, Tiling { packs: packed, order: order.into(), square, ..Tiling::default() })?;

        let mut steps = Vec::new();
        if !order.is_sorted() {
            steps.push(Step::Reorder { axes: order.iter().map(|&level| self.counter(level)).collect() });
        }
        steps.extend(tiling.sides.iter().map(|side| match side.lanes {
            1 => Step::Jam { axis: self.counter(side.level), rows: side.copies },
            lanes => {
                let masks_rest = self.masks_rest(side.level, lanes, &tiling.packs);
                Step::Vectorize { axis: self.counter(side.level), lanes, vectors: side.copies, masks_rest }
            }
        }));
        steps.extend(match square {
            Some(sum) => Some(Step::Unroll { axis: self.counter(sum), times: tiling.sides[0].lanes }),
            None => self.unrolling(orientation, cost),
        });
        let is_shared = |operation: &&Operation| self.shared_packing(operation).is_some();
        let has_all_shared =
            self.profile.operations.iter().filter(is_shared).count() <= packs.iter().filter_map(columns).count();
        let prefetch = packs.iter().find_map(|(pack, step)| self.prefetching(pack, step, order));
        for (_, mut step) in packs {
            if let Step::Pack { level: PackLevel::CompileTime { columns }, .. } = &mut step
                && !self.cpu.shares_constants
                && self.cpu.level.is_none()
            {
                *columns = tiling.sides[0].lanes * tiling.sides[0].copies;
            }
            steps.push(step);
        }
        steps.extend(prefetch);
        let score = self.score(cost) * if has_all_shared { 1.0 } else { SECOND_COPY };
        Some(Candidate { orientation, score, steps })
    }

    /// The caches only add to a cost, so they are looked at for few tiles.
    fn cheapest(&self, tiles: Vec<SmallVec<[Side; 2]>>, common: Tiling) -> Option<(Tiling, Cost)> {
        let estimated = tiles.into_iter().map(|sides| {
            let tiling = Tiling { sides, ..common.clone() };
            let cost = cost::estimate(&self.profile, self.cpu, &tiling);
            (tiling, cost)
        });
        let mut estimated: Vec<_> = estimated.collect();
        estimated.sort_by(|(_, a), (_, b)| self.score(*a).total_cmp(&self.score(*b)));
        if self.cpu.is_fallback {
            return estimated.into_iter().next();
        }
        let mut best: Option<(Tiling, Cost)> = None;
        for (tiling, least) in estimated.into_iter().take(TILES_WITH_CACHES) {
            let is_better = |cost| best.as_ref().is_none_or(|&(_, best)| self.score(cost) < self.score(best));
            if !is_better(least) {
                break;
            }
            let cost = cost::with_traffic(least, &self.profile, self.cpu, &tiling);
            if is_better(cost) {
                best = Some((tiling, cost));
            }
        }
        best
    }

    /// An innermost sum along the rows of a matrix, whose vectors run down its columns.
    fn square(&self, orientation: Orientation, packs: &[Pack]) -> Option<usize> {
        let (across, (sum, level)) = (orientation.across?, self.profile.levels.iter().enumerate().next_back()?);
        let is_transposed = |(number, load): (usize, &Operation)| {
            let cell = Some(load.ty.bytes().into());
            load.as_load().is_some()
                && load.stride(sum) == cell
                && load.stride(across).is_none_or(|bytes| bytes.abs() > self.cpu.cache_line_bytes / 4)
                && packs.iter().all(|pack| pack.load != number)
        };
        let is_long =
            level.likely_trips >= self.lanes(across) as f64 && level.nest.axis.has_unit_step(self.scope.terms);
        let only_reads = level.nest.body.iter().all(|node| node.as_load().is_some());
        let applies = sum != across && Some(sum) != orientation.down && is_long && only_reads;
        Some(sum).filter(|_| applies && self.profile.operations.iter().enumerate().any(is_transposed))
    }

    /// For a large constant, whose panels are each read by several tiles in a row.
    fn prefetching(&self, pack: &Pack, step: &Step, order: &[usize]) -> Option<Step> {
        let Step::Pack { load, along, level: PackLevel::CompileTime { .. } } = *step else { return None };
        let operation = &self.profile.operations[pack.load];
        let is_large =
            self.profile.points(operation.varies) * f64::from(operation.ty.bytes()) > 2.0 * self.cpu.l1_bytes as f64;
        let is_reused = order.last().is_some_and(|&innermost| !operation.varies.has(innermost));
        (self.cpu.level.is_some() && is_large && is_reused).then_some(Step::Prefetch { load, along })
    }

    fn shared_packing(&self, operation: &Operation) -> Option<&PackedLoad> {
        let load = operation.as_load()?.value;
        self.shared?.iter().find(|packed| packed.load == load)
    }

    /// Whether what is left over of the loop is best done under a mask.
    fn masks_rest(&self, number: usize, lanes: usize, packs: &[Pack]) -> bool {
        let (level, nest) = (&self.profile.levels[number], self.profile.levels[number].nest);
        let Some(machine) = self.cpu.level else { return false };
        let is_in_order = |(position, access): (usize, &Operation)| match access.stride(number) {
            Some(0) => true,
            _ if packs.iter().any(|pack| pack.load == position) => true,
            stride => stride == Some(access.ty.bytes().into()) && machine.can_mask(access.ty.scalar.times(lanes)),
        };
        // A load waits long for a masked store, so a loop that may be short again and again is better off without.
        let is_steady = nest.axis.widest_span(self.scope.terms).is_some()
            || self.scope.outer.iter().all(|outer| nest.axis.is_affine_in(self.scope.terms, outer.counter));
        // AVX2's masked accesses are slower than a few scalar ones, but not than a few more sums.
        level.trips.is_none()
            && (machine.has_avx512() && is_steady || !nest.is_innermost())
            && self.profile.operations.iter().enumerate().all(is_in_order)
            && may_mask_rest(self.scope.terms, nest)
    }

    /// Less is better.
    fn score(&self, cost: Cost) -> f64 {
        cost.cycles * self.runs * (1.0 + cost.instructions / LARGE_CODE)
            + cost.instructions * self.cpu.instruction_price
    }

    /// The order of the band: the tile's loops innermost, or `by_panels`, so that vectors which all rows
    /// read stay in the cache while the rows go by.
    fn order(&self, Orientation { across, down }: Orientation, by_panels: bool) -> Vec<usize> {
        let is_vector_operand = |load: &&Operation| {
            load.as_load().is_some() && load.varies.meets(self.sums()) && across.is_some_and(|it| load.varies.has(it))
        };
        let operands = self.profile.operations.iter().filter(is_vector_operand);
        let panel = operands.fold(Loops::NONE, |all, load| all.with(load.varies));
        let shares_panel = by_panels && panel != Loops::NONE && down.is_some_and(|down| !panel.has(down));
        let mut order: Vec<_> = (0..self.band).collect();
        order.sort_by_key(|&level| match Some(level) {
            it if it == across && shares_panel => 1,
            it if it == across => 4,
            it if it == down => 3,
            _ if shares_panel && !panel.has(level) => 2,
            _ => 0,
        });
        order
    }

    /// The tiles that fit in the registers.
    fn tiles(&self, Orientation { across, down }: Orientation) -> Vec<SmallVec<[Side; 2]>> {
        let lanes = across.map_or(1, |level| self.lanes(level));
        let registers_of =
            |level: &cost::Level| level.carried.iter().map(|&ty| cost::registers(self.cpu, ty, lanes)).sum();
        let accumulators: usize = self.profile.levels.iter().map(registers_of).max().unwrap_or(0);
        let sides = |level: Option<usize>, lanes: usize, counts: &[usize]| -> Vec<Option<Side>> {
            let Some(level) = level else { return vec![None] };
            let is_filled =
                |&&copies: &&usize| ((copies - 1) * lanes + 1) as f64 <= self.profile.levels[level].likely_trips;
            counts.iter().filter(is_filled).map(|&copies| Some(Side { level, lanes, copies })).collect()
        };
        let is_irregular = |level| self.profile.operations.iter().any(|access| access.stride(level).is_none());
        let most_rows = if down.is_some_and(is_irregular) { ROWS_WITH_REGISTERS } else { usize::MAX };
        let lies_down = |load: &Operation| {
            load.as_load().is_some() && down.is_some_and(|it| load.stride(it) == Some(load.ty.bytes().into()))
        };
        let is_transposed =
            self.profile.operations.iter().any(|load| lies_down(load) && across.is_some_and(|it| load.varies.has(it)));
        // Without an instruction for them, quads are split into two registers of words.
        let has_quads = self.profile.operations.iter().any(|it| matches!(it.work, Work::Compute(Op::MulQuads)));
        let per_operand = if has_quads && !self.cpu.has_quads { 2 } else { 1 };
        let mut tiles = Vec::new();
        let (widths, heights): (&[_], &[_]) = match self.cpu.is_fallback {
            true => (&[1, 2, 4], &[2, 4]),
            false => (&[1, 2, 3, 4, 6, 8], &[2, 3, 4, 5, 6, 7, 8, 12, 14, 16]),
        };
        for columns in sides(across, lanes, if lanes == 1 { &[] } else { widths }) {
            for rows in sides(down, 1, heights) {
                let [wide, high] = [columns, rows].map(|side| side.map_or(1, |side| side.copies));
                let held = accumulators * wide * high;
                // The shorter side's operands stay in registers, beside one of the other's and a product.
                let fits =
                    held <= self.cpu.accumulators && held + per_operand * (wide.min(high) + 2) <= self.cpu.registers;
                let is_square = accumulators == 0 && wide == 1 && high == lanes && is_transposed;
                if is_square
                    || high <= most_rows && (fits || wide * high == 1) && (accumulators > 0 || wide.max(high) <= 4)
                {
                    tiles.push(columns.into_iter().chain(rows).collect());
                }
            }
        }
        tiles
    }

    /// Enough to fill a register with the narrowest of the common types that vary along `level`.
    fn lanes(&self, level: usize) -> usize {
        let varying = self.profile.operations.iter().filter(|operation| operation.varies.has(level));
        let sizes = varying.clone().map(|operation| operation.ty.bytes());
        let bytes = sizes.clone().filter(|&bytes| bytes >= 4).min().or(sizes.max()).unwrap_or(4);
        // A function is one long chain. Two registers' worth, an instruction of each in turn, keep more units busy.
        let is_function = |it: &Operation| matches!(it.work, Work::Compute(op) if is_inlined(op, it.ty.scalar));
        let is_doubled = varying.clone().any(is_function) && self.profile.levels[level].likely_trips >= 64.0;
        let registers = if is_doubled { 2 } else { 1 };
        (registers * self.cpu.vector_bytes / bytes).max(1) as usize
    }

    /// The loads that are worth packing for vectors along `across`, with the band in this `order`.
    fn packs(&self, order: &[usize], across: usize) -> Vec<(Pack, Step)> {
        let Some(position) = order.iter().position(|&level| level == across) else { return Vec::new() };
        let reusing = Loops::of(order[position + 1..].iter().copied());
        let along = self.counter(across);
        let pack = |(number, operation): (usize, &Operation)| {
            let load = operation.as_load().filter(|_| operation.varies.has(across))?.value;
            let summed = operation.around.without(Loops::of(0..self.band));
            let cell = i64::from(operation.ty.bytes());
            let is_near = operation.stride(summed.innermost()?).is_some_and(|by| by.abs() <= self.cpu.cache_line_bytes);
            // It then stays in the first cache, beside the other operands, wherever its rows lie.
            let is_small = self.profile.points(operation.varies) * cell as f64 <= self.cpu.l1_bytes as f64 / 2.0;
            let at_compile_time = |columns| {
                let level = PackLevel::CompileTime { columns };
                ConstantBox::of(self.kernel, &Operand::find(self.kernel, load, along, level)?)?;
                Some((Pack { load: number, copied_in: Loops::NONE }, Step::Pack { load, along, level }))
            };
            if let Some(shared) = self.shared_packing(operation) {
                return at_compile_time(shared.columns).filter(|_| shared.stride == operation.stride(across));
            }
            let buffer = self.kernel.buffers.get(self.scope.root(operation.as_load()?));
            let is_read_once = self.profile.points(operation.around.without(operation.varies)) <= 1.0;
            let would_be_second_copy = is_read_once && buffer.is_some_and(|buffer| buffer.is_shared_weight);
            if would_be_second_copy || operation.stride(across) == Some(cell) && (is_near || is_small) {
                return None;
            }
            if let Some(packed) = self.shared.is_none().then(|| at_compile_time(self.lanes(across))).flatten() {
                return Some(packed);
            }
            let pays = !operation.varies.meets(reusing) && self.profile.points(reusing) >= FEWEST_ROWS;
            let rows = Loops::of(summed.iter().filter(|&level| operation.varies.has(level)));
            let is_known = rows.iter().all(|level| self.profile.levels[level].trips.is_some());
            let fits = !is_known || self.profile.points(rows) <= LONGEST_PANEL;
            let pack = Pack { load: number, copied_in: operation.around.without(reusing) };
            (pays && fits).then_some((pack, Step::Pack { load, along, level: PackLevel::EachTile }))
        };
        self.profile.operations.iter().enumerate().filter_map(pack).collect()
    }

    /// For an innermost sum whose own loop would cost much of its time.
    fn unrolling(&self, orientation: Orientation, cost: Cost) -> Option<Step> {
        const MOST_TRIPS: i64 = 5;
        let (number, last) = self.profile.levels.iter().enumerate().next_back()?;
        let is_fused = |carried: &Carried| match self.scope.terms.expr(carried.next) {
            Some(Expr::Apply(op, _, relax)) => *op == Op::Fma || relax.contract && self.cpu.has_fma,
            _ => false,
        };
        let moves_sums = self.cpu.level.is_none() && last.nest.carried.iter().any(is_fused);
        let times = match last.trips {
            Some(trips @ 2..=MOST_TRIPS) if number > 0 => trips as usize,
            // Cranelift has no FMA that overwrites its addend, so it moves each sum to another register once a trip.
            _ if moves_sums && last.likely_trips >= 16.0 => 4,
            _ => return None,
        };
        let pays = cost.cycles * self.runs
            > cost.instructions * times as f64 * self.cpu.instruction_price * UNROLLING_RELUCTANCE;
        let is_free = last.nest.axis.has_unit_step(self.scope.terms) && orientation.across != Some(number);
        (pays && is_free && !last.carried.is_empty()).then(|| Step::Unroll { axis: last.nest.counter(), times })
    }

    /// Why the cheapest tile has no vectors, where none that has was refused.
    fn reason_for_scalars(&self, freedom: &Freedom) -> Reason {
        let verdict = |level: usize| {
            let located = self.kernel.locate(self.counter(level)).expect("the profile is of this kernel");
            check_tile(&located.scope, located.nest, 2)
        };
        let levels: Vec<_> = self.levels_of(&freedom.columns).collect();
        let call = |operation: &Operation| match operation.work {
            Work::Compute(op @ Op::Math(function)) if !is_inlined(op, operation.ty.scalar) => Some(function),
            _ => None,
        };
        let scattered = |access: &Operation| {
            let Work::Access { memory, .. } = access.work else { return None };
            let is_in_order =
                |&level: &usize| access.stride(level).is_some_and(|by| by.abs() <= access.ty.bytes().into());
            (!levels.iter().any(is_in_order)).then_some(memory.origin.0)
        };
        // Vectors along a sum are the first that a reader would think of.
        let innermost = self.profile.levels.len() - 1;
        let obstacle = match self.profile.levels[innermost].carried.is_empty() {
            true => levels.iter().map(|&level| verdict(level)).reduce(Result::or).and_then(Result::err),
            false => verdict(innermost).err(),
        };
        let predicated = |access: &Operation| match access.work {
            Work::Access { memory, .. } => memory.predicate.map(|_| Reason::Branch(memory.origin.0)),
            Work::Compute(_) => None,
        };
        if !self.cpu.has_vectors() {
            Reason::NoVectorUnit
        } else if let Some(obstacle) = obstacle {
            Reason::Illegal(obstacle)
        } else if let Some(function) = self.profile.operations.iter().find_map(call) {
            Reason::Call(function)
        } else if let Some(branch) = self.profile.operations.iter().find_map(predicated) {
            branch
        } else {
            self.profile.operations.iter().find_map(scattered).map_or(Reason::Unprofitable, Reason::Scattered)
        }
    }
}
