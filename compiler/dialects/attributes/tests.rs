//! Holds the rules to the op table, and to MLIR's own definitions.

use std::process::Command;

use super::{Rule, discardable, inherent, is_property, matches, treatments};
use crate::dialects::{TABLE, op_names};

/// Under `mlir/`, without `.td`.
const DEFINITIONS: &str = "IR/BuiltinOps Dialect/Affine/IR/AffineOps Dialect/Arith/IR/ArithOps
    Dialect/Bufferization/IR/BufferizationOps Dialect/Complex/IR/ComplexOps Dialect/ControlFlow/IR/ControlFlowOps
    Dialect/Func/IR/FuncOps Dialect/Index/IR/IndexOps Dialect/LLVMIR/LLVMOps Dialect/LLVMIR/LLVMIntrinsicOps
    Dialect/Linalg/IR/LinalgOps Dialect/Linalg/IR/LinalgRelayoutOps Dialect/Linalg/IR/LinalgStructuredOps
    Dialect/MLProgram/IR/MLProgramOps Dialect/Math/IR/MathOps Dialect/MemRef/IR/MemRefOps Dialect/SCF/IR/SCFOps
    Dialect/OpenMP/OpenMPOps
    Dialect/SPIRV/IR/SPIRVOps Dialect/Tensor/IR/TensorOps Dialect/Tosa/IR/TosaOps Dialect/UB/IR/UBOps
    Dialect/Vector/IR/VectorOps";

/// Ops of the table that MLIR 22 no longer has, or never had, or defines in C++.
const DROPPED: &str = "affine.dma_* linalg.matmul_* linalg.batch_matmul_* linalg.elemwise_* vector.flat_transpose
    vector.matrix_multiply iree_linalg_ext.* tm_tensor.* stablehlo.* chlo.* sdy.*
    arith.convertf arith.flush_denormals arith.maximumnumf arith.minimumnumf arith.subui_extended linalg.scaled_contract
    llvm.ptrtoaddr llvm.intr.fake.use llvm.intr.maximumnum llvm.intr.minimumnum llvm.intr.modf llvm.intr.smulh
    llvm.intr.umulh llvm.intr.vector.reduce.fmaximumnum llvm.intr.vector.reduce.fminimumnum
    llvm.intr.vp.reduce.fmaximum llvm.intr.vp.reduce.fminimum";

fn own_rules() -> impl Iterator<Item = &'static Rule> {
    inherent::RULES.iter().chain(discardable::ON_OPS)
}

#[test]
fn every_rule_names_ops_of_the_table() {
    let patterns = own_rules().flat_map(|rule| rule.ops.split_whitespace());
    let strays: Vec<_> = patterns.filter(|pattern| !op_names().any(|op| matches(pattern, op))).collect();
    assert_eq!(strays, [""; 0]);
}

#[test]
fn no_attribute_has_two_rules() {
    for op in op_names() {
        let listed: usize = own_rules().map(|rule| treatments([rule], op).len()).sum();
        assert_eq!(treatments(own_rules(), op).len(), listed, "for `{op}`");
    }
}

fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// What follows each `opening` in generated C++, up to the next quote.
fn strings_after<'t>(text: &'t str, opening: &'t str) -> impl Iterator<Item = &'t str> {
    text.split(opening).skip(1).filter_map(|rest| rest.split('"').next())
}

#[test]
#[ignore = "needs MLIR 22's headers and mlir-tblgen-22"]
fn every_attribute_that_upstream_defines_has_a_rule() {
    let include = output_of(Command::new("llvm-config-22").arg("--includedir"));
    let include = include.trim();
    let mut compared = Vec::new();
    let mut missing = Vec::new();
    for file in DEFINITIONS.split_whitespace() {
        let path = format!("{include}/mlir/{file}.td");
        let classes = output_of(Command::new("mlir-tblgen-22").args(["--gen-op-decls", "-I", include, &path]));
        for class in classes.split("MLIR_DECLARE_EXPLICIT_TYPE_ID") {
            let name = strings_after(class, "return ::llvm::StringLiteral(\"").next().unwrap_or_default();
            let Some(&kind) = TABLE.by_name.get(name) else { continue };
            // The struct of the op's properties declares `using NAMETy = ...;` for each.
            let fields = class.split("\n    using ").filter_map(|line| line.split_once("Ty = ")).map(|line| line.0);
            missing.extend(fields.filter(|field| !is_property(kind, field)).map(|field| format!("{name}: {field}")));
            compared.push(name.to_string());
        }
    }
    assert_eq!(missing, [""; 0]);
    let is_dropped = |op: &str| DROPPED.split_whitespace().any(|pattern| matches(pattern, op));
    let unseen: Vec<_> = op_names().filter(|op| !is_dropped(op) && !compared.iter().any(|name| name == op)).collect();
    assert_eq!(unseen, [""; 0]);

    let dialect = std::fs::read_to_string(format!("{include}/mlir/Dialect/LLVMIR/LLVMDialect.td")).unwrap();
    let known = treatments(own_rules().chain(discardable::ON_ARGUMENTS), "builtin.module");
    let prefixed = strings_after(&dialect, "\"llvm.").map(|name| format!("llvm.{name}"));
    assert_eq!(prefixed.filter(|name| !known.contains_key(&**name)).collect::<Vec<_>>(), [""; 0]);
}
