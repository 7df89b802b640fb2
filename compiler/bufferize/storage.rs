//! Where each tensor lives, who may write there, and when it is freed.

use cranelift_entity::{PrimaryMap, entity_impl};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Cells;
use super::loans::Loans;
use super::uses::{LastReads, Position, Uses};
use crate::ir::{BlockId, Builder, OpId, Type, ValueId};

pub(super) struct Rewriter<'r, 'm, 's> {
    pub b: &'r mut Builder<'m, 's>,
    pub uses: &'r Uses,
    pub loans: &'r Loans,
    in_place: bool,
    pub held: FxHashMap<ValueId, Held>,
    pub storages: PrimaryMap<StorageId, Storage>,
    /// The blocks around the current op, outermost first. A *depth* is a position here.
    pub scopes: Vec<Scope>,
    /// How many times the current op uses each storage.
    pub users: FxHashMap<StorageId, usize>,
}

/// The buffer of a tensor.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Held {
    pub buffer: ValueId,
    /// Of the block that defines `buffer`.
    pub depth: usize,
    pub storage: StorageId,
    pub cells: Cells,
    /// Nothing has been put in it, so there is nothing to copy.
    pub is_blank: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct StorageId(u32);
entity_impl!(StorageId, "storage");

/// Memory that the buffers of several tensors may be views of.
pub(super) struct Storage {
    pub tenure: Tenure,
    pub depth: usize,
    is_written: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Tenure {
    /// An allocation, and the memref to free.
    Owned(ValueId),
    Writable,
    ReadOnly,
    /// A slice that the op at `until` puts back into `whole`, without reading what was there.
    Part {
        whole: StorageId,
        until: Position,
    },
    /// A part that has been put back.
    Joined(StorageId),
}

pub(super) struct Scope {
    pub block: BlockId,
    /// Whether the block can run again while the values from around it stay the same.
    repeats: bool,
    pub position: Position,
    /// Of all the tensors so far in each storage. One that is still to come starts from a read of these.
    reads: FxHashMap<StorageId, LastReads>,
    /// The tensors that a successor of the block needs.
    pub needed_later: FxHashSet<ValueId>,
    /// The allocations that the block has to free or pass on, each with its last write.
    pub owned: IndexMap<StorageId, Position, FxBuildHasher>,
    ops: Vec<(Position, OpId)>,
}

impl Scope {
    pub fn last_read(&self, storage: StorageId) -> Position {
        self.reads.get(&storage).map_or(0, |reads| reads.0[0])
    }

    pub fn add_reads(&mut self, storage: StorageId, reads: LastReads) {
        self.reads.entry(storage).or_default().merge(reads);
    }
}

/// Blocks.
impl<'r, 'm, 's> Rewriter<'r, 'm, 's> {
    pub fn new(b: &'r mut Builder<'m, 's>, uses: &'r Uses, loans: &'r Loans, in_place: bool) -> Self {
        let (held, storages, scopes, users) = Default::default();
        Self { b, uses, loans, in_place, held, storages, scopes, users }
    }

    pub fn scope(&mut self) -> &mut Scope {
        self.scopes.last_mut().expect("the walk is in a block")
    }

    pub fn depth(&self) -> usize {
        self.scopes.len() - 1
    }

    pub fn enter(&mut self, block: BlockId, repeats: bool) {
        let (reads, needed_later, owned, ops) = Default::default();
        self.scopes.push(Scope { block, repeats, position: 0, reads, needed_later, owned, ops });
        for &value in self.uses.imports.get(&block).into_iter().flatten() {
            self.define(value, self.held[&value]);
        }
    }

    /// Puts the builder's new ops into the block.
    pub fn flush(&mut self) {
        let (added, scope) = (std::mem::take(&mut self.b.added), self.scope());
        scope.ops.extend(added.into_iter().map(|op| (scope.position, op)));
    }

    /// Frees what the block still owns, each after its last use, and ends the block with `terminator`.
    pub fn leave(&mut self, terminator: OpId) {
        self.flush();
        let mut scope = self.scopes.pop().expect("the walk is in a block");
        for (storage, last_write) in std::mem::take(&mut scope.owned) {
            scope.ops.push((last_write.max(scope.last_read(storage)), self.free(storage)));
        }
        scope.ops.sort_by_key(|&(position, _)| position);
        self.b.set_ops(scope.block, scope.ops.into_iter().map(|(_, op)| op).chain([terminator]).collect());
    }

    pub fn free(&mut self, storage: StorageId) -> OpId {
        let Tenure::Owned(buffer) = self.storages[storage].tenure else { unreachable!("only allocations are freed") };
        self.b.create("memref.dealloc", &[buffer], [])
    }
}

/// Tensors.
impl Rewriter<'_, '_, '_> {
    pub fn define(&mut self, tensor: ValueId, held: Held) {
        let (storage, block) = (self.storage_of(held), self.scope().block);
        if let Some(&reads) = self.uses.reads.get(&(block, tensor)) {
            self.scope().add_reads(storage, reads);
        }
        self.keep_if_needed(tensor, held);
        self.held.insert(tensor, held);
    }

    pub fn keep_if_needed(&mut self, tensor: ValueId, held: Held) {
        let (storage, scope) = (self.storage_of(held), self.scope());
        if scope.needed_later.contains(&tensor) {
            scope.add_reads(storage, LastReads([Position::MAX, 0]));
        }
    }

    /// Makes `value` a memref, in a storage of its own.
    pub fn settle(&mut self, value: ValueId, tenure: Tenure, cells: Cells) -> Held {
        let storage = self.new_storage(tenure);
        self.retype(value, cells);
        let held = Held { buffer: value, depth: self.depth(), storage, cells, is_blank: false };
        self.define(value, held);
        held
    }

