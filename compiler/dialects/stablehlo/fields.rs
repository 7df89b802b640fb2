//! Attributes such as `#stablehlo.gather<offset_dims = [1], index_vector_dim = 1>`, which the parser keeps as text.

use super::checks::distinct;
use crate::diagnostics::Result;
use crate::ir::{Attr, OpRef};

pub struct Fields<'a> {
    op: OpRef<'a>,
    /// Each key with the text of its value.
    entries: Vec<(&'a str, &'a str)>,
}

impl<'a> Fields<'a> {
    /// Those of attribute `name`, whose keys are among `known`.
    pub fn of(op: OpRef<'a>, name: &str, known: &[&str]) -> Result<Self> {
        Self::in_text(op, name, op.typed_attr(name, "an attribute of StableHLO's", Attr::as_case)?, known)
    }

    pub fn in_text(op: OpRef<'a>, name: &str, text: &'a str, known: &[&str]) -> Result<Self> {
        let entries = split(text).ok_or_else(|| op.invalid(format!("needs `key = value, ...` in its `{name}`")))?;
        match entries.iter().find(|(key, _)| !known.contains(key)) {
            Some((key, _)) => {
                Err(op.unsupported(format!("`{}` in the `{name}` of `{}`", key.escape_debug(), op.name())))
            }
            None => Ok(Self { op, entries }),
        }
    }

    pub fn text(&self, key: &str) -> Option<&'a str> {
        self.entries.iter().find(|entry| entry.0 == key).map(|entry| entry.1)
    }

    /// A list, or a single number as one. It is empty unless stated.
    pub fn integers(&self, key: &str) -> Result<Vec<i64>> {
        let numbers: Option<_> = items(self.text(key).unwrap_or_default()).map(|item| item.parse().ok()).collect();
        numbers.ok_or_else(|| self.op.invalid(format!("needs integers as its `{key}`")))
    }

    /// It is 0 unless stated.
    pub fn integer(&self, key: &str) -> Result<i64> {
        let number = self.text(key).unwrap_or("0").parse();
        number.map_err(|_| self.op.invalid(format!("needs an integer as its `{key}`")))
    }

    pub fn dimensions(&self, key: &str, rank: usize) -> Result<Vec<usize>> {
        distinct(self.op, key, &self.integers(key)?, rank)
    }
}

/// The items of `[a, b]`.
pub fn items(list: &str) -> impl Iterator<Item = &str> {
    list.trim().trim_matches(['[', ']']).split(',').map(str::trim).filter(|item| !item.is_empty())
}

fn split(mut rest: &str) -> Option<Vec<(&str, &str)>> {
    let mut entries = Vec::new();
    while !rest.trim().is_empty() {
        let (key, after) = rest.split_once('=')?;
        let after = after.trim_start();
        let end = if after.starts_with('[') { after.find(']')? + 1 } else { after.find(',').unwrap_or(after.len()) };
        entries.push((key.trim(), after[..end].trim()));
        rest = after[end..].trim_start().trim_start_matches(',');
    }
    Some(entries)
}
