//! Regions of any number of blocks, and the edges between those.

use rustc_hash::{FxHashMap, FxHashSet};

use super::storage::{Rewriter, StorageId, Tenure};
use super::uses::{blocks_in_order, home};
use crate::diagnostics::Result;
use crate::ir::{BlockId, OpId, RegionId, RegionRef, ValueId};
use crate::limits;

/// For each block, the region's tensors that it or a later block may read.
type Live = FxHashMap<BlockId, Vec<ValueId>>;

impl Rewriter<'_, '_, '_> {
    /// `entry` defines the arguments of the first block.
    pub fn graph(&mut self, op: OpId, id: RegionId, entry: &dyn Fn(&mut Self, &[ValueId])) -> Result<()> {
        let region = RegionRef { op: self.b.op(op), id };
        let blocks: Vec<_> = blocks_in_order(region).iter().map(|block| block.id).collect();
        let live = self.live_on_entry(region.op.id, id, &blocks)?;
        (0..).zip(&blocks).for_each(|(number, &block)| self.b.module.blocks[block].number = number);
        self.b.module.regions[id].blocks = blocks.iter().copied().collect();

        for (number, &block) in blocks.iter().enumerate() {
            self.enter(block, true);
            let inherited = self.allocations(&live, block);
            self.scope().owned.extend(inherited.into_iter().map(|storage| (storage, 0)));
            let needed = self.successors(block).iter().filter_map(|next| live.get(next)).flatten().copied().collect();
            self.scope().needed_later = needed;
            live.get(&block).into_iter().flatten().for_each(|&value| self.keep_if_needed(value, self.held[&value]));
            let arguments = self.b.module.blocks[block].arguments.clone();
            if number == 0 {
                entry(self, &arguments)
            } else {
                self.own_all(&arguments)
            }
            let terminator = self.ops()?;
            if self.b.module.ops[terminator].successors.is_empty() {
                self.exit(terminator);
            } else {
                self.jump(terminator, &live);
            }
        }
        Ok(())
    }

    fn live_on_entry(&self, op: OpId, region: RegionId, blocks: &[BlockId]) -> Result<Live> {
        let (mut live, mut seen, op) = (Live::default(), FxHashSet::default(), self.b.op(op));
        let mut predecessors = FxHashMap::<_, Vec<_>>::default();
        for &block in blocks {
            self.successors(block).iter().for_each(|&next| predecessors.entry(next).or_default().push(block));
        }
        let imports = |&block| self.uses.imports.get(&block).into_iter().flatten().map(move |&value| (block, value));
        let is_local = |&(_, value): &_| op.module.blocks[home(op, value)].parent == region;
        let (mut work, mut steps): (Vec<_>, _) = (blocks.iter().flat_map(imports).filter(is_local).collect(), 0);
        while let Some((block, value)) = work.pop() {
            if block != home(op, value) && seen.insert((block, value)) {
                live.entry(block).or_default().push(value);
                work.extend(predecessors.get(&block).into_iter().flatten().map(|&before| (before, value)));
            }
            steps += 1;
            if steps > limits::TENSORS_ON_EDGES {
                let what = format!("over {} tensors that are live on edges between blocks", limits::TENSORS_ON_EDGES);
                return Err(op.unsupported(what));
            }
        }
        Ok(live)
    }

    fn successors(&self, block: BlockId) -> &[BlockId] {
        let module = &self.b.module;
        module.blocks[block].ops.last().map_or(&[], |&last| &module.ops[last].successors)
    }

    /// The region's allocations that are live on entry to `block`.
    fn allocations(&self, live: &Live, block: BlockId) -> Vec<StorageId> {
        let storages = live.get(&block).into_iter().flatten().map(|value| self.storage_of(self.held[value]));
        let is_local = |&id: &StorageId| {
            matches!(self.storages[id].tenure, Tenure::Owned(_)) && self.storages[id].depth == self.depth()
        };
        storages.filter(is_local).collect()
    }

    /// What is still needed at the terminator is copied, moved or freed on each edge by itself.
    fn jump(&mut self, terminator: OpId, live: &Live) {
        let scope = self.scope();
        let (end, mut owned) = (scope.position, std::mem::take(&mut scope.owned));
        let open: Vec<_> = owned.keys().copied().filter(|&storage| scope.last_read(storage) >= end).collect();
        owned.retain(|&storage, _| scope.last_read(storage) < end);

        let (mut operands, data) = (self.operands(terminator), &self.b.module.ops[terminator]);
        let (successors, mut rest) = (data.successors.clone(), data.operands.len());
        // The operands for the successors come last, in their order.
        for (number, &to) in successors.iter().enumerate().rev() {
            let range = rest - self.b.module.blocks[to].arguments.len()..rest;
            let kept: FxHashSet<_> = self.allocations(live, to).into_iter().collect();
            self.scope().owned = open.iter().filter(|id| !kept.contains(id)).map(|&id| (id, end)).collect();
            let mut passed = self.b.module.ops[terminator].operands[range.clone()].to_vec();
            let mut given = passed.clone();
            for (at, held) in operands.split_off(range.start).into_iter().enumerate() {
                if let Some(held) = held {
                    (passed[at], given[at]) = (held.buffer, self.hand_over(held));
                }
            }
            for storage in std::mem::take(&mut self.scope().owned).into_keys() {
                let free = self.free(storage);
                self.b.add(free);
            }
            if successors.len() > 1 && !self.b.added.is_empty() {
                self.b.module.ops[terminator].successors[number] = self.split_edge(to, &passed, &given);
                given = passed;
            }
            rest = range.start;
            self.b.module.ops[terminator].operands[range].copy_from_slice(&given);
        }
        self.scope().owned = owned;
        self.leave(terminator);
    }

    /// A block that takes `passed`, runs the builder's new ops, and goes on to `to` with `given`.
    fn split_edge(&mut self, to: BlockId, passed: &[ValueId], given: &[ValueId]) -> BlockId {
        let types: Vec<_> = passed.iter().map(|&value| self.b.ty(value).clone()).collect();
        let block = self.b.new_block(self.b.module.blocks[to].parent, types);
        let (jump, mut ops) = (self.b.create("cf.br", given, []), std::mem::take(&mut self.b.added));
        self.b.module.ops[jump].successors.push(to);
        ops.push(jump);
        self.b.set_ops(block, ops);
        block
    }
}
