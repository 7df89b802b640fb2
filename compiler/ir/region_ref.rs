//! The handles for reading regions and blocks.

use super::{BlockId, OpRef, RegionId, ValueRef};
use crate::diagnostics::Result;

#[derive(Clone, Copy)]
pub(crate) struct RegionRef<'a> {
    pub op: OpRef<'a>,
    pub id: RegionId,
}

#[derive(Clone, Copy)]
pub(crate) struct BlockRef<'a> {
    /// The op that holds the block.
    pub op: OpRef<'a>,
    pub id: BlockId,
}

impl<'a> RegionRef<'a> {
    pub fn blocks(self) -> impl ExactSizeIterator<Item = BlockRef<'a>> {
        self.op.module.regions[self.id].blocks.iter().map(move |&id| BlockRef { op: self.op, id })
    }

    pub fn block(self, number: usize) -> BlockRef<'a> {
        BlockRef { op: self.op, id: self.op.module.regions[self.id].blocks[number] }
    }

    pub fn entry(self) -> Option<BlockRef<'a>> {
        self.blocks().next()
    }
}

impl<'a> BlockRef<'a> {
    fn data(self) -> &'a super::Block {
        &self.op.module.blocks[self.id]
    }

    /// The block's position in its region.
    pub fn number(self) -> usize {
        self.data().number as usize
    }

    pub fn arguments(self) -> Vec<ValueRef<'a>> {
        self.op.values(&self.data().arguments)
    }

    pub fn ops(self) -> impl DoubleEndedIterator<Item = OpRef<'a>> + ExactSizeIterator {
        self.data().ops.iter().map(move |&id| self.op.module.op(id))
    }

    pub fn last_op(self) -> Option<OpRef<'a>> {
        self.ops().next_back()
    }

    /// The block's last op, which must be called `name`.
    pub fn terminator(self, name: &str) -> Result<OpRef<'a>> {
        let last = self.last_op().filter(|op| op.name() == name);
        last.ok_or_else(|| self.op.invalid(format!("needs `{name}` at the end of its region")))
    }
}
