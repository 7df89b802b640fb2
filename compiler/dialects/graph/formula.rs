//! What a structured op computes for one cell, as a list of steps that can be copied into another op's.

use std::cell::Cell;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::diagnostics::Place;
use crate::dialects::build::Indexed;
use crate::ir::{AffineExpr, AffineMap, Attr, Attrs, BlockRef, Builder, OpRef, Type, ValueId};

/// Of a subscript that is made of two others.
const MOST_PARTS: usize = 32;

/// A step is named by its position.
#[derive(Clone, Default)]
pub struct Formula {
    /// Each comes after its operands, and no two are equal.
    pub steps: Vec<Step>,
    pub result: usize,
}

#[derive(Clone, PartialEq)]
pub enum Step {
    Cell(Indexed),
    /// An `index` that is made of the loops' counters.
    Counter(AffineExpr),
    /// A value from outside the op.
    Outer(ValueId),
    /// What a reduction has so far.
    Running,
    Apply(Operation),
}

#[derive(Clone)]
pub struct Operation {
    pub name: &'static str,
    pub attrs: Attrs,
    pub operands: SmallVec<[usize; 3]>,
    pub ty: Type,
    pub place: Place,
}

impl PartialEq for Operation {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.operands == other.operands && self.ty == other.ty && self.attrs == other.attrs
    }
}

fn is_pure(op: OpRef<'_>) -> bool {
    let is_arithmetic = ["arith.", "math.", "complex.", "index."].iter().any(|dialect| op.name().starts_with(dialect));
    let is_other = matches!(op.name(), "tensor.extract" | "affine.apply" | "builtin.unrealized_conversion_cast");
    (is_arithmetic || is_other) && op.data().results.len() == 1 && !op.results()[0].ty().is_tensor()
}

/// `expr` with each loop's counter replaced.
pub fn substituted(expr: &AffineExpr, counters: &[AffineExpr]) -> AffineExpr {
    expr.substitute(&|leaf| leaf.as_dim().map_or_else(|| leaf.clone(), |dim| counters[dim].clone()))
}

pub fn mentions(expr: &AffineExpr, dim: usize) -> bool {
    expr.any(&|part| part.as_dim() == Some(dim))
}

fn is_short(expr: &AffineExpr) -> bool {
    let parts = Cell::new(0);
    !expr.any(&|_| parts.replace(parts.get() + 1) == MOST_PARTS)
}

impl Formula {
    /// What `body` yields at position `yielded`, if all its ops are pure. `arguments` and `counters` stand for its own.
    pub fn of_body(body: BlockRef<'_>, arguments: Vec<Step>, counters: &[AffineExpr], yielded: usize) -> Option<Self> {
        let mut formula = Self::default();
        let mut known = FxHashMap::default();
        for (argument, step) in body.arguments().iter().zip(arguments) {
            known.insert(argument.id, formula.add(step));
        }
        for op in body.ops() {
            let step_of =
                |&value: &ValueId| known.get(&value).copied().unwrap_or_else(|| formula.add(Step::Outer(value)));
            let operands: SmallVec<_> = op.data().operands.iter().map(step_of).collect();
            let step = match op.name() {
                "linalg.yield" | "tensor.yield" => return Some(Self { result: operands[yielded], ..formula }.pruned()),
                "linalg.index" => Step::Counter(counters[op.int_attr("dim").ok()? as usize].clone()),
                name if is_pure(op) => {
                    let (attrs, ty) = (op.data().attrs.clone(), op.results()[0].ty().clone());
                    Step::Apply(Operation { name, attrs, operands, ty, place: op.place() })
                }
                _ => return None,
            };
            known.insert(op.data().results[0], formula.add(step));
        }
        None
    }

    pub fn of_step(step: Step) -> Self {
        Self { steps: vec![step], result: 0 }
    }

    pub fn add(&mut self, step: Step) -> usize {
        self.steps.iter().position(|known| *known == step).unwrap_or_else(|| {
            self.steps.push(step);
            self.steps.len() - 1
        })
    }

    pub fn apply(&mut self, name: &'static str, operands: &[usize], ty: &Type, place: Place) -> usize {
        self.add(Step::Apply(Operation {
            name,
            attrs: Attrs::default(),
            operands: operands.into(),
            ty: ty.clone(),
            place,
        }))
    }

    pub fn integer(&mut self, value: i64, ty: &Type, place: Place) -> usize {
        let mut attrs = Attrs::default();
        attrs.set("value", Attr::Int(value.into(), ty.clone()));
        self.add(Step::Apply(Operation {
            name: "arith.constant",
            attrs,
            operands: SmallVec::new(),
            ty: ty.clone(),
            place,
        }))
    }

    /// Adds the steps of `other`, whose counters become these. Gives its result.
    pub fn append(&mut self, other: &Self, counters: &[AffineExpr]) -> usize {
        let moved = |expr| substituted(expr, counters);
        other.copy_into(self, |into, step| match step {
            Step::Cell(cell) => into.add(Step::Cell(Indexed {
                tensor: cell.tensor,
                subscripts: cell.subscripts.iter().map(moved).collect(),
            })),
            Step::Counter(counter) => into.add(Step::Counter(moved(counter))),
            _ => into.add(step.clone()),
        })
    }

