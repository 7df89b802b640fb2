//! The optimiser. It knows no dialect, and of a machine only what `Cpu` tells.
//!
//! 1. Each function is simplified, and its nests are formed and extracted as kernels.
//! 2. Each distinct kernel gets a schedule, which is checked and applied.
//! 3. Each function gets its kernels back, and its memory is planned.

mod analysis;
mod buffers;
mod callers;
mod cpu;
mod form;
mod kernel;
mod nest;
mod outline;
mod remarks;
mod scalar;
mod schedule;
mod shared_loops;

use std::sync::Arc;

use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

pub(crate) use outline::outline;
pub(crate) use remarks::Remark;
pub(crate) use shared_loops::share_loops;

use analysis::{Allocators, Roots};
use callers::Use;
use cpu::{Cpu, Cpus};
use form::Formed;
use kernel::Kernel;
use schedule::{Delivery, Scheduled};

use crate::diagnostics::{Lines, Result, guard};
use crate::lir::{Definition, Function, Item, ItemId, KernelCall, Kind, Level, Linkage, Program, Symbol};
use crate::target::Target;

pub(crate) struct Settings<'s> {
    pub target: &'s Target,
    /// The text that constants' hex digits lie in.
    pub source: &'s [u8],
    /// A debugger should show the source's functions, and each nest's own lines.
    pub keeps_functions: bool,
    pub has_threads: bool,
    pub explains: bool,
    /// With this, kernels get random legal schedules.
    pub schedule_seed: Option<u64>,
}

/// Empty unless it was asked for.
#[derive(Default)]
pub(crate) struct Explanation {
    pub remarks: Vec<Remark>,
    pub schedules: String,
}

/// A function whose kernels have been extracted.
struct Caller {
    item: ItemId,
    function: Function,
    roots: Roots,
    formed: Formed,
}

/// A kernel that is to be scheduled.
struct Job<'k> {
    kernel: &'k Kernel,
    /// The first function that has it.
    owner: ItemId,
    may_call: bool,
}

/// A kernel that all its equals share.
struct Shared<'k> {
    kernel: &'k Kernel,
    owner: ItemId,
    scheduled: Scheduled,
    /// `None` if it is not a function of its own.
    call: Option<Arc<KernelCall>>,
}

pub(crate) fn optimize(program: &mut Program, settings: &Settings) -> Result<Explanation> {
    let cpus = Cpus::of(settings.target, settings.has_threads);
    let cpu = cpus.narrow;
    // An entry only passes values on, and `entries` expects it as it is.
    let functions: Vec<_> = program.functions().filter(|&(item, _)| program.attributes[item].entry.is_none()).collect();
    let extract = |&(item, function): &(ItemId, &Function)| extract_kernels(item, function, program, &cpu, settings);
    let callers = in_parallel(&functions, program, |&(item, _)| item, extract)?;

    let (mut shared, numbers) = schedule_kernels(&callers, program, &cpus, settings)?;
    let allocators = Allocators::of(program);
    shared.iter_mut().enumerate().for_each(|(number, shared)| add_items(program, number, shared, settings));

    let numbered: Vec<_> = callers.iter().zip(&numbers).collect();
    let finish = |(caller, numbers): &(&Caller, &Vec<usize>)| {
        finish_caller(caller, numbers.iter().map(|&number| &shared[number]), program, &allocators, &cpu)
    };
    let finished = in_parallel(&numbered, program, |(caller, _)| caller.item, finish)?;
    let replace = |(caller, function): (&Caller, _)| {
        std::mem::replace(&mut program.items[caller.item].definition, Definition::Function(function))
    };
    let originals: Vec<_> = callers.iter().zip(finished).map(replace).collect();
    let explanation = settings.explains.then(|| explain(&numbered, &shared, program, settings.source));
    // All this has long left the caches, so freeing it takes a while.
    originals.into_par_iter().for_each(drop);
    shared.into_par_iter().for_each(drop);
    callers.into_par_iter().for_each(drop);
    Ok(explanation.unwrap_or_default())
}

/// A fault names the function that `item` gives, and is the first in order whichever thread came to its own first.
fn in_parallel<T: Sync, U: Send>(
    jobs: &[T],
    program: &Program,
    item: impl Fn(&T) -> ItemId + Sync,
    work: impl Fn(&T) -> U + Sync,
) -> Result<Vec<U>> {
    let guarded =
        |job| guard(format_args!("optimizing `@{}`", program.items[item(job)].name.escape_debug()), || Ok(work(job)));
    jobs.par_iter().map(guarded).collect::<Vec<_>>().into_iter().collect()
}

fn has(function: &Function, is_wanted: fn(&Kind) -> bool) -> bool {
    function.body.stmts.iter().any(|stmt| stmt.any(&mut |stmt| is_wanted(&stmt.kind)))
}

fn has_buffers(function: &Function) -> bool {
    has(function, |kind| matches!(kind, Kind::Alloc { .. } | Kind::Slot { .. }))
}

fn extract_kernels(item: ItemId, source: &Function, program: &Program, cpu: &Cpu, settings: &Settings) -> Caller {
    let mut function = scalar::simplify(source, program, !settings.keeps_functions);
    if has_buffers(&function) {
        function = buffers::forward_contents(&function, program, settings.target, settings.source);
        buffers::drop_unread(&mut function, program);
    }
    let roots = Roots::of(&function, program);
    let formed =
        if has(&function, |kind| *kind == Kind::For) { form::form(&function, &roots, cpu) } else { Formed::default() };
    Caller { item, function, roots, formed }
}

