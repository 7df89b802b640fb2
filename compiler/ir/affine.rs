//! Affine expressions, maps and sets.

use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum AffineExpr {
    Dim(usize),
    Symbol(usize),
    Constant(i64),
    Binary(AffineOp, Arc<[AffineExpr; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum AffineOp {
    Add,
    Mul,
    Mod,
    FloorDiv,
    CeilDiv,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct AffineMap {
    pub dims: usize,
    pub symbols: usize,
    pub results: Vec<AffineExpr>,
}

/// The points where each result of `map` is zero (if `equalities` says so) or not negative.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct IntegerSet {
    pub map: AffineMap,
    pub equalities: Vec<bool>,
}

impl AffineExpr {
    /// Folds constants and neutral operands, so that `d0 * 1 + 0` is `d0`.
    pub fn binary(op: AffineOp, left: Self, right: Self) -> Self {
        use AffineOp::*;
        match (op, left.as_constant(), right.as_constant()) {
            (_, Some(a), Some(b)) if let Some(folded) = op.apply(a, b) => Self::Constant(folded),
            (Add | Mul, Some(_), None) => Self::binary(op, right, left),
            (Add, _, Some(0)) | (Mul | FloorDiv | CeilDiv, _, Some(1)) => left,
            (Mul, _, Some(0)) | (Mod, _, Some(1)) => Self::Constant(0),
            _ => Self::Binary(op, Arc::new([left, right])),
        }
    }

    pub fn plus(self, other: Self) -> Self {
        Self::binary(AffineOp::Add, self, other)
    }

    pub fn times(self, factor: i64) -> Self {
        Self::binary(AffineOp::Mul, self, Self::Constant(factor))
    }

    pub fn as_constant(&self) -> Option<i64> {
        if let Self::Constant(value) = self { Some(*value) } else { None }
    }

    pub fn as_dim(&self) -> Option<usize> {
        if let Self::Dim(dim) = self { Some(*dim) } else { None }
    }

    pub fn has_dims(&self) -> bool {
        self.any(&|expr| matches!(expr, Self::Dim(_)))
    }

    /// Whether `test` holds for this expression or any inside it.
    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || matches!(self, Self::Binary(_, sides) if sides.iter().any(|side| side.any(test)))
    }

    /// The expression with each dimension and symbol replaced.
    pub fn substitute(&self, leaf: &impl Fn(&Self) -> Self) -> Self {
        match self {
            Self::Binary(op, sides) => Self::binary(*op, sides[0].substitute(leaf), sides[1].substitute(leaf)),
            Self::Constant(_) => self.clone(),
            _ => leaf(self),
        }
    }
}

impl AffineOp {
    /// `None` on overflow, or if a divisor is not positive.
    pub fn apply(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Self::Add => a.checked_add(b),
            Self::Mul => a.checked_mul(b),
            _ if b <= 0 => None,
            Self::Mod => Some(a.rem_euclid(b)),
            Self::FloorDiv => Some(a.div_euclid(b)),
            Self::CeilDiv => Some(a.div_euclid(b) + i64::from(a.rem_euclid(b) != 0)),
        }
    }
}

impl AffineMap {
    /// The map from `dims` dimensions to those in `picks`.
    pub fn projection(dims: usize, picks: impl IntoIterator<Item = usize>) -> Self {
        Self { dims, symbols: 0, results: picks.into_iter().map(AffineExpr::Dim).collect() }
    }

    pub fn identity(dims: usize) -> Self {
        Self::projection(dims, 0..dims)
    }

    pub fn inputs(&self) -> usize {
        self.dims + self.symbols
    }

    pub fn is_identity(&self) -> bool {
        self.results.iter().map(AffineExpr::as_dim).eq((0..self.dims).map(Some))
    }

    /// The dimension that each result names, if all name one and no two the same.
    pub fn as_projection(&self) -> Option<Vec<usize>> {
        let mut seen = vec![false; self.dims];
        let fresh = |expr: &AffineExpr| expr.as_dim().filter(|&dim| !std::mem::replace(&mut seen[dim], true));
        self.results.iter().map(fresh).collect()
    }

    pub fn as_permutation(&self) -> Option<Vec<usize>> {
        self.as_projection().filter(|picks| picks.len() == self.dims)
    }
}
