//! `dense`, `dense_resource` and `sparse` constants.
//!
//! The type comes after the literal. The parser reads it first and then goes back, so that each
//! number goes straight to its bytes.

use std::ops::Range;
use std::sync::Arc;

use super::Parser;
use crate::diagnostics::{Fault, Place, Result, join};
use crate::ir::{Attr, ElementData, Elements, Type, decode_hex};
use crate::limits;

impl Parser<'_> {
    /// `dense<...> : type`, or without the type where the op implies `given`.
    pub fn elements(&mut self, given: Option<&Type>) -> Result<Attr> {
        let place = self.place();
        if self.sees("#") {
            return self.attr();
        }
        let keyword =
            self.eat_any(&["dense", "dense_resource", "sparse"]).ok_or_else(|| self.expected("`dense<...>`"))?;
        self.expect("<")?;
        let literal = self.place();
        let blob = if keyword == "dense" && self.sees("\"0x") { Some(self.hex_string()?) } else { None };
        self.skip_literal()?;
        let ty = match given {
            Some(ty) => ty.clone(),
            None => self.colon_type()?,
        };
        let after = (self.at, self.previous_end);

        let shape: Option<Vec<_>> = ty.shape().and_then(|shape| shape.into_iter().collect());
        let (Some(shape), Some(element)) = (shape, ty.element()) else {
            return Err(Fault::invalid(place, format!("these elements need a type of static shape, not `{ty}`")));
        };
        let count = shape.iter().try_fold(1, |product, &size| size.checked_mul(product));
        let count =
            count.ok_or_else(|| Fault::invalid(place, format!("`{ty}` has too many elements to count")))? as u64;
        if !Elements::numbers(element).0.is_number() {
            return Ok(Attr::Ignored);
        }
        self.rewind(literal);
        let data = match (keyword, blob) {
            (_, Some(digits)) => self.hex_elements(digits, element, count, literal)?,
            ("dense", _) => self.dense_elements(&shape, element)?,
            ("sparse", _) => self.sparse_elements(&shape, element, count)?,
            _ => ElementData::Resource(self.word_or_string()?.into()),
        };
        if self.place() != literal {
            self.expect(">")?;
        }
        (self.at, self.previous_end) = after;
        Ok(Attr::Elements(Arc::new(Elements { ty, count, data })))
    }

    /// Moves past the `>` that ends a literal.
    fn skip_literal(&mut self) -> Result<()> {
        let unclosed = self.error("this literal has no closing `>`");
        while let Some(found) = memchr::memchr3(b'>', b'"', b'/', self.rest()) {
            self.advance(found);
            if self.eat(">") {
                return Ok(());
            }
            if matches!(self.next_byte(), b'"' | b'/') {
                self.skip_group()?;
            }
        }
        Err(unclosed)
    }

    /// `"0x..."`. Gives the span of the digits.
    pub(super) fn hex_string(&mut self) -> Result<Range<usize>> {
        let end = self.rest().strip_prefix(b"\"0x").and_then(|rest| memchr::memchr(b'"', rest));
        let digits = end.map(|length| self.at + 3..self.at + 3 + length);
        let whole_bytes =
            |digits: &Range<usize>| digits.len().is_multiple_of(2) && faster_hex::hex_check(&self.text[digits.clone()]);
        let digits = digits.filter(whole_bytes).ok_or_else(|| self.error("expected \"0x\" and pairs of hex digits"))?;
        self.advance(digits.len() + 4);
        Ok(digits)
    }

    fn hex_elements(&self, digits: Range<usize>, element: &Type, count: u64, place: Place) -> Result<ElementData> {
        let (found, each) = (digits.len() as u64 / 2, Elements::element_bytes(element) as u64);
        let decoded = || decode_hex(&self.text[digits.clone()]);
        if element.bits() == Some(1) && found == count.div_ceil(8) {
            let packed = decoded();
            let bits = (0..count as usize).map(|at| packed[at / 8] >> (at % 8) & 1);
            Ok(ElementData::Bytes(Arc::new(bits.collect())))
        } else if found == each {
            Ok(ElementData::Splat(decoded()))
        } else if Some(found) == count.checked_mul(each) {
            Ok(ElementData::Hex(digits))
        } else {
            Err(Fault::invalid(place, format!("{count} elements of `{element}` do not take {found} bytes")))
        }
    }

    fn dense_elements(&mut self, shape: &[i64], element: &Type) -> Result<ElementData> {
        let mut bytes = Vec::new();
        if self.sees("[") && !shape.is_empty() {
            self.nested_elements(shape, element, &mut bytes)?;
        } else if !(self.sees(">") && shape.contains(&0)) {
            self.element(element, &mut bytes)?;
            return Ok(ElementData::Splat(bytes));
        }
        Ok(ElementData::Bytes(Arc::new(bytes)))
    }

    fn nested_elements(&mut self, shape: &[i64], element: &Type, bytes: &mut Vec<u8>) -> Result<()> {
        let Some((&size, inner)) = shape.split_first() else { return self.element(element, bytes) };
        let place = self.place();
        match self.list("[", "]", |p| p.nested_elements(inner, element, bytes))?.len() as i64 {
            found if found == size => Ok(()),
            found => Err(Fault::invalid(place, format!("the type gives this list {size} entries, but it has {found}"))),
        }
    }

    /// `[[i, j], ...], values`: zero but at the listed positions.
    fn sparse_elements(&mut self, shape: &[i64], element: &Type, count: u64) -> Result<ElementData> {
        let (place, each) = (self.place(), Elements::element_bytes(element));
        if self.sees(">") {
            return Ok(ElementData::Splat(vec![0; each]));
        }
        if count.saturating_mul(each as u64) > limits::INITIALIZED_BYTES {
            return Err(Fault::unsupported(place, format!("a constant of over {} bytes", limits::INITIALIZED_BYTES)));
        }
        let position = |p: &mut Self| if p.sees("[") { p.integers() } else { Ok(vec![p.integer()?; shape.len()]) };
        let positions = if self.sees("[") { self.list("[", "]", position)? } else { vec![position(self)?] };
        self.expect(",")?;
        let values = match self.dense_elements(&[positions.len() as i64], element)? {
            ElementData::Bytes(all) => Arc::unwrap_or_clone(all),
            ElementData::Splat(one) => one.repeat(positions.len()),
            _ => Vec::new(),
        };
        let mut bytes = vec![0; count as usize * each];
        for (position, value) in positions.iter().zip(values.chunks(each.max(1))) {
            if position.len() != shape.len() || position.iter().zip(shape).any(|(at, &size)| !(0..size).contains(at)) {
                return Err(Fault::invalid(place, format!("the position [{}] is outside the shape", join(position))));
            }
            let offset = position.iter().zip(shape).fold(0, |offset, (at, size)| offset * size + at) as usize;
            bytes[offset * each..][..each].copy_from_slice(value);
        }
        Ok(ElementData::Bytes(Arc::new(bytes)))
    }

    fn element(&mut self, ty: &Type, bytes: &mut Vec<u8>) -> Result<()> {
        if let Type::Complex(part) = ty {
            return self.between("(", ")", |p| {
                p.element(part, bytes)?;
                p.expect(",")?;
                p.element(part, bytes)
            });
        }
        let bits = self.number_bits(ty)?;
        bytes.extend(&bits.to_le_bytes()[..Elements::number_bytes(ty)]);
        Ok(())
    }

    /// An integer, or the bits of a float.
    pub(super) fn number_bits(&mut self, ty: &Type) -> Result<i128> {
        if ty.is_float() {
            return self.literal()?.float(ty).map(i128::from);
        }
        if ty.bits() == Some(1)
            && let Some(truth) = self.eat_any(&["true", "false"])
        {
            return Ok((truth == "true").into());
        }
        self.integer_of(ty)
    }
}
