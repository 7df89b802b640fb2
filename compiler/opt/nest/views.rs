//! How the views that a nest accesses lie to each other.

use std::ops::Range;

use super::scope::Scope;
use super::terms::difference;
use super::tree::Memory;
use crate::lir::{Access, ValueTable};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Overlap {
    Never,
    /// A guard makes sure at run time that they do not.
    Guarded,
    /// They are one view, so equal subscripts and equal cells mean the same.
    BySubscripts,
    Unknown,
}

impl Overlap {
    pub fn is_ruled_out(self) -> bool {
        matches!(self, Self::Never | Self::Guarded)
    }
}

pub(crate) fn overlap(scope: &Scope, a: &Access, b: &Access) -> Overlap {
    let terms = scope.terms;
    let [root_a, root_b] = [a, b].map(|access| terms.root(access.base));
    if root_a != root_b {
        return if scope.aliasing.are_apart(root_a, root_b) { Overlap::Never } else { Overlap::Guarded };
    }
    if same_layout(a, b) {
        let same_sizes = a.dims.iter().zip(&b.dims).skip(1).all(|(a, b)| a.size == b.size);
        let may_be_one_to_one = |view: &Access| view.one_to_one || constant_one_to_one(terms, view) != Some(false);
        let comparable = a.one_to_one && b.one_to_one || same_sizes && may_be_one_to_one(a) && may_be_one_to_one(b);
        return if comparable { Overlap::BySubscripts } else { Overlap::Unknown };
    }
    match (constant_extent(terms, a), constant_extent(terms, b)) {
        (Some(a), Some(b)) if a.end <= b.start || b.end <= a.start => Overlap::Never,
        (Some(_), Some(_)) => Overlap::Unknown,
        _ if a.base == b.base => Overlap::Unknown,
        _ => Overlap::Guarded,
    }
}

pub(crate) fn same_layout(a: &Access, b: &Access) -> bool {
    a.base == b.base && a.cell == b.cell && a.dims.iter().map(|dim| dim.stride).eq(b.dims.iter().map(|dim| dim.stride))
}

/// Whether two accesses in one iteration are sure to happen, and are of the same bytes, as the same type.
pub(crate) fn same_cell(terms: &ValueTable, a: &Memory, b: &Memory) -> bool {
    let equal = |a, b| a == b || difference(terms, a, b).as_constant() == Some(0);
    a.predicate.or(b.predicate).is_none()
        && same_layout(&a.access, &b.access)
        && a.access.offset == b.access.offset
        && terms.ty(a.value) == terms.ty(b.value)
        && a.access.dims.iter().zip(&b.access.dims).all(|(a, b)| equal(a.index, b.index))
}

/// Whether two accesses in one iteration can share a byte.
pub(crate) fn may_meet(scope: &Scope, a: &Memory, b: &Memory) -> bool {
    let differ = |a, b| difference(scope.terms, a, b).as_constant().is_some_and(|gap| gap != 0);
    match overlap(scope, &a.access, &b.access) {
        Overlap::BySubscripts => {
            let mut dims = a.access.dims.iter().zip(&b.access.dims);
            share_bytes_of_cell(scope.terms, a, b) && !dims.any(|(a, b)| differ(a.index, b.index))
        }
        other => !other.is_ruled_out(),
    }
}

/// The real and the imaginary part of a complex number do not.
pub(super) fn share_bytes_of_cell(terms: &ValueTable, a: &Memory, b: &Memory) -> bool {
    let end = |memory: &Memory| memory.access.offset + terms.ty(memory.value).bytes() as i32;
    end(a) > b.access.offset && end(b) > a.access.offset
}

/// Whether different subscripts mean different cells. `None` if it takes a test at run time to tell.
pub(crate) fn constant_one_to_one(terms: &ValueTable, view: &Access) -> Option<bool> {
    let stride_of = |stride| terms.signed(stride).map(i64::unsigned_abs);
    if view.dims.iter().any(|dim| stride_of(dim.stride).is_some_and(|stride| stride < view.cell.into())) {
        return Some(false);
    }
    let dims = view.dims.iter().map(|dim| Some((stride_of(dim.stride)?, terms.signed(dim.size))));
    let mut dims: Vec<_> = dims.collect::<Option<_>>()?;
    dims.sort_unstable();
    let mut covered = Some(u64::from(view.cell));
    for (stride, size) in dims {
        if stride < covered? {
            return Some(false);
        }
        covered = size.map(|size| stride.saturating_mul(size.unsigned_abs()));
    }
    Some(true)
}

/// The bytes that a view spans, counted from its root.
fn constant_extent(terms: &ValueTable, view: &Access) -> Option<Range<i64>> {
    let start = terms.constant_offset(view.base)?;
    let mut extent = start..start.checked_add(view.cell.into())?;
    for dim in &view.dims {
        let span = (terms.signed(dim.size)? - 1).checked_mul(terms.signed(dim.stride)?)?;
        extent = extent.start.checked_add(span.min(0))?..extent.end.checked_add(span.max(0))?;
    }
    Some(extent)
}
