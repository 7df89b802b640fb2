//! Puts the code and data of an object into this process, as a linker and the system's loader would.
//!
//! cranelift-jit does not take position-independent code: it has no GOT and no PLT, and panics at their relocations.
//! It also copies each global from a whole image of it, and touches every page of zeros.

mod exit;
mod hooks;
mod layout;
mod libraries;
mod relocate;

use std::convert::Infallible;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use cranelift_entity::SecondaryMap;
use region::{Allocation, Protection};
use rustc_hash::FxHashMap;

pub(crate) use libraries::Libraries;

use crate::codegen::{Code, Machine, Referent, Relocation};
use crate::diagnostics::{ErrorKind, Fault, Result};
use crate::lir::{Data, Definition, ItemId, Linkage, Program, Symbol};
use crate::object::{Content, EntryId, Purpose, Symbols};
use crate::target::Isa;
use hooks::Hooks;
use layout::Layout;
use relocate::Site;

/// The memory of one program. It is writable until it is filled, and only then is the code made executable.
pub(crate) struct Mapping {
    memory: Allocation,
    exports: FxHashMap<Arc<str>, usize>,
    hooks: Hooks,
    /// The addresses of the globals whose elements are memrefs.
    memref_holders: Vec<Range<usize>>,
}

// SAFETY: the memory belongs to no thread, and only the loaded code writes to it.
unsafe impl Send for Mapping {}
// SAFETY: likewise.
unsafe impl Sync for Mapping {}

pub(crate) fn map(
    machine: &Machine,
    program: &Program,
    codes: &SecondaryMap<ItemId, Option<Code>>,
    memref_holders: &[ItemId],
    source: &[u8],
    libraries: &Libraries,
) -> Result<Mapping> {
    let symbols = Symbols::collect(machine, program, codes, source, Purpose::Object)?;
    let foreign = libraries.resolve(&symbols)?;
    let layout = Layout::new(&symbols, &foreign);
    let mut memory = region::alloc(layout.bytes + layout.align, Protection::READ_WRITE).map_err(no_memory)?;
    let first = memory.as_mut_ptr::<u8>();
    let start = first.expose_provenance().next_multiple_of(layout.align);
    // SAFETY: the allocation is new, and has room for the bytes after any padding.
    let bytes = unsafe { std::slice::from_raw_parts_mut(first.with_addr(start), layout.bytes) };
    let linker = Linker { isa: machine.target.isa, symbols: &symbols, foreign, layout: &layout, start, source };
    symbols.entries.keys().try_for_each(|id| linker.fill(id, bytes))?;
    protect(bytes, &layout)?;

    let exported = symbols.entries.iter().filter(|(_, entry)| entry.linkage != Linkage::Local);
    let defined = exported.filter(|(_, entry)| !matches!(entry.content, Content::Import | Content::Placeholder));
    let exports = defined.map(|(id, entry)| (entry.name.clone(), linker.address(id))).collect();
    let hooks = Hooks::find(&symbols, |symbol| linker.address(symbols.id(symbol)));
    let extent = |&item: &ItemId| {
        let Definition::Data(data) = &program.items[item].definition else { return None };
        let start = linker.address(symbols.id(&Symbol::Item(item)));
        Some(start..start + data.bytes as usize)
    };
    Ok(Mapping { memory, exports, hooks, memref_holders: memref_holders.iter().filter_map(extent).collect() })
}

impl Mapping {
    /// The address of what the program is known to export.
    pub fn export(&self, name: &str) -> usize {
        self.exports[name]
    }

    /// Whether a descriptor in a global has `pointer` in it.
    pub fn holds(&self, pointer: usize) -> bool {
        let mut words = self.memref_holders.iter().flat_map(|global| global.clone().step_by(size_of::<usize>()));
        // SAFETY: each is an aligned word of the mapping. Code on another thread may be writing it.
        words.any(|word| {
            unsafe { &*std::ptr::with_exposed_provenance::<AtomicUsize>(word) }.load(Ordering::Relaxed) == pointer
        })
    }

    /// Runs the constructors. The destructors then run when this is dropped, or when the process exits.
    ///
    /// # Safety
    ///
    /// They are the source's own code. Call it once.
    pub unsafe fn construct(&self) {
        let owner = self.memory.as_range().start;
        self.hooks.destructors.iter().for_each(|&function| _ = exit::cxa_atexit(function, 0, owner));
        // SAFETY: the caller answers for them.
        self.hooks.constructors.iter().for_each(|&function| unsafe { exit::call(function, 0) });
    }

