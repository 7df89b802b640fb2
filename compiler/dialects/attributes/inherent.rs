//! The attributes that each op's definition names, in MLIR 24 and before it.

use super::{Rule, checked, harmless, obeyed, refused};
use crate::diagnostics::Result;
use crate::ir::{Attr, OpRef, Type};

/// Upstream copies the attributes of the first of each pair to the second, which it lowers to.
const FUNCTIONS: &str = "func.func llvm.func";
const CALLS: &str = "func.call func.call_indirect llvm.call";

/// Of functions and of calls. Until MLIR 22 these were in `passthrough`.
const HINTS: &str = "allocsize cold hot minsize optsize modular_format nobuiltins nocallback noduplicate noreturn
    uniform_work_group_size";
const DEMANDS: &str = "default_func_attrs no_caller_saved_registers returns_twice save_reg_params trap_func_name
    zero_call_used_regs";

const LLVM_ACCESSES: &str = "llvm.load llvm.store llvm.atomicrmw llvm.cmpxchg";

#[rustfmt::skip]
pub(super) const RULES: &[Rule] = &[
    obeyed("*", "operandSegmentSizes operand_segment_sizes"),

    obeyed("affine.apply affine.min affine.max affine.load affine.store affine.vector_* affine.prefetch", "map"),
    obeyed("affine.delinearize_index affine.linearize_index", "static_basis"),
    obeyed("affine.dma_*", "src_map dst_map tag_map"),
    obeyed("affine.for", "lowerBoundMap upperBoundMap step lower_bound upper_bound"),
    obeyed("affine.if", "condition"),
    obeyed("affine.parallel", "reductions lowerBoundsMap lowerBoundsGroups upperBoundsMap upperBoundsGroups steps"),
    harmless("affine.load affine.store affine.vector_*", "alignment"),
    harmless("affine.linearize_index", "disjoint"),
    harmless("affine.prefetch memref.prefetch", "isWrite localityHint isDataCache"),

    obeyed("arith.* complex.* math.* vector.contract vector.reduction vector.multi_reduction", "fastmath"),
    obeyed("arith.cmpf arith.cmpi", "predicate"),
    obeyed("arith.constant complex.constant", "value"),
    obeyed("arith.addf arith.subf arith.mulf arith.divf math.fma arith.convertf arith.truncf arith.scaling_truncf",
        "roundingmode"),
    harmless("arith.*", "overflowFlags isExact nonNeg"),

    obeyed("bufferization.materialize_in_destination bufferization.to_tensor", "restrict writable"),
    obeyed("bufferization.to_buffer", "read_only"),
    harmless("bufferization.alloc_tensor", "memory_space"),

    obeyed("builtin.module", "sym_name"),
    harmless("builtin.module", "sym_visibility"),
    checked("builtin.module func.func", "dlti", check_description),

    obeyed("cf.assert", "msg"),
    obeyed("cf.switch llvm.switch", "case_values case_operand_segments"),
    harmless("cf.cond_br llvm.cond_br llvm.switch llvm.call spirv.BranchConditional", "branch_weights"),

    obeyed("func.constant", "value"),
    obeyed(FUNCTIONS, "sym_name sym_visibility function_type type arg_attrs res_attrs"),
    obeyed(FUNCTIONS, "linkage visibility_ comdat section alignment CConv target_cpu target_features"),
    harmless(FUNCTIONS, "dso_local unnamed_addr personality uwtable_kind frame_pointer function_entry_count
        convergent memory memory_effects no_unwind will_return no_inline always_inline inline_hint optimize_none
        tune_cpu prefer_vector_width reciprocal_estimates fp_contract unsafe_fp_math approx_func_fp_math
        no_infs_fp_math no_nans_fp_math no_signed_zeros_fp_math denormal_fp_math denormal_fp_math_f32
        vec_type_hint work_group_size_hint reqd_work_group_size intel_reqd_sub_group_size"),
    harmless(FUNCTIONS, "denormal_fpenv disable_tail_calls function_metadata use_sample_profile
        sample_profile_suffix_elision_policy"),
    harmless(FUNCTIONS, HINTS),
    refused(FUNCTIONS, DEMANDS),
    checked(FUNCTIONS, "passthrough", check_passthrough),
    checked(FUNCTIONS, "vscale_range", check_vscale),
    refused(FUNCTIONS, "garbageCollector instrument_function_entry instrument_function_exit
        arm_streaming arm_locally_streaming arm_streaming_compatible
        arm_new_za arm_in_za arm_out_za arm_inout_za arm_preserves_za"),
    obeyed(CALLS, "callee var_callee_type callee_type arg_attrs res_attrs CConv TailCallKind
        op_bundle_sizes op_bundle_tags"),
    harmless(CALLS, HINTS),
    harmless(CALLS, "builtin nobuiltin"),
    refused(CALLS, DEMANDS),
    checked(CALLS, "passthrough", check_passthrough),
    harmless(CALLS, "convergent memory_effects no_unwind will_return no_inline always_inline inline_hint"),

    obeyed("index.constant index.bool.constant", "value"),
    obeyed("index.cmp", "pred"),

    obeyed("iree_linalg_ext.attention", "indexing_maps"),
    obeyed("iree_linalg_ext.index", "dim"),
    obeyed("iree_linalg_ext.scan tm_tensor.scan", "dimension inclusive"),
    obeyed("iree_linalg_ext.scatter tm_tensor.scatter", "dimension_map"),
    obeyed("iree_linalg_ext.sort iree_linalg_ext.topk tm_tensor.sort tm_tensor.topk", "dimension"),
    obeyed("tm_tensor.attention", "scale"),
    harmless("iree_linalg_ext.attention", "decomposition_config"),
    harmless("iree_linalg_ext.scatter tm_tensor.scatter", "unique_indices"),
    harmless("iree_linalg_ext.sort", "is_stable"),

    obeyed("linalg.generic", "indexing_maps iterator_types"),
    // Upstream's loops ignore `library_call` too.
    harmless("linalg.generic", "doc library_call"),
    obeyed("linalg.contract linalg.scaled_contract linalg.matmul* linalg.batch_matmul*", "indexing_maps cast"),
    obeyed("linalg.batch_reduce_matmul", "indexing_maps"),
    // Upstream's casts are signed whatever this says.
    harmless("linalg.batch_reduce_matmul", "cast"),
    obeyed("linalg.conv_* linalg.depthwise_conv_* linalg.pooling_*", "strides dilations"),
    obeyed("linalg.broadcast linalg.reduce", "dimensions"),
    obeyed("linalg.copy", "cast inputPermutation outputPermutation"),
    obeyed("linalg.elementwise", "kind indexing_maps"),
    obeyed("linalg.elemwise_*", "fun cast"),
    obeyed("linalg.index", "dim"),
    obeyed("linalg.pack linalg.unpack", "outer_dims_perm inner_dims_pos static_inner_tiles"),
    obeyed("linalg.softmax", "dimension"),
    obeyed("linalg.transpose", "permutation"),

    obeyed("llvm.*", "fastmathFlags"),
    harmless("llvm.*", "overflowFlags isExact isDisjoint nonNeg access_groups alias_scopes noalias_scopes tbaa"),
    obeyed("llvm.icmp llvm.fcmp", "predicate"),
    obeyed("llvm.extractvalue llvm.insertvalue", "position"),
    obeyed("llvm.shufflevector", "mask"),
    obeyed("llvm.getelementptr", "rawConstantIndices structIndices elem_type"),
    harmless("llvm.getelementptr", "noWrapFlags inbounds inrange"),
    obeyed("llvm.alloca", "alignment elem_type"),
    harmless("llvm.alloca", "inalloca"),
    obeyed(LLVM_ACCESSES, "volatile_"),
    obeyed("llvm.load llvm.store llvm.atomicrmw llvm.fence", "ordering"),
    obeyed("llvm.atomicrmw", "bin_op"),
    obeyed("llvm.cmpxchg", "success_ordering failure_ordering"),
    // No access relies on its alignment, and the whole system is the widest scope.
    harmless(LLVM_ACCESSES, "alignment syncscope"),
    harmless("llvm.fence", "syncscope"),
    harmless("llvm.cmpxchg", "weak"),
    harmless("llvm.atomicrmw", "ignore_denormal_mode"),
    harmless("llvm.load", "noundef range"),
    harmless("llvm.load llvm.store", "nontemporal invariant invariantGroup"),
    harmless("llvm.load llvm.inttoptr", "dereferenceable"),
    harmless("llvm.br llvm.cond_br", "loop_annotation"),
    obeyed("llvm.comdat llvm.comdat_selector", "sym_name"),
    obeyed("llvm.comdat_selector", "comdat"),
    obeyed("llvm.mlir.addressof", "global_name"),
    obeyed("llvm.mlir.constant", "value"),
    obeyed("llvm.mlir.global", "sym_name global_type type value constant alignment
        linkage visibility_ comdat section thread_local_ tls_mode externally_initialized"),
    harmless("llvm.mlir.global", "addr_space dso_local unnamed_addr dbg_expr dbg_exprs"),
    harmless("llvm.mlir.global llvm.comdat llvm.comdat_selector", "sym_visibility"),
    refused("llvm.mlir.global", "target_specific_attrs absolute_symbol associated"),
    obeyed("llvm.mlir.alias", "sym_name alias_type linkage visibility_ thread_local_ tls_mode"),
    harmless("llvm.mlir.alias", "dso_local unnamed_addr sym_visibility"),
    obeyed("llvm.mlir.global_*", "ctors dtors priorities data"),
    // They are for LLVM's own linker, or ask for protections and marks that only its code has.
    harmless("llvm.module_flags", "flags"),
    obeyed("llvm.call_intrinsic", "intrin op_bundle_sizes op_bundle_tags"),
    harmless("llvm.call_intrinsic", "arg_attrs res_attrs"),
    harmless("llvm.intr.dbg.*", "varInfo locationExpr label"),
    harmless("llvm.intr.experimental.noalias.scope.decl", "scope"),
    harmless("llvm.intr.expect.with.probability", "prob"),
    harmless("llvm.intr.ubsantrap", "failureKind"),
    obeyed("llvm.intr.memcpy.inline llvm.intr.memset.inline", "len"),
    obeyed("llvm.intr.is.fpclass", "bit"),
    // Each is a call of libc, which no pass drops or moves.
    harmless("llvm.intr.mem*", "isVolatile"),
    harmless("llvm.intr.mem* llvm.intr.masked.*", "arg_attrs res_attrs"),
    harmless("llvm.intr.masked.*", "alignment nontemporal"),
    harmless("llvm.intr.abs", "is_int_min_poison"),
    harmless("llvm.intr.ctlz llvm.intr.cttz", "is_zero_poison"),
    harmless("llvm.intr.assume", "op_bundle_sizes op_bundle_tags"),
    harmless("llvm.intr.prefetch", "rw hint cache"),
    harmless("llvm.intr.lifetime.* llvm.intr.invariant.*", "size"),
    harmless("llvm.intr.vector.reduce.*", "reassoc"),

    obeyed("memref.alloc memref.alloca memref.realloc", "alignment"),
    obeyed("memref.atomic_rmw", "kind"),
    obeyed("memref.dim", "index"),
    obeyed("memref.get_global", "name"),
    obeyed("memref.global", "sym_name sym_visibility type initial_value constant alignment"),
    obeyed("memref.transpose", "permutation"),
    obeyed("memref.collapse_shape tensor.collapse_shape", "reassociation"),
    obeyed("memref.expand_shape tensor.expand_shape", "reassociation static_output_shape"),
    obeyed("memref.subview memref.reinterpret_cast tensor.extract_slice tensor.insert_slice tensor.parallel_insert_slice",
        "static_offsets static_sizes static_strides"),
    harmless("memref.load", "invariant"),
    harmless("memref.assume_alignment", "alignment"),
    harmless("memref.load memref.store vector.load vector.store", "alignment nontemporal"),

    obeyed("ml_program.global", "sym_name sym_visibility type is_mutable value"),
    obeyed("ml_program.global_*", "global"),

    obeyed("omp.declare_reduction", "sym_name type"),
    obeyed("omp.loop_nest", "collapse_num_loops loop_inclusive"),
    obeyed("omp.parallel omp.wsloop", "reduction_syms reduction_byref"),
    obeyed("omp.wsloop", "ordered"),
    harmless("omp.loop_nest", "tile_sizes"),
    harmless("omp.parallel", "proc_bind_kind private_needs_barrier"),
    harmless("omp.wsloop", "nowait order order_mod schedule_kind schedule_mod schedule_simd private_needs_barrier"),
    refused("omp.declare_reduction", "byref_element_type"),
    refused("omp.parallel omp.wsloop", "private_syms reduction_mod"),
    refused("omp.wsloop", "linear_var_types"),

    obeyed("scf.for scf.parallel", "unsignedCmp"),
    obeyed("scf.forall", "staticLowerBound staticUpperBound staticStep"),
    obeyed("scf.index_switch", "cases"),
    harmless("scf.execute_region", "no_inline"),
    harmless("scf.forall", "mapping"),

    obeyed("spirv.module", "sym_name"),
    obeyed("spirv.func", "sym_name function_type type arg_attrs res_attrs"),
    obeyed("spirv.FunctionCall", "callee arg_attrs res_attrs"),
    obeyed("spirv.GlobalVariable", "sym_name type initializer"),
    obeyed("spirv.mlir.addressof", "variable"),
    obeyed("spirv.Constant", "value"),
    obeyed("spirv.CompositeExtract spirv.CompositeInsert", "indices"),
    obeyed("spirv.VectorShuffle", "components"),
    obeyed("spirv.Load spirv.Store", "memory_access"),
    harmless("spirv.Load spirv.Store", "alignment"),
    harmless("spirv.Variable", "storage_class"),
    harmless("spirv.func spirv.mlir.loop spirv.mlir.selection", "function_control loop_control selection_control"),
    // These speak to a GPU's driver or linker. Upstream's conversion to LLVM keeps each symbol's own name.
    harmless("spirv.module", "addressing_model memory_model vce_triple"),
    harmless("spirv.EntryPoint spirv.ExecutionMode", "fn execution_model interface execution_mode values"),
    harmless("spirv.GlobalVariable", "location binding descriptor_set built_in builtin"),
    harmless("spirv.func spirv.GlobalVariable", "linkage_attributes"),
    // Decorations have no prefix. These are the ones that change what an op computes.
    checked("spirv.*", "fp_rounding_mode", check_rounding),
    refused("spirv.*", "saturated_conversion volatile"),

    obeyed("stablehlo.batch_norm_*", "epsilon feature_index"),
    obeyed("stablehlo.broadcast", "broadcast_sizes"),
    obeyed("stablehlo.broadcast_in_dim stablehlo.dynamic_broadcast_in_dim chlo.broadcast_*", "broadcast_dimensions"),
    harmless("stablehlo.dynamic_broadcast_in_dim", "known_expanding_dimensions known_nonexpanding_dimensions"),
    obeyed("stablehlo.cholesky stablehlo.triangular_solve", "lower"),
    obeyed("stablehlo.compare chlo.broadcast_compare", "comparison_direction compare_type"),
    obeyed("stablehlo.composite", "name decomposition"),
    harmless("stablehlo.composite", "composite_attributes version"),
    obeyed("stablehlo.concatenate stablehlo.get_dimension_size stablehlo.set_dimension_size stablehlo.sort",
        "dimension"),
    obeyed("stablehlo.constant chlo.constant chlo.constant_like", "value"),
    obeyed("stablehlo.convolution stablehlo.dynamic_conv", "dimension_numbers window_strides padding lhs_dilation
        rhs_dilation window_reversal feature_group_count batch_group_count"),
    // Every product has the highest precision.
    harmless("stablehlo.convolution stablehlo.dynamic_conv stablehlo.dot stablehlo.dot_general", "precision_config"),
    obeyed("stablehlo.custom_call", "call_target_name backend_config called_computations error_message"),
    harmless("stablehlo.custom_call",
        "has_side_effect api_version operand_layouts result_layouts output_operand_aliases"),
    obeyed("stablehlo.dot_general", "dot_dimension_numbers algorithm"),
    obeyed("stablehlo.dynamic_slice stablehlo.gather", "slice_sizes"),
    obeyed("stablehlo.fft", "fft_type fft_length"),
    obeyed("stablehlo.gather stablehlo.dynamic_gather", "dimension_numbers"),
    harmless("stablehlo.gather stablehlo.dynamic_gather stablehlo.scatter", "indices_are_sorted"),
    obeyed("stablehlo.get_tuple_element", "index"),
    obeyed("stablehlo.iota stablehlo.dynamic_iota", "iota_dimension"),
    obeyed("stablehlo.map stablehlo.reduce stablehlo.reverse", "dimensions"),
    obeyed("stablehlo.pad", "edge_padding_low edge_padding_high interior_padding"),
    obeyed("stablehlo.reduce_precision", "exponent_bits mantissa_bits"),
    obeyed("stablehlo.reduce_window stablehlo.select_and_scatter", "window_dimensions window_strides padding"),
    obeyed("stablehlo.reduce_window", "base_dilations window_dilations"),
    obeyed("stablehlo.rng", "rng_distribution"),
    obeyed("stablehlo.rng_bit_generator", "rng_algorithm"),
    obeyed("stablehlo.scatter", "scatter_dimension_numbers"),
    harmless("stablehlo.scatter", "unique_indices"),
    obeyed("stablehlo.slice", "start_indices limit_indices strides"),
    harmless("stablehlo.sort", "is_stable"),
    obeyed("stablehlo.transpose", "permutation"),
    obeyed("stablehlo.triangular_solve", "left_side unit_diagonal transpose_a"),
    checked("stablehlo.*", "result_accuracy", check_accuracy),
    obeyed("chlo.top_k", "k"),
    harmless("sdy.mesh", "sym_name mesh stablehlo.mesh"),
    harmless("sdy.reshard sdy.sharding_constraint", "sharding"),

    obeyed("tensor.concat", "dim"),
    obeyed("tensor.empty", "static_sizes"),
    obeyed("tensor.gather", "gather_dims"),
    obeyed("tensor.scatter", "scatter_dims"),
    obeyed("tensor.pad", "static_low static_high"),
    harmless("tensor.gather tensor.scatter", "unique"),
    harmless("tensor.pad", "nofold"),

    obeyed("tosa.apply_scale", "rounding_mode double_round"),
    obeyed("tosa.const tosa.const_shape", "values value"),

    harmless("ub.poison", "value"),

    obeyed("vector.constant_mask", "mask_dim_sizes"),
    obeyed("vector.contract", "indexing_maps iterator_types"),
    obeyed("vector.contract vector.outerproduct vector.reduction vector.multi_reduction vector.scan", "kind"),
    obeyed("vector.multi_reduction", "reduction_dims"),
    obeyed("vector.scan", "reduction_dim inclusive"),
    obeyed("vector.extract vector.insert", "static_position position"),
    obeyed("vector.extract_strided_slice", "offsets sizes strides"),
    obeyed("vector.insert_strided_slice", "offsets strides"),
    obeyed("vector.matrix_multiply", "lhs_rows lhs_columns rhs_columns"),
    obeyed("vector.flat_transpose", "rows columns"),
    obeyed("vector.print", "punctuation stringLiteral"),
    obeyed("vector.scalable.* llvm.intr.vector.insert llvm.intr.vector.extract", "pos"),
    obeyed("vector.shuffle", "mask"),
    obeyed("vector.transfer_read vector.transfer_write", "permutation_map in_bounds"),
    obeyed("vector.transpose", "permutation transp"),
    harmless("vector.maskedload vector.maskedstore vector.gather vector.scatter vector.expandload vector.compressstore",
        "alignment"),
];

/// Each entry is the name of one of LLVM's function attributes, or a list of the name and a value.
fn check_passthrough(op: OpRef<'_>, attr: &Attr) -> Result<()> {
    const HARMLESS: &str = "allockind allocsize alwaysinline argmemonly builtin cold convergent hot inaccessiblememonly
        inaccessiblemem_or_argmemonly inlinehint memory minsize mustprogress nobuiltin nocallback noduplicate nofree
        noimplicitfloat noinline nomerge nonlazybind noprofile norecurse noredzone noreturn nosync nounwind optdebug
        optnone optsize readnone readonly speculatable ssp sspstrong uwtable vscale_range willreturn writeonly
        alloc-family approx-func-fp-math correctly-rounded-divide-sqrt-fp-math denormal-fp-math denormal-fp-math-f32
        disable-tail-calls frame-pointer less-precise-fpmad min-legal-vector-width no-builtins no-infs-fp-math
        no-jump-tables no-nans-fp-math no-signed-zeros-fp-math no-trapping-math prefer-vector-width
        stack-protector-buffer-size target-cpu target-features tune-cpu unsafe-fp-math
        alloc-variant-zeroed disable_sanitizer_instrumentation modular-format nocf_check nocreateundeforpoison
        nodivergencesource nooutline nosanitize_bounds nosanitize_coverage null_pointer_is_valid skipprofile";
    let malformed = || op.invalid("needs a list of names, or of names and values, as its `passthrough`");
    for entry in attr.as_array().ok_or_else(malformed)? {
        let words = entry.as_array().unwrap_or(std::slice::from_ref(entry));
        let name = words.first().and_then(Attr::as_str).ok_or_else(malformed)?;
        let is_off = words.get(1).and_then(Attr::as_str) == Some("false");
        if !is_off && !name.starts_with("no-builtin-") && !HARMLESS.split_whitespace().any(|known| known == name) {
            return Err(op.unsupported(format!("`{}` in a function's `passthrough`", name.escape_debug())));
        }
    }
    Ok(())
}

/// `vscale` is 1, which a function that has a use for it must allow.
fn check_vscale(function: OpRef<'_>, range: &Attr) -> Result<()> {
    let least = range
        .as_case()
        .and_then(|text| text.split(|letter: char| !letter.is_ascii_digit()).find(|digits| !digits.is_empty()));
    let mut is_used = false;
    function.walk(&mut |op| {
        is_used |=
            op.verb() == "vscale" || op.operands().iter().any(|operand| operand.ty().contains(&mut Type::is_scalable));
    });
    if is_used && !matches!(least, Some("0" | "1")) {
        return Err(function.unsupported("a `vscale_range` that leaves out 1, which is memrefc's `vscale`"));
    }
    Ok(())
}

/// A description of the machine only answers the queries of passes, unless it is a data layout.
fn check_description(op: OpRef<'_>, attr: &Attr) -> Result<()> {
    if attr.as_array().is_none() {
        return Ok(());
    }
    Err(op.unsupported("a data layout as the attribute `dlti`. Name it `dlti.dl_spec`"))
}

fn check_rounding(op: OpRef<'_>, attr: &Attr) -> Result<()> {
    let to_float = op.result().is_ok_and(|result| result.ty().scalar().is_float());
    let usual = if to_float { "RTE" } else { "RTZ" };
    if attr.as_case() == Some(usual) {
        return Ok(());
    }
    Err(op.unsupported(format!("an `fp_rounding_mode` other than {usual} on `{}`", op.name())))
}

/// A function has one implementation, which serves as the default and as the most accurate.
fn check_accuracy(op: OpRef<'_>, attr: &Attr) -> Result<()> {
    if attr.as_case().is_some_and(|accuracy| accuracy.contains("DEFAULT") || accuracy.contains("HIGHEST")) {
        return Ok(());
    }
    Err(op.unsupported(format!("a tolerance as the `result_accuracy` of `{}`", op.name())))
}
