//! Turns a `for` statement into a tree, if it can be a nest.

use super::leaves::Leaves;
use super::tree::{Axis, Carried, Loop, Memory, Node, all_nodes};
use crate::lir::{Access, Kind, Stmt, ValueTable};

/// Dependence tests take time for each pair of accesses, and terms are walked by recursion.
const MOST_ACCESSES: usize = 160;
const MOST_STATEMENTS: usize = 3000;
const MOST_LOOPS: usize = 40;

/// The tree of a `for` statement, or what keeps it from being a nest.
pub(super) fn convert(terms: &ValueTable, stmt: &Stmt) -> Result<Loop, &'static str> {
    let (mut statements, mut accesses, mut loops, mut obstacle) = (0, 0, 0, None);
    stmt.any(&mut |inner| {
        statements += 1;
        accesses += usize::from(inner.kind.access().is_some());
        loops += usize::from(inner.kind == Kind::For);
        let too_large = statements > MOST_STATEMENTS || accesses > MOST_ACCESSES || loops > MOST_LOOPS;
        obstacle = if too_large { Some("it is too large") } else { obstacle_in(terms, inner) };
        obstacle.is_some()
    });
    obstacle.map_or(Ok(()), Err)?;
    let nest = convert_loop(terms, stmt);
    let accesses = all_nodes(&nest.body).into_iter().filter_map(Node::memory).map(|memory| &memory.access);
    let views = accesses.flat_map(|it| it.dims.iter().flat_map(|dim| [dim.size, dim.stride]).chain([it.base]));
    if nest.inside().reach(terms, views.clone()) {
        return Err("it makes new views as it goes");
    }
    // Guards and exchanged loops compute views and bounds even where the source has no trip.
    let mut quotients = Leaves::default();
    stmt.walk(&mut |inner| match inner.results[..] {
        [result] if terms.expr(result).is_some_and(|expr| terms.may_trap(expr)) => quotients.insert(result),
        _ => {}
    });
    let is_divided = |node: &Node| node.as_loop().is_some_and(|inner| inner.axis.depends_on(terms, &quotients));
    if quotients.reach(terms, views) || all_nodes(&nest.body).into_iter().any(is_divided) {
        return Err("a bound or a view needs a division that may trap");
    }
    Ok(nest)
}

fn obstacle_in(terms: &ValueTable, stmt: &Stmt) -> Option<&'static str> {
    match &stmt.kind {
        Kind::Load(access) | Kind::Store(access) => {
            let ty = terms.ty(*stmt.args.iter().chain(&stmt.results).next()?);
            let in_cell = u32::try_from(access.offset).is_ok_and(|offset| offset + ty.scalar.bytes() <= access.cell);
            (!in_cell).then_some("it uses a bare pointer")
        }
        Kind::Let | Kind::Check(_) | Kind::For => None,
        Kind::If { .. } | Kind::While | Kind::Graph(_) => Some("it branches"),
        Kind::Call(..) | Kind::Clear | Kind::Copy => Some("it calls a function"),
        Kind::Atomic(..) | Kind::CompareSwap(_) => Some("it has an atomic access"),
        Kind::Alloc { .. } | Kind::Free | Kind::Slot { .. } => Some("it allocates"),
    }
}

fn convert_loop(terms: &ValueTable, stmt: &Stmt) -> Loop {
    let (block, args) = (&stmt.blocks[0], &stmt.args);
    let node = |stmt: &Stmt| {
        let memory = |value, access: &Access| {
            // Without its unit dimensions, a view compares with more of the others.
            let dims = access.dims.iter().filter(|dim| terms.signed(dim.size) != Some(1)).copied().collect();
            // A vector that spans several cells is taken for one cell, of a view whose cells overlap.
            let cell = access.cell.max(access.offset as u32 + terms.ty(value).bytes());
            let one_to_one = access.one_to_one && cell == access.cell;
            Memory { value, access: Access { dims, cell, one_to_one, ..*access }, place: stmt.place }
        };
        Some(match &stmt.kind {
            Kind::Load(access) => Node::Load(memory(stmt.results[0], access)),
            Kind::Store(access) => Node::Store(memory(stmt.args[0], access)),
            Kind::Check(format) => Node::Check(format.clone(), stmt.args.clone(), stmt.place),
            Kind::For => Node::Loop(convert_loop(terms, stmt)),
            _ => return None,
        })
    };
    let carried = |at: usize| Carried {
        init: args[3 + at],
        param: block.params[1 + at],
        next: block.yields[at],
        result: stmt.results[at],
    };
    let axis = Axis { counter: block.params[0], lower: args[0], upper: args[1], step: args[2] };
    let body = block.stmts.iter().filter_map(node).collect();
    Loop { carried: (0..stmt.results.len()).map(carried).collect(), ..Loop::new(axis, body, stmt.place) }
}
