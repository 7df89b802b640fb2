//! Bounds on the input, far above what real programs bring. `docs/input.md` states them.

/// Source places are 32-bit offsets.
pub(crate) const SOURCE_BYTES: usize = u32::MAX as usize;

/// How deep regions, types and attributes nest. Every stage recurses over them.
pub(crate) const NESTING: usize = 200;

/// Operators in one affine expression.
pub(crate) const AFFINE_OPERATORS: usize = 900;

/// Parts of one type or attribute, with aliases written out.
pub(crate) const EXPANDED_PARTS: usize = 1 << 20;

pub(crate) const RANK: usize = 64;

pub(crate) const VECTOR_ELEMENTS: i64 = 16_384;

/// Scalars and vector rows in one struct or array that is held as a value.
pub(crate) const AGGREGATE_PARTS: u64 = 65_536;

pub(crate) const INTEGER_BITS: u32 = 128;

pub(crate) const ALIGNMENT: u64 = 1 << 21;

/// Bytes of one global that the object file has to hold.
pub(crate) const INITIALIZED_BYTES: u64 = 1 << 31;

/// Bytes of any buffer whose size is static. No target addresses more.
pub(crate) const STATIC_BYTES: u64 = 1 << 47;

/// For each edge between the blocks of one region, the tensors that are live on it, all added up.
pub(crate) const TENSORS_ON_EDGES: usize = 1 << 22;

/// Points along one dimension of an FFT. The square of one has to fit in 64 bits.
pub(crate) const FFT_LENGTH: i64 = 1 << 28;

/// How deep StableHLO's sorts and windows nest in each other's regions.
pub(crate) const COPIED_REGIONS: usize = 3;

/// Tensors in one tuple, each of which becomes a value.
pub(crate) const TUPLE_TENSORS: usize = 4096;

/// Memrefs in one `bufferization.dealloc`, which compares each with each.
pub(crate) const DEALLOC_OPERANDS: usize = 512;
