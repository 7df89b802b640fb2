//! The state of one function that is being lowered, which every op's lowering is handed.

use std::fmt::Display;

use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::{part_count, take_parts};
use super::stack::Stack;
use super::{Layouts, Lower, Settings, Shared};
use crate::diagnostics::{Place, Result};
use crate::ir::{Mixed, OpRef, Type, ValueId, ValueRef};
use crate::lir::{Build, Builder, IntCond, Op, Relax, Scalar, Symbol, Value, Values};

pub(crate) struct Cx<'a> {
    pub b: Builder,
    pub layouts: Layouts,
    pub settings: &'a Settings,
    shared: &'a Shared<'a>,
    module: usize,
    parts: FxHashMap<ValueId, Values>,
    /// The `i64` that a narrower index was made from, where nothing was lost.
    wide_indices: FxHashMap<Value, Value>,
    /// Memrefs whose strides are known to keep their cells apart, though their types do not show it.
    pub(super) one_to_one: FxHashSet<ValueId>,
    /// Blocks from `malloc` that only values refer to.
    pub(super) fresh: FxHashSet<Value>,
    /// The aligned address of each buffer that the function allocates, on the heap or the stack.
    pub(super) allocations: FxHashSet<Value>,
    /// Under `check_bounds`, the bytes from each aligned pointer on, where this function has allocated or named them.
    pub(super) capacities: FxHashMap<Value, Value>,
    pub(super) stack: Stack,
}

impl Build for Cx<'_> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.b
    }
}

/// Values.
impl<'a> Cx<'a> {
    pub(super) fn new(shared: &'a Shared<'a>, module: usize, place: Place) -> Self {
        Self {
            b: Builder::new(place),
            layouts: Layouts(shared.settings.target),
            settings: shared.settings,
            shared,
            module,
            parts: FxHashMap::default(),
            wide_indices: FxHashMap::default(),
            one_to_one: FxHashSet::default(),
            fresh: FxHashSet::default(),
            allocations: FxHashSet::default(),
            capacities: FxHashMap::default(),
            stack: Stack::default(),
        }
    }

    /// The parts of a value.
    pub fn get(&self, value: ValueRef<'_>) -> Values {
        Values::from_slice(&self.parts[&value.id])
    }

