//! Where each pointer of a function comes from, and which ones cannot point into the same buffer.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::lir::{
    Data, Definition, Expr, Function, Kind, Linkage, Op, Program, Stmt, Symbol, Touch, Value, ValueTable,
};

#[derive(Clone)]
pub(crate) enum Root {
    /// Memory that this function allocates. It escapes if its address is used for anything but accesses.
    Local {
        block: Option<Value>,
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
        let mut aligned_of = FxHashMap::default();
        function.body.walk(&mut |stmt| match stmt.kind {
            Kind::Alloc { .. } => {
                roots.insert(stmt.results[1], Root::Local { block: Some(stmt.results[0]), escapes: false });
                aligned_of.insert(stmt.results[0], stmt.results[1]);
            }
            Kind::Slot { .. } => _ = roots.insert(stmt.results[0], Root::Local { block: None, escapes: false }),
            Kind::Let if let Some(Expr::Address(symbol)) = values.expr(stmt.results[0]) => {
                roots.insert(stmt.results[0], global(symbol, program));
            }
            _ => {}
        });
        let mut escape = |value: Value| {
            let root = values.root(value);
            if let Some(Root::Local { escapes, .. }) = roots.get_mut(aligned_of.get(&root).unwrap_or(&root)) {
                *escapes = true;
            }
        };
        function.body.yields.iter().copied().for_each(&mut escape);
        function.body.walk(&mut |stmt| {
            each_use_as_number(stmt, values, &mut escape);
            let roots = stmt.kind.access().map(|access| values.root(access.base));
            roots.filter(|root| aligned_of.contains_key(root)).into_iter().for_each(&mut escape);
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

    /// Whether a store through one of two different roots can never be seen through the other.
    pub fn are_apart(&self, a: Value, b: Value) -> bool {
        let is_apart_from = |one, other| match (self.get(one), self.get(other)) {
            (Some(Root::Constant(_) | Root::Local { escapes: false, .. }), _) | (Some(Root::Local { .. }), Some(_)) => {
                true
            }
            // Values are numbered in the order of their definitions, so this pointer is older than the block.
            (Some(Root::Local { block: Some(block), .. }), None) => other < *block,
            (Some(Root::Global(one)), Some(Root::Global(other))) => one != other,
            _ => false,
        };
        is_apart_from(a, b) || is_apart_from(b, a)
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
        Kind::Clear | Kind::Copy => visit(stmt.args[stmt.args.len() - 1]),
        Kind::Let if let Some((Op::Offset, args)) = values.applied(stmt.results[0]) => visit(args[1]),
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
        Kind::Load(from) => visit(from.base, Touch::Reads),
        Kind::Store(to) => visit(to.base, Touch::Writes),
        Kind::Atomic(_, cell) | Kind::CompareSwap(cell) => visit(cell.base, Touch::Updates),
        Kind::Clear => visit(stmt.args[0], Touch::Writes),
        Kind::Copy => {
            visit(stmt.args[0], Touch::Writes);
            visit(stmt.args[1], Touch::Reads);
        }
        Kind::Kernel(call) => {
            let pointers = stmt.args.iter().zip(&call.touches).filter_map(|(&arg, &touch)| Some((arg, touch?)));
            pointers.for_each(|(pointer, touch)| visit(pointer, touch));
        }
        _ => {}
    }
}
