//! Recognises a loop nest that writes each cell of a buffer once.

use crate::lir::{Access, Dim, Kind, Op, Product, Stmt, Value, ValueTable};

/// A box of iterations from zero, each with one store.
pub(super) struct Overwrite<'f> {
    /// Each counter with its trips, outermost first.
    pub axes: Vec<(Value, Value)>,
    /// All statements but the loops, outer ones first. The store is the last.
    pub stmts: Vec<&'f Stmt>,
    pub to: &'f Access,
    pub value: Value,
}

impl<'f> Overwrite<'f> {
    pub fn of(values: &ValueTable, mut nest: &'f Stmt) -> Option<Self> {
        let (mut axes, mut stmts) = (Vec::new(), Vec::new());
        while nest.kind == Kind::For {
            let (last, before) = nest.blocks[0].stmts.split_last()?;
            let is_plain = |stmt: &Stmt| matches!(stmt.kind, Kind::Let | Kind::Load(_) | Kind::Check(_));
            let &[lower, upper, step] = &nest.args[..] else { return None };
            if (values.signed(lower), values.signed(step)) != (Some(0), Some(1)) || !before.iter().all(is_plain) {
                return None;
            }
            axes.push((nest.blocks[0].params[0], upper));
            stmts.extend(before);
            nest = last;
        }
        let Kind::Store(to) = &nest.kind else { return None };
        stmts.push(nest);
        let (overwrite, dims) =
            (Self { axes, stmts, to, value: nest.args[0] }, Vec::from_iter(moving_dims(values, to)));
        let is_dim = |&axis: &(Value, Value)| dims.iter().any(|dim| (dim.index, dim.size) == axis);
        let fills_cells = to.one_to_one && to.offset == 0 && to.cell == values.ty(overwrite.value).bytes();
        let is_box =
            !dims.iter().flat_map(|dim| [dim.size, dim.stride]).chain([to.base]).any(|it| overwrite.defines(it));
        (fills_cells && is_box && dims.len() == overwrite.axes.len() && overwrite.axes.iter().all(is_dim))
            .then_some(overwrite)
    }

    pub fn defines(&self, value: Value) -> bool {
        self.stmts.iter().any(|stmt| stmt.results.contains(&value)) || self.axes.iter().any(|axis| axis.0 == value)
    }

    /// Whether the cells make up a buffer of this size. They are distinct and inside it, so counting tells.
    pub fn covers(&self, values: &ValueTable, mut bytes: Value) -> bool {
        // What keeps the size of an allocation from overflowing only ever makes it fail or be smaller.
        let uncapped = |value| match values.applied(value)? {
            (Op::MinU, &[size, cap]) if values.is_constant(cap) => Some(size),
            (Op::Select, &[_, size, cap])
                if values.bits(cap).is_some_and(|cap| cap > crate::limits::STATIC_BYTES.into()) =>
            {
                Some(size)
            }
            _ => None,
        };
        bytes = uncapped(bytes).unwrap_or(bytes);
        let cells = values.product(self.axes.iter().map(|axis| axis.1), |_| None);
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
pub(super) fn moving_dims<'a>(values: &'a ValueTable, access: &'a Access) -> impl Iterator<Item = &'a Dim> {
    access.dims.iter().filter(|dim| values.signed(dim.size) != Some(1))
}
