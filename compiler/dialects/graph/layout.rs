//! Which dimension of a tensor lies last in memory.
//!
//! A convolution is fastest with vectors along its filters, whatever the size of its image, and so with its channels
//! last. A model that has them first would transpose in each layer, so its tensors stay in that layout between layers.

use super::formula::mentions;
use super::reading::structure_of;
use super::{Graph, Node, Size};
use crate::dialects::build::Indexed;
use crate::ir::{AffineExpr, OpRef, ValueId};

/// With fewer, the transposition at the end would cost more than they gain.
pub const FEWEST_CONVOLUTIONS: usize = 3;
/// Enough to fill a vector.
const FEWEST_FILTERS: i64 = 12;

/// What has been emitted for a tensor.
#[derive(Clone, Copy)]
pub struct Stored {
    pub tensor: ValueId,
    /// The dimension that has been moved behind the others.
    pub last: Option<usize>,
}

/// Something for each dimension, in the order in which they lie in memory.
pub fn in_memory_order<T: Clone>(items: &[T], last: Option<usize>) -> Vec<T> {
    let mut items = items.to_vec();
    last.into_iter().for_each(|last| items[last..].rotate_left(1));
    items
}

fn is_window(subscript: &AffineExpr) -> bool {
    matches!(subscript, AffineExpr::Binary(..))
}

pub fn is_convolution(op: OpRef<'_>) -> bool {
    structure_of(op).is_some_and(|it| it.inputs.len() >= 2 && it.maps[0].results.iter().any(is_window))
}

impl Node {
    /// The operand that a window slides over.
    pub fn image(&self) -> Option<&Indexed> {
        self.formula.cells().find(|cell| self.start.is_some() && cell.subscripts.iter().any(is_window))
    }

    /// The loop that moves the weights of a convolution and not its image.
    pub fn filters(&self) -> Option<usize> {
        let image = self.image()?;
        let is_filters = |&dim: &usize| {
            !image.subscripts.iter().any(|subscript| mentions(subscript, dim))
                && self.formula.cells().any(|cell| cell.subscripts.contains(&AffineExpr::Dim(dim)))
        };
        (0..self.rank).find(is_filters)
    }
}

impl Graph<'_, '_, '_> {
    pub(super) fn layout_of(&self, tensor: ValueId) -> Option<usize> {
        self.stored.get(&tensor).map_or_else(|| self.nodes.get(&tensor)?.last, |stored| stored.last)
    }

    /// A node lies as its operands do, unless it is a convolution.
    pub(super) fn layout_for(&self, node: &Node) -> Option<usize> {
        let last = match node.filters() {
            Some(filters) => {
                let are_many = matches!(node.sizes[filters], Size::Known(FEWEST_FILTERS..));
                let has_constant = node.formula.cells().any(|cell| self.constants.contains(&cell.tensor));
                Some(filters).filter(|_| self.has_layers && are_many && has_constant)
            }
            None => node.formula.cells().find_map(|cell| cell.subscripts[self.layout_of(cell.tensor)?].as_dim()),
        };
        last.filter(|&last| last + 1 < node.rank)
    }
}
