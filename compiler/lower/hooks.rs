//! Functions that run when the program or library is loaded or unloaded, as lists in the sections that loaders read.
//!
//! Only ELF has a list for unloading that works everywhere. In the other formats, a function that runs at loading
//! hands those to `atexit`.

use std::sync::Arc;

use super::Settings;
use super::symbols::Symbols;
use crate::diagnostics::{Place, Result};
use crate::ir::OpRef;
use crate::lir::{
    self, Builder, Comdat, Data, Definition, Item, ItemId, Linkage, Pointer, Program, Recipe, Signature, Symbol,
};
use crate::target::Format;

pub(crate) struct Hook<'a> {
    pub moment: Moment,
    pub function: OpRef<'a>,
    /// The lowest runs first at loading, and last at unloading.
    pub priority: u16,
    /// The symbol that it serves. It runs only if the linker keeps this object's definition of that.
    pub owner: Option<OpRef<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Moment {
    Load,
    Unload,
}

/// Where the address of a hook goes.
#[derive(PartialEq, Eq)]
struct List {
    section: String,
    comdat: Option<Comdat>,
}

/// Adds the `hooks` of module `module`, once all its symbols are declared.
pub(super) fn add(
    program: &mut Program,
    settings: &Settings,
    symbols: &Symbols,
    module: usize,
    mut hooks: Vec<Hook<'_>>,
) -> Result<()> {
    let Some(place) = hooks.first().map(|hook| hook.function.place()) else { return Ok(()) };
    let format = settings.target.format;
    let symbol = |op: OpRef<'_>| {
        let declared = symbols.get(&(module, op.id)).cloned();
        declared.ok_or_else(|| op.invalid("is no function or global, and so cannot have a constructor or destructor"))
    };
    hooks.sort_by_key(|hook| hook.priority);
    let mut entries = Vec::new();
    for Hook { moment, function, priority, owner } in hooks {
        let comdat = match owner.map(symbol).transpose()? {
            Some(Symbol::Item(item)) if format != Format::MachO => program.attributes[item].comdat.clone(),
            Some(Symbol::Import(_)) => continue,
            _ => None,
        };
        let mut function = symbol(function)?;
        if moment == Moment::Unload && format != Format::Elf {
            function = Symbol::Item(push(program, "at_unload", place, registration(function, place)));
        }
        entries.push((List { section: section(format, moment, priority), comdat }, function));
    }
    for run in entries.chunk_by(|(one, _), (other, _)| one == other) {
        let pointer =
            |(at, (_, function)): (u64, &(List, Symbol))| Pointer { at: 8 * at, target: function.clone(), addend: 0 };
        let bytes = vec![0; 8 * run.len()];
        let zeros = Data::constant(bytes.len() as u64, 8, Recipe::Bytes(Arc::new(bytes)));
        let data = Data { constant: format == Format::Coff, pointers: (0..).zip(run).map(pointer).collect(), ..zeros };
        let (item, List { section, comdat }) =
            (push(program, "hooks", place, Definition::Data(Arc::new(data))), &run[0].0);
        program.attributes[item].section = Some(section.as_str().into());
        program.attributes[item].comdat.clone_from(comdat);
    }
    Ok(())
}

/// Linkers sort these by name. Mach-O has no priorities between objects.
fn section(format: Format, moment: Moment, priority: u16) -> String {
    let array = if moment == Moment::Load { ".init_array" } else { ".fini_array" };
    match (format, priority) {
        (Format::Elf, u16::MAX) => array.into(),
        (Format::Elf, _) => format!("{array}.{priority:05}"),
        (Format::Coff, u16::MAX) => ".CRT$XCU".into(),
        (Format::Coff, _) => format!(".CRT$XCT{priority:05}"),
        (Format::MachO, _) => "__DATA,__mod_init_func,mod_init_funcs".into(),
    }
}

fn registration(destructor: Symbol, place: Place) -> Definition {
    let mut b = Builder::new(place);
    let address = b.address(destructor);
    b.call_c("atexit", &[address], None, Some(lir::Type::I32));
    Definition::Function(b.finish(Arc::new(Signature::new([], [])), &[]))
}

fn push(program: &mut Program, name: &str, place: Place, definition: Definition) -> ItemId {
    program.items.push(Item { name: name.into(), linkage: Linkage::Local, place, definition })
}