    pub fn own(&mut self, value: ValueId) -> Held {
        self.settle(value, Tenure::Owned(value), Cells::RowMajor)
    }

    pub fn retype(&mut self, value: ValueId, cells: Cells) {
        self.b.module.values[value].ty = cells.memref_like(self.b.ty(value));
    }

    pub fn new_storage(&mut self, tenure: Tenure) -> StorageId {
        let storage = self.storages.push(Storage { tenure, depth: self.depth(), is_written: false });
        if let Tenure::Owned(_) = tenure {
            let scope = self.scope();
            scope.owned.insert(storage, scope.position);
        }
        storage
    }

    pub fn storage_of(&self, held: Held) -> StorageId {
        self.follow(held.storage)
    }

    fn follow(&self, mut storage: StorageId) -> StorageId {
        while let Tenure::Joined(whole) = self.storages[storage].tenure {
            storage = whole;
        }
        storage
    }

    pub fn join(&mut self, part: StorageId) {
        if let Tenure::Part { whole, .. } = self.storages[part].tenure {
            let (whole, reads) = (self.follow(whole), self.scope().reads.remove(&part));
            self.scope().add_reads(whole, reads.unwrap_or_default());
            self.storages[part].tenure = Tenure::Joined(whole);
        }
    }
}

/// Writes and copies.
impl Rewriter<'_, '_, '_> {
    /// Whether the current op may write `held`, when `harmless` of its uses of that storage cannot tell.
    fn may_write(&self, held: Held, mut harmless: usize) -> bool {
        let (mut id, mut excused) = (self.storage_of(held), None);
        // Front ends give one `tensor.empty` to many ops, whose results are better kept apart.
        if !self.in_place || held.cells == Cells::Overlapping || held.is_blank && self.storages[id].is_written {
            return false;
        }
        while self.users.get(&id).is_none_or(|&users| users <= harmless) && !self.is_read_later(id, excused) {
            let storage = &self.storages[id];
            match storage.tenure {
                Tenure::Owned(_) => return self.scopes[storage.depth].owned.contains_key(&id),
                Tenure::Writable => return true,
                Tenure::ReadOnly | Tenure::Joined(_) => return false,
                Tenure::Part { whole, until } => {
                    (id, harmless, excused) = (self.follow(whole), 0, Some((storage.depth, until)));
                }
            }
        }
        false
    }

    /// `excused` is the depth and position of one read that does not count.
    fn is_read_later(&self, storage: StorageId, excused: Option<(usize, Position)>) -> bool {
        let home = self.storages[storage].depth;
        self.scopes.iter().enumerate().skip(home).any(|(depth, scope)| {
            let [last, before] = scope.reads.get(&storage).copied().unwrap_or_default().0;
            let last = if excused == Some((depth, last)) { before } else { last };
            depth > home && scope.repeats || last > scope.position
        })
    }

    /// A buffer that the current op may write: `held`, or else a new one, a copy if `held` `is_read`.
    /// `alongside` more of the op's uses of the storage cannot tell.
    pub fn claim(&mut self, held: Held, is_read: bool, alongside: usize) -> Held {
        let id = self.storage_of(held);
        let claimed = if self.may_write(held, alongside + usize::from(is_read)) {
            *self.users.entry(id).or_default() += usize::from(!is_read);
            held
        } else if is_read {
            self.copy_operand(held)
        } else {
            let buffer = self.allocate_like(held.buffer);
            self.own(buffer)
        };
        let id = self.storage_of(claimed);
        self.storages[id].is_written = true;
        let home = &mut self.scopes[self.storages[id].depth];
        home.owned.entry(id).and_modify(|last_write| *last_write = home.position);
        Held { is_blank: false, ..claimed }
    }

    /// A copy for the current op to read in place of `held`.
    pub fn copy_operand(&mut self, held: Held) -> Held {
        let buffer = self.copy_instead(held);
        let copy = self.own(buffer);
        self.users.insert(copy.storage, 1);
        copy
    }

    /// An allocation with the contents of `held`, an operand of the current op, which that op takes over.
    pub fn take(&mut self, held: Held) -> ValueId {
        let is_alone = self.may_write(held, 1);
        if is_alone && self.release(held) { held.buffer } else { self.copy_instead(held) }
    }

    /// As `take`, at the end of a block, where nothing is read any more.
    pub fn hand_over(&mut self, held: Held) -> ValueId {
        if self.release(held) { held.buffer } else { self.copy(held) }
    }

    pub fn is_movable(&self, held: Held) -> bool {
        self.in_place && held.cells == Cells::RowMajor
    }

    fn release(&mut self, held: Held) -> bool {
        let storage = self.storage_of(held);
        self.is_movable(held) && self.scope().owned.swap_remove(&storage).is_some()
    }

    fn copy_instead(&mut self, held: Held) -> ValueId {
        self.users.entry(self.storage_of(held)).and_modify(|users| *users -= 1);
        self.copy(held)
    }

    /// A row-major copy, which is in no storage.
    pub fn copy(&mut self, held: Held) -> ValueId {
        match Cells::RowMajor.memref_like(self.b.ty(held.buffer)) {
            Type::MemRef(_) if held.is_blank => self.allocate_like(held.buffer),
            ty => self.b.compute("bufferization.clone", &[held.buffer], [], ty),
        }
    }

    fn allocate_like(&mut self, buffer: ValueId) -> ValueId {
        let (sizes, ty) = (self.b.dynamic_sizes(buffer), Cells::RowMajor.memref_like(self.b.ty(buffer)));
        // A `memref.alloc` would give null on failure.
        self.b.compute("tensor.empty", &sizes, [], ty)
    }
}
