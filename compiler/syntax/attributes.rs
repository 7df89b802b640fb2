//! Attributes and dictionaries of them.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Draft, Parser};
use crate::diagnostics::{Fault, Result};
use crate::ir::{Attr, Attrs, DialectAttr, Strides, Type};

impl Parser<'_> {
    pub fn attr(&mut self) -> Result<Attr> {
        self.nested(|p| match p.next_byte() {
            b'"' => {
                let bytes = p.string_bytes()?;
                p.optional_type()?;
                Ok(Attr::String(bytes.into()))
            }
            b'[' => Ok(Attr::Array(p.list("[", "]", Self::attr)?.into())),
            b'{' => Ok(Attr::Dictionary(Arc::new(p.dictionary()?))),
            b'@' => p.symbol_ref(),
            b'#' => p.named_attr(),
            b'(' | b'!' => p.ty().map(Attr::Type),
            _ if p.sees_number() => p.number_attr(),
            _ => p.keyword_attr(),
        })
    }

    fn optional_type(&mut self) -> Result<Option<Type>> {
        if self.eat(":") { self.ty().map(Some) } else { Ok(None) }
    }

    fn number_attr(&mut self) -> Result<Attr> {
        let literal = self.literal()?;
        let ty = self.optional_type()?.unwrap_or(if literal.is_float() { Type::F64 } else { Type::I64 });
        Ok(if ty.is_float() { Attr::Float(literal.float(&ty)?, ty) } else { Attr::Int(literal.integer(&ty)?, ty) })
    }

    /// A float whose type is implied.
    pub fn float_attr(&mut self, ty: Type) -> Result<Attr> {
        Ok(Attr::Float(self.literal()?.float(&ty)?, ty))
    }

    fn keyword_attr(&mut self) -> Result<Attr> {
        const KEYWORDS: &[&str] = &[
            "true",
            "false",
            "unit",
            "affine_map",
            "affine_set",
            "strided",
            "array",
            "dense",
            "dense_resource",
            "sparse",
            "loc",
            "distinct",
        ];
        let place = self.place();
        Ok(match self.eat_any(KEYWORDS) {
            Some("true") => Attr::bool(true),
            Some("false") => Attr::bool(false),
            Some("unit") => Attr::Unit,
            Some("affine_map") => Attr::map(self.between("<", ">", Self::affine_map)?),
            Some("affine_set") => Attr::Set(Arc::new(self.between("<", ">", Self::integer_set)?)),
            Some("strided") => Attr::Strided(Arc::new(self.between("<", ">", Self::strides)?)),
            Some("array") => self.between("<", ">", Self::dense_array)?,
            Some("dense" | "dense_resource" | "sparse") => {
                self.rewind(place);
                self.elements(None)?
            }
            Some(keyword) => {
                self.skip_group()?;
                if keyword == "distinct" {
                    self.skip_group()?;
                }
                Attr::Ignored
            }
            None if self.peek_word().is_some() => Attr::Type(self.ty()?),
            None => return Err(self.expected("an attribute")),
        })
    }

    /// `[strides], offset: n`
    fn strides(&mut self) -> Result<Strides> {
        let (strides, mut offset) = (self.list("[", "]", Self::extent)?, Some(0));
        if self.eat(",") {
            ["offset", ":"].iter().try_for_each(|token| self.expect(token))?;
            offset = self.extent()?;
        }
        Ok(Strides { offset, strides })
    }

    /// `i32: 1, 2`
    fn dense_array(&mut self) -> Result<Attr> {
        let ty = self.ty()?;
        let numbers = if self.eat(":") { self.separated(|p| p.number_bits(&ty))? } else { Vec::new() };
        Ok(if ty.is_float() {
            Attr::Array(numbers.into_iter().map(|bits| Attr::Float(bits as u64, ty.clone())).collect())
        } else {
            Attr::ints(numbers.into_iter().map(|value| value as i64))
        })
    }

    /// `#alias`, `#dialect.name<body>` or `#dialect<name body>`.
    fn named_attr(&mut self) -> Result<Attr> {
        let place = self.place();
        let name = self.signed_name(b'#', "an attribute")?;
        let has_body = self.text.get(self.previous_end) == Some(&b'<');
        if !has_body && !name.contains('.') {
            // Debug locations are defined after their uses.
            let later_location = name.starts_with("#loc") && !self.aliases.contains_key(name);
            return if later_location { Ok(Attr::Ignored) } else { self.alias(name, place) };
        }
        match name {
            "#dlti.dl_spec" => return Ok(Attr::Array(self.list("<", ">", Self::layout_entry)?.into())),
            "#dlti.dl_entry" => return Ok(Attr::Array(self.list("<", ">", Self::attr)?.into())),
            _ => {}
        }
        let text = if has_body { String::from_utf8_lossy(self.skip_group()?) } else { "<>".into() };
        let (mut name, mut body) = (name[1..].to_string(), text[1..text.len() - 1].trim());
        if !name.contains('.') {
            let (word, rest) = body.split_at(body.find([' ', '<']).unwrap_or(body.len()));
            name = format!("{name}.{word}");
            body = rest.trim().trim_start_matches('<').trim_end_matches('>');
        }
        Ok(Attr::Dialect(Arc::new(DialectAttr { name, body: body.into(), ty: self.optional_type()? })))
    }

    /// `key = value` or `#dlti.dl_entry<key, value>`, as a list of the two.
    fn layout_entry(&mut self) -> Result<Attr> {
        let first = self.attr()?;
        Ok(if self.eat("=") { Attr::Array([first, self.attr()?].into()) } else { first })
    }

    pub fn sees_symbol(&self) -> bool {
        self.next_byte() == b'@'
    }

    /// `@name` or `@"name"`
    pub fn symbol_name(&mut self) -> Result<String> {
        if !self.eat("@") {
            return Err(self.expected("a symbol"));
        }
        self.word_or_string()
    }

    /// `@outer::@inner`
    pub fn symbol_ref(&mut self) -> Result<Attr> {
        let mut path = vec![self.symbol_name()?.into()];
        while self.eat("::") {
            path.push(self.symbol_name()?.into());
        }
        Ok(Attr::Symbol(path.into()))
    }

    /// `{name = value, flag}`
    pub fn dictionary(&mut self) -> Result<Attrs> {
        let mut seen = FxHashSet::default();
        let entry = |p: &mut Self| {
            let (place, name) = (p.place(), p.word_or_string()?);
            if !seen.insert(name.clone()) {
                return Err(Fault::invalid(place, format!("the attribute `{name}` is given twice")));
            }
            Ok((name.into(), if p.eat("=") { p.attr()? } else { Attr::Unit }))
        };
        self.list("{", "}", entry).map(Attrs)
    }

    /// A dictionary, if one comes next, added to the draft.
    pub fn attr_dict(&mut self, draft: &mut Draft) -> Result<()> {
        if self.sees("{") {
            draft.attrs.0.extend(self.dictionary()?.0);
        }
        Ok(())
    }

    /// `attributes {...}`, if it comes next.
    pub fn keyword_attr_dict(&mut self, draft: &mut Draft) -> Result<()> {
        if self.eat("attributes") {
            draft.attrs.0.extend(self.dictionary()?.0);
        }
        Ok(())
    }
}
