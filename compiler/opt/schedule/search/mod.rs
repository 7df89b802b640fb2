//! Looks for a good schedule. It proposes steps, `legality` has the last word on them, and `cost` ranks the tiles.

mod caches;
mod draft;
mod random;
mod threads;
mod tiles;

pub(crate) use draft::{Outcome, Reason};
pub(super) use random::random_schedule;

use draft::{Draft, PackedLoad};
use tiles::Freedom;

use super::legality::{Obstacle, check_tile};
use super::steps::Step;
use crate::lir::{Value, ValueTable};
use crate::opt::cpu::Cpu;
use crate::opt::kernel::{Kernel, Located};
use crate::opt::nest::{Axis, Loop, Mode, Node, Scope, all_loops, has_check, stores};

/// A shorter loop does not repay the code of a wavefront or of peeling.
const FEWEST_TRIPS: i64 = 24;
/// Enough to hide a latency of four cycles.
const WAVEFRONT_ROWS: usize = 4;
const MOST_SKEW: i64 = 2;
const MOST_WAVEFRONT_OPERATIONS: usize = 40;

pub(super) fn search(kernel: &Kernel, cpu: &Cpu, shared: Option<&[PackedLoad]>) -> Outcome {
    let mut search = Search { draft: Draft { shared: shared.map(Into::into), ..Draft::new(kernel) }, cpu };
    search.body(None);
    if cpu.has_threads {
        threads::share_nests(&mut search.draft, cpu);
    }
    search.draft.outcome
}

struct Search<'c> {
    draft: Draft,
    cpu: &'c Cpu,
}

