//! The loop IR: what every dialect lowers to, and what the optimiser and the back end work on.
//!
//! A function is a tree of blocks. Pure values are `Expr`s in the function's value table, each
//! placed by a `Let`; constants have no place. A pass never edits a function: it builds a new one
//! through a `Builder`, which folds, shares and hoists as it goes.

mod arithmetic;
mod builder;
mod control;
mod data;
mod evaluate;
mod fold;
mod lanes;
mod linear;
mod ops;
mod print;
mod rewrite;
mod sweep;
mod types;
mod verify;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use cranelift_entity::{PrimaryMap, entity_impl};
use smallvec::SmallVec;

pub(crate) use builder::{Builder, Frame};
pub(crate) use control::Build;
pub(crate) use data::{Data, Move, Pointer, Recipe, Stride};
pub(crate) use evaluate::evaluate;
pub(crate) use linear::Linear;
pub(crate) use ops::{AtomicOp, FloatCond, IntCond, MathFn, Op, Relax};
pub(crate) use rewrite::{Rewrite, Rewriter};
pub(crate) use types::{Extension, Piece, Scalar, Signature, Type};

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
    /// Items that stand for this object's imports of their names, and that no other object may see.
    pub unshared: Vec<ItemId>,
}

pub(crate) struct Item {
    pub name: Arc<str>,
    pub linkage: Linkage,
    pub place: Place,
    pub definition: Definition,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Linkage {
    Local,
    Export,
    Weak,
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

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Function {
    pub signature: Arc<Signature>,
    pub values: ValueTable,
    /// Its parameters are the function's, and it yields the results.
    pub body: Block,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct ValueTable(PrimaryMap<Value, (Type, Option<Expr>)>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Expr {
    /// The bits of a scalar, zero-extended.
    Const(u128),
    Address(Symbol),
    Apply(Op, Values, Relax),
    Splat(Value),
    Extract(Value, u16),
    /// A vector of lanes picked from other values. Inserts, shuffles and slices are all this.
    Lanes(Arc<[Lane]>),
}

/// A lane of a vector, or a scalar with 0.
pub(crate) type Lane = (Value, u16);

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Block {
    pub params: Values,
    pub stmts: Vec<Stmt>,
    pub yields: Values,
}

#[derive(Clone)]
pub(crate) struct Stmt {
    pub kind: Kind,
    pub args: Values,
    pub results: Values,
    pub blocks: Vec<Block>,
    pub place: Place,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    /// Computes the expression of its one result.
    Let,
    Load(Access),
    /// Args: the value.
    Store(Access),
    /// Args: the operand. Gives the old integer.
    Atomic(AtomicOp, Access),
    /// Args: the expected and the new integer. Gives the old one.
    CompareSwap(Access),
    /// Without a symbol, the last arg is the function's address.
    Call(Option<Symbol>, Arc<Signature>),
    /// Args: bytes. Gives the block to free, and the aligned address in it.
    Alloc {
        align: u32,
    },
    /// Args: the block.
    Free,
    /// Args: an address, and how many bytes become zero there.
    Clear,
    /// Args: where to, where from, and how many bytes. The two do not overlap.
    Copy,
    /// Stack memory, the same on each execution. Gives its address.
    Slot {
        bytes: u32,
        align: u32,
    },
    /// Args: a condition, then `i64`s for the `printf` format. Stops the program if it is false.
    /// Which of two failing checks fires is unspecified, so only calls keep their order with it.
    Check(Arc<str>),
    /// Args: lower, upper, a positive step (all `i64`, signed), then the first carried values.
    /// The block takes the counter and the carried values, and yields the next ones.
    For,
    /// Args: the condition. The second block is laid out apart if it is `rare`.
    If {
        rare: bool,
    },
    /// Args go to the first block, which yields a condition and then values: for the second block
    /// if it is true, which yields back to the first, or else for the results.
    While,
    /// Blocks that jump to each other, starting with the first. Each comes after its dominators.
    Graph(Vec<Exit>),
}

/// Where a block of a graph goes, with its yields.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Exit {
    Jump(usize),
    /// Yields: the condition, the arguments of the first block, those of the second.
    Branch(usize, usize),
    /// The yields are the graph's results.
    Leave,
    Unreachable,
}

impl Exit {
    /// The same exit to the blocks that `new` names.
    pub fn map(self, new: impl Fn(usize) -> usize) -> Self {
        match self {
            Self::Jump(to) => Self::Jump(new(to)),
            Self::Branch(yes, no) => Self::Branch(new(yes), new(no)),
            other => other,
        }
    }
}

/// A place in memory. It keeps its subscripts until `flatten`, for the sake of dependence tests.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Access {
    /// The address at subscripts of zero.
    pub base: Value,
    pub dims: Vec<Dim>,
    /// Bytes from the start of the cell.
    pub offset: i32,
    /// Bytes in a cell. With zero, or reaching past its cell, the access may touch anything near.
    pub cell: u32,
    /// Whether different subscripts are known to mean different cells.
    pub one_to_one: bool,
}

/// Three `i64`s. The index lies in `0..size`, and the stride is in bytes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Dim {
    pub index: Value,
    pub size: Value,
    pub stride: Value,
}

impl Access {
    /// `offset` bytes after `pointer`, with nothing known.
    pub fn raw(pointer: Value, offset: i32) -> Self {
        Self { base: pointer, dims: Vec::new(), offset, cell: 0, one_to_one: false }
    }

