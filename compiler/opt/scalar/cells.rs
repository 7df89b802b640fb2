//! The values last stored at constant places in private buffers, within one block.

use rustc_hash::FxHashMap;

use crate::lir::{Access, Type, Value, ValueTable};

/// Front ends keep shapes and scalars in such buffers. Longer lists would make stores slow.
const MOST_CELLS: usize = 32;

#[derive(Default)]
pub(super) struct Cells(FxHashMap<Value, Vec<(i64, Value)>>);

impl Cells {
    pub fn load(&self, values: &ValueTable, root: Value, ty: Type, from: &Access) -> Option<Value> {
        let at = values.constant_access_offset(from)?;
        self.0.get(&root)?.iter().find(|cell| cell.0 == at && values.ty(cell.1) == ty).map(|cell| cell.1)
    }

    pub fn store(&mut self, values: &ValueTable, root: Value, value: Value, to: &Access) {
        let Some(at) = values.constant_access_offset(to) else { return self.forget(root) };
        let (cells, end) =
            (self.0.entry(root).or_default(), |at: i64, value| at.saturating_add(values.ty(value).bytes().into()));
        cells.retain(|&(other, held)| end(other, held) <= at || end(at, value) <= other);
        if cells.len() < MOST_CELLS {
            cells.push((at, value));
        }
    }

    pub fn forget(&mut self, root: Value) {
        self.0.remove(&root);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