    /// Runs the destructors, and what the code has given to `atexit`.
    pub fn destruct(&self) {
        exit::run(&self.memory.as_range());
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        self.destruct();
    }
}

/// Writes each definition at its place, with the addresses of the others.
struct Linker<'a> {
    isa: Isa,
    symbols: &'a Symbols<'a>,
    /// The addresses of what lies outside the mapping.
    foreign: FxHashMap<EntryId, usize>,
    layout: &'a Layout,
    start: usize,
    source: &'a [u8],
}

impl Linker<'_> {
    fn address(&self, id: EntryId) -> usize {
        self.foreign.get(&id).copied().unwrap_or_else(|| self.near_address(id))
    }

    /// That of the definition, or of a jump to it if it is foreign.
    fn near_address(&self, id: EntryId) -> usize {
        match self.symbols.entries[id].content {
            Content::Alias(target) | Content::Thunk(target) if !self.foreign.contains_key(&id) => self.address(target),
            _ => self.start + self.layout.offsets[id],
        }
    }

    fn fill(&self, id: EntryId, memory: &mut [u8]) -> Result<()> {
        put(&mut memory[self.layout.got_entry(id)..], &self.address(id).to_ne_bytes());
        let own = &mut memory[self.layout.offsets[id]..];
        match self.symbols.entries[id].content {
            _ if let Some(&address) = self.foreign.get(&id) => put(own, &relocate::jump(self.isa, address)),
            Content::Code(code) => return self.fill_code(id, code, own),
            Content::Stub(bytes) => put(own, bytes),
            Content::Data(data) => self.fill_data(data, own),
            Content::Import | Content::Alias(_) | Content::Thunk(_) | Content::Placeholder => {}
        }
        Ok(())
    }

    fn fill_code(&self, id: EntryId, code: &Code, memory: &mut [u8]) -> Result<()> {
        put(memory, &code.bytes);
        let target = |relocation: &Relocation| match &relocation.target {
            Referent::Label(offset) => self.address(id) + *offset as usize,
            Referent::Symbol(symbol) if relocate::is_to_got(relocation.kind) => {
                self.start + self.layout.got_entry(self.symbols.id(symbol))
            }
            Referent::Symbol(symbol) => self.near_address(self.symbols.id(symbol)),
        };
        let site = |relocation: &Relocation| Site {
            kind: relocation.kind,
            at: relocation.at as usize,
            target: target(relocation) as i64 + relocation.addend,
        };
        let sites: Vec<_> = code.relocations.iter().map(site).collect();
        relocate::apply(memory, self.address(id), &sites)
    }

    /// Pages of zeros stay untouched, and so take no memory.
    fn fill_data(&self, data: &Data, memory: &mut [u8]) {
        if data.is_zero(self.source) {
            return;
        }
        let mut filled = 0;
        let Ok(()) = data.each_piece(self.source, |piece| {
            put(&mut memory[filled..], piece);
            filled += piece.len();
            Ok::<_, Infallible>(())
        });
        for pointer in &data.pointers {
            let address = self.address(self.symbols.id(&pointer.target)).wrapping_add(pointer.addend as usize);
            put(&mut memory[pointer.at as usize..], &address.to_ne_bytes());
        }
    }
}

fn put(memory: &mut [u8], bytes: &[u8]) {
    memory[..bytes.len()].copy_from_slice(bytes);
}

fn protect(memory: &[u8], layout: &Layout) -> Result<()> {
    let set = |range: &Range<usize>, protection| {
        let pages = &memory[range.clone()];
        // SAFETY: they are whole pages of the mapping, to which nothing writes any more.
        unsafe { region::protect(pages.as_ptr(), pages.len(), protection) }.map_err(no_memory)
    };
    set(&layout.constants, Protection::READ)?;
    set(&layout.code, Protection::READ_EXECUTE)?;
    let code = &memory[layout.code.clone()];
    // SAFETY: the range is mapped.
    unsafe { icache_coherence::clear_cache(code.as_ptr().cast(), code.len()) }.map_err(no_memory)?;
    icache_coherence::pipeline_flush_mt().map_err(no_memory)
}

fn no_memory(cause: impl std::fmt::Display) -> Fault {
    Fault::new(ErrorKind::Io, None, format!("cannot map the code and its globals into memory: {cause}"))
}