    /// `bytes` further into the cell.
    pub fn plus(&self, bytes: u64) -> Self {
        Self { offset: self.offset + bytes as i32, ..self.clone() }
    }

    pub fn values(&self) -> impl Iterator<Item = Value> {
        std::iter::once(self.base).chain(self.dims.iter().flat_map(|dim| [dim.index, dim.size, dim.stride]))
    }

    pub fn map(&self, mut new: impl FnMut(Value) -> Value) -> Self {
        let dim = |dim: &Dim| Dim { index: new(dim.index), size: new(dim.size), stride: new(dim.stride) };
        let dims = self.dims.iter().map(dim).collect();
        Self { base: new(self.base), dims, ..*self }
    }
}

impl Kind {
    pub fn access(&self) -> Option<&Access> {
        match self {
            Self::Load(access) | Self::Store(access) | Self::Atomic(_, access) | Self::CompareSwap(access) => {
                Some(access)
            }
            _ => None,
        }
    }

    /// The same kind of statement on the access that `new` makes of its own.
    pub fn with_access(&self, new: impl FnOnce(&Access) -> Access) -> Self {
        match self {
            Self::Load(access) => Self::Load(new(access)),
            Self::Store(access) => Self::Store(new(access)),
            Self::Atomic(op, access) => Self::Atomic(*op, new(access)),
            Self::CompareSwap(access) => Self::CompareSwap(new(access)),
            other => other.clone(),
        }
    }
}

/// The place does not count, so that code which occurs twice can be shared.
impl PartialEq for Stmt {
    fn eq(&self, other: &Self) -> bool {
        self.meaning() == other.meaning()
    }
}

impl Eq for Stmt {}

impl Hash for Stmt {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.meaning().hash(state);
    }
}

impl Stmt {
    fn meaning(&self) -> (&Kind, &[Value], &[Value], &[Block]) {
        (&self.kind, &self.args, &self.results, &self.blocks)
    }

    /// Calls `visit` on each value that the statement itself reads.
    pub fn each_operand(&self, values: &ValueTable, mut visit: impl FnMut(Value)) {
        match self.kind {
            Kind::Let => values.each_operand(self.results[0], visit),
            _ => self
                .args
                .iter()
                .copied()
                .chain(self.kind.access().into_iter().flat_map(Access::values))
                .for_each(&mut visit),
        }
    }

    /// Calls `visit` on this statement and on all inside it, outer ones first.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Stmt)) {
        visit(self);
        self.blocks.iter().for_each(|block| block.walk(visit));
    }

    /// Whether `test` holds for this statement or any inside it.
    pub fn any(&self, test: &mut impl FnMut(&Stmt) -> bool) -> bool {
        test(self) || self.blocks.iter().flat_map(|block| &block.stmts).any(|stmt| stmt.any(test))
    }

    /// Calls `visit` on each value read by this statement or inside it.
    pub fn each_use(&self, values: &ValueTable, visit: &mut impl FnMut(Value)) {
        self.walk(&mut |stmt| {
            stmt.each_operand(values, &mut *visit);
            stmt.blocks.iter().flat_map(|block| &block.yields).for_each(|&value| visit(value));
        });
    }
}

impl Block {
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Stmt)) {
        self.stmts.iter().for_each(|stmt| stmt.walk(visit));
    }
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
            Kind::Let if let Some(Expr::Address(symbol)) = self.values.expr(stmt.results[0]) => visit(symbol),
            _ => {}
        });
    }
}

