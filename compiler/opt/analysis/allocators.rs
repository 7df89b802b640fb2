//! Which calls may take memory from the heap.

use cranelift_entity::{EntitySet, SecondaryMap};

use crate::lir::{ItemId, Kind, Program, Stmt, Symbol};

/// The functions that allocate, or whose calls lead to one that does or that is not known.
pub(crate) struct Allocators(EntitySet<ItemId>);

impl Allocators {
    pub fn of(program: &Program) -> Self {
        let mut callers = SecondaryMap::<ItemId, Vec<ItemId>>::new();
        let mut pending = Vec::new();
        for (item, function) in program.functions() {
            function.body.walk(&mut |stmt| match stmt.kind {
                Kind::Call(Some(Symbol::Item(callee)), _) => callers[callee].push(item),
                Kind::Alloc { .. } => pending.push(item),
                _ => pending.extend(calls_unknown_code(stmt).then_some(item)),
            });
        }
        let mut allocators = EntitySet::new();
        while let Some(item) = pending.pop() {
            if allocators.insert(item) {
                pending.extend(&callers[item]);
            }
        }
        Self(allocators)
    }

    /// Whether the statement itself is such a call.
    pub fn are_called_by(&self, stmt: &Stmt) -> bool {
        match &stmt.kind {
            Kind::Call(Some(Symbol::Item(callee)), _) => self.0.contains(*callee),
            _ => calls_unknown_code(stmt),
        }
    }
}

fn calls_unknown_code(stmt: &Stmt) -> bool {
    match &stmt.kind {
        Kind::Call(Some(Symbol::Import(name)), _) => !["memcpy", "memmove", "memset"].contains(&&**name),
        Kind::Call(callee, _) => callee.is_none(),
        _ => false,
    }
}
