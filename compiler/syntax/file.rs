//! The top of a file: chunks, aliases, resources and the guard on nesting.

use std::ops::Range;

use super::Parser;
use crate::diagnostics::{BYTE_ORDER_MARK, Fault, Place, Result};
use crate::ir::{Attr, decode_hex, little_endian};
use crate::limits;

/// The parts of `source` between lines that read `// -----`.
pub(crate) fn chunks(source: &[u8]) -> Vec<Range<usize>> {
    const MARK: &[u8] = b"// -----";
    let alone_on_its_line = |&at: &usize| {
        let before = source[..at].iter().rev().find(|byte| !b" \t".contains(byte));
        let after = source[at + MARK.len()..].iter().find(|byte| !b" \t\r".contains(byte));
        [before, after].iter().all(|byte| byte.is_none_or(|&byte| byte == b'\n'))
    };
    let ends = memchr::memmem::find_iter(source, MARK).filter(alone_on_its_line).chain([source.len()]);
    ends.scan(0, |start, end| Some(std::mem::replace(start, end)..end)).collect()
}

/// How large what has been parsed is, with aliases written out. Later stages recurse over it.
#[derive(Clone, Copy, Default)]
pub(super) struct Nesting {
    depth: usize,
    deepest: usize,
    parts: usize,
}

/// What one type or attribute added to the `Nesting`, for when it is used again without being parsed.
#[derive(Clone, Copy)]
pub(super) struct Size {
    levels: usize,
    parts: usize,
}

impl Parser<'_> {
    pub(super) fn file(&mut self) -> Result<()> {
        self.advance(if self.rest().starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 });
        while !self.rest().is_empty() {
            match self.next_byte() {
                sign @ (b'#' | b'!') => self.alias_definition(sign)?,
                _ if self.eat("{-#") => self.metadata()?,
                _ => {
                    let op = self.operation()?;
                    self.module.top.extend(op);
                }
            }
        }
        self.names.expect_all_defined()
    }

    fn alias_definition(&mut self, sign: u8) -> Result<()> {
        let place = self.place();
        let name = self.signed_name(sign, "an alias")?;
        if name.contains('.') || self.aliases.contains_key(name) {
            let why = if name.contains('.') { "has a dot, which marks a dialect's names" } else { "is defined twice" };
            return Err(Fault::invalid(place, format!("the alias `{name}` {why}")));
        }
        self.expect("=")?;
        let (value, size) = if sign == b'#' {
            self.measured(Self::attr)?
        } else {
            self.eat("type"); // as before MLIR 15
            self.measured(|p| p.ty().map(Attr::Type))?
        };
        if size.parts > limits::EXPANDED_PARTS {
            return Err(Fault::unsupported(place, format!("an alias of over {} parts", limits::EXPANDED_PARTS)));
        }
        self.aliases.insert(name, (value, size));
        Ok(())
    }

    pub(super) fn alias(&mut self, name: &str, place: Place) -> Result<Attr> {
        let undefined = || Fault::invalid(place, format!("the alias `{name}` is not defined"));
        let (value, size) = self.aliases.get(name).ok_or_else(undefined)?.clone();
        // The alias's outermost level is the one that its use has already entered.
        self.count_again(Size { levels: size.levels - 1, ..size }, place)?;
        Ok(value)
    }

    pub(super) fn measured<T>(&mut self, inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<(T, Size)> {
        let before = self.nesting;
        self.nesting.deepest = before.depth;
        let parsed = inside(self)?;
        let size = Size { levels: self.nesting.deepest - before.depth, parts: self.nesting.parts - before.parts };
        self.nesting.deepest = self.nesting.deepest.max(before.deepest);
        Ok((parsed, size))
    }

    pub(super) fn count_again(&mut self, size: Size, place: Place) -> Result<()> {
        self.nesting.parts = self.nesting.parts.saturating_add(size.parts);
        self.reach(self.nesting.depth + size.levels, place)
    }

    /// Runs `inside` one level deeper.
    pub fn nested<T>(&mut self, inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.nesting.depth += 1;
        self.nesting.parts = self.nesting.parts.saturating_add(1);
        self.reach(self.nesting.depth, self.place())?;
        let parsed = inside(self);
        self.nesting.depth -= 1;
        parsed
    }

    fn reach(&mut self, depth: usize, place: Place) -> Result<()> {
        self.nesting.deepest = self.nesting.deepest.max(depth);
        if depth > limits::NESTING {
            return Err(Fault::unsupported(place, format!("nesting more than {} deep", limits::NESTING)));
        }
        Ok(())
    }

    /// `section, section #-}`
    fn metadata(&mut self) -> Result<()> {
        if !self.sees("#-}") {
            self.separated(Self::metadata_section)?;
        }
        self.expect("#-}")
    }

    /// `dialect_resources: { builtin: { name: "0x..." } }`
    fn metadata_section(&mut self) -> Result<()> {
        let section = self.eat_any(&["dialect_resources", "external_resources"]);
        let section = section.ok_or_else(|| self.expected("`dialect_resources` or `external_resources`"))?;
        self.expect(":")?;
        let group = |p: &mut Self| {
            let holds_blobs = p.word()? == "builtin" && section == "dialect_resources";
            p.expect(":")?;
            p.list("{", "}", if holds_blobs { Self::blob } else { Self::other_resource })
        };
        self.list("{", "}", group).map(drop)
    }

    /// `name: "0x..."`
    fn blob(&mut self) -> Result<()> {
        const ALIGNMENT_DIGITS: usize = 8;
        let name = self.word_or_string()?;
        self.expect(":")?;
        let place = self.place();
        let digits = self.hex_string()?;
        let alignment = self.text[digits.clone()].get(..ALIGNMENT_DIGITS).map(decode_hex);
        if alignment.is_none_or(|bytes| little_endian(&bytes).count_ones() > 1) {
            let complaint = "a resource starts with four bytes that give its alignment, a power of two";
            return Err(Fault::invalid(place, complaint));
        }
        self.module.resources.insert(name.into(), digits.start + ALIGNMENT_DIGITS..digits.end);
        Ok(())
    }

    /// `name: "text"` or `name: true`, which are for other tools.
    fn other_resource(&mut self) -> Result<()> {
        self.word_or_string()?;
        self.expect(":")?;
        match self.eat_any(&["true", "false"]) {
            Some(_) => Ok(()),
            None if self.next_byte() == b'"' => self.skip_group().map(drop),
            None => Err(self.expected("a string, `true` or `false`")),
        }
    }
}
