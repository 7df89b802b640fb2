//! The bodies that named ops imply, written out as ops of arith, math and complex.

use crate::diagnostics::{Fault, Result, count};
use crate::ir::{Attr, Builder, Type, ValueId};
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
    /// `cell + (a * a_scale) * (b * b_scale)`
    ScaledProduct,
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

/// The types of an op's operands.
pub(super) struct Signature {
    pub inputs: Vec<Type>,
    pub inits: Vec<Type>,
}

impl Signature {
    /// The types of the body's arguments.
    fn elements(&self) -> Vec<Type> {
        self.inputs.iter().chain(&self.inits).map(|ty| element(ty).clone()).collect()
    }
}

/// What the body sees of an operand.
pub(super) fn element(ty: &Type) -> &Type {
    ty.element().filter(|_| ty.is_memref() || ty.is_tensor()).unwrap_or(ty)
}

struct Function {
    name: &'static str,
    arguments: usize,
    /// For floats, integers, `i1` and complex numbers.
    ops: [&'static str; 4],
}

const fn function(name: &'static str, arguments: usize, ops: [&'static str; 4]) -> Function {
    Function { name, arguments, ops }
}

const FUNCTIONS: &[Function] = &[
    function("abs", 1, ["math.absf", "", "", ""]),
    function("ceil", 1, ["math.ceil", "", "", ""]),
    function("erf", 1, ["math.erf", "", "", ""]),
    function("exp", 1, ["math.exp", "", "", ""]),
    function("floor", 1, ["math.floor", "", "", ""]),
    function("log", 1, ["math.log", "", "", ""]),
    function("negf", 1, ["arith.negf", "", "", ""]),
    function("reciprocal", 1, ["arith.divf", "", "", ""]),
    function("round", 1, ["math.round", "", "", ""]),
    function("rsqrt", 1, ["math.rsqrt", "", "", ""]),
    function("sqrt", 1, ["math.sqrt", "", "", ""]),
    function("square", 1, ["arith.mulf", "", "", ""]),
    function("tanh", 1, ["math.tanh", "", "", ""]),
    function("sin", 1, ["math.sin", "", "", ""]),
    function("cos", 1, ["math.cos", "", "", ""]),
    function("tan", 1, ["math.tan", "", "", ""]),
    function("asin", 1, ["math.asin", "", "", ""]),
    function("acos", 1, ["math.acos", "", "", ""]),
    function("atan", 1, ["math.atan", "", "", ""]),
    function("asinh", 1, ["math.asinh", "", "", ""]),
    function("acosh", 1, ["math.acosh", "", "", ""]),
    function("atanh", 1, ["math.atanh", "", "", ""]),
    function("log2", 1, ["math.log2", "", "", ""]),
    function("log10", 1, ["math.log10", "", "", ""]),
    function("log1p", 1, ["math.log1p", "", "", ""]),
    function("add", 2, ["arith.addf", "arith.addi", "arith.ori", "complex.add"]),
    function("sub", 2, ["arith.subf", "arith.subi", "", "complex.sub"]),
    function("mul", 2, ["arith.mulf", "arith.muli", "arith.andi", "complex.mul"]),
    function("div", 2, ["arith.divf", "arith.divsi", "", "complex.div"]),
    function("div_unsigned", 2, ["", "arith.divui", "", ""]),
    function("max_signed", 2, ["arith.maximumf", "arith.maxsi", "arith.maxsi", ""]),
    function("min_signed", 2, ["arith.minimumf", "arith.minsi", "arith.minsi", ""]),
    function("max_unsigned", 2, ["arith.maximumf", "arith.maxui", "arith.maxui", ""]),
    function("min_unsigned", 2, ["arith.minimumf", "arith.minui", "arith.minui", ""]),
    function("powf", 2, ["math.powf", "", "", ""]),
    function("select", 3, ["arith.select"; 4]),
];

/// Writes the ops of one body.
struct Writer<'w, 'm, 's> {
    b: &'w mut Builder<'m, 's>,
    /// That of the op whose body it is.
    name: &'static str,
    unsigned: bool,
}

