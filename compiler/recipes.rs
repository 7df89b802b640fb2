//! The commands that messages give, to turn other input into what compiles.
//!
//! A message ends with its recipe. The manual has each too, and `tests/usage/recipes.rs` runs them.

/// Not `--tosa-to-linalg-pipeline`, whose validation refuses dynamic sizes and every extension of TOSA.
/// Nor `tosa-convert-integer-type-to-signless`, after which a `tosa.cast` takes unsigned numbers for signed ones.
pub(crate) const TOSA: &str = "mlir-opt --pass-pipeline='builtin.module(tosa-to-mlprogram,func.func(\
    tosa-infer-shapes,tosa-optional-decompositions,tosa-to-scf,tosa-to-linalg-named,tosa-to-linalg,tosa-to-tensor),\
    canonicalize)'";

pub(crate) const SPARSE: &str =
    "mlir-opt --linalg-generalize-named-ops --sparsification-and-bufferization --sparse-storage-specifier-to-llvm";

/// For the torch dialect, as `iree-import-onnx` prints it.
pub(crate) const IMPORTED_ONNX: &str =
    "iree-opt --torch-onnx-to-torch-backend-pipeline --torch-backend-to-linalg-on-tensors-backend-pipeline";

/// Its output is for `IMPORTED_ONNX`, which knows only the newer versions of many operators.
pub(crate) const ONNX: &str = "iree-import-onnx FILE --opset-version 17";

/// For the rarer ops that IREE keeps out of linalg, such as FFTs.
/// Only those are bufferized, so that tensors keep their convention at a function's boundary.
pub(crate) const BEYOND_LINALG: &str = "iree-opt --pass-pipeline='builtin.module(iree-util-drop-compiler-hints,\
    func.func(torch-iree-tm-tensor-to-linalg-ext,iree-linalg-ext-convert-attention-to-online-attention,\
    iree-linalg-ext-decompose-attention),one-shot-bufferize{dialect-filter=iree_linalg_ext},\
    func.func(iree-linalg-ext-to-loops))'";

pub(crate) const BYTECODE: &str = "mlir-opt FILE -o FILE.mlir";

/// `mlir-opt` lacks the dialect.
pub(crate) const TORCH_BYTECODE: &str = "iree-opt FILE -o FILE.mlir";

/// Also for `vhlo`, in which StableHLO is stored. Not `iree-opt`, which lacks the dialect of JAX's shardings.
pub(crate) const STABLEHLO_BYTECODE: &str = "python3 -c 'import sys; from jax.interpreters import mlir; \
    from jaxlib.mlir.dialects import stablehlo; \
    print(stablehlo.deserialize_portable_artifact(mlir.make_ir_context(), sys.stdin.buffer.read()))' <FILE >FILE.mlir";
