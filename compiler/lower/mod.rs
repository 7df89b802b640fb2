//! `ir` to `lir`: the driver, and what the dialects' lowerings have in common.
//!
//! Every `ir` value becomes a flat list of `lir` values, its *parts*, which its type alone decides
//! (see `layout`). So calls, branches and selects need to know nothing of vectors or memrefs.

mod addresses;
mod affine;
mod arrays;
mod bare;
mod calls;
mod checked;
mod constants;
mod context;
mod heap;
mod hooks;
mod interface;
mod lasting;
mod layout;
mod layout_maps;
mod linkage;
mod memory;
mod packed;
mod parallel;
mod prototypes;
mod regions;
mod small_floats;
mod stack;
mod start;
mod symbols;
mod unranked;
mod view;
mod wrappers;
mod writes;

use std::sync::Arc;

use rayon::prelude::*;

pub(crate) use calls::Callee;
pub(crate) use constants::{numbers_of, recipe_of, stored_bytes};
pub(crate) use context::Cx;
pub(crate) use hooks::{Hook, Moment};
pub use interface::Ownership;
pub(crate) use interface::{ExportedFunction, ExportedGlobal, Interface};
pub(crate) use layout::{Layouts, part_count};
pub(crate) use layout_maps::LayoutMap;
pub(crate) use linkage::{COMDAT_SELECTIONS, SYMBOL_VISIBILITIES, declared_linkage, is_alias, stated_linkage};
pub(crate) use packed::packed_name;
pub(crate) use parallel::{IN_SEQUENCE, ParallelLoop, Reduction};
pub(crate) use prototypes::{is_marked, target_attr};
pub(crate) use regions::{Edge, Jump};
pub(crate) use small_floats::narrow as narrow_to_small;
pub(crate) use start::stands_alone;
pub(crate) use symbols::WRAPPER_PREFIX;
pub(crate) use view::{GLOBAL_ALLOCATION, View};
pub(crate) use wrappers::returns_struct;

use crate::diagnostics::{Lines, Result, guard};
use crate::ir::{Module, OpKind, OpRef};
use crate::lir::{Builder, Data, Definition, Linkage, Op, Program, Value};
use crate::target::Target;
use symbols::{Job, Symbols, Task};

pub(crate) struct Settings {
    pub target: Target,
    pub role: Role,
    pub fast_math: bool,
    /// The source's parallel loops are marked for `opt::share_loops`.
    pub parallel: bool,
    pub check_bounds: bool,
    /// Loops may become kernels of the wide back end, which has masked accesses.
    pub may_be_wide: bool,
    /// Every public function gets an `_mlir_ciface_` wrapper.
    pub wrap_all: bool,
    /// Old and new names of symbols.
    pub renames: Vec<(String, String)>,
    /// The source's name in the messages of `check_bounds`.
    pub path: String,
}

impl Settings {
    /// Whether the program gets functions whose failures return.
    fn has_entries(&self) -> bool {
        match self.role {
            Role::Object => self.wrap_all,
            Role::Loaded => true,
            _ => false,
        }
    }
}

/// What the modules are to the program that they go into.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Role {
    Object,
    /// The only export is C's `main`, which calls `entry`.
    Executable {
        entry: String,
    },
    /// It runs in this process. The only export is the packed wrapper of `entry`.
    Run {
        entry: String,
    },
    /// It runs in this process. The exports are the public globals, and a packed wrapper for each public function.
    Loaded,
    /// Exports are weak.
    Runtime,
}

impl Role {
    pub fn is_loaded(&self) -> bool {
        matches!(self, Self::Run { .. } | Self::Loaded)
    }

    /// The function that is the whole program, if one is.
    fn entry(&self) -> Option<&str> {
        if let Self::Executable { entry } | Self::Run { entry } = self { Some(entry) } else { None }
    }
}