    /// Copies the steps that lead to the result. `leaf` adds what stands for each that is no operation.
    pub fn copy_into<'f>(&'f self, into: &mut Self, mut leaf: impl FnMut(&mut Self, &'f Step) -> usize) -> usize {
        let mut copies = vec![usize::MAX; self.steps.len()];
        for (number, step) in self.needed(self.result) {
            copies[number] = match step {
                Step::Apply(operation) => {
                    let operands = operation.operands.iter().map(|&operand| copies[operand]).collect();
                    into.add(Step::Apply(Operation { operands, ..operation.clone() }))
                }
                _ => leaf(into, step),
            };
        }
        copies[self.result]
    }

    /// The same with each leaf replaced.
    pub fn map<'f>(&'f self, leaf: impl FnMut(&mut Self, &'f Step) -> usize) -> Self {
        let mut new = Self::default();
        new.result = self.copy_into(&mut new, leaf);
        new
    }

    pub fn in_terms_of(&self, counters: &[AffineExpr]) -> Self {
        let mut new = Self::default();
        new.result = new.append(self, counters);
        new
    }

    /// Whether its counters may become these. A subscript that is a counter alone says that its dimension has the size
    /// of that loop, so none may shrink to one. And along a chain of users, each could double in length.
    pub fn may_take(&self, counters: &[AffineExpr]) -> bool {
        let stays_short = |expr: &AffineExpr| expr.as_dim().is_some() || is_short(&substituted(expr, counters));
        let stays_compound =
            |expr: &AffineExpr| expr.as_dim().is_some() || substituted(expr, counters).as_dim().is_none();
        self.steps.iter().all(|step| match step {
            Step::Cell(cell) => cell.subscripts.iter().all(|it| stays_short(it) && stays_compound(it)),
            Step::Counter(counter) => stays_short(counter),
            _ => true,
        })
    }

    pub fn renumber(&mut self, new: impl Fn(usize) -> usize) {
        self.result = new(self.result);
        for step in &mut self.steps {
            if let Step::Apply(operation) = step {
                operation.operands.iter_mut().for_each(|operand| *operand = new(*operand));
            }
        }
    }

    fn pruned(&self) -> Self {
        self.map(|into, step| into.add(step.clone()))
    }

    /// The formula of one step.
    pub fn up_to(&self, step: usize) -> Self {
        Self { result: step, ..self.clone() }.pruned()
    }

    /// The steps that lead to `last`, in order.
    fn needed(&self, last: usize) -> impl Iterator<Item = (usize, &Step)> {
        let mut is_needed = vec![false; self.steps.len()];
        is_needed[last] = true;
        for number in (0..=last).rev() {
            if let (true, Step::Apply(operation)) = (is_needed[number], &self.steps[number]) {
                operation.operands.iter().for_each(|&operand| is_needed[operand] = true);
            }
        }
        self.steps.iter().enumerate().filter(move |&(number, _)| is_needed[number])
    }

    pub fn cells(&self) -> impl Iterator<Item = &Indexed> + Clone {
        self.steps.iter().filter_map(|step| if let Step::Cell(cell) = step { Some(cell) } else { None })
    }

    pub fn outer_values(&self) -> impl Iterator<Item = ValueId> {
        self.steps.iter().filter_map(|step| if let Step::Outer(value) = step { Some(*value) } else { None })
    }

    /// Those that take time.
    pub fn operations(&self) -> impl Iterator<Item = &Operation> + Clone {
        let all =
            self.steps.iter().filter_map(|step| if let Step::Apply(operation) = step { Some(operation) } else { None });
        all.filter(|operation| !matches!(operation.name, "arith.constant" | "builtin.unrealized_conversion_cast"))
    }

    /// The operands of a step, if it is an operation of this name that rounds as usual.
    pub fn operands_of(&self, step: usize, name: &str) -> Option<&[usize]> {
        match &self.steps[step] {
            Step::Apply(operation) if operation.name == name && operation.attrs.get("roundingmode").is_none() => {
                Some(&operation.operands)
            }
            _ => None,
        }
    }

    pub fn varies_with(&self, dim: usize) -> bool {
        self.steps.iter().any(|step| match step {
            Step::Cell(cell) => cell.subscripts.iter().any(|subscript| mentions(subscript, dim)),
            Step::Counter(counter) => mentions(counter, dim),
            _ => false,
        })
    }

    /// Adds its ops to the body of a `linalg.generic` of so many loops. `cells` has a value for each of `cells()`.
    pub fn write(&self, b: &mut Builder, loops: usize, cells: &[ValueId], running: ValueId) -> ValueId {
        let (mut cells, mut values) = (cells.iter(), Vec::<ValueId>::new());
        let outer_place = b.place;
        for step in &self.steps {
            values.push(match step {
                Step::Cell(_) => *cells.next().expect("each cell has an argument"),
                Step::Counter(counter) if let Some(dim) = counter.as_dim() => b.counter(dim),
                Step::Counter(counter) => {
                    let map = Attr::map(AffineMap { dims: loops, symbols: 0, results: vec![counter.clone()] });
                    let counters = b.counters(loops);
                    b.compute("affine.apply", &counters, [("map", map)], Type::Index)
                }
                Step::Outer(value) => b.current(*value),
                Step::Running => running,
                Step::Apply(Operation { name, attrs, operands, ty, place }) => {
                    let operands: Vec<_> = operands.iter().map(|&operand| values[operand]).collect();
                    b.place = *place;
                    let op = b.perform(name, &operands, []);
                    b.module.ops[op].attrs = attrs.clone();
                    b.new_result(op, ty.clone())
                }
            });
        }
        b.place = outer_place;
        values[self.result]
    }
}
