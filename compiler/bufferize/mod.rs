//! Tensors to buffers, from `ir` to `ir`.
//!
//! Every tensor becomes a memref. An op stays where it is, and lowers on views like any other; this
//! stage decides which buffer it writes, and adds the copies and the frees. One walk finds the last
//! reads of each tensor (`uses`). A second, in program order, puts each tensor in a *storage*, and
//! writes a storage in place if no tensor in it is read any more (`storage`).
//!
//! Each block argument, carried value and result owns its buffer, unless it is known to be one from
//! outside. An edge moves a dead owned buffer and copies any other, so nothing is decided at run time.
//!
//! The program's own memrefs are seen to first: those that an op has to write (`homes`), and those
//! that tensors lend (`loans`).

mod dead_code;
mod donation;
mod effect;
mod expand;
mod graph;
mod homes;
mod loans;
mod ops;
mod regions;
mod snapshots;
mod storage;
#[cfg(all(test, target_os = "linux"))]
mod tests;
mod uses;

use std::sync::Arc;

use rustc_hash::FxHashSet;

pub(crate) use effect::{Cells, Destination, Effect, Slice};

use crate::diagnostics::{Place, Result};
use crate::ir::{
    Attr, Builder, CONSUMED, FunctionType, KindOf, Module, OpId, OpKind, OpRef, TYPE_ON_TENSORS, Type, ValueId,
};
use loans::Loans;
use storage::Rewriter;
use uses::Uses;

/// With `writable` it copies into a memref of the program's. Without, it copies between buffers that cannot overlap.
const MATERIALIZE: &str = "bufferization.materialize_in_destination";

