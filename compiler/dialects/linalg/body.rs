//! The bodies that named ops imply, written out as ops of arith, math and complex.

use super::syntax::Signature;
use super::table;
use crate::diagnostics::{Fault, Place, Result, count};
use crate::ir::{Attr, BlockId, Type, ValueId};
use crate::syntax::{Draft, Parser};

/// What an op stores in a cell of its init. Functions are named as in `FUNCTIONS`.
#[derive(Clone, Copy)]
pub(super) enum Body {
    /// The text spells it.
    Written,
    Copy,
    /// A function of the inputs.
    Apply(&'static str),
    /// The function that this attribute names, or else the second.
    Chosen(&'static str, &'static str),
    /// `cell + a * b`
    Product,
    /// `cell + (a - a_zero) * (b - b_zero)`
    QuantizedProduct,
    /// A function of the cell and the first input. The second only gives the window its shape.
    Pool(&'static str),
    /// A number between the first two inputs, made from the third and the counters.
    Random,
}

/// How inputs are brought to the type of the init.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Casts {
    Never,
    Signed,
    Unsigned,
    /// As attribute `cast` says, or else signed.
    Chosen,
}

/// A name, the number of arguments, and the op for floats, integers, `i1` and complex numbers.
const FUNCTIONS: &[(&str, usize, [&str; 4])] = &[
    ("abs", 1, ["math.absf", "", "", ""]),
    ("ceil", 1, ["math.ceil", "", "", ""]),
    ("erf", 1, ["math.erf", "", "", ""]),
    ("exp", 1, ["math.exp", "", "", ""]),
    ("floor", 1, ["math.floor", "", "", ""]),
    ("log", 1, ["math.log", "", "", ""]),
    ("negf", 1, ["arith.negf", "", "", ""]),
    ("reciprocal", 1, ["arith.divf", "", "", ""]),
    ("round", 1, ["math.round", "", "", ""]),
    ("rsqrt", 1, ["math.rsqrt", "", "", ""]),
    ("sqrt", 1, ["math.sqrt", "", "", ""]),
    ("square", 1, ["arith.mulf", "", "", ""]),
    ("tanh", 1, ["math.tanh", "", "", ""]),
    ("add", 2, ["arith.addf", "arith.addi", "arith.ori", "complex.add"]),
    ("sub", 2, ["arith.subf", "arith.subi", "", "complex.sub"]),
    ("mul", 2, ["arith.mulf", "arith.muli", "arith.andi", "complex.mul"]),
    ("div", 2, ["arith.divf", "arith.divsi", "", "complex.div"]),
    ("div_unsigned", 2, ["", "arith.divui", "", ""]),
    ("max_signed", 2, ["arith.maximumf", "arith.maxsi", "arith.maxsi", ""]),
    ("min_signed", 2, ["arith.minimumf", "arith.minsi", "arith.minsi", ""]),
    ("max_unsigned", 2, ["arith.maximumf", "arith.maxui", "arith.maxui", ""]),
    ("min_unsigned", 2, ["arith.minimumf", "arith.minui", "arith.minui", ""]),
    ("powf", 2, ["math.powf", "", "", ""]),
    ("select", 3, ["arith.select"; 4]),
];

type Typed = (ValueId, Type);

struct Writer<'p, 's> {
    p: &'p mut Parser<'s>,
    name: &'static str,
    place: Place,
    block: BlockId,
    unsigned: bool,
}

/// Gives the op its body.
pub(super) fn imply(p: &mut Parser<'_>, draft: &mut Draft, signature: &Signature) -> Result<()> {
    let row = table::find(draft.syntax.name).expect("only a row's op is parsed as one");
    let (mut writer, mut inputs, cell) = Writer::start(p, draft, signature)?;
    writer.unsigned = match (row.casts, draft.attrs.get("cast").map(Attr::as_case)) {
        (Casts::Unsigned, _) | (Casts::Chosen, Some(Some("cast_unsigned"))) => true,
        (Casts::Chosen, Some(case)) if !matches!(case, Some("cast_signed" | "cast")) => {
            return Err(writer.invalid("needs cast_signed or cast_unsigned as its `cast`"));
        }
        _ => false,
    };
    let function = match row.body {
        Body::Apply(function) => function,
        Body::Chosen(name, default) => draft.attrs.get(name).map_or(default, |attr| attr.as_case().unwrap_or("")),
        _ => "",
    };
    let wanted = match row.body {
        Body::Written | Body::Copy => 1,
        Body::Product | Body::Pool(_) => 2,
        Body::Random => 3,
        Body::QuantizedProduct => 4,
        Body::Apply(_) | Body::Chosen(..) => writer.function(function)?.1,
    };
    if inputs.len() != wanted || signature.inits.len() != 1 {
        return Err(writer.invalid(format!("needs {} and 1 init", count(wanted, "input"))));
    }
    if matches!(row.body, Body::Pool(_)) {
        inputs.pop();
    }
    if row.casts != Casts::Never {
        inputs = inputs.into_iter().map(|input| writer.cast(input, &cell.1)).collect::<Result<_>>()?;
    }
    if matches!(row.body, Body::QuantizedProduct) {
        let centred = |at: usize| writer.apply("sub", vec![inputs[at].clone(), inputs[at + 2].clone()]);
        inputs = (0..2).map(centred).collect::<Result<_>>()?;
    }
    let result = match row.body {
        Body::Written | Body::Copy => inputs.remove(0),
        Body::Apply(_) | Body::Chosen(..) => writer.apply(function, inputs)?,
        Body::Pool(function) => writer.apply(function, vec![cell.clone(), inputs.remove(0)])?,
        Body::Random => {
            let number = writer.random(&inputs)?;
            writer.cast(number, &cell.1)?
        }
        Body::Product | Body::QuantizedProduct => {
            let product = writer.apply("mul", inputs)?;
            writer.apply("add", vec![cell.clone(), product])?
        }
    };
    if result.1 != cell.1 {
        return Err(writer.invalid(format!("computes `{}`, but its init holds `{}`", result.1, cell.1)));
    }
    writer.finish(&[result.0])
}

/// Gives the op a body of just `payload`, which takes the inputs, after the init's cell if it `reduces`.
pub(super) fn around(
    p: &mut Parser<'_>,
    draft: &mut Draft,
    signature: &Signature,
    mut payload: Draft,
    reduces: bool,
) -> Result<()> {
    let (writer, inputs, cell) = Writer::start(p, draft, signature)?;
    payload.operands.extend(reduces.then_some(cell.0).into_iter().chain(inputs.iter().map(|input| input.0)));
    payload.results.push(cell.1);
    let results = writer.p.append_new(writer.block, payload)?;
    writer.finish(&results)
}

impl<'p, 's> Writer<'p, 's> {
    /// Also gives the block's arguments, of which the last is the init's cell.
    fn start(p: &'p mut Parser<'s>, draft: &mut Draft, signature: &Signature) -> Result<(Self, Vec<Typed>, Typed)> {
        let types = signature.elements();
        let (block, arguments) = p.implied_block(draft, &types);
        let writer = Self { p, name: draft.syntax.name, place: draft.place, block, unsigned: false };
        let mut arguments: Vec<_> = arguments.into_iter().zip(types).collect();
        let cell = arguments.pop().filter(|_| !signature.inits.is_empty());
        let cell = cell.ok_or_else(|| writer.invalid("needs an init"))?;
        Ok((writer, arguments, cell))
    }

