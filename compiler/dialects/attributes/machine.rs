//! What a module says of the machine that it is for: its triple, its data layout and the width of `index`.

use super::data_layout;
use crate::diagnostics::Result;
use crate::ir::{Attr, BlockRef, Module, OpRef, RegionRef};
use crate::options::Options;
use crate::target::{Format, Isa, Target};

/// Refuses modules that are not for `target`, and gives the width of their `index`.
/// As upstream's flags do, a triple or a width in the options overrides the modules' own.
pub(crate) fn fit_target(modules: &[Module<'_>], target: Target, options: &Options) -> Result<u32> {
    let mut fitter = Fitter { target, options, index_bits: None };
    modules.iter().flat_map(Module::top_ops).try_for_each(|op| fitter.member(op, USUAL_INDEX_BITS))?;
    Ok(fitter.index_bits.unwrap_or(target.index_bits))
}

const USUAL_INDEX_BITS: u32 = 64;

struct Fitter<'a> {
    target: Target,
    options: &'a Options,
    /// That of the symbols so far, unless the options set it.
    index_bits: Option<u32>,
}

impl Fitter<'_> {
    /// `index_bits` is the width in the module around `op`.
    fn member(&mut self, op: OpRef<'_>, index_bits: u32) -> Result<()> {
        if !op.is_module() {
            return self.symbol(op, index_bits);
        }
        // `memrefc run` asks for the native CPU, and so runs any module here, as upstream's runner does.
        let names_machine = self.options.target.is_some() || self.options.cpu.as_deref() == Some("native");
        if !names_machine {
            self.check_triples(op)?;
        }
        data_layout::check(op, self.target)?;
        let index_bits = data_layout::index_bits(op)?.unwrap_or(index_bits);
        let mut members = op.regions().flat_map(RegionRef::blocks).flat_map(BlockRef::ops);
        members.try_for_each(|member| self.member(member, index_bits))
    }

    fn symbol(&mut self, op: OpRef<'_>, bits: u32) -> Result<()> {
        if self.options.index_bits.is_some() {
            return Ok(());
        }
        let module = op.parent().unwrap_or(op);
        if bits != 32 && bits != 64 {
            return Err(module.unsupported(format!("an `index` of {bits} bits. Choose 32 or 64 with --index-bits")));
        }
        let first = *self.index_bits.get_or_insert(bits);
        if bits != first {
            let what = format!("an `index` of {bits} bits, after one of {first}. Choose one with --index-bits");
            return Err(module.unsupported(what));
        }
        Ok(())
    }

    fn check_triples(&self, module: OpRef<'_>) -> Result<()> {
        let plain = module.has_attr("llvm.target_triple").then(|| module.str_attr("llvm.target_triple")).transpose()?;
        // `#llvm.target<triple = "...", chip = "...">`
        let described = module.attr("llvm.target").and_then(Attr::as_case).and_then(|body| body.split('"').nth(1));
        match plain.into_iter().chain(described).find(|triple| !triple.is_empty() && !names(triple, self.target)) {
            Some(triple) => Err(module.unsupported(format!(
                "a module for `{}`, which is not this machine. Say what to compile for with --target",
                triple.escape_debug()
            ))),
            None => Ok(()),
        }
    }
}

/// Whether code for `triple` is called as `target`'s is. Front ends add vendors and versions of their own to a
/// triple, which a strict parser would refuse.
fn names(triple: &str, target: Target) -> bool {
    let architectures: &[_] = match target.isa {
        Isa::X86_64 => &["x86_64", "x86_64h", "amd64"],
        Isa::Aarch64 => &["aarch64", "arm64"],
        Isa::Riscv64 => &["riscv64"],
        Isa::S390x => &["s390x", "systemz"],
    };
    let (architecture, system) = triple.split_once('-').unwrap_or((triple, ""));
    let mentions = |words: &[&str]| words.iter().any(|word| system.contains(word));
    let format = if mentions(&["apple", "darwin", "macos"]) {
        Format::MachO
    } else if mentions(&["windows", "mingw", "cygwin", "win32", "uefi"]) {
        Format::Coff
    } else {
        Format::Elf
    };
    let has_short_pointers = mentions(&["x32", "ilp32"]);
    architectures.contains(&architecture) && (system.is_empty() || format == target.format) && !has_short_pointers
}
