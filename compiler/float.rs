//! The float formats that compile, and exact conversions between their bits.

use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FloatFormat {
    F16,
    BF16,
    F32,
    F64,
}

impl FloatFormat {
    pub const fn bits(self) -> u32 {
        match self {
            Self::F16 | Self::BF16 => 16,
            Self::F32 => 32,
            Self::F64 => 64,
        }
    }

    /// Bits of the significand that are stored.
    pub const fn fraction_bits(self) -> u32 {
        match self {
            Self::F16 => 10,
            Self::BF16 => 7,
            Self::F32 => 23,
            Self::F64 => 52,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::F16 => "f16",
            Self::BF16 => "bf16",
            Self::F32 => "f32",
            Self::F64 => "f64",
        }
    }

    /// The bits of the nearest value, ties to even.
    pub fn encode(self, value: f64) -> u128 {
        match self {
            Self::F16 => convert::<Double, Half>(value.to_bits().into()),
            Self::BF16 => convert::<Double, BFloat>(value.to_bits().into()),
            Self::F32 if value.is_nan() => convert::<Double, Single>(value.to_bits().into()),
            Self::F32 => (value as f32).to_bits().into(),
            Self::F64 => value.to_bits().into(),
        }
    }

    pub fn decode(self, bits: u128) -> f64 {
        f64::from_bits(match self {
            Self::F16 => convert::<Half, Double>(bits),
            Self::BF16 => convert::<BFloat, Double>(bits),
            Self::F32 => convert::<Single, Double>(bits),
            Self::F64 => bits,
        } as u64)
    }
}

fn convert<From: FloatConvert<To>, To: Float>(bits: u128) -> u128 {
    From::from_bits(bits).convert(&mut false).value.to_bits()
}
