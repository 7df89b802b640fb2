//! Donated tensors that a function updates. Its body takes their buffers for its own.

use rustc_hash::FxHashMap;

use super::Effect;
use super::uses::Uses;
use crate::ir::{Attr, OpRef, ValueId};

/// Their numbers among the arguments. Whoever calls `NAME` pays for a copy of each, so those that are only read are
/// left out.
pub(super) fn consumed_arguments(function: OpRef<'_>, uses: &Uses) -> Vec<usize> {
    let Some(entry) = function.regions().next().and_then(|body| body.entry()) else { return Vec::new() };
    let arguments = entry.arguments();
    let mut donors: FxHashMap<ValueId, usize> =
        function.donated_arguments().into_iter().map(|number| (arguments[number].id, number)).collect();
    if donors.is_empty() || function.attr("sym_visibility").and_then(Attr::as_str) == Some("private") {
        return Vec::new();
    }
    let mut consumed = Vec::new();
    function.walk(&mut |op| {
        let operands = &op.data().operands;
        let updated: Vec<_> = match uses.effects.get(&op.id) {
            Some(Effect::Views { .. }) => {
                donors.extend(donors.get(&operands[0]).map(|&number| (op.data().results[0], number)));
                Vec::new()
            }
            Some(Effect::Inserts { .. }) => vec![operands[1]],
            Some(Effect::Writes(destinations)) => destinations.iter().map(|it| operands[it.operand]).collect(),
            Some(Effect::Loops { bounds, .. }) => operands[*bounds..].to_vec(),
            _ if op.verb() == "return" => operands.to_vec(),
            _ => Vec::new(),
        };
        consumed.extend(updated.iter().filter_map(|tensor| donors.get(tensor)));
    });
    consumed.sort_unstable();
    consumed.dedup();
    consumed
}
