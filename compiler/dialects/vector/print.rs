//! `vector.print`, as calls to the runtime.

use super::{optional_operand, staging};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::float::FloatFormat;
use crate::ir::{Attr, OpRef, Type};
use crate::lir::{Build, IntCond, Op, Scalar, Symbol, Value};
use crate::lower::{Cx, View};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[OpDef::custom("vector.print", parse_print, verify_print, lower_print)];

/// In the order of their numbers, as is `PUNCTUATION_ROUTINES`.
const PUNCTUATION: &[&str] = &["no_punctuation", "newline", "comma", "open", "close"];

const PUNCTUATION_ROUTINES: [Option<&str>; 5] =
    [None, Some("printNewline"), Some("printComma"), Some("printOpen"), Some("printClose")];

const NEWLINE: usize = 1;

/// `%a : type str "text" punctuation <comma> {attributes}`, all optional.
fn parse_print(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    // With nothing to print, a value that follows is the result of the next op.
    let start = p.place();
    if p.sees_operand() {
        let operand = p.operand()?;
        if p.eat(":") && !p.sees_number() {
            let ty = p.ty()?;
            p.push_operands(draft, &[operand], &ty)?;
        } else {
            p.rewind(start);
        }
    }
    loop {
        if p.eat("str") {
            draft.attrs.set("stringLiteral", Attr::String(p.string_bytes()?.into()));
        } else if p.eat("punctuation") {
            draft.attrs.set("punctuation", Attr::string(p.between("<", ">", |p| p.case(PUNCTUATION))?));
        } else {
            return p.attr_dict(draft);
        }
    }
}

fn punctuation(op: OpRef<'_>) -> Result<usize> {
    if op.has_attr("punctuation") { op.case_attr("punctuation", PUNCTUATION) } else { Ok(NEWLINE) }
}

fn verify_print(op: OpRef<'_>) -> Result<()> {
    op.expect_no_results()?;
    let (punctuation, source) = (punctuation(op)?, optional_operand(op, 0)?);
    if let Some(text) = op.attr("stringLiteral") {
        op.require(matches!(text, Attr::String(_)), "needs a string as its `stringLiteral`")?;
        op.require(source.is_none() && punctuation == NEWLINE, "takes no value or punctuation beside a string")?;
    }
    let is_printable = |ty: &Type| ty.is_number() || matches!(ty, Type::Vector(_));
    source.map_or(Ok(()), |source| source.expect_that(is_printable, "a number or a vector"))
}

fn lower_print(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    if let Some(Attr::String(text)) = op.attr("stringLiteral") {
        let text = cx.b.address(Symbol::text(text));
        call(cx, "printString", &[text]);
        return Ok(());
    }
    for source in op.operands() {
        let number = source.ty().scalar();
        if number.bits() > Some(64) || !number.is_number() {
            return Err(op.unsupported(format!("printing `{number}`, which the runtime has no routine for")));
        }
        match source.ty() {
            Type::Vector(vector) => {
                // Loops over memory keep the code from growing with the vector.
                let shape = if vector.rank() == 0 { &[1] } else { &vector.shape[..] };
                let view = staging::stage(cx, &vector.element, shape, &cx.get(source));
                print_cells(cx, &view, &[]);
            }
            _ => print_number(cx, number, cx.one(source)),
        }
    }
    if let Some(routine) = PUNCTUATION_ROUTINES[punctuation(op)?] {
        call(cx, routine, &[]);
    }
    Ok(())
}

fn call(cx: &mut Cx<'_>, routine: &str, args: &[Value]) {
    cx.b.call_c(routine, args, None, None);
}

fn print_number(cx: &mut Cx<'_>, ty: &Type, number: Value) {
    let (routine, argument) = match ty {
        Type::Float(FloatFormat::F16) => ("printF16", cx.b.bits_of(number)),
        Type::Float(FloatFormat::BF16) => ("printBF16", cx.b.bits_of(number)),
        Type::Float(FloatFormat::F32) => ("printF32", number),
        Type::Float(FloatFormat::F64) => ("printF64", number),
        Type::Float(FloatFormat::Small(_)) => ("printF32", cx.b.convert(Op::FloatToFloat, number, Scalar::F32)),
        _ if ty.is_unsigned() || *ty == Type::Index => ("printU64", cx.b.resize(number, Scalar::I64, false)),
        _ => ("printI64", cx.b.resize(number, Scalar::I64, ty.bits() != Some(1))),
    };
    call(cx, routine, &[argument]);
}

/// Prints the part of `view` whose subscripts start with `outer`.
fn print_cells(cx: &mut Cx<'_>, view: &View, outer: &[Value]) {
    let Some(&size) = view.sizes.get(outer.len()) else {
        let number = staging::read(cx, view, outer);
        return print_number(cx, &view.element, number);
    };
    call(cx, "printOpen", &[]);
    cx.repeat(size, |cx, at| {
        let follows = cx.b.with(Op::Cmp(IntCond::Ne), at, 0);
        cx.when(follows, |cx| call(cx, "printComma", &[]));
        print_cells(cx, view, &[outer, &[at]].concat());
    });
    call(cx, "printClose", &[]);
}
