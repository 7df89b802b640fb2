//! Builds `lir` from a kernel whose schedule has been applied to its tree.
//!
//! Inside a register tile, the body exists once for each *instance*: a row, and a vector of columns. Instances take
//! turns through each stretch without a loop, and go through the loops together. A value is computed when it is first
//! needed, which keeps few of them alive at once.

mod instance;
mod loops;
mod masks;
mod memory;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use instance::Instance;

use crate::lir::{Access, Build, Builder, Expr, Grid, Kind, Op, Scalar, Type, Value, ValueTable, Values};
use crate::opt::cpu::Cpu;
use crate::opt::kernel::Kernel;
use crate::opt::nest::{Check, Node, Variables, has_check, variables_of};

/// A check that a kernel reports instead of stopping the program. It leaves the values to print at the start of its
/// scratch memory, and returns the check's number, from one.
#[derive(PartialEq)]
pub(crate) struct Failure {
    pub format: Arc<str>,
    pub printed: usize,
}

/// The values of the new function that the kernel's code starts from.
pub(super) struct Inputs<'i> {
    /// For the captured variables, the panels and the packed constants.
    pub variables: FxHashMap<Value, Value>,
    /// The nodes to build: all of the kernel's, or those of one task.
    pub nodes: &'i [Node],
    /// Without it, a nest that threads share runs whole.
    pub share: Option<Share<'i>>,
    /// Where a failed check leaves its values, if it is to return.
    pub report: Option<Value>,
    pub failures: &'i [Failure],
}

/// The part of a nest that one call of a task does.
pub(super) struct Share<'s> {
    pub axes: &'s [Value],
    pub grid: Grid,
    /// The first and the end.
    pub units: [Value; 2],
}

/// Gives the results.
pub(super) fn emit(b: &mut Builder, kernel: &Kernel, cpu: &Cpu, inputs: Inputs) -> Values {
    let nodes = inputs.nodes;
    let mut emitter = Emitter {
        b,
        kernel,
        terms: &kernel.terms,
        cpu,
        inputs,
        varying: variables_of(&kernel.body),
        has_check: has_check(&kernel.body),
        available: Vec::new(),
        counters: Vec::new(),
        in_fringe: false,
        has_prefetched: false,
    };
    emitter.body(nodes, &mut [Instance::scalar()], &kernel.results)
}

struct Emitter<'e> {
    b: &'e mut Builder,
    kernel: &'e Kernel,
    terms: &'e ValueTable,
    cpu: &'e Cpu,
    inputs: Inputs<'e>,
    /// All variables that the kernel defines.
    varying: Variables,
    has_check: bool,
    /// What has been loaded or stored since the last loop began or ended, and is still there.
    available: Vec<memory::Available>,
    /// Those of the loops that are open.
    counters: Vec<Value>,
    /// A fringe has few iterations, so its loops run as if they had no modes.
    in_fringe: bool,
    /// In the iteration that is being built.
    has_prefetched: bool,
}

impl Build for Emitter<'_> {
    fn builder(&mut self) -> &mut Builder {
        self.b
    }
}

