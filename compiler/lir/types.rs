//! The types of values, and the signatures of functions.

use std::sync::Arc;

use crate::float::{FloatFormat, SmallFloat};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Scalar {
    /// From 1 to 128 bits.
    Int(u8),
    Float(FloatFormat),
}

/// A scalar, or with more lanes than one a 1-D vector. In memory each lane takes whole bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Type {
    pub scalar: Scalar,
    pub lanes: u16,
}

impl Scalar {
    pub const BOOL: Self = Self::Int(1);
    pub const I8: Self = Self::Int(8);
    pub const I16: Self = Self::Int(16);
    pub const I32: Self = Self::Int(32);
    pub const I64: Self = Self::Int(64);
    pub const I128: Self = Self::Int(128);
    pub const F32: Self = Self::Float(FloatFormat::F32);
    pub const F64: Self = Self::Float(FloatFormat::F64);

    pub const fn int(bits: u32) -> Self {
        Self::Int(bits as u8)
    }

    pub const fn bits(self) -> u32 {
        match self {
            Self::Int(bits) => bits as u32,
            Self::Float(format) => format.bits(),
        }
    }

    /// Bytes from one of these to the next in memory.
    pub const fn bytes(self) -> u32 {
        self.bits().div_ceil(8).next_power_of_two()
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::Float(_))
    }

    /// Only `lower` sees these.
    pub fn small_float(self) -> Option<SmallFloat> {
        if let Self::Float(FloatFormat::Small(format)) = self { Some(format) } else { None }
    }

    pub fn float_format(self) -> FloatFormat {
        let Self::Float(format) = self else { unreachable!("{self:?} is no float") };
        format
    }

    /// The type that holds this one in a register: whole bytes for an integer, bits for a half.
    pub fn container(self) -> Self {
        if matches!(self, Self::BOOL | Self::F32 | Self::F64) { self } else { Self::int(self.bytes() * 8) }
    }

    pub const fn times(self, lanes: usize) -> Type {
        Type { scalar: self, lanes: lanes as u16 }
    }
}

impl From<Scalar> for Type {
    fn from(scalar: Scalar) -> Self {
        scalar.times(1)
    }
}

impl Type {
    pub const BOOL: Self = Scalar::BOOL.times(1);
    pub const I32: Self = Scalar::I32.times(1);
    pub const I64: Self = Scalar::I64.times(1);
    pub const F32: Self = Scalar::F32.times(1);
    /// Every target has 64-bit addresses. Where one comes from is told by `Op::Offset`.
    pub const POINTER: Self = Self::I64;

    pub fn lanes(self) -> usize {
        self.lanes.into()
    }

    pub fn is_vector(self) -> bool {
        self.lanes > 1
    }

    pub fn with_scalar(self, scalar: Scalar) -> Self {
        Self { scalar, ..self }
    }

    pub fn container(self) -> Self {
        self.with_scalar(self.scalar.container())
    }

    /// Integers of the same width and number.
    pub fn as_int(self) -> Self {
        self.with_scalar(Scalar::int(self.scalar.bits()))
    }

    pub fn bytes(self) -> u32 {
        self.scalar.bytes() * u32::from(self.lanes)
    }
}

/// How a function is called. `abi` decides it, and later stages only obey.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Signature {
    pub params: Vec<Piece>,
    pub results: Vec<Piece>,
    /// The first parameter is the address at which the results go.
    pub result_pointer: bool,
    /// The position of a parameter that the source marks as such an address.
    pub marked_result_pointer: Option<usize>,
    /// For a variadic call, how many parameters come before the `...`.
    pub fixed_params: Option<usize>,
    /// Once `legalize` has cut vectors into a piece for each register, the signature that it started from.
    pub uncut: Option<Arc<Signature>>,
}

/// A parameter or result. It keeps its type when the value is legalised, since that picks the register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Piece {
    pub ty: Type,
    pub extension: Extension,
    /// A vector of one lane has the type of a scalar, but may be passed otherwise.
    pub is_vector: bool,
    pub member: Option<Member>,
}

/// Of a piece of an aggregate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Member {
    /// The aggregate is an array, and all its pieces have one type.
    pub of_array: bool,
    pub is_last: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Extension {
    None,
    Sign,
    Zero,
}

impl From<Type> for Piece {
    fn from(ty: Type) -> Self {
        Self { ty, extension: Extension::None, is_vector: ty.is_vector(), member: None }
    }
}

impl Signature {
    pub fn new(params: impl IntoIterator<Item = Type>, results: impl IntoIterator<Item = Type>) -> Self {
        let (params, results) = (params.into_iter().map(Piece::from), results.into_iter().map(Piece::from));
        Self { params: params.collect(), results: results.collect(), ..Self::default() }
    }

    /// The position of the parameter that the platform treats as the address of a returned struct.
    pub fn struct_return(&self) -> Option<usize> {
        if self.result_pointer { Some(0) } else { self.marked_result_pointer }
    }
}
