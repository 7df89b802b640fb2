//! The pure operations. Unless it says otherwise, each works lane by lane on operands of one type.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    Add,
    Sub,
    Mul,
    /// The high half of the product, for scalars of 8 to 64 bits.
    MulHighS,
    MulHighU,
    /// A division traps on zero and on overflow.
    DivS,
    DivU,
    RemS,
    RemU,
    And,
    Or,
    Xor,
    /// A shift by the width or more gives any value.
    Shl,
    ShrS,
    ShrU,
    MinS,
    MinU,
    MaxS,
    MaxU,
    LeadingZeros,
    TrailingZeros,
    CountOnes,
    Cmp(IntCond),
    /// A pointer plus bytes, which stays inside the pointer's buffer.
    Offset,

    FAdd,
    FSub,
    FMul,
    FDiv,
    /// `a * b + c`, rounded once.
    Fma,
    FNeg,
    FAbs,
    CopySign,
    /// NaN if either is. -0 is less than +0.
    FMin,
    FMax,
    Sqrt,
    Floor,
    Ceil,
    Trunc,
    RoundEven,
    FCmp(FloatCond),
    Math(MathFn),

    /// The condition is one `i1`, or one for each lane.
    Select,

    // Conversions, to the type of the result.
    ZeroExtend,
    SignExtend,
    Narrow,
    FloatToFloat,
    SignedToFloat,
    UnsignedToFloat,
    /// Any value if it is out of range.
    FloatToSigned,
    FloatToUnsigned,
    Bitcast,

    /// Whether any lane of an `i1` vector is true. After `legalize`, any lane of a mask.
    AnyLane,

    /// Each `i32` is the sum of the signed products of its two 16-bit halves.
    MulPairs,
    /// Each `i32` is the sum of the products of its four bytes, of which the first operand's are unsigned.
    MulQuads,
    /// The same with all bytes signed. Only `legalize` makes it, for `sdot`.
    MulSignedQuads,
    /// Only in the terms of a nest: what an `i64` is in the first lane of each vector.
    FirstLane,

    // Only the wide back end has these.
    /// From the bits of an `f16` to an `f32`.
    FromHalf,
    ToHalf,
    /// The product of the lower halves of `i64`s.
    MulHalves {
        signed: bool,
    },

    // Only `legalize` makes these, on whole 128-bit registers.
    /// Half of the lanes, at twice the width.
    Widen {
        signed: bool,
        high: bool,
    },
    /// The lanes of both operands at half the width, with signed saturation.
    Pack,
    /// The first two `f32`s as `f64`s.
    PromoteLow,
    /// Two `f64`s as the first two `f32`s.
    DemoteLow,
    /// Two `f64`s as the first two `i32`s, on x86-64.
    TruncateLow,
    /// The same bytes, as a store and a load would give them.
    Reinterpret,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum IntCond {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    /// The four unsigned orders.
    Below,
    BelowEq,
    Above,
    AboveEq,
}

/// All are false if either operand is NaN. The unordered comparisons are their negations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FloatCond {
    Eq,
    Lt,
    Le,
}

/// A function of libm, by the name of its `double` form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct MathFn(pub &'static &'static str);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum AtomicOp {
    Swap,
    Add,
    And,
    Or,
    Xor,
    MinS,
    MinU,
    MaxS,
    MaxU,
}

/// What the source lets the optimiser do to a float operation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Relax {
    pub regroup: bool,
    /// A product may fuse with a sum.
    pub contract: bool,
}

impl Op {
    pub fn is_commutative(self) -> bool {
        use Op::*;
        matches!(self, Add | Mul | MulHighS | MulHighU | And | Or | Xor | MinS | MinU | MaxS | MaxU)
    }

    pub fn is_division(self) -> bool {
        matches!(self, Self::DivS | Self::DivU | Self::RemS | Self::RemU)
    }

    pub fn is_shift(self) -> bool {
        matches!(self, Self::Shl | Self::ShrS | Self::ShrU)
    }

    pub fn is_conversion(self) -> bool {
        use Op::*;
        matches!(
            self,
            ZeroExtend
                | SignExtend
                | Narrow
                | FloatToFloat
                | SignedToFloat
                | UnsignedToFloat
                | FloatToSigned
                | FloatToUnsigned
                | Bitcast
        )
    }

    /// Whether it reads its integer operands as signed.
    pub fn is_signed(self) -> bool {
        use IntCond::{Ge, Gt, Le, Lt};
        use Op::*;
        matches!(
            self,
            MulHighS | DivS | RemS | ShrS | MinS | MaxS | SignExtend | SignedToFloat | Cmp(Lt | Le | Gt | Ge)
        )
    }
}

impl IntCond {
    /// The condition that holds with the operands exchanged.
    pub fn swapped(self) -> Self {
        use IntCond::*;
        [Eq, Ne, Gt, Ge, Lt, Le, Above, AboveEq, Below, BelowEq][self as usize]
    }

    pub fn negated(self) -> Self {
        use IntCond::*;
        [Ne, Eq, Ge, Gt, Le, Lt, AboveEq, Above, BelowEq, Below][self as usize]
    }
}
