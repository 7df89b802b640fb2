//! Alias analysis. A pointer's *root* is the one that it is an offset from.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::lir::{
    Allocation, Data, Definition, Expr, Function, Kind, Linkage, Op, Program, Stmt, Symbol, Touch, Value, ValueTable,
};

#[derive(Clone)]
pub(crate) enum Root {
    /// Memory that this function allocates. It escapes if its address is used for anything but accesses.
    Local {
        /// The pointer to free, if it is on the heap.
        allocated: Option<Value>,
        escapes: bool,
    },
    Constant(Arc<Data>),
    Global(Symbol),
    /// A parameter, or a symbol that the linker may make anything of.
    Outside,
}

pub(crate) struct Roots(FxHashMap<Value, Root>);

impl Roots {
    pub fn of(function: &Function, program: &Program) -> Self {
        let values = &function.values;
        let mut roots: FxHashMap<_, _> = function.body.params.iter().map(|&param| (param, Root::Outside)).collect();
        let mut root_of_allocated = FxHashMap::default();
        function.body.walk(&mut |stmt| match stmt.kind {
            _ if let Some(Allocation { allocated, aligned, .. }) = stmt.as_allocation() => {
                roots.insert(aligned, Root::Local { allocated: Some(allocated), escapes: false });
                root_of_allocated.insert(allocated, aligned);
            }
            Kind::Slot { .. } => _ = roots.insert(stmt.results[0], Root::Local { allocated: None, escapes: false }),
            Kind::Let if let Some(Expr::Address(symbol)) = values.expr(stmt.results[0]) => {
                roots.insert(stmt.results[0], global(symbol, program));
            }
            _ => {}
        });
        let mut escape = |value: Value| {
            let root = values.root(value);
            if let Some(Root::Local { escapes, .. }) = roots.get_mut(root_of_allocated.get(&root).unwrap_or(&root)) {
                *escapes = true;
            }
        };
        function.body.yields.iter().copied().for_each(&mut escape);
        function.body.walk(&mut |stmt| {
            each_use_as_number(stmt, values, &mut escape);
            // An access through the pointer to free would not be seen as one of the buffer.
            if let Some(access) = stmt.kind.access()
                && root_of_allocated.contains_key(&values.root(access.base))
            {
                escape(access.base);
            }
        });
        Self(roots)
    }

    /// `None` for a pointer that could be any other, such as one from a load or a call.
    pub fn get(&self, root: Value) -> Option<&Root> {
        self.0.get(&root)
    }

    /// Whether only the function's own accesses can reach the buffer.
    pub fn is_private(&self, root: Value) -> bool {
        matches!(self.get(root), Some(Root::Local { escapes: false, .. }))
    }

    pub fn is_constant(&self, root: Value) -> bool {
        matches!(self.get(root), Some(Root::Constant(_)))
    }

    /// Whether a store through one of two different roots can never be seen through the other.
    pub fn are_apart(&self, a: Value, b: Value) -> bool {
        self.rules_out(a, b) || self.rules_out(b, a)
    }

    /// Whether what is known of `root` shows that `other` is no alias of it.
    fn rules_out(&self, root: Value, other: Value) -> bool {
        match (self.get(root), self.get(other)) {
            (Some(Root::Constant(_) | Root::Local { escapes: false, .. }), _) => true,
            (Some(Root::Local { .. }), Some(_)) => true,
            // Values are numbered in the order of their definitions, so this pointer is older than the allocation.
            (Some(Root::Local { allocated: Some(allocated), .. }), None) => other < *allocated,
            (Some(Root::Global(symbol)), Some(Root::Global(other))) => symbol != other,
            _ => false,
        }
    }
}

fn global(symbol: &Symbol, program: &Program) -> Root {
    match symbol {
        Symbol::Constant(data) => Root::Constant(data.clone()),
        Symbol::Item(item) if program.items[*item].linkage != Linkage::Weak => match &program.items[*item].definition {
            Definition::Data(data) if data.constant => Root::Constant(data.clone()),
            Definition::Data(_) => Root::Global(symbol.clone()),
            _ => Root::Outside,
        },
        _ => Root::Outside,
    }
}

/// Calls `visit` with each value that the statement itself uses for anything but the address of an access.
pub(crate) fn each_use_as_number(stmt: &Stmt, values: &ValueTable, visit: &mut impl FnMut(Value)) {
    match &stmt.kind {
        Kind::Free => {}
        Kind::Kernel(call) => {
            stmt.args.iter().zip(&call.touches).filter(|(_, touch)| touch.is_none()).for_each(|(&arg, _)| visit(arg));
        }
        Kind::Clear | Kind::Copy if let [.., bytes] = stmt.args[..] => visit(bytes),
        Kind::Let if let Some((Op::Offset, &[_, bytes])) = values.applied(stmt.results[0]) => visit(bytes),
        Kind::Let => values.each_operand(stmt.results[0], visit),
        _ => {
            let yields = stmt.blocks.iter().flat_map(|block| &block.yields);
            let subscripts = stmt.kind.access().into_iter().flat_map(|access| access.values().skip(1));
            stmt.args.iter().chain(yields).copied().chain(subscripts).for_each(visit);
        }
    }
}

/// Calls `visit` with each pointer that the statement itself is known to access, and how.
pub(crate) fn each_touch(stmt: &Stmt, mut visit: impl FnMut(Value, Touch)) {
    match &stmt.kind {
        Kind::Load(from) | Kind::MaskedLoad(from) => visit(from.base, Touch::Reads),
        Kind::Store(to) | Kind::MaskedStore(to) => visit(to.base, Touch::Writes),
        Kind::Atomic(_, cell) | Kind::CompareSwap(cell) => visit(cell.base, Touch::Updates),
        Kind::Clear if let [to, _] = stmt.args[..] => visit(to, Touch::Writes),
        Kind::Copy if let [to, from, _] = stmt.args[..] => {
            visit(to, Touch::Writes);
            visit(from, Touch::Reads);
        }
        Kind::Kernel(call) => {
            let pointers = stmt.args.iter().zip(&call.touches).filter_map(|(&arg, &touch)| Some((arg, touch?)));
            pointers.for_each(|(pointer, touch)| visit(pointer, touch));
        }
        _ => {}
    }
}
