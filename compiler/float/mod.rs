//! The float formats that compile, and exact conversions between their bits.

mod small;

use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert};

pub(crate) use small::{SmallFloat, Specials};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FloatFormat {
    F16,
    BF16,
    F32,
    F64,
    Small(SmallFloat),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rounding {
    NearestEven,
    Down,
    Up,
    TowardZero,
    NearestAway,
}

impl FloatFormat {
    pub fn named(name: &str) -> Option<Self> {
        let mut all =
            [Self::F16, Self::BF16, Self::F32, Self::F64].into_iter().chain(SmallFloat::all().map(Self::Small));
        all.find(|format| format.name() == name)
    }

    pub const fn bits(self) -> u32 {
        match self {
            Self::F16 | Self::BF16 => 16,
            Self::F32 => 32,
            Self::F64 => 64,
            Self::Small(format) => format.bits(),
        }
    }

    /// Bits of the significand that are stored.
    pub const fn fraction_bits(self) -> u32 {
        match self {
            Self::F16 => 10,
            Self::BF16 => 7,
            Self::F32 => 23,
            Self::F64 => 52,
            Self::Small(format) => format.fraction_bits(),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::F16 => "f16",
            Self::BF16 => "bf16",
            Self::F32 => "f32",
            Self::F64 => "f64",
            Self::Small(format) => format.name(),
        }
    }

    pub fn smallest_normal(self) -> f64 {
        self.decode(match self {
            Self::Small(format) => format.smallest_normal_code() as u128,
            _ => 1 << self.fraction_bits(),
        })
    }

    pub fn largest_finite(self) -> f64 {
        self.decode(match self {
            Self::Small(format) => format.largest_code() as u128,
            _ => self.encode(f64::INFINITY) - 1,
        })
    }

    /// Infinity, if the format has it.
    pub fn highest(self) -> f64 {
        match self {
            Self::Small(format) if format.specials() != Specials::Ieee => self.largest_finite(),
            _ => f64::INFINITY,
        }
    }

    /// A number that no other is below, once it is encoded.
    pub fn lowest(self) -> f64 {
        if self == Self::Small(SmallFloat::SCALE) { 0.0 } else { -self.highest() }
    }

    /// The bits of the nearest value, ties to even.
    pub fn encode(self, value: f64) -> u128 {
        match self {
            Self::F16 => convert::<Double, Half>(value.to_bits().into()),
            Self::BF16 => convert::<Double, BFloat>(value.to_bits().into()),
            Self::F32 if value.is_nan() => convert::<Double, Single>(value.to_bits().into()),
            Self::F32 => (value as f32).to_bits().into(),
            Self::F64 => value.to_bits().into(),
            Self::Small(format) => format.encode(value),
        }
    }

    pub fn decode(self, bits: u128) -> f64 {
        f64::from_bits(match self {
            Self::F16 => convert::<Half, Double>(bits),
            Self::BF16 => convert::<BFloat, Double>(bits),
            Self::F32 => convert::<Single, Double>(bits),
            Self::F64 => bits,
            Self::Small(format) => return format.decode(bits),
        } as u64)
    }
}

fn convert<From: FloatConvert<To>, To: Float>(bits: u128) -> u128 {
    From::from_bits(bits).convert(&mut false).value.to_bits()
}
