//! Entries whose failures return: `NAME_checked`, `NAME_into`, and those of loaded code.
//!
//! Each function that an entry leads to, and that can fail or uses the heap, gets a *copy* with one more parameter, the
//! record of the call. A failure goes into the record, and each copy then returns. This comes after the optimiser, so
//! kernels, which report by returning and allocate nothing, serve the originals and the copies alike.

mod blocks;
mod copies;
mod effects;
mod holders;
mod record;
mod workspace;

use std::sync::Arc;

use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::lir::{
    Builder, Definition, Entry, Function, Item, ItemId, Linkage, Program, Signature, Symbol, Type, Value,
};
use blocks::Blocks;
use effects::Effects;
use record::Call;
use workspace::Plans;

/// For each `Entry::Into`, the bytes of its workspace, or why it cannot be made, as a clause.
pub(crate) type Workspaces = FxHashMap<ItemId, Result<u64, &'static str>>;

/// Where a copy's buffers lie.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Memory {
    /// It has none, so it serves all entries.
    None,
    Heap,
    Workspace,
}

/// What is to be made of a function.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Form {
    Copy(Memory),
    /// A task for the pool, which calls the copy.
    Task(Memory),
}

/// What the copies are made from.
struct Shared<'p> {
    program: &'p Program,
    effects: &'p Effects<'p>,
    plans: &'p Plans,
    blocks: Blocks,
    /// In the order of their items, which follow the program's.
    forms: IndexSet<(ItemId, Form), FxBuildHasher>,
    /// Whether messages keep their numbers.
    reports_numbers: bool,
}

pub(crate) fn complete(program: &mut Program) -> Workspaces {
    let marked = program.functions().filter_map(|(item, _)| Some((item, program.attributes[item].entry?)));
    let mut entries: Vec<_> = marked.collect();
    if entries.is_empty() {
        return Workspaces::default();
    }
    let blocks = Blocks::add_to(program);
    let (effects, mut plans) = (Effects::of(program), Plans::default());
    let planned = entries.iter().filter(|(_, entry)| *entry == Entry::Into);
    let workspaces: Workspaces = planned.map(|&(item, _)| (item, plans.workspace_bytes(item, &effects))).collect();
    entries.retain(|(item, _)| workspaces.get(item).is_none_or(Result::is_ok));

    let reports_numbers = entries.iter().any(|(_, entry)| *entry == Entry::Reported);
    let forms = IndexSet::default();
    let mut shared = Shared { program, effects: &effects, plans: &plans, blocks, forms, reports_numbers };
    shared.find_forms(&entries);
    let made: Vec<_> =
        Vec::from_iter(&shared.forms).into_par_iter().map(|&(item, form)| shared.make(item, form)).collect();
    let completed: Vec<_> = entries.iter().map(|&(item, entry)| (item, shared.entry(item, entry))).collect();

    for (original, item) in made {
        let item = program.items.push(item);
        program.attributes[item].section = program.attributes[original].section.clone();
    }
    for (item, function) in completed {
        program.items[item].definition = Definition::Function(function);
    }
    for (&item, _) in workspaces.iter().filter(|(_, bytes)| bytes.is_err()) {
        program.items[item].linkage = Linkage::Local;
    }
    program.drop_unused();
    workspaces
}

impl Entry {
    fn memory(self) -> Memory {
        if self == Self::Into { Memory::Workspace } else { Memory::Heap }
    }
}

impl Shared<'_> {
    fn find_forms(&mut self, entries: &[(ItemId, Entry)]) {
        for &(item, entry) in entries {
            self.forms.insert((item, Form::Copy(self.effects.memory(item, entry.memory()))));
        }
        let mut next = 0;
        while let Some(&(item, form)) = self.forms.get_index(next) {
            next += 1;
            let memory = match form {
                Form::Copy(memory) => memory,
                Form::Task(memory) => {
                    self.forms.insert((item, Form::Copy(memory)));
                    continue;
                }
            };
            let function = self.effects.function(item);
            function.body.walk(&mut |stmt| {
                let callees = self.effects.callees(function, stmt).into_iter();
                self.forms
                    .extend(callees.filter_map(|callee| Some((callee, self.effects.form(stmt, callee, memory)?))));
            });
        }
    }

    fn symbol(&self, item: ItemId, form: Form) -> Symbol {
        let number = self.forms.get_index_of(&(item, form)).expect("all forms have been found");
        Symbol::Item(ItemId::from_u32((self.program.items.len() + number) as u32))
    }

    fn make(&self, item: ItemId, form: Form) -> (ItemId, Item) {
        let (function, suffix) = match form {
            Form::Copy(memory @ Memory::Workspace) => (copies::copy(self, item, memory), "into"),
            Form::Copy(memory) => (copies::copy(self, item, memory), "checked"),
            Form::Task(memory) => (self.task(item, memory), "chunk"),
        };
        let Item { name, place, .. } = &self.program.items[item];
        let (name, definition) = (format!("{name}.{suffix}").into(), Definition::Function(function));
        (item, Item { name, linkage: Linkage::Local, place: *place, definition })
    }

    fn entry(&self, item: ItemId, entry: Entry) -> Function {
        let mut signature = (*self.effects.function(item).signature).clone();
        let mut b = Builder::new(self.program.items[item].place);
        let args: Vec<_> = signature.params.iter().map(|piece| b.param(0, piece.ty)).collect();
        let call = self.call_copy(&mut b, item, self.effects.memory(item, entry.memory()), &args);
        if entry == Entry::Reported {
            let numbers = b.param(0, Type::POINTER);
            signature.params.push(Type::POINTER.into());
            record::copy_numbers(&mut b, call, numbers);
        }
        signature.results.push(Type::POINTER.into());
        let message = call.get(&mut b, Call::FAILURE);
        b.finish(Arc::new(signature), &[message])
    }

    /// Each chunk has a record of its own, so that threads share no list of blocks. The context holds that of the
    /// original, and the record of the caller.
    fn task(&self, item: ItemId, memory: Memory) -> Function {
        let mut b = Builder::new(self.program.items[item].place);
        let [context, scratch, first, end] = [(); 4].map(|()| b.param(0, Type::I64));
        let outer = b.load_rows(context, Type::POINTER, 2);
        let call = self.call_copy(&mut b, item, memory, &[outer[0], scratch, first, end]);
        record::pass_on_failure(&mut b, call, Call::at(outer[1]));
        let fine = b.zero(Type::I32);
        b.finish(Signature::of_task(), &[fine])
    }

    /// Gives the record of the call, with no block left in it.
    fn call_copy(&self, b: &mut Builder, item: ItemId, memory: Memory, args: &[Value]) -> Call {
        let call = record::on_stack(b);
        let signature = copies::with_pointers(&self.effects.function(item).signature, 1);
        b.call(Some(self.symbol(item, Form::Copy(memory))), signature, &[args, &[call.0]].concat());
        if memory == Memory::Heap {
            self.blocks.finish(b, call);
        }
        call
    }
}
