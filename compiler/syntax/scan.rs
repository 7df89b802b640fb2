//! Tokens. The position always rests on the start of one, so looking ahead is a comparison.

use super::Parser;
use crate::diagnostics::{Fault, Place, Result};

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.')
}

impl<'s> Parser<'s> {
    pub fn place(&self) -> Place {
        Place(self.at as u32)
    }

    pub(super) fn rest(&self) -> &'s [u8] {
        &self.text[self.at..]
    }

    /// The first byte of the next token, or 0 at the end.
    pub fn next_byte(&self) -> u8 {
        self.text.get(self.at).copied().unwrap_or(0)
    }

    /// Moves past `length` bytes, and the spaces and comments after them.
    pub(super) fn advance(&mut self, length: usize) {
        self.at += length;
        self.previous_end = self.at;
        loop {
            match self.rest() {
                [b' ' | b'\t' | b'\n' | b'\r', ..] => self.at += 1,
                rest @ [b'/', b'/', ..] => self.at += memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()),
                _ => return,
            }
        }
    }

    /// Goes back to an earlier token.
    pub fn rewind(&mut self, place: Place) {
        self.at = place.0 as usize;
        self.previous_end = self.at;
    }

    /// Whether the next token is `token`, a keyword or a mark.
    #[inline]
    pub fn sees(&self, token: &str) -> bool {
        let Some(after) = self.rest().strip_prefix(token.as_bytes()) else { return false };
        match (token.as_bytes(), after.first()) {
            ([b'a'..=b'z' | b'A'..=b'Z' | b'_', ..], Some(&next)) => !is_word_byte(next),
            (b"-", Some(b'>')) => false,
            (b"{", _) => !after.starts_with(b"-#"),
            _ => true,
        }
    }

    #[inline]
    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.sees(token);
        if found {
            self.advance(token.len());
        }
        found
    }

    #[inline]
    pub fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(format_args!("`{token}`"))) }
    }

    /// Eats whichever of `tokens` comes next.
    pub fn eat_any<'t>(&mut self, tokens: &[&'t str]) -> Option<&'t str> {
        tokens.iter().copied().find(|token| self.eat(token))
    }

    /// `length` bytes from the position, which the caller has seen to be ASCII.
    pub(super) fn ascii(&self, length: usize) -> &'s str {
        std::str::from_utf8(&self.rest()[..length]).unwrap_or_default()
    }

    /// The length of the run of bytes that pass `test`, from `skip` bytes after the position.
    pub(super) fn run(&self, skip: usize, test: impl Fn(u8) -> bool) -> usize {
        let bytes = self.rest().get(skip..).unwrap_or_default();
        bytes.iter().position(|&byte| !test(byte)).unwrap_or(bytes.len())
    }

    /// The next token, if it is a bare word.
    pub fn peek_word(&self) -> Option<&'s str> {
        let first = self.next_byte();
        (first.is_ascii_alphabetic() || first == b'_').then(|| self.ascii(self.run(0, is_word_byte)))
    }

    pub fn word(&mut self) -> Result<&'s str> {
        let word = self.peek_word().ok_or_else(|| self.expected("a name"))?;
        self.advance(word.len());
        Ok(word)
    }

    /// A name such as `%x`, `^bb1`, `#map` or `!t`, with its sign.
    pub(super) fn signed_name(&mut self, sign: u8, what: &str) -> Result<&'s str> {
        let length = match self.run(1, |byte| byte.is_ascii_digit()) {
            0 => self.run(1, |byte| is_word_byte(byte) || byte == b'-'),
            digits => digits,
        };
        if self.next_byte() != sign || length == 0 {
            return Err(self.expected(what));
        }
        let name = self.ascii(length + 1);
        self.advance(name.len());
        Ok(name)
    }

    /// The length of the string literal that comes next, with its quotes.
    pub(super) fn string_length(&self) -> Result<usize> {
        let (rest, mut end) = (self.rest(), 1);
        while let Some(found) = rest.get(end..).and_then(|tail| memchr::memchr3(b'"', b'\\', b'\n', tail)) {
            match rest[end + found] {
                b'"' => return Ok(end + found + 1),
                b'\\' => end += found + 2,
                _ => break,
            }
        }
        Err(self.error("this string has no closing quote on its line"))
    }

    pub fn string_bytes(&mut self) -> Result<Vec<u8>> {
        if self.next_byte() != b'"' {
            return Err(self.expected("a string"));
        }
        let length = self.string_length()?;
        let (mut rest, mut bytes) = (&self.rest()[1..length - 1], Vec::new());
        let digit = |byte: &u8| char::from(*byte).to_digit(16);
        while !rest.is_empty() {
            let (byte, used) = match rest {
                [b'\\', b'n', ..] => (b'\n', 2),
                [b'\\', b't', ..] => (b'\t', 2),
                [b'\\', same @ (b'"' | b'\\'), ..] => (*same, 2),
                [b'\\', a, b, ..] if let (Some(a), Some(b)) = (digit(a), digit(b)) => ((a * 16 + b) as u8, 3),
                [b'\\', ..] => {
                    return Err(self.error(r#"the escapes in a string are \n, \t, \", \\ and two hex digits"#));
                }
                _ => (rest[0], 1),
            };
            bytes.push(byte);
            rest = &rest[used..];
        }
        self.advance(length);
        Ok(bytes)
    }

    pub fn string(&mut self) -> Result<String> {
        let place = self.place();
        String::from_utf8(self.string_bytes()?).map_err(|_| Fault::unsupported(place, "a name that is not UTF-8"))
    }

    pub fn word_or_string(&mut self) -> Result<String> {
        if self.next_byte() == b'"' { self.string() } else { self.word().map(String::from) }
    }

    /// Skips one token, or a whole group in brackets of any kind, and returns its text.
    pub fn skip_group(&mut self) -> Result<&'s [u8]> {
        let (start, mut open) = (self.at, Vec::new());
        loop {
            let length = match self.rest() {
                [] => return Err(Fault::invalid(Place(start as u32), "the file ends before this is closed")),
                [b'"', ..] => self.string_length()?,
                [b'-', b'>', ..] => 2,
                [byte @ (b'(' | b'[' | b'{' | b'<'), ..] => {
                    open.push(if *byte == b'(' { b')' } else { byte + 2 });
                    1
                }
                [byte, ..] if open.last() == Some(byte) => {
                    open.pop();
                    1
                }
                [b')' | b']' | b'}', ..] => return Err(self.error("this bracket closes nothing")),
                _ => self.run(0, is_word_byte).max(1),
            };
            self.advance(length);
            if open.is_empty() {
                return Ok(&self.text[start..self.previous_end]);
            }
        }
    }

    /// `item, item, ...`, at least one.
    pub fn separated<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// `open item, item, ... close`, which may be empty.
    pub fn list<T>(&mut self, open: &str, close: &str, item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.between(open, close, |p| if p.sees(close) { Ok(Vec::new()) } else { p.separated(item) })
    }

    pub fn between<T>(&mut self, open: &str, close: &str, inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect(open)?;
        let parsed = inside(self)?;
        self.expect(close)?;
        Ok(parsed)
    }

    pub fn error(&self, message: impl Into<String>) -> Fault {
        Fault::invalid(self.place(), message)
    }

    pub(super) fn at_line_start(&self) -> bool {
        self.text[self.previous_end.min(self.at)..self.at].contains(&b'\n')
    }

    /// What is missing at the end of a line is reported there, not on the next line.
    #[cold]
    pub fn expected(&self, what: impl std::fmt::Display) -> Fault {
        let found = match (self.rest().first(), self.rest()[..self.rest().len().min(4)].utf8_chunks().next()) {
            (Some(byte), _) if byte.is_ascii_graphic() => {
                format!(
                    "`{}`",
                    self.ascii(1 + if b"()[]{}<>,:=".contains(byte) { 0 } else { self.run(1, is_word_byte).min(40) })
                )
            }
            (_, Some(chunk)) => {
                let problem = match chunk.valid().chars().next() {
                    Some('\x1b') => "a terminal's colour code".into(),
                    Some(odd) => format!("the character U+{:04X}", u32::from(odd)),
                    None => "bytes that are not UTF-8".into(),
                };
                return self.error(format!("expected {what}, found {problem}"));
            }
            _ => "the end of the input".into(),
        };
        let starts_item = ["an op", "a block"].contains(&&*what.to_string()) && !self.rest().is_empty();
        let at = if self.at_line_start() && !starts_item { self.previous_end } else { self.at };
        Fault::invalid(Place(at as u32), format!("expected {what}, found {found}"))
    }
}
