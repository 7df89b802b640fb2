//! Dead-code elimination: drops the statements whose results nothing needs and which do nothing else.

use cranelift_entity::EntitySet;

use super::{
    Attributes, Block, Definition, Function, ItemId, Keeping, Kind, Linkage, Program, Stmt, Symbol, Value, ValueTable,
};

impl Function {
    pub fn eliminate_dead_code(&mut self) {
        let mut live = Live { values: &self.values, set: EntitySet::with_capacity(self.values.len()) };
        live.block(&mut self.body);
    }
}

struct Live<'f> {
    values: &'f ValueTable,
    set: EntitySet<Value>,
}

impl Live<'_> {
    /// Uses come after definitions, so one pass from the end finds all that is live.
    fn block(&mut self, block: &mut Block) {
        self.set.extend(block.yields.iter().copied());
        let mut dead: Vec<_> = (0..block.stmts.len()).rev().filter(|&at| !self.keep(&mut block.stmts[at])).collect();
        let mut positions = 0..;
        block.stmts.retain(|_| positions.next().is_some_and(|at| dead.pop_if(|next| *next == at).is_none()));
    }

    fn keep(&mut self, stmt: &mut Stmt) -> bool {
        let used = stmt.results.iter().any(|&result| self.set.contains(result));
        if matches!(stmt.kind, Kind::For | Kind::If { .. }) {
            self.drop_unused_results(stmt);
        }
        stmt.blocks.iter_mut().rev().for_each(|block| self.block(block));
        let keep = used
            || match stmt.kind {
                Kind::Let | Kind::Load(_) | Kind::MaskedLoad(_) | Kind::Slot { .. } | Kind::Alloc { .. } => false,
                Kind::For | Kind::If { .. } => stmt.blocks.iter().any(|block| !block.stmts.is_empty()),
                _ => true,
            };
        if keep {
            stmt.each_operand(self.values, |operand| _ = self.set.insert(operand));
        }
        keep
    }

    /// A carried value goes if the loop only passes it on.
    fn drop_unused_results(&mut self, stmt: &mut Stmt) {
        if stmt.results.iter().all(|&result| self.set.contains(result)) {
            return;
        }
        let is_loop = stmt.kind == Kind::For;
        let mut read = rustc_hash::FxHashSet::default();
        if is_loop {
            let body = &stmt.blocks[0];
            body.stmts.iter().for_each(|inner| inner.each_use(self.values, &mut |value| _ = read.insert(value)));
            read.extend(
                body.yields.iter().zip(&body.params[1..]).filter(|(next, own)| next != own).map(|(next, _)| *next),
            );
        }
        for at in (0..stmt.results.len()).rev() {
            if self.set.contains(stmt.results[at]) || is_loop && read.contains(&stmt.blocks[0].params[at + 1]) {
                continue;
            }
            stmt.results.remove(at);
            stmt.blocks.iter_mut().for_each(|block| _ = block.yields.remove(at));
            if is_loop {
                stmt.args.remove(at + 3);
                stmt.blocks[0].params.remove(at + 1);
            }
        }
    }
}

impl Program {
    /// Drops the local items that no exported one leads to. One in a named section may be found by that.
    pub fn drop_unused(&mut self) {
        let is_root = |&id: &ItemId| {
            let Attributes { section, keeping, .. } = &self.attributes[id];
            self.items[id].linkage != Linkage::Local || section.is_some() || *keeping != Keeping::IfUsed
        };
        let mut pending: Vec<_> = self.items.keys().filter(is_root).collect();
        let mut used = EntitySet::<ItemId>::new();
        used.extend(pending.iter().copied());
        while let Some(id) = pending.pop() {
            let mut reach = |symbol: &Symbol| match symbol {
                Symbol::Item(item) if used.insert(*item) => pending.push(*item),
                _ => {}
            };
            match &self.items[id].definition {
                Definition::Function(function) => function.each_symbol(reach),
                Definition::Data(data) => data.pointers.iter().for_each(|pointer| reach(&pointer.target)),
                Definition::Absent => {}
            }
        }
        let unused = self.items.iter_mut().filter(|(id, _)| !used.contains(*id));
        unused.for_each(|(_, item)| item.definition = Definition::Absent);
    }
}
