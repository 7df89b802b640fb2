//! Lets private buffers share memory by lifetime.
//!
//! Those of constant size get places in one allocation. The others are freed right after their last
//! use, so that `malloc` can reuse them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::lir::{
    Block, Build, Builder, Function, Kind, Program, Rewrite, Rewriter, Stmt, Type, Value, ValueTable, Values,
};
use crate::opt::analysis::{Roots, each_touch};

/// Nothing can see a private buffer's address, so this serves for all.
const ALIGNMENT: u32 = 64;
const LARGEST_ON_THE_STACK: u64 = 1024;
/// A larger buffer that a branch may never need keeps its own allocation.
const LARGEST_IN_A_BRANCH: u64 = 1 << 20;

/// `None` if there is nothing to gain.
pub(crate) fn plan_memory(function: &Function, recurses: bool, program: &Program) -> Option<Function> {
    let (values, roots) = (&function.values, Roots::of(function, program));
    let mut survey = Survey { values, roots, buffers: IndexMap::default(), open: Vec::new(), now: 0 };
    survey.block(&function.body, false);
    let mut buffers: Vec<_> = survey.buffers.into_values().filter(|buffer| buffer.is_contained).collect();
    // The arena lasts through all calls, so each level of a recursion would hold one.
    let arena_bytes = if recurses { 0 } else { assign_places(&mut buffers) };
    if buffers.is_empty() {
        return None;
    }
    let mut pass =
        Plan { r: Rewriter::new(values), arena: None, blocks: FxHashMap::default(), ends: FxHashMap::default() };
    for buffer in &buffers {
        pass.blocks.insert(buffer.alloc.results[0], buffer.place);
        if let (None, Some(last)) = (buffer.place, buffer.last) {
            pass.ends.entry(std::ptr::from_ref(last)).or_default().push(buffer.alloc.results[0]);
        }
    }
    let params: Values = function.body.params.iter().map(|&param| pass.r.b.param(0, values.ty(param))).collect();
    pass.r.b.place = function.body.stmts[0].place;
    let (bytes, b) = (pass.r.b.i64(arena_bytes as i64), &mut pass.r.b);
    let on_heap = (arena_bytes > LARGEST_ON_THE_STACK).then(|| b.alloc(bytes, ALIGNMENT));
    pass.arena = Some(on_heap.map_or_else(|| b.slot(arena_bytes as u32, 16), |(_, start)| start));
    let results = pass.block(&function.body, &params);
    on_heap.into_iter().for_each(|(block, _)| pass.r.b.free(block));
    Some(pass.r.b.finish(function.signature.clone(), &results))
}

struct Buffer<'f> {
    alloc: &'f Stmt,
    /// `None` if it keeps its own allocation.
    bytes: Option<u64>,
    /// Its block, by depth and by the time at which that began.
    home: (usize, usize),
    /// Whether all its uses lie in its block. In a graph they may not.
    is_contained: bool,
    life: Option<Range<usize>>,
    /// The last statement of its block that uses it.
    last: Option<&'f Stmt>,
    place: Option<u64>,
}

/// Time is counted in statements, in the order of the text.
struct Survey<'f> {
    values: &'f ValueTable,
    roots: Roots,
    buffers: IndexMap<Value, Buffer<'f>, FxBuildHasher>,
    /// When each open block began, and the buffers of its own that its present statement uses.
    open: Vec<(usize, Vec<Value>)>,
    now: usize,
}

