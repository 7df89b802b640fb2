//! A target and one of its CPUs, with Cranelift set up for them.

use cranelift_codegen::CodegenResult;
use cranelift_codegen::isa::{self, OwnedTargetIsa, TargetIsa};
use cranelift_codegen::settings::{self, Configurable};

use super::cpus::cpus;
use super::triple::{TARGETS, Triple};
use crate::diagnostics::{ErrorKind, Fault, Result, join};
use crate::lir::Level;
use crate::target::{ByteDots, Isa, Target, VECTOR_BYTES, Wide};

pub(crate) struct Machine {
    pub target: Target,
    triple: Triple,
    isa: OwnedTargetIsa,
}

const SETTINGS: &[(&str, &str)] = &[
    ("opt_level", "none"),
    ("is_pic", "true"),
    ("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }),
    // Too slow for large functions. The unit tests that try every operation run it on both allocators.
    ("regalloc_checker", if cfg!(test) { "true" } else { "false" }),
    // `i128` arguments, and a third integer result on x86-64.
    ("enable_llvm_abi_extensions", "true"),
    ("enable_probestack", "true"),
    ("probestack_strategy", "inline"),
];

impl Machine {
    /// Without a triple it is the host's, and without a CPU the baseline, with wider kernels beside it.
    pub fn new(triple: Option<&str>, cpu: Option<&str>, index_bits: u32) -> Result<Self> {
        let host = || Triple::parse(&target_lexicon::HOST.to_string());
        let triple = triple.map_or_else(host, Triple::parse)?;
        if cpu == Some("native") && !host().is_ok_and(|host| host.isa == triple.isa) {
            return Err(invalid(format!("the CPU `native` is this machine's, which cannot run `{}`", triple.name)));
        }
        Self::for_cpu(triple, cpu, index_bits)
    }

    /// The same target with the CPU that every machine of its kind has.
    pub fn baseline(&self) -> Result<Self> {
        let baseline = Self::for_cpu(self.triple, None, self.target.index_bits)?;
        if self.has_fast_allocator() { baseline.with_fast_allocator() } else { Ok(baseline) }
    }

    /// The same machine with the quick register allocator, which keeps nothing in a register between blocks.
    pub fn with_fast_allocator(self) -> Result<Self> {
        let isa = isa::Builder::from_target_isa(self.isa()).finish(shared_settings("single_pass")?);
        Ok(Self { isa: isa.map_err(Fault::internal)?, ..self })
    }

    pub(super) fn with_thorough_allocator(&self) -> CodegenResult<Self> {
        let shared = shared_settings("backtracking").expect("`for_cpu` has made the same settings");
        Ok(Self { isa: isa::Builder::from_target_isa(self.isa()).finish(shared)?, ..*self })
    }

    pub(super) fn has_fast_allocator(&self) -> bool {
        self.isa.flags().regalloc_algorithm() == settings::RegallocAlgorithm::SinglePass
    }

    /// Refuses a target whose code this process cannot call.
    pub fn expect_host(&self) -> Result<()> {
        let host = Triple::parse(&target_lexicon::HOST.to_string())?;
        if (host.isa, host.environment.format()) != (self.triple.isa, self.target.format) {
            return Err(invalid(format!("this machine cannot run code for `{}`", self.triple.name)));
        }
        Ok(())
    }

    pub fn triple(&self) -> &'static str {
        self.triple.name
    }

    pub fn cross_compiler(&self) -> String {
        self.triple.cross_compiler()
    }

    pub fn isa(&self) -> &dyn TargetIsa {
        &*self.isa
    }

    pub fn shared_isa(&self) -> OwnedTargetIsa {
        self.isa.clone()
    }

    pub(super) fn has_avx(&self) -> bool {
        self.target.widest_register > VECTOR_BYTES
    }

    /// Whether it is x86-64 with SSE4.1, which brought rounding too.
    pub(super) fn has_blends(&self) -> bool {
        self.target.isa == Isa::X86_64 && self.target.has_rounding
    }

    fn for_cpu(triple: Triple, cpu: Option<&str>, index_bits: u32) -> Result<Self> {
        let shared = shared_settings("backtracking")?;
        let mut builder = builder_for(triple, cpu)?;
        let mut isa = builder.finish(shared.clone()).map_err(Fault::internal)?;
        // Several of Cranelift's presets have FMA but omit AVX, without which it is not used.
        if has(&isa, "has_fma") && !has(&isa, "has_avx") {
            builder.enable("has_avx").map_err(Fault::internal)?;
            isa = builder.finish(shared).map_err(Fault::internal)?;
        }
        let is_x86 = triple.isa == Isa::X86_64;
        let wide_registers = [("has_avx512f", 64), ("has_avx", 32)].into_iter().find(|(flag, _)| has(&isa, flag));
        let target = Target {
            isa: triple.isa,
            environment: triple.environment,
            format: triple.environment.format(),
            index_bits,
            has_vectors: triple.isa != Isa::Riscv64 || has(&isa, "has_v"),
            has_shuffles: !is_x86 || has(&isa, "has_ssse3"),
            has_rounding: !is_x86 || has(&isa, "has_sse41"),
            has_fma: !is_x86 || has(&isa, "has_fma"),
            byte_dots: match (has(&isa, "has_i8mm"), has(&isa, "has_dotprod")) {
                (true, _) => ByteDots::Mixed,
                (false, true) => ByteDots::Signed,
                (false, false) => ByteDots::None,
            },
            has_halves: has(&isa, "has_zfhmin"),
            widest_register: wide_registers.map_or(VECTOR_BYTES, |(_, bytes)| bytes),
            wide: if is_x86 && cpu.is_none() { Wide::Probed } else { level_of(&isa).map_or(Wide::None, Wide::Only) },
            level: None,
        };
        Ok(Self { target, triple, isa })
    }
}

