//! Gives each function and global its item, its name and its linkage, before any is lowered.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Cx, Exchange, Lower, Role, Settings};
use crate::diagnostics::{ErrorKind, Fault, Result};
use crate::ir::{Attr, Module, OpId, OpKind, OpRef};
use crate::lir::{Data, Definition, Item, ItemId, Linkage, Op, Program, Symbol};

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
    },
    Data(fn(&mut Cx<'_>, OpRef<'_>) -> Result<Data>),
    /// The `_mlir_ciface_` wrapper of a definition.
    CalledFromC,
    /// The body of a declaration, which calls this `_mlir_ciface_` function.
    CallsC(Symbol),
    Main(Exchange),
}

/// The linkage that an op's visibility and llvm's attributes ask for.
pub(crate) fn declared_linkage(op: OpRef<'_>) -> Linkage {
    let llvm = op.attr("linkage").or_else(|| op.attr("llvm.linkage")).and_then(Attr::as_case);
    match (op.attr("sym_visibility").and_then(Attr::as_str), llvm.map(|case| case.trim_matches('"'))) {
        (Some("private" | "nested"), _) | (_, Some("private" | "internal" | "available_externally")) => Linkage::Local,
        (_, Some("weak" | "weak_odr" | "linkonce" | "linkonce_odr" | "common")) => Linkage::Weak,
        _ => Linkage::Export,
    }
}

