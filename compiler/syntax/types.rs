//! Builtin types.

use std::sync::Arc;

use super::Parser;
use crate::diagnostics::{Fault, Place, Result, count};
use crate::float::FloatFormat;
use crate::ir::{
    Attr, Extent, FunctionType, IntType, Layout, MemRefType, Signedness, Strides, TensorType, Type, UnrankedMemRefType,
    VectorDim,
};
use crate::limits;

static OTHER_FLOATS: [(&str, u32); 3] = [("tf32", 19), ("f80", 80), ("f128", 128)];

const POSITIVE_SIZES: &str = "a vector's sizes are static and positive";

impl<'s> Parser<'s> {
    pub fn ty(&mut self) -> Result<Type> {
        self.nested(|p| match p.next_byte() {
            b'(' => Ok(Type::Function(Arc::new(p.function_type()?))),
            b'!' => p.named_type(),
            _ => p.builtin_type(),
        })
    }

    pub fn function_type(&mut self) -> Result<FunctionType> {
        let inputs = self.list("(", ")", Self::ty)?;
        self.expect("->")?;
        Ok(FunctionType { inputs, results: self.result_types()?, variadic: false })
    }

    /// `type` or `(types)`
    pub fn result_types(&mut self) -> Result<Vec<Type>> {
        if self.sees("(") { self.list("(", ")", Self::ty) } else { Ok(vec![self.ty()?]) }
    }

    fn named_type(&mut self) -> Result<Type> {
        let place = self.place();
        let name = self.signed_name(b'!', "a type")?;
        if name.contains('.') || self.text.get(self.previous_end) == Some(&b'<') {
            return self.dialect_type(&name[1..], place);
        }
        let alias = self.alias(name, place)?;
        alias.as_type().cloned().ok_or_else(|| Fault::internal("a type alias that holds no type"))
    }

    /// The type that started at `place` and whose name has been read, kept as text.
    pub(super) fn other_type(&mut self, place: Place) -> Result<Type> {
        if self.sees("<") {
            self.skip_group()?;
        }
        Ok(Type::Other(Arc::new(String::from_utf8_lossy(&self.text[place.0 as usize..self.previous_end]).into())))
    }

    fn builtin_type(&mut self) -> Result<Type> {
        let (place, word) = (self.place(), self.peek_word().unwrap_or_default());
        let ty = match word {
            "index" => Type::Index,
            "memref" => return self.shaped_type(Self::memref_type),
            "vector" => return self.shaped_type(Self::vector_type),
            "tensor" => return self.shaped_type(Self::tensor_type),
            "complex" => return self.shaped_type(Self::complex_type),
            "tuple" => return self.word().and_then(|_| Ok(Type::Tuple(Arc::new(self.list("<", ">", Self::ty)?)))),
            "none" => return self.word().and_then(|_| self.other_type(place)),
            _ if let Some(int) = integer_type(word) => Type::Int(int),
            _ if let Some(format) = FloatFormat::named(word) => Type::Float(format),
            _ if let Some((name, bits)) = OTHER_FLOATS.iter().find(|(name, _)| *name == word) => {
                Type::OtherFloat(name, *bits)
            }
            _ => return Err(self.expected("a type")),
        };
        self.advance(word.len());
        Ok(ty)
    }

    /// `name<inside>`, unless the same text has been parsed before.
    fn shaped_type(&mut self, inside: fn(&mut Self, Place) -> Result<Type>) -> Result<Type> {
        const LONGEST_REMEMBERED: usize = 160;
        let (place, rest, mut open) = (self.place(), self.rest(), 0);
        let closes = |&byte: &u8| {
            open += i32::from(byte == b'<') - i32::from(byte == b'>');
            byte == b'>' && open == 0
        };
        let guess = rest.iter().take(LONGEST_REMEMBERED).position(closes).map(|end| &rest[..=end]);
        if let Some((text, (ty, size))) = guess.and_then(|text| Some((text, self.shaped_types.get(text)?.clone()))) {
            self.count_again(size, place)?;
            self.advance(text.len());
            return Ok(ty);
        }
        self.word()?;
        let (ty, size) = self.measured(|p| p.between("<", ">", |p| inside(p, place)))?;
        let whole = |text: &&[u8]| text.len() == self.previous_end - place.0 as usize;
        self.shaped_types.extend(guess.filter(whole).map(|text| (text, (ty.clone(), size))));
        Ok(ty)
    }

