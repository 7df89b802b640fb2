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
mod search;
mod steps;
mod transform;

use std::hash::BuildHasher;

pub(super) use apply::{Applied, Argument, Delivery, SCRATCH_ALIGNMENT, result_offsets};
pub(super) use cost::Cost;
pub(super) use legality::Obstacle;
pub(super) use search::{Outcome, Reason};
pub(super) use steps::{PackLevel, Step};

use super::cpu::Cpu;
use super::kernel::{Guard, Kernel};
use super::nest::{Loop, Mode, Node, all_loops};

#[derive(Clone, Copy)]
pub(super) struct Settings<'c> {
    pub cpu: &'c Cpu,
    pub may_call: bool,
    /// With this, each kernel gets a random legal schedule.
    pub seed: Option<u64>,
}

pub(super) struct Scheduled {
    pub outcome: Outcome,
    /// `None` if there is nothing to change, so that the source's own loops run.
    pub code: Option<Code>,
}

pub(super) struct Code {
    /// As the schedule has left it.
    pub kernel: Kernel,
    pub guards: Vec<Guard>,
    pub cost: Option<Cost>,
    pub applied: Applied,
}

pub(super) fn schedule(kernel: &Kernel, settings: &Settings) -> Scheduled {
    let cpu = settings.cpu;
    let seed = settings.seed.map(|seed| rustc_hash::FxBuildHasher.hash_one((seed, kernel)));
    let outcome = match seed {
        Some(seed) => search::random_schedule(kernel, cpu, seed),
        None => search::search(kernel, cpu),
    };
    if outcome.schedule.0.is_empty() && !kernel.is_rewritten {
        return Scheduled { outcome, code: None };
    }
    let verdict = legality::check(kernel, &outcome.schedule);
    debug_assert!(verdict.is_ok(), "the search chose an illegal schedule for\n{kernel}");
    let guards = match verdict {
        Ok(guards) => guards,
        Err(obstacle) => {
            return Scheduled {
                outcome: Outcome { reasons: vec![Reason::Illegal(obstacle)], ..Outcome::default() },
                code: None,
            };
        }
    };

    let mut kernel = kernel.clone();
    outcome.schedule.0.iter().for_each(|step| transform::transform(&mut kernel, step));
    kernel.drop_dead_stores();
    let cost = cost::of_kernel(&kernel, cpu);
    let repays_call = seed.map_or_else(|| repays_call(&kernel, cost, cpu), |seed| seed % 3 > 0);
    let is_called = settings.may_call && repays_call && apply::can_be_called(&kernel);
    let applied = apply::apply(&mut kernel, &guards, cpu, if is_called { Delivery::Call } else { Delivery::Inline });
    Scheduled { outcome, code: Some(Code { kernel, guards, cost, applied }) }
}

fn repays_call(kernel: &Kernel, cost: Option<Cost>, cpu: &Cpu) -> bool {
    // A single loop of unknown length inside another, such as the row of a sparse matrix, is often short.
    let may_be_short = |nest: &Loop| nest.is_innermost() && nest.axis.trips(&kernel.terms).is_none();
    let is_short = kernel.is_repeated && all_loops(&kernel.body).filter(|nest| nest.tile().is_some()).all(may_be_short);
    let has_tiles = all_loops(&kernel.body).any(|nest| matches!(nest.mode, Mode::Tiled(_)));
    let is_deep = kernel.body.iter().filter_map(Node::as_loop).flat_map(Loop::inner_loops).any(|it| !it.is_innermost());
    has_tiles && (is_deep || !is_short) && cost.is_none_or(|cost| cost.cycles >= cpu.costs.cycles_worth_a_call)
}