impl Emitter<'_> {
    /// Gives `yields` for each instance in turn.
    fn body(&mut self, mut nodes: &[Node], instances: &mut [Instance], yields: &[Value]) -> Values {
        while let Some((at, inner)) = nodes.iter().enumerate().find_map(|(at, node)| Some((at, node.as_loop()?))) {
            for instance in &mut *instances {
                self.stretch(&nodes[..at], instance);
                self.load_pending(instance, |_| true);
            }
            let bounds = self.bounds(&inner.axis, &mut instances[0]);
            self.nest(inner, bounds, instances);
            nodes = &nodes[at + 1..];
        }
        let mut results = Values::new();
        for instance in instances {
            self.stretch(nodes, instance);
            results.extend(yields.iter().map(|&term| self.in_all_lanes(term, instance)));
        }
        results
    }

    fn stretch(&mut self, nodes: &[Node], instance: &mut Instance) {
        for node in nodes {
            match node {
                Node::Load(load) => instance.pending.push(load.clone()),
                Node::Store(store) => self.store(store, instance),
                Node::Check(check) => self.check(check, instance),
                Node::Loop(_) => unreachable!("a stretch ends at a loop"),
            }
        }
    }

    fn check(&mut self, check: &Check, instance: &mut Instance) {
        self.b.place = check.origin.0;
        let condition = self.value(check.condition, instance);
        let printed: Values = check.printed.iter().map(|&term| self.value(term, instance)).collect();
        let lanes = printed.iter().map(|&value| self.b.ty(value).lanes()).max().unwrap_or(1);
        if lanes == 1 {
            let holds = self.b.all_lanes(condition);
            return self.require(holds, &check.format, &printed);
        }
        for lane in 0..lanes {
            let mut of_lane = |value| if self.b.ty(value).is_vector() { self.b.extract(value, lane) } else { value };
            let holds = of_lane(condition);
            let printed: Values = printed.iter().map(|&value| of_lane(value)).collect();
            self.require(holds, &check.format, &printed);
        }
    }

    fn require(&mut self, holds: Value, format: &Arc<str>, printed: &[Value]) {
        let Some(report) = self.inputs.report else { return self.b.check(holds, format, printed) };
        let is_this = |failure: &Failure| failure.format == *format && failure.printed == printed.len();
        let number = self.inputs.failures.iter().position(is_this).expect("a schedule adds no check");
        self.b.branch(holds, true, |b, holds| {
            if !holds {
                (0..).step_by(8).zip(printed).for_each(|(offset, &value)| b.store(value, Access::raw(report, offset)));
                let status = b.number(Type::I32, number as i64 + 1);
                b.push(Kind::Return, &[status], [], Vec::new());
            }
            Values::new()
        });
    }

    /// A vector if the term differs between the lanes.
    fn value(&mut self, term: Value, instance: &mut Instance) -> Value {
        if let Some(&value) = instance.values.get(&term) {
            if !instance.across.contains(&term) {
                return value;
            }
            let first = self.b.splat(value, instance.lanes);
            let steps = self.b.iota(Scalar::I64.times(instance.lanes));
            return self.b.add(first, steps);
        }
        if let Some(position) = instance.pending.iter().position(|load| load.value == term) {
            let load = instance.pending.remove(position);
            return self.load(&load, instance);
        }
        let (terms, ty) = (self.terms, self.terms.ty(term));
        let expr = match terms.expr(term) {
            Some(&Expr::Const(bits)) => return self.b.constant(ty, bits),
            Some(Expr::Apply(Op::FirstLane, args, _)) => return self.first_lane(args[0], instance),
            Some(expr) => expr,
            None => return self.inputs.variables[&term],
        };
        // Loads come last, where they can become an operand of the instruction.
        expr.each_operand(|operand| {
            if terms.expr(operand).is_some() {
                self.value(operand, instance);
            }
        });
        let value = match expr.map(|operand| self.value(operand, instance)) {
            Expr::Apply(op, mut args, relax) if instance.lanes > 1 && op != Op::AnyLane => {
                let lanes = args.iter().map(|&arg| self.b.ty(arg).lanes()).max().unwrap_or(1);
                // A select takes one condition for all lanes.
                let widened = args.iter_mut().skip(usize::from(op == Op::Select));
                widened.for_each(|arg| *arg = widen(self.b, *arg, lanes));
                self.b.build(ty.scalar.times(lanes), &Expr::Apply(op, args, relax))
            }
            expr => self.b.build(ty, &expr),
        };
        instance.values.insert(term, value);
        value
    }

    fn in_all_lanes(&mut self, term: Value, instance: &mut Instance) -> Value {
        let value = self.value(term, instance);
        widen(self.b, value, instance.lanes)
    }
}

fn widen(b: &mut Builder, value: Value, lanes: usize) -> Value {
    if b.ty(value).is_vector() { value } else { b.splat(value, lanes) }
}
