//! The loop IR: what every dialect lowers to, and what the optimiser and the back end work on.
//!
//! A function is a tree of blocks. Pure values are `Expr`s in the function's value table, each
//! placed by a `Let`; constants have no place. A pass never edits a function: it builds a new one
//! through a `Builder`, which folds, shares and hoists as it goes.

mod access;
mod arithmetic;
mod builder;
mod control;
mod data;
mod dead_code;
mod entry;
mod evaluate;
mod float_bits;
mod fold;
mod lanes;
mod level;
mod linear;
mod linkage;
mod masks;
mod ops;
mod print;
mod ranges;
mod record;
mod rewrite;
mod sharing;
mod statements;
mod term;
mod types;
mod values;
mod verify;

use std::sync::Arc;

use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(crate) use access::{Access, Dim};
pub(crate) use builder::{Builder, Frame};
pub(crate) use control::Build;
pub(crate) use data::{Data, Move, Pointer, Recipe, Stride};
pub(crate) use entry::{DISOWN, Entry};
pub(crate) use evaluate::evaluate;
pub(crate) use level::Level;
pub(crate) use linear::{Linear, Product};
pub(crate) use linkage::{Attributes, Comdat, Import, Keeping, Linkage, Selection, Visibility};
pub(crate) use ops::{AtomicOp, FloatCond, IntCond, MathFn, Op, Relax};
pub(crate) use record::{Field, Record};
pub(crate) use rewrite::{Rewrite, Rewriter};
pub(crate) use sharing::{FEWEST_SHARED_CYCLES, Grid, Job, REPORT_BYTES, SHARE, context_layout};
pub(crate) use statements::{Allocation, Block, Exit, ForLoop, KernelCall, Kind, OnFailure, Stmt, Touch};
pub(crate) use term::{Operand, Term};
pub(crate) use types::{Extension, Member, Piece, Scalar, Signature, Type};
pub(crate) use values::{Expr, Lane, ValueTable};

use crate::diagnostics::Place;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Value(u32);
entity_impl!(Value, "v");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ItemId(u32);
entity_impl!(ItemId, "item");

pub(crate) type Values = SmallVec<[Value; 4]>;

/// Everything that goes into one object.
#[derive(Default)]
pub(crate) struct Program {
    pub items: PrimaryMap<ItemId, Item>,
    pub attributes: SecondaryMap<ItemId, Attributes>,
    pub imports: FxHashMap<Arc<str>, Import>,
    /// Items that stand for this object's imports of their names, and that no other object may see.
    pub unshared: Vec<ItemId>,
}

pub(crate) struct Item {
    pub name: Arc<str>,
    pub linkage: Linkage,
    pub place: Place,
    pub definition: Definition,
}

pub(crate) enum Definition {
    Function(Function),
    Data(Arc<Data>),
    /// Nothing refers to it, or it is not lowered yet.
    Absent,
}

/// Something with an address. All but items are named by their content, so that functions can be
/// built in parallel with no shared table.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Symbol {
    Item(ItemId),
    /// Whatever the linker finds under this name.
    Import(Arc<str>),
    Constant(Arc<Data>),
    /// A few instructions that Cranelift cannot express.
    MachineCode(Arc<[u8]>),
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Function {
    pub signature: Arc<Signature>,
    pub values: ValueTable,
    /// Its parameters are the function's, and it yields the results.
    pub body: Block,
}

impl Program {
    pub fn functions(&self) -> impl Iterator<Item = (ItemId, &Function)> {
        self.items.iter().filter_map(|(id, item)| match &item.definition {
            Definition::Function(function) => Some((id, function)),
            _ => None,
        })
    }
}

impl Function {
    pub fn each_symbol<'a>(&'a self, mut visit: impl FnMut(&'a Symbol)) {
        self.body.walk(&mut |stmt| match &stmt.kind {
            Kind::Call(Some(symbol), _) => visit(symbol),
            Kind::Kernel(call) => {
                visit(&call.callee);
                call.variants.iter().for_each(|(_, variant)| visit(variant));
            }
            Kind::Let if let Some(Expr::Address(symbol)) = self.values.expr(stmt.results[0]) => visit(symbol),
            _ => {}
        });
    }
}
