//! What an op does with tensors, as its dialect tells it.

use std::sync::Arc;

use crate::ir::{Layout, MemRefType, OpRef, Strides, Type, UnrankedMemRefType, ValueId};

/// Tensor operands that are not mentioned are read. Numbers are positions among the operands.
pub(crate) enum Effect {
    /// Each tensor result is a new row-major buffer, which the op's lowering allocates.
    Creates,
    /// As `Creates`, with nothing in the buffer yet.
    Reserves,
    /// As `Creates`, and ranked operands have to be row-major.
    ReadsRowMajor,
    /// It needs only the sizes of its operands.
    Measures,
    /// The result is the cells of operand 0, which have to lie at least as well as `needs`.
    Views { needs: Cells },
    /// The result is some cells of operand 0. They lie as `cells` says if that operand's are row-major.
    Extracts { slice: Slice, cells: Cells },
    /// The result is operand 1, with operand 0 in `slice`.
    Inserts { slice: Slice },
    /// Each result is a destination after the op has written it. On buffers the op has no results.
    Writes(Vec<Destination>),
    /// The result is the memref that is operand 0, or else memory that the op's lowering finds.
    Borrows { writable: bool },
    /// The result is a memref with the cells of operand 0, which have to lie at least as well as `needs`.
    Lends { needs: Cells, writable: bool },
    /// Exactly one of its regions runs, once, and gives the results.
    Chooses,
    /// The last operands are the first values of those that its regions pass on in a ring.
    Loops {
        /// Operands that come before those.
        bounds: usize,
        /// Block arguments that come before those.
        counters: usize,
        /// Whether the first region gives a condition before those.
        tests: bool,
    },
}

impl Effect {
    /// That of an op with one destination, which has no result if that is a memref.
    pub fn writes(op: OpRef<'_>, destination: Destination) -> Self {
        Self::Writes(op.results().first().map(|_| destination).into_iter().collect())
    }
}

pub(crate) struct Destination {
    pub operand: usize,
    /// The worst that its cells may lie, if it is read.
    pub needs: Cells,
    /// Whether any of its old contents can show in the results.
    pub is_read: bool,
    /// Operands that may be the same buffer, since each cell of them is read just before that cell is written.
    pub alongside: Vec<usize>,
}

impl Destination {
    pub fn updated(operand: usize) -> Self {
        Self { operand, needs: Cells::Strided, is_read: true, alongside: Vec::new() }
    }

    pub fn overwritten(operand: usize) -> Self {
        Self { is_read: false, ..Self::updated(operand) }
    }
}

/// Offsets, sizes and steps, each a constant or else a value.
#[derive(PartialEq, Eq)]
pub(crate) struct Slice(pub Vec<Result<i64, ValueId>>);

/// How the cells of a buffer lie, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cells {
    RowMajor,
    /// In row-major order with no gaps, from any offset.
    Contiguous,
    Strided,
    /// Several subscripts may mean one cell, so nothing writes it.
    Overlapping,
}

impl Cells {
    /// The memref of the shape and element of a tensor or memref. Lowering works out the strides of views.
    pub fn memref_like(self, ty: &Type) -> Type {
        let element = ty.element().unwrap_or(ty).clone();
        let Some(shape) = ty.shape() else {
            return Type::UnrankedMemRef(Arc::new(UnrankedMemRefType { element, space: None }));
        };
        let layout = match self {
            Self::RowMajor => Layout::Identity,
            _ => Layout::Strided(Strides { offset: None, strides: vec![None; shape.len()] }),
        };
        MemRefType { shape, element, layout, space: None }.into()
    }

    /// What a memref's type shows.
    pub(super) fn of(ty: &Type) -> Self {
        let has_no_gaps = |memref: &MemRefType, layout: &Strides| {
            !layout.strides.contains(&None) && layout.strides == Strides::row_major(&memref.shape).strides
        };
        match ty {
            Type::MemRef(memref) if memref.layout == Layout::Identity => Self::RowMajor,
            Type::MemRef(memref) if memref.strides().is_some_and(|layout| has_no_gaps(memref, &layout)) => {
                Self::Contiguous
            }
            _ => Self::Strided,
        }
    }
}
