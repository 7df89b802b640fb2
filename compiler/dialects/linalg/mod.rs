//! The linalg dialect. A structured op is indexing maps and a body, and all lower by one path.
//!
//! The parser writes out the body that a named op implies, so that both forms give the same `ir`.

mod body;
mod loops;
mod maps;
pub(super) mod pack;
mod softmax;
mod structure;
mod syntax;
mod table;

use super::OpDef;
use crate::bufferize::OnTensors;
use crate::diagnostics::Result;
use crate::ir::{Attr, OpRef, Type};
use crate::lower::Lower;
use crate::syntax::{Draft, Parser};
pub(super) use structure::{Structure, verify_results};
use table::{ROWS, Row};

pub(super) const TABLES: &[&[OpDef]] = &[OPS, &STRUCTURED, pack::OPS, softmax::OPS];

const OPS: &[OpDef] = &[
    // The op around it defines its result.
    OpDef::new("linalg.index", parse_index, verify_index, Lower::Nothing),
    OpDef::terminator("linalg.yield", verify_yield),
];

const STRUCTURED: [OpDef; ROWS.len()] = {
    // A constant can use no iterator.
    let mut ops = [structured(&ROWS[0]); ROWS.len()];
    let mut at = 1;
    while at < ROWS.len() {
        ops[at] = structured(&ROWS[at]);
        at += 1;
    }
    ops
};

const fn structured(row: &Row) -> OpDef {
    OpDef::custom(row.name, syntax::parser_of(row.form), structure::verify, loops::lower)
        .formerly(row.former_names)
        .regions(1)
        .on_tensors(OnTensors::Has(structure::effect))
}

/// `dim {attributes} : index`
pub(super) fn parse_index(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    draft.attrs.set("dim", Attr::i64(p.integer()?));
    let ty = p.attrs_and_type(draft)?;
    draft.results.push(ty);
    Ok(())
}

fn verify_index(op: OpRef<'_>) -> Result<()> {
    op.fixed_operands::<0>()?;
    op.expect_result(&Type::Index)?;
    let (dim, loops) = (op.int_attr("dim")?, Structure::of(structured_parent(op)?)?.loops());
    op.require((0..loops as i64).contains(&dim), format_args!("asks for loop {dim}, but the op around it has {loops}"))
}

fn verify_yield(op: OpRef<'_>) -> Result<()> {
    op.expect_no_results()?;
    op.expect_parent(&["tensor.pad"]).or_else(|_| structured_parent(op)).map(drop)
}

fn structured_parent(op: OpRef<'_>) -> Result<OpRef<'_>> {
    let parent = op.parent().filter(|parent| table::find(parent.name()).is_some());
    parent.ok_or_else(|| op.invalid("belongs directly in the body of a linalg op"))
}
