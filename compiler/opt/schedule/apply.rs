//! Makes a function of each variant of a kernel, and works out what their callers have to do.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Variant;
use super::emit::{Failure, Inputs, emit};
use super::scratch::{ScratchLayout, scratch_offsets};
use super::tasks::{self, Tasks};
use crate::lir::{Access, Builder, Function, Scalar, Signature, Symbol, Type, Value};
use crate::opt::cpu::Cpu;
use crate::opt::kernel::{Guard, Kernel, Packing};
use crate::opt::nest::{Node, all_nodes};
use crate::opt::scalar;

/// How a kernel's code gets into its callers.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Delivery {
    /// The function is copied in. It gives the results, and its checks stop the program.
    Inline,
    /// The function is called. At the start of its scratch memory it finds the values that no parameter can hold, and
    /// leaves the results. It gives a status if it has checks.
    Call,
}

pub(crate) struct Applied {
    /// One for each variant. All have the same parameters.
    pub functions: Vec<Function>,
    /// Likewise.
    pub prologues: Vec<Prologue>,
    /// Likewise. Where there are tasks, their driver takes the place of the function.
    pub tasks: Vec<Option<Tasks>>,
    pub delivery: Delivery,
    /// One for each parameter.
    pub arguments: Vec<Argument>,
    /// The positions of the captured values that go through the scratch memory.
    pub in_scratch: Vec<usize>,
    pub failures: Vec<Failure>,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Argument {
    /// By its position among the kernel's.
    Captured(usize),
    PackedConstant(Packing),
    Scratch,
}

/// What a caller computes first, as terms of the captured values.
pub(crate) struct Prologue {
    /// Whether all guards hold.
    pub holds: Value,
    pub scratch_bytes: Value,
}

/// Whether a call can pass such a value in a register or a stack word, on every target.
fn suits_parameter(ty: Type) -> bool {
    const PLAIN: [Scalar; 7] =
        [Scalar::BOOL, Scalar::I8, Scalar::I16, Scalar::I32, Scalar::I64, Scalar::F32, Scalar::F64];
    !ty.is_vector() && PLAIN.contains(&ty.scalar)
}

/// The prologues are added to the terms of the variants.
pub(super) fn apply(variants: &mut [Variant], delivery: Delivery) -> Applied {
    let first = &variants[0].kernel;
    let is_passed = |&at: &usize| delivery == Delivery::Inline || suits_parameter(first.terms.ty(first.captured[at]));
    let (passed, mut in_scratch): (Vec<_>, Vec<_>) = (0..first.captured.len()).partition(is_passed);
    let mut arguments: Vec<_> = passed.into_iter().map(Argument::Captured).collect();
    for constant in variants.iter().flat_map(|variant| &variant.kernel.packed_constants) {
        let argument = Argument::PackedConstant(constant.packing.clone());
        arguments.extend(Some(argument).filter(|argument| !arguments.contains(argument)));
    }
    arguments.push(Argument::Scratch);
    let failures = if delivery == Delivery::Call { failures_of(first) } else { Vec::new() };

    let interface = Interface { delivery, arguments: &arguments, in_scratch: &in_scratch, failures: &failures };
    let (mut functions, mut prologues, mut tasks) = (Vec::new(), Vec::new(), Vec::new());
    for Variant { cpu, kernel, guards, .. } in variants {
        let layout = ScratchLayout::of(kernel, (delivery == Delivery::Call).then_some(&in_scratch));
        let function = build(kernel, cpu, &layout, &interface);
        functions.push(scalar::finish(&function, cpu, scalar::Runs::Often).unwrap_or(function));
        prologues.push(prologue(kernel, guards, layout.bytes));
        tasks.push((!kernel.parallel.is_empty()).then(|| tasks::build(kernel, cpu, &layout, &failures)));
    }
    drop_unused_params(&mut functions, &mut arguments);
    if !arguments.contains(&Argument::Scratch) {
        in_scratch.clear();
    }
    Applied { functions, prologues, tasks, delivery, arguments, in_scratch, failures }
}

fn failures_of(kernel: &Kernel) -> Vec<Failure> {
    let mut failures = Vec::new();
    for node in all_nodes(&kernel.body) {
        if let Node::Check(check) = node {
            let failure = Failure { format: check.format.clone(), printed: check.printed.len() };
            failures.extend(Some(failure).filter(|failure| !failures.contains(failure)));
        }
    }
    failures
}

/// What the variants of a kernel have in common.
struct Interface<'i> {
    delivery: Delivery,
    arguments: &'i [Argument],
    in_scratch: &'i [usize],
    failures: &'i [Failure],
}

