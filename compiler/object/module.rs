//! Declares every symbol to cranelift-object, and has it define and relocate all that it can.

use std::borrow::Cow;

use cranelift_codegen::binemit::Reloc;
use cranelift_codegen::ir::Signature;
use cranelift_entity::PrimaryMap;
use cranelift_module::{DataDescription, DataId, FuncId, Module, ModuleError, ModuleReloc, ModuleRelocTarget};
use cranelift_object::{ObjectBuilder, ObjectModule};
use object::write::{Object, StandardSection, SymbolId};
use rustc_hash::FxHashMap;

use super::coff;
use super::layout::{Home, Layout};
use super::symbols::{Content, Entry, EntryId, Symbols};
use crate::codegen::{Code, Machine, Referent};
use crate::diagnostics::{Fault, Result};
use crate::lir::{Data, Keeping, Linkage, Symbol, Visibility};
use crate::target::{Environment, Format};

pub(super) struct Product {
    pub object: Object<'static>,
    pub ids: PrimaryMap<EntryId, SymbolId>,
    pub deferred: Vec<DeferredFunction>,
}

/// A function that is declared, and ready to be placed.
pub(super) struct DeferredFunction {
    pub id: EntryId,
    pub bytes: Vec<u8>,
    pub relocations: Vec<ModuleReloc>,
    /// The symbol that each relocation names, unless it names a label.
    pub symbols: Vec<Option<SymbolId>>,
}

pub(super) fn build(machine: &Machine, symbols: &Symbols<'_>, layout: &Layout, source: &[u8]) -> Result<Product> {
    let libcalls = cranelift_module::default_libcall_names();
    let mut settings = ObjectBuilder::new(machine.shared_isa(), "memrefc", libcalls).map_err(Fault::internal)?;
    // The linker drops what is unused by section in ELF, and by symbol in Mach-O. COFF has too few sections.
    let is_elf = machine.target.format == Format::Elf;
    settings.per_function_section(is_elf).per_data_object_section(is_elf);
    let mut builder = Builder {
        machine,
        symbols,
        layout,
        source,
        module: ObjectModule::new(settings),
        names: PrimaryMap::with_capacity(symbols.entries.len()),
        pointers: FxHashMap::default(),
        deferred: Vec::new(),
    };
    symbols.entries.keys().try_for_each(|id| builder.declare(id))?;
    symbols.entries.keys().try_for_each(|id| builder.define(id))?;
    Ok(builder.finish())
}

struct Builder<'a> {
    machine: &'a Machine,
    symbols: &'a Symbols<'a>,
    layout: &'a Layout,
    source: &'a [u8],
    module: ObjectModule,
    names: PrimaryMap<EntryId, ModuleRelocTarget>,
    pointers: FxHashMap<EntryId, DataId>,
    deferred: Vec<DeferredFunction>,
}