/// Gives the op its body.
pub(super) fn imply(
    p: &mut Parser<'_>,
    draft: &mut Draft,
    signature: &Signature,
    body: Body,
    casts: Casts,
) -> Result<()> {
    let attrs = draft.attrs.clone();
    write_body(p, draft, signature, |writer, inputs, cell| {
        writer.unsigned = match (casts, attrs.get("cast").map(Attr::as_case)) {
            (Casts::Unsigned, _) | (Casts::Chosen, Some(Some("cast_unsigned"))) => true,
            (Casts::Chosen, Some(case)) if !matches!(case, Some("cast_signed" | "cast")) => {
                return Err(writer.invalid("needs cast_signed or cast_unsigned as its `cast`"));
            }
            _ => false,
        };
        let function = match body {
            Body::Apply(function) => function,
            Body::Chosen(name, default) => attrs.get(name).map_or(default, |attr| attr.as_case().unwrap_or("")),
            _ => "",
        };
        let wanted = match body {
            Body::Written | Body::Copy => 1,
            Body::Product | Body::Pool(_) => 2,
            Body::Random => 3,
            Body::QuantizedProduct | Body::ScaledProduct => 4,
            Body::Apply(_) | Body::Chosen(..) => writer.function(function)?.arguments,
        };
        if inputs.len() != wanted || signature.inits.len() != 1 {
            return Err(writer.invalid(format!("needs {} and 1 init", count(wanted, "input"))));
        }
        writer.new_cell(body, casts, function, inputs, cell)
    })
}

/// Gives the op a body of just `payload`, which takes the inputs, after the init's cell if it `reduces`.
pub(super) fn around(
    p: &mut Parser<'_>,
    draft: &mut Draft,
    signature: &Signature,
    payload: Draft,
    reduces: bool,
) -> Result<()> {
    write_body(p, draft, signature, |Writer { b, .. }, inputs, cell| {
        let operands: Vec<_> = reduces.then_some(cell).into_iter().chain(inputs.iter().copied()).collect();
        let op = b.perform(payload.syntax.name, &operands, []);
        b.module.ops[op].attrs = payload.attrs;
        b.module.ops[op].place = payload.place;
        Ok(b.new_result(op, b.ty(cell).clone()))
    })
}

/// `compute` gets the cells of the inputs and that of the last init, and gives what is to be stored there.
fn write_body(
    p: &mut Parser<'_>,
    draft: &mut Draft,
    signature: &Signature,
    compute: impl FnOnce(&mut Writer, &[ValueId], ValueId) -> Result<ValueId>,
) -> Result<()> {
    let body = p.builder(draft.place).region(signature.elements(), |b, arguments| {
        let mut writer = Writer { b, name: draft.syntax.name, unsigned: false };
        let cells = arguments.split_last().filter(|_| !signature.inits.is_empty());
        let (&cell, inputs) = cells.ok_or_else(|| writer.invalid("needs an init"))?;
        let result = compute(&mut writer, inputs, cell)?;
        b.perform("linalg.yield", &[result], []);
        Ok(())
    })?;
    draft.regions.push(body);
    Ok(())
}

