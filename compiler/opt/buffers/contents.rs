//! What is known of a private buffer's contents, and when that stops being true.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::constants::Evaluator;
use super::forward::Forward;
use super::overwrites::{Overwrite, moving_dims};
use crate::lir::{Access, Data, Dim, Kind, Stmt, Type, Value};
use crate::opt::analysis::{Root, each_touch};

#[derive(Clone)]
pub(super) enum Contents<'f> {
    /// Every cell has this value, since this overwrite.
    Splat(Value, &'f Stmt),
    Constant(Arc<Data>),
    /// The same bytes lie at this pointer.
    Copy(Value),
    /// Each cell of the first access holds that of the second, whose subscripts are some of the same counters.
    View(&'f Access, &'f Access),
}

impl Contents<'_> {
    /// The memory that has to stay as it is.
    pub fn origin(&self) -> Option<Value> {
        match self {
            Self::Copy(pointer) => Some(*pointer),
            Self::View(_, from) => Some(from.base),
            Self::Splat(..) | Self::Constant(_) => None,
        }
    }
}

impl<'f> Forward<'f> {
    /// Whether no load from the whole of a buffer goes to its own memory.
    pub(super) fn reads_elsewhere(&self, root: Value) -> bool {
        matches!(self.known.get(&root), Some(Contents::Constant(_) | Contents::Copy(_)))
    }

    /// The root, and the one that loads from it go to.
    pub(super) fn origins(&self, root: Value) -> [Value; 2] {
        let origin = self.known.get(&root).and_then(Contents::origin);
        [root, origin.map_or(root, |pointer| self.r.old.root(pointer))]
    }

    pub(super) fn contents_after(
        &self,
        stmt: &'f Stmt,
        overwrite: &Overwrite<'f>,
        root: Value,
    ) -> Option<Contents<'f>> {
        let (old, source) = (self.r.old, overwrite.source());
        let same_everywhere = Some(overwrite.value).filter(|&value| !overwrite.defines(value));
        if let Some(value) = same_everywhere.or_else(|| self.splat(old.ty(overwrite.value), source?)) {
            return Some(Contents::Splat(value, stmt));
        }
        let (bytes, constant_at) = (old.bits(self.buffers[&root].alloc.args[0]), |pointer| self.constant_at(pointer));
        let source = source.filter(|from| old.root(from.base) != root && !overwrite.defines(from.base));
        let steps = |access| moving_dims(old, access).map(|dim| (dim.index, dim.stride));
        let copied =
            source.filter(|from| from.offset == 0 && overwrite.to.base == root && steps(from).eq(steps(overwrite.to)));
        // A global that is copied whole need not be in the object twice.
        if let Some(from) = copied.filter(|from| matches!(self.roots.get(old.root(from.base)), Some(Root::Constant(_))))
        {
            return Some(Contents::Copy(from.base));
        }
        // The evaluator reads the buffer as it was, but the overwrite may already have written its other cells.
        let reads_old_cells = overwrite.loads().all(|from| old.root(from.base) != root || from == overwrite.to);
        if reads_old_cells
            && let Some(data) = bytes.and_then(|bytes| self.evaluator(&constant_at).evaluate(overwrite, bytes as u64))
        {
            return Some(Contents::Constant(Arc::new(data)));
        }
        // Rows must stay rows, or every later read would have the strides that the copy was made to avoid.
        let last_index = |access| moving_dims(old, access).last().map(|dim| dim.index);
        let is_plain = |dim: &Dim| {
            let is_counter = overwrite.axes.iter().any(|axis| axis.0 == dim.index);
            (is_counter || !overwrite.defines(dim.index))
                && !overwrite.defines(dim.size)
                && !overwrite.defines(dim.stride)
        };
        let viewed =
            source.filter(|from| from.dims.iter().all(is_plain) && last_index(from) == last_index(overwrite.to));
        copied.map(|from| Contents::Copy(from.base)).or(viewed.map(|from| Contents::View(overwrite.to, from)))
    }

    /// The access that gave the cell of `from` its value, if its buffer is a view.
    pub(super) fn viewed(&self, ty: Type, from: &Access) -> Option<Access> {
        let old = self.r.old;
        let &Contents::View(to, origin) = self.known.get(&old.root(from.base))? else { return None };
        let layout = |access| moving_dims(old, access).map(|dim| (dim.size, dim.stride));
        let is_cell = (from.base, from.offset, ty.bytes()) == (to.base, 0, to.cell) && layout(from).eq(layout(to));
        let subscript = |counter| moving_dims(old, to).zip(moving_dims(old, from)).find(|(to, _)| to.index == counter);
        is_cell.then(|| origin.map(|value| subscript(value).map_or(value, |(_, dim)| dim.index)))
    }

    pub(super) fn evaluator<'e>(&'e self, constant_at: &'e dyn Fn(Value) -> Option<(Arc<Data>, i64)>) -> Evaluator<'e> {
        Evaluator { values: self.r.old, source: self.source, is_big_endian: self.is_big_endian, constant_at }
    }

    pub(super) fn constant_at(&self, pointer: Value) -> Option<(Arc<Data>, i64)> {
        let (root, start) = (self.r.old.root(pointer), self.r.old.constant_offset(pointer)?);
        match (self.roots.get(root)?, self.known.get(&root)) {
            (Root::Constant(data), _) | (_, Some(Contents::Constant(data))) if data.pointers.is_empty() => {
                Some((data.clone(), start))
            }
            (_, Some(Contents::Copy(origin))) => self.constant_at(*origin).map(|(data, first)| (data, first + start)),
            _ => None,
        }
    }

    pub(super) fn splat(&self, ty: Type, from: &Access) -> Option<Value> {
        let (old, bytes) = (self.r.old, ty.bytes());
        let Contents::Splat(value, _) = self.known.get(&old.root(from.base))? else { return None };
        let is_whole_cell =
            from.cell == bytes && from.offset == 0 && old.constant_offset(from.base)? % i64::from(bytes) == 0;
        (old.ty(*value) == ty && is_whole_cell).then_some(*value)
    }

    pub(super) fn forget(&mut self, root: Value) {
        self.known.remove(&root);
        self.copies.retain(|&copy| copy != root);
    }

    /// Forgets all that the statement, or any inside it, may make untrue.
    pub(super) fn forget_changed(&mut self, stmt: &Stmt) {
        let (old, mut changed, mut may_change_any) = (self.r.old, FxHashSet::default(), false);
        stmt.walk(&mut |inner| {
            each_touch(inner, |pointer, touch| changed.extend(touch.writes().then(|| old.root(pointer))));
            match inner.kind {
                Kind::Free if let Some(&root) = self.owners.get(&inner.args[0]) => _ = changed.insert(root),
                Kind::Free | Kind::Call(..) | Kind::Atomic(..) | Kind::CompareSwap(_) => may_change_any = true,
                _ => {}
            }
        });
        let is_stale = |&&copy: &&Value| {
            let origin = self.origins(copy)[1];
            let is_out_of_reach =
                self.roots.is_private(origin) || matches!(self.roots.get(origin), Some(Root::Constant(_)));
            may_change_any && !is_out_of_reach
                || changed.iter().any(|&root| root == origin || !self.roots.are_apart(root, origin))
        };
        let stale: Vec<_> = self.copies.iter().filter(is_stale).copied().collect();
        let spared = self.spared;
        for &root in stale.iter().chain(&changed).filter(|&&root| Some(root) != spared) {
            self.forget(root);
        }
        changed.iter().for_each(|root| _ = self.buffers.get_mut(root).map(|buffer| buffer.is_touched = true));
    }
}
