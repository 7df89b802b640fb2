//! Finds all that the object defines and refers to, and gives each a name of its own.

use std::sync::Arc;

use cranelift_entity::SecondaryMap;
use object::write::{self, Object, SymbolId, SymbolSection};
use object::{SymbolFlags, SymbolKind, SymbolScope};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::codegen::{Code, Machine, Referent};
use crate::diagnostics::{ErrorKind, Fault, Place, Result};
use crate::lir::{Data, Definition, Item, ItemId, Linkage, Program, Symbol};

/// As its headers do. Those of `msvcrt.dll` predate C99, and print `1.#INF` and `1e+009`.
const MINGW_REPLACES: &[&str] = &["printf", "fprintf", "sprintf", "snprintf"];

#[derive(Default)]
pub(super) struct Symbols<'p> {
    /// In the order of the file.
    pub defined: Vec<Defined<'p>>,
    ids: FxHashMap<Symbol, SymbolId>,
}

pub(super) struct Defined<'p> {
    pub symbol: SymbolId,
    pub content: Content<'p>,
    /// Its own, or that of the first to refer to it, if that is in the source.
    pub place: Option<Place>,
}

#[derive(Clone, Copy)]
pub(super) enum Content<'p> {
    Code(&'p Code),
    Stub(&'p [u8]),
    Data(&'p Arc<Data>),
}

struct Entry<'p> {
    symbol: Symbol,
    name: &'p str,
    linkage: Linkage,
    place: Option<Place>,
    content: Option<Content<'p>>,
}

impl<'p> Symbols<'p> {
    pub fn declare(
        object: &mut Object<'_>,
        machine: &Machine,
        program: &'p Program,
        codes: &'p SecondaryMap<ItemId, Option<Code>>,
    ) -> Result<Self> {
        let entries = entries(program, codes)?;
        let global = entries.iter().filter(|entry| entry.linkage != Linkage::Local);
        let mut names = Names { taken: global.map(|entry| entry.name.into()).collect(), serial: 0 };
        let (mut symbols, is_mingw) = (Self::default(), machine.triple().ends_with("windows-gnu"));
        for Entry { symbol, name, linkage, place, content } in entries {
            let is_local = linkage == Linkage::Local;
            if !is_local && (name.is_empty() || name.contains('\0')) {
                let message = format!("unsupported: `{}` as a name for the linker", name.escape_debug());
                return Err(Fault::new(ErrorKind::Unsupported, place, message));
            }
            let is_unshared = matches!(symbol, Symbol::Item(item) if program.unshared.contains(&item));
            let linked = match content {
                _ if is_local => names.unused(name),
                None if is_mingw && MINGW_REPLACES.contains(&name) => format!("__mingw_{name}"),
                _ => name.into(),
            };
            let id = object.add_symbol(write::Symbol {
                name: linked.into_bytes(),
                value: 0,
                size: 0,
                kind: if matches!(content, Some(Content::Data(_))) { SymbolKind::Data } else { SymbolKind::Text },
                scope: if is_local || is_unshared { SymbolScope::Compilation } else { SymbolScope::Dynamic },
                weak: linkage == Linkage::Weak && !is_unshared,
                section: SymbolSection::Undefined,
                flags: SymbolFlags::None,
            });
            symbols.defined.extend(content.map(|content| Defined { symbol: id, content, place }));
            if !is_local {
                symbols.ids.insert(Symbol::Import(name.into()), id);
            }
            symbols.ids.insert(symbol, id);
        }
        Ok(symbols)
    }

    pub fn id(&self, symbol: &Symbol) -> SymbolId {
        self.ids[symbol]
    }
}

/// The items, and then whatever they refer to, in the order of first mention.
fn entries<'p>(program: &'p Program, codes: &'p SecondaryMap<ItemId, Option<Code>>) -> Result<Vec<Entry<'p>>> {
    let defined = |(id, item): (ItemId, &'p Item)| {
        let place = Some(item.place).filter(|_| item.linkage != Linkage::Weak);
        let content = match (&codes[id], &item.definition) {
            (Some(code), _) => Content::Code(code),
            (None, Definition::Data(data)) => Content::Data(data),
            (None, _) => return None,
        };
        Some(Entry { symbol: Symbol::Item(id), name: &item.name, linkage: item.linkage, place, content: Some(content) })
    };
    let mut entries: Vec<_> = program.items.iter().filter_map(defined).collect();
    let exported =
        entries.iter().filter(|entry| entry.linkage != Linkage::Local).map(|entry| Symbol::Import(entry.name.into()));
    let mut seen: FxHashSet<_> = entries.iter().map(|entry| entry.symbol.clone()).chain(exported).collect();
    let mut next = 0;
    while let Some(&Entry { content, place, .. }) = entries.get(next) {
        next += 1;
        for symbol in
            content.map(referred_to).unwrap_or_default().into_iter().filter(|&symbol| seen.insert(symbol.clone()))
        {
            let (name, linkage, content) = match symbol {
                Symbol::Import(name) => (&**name, Linkage::Export, None),
                Symbol::Constant(data) => ("constant", Linkage::Local, Some(Content::Data(data))),
                Symbol::MachineCode(bytes) => ("stub", Linkage::Local, Some(Content::Stub(bytes))),
                Symbol::Item(id) => {
                    return Err(Fault::internal(format_args!("`{}` is not defined", program.items[*id].name)));
                }
            };
            entries.push(Entry { symbol: symbol.clone(), name, linkage, place, content });
        }
    }
    Ok(entries)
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
        Content::Stub(_) => Vec::new(),
    }
}

struct Names {
    taken: FxHashSet<String>,
    serial: u32,
}

impl Names {
    /// `wanted`, or else that with a number.
    fn unused(&mut self, wanted: &str) -> String {
        let wanted = wanted.replace('\0', "_");
        let mut name = wanted.clone();
        while name.is_empty() || !self.taken.insert(name.clone()) {
            self.serial += 1;
            name = format!("{wanted}.{}", self.serial);
        }
        name
    }
}
