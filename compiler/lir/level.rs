//! The kinds of x86-64 that the wide back end compiles kernels for.

use super::Type;

/// Each has all that those before it have. Its number is what the probe finds at run time, where the baseline is 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Level {
    /// `x86-64-v3`
    Avx2 = 2,
    /// `x86-64-v4`
    Avx512,
    /// With dot products of bytes and of words.
    Avx512Vnni,
}

impl Level {
    pub fn name(self) -> &'static str {
        match self {
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
            Self::Avx512Vnni => "avx512vnni",
        }
    }

    pub fn has_avx512(self) -> bool {
        self >= Self::Avx512
    }

    pub fn vector_bytes(self) -> u32 {
        if self.has_avx512() { 64 } else { 32 }
    }

    pub fn vector_registers(self) -> usize {
        if self.has_avx512() { 32 } else { 16 }
    }

    /// Whether an instruction loads or stores such a value under a mask.
    pub fn can_mask(self, ty: Type) -> bool {
        let has_lanes = self.has_avx512() || ty.scalar.bytes() >= 4;
        ty.is_vector() && has_lanes && ty.scalar.bits() == 8 * ty.scalar.bytes() && ty.scalar.bytes() <= 8
    }
}
