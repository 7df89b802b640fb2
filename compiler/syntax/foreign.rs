//! Refuses a file that is not MLIR text, by what it is.

use crate::diagnostics::{Fault, Place, Result};
use crate::file_kind::FileKind;
use crate::recipes;

pub(crate) fn expect_text(source: &[u8]) -> Result<()> {
    let Some(kind) = FileKind::of(source) else { return Ok(()) };
    let unsupported = |advice: String| Fault::unsupported(Place::default(), format!("{kind}. {advice}"));
    let invalid = |rest: &str| Fault::invalid(Place::default(), format!("this file is {kind}{rest}"));
    Err(match kind {
        FileKind::MlirBytecode => unsupported(format!("Print it as text first: {}", recipes::BYTECODE)),
        FileKind::TorchBytecode => unsupported(format!("Print it as text first: {}", recipes::TORCH_BYTECODE)),
        FileKind::StableHloBytecode | FileKind::StableHloArtifact => {
            unsupported(format!("Print it as text first: {}", recipes::STABLEHLO_BYTECODE))
        }
        FileKind::Onnx => {
            unsupported(format!("Import it first: {} | {} -o FILE.mlir", recipes::ONNX, recipes::IMPORTED_ONNX))
        }
        FileKind::Model(_) => invalid(", not MLIR. Export the model from its framework, as docs/models.md describes"),
        FileKind::Npy | FileKind::Npz => invalid(", not MLIR. Arrays go to `memrefc run IN --input X.npy`"),
        FileKind::WideText(_) => invalid(": save it as UTF-8"),
        FileKind::Pickle | FileKind::GitLfsPointer | FileKind::Other(_) => invalid(", not MLIR"),
    })
}
