//! A bufferized module as MLIR 22 would have it, for `--emit ir` and for the verifier.
//!
//! Lowering takes tensor ops whose tensors have become memrefs, and attributes in whatever spelling the source had.
//! Other tools take neither, so `memrefs` and `loops` respell those ops, and `attributes` those attributes.

mod attributes;
mod literals;
mod loops;
mod memrefs;
mod print;

use rustc_hash::FxHashSet;

pub(crate) use print::print;

use super::{kind_of, verifier};
use crate::diagnostics::{Place, Result};
use crate::ir::{BlockId, Builder, Module, OpId, OpRef};

/// Leaves no op of a tensor in a bufferized module. It then means the same, but is not for lowering.
pub(crate) fn respell(module: &mut Module<'_>) -> Result<()> {
    let top = module.top.clone();
    let mut b = Builder::new(module, kind_of, Place::default());
    top.iter().try_for_each(|&op| respell_inside(&mut b, op))?;
    b.module.ops.keys().for_each(|op| b.update_operands(op));
    module.layout_spellings.clear();
    verifier::verify_after(module, "bufferization")
}

fn respell_inside(b: &mut Builder, op: OpId) -> Result<()> {
    for region in b.module.ops[op].regions.clone() {
        b.module.regions[region].blocks.clone().into_iter().try_for_each(|block| respell_block(b, block))?;
    }
    Ok(())
}

/// The ops that a respelling adds are respelled in turn.
fn respell_block(b: &mut Builder, block: BlockId) -> Result<()> {
    let mut waiting: Vec<_> = b.module.blocks[block].ops.iter().rev().copied().collect();
    let mut ops = Vec::new();
    // A respelling may add the op itself again.
    let mut done = FxHashSet::default();
    while let Some(op) = waiting.pop() {
        b.module.ops[op].parent = Some(block);
        b.place = b.module.ops[op].place;
        if let Some(respell) = respelling(b.op(op)).filter(|_| done.insert(op)) {
            respell(b, op)?;
            waiting.extend(b.added.drain(..).rev());
        } else {
            respell_inside(b, op)?;
            ops.push(op);
        }
    }
    b.set_ops(block, ops);
    Ok(())
}

/// Adds the ops that take the place of one.
type Respelling = fn(&mut Builder, OpId) -> Result<()>;

fn respelling(op: OpRef<'_>) -> Option<Respelling> {
    Some(match op.name() {
        "tensor.dim" => |b, op| rename(b, op, "memref.dim"),
        "tensor.rank" => |b, op| rename(b, op, "memref.rank"),
        "tensor.extract" => |b, op| rename(b, op, "memref.load"),
        "tensor.insert" => |b, op| rename(b, op, "memref.store"),
        "tensor.reshape" => |b, op| rename(b, op, "memref.reshape"),
        "tensor.bitcast" => |b, op| rename(b, op, "builtin.unrealized_conversion_cast"),
        "tensor.cast" | "bufferization.to_buffer" => memrefs::cast,
        "tensor.empty" => |b, op| memrefs::allocate(b, op, &b.module.ops[op].operands.clone()).map(drop),
        "tensor.extract_slice" => memrefs::extract_slice,
        "tensor.insert_slice" => memrefs::insert_slice,
        "tensor.expand_shape" | "tensor.collapse_shape" => memrefs::regroup,
        "tensor.splat" => loops::splat,
        "tensor.from_elements" => loops::from_elements,
        "tensor.generate" => loops::generate,
        "tensor.pad" => loops::pad,
        "tensor.concat" => loops::concat,
        "tensor.gather" => loops::gather,
        "tensor.scatter" => loops::scatter,
        "linalg.pack" => loops::pack,
        "linalg.unpack" => loops::unpack,
        "bufferization.alloc_tensor" => memrefs::alloc_tensor,
        "bufferization.dealloc_tensor" => |_, _| Ok(()),
        // The parser has not kept their metadata in a form that can be printed.
        "llvm.intr.dbg.declare" | "llvm.intr.dbg.value" | "llvm.intr.dbg.label" => |_, _| Ok(()),
        "llvm.intr.experimental.noalias.scope.decl" | "llvm.module_flags" => |_, _| Ok(()),
        "bufferization.to_tensor" => |b, op| memrefs::clone(b, op, b.module.ops[op].operands[0]),
        "bufferization.materialize_in_destination" => |b, op| {
            b.perform("memref.copy", &b.module.ops[op].operands.clone(), []);
            Ok(())
        },
        "ml_program.global_load" | "ml_program.global_load_const" => memrefs::global_load,
        "ml_program.global_store" => memrefs::global_store,
        "func.call" | "func.call_indirect" | "memref.store" => memrefs::convert_operands,
        "memref.alloc" | "memref.alloca" => memrefs::apply_layout_map,
        _ => return None,
    })
}

fn rename(b: &mut Builder, op: OpId, name: &'static str) -> Result<()> {
    b.rename(op, name);
    b.add(op);
    Ok(())
}
