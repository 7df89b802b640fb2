//! A structured op as plain loops, in the order of its iterators. Making them fast is left to `opt`.

use super::body::element;
use super::structure::Structure;
use crate::diagnostics::Result;
use crate::ir::{AffineMap, OpRef, ValueRef};
use crate::lir::{Access, Value, Values};
use crate::lower::{Cx, View};

pub(super) fn lower(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (structure, operands, body) = (Structure::of(op)?, op.operands(), op.body(0)?);
    let view = |operand: &ValueRef<'_>| operand.ty().is_memref().then(|| cx.any_view(*operand)).transpose();
    let views = operands.iter().map(view).collect::<Result<Vec<_>>>()?;
    // Shapes agree, so any operand can give a loop its size. A constant says the most.
    let size = |extents: &Vec<(usize, usize)>| {
        let sizes = extents.iter().filter_map(|&(operand, dim)| Some(views[operand].as_ref()?.sizes[dim]));
        sizes.min_by_key(|&size| !cx.b.is_constant(size)).ok_or_else(|| op.unsupported("a tensor in this place"))
    };
    let (sizes, used) = (structure.extents().iter().map(size).collect::<Result<Values>>()?, structure.used()?);
    cx.for_each(&sizes, |cx, counters| {
        let mapped_cell = |cx: &mut Cx<'_>, view: &View, operand: usize| {
            let map = &structure.maps[operand];
            cx.affine_map(map, counters).map(|subscripts| cell(cx, view, map, &subscripts, &sizes))
        };
        let mut arguments = Values::new();
        for (at, &operand) in operands.iter().enumerate() {
            arguments.extend(match &views[at] {
                None => cx.get(operand),
                Some(view) if used[at] => {
                    let from = mapped_cell(cx, view, at)?;
                    cx.load(&view.element, &from)
                }
                Some(_) => cx.zeros(element(operand.ty())),
            });
        }
        for index in body.ops().filter(|inner| inner.name() == "linalg.index") {
            cx.define_indices(index, &[counters[index.int_attr("dim")? as usize]])?;
        }
        cx.allocation_scope(|cx| {
            cx.block(body, &arguments)?;
            let yielded = body.terminator("linalg.yield")?.operands();
            for (at, value) in (structure.inputs.len()..).zip(yielded) {
                let Some(view) = &views[at] else { continue };
                let (parts, to) = (cx.lasting_parts(body.op, value)?, mapped_cell(cx, view, at)?);
                cx.store(&view.element, &parts, &to);
            }
            Ok(())
        })
    })
}

/// A dimension that one loop runs along takes that loop's size, so `opt` sees that it is covered.
pub(super) fn cell(cx: &mut Cx<'_>, view: &View, map: &AffineMap, subscripts: &[Value], sizes: &[Value]) -> Access {
    let mut access = cx.access(view, subscripts);
    if view.layout_map.is_some() {
        return access;
    }
    for (dim, subscript) in access.dims.iter_mut().zip(&map.results) {
        dim.size = subscript.as_dim().map_or(dim.size, |counter| sizes[counter]);
    }
    access
}
