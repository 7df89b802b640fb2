//! The custom forms of structured ops.

use super::body::{self, Signature};
use super::table::{self, Form};
use crate::diagnostics::Result;
use crate::ir::Attr;
use crate::syntax::{Draft, ParseFn, Parser};

pub(super) const fn parser_of(form: Form) -> ParseFn {
    match form {
        Form::Named => parse_named,
        Form::Generic => parse_generic,
        Form::Map => parse_map,
        Form::Reduce => parse_reduce,
        Form::Transpose => parse_transpose,
        Form::Broadcast => parse_broadcast,
        Form::FillOrCopy => parse_fill_or_copy,
    }
}

/// Gives the op the body that its row describes.
fn imply_body(p: &mut Parser<'_>, draft: &mut Draft, signature: &Signature) -> Result<()> {
    let row = table::find(draft.syntax.name).expect("only a row's op is parsed as one");
    body::imply(p, draft, signature, row.body, row.casts)
}

/// `<{properties}> {attributes} ins(%a : type) outs(%b : type)`, each part optional.
pub(super) fn parse_operands(p: &mut Parser<'_>, draft: &mut Draft) -> Result<Signature> {
    if p.sees("<") {
        p.between("<", ">", |p| p.attr_dict(draft))?;
    }
    p.attr_dict(draft)?;
    let mut group =
        |keyword| if p.eat(keyword) { p.between("(", ")", |p| p.typed_operands(draft)) } else { Ok(vec![]) };
    let (inputs, inits) = (group("ins")?, group("outs")?);
    draft.set_segments([inputs.len(), inits.len()]);
    Ok(Signature { inputs, inits })
}

/// `{traits} ins(...) outs(...) attrs = {...} { body } -> types`
fn parse_generic(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let place = p.place();
    let Attr::Dictionary(traits) = p.attr()? else {
        p.rewind(place);
        return Err(p.expected("a dictionary with `indexing_maps` and `iterator_types`"));
    };
    draft.attrs.0.extend(traits.0.iter().cloned());
    parse_operands(p, draft)?;
    if p.eat("attrs") {
        p.expect("=")?;
        p.attr_dict(draft)?;
    }
    p.region(draft, &[])?;
    draft.results = p.arrow_types()?;
    Ok(())
}

/// `<kind> indexing_maps = [...] ins(...) outs(...) {attributes} -> types`. MLIR 22 has `kind = #kind`.
fn parse_named(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let start = p.place();
    if draft.syntax.name == "linalg.elementwise" && p.eat("<") && !p.sees("{") {
        draft.attrs.set("kind", Attr::dialect("linalg.elementwise_kind", p.word()?));
        p.expect(">")?;
    } else {
        p.rewind(start);
    }
    for name in ["kind", "indexing_maps"] {
        if p.eat(name) {
            p.expect("=")?;
            draft.attrs.set(name, p.attr()?);
        }
    }
    let signature = parse_operands(p, draft)?;
    p.attr_dict(draft)?;
    draft.results = p.arrow_types()?;
    imply_body(p, draft, &signature)
}

/// As any named op, or as in MLIR 13 and 14: `(%from, %to) {attributes} : type, type -> type`
fn parse_fill_or_copy(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    if !p.sees("(") {
        return parse_named(p, draft);
    }
    let operands = p.between("(", ")", Parser::fixed_operands::<2>)?;
    let (from, to) = p.attrs_and_conversion(draft, ",")?;
    p.push_typed_operands(draft, &operands, &[from.clone(), to.clone()])?;
    draft.results = p.arrow_types()?;
    imply_body(p, draft, &Signature { inputs: vec![from], inits: vec![to] })
}

/// `ins(...) outs(...) list = [0, 1] {attributes}`, with a result for each tensor init.
fn parse_with_list(p: &mut Parser<'_>, draft: &mut Draft, list: Option<&'static str>) -> Result<Signature> {
    let signature = parse_operands(p, draft)?;
    if let Some(name) = list {
        [name, "="].iter().try_for_each(|token| p.expect(token))?;
        draft.attrs.set(name, Attr::ints(p.integers()?));
    }
    p.attr_dict(draft)?;
    draft.results = signature.inits.iter().filter(|ty| ty.is_tensor()).cloned().collect();
    Ok(signature)
}

fn parse_transpose(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let signature = parse_with_list(p, draft, Some("permutation"))?;
    imply_body(p, draft, &signature)
}

fn parse_broadcast(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let signature = parse_with_list(p, draft, Some("dimensions"))?;
    imply_body(p, draft, &signature)
}

fn parse_map(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    parse_with_body(p, draft, false)
}

fn parse_reduce(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    parse_with_body(p, draft, true)
}

/// `{ op {attributes} } operands`, or `operands (%a: type) { body }`
fn parse_with_body(p: &mut Parser<'_>, draft: &mut Draft, reduces: bool) -> Result<()> {
    let parse_payload = |p: &mut Parser<'_>| {
        let (place, name) = (p.place(), p.word_or_string()?);
        let mut payload = p.draft(&name, place)?;
        p.attr_dict(&mut payload).map(|()| payload)
    };
    let payload = if p.sees("{") { Some(p.between("{", "}", parse_payload)?) } else { None };
    let signature = parse_with_list(p, draft, reduces.then_some("dimensions"))?;
    match payload {
        Some(payload) => body::around(p, draft, &signature, payload, reduces),
        None => {
            let arguments = if p.sees("(") { p.list("(", ")", Parser::argument)? } else { Vec::new() };
            p.region(draft, &arguments).map(drop)
        }
    }
}
