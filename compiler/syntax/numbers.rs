//! Number literals, whose meaning depends on a type that comes after them.

use super::Parser;
use crate::diagnostics::{Fault, Place, Result};
use crate::float::{FloatFormat, SmallFloat};
use crate::ir::{Signedness, Type};
use crate::limits;

#[derive(Clone, Copy)]
pub(super) struct Literal {
    place: Place,
    negative: bool,
    magnitude: Magnitude,
}

#[derive(Clone, Copy)]
enum Magnitude {
    Decimal(u128),
    Hex(u128),
    /// An integer of more than 128 bits.
    Huge,
    Float(f64),
}

impl Parser<'_> {
    pub fn sees_number(&self) -> bool {
        self.next_byte().is_ascii_digit() || self.sees("-")
    }

    pub(super) fn literal(&mut self) -> Result<Literal> {
        let (place, negative) = (self.place(), self.eat("-"));
        let digits = |p: &Self, skip| p.run(skip, |byte| byte.is_ascii_digit());
        let mut length = digits(self, 0);
        let magnitude = match self.rest() {
            _ if length == 0 => return Err(self.expected("a number")),
            [b'0', b'x', first, ..] if first.is_ascii_hexdigit() => {
                length = 2 + self.run(2, |byte| byte.is_ascii_hexdigit());
                u128::from_str_radix(&self.ascii(length)[2..], 16).map_or(Magnitude::Huge, Magnitude::Hex)
            }
            rest if rest.get(length) == Some(&b'.') => {
                length += 1 + digits(self, length + 1);
                length += match rest[length..] {
                    [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => 2 + digits(self, length + 2),
                    [b'e' | b'E', b'0'..=b'9', ..] => 1 + digits(self, length + 1),
                    _ => 0,
                };
                Magnitude::Float(self.ascii(length).parse().map_err(|_| self.expected("a number"))?)
            }
            _ => self.ascii(length).parse().map_or(Magnitude::Huge, Magnitude::Decimal),
        };
        self.advance(length);
        Ok(Literal { place, negative, magnitude })
    }

    pub fn integer(&mut self) -> Result<i64> {
        let literal = self.literal()?;
        let value = literal.integer(&Type::I64)?;
        if value < 0 && !literal.negative {
            return Err(Fault::invalid(literal.place, "this integer does not fit in 64 bits"));
        }
        Ok(value as i64)
    }

    /// An integer of type `ty`, as `Attr::Int` holds it.
    pub fn integer_of(&mut self, ty: &Type) -> Result<i128> {
        self.literal()?.integer(ty)
    }
}

impl Literal {
    pub fn is_float(self) -> bool {
        matches!(self.magnitude, Magnitude::Float(_))
    }

    fn invalid<T>(self, message: String) -> Result<T> {
        Err(Fault::invalid(self.place, message))
    }

    /// The value, sign-extended from the type's width unless that is unsigned or one bit.
    pub fn integer(self, ty: &Type) -> Result<i128> {
        let (bits, signedness) = match ty {
            Type::Int(int) => (int.bits, int.signedness),
            Type::Index => (64, Signedness::Signed),
            _ => return self.invalid(format!("a number cannot have type `{ty}`")),
        };
        if bits > limits::INTEGER_BITS {
            return Err(Fault::unsupported(self.place, format!("integers of over {} bits", limits::INTEGER_BITS)));
        }
        let all_ones = u128::MAX.checked_shr(128 - bits).unwrap_or(0);
        let largest = match (self.negative, signedness) {
            (true, Signedness::Unsigned) => 0,
            (true, _) => all_ones - all_ones / 2,
            (false, Signedness::Signed) => all_ones / 2,
            (false, _) => all_ones,
        };
        let value = match self.magnitude {
            Magnitude::Decimal(value) | Magnitude::Hex(value) if value <= largest => value as i128,
            Magnitude::Float(_) => return self.invalid(format!("`{ty}` needs an integer, not a float")),
            _ => return self.invalid(format!("this integer does not fit in `{ty}`")),
        };
        let value = if self.negative { value.wrapping_neg() } else { value };
        Ok(if signedness == Signedness::Unsigned || bits <= 1 {
            value & all_ones as i128
        } else {
            value << (128 - bits) >> (128 - bits)
        })
    }

    /// The bits of the value in a float type.
    pub fn float(self, ty: &Type) -> Result<u64> {
        // A global that holds one starts as zeros more often than not.
        if ty.is_long_float() && !self.negative && matches!(self.magnitude, Magnitude::Float(0.0) | Magnitude::Hex(0)) {
            return Ok(0);
        }
        let Type::Float(format) = ty else { return Err(Fault::unsupported(self.place, format!("the type `{ty}`"))) };
        match self.magnitude {
            Magnitude::Float(_) if self.negative && *format == FloatFormat::Small(SmallFloat::SCALE) => {
                self.invalid(format!("`{ty}` has no negative numbers"))
            }
            // Like upstream, this rounds twice: to f64 and then to the format.
            Magnitude::Float(value) => Ok(format.encode(if self.negative { -value } else { value }) as u64),
            Magnitude::Hex(bits) if !self.negative && bits >> format.bits() == 0 => Ok(bits as u64),
            Magnitude::Decimal(_) => self.invalid(format!("`{ty}` needs a float: add a decimal point")),
            _ => self.invalid(format!("these are not the bits of an `{ty}`")),
        }
    }
}
