//! Moves the loops that only update the same cells again inside the others, where registers can hold the cells.

use crate::lir::Value;
use crate::opt::nest::{Axis, Editor, Loop, Node, Order, Scope, Variables, bounds, exchange, has_check, sites, stores};

/// A longer sum down the columns of a matrix is better done row by row, through memory.
const SHORT_SUM: i64 = 64;

/// Gives whether it moved any. The terms that must be small for that are added to `small`.
pub(super) fn sink_reductions(editor: &mut Editor, nest: &mut Loop, small: &mut Vec<Value>) -> bool {
    let varying = nest.variables();
    sink_in(editor, nest, &varying, small)
}

fn sink_in(editor: &mut Editor, nest: &mut Loop, varying: &Variables, small: &mut Vec<Value>) -> bool {
    let best = BestOrder::of(&editor.scope(), nest);
    if best.as_ref().is_some_and(|best| best.order.is_sorted()) {
        return false;
    }
    if let Some(axes) = best.and_then(|best| best.axes(editor, nest, varying, small)) {
        nest.set_axes(&axes);
        return true;
    }
    let mut has_moved = false;
    editor.each_inner_loop(nest, |editor, inner| has_moved |= sink_in(editor, inner, varying, small));
    has_moved
}

/// Positions in a perfect nest.
struct BestOrder {
    order: Vec<usize>,
    /// The loops that move a store.
    parallel: Vec<usize>,
}

impl BestOrder {
    fn of(scope: &Scope, nest: &Loop) -> Option<Self> {
        let chain = nest.chain();
        let innermost = chain.last().filter(|last| chain.len() > 1 && last.is_innermost() && !has_check(&last.body))?;
        let moves_a_store = |&depth: &usize| {
            let counter = Variables::of([chain[depth].counter()]);
            stores(&innermost.body).any(|store| counter.subscript(scope.terms, &store.access))
        };
        let (parallel, reductions): (Vec<_>, Vec<_>) = (0..chain.len()).partition(moves_a_store);
        let order = match (&parallel[..], &reductions[..]) {
            (&[along], &[down]) if is_vector_times_matrix(scope, innermost, chain[along], chain[down]) => {
                vec![down, along]
            }
            _ => [&parallel[..], &reductions].concat(),
        };
        Some(Self { order, parallel })
    }

    /// The axes of the nest in this order, if that is legal.
    fn axes(&self, editor: &mut Editor, nest: &Loop, varying: &Variables, small: &mut Vec<Value>) -> Option<Vec<Axis>> {
        let scope = editor.scope();
        // Each cell then belongs to one point of the parallel axes, and sees its updates in the old order.
        let sites = sites(scope.terms, nest);
        if self.parallel.iter().any(|&depth| scope.dependence(&sites, &sites, &[(depth, Order::Earlier)]).is_some()) {
            return None;
        }
        let axes: Vec<_> = nest.chain().iter().map(|level| level.axis).collect();
        let needed = match exchange::changes_bounds(scope.terms, &axes, &self.order) {
            true => bounds::small_terms(scope.terms, varying, &[&scope.outer[..], &axes].concat(), axes.len())?,
            false => Vec::new(),
        };
        drop(scope);
        let axes = exchange::reordered(editor.terms, &axes, &self.order)?;
        small.extend(needed);
        Some(axes)
    }
}

/// Whether the sum goes `down` a large matrix whose rows lie `along` the parallel axis.
fn is_vector_times_matrix(scope: &Scope, innermost: &Loop, along: &Loop, down: &Loop) -> bool {
    let is_long = |level: &Loop| level.axis.trips(scope.terms).is_none_or(|trips| trips > SHORT_SUM);
    let is_matrix = |memory| {
        scope.is_contiguous(memory, along)
            && scope.stride(memory, down) != Some(0)
            // A constant is better packed.
            && scope.aliasing.constant_bytes(scope.root(memory)).is_none()
    };
    is_long(along) && is_long(down) && innermost.body.iter().filter_map(Node::memory).any(is_matrix)
}
