//! Makes a function of each variant of a kernel, and works out what their callers have to do.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Variant;
use super::emit::{Failure, Inputs, emit};
use crate::lir::{Access, Builder, Function, Op, Scalar, Signature, Type, Value, Values};
use crate::opt::cpu::Cpu;
use crate::opt::kernel::{Guard, Kernel, Packing, Parallel};
use crate::opt::nest::{Copier, Node, all_nodes};
use crate::opt::scalar;

/// Panels start at cache lines.
pub(crate) const SCRATCH_ALIGNMENT: u32 = 64;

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
    RangeStart,
    RangeEnd,
}

/// What a caller computes first, as terms of the captured values.
pub(crate) struct Prologue {
    /// Whether all guards hold.
    pub holds: Value,
    pub scratch_bytes: Value,
    /// The parallel loop's bounds, and how far its counter goes in one range.
    pub ranges: Option<[Value; 3]>,
}

/// Where values lie that go to or come from a called kernel, in bytes from the start of its scratch memory.
pub(crate) fn scratch_offsets(types: impl IntoIterator<Item = Type>) -> impl Iterator<Item = (Type, i32)> {
    types.into_iter().scan(0, |end, ty| Some((ty, std::mem::replace(end, *end + ty.bytes() as i32))))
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
    arguments.extend(first.parallel.iter().flat_map(|_| [Argument::RangeStart, Argument::RangeEnd]));
    arguments.push(Argument::Scratch);
    let failures = if delivery == Delivery::Call { failures_of(first) } else { Vec::new() };

    let interface = Interface { delivery, arguments: &arguments, in_scratch: &in_scratch, failures: &failures };
    let (mut functions, mut prologues) = (Vec::new(), Vec::new());
    for Variant { cpu, kernel, guards, .. } in variants {
        let layout = ScratchLayout::of(kernel, &interface);
        let function = build(kernel, cpu, &layout, &interface);
        functions.push(scalar::finish(&function, cpu, scalar::Runs::Often).unwrap_or(function));
        prologues.push(prologue(kernel, guards, layout.bytes));
    }
    drop_unused_params(&mut functions, &mut arguments);
    if !arguments.contains(&Argument::Scratch) {
        in_scratch.clear();
    }
    Applied { functions, prologues, delivery, arguments, in_scratch, failures }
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

fn build(kernel: &Kernel, cpu: &Cpu, layout: &ScratchLayout, interface: &Interface) -> Function {
    let mut b = Builder::new(kernel.body.first().map(Node::place).unwrap_or_default());
    let (mut variables, mut range, mut scratch) = (FxHashMap::default(), Values::new(), b.i64(0));
    for argument in interface.arguments {
        let captured = if let Argument::Captured(number) = argument { Some(kernel.captured[*number]) } else { None };
        let param = b.param(0, captured.map_or(Type::I64, |variable| kernel.terms.ty(variable)));
        match argument {
            Argument::Captured(_) => variables.extend(captured.map(|variable| (variable, param))),
            Argument::PackedConstant(packing) => {
                let own = kernel.packed_constants.iter().filter(|constant| constant.packing == *packing);
                variables.extend(own.map(|constant| (constant.base, param)));
            }
            Argument::RangeStart | Argument::RangeEnd => range.push(param),
            Argument::Scratch => scratch = param,
        }
    }
    let stored = interface.in_scratch.iter().map(|&at| kernel.captured[at]);
    for (variable, (ty, offset)) in stored.clone().zip(scratch_offsets(stored.map(|it| kernel.terms.ty(it)))) {
        variables.insert(variable, b.load(ty, Access::raw(scratch, offset)));
    }
    let mut copier = Copier::new(&kernel.terms, &mut b);
    variables.iter().for_each(|(&variable, &param)| copier.bind(variable, param));
    for (panel, &offset) in kernel.panels.iter().zip(&layout.panel_offsets) {
        let offset = copier.copy(offset);
        variables.insert(panel.base, copier.to.offset(scratch, offset));
    }

    let is_called = interface.delivery == Delivery::Call;
    let (range, report) = (range[..].try_into().ok(), is_called.then_some(scratch));
    let mut results = emit(&mut b, kernel, cpu, Inputs { variables, range, report, failures: interface.failures });
    if is_called {
        for ((_, offset), result) in scratch_offsets(b.types_of(&results)).zip(std::mem::take(&mut results)) {
            b.store(result, Access::raw(scratch, offset));
        }
        results.extend((!interface.failures.is_empty()).then(|| b.zero(Type::I32)));
    }
    b.finish(Arc::default(), &results)
}

/// First what a called kernel gets or hands back, then the panels. All are terms.
struct ScratchLayout {
    panel_offsets: Vec<Value>,
    bytes: Value,
}

impl ScratchLayout {
    fn of(kernel: &mut Kernel, &Interface { delivery, in_scratch, .. }: &Interface) -> Self {
        let given: u32 = in_scratch.iter().map(|&at| kernel.terms.ty(kernel.captured[at]).bytes()).sum();
        let results: u32 = kernel.results.iter().map(|&result| kernel.terms.ty(result).bytes()).sum();
        let printed = |node: &Node| if let Node::Check(check) = node { 8 * check.printed.len() as u32 } else { 0 };
        let exchanged = all_nodes(&kernel.body).map(printed).fold(results.max(given), u32::max);
        let terms = &mut kernel.terms;
        let mut bytes = terms.i64(if delivery == Delivery::Call { exchanged.into() } else { 0 });
        let mut panel_offsets = Vec::new();
        for panel in &kernel.panels {
            let offset = terms.align_up(bytes, SCRATCH_ALIGNMENT);
            panel_offsets.push(offset);
            bytes = terms.add(offset, panel.bytes);
        }
        Self { panel_offsets, bytes }
    }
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
    let parallel = kernel.parallel.map(|Parallel { axis, grain }| {
        let nest = kernel.locate(axis).expect("the schedule is legal").nest;
        (nest.axis, grain * nest.tile().map_or(1, |tile| tile.width() as i64))
    });
    let terms = &mut kernel.terms;
    let mut holds = terms.bool(true);
    for guard in guards {
        let condition = guard.condition(terms, scratch_bytes);
        holds = terms.and(holds, condition);
    }
    let ranges =
        parallel.map(|(axis, iterations)| [axis.lower, axis.upper, terms.with(Op::Mul, axis.step, iterations)]);
    Prologue { holds, scratch_bytes, ranges }
}
