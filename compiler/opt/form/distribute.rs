//! Cuts loops in pieces, so that each inner loop gets a perfect nest of its own.

use crate::opt::nest::{Editor, Loop, Node, Order, Scope, has_check, sites, variables_of};

pub(super) fn distribute(editor: &mut Editor, mut nest: Loop) -> Vec<Loop> {
    if nest.is_innermost() || has_check(&nest.body) {
        return vec![nest];
    }
    editor.inside(&mut nest, |editor, body| {
        for node in std::mem::take(body) {
            match node {
                Node::Loop(inner) => body.extend(distribute(editor, inner).into_iter().map(Node::Loop)),
                other => body.push(other),
            }
        }
    });
    if !nest.carried.is_empty() {
        return vec![nest];
    }
    let mut pieces = Vec::new();
    for cut in (1..nest.body.len()).rev() {
        if parts_loops(&nest, cut) && editor.scope().may_distribute(&nest, cut) {
            pieces.push(nest.split_off(editor.terms, cut));
        }
    }
    pieces.push(nest);
    pieces.reverse();
    pieces.iter_mut().for_each(|piece| sink_loads(&editor.scope(), piece));
    pieces
}

/// Whether a cut there lies between two statements, and frees a loop of its neighbours.
fn parts_loops(nest: &Loop, cut: usize) -> bool {
    match nest.body[cut - 1] {
        Node::Load(_) => false,
        Node::Loop(_) => true,
        Node::Store(_) | Node::Check(_) => nest.body[cut..].iter().any(|node| node.as_loop().is_some()),
    }
}

/// Undoes hoisting by hand, which would stand in the way of an interchange.
fn sink_loads(scope: &Scope, nest: &mut Loop) {
    let Some((Node::Loop(inner), loads @ [_, ..])) = nest.body.split_last() else { return };
    let (chain, loaded) = (inner.chain(), variables_of(loads));
    if !loads.iter().all(|node| node.as_load().is_some())
        || chain.is_empty()
        || chain.iter().any(|level| level.axis.varies_with(scope.terms, &loaded))
    {
        return;
    }
    let (depth, count) = (chain.len(), loads.len());
    let sites = sites(scope.terms, nest);
    let is_overwritten = scope.dependence(&sites[..count], &sites[count..], &[(0, Order::Same)]).is_some();
    drop(sites);
    if !is_overwritten {
        let loads: Vec<_> = nest.body.drain(..count).collect();
        nest.descend(depth).body.splice(..0, loads);
    }
}
