//! Loop nests: formed by distribution, interchange and fusion, scheduled, and then emitted once.

mod cells;
mod coalesce;
mod convert;
mod cost;
mod dependence;
mod distribute;
mod emit;
mod fuse;
mod interchange;
mod leaves;
mod magnitudes;
mod narrow;
mod overlap;
mod pack;
mod recurrences;
mod reductions;
mod schedule;
mod tiles;
mod tree;
mod work;

use std::sync::Arc;

use leaves::Leaves;
use overlap::Guard;
use rustc_hash::FxHashSet;
use tree::{Axis, Loop, Memory, Node};

use super::Remark;
use super::analysis::{Root, Roots};
use crate::lir::{Build, Builder, Data, Function, Kind, Linear, Program, Rewrite, Rewriter, Stmt, Value, Values};
use crate::target::Target;

/// What the transforms share.
struct Cx<'f> {
    /// The function's values, and every term that is made of them.
    terms: Builder,
    /// Those that blocks of graphs define. No new term is found equal to one, so it dominates each nest that has it.
    in_graphs: FxHashSet<Value>,
    roots: &'f Roots,
    target: &'f Target,
    /// The loops of the nest that lie around the part in hand.
    outer: Vec<Axis>,
    /// Whether the nest lies in a loop that is not part of it.
    repeats: bool,
    /// Whether new bounds have been made by adding to the nest's own, which could wrap.
    shifts_bounds: bool,
    /// What has been done to the nest.
    notes: Vec<String>,
}

/// Neighbouring loops of the function, which share a guard.
#[derive(Default)]
struct Group<'f> {
    nodes: Vec<Node>,
    guard: Guard,
    /// The values from outside that the bounds are made of, which the guard tests if bounds are shifted.
    bound_terms: Vec<Value>,
    shifts_bounds: bool,
    /// What runs if the guard fails.
    originals: Vec<&'f Stmt>,
    /// Put off, so that they do not stand between the group and a loop that could join it.
    frees: Vec<&'f Stmt>,
    notes: Vec<String>,
}

struct Nests<'f, 'r> {
    r: Rewriter<'f>,
    cx: Cx<'f>,
    remarks: &'r mut Vec<Remark>,
}

pub(super) fn optimize(function: &Function, program: &Program, target: &Target, remarks: &mut Vec<Remark>) -> Function {
    let mut in_graphs = FxHashSet::default();
    function.body.walk(&mut |stmt| {
        let blocks = stmt.blocks.iter().filter(|_| matches!(stmt.kind, Kind::Graph(_)));
        in_graphs.extend(blocks.flat_map(|block| &block.stmts).flat_map(|stmt| &stmt.results).copied());
    });
    let (terms, roots) = (Builder::over(&function.values, &in_graphs), &Roots::of(function, program));
    let (outer, notes) = Default::default();
    let cx = Cx { terms, in_graphs, roots, target, outer, repeats: false, shifts_bounds: false, notes };
    Nests { r: Rewriter::new(&function.values), cx, remarks }.run(function)
}

impl Build for Nests<'_, '_> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.r.b
    }
}

impl<'f> Rewrite<'f> for Nests<'f, '_> {
    fn rewriter(&mut self) -> &mut Rewriter<'f> {
        &mut self.r
    }

    fn stmts(&mut self, stmts: &'f [Stmt]) {
        let mut group = Group::default();
        for stmt in stmts {
            match stmt.kind {
                Kind::For => match self.form(stmt) {
                    Ok(next) => self.join(&mut group, next),
                    Err(obstacle) => {
                        self.emit(std::mem::take(&mut group));
                        self.remarks.push(Remark { place: stmt.place, text: format!("not a nest: {obstacle}") });
                        self.keep(stmt);
                    }
                },
                Kind::Free if !group.nodes.is_empty() => group.frees.push(stmt),
                Kind::Let if self.r.old.applied(stmt.results[0]).is_some_and(|(op, _)| op.is_division()) => {
                    // A check in the group may be what keeps it from trapping.
                    if tree::has_check(&group.nodes) {
                        self.emit(std::mem::take(&mut group));
                    }
                    self.keep(stmt);
                }
                Kind::If { rare: true } => {
                    self.emit(std::mem::take(&mut group));
                    self.keep_rare_arm(stmt);
                }
                Kind::Let | Kind::Alloc { .. } | Kind::Slot { .. } | Kind::Check(_) => self.keep(stmt),
                _ => {
                    self.emit(std::mem::take(&mut group));
                    self.keep(stmt);
                }
            }
        }
        self.emit(group);
    }
}

