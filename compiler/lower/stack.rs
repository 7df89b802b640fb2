//! Memory that lasts until its allocation scope ends.
//!
//! Cranelift has only stack slots of a fixed size. Anything else comes from `malloc`, and is
//! chained on a list that the scope frees.
//!
//! A loop's iteration is a scope, but upstream frees nothing there, and programs carry buffers out of one, as
//! values or in memory. Such a buffer belongs to the innermost scope that it does not leave.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Cx;
use crate::diagnostics::{Place, Result};
use crate::ir::{Aliases, OpId, OpRef, ValueId, ValueRef};
use crate::lir::{Access, Build, Builder, IntCond, Op, Type, Value, Values};

/// What one function's `alloca`s take of the stack. Threads often have no more than a few times this much.
const SLOT_BUDGET: i64 = 1 << 20;

/// Up to this size, an `alloca` is a slot even when the budget is spent.
const SMALL_SLOT: i64 = 1 << 12;

/// What C's stack gives without more ado, and enough for any scalar.
const SLOT_ALIGNMENT: u32 = 16;

/// Smaller scratch memory is not shared, which keeps it plain to the optimiser.
const SHARED_SCRATCH: u32 = 256;

#[derive(Default)]
pub(super) struct Stack {
    scopes: Vec<Scope>,
    slot_bytes: i64,
    /// Whether the current op can run again before its scope ends.
    pub in_cycle: bool,
    /// The function's values that are used as more than an address. Found when first needed.
    passed_on: Option<FxHashSet<ValueId>>,
    /// Found when first needed.
    aliases: Option<Aliases>,
    /// Found when first needed.
    pub descriptors_may_dangle: Option<bool>,
    /// Slots that ops share, by size, each with the place of the op that used it last.
    scratch: FxHashMap<u32, Vec<(Value, Place)>>,
    /// The slot that holds each list of values, and is only read.
    copies: FxHashMap<Values, Value>,
    /// The depth of the innermost parallel loop's body, outside which no scratch memory may lie.
    thread_depth: usize,
    /// The outermost scope that memory has been chained to since that body began.
    outermost_chain: usize,
}

struct Scope {
    depth: usize,
    /// The op that it is a region of, if an address can leave that.
    exit: Option<OpId>,
    /// The slot with the newest link. A link is the address of the next one, then its own block.
    chain: Option<Value>,
}

