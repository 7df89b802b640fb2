//! Recognises an overwrite: a loop nest that writes each cell of a box once.

use crate::limits;
use crate::lir::{Access, Dim, Kind, Op, Product, Stmt, Value, ValueTable};

/// A box of iterations from zero, each with one store.
pub(super) struct Overwrite<'f> {
    /// Outermost first.
    pub axes: Vec<Axis>,
    /// All statements but the loops, outer ones first. The store is the last.
    pub stmts: Vec<&'f Stmt>,
    pub to: &'f Access,
    pub value: Value,
}

#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub counter: Value,
    pub trips: Value,
}

impl<'f> Overwrite<'f> {
    pub fn of(values: &ValueTable, mut nest: &'f Stmt) -> Option<Self> {
        let mut axes = Vec::new();
        let mut stmts = Vec::new();
        while let Some(for_loop) = nest.as_for() {
            let [lower, upper, step] = for_loop.bounds;
            let (last, before) = for_loop.body.stmts.split_last()?;
            let counts_from_zero = values.signed(lower) == Some(0) && values.signed(step) == Some(1);
            let only_reads = before.iter().all(|stmt| matches!(stmt.kind, Kind::Let | Kind::Load(_) | Kind::Check(_)));
            if !for_loop.inits.is_empty() || !counts_from_zero || !only_reads {
                return None;
            }
            axes.push(Axis { counter: for_loop.counter, trips: upper });
            stmts.extend(before);
            nest = last;
        }
        let Kind::Store(to) = &nest.kind else { return None };
        stmts.push(nest);
        let overwrite = Self { axes, stmts, to, value: nest.args[0] };
        overwrite.writes_each_cell_once(values).then_some(overwrite)
    }

    fn writes_each_cell_once(&self, values: &ValueTable) -> bool {
        let to = self.to;
        let fills_cells = to.one_to_one && to.offset == 0 && to.cell == values.ty(self.value).bytes();

        let dims: Vec<_> = non_unit_dims(values, to).collect();
        let mut layout = dims.iter().flat_map(|dim| [dim.size, dim.stride]).chain([to.base]);
        let is_invariant = !layout.any(|value| self.defines(value));
        let spans_a_dim = |axis: &Axis| dims.iter().any(|dim| dim.index == axis.counter && dim.size == axis.trips);
        fills_cells && is_invariant && dims.len() == self.axes.len() && self.axes.iter().all(spans_a_dim)
    }

    pub fn is_counter(&self, value: Value) -> bool {
        self.axes.iter().any(|axis| axis.counter == value)
    }

    pub fn defines(&self, value: Value) -> bool {
        self.stmts.iter().any(|stmt| stmt.results.contains(&value)) || self.is_counter(value)
    }

    /// Whether the cells make up a buffer of this size. They are distinct and inside it, so counting tells.
    pub fn covers(&self, values: &ValueTable, bytes: Value) -> bool {
        // What keeps the size of an allocation from overflowing only ever makes it fail or be smaller.
        let is_too_large = |cap| values.bits(cap).is_some_and(|cap| cap > limits::STATIC_BYTES.into());
        let uncapped = |value| match values.applied(value)? {
            (Op::MinU, &[size, cap]) if values.is_constant(cap) => Some(size),
            (Op::Select, &[_, size, cap]) if is_too_large(cap) => Some(size),
            _ => None,
        };
        let bytes = uncapped(bytes).unwrap_or(bytes);
        let cells = values.product(self.axes.iter().map(|axis| axis.trips), |_| None);
        cells.times(Product::from(i64::from(self.to.cell))) == values.product([bytes], uncapped)
    }

    pub fn loads(&self) -> impl Iterator<Item = &'f Access> {
        self.stmts.iter().filter_map(|stmt| if let Kind::Load(from) = &stmt.kind { Some(from) } else { None })
    }

    /// Where the cells come from, if it does nothing but copy them.
    pub fn source(&self) -> Option<&'f Access> {
        let load = self.stmts.iter().find(|stmt| stmt.results.contains(&self.value))?;
        let only_copies = self.stmts.iter().filter(|stmt| stmt.kind != Kind::Let).count() == 2;
        load.kind.access().filter(|_| only_copies)
    }
}

/// The dimensions whose subscript can be other than zero.
pub(super) fn non_unit_dims<'a>(values: &'a ValueTable, access: &'a Access) -> impl Iterator<Item = &'a Dim> {
    access.dims.iter().filter(|dim| values.signed(dim.size) != Some(1))
}
