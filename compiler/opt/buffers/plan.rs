//! Lets private buffers share memory by lifetime.
//!
//! Those of constant size get offsets in an *arena*, which is one allocation. An arena never lasts through a call that
//! could use its memory. The other buffers are freed right after their last use, so that `malloc` can reuse them.

use rustc_hash::FxHashMap;

use super::lifetimes::{Lifetime, Lifetimes, Span, lifetimes};
use crate::arena::{Request, lay_out};
use crate::lir::{Build, Builder, Function, Kind, Rewrite, Rewriter, Stmt, Type, Value, Values};
use crate::opt::analysis::{Allocators, Roots};

/// A cache line. Nothing can see a private buffer's address, so this serves for all.
const ALIGNMENT: u32 = 64;
/// What a stack slot has without being rounded up at run time, on most targets.
const STACK_ALIGNMENT: u32 = 16;
const LARGEST_ON_THE_STACK: u64 = 4096;

/// `None` if there is nothing to gain.
pub(crate) fn plan_memory(function: &Function, roots: &Roots, allocators: &Allocators) -> Option<Function> {
    let Lifetimes { buffers, other_allocations } = lifetimes(function, roots, allocators);
    if buffers.is_empty() {
        return None;
    }
    // Otherwise a chain of calls, or a recursion, would pile its arenas up on the stack.
    let mut is_call = |stmt: &Stmt| matches!(stmt.kind, Kind::Call(..));
    let may_use_stack = !function.body.stmts.iter().any(|stmt| stmt.any(&mut is_call));
    let mut plan = Plan {
        r: Rewriter::new(&function.values),
        offsets: FxHashMap::default(),
        before: FxHashMap::default(),
        after: FxHashMap::default(),
        largest_on_the_stack: if may_use_stack { LARGEST_ON_THE_STACK } else { 0 },
        stack_bytes: 0,
        slot: None,
        arena: None,
    };
    for (span, members) in arenas(&buffers, &other_allocations) {
        plan.add_arena(span, &members);
    }
    for buffer in &buffers {
        let block = buffer.alloc.results[0];
        if plan.offsets.entry(block).or_default().is_none() {
            plan.after.entry(buffer.last_use).or_default().push(Release::Buffer(block));
        }
    }
    Some(plan.run(function))
}

/// Groups the buffers of each stretch. Where none is live and the function allocates anything else, a group ends too.
fn arenas<'b, 'f>(buffers: &'b [Lifetime<'f>], other_allocations: &[usize]) -> Vec<(Span<'f>, Vec<&'b Lifetime<'f>>)> {
    let allocations_until = |time| other_allocations.partition_point(|&at| at <= time);
    let mut arenas: Vec<(Span, Vec<_>)> = Vec::new();
    for buffer in buffers.iter().filter(|buffer| buffer.bytes.is_some()) {
        let Some(own) = buffer.span else { continue };
        let continues = |span: &Span| {
            let has_gap = span.last.time < own.first.time;
            span.stretch == own.stretch
                && !(has_gap && allocations_until(span.last.time) < allocations_until(own.first.time))
        };
        match arenas.last_mut().filter(|(span, _)| continues(span)) {
            Some((span, members)) => {
                span.last = std::cmp::max_by_key(span.last, own.last, |moment| moment.time);
                members.push(buffer);
            }
            None => arenas.push((own, vec![buffer])),
        }
    }
    arenas
}

struct Plan<'f> {
    r: Rewriter<'f>,
    /// For the old block of each buffer whose `Free` is dropped, its offset if it lies in an arena.
    offsets: FxHashMap<Value, Option<u64>>,
    /// The size of the arena that starts with a statement.
    before: FxHashMap<*const Stmt, u64>,
    after: FxHashMap<*const Stmt, Vec<Release>>,
    largest_on_the_stack: u64,
    /// No two arenas exist at once, so all small ones share a slot.
    stack_bytes: u64,
    slot: Option<Value>,
    arena: Option<Arena>,
}

enum Release {
    Arena,
    /// By its old block.
    Buffer(Value),
}

#[derive(Clone, Copy)]
struct Arena {
    start: Value,
    /// `None` on the stack.
    block: Option<Value>,
}

impl Plan<'_> {
    fn add_arena(&mut self, span: Span, members: &[&Lifetime]) {
        let request = |buffer: &&Lifetime| Request {
            bytes: buffer.bytes.unwrap_or(0).max(1).next_multiple_of(ALIGNMENT.into()),
            life: buffer.life.clone(),
        };
        let layout = lay_out(&members.iter().map(request).collect::<Vec<_>>());
        // Gaps that no later buffer fits in cost `malloc` only addresses, since it gives large blocks back to the system.
        if layout.bytes > 2 * layout.live_peak + LARGEST_ON_THE_STACK {
            return;
        }
        if layout.bytes <= self.largest_on_the_stack {
            self.stack_bytes = self.stack_bytes.max(layout.bytes);
        }
        let blocks = members.iter().map(|buffer| buffer.alloc.results[0]);
        self.offsets.extend(blocks.zip(layout.offsets.into_iter().map(Some)));
        self.before.insert(span.first.stmt, layout.bytes);
        self.after.entry(span.last.stmt).or_default().push(Release::Arena);
    }

    fn open_arena(&mut self, bytes: u64) -> Arena {
        let b = &mut self.r.b;
        if bytes <= self.largest_on_the_stack {
            let slot = || b.at_depth(0, |b| b.slot(self.stack_bytes as u32, STACK_ALIGNMENT));
            return Arena { start: *self.slot.get_or_insert_with(slot), block: None };
        }
        let bytes = b.i64(bytes as i64);
        let (block, start) = b.alloc(bytes, ALIGNMENT);
        Arena { start, block: Some(block) }
    }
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
        let key = std::ptr::from_ref(stmt);
        if let Some(&bytes) = self.before.get(&key) {
            self.arena = Some(self.open_arena(bytes));
        }
        let results = match (&stmt.kind, self.arena) {
            (Kind::Free, _) if self.offsets.contains_key(&stmt.args[0]) => Values::new(),
            (Kind::Alloc { .. }, Some(arena)) if let Some(&Some(offset)) = self.offsets.get(&stmt.results[0]) => {
                let offset = self.r.b.i64(offset as i64);
                Values::from_slice(&[self.r.b.zero(Type::POINTER), self.r.b.offset(arena.start, offset)])
            }
            (&Kind::Alloc { align, on_failure }, _) if self.offsets.contains_key(&stmt.results[0]) => {
                let bytes = self.r.get(stmt.args[0]);
                let (block, start) = self.r.b.alloc_or(on_failure, bytes, align.max(ALIGNMENT));
                Values::from_slice(&[block, start])
            }
            _ => self.copy(stmt),
        };
        for release in self.after.remove(&key).unwrap_or_default() {
            let block = match release {
                Release::Arena => self.arena.take().and_then(|arena| arena.block),
                Release::Buffer(block) => Some(self.r.get(block)),
            };
            block.into_iter().for_each(|block| self.r.b.free(block));
        }
        results
    }
}
