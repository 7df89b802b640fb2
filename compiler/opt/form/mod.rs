//! Finds the loop nests of a function, forms them, and takes them out as kernels.
//!
//! Forming undoes the accidents of how the source was written: it distributes loops, moves reductions inwards, and
//! fuses neighbours. It leaves the function as it is. `callers` puts the kernels in, once they are scheduled.

mod convert;
mod distribute;
mod edges;
mod extract;
mod fuse;
mod import;
mod interchange;
mod narrow;
mod quads;
mod windows;

pub(super) use convert::Blocker;
pub(super) use extract::{CallSite, Extracted, Rewrite};

use extract::{Extractor, Group};
use import::{FunctionAliasing, Importer};

use super::analysis::Roots;
use super::cpu::Cpu;
use super::kernel::Assumptions;
use super::nest::{Editor, Loop, Node, Scope, cells, has_check, locality, variables_of};
use crate::diagnostics::Place;
use crate::lir::{FEWEST_SHARED_CYCLES, Function, Kind, Stmt, ValueTable};

#[derive(Default)]
pub(super) struct Formed {
    pub kernels: Vec<Extracted>,
    pub refusals: Vec<Refusal>,
}

/// A loop that cannot be a nest. Those inside it may.
pub(super) struct Refusal {
    pub place: Place,
    pub blocker: Blocker,
}

pub(super) fn form(function: &Function, roots: &Roots, cpu: &Cpu) -> Formed {
    let mut former = Former {
        values: &function.values,
        roots,
        cpu,
        importer: Importer::new(&function.values),
        extractor: Extractor::new(function, roots),
        formed: Formed::default(),
    };
    former.block(&function.body.stmts, false);
    former.formed
}

/// Whether the loop can be a nest, and its iterations are then known to be independent.
pub(super) fn is_parallel_nest(function: &Function, roots: &Roots, stmt: &Stmt) -> bool {
    let mut importer = Importer::new(&function.values);
    let Ok(convert::Converted { mut nest, .. }) = convert::convert(&mut importer, stmt) else { return false };
    let assumptions = Assumptions::of(&mut importer.terms, &mut nest.body);
    let aliasing = FunctionAliasing { values: &function.values, roots, origins: &importer.origins };
    let scope = Scope { terms: &importer.terms, aliasing: &aliasing, outer: Default::default() };
    assumptions.are_affordable(&scope) && scope.parallel_depth(&nest) > 0
}

struct Former<'f> {
    values: &'f ValueTable,
    roots: &'f Roots,
    cpu: &'f Cpu,
    importer: Importer<'f>,
    extractor: Extractor<'f>,
    formed: Formed,
}

impl<'f> Former<'f> {
    /// A group runs where its last loop stands, so only what may move in front of its loops can stand between them.
    fn block(&mut self, stmts: &'f [Stmt], is_repeated: bool) {
        let mut group = Group::default();
        for stmt in stmts {
            match stmt.kind {
                Kind::For => match self.group_of(stmt) {
                    Ok(next) if self.cpu.has_threads && self.hides_parallel_nests(&next) => {}
                    Ok(next) => {
                        self.join(&mut group, next, is_repeated);
                        if !stmt.results.is_empty() {
                            self.finish(&mut group, is_repeated);
                        }
                        continue;
                    }
                    Err(blocker) => self.formed.refusals.push(Refusal { place: stmt.place, blocker }),
                },
                // A check in the group may be what keeps a division from trapping.
                Kind::Let if self.is_division(stmt) && has_check(&group.nodes) => {}
                // `callers` puts off a `Free` until after the group.
                Kind::Let | Kind::Alloc { .. } | Kind::Slot { .. } | Kind::Check(_) | Kind::Free => continue,
                _ => {}
            }
            self.finish(&mut group, is_repeated);
            // The loops of a rare arm would not repay their growth.
            let usual_blocks =
                if matches!(stmt.kind, Kind::If { rare: true }) { &stmt.blocks[..1] } else { &stmt.blocks };
            for inner in usual_blocks {
                self.block(&inner.stmts, is_repeated || stmt.may_repeat());
            }
        }
        self.finish(&mut group, is_repeated);
    }

    /// Threads join only at the end of an outermost nest. So a loop of steps in time, around nests that they could
    /// share, stays outside the kernels.
    fn hides_parallel_nests(&mut self, group: &Group) -> bool {
        self.edit(|editor| {
            let scope = editor.scope();
            let is_large = |band: &Loop| {
                let mut trips = band.chain().into_iter().map(|level| level.axis.trips(scope.terms));
                let points = trips.try_fold(1i64, |points, trips| Some(points.saturating_mul(trips?)));
                points.map_or(!band.is_innermost(), |points| points >= FEWEST_SHARED_CYCLES)
            };
            let is_step_in_time = |outer: &Loop| {
                let inside = scope.inside([outer.axis]);
                outer.inner_loops().any(|band| is_large(band) && inside.parallel_depth(band) > 0)
                    && scope.parallel_depth(outer) == 0
            };
            group.nodes.iter().filter_map(Node::as_loop).any(is_step_in_time)
        })
    }

    fn is_division(&self, stmt: &Stmt) -> bool {
        self.values.applied(stmt.results[0]).is_some_and(|(op, _)| op.is_division())
    }

