//! The op table: how each op parses, verifies, bufferizes and lowers.

mod affine;
mod algorithms;
mod arith;
mod asserts;
mod attributes;
mod bufferization;
mod build;
mod builtin;
mod cf;
mod complex;
mod families;
mod func;
mod generic;
mod graph;
mod index;
mod linalg;
mod linalg_ext;
mod llvm;
mod math;
mod memref;
mod ml_program;
mod omp;
mod reassociation;
mod scf;
mod slices;
mod spirv;
mod stablehlo;
mod tensor;
mod tosa;
mod ub;
mod unknown;
mod vector;
mod verifier;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

pub(crate) use asserts::{assert_lookups, assert_sizes};
pub(crate) use attributes::fit_target;
pub(crate) use generic::{print, respell};
pub(crate) use scf::parallel::keep_tensor_loops_in_sequence;
pub(crate) use stablehlo::prepare;
pub(crate) use verifier::verify;

use crate::bufferize::{self, BecomesFn, OnTensors};
use crate::diagnostics::{Place, Result};
use crate::ir::{OpKind, OpRef};
use crate::lower::{Lower, LowerFn};
use crate::syntax::{Grammar, OpSyntax, ParseFn};

/// Each dialect's tables, one for each file of it.
const DIALECTS: &[&[&[OpDef]]] = &[
    affine::TABLES,
    arith::TABLES,
    &[bufferization::OPS],
    &[builtin::OPS],
    &[cf::OPS],
    complex::TABLES,
    &[func::OPS],
    &[index::OPS],
    linalg::TABLES,
    &[linalg_ext::IREE],
    &[linalg_ext::TM_TENSOR],
    llvm::TABLES,
    math::TABLES,
    memref::TABLES,
    &[ml_program::OPS],
    &[omp::OPS],
    scf::TABLES,
    spirv::TABLES,
    stablehlo::TABLES,
    tensor::TABLES,
    &[tosa::OPS],
    &[ub::OPS],
    vector::TABLES,
];

/// One op. A row sets what differs from an op with no regions that may stand anywhere in a block.
#[derive(Clone, Copy)]
struct OpDef {
    name: &'static str,
    former_names: &'static [&'static str],
    parse: ParseFn,
    /// Runs after that of the ops around it. It checks all that `lower` relies on, but for
    /// dominance, the number of regions and the place of terminators, which hold for every op.
    verify: VerifyFn,
    on_tensors: OnTensors,
    lower: Lower,
    /// `None` if it varies.
    regions: Option<usize>,
    position: Position,
    /// Its regions see no value from outside.
    isolated: bool,
    /// Its blocks need no terminator.
    open_ended: bool,
}

type VerifyFn = fn(OpRef<'_>) -> Result<()>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Position {
    Inside,
    Last,
    /// A terminator that once was none.
    Anywhere,
}

impl OpDef {
    const fn new(name: &'static str, parse: ParseFn, verify: VerifyFn, lower: Lower) -> Self {
        let position = if matches!(lower, Lower::Jump(_)) { Position::Last } else { Position::Inside };
        Self {
            name,
            former_names: &[],
            parse,
            verify,
            on_tensors: OnTensors::Reads,
            lower,
            regions: Some(0),
            position,
            isolated: false,
            open_ended: false,
        }
    }

    const fn custom(name: &'static str, parse: ParseFn, verify: VerifyFn, lower: LowerFn) -> Self {
        Self::new(name, parse, verify, Lower::Custom(lower))
    }

    /// An op that simpler ones replace before bufferization.
    const fn expanded(name: &'static str, parse: ParseFn, verify: VerifyFn, expand: BecomesFn) -> Self {
        Self::custom(name, parse, verify, |_, op| Err(op.unsupported(format!("`{}` outside a function", op.name()))))
            .on_tensors(OnTensors::Becomes(expand))
    }

    /// A terminator that only hands its operands to the op around it.
    const fn terminator(name: &'static str, verify: VerifyFn) -> Self {
        Self::new(name, families::parse_terminator, verify, Lower::Nothing).at(Position::Last)
    }

