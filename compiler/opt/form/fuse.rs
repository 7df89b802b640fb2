//! Joins neighbouring nests over the same points, so that values pass between them in registers.

use rustc_hash::FxHashSet;

use crate::lir::Value;
use crate::opt::nest::{
    Editor, Loop, Node, Order, Scope, Substitution, accesses, cells, difference, has_check, sites, substitute,
};

/// More streams than this outrun the address registers and the prefetchers.
const MOST_BUFFERS: usize = 10;
const MOST_OPERATIONS: usize = 80;
/// What joins a reduction is repeated in every copy of a register tile, or else runs unvectorised.
const FEW_OPERATIONS: usize = 8;
/// An epilogue is repeated too, but runs once for all the terms of a sum.
const MOST_WITH_EPILOGUE: usize = 48;

/// Fuses at every depth, and gives whether it fused any.
pub(super) fn fuse_neighbours(editor: &mut Editor, nodes: &mut Vec<Node>) -> bool {
    let mut has_fused = false;
    for node in std::mem::take(nodes) {
        let Node::Loop(mut second) = node else {
            nodes.push(node);
            continue;
        };
        has_fused |= editor.inside(&mut second, fuse_neighbours);
        if let Some(Node::Loop(first)) = nodes.last_mut()
            && should_fuse(editor, first, &second)
        {
            fuse(editor, first, second);
            has_fused = true;
        } else {
            nodes.push(Node::Loop(second));
        }
    }
    has_fused
}

pub(super) fn fuse(editor: &mut Editor, first: &mut Loop, mut second: Loop) {
    let depth = first.chain().len().min(second.chain().len());
    let mut substitution = Substitution::default();
    first.chain().iter().zip(second.chain()).for_each(|(a, b)| substitution.add(b.counter(), a.counter()));
    let mut body = std::mem::take(&mut second.descend(depth - 1).body);
    substitute(editor.terms, &mut substitution, &mut body);
    let joint = first.descend(depth - 1);
    joint.body.extend(body);
    cells::forward_values(editor, joint);
}

pub(super) fn should_fuse(editor: &mut Editor, first: &Loop, second: &Loop) -> bool {
    let depth = first.chain().len().min(second.chain().len());
    if depth == 0 || has_check(&first.body) || has_check(&second.body) || !have_same_points(editor, first, second) {
        return false;
    }
    let scope = editor.scope();
    if !is_worth_fusing(&scope, Part::of(&scope, first, depth), Part::of(&scope, second, depth)) {
        return false;
    }
    let (sources, sinks) = (sites(scope.terms, first), sites(scope.terms, second));
    let depends_across = |depth, order| scope.dependence(&sources, &sinks, &[(depth, order)]).is_some();
    !(0..depth).any(|depth| depends_across(depth, Order::Earlier) || depends_across(depth, Order::Later))
}

/// Whether the two chains have the same bounds, as far as both go.
fn have_same_points(editor: &mut Editor, first: &Loop, second: &Loop) -> bool {
    let mut substitution = Substitution::default();
    first.chain().into_iter().zip(second.chain()).all(|(a, b)| {
        let are_same = a.axis.bounds().into_iter().zip(b.axis.bounds()).all(|(a, b)| {
            let b = substitution.apply(editor.terms, b);
            difference(editor.terms, a, b).as_constant() == Some(0)
        });
        substitution.add(b.counter(), a.counter());
        are_same
    })
}

/// One of two nests that could be fused.
struct Part<'n> {
    nest: &'n Loop,
    /// The loop whose body would be joined with the other's.
    joint: &'n Loop,
    buffers: FxHashSet<Value>,
}

impl<'n> Part<'n> {
    fn of(scope: &Scope, nest: &'n Loop, depth: usize) -> Self {
        let buffers = accesses(&nest.body).map(|memory| scope.root(memory)).collect();
        Self { nest, joint: nest.chain()[depth - 1], buffers }
    }

    /// Whether it works cell by cell, through memory in order.
    fn streams(&self, scope: &Scope) -> bool {
        let is_in_order =
            |memory| scope.is_contiguous(memory, self.joint) || scope.stride(memory, self.joint) == Some(0);
        self.joint.is_innermost()
            && accesses(&self.joint.body).all(is_in_order)
            && scope.parallel_depth(self.nest) == self.nest.chain().len()
    }

    /// Whether its loops further in only update cells or, if there are none, all of it does.
    fn reduces(&self, scope: &Scope) -> bool {
        match self.joint.is_innermost() {
            true => self.nest.only_updates_cells(scope.terms),
            false => self.joint.inner_loops().all(|inner| inner.only_updates_cells(scope.terms)),
        }
    }
}

fn is_worth_fusing(scope: &Scope, first: Part, second: Part) -> bool {
    if first.buffers.is_disjoint(&second.buffers) || first.buffers.union(&second.buffers).count() > MOST_BUFFERS {
        return false;
    }
    let first_size = first.joint.operations(scope.terms);
    let total_size = first_size + second.joint.operations(scope.terms);
    let has_function = second.joint.has_function(scope.terms);
    match (first.streams(scope), second.streams(scope)) {
        (true, true) => total_size <= MOST_OPERATIONS,
        (true, false) => second.reduces(scope) && first_size <= FEW_OPERATIONS,
        (false, true) => {
            !first.joint.is_innermost() && first.reduces(scope) && total_size <= MOST_WITH_EPILOGUE && !has_function
        }
        (false, false) => false,
    }
}
