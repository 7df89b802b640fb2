//! Gives each function and global its item, its name and its linkage, before any is lowered.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::bare::is_bare;
use super::hooks::{self, Hook};
use super::linkage::{self, declared_linkage, is_alias, stated_linkage};
use super::packed::packed_name;
use super::{Cx, Lower, Role, Settings, arrays, checked};
use crate::diagnostics::{ErrorKind, Fault, Result, join};
use crate::ir::{Module, OpId, OpKind, OpRef};
use crate::lir::{
    Attributes, Comdat, Data, Definition, Entry, Item, ItemId, Linkage, Program, Selection, Symbol, Visibility,
};
use crate::target::Format;

pub(crate) const WRAPPER_PREFIX: &str = "_mlir_ciface_";

/// What each defining op stands for, under the number of its module.
pub(super) type Symbols = FxHashMap<(usize, OpId), Symbol>;

/// An item whose definition is still to be built from `op`.
pub(super) struct Job<'a> {
    pub item: ItemId,
    pub module: usize,
    pub op: OpRef<'a>,
    pub task: Task,
}

pub(super) enum Task {
    Body {
        has_wrapper: bool,
        /// The real body, if that consumes arguments.
        consuming: Option<Symbol>,
    },
    Consuming,
    /// `NAME_checked`
    Checked {
        of: ItemId,
    },
    /// `NAME_into`
    Into {
        of: ItemId,
        body: Symbol,
    },
    Data(fn(&mut Cx<'_>, OpRef<'_>) -> Result<Data>),
    /// The `_mlir_ciface_` wrapper of a definition.
    CalledFromC,
    /// The body of a declaration, which calls this `_mlir_ciface_` function.
    CallsC(Symbol),
    Main,
    Packed,
}

pub(super) fn declare<'a>(
    program: &mut Program,
    modules: &'a [Module<'a>],
    settings: &Settings,
    table: fn(OpKind) -> Lower,
) -> Result<(Symbols, Vec<Job<'a>>)> {
    let (symbols, jobs, exported, hooks) = Default::default();
    let mut declarer = Declarer { program, settings, table, module: 0, symbols, jobs, exported, hooks };
    for (number, module) in modules.iter().enumerate() {
        declarer.module = number;
        module.top_ops().try_for_each(|op| declarer.op(op))?;
    }
    declarer.refuse_capturing_renames()?;
    declarer.bind_declarations();
    if settings.wrap_all && settings.role == Role::Object {
        declarer.add_entries()?;
    }
    for (module, list) in std::mem::take(&mut declarer.hooks) {
        hooks::add(declarer.program, settings, &declarer.symbols, module, list)?;
    }
    if let Some(entry) = settings.role.entry() {
        declarer.start(entry)?;
    }
    let is_known = |old: &str| modules.iter().flat_map(|module| module.symbols.keys()).any(|(_, name)| **name == *old);
    match settings.renames.iter().find(|(old, _)| settings.role != Role::Runtime && !is_known(old)) {
        Some((old, _)) => Err(Fault::new(ErrorKind::Invalid, None, format!("there is no `@{old}` to rename"))),
        None => Ok((declarer.symbols, declarer.jobs)),
    }
}

struct Declarer<'p, 'a> {
    program: &'p mut Program,
    settings: &'p Settings,
    table: fn(OpKind) -> Lower,
    module: usize,
    symbols: Symbols,
    jobs: Vec<Job<'a>>,
    exported: FxHashMap<Arc<str>, ItemId>,
    /// Each list, with the number of its module.
    hooks: Vec<(usize, Vec<Hook<'a>>)>,
}

impl<'a> Declarer<'_, 'a> {
    fn op(&mut self, op: OpRef<'a>) -> Result<()> {
        let symbol = match (self.table)(op.kind()) {
            Lower::Module => {
                return op.region(0)?.blocks().flat_map(|block| block.ops()).try_for_each(|op| self.op(op));
            }
            Lower::Nothing => return Ok(()),
            Lower::Hooks(hooks) => return hooks(op).map(|list| self.hooks.push((self.module, list))),
            Lower::Function => self.function(op)?,
            Lower::Global { linkage, data } => match linkage(op) {
                Some(linkage) => self.item(op, self.name(op)?, linkage, Task::Data(data))?,
                None => self.import(op, self.name(op)?)?,
            },
            _ => return Err(op.unsupported(format!("`{}` outside a function", op.name()))),
        };
        self.symbols.insert((self.module, op.id), symbol);
        Ok(())
    }

    fn name(&self, op: OpRef<'_>) -> Result<Arc<str>> {
        self.settings.linked_name(op, op.str_attr("sym_name")?)
    }

