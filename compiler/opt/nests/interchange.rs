//! Changes the order of the loops in a chain.

use super::Cx;
use super::dependence::Order;
use super::leaves::Leaves;
use super::tree::{Axis, Loop, Node, has_check};
use crate::lir::{Linear, Op, Value};

/// A longer sum down the columns of a matrix is better done row by row, through memory.
const SHORT_SUM: i64 = 64;

impl Cx<'_> {
    /// Moves the loops that only update the same cells again inside the others, where registers can hold the cells.
    pub(super) fn sink_reductions(&mut self, nest: &mut Loop) {
        let chain = nest.chain();
        let Some(leaf) = chain.last().filter(|leaf| chain.len() > 1 && leaf.is_leaf() && !has_check(&leaf.body)) else {
            return self.each_inner_loop(nest, Self::sink_reductions);
        };
        let axes: Vec<_> = chain.iter().map(|level| level.axis).collect();
        let stores = || leaf.body.iter().filter(|node| matches!(node, Node::Store(_))).filter_map(Node::memory);
        let moves = |&at: &usize| stores().any(|it| Leaves::of([axes[at].counter]).vary(&self.terms, &it.access));
        let (parallel, reductions): (Vec<_>, Vec<_>) = (0..axes.len()).partition(moves);
        let order = match self.prefers_rows(leaf, &axes, &parallel, &reductions) {
            true => [&reductions[..], &parallel].concat(),
            false => [&parallel[..], &reductions].concat(),
        };
        if order.is_sorted() {
            return;
        }
        // Each cell then belongs to one point of the parallel axes, and sees its updates in the old order.
        let sites = self.sites(nest);
        let is_legal = parallel.iter().all(|&at| !self.any_depends(&sites, &sites, &[(at, Order::Earlier)]));
        match is_legal.then(|| self.permuted(&axes, &order)).flatten() {
            Some(axes) => {
                set_axes(nest, &axes);
                self.note("interchanged loops");
            }
            None => self.each_inner_loop(nest, Self::sink_reductions),
        }
    }

    /// Whether it is like a vector times a large matrix, whose rows lie along the one parallel axis.
    fn prefers_rows(&self, leaf: &Loop, axes: &[Axis], parallel: &[usize], reductions: &[usize]) -> bool {
        let (&[along], &[down]) = (parallel, reductions) else { return false };
        let is_long = |at: usize| axes[at].trips(&self.terms).is_none_or(|trips| trips > SHORT_SUM);
        let is_matrix = |node: &Node| {
            node.memory().is_some_and(|memory| {
                self.is_contiguous(memory, axes[along].counter)
                    && self.stride(memory, axes[down].counter) != Some(0)
                    && self.constant_data(memory).is_none()
            })
        };
        is_long(along) && is_long(down) && leaf.body.iter().any(is_matrix)
    }

    /// The same points in the new `order`, if the bounds can be turned round.
    pub(super) fn permuted(&mut self, axes: &[Axis], order: &[usize]) -> Option<Vec<Axis>> {
        let mut now: Vec<_> = axes.iter().copied().enumerate().collect();
        for (target, wanted) in order.iter().enumerate() {
            for at in (target..now.iter().position(|(old, _)| old == wanted)?).rev() {
                let (outer, inner) = self.exchanged(now[at].1, now[at + 1].1)?;
                (now[at], now[at + 1]) = ((now[at + 1].0, outer), (now[at].0, inner));
            }
        }
        Some(now.into_iter().map(|(_, axis)| axis).collect())
    }

    /// The inner loop outside and the outer one inside. A triangle's slope must be one.
    fn exchanged(&mut self, outer: Axis, inner: Axis) -> Option<(Axis, Axis)> {
        if !inner.depends_on(&self.terms, &Leaves::of([outer.counter])) {
            return Some((inner, outer));
        }
        if !outer.has_unit_step(&self.terms) || !self.is_affine_in(&inner, outer.counter) {
            return None;
        }
        self.shifts_bounds = true;
        let mut new_inner = outer;
        let lower = self.projected(inner.lowers(&self.terms), Op::MaxS, outer, inner.counter, &mut new_inner)?;
        let upper = self.projected(inner.uppers(&self.terms), Op::MinS, outer, inner.counter, &mut new_inner)?;
        Some((Axis { lower, upper, ..inner }, new_inner))
    }

    /// The widest that the bound of `counter` gets over `outer`. What that lets in, `clipped` keeps out.
    fn projected(
        &mut self,
        pieces: Vec<Linear>,
        op: Op,
        outer: Axis,
        counter: Value,
        clipped: &mut Axis,
    ) -> Option<Value> {
        let (b, mut widest) = (&mut self.terms, Vec::new());
        for mut piece in pieces {
            let slope = Some(piece.factor(outer.counter)).filter(|slope| (0..=1).contains(slope))?;
            piece.add_term(outer.counter, -slope);
            let mut bound = b.sum(&piece);
            if slope == 1 {
                let reached = b.sub(counter, bound);
                let after = b.with(Op::Add, reached, 1);
                let end = if op == Op::MaxS {
                    clipped.upper = b.apply(Op::MinS, &[clipped.upper, after]);
                    outer.lower
                } else {
                    clipped.lower = b.apply(Op::MaxS, &[clipped.lower, after]);
                    b.with(Op::Add, outer.upper, -1)
                };
                bound = b.add(bound, end);
            }
            widest.push(bound);
        }
        widest.into_iter().reduce(|all, bound| b.apply(op, &[all, bound]))
    }

    /// Whether the step is one, and `counter` enters the bounds only as a multiple.
    pub(super) fn is_affine_in(&self, axis: &Axis, counter: Value) -> bool {
        let pieces = [axis.lowers(&self.terms), axis.uppers(&self.terms)].concat();
        let others = pieces.iter().flat_map(|piece| &piece.terms).map(|term| term.0).filter(|&value| value != counter);
        axis.has_unit_step(&self.terms) && !Leaves::of([counter]).reach(&self.terms, others)
    }
}

pub(super) fn set_axes(nest: &mut Loop, axes: &[Axis]) {
    axes.iter().enumerate().for_each(|(depth, &axis)| nest.descend(depth).axis = axis);
}
