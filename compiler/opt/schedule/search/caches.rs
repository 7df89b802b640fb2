//! The steps that keep data in the caches: neighbouring nests take turns, and long sums go in blocks.

use super::draft::Draft;
use crate::lir::Value;
use crate::opt::cpu::Cpu;
use crate::opt::kernel::Located;
use crate::opt::nest::{Loop, Node, locality};
use crate::opt::schedule::legality::{Obstacle, Verdict};
use crate::opt::schedule::steps::Step;

/// As many as a register tile can have.
const ROWS_OF_A_TURN: i64 = 8;

/// Computes each loop in the body of `parent`, or in the kernel's, at a level of the last one that it passes a large
/// buffer on to. Gives those levels.
pub(super) fn take_turns(draft: &mut Draft, cpu: &Cpu, parent: Option<Value>) -> Vec<Value> {
    let (scope, nodes) = match parent.map(|parent| draft.locate(parent)) {
        Some(Located { scope, nest, .. }) => (scope.inside([nest.axis]), &nest.body),
        None => (draft.preview.scope(), &draft.preview.body),
    };
    let mut runs: Vec<Vec<&Loop>> = vec![Vec::new()];
    for node in nodes {
        match (runs.last_mut(), node.as_loop()) {
            (Some(run), Some(next)) if locality::should_take_turns(&scope, cpu, run, next) => run.push(next),
            (_, next) => runs.push(Vec::from_iter(next)),
        }
    }
    let turns = |run: &Vec<&Loop>| {
        // Such a slice has rows enough for a tile, and several would crowd the cache.
        let is_large = locality::matrix_slice_bytes(scope.terms, cpu, run).is_some_and(|bytes| bytes >= cpu.l1_bytes);
        Turns {
            loops: run.iter().map(|nest| nest.counter()).collect(),
            slices: if is_large { 1 } else { ROWS_OF_A_TURN },
        }
    };
    let turns: Vec<_> = runs.iter().filter(|run| run.len() > 1).map(turns).collect();
    drop(scope);
    turns.iter().filter_map(|turns| draft.attempt(|draft| turns.arrange(draft)).ok()).collect()
}

struct Turns {
    loops: Vec<Value>,
    slices: i64,
}

impl Turns {
    fn arrange(&self, draft: &mut Draft) -> Verdict<Value> {
        let (&consumer, producers) = self.loops.split_last().ok_or(Obstacle::Inapplicable)?;
        let level = if self.slices > 1 { split(draft, consumer, self.slices)? } else { consumer };
        producers.iter().rev().try_for_each(|&producer| draft.take(Step::ComputeAt { producer, level }))?;
        Ok(level)
    }
}

/// Gives the new loop.
fn split(draft: &mut Draft, axis: Value, size: i64) -> Verdict<Value> {
    draft.take(Step::Split { axis, size })?;
    Ok(draft.locate(axis).around.last().expect("a split loop has one around it").counter())
}

/// If the panel that a tile of the band reads would overflow the second cache, takes the whole band through one block
/// of its sum after the other. Each cell still sees its terms in the source's order. Gives the nests that replace it.
pub(super) fn block_long_sum(draft: &mut Draft, cpu: &Cpu, axis: Value, depth: usize) -> Option<Vec<Value>> {
    let Located { scope, nest, .. } = draft.locate(axis);
    let band = &nest.chain()[..depth];
    let body = &band[depth - 1].body;
    let mut loops = body.iter().enumerate().filter_map(|(position, node)| Some((position, node.as_loop()?)));
    let (position, sum) = loops.next().filter(|_| loops.next().is_none())?;
    let trips: Vec<_> = sum.chain().iter().map(|level| level.axis.trips(scope.terms)).collect::<Option<_>>()?;
    // A row of a panel is about a cache line.
    let rows_in_cache = cpu.l2_bytes / cpu.cache_line_bytes;
    let rows_a_trip = trips.get(1..)?.iter().fold(1i64, |rows, &trips| rows.saturating_mul(trips)).max(1);
    let size = rows_in_cache / 8 / rows_a_trip;
    // With one loop in the band, no panel is read twice.
    if depth < 2 || trips[0].saturating_mul(rows_a_trip) <= rows_in_cache || size < 2 {
        return None;
    }
    let blocking = Blocking {
        band: band.iter().map(|level| level.counter()).collect(),
        sum: sum.counter(),
        position,
        has_epilogue: position + 1 < body.len(),
        size,
    };
    drop(scope);
    draft.attempt(|draft| blocking.arrange(draft)).ok()
}

struct Blocking {
    band: Vec<Value>,
    sum: Value,
    /// That of the sum in the band's body.
    position: usize,
    has_epilogue: bool,
    size: i64,
}

impl Blocking {
    fn arrange(&self, draft: &mut Draft) -> Verdict<Vec<Value>> {
        let mut pieces = Vec::new();
        if self.has_epilogue {
            pieces.push(self.distribute(draft, self.position + 1)?);
        }
        if self.position > 0 {
            self.distribute(draft, self.position)?;
            pieces.push(self.band[0]);
        }
        let blocks = split(draft, self.sum, self.size)?;
        let around = draft.locate(blocks).around;
        let band = around[around.len() - self.band.len()..].iter().map(|level| level.counter());
        draft.take(Step::Reorder { axes: [blocks].into_iter().chain(band).collect() })?;
        pieces.push(blocks);
        Ok(pieces)
    }

    /// Cuts the whole band in two, and gives the second nest.
    fn distribute(&self, draft: &mut Draft, mut cut: usize) -> Verdict<Value> {
        for &axis in self.band.iter().rev() {
            draft.take(Step::Distribute { axis, cut })?;
            cut = 1;
        }
        draft
            .locate(self.band[0])
            .following
            .first()
            .and_then(Node::as_loop)
            .map(Loop::counter)
            .ok_or(Obstacle::Inapplicable)
    }
}
