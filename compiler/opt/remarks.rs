//! Tells users what was done with each loop nest, or why nothing was. All of it is derived, and decides nothing.

use std::fmt::Write;

use indexmap::IndexSet;

use super::form::{Blocker, Refusal, Rewrite};
use super::kernel::{Guard, Kernel};
use super::nest::Dependence;
use super::nest::reductions::Recurrence;
use super::schedule::{Delivery, NotWide, Obstacle, PackLevel, Reason, Scheduled, Step, Variant};
use crate::diagnostics::{Lines, Place, join};
use crate::lir::{Program, Symbol};

pub(crate) struct Remark {
    pub place: Place,
    pub text: String,
}

pub(super) fn on_refusal(refusal: &Refusal, program: &Program, lines: &Lines) -> Remark {
    let at = |place: &Place| format!("in line {}", lines.locate(*place).0);
    let cause = match &refusal.blocker {
        Blocker::Call(Some(Symbol::Item(item)), place) => {
            format!("it calls `@{}` {}, which is not inlined", program.items[*item].name.escape_debug(), at(place))
        }
        Blocker::Call(Some(Symbol::Import(name)), place) => {
            format!("it calls `@{}` {}", name.escape_debug(), at(place))
        }
        Blocker::Call(_, place) => format!("it calls through a pointer {}", at(place)),
        Blocker::Branch(place) => format!("it branches {}", at(place)),
        Blocker::Atomic(place) => format!("it has an atomic access {}", at(place)),
        Blocker::Allocation(place) => format!("it allocates or frees memory {}", at(place)),
        Blocker::BulkCopy(place) => format!("it copies or clears memory in bulk {}", at(place)),
        Blocker::BarePointer(place) => format!("it goes through a bare pointer {}", at(place)),
        Blocker::Size => "it is too large".into(),
        Blocker::ChangingView => "it makes new views as it goes".into(),
        Blocker::TrappingDivision => "a bound or a view needs a division that may trap".into(),
        Blocker::LoadedBound => "a bound adds to a loaded number, and may wrap".into(),
        Blocker::ManyBuffers => "too many of its buffers may overlap".into(),
    };
    Remark { place: refusal.place, text: format!("not a nest: {cause}") }
}

/// `line` gives the line of the source for a place in the kernel that was scheduled, which may be an equal one.
pub(super) fn on_kernel(rewrites: &[Rewrite], scheduled: &Scheduled, line: impl Fn(Place) -> u32) -> String {
    let mut phrases = IndexSet::<String>::new();
    phrases.extend(rewrites.iter().map(|rewrite| match rewrite {
        Rewrite::Interchanged => "interchanged loops".into(),
        Rewrite::Fused => "fused loops".into(),
        Rewrite::EdgesSplit => "split the edges off a loop".into(),
    }));
    let widest = &scheduled.variants[0];
    phrases.extend(widest.outcome.schedule.0.iter().filter(|_| scheduled.code.is_some()).filter_map(step_phrase));
    phrases.extend(widest.outcome.reasons.iter().map(|&reason| format!("not vectorised: {}", cause(reason, &line))));
    let levels = scheduled.variants.iter().filter_map(|variant| Some(variant.cpu.level?.name()));
    phrases.extend(widest.cpu.level.map(|_| format!("compiled for {}", join(levels))));
    phrases.extend(scheduled.narrow_because.map(|obstacle| match obstacle {
        NotWide::Call(function) => format!("no vectors over 128 bits: it calls `{}`", function.0),
        NotWide::LongInteger => "no vectors over 128 bits: it has integers of over 64".into(),
    }));
    let mut guards = widest.guards.iter().filter(|_| scheduled.code.is_some());
    if guards.any(|guard| matches!(guard, Guard::Apart(..) | Guard::OneToOne(_) | Guard::Contiguous(_))) {
        phrases.insert("tested its buffers at run time".into());
    }
    Vec::from_iter(phrases).join("; ")
}

