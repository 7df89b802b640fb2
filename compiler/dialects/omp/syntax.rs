//! The custom forms of omp's ops. Clauses come in any order.

use crate::diagnostics::{Fault, Result};
use crate::dialects::scf::parallel::parse_counters;
use crate::ir::{Attr, Type};
use crate::syntax::{Argument, Draft, Parser};

pub(super) fn bare(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    p.attr_dict(draft)
}

/// `(%a : type)`, or nothing.
pub(super) fn results(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    if p.sees("(") {
        p.between("(", ")", |p| p.typed_operands(draft))?;
    }
    p.attr_dict(draft)
}

/// `@name : type init { ... } combiner { ... } atomic { ... }`
pub(super) fn declaration(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    p.defined_symbol(draft)?;
    draft.attrs.set("type", Attr::Type(p.colon_type()?));
    p.keyword_attr_dict(draft)?;
    for keyword in ["alloc", "init", "combiner", "atomic", "cleanup", "data_ptr_ptr"] {
        if p.eat(keyword) {
            p.region(draft, &[])?;
        } else {
            p.empty_region(draft);
        }
    }
    Ok(())
}

/// For a word that stands where the body should.
fn refuse_other_clause(p: &Parser<'_>) -> Result<()> {
    p.peek_word().map_or(Ok(()), |word| Err(Fault::unsupported(p.place(), format!("the clause `{word}` here"))))
}

/// `if(%condition) num_threads(%n : i32) proc_bind(close) { ... }`
pub(super) fn parallel(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let (mut condition, mut threads) = (None, None);
    while let Some(clause) = p.eat_any(&["if", "num_threads", "proc_bind"]) {
        p.between("(", ")", |p| {
            match clause {
                "if" => condition = Some((p.operand()?, if p.sees(":") { p.colon_type()? } else { Type::int(1) })),
                "num_threads" => threads = Some((p.operand()?, p.colon_type()?)),
                _ => _ = p.word()?,
            }
            Ok(())
        })?;
    }
    refuse_other_clause(p)?;
    draft.set_segments([0, 0, condition.iter().len(), threads.iter().len(), 0, 0]);
    condition.into_iter().chain(threads).try_for_each(|(used, ty)| p.push_operands(draft, &[used], &ty))?;
    p.region(draft, &[])?;
    p.attr_dict(draft)
}

/// `nowait schedule(static) reduction(@name %pointer -> %private : type) { ... }`
pub(super) fn wsloop(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let mut private = Vec::new();
    while let Some(clause) = p.eat_any(&["nowait", "ordered", "order", "schedule", "reduction"]) {
        match clause {
            "nowait" => {}
            "ordered" => draft.attrs.set("ordered", Attr::i64(p.between("(", ")", Parser::integer)?)),
            "reduction" if private.is_empty() => private = p.between("(", ")", |p| reductions(p, draft))?,
            "reduction" => return Err(p.error("`reduction` comes once")),
            // The pool has its own way to deal iterations out.
            _ => _ = p.skip_group()?,
        }
    }
    refuse_other_clause(p)?;
    draft.set_segments([0, 0, 0, 0, 0, private.len(), 0]);
    p.region(draft, &private)?;
    p.attr_dict(draft)
}

fn reductions<'s>(p: &mut Parser<'s>, draft: &mut Draft) -> Result<Vec<Argument<'s>>> {
    let (mut names, mut pointers) = (Vec::new(), Vec::new());
    let private = p.separated(|p| {
        refuse_other_clause(p)?;
        names.push(p.symbol_ref()?);
        pointers.push(p.operand()?);
        p.expect("->")?;
        let private = p.operand()?;
        p.skip_location().map(|()| private)
    })?;
    p.expect(":")?;
    let types = p.types()?;
    p.push_typed_operands(draft, &pointers, &types)?;
    draft.attrs.set("reduction_syms", Attr::Array(names.into()));
    Ok(private.into_iter().zip(types).collect())
}

/// `(%i, %j) : index = (%a, %b) to (%c, %d) inclusive step (%e, %f) collapse(2) { ... }`
pub(super) fn loop_nest(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let mut counters = parse_counters(p)?;
    let ty = p.colon_type()?;
    counters.iter_mut().for_each(|(_, own)| *own = ty.clone());
    for keyword in ["=", "to", "step"] {
        if keyword == "step" && p.eat("inclusive") {
            draft.attrs.set("loop_inclusive", Attr::Unit);
        }
        p.expect(keyword)?;
        let bounds = p.list("(", ")", Parser::operand)?;
        p.push_operands(draft, &bounds, &ty)?;
    }
    if p.eat("collapse") {
        draft.attrs.set("collapse_num_loops", Attr::i64(p.between("(", ")", Parser::integer)?));
    }
    if p.eat("tiles") {
        p.skip_group()?;
    }
    p.region(draft, &counters)?;
    p.attr_dict(draft)
}
