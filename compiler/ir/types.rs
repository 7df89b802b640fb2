//! MLIR's types. They compare by structure and are cheap to clone, so any stage can make one.

use std::sync::Arc;

use super::{Attr, Extent, MemRefType, UnrankedMemRefType};
use crate::float::FloatFormat;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    Index,
    Int(IntType),
    Float(FloatFormat),
    /// A float format that is valid and does not compile, by name and width.
    OtherFloat(&'static &'static str, u32),
    Complex(Arc<Type>),
    Vector(Arc<VectorType>),
    MemRef(Arc<MemRefType>),
    UnrankedMemRef(Arc<UnrankedMemRefType>),
    Tensor(Arc<TensorType>),
    UnrankedTensor(Arc<Type>),
    Function(Arc<FunctionType>),
    Pointer(Arc<PointerType>),
    Struct(Arc<StructType>),
    Array(Arc<ArrayType>),
    Tuple(Arc<Vec<Type>>),
    /// Any other type, as it was spelled. It may appear in attributes.
    Other(Arc<String>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct IntType {
    pub bits: u32,
    pub signedness: Signedness,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Signedness {
    Signless,
    Signed,
    Unsigned,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct VectorType {
    pub shape: Vec<i64>,
    /// A bit for each dimension whose size is a multiple of `vscale`. That is 1, so only the verifier and the ABI care.
    pub scalable: u64,
    pub element: Type,
}

/// `4`, or if it is scalable `[4]`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct VectorDim {
    pub size: i64,
    pub is_scalable: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TensorType {
    pub shape: Vec<Extent>,
    pub element: Type,
    pub encoding: Option<Attr>,
}

/// A builtin function type, or an `!llvm.func`, whose `void` is an empty list of results.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct FunctionType {
    pub inputs: Vec<Type>,
    pub results: Vec<Type>,
    pub variadic: bool,
}

/// The dialect of a pointer, struct or array type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Family {
    Llvm,
    Spirv,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PointerType {
    pub family: Family,
    /// Always there in spirv; in llvm only for the typed pointers of MLIR 17 and before.
    pub pointee: Option<Type>,
    /// The address space or storage class as spelled, empty for llvm's default.
    pub space: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct StructType {
    pub family: Family,
    pub name: Option<String>,
    pub fields: Vec<Type>,
    pub packed: bool,
    /// Each field's position in bytes, where the type states them.
    pub offsets: Option<Vec<u64>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ArrayType {
    pub family: Family,
    pub length: u64,
    pub element: Type,
    /// Bytes from one element to the next, where the type states them.
    pub stride: Option<u64>,
}

impl Type {
    pub const I1: Self = Self::int(1);
    pub const I8: Self = Self::int(8);
    pub const I32: Self = Self::int(32);
    pub const I64: Self = Self::int(64);
    pub const F32: Self = Self::Float(FloatFormat::F32);
    pub const F64: Self = Self::Float(FloatFormat::F64);

    pub const fn int(bits: u32) -> Self {
        Self::Int(IntType { bits, signedness: Signedness::Signless })
    }

    pub fn vector(shape: impl Into<Vec<i64>>, element: Type) -> Self {
        Self::Vector(Arc::new(VectorType { shape: shape.into(), scalable: 0, element }))
    }

    pub fn vector_of(dims: &[VectorDim], element: Type) -> Self {
        let scalable = dims.iter().rfold(0, |inner, dim| inner << 1 | u64::from(dim.is_scalable));
        Self::Vector(Arc::new(VectorType { shape: dims.iter().map(|dim| dim.size).collect(), scalable, element }))
    }

    pub fn tensor(shape: impl Into<Vec<Extent>>, element: Type) -> Self {
        Self::Tensor(Arc::new(TensorType { shape: shape.into(), element, encoding: None }))
    }

    pub fn function(inputs: Vec<Type>, results: Vec<Type>) -> Self {
        Self::Function(Arc::new(FunctionType { inputs, results, variadic: false }))
    }

    pub fn llvm_pointer(pointee: Option<Type>) -> Self {
        Self::Pointer(Arc::new(PointerType { family: Family::Llvm, pointee, space: String::new() }))
    }

    pub fn llvm_struct(fields: Vec<Type>) -> Self {
        Self::Struct(Arc::new(StructType { family: Family::Llvm, name: None, fields, packed: false, offsets: None }))
    }

    pub fn is_float(&self) -> bool {
        matches!(self, Self::Float(_) | Self::OtherFloat(..))
    }

    /// `f80` or `f128`, which are C's `long double`.
    pub fn is_long_float(&self) -> bool {
        matches!(self, Self::OtherFloat(_, 80 | 128))
    }

    /// A float of 8 bits or fewer.
    pub fn is_small_float(&self) -> bool {
        matches!(self, Self::Float(FloatFormat::Small(_)))
    }

    pub fn is_int(&self) -> bool {
        matches!(self, Self::Int(_))
    }

    pub fn is_signless(&self) -> bool {
        matches!(self, Self::Int(IntType { signedness: Signedness::Signless, .. }))
    }

    pub fn is_unsigned(&self) -> bool {
        matches!(self, Self::Int(IntType { signedness: Signedness::Unsigned, .. }))
    }

    pub fn is_signless_or_index(&self) -> bool {
        self.is_signless() || *self == Self::Index
    }

    /// An integer, an index or a float.
    pub fn is_number(&self) -> bool {
        self.is_int() || self.is_float() || *self == Self::Index
    }

    pub fn is_scalable(&self) -> bool {
        matches!(self, Self::Vector(vector) if vector.scalable != 0)
    }

    pub fn is_memref(&self) -> bool {
        matches!(self, Self::MemRef(_) | Self::UnrankedMemRef(_))
    }

    pub fn is_tensor(&self) -> bool {
        matches!(self, Self::Tensor(_) | Self::UnrankedTensor(_))
    }

    /// The width of an integer or a float.
    pub fn bits(&self) -> Option<u32> {
        match self {
            Self::Int(int) => Some(int.bits),
            Self::Float(format) => Some(format.bits()),
            Self::OtherFloat(_, bits) => Some(*bits),
            _ => None,
        }
    }

    /// The element of a vector, memref or tensor.
    pub fn element(&self) -> Option<&Type> {
        match self {
            Self::Vector(vector) => Some(&vector.element),
            Self::MemRef(memref) => Some(&memref.element),
            Self::UnrankedMemRef(memref) => Some(&memref.element),
            Self::Tensor(tensor) => Some(&tensor.element),
            Self::UnrankedTensor(element) => Some(element),
            _ => None,
        }
    }

    /// What an elementwise op works on: the element of a vector or tensor, or else the type itself.
    pub fn scalar(&self) -> &Type {
        self.element().filter(|_| !self.is_memref()).unwrap_or(self)
    }

    /// The same vector or tensor of another element, or else just `scalar`.
    pub fn with_scalar(&self, scalar: Type) -> Type {
        match self {
            Self::Vector(vector) => Self::Vector(Arc::new(VectorType { element: scalar, ..(**vector).clone() })),
            Self::Tensor(tensor) => Self::Tensor(Arc::new(TensorType { element: scalar, ..(**tensor).clone() })),
            Self::UnrankedTensor(_) => Self::UnrankedTensor(Arc::new(scalar)),
            _ => scalar,
        }
    }

    /// The shape of a vector, a ranked memref or a ranked tensor.
    pub fn shape(&self) -> Option<Vec<Extent>> {
        match self {
            Self::Vector(vector) => Some(vector.shape.iter().copied().map(Some).collect()),
            Self::MemRef(memref) => Some(memref.shape.clone()),
            Self::Tensor(tensor) => Some(tensor.shape.clone()),
            _ => None,
        }
    }

    /// Whether `test` holds for this type or any type inside it.
    pub fn contains(&self, test: &mut dyn FnMut(&Type) -> bool) -> bool {
        test(self)
            || match self {
                Self::Complex(part) => part.contains(test),
                Self::Function(ty) => ty.inputs.iter().chain(&ty.results).any(|ty| ty.contains(test)),
                Self::Struct(ty) => ty.fields.iter().any(|ty| ty.contains(test)),
                Self::Array(ty) => ty.element.contains(test),
                _ => self.element().is_some_and(|element| element.contains(test)),
            }
    }
}

impl VectorDim {
    pub const fn fixed(size: i64) -> Self {
        Self { size, is_scalable: false }
    }
}

impl VectorType {
    pub fn dims(&self) -> Vec<VectorDim> {
        let dim = |(&size, at)| VectorDim { size, is_scalable: self.scalable.unbounded_shr(at) & 1 == 1 };
        self.shape.iter().zip(0..).map(dim).collect()
    }

    pub fn rank(&self) -> usize {
        self.shape.len()
    }

    /// Elements in one row, which is the last dimension.
    pub fn lanes(&self) -> usize {
        self.shape.last().map_or(1, |&lanes| lanes as usize)
    }

    pub fn rows(&self) -> usize {
        self.element_count() / self.lanes()
    }

    /// The parser has bounded this product.
    pub fn element_count(&self) -> usize {
        self.shape.iter().product::<i64>() as usize
    }
}
