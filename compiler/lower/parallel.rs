//! The source's parallel loops. Under `--parallel` they are marked, and their reductions are cut into pieces.

use super::Cx;
use crate::diagnostics::Result;
use crate::ir::OpRef;
use crate::lir::{Access, IntCond, Kind, Op, Value, Values, context_layout};

/// The attribute of a parallel loop that may not be run as one.
pub(crate) const IN_SEQUENCE: &str = "memrefc.in_sequence";

/// Four for each of 64 threads. The pieces depend on the sizes alone, so the result is the same with any threads.
const MOST_PIECES: i64 = 256;
/// For a body without loops or calls.
const POINTS_OF_A_PIECE: i64 = 4096;

pub(crate) struct ParallelLoop<'l> {
    pub op: OpRef<'l>,
    /// Outermost first.
    pub bounds: &'l [[Value; 3]],
    /// This many of the outer loops are parallel.
    pub parallel: usize,
    pub inits: &'l [Value],
    /// Without it, a loop that carries values runs in sequence.
    pub reduction: Option<Reduction<'l>>,
}

/// What is needed to join the results of pieces of a loop.
pub(crate) struct Reduction<'r> {
    /// What a piece other than the first starts from.
    pub neutral: Values,
    #[expect(clippy::type_complexity, reason = "a name would hide the order of the arguments")]
    pub combine: &'r dyn Fn(&mut Cx<'_>, &[Value], &[Value]) -> Result<Values>,
}

impl Cx<'_> {
    /// As `loop_nest`.
    pub fn parallel_loop(
        &mut self,
        source: ParallelLoop<'_>,
        body: impl FnOnce(&mut Self, &[Value], &[Value]) -> Result<Values>,
    ) -> Result<Values> {
        let ParallelLoop { op, bounds, parallel, inits, reduction } = source;
        let may_share = self.settings.parallel && parallel > 0 && !op.has_attr(IN_SEQUENCE);
        if may_share && inits.is_empty() {
            let (outer, inner) = bounds.split_at(parallel);
            self.marked_loops(outer, &mut Values::new(), |cx, counters| {
                cx.loop_nest(inner, &[], |cx, others, _| body(cx, &[counters, others].concat(), &[])).map(drop)
            })?;
            return Ok(Values::new());
        }
        let Some(reduction) = reduction.filter(|_| may_share) else { return self.loop_nest(bounds, inits, body) };
        let pieces = self.piece_count(op, bounds);
        if self.b.signed(pieces) == Some(1) {
            return self.loop_nest(bounds, inits, body);
        }
        self.in_pieces(pieces, bounds, inits, &reduction, body)
    }

    /// Gives whether the loops have been marked.
    fn marked_loops(
        &mut self,
        bounds: &[[Value; 3]],
        counters: &mut Values,
        body: impl FnOnce(&mut Self, &[Value]) -> Result<()>,
    ) -> Result<bool> {
        let Some(&own) = bounds.get(counters.len()) else {
            let (outcome, keeps_to_itself) = self.on_own_thread(|cx| body(cx, counters));
            return outcome.map(|()| keeps_to_itself);
        };
        let mut is_marked = false;
        self.try_for(own, &[], |cx, counter, _| {
            counters.push(counter);
            is_marked = cx.marked_loops(bounds, counters, body)?;
            // A loop of one trip has no block of its own.
            if is_marked && !cx.b.is_constant(counter) {
                cx.b.push(Kind::Independent, &[counter], [], Vec::new());
            }
            Ok(Values::new())
        })?;
        Ok(is_marked)
    }

    fn piece_count(&mut self, op: OpRef<'_>, bounds: &[[Value; 3]]) -> Value {
        let mut is_long = false;
        op.walk(&mut |inner| {
            let is_loop =
                matches!(inner.verb(), "for" | "while" | "parallel" | "forall") || inner.name().starts_with("linalg.");
            is_long |= inner.id != op.id && (is_loop || inner.verb().starts_with("call"));
        });
        let b = &mut self.b;
        let trips: Values = bounds.iter().map(|&bounds| b.trip_count(bounds)).collect();
        let points = trips[1..].iter().fold(trips[0], |points, &trips| b.capped_product(points, trips));
        let pieces = b.with(Op::DivU, points, if is_long { 1 } else { POINTS_OF_A_PIECE });
        let pieces = b.apply(Op::MinU, &[pieces, trips[0]]);
        let pieces = b.with(Op::MinU, pieces, MOST_PIECES);
        b.with(Op::MaxU, pieces, 1)
    }

    /// Each piece has a run of the outermost loop, and leaves its results in a table. They are combined in order.
    fn in_pieces(
        &mut self,
        pieces: Value,
        bounds: &[[Value; 3]],
        inits: &[Value],
        reduction: &Reduction<'_>,
        body: impl FnOnce(&mut Self, &[Value], &[Value]) -> Result<Values>,
    ) -> Result<Values> {
        let types = self.b.types_of(inits);
        let (offsets, row_bytes) = context_layout(types.iter().copied());
        let table_bytes = self.b.with(Op::Mul, pieces, row_bytes.into());
        let (block, table) = self.b.alloc(table_bytes, 8);
        let cells = |cx: &mut Self, piece| {
            let start = cx.b.with(Op::Mul, piece, row_bytes.into());
            let row = cx.b.offset(table, start);
            offsets.iter().map(move |&offset| Access::raw(row, offset))
        };

        let (zero, one) = (self.b.i64(0), self.b.i64(1));
        self.marked_loops(&[[zero, pieces, one]], &mut Values::new(), |cx, counters| {
            let piece = counters[0];
            let mut bounds = bounds.to_vec();
            bounds[0] = cx.b.even_part_of_loop(bounds[0], piece, pieces);
            let is_first = cx.b.cmp(IntCond::Eq, piece, zero);
            let starts =
                inits.iter().zip(&reduction.neutral).map(|(&init, &neutral)| cx.b.select(is_first, init, neutral));
            let starts: Values = starts.collect();
            let results = cx.loop_nest(&bounds, &starts, body)?;
            cells(cx, piece).zip(results).for_each(|(cell, result)| cx.b.store(result, cell));
            Ok(())
        })?;

        let load = |cx: &mut Self, piece| cells(cx, piece).zip(&types).map(|(cell, &ty)| cx.b.load(ty, cell)).collect();
        let first: Values = load(self, zero);
        let totals = self.try_for([one, pieces, one], &first, |cx, piece, totals| {
            let next = load(cx, piece);
            (reduction.combine)(cx, totals, &next)
        })?;
        self.b.free(block);
        Ok(totals)
    }
}