/// How one kind of op bufferizes.
#[derive(Clone, Copy)]
pub(crate) enum OnTensors {
    /// It reads its tensor operands and gives no tensor. Its regions may run any number of times.
    Reads,
    Has(fn(OpRef<'_>) -> Result<Effect>),
    /// It adds the ops that take its place, unless it has results and neither takes nor gives a tensor.
    /// Those are expanded in turn, and then their regions. That of a global changes the op where it stands.
    Expands(fn(&mut Builder<'_, '_>, OpId) -> Result<()>),
    /// The same, and gives the values that stand for its results.
    Becomes(BecomesFn),
}

pub(crate) type BecomesFn = fn(&mut Builder<'_, '_>, OpId) -> Result<Vec<ValueId>>;

#[derive(Clone, Copy)]
pub(crate) struct Table {
    pub kind_of: KindOf,
    pub on_tensors: fn(OpKind) -> OnTensors,
    /// Fuses and lays out the structured ops of a function. It leaves what stands for their results in `substitutes`.
    pub rewrite_graph: fn(&mut Builder<'_, '_>, OpId, Rewriting) -> Result<()>,
    /// Checks the module after the rewrite that it names, in debug builds.
    pub verify_after: fn(&mut Module<'_>, &str) -> Result<()>,
}

/// What the rewrites of the graph of tensors may do.
#[derive(Clone, Copy)]
pub(crate) struct Rewriting {
    pub fast_math: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Settings {
    /// Without it every write goes to a copy, for tests to compare with.
    pub in_place: bool,
    pub rewriting: Option<Rewriting>,
    /// Whether public functions may consume the tensors that are donated to them.
    pub donates: bool,
}

/// Rewrites a verified module.
pub(crate) fn bufferize(module: &mut Module<'_>, table: Table, settings: Settings) -> Result<()> {
    let Settings { in_place, rewriting, donates } = settings;
    let mut members = Vec::new();
    module.top_ops().for_each(|op| collect_members(op, &mut members));
    let has_bodies = module.values.values().any(|value| mentions_tensor(&value.ty))
        || module.ops.keys().any(|op| expands_on_memrefs(module.op(op), table))
        || module.ops.values().any(|op| matches!((table.on_tensors)(op.kind), OnTensors::Becomes(_)));
    let is_snapshot = |op: OpRef<'_>| op.name().ends_with(".to_tensor") && !op.has_attr("restrict");
    if module.ops.keys().any(|op| is_snapshot(module.op(op))) {
        members.iter().try_for_each(|&member| snapshots::refuse_stale(module.op(member), table))?;
    }
    let mut b = Builder::new(module, table.kind_of, Place::default());
    let functions: Vec<_> = members.iter().copied().filter(|&member| b.op(member).is_function()).collect();
    let mut with_tensors = FxHashSet::default();
    for &function in &functions {
        if has_bodies && expand::expand(&mut b, table, function)? {
            with_tensors.insert(function);
        }
    }
    (table.verify_after)(b.module, "expansion")?;
    // The rewrites give ops other destinations, which would cut the way from a home to its write.
    if let Some(rewriting) = rewriting.filter(|_| !with_tensors.is_empty() && !homes::may_write_homes(b.module)) {
        for &function in functions.iter().filter(|function| with_tensors.contains(function)) {
            let first_new = b.module.ops.next_key();
            (table.rewrite_graph)(&mut b, function, rewriting)?;
            expand::settle(&mut b, function, first_new);
        }
        (table.verify_after)(b.module, "rewriting the graph")?;
    }
    homes::write_homes(&mut b, &functions, table)?;
    let loans = Loans::of(b.module, &functions);
    for member in members {
        let op = b.op(member);
        if op.is_function() {
            if with_tensors.contains(&member) {
                let uses = Uses::new(op, table, &loans, in_place)?;
                let consumed = if donates { donation::consumed_arguments(op, &uses) } else { Vec::new() };
                Rewriter::new(&mut b, &uses, &loans, in_place).function(member, &consumed)?;
                if !consumed.is_empty() {
                    b.module.ops[member].attrs.set(CONSUMED, Attr::ints(consumed.iter().map(|&number| number as i64)));
                }
            }
            change_signature(b.module, member)?;
        } else if let OnTensors::Expands(expand) = (table.on_tensors)(op.kind())
            && op.name().ends_with(".global")
        {
            expand(&mut b, member)?;
        }
    }
    Ok(())
}

/// Such an op may bring the first tensors into a module.
fn expands_on_memrefs(op: OpRef<'_>, table: Table) -> bool {
    op.data().results.is_empty()
        && op.data().operands.iter().any(|&operand| op.module.values[operand].ty.is_memref())
        && matches!((table.on_tensors)(op.kind()), OnTensors::Expands(_))
}

fn collect_members(op: OpRef<'_>, found: &mut Vec<OpId>) {
    if op.is_module() {
        let members = op.regions().flat_map(|region| region.blocks()).flat_map(|block| block.ops());
        members.for_each(|op| collect_members(op, found));
    } else {
        found.push(op.id);
    }
}

fn change_signature(module: &mut Module<'_>, id: OpId) -> Result<()> {
    let function = module.op(id);
    let ty = function.function_type()?;
    if ty.inputs.iter().chain(&ty.results).any(mentions_tensor) {
        ty.inputs.iter().chain(&ty.results).try_for_each(|ty| refuse_sparse(function, ty))?;
        let (before, after) = (Type::Function(Arc::new(ty.clone())), signature_on_buffers(ty));
        module.ops[id].attrs.set("function_type", Attr::Type(after));
        module.ops[id].attrs.set(TYPE_ON_TENSORS, Attr::Type(before));
    }
    Ok(())
}

fn signature_on_buffers(ty: &FunctionType) -> Type {
    let [inputs, results] = [&ty.inputs, &ty.results].map(|types| types.iter().map(on_buffers).collect());
    Type::Function(Arc::new(FunctionType { inputs, results, variadic: ty.variadic }))
}

/// The type with a row-major memref for each tensor.
pub(crate) fn on_buffers(ty: &Type) -> Type {
    match ty {
        Type::Function(function) => signature_on_buffers(function),
        _ if ty.is_tensor() => Cells::RowMajor.memref_like(ty),
        _ => ty.clone(),
    }
}

fn mentions_tensor(ty: &Type) -> bool {
    ty.is_tensor() || matches!(ty, Type::Function(_)) && ty.contains(&mut Type::is_tensor)
}

/// No other encoding says anything about a tensor's buffer.
fn refuse_sparse(op: OpRef<'_>, ty: &Type) -> Result<()> {
    match ty {
        Type::Tensor(tensor) if matches!(&tensor.encoding, Some(Attr::Dialect(attr)) if attr.name.starts_with("sparse_tensor")) => {
            Err(op.unsupported(format!("a sparse tensor. Lower it first: {}", crate::recipes::SPARSE)))
        }
        _ => Ok(()),
    }
}
