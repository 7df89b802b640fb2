//! Accesses to memory.

use super::Value;

/// It keeps its subscripts until `flatten`, for the sake of dependence tests.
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
    /// Whether all cells of the view exist even if the loops around the access have no trips.
    pub always_exists: bool,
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
        Self { base: pointer, dims: Vec::new(), offset, cell: 0, one_to_one: false, always_exists: false }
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