    /// The `x` between sizes, which is no token of its own.
    pub(super) fn expect_times(&mut self) -> Result<()> {
        if self.next_byte() != b'x' {
            return Err(self.expected("`x`"));
        }
        self.advance(1);
        Ok(())
    }

    /// A size in decimal. `0x4` is a zero, an `x` and a four.
    pub(super) fn size(&mut self) -> Result<i64> {
        let digits = self.ascii(self.run(0, |byte| byte.is_ascii_digit()));
        let size = digits.parse().map_err(|_| self.expected("a size that fits in 63 bits"))?;
        self.advance(digits.len());
        Ok(size)
    }

    /// `4x?x`
    fn sizes(&mut self) -> Result<Vec<Extent>> {
        let mut sizes = Vec::new();
        while matches!(self.next_byte(), b'?' | b'0'..=b'9') {
            self.expect_lower_rank(sizes.len())?;
            sizes.push(if self.eat("?") { None } else { Some(self.size()?) });
            self.expect_times()?;
        }
        Ok(sizes)
    }

    /// Checks that a shape of `rank` has room for another dimension.
    fn expect_lower_rank(&self, rank: usize) -> Result<()> {
        if rank == limits::RANK {
            return Err(Fault::unsupported(self.place(), format!("a rank over {}", limits::RANK)));
        }
        Ok(())
    }

    /// Sizes, or `None` for `*x`.
    fn shape(&mut self) -> Result<Option<Vec<Extent>>> {
        if self.eat("*") { self.expect_times().map(|()| None) } else { self.sizes().map(Some) }
    }

    fn element_type(&mut self, container: &str, allowed: fn(&Type) -> bool) -> Result<Type> {
        let (place, ty) = (self.place(), self.ty()?);
        if allowed(&ty) { Ok(ty) } else { Err(Fault::invalid(place, format!("a {container} cannot hold `{ty}`"))) }
    }

    fn complex_type(&mut self, _: Place) -> Result<Type> {
        Ok(Type::Complex(Arc::new(self.element_type("complex number", |ty| ty.is_int() || ty.is_float())?)))
    }

    fn vector_type(&mut self, place: Place) -> Result<Type> {
        let mut dims = Vec::new();
        while matches!(self.next_byte(), b'?' | b'[' | b'0'..=b'9') {
            self.expect_lower_rank(dims.len())?;
            dims.push(match self.next_byte() {
                b'?' => return Err(Fault::invalid(place, POSITIVE_SIZES)),
                b'[' => VectorDim { size: self.between("[", "]", Self::size)?, is_scalable: true },
                _ => VectorDim::fixed(self.size()?),
            });
            self.expect_times()?;
        }
        self.vector_with(&dims, place, Self::ty)
    }

    /// The vector of `dims`, whose element comes next.
    pub(super) fn vector_with(
        &mut self,
        dims: &[VectorDim],
        place: Place,
        parse_element: fn(&mut Self) -> Result<Type>,
    ) -> Result<Type> {
        if dims.iter().any(|dim| dim.size == 0) {
            return Err(Fault::invalid(place, POSITIVE_SIZES));
        }
        if dims.iter().fold(1, |product, dim| dim.size.saturating_mul(product)) > limits::VECTOR_ELEMENTS {
            return Err(Fault::unsupported(place, format!("a vector of over {} elements", limits::VECTOR_ELEMENTS)));
        }
        let (place, element) = (self.place(), parse_element(self)?);
        if !element.is_number() && !matches!(element, Type::Pointer(_)) {
            return Err(Fault::invalid(place, format!("a vector cannot hold `{element}`")));
        }
        Ok(Type::vector_of(dims, element))
    }

