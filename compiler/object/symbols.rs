//! Finds all that the object defines and refers to, and gives each a name of its own.

use std::sync::{Arc, LazyLock};

use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap, entity_impl};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Purpose;
use crate::codegen::{Code, Machine, Referent};
use crate::diagnostics::{ErrorKind, Fault, Place, Result};
use crate::lir::{Attributes, Data, Definition, ItemId, Linkage, Pointer, Program, Symbol, Visibility};
use crate::target::{Environment, Format};

/// As its headers do. Those of `msvcrt.dll` predate C99, and print `1.#INF` and `1e+009`.
const MINGW_REPLACES: &[&str] = &["printf", "fprintf", "sprintf", "snprintf"];

/// Almost any object calls these, so an export would capture the calls of others too.
const ALWAYS_CALLED: &[&str] =
    &["malloc", "free", "memcpy", "memmove", "memset", "abort", "fflush", "snprintf", "write"];

static NO_ATTRIBUTES: LazyLock<Attributes> = LazyLock::new(Attributes::default);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct EntryId(u32);
entity_impl!(EntryId);

pub(crate) struct Symbols<'p> {
    /// In the order of the file.
    pub entries: PrimaryMap<EntryId, Entry<'p>>,
    ids: FxHashMap<Symbol, EntryId>,
}

pub(crate) struct Entry<'p> {
    pub name: Arc<str>,
    pub linkage: Linkage,
    pub visibility: Visibility,
    pub attributes: &'p Attributes,
    /// Its own, or that of the first to refer to it, if that is in the source.
    pub place: Option<Place>,
    pub content: Content<'p>,
    pub is_referred_to: bool,
    pub alias: Option<Alias>,
}

