//! A random program as it is being written. All that it does is defined, down to the last bit.

use std::fmt::{self, Display, Formatter};

use fastrand::Rng;

use crate::types::{BOOL, Element, Type, list};
use crate::views::View;

const STATEMENTS: usize = 30;
const VECTOR_LOOPS: usize = 8;

pub struct Program {
    pub rng: Rng,
    /// The function that is under way, and those that are finished.
    pub text: String,
    pub functions: String,
    /// What is in scope.
    pub values: Vec<Value>,
    pub views: Vec<View>,
    /// How many regions lie around the next statement.
    pub depth: usize,
    /// The body of a loop nest holds only arithmetic on scalars, so that the optimiser takes it on.
    pub in_kernel: bool,
    /// A loop of vectors holds only what a kernel of the wide back end may.
    pub in_vector_loop: bool,
    /// Whether to leave out what MLIR 22 gets wrong.
    pub for_upstream: bool,
    /// A program keeps to a few elements and shapes, so that its values meet.
    elements: Vec<Element>,
    shapes: Vec<Vec<usize>>,
    names: usize,
}

#[derive(Clone)]
pub struct Value {
    pub name: String,
    pub ty: Type,
}

impl Display for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

/// What a program is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    General,
    Upstream,
    /// It is mostly loops of vectors.
    WideKernels,
}

pub fn generate(seed: u64, purpose: Purpose) -> String {
    let mut rng = Rng::with_seed(seed);
    let elements = (0..rng.usize(2..5)).map(|_| Element::random(&mut rng)).collect();
    let mut shapes = vec![vec![1 << rng.u32(1..5)], vec![rng.usize(1..20)], vec![rng.usize(1..4), rng.usize(1..7)]];
    if purpose == Purpose::WideKernels {
        shapes[0][0] *= 2;
    }
    let (text, functions, values, views) = Default::default();
    let mut p = Program {
        rng,
        text,
        functions,
        values,
        views,
        depth: 0,
        in_kernel: false,
        in_vector_loop: false,
        for_upstream: purpose == Purpose::Upstream,
        elements,
        shapes,
        names: 0,
    };
    p.line("%minus = arith.constant -1 : i32");
    p.line("%one = func.call @abs(%minus) : (i32) -> i32");
    p.line("%true = arith.trunci %one : i32 to i1");
    let buffers: Vec<_> = (0..p.rng.usize(1..4)).map(|_| p.buffer()).collect();
    if purpose == Purpose::WideKernels {
        (0..VECTOR_LOOPS).for_each(|_| p.vector_loop());
    } else {
        p.statements(STATEMENTS);
    }
    buffers.iter().for_each(|buffer| p.show_and_free(buffer));
    format!("func.func private @abs(i32) -> i32\n\n{}func.func @main() {{\n{}  return\n}}\n", p.functions, p.text)
}

/// Writing.
impl Program {
    pub fn line(&mut self, text: impl Display) {
        self.text += &format!("{}{text}\n", "  ".repeat(self.depth + 1));
    }

    pub fn name(&mut self) -> String {
        self.names += 1;
        format!("%{}", self.names)
    }

    pub fn fresh(&mut self, ty: &Type) -> Value {
        Value { name: self.name(), ty: ty.clone() }
    }

    pub fn define(&mut self, ty: &Type, op: impl Display) -> Value {
        let value = self.fresh(ty);
        self.line(format_args!("{value} = {op}"));
        value
    }

    /// An op whose operands and result have one type.
    pub fn apply(&mut self, op: &str, operands: &[&Value]) -> Value {
        let ty = &operands[0].ty;
        self.define(ty, format_args!("{op} {} : {ty}", list(operands)))
    }

    pub fn cast(&mut self, op: &str, value: &Value, to: Element) -> Value {
        let to = value.ty.with(to);
        self.define(&to, format_args!("arith.{op} {value} : {} to {to}", value.ty))
    }

    pub fn compare(&mut self, predicate: &str, a: &Value, b: &Value) -> Value {
        let op = if a.ty.element.is_float() { "cmpf" } else { "cmpi" };
        self.define(&a.ty.with(BOOL), format_args!("arith.{op} {predicate}, {a}, {b} : {}", a.ty))
    }

    pub fn select(&mut self, condition: &Value, yes: &Value, no: &Value) -> Value {
        self.define(&yes.ty, format_args!("arith.select {condition}, {yes}, {no} : {}, {}", condition.ty, yes.ty))
    }

    /// A constant with `literal` in every lane.
    pub fn splat(&mut self, ty: &Type, literal: impl Display) -> Value {
        let literal = if ty.shape.is_empty() { literal.to_string() } else { format!("dense<{literal}>") };
        self.define(ty, format_args!("arith.constant {literal} : {ty}"))
    }

    pub fn index(&mut self, number: usize) -> Value {
        self.splat(&Element::Index.scalar(), number)
    }