impl<'f> Nests<'f, '_> {
    fn keep(&mut self, stmt: &'f Stmt) {
        let repeats = self.cx.repeats;
        self.cx.repeats |= stmt.may_repeat();
        self.r.b.place = stmt.place;
        let results = self.copy(stmt);
        self.r.set_all(&stmt.results, &results);
        self.cx.repeats = repeats;
    }

    /// The loops of a rare arm would not repay their growth.
    fn keep_rare_arm(&mut self, stmt: &'f Stmt) {
        self.r.b.place = stmt.place;
        let condition = self.r.get(stmt.args[0]);
        let results = self.branch(condition, true, |pass, usual| match usual {
            true => pass.inner_block(&stmt.blocks[0], &[]),
            false => pass.r.inner_block(&stmt.blocks[1], &[]),
        });
        self.r.set_all(&stmt.results, &results);
    }

    fn form(&mut self, stmt: &'f Stmt) -> Result<Group<'f>, &'static str> {
        let (cx, mut guard) = (&mut self.cx, Guard::default());
        let mut nest = convert::convert(&cx.terms, stmt)?;
        guard.cover(&mut cx.terms, &mut nest.body);
        if !guard.is_affordable(cx) {
            return Err("too many of its buffers may overlap");
        }
        let bound_terms = magnitudes::bound_terms(&cx.terms, &nest);
        cx.shifts_bounds |= magnitudes::has_shifted_bounds(&cx.terms, &nest);
        let mut pieces = cx.distribute(nest);
        pieces.iter_mut().for_each(|piece| cx.sink_reductions(piece));
        let nodes = cx.fuse_all(pieces.into_iter().map(Node::Loop).collect());
        let (shifts_bounds, notes) = (std::mem::take(&mut cx.shifts_bounds), std::mem::take(&mut cx.notes));
        Ok(Group { nodes, guard, bound_terms, shifts_bounds, originals: vec![stmt], frees: Vec::new(), notes })
    }

    /// Fuses or tiles `next` with the end of `group`, or else starts anew with it.
    fn join(&mut self, group: &mut Group<'f>, mut next: Group<'f>) {
        let cx = &mut self.cx;
        let gives_results = !next.originals[0].results.is_empty();
        let first = next.nodes.first().and_then(Node::as_loop);
        let fuses = group.nodes.last().and_then(Node::as_loop).zip(first).is_some_and(|(a, b)| cx.may_fuse(a, b));
        let joins = fuses || !gives_results && first.is_some_and(|first| cx.may_tile(&group.nodes, first));
        if let Some(guard) = joins.then(|| group.guard.joined(&next.guard)).filter(|guard| guard.is_affordable(cx)) {
            if fuses && let (Some(Node::Loop(last)), Node::Loop(first)) = (group.nodes.last_mut(), next.nodes.remove(0))
            {
                cx.fuse(last, first);
            }
            group.guard = guard;
            group.bound_terms.append(&mut next.bound_terms);
            group.shifts_bounds |= next.shifts_bounds;
            group.nodes.append(&mut next.nodes);
            group.originals.append(&mut next.originals);
            group.notes.extend(next.notes.into_iter().chain(cx.notes.drain(..)));
        } else {
            self.emit(std::mem::replace(group, next));
        }
        if gives_results {
            self.emit(std::mem::take(group));
        }
    }

    fn emit(&mut self, group: Group<'f>) {
        let Some(&first) = group.originals.first() else { return };
        let cx = &mut self.cx;
        let nodes = cx.schedule_all(group.nodes);
        let mut notes: Vec<_> = group.notes.into_iter().chain(cx.notes.drain(..)).collect();
        let is_changed = notes.iter().any(|note| !note.starts_with("not "));
        let mut condition = if is_changed { group.guard.condition(cx) } else { cx.terms.bool(false) };
        if !cx.terms.is_constant(condition) {
            notes.push("tested its buffers at run time".into());
        }
        let shifts_bounds = std::mem::take(&mut cx.shifts_bounds) || group.shifts_bounds;
        let shifted = if shifts_bounds { &group.bound_terms[..] } else { &[] };
        for test in magnitudes::tests(&mut cx.terms, shifted, &nodes) {
            condition = cx.terms.and(condition, test);
        }
        self.r.b.place = first.place;
        let holds = emit::nodes(&mut self.r, &self.cx, &[], &[condition])[0];
        let results = self.branch(holds, true, |pass, holds| {
            if holds {
                return emit::nodes(&mut pass.r, &pass.cx, &nodes, &first.results);
            }
            group.originals.iter().flat_map(|stmt| pass.r.copy(stmt)).collect()
        });
        self.r.set_all(&first.results, &results);
        group.frees.iter().for_each(|free| self.keep(free));
        let notes: indexmap::IndexSet<_> = notes.iter().map(String::as_str).collect();
        self.remarks.push(Remark { place: first.place, text: Vec::from_iter(notes).join("; ") });
    }
}

impl Cx<'_> {
    /// A note that starts with "not" tells of no change.
    fn note(&mut self, text: impl Into<String>) {
        self.notes.push(text.into());
    }

    fn replace_inner_loops(&mut self, nest: &mut Loop, mut replace: impl FnMut(&mut Self, Loop) -> Vec<Node>) {
        self.outer.push(nest.axis);
        let replace = |node| if let Node::Loop(inner) = node { replace(self, inner) } else { vec![node] };
        nest.body = std::mem::take(&mut nest.body).into_iter().flat_map(replace).collect();
        self.outer.pop();
    }

    fn each_inner_loop(&mut self, nest: &mut Loop, mut edit: impl FnMut(&mut Self, &mut Loop)) {
        self.replace_inner_loops(nest, |cx, mut inner| {
            edit(cx, &mut inner);
            vec![Node::Loop(inner)]
        });
    }

    /// Bytes that the access moves when `counter` goes up by one, if that is constant.
    fn stride(&self, memory: &Memory, counter: Value) -> Option<i64> {
        memory.access.dims.iter().try_fold(0i64, |bytes, dim| {
            let index = Linear::of(&self.terms, dim.index);
            let others: Values = index.terms.iter().map(|term| term.0).filter(|&value| value != counter).collect();
            match index.factor(counter) {
                _ if Leaves::of([counter]).reach(&self.terms, others) => None,
                0 => Some(bytes),
                factor => bytes.checked_add(self.terms.signed(dim.stride)?.checked_mul(factor)?),
            }
        })
    }

    fn is_contiguous(&self, memory: &Memory, counter: Value) -> bool {
        self.stride(memory, counter) == Some(self.terms.ty(memory.value).bytes().into())
    }

    fn constant_data(&self, memory: &Memory) -> Option<&Arc<Data>> {
        match self.roots.get(self.terms.root(memory.access.base))? {
            Root::Constant(data) if data.pointers.is_empty() => Some(data),
            _ => None,
        }
    }
}
