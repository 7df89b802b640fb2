//! MLIR as written: ops, regions, blocks and values in arenas.
//!
//! An op is known here only by its row in the op table and its name. What it means is in `dialects`.

mod affine;
mod aliases;
mod attribute;
mod builder;
mod display;
mod dominance;
mod elements;
mod flow;
mod function;
mod memref;
mod op_ref;
mod region_ref;
mod types;
mod value_ref;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(crate) use affine::{AffineExpr, AffineMap, AffineOp, IntegerSet};
pub(crate) use aliases::Aliases;
pub(crate) use attribute::{Attr, Attrs, DYNAMIC, DialectAttr};
pub(crate) use builder::{Builder, KindOf};
pub(crate) use dominance::Dominance;
pub(crate) use elements::{ElementData, Elements, decode_hex, little_endian};
pub(crate) use flow::Forwarding;
pub(crate) use memref::{Extent, Layout, MemRefType, Strides, UnrankedMemRefType, add_extents, multiply_extents};
pub(crate) use op_ref::OpRef;
pub(crate) use region_ref::{BlockRef, RegionRef};
pub(crate) use types::{
    ArrayType, Family, FunctionType, IntType, PointerType, Signedness, StructType, TensorType, Type, VectorDim,
    VectorType,
};
pub(crate) use value_ref::{Mixed, ValueRef, types_of};

use crate::diagnostics::Place;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct OpId(u32);
entity_impl!(OpId, "op");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct BlockId(u32);
entity_impl!(BlockId, "block");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct RegionId(u32);
entity_impl!(RegionId, "region");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ValueId(u32);
entity_impl!(ValueId, "value");

/// A row of the op table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct OpKind(pub u16);

/// The name of an attribute. Those that custom syntax sets cost no allocation.
pub(crate) type Name = Cow<'static, str>;

/// The attribute of a function that keeps its type from before bufferization.
pub(crate) const TYPE_ON_TENSORS: &str = "memrefc.type_on_tensors";

/// On a bufferized function, the numbers of the arguments whose buffers its body takes for its own.
pub(crate) const CONSUMED: &str = "memrefc.consumed";

/// The attribute of a `bufferization.clone` whose result lasts as an `alloca` would, and is not to be freed.
pub(crate) const SCOPED_CLONE: &str = "memrefc.scoped";

/// One parsed file, or one chunk of it.
pub(crate) struct Module<'s> {
    pub source: &'s [u8],
    /// The ops at the top of the file, which share a symbol table.
    pub top: Vec<OpId>,
    pub ops: PrimaryMap<OpId, Op>,
    pub regions: PrimaryMap<RegionId, Region>,
    pub blocks: PrimaryMap<BlockId, Block>,
    pub values: PrimaryMap<ValueId, Value>,
    /// The hex digits of each resource blob, after its alignment.
    pub resources: FxHashMap<Arc<str>, Range<usize>>,
    /// How each strided layout was spelled, since a map can have its symbols in any order.
    /// `Attr::Ignored` stands for several spellings.
    pub layout_spellings: FxHashMap<Strides, Attr>,
    /// Each symbol, under the op that holds its table (`None` at the top).
    pub symbols: FxHashMap<(Option<OpId>, Arc<str>), OpId>,
    /// The names of the globals that a builder has added, by their symbol table and contents.
    constant_globals: FxHashMap<(Option<OpId>, Attr), Arc<str>>,
}

pub(crate) struct Op {
    pub kind: OpKind,
    pub name: &'static str,
    pub place: Place,
    pub parent: Option<BlockId>,
    /// In that block.
    pub position: u32,
    pub operands: SmallVec<[ValueId; 4]>,
    pub results: SmallVec<[ValueId; 2]>,
    /// Properties and discardable attributes alike, under their names in the generic form.
    pub attrs: Attrs,
    pub regions: SmallVec<[RegionId; 2]>,
    pub successors: SmallVec<[BlockId; 2]>,
}

#[derive(Default)]
pub(crate) struct Region {
    pub parent: Option<OpId>,
    pub blocks: SmallVec<[BlockId; 2]>,
}

pub(crate) struct Block {
    pub parent: RegionId,
    /// Its position in the region.
    pub number: u32,
    pub place: Place,
    pub arguments: Vec<ValueId>,
    pub ops: Vec<OpId>,
}

pub(crate) struct Value {
    pub ty: Type,
    pub origin: Origin,
}

#[derive(Clone, Copy)]
pub(crate) enum Origin {
    Result(OpId),
    Argument(BlockId),
    /// Used, and not yet defined. Only the parser sees this.
    Pending,
}

impl<'s> Module<'s> {
    pub fn new(source: &'s [u8]) -> Self {
        Self {
            source,
            top: Vec::new(),
            ops: PrimaryMap::new(),
            regions: PrimaryMap::new(),
            blocks: PrimaryMap::new(),
            values: PrimaryMap::new(),
            resources: FxHashMap::default(),
            layout_spellings: FxHashMap::default(),
            symbols: FxHashMap::default(),
            constant_globals: FxHashMap::default(),
        }
    }

    pub fn op(&self, id: OpId) -> OpRef<'_> {
        OpRef { module: self, id }
    }

    /// Puts the op at the end of the block.
    pub fn append(&mut self, block: BlockId, op: OpId) {
        let siblings = &mut self.blocks[block].ops;
        self.ops[op].parent = Some(block);
        self.ops[op].position = siblings.len() as u32;
        siblings.push(op);
    }

    pub fn top_ops(&self) -> impl Iterator<Item = OpRef<'_>> {
        self.top.iter().map(|&id| self.op(id))
    }
}
