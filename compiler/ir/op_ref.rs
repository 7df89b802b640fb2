//! The handle for reading an op. The generic form can hold anything, so accessors fail with a message.

use std::fmt::Display;
use std::sync::Arc;

use super::{
    AffineMap, Attr, BlockId, BlockRef, DYNAMIC, FunctionType, Mixed, Module, Op, OpId, OpKind, RegionRef, Type,
    ValueId, ValueRef,
};
use crate::diagnostics::{Fault, Place, Result, count, join};

#[derive(Clone, Copy)]
pub(crate) struct OpRef<'a> {
    pub module: &'a Module<'a>,
    pub id: OpId,
}

/// Position and structure.
impl<'a> OpRef<'a> {
    pub fn data(self) -> &'a Op {
        &self.module.ops[self.id]
    }

    pub fn name(self) -> &'static str {
        self.data().name
    }

    /// The name's last word, which ops of several dialects share: `load`, for one.
    pub(crate) fn verb(self) -> &'static str {
        self.name().rsplit('.').next().unwrap_or_default()
    }

    pub(crate) fn is_module(self) -> bool {
        self.name().ends_with(".module")
    }

    pub(crate) fn is_function(self) -> bool {
        self.name().ends_with(".func")
    }

    pub fn kind(self) -> OpKind {
        self.data().kind
    }

    pub fn place(self) -> Place {
        self.data().place
    }

    pub(super) fn block_ref(self, id: BlockId) -> Option<BlockRef<'a>> {
        let parent = self.module.regions[self.module.blocks[id].parent].parent?;
        Some(BlockRef { op: self.module.op(parent), id })
    }

    /// The block that holds this op, unless it is at the top of the file.
    pub fn block(self) -> Option<BlockRef<'a>> {
        self.block_ref(self.data().parent?)
    }

    pub fn parent(self) -> Option<OpRef<'a>> {
        Some(self.block()?.op)
    }

    /// The ops around this one, innermost first.
    pub fn ancestors(self) -> impl Iterator<Item = OpRef<'a>> {
        std::iter::successors(self.parent(), |op| op.parent())
    }

    pub fn regions(self) -> impl ExactSizeIterator<Item = RegionRef<'a>> {
        self.data().regions.iter().map(move |&id| RegionRef { op: self, id })
    }

    pub fn region(self, number: usize) -> Result<RegionRef<'a>> {
        self.regions().nth(number).ok_or_else(|| self.invalid(format!("needs {}", count(number + 1, "region"))))
    }

    /// The one block of region `number`.
    pub fn body(self, number: usize) -> Result<BlockRef<'a>> {
        let mut blocks = self.region(number)?.blocks();
        match (blocks.next(), blocks.len()) {
            (Some(block), 0) => Ok(block),
            _ => Err(self.invalid(format!("needs exactly one block in region {number}"))),
        }
    }

    pub fn successors(self) -> impl Iterator<Item = BlockRef<'a>> {
        self.data().successors.iter().filter_map(move |&id| self.block_ref(id))
    }

    pub fn successor(self, number: usize) -> Result<BlockRef<'a>> {
        let missing = || self.invalid(format!("needs {}", count(number + 1, "successor")));
        self.successors().nth(number).ok_or_else(missing)
    }

    /// Calls `visit` on every op inside this one, outer ones first.
    pub fn walk(self, visit: &mut impl FnMut(OpRef<'a>)) {
        for op in self.regions().flat_map(RegionRef::blocks).flat_map(BlockRef::ops) {
            visit(op);
            op.walk(visit);
        }
    }

    /// The module whose symbols this op sees, or `None` for the top of the file.
    pub(crate) fn symbol_table(self) -> Option<OpId> {
        self.ancestors().find(|op| op.is_module()).map(|op| op.id)
    }

    /// The op that the symbol reference in attribute `name` leads to.
    pub fn referenced(self, name: &str) -> Result<OpRef<'a>> {
        self.resolve(name, self.typed_attr(name, "a symbol reference", Some)?)
    }

    /// As `referenced`, for a `reference` that is part of the attribute `name`.
    pub fn resolve(self, name: &str, reference: &Attr) -> Result<OpRef<'a>> {
        let path = self.typed_attr(name, "a symbol reference", |_| match reference {
            Attr::Symbol(path) => Some(path),
            _ => None,
        })?;
        let step = |table, part: &Arc<str>| self.module.symbols.get(&(table, part.clone())).map(|&id| Some(id));
        match path.iter().try_fold(self.symbol_table(), step).flatten() {
            Some(id) => Ok(self.module.op(id)),
            None => Err(self.invalid(format!("refers to `@{}`, which is not defined", path.join("::@")))),
        }
    }
}

