//! Memref types and their layouts.

use std::sync::Arc;

use super::{AffineExpr, AffineMap, AffineOp, Attr, Type};

/// A size, stride or offset: `None` is `?`.
pub(crate) type Extent = Option<i64>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct MemRefType {
    pub shape: Vec<Extent>,
    pub element: Type,
    pub layout: Layout,
    pub space: Option<Attr>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct UnrankedMemRefType {
    pub element: Type,
    pub space: Option<Attr>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Layout {
    Identity,
    Strided(Strides),
    /// A map that strides cannot express.
    Map(Arc<AffineMap>),
}

/// Where elements lie, counted in elements.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Strides {
    pub offset: Extent,
    pub strides: Vec<Extent>,
}

impl MemRefType {
    pub fn row_major(shape: Vec<Extent>, element: Type) -> Self {
        Self { shape, element, layout: Layout::Identity, space: None }
    }

    pub fn rank(&self) -> usize {
        self.shape.len()
    }

    pub fn dynamic_sizes(&self) -> usize {
        self.shape.iter().filter(|size| size.is_none()).count()
    }

    pub fn strides(&self) -> Option<Strides> {
        match &self.layout {
            Layout::Identity => Some(Strides::row_major(&self.shape)),
            Layout::Strided(strides) => Some(strides.clone()),
            Layout::Map(_) => None,
        }
    }
}

impl Type {
    /// The sizes of a memref that a pointer alone can stand for.
    pub fn row_major_sizes(&self) -> Option<Vec<u64>> {
        let Self::MemRef(memref) = self else { return None };
        let is_row_major = memref.strides()? == Strides::row_major(&memref.shape);
        memref.shape.iter().map(|size| size.filter(|_| is_row_major)?.try_into().ok()).collect()
    }
}

impl From<MemRefType> for Type {
    fn from(memref: MemRefType) -> Self {
        Self::MemRef(Arc::new(memref))
    }
}

impl Strides {
    pub fn row_major(shape: &[Extent]) -> Self {
        let mut strides = vec![Some(1); shape.len()];
        for dim in (1..shape.len()).rev() {
            // Upstream leaves strides outside an empty dimension unknown.
            strides[dim - 1] = multiply_extents(strides[dim], shape[dim].filter(|&size| size > 0));
        }
        Self { offset: Some(0), strides }
    }
}

impl Layout {
    /// Older files spell strides as a map. Both spellings give one layout.
    pub fn from_map(map: Arc<AffineMap>) -> Self {
        if map.is_identity() {
            return Self::Identity;
        }
        let mut strides = Strides { offset: Some(0), strides: vec![Some(0); map.dims] };
        match &map.results[..] {
            [sum] if add_terms(sum, Some(1), &mut strides) => Self::Strided(strides),
            _ => Self::Map(map),
        }
    }
}

fn add_terms(expr: &AffineExpr, factor: Extent, sum: &mut Strides) -> bool {
    match expr {
        _ if !expr.has_dims() => sum.offset = add_extents(sum.offset, multiply_extents(factor, expr.as_constant())),
        AffineExpr::Dim(dim) => sum.strides[*dim] = add_extents(sum.strides[*dim], factor),
        AffineExpr::Binary(AffineOp::Add, sides) => return sides.iter().all(|side| add_terms(side, factor, sum)),
        AffineExpr::Binary(AffineOp::Mul, sides) => {
            let [left, right] = &**sides;
            let (term, scale) = if left.has_dims() { (left, right) } else { (right, left) };
            return add_terms(term, multiply_extents(factor, scale.as_constant()), sum);
        }
        _ => return false,
    }
    true
}

/// Unknown if either is, or on overflow.
pub(crate) fn add_extents(a: Extent, b: Extent) -> Extent {
    a?.checked_add(b?)
}

/// Zero if either is; otherwise unknown if either is, or on overflow.
pub(crate) fn multiply_extents(a: Extent, b: Extent) -> Extent {
    if a == Some(0) || b == Some(0) { Some(0) } else { a?.checked_mul(b?) }
}
