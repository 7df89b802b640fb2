//! Which dimension of a tensor lies last in memory.
//!
//! A convolution is fastest with vectors along its filters, whatever the size of its image, and so with its channels
//! last. A model that has them first would transpose in each layer, so its tensors stay in that layout between layers.

use super::formula::{Step, mentions};
use super::{Graph, Node, Size};
use crate::diagnostics::Result;
use crate::dialects::build::Indexed;
use crate::dialects::linalg::Structure;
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
    Structure::on_tensors(op).is_some_and(|it| it.inputs.len() >= 2 && it.maps[0].results.iter().any(is_window))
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

    /// Makes ready the tensors that the body indexes by itself. One that lies in another layout may stay so, if a loop
    /// runs along its last dimension. The node then lies likewise.
    pub(super) fn with_indexed_tensors(&mut self, mut node: Node) -> Result<Node> {
        for number in 0..node.formula.steps.len() {
            let Some(operands) = node.formula.operands_of(number, "tensor.extract").map(<[_]>::to_vec) else {
                continue;
            };
            let Step::Outer(tensor) = node.formula.steps[operands[0]] else { continue };
            let last = self.layout_of(tensor);
            let index =
                last.map(|last| node.formula.up_to(operands[1 + last])).filter(|index| index.cells().next().is_none());
            let Some(along) = index.and_then(|index| (0..node.rank).find(|&dim| index.varies_with(dim))) else {
                self.natural(tensor)?;
                continue;
            };
            // A step comes after its operands.
            let stored = Step::Outer(self.store(tensor)?.tensor);
            node.formula.steps.insert(0, stored);
            node.formula.renumber(|step| step + 1);
            if let Step::Apply(extract) = &mut node.formula.steps[number + 1] {
                extract.operands = [&[0], &in_memory_order(&extract.operands[1..], last)[..]].concat().into();
            }
            node.formula = node.formula.up_to(node.formula.result);
            return self.with_indexed_tensors(Node { last: Some(along), ..node });
        }
        Ok(node)
    }

    /// A node lies as its operands do, unless it is a convolution.
    pub(super) fn layout_for(&self, node: &Node) -> Option<usize> {
        let last = match node.filters() {
            Some(filters) => {
                let are_many = matches!(node.sizes[filters], Size::Known(FEWEST_FILTERS..));
                let has_constant = node.formula.cells().any(|cell| self.constants.contains(&cell.tensor));
                Some(filters).filter(|_| self.has_layers && are_many && has_constant)
            }
            None => {
                let of_cell = |cell: &Indexed| cell.subscripts[self.layout_of(cell.tensor)?].as_dim();
                node.formula.cells().find_map(of_cell).or(node.last)
            }
        };
        last.filter(|&last| last + 1 < node.rank)
    }
}
