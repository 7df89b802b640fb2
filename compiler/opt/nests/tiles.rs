//! Takes neighbouring nests through a large buffer together, a few rows at a time, while those are in the cache.

use super::Cx;
use super::dependence::Order;
use super::leaves::Leaves;
use super::overlap::same_layout;
use super::tree::{Axis, Loop, Memory, Node, all_nodes, has_check};
use crate::lir::{Access, Op};

/// A buffer that is no larger stays in the cache from one nest to the next anyway.
const CACHED_BYTES: i64 = 1 << 20;
/// As many as a register block can have.
const TILE_ROWS: i64 = 8;
const MOST_NESTS: usize = 8;

impl Cx<'_> {
    /// Whether `next` should take turns with `earlier`, which are tiled together, and may.
    pub(super) fn may_tile(&mut self, earlier: &[Node], next: &Loop) -> bool {
        let Some(earlier) = earlier.iter().map(Node::as_loop).collect::<Option<Vec<_>>>() else { return false };
        let shared = self.large_rows(next);
        // What works on one number a row usually stands between two passes over the rows.
        let is_between = accesses(next).all(|memory| memory.access.dims.len() < 2);
        let is_shared = |a: &&Access| is_between || shared.iter().any(|b| same_layout(a, b));
        let shares = |nest: &&Loop| self.large_rows(nest).iter().any(is_shared);
        if earlier.len() >= MOST_NESTS
            || !earlier.iter().any(shares)
            || !earlier.iter().chain([&next]).all(|nest| self.goes_by_rows(nest))
        {
            return false;
        }
        let later = self.sites(next);
        earlier.iter().all(|nest| {
            self.have_same_points(&[nest], &[next])
                && !self.any_depends(&later, &self.sites(nest), &[(0, Order::Earlier)])
        })
    }

    /// The matrices of which each iteration takes a row, and which may be too large for the cache.
    fn large_rows<'n>(&self, nest: &'n Loop) -> Vec<&'n Access> {
        let is_large = |access: &&Access| match &access.dims[..] {
            [rows, _] if rows.index == nest.axis.counter => {
                let bytes = || self.terms.signed(rows.size)?.checked_mul(self.terms.signed(rows.stride)?);
                // Short rows are better taken as one long one.
                bytes().is_none_or(|bytes| bytes > CACHED_BYTES)
                    && self.terms.signed(rows.stride).is_none_or(|by| by >= 1024)
            }
            _ => false,
        };
        accesses(nest).map(|memory| &memory.access).filter(is_large).collect()
    }

    /// A matrix that every row reads, as in a product, would be fetched or packed again for each tile.
    fn goes_by_rows(&self, nest: &Loop) -> bool {
        let row = Leaves::of([nest.axis.counter]);
        nest.carried.is_empty()
            && nest.axis.has_unit_step(&self.terms)
            && !has_check(&nest.body)
            && accesses(nest).all(|memory| memory.access.dims.len() < 2 || row.vary(&self.terms, &memory.access))
    }

    /// The nests, scheduled, in a loop over tiles of their outer axis.
    fn tile(&mut self, mut nests: Vec<Node>) -> Vec<Node> {
        let Some(&Loop { axis: whole, place, .. }) = nests[0].as_loop() else { return nests };
        self.shifts_bounds = true;
        let b = &mut self.terms;
        let tiles = Axis { counter: b.unknown_index(), step: b.i64(TILE_ROWS), ..whole };
        let end = b.add(tiles.counter, tiles.step);
        let is_even = whole.trips(b).is_some_and(|trips| trips % TILE_ROWS == 0);
        let upper = if is_even { end } else { b.apply(Op::MinS, &[end, whole.upper]) };
        for node in &mut nests {
            if let Node::Loop(nest) = node {
                nest.axis = Axis { lower: tiles.counter, upper, ..nest.axis };
            }
        }
        let mut tiled = Loop::new(tiles, nests, place);
        self.replace_inner_loops(&mut tiled, Self::schedule);
        self.note(format!("took its nests through tiles of {TILE_ROWS} rows"));
        vec![Node::Loop(tiled)]
    }

    /// Schedules neighbouring nodes, with tiles around those that gain by it.
    pub(super) fn schedule_all(&mut self, nodes: Vec<Node>) -> Vec<Node> {
        let mut runs: Vec<Vec<Node>> = Vec::new();
        for node in nodes {
            match (runs.last_mut(), node.as_loop()) {
                (Some(run), Some(next)) if self.may_tile(run, next) => run.push(node),
                _ => runs.push(vec![node]),
            }
        }
        let schedule = |run: Vec<Node>| match <[Node; 1]>::try_from(run) {
            Ok([Node::Loop(nest)]) => self.schedule(nest),
            Ok(other) => other.into(),
            Err(run) => self.tile(run),
        };
        runs.into_iter().flat_map(schedule).collect()
    }
}

fn accesses(nest: &Loop) -> impl Iterator<Item = &Memory> {
    all_nodes(&nest.body).into_iter().filter_map(Node::memory)
}
