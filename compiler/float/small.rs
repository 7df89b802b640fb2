//! The formats of 8 bits or fewer, as a table.
//!
//! A *code* is the bits of a number without its sign. Codes grow with the numbers that they stand for.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SmallFloat(u8);

/// What a format has beside finite numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Specials {
    /// Infinities and NaNs, in the highest exponent.
    Ieee,
    /// The highest code is NaN.
    Nan,
    /// The bits of -0 are the only NaN.
    NanForMinusZero,
    /// The highest code is NaN, and there is no sign and no zero.
    Scale,
    Nothing,
}

struct Row {
    name: &'static str,
    exponent_bits: u32,
    fraction_bits: u32,
    bias: i64,
    specials: Specials,
}

const fn row(name: &'static str, exponent_bits: u32, fraction_bits: u32, bias: i64, specials: Specials) -> Row {
    Row { name, exponent_bits, fraction_bits, bias, specials }
}

const ROWS: [Row; 11] = [
    row("f8E8M0FNU", 8, 0, 127, Specials::Scale),
    row("f8E5M2", 5, 2, 15, Specials::Ieee),
    row("f8E4M3", 4, 3, 7, Specials::Ieee),
    row("f8E3M4", 3, 4, 3, Specials::Ieee),
    row("f8E4M3FN", 4, 3, 7, Specials::Nan),
    row("f8E5M2FNUZ", 5, 2, 16, Specials::NanForMinusZero),
    row("f8E4M3FNUZ", 4, 3, 8, Specials::NanForMinusZero),
    row("f8E4M3B11FNUZ", 4, 3, 11, Specials::NanForMinusZero),
    row("f6E2M3FN", 2, 3, 1, Specials::Nothing),
    row("f6E3M2FN", 3, 2, 3, Specials::Nothing),
    row("f4E2M1FN", 2, 1, 1, Specials::Nothing),
];

impl SmallFloat {
    /// `f8E8M0FNU`, the powers of two.
    pub const SCALE: Self = Self(0);

    pub fn all() -> impl Iterator<Item = Self> {
        (0..ROWS.len() as u8).map(Self)
    }