impl Search<'_> {
    /// Schedules the loops in the body of `parent`, or in the kernel's.
    fn body(&mut self, parent: Option<Value>) {
        let shared = caches::take_turns(&mut self.draft, self.cpu, parent);
        for axis in self.inner_loops(parent) {
            let is_in_strips = !self.draft.locate(axis).nest.axis.has_unit_step(&self.draft.preview.terms);
            match shared.contains(&axis) {
                true if is_in_strips => self.inner_loops(Some(axis)).into_iter().for_each(|inner| self.nest(inner)),
                true => self.body(Some(axis)),
                false => self.nest(axis),
            }
        }
    }

    fn inner_loops(&self, parent: Option<Value>) -> Vec<Value> {
        let nodes = parent.map_or(&self.draft.preview.body, |parent| &self.draft.locate(parent).nest.body);
        nodes.iter().filter_map(Node::as_loop).map(Loop::counter).collect()
    }

    fn nest(&mut self, axis: Value) {
        let Located { scope, nest, .. } = self.draft.locate(axis);
        let (chain, band) = (nest.chain(), scope.parallel_depth(nest));
        let only_sums_inside = |last: &Loop| last.inner_loops().all(|inner| inner.only_updates_cells(scope.terms));
        let is_pair = chain.len() == 2 && chain[1].is_innermost();
        let (is_band, is_innermost) = (band > 0 && only_sums_inside(chain[band - 1]), nest.is_innermost());
        let has_only_sums = !nest.carried.is_empty() && stores(&nest.body).next().is_none();
        drop(scope);
        if is_band {
            return self.band(axis, band);
        }
        if is_innermost {
            return self.recurrence(axis);
        }
        // A sum of what short sums give, such as a count of the places where a pattern fits.
        if has_only_sums && self.can_vectorize(axis).is_ok() {
            let columns = [vec![axis], self.sums_for_vectors(axis)].concat();
            tiles::choose(&mut self.draft, self.cpu, axis, &Freedom { band: 0, columns, rows: Vec::new() });
            return;
        }
        if is_pair && self.rows_side_by_side(axis, band) {
            return;
        }
        // Loops further in are the likelier to run along memory. If none can be tiled, the band may.
        let untouched = (band > 0).then(|| self.draft.clone());
        self.inner_loops(Some(axis)).into_iter().for_each(|inner| self.nest(inner));
        let has_mode = all_loops(&self.draft.locate(axis).nest.body).any(|inner| inner.mode != Mode::Sequential);
        match untouched {
            Some(untouched) if !has_mode => {
                self.draft = untouched;
                self.band(axis, band);
            }
            _ => self.promote(axis),
        }
    }

    /// A perfect nest of `depth` parallel loops, around sums or nothing.
    fn band(&mut self, mut axis: Value, mut depth: usize) {
        if let Some(pieces) = caches::block_long_sum(&mut self.draft, self.cpu, axis, depth) {
            return pieces.into_iter().for_each(|piece| self.nest(piece));
        }
        let counters = self.chain(axis);
        let last = counters[depth - 1];
        let sums = self.inner_loops(Some(last));
        sums.iter().for_each(|&sum| self.promote_all(sum));
        for pair in counters[..depth].windows(2).rev() {
            // The merged loop takes the inner one's name.
            let merged = self.inner_loops(Some(pair[0]))[0];
            if self.draft.take(Step::Coalesce { axis: pair[0] }).is_ok() {
                depth -= 1;
                axis = if pair[0] == axis { merged } else { axis };
            }
        }
        if sums.is_empty() && self.call_library(last) {
            return;
        }
        let mut columns = self.chain(axis)[..depth].to_vec();
        let rows = columns.clone();
        columns.extend(self.sums_for_vectors(last));
        let outermost = tiles::choose(&mut self.draft, self.cpu, axis, &Freedom { band: depth, columns, rows });
        if sums.is_empty() {
            self.promote(self.chain(outermost)[depth - 1]);
        }
    }

    fn chain(&self, axis: Value) -> Vec<Value> {
        self.draft.locate(axis).nest.chain().into_iter().map(Loop::counter).collect()
    }

    /// The sums in the loop that vectors may run along, if they stand inside each other.
    fn sums_for_vectors(&self, axis: Value) -> Vec<Value> {
        let sums = all_loops(&self.draft.locate(axis).nest.body);
        let has_one_innermost = sums.clone().filter(|sum| sum.is_innermost()).count() == 1;
        sums.map(Loop::counter).filter(|&sum| has_one_innermost && self.can_vectorize(sum).is_ok()).collect()
    }

    fn can_vectorize(&self, axis: Value) -> Result<(), Obstacle> {
        let Located { scope, nest, .. } = self.draft.locate(axis);
        check_tile(&scope, nest, 2)
    }

    fn promote(&mut self, axis: Value) {
        _ = self.draft.take(Step::Promote { axis });
    }

    fn promote_all(&mut self, axis: Value) {
        self.inner_loops(Some(axis)).into_iter().for_each(|inner| self.promote_all(inner));
        self.promote(axis);
    }

    fn call_library(&mut self, axis: Value) -> bool {
        let Located { scope, nest, .. } = self.draft.locate(axis);
        let Some(Node::Store(store)) = nest.body.last().filter(|_| nest.body.len() <= 2) else { return false };
        let bytes =
            nest.axis.trips(scope.terms).map(|trips| trips.saturating_mul(scope.terms.ty(store.value).bytes().into()));
        // A wide kernel calls nothing, so only one that does nothing else leaves its work to the library.
        let is_all = self.cpu.level.is_none() || scope.outer.is_empty() && self.draft.preview.body.len() == 1;
        let is_plain = scope.terms.expr(store.value).is_none() || scope.terms.bits(store.value) == Some(0);
        drop(scope);
        is_plain
            && is_all
            && bytes.is_none_or(|bytes| bytes >= self.cpu.costs.bytes_worth_a_call)
            && self.draft.attempt(|draft| draft.take(Step::CallLibrary { axis })).is_ok()
    }

    /// An innermost loop that is not parallel.
    fn recurrence(&mut self, axis: Value) {
        if let Ok([before, _, after]) = peel(&mut self.draft, axis) {
            self.nest(before);
            return self.nest(after);
        }
        self.promote(axis);
        match self.can_vectorize(axis) {
            Err(obstacle @ Obstacle::Dependence(_)) => {
                self.draft.explain(Reason::Illegal(obstacle));
                _ = self.draft.take(Step::CarryStore { axis });
            }
            _ => {
                _ = tiles::choose(
                    &mut self.draft,
                    self.cpu,
                    axis,
                    &Freedom { band: 0, columns: vec![axis], rows: Vec::new() },
                )
            }
        }
    }

    /// A perfect nest of two that is no band. Gives whether it has been scheduled.
    fn rows_side_by_side(&mut self, rows: Value, band: usize) -> bool {
        let cells = self.chain(rows)[1];
        let mut promoted = Self { draft: self.draft.clone(), cpu: self.cpu };
        promoted.promote(cells);
        let in_lanes = promoted.can_vectorize(cells);
        let Located { scope, nest, .. } = promoted.draft.locate(rows);
        let may_jam = check_tile(&scope, nest, 1).is_ok();
        drop(scope);
        let goes_forwards = !matches!(in_lanes, Err(Obstacle::Dependence(_)));
        if may_jam && goes_forwards {
            self.draft = promoted.draft;
            tiles::choose(
                &mut self.draft,
                self.cpu,
                rows,
                &Freedom { band: 0, columns: vec![cells], rows: vec![rows] },
            );
            return true;
        }
        // Vectors, across the rows or along most of each, are quicker than a wavefront.
        let has_better = goes_forwards || band > 0 || peel(&mut self.draft.clone(), cells).is_ok();
        !has_better && self.wavefront(rows, cells)
    }

    /// A few rows side by side, each some cells behind the one before, to hide their latency.
    fn wavefront(&mut self, rows: Value, cells: Value) -> bool {
        let Located { scope, nest, around, .. } = self.draft.locate(cells);
        let (terms, outer) = (scope.terms, around[around.len() - 1]);
        let is_small = nest.operations(terms) <= MOST_WAVEFRONT_OPERATIONS && !has_check(&nest.body);
        let pays = is_small
            && outer.slanted_loop(terms).is_none()
            && is_long(terms, &outer.axis)
            && is_long(terms, &nest.axis);
        drop(scope);
        let with_skew = |factor| {
            self.draft.attempt(|draft| {
                if factor > 0 {
                    draft.take(Step::Skew { axis: cells, outer: rows, factor })?;
                }
                draft.take(Step::Jam { axis: rows, rows: WAVEFRONT_ROWS })
            })
        };
        pays && (0..=MOST_SKEW).map(with_skew).any(|verdict| verdict.is_ok())
    }
}