pub(super) fn declare<'a>(
    program: &mut Program,
    modules: &'a [Module<'a>],
    settings: &Settings,
    table: fn(OpKind) -> Lower,
) -> Result<(Symbols, Vec<Job<'a>>)> {
    let (symbols, jobs, exported) = Default::default();
    let mut declarer = Declarer { program, settings, table, module: 0, symbols, jobs, exported };
    for (number, module) in modules.iter().enumerate() {
        declarer.module = number;
        module.top_ops().try_for_each(|op| declarer.op(op))?;
    }
    if let Role::Executable { entry, exchange } = &settings.role {
        declarer.main(entry, *exchange)?;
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
    exported: FxHashSet<Arc<str>>,
}

impl<'a> Declarer<'_, 'a> {
    fn op(&mut self, op: OpRef<'a>) -> Result<()> {
        let symbol = match (self.table)(op.kind()) {
            Lower::Module => {
                return op.region(0)?.blocks().flat_map(|block| block.ops()).try_for_each(|op| self.op(op));
            }
            Lower::Nothing => return Ok(()),
            Lower::Function => self.function(op)?,
            Lower::Global { linkage, data } => match linkage(op) {
                Some(linkage) => self.item(op, self.name(op)?, linkage, Task::Data(data))?,
                None => Symbol::Import(self.name(op)?),
            },
            _ => return Err(op.unsupported(format!("`{}` outside a function", op.name()))),
        };
        self.symbols.insert((self.module, op.id), symbol);
        Ok(())
    }

    fn name(&self, op: OpRef<'_>) -> Result<Arc<str>> {
        let name = op.str_attr("sym_name")?;
        let renamed = self.settings.renames.iter().rfind(|(old, _)| old == name && self.settings.role != Role::Runtime);
        match renamed.map_or(name, |(_, new)| new) {
            name if name.is_empty() || name.contains('\0') => {
                Err(op.unsupported("a name that is empty or holds a NUL"))
            }
            name => Ok(name.into()),
        }
    }

    fn function(&mut self, op: OpRef<'a>) -> Result<Symbol> {
        let (name, linkage) = (self.name(op)?, declared_linkage(op));
        let wrapper_name = || Arc::from(format!("{WRAPPER_PREFIX}{name}"));
        let asks_for_wrapper = op.has_attr("llvm.emit_c_interface") && op.name() == "func.func";
        if op.region(0)?.entry().is_none() {
            return match asks_for_wrapper {
                true => self.item(op, name.clone(), Linkage::Local, Task::CallsC(Symbol::Import(wrapper_name()))),
                false => Ok(Symbol::Import(name)),
            };
        }
        let wraps_all = self.settings.wrap_all && self.settings.role == Role::Object;
        let has_wrapper = asks_for_wrapper || wraps_all && linkage != Linkage::Local;
        let symbol = self.item(op, name.clone(), linkage, Task::Body { has_wrapper })?;
        if has_wrapper {
            // Even for a private function: the wrapper has no use but to be called from outside.
            self.item(op, wrapper_name(), Linkage::Export, Task::CalledFromC)?;
        }
        Ok(symbol)
    }

    fn item(&mut self, op: OpRef<'a>, name: Arc<str>, linkage: Linkage, task: Task) -> Result<Symbol> {
        if linkage != Linkage::Local && !matches!(task, Task::Main(_)) && !self.exported.insert(name.clone()) {
            return Err(op.invalid(format!("exports `{name}`, which is exported already")));
        }
        let linkage = match (&self.settings.role, &task) {
            (Role::Executable { .. }, Task::Main(_)) => Linkage::Export,
            (Role::Executable { .. }, _) => Linkage::Local,
            (Role::Runtime, _) if linkage == Linkage::Export => Linkage::Weak,
            _ => linkage,
        };
        let item = self.program.items.push(Item { name, linkage, place: op.place(), definition: Definition::Absent });
        self.jobs.push(Job { item, module: self.module, op, task });
        Ok(Symbol::Item(item))
    }

    fn main(&mut self, entry: &str, exchange: Exchange) -> Result<()> {
        // The linker will not see an executable's own symbols, so one module's declarations of
        // another's definitions are bound here.
        let was_exported = |job: &&Job<'_>| match job.task {
            Task::Body { .. } | Task::Data(_) => declared_linkage(job.op) != Linkage::Local,
            Task::CalledFromC => true,
            Task::CallsC(_) | Task::Main(_) => false,
        };
        let named = |job: &Job<'_>| (self.program.items[job.item].name.clone(), job.item);
        let items: FxHashMap<_, _> = self.jobs.iter().filter(was_exported).map(named).collect();
        let wrappers = self.jobs.iter_mut().filter_map(|job| match &mut job.task {
            Task::CallsC(wrapper) => Some(wrapper),
            _ => None,
        });
        for symbol in self.symbols.values_mut().chain(wrappers) {
            if let Symbol::Import(name) = symbol
                && let Some(&item) = items.get(name)
            {
                *symbol = Symbol::Item(item);
            }
        }

        let is_entry =
            |job: &&Job<'_>| matches!(job.task, Task::Body { .. }) && *self.program.items[job.item].name == *entry;
        let missing =
            || Fault::new(ErrorKind::Invalid, None, format!("no function `@{entry}` to start from: name one with -e"));
        let &Job { module, op, .. } = self.jobs.iter().find(is_entry).ok_or_else(missing)?;
        self.module = module;
        self.item(op, "main".into(), Linkage::Export, Task::Main(exchange)).map(drop)
    }
}

/// An export would take the place of the C library's routine in our own calls to that.
pub(super) fn refuse_library_names(program: &Program, jobs: &[Job<'_>]) -> Result<()> {
    const ALWAYS: [&str; 9] = ["malloc", "free", "memcpy", "memmove", "memset", "abort", "fflush", "snprintf", "write"];
    let mut math = FxHashSet::default();
    for item in jobs.iter().map(|job| &program.items[job.item]) {
        let Definition::Function(function) = &item.definition else { continue };
        math.extend(function.values.ops().filter_map(|op| if let Op::Math(name) = op { Some(*name.0) } else { None }));
    }
    let is_called = |name: &str| {
        ALWAYS.contains(&name) || math.contains(name) || name.strip_suffix('f').is_some_and(|name| math.contains(name))
    };
    let mut exports = jobs.iter().map(|job| &program.items[job.item]).filter(|item| item.linkage != Linkage::Local);
    exports.find(|item| is_called(&item.name)).map_or(Ok(()), |Item { name, place, .. }| {
        let what = format!(
            "exporting `{name}`, a routine of the C library that the code calls. Make it private, or use --rename"
        );
        Err(Fault::unsupported(*place, what))
    })
}
