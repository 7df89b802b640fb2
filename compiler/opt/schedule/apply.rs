//! Makes a function of a kernel and a legal schedule, and works out what its callers have to do.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::emit::{Failure, Inputs, emit};
use crate::lir::{Access, Builder, Function, Op, Scalar, Signature, Type, Value, Values};
use crate::opt::cpu::Cpu;
use crate::opt::kernel::{Guard, Kernel, Parallel};
use crate::opt::nest::{Node, all_nodes};

/// Panels start at cache lines.
pub(crate) const SCRATCH_ALIGNMENT: u32 = 64;

/// How a kernel's code gets into its callers.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Delivery {
    /// The function is copied in. It gives the results, and its checks stop the program.
    Inline,
    /// The function is called. It leaves the results at the start of its scratch memory, and gives a status if it has
    /// checks.
    Call,
}

pub(crate) struct Applied {
    pub function: Function,
    pub delivery: Delivery,
    /// One for each of the function's parameters.
    pub arguments: Vec<Argument>,
    pub failures: Vec<Failure>,
    pub prologue: Prologue,
}

#[derive(Clone, Copy)]
pub(crate) enum Argument {
    /// By its position among the kernel's.
    Captured(usize),
    /// Likewise.
    PackedConstant(usize),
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

/// Where a called kernel leaves its results, in bytes from the start of its scratch memory.
pub(crate) fn result_offsets(types: impl IntoIterator<Item = Type>) -> impl Iterator<Item = (Type, i32)> {
    types.into_iter().scan(0, |end, ty| Some((ty, std::mem::replace(end, *end + ty.bytes() as i32))))
}

/// Whether a call can pass the captured values in registers and stack words, on every target.
pub(super) fn can_be_called(kernel: &Kernel) -> bool {
    const PLAIN: [Scalar; 7] =
        [Scalar::BOOL, Scalar::I8, Scalar::I16, Scalar::I32, Scalar::I64, Scalar::F32, Scalar::F64];
    kernel.captured.iter().map(|&value| kernel.terms.ty(value)).all(|ty| !ty.is_vector() && PLAIN.contains(&ty.scalar))
}

/// The steps of the schedule have been taken on `kernel`. The prologue is added to its terms.
pub(super) fn apply(kernel: &mut Kernel, guards: &[Guard], cpu: &Cpu, delivery: Delivery) -> Applied {
    let mut b = Builder::new(kernel.body.first().map(Node::place).unwrap_or_default());
    let mut arguments = Vec::new();
    let mut param = |b: &mut Builder, argument, ty| {
        arguments.push(argument);
        b.param(0, ty)
    };
    let mut variables = FxHashMap::default();
    for (number, &variable) in kernel.captured.iter().enumerate() {
        variables.insert(variable, param(&mut b, Argument::Captured(number), kernel.terms.ty(variable)));
    }
    for (number, constant) in kernel.packed_constants.iter().enumerate() {
        variables.insert(constant.base, param(&mut b, Argument::PackedConstant(number), Type::POINTER));
    }
    let range =
        kernel.parallel.map(|_| [Argument::RangeStart, Argument::RangeEnd].map(|end| param(&mut b, end, Type::I64)));
    let scratch = param(&mut b, Argument::Scratch, Type::POINTER);

    let layout = ScratchLayout::of(kernel, delivery);
    let mut copier = crate::opt::nest::Copier::new(&kernel.terms, &mut b);
    variables.iter().for_each(|(&variable, &param)| copier.bind(variable, param));
    for (panel, &offset) in kernel.panels.iter().zip(&layout.panel_offsets) {
        let offset = copier.copy(offset);
        variables.insert(panel.base, copier.to.offset(scratch, offset));
    }

    let report = (delivery == Delivery::Call).then_some(scratch);
    let emitted = emit(&mut b, kernel, cpu, Inputs { variables, range, report });
    let mut results = emitted.results;
    if delivery == Delivery::Call {
        let offsets = result_offsets(b.types_of(&results));
        std::mem::take(&mut results)
            .into_iter()
            .zip(offsets)
            .for_each(|(result, (_, offset))| b.store(result, Access::raw(scratch, offset)));
        results.extend((!emitted.failures.is_empty()).then(|| b.zero(Type::I32)));
    }
    let function = without_unused_params(b, &results, &mut arguments);
    let prologue = prologue(kernel, guards, layout.bytes);
    Applied { function, delivery, arguments, failures: emitted.failures, prologue }
}

/// First what a called kernel hands back, then the panels. All are terms.
struct ScratchLayout {
    panel_offsets: Vec<Value>,
    bytes: Value,
}

impl ScratchLayout {
    fn of(kernel: &mut Kernel, delivery: Delivery) -> Self {
        let results: u32 = kernel.results.iter().map(|&result| kernel.terms.ty(result).bytes()).sum();
        let printed = |node: &Node| if let Node::Check(check) = node { 8 * check.printed.len() as u32 } else { 0 };
        let handed_back = all_nodes(&kernel.body).map(printed).fold(results, u32::max);
        let terms = &mut kernel.terms;
        let mut bytes = terms.i64(if delivery == Delivery::Call { handed_back.into() } else { 0 });
        let mut panel_offsets = Vec::new();
        for panel in &kernel.panels {
            let offset = terms.align_up(bytes, SCRATCH_ALIGNMENT);
            panel_offsets.push(offset);
            bytes = terms.add(offset, panel.bytes);
        }
        Self { panel_offsets, bytes }
    }
}

fn without_unused_params(b: Builder, results: &[Value], arguments: &mut Vec<Argument>) -> Function {
    let mut function = b.finish(Arc::default(), results);
    let mut used: FxHashSet<_> = function.body.yields.iter().copied().collect();
    function.body.stmts.iter().for_each(|stmt| stmt.each_use(&function.values, &mut |value| _ = used.insert(value)));
    let params = function.body.params.iter().copied().zip(arguments.iter().copied());
    let kept: (Values, Vec<_>) = params.filter(|(param, _)| used.contains(param)).unzip();
    (function.body.params, *arguments) = kept;
    let types = |values: &[Value]| values.iter().map(|&value| function.values.ty(value)).collect::<Vec<_>>();
    function.signature = Arc::new(Signature::new(types(&function.body.params), types(&function.body.yields)));
    function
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
