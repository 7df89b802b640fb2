//! Rewrites the structured ops on tensors as a graph, where no write can yet get in the way.
//!
//! One walk reads each op into a `Node`, which is *pending*: nothing is emitted for it until something needs its
//! tensor. So a user can take over its formula instead, or have it written into the middle of a padded tensor, and a
//! product comes to stand right before its epilogue. What is still pending at a *barrier*, an op that may write a
//! buffer, is emitted there, so that no tensor has to be copied for living longer than it did.
//!
//! | File | Job |
//! |---|---|
//! | `reading` | An op becomes a node. |
//! | `fusion` | Which producers a node takes over. |
//! | `layout` | Which dimension of a tensor lies last in memory. |
//! | `writing` | A node becomes a `linalg.generic`. |
//! | `constants` | What is known of their numbers. |
//! | `parts`, `reshapes` | Padding, concatenation, slices and reshapes. |
//! | `upsampled`, `quantized`, `winograd` | Kinds of product that have cheaper forms. |
//! | `batching` | Before all that, products leave the loops over time steps. |

mod batching;
mod constants;
mod formula;
mod fusion;
mod layout;
mod parts;
mod quantized;
mod reading;
mod reshapes;
mod upsampled;
mod winograd;
mod writing;

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use constants::Floats;
use formula::Formula;
use layout::Stored;
use upsampled::Spread;

use crate::bufferize::Rewriting;
use crate::diagnostics::{Place, Result};
use crate::ir::{BlockId, Builder, OpId, OpRef, Origin, Type, Value, ValueId};

#[derive(Clone, Copy, PartialEq)]
enum Size {
    Known(i64),
    Given(ValueId),
}

/// One tensor, and how each of its cells is computed.
#[derive(Clone)]
struct Node {
    /// Of its loops: first the tensor's dimensions, and then those that are reduced, outermost first.
    sizes: Vec<Size>,
    rank: usize,
    element: Type,
    formula: Formula,
    /// What a reduction starts from.
    start: Option<ValueId>,
    /// A tensor whose buffer the source offers for the result.
    destination: Option<ValueId>,
    /// As in `Stored`.
    last: Option<usize>,
    place: Place,
}

struct Graph<'g, 'm, 's> {
    b: &'g mut Builder<'m, 's>,
    settings: Rewriting,
    /// How often each tensor's cells are read, in all and by the ops that are still to come.
    uses: FxHashMap<ValueId, Uses>,
    /// All that are operands.
    mentioned: FxHashSet<ValueId>,
    /// Those that users may still take over.
    nodes: FxHashMap<ValueId, Rc<Node>>,
    spreads: FxHashMap<ValueId, Spread>,
    /// Those since the last barrier.
    pending: IndexSet<ValueId, FxBuildHasher>,
    /// What has been emitted for them.
    stored: FxHashMap<ValueId, Stored>,
    /// The sizes of each tensor that is no longer the result of an op.
    sizes: FxHashMap<ValueId, Vec<Size>>,
    /// The tensors that are made of constants alone.
    constants: FxHashSet<ValueId>,
    /// For each global that has been looked through.
    floats: FxHashMap<OpId, Floats>,
    /// Whether convolutions put their channels last.
    has_layers: bool,
}

#[derive(Clone, Copy, Default)]
struct Uses {
    all: u32,
    left: u32,
}

pub(super) fn rewrite(b: &mut Builder, function: OpId, settings: Rewriting) -> Result<()> {
    batching::batch_products(b, function)?;
    let mut uses = FxHashMap::<_, Uses>::default();
    let (mut mentioned, mut convolutions) = (FxHashSet::default(), 0);
    b.op(function).walk(&mut |op| {
        convolutions += usize::from(layout::is_convolution(op));
        mentioned.extend(op.operands().iter().filter(|operand| operand.ty().is_tensor()).map(|operand| operand.id));
        for tensor in reading::read_tensors(op) {
            let uses = uses.entry(tensor).or_default();
            *uses = Uses { all: uses.all + 1, left: uses.left + 1 };
        }
    });
    let (nodes, spreads, pending, stored, sizes, constants, floats) = Default::default();
    let has_layers = convolutions >= layout::FEWEST_CONVOLUTIONS;
    Graph { b, settings, uses, mentioned, nodes, spreads, pending, stored, sizes, constants, floats, has_layers }
        .inside(function)
}

