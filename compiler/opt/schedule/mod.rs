//! From a kernel to its code, in four parts that share nothing but the kernel and the schedule, which are values.
//!
//! | Part | Takes | Gives |
//! |---|---|---|
//! | `legality` | a kernel and a schedule | the guards that it needs, or an obstacle |
//! | `cost` | a nest, a register tile and a CPU | cycles and instructions |
//! | `search` | a kernel and a CPU | a schedule |
//! | `transform`, `apply` | a kernel and a legal schedule | `lir` |

mod apply;
mod cost;
mod emit;
mod legality;
mod scratch;
mod search;
mod steps;
mod tasks;
mod transform;

use std::hash::BuildHasher;

pub(super) use apply::{Applied, Argument, Delivery};
pub(super) use cost::Cost;
pub(super) use emit::Failure;
pub(super) use legality::Obstacle;
pub(super) use scratch::{SCRATCH_ALIGNMENT, scratch_offsets};
pub(super) use search::{Outcome, Reason};
pub(super) use steps::{PackLevel, Step};

use super::cpu::{Cpu, Cpus};
use super::kernel::{Guard, Kernel};
use super::nest::{Loop, Mode, Node, accesses, all_loops};
use super::scalar::is_inlined;
use crate::lir::{Level, MathFn, Op};

#[derive(Clone, Copy)]
pub(super) struct Settings<'c> {
    pub cpus: &'c Cpus,
    pub may_call: bool,
    /// With this, each kernel gets a random legal schedule.
    pub seed: Option<u64>,
}

pub(super) struct Scheduled {
    /// Widest first. Which one runs is chosen at run time.
    pub variants: Vec<Variant>,
    /// What keeps it from the wide back end, if it is large enough for that.
    pub narrow_because: Option<NotWide>,
    /// `None` if there is nothing to change, so that the source's own loops run.
    pub code: Option<Applied>,
}

/// A kernel with its schedule for one CPU.
pub(super) struct Variant {
    pub cpu: Cpu,
    pub outcome: Outcome,
    /// As the schedule has left it.
    pub kernel: Kernel,
    pub guards: Vec<Guard>,
    pub cost: Option<Cost>,
}

/// What the wide back end lacks.
#[derive(Clone, Copy)]
pub(super) enum NotWide {
    Call(MathFn),
    LongInteger,
}

pub(super) fn schedule(kernel: &Kernel, settings: &Settings) -> Scheduled {
    let seed = settings.seed.map(|seed| rustc_hash::FxBuildHasher.hash_one((seed, kernel)));
    let planner = Planner { kernel, seed, is_alone: settings.cpus.fallback.is_none() };
    let may_call = settings.may_call;
    let may_be_wide = may_call && !settings.cpus.wide.is_empty() && planner.may_repay_call(&settings.cpus.narrow);
    let narrow_because = may_be_wide.then(|| obstacle_to_wide(kernel)).flatten();
    if may_be_wide
        && narrow_because.is_none()
        && let Some(mut variants) = planner.wide_variants(settings.cpus)
    {
        let code = Some(apply::apply(&mut variants, Delivery::Call));
        return Scheduled { variants, narrow_because, code };
    }
    let narrow = Cpu { has_threads: may_call && settings.cpus.narrow.has_threads, ..settings.cpus.narrow };
    let mut variants = vec![Planner { is_alone: true, ..planner }.variant(&narrow, None)];
    let delivery = if may_call && planner.repays_call(&variants[0]) { Delivery::Call } else { Delivery::Inline };
    let code = variants[0].is_worth_having().then(|| apply::apply(&mut variants, delivery));
    Scheduled { variants, narrow_because, code }
}

#[derive(Clone, Copy)]
struct Planner<'k> {
    kernel: &'k Kernel,
    seed: Option<u64>,
    /// Whether the kernel gets only one variant.
    is_alone: bool,
}

