//! `memref.dma_start` and `memref.dma_wait`. The start makes the whole copy, so there is nothing to wait for.

use super::access::Cell;
use super::copy::move_bytes;
use super::expect_same_element;
use crate::diagnostics::{Fault, Result};
use crate::dialects::OpDef;
use crate::ir::{Attr, OpRef, Type, ValueRef};
use crate::lir::{Build, IntCond, Op, Value, Values};
use crate::lower::{Cx, Lower};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("memref.dma_start", parse_start, |op| Start::of(op).map(drop), lower_start),
    OpDef::new("memref.dma_wait", parse_wait, verify_wait, Lower::Nothing),
];

/// What a transfer moves, in either dialect.
pub struct Transfer<'a> {
    /// The source and the destination.
    sides: [ValueRef<'a>; 2],
    count: ValueRef<'a>,
    /// The elements from the start of one chunk to that of the next, and those in a chunk.
    chunks: Option<[ValueRef<'a>; 2]>,
}

impl<'a> Transfer<'a> {
    pub fn new(sides: [ValueRef<'a>; 2], count: ValueRef<'a>, chunks: &[ValueRef<'a>]) -> Result<Self> {
        count.op.expect_no_results()?;
        expect_same_element(sides[0], sides[1])?;
        count.op.require(matches!(chunks.len(), 0 | 2), "needs both a stride and the elements in each, or neither")?;
        chunks.iter().chain([&count]).try_for_each(|number| number.expect(&Type::Index))?;
        Ok(Self { sides, count, chunks: chunks.try_into().ok() })
    }

    /// Copies elements that follow each other in memory, from the cells at `starts` on.
    pub fn lower(&self, cx: &mut Cx<'_>, starts: [Values; 2]) -> Result<()> {
        let (zero, count) = (cx.b.i64(0), cx.index(self.count));
        let count = cx.b.apply(Op::MaxS, &[count, zero]);
        let sides = [Side::new(cx, self.sides[0], &starts[0])?, Side::new(cx, self.sides[1], &starts[1])?];
        let Some([stride, each]) = self.chunks.map(|numbers| numbers.map(|number| cx.index(number))) else {
            move_run(cx, &sides, [zero; 2], count);
            return Ok(());
        };
        let slower = self.slower_side()?;
        cx.check_divisor(each);
        let chunks = cx.b.rounded_quotient(count, each, true);
        cx.repeat(chunks, |cx, chunk| {
            let moved = cx.b.mul(chunk, each);
            let mut skipped = [moved; 2];
            skipped[slower] = cx.b.mul(chunk, stride);
            let left = cx.b.sub(count, moved);
            let length = cx.b.apply(Op::MinS, &[left, each]);
            move_run(cx, &sides, skipped, length);
        });
        Ok(())
    }

    /// The stride is for the memory space with the lower number.
    fn slower_side(&self) -> Result<usize> {
        let space = |side: ValueRef<'_>| side.memref_type().ok()?.space.as_ref().map_or(Some(0), Attr::as_int);
        match self.sides.map(space) {
            [Some(from), Some(to)] if from != to => Ok(usize::from(to < from)),
            _ => Err(self.count.op.unsupported("a DMA with a stride, where no memory space has the lower number")),
        }
    }
}

/// The source or the destination.
struct Side {
    first: Value,
    /// The bytes of an element.
    cell: i64,
    /// The positions of the memref's lowest and highest elements, counted from the first that moves.
    reach: [Value; 2],
}

impl Side {
    fn new(cx: &mut Cx<'_>, memref: ValueRef<'_>, indices: &[Value]) -> Result<Self> {
        let view = cx.any_view(memref)?;
        let (view, indices) = cx.in_memory(&view, indices);
        let (access, b) = (cx.unchecked_access(&view, &indices), &mut cx.b);
        let mut reach = [b.i64(0); 2];
        for ((&index, &size), &stride) in indices.iter().zip(&view.sizes).zip(&view.strides) {
            let (back, left) = (b.neg(index), b.sub(size, index));
            let ends = [back, b.with(Op::Sub, left, 1)].map(|steps| b.mul(steps, stride));
            for (end, extreme) in reach.iter_mut().zip([Op::MinS, Op::MaxS]) {
                let moved = b.apply(extreme, &ends);
                *end = b.add(*end, moved);
            }
        }
        Ok(Self { first: b.address_of(&access), cell: access.cell.into(), reach })
    }

    /// The address of `length` elements, `skipped` after the first.
    fn run(&self, cx: &mut Cx<'_>, skipped: Value, length: Value) -> Value {
        if cx.settings.check_bounds {
            let end = cx.b.add(skipped, length);
            let (last, is_empty) = (cx.b.with(Op::Sub, end, 1), cx.b.with(Op::Cmp(IntCond::Eq), length, 0));
            let starts = cx.b.cmp(IntCond::Ge, skipped, self.reach[0]);
            let stops = cx.b.cmp(IntCond::Le, last, self.reach[1]);
            let inside = cx.b.and(starts, stops);
            let fine = cx.b.or(inside, is_empty);
            cx.check(fine, "a DMA of %lld elements leaves its memref", &[length]);
        }
        let bytes = cx.b.with(Op::Mul, skipped, self.cell);
        cx.b.offset(self.first, bytes)
    }
}

fn move_run(cx: &mut Cx<'_>, sides: &[Side; 2], skipped: [Value; 2], length: Value) {
    let [source, target] = [0, 1].map(|side| sides[side].run(cx, skipped[side], length));
    let bytes = cx.b.with(Op::Mul, length, sides[0].cell);
    move_bytes(cx, source, target, bytes);
}

/// `{attributes} : type, type, type`, of the source, the destination and the tag.
pub fn parse_types(p: &mut Parser<'_>, draft: &mut Draft) -> Result<[Type; 3]> {
    p.attr_dict(draft)?;
    p.expect(":")?;
    let place = p.place();
    p.types()?.try_into().map_err(|_| Fault::invalid(place, "expected the types of a source, a destination and a tag"))
}

/// `%source[%i], %target[%j], %count, %tag[%k], %stride, %each : types`, where the last two are optional.
fn parse_start(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let source = Cell::parse(p)?;
    p.expect(",")?;
    let target = Cell::parse(p)?;
    p.expect(",")?;
    let count = p.operand()?;
    p.expect(",")?;
    let tag = Cell::parse(p)?;
    let chunks = if p.eat(",") { p.operands()? } else { Vec::new() };
    let [source_type, target_type, tag_type] = parse_types(p, draft)?;
    source.push(p, draft, &source_type)?;
    target.push(p, draft, &target_type)?;
    p.push_operands(draft, &[count], &Type::Index)?;
    tag.push(p, draft, &tag_type)?;
    p.push_operands(draft, &chunks, &Type::Index)
}

struct Start<'a> {
    transfer: Transfer<'a>,
    /// Of the source and of the destination.
    indices: [Vec<ValueRef<'a>>; 2],
}

impl<'a> Start<'a> {
    fn of(op: OpRef<'a>) -> Result<Self> {
        let source = indices_after(op, 0)?;
        let target_at = 1 + source.len();
        let target = indices_after(op, target_at)?;
        let count_at = target_at + 1 + target.len();
        let chunks = op.operands_from(count_at + 2 + indices_after(op, count_at + 1)?.len());
        let transfer = Transfer::new([op.operand(0)?, op.operand(target_at)?], op.operand(count_at)?, &chunks)?;
        Ok(Self { transfer, indices: [source, target] })
    }
}

/// Those of the memref that is operand `at`.
fn indices_after(op: OpRef<'_>, at: usize) -> Result<Vec<ValueRef<'_>>> {
    let (rank, mut indices) = (op.operand(at)?.memref_type()?.rank(), op.operands_from(at + 1));
    indices.truncate(rank);
    op.expect_indices(&indices, rank).map(|()| indices)
}

fn lower_start(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let Start { transfer, indices } = Start::of(op)?;
    let starts = indices.map(|indices| cx.indices(&indices));
    transfer.lower(cx, starts)
}

/// `%tag[%i], %count {attributes} : type`
fn parse_wait(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let tag = Cell::parse(p)?;
    p.expect(",")?;
    let (count, ty) = (p.operand()?, p.attrs_and_type(draft)?);
    tag.push(p, draft, &ty)?;
    p.push_operands(draft, &[count], &Type::Index)
}

fn verify_wait(op: OpRef<'_>) -> Result<()> {
    op.expect_no_results()?;
    op.expect_types("count", &op.operands_from(1 + indices_after(op, 0)?.len()), [&Type::Index])
}
