//! Copies of ops, with their regions.

use rustc_hash::FxHashMap;

use crate::ir::{BlockId, Builder, OpId, Region, RegionId, ValueId};

/// What stands for each value and block of the original.
#[derive(Default)]
struct Copies {
    values: FxHashMap<ValueId, ValueId>,
    blocks: FxHashMap<BlockId, BlockId>,
    ops: Vec<OpId>,
}

impl Builder<'_, '_> {
    /// Adds a copy of the ops in a region of one block, on `arguments`. Gives what its terminator is given.
    pub fn inline(&mut self, region: RegionId, arguments: &[ValueId]) -> Vec<ValueId> {
        let block = &self.module.blocks[self.module.regions[region].blocks[0]];
        let values = block.arguments.iter().copied().zip(arguments.iter().copied()).collect();
        let mut ops = block.ops.clone();
        let terminator = ops.pop().expect("a verified block has a terminator");
        self.copy_ops(&ops, values, &self.module.ops[terminator].operands.clone())
    }

    /// Adds a copy of `ops`, in which `values` are replaced. Gives what then stands for each of `wanted`.
    pub fn copy_ops(&mut self, ops: &[OpId], values: FxHashMap<ValueId, ValueId>, wanted: &[ValueId]) -> Vec<ValueId> {
        let mut copies = Copies { values, ..Copies::default() };
        for &op in ops {
            let copy = self.copy_op(op, &mut copies);
            self.add(copy);
        }
        // Only now, since a block may use the values of a later one.
        let renamed = |value: &ValueId| *copies.values.get(value).unwrap_or(value);
        for &copy in &copies.ops {
            let copy = &mut self.module.ops[copy];
            copy.operands.iter_mut().for_each(|operand| *operand = renamed(operand));
            copy.successors.iter_mut().for_each(|to| *to = copies.blocks[to]);
        }
        wanted.iter().map(|value| self.current(renamed(value))).collect()
    }

    fn copy_op(&mut self, op: OpId, copies: &mut Copies) -> OpId {
        let original = &self.module.ops[op];
        let (operands, results, regions) =
            (original.operands.clone(), original.results.clone(), original.regions.clone());
        let (attrs, place, successors) = (original.attrs.clone(), original.place, original.successors.clone());
        let copy = self.create(original.name, &operands, []);
        let data = &mut self.module.ops[copy];
        data.attrs = attrs;
        data.place = place;
        data.successors = successors;
        for result in results {
            copies.values.insert(result, self.new_result(copy, self.ty(result).clone()));
        }
        for region in regions {
            let region = self.copy_region(region, copies);
            self.attach(copy, region);
        }
        copies.ops.push(copy);
        copy
    }

    fn copy_region(&mut self, original: RegionId, copies: &mut Copies) -> RegionId {
        let region = self.module.regions.push(Region::default());
        for block in self.module.regions[original].blocks.clone() {
            let arguments = self.module.blocks[block].arguments.clone();
            let copy = self.new_block(region, self.types(&arguments));
            copies.blocks.insert(block, copy);
            copies.values.extend(arguments.into_iter().zip(self.module.blocks[copy].arguments.iter().copied()));
            let ops = self.module.blocks[block].ops.clone().into_iter().map(|op| self.copy_op(op, copies)).collect();
            self.set_ops(copy, ops);
        }
        region
    }
}