/// Schedules each kernel that differs from all before it. Gives those, and for each caller the numbers of its own.
fn schedule_kernels<'k>(
    callers: &'k [Caller],
    program: &Program,
    cpus: &Cpus,
    settings: &Settings,
) -> Result<(Vec<Shared<'k>>, Vec<Vec<usize>>)> {
    let mut distinct = IndexSet::<_, FxBuildHasher>::default();
    let mut jobs = Vec::new();
    let mut number_of = |owner, kernel: &'k Kernel| {
        // The code of a function with a section of its own has to lie there.
        let may_call = program.attributes[owner].section.is_none();
        let keeps_places = settings.keeps_functions || !may_call;
        let (number, is_new) = distinct.insert_full((kernel, keeps_places.then_some(jobs.len())));
        jobs.extend(is_new.then_some(Job { kernel, owner, may_call }));
        number
    };
    let numbers = callers.iter().map(|caller| {
        caller.formed.kernels.iter().map(|extracted| number_of(caller.item, &extracted.kernel)).collect()
    });
    let numbers = numbers.collect();

    let schedule = |&Job { kernel, owner, may_call }: &Job<'k>| {
        let scheduled =
            schedule::schedule(kernel, &schedule::Settings { cpus, may_call, seed: settings.schedule_seed });
        Shared { kernel, owner, scheduled, call: None }
    };
    Ok((in_parallel(&jobs, program, |job| job.owner, schedule)?, numbers))
}

fn kernel_name(program: &Program, number: usize, shared: &Shared) -> String {
    format!("{}.kernel{number}", program.items[shared.owner].name)
}

/// Makes a function of the program of each variant of a kernel that is to be called, and of each of its tasks.
fn add_items(program: &mut Program, number: usize, shared: &mut Shared, settings: &Settings) {
    let (name, place) = (kernel_name(program, number, shared), program.items[shared.owner].place);
    let Some(code) = shared.scheduled.code.as_mut().filter(|code| code.delivery == Delivery::Call) else { return };
    let mut add = |name: String, level: Option<Level>, function| {
        let definition = Definition::Function(function);
        let item = program.items.push(Item { name: name.into(), linkage: Linkage::Local, place, definition });
        program.attributes[item].is_kernel = true;
        program.attributes[item].level = level;
        item
    };
    let touches = callers::touches(&code.functions);
    let signature = code.functions[0].signature.clone();
    let mut entries = Vec::new();
    for (number, variant) in shared.scheduled.variants.iter().enumerate() {
        let level = variant.cpu.level;
        let name = level.map_or(name.clone(), |level| format!("{name}.{}", level.name()));
        let tasks = code.tasks[number].iter_mut().flat_map(|tasks| tasks.functions.drain(..)).enumerate();
        let tasks: Vec<_> =
            tasks.map(|(at, task)| Symbol::Item(add(format!("{name}.task{at}"), level, task))).collect();
        let entry = match code.driver(number, &variant.kernel, &tasks, settings.schedule_seed.is_some()) {
            Some(driver) => add(name, None, driver),
            None => add(name, level, std::mem::take(&mut code.functions[number])),
        };
        entries.push((level, Symbol::Item(entry)));
    }
    // The last runs on any CPU.
    let (_, callee) = entries.pop().expect("a kernel has a variant");
    let variants = entries.into_iter().rev().filter_map(|(level, entry)| Some((level?, entry))).collect();
    shared.call = Some(Arc::new(KernelCall { callee, variants, signature, touches }));
}

fn finish_caller<'k>(
    caller: &Caller,
    kernels: impl Iterator<Item = &'k Shared<'k>>,
    program: &Program,
    allocators: &Allocators,
    cpu: &Cpu,
) -> Function {
    let uses = caller.formed.kernels.iter().zip(kernels).filter_map(|(extracted, shared)| {
        let variants = &shared.scheduled.variants;
        Some(Use { site: &extracted.site, variants, code: shared.scheduled.code.as_ref()?, call: shared.call.as_ref() })
    });
    let uses: Vec<_> = uses.collect();
    let mut function =
        if uses.is_empty() { caller.function.clone() } else { callers::put_in(&caller.function, &caller.roots, &uses) };
    function = scalar::finish(&function, cpu, scalar::Runs::Once).unwrap_or(function);
    if has_buffers(&function) {
        buffers::drop_unread(&mut function, program);
        function = buffers::plan_memory(&function, &Roots::of(&function, program), allocators).unwrap_or(function);
    }
    scalar::unroll(&function).unwrap_or(function)
}

fn explain(callers: &[(&Caller, &Vec<usize>)], shared: &[Shared], program: &Program, source: &[u8]) -> Explanation {
    let lines = Lines::new(source);
    let mut explanation = Explanation::default();
    let mut source_lines = vec![Vec::new(); shared.len()];
    for (caller, numbers) in callers {
        let refusals = caller.formed.refusals.iter();
        explanation.remarks.extend(refusals.map(|refusal| remarks::on_refusal(refusal, program, &lines)));
        for (extracted, &number) in caller.formed.kernels.iter().zip(*numbers) {
            let (site, shared) = (&extracted.site, &shared[number]);
            let line = |place| {
                let mut places = shared.kernel.places().into_iter().zip(extracted.kernel.places());
                lines.locate(places.find(|&(theirs, _)| theirs == place).map_or(place, |(_, own)| own)).0
            };
            let text = remarks::on_kernel(&site.rewrites, &shared.scheduled, line);
            explanation.remarks.push(Remark { place: site.place, text });
            source_lines[number].push(lines.locate(site.place).0);
        }
    }
    explanation.remarks.sort_by_key(|remark| remark.place);
    for (number, shared) in shared.iter().enumerate() {
        let name = kernel_name(program, number, shared);
        explanation.schedules += &remarks::listing(&name, &source_lines[number], shared.kernel, &shared.scheduled);
    }
    explanation
}