/// Operands and results.
impl<'a> OpRef<'a> {
    pub(super) fn values(self, ids: &[ValueId]) -> Vec<ValueRef<'a>> {
        ids.iter().map(|&id| ValueRef { op: self, id }).collect()
    }

    pub fn operands(self) -> Vec<ValueRef<'a>> {
        self.operands_from(0)
    }

    pub fn operands_from(self, first: usize) -> Vec<ValueRef<'a>> {
        self.values(self.data().operands.get(first..).unwrap_or_default())
    }

    pub fn operand(self, number: usize) -> Result<ValueRef<'a>> {
        let id = self.data().operands.get(number);
        let id = *id.ok_or_else(|| self.invalid(format!("needs at least {}", count(number + 1, "operand"))))?;
        Ok(ValueRef { op: self, id })
    }

    /// Exactly `N` operands.
    pub fn fixed_operands<const N: usize>(self) -> Result<[ValueRef<'a>; N]> {
        let ids = &self.data().operands;
        self.expect_count("operand", ids.len(), N)?;
        Ok(std::array::from_fn(|number| ValueRef { op: self, id: ids[number] }))
    }

    /// The operands in the `N` groups that `operandSegmentSizes` states.
    pub fn segments<const N: usize>(self) -> Result<[Vec<ValueRef<'a>>; N]> {
        let name = if self.has_attr("operand_segment_sizes") { "operand_segment_sizes" } else { "operandSegmentSizes" };
        let groups = self.split(&self.operands(), name)?;
        groups.try_into().map_err(|_| self.invalid(format!("needs {N} entries in `operandSegmentSizes`")))
    }

    /// `values` in groups of the sizes that attribute `name` lists.
    pub fn split(self, values: &[ValueRef<'a>], name: &str) -> Result<Vec<Vec<ValueRef<'a>>>> {
        let mut rest = values;
        let take = |size: i64| Some(rest.split_off(..usize::try_from(size).ok()?)?.to_vec());
        let groups: Option<Vec<_>> = self.ints_attr(name)?.into_iter().map(take).collect();
        let mismatch = || self.invalid(format!("has `{name}` that do not add up to its operands"));
        groups.filter(|_| rest.is_empty()).ok_or_else(mismatch)
    }

    /// The integers of attribute `name`, with the next of `dynamic` in place of each `?`.
    pub fn mixed(self, name: &str, dynamic: &[ValueRef<'a>]) -> Result<Vec<Mixed<'a>>> {
        let mut rest = dynamic.iter().copied();
        let entry = |value| if value == DYNAMIC { rest.next().map(Mixed::Dynamic) } else { Some(Mixed::Static(value)) };
        let entries: Option<Vec<_>> = self.ints_attr(name)?.into_iter().map(entry).collect();
        let mismatch = || self.invalid(format!("needs one operand for each dynamic entry of `{name}`"));
        entries.filter(|_| rest.len() == 0).ok_or_else(mismatch)
    }

    pub fn results(self) -> Vec<ValueRef<'a>> {
        self.values(&self.data().results)
    }

    /// The only result.
    pub fn result(self) -> Result<ValueRef<'a>> {
        let ids = &self.data().results;
        self.expect_count("result", ids.len(), 1)?;
        Ok(ValueRef { op: self, id: ids[0] })
    }
}

/// Attributes.
impl<'a> OpRef<'a> {
    pub fn attr(self, name: &str) -> Option<&'a Attr> {
        self.data().attrs.get(name)
    }

    pub fn has_attr(self, name: &str) -> bool {
        self.attr(name).is_some()
    }

    /// Attribute `name` as `read` sees it. `what` describes the attributes that `read` accepts.
    pub fn typed_attr<T>(self, name: &str, what: &str, read: impl FnOnce(&'a Attr) -> Option<T>) -> Result<T> {
        self.attr(name).and_then(read).ok_or_else(|| self.invalid(format!("needs {what} as its `{name}`")))
    }

    pub fn int_attr(self, name: &str) -> Result<i64> {
        self.typed_attr(name, "an integer", Attr::as_int)
    }

    pub fn ints_attr(self, name: &str) -> Result<Vec<i64>> {
        self.typed_attr(name, "a list of integers", Attr::as_ints)
    }

    pub fn str_attr(self, name: &str) -> Result<&'a str> {
        self.typed_attr(name, "a UTF-8 string", Attr::as_str)
    }

    pub fn type_attr(self, name: &str) -> Result<&'a Type> {
        self.typed_attr(name, "a type", Attr::as_type)
    }

    pub fn map_attr(self, name: &str) -> Result<&'a AffineMap> {
        self.typed_attr(name, "an affine map", Attr::as_map)
    }

    /// As `Attr::case_among`.
    pub fn case_attr(self, name: &str, cases: &[&str]) -> Result<usize> {
        let found = self.attr(name).and_then(|attr| attr.case_among(cases));
        found.ok_or_else(|| self.invalid(format!("needs one of {} as its `{name}`", join(cases))))
    }

    /// The signature of a function op.
    pub fn function_type(self) -> Result<&'a FunctionType> {
        let name = if self.has_attr("function_type") || !self.has_attr("type") { "function_type" } else { "type" };
        self.typed_attr(name, "a function type", |attr| match attr.as_type()? {
            Type::Function(function) => Some(&**function),
            _ => None,
        })
    }
}