impl Builder<'_> {
    fn declare(&mut self, id: EntryId) -> Result<()> {
        let entry = &self.symbols.entries[id];
        let linkage = match entry.linkage {
            // The `Writer` defines it, if anything here does.
            _ if self.layout.homes[id].is_none_or(|home| home.is_deferred) => cranelift_module::Linkage::Import,
            Linkage::Local => cranelift_module::Linkage::Local,
            Linkage::Weak => cranelift_module::Linkage::Preemptible,
            Linkage::Export if entry.visibility == Visibility::Hidden => cranelift_module::Linkage::Hidden,
            Linkage::Export => cranelift_module::Linkage::Export,
        };
        let name = if let Content::Data(data) = entry.content {
            self.module.declare_data(&entry.name, linkage, !data.constant, false).map(Into::into)
        } else {
            // The code is compiled already, so the signature plays no part.
            let signature = Signature::new(self.machine.isa().default_call_conv());
            self.module.declare_function(&entry.name, linkage, &signature).map(Into::into)
        };
        self.names.push(name.map_err(Fault::internal)?);
        Ok(())
    }

    fn define(&mut self, id: EntryId) -> Result<()> {
        let Some(home) = self.layout.homes[id] else { return Ok(()) };
        match self.symbols.entries[id].content {
            Content::Code(code) => self.define_function(id, code, home),
            Content::Stub(bytes) => {
                let function = FuncId::from_name(&self.names[id]);
                self.module.define_function_bytes(function, home.align, bytes, &[]).map_err(Fault::internal)
            }
            Content::Data(data) if !home.is_deferred => self.define_data(id, data, home),
            _ => Ok(()),
        }
    }

    fn define_function(&mut self, id: EntryId, code: &Code, home: Home) -> Result<()> {
        let function = FuncId::from_name(&self.names[id]);
        let mut bytes = Cow::from(&code.bytes);
        let mut relocations = Vec::with_capacity(code.relocations.len());
        for relocation in &code.relocations {
            let (kind, name) = match &relocation.target {
                Referent::Label(offset) => (relocation.kind, ModuleRelocTarget::FunctionOffset(function, *offset)),
                Referent::Symbol(symbol) => self.reach(symbol, relocation.kind)?,
            };
            if kind == Reloc::Aarch64AddAbsLo12Nc && relocation.kind == Reloc::Aarch64Ld64GotLo12Nc {
                load_to_sum(&mut bytes.to_mut()[relocation.at as usize..], AARCH64_SUM);
            }
            if kind == Reloc::RiscvPCRelHi20 && relocation.kind == Reloc::RiscvGotHi20 {
                // The load follows the `auipc`.
                load_to_sum(&mut bytes.to_mut()[relocation.at as usize + 4..], RISCV_SUM);
            }
            relocations.push(ModuleReloc { offset: relocation.at, kind, name, addend: relocation.addend });
        }
        if home.is_deferred {
            self.deferred.push(DeferredFunction { id, bytes: bytes.into_owned(), relocations, symbols: Vec::new() });
            return Ok(());
        }
        self.module.define_function_bytes(function, home.align, &bytes, &relocations).map_err(Fault::internal)
    }

    /// The relocation for `symbol`, where the code asks for one of `kind`. It loads every address from the GOT.
    fn reach(&mut self, symbol: &Symbol, kind: Reloc) -> Result<(Reloc, ModuleRelocTarget)> {
        let format = self.machine.target.format;
        let referent = self.referent(symbol, kind);
        let Entry { linkage, content, .. } = self.symbols.entries[referent];
        let is_local = format == Format::Elf && linkage == Linkage::Local;
        // Some linker scripts forbid a GOT. A null address may be out of reach without one.
        let may_be_null = linkage == Linkage::Weak && matches!(content, Content::Import);
        let is_static = self.machine.target.environment == Environment::BareMetal && !may_be_null;
        let needs_no_got = (is_local || is_static) && self.layout.all_is_near;
        let kind = match kind {
            // COFF has no GOT, and `object` would make a section for each address. For far data,
            // GNU ld would turn the load into an address that is out of reach.
            Reloc::X86GOTPCRel4 if format == Format::Coff || self.layout.is_far(self.symbols.id(symbol)) => {
                return Ok((Reloc::X86PCRel4, self.pointer_to(referent)?.into()));
            }
            // A static glibc limits the GOT to 4096 entries here.
            Reloc::Aarch64AdrGotPage21 if needs_no_got => Reloc::Aarch64AdrPrelPgHi21,
            Reloc::Aarch64Ld64GotLo12Nc if needs_no_got => Reloc::Aarch64AddAbsLo12Nc,
            Reloc::RiscvGotHi20 if needs_no_got && is_static => Reloc::RiscvPCRelHi20,
            _ => kind,
        };
        Ok((kind, self.names[referent].clone()))
    }

    /// What a relocation of `kind` names for `symbol`.
    fn referent(&self, symbol: &Symbol, kind: Reloc) -> EntryId {
        use Reloc::{Arm64Call, RiscvCallPlt, S390xPLTRel32Dbl, X86CallPCRel4, X86CallPLTRel4};
        let is_call = matches!(kind, X86CallPCRel4 | X86CallPLTRel4 | Arm64Call | RiscvCallPlt | S390xPLTRel32Dbl);
        let id = self.symbols.id(symbol);
        match self.symbols.entries[id].alias {
            Some(alias) if is_call || !alias.is_only_for_calls => alias.entry,
            _ => id,
        }
    }

    /// A constant that holds the address of `target`.
    fn pointer_to(&mut self, target: EntryId) -> Result<DataId> {
        if let Some(&pointer) = self.pointers.get(&target) {
            return Ok(pointer);
        }
        let mut description = DataDescription::new();
        description.define(Box::new([0; 8]));
        description.set_align(8);
        let address = description.import_global_value(self.names[target].clone());
        description.write_data_addr(0, address, 0);
        let pointer = self.module.declare_anonymous_data(false, false).map_err(Fault::internal)?;
        self.module.define_data(pointer, &description).map_err(Fault::internal)?;
        self.pointers.insert(target, pointer);
        Ok(pointer)
    }

    fn define_data(&mut self, id: EntryId, data: &Data, home: Home) -> Result<()> {
        let entry = &self.symbols.entries[id];
        let mut description = DataDescription::new();
        if home.kind == StandardSection::UninitializedData {
            description.define_zeroinit(home.bytes as usize);
        } else {
            let mut contents = data.contents(self.source).into_owned();
            contents.resize(home.bytes as usize, 0);
            description.define(contents.into());
        }
        description.set_align(home.align);
        description.set_used(entry.attributes.keeping == Keeping::ByLinker);
        description.custom_section = self.custom_section(entry, home);
        for pointer in &data.pointers {
            let target = self.referent(&pointer.target, Reloc::Abs8);
            let address = description.import_global_value(self.names[target].clone());
            description.write_data_addr(pointer.at as u32, address, pointer.addend);
        }
        self.module.define_data(DataId::from_name(&self.names[id]), &description).map_err(|error| match error {
            // The name of its section does not suit the format.
            ModuleError::Backend(cause) => entry.unsupported(cause.to_string().escape_debug()),
            error => Fault::internal(error),
        })
    }

    fn custom_section(&self, entry: &Entry<'_>, home: Home) -> Option<String> {
        if self.machine.target.format == Format::Coff && coff::is_comdat(entry) {
            return Some(coff::comdat_section(entry, home.kind));
        }
        entry.attributes.section.as_deref().map(String::from)
    }

    fn finish(mut self) -> Product {
        let product = self.module.finish();
        let symbol = |name: &ModuleRelocTarget| match name {
            ModuleRelocTarget::FunctionOffset(..) => None,
            _ if cranelift_module::ModuleDeclarations::is_function(name) => {
                Some(product.function_symbol(FuncId::from_name(name)))
            }
            _ => Some(product.data_symbol(DataId::from_name(name))),
        };
        for function in &mut self.deferred {
            function.symbols = function.relocations.iter().map(|relocation| symbol(&relocation.name)).collect();
        }
        let ids = self.names.values().filter_map(symbol).collect();
        Product { object: product.object, ids, deferred: self.deferred }
    }
}

/// The instruction that adds an offset to a register. A load has its two registers in the same bits.
struct Sum {
    opcode: u32,
    registers: u32,
}

const AARCH64_SUM: Sum = Sum { opcode: 0x9100_0000, registers: 0x3ff };
const RISCV_SUM: Sum = Sum { opcode: 0x13, registers: 0xf_8f80 };

/// Makes the load at the start of `code` give the address that it would read.
fn load_to_sum(code: &mut [u8], sum: Sum) {
    let load = code.first_chunk_mut().expect("a relocation lies in an instruction");
    *load = (u32::from_le_bytes(*load) & sum.registers | sum.opcode).to_le_bytes();
}
