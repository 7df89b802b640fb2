//! The CPUs of each instruction set, as Cranelift's settings.

use cranelift_codegen::isa;
use cranelift_codegen::settings::SettingKind;

use crate::target::Isa;

#[derive(Clone, Copy)]
pub(super) struct Cpu {
    pub name: &'static str,
    /// Cranelift's flags and presets, with spaces between them.
    pub settings: &'static str,
}

const fn cpu(name: &'static str, settings: &'static str) -> Cpu {
    Cpu { name, settings }
}

const AARCH64: &[Cpu] = &[
    cpu("armv8-a", ""),
    cpu("armv8.1-a", "has_lse"),
    cpu("armv8.2-a", "has_lse"),
    cpu("armv8.4-a", "has_lse has_dotprod"),
    cpu("armv8.6-a", "has_lse has_dotprod has_i8mm"),
    cpu("armv9-a", "has_lse has_dotprod"),
    cpu("cortex-a53", ""),
    cpu("cortex-a72", ""),
    cpu("cortex-a76", "has_lse has_dotprod"),
    cpu("neoverse-n1", "has_lse has_dotprod"),
    cpu("neoverse-n2", "has_lse has_dotprod has_i8mm"),
    cpu("neoverse-v1", "has_lse has_dotprod has_i8mm"),
    cpu("neoverse-v2", "has_lse has_dotprod has_i8mm"),
    cpu("apple-m1", "has_lse has_dotprod"),
    cpu("apple-m2", "has_lse has_dotprod has_i8mm"),
    cpu("apple-m3", "has_lse has_dotprod has_i8mm"),
    cpu("apple-m4", "has_lse has_dotprod has_i8mm"),
];

const RISCV64: &[Cpu] = &[
    cpu("rv64gc", "has_c"),
    cpu("rv64gcv", "has_c has_v zvl128b"),
    cpu("rva20u64", "has_c"),
    cpu("rva22u64", "has_c has_zba has_zbb has_zbs has_zfhmin"),
    cpu("rva23u64", "has_c has_zba has_zbb has_zbs has_zfhmin has_zcb has_zfa has_zicond has_v zvl128b"),
];

const S390X: &[Cpu] = &[cpu("z14", ""), cpu("z15", "z15"), cpu("z16", "z16"), cpu("z17", "z17")];

/// Cranelift's presets for these lack some of what LLVM gives them, and AVX decides how vectors are passed.
const X86_64_CORRECTIONS: &[Cpu] = &[
    cpu("bdver1", "bdver1 sse42 has_avx"),
    cpu("bdver2", "bdver2 sse42 has_avx has_fma"),
    cpu("bdver3", "bdver3 sse42 has_avx has_fma"),
    cpu("bdver4", "bdver4 sse42 has_avx has_fma"),
    cpu("btver2", "btver2 sse42"),
    cpu("knl", "knl sse42 has_avx2"),
    cpu("knm", "knm sse42 has_avx2"),
    cpu("x86-64-v4", "x86-64-v4 has_avx512f"),
];

/// The baseline comes first.
pub(super) fn cpus(isa: Isa, builder: &isa::Builder) -> Vec<Cpu> {
    match isa {
        Isa::X86_64 => x86_64(builder),
        Isa::Aarch64 => AARCH64.into(),
        Isa::Riscv64 => RISCV64.into(),
        Isa::S390x => S390X.into(),
    }
}

/// Cranelift has a preset under each of LLVM's names.
fn x86_64(builder: &isa::Builder) -> Vec<Cpu> {
    let presets = builder.iter().filter(|setting| setting.kind == SettingKind::Preset).map(|setting| setting.name);
    let mut names: Vec<_> = presets.filter(|name| !name.contains("sse") || name.contains('-')).collect();
    names.retain(|&name| name != "baseline");
    names.sort_by_key(|name| (!name.starts_with("x86-64"), *name));
    let corrected = |name| X86_64_CORRECTIONS.iter().copied().find(|cpu| cpu.name == name);
    names.into_iter().map(|name| corrected(name).unwrap_or(cpu(name, name))).collect()
}
