//! Text to `ir`.
//!
//! The parser reads bytes directly, with no token stream, because MLIR's tokens depend on their
//! context: `4x4xf32` is five of them. It knows types, attributes, regions and the generic form;
//! each op's custom form is a hook in its dialect.

mod affine;
mod attributes;
mod dialect_types;
mod elements;
mod file;
mod foreign;
mod names;
mod numbers;
mod operations;
mod phrases;
mod scan;
mod types;

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(crate) use file::chunks;
pub(crate) use foreign::expect_text;
pub(crate) use names::{Argument, Use};

use crate::diagnostics::{Fault, Place, Result};
use crate::ir::{Attr, Attrs, BlockId, KindOf, Module, OpKind, RegionId, Type, ValueId};

/// Few files are denser.
const BYTES_AN_OP: usize = 32;
/// A large file is mostly weights.
const MOST_RESERVED_OPS: usize = 1 << 18;

/// Parses the part `chunk` of `source` as one module.
pub(crate) fn parse(source: &[u8], chunk: Range<usize>, grammar: Grammar) -> Result<Module<'_>> {
    let mut parser = Parser {
        text: &source[..chunk.end],
        at: chunk.start,
        previous_end: chunk.start,
        grammar,
        module: Module::new(source),
        names: names::Names::default(),
        aliases: FxHashMap::default(),
        shaped_types: FxHashMap::default(),
        nesting: file::Nesting::default(),
    };
    // Growing would touch twice the memory. What is reserved and never used costs none.
    let likely_ops = (chunk.len() / BYTES_AN_OP).min(MOST_RESERVED_OPS);
    parser.module.ops.reserve(likely_ops);
    parser.module.values.reserve(likely_ops);
    parser.file()?;
    Ok(parser.module)
}

#[derive(Clone, Copy)]
pub(crate) struct Grammar {
    /// Finds the op that a name stands for, or says why there is none.
    pub syntax_of: fn(&str, Place) -> Result<OpSyntax>,
    pub kind_of: KindOf,
}

/// Parses an op's custom form, from just after its name.
pub(crate) type ParseFn = fn(&mut Parser<'_>, &mut Draft) -> Result<()>;

#[derive(Clone, Copy)]
pub(crate) struct OpSyntax {
    pub kind: OpKind,
    pub name: &'static str,
    pub parse: ParseFn,
    /// Its regions see no value from outside.
    pub isolated: bool,
    pub terminator: bool,
    /// Whether an op of a kind may have a property of this name.
    pub is_property: fn(OpKind, &str) -> bool,
}

/// An op that is being parsed.
pub(crate) struct Draft {
    pub syntax: OpSyntax,
    pub place: Place,
    /// Whether it was spelled with one of its former names.
    pub old_name: bool,
    /// How many results the text names before the `=`.
    pub named_results: usize,
    pub operands: SmallVec<[ValueId; 4]>,
    pub results: Vec<Type>,
    pub attrs: Attrs,
    pub regions: SmallVec<[RegionId; 2]>,
    pub successors: SmallVec<[BlockId; 2]>,
}

pub(crate) struct Parser<'s> {
    /// The source, up to the end of the chunk.
    text: &'s [u8],
    /// The start of the next token.
    at: usize,
    previous_end: usize,
    grammar: Grammar,
    module: Module<'s>,
    names: names::Names<'s>,
    /// By name, with the `#` or `!`. A type is held as `Attr::Type`.
    aliases: FxHashMap<&'s str, (Attr, file::Size)>,
    /// Shaped types by their text: a file repeats a few of them many times.
    shaped_types: FxHashMap<&'s [u8], (Type, file::Size)>,
    nesting: file::Nesting,
}

impl Draft {
    fn expect_property(&self, name: &str) -> Result<()> {
        let OpSyntax { kind, name: op, is_property, .. } = self.syntax;
        if is_property(kind, name) {
            return Ok(());
        }
        Err(Fault::unsupported(self.place, format!("the property `{}` of `{op}`", name.escape_debug())))
    }

    /// Records how the operands divide into groups, as the generic form does.
    pub fn set_segments(&mut self, sizes: impl IntoIterator<Item = usize>) {
        self.attrs
            .set("operandSegmentSizes", Attr::Ints(sizes.into_iter().map(|size| size as i64).collect::<Arc<_>>()));
    }
}
