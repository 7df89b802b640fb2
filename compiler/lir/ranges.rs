//! Bounds on integers, from the operations that made them.

use super::{Expr, Op, Value, ValueTable};

/// How many operations the analysis looks back through.
const DEPTH: u32 = 6;

/// Each lane, read as signed, lies between these two, which are included.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Range {
    pub least: i128,
    pub most: i128,
}

impl Range {
    fn of_width(bits: u32) -> Self {
        Self { least: i128::MIN >> (128 - bits), most: i128::MAX >> (128 - bits) }
    }

    fn spanning(numbers: impl IntoIterator<Item = i128> + Clone) -> Option<Self> {
        Some(Self { least: numbers.clone().into_iter().min()?, most: numbers.into_iter().max()? })
    }

    pub fn fits_signed(self, bits: u32) -> bool {
        let all = Self::of_width(bits);
        self.least >= all.least && self.most <= all.most
    }

    pub fn fits_unsigned(self, bits: u32) -> bool {
        self.least >= 0 && self.most >> bits == 0
    }
}

impl ValueTable {
    pub fn range_of(&self, value: Value) -> Range {
        self.range_within(value, DEPTH)
    }

    fn range_within(&self, value: Value, depth: u32) -> Range {
        let bits = self.ty(value).scalar.bits();
        let known = match self.expr(value) {
            _ if let Some(number) = self.signed(value) => Range::spanning([number.into()]),
            _ if depth == 0 || bits > 64 => None,
            Some(&Expr::Splat(scalar)) => Some(self.range_within(scalar, depth - 1)),
            Some(Expr::Apply(op, args, _)) => self.range_of_operation(*op, args, depth - 1),
            _ => None,
        };
        known.filter(|range| range.fits_signed(bits)).unwrap_or(Range::of_width(bits))
    }

    /// As if nothing wrapped.
    fn range_of_operation(&self, op: Op, args: &[Value], depth: u32) -> Option<Range> {
        let operand = |position: usize| self.range_within(args[position], depth);
        let at_corners = |combine: fn(i128, i128) -> i128| {
            let (a, b) = (operand(0), operand(1));
            Range::spanning([
                combine(a.least, b.least),
                combine(a.least, b.most),
                combine(a.most, b.least),
                combine(a.most, b.most),
            ])
        };
        let bits = self.ty(args[0]).scalar.bits();
        let shift = || self.bits(args[1]).filter(|&count| count < bits.into()).map(|count| count as u32);
        let unsigned =
            || Some(operand(0)).filter(|it| it.least >= 0).unwrap_or(Range { least: 0, most: (1 << bits) - 1 });
        match op {
            _ if bits > 64 => None,
            Op::SignExtend | Op::Narrow | Op::Widen { signed: true, .. } => Some(operand(0)),
            Op::ZeroExtend | Op::Widen { signed: false, .. } => Some(unsigned()),
            Op::Add => at_corners(|a, b| a + b),
            Op::Sub => at_corners(|a, b| a - b),
            Op::Mul => at_corners(|a, b| a * b),
            Op::MinS => at_corners(i128::min),
            Op::MaxS => at_corners(i128::max),
            Op::And => {
                let most = [operand(0), operand(1)].into_iter().filter(|it| it.least >= 0).map(|it| it.most).min()?;
                Some(Range { least: 0, most })
            }
            Op::ShrS => shift().map(|count| Range { least: operand(0).least >> count, most: operand(0).most >> count }),
            Op::ShrU => shift().map(|count| Range { least: 0, most: unsigned().most >> count }),
            Op::Select => Range::spanning([operand(1), operand(2)].into_iter().flat_map(|it| [it.least, it.most])),
            _ => None,
        }
    }
}
