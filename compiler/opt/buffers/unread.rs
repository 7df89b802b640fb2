//! Drops the private buffers that nothing reads, with all that is stored in them.

use rustc_hash::FxHashSet;

use crate::lir::{Block, Function, Kind, Program, Value, ValueTable};
use crate::opt::analysis::{Roots, each_touch};

/// Each round can leave more buffers unread, but takes time for the whole function.
const MOST_ROUNDS: usize = 6;

pub(crate) fn drop_unread(function: &mut Function, program: &Program) {
    let roots = Roots::of(function, program);
    for _ in 0..MOST_ROUNDS {
        let (values, mut read, mut unread) = (&function.values, FxHashSet::default(), FxHashSet::default());
        function.body.walk(&mut |stmt| {
            // A kernel cannot be told to leave out one of its stores.
            let is_kept = matches!(stmt.kind, Kind::Kernel(_));
            each_touch(stmt, |pointer, touch| read.extend((is_kept || touch.reads()).then(|| values.root(pointer))));
        });
        function.body.walk(&mut |stmt| match (&stmt.kind, stmt.results.last()) {
            (Kind::Alloc { .. } | Kind::Slot { .. }, Some(&root))
                if roots.is_private(root) && !read.contains(&root) =>
            {
                unread.extend(stmt.results.iter().copied());
            }
            _ => {}
        });
        if unread.is_empty() {
            return;
        }
        drop_uses(&mut function.body, values, &unread);
        function.eliminate_dead_code();
    }
}

fn drop_uses(block: &mut Block, values: &ValueTable, unread: &FxHashSet<Value>) {
    block.stmts.retain_mut(|stmt| {
        stmt.blocks.iter_mut().for_each(|inner| drop_uses(inner, values, unread));
        let mut is_dropped = stmt.kind == Kind::Free && unread.contains(&stmt.args[0]);
        each_touch(stmt, |pointer, touch| is_dropped |= touch.writes() && unread.contains(&values.root(pointer)));
        !is_dropped
    });
}
