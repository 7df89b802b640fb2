//! `linalg.generic`, on tensors.

use crate::diagnostics::Result;
use crate::ir::{AffineExpr, AffineMap, Attr, Builder, Type, ValueId};

/// An operand, and its subscripts in terms of the loops.
#[derive(Clone, PartialEq)]
pub(crate) struct Indexed {
    pub tensor: ValueId,
    pub subscripts: Vec<AffineExpr>,
}

impl Indexed {
    /// Each dimension is run along by one of `loops`.
    pub fn along(tensor: ValueId, loops: impl IntoIterator<Item = usize>) -> Self {
        Self { tensor, subscripts: loops.into_iter().map(AffineExpr::Dim).collect() }
    }
}

impl Builder<'_, '_> {
    /// The body gets a cell of each input and then of each init, and gives the inits' new cells.
    /// Each loop has to be the whole of some subscript. Those that the first init lacks are reductions.
    pub fn generic(
        &mut self,
        loops: usize,
        inputs: &[Indexed],
        inits: &[Indexed],
        body: impl FnOnce(&mut Self, &[ValueId]) -> Result<Vec<ValueId>>,
    ) -> Result<Vec<ValueId>> {
        let all = || inputs.iter().chain(inits);
        let map =
            |operand: &Indexed| Attr::map(AffineMap { dims: loops, symbols: 0, results: operand.subscripts.clone() });
        let iterator = |dim| {
            Attr::string(if inits[0].subscripts.contains(&AffineExpr::Dim(dim)) { "parallel" } else { "reduction" })
        };
        let attrs = [
            ("indexing_maps", Attr::Array(all().map(map).collect())),
            ("iterator_types", Attr::Array((0..loops).map(iterator).collect())),
            ("operandSegmentSizes", Attr::ints([inputs.len() as i64, inits.len() as i64])),
        ];
        let operands: Vec<_> = all().map(|operand| operand.tensor).collect();
        let op = self.perform("linalg.generic", &operands, attrs);
        let cells = operands.iter().map(|&operand| self.element(operand)).collect();
        self.attach_body(op, cells, "linalg.yield", body)?;
        Ok(self.new_results(op, self.types(&operands[inputs.len()..])))
    }

    /// The counter of a loop, directly in the body of a `generic`.
    pub fn counter(&mut self, dim: usize) -> ValueId {
        self.compute("linalg.index", &[], [("dim", Attr::i64(dim as i64))], Type::Index)
    }

    pub fn counters(&mut self, loops: usize) -> Vec<ValueId> {
        (0..loops).map(|dim| self.counter(dim)).collect()
    }

    /// A new tensor with one loop for each of `sizes`. The body gets a cell of each input.
    pub fn generate(
        &mut self,
        sizes: &[ValueId],
        element: Type,
        inputs: &[Indexed],
        body: impl FnOnce(&mut Self, &[ValueId]) -> Result<ValueId>,
    ) -> Result<ValueId> {
        let init = Indexed::along(self.empty(sizes, element), 0..sizes.len());
        Ok(self.generic(sizes.len(), inputs, &[init], |b, cells| Ok(vec![body(b, &cells[..inputs.len()])?]))?[0])
    }
}
