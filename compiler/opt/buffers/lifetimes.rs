//! When each private buffer of a function is in use.
//!
//! Time is counted in statements, in the order of the text. A call that may allocate is a *barrier*, and a *stretch* is
//! a run of statements in one block that has no barrier in it.

use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::lir::{Block, Function, Kind, Stmt, Value, ValueTable};
use crate::opt::analysis::{Allocators, Roots, each_touch};

/// A larger buffer that a branch or a loop may never need keeps its own allocation.
const LARGEST_IN_A_BRANCH: u64 = 1 << 20;
const LARGEST_IN_A_LOOP: u64 = 1 << 26;
/// Thousands of these can be added up without wrapping.
const LARGEST: u64 = crate::limits::STATIC_BYTES >> 12;

pub(super) struct Lifetimes<'f> {
    pub buffers: Vec<Lifetime<'f>>,
    /// When the function allocates anything whose size is not constant, or that is not private.
    pub other_allocations: Vec<usize>,
}

pub(super) struct Lifetime<'f> {
    pub alloc: &'f Stmt,
    /// `None` if it has to keep its own allocation.
    pub bytes: Option<u64>,
    /// From its first use to its last, which count whole statements of its own block.
    pub life: Range<usize>,
    /// The last statement of its block that uses it.
    pub last_use: &'f Stmt,
    /// `None` unless its allocation and all its uses lie in one stretch.
    pub span: Option<Span<'f>>,
}

/// Statements of a stretch.
#[derive(Clone, Copy)]
pub(super) struct Span<'f> {
    pub stretch: usize,
    pub first: Moment<'f>,
    pub last: Moment<'f>,
}

#[derive(Clone, Copy)]
pub(super) struct Moment<'f> {
    pub stmt: &'f Stmt,
    pub time: usize,
}

/// Leaves out the buffers that are not used, and those with a use outside their block, as a graph may have.
pub(super) fn lifetimes<'f>(function: &'f Function, roots: &Roots, allocators: &Allocators) -> Lifetimes<'f> {
    let mut survey = Survey {
        values: &function.values,
        roots,
        allocators,
        buffers: IndexMap::default(),
        other_allocations: Vec::new(),
        open: Vec::new(),
        now: 0,
        here: None,
    };
    survey.block(&function.body, LARGEST);
    let buffers = survey.buffers.into_values().filter(|buffer| buffer.is_contained).filter_map(|buffer| {
        let (life, last_use) = buffer.uses?;
        Some(Lifetime { alloc: buffer.alloc, bytes: buffer.bytes, life, last_use, span: buffer.span })
    });
    Lifetimes { buffers: buffers.collect(), other_allocations: survey.other_allocations }
}

struct Survey<'s, 'f> {
    values: &'f ValueTable,
    roots: &'s Roots,
    allocators: &'s Allocators,
    buffers: IndexMap<Value, Seen<'f>, FxBuildHasher>,
    other_allocations: Vec<usize>,
    open: Vec<OpenBlock>,
    now: usize,
    /// The statement of a stretch that the walk is in, as a span of its own.
    here: Option<Span<'f>>,
}

struct Seen<'f> {
    alloc: &'f Stmt,
    bytes: Option<u64>,
    /// Its block's position among the open ones, and the time at which that began.
    depth: usize,
    block_start: usize,
    is_contained: bool,
    uses: Option<(Range<usize>, &'f Stmt)>,
    span: Option<Span<'f>>,
}

struct OpenBlock {
    start: usize,
    /// The roots of its own buffers that its present statement uses.
    used: Vec<Value>,
}

impl<'f> Survey<'_, 'f> {
    fn block(&mut self, block: &'f Block, largest: u64) {
        self.now += 1;
        let depth = self.open.len();
        self.open.push(OpenBlock { start: self.now, used: Vec::new() });
        let has_stretches = self.here.is_none();
        // A stretch is named by the time at which it begins.
        let mut stretch = self.now;
        for stmt in &block.stmts {
            let start = self.now;
            self.now += 1;
            if has_stretches {
                let is_barrier = stmt.any(&mut |inner| self.allocators.are_called_by(inner));
                let moment = Moment { stmt, time: start };
                stretch = if is_barrier { self.now } else { stretch };
                self.here = (!is_barrier).then_some(Span { stretch, first: moment, last: moment });
            }
            let here = self.here;
            self.stmt(stmt, largest);
            for root in std::mem::take(&mut self.open[depth].used) {
                let buffer = &mut self.buffers[&root];
                let first_use = buffer.uses.as_ref().map_or(start, |(life, _)| life.start);
                buffer.uses = Some((first_use..self.now, stmt));
                let in_one_stretch = buffer.span.zip(here).filter(|(span, here)| span.stretch == here.stretch);
                buffer.span = in_one_stretch.map(|(span, here)| Span { last: here.last, ..span });
            }
        }
        if has_stretches {
            self.here = None;
        }
        self.open.pop();
    }

    fn stmt(&mut self, stmt: &'f Stmt, largest: u64) {
        if matches!(stmt.kind, Kind::Alloc { .. }) {
            self.allocation(stmt, largest);
        }
        each_touch(stmt, |pointer, _| self.touch(self.values.root(pointer)));
        let inside = match stmt.as_for().map(|nest| self.values.trips(nest.bounds)) {
            Some(Some(1..)) => LARGEST,
            _ if matches!(stmt.kind, Kind::For | Kind::While) => LARGEST_IN_A_LOOP,
            _ => LARGEST_IN_A_BRANCH,
        };
        stmt.blocks.iter().for_each(|inner| self.block(inner, largest.min(inside)));
    }

    fn allocation(&mut self, alloc: &'f Stmt, largest: u64) {
        let root = alloc.results[1];
        let bytes = self.values.bits(alloc.args[0]).map(|bytes| bytes as u64).filter(|&bytes| bytes <= largest);
        if bytes.is_none() || !self.roots.is_private(root) {
            self.other_allocations.push(self.now);
        }
        if self.roots.is_private(root) {
            let depth = self.open.len() - 1;
            let block_start = self.open[depth].start;
            self.buffers.insert(
                root,
                Seen { alloc, bytes, depth, block_start, is_contained: true, uses: None, span: self.here },
            );
        }
    }

    fn touch(&mut self, root: Value) {
        let Some(buffer) = self.buffers.get_mut(&root) else { return };
        match self.open.get_mut(buffer.depth).filter(|open| open.start == buffer.block_start) {
            Some(open) if open.used.last() == Some(&root) => {}
            Some(open) => open.used.push(root),
            None => buffer.is_contained = false,
        }
    }
}