    fn function(&mut self, op: OpRef<'a>) -> Result<Symbol> {
        let name = self.name(op)?;
        let wrapper_name = || Arc::from(format!("{WRAPPER_PREFIX}{name}"));
        let asks_for_wrapper = op.has_attr("llvm.emit_c_interface") && op.name() == "func.func";
        if op.region(0)?.entry().is_none() {
            // Upstream gives a declaration with bare pointers no wrapper.
            if !asks_for_wrapper || is_bare(op) {
                return self.import(op, name);
            }
            let wrapper = self.import(op, wrapper_name())?;
            return self.item(op, name, Linkage::Local, Task::CallsC(wrapper));
        }
        let linkage = declared_linkage(op);
        let wraps_all = self.settings.wrap_all && self.settings.role == Role::Object;
        let has_wrapper = asks_for_wrapper || wraps_all && linkage != Linkage::Local;
        let consuming = match arrays::consumed(op).is_empty() {
            true => None,
            false => Some(self.item(op, format!("{name}.consuming").into(), Linkage::Local, Task::Consuming)?),
        };
        let symbol = self.item(op, name.clone(), linkage, Task::Body { has_wrapper, consuming })?;
        if self.settings.role == Role::Loaded && linkage != Linkage::Local {
            self.item(op, packed_name(&name).into(), Linkage::Export, Task::Packed)?;
        }
        if has_wrapper {
            // Even for a private function: the wrapper has no use but to be called from outside.
            let linkage = if linkage == Linkage::Local { Linkage::Export } else { linkage };
            self.item(op, wrapper_name(), linkage, Task::CalledFromC)?;
        }
        Ok(symbol)
    }

    /// A name that the source has for something else stays that.
    fn add_entries(&mut self) -> Result<()> {
        for number in 0..self.jobs.len() {
            let Job { item: of, module, op, task: Task::Body { consuming, .. } } = &self.jobs[number] else { continue };
            let (of, op, body) = (*of, *op, consuming.clone().unwrap_or(Symbol::Item(*of)));
            let (ty, Item { name, linkage, .. }) = (op.function_type()?, &self.program.items[of]);
            if *linkage != Linkage::Export || !checked::may_be_checked(ty) {
                continue;
            }
            self.module = *module;
            let mut entries = vec![(format!("{name}_checked"), Entry::Checked, Task::Checked { of })];
            entries.extend(
                arrays::takes_arrays(ty).then(|| (format!("{name}_into"), Entry::Into, Task::Into { of, body })),
            );
            for (name, entry, task) in entries {
                if !self.exported.contains_key(&*name) && !self.program.imports.contains_key(&*name) {
                    let item = self.program.items.next_key();
                    self.item(op, name.into(), Linkage::Export, task)?;
                    self.program.attributes[item].entry = Some(entry);
                }
            }
        }
        Ok(())
    }

    fn import(&mut self, op: OpRef<'a>, name: Arc<str>) -> Result<Symbol> {
        let stated = linkage::import(op)?;
        // Several modules may declare it.
        let import = self.program.imports.entry(name.clone()).or_insert(stated);
        import.is_weak &= stated.is_weak;
        if import.visibility == Visibility::Default {
            import.visibility = stated.visibility;
        }
        Ok(Symbol::Import(name))
    }

    fn item(&mut self, op: OpRef<'a>, name: Arc<str>, linkage: Linkage, task: Task) -> Result<Symbol> {
        let is_start = matches!(task, Task::Main | Task::Packed);
        let item = self.program.items.next_key();
        if linkage != Linkage::Local && !is_start && self.exported.insert(name.clone(), item).is_some() {
            return Err(op.invalid(format!("exports `{name}`, which is exported already")));
        }
        let attributes = self.attributes(op, &name, &task)?;
        let linkage = match self.settings.role {
            Role::Executable { .. } | Role::Run { .. } if !is_start => Linkage::Local,
            Role::Loaded if is_alias(op) => Linkage::Local,
            Role::Loaded if linkage == Linkage::Weak => Linkage::Export,
            _ if linkage == Linkage::Export && (attributes.is_runtime || attributes.comdat.is_some()) => Linkage::Weak,
            _ => linkage,
        };
        if attributes != Attributes::default() {
            self.program.attributes[item] = attributes;
        }
        self.program.items.push(Item { name, linkage, place: op.place(), definition: Definition::Absent });
        self.jobs.push(Job { item, module: self.module, op, task });
        Ok(Symbol::Item(item))
    }

    fn attributes(&self, op: OpRef<'_>, name: &Arc<str>, task: &Task) -> Result<Attributes> {
        if matches!(task, Task::CallsC(_) | Task::Main | Task::Packed | Task::Consuming) {
            return Ok(Attributes::default());
        }
        let mut attributes = linkage::attributes(op)?;
        if !matches!(self.settings.role, Role::Object | Role::Runtime) {
            // There is no other object to share anything with.
            let Attributes { section, align, keeping, .. } = attributes;
            return Ok(Attributes { section, align, keeping, ..Attributes::default() });
        }
        attributes.is_runtime = self.settings.role == Role::Runtime;
        let is_wrapper = matches!(task, Task::CalledFromC);
        let is_weak = declared_linkage(op) == Linkage::Weak;
        // GNU ld lets no other object refer to a weak definition in COFF. Where all copies are alike, a comdat serves.
        let copies_are_alike = is_wrapper || stated_linkage(op).ends_with("_odr");
        let needs_comdat = self.settings.target.format == Format::Coff && is_weak && copies_are_alike;
        let own_comdat = || Comdat { name: name.clone(), selection: Selection::Any, is_weak };
        attributes.comdat = match attributes.comdat.take() {
            // The copy of the function's group that is kept may have no wrapper.
            Some(_) if is_wrapper => Some(own_comdat()),
            Some(comdat) => Some(Comdat { name: self.settings.linked_name(op, &comdat.name)?, ..comdat }),
            None => needs_comdat.then(own_comdat),
        };
        Ok(attributes)
    }