impl Graph<'_, '_, '_> {
    /// What is emitted in a block cannot serve outside it, so each starts and ends with nothing pending.
    fn inside(&mut self, op: OpId) -> Result<()> {
        for region in self.b.module.ops[op].regions.clone() {
            let blocks = self.b.module.regions[region].blocks.clone();
            // A block may use the values of a later one.
            if let [block] = blocks[..] {
                self.block(block)?;
            }
        }
        Ok(())
    }

    fn block(&mut self, block: BlockId) -> Result<()> {
        let outer_ops = std::mem::take(&mut self.b.added);
        let outer =
            (std::mem::take(&mut self.nodes), std::mem::take(&mut self.spreads), std::mem::take(&mut self.pending));
        for op in self.b.module.blocks[block].ops.clone() {
            self.b.place = self.b.op(op).place();
            for tensor in reading::read_tensors(self.b.op(op)) {
                self.uses.entry(tensor).and_modify(|uses| uses.left -= 1);
            }
            if !self.take(op)? {
                self.keep(op)?;
            }
        }
        (self.nodes, self.spreads, self.pending) = outer;
        let ops = std::mem::replace(&mut self.b.added, outer_ops);
        self.b.set_ops(block, ops);
        Ok(())
    }

    /// Gives whether the op has become part of the graph.
    fn take(&mut self, op: OpId) -> Result<bool> {
        match self.b.op(op).name() {
            "tensor.dim" => Ok(self.take_dim(op)),
            "tensor.pad" => self.take_pad(op),
            "tensor.concat" => self.take_concat(op),
            "tensor.extract_slice" => self.take_slice(op),
            "tensor.collapse_shape" | "tensor.expand_shape" => self.take_reshape(op),
            "tensor.insert_slice" => self.take_spread(op),
            _ => {
                let Some((result, node)) = self.read(op)? else { return Ok(false) };
                self.define(result, node).map(|()| true)
            }
        }
    }

    /// An op that stays as it is needs its tensors in their own layout.
    fn keep(&mut self, id: OpId) -> Result<()> {
        let op = self.b.op(id);
        let mut operands = op.data().operands.to_vec();
        op.walk(&mut |inner| operands.extend(&inner.data().operands));
        operands.retain(|operand| self.sizes.contains_key(operand));
        let (is_barrier, is_constant) = (is_barrier(op), self.gives_constant(op));
        let is_structured = op.name().starts_with("linalg.");
        if is_constant {
            self.constants.extend(op.data().results.iter().copied());
        }
        if is_barrier {
            self.flush()?;
        }
        reading::read_tensors(self.b.op(id)).into_iter().try_for_each(|tensor| self.natural(tensor).map(drop))?;
        for tensor in operands {
            self.blank_if_dropped(tensor);
            self.natural(tensor)?;
        }
        self.b.add(id);
        if is_structured { Ok(()) } else { self.inside(id) }
    }

    fn gives_constant(&self, op: OpRef<'_>) -> bool {
        let Some(source) = op.operands().first().copied() else { return false };
        let is_constant_global = |get: OpRef<'_>| {
            get.name() == "memref.get_global" && get.referenced("name").is_ok_and(|global| global.has_attr("constant"))
        };
        match op.name() {
            "bufferization.to_tensor" => source.defining_op().is_some_and(is_constant_global),
            name => VIEWS.contains(&name) && self.constants.contains(&source.id),
        }
    }

    /// Emits what later ops need and is made of tensors that a write could change.
    fn flush(&mut self) -> Result<()> {
        for value in std::mem::take(&mut self.pending) {
            if self.uses.get(&value).is_some_and(|uses| uses.left > 0) {
                self.store(value)?;
            }
        }
        Ok(())
    }

    /// What a barrier has passed over may still be named for its room or its sizes, when its operands are gone.
    fn blank_if_dropped(&mut self, tensor: ValueId) {
        if !self.stored.contains_key(&tensor) && !self.pending.contains(&tensor) && !self.constants.contains(&tensor) {
            let sizes = self.sizes_of(tensor);
            let blank = self.empty(&sizes, self.b.element(tensor));
            self.stored.insert(tensor, Stored { tensor: blank, last: None });
        }
    }

    fn define(&mut self, result: ValueId, node: Node) -> Result<()> {
        let is_fixed = |tensor| self.constants.contains(&tensor) || !self.b.ty(tensor).is_tensor();
        let sources = node.formula.cells().map(|cell| cell.tensor).chain(node.formula.outer_values()).chain(node.start);
        let reads_only_constants = sources.into_iter().all(is_fixed);
        let node = self.fused(node, reads_only_constants)?;
        self.sizes.insert(result, node.sizes[..node.rank].to_vec());
        let Some(mut node) = self.cheaper_product(result, node)? else { return Ok(()) };
        node.last = self.layout_for(&node);
        let is_shared = self.uses.get(&result).is_some_and(|uses| uses.all > 1) && !node.is_cheap_anywhere();
        self.nodes.insert(result, Rc::new(node));
        if reads_only_constants {
            self.constants.insert(result);
        } else {
            self.pending.insert(result);
        }
        if is_shared { self.store(result).map(drop) } else { Ok(()) }
    }

    /// `None` if `result` has been stored.
    fn cheaper_product(&mut self, result: ValueId, node: Node) -> Result<Option<Node>> {
        if node.start.is_none() {
            return Ok(Some(node));
        }
        if self.without_inserted_zeros(result, &node)? {
            return Ok(None);
        }
        if let Some(corrected) = self.on_bytes(&node)? {
            return Ok(Some(corrected));
        }
        if let Some(completed) = self.by_winograd(result, &node)? {
            return Ok(Some(completed));
        }
        // Only the node that is emitted last may be followed by its user.
        node.formula.cells().try_for_each(|cell| self.store(cell.tensor).map(drop))?;
        Ok(Some(node))
    }

    /// A tensor of the graph's own, which no op of the source gives.
    fn new_tensor(&mut self, mut node: Node) -> ValueId {
        let extent = |size: &Size| if let Size::Known(size) = size { Some(*size) } else { None };
        let ty = Type::tensor(Vec::from_iter(node.sizes[..node.rank].iter().map(extent)), node.element.clone());
        let tensor = self.b.module.values.push(Value { ty, origin: Origin::Pending });
        node.last = self.layout_for(&node);
        self.sizes.insert(tensor, node.sizes[..node.rank].to_vec());
        if node.formula.cells().all(|cell| self.constants.contains(&cell.tensor)) && node.start.is_none() {
            self.constants.insert(tensor);
        }
        self.nodes.insert(tensor, Rc::new(node));
        tensor
    }
}