impl Cx<'_> {
    pub fn allocation_scope<T>(&mut self, inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.scope(None, inside)
    }

    /// As `allocation_scope`, for a region of `op` that gives the op's results.
    pub fn yielding_scope<T>(&mut self, op: OpRef<'_>, inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.scope(Some(op.id), inside)
    }

    fn scope<T>(&mut self, exit: Option<OpId>, inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.stack.scopes.push(Scope { depth: self.b.depth(), exit, chain: None });
        let was_in_cycle = std::mem::take(&mut self.stack.in_cycle);
        let built = inside(self)?;
        self.stack.in_cycle = was_in_cycle;
        if let Some(chain) = self.stack.scopes.pop().and_then(|scope| scope.chain) {
            let end = self.b.i64(0);
            self.free_links(chain, end);
        }
        Ok(built)
    }

    /// Runs `inside` for an iteration that may be on a thread of its own. Also gives whether it may: not if it adds
    /// memory to a scope around the loop.
    pub(super) fn on_own_thread<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        let scratch = std::mem::take(&mut self.stack.scratch);
        let thread_depth = std::mem::replace(&mut self.stack.thread_depth, self.b.depth());
        let outermost_chain = std::mem::replace(&mut self.stack.outermost_chain, usize::MAX);
        let built = inside(self);
        let keeps_to_itself = self.stack.outermost_chain >= self.stack.scopes.len();
        self.stack.scratch = scratch;
        self.stack.thread_depth = thread_depth;
        self.stack.outermost_chain = self.stack.outermost_chain.min(outermost_chain);
        (built, keeps_to_itself)
    }

    /// Runs `inside` for the body of a loop that is no allocation scope.
    pub fn cycle<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let was_in_cycle = std::mem::replace(&mut self.stack.in_cycle, true);
        let built = inside(self);
        self.stack.in_cycle = was_in_cycle;
        built
    }

    /// The address of new memory for `owner`, the result of an `alloca`.
    pub fn stack_memory(&mut self, owner: ValueRef<'_>, bytes: Value, align: u32) -> Value {
        let leaves_scope = self.level_of(owner) < self.stack.scopes.len() - 1;
        let room = (SLOT_BUDGET - self.stack.slot_bytes).max(SMALL_SLOT);
        match self.b.signed(bytes).filter(|bytes| (0..=room).contains(bytes)) {
            Some(bytes) if !(leaves_scope || self.stack.in_cycle && self.is_passed_on(owner)) => {
                self.stack.slot_bytes += bytes;
                let slot = self.b.slot(bytes as u32, align);
                self.allocations.insert(slot);
                slot
            }
            _ => self.scoped_memory(owner, bytes, align),
        }
    }

    /// Memory that only the current op needs.
    pub fn scratch_memory(&mut self, bytes: u32) -> Value {
        if bytes < SHARED_SCRATCH {
            return self.b.slot(bytes, SLOT_ALIGNMENT);
        }
        let (slots, place) = (self.stack.scratch.entry(bytes).or_default(), self.b.place);
        let free = slots.iter().position(|&(_, user)| user != place).map(|at| slots.remove(at).0);
        let slot = free.unwrap_or_else(|| self.b.at_depth(self.stack.thread_depth, |b| b.slot(bytes, SLOT_ALIGNMENT)));
        slots.push((slot, place));
        slot
    }

    /// Memory that holds `rows` one after the other, and is only to be read. It is filled once, where
    /// they are made, and not by every op and in every loop that reads it.
    pub fn copy_in_memory(&mut self, rows: &[Value]) -> Value {
        if let Some(&slot) = self.stack.copies.get(rows).filter(|&&slot| self.b.in_scope(slot)) {
            return slot;
        }
        let depth = rows.iter().map(|&row| self.b.depth_of(row)).max().unwrap_or_default().min(self.b.depth());
        let slot = self.b.at_depth(depth, |b| {
            let slot = b.slot(rows.iter().map(|&row| b.ty(row).bytes()).sum(), SLOT_ALIGNMENT);
            b.store_rows(slot, rows);
            slot
        });
        self.stack.copies.insert(rows.into(), slot);
        slot
    }

    /// Memory for `owner` that is new on each execution.
    pub fn scoped_memory(&mut self, owner: ValueRef<'_>, bytes: Value, align: u32) -> Value {
        let level = self.level_of(owner);
        self.memory_of_scope(level, bytes, align)
    }

    /// As `scoped_memory`, in the scope that has `level` others around it. The function's has none.
    pub(super) fn memory_of_scope(&mut self, level: usize, bytes: Value, align: u32) -> Value {
        let chain = self.chain(level);
        let header = self.b.i64(align.max(16).into());
        let total = self.b.add(bytes, header);
        let (block, link) = self.heap_memory(total, align.max(8));
        self.allocations.insert(link);
        let next = self.b.load(Type::POINTER, Access::raw(chain, 0));
        self.b.store(next, Access::raw(link, 0));
        self.b.store(block, Access::raw(link, 8));
        self.b.store(link, Access::raw(chain, 0));
        self.b.offset(link, header)
    }

    /// The mark that `restore_stack` takes, as the value of `owner`.
    pub fn save_stack(&mut self, owner: ValueRef<'_>) -> Value {
        let level = self.level_of(owner);
        let chain = self.chain(level);
        self.b.load(Type::POINTER, Access::raw(chain, 0))
    }

    /// Frees what the current scope has taken since `mark`. If that is from before the scope, it is everything.
    pub fn restore_stack(&mut self, mark: Value) {
        let chain = self.chain(self.stack.scopes.len() - 1);
        let newest_left = self.free_links(chain, mark);
        self.b.store(newest_left, Access::raw(chain, 0));
    }

    fn chain(&mut self, level: usize) -> Value {
        self.stack.outermost_chain = self.stack.outermost_chain.min(level);
        let scope = &mut self.stack.scopes[level];
        *scope.chain.get_or_insert_with(|| {
            self.b.at_depth(scope.depth, |b| {
                let (chain, null) = (b.slot(8, 8), b.i64(0));
                b.store(null, Access::raw(chain, 0));
                chain
            })
        })
    }

    /// Frees the links that are newer than `mark`, and gives the next one.
    fn free_links(&mut self, chain: Value, mark: Value) -> Value {
        let is_newer = |b: &mut Builder, link| {
            let exists = b.with(Op::Cmp(IntCond::Ne), link, 0);
            let is_unmarked = b.cmp(IntCond::Ne, link, mark);
            b.and(exists, is_unmarked)
        };
        let free_link = |b: &mut Builder, link: &[Value]| {
            let [next, block] = [0, 8].map(|offset| b.load(Type::POINTER, Access::raw(link[0], offset)));
            b.free(block);
            (is_newer(b, next), Values::from_slice(&[next]))
        };
        let first = self.b.load(Type::POINTER, Access::raw(chain, 0));
        let any = is_newer(&mut self.b, first);
        self.b.branch(any, false, |b, any| if any { b.do_while(&[first], free_link) } else { [first][..].into() })[0]
    }

    /// The level of the innermost scope that the address of `owner` does not leave.
    fn level_of(&mut self, owner: ValueRef<'_>) -> usize {
        let mut level = self.stack.scopes.len() - 1;
        while self.stack.scopes[level].exit.is_some_and(|op| self.leaves(owner, owner.op.module.op(op))) {
            level -= 1;
        }
        level
    }

    fn leaves(&mut self, owner: ValueRef<'_>, scope: OpRef<'_>) -> bool {
        if !self.is_passed_on(owner) {
            return false;
        }
        let is_inside = |id: ValueId| {
            let mut around = std::iter::successors(ValueRef { id, ..owner }.block(), |block| block.op.block());
            around.any(|block| block.op.id == scope.id)
        };
        let aliases = self.aliases(owner.op);
        let is_loop = scope.verb() != "alloca_scope";
        is_loop && aliases.is_stored(owner.id) || !aliases.of_value(owner.id).all(is_inside)
    }

    /// Those of the function that `op` is in.
    pub(super) fn aliases(&mut self, op: OpRef<'_>) -> &Aliases {
        self.stack.aliases.get_or_insert_with(|| {
            let function = op.ancestors().find(|op| op.is_function()).map(|function| function.id);
            Aliases::of(op.module, function.as_slice())
        })
    }

    /// Whether anything could still refer to `value`'s memory when its op runs again.
    fn is_passed_on(&mut self, value: ValueRef<'_>) -> bool {
        let find = || {
            let mut passed_on = FxHashSet::default();
            let function = value.op.ancestors().find(|op| op.has_attr("sym_name"));
            function.unwrap_or(value.op).walk(&mut |op| {
                let operands = &op.data().operands;
                passed_on.extend(match op.verb() {
                    "load" | "transfer_read" | "copy" | "dim" | "fill" | "generic" => &[],
                    "store" | "transfer_write" => &operands[..1],
                    _ => &operands[..],
                });
            });
            passed_on
        };
        self.stack.passed_on.get_or_insert_with(find).contains(&value.id)
    }
}
