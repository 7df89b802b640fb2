//! A kernel that threads share, as tasks for the pool.
//!
//! Each shared nest is a task, and so is what stands between two. Their *driver* is called as the kernel would be. It
//! puts the captured values into a context, and runs the tasks in turn.

use rustc_hash::FxHashMap;

use super::cost::{self, Duration};
use super::emit::{Failure, Inputs, Share, emit};
use super::scratch::ScratchLayout;
use crate::lir::{
    Access, Build, Builder, Function, Grid, IntCond, Job, Kind, Op, Signature, Symbol, Type, Value, Values,
    context_layout,
};
use crate::opt::cpu::Cpu;
use crate::opt::kernel::Kernel;
use crate::opt::nest::{Copier, Node, all_loops};
use crate::opt::scalar;

pub(crate) struct Tasks {
    /// In the order in which they run.
    pub functions: Vec<Function>,
    /// For each, unless it runs on the caller's thread.
    sharing: Vec<Option<Sharing>>,
    /// A term.
    scratch_bytes: Value,
}

struct Sharing {
    axes: Vec<Value>,
    duration: Option<Duration>,
}

/// The variables that a context holds, each with its offset, and its size.
fn context_of(kernel: &Kernel) -> (Vec<(Value, i32)>, u32) {
    let constants = kernel.packed_constants.iter().map(|constant| constant.base);
    let variables: Vec<_> = kernel.captured.iter().copied().chain(constants).collect();
    let (offsets, bytes) = context_layout(variables.iter().map(|&variable| kernel.terms.ty(variable)));
    (variables.into_iter().zip(offsets).collect(), bytes)
}

pub(super) fn build(kernel: &Kernel, cpu: &Cpu, layout: &ScratchLayout, failures: &[Failure]) -> Tasks {
    let axes_in = |node: &Node| {
        let has = |axis| all_loops(std::slice::from_ref(node)).any(|nest| nest.counter() == axis);
        kernel.parallel.iter().find(|axes| has(axes[0]))
    };
    let mut tasks = Tasks { functions: Vec::new(), sharing: Vec::new(), scratch_bytes: layout.bytes };
    for nodes in kernel.body.chunk_by(|a, b| axes_in(a).is_none() && axes_in(b).is_none()) {
        let axes = axes_in(&nodes[0]);
        let mut b = Builder::new(nodes[0].place());
        let [context, scratch, first, end] = [(); 4].map(|()| b.param(0, Type::I64));
        let load = |(variable, offset)| (variable, b.load(kernel.terms.ty(variable), Access::raw(context, offset)));
        let mut variables: FxHashMap<_, _> = context_of(kernel).0.into_iter().map(load).collect();
        layout.add_panels(&mut b, kernel, scratch, &mut variables);
        let share = axes.map(|axes| Share { axes, grid: grid(&mut b, kernel, &variables, axes), units: [first, end] });
        emit(&mut b, kernel, cpu, Inputs { variables, nodes, share, report: Some(scratch), failures });
        let fine = b.zero(Type::I32);
        let function = b.finish(Signature::of_task(), &[fine]);
        tasks.functions.push(scalar::finish(&function, cpu, scalar::Runs::Often).unwrap_or(function));

        let duration = || cost::duration(kernel, cpu, nodes[0].as_loop()?);
        tasks.sharing.push(axes.map(|axes| Sharing { axes: axes.clone(), duration: duration() }));
    }
    tasks
}

fn copier<'c>(b: &'c mut Builder, kernel: &'c Kernel, variables: &FxHashMap<Value, Value>) -> Copier<'c> {
    let mut copier = Copier::new(&kernel.terms, b);
    variables.iter().for_each(|(&variable, &value)| copier.bind(variable, value));
    copier
}

/// A unit is as many iterations as the loop's code does at a time.
fn grid(b: &mut Builder, kernel: &Kernel, variables: &FxHashMap<Value, Value>, axes: &[Value]) -> Grid {
    let mut copier = copier(b, kernel, variables);
    let side = |&axis: &Value| {
        let nest = kernel.locate(axis).expect("the schedule is legal").nest;
        let [lower, upper, step] = nest.axis.bounds().map(|bound| copier.copy(bound));
        [lower, upper, copier.to.with(Op::Mul, step, nest.width() as i64)]
    };
    let sides: Vec<_> = axes.iter().map(side).collect();
    Grid::new(b, sides)
}

/// What a driver has been called with.
pub(super) struct Arguments {
    /// For those of the kernel's variables that its code needs.
    pub variables: FxHashMap<Value, Value>,
    pub scratch: Option<Value>,
    pub gives_status: bool,
    /// Tests want even the least work shared.
    pub always_shares: bool,
}

impl Tasks {
    /// Runs the tasks, which have become these `symbols`.
    pub(super) fn drive(&self, b: &mut Builder, kernel: &Kernel, symbols: &[Symbol], arguments: Arguments) {
        let Arguments { mut variables, scratch, gives_status, always_shares } = arguments;
        let (members, bytes) = context_of(kernel);
        let context = b.slot(bytes, 16);
        for (variable, offset) in members {
            let value = *variables.entry(variable).or_insert_with(|| b.zero(kernel.terms.ty(variable)));
            b.store(value, Access::raw(context, offset));
        }
        let none = b.i64(0);
        let scratch_bytes = scratch.map_or(none, |_| copier(b, kernel, &variables).copy(self.scratch_bytes));
        let scratch = scratch.unwrap_or(none);
        for (symbol, sharing) in symbols.iter().zip(&self.sharing) {
            let status = match sharing {
                None => b.call(Some(symbol.clone()), Signature::of_task(), &[context, scratch, none, none])[0],
                Some(Sharing { axes, duration }) => {
                    let units = grid(b, kernel, &variables, axes).units(b);
                    let cycles = match duration.as_ref().filter(|_| !always_shares) {
                        Some(duration) => cycles(&mut copier(b, kernel, &variables), duration),
                        None => b.i64(i64::MAX),
                    };
                    let task = b.address(symbol.clone());
                    b.share(Job { task, context, units, cycles, scratch, scratch_bytes })
                }
            };
            if gives_status {
                return_failure(b, status);
            }
        }
    }
}

fn cycles(copier: &mut Copier, duration: &Duration) -> Value {
    // An iteration may take a small part of a cycle.
    const FRACTION_BITS: i64 = 8;
    if duration.unknown.is_empty() {
        return copier.to.i64(duration.likely_cycles as i64);
    }
    let mut points = copier.to.i64(1);
    let mut cycles_each = duration.likely_cycles;
    for (axis, likely_trips) in &duration.unknown {
        let bounds = axis.bounds().map(|bound| copier.copy(bound));
        let trips = copier.to.trip_count(bounds);
        points = copier.to.capped_product(points, trips);
        cycles_each /= likely_trips;
    }
    let b = &mut *copier.to;
    let fractions_each = b.i64((cycles_each * f64::from(1 << FRACTION_BITS)).ceil() as i64);
    let fractions = b.capped_product(points, fractions_each);
    b.with(Op::ShrU, fractions, FRACTION_BITS)
}

fn return_failure(b: &mut Builder, status: Value) {
    let is_fine = b.with(Op::Cmp(IntCond::Eq), status, 0);
    b.branch(is_fine, true, |b, is_fine| {
        if !is_fine {
            b.push(Kind::Return, &[status], [], Vec::new());
        }
        Values::new()
    });
}