    const fn formerly(self, former_names: &'static [&'static str]) -> Self {
        Self { former_names, ..self }
    }

    const fn on_tensors(self, on_tensors: OnTensors) -> Self {
        Self { on_tensors, ..self }
    }

    const fn regions(self, count: usize) -> Self {
        Self { regions: Some(count), ..self }
    }

    const fn any_regions(self) -> Self {
        Self { regions: None, ..self }
    }

    const fn at(self, position: Position) -> Self {
        Self { position, ..self }
    }

    const fn isolated(self) -> Self {
        Self { isolated: true, ..self }
    }

    const fn open_ended(self) -> Self {
        Self { open_ended: true, ..self }
    }
}

struct Table {
    rows: Vec<&'static OpDef>,
    by_name: FxHashMap<&'static str, OpKind>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let rows: Vec<_> = DIALECTS.iter().copied().flatten().copied().flatten().collect();
    let names = |(number, row): (usize, &&'static OpDef)| {
        std::iter::once(&row.name).chain(row.former_names).map(move |&name| (name, OpKind(number as u16)))
    };
    Table { by_name: rows.iter().enumerate().flat_map(names).collect(), rows }
});

fn definition(kind: OpKind) -> &'static OpDef {
    TABLE.rows[usize::from(kind.0)]
}

fn is_compiled_dialect(name: &str) -> bool {
    DIALECTS.iter().any(|tables| tables[0][0].name.split('.').next() == Some(name))
}

pub(crate) fn op_names() -> impl Iterator<Item = &'static str> {
    let mut names: Vec<_> = TABLE.rows.iter().map(|row| row.name).collect();
    names.sort_unstable();
    names.into_iter()
}

pub(crate) const GRAMMAR: Grammar = Grammar { syntax_of, kind_of };
pub(crate) const BUFFERIZING: bufferize::Table =
    bufferize::Table { kind_of, on_tensors, rewrite_graph: graph::rewrite, verify_after: verifier::verify_after };

fn kind_of(name: &str) -> OpKind {
    TABLE.by_name[name]
}

/// An op of arith or math works element by element, unless its row says otherwise.
fn on_tensors(kind: OpKind) -> OnTensors {
    match definition(kind) {
        OpDef { name, on_tensors: OnTensors::Reads, .. } if name.starts_with("arith.") || name.starts_with("math.") => {
            OnTensors::Expands(tensor::expansions::elementwise)
        }
        row => row.on_tensors,
    }
}

pub(crate) fn lowering(kind: OpKind) -> Lower {
    definition(kind).lower
}

fn syntax_of(name: &str, place: Place) -> Result<OpSyntax> {
    let kind = TABLE.by_name.get(name).copied().or_else(|| in_former_dialect(name));
    let kind = kind.ok_or_else(|| unknown::refusal(name, place))?;
    let &OpDef { name, parse, isolated, position, .. } = definition(kind);
    let terminator = position != Position::Inside;
    Ok(OpSyntax { kind, name, parse, isolated, terminator, is_property: attributes::is_property })
}

/// The standard dialect, whose ops needed no prefix, was split into several; `spv` became `spirv`.
fn in_former_dialect(name: &str) -> Option<OpKind> {
    let (heirs, bare): (&[_], _) = match name.split_once('.') {
        Some(("spv", bare)) => return TABLE.by_name.get(&*format!("spirv.{}", bare.replace("GLSL.", "GL."))).copied(),
        Some((dialect, _)) if dialect != "std" => return None,
        split => (&["builtin", "arith", "func", "memref", "cf", "math"], split.map_or(name, |(_, bare)| bare)),
    };
    let mut names = std::iter::once(bare.to_string()).chain(heirs.iter().map(|heir| format!("{heir}.{bare}")));
    names.find_map(|name| TABLE.by_name.get(&*name).copied())
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::syntax;

    #[test]
    fn every_op_is_in_some_run_test() {
        let mut unused: BTreeSet<_> = op_names().collect();
        let paths = walkdir::WalkDir::new("tests/run").into_iter().map(|entry| entry.unwrap().into_path());
        for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "mlir")) {
            let source = std::fs::read(&path).unwrap();
            for chunk in syntax::chunks(&source) {
                let Ok(module) = syntax::parse(&source, chunk, GRAMMAR) else { panic!("{}", path.display()) };
                module.ops.keys().for_each(|op| _ = unused.remove(module.op(op).name()));
            }
        }
        assert!(unused.is_empty(), "no test in tests/run has {unused:?}");
    }
}