impl Writer<'_, '_, '_> {
    fn invalid(&self, complaint: impl std::fmt::Display) -> Fault {
        Fault::invalid(self.b.place, format!("`{}` {complaint}", self.name))
    }

    fn new_cell(
        &mut self,
        body: Body,
        casts: Casts,
        function: &str,
        inputs: &[ValueId],
        cell: ValueId,
    ) -> Result<ValueId> {
        let ty = self.b.ty(cell).clone();
        let mut inputs = if matches!(body, Body::Pool(_)) { &inputs[..1] } else { inputs }.to_vec();
        if casts != Casts::Never {
            inputs = inputs.into_iter().map(|input| self.cast(input, &ty)).collect::<Result<_>>()?;
        }
        if matches!(body, Body::QuantizedProduct) {
            inputs = (0..2).map(|at| self.apply("sub", &[inputs[at], inputs[at + 2]])).collect::<Result<_>>()?;
        }
        if matches!(body, Body::ScaledProduct) {
            inputs = inputs.chunks(2).map(|pair| self.apply("mul", pair)).collect::<Result<_>>()?;
        }
        let result = match body {
            Body::Written | Body::Copy => inputs[0],
            Body::Apply(_) | Body::Chosen(..) => self.apply(function, &inputs)?,
            Body::Pool(function) => self.apply(function, &[cell, inputs[0]])?,
            Body::Random => {
                let number = self.random(inputs[0], inputs[1], inputs[2])?;
                self.cast(number, &ty)?
            }
            Body::Product | Body::QuantizedProduct | Body::ScaledProduct => {
                let product = self.apply("mul", &inputs)?;
                self.apply("add", &[cell, product])?
            }
        };
        match self.b.ty(result) {
            computed if *computed == ty => Ok(result),
            computed => Err(self.invalid(format!("computes `{computed}`, but its init holds `{ty}`"))),
        }
    }

    fn number(&mut self, value: i64, ty: &Type) -> Result<ValueId> {
        let integer = self.b.constant(Attr::i64(value));
        self.cast(integer, ty)
    }

    /// One step of a linear congruential generator for each counter, scaled from the range of `i32`.
    fn random(&mut self, least: ValueId, most: ValueId, mut state: ValueId) -> Result<ValueId> {
        for dim in 0..2 {
            let counter = self.b.compute("linalg.index", &[], [("dim", Attr::i64(dim))], Type::Index);
            let counter = self.cast(counter, &Type::I32)?;
            state = self.apply("add", &[counter, state])?;
            for (function, number) in [("mul", 1_103_515_245), ("add", 12_345)] {
                let number = self.number(number, &Type::I32)?;
                state = self.apply(function, &[state, number])?;
            }
        }
        let unit = self.b.constant(Attr::Float(2.3283064e-10_f64.to_bits(), Type::F64));
        let span = self.apply("sub", &[most, least])?;
        let centred = self.cast(state, &Type::F64)?;
        let scale = self.apply("mul", &[span, unit])?;
        let half = self.number(i32::MAX.into(), &Type::F64)?;
        let positive = self.apply("add", &[half, centred])?;
        let scaled = self.apply("mul", &[positive, scale])?;
        self.apply("add", &[scaled, least])
    }

    fn function(&self, name: &str) -> Result<&'static Function> {
        let found = FUNCTIONS.iter().find(|function| function.name == name);
        found.ok_or_else(|| self.invalid("needs the name of an elementwise function, such as `add` or `exp`"))
    }

    fn apply(&mut self, function: &str, arguments: &[ValueId]) -> Result<ValueId> {
        let [floats, integers, booleans, complex] = self.function(function)?.ops;
        let ty = self.b.ty(arguments[arguments.len() - 1]).clone();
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
        for (number, &argument) in arguments.iter().enumerate() {
            let wanted = if function == "select" && number == 0 { &Type::I1 } else { &ty };
            if self.b.ty(argument) != wanted {
                return Err(
                    self.invalid(format!("needs `{wanted}` in input {number}, found `{}`", self.b.ty(argument)))
                );
            }
        }
        let operands = match function {
            "reciprocal" => vec![self.number(1, &ty)?, arguments[0]],
            "square" => vec![arguments[0]; 2],
            _ => arguments.to_vec(),
        };
        Ok(self.b.compute(name, &operands, [], ty))
    }

    fn cast(&mut self, value: ValueId, to: &Type) -> Result<ValueId> {
        let from = self.b.ty(value);
        let widens = from.bits() < to.bits();
        let sign = usize::from(self.unsigned);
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
            // MLIR 22, which reads `--emit ir`, has no `arith.convertf`.
            _ if from.is_float() && to.is_float() => {
                let wide = self.cast(value, &Type::F32)?;
                return self.cast(wide, to);
            }
            _ => return Err(self.invalid(format!("cannot convert `{from}` to `{to}`"))),
        };
        Ok(self.b.compute(name, &[value], [], to.clone()))
    }

    fn cast_to_complex(&mut self, value: ValueId, part: &Type, to: &Type) -> Result<ValueId> {
        let [real, imaginary] = match self.b.ty(value).clone() {
            Type::Complex(from) => {
                ["complex.re", "complex.im"].map(|name| self.b.compute(name, &[value], [], (*from).clone()))
            }
            _ => [value, self.number(0, part)?],
        };
        let parts = [self.cast(real, part)?, self.cast(imaginary, part)?];
        Ok(self.b.compute("complex.create", &parts, [], to.clone()))
    }
}
