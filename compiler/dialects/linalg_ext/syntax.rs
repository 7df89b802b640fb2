//! The custom form, which differs between the two dialects and their releases only in how attributes are spelled.

use crate::diagnostics::Result;
use crate::ir::Attr;
use crate::syntax::{Draft, Parser};

/// `attributes ins(%a : type) outs(%b : type) { body } -> types`
pub(super) fn parse(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    while parse_attributes(p, draft)? {}
    let inputs = if p.eat("ins") { p.between("(", ")", |p| p.typed_operands(draft))? } else { Vec::new() };
    p.expect("outs")?;
    let inits = p.between("(", ")", |p| p.typed_operands(draft))?;
    draft.set_segments([inputs.len(), inits.len()]);
    if p.sees("{") {
        p.region(draft, &[])?;
    }
    if p.eat("->") {
        draft.results = p.types()?;
    }
    Ok(())
}

/// `{name = value}`, `<name = value>`, `name(value)` or `dimension_map = [0, 1]`. Tells whether one came.
fn parse_attributes(p: &mut Parser<'_>, draft: &mut Draft) -> Result<bool> {
    if p.sees("{") {
        p.attr_dict(draft)?;
    } else if p.sees("<") {
        p.bare_properties(draft)?;
    } else if p.eat("dimension_map") {
        p.expect("=")?;
        draft.attrs.set("dimension_map", Attr::ints(p.integers()?));
    } else if let Some(name) = p.eat_any(&["dimension", "inclusive", "is_stable", "unique_indices"]) {
        draft.attrs.set(name, p.between("(", ")", Parser::attr)?);
    } else {
        return Ok(false);
    }
    Ok(true)
}