    /// A definition may not take the name of a declaration beside it, which it may well call.
    fn refuse_capturing_renames(&self) -> Result<()> {
        for Job { item, module, op, .. } in self.jobs.iter().filter(|_| !self.settings.renames.is_empty()) {
            let Item { name, linkage, .. } = &self.program.items[*item];
            let is_renamed_to =
                |(old, new): &(String, String)| **name == **new && op.str_attr("sym_name").is_ok_and(|own| own == old);
            let Some(&other) = op.module.symbols.get(&(op.symbol_table(), name.clone())) else { continue };
            let is_declared = self.symbols.get(&(*module, other)) == Some(&Symbol::Import(name.clone()));
            if is_declared && *linkage != Linkage::Local && self.settings.renames.iter().any(is_renamed_to) {
                return Err(op.invalid(format!("cannot be renamed to `{name}`, which its module declares")));
            }
        }
        Ok(())
    }

    /// Leads one module's declarations to another's definitions. After this, an import that has the name of an
    /// export is a call that the compiler itself made.
    fn bind_declarations(&mut self) {
        let wrappers = self.jobs.iter_mut().filter_map(|job| match &mut job.task {
            Task::CallsC(wrapper) => Some(wrapper),
            _ => None,
        });
        for symbol in self.symbols.values_mut().chain(wrappers) {
            if let Symbol::Import(name) = symbol
                && let Some(&item) = self.exported.get(name)
            {
                *symbol = Symbol::Item(item);
            }
        }
    }

    fn start(&mut self, entry: &str) -> Result<()> {
        let name = |job: &Job<'_>| self.program.items[job.item].name.clone();
        let bodies: Vec<_> = self.jobs.iter().filter(|job| matches!(job.task, Task::Body { .. })).collect();
        let Some(&&Job { module, op, .. }) = bodies.iter().find(|job| *name(job) == *entry) else {
            return Err(no_entry(entry, self.program.imports.contains_key(entry), bodies.into_iter().map(name)));
        };
        self.module = module;
        let (name, task) = match self.settings.role {
            Role::Run { .. } => (packed_name(entry).into(), Task::Packed),
            _ => ("main".into(), Task::Main),
        };
        self.item(op, name, Linkage::Export, task).map(drop)
    }
}

fn no_entry(entry: &str, is_declared: bool, functions: impl ExactSizeIterator<Item = Arc<str>>) -> Fault {
    const LISTED: usize = 5;
    let more = if functions.len() > LISTED { " and others" } else { "" };
    let listed = join(functions.take(LISTED).map(|name| format!("`@{}`", name.escape_debug())));
    let reason = if is_declared { ", since it has no body" } else { "" };
    let choices = if listed.is_empty() { listed } else { format!(". The input defines {listed}{more}") };
    let message = format!("no function `@{entry}` to start from{reason}: name one with -e{choices}");
    Fault::new(ErrorKind::Invalid, None, message)
}

impl Settings {
    /// What the linker calls the symbol `name`, which `op` states.
    pub(super) fn linked_name(&self, op: OpRef<'_>, name: &str) -> Result<Arc<str>> {
        let renamed = self.renames.iter().rfind(|(old, _)| old == name && self.role != Role::Runtime);
        let name = renamed.map_or(name, |(_, new)| new);
        // LLVM's mark for a name that gets no prefix. The object writer gives every name in Mach-O an underscore.
        let name = match name.strip_prefix('\u{1}') {
            Some(exact) if self.target.format == Format::MachO => {
                exact.strip_prefix('_').ok_or_else(|| op.unsupported("a name for macOS without its underscore"))?
            }
            exact => exact.unwrap_or(name),
        };
        if name.is_empty() || name.contains('\0') {
            return Err(op.unsupported("a name that is empty or holds a NUL"));
        }
        Ok(name.into())
    }
}

impl Cx<'_> {
    /// The other object's function that `definition` is a copy of, if it is one. Only calls may go to the copy.
    pub fn original_of(&self, definition: OpRef<'_>) -> Result<Option<Symbol>> {
        if !definition.is_function() || stated_linkage(definition) != "available_externally" {
            return Ok(None);
        }
        Ok(Some(Symbol::Import(self.settings.linked_name(definition, definition.str_attr("sym_name")?)?)))
    }
}
