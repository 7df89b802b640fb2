//! The phrases that the custom forms share.

use crate::diagnostics::{Fault, Result};
use crate::ir::{Attr, Type};
use crate::syntax::{Draft, Parser, Use};

pub fn generic_only(_: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    Err(Fault::invalid(draft.place, format!("`{}` has only the generic form", draft.syntax.name)))
}

/// `%a, %b {attributes} : types`
pub fn parse_plain(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    parse_keyed(p, draft, &[])
}

/// `%a, %b, key = value {attributes} : types`. Each of `keys` comes with the name of its attribute.
pub fn parse_keyed(p: &mut Parser<'_>, draft: &mut Draft, keys: &[(&str, &'static str)]) -> Result<()> {
    let operands = p.operands()?;
    for &(key, name) in keys {
        if eat_key(p, key)? {
            draft.attrs.set(name, parse_value(p)?);
        }
    }
    parse_types(p, draft, &operands)
}

/// `, key =`, if it comes next. The comma may be missing.
pub fn eat_key(p: &mut Parser<'_>, key: &str) -> Result<bool> {
    let place = p.place();
    p.eat(",");
    if p.eat(key) {
        return p.expect("=").map(|()| true);
    }
    p.rewind(place);
    Ok(false)
}

/// A number, a truth, a case of an enumeration, or a list of those.
pub fn parse_value(p: &mut Parser<'_>) -> Result<Attr> {
    let single = |p: &mut Parser<'_>| match p.peek_word() {
        None => p.integer().map(Attr::i64),
        Some("true" | "false") => p.attr(),
        Some(_) => p.word().map(Attr::string),
    };
    if p.sees("[") { Ok(Attr::Array(p.list("[", "]", single)?.into())) } else { single(p) }
}

/// `{attributes} :` and then `(types) -> types`, or `types -> types`, or one type for the operands and the result.
pub fn parse_types<'s>(p: &mut Parser<'s>, draft: &mut Draft, operands: &[Use<'s>]) -> Result<()> {
    parse_abridged_types(p, draft, operands, |ty| ty.clone())
}

/// As `parse_types`. Where only the result's type is given, `operand_type` derives that of the operands.
/// That of the first operand may come before it.
pub fn parse_abridged_types<'s>(
    p: &mut Parser<'s>,
    draft: &mut Draft,
    operands: &[Use<'s>],
    operand_type: fn(&Type) -> Type,
) -> Result<()> {
    p.attr_dict(draft)?;
    p.expect(":")?;
    let is_functional = p.sees("(");
    let mut types = if is_functional { p.result_types()? } else { p.types()? };
    if is_functional || p.sees("->") {
        p.expect("->")?;
        draft.results = p.result_types()?;
    } else {
        draft.results.extend(types.pop());
        types.resize(operands.len().max(types.len()), operand_type(&draft.results[0]));
    }
    p.push_typed_operands(draft, operands, &types)
}