    fn finish(self, results: &[ValueId]) -> Result<()> {
        let mut last = self.p.draft("linalg.yield", self.place)?;
        last.operands.extend_from_slice(results);
        self.p.append_new(self.block, last).map(drop)
    }

    fn invalid(&self, complaint: impl std::fmt::Display) -> Fault {
        Fault::invalid(self.place, format!("`{}` {complaint}", self.name))
    }

    fn op(&mut self, name: &str, operands: &[Typed], ty: &Type) -> Result<Typed> {
        let mut op = self.p.draft(name, self.place)?;
        op.operands.extend(operands.iter().map(|operand| operand.0));
        op.results.push(ty.clone());
        Ok((self.p.append_new(self.block, op)?[0], ty.clone()))
    }

    /// An op with one attribute and no operands.
    fn leaf(&mut self, name: &str, (key, attr): (&'static str, Attr), ty: Type) -> Result<Typed> {
        let mut op = self.p.draft(name, self.place)?;
        op.attrs.set(key, attr);
        op.results.push(ty.clone());
        Ok((self.p.append_new(self.block, op)?[0], ty))
    }

    fn number(&mut self, value: i64, ty: &Type) -> Result<Typed> {
        let integer = self.leaf("arith.constant", ("value", Attr::i64(value)), Type::I64)?;
        self.cast(integer, ty)
    }

    /// One step of a linear congruential generator for each counter, scaled from the range of `i32`.
    fn random(&mut self, inputs: &[Typed]) -> Result<Typed> {
        let [least, most, mut state] = [0, 1, 2].map(|at| inputs[at].clone());
        for dim in 0..2 {
            let counter = self.leaf("linalg.index", ("dim", Attr::i64(dim)), Type::Index)?;
            let counter = self.cast(counter, &Type::I32)?;
            state = self.apply("add", vec![counter, state])?;
            for (function, number) in [("mul", 1_103_515_245), ("add", 12_345)] {
                let number = self.number(number, &Type::I32)?;
                state = self.apply(function, vec![state, number])?;
            }
        }
        let unit =
            self.leaf("arith.constant", ("value", Attr::Float(2.3283064e-10_f64.to_bits(), Type::F64)), Type::F64)?;
        let (span, centred) = (self.apply("sub", vec![most, least.clone()])?, self.cast(state, &Type::F64)?);
        let (scale, half) = (self.apply("mul", vec![span, unit])?, self.number(i32::MAX.into(), &Type::F64)?);
        let positive = self.apply("add", vec![half, centred])?;
        let scaled = self.apply("mul", vec![positive, scale])?;
        self.apply("add", vec![scaled, least])
    }

    fn function(&self, name: &str) -> Result<&'static (&'static str, usize, [&'static str; 4])> {
        let found = FUNCTIONS.iter().find(|function| function.0 == name);
        found.ok_or_else(|| self.invalid("needs the name of an elementwise function, such as `add` or `exp`"))
    }

    fn apply(&mut self, function: &str, mut arguments: Vec<Typed>) -> Result<Typed> {
        let ([floats, integers, booleans, complex], ty) =
            (self.function(function)?.2, arguments[arguments.len() - 1].1.clone());
        let name = match &ty {
            _ if ty.is_float() || function == "select" => floats,
            _ if ty == Type::I1 => booleans,
            _ if ty.is_signless() => integers,
            Type::Complex(_) => complex,
            _ => "",
        };
        if name.is_empty() {
            return Err(self.invalid(format!("cannot compute `{function}` of `{ty}`")));
        }
        let wanted = |at: usize| if function == "select" && at == 0 { Type::I1 } else { ty.clone() };
        if let Some(at) = (0..arguments.len()).find(|&at| arguments[at].1 != wanted(at)) {
            return Err(self.invalid(format!("needs `{}` in input {at}, found `{}`", wanted(at), arguments[at].1)));
        }
        match function {
            "reciprocal" => arguments.insert(0, self.number(1, &ty)?),
            "square" => arguments.push(arguments[0].clone()),
            _ => {}
        }
        self.op(name, &arguments, &ty)
    }

    fn cast(&mut self, value: Typed, to: &Type) -> Result<Typed> {
        let from = &value.1;
        let (widens, sign) = (from.bits() < to.bits(), usize::from(self.unsigned));
        let name = match to {
            _ if from == to => return Ok(value),
            Type::Complex(part) => return self.cast_to_complex(value, part, to),
            _ if *from == Type::Index && to.is_signless() => "arith.index_cast",
            _ if from.is_float() && to.is_signless() => ["arith.fptosi", "arith.fptoui"][sign],
            _ if from.is_signless() && to.is_float() => ["arith.sitofp", "arith.uitofp"][sign],
            _ if from.is_signless() && to.is_signless() && widens => ["arith.extsi", "arith.extui"][sign],
            _ if from.is_signless() && to.is_signless() => "arith.trunci",
            _ if from.is_float() && to.is_float() && widens => "arith.extf",
            _ if from.is_float() && to.is_float() && from.bits() > to.bits() => "arith.truncf",
            _ => return Err(self.invalid(format!("cannot convert `{from}` to `{to}`"))),
        };
        self.op(name, &[value], to)
    }

    fn cast_to_complex(&mut self, value: Typed, part: &Type, to: &Type) -> Result<Typed> {
        let (real, imaginary) = match &value.1 {
            Type::Complex(from) => {
                let whole = std::slice::from_ref(&value);
                (self.op("complex.re", whole, from)?, self.op("complex.im", whole, from)?)
            }
            _ => (value, self.number(0, part)?),
        };
        let parts = [self.cast(real, part)?, self.cast(imaginary, part)?];
        self.op("complex.create", &parts, to)
    }
}