    const fn row(self) -> &'static Row {
        &ROWS[self.0 as usize]
    }

    pub fn name(self) -> &'static str {
        self.row().name
    }

    pub fn specials(self) -> Specials {
        self.row().specials
    }

    pub const fn bits(self) -> u32 {
        self.code_bits() + !matches!(self.row().specials, Specials::Scale) as u32
    }

    pub const fn fraction_bits(self) -> u32 {
        self.row().fraction_bits
    }

    pub const fn code_bits(self) -> u32 {
        self.row().exponent_bits + self.row().fraction_bits
    }

    pub fn bias(self) -> i64 {
        self.row().bias
    }

    pub fn smallest_normal_code(self) -> i64 {
        if self == Self::SCALE { 0 } else { 1 << self.fraction_bits() }
    }

    /// That of the smallest normal number.
    pub fn least_exponent(self) -> i64 {
        self.smallest_normal_code().min(1) - self.bias()
    }

    /// That of the largest finite number.
    pub fn largest_code(self) -> i64 {
        let reserved = match self.specials() {
            Specials::Ieee => 1 << self.fraction_bits(),
            Specials::Nan | Specials::Scale => 1,
            Specials::NanForMinusZero | Specials::Nothing => 0,
        };
        (1 << self.code_bits()) - 1 - reserved
    }

    /// What a number that is too large becomes: infinity, or else NaN, or else the largest number.
    pub fn overflow_code(self) -> i64 {
        self.largest_code() + i64::from(self.specials() != Specials::Nothing)
    }

    /// What a NaN becomes.
    pub fn nan_code(self) -> i64 {
        match self.specials() {
            Specials::Ieee => self.overflow_code() | 1 << (self.fraction_bits() - 1),
            Specials::Nothing => 0,
            _ => self.overflow_code(),
        }
    }

    /// The first power of two that is too large.
    pub fn ceiling(self) -> f64 {
        power_of_two((self.largest_code() >> self.fraction_bits()) + 1 - self.bias())
    }

    /// Whether `value` stays what it is, but for rounding.
    pub fn has_room_for(self, value: f64) -> bool {
        match self.specials() {
            specials if value.is_nan() => specials != Specials::Nothing,
            specials if value.is_infinite() => specials == Specials::Ieee,
            Specials::Scale if value <= 0.0 => false,
            _ => (0..=self.largest_code()).contains(&self.nearest_code(value.abs())),
        }
    }

    /// It may lie outside the format's codes.
    fn nearest_code(self, size: f64) -> i64 {
        let size = size.min(self.ceiling());
        let exponent = ((size.to_bits() >> 52) as i64 - 1023).max(self.least_exponent());
        let steps = (size / power_of_two(exponent - i64::from(self.fraction_bits()))).round_ties_even();
        steps as i64 + ((exponent + self.bias() - 1) << self.fraction_bits())
    }

    pub(super) fn encode(self, value: f64) -> u128 {
        let is_nan = value.is_nan() || self == Self::SCALE && value < 0.0;
        let code = if is_nan { self.nan_code() } else { self.nearest_code(value.abs()).clamp(0, self.overflow_code()) };
        let has_sign = match self.specials() {
            Specials::Scale => false,
            Specials::NanForMinusZero => code != 0,
            _ => true,
        };
        (code | i64::from(has_sign && value.is_sign_negative()) << self.code_bits()) as u128
    }

    pub(super) fn decode(self, bits: u128) -> f64 {
        let (code, fraction_bits) = (bits as i64 & ((1 << self.code_bits()) - 1), self.fraction_bits());
        let is_negative = self != Self::SCALE && bits >> self.code_bits() & 1 == 1;
        let exponent = ((code >> fraction_bits) - self.bias()).max(self.least_exponent());
        let steps = code - ((exponent + self.bias() - 1) << fraction_bits);
        let size = match self.specials() {
            Specials::NanForMinusZero if is_negative && code == 0 => return f64::NAN,
            Specials::Ieee if code == self.overflow_code() => f64::INFINITY,
            _ if code > self.largest_code() => f64::NAN,
            _ => steps as f64 * power_of_two(exponent - i64::from(fraction_bits)),
        };
        if is_negative { -size } else { size }
    }
}

fn power_of_two(exponent: i64) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

#[cfg(test)]
mod tests {
    use rustc_apfloat::ieee::{Double, Float8E4M3FN, Float8E5M2};
    use rustc_apfloat::{Float, FloatConvert};

    use crate::float::{FloatFormat, convert};

    fn agrees_with<Small: Float + FloatConvert<Double>>(name: &str)
    where
        Double: FloatConvert<Small>,
    {
        let format = FloatFormat::named(name).unwrap();
        let decoded = |bits| f64::from_bits(convert::<Small, Double>(bits) as u64);
        let is_same = |a: f64, b: f64| a.to_bits() == b.to_bits() || a.is_nan() && b.is_nan();
        for bits in 0..256 {
            assert!(is_same(format.decode(bits), decoded(bits)), "{bits:#x} of {name}");
        }
        let halves = (0..1 << 16).map(|bits| FloatFormat::F16.decode(bits));
        for value in halves.flat_map(|half| [half.next_down(), half, half.next_up()]) {
            let wanted = decoded(convert::<Double, Small>(value.to_bits().into()));
            assert!(is_same(decoded(format.encode(value)), wanted), "{value} to {name}");
        }
    }

    #[test]
    fn constants_are_those_of_apfloat() {
        agrees_with::<Float8E5M2>("f8E5M2");
        agrees_with::<Float8E4M3FN>("f8E4M3FN");
    }
}
