//! What is known of a private buffer's contents, and when that stops being true.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::constants::{ConstantPointer, Evaluator};
use super::overwrites::{Overwrite, non_unit_dims};
use crate::lir::{Access, Data, Dim, Stmt, Type, Value, ValueTable};
use crate::opt::analysis::{Root, Roots};

/// Every store is compared with each copy that is followed.
const MOST_COPIES: usize = 16;

#[derive(Clone)]
pub(super) enum Contents<'f> {
    /// Every cell has `value`, since the overwrite `fill`.
    Splat {
        value: Value,
        fill: &'f Stmt,
    },
    Constant(Arc<Data>),
    /// The same bytes lie at this pointer.
    Copy(Value),
    /// Each cell of `to` holds that of `from`, whose subscripts are some of the same counters.
    View {
        to: &'f Access,
        from: &'f Access,
    },
}

impl Contents<'_> {
    /// The memory that has to stay as it is.
    fn origin(&self) -> Option<Value> {
        match self {
            Self::Copy(pointer) => Some(*pointer),
            Self::View { from, .. } => Some(from.base),
            Self::Splat { .. } | Self::Constant(_) => None,
        }
    }
}

/// The contents of buffers at one point of a function, by their roots.
pub(super) struct KnownContents<'f> {
    values: &'f ValueTable,
    roots: &'f Roots,
    evaluator: Evaluator<'f>,
    by_root: FxHashMap<Value, Contents<'f>>,
    /// The roots whose contents have an origin, oldest first.
    copies: Vec<Value>,
}

/// Learning and forgetting.
impl<'f> KnownContents<'f> {
    pub fn new(roots: &'f Roots, evaluator: Evaluator<'f>) -> Self {
        Self { values: evaluator.values, roots, evaluator, by_root: FxHashMap::default(), copies: Vec::new() }
    }

    /// Nothing may be known of `root` yet.
    pub fn learn(&mut self, root: Value, contents: Contents<'f>) {
        if contents.origin().is_some() {
            self.copies.push(root);
        }
        self.by_root.insert(root, contents);
        if self.copies.len() > MOST_COPIES {
            self.forget(self.copies[0]);
        }
    }

    pub fn forget(&mut self, root: Value) {
        self.by_root.remove(&root);
        self.copies.retain(|&copy| copy != root);
    }

    /// The copies whose origins may change by writes to the roots `written`, and to all memory that has escaped.
    pub fn stale_copies(&self, written: &FxHashSet<Value>, writes_escaped: bool) -> Vec<Value> {
        let is_stale = |&copy: &Value| {
            let origin = self.origin_root(copy);
            let is_out_of_reach = self.roots.is_private(origin) || self.roots.is_constant(origin);
            let may_be_written = written.iter().any(|&root| root == origin || !self.roots.are_apart(root, origin));
            writes_escaped && !is_out_of_reach || may_be_written
        };
        self.copies.iter().copied().filter(is_stale).collect()
    }

    /// What a buffer of `bytes` holds after `stmt`, which is an overwrite of it all.
    pub fn after(&self, stmt: &'f Stmt, overwrite: &Overwrite<'f>, bytes: Value) -> Option<Contents<'f>> {
        let values = self.values;
        let root = values.root(overwrite.to.base);
        let invariant = Some(overwrite.value).filter(|&value| !overwrite.defines(value));
        if let Some(value) = invariant.or_else(|| self.splat(values.ty(overwrite.value), overwrite.source()?)) {
            return Some(Contents::Splat { value, fill: stmt });
        }