/// Peels a loop that needs it, if the iterations on each side of the pivot are then independent.
fn peel(draft: &mut Draft, axis: Value) -> Result<[Value; 3], Obstacle> {
    let Located { scope, nest, .. } = draft.locate(axis);
    let needs_it = nest.carried.is_empty()
        && is_long(scope.terms, &nest.axis)
        && matches!(check_tile(&scope, nest, 2), Err(Obstacle::Dependence(_)));
    drop(scope);
    if !needs_it {
        return Err(Obstacle::Inapplicable);
    }
    draft.attempt(|draft| {
        draft.take(Step::Peel { axis })?;
        let Located { scope, nest: before, following, .. } = draft.locate(axis);
        let [Node::Loop(at), Node::Loop(after), ..] = following else { unreachable!("peeling gives three loops") };
        let is_parallel = |part| Scope::parallel_depth(&scope, part) == 1;
        let parts = [before, at, after].map(Loop::counter);
        if is_parallel(before) && is_parallel(after) { Ok(parts) } else { Err(Obstacle::Inapplicable) }
    })
}

fn is_long(terms: &ValueTable, axis: &Axis) -> bool {
    axis.has_unit_step(terms) && axis.trips(terms).is_none_or(|trips| trips >= FEWEST_TRIPS)
}