const VIEWS: [&str; 5] =
    ["tensor.expand_shape", "tensor.collapse_shape", "tensor.cast", "tensor.extract_slice", "tensor.reshape"];

/// Whether the op may write a buffer that a tensor lies in, or leaves the block.
fn is_barrier(op: OpRef<'_>) -> bool {
    let is_reader = VIEWS.contains(&op.name())
        || matches!(op.name(), "tensor.extract" | "tensor.dim" | "tensor.rank" | "tensor.pad" | "tensor.concat")
        || op.name() == "bufferization.to_tensor";
    let takes = |test: fn(&Type) -> bool| op.operands().iter().any(|operand| test(operand.ty()));
    let is_structured = op.name().starts_with("linalg.") && !takes(Type::is_memref);
    let is_arithmetic = ["arith.", "math.", "index.", "affine.apply", "cf.assert", "memref.get_global", "tensor."];
    let only_computes = is_arithmetic.iter().any(|start| op.name().starts_with(start)) && !takes(Type::is_tensor);
    let mut has_effect_inside = false;
    op.walk(&mut |inner| has_effect_inside |= !only_reads(inner));
    has_effect_inside || !(is_reader || is_structured || only_computes)
}

/// Of an op in a body, without those inside it.
fn only_reads(op: OpRef<'_>) -> bool {
    let takes_memref = op.operands().iter().any(|operand| operand.ty().is_memref());
    let computes = ["arith.", "math.", "complex.", "index.", "tensor.", "linalg.", "scf.", "affine.apply", "builtin."];
    computes.iter().any(|start| op.name().starts_with(start)) && !takes_memref
        || matches!(op.name(), "cf.assert" | "memref.load" | "affine.min" | "affine.max")
}