        let source = overwrite.source().filter(|from| values.root(from.base) != root && !overwrite.defines(from.base));
        let steps = |access| non_unit_dims(values, access).map(|dim| (dim.index, dim.stride));
        let is_bytewise = |from: &&'f Access| from.offset == 0 && steps(*from).eq(steps(overwrite.to));
        let copied = source.filter(is_bytewise).filter(|_| overwrite.to.base == root).map(|from| from.base);
        // A global that is copied whole need not be in the object twice.
        if let Some(pointer) = copied.filter(|&pointer| self.roots.is_constant(values.root(pointer))) {
            return Some(Contents::Copy(pointer));
        }
        if let Some(data) = self.evaluate(overwrite, bytes) {
            return Some(Contents::Constant(Arc::new(data)));
        }
        if let Some(pointer) = copied {
            return Some(Contents::Copy(pointer));
        }
        source
            .filter(|from| self.is_worth_a_view(overwrite, from))
            .map(|from| Contents::View { to: overwrite.to, from })
    }

    fn evaluate(&self, overwrite: &Overwrite, bytes: Value) -> Option<Data> {
        // The evaluator reads the buffer as it was, but the overwrite may already have written its other cells.
        let root = self.values.root(overwrite.to.base);
        if overwrite.loads().any(|from| self.values.root(from.base) == root && from != overwrite.to) {
            return None;
        }
        let bytes = self.values.bits(bytes)? as u64;
        let inputs: Vec<_> = overwrite.loads().map(|from| self.constant_at(from.base)).collect::<Option<_>>()?;
        self.evaluator.evaluate(overwrite, &inputs, bytes)
    }

    /// Rows must stay rows, or every later read would have the strides that the copy was made to avoid.
    fn is_worth_a_view(&self, overwrite: &Overwrite<'f>, from: &'f Access) -> bool {
        let is_invariant = |value| !overwrite.defines(value);
        let is_simple = |dim: &Dim| {
            let has_simple_index = overwrite.is_counter(dim.index) || is_invariant(dim.index);
            has_simple_index && is_invariant(dim.size) && is_invariant(dim.stride)
        };
        let last_index = |access| non_unit_dims(self.values, access).last().map(|dim| dim.index);
        from.dims.iter().all(is_simple) && last_index(from) == last_index(overwrite.to)
    }
}

/// What loads would find.
impl<'f> KnownContents<'f> {
    pub fn get(&self, root: Value) -> Option<&Contents<'f>> {
        self.by_root.get(&root)
    }

    /// Whether no load from the whole of a buffer goes to its own memory.
    pub fn reads_elsewhere(&self, root: Value) -> bool {
        matches!(self.get(root), Some(Contents::Constant(_) | Contents::Copy(_)))
    }

    /// The root that loads from `root` go to, which may be itself.
    pub fn origin_root(&self, root: Value) -> Value {
        self.get(root).and_then(Contents::origin).map_or(root, |pointer| self.values.root(pointer))
    }

    /// The value of a load, if all cells of its buffer have it.
    pub fn splat(&self, ty: Type, from: &Access) -> Option<Value> {
        let &Contents::Splat { value, .. } = self.get(self.values.root(from.base))? else { return None };
        let is_aligned = self.values.constant_offset(from.base)? % i64::from(ty.bytes()) == 0;
        let is_whole_cell = from.cell == ty.bytes() && from.offset == 0 && is_aligned;
        (self.values.ty(value) == ty && is_whole_cell).then_some(value)
    }

    /// The access that gave the cell of `load` its value, if its buffer is a view.
    pub fn viewed(&self, ty: Type, load: &Access) -> Option<Access> {
        let &Contents::View { to, from } = self.get(self.values.root(load.base))? else { return None };
        let dims = |access| non_unit_dims(self.values, access);
        let layout = |access| dims(access).map(|dim| (dim.size, dim.stride));
        let is_whole_cell = load.base == to.base && load.offset == 0 && ty.bytes() == to.cell;
        if !is_whole_cell || !layout(load).eq(layout(to)) {
            return None;
        }
        let subscript = |counter| dims(to).zip(dims(load)).find(|(written, _)| written.index == counter);
        Some(from.map(|value| subscript(value).map_or(value, |(_, read)| read.index)))
    }

    /// The bits of a load from a constant, if it has constant subscripts or all cells are alike.
    pub fn constant(&self, ty: Type, from: &Access) -> Option<u128> {
        let base = self.constant_at(from.base)?;
        let has_constant_subscripts = || from.dims.iter().all(|dim| self.values.is_constant(dim.index));
        let any = self.evaluator.any_cell(ty, from, &base);
        any.or_else(|| has_constant_subscripts().then(|| self.evaluator.load(ty, from, &base))?)
    }

    fn constant_at(&self, pointer: Value) -> Option<ConstantPointer> {
        let root = self.values.root(pointer);
        let offset = self.values.constant_offset(pointer)?;
        match (self.roots.get(root)?, self.get(root)) {
            (Root::Constant(data), _) | (_, Some(Contents::Constant(data))) if data.pointers.is_empty() => {
                Some(ConstantPointer { data: data.clone(), offset })
            }
            (_, Some(&Contents::Copy(origin))) => {
                let origin = self.constant_at(origin)?;
                Some(ConstantPointer { offset: origin.offset + offset, ..origin })
            }
            _ => None,
        }
    }
}