    /// Writes a block, which may use `arguments`.
    pub fn block(&mut self, arguments: &[Value], body: impl FnOnce(&mut Self)) {
        let (values, views) = (self.values.len(), self.views.len());
        self.values.extend_from_slice(arguments);
        self.depth += 1;
        body(self);
        self.depth -= 1;
        self.values.truncate(values);
        self.views.truncate(views);
    }

    /// Prints the value's name and all its bits.
    pub fn show(&mut self, value: &Value) {
        self.line(format_args!("vector.print str \"{value} \""));
        let (mut bits, width) = (value.clone(), value.ty.element.bits());
        if value.ty.element.is_float() {
            bits = self.bits_of(value);
        }
        if width > 64 {
            let distance = self.splat(&bits.ty, 64);
            let halves = [self.apply("arith.shrui", &[&bits, &distance]), bits];
            let [high, low] = halves.map(|half| self.cast("trunci", &half, Element::Int(64)));
            self.line(format_args!("vector.print {high} : {} punctuation <comma>", high.ty));
            bits = low;
        }
        self.line(format_args!("vector.print {bits} : {}", bits.ty));
    }
}

/// Choosing.
impl Program {
    pub fn one_of<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    /// One of the words of `choices`.
    pub fn word(&mut self, choices: &'static str) -> &'static str {
        self.one_of(&choices.split(' ').collect::<Vec<_>>())
    }

    pub fn element(&mut self) -> Element {
        self.one_of(&self.elements.clone())
    }

    pub fn vector_type(&mut self) -> Type {
        self.element().times(&self.one_of(&self.shapes.clone()))
    }

    pub fn any_type(&mut self) -> Type {
        if self.in_kernel || self.rng.u8(..if self.in_vector_loop { 8 } else { 2 }) == 0 {
            self.element().scalar()
        } else {
            self.vector_type()
        }
    }

    /// A value in scope that passes `test`, the more recent the likelier.
    pub fn known(&mut self, test: impl Fn(&Type) -> bool) -> Option<Value> {
        let fitting: Vec<_> = self.values.iter().rev().filter(|value| test(&value.ty)).collect();
        let reach = self.rng.usize(..=fitting.len());
        fitting.get(self.rng.usize(..=reach)).copied().cloned()
    }

    /// A known value, a constant, or a constant that no compiler can see.
    pub fn value(&mut self, ty: &Type) -> Value {
        if let Some(known) = self.known(|known| known == ty).filter(|_| self.rng.u8(..8) > 0) {
            return known;
        }
        let constant = self.constant(ty);
        if self.rng.u8(..3) == 0 { constant } else { self.hidden(&constant) }
    }

    pub fn any_value(&mut self) -> Value {
        let in_kernel = self.in_kernel;
        let known = self.known(|ty| !in_kernel || ty.shape.is_empty()).filter(|_| self.rng.u8(..4) > 0);
        known.unwrap_or_else(|| {
            let ty = self.any_type();
            self.value(&ty)
        })
    }

    pub fn hidden(&mut self, value: &Value) -> Value {
        let other = self.constant(&value.ty);
        self.select(&Value { name: "%true".into(), ty: BOOL.scalar() }, value, &other)
    }

    fn constant(&mut self, ty: &Type) -> Value {
        let shape = if self.rng.u8(..4) == 0 { &[] } else { &ty.shape[..] };
        let literal = self.literals(ty.element, shape);
        self.splat(ty, literal)
    }

    pub fn literals(&mut self, element: Element, shape: &[usize]) -> String {
        match shape {
            [] => element.literal(&mut self.rng),
            [size, inner @ ..] => format!("[{}]", list((0..*size).map(|_| self.literals(element, inner)))),
        }
    }

    /// An index below `limit`, which may be known only at run time.
    pub fn index_below(&mut self, limit: usize) -> Value {
        if self.rng.bool() {
            let number = self.rng.usize(..limit);
            return self.index(number);
        }
        let (any, limit) = (self.value(&Element::Index.scalar()), self.index(limit));
        self.apply("arith.remui", &[&any, &limit])
    }

    pub fn statements(&mut self, count: usize) {
        for _ in 0..count {
            let results = match self.rng.u8(..20) {
                _ if self.in_kernel => vec![self.arithmetic()],
                0 | 1 if self.depth < 3 => self.control(),
                2..6 if self.in_vector_loop => vec![self.arithmetic()],
                2 | 3 => self.view().into_iter().collect(),
                4 | 5 if self.depth < 2 => self.loop_nest(),
                6..9 => self.access().into_iter().collect(),
                9..13 => vec![self.vector_op()],
                _ => vec![self.arithmetic()],
            };
            for result in results {
                // A value that is not printed may fuse with its user.
                if !self.in_kernel && !self.in_vector_loop && self.rng.usize(..3 + 4 * self.depth) < 2 {
                    self.show(&result);
                }
                self.values.push(result);
            }
        }
    }
}
