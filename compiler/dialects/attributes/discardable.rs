//! The attributes with a dialect's prefix, which go on ops of any dialect.

use super::{Rule, checked, harmless, obeyed, refused};
use crate::diagnostics::Result;
use crate::ir::{Attr, OpRef};

#[rustfmt::skip]
pub(super) const ON_OPS: &[Rule] = &[
    obeyed("builtin.module spirv.module", "dlti.dl_spec llvm.data_layout llvm.target_triple llvm.target"),
    refused("builtin.module", "llvm.module_asm llvm.dependent_libraries llvm.module.flags"),
    harmless("builtin.module", "llvm.ident llvm.commandline"),
    harmless("*", "dlti.map dlti.target_system_spec dlti.target_device_spec"),

    // Like upstream, we look for these only on functions.
    obeyed("*", "llvm.emit_c_interface llvm.bareptr func.varargs"),
    obeyed("func.func llvm.func llvm.mlir.global memref.global ml_program.global",
        "llvm.linkage llvm.visibility_ llvm.comdat llvm.section llvm.alignment"),
    harmless("*", "llvm.readnone llvm.dso_local llvm.unnamed_addr llvm.loop llvm.loop_annotation llvm.mmra"),

    // We free no buffer that the source allocates as a memref.
    harmless("*", "bufferization.manual_deallocation bufferization.escape"),
    harmless("linalg.*", "linalg.memoized_indexing_maps"),
    harmless("*", "spirv.target_env spirv.entry_point_abi"),
    harmless("*", "tosa.description tosa.fbs_version tosa.target_env"),
];

/// For results too.
#[rustfmt::skip]
pub(super) const ON_ARGUMENTS: &[Rule] = &[
    obeyed("*", "llvm.signext llvm.zeroext llvm.byval llvm.sret llvm.align llvm.alignstack llvm.inreg
        llvm.nest llvm.inalloca llvm.preallocated"),
    harmless("*", "llvm.allocalign llvm.allocptr llvm.byref llvm.dereferenceable llvm.dereferenceable_or_null
        llvm.elementtype llvm.noalias llvm.nocapture llvm.nofree llvm.nonnull llvm.noundef llvm.range
        llvm.readnone llvm.readonly llvm.returned llvm.writeonly"),

    // Only `NAME_into` writes a tensor argument, and only if its caller asks.
    harmless("*", "bufferization.writable linalg.inplaceable"),
    checked("*", "bufferization.access", check_access),
    checked("*", "bufferization.buffer_layout linalg.buffer_layout", check_layout),

    harmless("*", "ml_program.identifier spirv.decoration spirv.interface_var_abi"),
];

fn has_body(function: OpRef<'_>) -> bool {
    function.regions().any(|region| region.entry().is_some())
}

/// A call passes a tensor's own buffer, where upstream would pass a copy to a function that writes.
fn check_access(op: OpRef<'_>, attr: &Attr) -> Result<()> {
    match attr.as_str() {
        Some("none" | "read") => Ok(()),
        Some("write" | "read-write") if has_body(op) => Ok(()),
        Some("write" | "read-write") => {
            Err(op.unsupported("a declared function whose `bufferization.access` writes a tensor. Pass a memref"))
        }
        _ => Err(op.invalid("needs none, read, write or read-write as a `bufferization.access`")),
    }
}

/// A tensor is passed row-major, which matters only where other code sees the function.
fn check_layout(op: OpRef<'_>, attr: &Attr) -> Result<()> {
    let is_row_major = attr.as_map().is_some_and(|map| map.is_identity());
    let is_private = op.attr("sym_visibility").and_then(Attr::as_str) == Some("private");
    if is_row_major || is_private && has_body(op) {
        return Ok(());
    }
    Err(op.unsupported("a `bufferization.buffer_layout` that is not the identity. Pass a memref of that layout"))
}