/// Another name, by which this object refers to one of its exports.
#[derive(Clone, Copy)]
pub(crate) struct Alias {
    pub entry: EntryId,
    pub is_only_for_calls: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Content<'p> {
    Code(&'p Code),
    Stub(&'p [u8]),
    Data(&'p Arc<Data>),
    Import,
    Alias(EntryId),
    /// A jump to the function, in a COMDAT section of COFF.
    Thunk(EntryId),
    /// It keeps a place in COFF's symbol table, where order matters.
    Placeholder,
}

impl<'p> Entry<'p> {
    pub fn new(name: Arc<str>, linkage: Linkage, content: Content<'p>) -> Self {
        Self {
            name,
            linkage,
            visibility: Visibility::Default,
            attributes: &NO_ATTRIBUTES,
            place: None,
            content,
            is_referred_to: false,
            alias: None,
        }
    }

    pub fn unsupported(&self, what: impl std::fmt::Display) -> Fault {
        Fault::new(ErrorKind::Unsupported, self.place, format!("unsupported: {what}"))
    }
}

impl<'p> Symbols<'p> {
    pub fn collect(
        machine: &Machine,
        program: &'p Program,
        codes: &'p SecondaryMap<ItemId, Option<Code>>,
        source: &[u8],
        purpose: Purpose,
    ) -> Result<Self> {
        let items = program.items.len();
        let ids = FxHashMap::with_capacity_and_hasher(2 * items, FxBuildHasher);
        let mut symbols = Self { entries: PrimaryMap::with_capacity(items), ids };
        symbols.add_items(machine, program, codes)?;
        symbols.follow_aliases(machine)?;
        symbols.add_referents(machine, program)?;
        // The other formats have no way for one library to take over the symbols of another.
        if machine.target.format == Format::Elf {
            symbols.add_aliases(purpose, source);
        }
        symbols.rename_locals();
        Ok(symbols)
    }

    pub fn id(&self, symbol: &Symbol) -> EntryId {
        self.ids[symbol]
    }

    fn add_items(
        &mut self,
        machine: &Machine,
        program: &'p Program,
        codes: &'p SecondaryMap<ItemId, Option<Code>>,
    ) -> Result<()> {
        for (id, item) in &program.items {
            let content = match (&codes[id], &item.definition) {
                (Some(code), _) => Content::Code(code),
                (None, Definition::Data(data)) => Content::Data(data),
                (None, _) => continue,
            };
            let attributes = &program.attributes[id];
            let linkage = if program.unshared.contains(&id) { Linkage::Local } else { item.linkage };
            let entry = Entry {
                visibility: attributes.visibility,
                attributes,
                place: Some(item.place).filter(|_| !attributes.is_runtime),
                ..Entry::new(item.name.clone(), linkage, content)
            };
            if linkage != Linkage::Local && ALWAYS_CALLED.contains(&&*item.name) {
                return Err(captures_calls(&entry));
            }
            let entry = match machine.target.format {
                Format::Coff if attributes.is_alias && linkage == Linkage::Weak => {
                    return Err(entry.unsupported("a weak alias, on Windows"));
                }
                Format::Coff => self.add_for_coff(entry)?,
                Format::Elf | Format::MachO => self.entries.push(entry),
            };
            self.ids.insert(Symbol::Item(id), entry);
            if item.linkage != Linkage::Local {
                self.ids.insert(Symbol::Import(item.name.clone()), entry);
            }
        }
        Ok(())
    }

    /// Makes each of the source's aliases another name for the entry that it points to.
    fn follow_aliases(&mut self, machine: &Machine) -> Result<()> {
        for id in self.entries.keys() {
            let entry = &self.entries[id];
            let (Content::Data(data), true) = (entry.content, entry.attributes.is_alias) else { continue };
            let target = match &data.pointers[..] {
                [Pointer { target: target @ Symbol::Item(_), addend: 0, .. }] => self.ids.get(target).copied(),
                _ => None,
            };
            let is_plain = |&target: &EntryId| {
                let Entry { attributes, linkage, .. } = self.entries[target];
                let is_comdat = machine.target.format == Format::Coff && linkage == Linkage::Weak;
                !attributes.is_alias && !attributes.is_common && !is_comdat
            };
            let refusal = || entry.unsupported("exporting an alias of anything but the start of a plain definition");
            self.entries[id].content = Content::Alias(target.filter(is_plain).ok_or_else(refusal)?);
        }
        Ok(())
    }

    /// Whatever the items lead to, in the order of first mention.
    fn add_referents(&mut self, machine: &Machine, program: &'p Program) -> Result<()> {
        let mut next = 0;
        while let Some(&Entry { content, place, .. }) = self.entries.get(EntryId::new(next)) {
            next += 1;
            for symbol in referred_to(content) {
                let id = match self.ids.get(symbol) {
                    Some(&id) => id,
                    None => self.add_referent(machine, program, symbol, place)?,
                };
                let entry = &mut self.entries[id];
                entry.is_referred_to = true;
                // The source may define a routine of the runtime, but not what the compiler expects of libc.
                if let Symbol::Import(name) = symbol
                    && !matches!(entry.content, Content::Import)
                    && !entry.attributes.is_runtime
                    && memrefc_rt::routine(name, 64, memrefc_rt::System::Posix).is_none()
                {
                    return Err(captures_calls(entry));
                }
            }
        }
        Ok(())
    }

    fn add_referent(
        &mut self,
        machine: &Machine,
        program: &Program,
        symbol: &'p Symbol,
        place: Option<Place>,
    ) -> Result<EntryId> {
        let entry = match symbol {
            Symbol::Import(name) => {
                let import = program.imports.get(name).copied().unwrap_or_default();
                let linkage = if import.is_weak { Linkage::Weak } else { Linkage::Export };
                let is_replaced = machine.target.environment == Environment::Mingw && MINGW_REPLACES.contains(&&**name);
                let name = if is_replaced { format!("__mingw_{name}").into() } else { name.clone() };
                Entry { visibility: import.visibility, ..Entry::new(name, linkage, Content::Import) }
            }
            Symbol::Constant(data) => Entry::new("constant".into(), Linkage::Local, Content::Data(data)),
            Symbol::MachineCode(bytes) => Entry::new("stub".into(), Linkage::Local, Content::Stub(bytes)),
            Symbol::Item(id) => {
                return Err(Fault::internal(format_args!("`{}` is not defined", program.items[*id].name)));
            }
        };
        let id = self.entries.push(Entry { place, ..entry });
        self.ids.insert(symbol.clone(), id);
        Ok(id)
    }

    /// A local symbol whose name is taken gets a number.
    fn rename_locals(&mut self) {
        let global = self.entries.values().filter(|entry| entry.linkage != Linkage::Local);
        let mut taken = FxHashSet::with_capacity_and_hasher(self.entries.len(), FxBuildHasher);
        taken.extend(global.map(|entry| entry.name.clone()));
        let mut serial = 0;
        for entry in self.entries.values_mut().filter(|entry| entry.linkage == Linkage::Local) {
            let wanted = entry.name.clone();
            while !taken.insert(entry.name.clone()) {
                serial += 1;
                entry.name = format!("{wanted}.{serial}").into();
            }
        }
    }
}

fn captures_calls(export: &Entry<'_>) -> Fault {
    let name = &export.name;
    export.unsupported(format_args!(
        "exporting `{name}`, a routine of the C library that the code calls. Make it private, or use --rename"
    ))
}

fn referred_to(content: Content<'_>) -> Vec<&Symbol> {
    match content {
        Content::Code(code) => {
            let targets = code.relocations.iter().map(|relocation| &relocation.target);
            targets
                .filter_map(|target| if let Referent::Symbol(symbol) = target { Some(symbol) } else { None })
                .collect()
        }
        Content::Data(data) => data.pointers.iter().map(|pointer| &pointer.target).collect(),
        _ => Vec::new(),
    }
}
