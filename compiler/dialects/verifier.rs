//! The rules that hold for every op: symbols, terminators, dominance and attributes.

use rayon::prelude::*;

use super::{Position, attributes, definition};
use crate::diagnostics::{Fault, Result};
use crate::ir::{Attr, BlockRef, Dominance, Module, OpId, OpRef, Origin, RegionId, RegionRef, ValueId};
use crate::lower::Lower;

/// Fills the module's symbol tables and checks every op. Of several faults it gives the first.
/// It may be run again after a rewrite.
pub(crate) fn verify(module: &mut Module<'_>) -> Result<()> {
    module.symbols.clear();
    let mut members = Vec::new();
    module.top_ops().for_each(|op| collect_members(op, &mut members));
    for &id in &members {
        let op = module.op(id);
        let Some(name) = op.attr("sym_name").and_then(Attr::as_str) else { continue };
        let twice = || Fault::invalid(op.place(), format!("`@{}` is defined twice", name.escape_debug()));
        let key = (op.parent().map(|table| table.id), name.into());
        if module.symbols.contains_key(&key) {
            return Err(twice());
        }
        module.symbols.insert(key, id);
    }
    let module = &*module;
    members.par_iter().find_map_first(|&id| Verifier::default().op(module.op(id)).err()).map_or(Ok(()), Err)
}

/// Debug builds, and so all tests, verify what each rewrite makes. A fault is then our own.
pub(super) fn verify_after(module: &mut Module<'_>, rewrite: &str) -> Result<()> {
    let verdict = if cfg!(debug_assertions) { verify(module) } else { Ok(()) };
    verdict.map_err(|fault| {
        let mut internal = Fault::internal(format_args!("after {rewrite}: {}", fault.0.message));
        internal.0.place = fault.0.place;
        internal
    })
}

fn is_module(op: OpRef<'_>) -> bool {
    matches!(definition(op.kind()).lower, Lower::Module)
}

/// `op`, and if it is a module all that lies directly in it or in a module inside it.
fn collect_members(op: OpRef<'_>, members: &mut Vec<OpId>) {
    members.push(op.id);
    if is_module(op) {
        op.regions().flat_map(RegionRef::blocks).flat_map(BlockRef::ops).for_each(|op| collect_members(op, members));
    }
}

#[derive(Default)]
struct Verifier {
    /// Where the walk stands in each region around the current op.
    path: Vec<Step>,
}

struct Step {
    region: RegionId,
    /// Only for a region of several blocks.
    dominance: Option<Dominance>,
    block: usize,
    /// That of the op in the block.
    position: usize,
}

impl Verifier {
    fn op(&mut self, op: OpRef<'_>) -> Result<()> {
        let (row, data) = (definition(op.kind()), op.data());
        if let Some(number) = data.operands.iter().position(|&operand| !self.is_visible(op.module, operand)) {
            return Err(op.invalid(format!("uses operand {number} where that may not have been computed")));
        }
        op.expect_count("region", data.regions.len(), row.regions.unwrap_or(data.regions.len()))?;
        if !matches!(row.lower, Lower::Jump(_)) {
            op.expect_count("successor", data.successors.len(), 0)?;
        }
        if let Some(entry) = op.successors().find(|to| to.number() == 0) {
            return Err(entry.op.invalid("has a jump to its first block"));
        }
        let is_last = op.block().and_then(BlockRef::last_op).is_some_and(|last| last.id == op.id);
        op.require(is_last || row.position != Position::Last, "must be the last op of a block")?;
        (row.verify)(op)?;
        attributes::verify(op)?;
        if is_module(op) { Ok(()) } else { op.regions().try_for_each(|region| self.region(region, row.open_ended)) }
    }

    fn region(&mut self, region: RegionRef<'_>, open_ended: bool) -> Result<()> {
        let dominance = (region.blocks().len() > 1).then(|| Dominance::new(region));
        let level = self.path.len();
        self.path.push(Step { region: region.id, dominance, block: 0, position: 0 });
        for block in region.blocks() {
            self.path[level].block = block.number();
            for (position, op) in block.ops().enumerate() {
                self.path[level].position = position;
                self.op(op)?;
            }
            match block.last_op() {
                _ if open_ended => {}
                Some(last) => last.require(
                    definition(last.kind()).position != Position::Inside,
                    "cannot end a block: a terminator must follow",
                )?,
                None => return Err(region.op.invalid("has an empty block, which needs a terminator")),
            }
        }
        self.path.pop();
        Ok(())
    }

    fn is_visible(&self, module: &Module<'_>, value: ValueId) -> bool {
        let (block, defining_op) = match module.values[value].origin {
            Origin::Argument(block) => (Some(block), None),
            Origin::Result(op) => (module.ops[op].parent, Some(op)),
            Origin::Pending => return false,
        };
        // Ops outside functions have no order, and lowering refuses those that compute anything.
        let Some(block) = block.map(|block| &module.blocks[block]) else { return true };
        // A rewrite may have dropped the op.
        if defining_op.is_some_and(|op| block.ops.get(module.ops[op].position as usize) != Some(&op)) {
            return false;
        }
        let in_module = || module.regions[block.parent].parent.is_some_and(|parent| is_module(module.op(parent)));
        let Some(step) = self.path.iter().rfind(|step| step.region == block.parent) else { return in_module() };
        match &step.dominance {
            Some(dominance) if !dominance.is_reachable(step.block) => true,
            Some(dominance) if block.number as usize != step.block => {
                dominance.dominates(block.number as usize, step.block)
            }
            _ => defining_op.is_none_or(|op| (module.ops[op].position as usize) < step.position),
        }
    }
}
