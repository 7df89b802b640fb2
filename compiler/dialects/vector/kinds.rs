//! Combining kinds, as in `vector.reduction <add>`.

use crate::diagnostics::Result;
use crate::dialects::arith::combiner::Combiner::{self, OfNumbers, Plain};
use crate::ir::{Attr, OpRef, Type};
use crate::lir::Op;
use crate::syntax::{Draft, Parser};

/// Each kind's name, and what it is on integers and on floats. The last four are former names.
const KINDS: &[(&str, Option<Op>, Option<Combiner>)] = &[
    ("add", Some(Op::Add), Some(Plain(Op::FAdd))),
    ("mul", Some(Op::Mul), Some(Plain(Op::FMul))),
    ("minui", Some(Op::MinU), None),
    ("minsi", Some(Op::MinS), None),
    ("minnumf", None, Some(OfNumbers(Op::FMin))),
    ("maxui", Some(Op::MaxU), None),
    ("maxsi", Some(Op::MaxS), None),
    ("maxnumf", None, Some(OfNumbers(Op::FMax))),
    ("and", Some(Op::And), None),
    ("or", Some(Op::Or), None),
    ("xor", Some(Op::Xor), None),
    ("minimumf", None, Some(Plain(Op::FMin))),
    ("maximumf", None, Some(Plain(Op::FMax))),
    ("minimumnumf", None, Some(OfNumbers(Op::FMin))),
    ("maximumnumf", None, Some(OfNumbers(Op::FMax))),
    ("minf", None, Some(Plain(Op::FMin))),
    ("maxf", None, Some(Plain(Op::FMax))),
    ("min", Some(Op::MinS), Some(Plain(Op::FMin))),
    ("max", Some(Op::MaxS), Some(Plain(Op::FMax))),
];

/// `<add>,` and in older files `"add",` or `#vector.kind<add>,`.
pub(super) fn parse_kind(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let kind = if p.sees("<") { Attr::string(p.between("<", ">", Parser::word)?) } else { p.attr()? };
    draft.attrs.set("kind", kind);
    p.expect(",")
}

/// How `op` combines numbers of type `element`. Without a kind it adds them.
pub(super) fn combiner(op: OpRef<'_>, element: &Type) -> Result<Combiner> {
    let name = if op.has_attr("kind") { op.typed_attr("kind", "a combining kind", Attr::as_case)? } else { "add" };
    let row = KINDS.iter().find(|row| row.0 == name);
    let &(_, on_ints, on_floats) = row.ok_or_else(|| op.invalid(format!("has no kind `{}`", name.escape_debug())))?;
    let combiner = if element.is_float() { on_floats } else { on_ints.filter(|_| element.is_number()).map(Plain) };
    combiner.ok_or_else(|| op.invalid(format!("cannot combine `{element}` with `{name}`")))
}
