//! Which exported constants other objects may get the address of, and so compare with the one that they know.

use crate::lir::{Definition, Expr, Function, ItemId, Kind, Linkage, Op, Program, Symbol};

pub(super) fn mark_handed_out(program: &mut Program) {
    let is_exported_constant = |id: ItemId| {
        let item = &program.items[id];
        item.linkage == Linkage::Export && matches!(&item.definition, Definition::Data(data) if data.constant)
    };
    if !program.items.keys().any(is_exported_constant) {
        return;
    }
    for item in program.items.values() {
        if let Definition::Function(function) = &item.definition {
            each_handed_out(function, |id| program.attributes[id].is_handed_out |= is_exported_constant(id));
        }
    }
}

/// Calls `visit` with each item whose address is returned, stored, made a number, or passed to another object.
fn each_handed_out(Function { values, body, .. }: &Function, mut visit: impl FnMut(ItemId)) {
    let mut hand_out = |value| {
        if let Some(Expr::Address(Symbol::Item(id))) = values.expr(values.root(value)) {
            visit(*id);
        }
    };
    body.yields.iter().copied().for_each(&mut hand_out);
    body.walk(&mut |stmt| match &stmt.kind {
        Kind::Call(Some(Symbol::Item(_)), _) => {}
        Kind::Call(Some(Symbol::Import(name)), _) if matches!(&**name, "memcpy" | "memmove") => {}
        Kind::Call(..) | Kind::Store(_) => stmt.args.iter().copied().for_each(&mut hand_out),
        Kind::Let if !matches!(values.applied(stmt.results[0]), Some((Op::Offset, _))) => {
            values.each_operand(stmt.results[0], &mut hand_out);
        }
        _ => {}
    });
}
