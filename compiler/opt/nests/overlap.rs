//! How the views of a nest lie to each other, and the run-time test of what constants cannot show.

use super::Cx;
use super::tree::{Memory, Node, difference, walk};
use crate::lir::{Access, Builder, Dim, IntCond, Linear, Op, Value, ValueTable};

/// A longer test costs more than most nests gain.
const MOST_PAIRS: usize = 48;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Overlap {
    Never,
    /// The guard makes sure that they do not.
    Tested,
    /// They are one view, so equal subscripts and equal cells mean the same.
    BySubscripts,
    Unknown,
}

impl Overlap {
    pub fn is_ruled_out(self) -> bool {
        matches!(self, Self::Never | Self::Tested)
    }
}

/// What a transformed nest takes for granted.
#[derive(Clone, Default)]
pub(super) struct Guard {
    /// Each view once, with whether the nest writes to it.
    views: Vec<(Access, bool)>,
    /// Strides that are known only at run time, and what the nest takes them to be.
    strides: Vec<(Value, i64)>,
}

impl Guard {
    /// Takes note of the views in `nodes`, whose last dimensions become contiguous if they may be.
    pub fn cover(&mut self, terms: &mut Builder, nodes: &mut [Node]) {
        self.assume_contiguous(terms, nodes);
        walk(nodes, &mut |node| {
            node.memory().into_iter().for_each(|memory| self.add(&memory.access, matches!(node, Node::Store(_))));
        });
    }

    pub fn joined(&self, other: &Self) -> Self {
        let mut both = Self { views: self.views.clone(), strides: [&self.strides[..], &other.strides].concat() };
        other.views.iter().for_each(|(view, writes)| both.add(view, *writes));
        both
    }

    fn add(&mut self, access: &Access, writes: bool) {
        let same_sizes = |view: &Access| view.dims.iter().zip(&access.dims).all(|(a, b)| a.size == b.size);
        match self.views.iter_mut().find(|(view, _)| same_layout(view, access) && same_sizes(view)) {
            Some((view, written)) => {
                view.one_to_one &= access.one_to_one;
                *written |= writes;
            }
            None => self.views.push((access.clone(), writes)),
        }
    }

    fn assume_contiguous(&mut self, terms: &mut Builder, nodes: &mut [Node]) {
        for node in nodes {
            match node {
                Node::Loop(inner) => self.assume_contiguous(terms, &mut inner.body),
                Node::Load(Memory { access, .. }) | Node::Store(Memory { access, .. }) => {
                    // Any other stride was computed here, and is a column's more likely than not.
                    let is_given = |stride| Linear::of(terms, stride).terms.iter().all(|it| terms.expr(it.0).is_none());
                    let is_free = |dim: &Dim| !terms.is_constant(dim.stride) && is_given(dim.stride);
                    if !access.one_to_one
                        && access.dims.iter().all(is_free)
                        && let Some(last) = access.dims.last_mut()
                    {
                        let assumed = (last.stride, i64::from(access.cell));
                        self.strides.extend(Some(assumed).filter(|it| !self.strides.contains(it)));
                        last.stride = terms.i64(assumed.1);
                    }
                }
                Node::Check(..) => {}
            }
        }
    }

    fn tested_pairs(&self, cx: &Cx) -> Vec<(&Access, &Access)> {
        let pairs = self.views.iter().enumerate().flat_map(|(at, a)| self.views[..at].iter().map(move |b| (a, b)));
        let tested = pairs.filter(|(a, b)| (a.1 || b.1) && cx.overlap(&a.0, &b.0) == Overlap::Tested);
        tested.map(|(a, b)| (&a.0, &b.0)).collect()
    }

    pub fn is_affordable(&self, cx: &Cx) -> bool {
        self.tested_pairs(cx).len() <= MOST_PAIRS
    }

    /// The term that is true if all holds.
    pub fn condition(&self, cx: &mut Cx) -> Value {
        let pairs = self.tested_pairs(cx);
        let (b, mut tests) = (&mut cx.terms, Vec::new());
        for (one, other) in pairs {
            let (one, other) = (extent(b, one), extent(b, other));
            let [below, above] = [(one.1, other.0), (other.1, one.0)].map(|it| b.cmp(IntCond::BelowEq, it.0, it.1));
            tests.push(b.or(below, above));
        }
        tests.extend(self.strides.iter().map(|&(stride, bytes)| b.with(Op::Cmp(IntCond::Eq), stride, bytes)));
        let is_written = |view| self.views.iter().any(|(other, written)| *written && same_layout(view, other));
        for (view, _) in self.views.iter().filter(|(view, _)| !view.one_to_one && is_written(view)) {
            if constant_one_to_one(b, view).is_none() {
                tests.extend(row_major_tests(b, view));
            }
        }
        let holds = b.bool(true);
        tests.into_iter().fold(holds, |all, test| b.and(all, test))
    }
}

