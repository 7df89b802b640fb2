//! The steps that make new loops of old ones.

use crate::lir::{Access, Builder, Linear, Op, Value};
use crate::opt::kernel::Kernel;
use crate::opt::nest::{
    Axis, Carried, Editor, Loop, Memory, Node, Overlap, Scope, Substitution, difference, exchange, may_trap, overlap,
};

pub(super) fn split(terms: &mut Builder, mut inner: Loop, size: i64) -> Vec<Node> {
    let whole = inner.axis;
    let strips = Axis { counter: terms.index_variable(), step: terms.with(Op::Mul, whole.step, size), ..whole };
    inner.axis = within_strip(terms, &whole, &strips);
    let mut carried = Vec::new();
    for own in &mut inner.carried {
        let [param, next] = [(); 2].map(|()| terms.variable(terms.ty(own.param)));
        carried.push(Carried { param, next, ..*own });
        own.init = param;
        own.result = next;
    }
    let origin = inner.origin;
    vec![Node::Loop(Loop { carried, ..Loop::new(strips, vec![Node::Loop(inner)], origin) })]
}

/// The iterations of `whole` that lie within one step of `strips`, which has the same bounds.
fn within_strip(terms: &mut Builder, whole: &Axis, strips: &Axis) -> Axis {
    let end = terms.add(strips.counter, strips.step);
    let span = difference(terms, whole.upper, whole.lower).as_constant();
    let is_even = span.zip(strips.constant_step(terms)).is_some_and(|(span, step)| span % step == 0);
    let upper = if is_even { end } else { terms.apply(Op::MinS, &[end, whole.upper]) };
    Axis { lower: strips.counter, upper, ..*whole }
}

/// The producer is the loop at `position`, and the level the one after it.
pub(super) fn compute_at(terms: &mut Builder, nodes: &mut Vec<Node>, position: usize) {
    let (Node::Loop(mut producer), Node::Loop(level)) = (nodes.remove(position), &mut nodes[position]) else {
        unreachable!("the step is legal");
    };
    if producer.axis.step == level.axis.step {
        producer.substitute_inside(terms, &mut Substitution::of(producer.counter(), level.counter()));
        level.body.splice(..0, producer.body);
    } else {
        producer.axis = within_strip(terms, &producer.axis, &level.axis);
        level.body.insert(0, Node::Loop(producer));
    }
}

/// The value of the counter at which the loop writes a cell that all its iterations read.
pub(crate) fn pivot(scope: &Scope, nest: &Loop) -> Option<Linear> {
    let (terms, varying) = (scope.terms, nest.variables());
    let meeting_point = |load: &Memory, store: &Memory| {
        let dims = load.access.dims.iter().zip(&store.access.dims);
        let mut gaps = dims.map(|(load, store)| difference(terms, load.index, store.index));
        let mut point = gaps.find(|gap| gap.factor(nest.counter()) == -1)?;
        point.add_term(nest.counter(), 1);
        // It is computed before the loop, even if that has no trip.
        let is_known_before = !varying.occur_in(terms, point.values()) && !may_trap(terms, point.values());
        (is_known_before && overlap(scope, &load.access, &store.access) == Overlap::BySubscripts).then_some(point)
    };
    let mut fixed_loads = nest.body.iter().filter_map(Node::as_load).filter(|it| !varying.subscript(terms, &it.access));
    fixed_loads
        .find_map(|load| nest.body.iter().filter_map(Node::as_store).find_map(|store| meeting_point(load, store)))
}

/// The first of the three loops keeps the name.
pub(super) fn peel(editor: &mut Editor, mut before: Loop) -> Vec<Node> {
    let pivot = pivot(&editor.scope(), &before).expect("the step is legal");
    let terms = &mut *editor.terms;
    let pivot = terms.sum(&pivot);
    let next = terms.with(Op::Add, pivot, 1);
    let Axis { lower, upper, .. } = before.axis;
    let [mut at, mut after] = [(); 2].map(|()| before.with_new_variables(terms));
    before.axis.upper = terms.apply(Op::MinS, &[upper, pivot]);
    at.axis.lower = terms.apply(Op::MaxS, &[lower, pivot]);
    at.axis.upper = terms.apply(Op::MinS, &[upper, next]);
    after.axis.lower = terms.apply(Op::MaxS, &[lower, next]);
    [before, at, after].map(Node::Loop).into()
}

/// The merged loop has the inner one's name.
pub(super) fn coalesce(terms: &mut Builder, nest: &mut Loop) {
    let (outer, inner) = (nest.axis, nest.descend(1).axis);
    let mut times_inner = |rows| {
        let rows = terms.with(Op::MaxS, rows, 0);
        terms.mul(rows, inner.upper)
    };
    each_access(&mut nest.body, &mut |access| {
        if let Some(row) = access.dims.iter().position(|dim| dim.index == outer.counter) {
            // A constant extent stays constant, since the guard leaves out what those settle.
            let size = times_inner(access.dims.remove(row).size);
            access.dims.iter_mut().filter(|dim| dim.index == inner.counter).for_each(|dim| dim.size = size);
        }
    });
    nest.axis = Axis { upper: times_inner(outer.upper), ..inner };
    nest.body = std::mem::take(&mut nest.descend(1).body);
}

fn each_access(nodes: &mut [Node], edit: &mut impl FnMut(&mut Access)) {
    for node in nodes {
        match node {
            Node::Load(memory) | Node::Store(memory) => edit(&mut memory.access),
            Node::Loop(inner) => each_access(&mut inner.body, edit),
            Node::Check(_) => {}
        }
    }
}

pub(super) fn reorder(kernel: &mut Kernel, counters: &[Value]) {
    let outermost = kernel.outermost_of(counters).expect("the step is legal").nest.counter();
    kernel.edit(outermost, |editor, nest| {
        let axes: Vec<_> = nest.chain()[..counters.len()].iter().map(|level| level.axis).collect();
        let order = exchange::order_of(&axes, counters).expect("the step is legal");
        nest.set_axes(&exchange::reordered(editor.terms, &axes, &order).expect("the step is legal"));
    });
}

pub(super) fn skew(terms: &mut Builder, nest: &mut Loop, outer: Value, factor: i64) {
    let shift = terms.with(Op::Mul, outer, factor);
    let unshifted = terms.sub(nest.counter(), shift);
    nest.substitute_inside(terms, &mut Substitution::of(nest.counter(), unshifted));
    nest.axis.lower = terms.add(nest.axis.lower, shift);
    nest.axis.upper = terms.add(nest.axis.upper, shift);
}