fn shared_settings(allocator: &str) -> Result<settings::Flags> {
    let mut shared = settings::builder();
    let chosen = [("regalloc_algorithm", allocator)];
    SETTINGS.iter().chain(&chosen).try_for_each(|(name, value)| shared.set(name, value)).map_err(Fault::internal)?;
    Ok(settings::Flags::new(shared))
}

fn builder_for(triple: Triple, cpu: Option<&str>) -> Result<isa::Builder> {
    let mut builder = isa::lookup(triple.for_cranelift()).map_err(Fault::internal)?;
    let known = cpus(triple.isa, &builder);
    let chosen = match cpu {
        None | Some("generic" | "native") => &known[0],
        Some(name) => known.iter().find(|cpu| cpu.name == name).ok_or_else(|| {
            let (name, names) = (name.escape_debug(), join(known.iter().map(|cpu| cpu.name)));
            invalid(format!("unknown CPU `{name}` for `{}`; the known CPUs are {names}", triple.name))
        })?,
    };
    chosen.settings.split_whitespace().try_for_each(|name| builder.enable(name)).map_err(Fault::internal)?;
    if cpu == Some("native") {
        cranelift_native::infer_native_flags(&mut builder).map_err(Fault::internal)?;
    }
    Ok(builder)
}

/// Every CPU with AVX2 and FMA has F16C too, and each with these parts of AVX-512 has its BW and CD.
fn level_of(isa: &OwnedTargetIsa) -> Option<Level> {
    let needs = [
        (Level::Avx2, &["has_avx2", "has_fma", "has_bmi1", "has_bmi2", "has_lzcnt"][..]),
        (Level::Avx512, &["has_avx512dq", "has_avx512vl"]),
        (Level::Avx512Vnni, &["has_avx512vnni"]),
    ];
    needs.into_iter().take_while(|(_, flags)| flags.iter().all(|flag| has(isa, flag))).last().map(|(level, _)| level)
}

fn has(isa: &OwnedTargetIsa, flag: &str) -> bool {
    isa.isa_flags().iter().any(|value| value.name == flag && value.as_bool() == Some(true))
}

fn invalid(message: String) -> Fault {
    Fault::new(ErrorKind::Invalid, None, message)
}

/// The triples of each instruction set, and then its CPUs.
pub(crate) fn list_targets() -> String {
    let describe = |rows: &[(&str, Isa, _)]| {
        let builder = isa::lookup_by_name(rows[0].0).expect("Cranelift is built with every instruction set");
        let cpus = cpus(rows[0].1, &builder);
        let triples: String = rows.iter().map(|row| format!("{}\n", row.0)).collect();
        let others = cpus[1..].chunks(8).map(|line| format!(",\n    {}", join(line.iter().map(|cpu| cpu.name))));
        format!("{triples}  CPUs: {} (default){}\n", cpus[0].name, others.collect::<String>())
    };
    TARGETS.chunk_by(|a, b| a.1 == b.1).map(describe).collect::<Vec<_>>().join("\n")
}
