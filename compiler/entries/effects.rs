//! Which functions a statement may call, and which functions can fail or use the heap.

use cranelift_entity::{EntitySet, SecondaryMap};

use super::{Form, Memory};
use crate::lir::{
    DISOWN, Definition, Expr, Function, ItemId, Kind, Linkage, Program, SHARE, Signature, Stmt, Symbol, Value,
};

pub(super) struct Effects<'p> {
    pub program: &'p Program,
    /// The functions that a call through an address may reach.
    addressed: Vec<ItemId>,
    /// Each of these four has the callers of its functions too.
    checks: EntitySet<ItemId>,
    allocates: EntitySet<ItemId>,
    uses_heap: EntitySet<ItemId>,
    imports: EntitySet<ItemId>,
}

pub(super) fn calls_import(stmt: &Stmt, name: &str) -> bool {
    matches!(&stmt.kind, Kind::Call(Some(Symbol::Import(own)), _) if **own == *name)
}

/// Its first argument is the block.
pub(super) fn frees(stmt: &Stmt) -> bool {
    stmt.kind == Kind::Free || calls_import(stmt, "free") && stmt.args.len() == 1 && stmt.results.is_empty()
}

impl<'p> Effects<'p> {
    pub fn of(program: &'p Program) -> Self {
        let (addressed, checks, allocates, uses_heap, imports) = Default::default();
        let mut effects = Self { program, addressed, checks, allocates, uses_heap, imports };
        effects.addressed = effects.find_addressed();
        let mut callers = SecondaryMap::<ItemId, Vec<ItemId>>::new();
        let [mut checks, mut allocates, mut uses_heap, mut imports] = [const { Vec::new() }; 4];
        for (item, function) in program.functions().filter(|&(item, _)| !program.attributes[item].is_kernel) {
            function.body.walk(&mut |stmt| match stmt.kind {
                Kind::Check(_) => checks.push(item),
                Kind::Alloc { .. } => allocates.push(item),
                _ if frees(stmt) || calls_import(stmt, DISOWN) => uses_heap.push(item),
                Kind::Call(Some(Symbol::Import(ref name)), _) if program.imports.contains_key(name) => {
                    imports.push(item)
                }
                _ => effects.callees(function, stmt).into_iter().for_each(|callee| callers[callee].push(item)),
            });
        }
        uses_heap.extend(&allocates);
        let [checks, allocates, uses_heap, imports] = [checks, allocates, uses_heap, imports].map(|mut pending| {
            let mut found = EntitySet::new();
            while let Some(item) = pending.pop() {
                if found.insert(item) {
                    pending.extend(&callers[item]);
                }
            }
            found
        });
        Self { checks, allocates, uses_heap, imports, ..effects }
    }

    fn find_addressed(&self) -> Vec<ItemId> {
        let mut found = Vec::new();
        for item in self.program.items.values() {
            match &item.definition {
                Definition::Function(function) => {
                    let mut addresses = Vec::new();
                    function.body.walk(&mut |stmt| match stmt.kind {
                        Kind::Let => addresses.extend(self.address(function, stmt.results[0])),
                        _ if calls_import(stmt, SHARE) => {
                            addresses.retain(|&item| Some(item) != self.address(function, stmt.args[0]));
                        }
                        _ => {}
                    });
                    found.extend(addresses);
                }
                Definition::Data(data) => found.extend(data.pointers.iter().filter_map(|it| self.own(&it.target))),
                Definition::Absent => {}
            }
        }
        found.sort();
        found.dedup();
        found
    }

    fn address(&self, function: &Function, value: Value) -> Option<ItemId> {
        if let Some(Expr::Address(symbol)) = function.values.expr(value) { self.own(symbol) } else { None }
    }

    /// A function that is sure to be the one in this program.
    fn own(&self, symbol: &Symbol) -> Option<ItemId> {
        let &Symbol::Item(item) = symbol else { return None };
        let is_function = matches!(self.program.items[item].definition, Definition::Function(_));
        Some(item).filter(|_| is_function && self.program.items[item].linkage != Linkage::Weak)
    }

    pub fn function(&self, item: ItemId) -> &'p Function {
        let Definition::Function(function) = &self.program.items[item].definition else {
            unreachable!("only functions are called");
        };
        function
    }

    /// A call of the pool counts as one of its task.
    pub fn callees(&self, function: &Function, stmt: &Stmt) -> Vec<ItemId> {
        let types = |signature: &Signature| {
            [&signature.params, &signature.results].map(|pieces| Vec::from_iter(pieces.iter().map(|piece| piece.ty)))
        };
        match &stmt.kind {
            _ if calls_import(stmt, SHARE) => Vec::from_iter(self.address(function, stmt.args[0])),
            Kind::Call(Some(symbol), _) => Vec::from_iter(self.own(symbol)),
            Kind::Call(None, signature) => {
                let fits = |&item: &ItemId| types(&self.function(item).signature) == types(signature);
                self.addressed.iter().copied().filter(fits).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn uses_heap(&self, item: ItemId) -> bool {
        self.uses_heap.contains(item)
    }

    /// Whether it may call a function that the source only declares.
    pub fn imports(&self, item: ItemId) -> bool {
        self.imports.contains(item)
    }

    /// That of the function's copy, if its caller's has `outer`.
    pub fn memory(&self, item: ItemId, outer: Memory) -> Memory {
        if self.uses_heap(item) { outer } else { Memory::None }
    }

    pub fn can_fail(&self, item: ItemId, memory: Memory) -> bool {
        self.checks.contains(item) || memory == Memory::Heap && self.allocates.contains(item)
    }

    /// What the copy of `call` calls in place of `callee`. `None` if the original serves.
    pub fn form(&self, call: &Stmt, callee: ItemId, outer: Memory) -> Option<Form> {
        let memory = self.memory(callee, outer);
        // A workspace has room for one thread's buffers, so such a task is called like any function.
        let is_shared = calls_import(call, SHARE) && memory != Memory::Workspace;
        let differs = memory != Memory::None || self.checks.contains(callee);
        differs.then_some(if is_shared { Form::Task(memory) } else { Form::Copy(memory) })
    }
}