/// Adds the parameters. Gives the values of the variables that come from the caller, and the scratch memory.
fn receive(
    b: &mut Builder,
    kernel: &Kernel,
    arguments: &[Argument],
    in_scratch: &[usize],
) -> (FxHashMap<Value, Value>, Option<Value>) {
    let (mut variables, mut scratch) = (FxHashMap::default(), None);
    for argument in arguments {
        let captured = if let Argument::Captured(number) = argument { Some(kernel.captured[*number]) } else { None };
        let param = b.param(0, captured.map_or(Type::I64, |variable| kernel.terms.ty(variable)));
        match argument {
            Argument::Captured(_) => variables.extend(captured.map(|variable| (variable, param))),
            Argument::PackedConstant(packing) => {
                let own = kernel.packed_constants.iter().filter(|constant| constant.packing == *packing);
                variables.extend(own.map(|constant| (constant.base, param)));
            }
            Argument::Scratch => scratch = Some(param),
        }
    }
    let stored = in_scratch.iter().map(|&at| kernel.captured[at]);
    for (variable, (ty, offset)) in stored.clone().zip(scratch_offsets(stored.map(|it| kernel.terms.ty(it)))) {
        variables.extend(scratch.map(|scratch| (variable, b.load(ty, Access::raw(scratch, offset)))));
    }
    (variables, scratch)
}

impl Applied {
    /// The function that takes the place of a variant's, whose tasks have become these `symbols`.
    pub fn driver(&self, number: usize, kernel: &Kernel, symbols: &[Symbol], always_shares: bool) -> Option<Function> {
        let tasks = self.tasks[number].as_ref()?;
        let mut b = Builder::new(kernel.body[0].place());
        let (variables, scratch) = receive(&mut b, kernel, &self.arguments, &self.in_scratch);
        let gives_status = !self.failures.is_empty();
        tasks.drive(&mut b, kernel, symbols, tasks::Arguments { variables, scratch, gives_status, always_shares });
        let status = gives_status.then(|| b.zero(Type::I32));
        Some(b.finish(self.functions[number].signature.clone(), status.as_slice()))
    }
}

fn build(kernel: &Kernel, cpu: &Cpu, layout: &ScratchLayout, interface: &Interface) -> Function {
    let mut b = Builder::new(kernel.body.first().map(Node::place).unwrap_or_default());
    let (mut variables, scratch) = receive(&mut b, kernel, interface.arguments, interface.in_scratch);
    let scratch = scratch.expect("no parameter has been dropped yet");
    layout.add_panels(&mut b, kernel, scratch, &mut variables);

    let is_called = interface.delivery == Delivery::Call;
    let (report, failures) = (is_called.then_some(scratch), interface.failures);
    let mut results =
        emit(&mut b, kernel, cpu, Inputs { variables, nodes: &kernel.body, share: None, report, failures });
    if is_called {
        for ((_, offset), result) in scratch_offsets(b.types_of(&results)).zip(std::mem::take(&mut results)) {
            b.store(result, Access::raw(scratch, offset));
        }
        results.extend((!interface.failures.is_empty()).then(|| b.zero(Type::I32)));
    }
    b.finish(Arc::default(), &results)
}

/// Gives the functions their signature too.
fn drop_unused_params(functions: &mut [Function], arguments: &mut Vec<Argument>) {
    let mut is_used = vec![false; arguments.len()];
    for Function { values, body, .. } in &*functions {
        let mut used: FxHashSet<_> = body.yields.iter().copied().collect();
        body.stmts.iter().for_each(|stmt| stmt.each_use(values, &mut |value| _ = used.insert(value)));
        is_used.iter_mut().zip(&body.params).for_each(|(is_used, param)| *is_used |= used.contains(param));
    }
    for Function { values, body, signature } in functions {
        body.params =
            body.params.iter().zip(&is_used).filter(|(_, is_used)| **is_used).map(|(&param, _)| param).collect();
        let types = |list: &[Value]| list.iter().map(|&value| values.ty(value)).collect::<Vec<_>>();
        *signature = Arc::new(Signature::new(types(&body.params), types(&body.yields)));
    }
    let mut is_used = is_used.into_iter();
    arguments.retain(|_| is_used.next() == Some(true));
}

fn prologue(kernel: &mut Kernel, guards: &[Guard], scratch_bytes: Value) -> Prologue {
    let terms = &mut kernel.terms;
    let mut holds = terms.bool(true);
    for guard in guards {
        let condition = guard.condition(terms, scratch_bytes);
        holds = terms.and(holds, condition);
    }
    Prologue { holds, scratch_bytes }
}