    pub fn get_all(&self, values: &[ValueRef<'_>]) -> Values {
        let mut parts = Values::new();
        values.iter().for_each(|value| parts.extend_from_slice(&self.parts[&value.id]));
        parts
    }

    /// The only part of a number, a pointer or a 1-D vector.
    pub fn one(&self, value: ValueRef<'_>) -> Value {
        self.parts[&value.id][0]
    }

    /// An integer or index as an `i64`, in which all subscripts, sizes and counters are computed.
    pub fn index(&mut self, value: ValueRef<'_>) -> Value {
        self.widen_index(self.one(value))
    }

    pub fn indices(&mut self, values: &[ValueRef<'_>]) -> Values {
        values.iter().map(|&value| self.index(value)).collect()
    }

    pub fn mixed(&mut self, entries: &[Mixed<'_>]) -> Values {
        let lower = |entry: &Mixed<'_>| match *entry {
            Mixed::Static(number) => self.b.i64(number),
            Mixed::Dynamic(value) => self.index(value),
        };
        entries.iter().map(lower).collect()
    }

    pub fn widen_index(&mut self, index: Value) -> Value {
        self.wide_indices.get(&index).copied().unwrap_or_else(|| self.b.resize(index, Scalar::I64, true))
    }

    /// An `i64` that fits, as the part of an `index`.
    pub fn narrow_index(&mut self, wide: Value) -> Value {
        self.narrow_exactly(wide, self.layouts.0.index())
    }

    pub fn narrow_exactly(&mut self, wide: Value, to: Scalar) -> Value {
        let narrow = self.b.resize(wide, to, true);
        if self.b.applied(narrow) == Some((Op::Narrow, &[wide])) {
            self.wide_indices.insert(narrow, wide);
        }
        narrow
    }

    pub fn define(&mut self, value: ValueRef<'_>, parts: &[Value]) {
        let mut parts = Values::from_slice(parts);
        self.restore_small_floats(value.ty(), &mut parts);
        debug_assert_eq!(self.b.types_of(&parts), self.layouts.parts(value.ty()).to_vec(), "in `{}`", value.op.name());
        if let Type::MemRef(memref) = value.ty() {
            self.take_static_fields(memref, &mut parts);
        }
        self.parts.insert(value.id, parts);
    }

    /// Deals `parts` out to `values`, each by its type.
    pub fn define_all(&mut self, values: &[ValueRef<'_>], mut parts: &[Value]) {
        for &value in values {
            self.define(value, take_parts(&mut parts, value.ty()));
        }
    }

    pub fn define_results(&mut self, op: OpRef<'_>, parts: &[Value]) -> Result<()> {
        self.define_all(&op.results(), parts);
        Ok(())
    }

    /// Defines results of type `index` from `i64`s.
    pub fn define_indices(&mut self, op: OpRef<'_>, wide: &[Value]) -> Result<()> {
        let parts: Values = wide.iter().map(|&value| self.narrow_index(value)).collect();
        self.define_results(op, &parts)
    }

    /// The parts of a value of type `ty` with all bits zero.
    pub fn zeros(&mut self, ty: &Type) -> Values {
        self.layouts.parts(ty).into_iter().map(|part| self.b.zero(part)).collect()
    }

    /// Whether the source takes the address of a memref as a number, or hands one to other code.
    pub(super) fn may_see_addresses(&self) -> bool {
        self.shared.may_see_addresses
    }

    /// What the function or global `definition` is in the program.
    pub fn symbol(&self, definition: OpRef<'_>) -> Result<Symbol> {
        let symbol = self.shared.symbols.get(&(self.module, definition.id)).cloned();
        symbol.ok_or_else(|| definition.unsupported(format!("`{}` outside a module", definition.name())))
    }
}

/// Ops.
impl Cx<'_> {
    pub(super) fn how_to_lower(&self, op: OpRef<'_>) -> Lower {
        (self.shared.table)(op.kind())
    }

    pub fn op(&mut self, op: OpRef<'_>) -> Result<()> {
        self.op_as(op, self.how_to_lower(op))
    }

    pub fn op_as(&mut self, op: OpRef<'_>, how: Lower) -> Result<()> {
        self.enter(op)?;
        match how {
            Lower::Apply(lir_op) => {
                let ty = self.layouts.row(op.result()?.ty());
                self.lanewise(op, |cx, args| Ok([cx.apply(lir_op, ty, args)]))
            }
            Lower::Formula(formula) => {
                let to = self.layouts.scalar(op.result()?.ty().scalar());
                self.lanewise(op, |cx, args| Ok([cx.formula(formula, to, args)]))
            }
            Lower::Custom(lower) => lower(self, op),
            Lower::Nothing | Lower::Jump(_) => Ok(()),
            Lower::Spliced => Err(op.unsupported(format!("`{}` inside a structured op", op.name()))),
            Lower::Module | Lower::Function | Lower::Global { .. } | Lower::Hooks(_) => {
                Err(op.unsupported(format!("`{}` inside a function", op.name())))
            }
        }
    }

    /// Refuses the types that `op` brings in if they cannot be lowered, and takes on its place and flags.
    pub(super) fn enter(&mut self, op: OpRef<'_>) -> Result<()> {
        let (module, data) = (op.module, op.data());
        let blocks = data.regions.iter().flat_map(|&region| &module.regions[region].blocks);
        for &value in data.results.iter().chain(blocks.flat_map(|&block| &module.blocks[block].arguments)) {
            self.expect_supported(op, &module.values[value].ty)?;
        }
        let flags = op.attr("fastmath").or_else(|| op.attr("fastmathFlags"));
        let allows =
            |flag| self.settings.fast_math || flags.is_some_and(|set| set.has_flag(flag) || set.has_flag("fast"));
        self.b.relax = Relax { regroup: allows("reassoc"), contract: allows("contract") };
        self.b.place = op.place();
        Ok(())
    }

    pub fn expect_supported(&self, op: OpRef<'_>, ty: &Type) -> Result<()> {
        self.layouts.obstacle(ty).map_or(Ok(()), |what| Err(op.unsupported(what)))
    }

    /// Lowers an op on numbers, or on vectors of them a row at a time. `row` gives one part for
    /// each result. A scalar among vectors is given to every row.
    pub fn lanewise<const RESULTS: usize>(
        &mut self,
        op: OpRef<'_>,
        mut row: impl FnMut(&mut Self, &[Value]) -> Result<[Value; RESULTS]>,
    ) -> Result<()> {
        let (operands, results) = (&op.data().operands, op.results());
        let mut rows: [Values; RESULTS] = std::array::from_fn(|_| Values::new());
        for at in 0..part_count(results[0].ty()) as usize {
            let part = |operand| self.parts[operand].get(at).copied().unwrap_or(self.parts[operand][0]);
            let args: Values = operands.iter().map(part).collect();
            rows.iter_mut().zip(row(self, &args)?).for_each(|(rows, value)| rows.push(value));
        }
        results.iter().zip(&rows).for_each(|(&result, rows)| self.define(result, rows));
        Ok(())
    }

    /// As `Builder::apply_as`, with the checks that the settings ask for.
    pub fn apply(&mut self, op: Op, ty: crate::lir::Type, args: &[Value]) -> Value {
        if op.is_division() {
            self.check_divisor(args[1]);
        }
        self.b.apply_as(op, ty, args)
    }

    pub fn check_divisor(&mut self, divisor: Value) {
        if self.settings.check_bounds {
            let nonzero = self.b.with(Op::Cmp(IntCond::Ne), divisor, 0);
            let all = self.b.all_lanes(nonzero);
            self.check(all, "division by zero", &[]);
        }
    }

    /// Under `check_bounds`, stops the program unless `what`, a noun phrase, is as `wanted`.
    pub fn check_same(&mut self, what: impl Display, found: Value, wanted: Value) {
        if self.settings.check_bounds {
            let same = self.b.cmp(IntCond::Eq, found, wanted);
            self.check(same, &format!("{what} is %lld, not %lld"), &[found, wanted]);
        }
    }

    /// As `Builder::check`, with the op's place in front of the message where the settings allow one.
    pub fn check(&mut self, condition: Value, format: &str, values: &[Value]) {
        let place = self.shared.lines.as_ref().map_or(String::new(), |lines| {
            let (line, column) = lines.locate(self.b.place);
            format!("{}:{line}:{column}: ", Builder::quote(&self.settings.path))
        });
        // A message of `NAME_checked` has only the numbers that are in its text.
        let numbers = values.iter().map(|&value| self.b.signed(value).map_or("%lld".into(), |it| it.to_string()));
        let unknown: Values = values.iter().copied().filter(|&value| self.b.signed(value).is_none()).collect();
        let format = place + &Builder::fill(format, numbers);
        self.b.check(condition, &format, &unknown);
    }
}