/// How one kind of op lowers.
#[derive(Clone, Copy)]
pub(crate) enum Lower {
    /// One `lir` op on each row of the operands.
    Apply(Op),
    /// The same for an op that takes several.
    Formula(fn(&mut Builder, &[Value]) -> Value),
    Custom(LowerFn),
    /// A terminator that does more than hand its operands to the op around it.
    Jump(for<'a> fn(&mut Cx<'_>, OpRef<'a>) -> Result<Jump<'a>>),
    /// A hint, or a terminator that hands its operands to the op around it.
    Nothing,
    /// The blocks of its region join those of the region around it. The last one goes on after the
    /// op, and any other that does not jump returns from the function.
    Spliced,
    /// Its first region holds symbols.
    Module,
    /// Its first region is the body, and is empty in a declaration.
    Function,
    /// It lists functions for the loader to call.
    Hooks(for<'a> fn(OpRef<'a>) -> Result<Vec<Hook<'a>>>),
    /// `linkage` is `None` for a declaration, whose `data` is not asked for.
    Global {
        linkage: fn(OpRef<'_>) -> Option<Linkage>,
        data: fn(&mut Cx<'_>, OpRef<'_>) -> Result<Data>,
    },
}

pub(crate) type LowerFn = fn(&mut Cx<'_>, OpRef<'_>) -> Result<()>;

/// What all functions of one `lower` share.
struct Shared<'a> {
    settings: &'a Settings,
    table: fn(OpKind) -> Lower,
    symbols: Symbols,
    /// Only where messages at run time need them.
    lines: Option<Lines<'a>>,
    /// Only where there are entries.
    may_see_addresses: bool,
}

/// Adds verified `modules`, all from one source, to `program`.
pub(crate) fn lower(
    program: &mut Program,
    modules: &[Module<'_>],
    settings: &Settings,
    table: fn(OpKind) -> Lower,
) -> Result<Interface> {
    let (symbols, jobs) = symbols::declare(program, modules, settings, table)?;
    let lines = modules.first().filter(|_| settings.check_bounds).map(|module| Lines::new(module.source));
    let may_see_addresses = settings.has_entries() && modules.iter().any(arrays::may_see_addresses);
    let shared = Shared { settings, table, symbols, lines, may_see_addresses };
    let guarded = |job: &Job<'_>| {
        guard(format_args!("lowering `@{}`", program.items[job.item].name.escape_debug()), || define(&shared, job))
    };
    let lowered: Vec<_> = jobs.par_iter().map(guarded).collect();

    let mut interface = Interface { has_pool: settings.parallel, ..Interface::default() };
    for (job, outcome) in jobs.iter().zip(lowered) {
        let (definition, ownership) = outcome?;
        program.items[job.item].definition = definition;
        interface.add(job, &program.items[job.item], ownership)?;
    }
    interface.add_entries(&jobs)?;
    addresses::mark_handed_out(program);
    if settings.role == Role::Loaded {
        packed::make_entries(program, &jobs);
    }
    if settings.role == Role::Loaded || interface.functions.iter().any(|function| function.has_wrapper) {
        interface.find_writes(program);
    }
    Ok(interface)
}

fn define(shared: &Shared<'_>, job: &Job<'_>) -> Result<(Definition, Vec<Ownership>)> {
    let mut cx = Cx::new(shared, job.module, job.op.place());
    let function = match &job.task {
        Task::Body { consuming: Some(body), .. } => {
            let ownership = vec![Ownership::Unknown; job.op.function_type()?.results.len()];
            return Ok((Definition::Function(small_floats::expand(cx.with_copies(job.op, body)?)), ownership));
        }
        Task::Body { .. } | Task::Consuming => {
            let (function, ownership) = cx.function(job.op)?;
            return Ok((Definition::Function(small_floats::expand(function)), ownership));
        }
        Task::Data(data) => return Ok((Definition::Data(Arc::new(data(&mut cx, job.op)?)), Vec::new())),
        Task::CalledFromC => cx.wrapper_for_c(job.op)?,
        Task::Checked { .. } => cx.checked_entry(job.op)?,
        Task::Into { body, .. } => cx.array_entry(job.op, body)?,
        Task::CallsC(wrapper) => cx.wrapper_of_c(job.op, wrapper)?,
        Task::Main => cx.main(job.op)?,
        Task::Packed => cx.packed_wrapper(job.op)?,
    };
    Ok((Definition::Function(small_floats::expand(function)), Vec::new()))
}
