//! Gathers. A start is moved so that its whole slice lies in the operand.

use super::checks::{expect_integers, expect_tensor, list, pick, tensor};
use super::lookup::{Lookup, Names};
use super::maps::{clamped, entries, refined};
use super::syntax::generic_only;
use super::{leading, operands, result, row};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::ir::{Builder, OpId, OpRef, ValueId};

pub(super) const OPS: &[OpDef] = &[
    row("stablehlo.gather", generic_only, verify, expand),
    row("stablehlo.dynamic_gather", generic_only, verify, expand),
];

const NAMES: Names = Names {
    attribute: "dimension_numbers",
    keys: [
        "offset_dims",
        "collapsed_slice_dims",
        "operand_batching_dims",
        "start_indices_batching_dims",
        "start_index_map",
        "index_vector_dim",
    ],
};

fn lookup(op: OpRef<'_>) -> Result<Lookup> {
    Lookup::of(op, &NAMES, &tensor(op.operand(0)?)?.shape, 1, tensor(op.result()?)?.shape.len())
}

fn verify(op: OpRef<'_>) -> Result<()> {
    let (lookup, table) = (lookup(op)?, tensor(op.operand(0)?)?);
    let mut lengths = vec![None; table.shape.len()];
    if op.verb() == "gather" {
        op.fixed_operands::<2>()?;
        for (dim, length) in list(op, "slice_sizes", lengths.len(), 0)?.into_iter().enumerate() {
            let fits =
                table.shape[dim].is_none_or(|size| length <= size) && (length <= 1 || lookup.spanned.contains(&dim));
            op.require(fits, format_args!("cannot take slices of size {length} in dimension {dim}"))?;
            lengths[dim] = Some(length);
        }
    } else {
        expect_integers(op.fixed_operands::<3>()?[2], &[lengths.len()])?;
    }
    expect_tensor(
        op.result()?,
        &lookup.interleave(&lookup.batch_shape, &pick(&lengths, &lookup.spanned)),
        &table.element,
    )
}

fn expand(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    let ([table, indices], lookup) = (leading(b, op), lookup(b.op(op))?);
    let (table_sizes, element, zero) = (b.sizes(table), b.element(table), b.index(0));
    let lengths = match operands(b, op).get(2) {
        Some(&list) => entries(b, list, &[table_sizes.len()]),
        None => b.indices(b.op(op).ints_attr("slice_sizes")?),
    };
    let sizes = lookup.interleave(&lookup.batch_sizes(b, indices), &pick(&lengths, &lookup.spanned));
    let sizes = refined(b, &sizes, result(b, op));
    if b.shape(table).contains(&Some(0)) {
        let zero = b.integer(0, &element);
        return Ok(vec![b.splat(&sizes, zero)]);
    }
    let cell = |b: &mut Builder, counters: &[ValueId]| {
        let mut subscripts = lookup.start(b, table, indices, &pick(counters, &lookup.batch), |b, dim, number| {
            let length = b.max(lengths[dim], 1);
            let last = b.minus(table_sizes[dim], length);
            clamped(b, number, zero, last)
        });
        for (&dim, &within) in lookup.spanned.iter().zip(&lookup.window) {
            subscripts[dim] = b.plus(subscripts[dim], counters[within]);
        }
        b.extract(table, &subscripts)
    };
    if sizes.iter().all(|&size| b.known(size) == Some(1)) {
        let number = cell(b, &vec![zero; sizes.len()]);
        return Ok(vec![b.splat(&sizes, number)]);
    }
    let gathered = b.generate(&sizes, element, &[], |b, _| {
        let counters = b.counters(sizes.len());
        Ok(cell(b, &counters))
    })?;
    Ok(vec![gathered])
}