fn step_phrase(step: &Step) -> Option<String> {
    Some(match *step {
        Step::Split { size, .. } => format!("split a loop into strips of {size}"),
        Step::Peel { .. } => "split a loop at the one iteration that others depend on".into(),
        Step::Reorder { .. } => "interchanged loops".into(),
        Step::Skew { .. } => "skewed a loop, for a wavefront".into(),
        Step::ComputeAt { .. } => "let nests take turns, to stay in the cache".into(),
        Step::Promote { .. } => "kept cells in registers".into(),
        Step::CarryStore { .. } => "passed a stored value on in a register".into(),
        Step::Vectorize { lanes, vectors: 1, .. } => format!("vectorised with vectors of {lanes}"),
        Step::Vectorize { lanes, vectors, .. } => format!("vectorised with {vectors} vectors of {lanes}"),
        Step::Jam { rows, .. } => format!("ran {rows} rows side by side"),
        Step::Unroll { times, .. } => format!("unrolled a loop {times} times"),
        Step::CallLibrary { .. } => "called memcpy or memset".into(),
        Step::Pack { level: PackLevel::CompileTime { .. }, .. } => "packed a constant at compile time".into(),
        Step::Pack { .. } => "packed panels".into(),
        Step::Prefetch { .. } => "prefetched".into(),
        Step::Parallel { .. } => "shared among threads".into(),
        Step::Distribute { .. } | Step::Coalesce { .. } => return None,
    })
}

fn cause(reason: Reason, line: impl Fn(Place) -> u32) -> String {
    match reason {
        Reason::Illegal(Obstacle::Dependence(Dependence { source, source_writes, sink, sink_writes })) => {
            let [earlier, later] = [source_writes, sink_writes].map(|writes| if writes { "store" } else { "load" });
            let (source, sink) = (line(source), line(sink));
            format!("the {later} in line {sink} may meet the cell of an earlier iteration's {earlier} in line {source}")
        }
        Reason::Illegal(Obstacle::Recurrence(Recurrence::Rounding)) => {
            "regrouping its float sum or product would change the rounding, which --fast-math allows".into()
        }
        Reason::Illegal(Obstacle::Recurrence(Recurrence::General)) => {
            "each iteration needs the value of the last".into()
        }
        Reason::Illegal(Obstacle::Strided) => "its step is not one".into(),
        Reason::Illegal(Obstacle::UnevenBounds) => "the bounds of an inner loop would differ between lanes".into(),
        Reason::Illegal(Obstacle::HasVectors) => "it has vectors of its own".into(),
        Reason::Illegal(Obstacle::MayWrap) => {
            "its loops would have to change places, and a loaded bound may wrap".into()
        }
        Reason::Illegal(Obstacle::Check) => "a check stands in the way".into(),
        Reason::Illegal(Obstacle::UnboundedPanel | Obstacle::Inapplicable) => "no tile fits its loops".into(),
        Reason::Call(function) => format!("`{}` would be called for each lane", function.0),
        Reason::Scattered(place) => format!("the access in line {} would go lane by lane", line(place)),
        Reason::Branch(place) => format!("the access in line {} would take a branch for each lane", line(place)),
        Reason::Unprofitable => "it is too short to repay the code".into(),
        Reason::NoVectorUnit => "this CPU has no vectors".into(),
        Reason::TooManyLoops => "it has too many loops".into(),
    }
}

/// For `--emit schedule`.
pub(super) fn listing(name: &str, source_lines: &[u32], kernel: &Kernel, scheduled: &Scheduled) -> String {
    let mut text = format!("{} for line {}\n  nest\n{kernel}", name.escape_debug(), join(source_lines));
    let Some(code) = &scheduled.code else { return text + "  schedule\n    none: the source's loops run\n\n" };
    for Variant { cpu, outcome, kernel, guards, cost } in &scheduled.variants {
        _ = writeln!(text, "  schedule{}", cpu.level.map_or(String::new(), |level| format!(" for {}", level.name())));
        outcome.schedule.0.iter().for_each(|step| _ = writeln!(text, "    {step}"));
        if !guards.is_empty() {
            text += "  guards\n";
            guards.iter().for_each(|guard| _ = writeln!(text, "    {}", guard.text(&kernel.terms)));
        }
        text += if code.delivery == Delivery::Call { "  called" } else { "  copied in" };
        if let Some(cost) = cost {
            _ = write!(text, ", about {:.0} cycles and {:.0} instructions", cost.cycles, cost.instructions);
        }
        _ = write!(text, "\n{kernel}");
    }
    text + "\n"
}
