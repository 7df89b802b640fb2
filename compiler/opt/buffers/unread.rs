//! Dead-store elimination of whole buffers: drops the private ones that nothing reads.

use rustc_hash::FxHashSet;

use crate::lir::{Block, Function, Kind, Program, Value, ValueTable};
use crate::opt::analysis::{Roots, each_touch};

/// Each round can leave more buffers unread, but takes time for the whole function.
const MOST_ROUNDS: usize = 6;

pub(crate) fn drop_unread(function: &mut Function, program: &Program) {
    let roots = Roots::of(function, program);
    for _ in 0..MOST_ROUNDS {
        let unread = unread_buffers(function, &roots);
        if unread.is_empty() {
            return;
        }
        drop_uses(&mut function.body, &function.values, &unread);
        function.eliminate_dead_code();
    }
}

/// All the pointers that their allocations give.
fn unread_buffers(function: &Function, roots: &Roots) -> FxHashSet<Value> {
    let mut read = FxHashSet::default();
    function.body.walk(&mut |stmt| {
        // A kernel cannot be told to leave out one of its stores.
        let is_kernel = matches!(stmt.kind, Kind::Kernel(_));
        each_touch(stmt, |pointer, touch| {
            if is_kernel || touch.reads() {
                read.insert(function.values.root(pointer));
            }
        });
    });
    let mut unread = FxHashSet::default();
    function.body.walk(&mut |stmt| {
        let root = match stmt.kind {
            Kind::Slot { .. } => Some(stmt.results[0]),
            _ => stmt.as_allocation().map(|allocation| allocation.aligned),
        };
        if root.is_some_and(|root| roots.is_private(root) && !read.contains(&root)) {
            unread.extend(stmt.results.iter().copied());
        }
    });
    unread
}

fn drop_uses(block: &mut Block, values: &ValueTable, unread: &FxHashSet<Value>) {
    block.stmts.retain_mut(|stmt| {
        stmt.blocks.iter_mut().for_each(|inner| drop_uses(inner, values, unread));
        let mut is_dropped = stmt.kind == Kind::Free && unread.contains(&stmt.args[0]);
        each_touch(stmt, |pointer, touch| is_dropped |= touch.writes() && unread.contains(&values.root(pointer)));
        !is_dropped
    });
}