    fn tensor_type(&mut self, _: Place) -> Result<Type> {
        let shape = self.shape()?;
        let element =
            self.element_type("tensor", |ty| !(ty.is_tensor() || ty.is_memref() || matches!(ty, Type::Function(_))))?;
        let Some(shape) = shape else { return Ok(Type::UnrankedTensor(Arc::new(element))) };
        let encoding = if self.eat(",") { Some(self.attr()?) } else { None };
        Ok(Type::Tensor(Arc::new(TensorType { shape, element, encoding })))
    }

    fn memref_type(&mut self, place: Place) -> Result<Type> {
        let shape = self.shape()?;
        let element = self.element_type("memref", |ty| {
            ty.is_number() || ty.is_memref() || matches!(ty, Type::Complex(_) | Type::Vector(_) | Type::Other(_))
        })?;
        let (mut layout, mut space) = (None, None);
        while space.is_none() && self.eat(",") {
            let spelled = if self.sees("offset") { self.old_strides()? } else { self.attr()? };
            match spelled.clone() {
                Attr::Strided(strides) if layout.is_none() => {
                    layout = Some((strides.strides.len(), Layout::Strided((*strides).clone())));
                }
                Attr::Map(map) if layout.is_none() => layout = Some((map.dims, Layout::from_map(map))),
                attr @ (Attr::Int(..) | Attr::String(_) | Attr::Dictionary(_) | Attr::Dialect(_)) => space = Some(attr),
                _ => return Err(Fault::invalid(place, "a memref takes one layout and then one memory space")),
            }
            if let (Some((_, Layout::Strided(strides))), None) = (&layout, &space) {
                let known = self.module.layout_spellings.entry(strides.clone()).or_insert_with(|| spelled.clone());
                *known = if *known == spelled { spelled } else { Attr::Ignored };
            }
        }
        let space = space.filter(|space| space.as_int() != Some(0));
        match (shape, layout) {
            (None, None) => Ok(Type::UnrankedMemRef(Arc::new(UnrankedMemRefType { element, space }))),
            (None, Some(_)) => Err(Fault::invalid(place, "an unranked memref has no layout")),
            (Some(shape), Some((dims, _))) if dims != shape.len() => {
                let dims = count(dims, "dimension");
                Err(Fault::invalid(place, format!("this memref has rank {}, but its layout has {dims}", shape.len())))
            }
            (Some(shape), layout) => {
                let layout = layout.map_or(Layout::Identity, |(_, layout)| layout);
                Ok(MemRefType { shape, element, layout, space }.into())
            }
        }
    }

    pub(super) fn extent(&mut self) -> Result<Extent> {
        if self.eat("?") { Ok(None) } else { self.integer().map(Some) }
    }

    /// `offset: 1, strides: [?, 1]`, as before MLIR 16.
    fn old_strides(&mut self) -> Result<Attr> {
        ["offset", ":"].iter().try_for_each(|token| self.expect(token))?;
        let offset = self.extent()?;
        [",", "strides", ":"].iter().try_for_each(|token| self.expect(token))?;
        Ok(Attr::Strided(Arc::new(Strides { offset, strides: self.list("[", "]", Self::extent)? })))
    }
}

fn integer_type(word: &str) -> Option<IntType> {
    const WIDEST: u32 = (1 << 24) - 1;
    let (prefix, digits) = word.split_once('i')?;
    let signedness = match prefix {
        "" => Signedness::Signless,
        "s" => Signedness::Signed,
        "u" => Signedness::Unsigned,
        _ => return None,
    };
    Some(IntType { bits: digits.parse().ok().filter(|&bits| bits <= WIDEST)?, signedness })
}
