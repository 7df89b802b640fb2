//! An op's attributes, with the types that MLIR 22's definitions give them.
//!
//! `ir` keeps a list of integers or the case of an enumeration in whichever form the source had it.

use super::literals::{dense_array, entry, literal, number};
use crate::diagnostics::join;
use crate::dialects::arith::combiner::KIND_NAMES;
use crate::dialects::arith::compare::{FLOAT_PREDICATES, INT_PREDICATES};
use crate::dialects::arith::rounding::ROUNDING_MODES;
use crate::dialects::attributes::{is_property, matches};
use crate::dialects::linalg::Structure;
use crate::dialects::llvm::{arithmetic, atomics, memory};
use crate::ir::{Attr, CONSUMED, FunctionType, OpRef, SCOPED_CLONE, TYPE_ON_TENSORS, Type};
use crate::lower::{COMDAT_SELECTIONS, SYMBOL_VISIBILITIES};
use Spelling::*;

#[derive(Clone, Copy)]
enum Spelling {
    /// `1 : i32`
    I32,
    /// `array<i32: 1, 2>`
    I32Array,
    /// `array<i64: 1, 2>`
    I64Array,
    /// `[1 : i32, 2 : i32]`, with this type.
    List(&'static str),
    /// `dense<[1, 2]> : tensor<2xi32>`, with this type.
    Tensor(&'static str),
    /// A vector of the type of the first operand.
    CaseValues,
    /// The name of a case after this text and before a `>`, or a list of such.
    Named(&'static str),
    /// The position of a case among these, with this type, or a list of such.
    Numbered(&'static [&'static str], &'static str),
    LlvmFunction,
    DataLayout,
    Omitted,
}

/// The attributes `names` of `ops`. Both are lists of words, and an op's name may end in `*`.
struct Rule {
    ops: &'static str,
    names: &'static str,
    spelling: Spelling,
}

const fn rule(ops: &'static str, names: &'static str, spelling: Spelling) -> Rule {
    Rule { ops, names, spelling }
}

const FUNCTIONS: &str = "func.func llvm.func spirv.func";

#[rustfmt::skip]
const RULES: &[Rule] = &[
    rule("linalg.map linalg.reduce linalg.transpose linalg.broadcast linalg.softmax", "operandSegmentSizes", Omitted),
    rule("*", "operandSegmentSizes case_operand_segments op_bundle_sizes rawConstantIndices", I32Array),
    rule("cf.* llvm.*", "branch_weights mask", I32Array),
    rule("*", "static_offsets static_sizes static_strides static_position position", I64Array),
    rule("*", "case_values", CaseValues),
    rule("*", "localityHint", I32),
    rule("*", "dlti.dl_spec", DataLayout),

    rule("affine.parallel", "lowerBoundsGroups upperBoundsGroups", Tensor("i32")),
    rule("affine.parallel", "steps", List("i64")),
    rule("affine.parallel memref.atomic_rmw", "reductions kind", Numbered(KIND_NAMES, "i64")),

    rule("arith.cmpi llvm.icmp", "predicate", Numbered(INT_PREDICATES, "i64")),
    rule("arith.cmpf", "predicate", Numbered(FLOAT_PREDICATES, "i64")),
    rule("arith.* math.*", "roundingmode", Numbered(ROUNDING_MODES, "i32")),
    rule("arith.*", "overflowFlags", Named("#arith.overflow<")),
    rule("arith.* complex.* math.* vector.*", "fastmath", Named("#arith.fastmath<")),
    rule("index.cmp", "pred", Named("#index<cmp_predicate ")),

    rule("linalg.generic", "iterator_types", Named("#linalg.iterator_type<")),
    rule("linalg.*", "strides dilations", Tensor("i64")),

    rule("llvm.*", "function_type var_callee_type alias_type", LlvmFunction),
    rule("llvm.*", "overflowFlags", Omitted),
    rule("llvm.*", "fastmathFlags", Named("#llvm.fastmath<")),
    rule("llvm.*", "linkage", Named("#llvm.linkage<")),
    rule("llvm.*", "CConv", Named("#llvm.cconv<")),
    rule("llvm.*", "TailCallKind", Named("#llvm.tailcallkind<")),
    rule("llvm.*", "visibility_", Numbered(SYMBOL_VISIBILITIES, "i64")),
    rule("llvm.*", "ordering success_ordering failure_ordering", Numbered(memory::ORDERINGS, "i64")),
    rule("llvm.atomicrmw", "bin_op", Numbered(atomics::KINDS, "i64")),
    rule("llvm.comdat_selector", "comdat", Numbered(COMDAT_SELECTIONS, "i64")),
    rule("llvm.mlir.global_*", "priorities", List("i32")),
    rule("llvm.fcmp", "predicate", Numbered(arithmetic::FCMP_PREDICATES, "i64")),

    rule("memref.assume_alignment spirv.*", "alignment", I32),

    rule("spirv.*", "indices components branch_weights values", List("i32")),
    rule("spirv.*", "memory_access", Named("#spirv.memory_access<")),
    rule("spirv.*", "addressing_model", Named("#spirv.addressing_model<")),
    rule("spirv.*", "memory_model", Named("#spirv.memory_model<")),
    rule("spirv.*", "execution_model", Named("#spirv.execution_model<")),
    rule("spirv.*", "execution_mode", Named("#spirv.execution_mode<")),

    rule("vector.*", "kind", Named("#vector.kind<")),
    rule("vector.*", "iterator_types", Named("#vector.iterator_type<")),
    rule("vector.*", "punctuation", Named("#vector.punctuation<")),
    rule("vector.*", "offsets sizes strides", List("i64")),
    rule("vector.*", "reduction_dims mask_dim_sizes mask permutation", I64Array),
];

/// The entries of the op's dictionary. Other tools' tags are left out, as they may need those tools' dialects.
pub(super) fn attributes(op: OpRef<'_>) -> Vec<String> {
    let mut entries = Vec::new();
    let stated = op.data().attrs.0.iter().map(|(name, attr)| (&**name, attr.clone()));
    let implied = implied(op).into_iter().filter(|(name, _)| !op.has_attr(name));
    for (name, attr) in stated.chain(implied.map(|(name, attr)| (name as &str, attr))) {
        let name = modern_name(op, name);
        let is_ours = is_property(op.kind(), name) || [TYPE_ON_TENSORS, SCOPED_CLONE, CONSUMED].contains(&name);
        if is_ours && !says_nothing(name, &attr) {
            entries.extend(spell(op, name, &attr).map(|value| entry(name, &value)));
        }
    }
    entries
}

fn modern_name<'n>(op: OpRef<'_>, name: &'n str) -> &'n str {
    match name {
        "operand_segment_sizes" => "operandSegmentSizes",
        "lower_bound" => "lowerBoundMap",
        "upper_bound" => "upperBoundMap",
        "transp" => "permutation",
        "callee_type" => "var_callee_type",
        "type" if is_among(op, FUNCTIONS) => "function_type",
        "type" if op.name() == "llvm.mlir.global" => "global_type",
        _ => name,
    }
}

fn is_among(op: OpRef<'_>, patterns: &str) -> bool {
    patterns.split_ascii_whitespace().any(|pattern| matches(pattern, op.name()))
}

/// The parser gives every argument a dictionary, and every switch a list.
fn says_nothing(name: &str, attr: &Attr) -> bool {
    let is_empty = |item: &Attr| matches!(item, Attr::Dictionary(entries) if entries.0.is_empty());
    let is_list = matches!(name, "arg_attrs" | "res_attrs" | "case_values");
    is_list && attr.as_array().is_some_and(|items| items.iter().all(is_empty))
}

/// What the generic form has to state, and the custom form does not.
fn implied(op: OpRef<'_>) -> Vec<(&'static str, Attr)> {
    let operands = op.data().operands.len() as i64;
    let segments = |sizes: &[i64]| ("operandSegmentSizes", Attr::ints(sizes.iter().copied()));
    let no_bundles = ("op_bundle_sizes", Attr::ints([]));
    let default = |name, enumeration, case| vec![(name, Attr::dialect(enumeration, case))];
    match op.name() {
        "affine.for" => {
            let inputs = |name| op.map_attr(name).map_or(0, |map| map.inputs() as i64);
            let lower = inputs("lowerBoundMap") + inputs("lower_bound");
            let carried = op.data().results.len() as i64;
            vec![segments(&[lower, operands - lower - carried, carried])]
        }
        "linalg.elementwise" => {
            let maps = Structure::of(op).into_iter().flat_map(|structure| structure.maps);
            vec![("indexing_maps", Attr::Array(maps.map(Attr::map).collect()))]
        }
        "linalg.fill" | "linalg.copy" => vec![segments(&[1, 1])],
        "llvm.call" | "llvm.call_intrinsic" => vec![segments(&[operands, 0]), no_bundles],
        "llvm.intr.assume" => vec![no_bundles],
        "llvm.intr.invariant.start" | "llvm.intr.invariant.end" => vec![("size", Attr::i64(-1))],
        "llvm.mlir.global_ctors" | "llvm.mlir.global_dtors" => {
            let count = op.ints_attr("priorities").map_or(0, |priorities| priorities.len());
            vec![("data", Attr::Array(vec![Attr::dialect("llvm.zero", ""); count].into()))]
        }
        "llvm.mlir.global" | "llvm.mlir.alias" => default("linkage", "llvm.linkage", "external"),
        "spirv.func" => default("function_control", "spirv.function_control", "None"),
        "spirv.mlir.loop" => default("loop_control", "spirv.loop_control", "None"),
        "spirv.mlir.selection" => default("selection_control", "spirv.selection_control", "None"),
        "spirv.Variable" => default("storage_class", "spirv.storage_class", "Function"),
        "vector.transfer_read" | "vector.transfer_write" => {
            let dims = op.map_attr("permutation_map").map_or(0, |map| map.results.len());
            vec![("in_bounds", Attr::Array(vec![Attr::bool(false); dims].into()))]
        }
        _ => Vec::new(),
    }
}

fn spell(op: OpRef<'_>, name: &str, attr: &Attr) -> Option<String> {
    let applies = |rule: &&Rule| rule.names.split_ascii_whitespace().any(|word| word == name) && is_among(op, rule.ops);
    match RULES.iter().find(applies).map(|rule| rule.spelling) {
        Some(Omitted) => None,
        spelling => {
            spelling.and_then(|spelling| spelled(op, spelling, attr)).or_else(|| literal(attr, op.module.source))
        }
    }
}

/// `None` if the value is of another form, which is then printed as it is.
fn spelled(op: OpRef<'_>, spelling: Spelling, attr: &Attr) -> Option<String> {
    let each = |items: &[Attr]| items.iter().map(|item| spelled(op, spelling, item)).collect::<Option<Vec<_>>>();
    Some(match spelling {
        Named(_) | Numbered(..) if let Some(items) = attr.as_array() => format!("[{}]", join(each(items)?)),
        Named(start) => format!("{start}{}>", attr.as_case()?),
        Numbered(cases, ty) => format!("{} : {ty}", attr.case_among(cases)?),
        I32 => format!("{} : i32", attr.as_int()?),
        I32Array => dense_array("i32", &attr.as_ints()?),
        I64Array => dense_array("i64", &attr.as_ints()?),
        List(ty) => format!("[{}]", join(attr.as_ints()?.iter().map(|value| format!("{value} : {ty}")))),
        Tensor(ty) => {
            let values = attr.as_ints()?;
            format!("dense<[{}]> : tensor<{}x{ty}>", join(&values), values.len())
        }
        CaseValues => {
            let ty = op.operand(0).ok()?.ty();
            let value =
                |case: &Attr| if let Attr::Int(value, _) = case { Some(number(*value as u128, ty)) } else { None };
            let values: Vec<_> = attr.as_array()?.iter().map(value).collect::<Option<_>>()?;
            format!("dense<[{}]> : vector<{}x{ty}>", join(&values), values.len())
        }
        LlvmFunction => {
            let Type::Function(ty) = attr.as_type()? else { return None };
            llvm_function(ty)
        }
        DataLayout => {
            let setting = |pair: &Attr| {
                let [key, value] = pair.as_array()? else { return None };
                Some(format!("{} = {}", literal(key, op.module.source)?, literal(value, op.module.source)?))
            };
            format!("#dlti.dl_spec<{}>", join(attr.as_array()?.iter().filter_map(setting)))
        }
        Omitted => return None,
    })
}

fn llvm_function(ty: &FunctionType) -> String {
    let result = ty.results.first().map_or("void".into(), Type::to_string);
    let inputs = ty.inputs.iter().map(Type::to_string).chain(ty.variadic.then(|| "...".into()));
    format!("!llvm.func<{result} ({})>", join(inputs))
}