impl Cx<'_> {
    pub(super) fn overlap(&self, a: &Access, b: &Access) -> Overlap {
        let terms = &self.terms;
        let roots = [a, b].map(|access| terms.root(access.base));
        if roots[0] != roots[1] {
            return if self.roots.are_apart(roots[0], roots[1]) { Overlap::Never } else { Overlap::Tested };
        }
        if same_layout(a, b) {
            let same_sizes = a.dims.iter().zip(&b.dims).skip(1).all(|(a, b)| a.size == b.size);
            let may_be = |access: &Access| access.one_to_one || constant_one_to_one(terms, access) != Some(false);
            let comparable = a.one_to_one && b.one_to_one || same_sizes && may_be(a) && may_be(b);
            return if comparable { Overlap::BySubscripts } else { Overlap::Unknown };
        }
        match (constant_extent(terms, a), constant_extent(terms, b)) {
            (Some(a), Some(b)) if a.1 <= b.0 || b.1 <= a.0 => Overlap::Never,
            (Some(_), Some(_)) => Overlap::Unknown,
            _ if a.base == b.base => Overlap::Unknown,
            _ => Overlap::Tested,
        }
    }

    /// Whether two accesses in one iteration are of the same bytes, as the same type.
    pub(super) fn same_cell(&self, a: &Memory, b: &Memory) -> bool {
        let (x, y) = (&a.access, &b.access);
        let equal = |a, b| a == b || difference(&self.terms, a, b).as_constant() == Some(0);
        same_layout(x, y)
            && (x.offset, self.terms.ty(a.value)) == (y.offset, self.terms.ty(b.value))
            && x.dims.iter().zip(&y.dims).all(|(x, y)| equal(x.index, y.index))
    }
}

pub(super) fn same_layout(a: &Access, b: &Access) -> bool {
    (a.base, a.cell) == (b.base, b.cell) && a.dims.iter().map(|dim| dim.stride).eq(b.dims.iter().map(|dim| dim.stride))
}

/// `None` if it takes a test at run time to tell.
fn constant_one_to_one(terms: &ValueTable, view: &Access) -> Option<bool> {
    if has_overlapping_cells(terms, view) {
        return Some(false);
    }
    let dims = view.dims.iter().map(|dim| Some((terms.signed(dim.stride)?.unsigned_abs(), terms.signed(dim.size))));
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

fn has_overlapping_cells(terms: &ValueTable, view: &Access) -> bool {
    view.dims.iter().any(|dim| terms.signed(dim.stride).is_some_and(|stride| stride.unsigned_abs() < view.cell.into()))
}

/// Each stride steps over all the dimensions after it.
fn row_major_tests(b: &mut Builder, view: &Access) -> Vec<Value> {
    let mut covered = b.i64(view.cell.into());
    let test = |dim: &Dim| {
        let stride = b.abs(dim.stride);
        let steps_over = b.cmp(IntCond::Ge, stride, covered);
        covered = b.mul(stride, dim.size);
        steps_over
    };
    view.dims.iter().rev().map(test).collect()
}

/// The first address of a view, and the one after its last.
fn extent(b: &mut Builder, view: &Access) -> (Value, Value) {
    // A vector does not reach past the end of its memref.
    let last_stride = view.dims.last().and_then(|dim| b.signed(dim.stride)).filter(|&stride| stride > 0);
    let (mut before, mut after) = (b.i64(0), b.i64(last_stride.unwrap_or(i64::MAX).min(view.cell.into())));
    for dim in &view.dims {
        let last = b.with(Op::Add, dim.size, -1);
        let span = b.mul(last, dim.stride);
        let (down, up) = match b.signed(dim.stride) {
            Some(0..) => (b.i64(0), span),
            _ => (b.with(Op::MinS, span, 0), b.with(Op::MaxS, span, 0)),
        };
        (before, after) = (b.add(before, down), b.add(after, up));
    }
    (b.offset(view.base, before), b.offset(view.base, after))
}

/// As `extent`, in bytes from the root.
fn constant_extent(terms: &ValueTable, view: &Access) -> Option<(i64, i64)> {
    let start = terms.constant_offset(view.base)?;
    view.dims.iter().try_fold((start, start.checked_add(view.cell.into())?), |(first, end), dim| {
        let span = (terms.signed(dim.size)? - 1).checked_mul(terms.signed(dim.stride)?)?;
        Some((first.checked_add(span.min(0))?, end.checked_add(span.max(0))?))
    })
}
