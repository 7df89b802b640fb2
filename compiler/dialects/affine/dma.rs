//! DMA at affine subscripts, which copies as that of memref does.

use super::operands::{Role, role};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::memref::dma::{Transfer, parse_types};
use crate::ir::{Attr, OpRef, Type, ValueRef};
use crate::lir::Values;
use crate::lower::{Cx, Lower};
use crate::syntax::{Draft, Parser, Use};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("affine.dma_start", parse_start, |op| transfer(op).map(drop), lower_start),
    OpDef::new("affine.dma_wait", parse_wait, verify_wait, Lower::Nothing),
];

const MAPS: [&str; 3] = ["src_map", "dst_map", "tag_map"];

/// `%memref[%i + 1],` with the map stored as attribute `name`. Gives the memref and the map's operands.
fn parse_cell<'s>(p: &mut Parser<'s>, draft: &mut Draft, name: &'static str) -> Result<(Use<'s>, Vec<Use<'s>>)> {
    let (memref, (map, inputs)) = (p.operand()?, p.affine_of_values("[", "]")?);
    draft.attrs.set(name, Attr::map(map));
    p.expect(",").map(|()| (memref, inputs))
}

/// `%source[...], %target[...], %tag[...], %count, %stride, %each : types`, where the last two are optional.
fn parse_start(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let cells = MAPS.into_iter().map(|name| parse_cell(p, draft, name)).collect::<Result<Vec<_>>>()?;
    let numbers = p.operands()?;
    for ((memref, inputs), ty) in cells.into_iter().zip(parse_types(p, draft)?) {
        p.push_operands(draft, &[memref], &ty)?;
        p.push_operands(draft, &inputs, &Type::Index)?;
    }
    p.push_operands(draft, &numbers, &Type::Index)
}

/// `%tag[...], %count : type`
fn parse_wait(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let ((tag, inputs), count, ty) = (parse_cell(p, draft, "tag_map")?, p.operand()?, p.attrs_and_type(draft)?);
    p.push_operands(draft, &[tag], &ty)?;
    p.push_operands(draft, &[inputs, vec![count]].concat(), &Type::Index)
}

/// A memref, and the operands of the map that gives its subscripts.
struct Cell<'a> {
    memref: ValueRef<'a>,
    map: &'static str,
    inputs: Vec<ValueRef<'a>>,
}

impl<'a> Cell<'a> {
    /// The one whose memref is operand `next`, which moves past it.
    fn take(op: OpRef<'a>, next: &mut usize, name: &'static str) -> Result<Self> {
        let (memref, map, mut inputs) = (op.operand(*next)?, op.map_attr(name)?, op.operands_from(*next + 1));
        op.expect_count("subscript", map.results.len(), memref.memref_type()?.rank())?;
        inputs.truncate(map.inputs());
        op.expect_indices(&inputs, map.inputs())?;
        op.require(inputs.iter().all(|&input| role(input) != Role::Neither), "has a subscript that is not affine")?;
        *next += 1 + inputs.len();
        Ok(Self { memref, map: name, inputs })
    }

    fn subscripts(&self, cx: &mut Cx<'_>) -> Result<Values> {
        let inputs = cx.indices(&self.inputs);
        cx.affine_map(self.memref.op.map_attr(self.map)?, &inputs)
    }
}

/// With its source and its destination.
fn transfer(op: OpRef<'_>) -> Result<(Transfer<'_>, [Cell<'_>; 2])> {
    let mut next = 0;
    let [source, target, tag] = MAPS.map(|name| Cell::take(op, &mut next, name));
    let (source, target, _) = (source?, target?, tag?);
    let transfer = Transfer::new([source.memref, target.memref], op.operand(next)?, &op.operands_from(next + 1))?;
    Ok((transfer, [source, target]))
}

fn lower_start(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (transfer, [source, target]) = transfer(op)?;
    let starts = [source.subscripts(cx)?, target.subscripts(cx)?];
    transfer.lower(cx, starts)
}

fn verify_wait(op: OpRef<'_>) -> Result<()> {
    let mut next = 0;
    Cell::take(op, &mut next, "tag_map")?;
    op.expect_no_results()?;
    op.expect_types("count", &op.operands_from(next), [&Type::Index])
}
