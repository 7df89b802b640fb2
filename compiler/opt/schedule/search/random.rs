//! Random legal schedules, with which tests reach what the search would never choose.

use fastrand::Rng;

use super::draft::{Draft, Outcome};
use super::search;
use crate::lir::Value;
use crate::opt::cpu::Cpu;
use crate::opt::kernel::Kernel;
use crate::opt::nest::{Loop, Node, all_loops, all_nodes};
use crate::opt::schedule::steps::{PackLevel, Step};

/// How many iterations may go through a body together, which keeps the code small.
const MOST_INSTANCES: usize = 12;

/// One in four is the search's choice for a CPU with other vectors and smaller caches.
pub(crate) fn random_schedule(kernel: &Kernel, cpu: &Cpu, seed: u64) -> Outcome {
    let mut rng = Rng::with_seed(seed);
    if rng.u8(..4) == 0 {
        let l2_bytes = 1 << rng.u8(10..16);
        let other = Cpu { vector_bytes: 8 << rng.u8(..4), l1_bytes: l2_bytes / 8, l2_bytes, ..*cpu };
        return search(kernel, &other, None);
    }
    let mut chooser = RandomSteps { draft: Draft::new(kernel), rng, instances: 1 };
    chooser.try_some(12, RandomSteps::restructuring);
    chooser.try_some(6, RandomSteps::registers);
    chooser.try_some(8, RandomSteps::mode);
    chooser.try_some(6, RandomSteps::pack);
    // Any kind of step may come late, to meet the modes and the panels.
    for propose in [RandomSteps::restructuring, RandomSteps::registers, RandomSteps::mode] {
        chooser.try_some(2, propose);
    }
    if cpu.has_threads {
        chooser.try_some(8, RandomSteps::parallel);
    }
    chooser.draft.outcome
}

struct RandomSteps {
    draft: Draft,
    rng: Rng,
    instances: usize,
}

impl RandomSteps {
    /// Most proposals are illegal, and are dropped.
    fn try_some(&mut self, most: usize, propose: fn(&mut Self) -> Option<Step>) {
        for _ in 0..self.rng.usize(..=most) {
            let Some(step) = propose(self) else { continue };
            let copies = match step {
                Step::Vectorize { vectors: copies, .. }
                | Step::Jam { rows: copies, .. }
                | Step::Unroll { times: copies, .. } => copies,
                _ => 1,
            };
            if self.instances * copies <= MOST_INSTANCES && self.draft.attempt(|draft| draft.take(step)).is_ok() {
                self.instances *= copies;
            }
        }
    }

    fn any_loop(&mut self) -> Option<Value> {
        self.rng.choice(all_loops(&self.draft.preview.body).map(Loop::counter).collect::<Vec<_>>())
    }

    fn restructuring(&mut self) -> Option<Step> {
        let axis = self.any_loop()?;
        let (located, rng) = (self.draft.locate(axis), &mut self.rng);
        Some(match rng.u8(..10) {
            0 | 1 => Step::Split { axis, size: rng.i64(2..20) },
            2 => Step::Peel { axis },
            3 => Step::Distribute { axis, cut: rng.usize(..=located.nest.body.len()) },
            4 => Step::Coalesce { axis },
            5 => Step::Skew { axis, outer: rng.choice(&located.around)?.counter(), factor: rng.i64(-2..=2) },
            6 | 7 => Step::ComputeAt { producer: axis, level: located.following.first()?.as_loop()?.counter() },
            _ => {
                let mut axes: Vec<_> = located.nest.chain().into_iter().map(Loop::counter).collect();
                axes.truncate(rng.usize(2..6));
                rng.shuffle(&mut axes);
                Step::Reorder { axes }
            }
        })
    }

    fn registers(&mut self) -> Option<Step> {
        let axis = self.any_loop()?;
        Some(if self.rng.u8(..4) == 0 { Step::CarryStore { axis } } else { Step::Promote { axis } })
    }

    fn mode(&mut self) -> Option<Step> {
        let (axis, rng) = (self.any_loop()?, &mut self.rng);
        Some(match rng.u8(..8) {
            0..4 => {
                let lanes = rng.choice([2, 3, 4, 4, 8, 8, 16, 16, 32])?;
                Step::Vectorize { axis, lanes, vectors: rng.usize(1..=3), masks_rest: rng.bool() }
            }
            4 | 5 => Step::Jam { axis, rows: rng.usize(2..=4) },
            6 => Step::Unroll { axis, times: rng.usize(2..=4) },
            _ => Step::CallLibrary { axis },
        })
    }

    fn pack(&mut self) -> Option<Step> {
        let (kernel, rng) = (&self.draft.preview, &mut self.rng);
        let load = rng.choice(all_nodes(&kernel.body).filter_map(Node::as_load).collect::<Vec<_>>())?.value;
        let (_, around) = kernel.locate_load(load)?;
        let along = rng.choice(around.iter().filter(|nest| nest.tile().is_some()).collect::<Vec<_>>())?;
        let columns = rng.choice([along.tile()?.width(), along.tile()?.lanes, 16])?;
        let before = rng.choice(&around)?.counter();
        let levels = [PackLevel::CompileTime { columns }, PackLevel::EachTile, PackLevel::Before(before)];
        let (along, level) = (along.counter(), rng.choice(levels)?);
        Some(if rng.u8(..4) == 0 { Step::Prefetch { load, along } } else { Step::Pack { load, along, level } })
    }

    fn parallel(&mut self) -> Option<Step> {
        let innermost = self.any_loop()?;
        let around = self.draft.locate(innermost).around.into_iter().map(Loop::counter);
        Some(Step::Parallel { axes: around.filter(|_| self.rng.bool()).chain([innermost]).collect() })
    }
}