impl<'f> Survey<'f> {
    fn block(&mut self, block: &'f Block, in_branch: bool) {
        self.now += 1;
        let home = (self.open.len(), self.now);
        self.open.push((self.now, Vec::new()));
        for stmt in &block.stmts {
            let start = self.now;
            self.now += 1;
            if matches!(stmt.kind, Kind::Alloc { .. }) && self.roots.is_private(stmt.results[1]) {
                let largest = if in_branch { LARGEST_IN_A_BRANCH } else { crate::limits::STATIC_BYTES >> 12 };
                let bytes = self.values.bits(stmt.args[0]).map(|bytes| bytes as u64).filter(|&bytes| bytes <= largest);
                let buffer =
                    Buffer { alloc: stmt, bytes, home, is_contained: true, life: None, last: None, place: None };
                self.buffers.insert(stmt.results[1], buffer);
            }
            each_touch(stmt, |pointer, _| self.touch(self.values.root(pointer)));
            stmt.blocks
                .iter()
                .for_each(|inner| self.block(inner, in_branch || !matches!(stmt.kind, Kind::For | Kind::While)));
            for root in std::mem::take(&mut self.open[home.0].1) {
                let buffer = &mut self.buffers[&root];
                (buffer.life, buffer.last) =
                    (Some(buffer.life.as_ref().map_or(start, |life| life.start)..self.now), Some(stmt));
            }
        }
        self.open.pop();
    }

    fn touch(&mut self, root: Value) {
        let Some(buffer) = self.buffers.get_mut(&root) else { return };
        match self.open.get_mut(buffer.home.0).filter(|open| open.0 == buffer.home.1) {
            Some((_, used)) => used.extend(Some(root).filter(|root| used.last() != Some(root))),
            None => buffer.is_contained = false,
        }
    }
}

/// Gives each buffer, as its life begins, the lowest place that is free. Gives the bytes that all need.
fn assign_places(buffers: &mut [Buffer]) -> u64 {
    /// Looking through all gaps each time would be quadratic.
    const MOST_GAPS: usize = 256;
    buffers.sort_by_key(|buffer| buffer.life.as_ref().map(|life| life.start));
    let (mut taken, mut ending, mut total) = (BTreeMap::<u64, u64>::new(), BTreeSet::new(), 0);
    for buffer in buffers {
        let (Some(bytes), Some(life)) = (buffer.bytes, &buffer.life) else { continue };
        while let Some(&(end, place)) = ending.first()
            && end <= life.start
        {
            ending.pop_first();
            taken.remove(&place);
        }
        let bytes = bytes.max(1).next_multiple_of(ALIGNMENT.into());
        let starts = std::iter::once(0).chain(taken.values().copied());
        let gap = starts.zip(taken.keys()).take(MOST_GAPS).find(|&(start, &end)| end - start >= bytes);
        let place = gap.map_or_else(|| taken.last_key_value().map_or(0, |last| *last.1), |gap| gap.0);
        taken.insert(place, place + bytes);
        ending.insert((life.end, place));
        (buffer.place, total) = (Some(place), total.max(place + bytes));
    }
    total
}

struct Plan<'f> {
    r: Rewriter<'f>,
    arena: Option<Value>,
    /// The old block of each planned buffer, and its place in the arena.
    blocks: FxHashMap<Value, Option<u64>>,
    /// The old blocks to free after each statement.
    ends: FxHashMap<*const Stmt, Values>,
}

impl Build for Plan<'_> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.r.b
    }
}

impl<'f> Rewrite<'f> for Plan<'f> {
    fn rewriter(&mut self) -> &mut Rewriter<'f> {
        &mut self.r
    }

    fn stmt(&mut self, stmt: &'f Stmt) -> Values {
        let results = match (&stmt.kind, self.arena) {
            (Kind::Free, _) if self.blocks.contains_key(&stmt.args[0]) => Values::new(),
            (Kind::Alloc { .. }, Some(start)) if let Some(&Some(place)) = self.blocks.get(&stmt.results[0]) => {
                let place = self.r.b.i64(place as i64);
                [self.r.b.zero(Type::POINTER), self.r.b.offset(start, place)][..].into()
            }
            _ => self.copy(stmt),
        };
        for block in self.ends.remove(&std::ptr::from_ref(stmt)).unwrap_or_default() {
            let block = self.r.get(block);
            self.r.b.free(block);
        }
        results
    }
}
