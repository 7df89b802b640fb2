//! What to say of an op that is not in the table.

use super::op_names;
use crate::diagnostics::{Fault, Place};
use crate::recipes;

pub(super) fn refusal(name: &str, place: Place) -> Fault {
    let (dialect, op) = name.split_once('.').unwrap_or(("", name));
    let shown = name.escape_debug();
    if let Some(advice) = dead_end(dialect, op).map(String::from).or_else(|| way_round(dialect, op)) {
        return Fault::unsupported(place, format!("`{shown}`, of the {dialect} dialect. {advice}"));
    }
    let distance = |known: &&str| strsim::damerau_levenshtein(name, known);
    let is_close = |known: &&str| known.len().abs_diff(name.len()) <= 2 && distance(known) <= 2;
    match op_names().filter(is_close).min_by_key(distance) {
        Some(close) => Fault::invalid(place, format!("`{shown}` is no op that memrefc knows. Did you mean `{close}`?")),
        None if dialect.is_empty() => Fault::invalid(place, format!("`{shown}` is not an op")),
        None => Fault::unsupported(place, format!("the op `{shown}`. --list-ops shows those that compile")),
    }
}

/// Why the recipe of the op's dialect, if it has one, would not help.
fn dead_end(dialect: &str, op: &str) -> Option<&'static str> {
    let computes_shape = op == "dim" || op.ends_with("_shape");
    let is_collective = ["all_", "async_", "collective_"].iter().any(|start| op.starts_with(start))
        || matches!(op, "reduce_scatter" | "cross-replica-sum");
    Some(match (dialect, op) {
        ("tosa", _) if computes_shape => "MLIR cannot lower it: give shapes as `tosa.const_shape`",
        ("tosa", _) if op == "custom" || op.ends_with("_block_scaled") => {
            "MLIR cannot lower it: write this step another way"
        }
        ("sparse_tensor", "new" | "out") => {
            "Its lowering calls MLIR's own library, which memrefc lacks: pass the arrays, and use `sparse_tensor.assemble`"
        }
        ("stablehlo", _) if is_collective => "memrefc compiles for one device: export the program without a mesh",
        ("stablehlo", "uniform_quantize" | "uniform_dequantize") => {
            "Quantised types do not compile: export the program with integers and scales"
        }
        ("stablehlo", "infeed" | "outfeed" | "send" | "recv") => {
            "It needs the framework's runtime: pass the values as arguments and results"
        }
        ("mhlo", _) => "Export the program as StableHLO text, as docs/models.md describes",
        ("sdy", _) => "memrefc compiles for one device: export the program without `shard_map`",
        ("gpu" | "nvvm" | "nvgpu" | "rocdl" | "amdgpu", _) => {
            "memrefc compiles for CPUs: give it the loops from before their mapping to a GPU"
        }
        _ => return None,
    })
}

fn way_round(dialect: &str, op: &str) -> Option<String> {
    let recipe = match (dialect, op) {
        ("tosa", _) => recipes::TOSA,
        ("vhlo", _) => recipes::STABLEHLO_BYTECODE,
        ("sparse_tensor", _) => recipes::SPARSE,
        ("iree_linalg_ext", _) | ("util", "optimization_barrier") => recipes::BEYOND_LINALG,
        ("torch", _) => {
            return Some(format!(
                "From PyTorch, export it with output_type=\"linalg-on-tensors\". From ONNX, lower it first: {}",
                recipes::IMPORTED_ONNX
            ));
        }
        ("onnx", _) => return Some("Start from the .onnx file instead, as docs/models.md describes".into()),
        _ => return None,
    };
    Some(format!("Lower it first: {recipe}"))
}