    /// Runs `edit` outside all loops.
    fn edit<T>(&mut self, edit: impl FnOnce(&mut Editor) -> T) -> T {
        let aliasing = FunctionAliasing { values: self.values, roots: self.roots, origins: &self.importer.origins };
        edit(&mut Editor { terms: &mut self.importer.terms, aliasing: &aliasing, outer: Default::default() })
    }

    fn group_of(&mut self, stmt: &'f Stmt) -> Result<Group<'f>, Blocker> {
        let convert::Converted { mut nest, small } = convert::convert(&mut self.importer, stmt)?;
        let results = nest.carried.iter().map(|carried| carried.result).collect();
        self.edit(|editor| {
            let mut assumptions = Assumptions::of(editor.terms, &mut nest.body);
            if !assumptions.are_affordable(&editor.scope()) {
                return Err(Blocker::ManyBuffers);
            }
            assumptions.small = small;
            let mut rewrites = Vec::new();
            let mut pieces = distribute::distribute(editor, nest);
            for piece in &mut pieces {
                if interchange::sink_reductions(editor, piece, &mut assumptions.small) {
                    rewrites.push(Rewrite::Interchanged);
                }
            }
            let mut nodes = pieces.into_iter().map(Node::Loop).collect();
            if fuse::fuse_neighbours(editor, &mut nodes) {
                rewrites.push(Rewrite::Fused);
            }
            Ok(Group { loops: vec![stmt], nodes, results, assumptions, rewrites })
        })
    }

    /// Adds `next` to `group` if it fuses with the group's end or should take turns with it, or else starts anew.
    fn join(&mut self, group: &mut Group<'f>, mut next: Group<'f>, is_repeated: bool) {
        let cpu = self.cpu;
        let is_joined = self.edit(|editor| {
            let earlier: Vec<_> = group.nodes.iter().filter_map(Node::as_loop).collect();
            let (Some(last), Some(Node::Loop(first))) = (earlier.last(), next.nodes.first()) else { return false };
            let fuses = fuse::should_fuse(editor, last, first);
            if !fuses && !locality::should_take_turns(&editor.scope(), cpu, &earlier, first) {
                return false;
            }
            let assumptions = group.assumptions.joined(&next.assumptions);
            if !assumptions.are_affordable(&editor.scope()) {
                return false;
            }
            if fuses && let (Some(Node::Loop(last)), Node::Loop(first)) = (group.nodes.last_mut(), next.nodes.remove(0))
            {
                fuse::fuse(editor, last, first);
                group.rewrites.push(Rewrite::Fused);
            }
            group.assumptions = assumptions;
            group.loops.append(&mut next.loops);
            group.nodes.append(&mut next.nodes);
            group.rewrites.append(&mut next.rewrites);
            true
        });
        if !is_joined {
            self.finish(group, is_repeated);
            *group = next;
        }
    }

    /// Makes a kernel of the group, and empties it.
    fn finish(&mut self, group: &mut Group<'f>, is_repeated: bool) {
        let mut group = std::mem::take(group);
        if !group.loops.is_empty() {
            self.edit(|editor| {
                let varying = variables_of(&group.nodes);
                if edges::split_all(editor, &mut group.nodes, &varying, &mut group.assumptions.small) {
                    group.rewrites.push(Rewrite::EdgesSplit);
                }
                tidy(editor, &mut group.nodes);
            });
            self.formed.kernels.push(self.extractor.extract(&self.importer, group, is_repeated));
        }
    }
}

/// What helps under any schedule. It comes last, since values that pass between statements would hold them together.
fn tidy(editor: &mut Editor, nodes: &mut Vec<Node>) {
    for node in std::mem::take(nodes) {
        let Node::Loop(mut nest) = node else {
            nodes.push(node);
            continue;
        };
        if nest.carried.is_empty() {
            windows::unroll_windows(editor.terms, &mut nest);
        }
        editor.inside(&mut nest, tidy);
        drop_needless_predicates(editor, &mut nest);
        cells::forward_values(editor, &mut nest);
        if nest.is_innermost() {
            narrow::narrow(editor.terms, &mut nest);
        }
        // A kernel starts with a loop, and its results come out of that.
        let has_quads = nest.is_innermost() && !editor.outer.is_empty();
        nodes.extend(if has_quads { quads::in_quads(editor, nest) } else { vec![Node::Loop(nest)] });
    }
}

/// A cell that exists may be read whether or not the source does. A buffer from outside that is only ever read under a
/// condition may be absent, as an optional argument is.
fn drop_needless_predicates(editor: &mut Editor, nest: &mut Loop) {
    let scope = editor.scope().inside([nest.axis]);
    let unconditional = nest.body.iter().filter_map(Node::memory).filter(|memory| memory.predicate.is_none());
    let touched: Vec<_> = unconditional.map(|memory| scope.root(memory)).collect();
    let is_present = |root| {
        touched.contains(&root) || scope.aliasing.is_private(root) || scope.aliasing.constant_bytes(root).is_some()
    };
    for node in &mut nest.body {
        if let Node::Load(load) = node
            && load.predicate.is_some()
            && is_present(scope.root(load))
            && scope.is_in_bounds(load)
        {
            load.predicate = None;
        }
    }
}