/// Refusals.
impl OpRef<'_> {
    /// `complaint` follows the op's name in a sentence.
    pub fn invalid(self, complaint: impl Display) -> Fault {
        Fault::invalid(self.place(), format!("`{}` {complaint}", self.name()))
    }

    pub fn unsupported(self, what: impl Display) -> Fault {
        Fault::unsupported(self.place(), what)
    }

    pub fn require(self, holds: bool, complaint: impl Display) -> Result<()> {
        if holds { Ok(()) } else { Err(self.invalid(complaint)) }
    }

    pub fn expect_count(self, noun: &str, found: usize, wanted: usize) -> Result<()> {
        if found == wanted {
            Ok(())
        } else {
            Err(self.invalid(format!("needs {}, found {found}", count(wanted, noun))))
        }
    }

    /// Checks that `values`, which the message calls `noun`s, have the types `wanted`.
    pub fn expect_types<'t>(
        self,
        noun: &str,
        values: &[ValueRef<'_>],
        wanted: impl IntoIterator<Item = &'t Type>,
    ) -> Result<()> {
        let wanted: Vec<_> = wanted.into_iter().collect();
        self.expect_count(noun, values.len(), wanted.len())?;
        match values.iter().zip(wanted).enumerate().find(|(_, (value, ty))| value.ty() != *ty) {
            Some((at, (value, ty))) => {
                Err(self.invalid(format!("needs `{ty}` as {noun} {at}, found `{}`", value.ty())))
            }
            None => Ok(()),
        }
    }

    pub fn expect_result(self, ty: &Type) -> Result<()> {
        self.result()?.expect(ty)
    }

    pub fn expect_no_results(self) -> Result<()> {
        self.expect_count("result", self.data().results.len(), 0)
    }

    /// Checks that there are `rank` of `indices`, all of type `index`.
    pub fn expect_indices(self, indices: &[ValueRef<'_>], rank: usize) -> Result<()> {
        self.expect_count("index", indices.len(), rank)?;
        indices.iter().try_for_each(|index| index.expect(&Type::Index))
    }

    /// The op that holds this one, which must have one of `names`.
    pub fn expect_parent(self, names: &[&str]) -> Result<Self> {
        let parent = self.parent().filter(|parent| names.contains(&parent.name()));
        parent.ok_or_else(|| self.invalid(format!("belongs directly in `{}`", names.join("` or `"))))
    }
}