impl ValueTable {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn types(&self) -> impl Iterator<Item = Type> {
        self.0.values().map(|(ty, _)| *ty)
    }

    /// The op of each expression that has one, in use or not.
    pub fn ops(&self) -> impl Iterator<Item = Op> {
        self.0.keys().filter_map(|value| Some(self.applied(value)?.0))
    }

    pub fn ty(&self, value: Value) -> Type {
        self.0[value].0
    }

    /// `None` for a parameter, and for the result of any statement but a `Let`.
    pub fn expr(&self, value: Value) -> Option<&Expr> {
        self.0[value].1.as_ref()
    }

    pub fn applied(&self, value: Value) -> Option<(Op, &[Value])> {
        if let Some(Expr::Apply(op, args, _)) = self.expr(value) { Some((*op, args)) } else { None }
    }

    /// The bits of a constant, or of each lane of a constant splat.
    pub fn bits(&self, value: Value) -> Option<u128> {
        match self.expr(value)? {
            Expr::Const(bits) => Some(*bits),
            Expr::Splat(lane) => self.bits(*lane),
            _ => None,
        }
    }

    /// As `bits`, read as a signed integer.
    pub fn signed(&self, value: Value) -> Option<i64> {
        evaluate::sign_extend(self.bits(value)?, self.ty(value).scalar.bits()).try_into().ok()
    }

    /// Whether the value is a constant, which needs no `Let`.
    pub fn is_constant(&self, value: Value) -> bool {
        self.expr(value).is_some_and(|expr| self.is_constant_expr(expr))
    }

    pub fn may_trap(&self, expr: &Expr) -> bool {
        matches!(expr, Expr::Apply(op, args, _) if op.is_division() && matches!(self.signed(args[1]), None | Some(0 | -1)))
    }

    fn is_constant_expr(&self, expr: &Expr) -> bool {
        let is_scalar_constant = |value| matches!(self.expr(value), Some(Expr::Const(_)));
        match expr {
            Expr::Const(_) => true,
            Expr::Splat(lane) => is_scalar_constant(*lane),
            Expr::Lanes(lanes) => lanes.iter().all(|lane| is_scalar_constant(lane.0)),
            _ => false,
        }
    }

    pub fn each_operand(&self, value: Value, visit: impl FnMut(Value)) {
        if let Some(expr) = self.expr(value) {
            expr.each_operand(visit);
        }
    }

    /// Bytes from `root(address)` to `address`, if that is constant.
    pub fn constant_offset(&self, mut address: Value) -> Option<i64> {
        let mut bytes = 0i64;
        while let Some((Op::Offset, args)) = self.applied(address) {
            (address, bytes) = (args[0], bytes.checked_add(self.signed(args[1])?)?);
        }
        Some(bytes)
    }

    /// As `constant_offset`, for the first byte of an access.
    pub fn constant_place(&self, access: &Access) -> Option<i64> {
        let start = self.constant_offset(access.base)?.checked_add(access.offset.into())?;
        access.dims.iter().try_fold(start, |at, dim| match self.signed(dim.index)? {
            0 => Some(at),
            index => at.checked_add(index.checked_mul(self.signed(dim.stride)?)?),
        })
    }

    /// The pointer that `address` is an offset from.
    pub fn root(&self, mut address: Value) -> Value {
        while let Some((Op::Offset, args)) = self.applied(address) {
            address = args[0];
        }
        address
    }
}

impl Expr {
    /// The same expression of the operands that `new` gives.
    pub fn map(&self, mut new: impl FnMut(Value) -> Value) -> Self {
        match self {
            Self::Const(_) | Self::Address(_) => self.clone(),
            Self::Apply(op, args, relax) => Self::Apply(*op, args.iter().map(|&arg| new(arg)).collect(), *relax),
            Self::Splat(scalar) => Self::Splat(new(*scalar)),
            Self::Extract(vector, lane) => Self::Extract(new(*vector), *lane),
            Self::Lanes(lanes) => Self::Lanes(lanes.iter().map(|&(value, lane)| (new(value), lane)).collect()),
        }
    }

    pub fn each_operand(&self, mut visit: impl FnMut(Value)) {
        match self {
            Self::Const(_) | Self::Address(_) => {}
            Self::Apply(_, args, _) => args.iter().copied().for_each(visit),
            Self::Splat(value) | Self::Extract(value, _) => visit(*value),
            Self::Lanes(lanes) => lanes.iter().for_each(|lane| visit(lane.0)),
        }
    }
}
