//! `[offsets] [sizes] [strides]`, with which ops pick a part of a memref or of a tensor.

use crate::diagnostics::Result;
use crate::ir::{DYNAMIC, Extent, Mixed, OpRef, Type, ValueRef};
use crate::lir::{IntCond, Op, Value};
use crate::lower::{Cx, View};
use crate::syntax::{Draft, Parser, Use};

pub(super) const LISTS: [&str; 3] = ["static_offsets", "static_sizes", "static_strides"];

/// The values among the offsets, the sizes and the strides.
pub(super) type SliceUses<'s> = [Vec<Use<'s>>; 3];

pub(super) struct Slice<'a> {
    pub offsets: Vec<Mixed<'a>>,
    pub sizes: Vec<Mixed<'a>>,
    pub strides: Vec<Mixed<'a>>,
}

/// `[0, %i] [4, %n] [1, 1]`
pub(super) fn parse_slice<'s>(p: &mut Parser<'s>, draft: &mut Draft) -> Result<SliceUses<'s>> {
    let mut list = |name| p.mixed_list(draft, name, ["[", "]"]);
    Ok([list(LISTS[0])?, list(LISTS[1])?, list(LISTS[2])?])
}

/// Appends a slice's values to the operands, each of which so far is a segment of its own.
pub(super) fn push_slice<'s>(p: &mut Parser<'s>, draft: &mut Draft, uses: &SliceUses<'s>) -> Result<()> {
    draft.set_segments(std::iter::repeat_n(1, draft.operands.len()).chain(uses.iter().map(Vec::len)));
    p.push_operands(draft, &uses.concat(), &Type::Index)
}

impl<'a> Slice<'a> {
    /// The slice of an op with `SEGMENTS` groups of operands: single ones, and then the slice's three.
    pub fn of<const SEGMENTS: usize>(op: OpRef<'a>) -> Result<Self> {
        let segments = op.segments::<SEGMENTS>()?;
        let (single, lists) = segments.split_at(SEGMENTS - 3);
        single.iter().try_for_each(|segment| op.expect_count("shaped operand", segment.len(), 1))?;
        lists.iter().flatten().try_for_each(|value| value.expect(&Type::Index))?;
        let (offsets, sizes) = (op.mixed(LISTS[0], &lists[0])?, sizes(op, &lists[1])?);
        let is_negative = |entry: &Mixed<'_>| entry.extent().is_some_and(i64::is_negative);
        op.require(!offsets.iter().chain(&sizes).any(is_negative), "cannot have a negative offset or size")?;
        Ok(Self { offsets, sizes, strides: op.mixed(LISTS[2], &lists[2])? })
    }

    pub fn shape(&self) -> Vec<Extent> {
        self.sizes.iter().map(|size| size.extent()).collect()
    }

    /// Checks the rank, and that what is static lies inside `whole`.
    pub fn verify_inside(&self, op: OpRef<'_>, whole: &[Extent]) -> Result<()> {
        for (noun, list) in [("offset", &self.offsets), ("size", &self.sizes), ("stride", &self.strides)] {
            op.expect_count(noun, list.len(), whole.len())?;
        }
        for (dim, &limit) in whole.iter().enumerate() {
            let (Some(limit), Some(first)) = (limit, self.offsets[dim].extent()) else { continue };
            let reach = self.sizes[dim].extent().zip(self.strides[dim].extent());
            let reach = reach.map_or(0, |(size, stride)| i128::from(size - 1) * i128::from(stride));
            let furthest = i128::from(first) + reach.max(0);
            let complaint = format_args!("reaches index {furthest} of dimension {dim}, whose size is {limit}");
            op.require(furthest < limit.into(), complaint)?;
        }
        Ok(())
    }

    /// The part of `whole`, at its rank.
    pub fn lower(&self, cx: &mut Cx<'_>, whole: &View) -> View {
        let [offsets, sizes, steps] = [&self.offsets, &self.sizes, &self.strides].map(|list| cx.mixed(list));
        if cx.settings.check_bounds {
            (0..whole.rank()).for_each(|dim| check_inside(cx, dim, [offsets[dim], sizes[dim], steps[dim]], whole));
        }
        whole.slice(&mut cx.b, &offsets, &sizes, &steps)
    }
}

/// Before MLIR 16, -1 stood for a dynamic size.
fn sizes<'a>(op: OpRef<'a>, dynamic: &[ValueRef<'a>]) -> Result<Vec<Mixed<'a>>> {
    let stated = op.ints_attr(LISTS[1])?;
    if stated.contains(&DYNAMIC) || stated.iter().filter(|&&size| size == -1).count() != dynamic.len() {
        return op.mixed(LISTS[1], dynamic);
    }
    let mut values = dynamic.iter().copied().map(Mixed::Dynamic);
    Ok(stated
        .into_iter()
        .filter_map(|size| if size == -1 { values.next() } else { Some(Mixed::Static(size)) })
        .collect())
}

fn check_inside(cx: &mut Cx<'_>, dim: usize, [first, count, step]: [Value; 3], whole: &View) {
    let (b, limit) = (&mut cx.b, whole.sizes[dim]);
    let (steps, length) = (b.with(Op::Sub, count, 1), b.abs(step));
    let (reach, overflow) = (b.mul(steps, step), b.apply(Op::MulHighU, &[steps, length]));
    let (last, distance) = (b.add(first, reach), b.mul(steps, length));
    let mut inside = b.with(Op::Cmp(IntCond::Eq), overflow, 0);
    for index in [first, last, distance] {
        let below = b.cmp(IntCond::Below, index, limit);
        inside = b.and(inside, below);
    }
    let empty = b.with(Op::Cmp(IntCond::Eq), count, 0);
    let fine = b.or(empty, inside);
    let message = format!("a slice from %lld, of size %lld and stride %lld, is outside dimension {dim}, of size %lld");
    cx.check(fine, &message, &[first, count, step, limit]);
}

/// The positions in `full` of the entries of `reduced`, if all others are of unit size.
/// Where there is a choice, outer dimensions are dropped.
pub(super) fn kept_dims<T: PartialEq>(full: &[T], reduced: &[T], is_unit: impl Fn(&T) -> bool) -> Option<Vec<usize>> {
    let (mut wanted, mut kept) = (reduced.iter().rev().peekable(), Vec::new());
    for (dim, entry) in full.iter().enumerate().rev() {
        if wanted.next_if_eq(&entry).is_some() {
            kept.insert(0, dim);
        } else if !is_unit(entry) {
            return None;
        }
    }
    wanted.next().is_none().then_some(kept)
}
