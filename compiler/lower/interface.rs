//! What an object exports, for those who write bindings to it.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::bare::is_bare;
use super::layout::part_count;
use super::symbols::{Job, Task};
use super::{arrays, writes};
use crate::diagnostics::{Place, Result};
use crate::ir::{FunctionType, Type};
use crate::lir::{Definition, Item, ItemId, Linkage, Program};

#[derive(Default)]
pub(crate) struct Interface {
    pub functions: Vec<ExportedFunction>,
    pub globals: Vec<ExportedGlobal>,
    /// The globals whose elements are memrefs, private ones too.
    pub memref_holders: Vec<ItemId>,
    /// Whether it has the functions that control the threads.
    pub has_pool: bool,
    /// The type of the function that `run` calls.
    pub entry: Option<FunctionType>,
}

pub(crate) struct ExportedFunction {
    pub name: Arc<str>,
    pub place: Place,
    pub ty: FunctionType,
    /// The type as the source has it, perhaps with tensors.
    pub stated_ty: FunctionType,
    pub has_wrapper: bool,
    /// Other objects may define it too.
    pub is_weak: bool,
    /// One for each result. It says something only of memrefs.
    pub ownership: Vec<Ownership>,
    /// One for each argument, if the function has a wrapper: whether it is a memref that is only read.
    pub only_reads: Vec<bool>,
    pub has_checked: bool,
    /// If arrays can stand for its memrefs.
    pub into: Option<IntoEntry>,
    item: ItemId,
    /// It takes each memref as one pointer.
    is_bare: bool,
}

/// `NAME_into`
pub(crate) struct IntoEntry {
    /// Or why there is no such function, as a clause.
    pub workspace_bytes: std::result::Result<u64, &'static str>,
    /// For each result, the argument that may be the same array.
    pub donors: Vec<Option<usize>>,
    item: ItemId,
}

pub(crate) struct ExportedGlobal {
    pub name: Arc<str>,
    pub ty: Type,
    pub constant: bool,
    pub is_weak: bool,
}

/// Who frees a memref that a function returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ownership {
    /// A new buffer that nothing else refers to. The caller frees it.
    Fresh,
    /// A view of an argument or of a global.
    Borrowed,
    /// The compiler cannot tell.
    Unknown,
}

impl Interface {
    pub(super) fn add(&mut self, job: &Job<'_>, item: &Item, mut ownership: Vec<Ownership>) -> Result<()> {
        let name = item.name.clone();
        let is_weak = item.linkage == Linkage::Weak;
        let global_type = || ["type", "global_type"].iter().find_map(|&name| job.op.attr(name)?.as_type());
        if global_type().and_then(Type::element).is_some_and(Type::is_memref) {
            self.memref_holders.push(job.item);
        }
        match (&job.task, &item.definition) {
            _ if item.linkage == Linkage::Local => {}
            (&Task::Body { has_wrapper, .. }, _) => {
                let ty = job.op.function_type()?.clone();
                let stated_ty = job.op.stated_type()?.clone();
                let tensors = ownership.iter_mut().zip(&stated_ty.results).filter(|(_, ty)| ty.is_tensor());
                tensors.for_each(|(ownership, _)| *ownership = Ownership::Fresh);
                self.functions.push(ExportedFunction {
                    name,
                    place: item.place,
                    ty,
                    stated_ty,
                    has_wrapper,
                    is_weak,
                    ownership,
                    only_reads: Vec::new(),
                    has_checked: false,
                    into: None,
                    item: job.item,
                    is_bare: is_bare(job.op),
                });
            }
            (Task::Packed, _) => self.entry = Some(job.op.function_type()?.clone()),
            (_, Definition::Data(data)) => {
                let ty = global_type();
                let constant = data.constant;
                self.globals.extend(ty.map(|ty| ExportedGlobal { name, ty: ty.clone(), constant, is_weak }));
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn add_entries(&mut self, jobs: &[Job<'_>]) -> Result<()> {
        for job in jobs {
            let (Task::Checked { of } | Task::Into { of, .. }) = job.task else { continue };
            let number = self.functions.binary_search_by_key(&of, |function| function.item);
            let function = &mut self.functions[number.expect("it is exported")];
            if let Task::Checked { .. } = job.task {
                function.has_checked = true;
            } else {
                function.into =
                    Some(IntoEntry { workspace_bytes: Ok(0), donors: arrays::donors(job.op)?, item: job.item });
            }
        }
        Ok(())
    }

    /// Those of the source's functions and globals.
    pub fn names(&self) -> FxHashSet<String> {
        let functions = self.functions.iter().map(|function| &function.name);
        functions.chain(self.globals.iter().map(|global| &global.name)).map(ToString::to_string).collect()
    }

    pub fn set_workspaces(&mut self, bytes: impl Fn(ItemId) -> std::result::Result<u64, &'static str>) {
        for into in self.functions.iter_mut().filter_map(|function| function.into.as_mut()) {
            into.workspace_bytes = bytes(into.item);
        }
    }

    /// Call it before optimising, so that the answer is the same at every level.
    pub(super) fn find_writes(&mut self, program: &Program) {
        let written = writes::written(program);
        for exported in &mut self.functions {
            let Definition::Function(function) = &program.items[exported.item].definition else { continue };
            let mut next = usize::from(function.signature.result_pointer);
            let is_only_read = |(number, ty): (usize, &Type)| {
                let is_one_pointer = exported.is_bare && ty.is_memref();
                let mut pointers = next..next + if is_one_pointer { 1 } else { 2 };
                next += if is_one_pointer { 1 } else { part_count(ty) as usize };
                exported.stated_ty.inputs.get(number).is_some_and(Type::is_tensor)
                    || matches!(ty, Type::MemRef(_)) && pointers.all(|at| !written.contains(&(exported.item, at)))
            };
            exported.only_reads = exported.ty.inputs.iter().enumerate().map(is_only_read).collect();
        }
    }
}
