//! The types of what is loaded, in the terms of a caller who learns them at run time.

use crate::ir::{Layout, Type};
use crate::lower::{Layouts, Ownership};

/// What lies at the address that stands for a value. A tensor is passed as a row-major memref.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ValueType {
    /// One number.
    Scalar(Element),
    /// A descriptor: the allocated and the aligned pointer, the offset, the sizes and the strides.
    ///
    /// `None` stands for `?`. What the type states is assumed, whatever the descriptor says.
    MemRef {
        /// What each cell holds.
        element: Element,
        /// One for each dimension.
        sizes: Vec<Option<i64>>,
        /// In elements. `None` for the identity layout, which is row-major whatever the sizes.
        strides: Option<Vec<Option<i64>>>,
        /// In elements.
        offset: Option<i64>,
    },
    /// A rank, and at byte 8 the address of a descriptor. The caller frees that of a result.
    UnrankedMemRef(Element),
    /// Anything else, such as a vector, a pointer, or a memref of those or with a layout that is not strided.
    Other,
}

/// An integer, a float or a complex number.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Element {
    /// As MLIR spells it: `f32`, `bf16`, `ui8`, `i1`, `index`, `complex<f32>`.
    pub name: String,
    /// Its size in memory.
    pub bytes: usize,
}

/// An argument of a [`Function`](crate::Function).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Argument {
    /// As the source has it, such as `tensor<?x4xf32>`.
    pub stated_type: String,
    /// How it is passed.
    pub ty: ValueType,
    /// Whether it is a memref that the function does not write, free, keep or return.
    pub is_only_read: bool,
}

/// A result of a [`Function`](crate::Function).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// As the source has it.
    pub stated_type: String,
    /// How it is passed.
    pub ty: ValueType,
    /// It says something only of memrefs.
    pub ownership: Ownership,
}

impl ValueType {
    pub(super) fn of(ty: &Type, layouts: Layouts) -> Self {
        let element = |ty: &Type| {
            let is_number = ty.is_number() || matches!(ty, Type::Complex(_));
            let is_known = is_number && layouts.obstacle_in_memory(ty).is_none();
            is_known.then(|| Element { name: ty.to_string(), bytes: layouts.size(ty) as usize })
        };
        let described = || match ty {
            Type::MemRef(memref) => {
                let layout = memref.strides()?;
                let strides = Some(layout.strides).filter(|_| memref.layout != Layout::Identity);
                let sizes = memref.shape.clone();
                Some(Self::MemRef { element: element(&memref.element)?, sizes, strides, offset: layout.offset })
            }
            Type::UnrankedMemRef(memref) => element(&memref.element).map(Self::UnrankedMemRef),
            _ => element(ty).map(Self::Scalar),
        };
        described().unwrap_or(Self::Other)
    }
}
