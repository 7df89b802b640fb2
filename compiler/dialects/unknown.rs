//! What to say of an op that is not in the table.

use super::op_names;
use crate::diagnostics::{Fault, Place};

pub(super) fn refusal(name: &str, place: Place) -> Fault {
    let dialect = name.split_once('.').map_or("", |(dialect, _)| dialect);
    let step = match dialect {
        "tosa" => "Lower it first: mlir-opt --tosa-to-linalg-pipeline --tosa-to-arith --tosa-to-tensor",
        "stablehlo" | "mhlo" | "chlo" => "Lower it first: stablehlo-opt --stablehlo-legalize-to-linalg",
        "torch" => "Export it from torch-mlir with output_type=\"linalg-on-tensors\"",
        "onnx" => "Import the model as linalg first, as docs/models.md describes",
        "gpu" | "nvvm" | "nvgpu" | "rocdl" | "amdgpu" => {
            "memrefc compiles for CPUs: give it the loops from before their mapping to a GPU"
        }
        "tm_tensor" | "iree_linalg_ext" => {
            "The front end found no linalg for this step of the model: write it another way"
        }
        "sparse_tensor" => "Lower it first: mlir-opt --sparsification-and-bufferization",
        _ => "",
    };
    let distance = |known: &&str| strsim::damerau_levenshtein(name, known);
    let is_close = |known: &&str| known.len().abs_diff(name.len()) <= 2 && distance(known) <= 2;
    match op_names().filter(is_close).min_by_key(distance) {
        _ if !step.is_empty() => Fault::unsupported(place, format!("`{name}`, of the {dialect} dialect. {step}")),
        Some(close) => Fault::invalid(place, format!("`{name}` is no op that memrefc knows. Did you mean `{close}`?")),
        None if dialect.is_empty() => Fault::invalid(place, format!("`{}` is not an op", name.escape_debug())),
        None => {
            Fault::unsupported(place, format!("the op `{}`. --list-ops shows those that compile", name.escape_debug()))
        }
    }
}