impl Planner<'_> {
    /// `None` if Cranelift's vectors serve as well.
    fn wide_variants(&self, cpus: &Cpus) -> Option<Vec<Variant>> {
        let mut variants: Vec<Variant> = Vec::new();
        // Only dot products of integers need a variant for VNNI.
        let terms = &self.kernel.terms;
        let has_quads = terms.all().any(|term| matches!(terms.applied(term), Some((Op::MulQuads, _))));
        let is_needed = |cpu: &&Cpu| self.is_alone || has_quads || cpu.level != Some(Level::Avx512Vnni);
        for cpu in cpus.wide.iter().filter(is_needed) {
            let variant = self.variant(cpu, variants.first());
            let gains = variant.has_vectors() || self.is_alone;
            if variants.is_empty()
                && !(gains && self.repays_call(&variant) && variant.is_leaf() && variant.is_worth_having())
            {
                return None;
            }
            variants.push(variant);
        }
        variants.extend(cpus.fallback.map(|cpu| self.variant(&cpu, variants.first())));
        Some(variants)
    }

    /// It packs constants as the `leader` does, if it can, so that they are stored once.
    fn variant(&self, cpu: &Cpu, leader: Option<&Variant>) -> Variant {
        let shared = leader.map(|leader| &leader.outcome.packed[..]);
        let cpu = Cpu { shares_constants: !self.is_alone, ..*cpu };
        let mut outcome = match self.seed {
            Some(seed) => search::random_schedule(self.kernel, &cpu, seed),
            None => search::search(self.kernel, &cpu, shared),
        };
        let (mut kernel, guards) = legality::check(self.kernel, &outcome.schedule).unwrap_or_else(|obstacle| {
            debug_assert!(false, "the search chose an illegal schedule for\n{}", self.kernel);
            outcome = Outcome { reasons: vec![Reason::Illegal(obstacle)], ..Outcome::default() };
            (self.kernel.clone(), self.kernel.assumptions.guards(&self.kernel.scope()))
        });
        kernel.drop_dead_stores();
        Variant { cpu, outcome, cost: cost::of_kernel(&kernel, &cpu), kernel, guards }
    }

    /// A quick test that spares small nests a search for wide vectors.
    fn may_repay_call(&self, cpu: &Cpu) -> bool {
        let has_unknown_trips = all_loops(&self.kernel.body).any(|nest| nest.axis.trips(&self.kernel.terms).is_none());
        self.seed.is_some()
            || has_unknown_trips
            || cost::of_kernel(self.kernel, cpu).is_none_or(|cost| cost.cycles >= cpu.costs.cycles_worth_a_call)
    }

    fn repays_call(&self, variant: &Variant) -> bool {
        if !variant.kernel.parallel.is_empty() {
            return true;
        }
        if let Some(seed) = self.seed {
            return seed % 4 > 0;
        }
        let kernel = &variant.kernel;
        // A single loop of unknown length inside another, such as the row of a sparse matrix, is often short.
        let may_be_short = |nest: &Loop| nest.is_innermost() && nest.axis.trips(&kernel.terms).is_none();
        let is_short =
            kernel.is_repeated && all_loops(&kernel.body).filter(|nest| nest.tile().is_some()).all(may_be_short);
        let has_tiles = all_loops(&kernel.body).any(|nest| matches!(nest.mode, Mode::Tiled(_)));
        let is_deep =
            kernel.body.iter().filter_map(Node::as_loop).flat_map(Loop::inner_loops).any(|it| !it.is_innermost());
        let may_be_long = all_loops(&kernel.body).any(|nest| nest.axis.widest_span(&kernel.terms).is_none());
        let is_wide = variant.cpu.level.is_some();
        // Copied in, it would have narrower vectors.
        let worth = variant.cpu.costs.cycles_worth_a_call / if is_wide { 8.0 } else { 1.0 };
        (has_tiles || is_wide && variant.has_vectors())
            && (is_deep || !is_short)
            && (variant.cost.is_none_or(|cost| cost.cycles >= worth) || is_wide && !kernel.is_repeated && may_be_long)
    }
}

impl Variant {
    fn has_vectors(&self) -> bool {
        let is_vectorized = self.outcome.schedule.0.iter().any(|step| matches!(step, Step::Vectorize { .. }));
        let terms = &self.kernel.terms;
        let mut masks = accesses(&self.kernel.body).filter_map(|memory| memory.predicate);
        is_vectorized
            || terms.types().any(|ty| ty.is_vector() && ty.bytes() > 16)
            || masks.any(|mask| terms.ty(mask).is_vector())
    }

    fn is_leaf(&self) -> bool {
        all_loops(&self.kernel.body).all(|nest| nest.mode != Mode::Library)
    }

    /// Whether it beats the source's own loops. Without vectors, those skip more work by their branches.
    fn is_worth_having(&self) -> bool {
        let has_predicates = accesses(&self.kernel.body).any(|memory| memory.predicate.is_some());
        let has_steps = !self.outcome.schedule.0.is_empty();
        !self.kernel.parallel.is_empty()
            || self.cpu.level.is_some() && self.has_vectors()
            || (has_steps || self.kernel.is_rewritten) && (!has_predicates || self.has_vectors())
    }
}

fn obstacle_to_wide(kernel: &Kernel) -> Option<NotWide> {
    let terms = &kernel.terms;
    terms.all().find_map(|term| match terms.applied(term) {
        Some((op @ Op::Math(function), _)) if !is_inlined(op, terms.ty(term).scalar) => Some(NotWide::Call(function)),
        _ => (terms.ty(term).scalar.bytes() > 8).then_some(NotWide::LongInteger),
    })
}
