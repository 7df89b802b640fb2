//! Pure values: their expressions, and the table that holds a function's.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use cranelift_entity::PrimaryMap;

use super::{Access, Op, Relax, Symbol, Type, Value, Values, evaluate};

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct ValueTable(pub(super) PrimaryMap<Value, (Type, Option<Expr>)>);

#[derive(Clone, Debug, PartialEq, Eq)]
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

impl ValueTable {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Each comes after its operands.
    pub fn all(&self) -> impl Iterator<Item = Value> + use<> {
        self.0.keys()
    }

    pub fn types(&self) -> impl Iterator<Item = Type> {
        self.0.values().map(|(ty, _)| *ty)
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

    pub(super) fn is_constant_expr(&self, expr: &Expr) -> bool {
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
    pub fn constant_access_offset(&self, access: &Access) -> Option<i64> {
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

/// Every value that is built is hashed, so this leaves out what seldom tells two apart.
impl Hash for Expr {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Const(bits) => bits.hash(state),
            Self::Address(symbol) => symbol.hash(state),
            Self::Apply(op, args, _) => {
                std::mem::discriminant(op).hash(state);
                args.iter().for_each(|arg| arg.hash(state));
            }
            Self::Splat(scalar) => scalar.hash(state),
            Self::Extract(vector, lane) => (vector, lane).hash(state),
            Self::Lanes(lanes) => lanes.hash(state),
        }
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
