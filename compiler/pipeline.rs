//! The stages, in order. Run them inside `threads::run`, which gives them the stack that they need.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use cranelift_entity::{EntityRef, SecondaryMap};
use rayon::prelude::*;

use crate::bufferize::{self, Rewriting, bufferize};
use crate::codegen::{self, Code, Listing, Machine};
use crate::diagnostics::{ErrorKind, Fault, Lines, Place, Result, guard};
use crate::error::{Error, Location, Message};
use crate::ir::{Module, Type};
use crate::lir::{Definition, Function, ItemId, Linkage, Program, Symbol};
use crate::load::{self, Libraries, Mapping};
use crate::lower::{self, Interface, Role};
use crate::object::{self, Image, Purpose};
use crate::options::Options;
use crate::progress::Progress;
use crate::target::Environment;
use crate::{dialects, entries, flatten, legalize, limits, opt, pool, syntax};

/// One source on its way to an object.
pub(crate) struct Pipeline<'a> {
    source: &'a [u8],
    options: &'a Options,
    progress: &'a Progress,
    pub machine: Machine,
    /// The bufferized modules as text, if the options ask for it.
    pub ir: String,
    pub program: Program,
    pub interface: Interface,
    pub explanation: opt::Explanation,
    /// The first item of the runtime, and the machine that it and all later items are for.
    runtime: Option<(ItemId, Machine)>,
    support: flatten::Support,
}

impl<'a> Pipeline<'a> {
    /// Takes `source` as far as optimised `lir`.
    pub fn start(source: &'a [u8], options: &'a Options, role: Role, progress: &'a Progress) -> Result<Self, Error> {
        let start = || {
            let machine = machine_for(options)?;
            if role.is_loaded() {
                machine.expect_host()?;
            }
            let (ir, program, interface, explanation, runtime, support) = Default::default();
            let mut pipeline =
                Self { source, options, progress, machine, ir, program, interface, explanation, runtime, support };
            pipeline.front_end(role)?;
            Ok(pipeline)
        };
        start().map_err(|fault| Error::in_source(fault, &options.file_name, source))
    }

    fn front_end(&mut self, role: Role) -> Result<()> {
        // Loaded code imports the pool of its process.
        let has_pool = self.options.parallel && !role.is_loaded();
        let Self { source, options, progress, .. } = *self;
        let chunks = chunks(source, options)?;
        let parse = |chunk| syntax::parse(source, chunk, dialects::GRAMMAR);
        let parsed: Vec<_> = stage(progress, "parse", || Ok(chunks.into_par_iter().map(parse).collect()))?;
        let modules = stage(progress, "verify", || in_order(parsed.into_par_iter().map(|module| verified(module?))))?;
        self.machine.target.index_bits = dialects::fit_target(&modules, self.machine.target, options)?;
        // Checks are for the ops as the source has them.
        let rewriting =
            (options.optimize && !options.check_bounds).then_some(Rewriting { fast_math: options.fast_math });
        // The printed module has to mean what the source does.
        let donates = options.c_wrappers && role == Role::Object && !options.print_ir;
        let asserts_lookups = (donates || role == Role::Loaded) && !options.check_bounds;
        let bufferizing = bufferize::Settings { in_place: options.in_place, rewriting, donates };
        let on_buffers = |mut module| {
            dialects::prepare(&mut module)?;
            if asserts_lookups {
                dialects::assert_lookups(&mut module);
            }
            if role == Role::Loaded && !options.check_bounds {
                dialects::assert_sizes(&mut module);
            }
            if options.parallel {
                dialects::keep_tensor_loops_in_sequence(&mut module);
            }
            bufferize(&mut module, dialects::BUFFERIZING, bufferizing).map(|()| module)
        };
        let mut modules = stage(progress, "bufferize", || in_order(modules.into_par_iter().map(on_buffers)))?;
        self.interface = stage(progress, "lower", || {
            let settings = settings(options, &self.machine, role);
            let interface = lower::lower(&mut self.program, &modules, &settings, dialects::lowering)?;
            self.ir = respelled(&mut modules, options.print_ir)?;
            check_all(&self.program, "lowering").map(|()| interface)
        })?;
        rayon::join(|| drop(modules), || self.middle_end(has_pool)).1
    }

    fn middle_end(&mut self, has_pool: bool) -> Result<()> {
        let Self { source, options, progress, .. } = *self;
        if options.parallel {
            stage(progress, "share", || {
                opt::share_loops(&mut self.program, options.optimize);
                check_all(&self.program, "sharing loops")
            })?;
        }
        if options.optimize {
            self.explanation = stage(progress, "optimize", || {
                let settings = opt::Settings {
                    target: &self.machine.target,
                    source,
                    keeps_functions: options.debug_info,
                    has_threads: options.parallel,
                    explains: options.explain,
                    schedule_seed: options.schedule_seed,
                };
                let explanation = opt::optimize(&mut self.program, &settings)?;
                check_all(&self.program, "optimizing").map(|()| explanation)
            })?;
        }
        self.program.drop_unused();
        // A debugger should show the source's functions, and each nest's own lines.
        if !options.debug_info {
            stage(progress, "outline", || {
                opt::outline(&mut self.program);
                check_all(&self.program, "outlining")
            })?;
        }
        stage(progress, "entries", || {
            let workspaces = entries::complete(&mut self.program);
            self.interface.set_workspaces(|item| workspaces[&item]);
            check_all(&self.program, "completing entries")
        })?;
        if options.runtime || has_pool {
            stage(progress, "runtime", || self.add_runtime(has_pool))?;
        }
        self.support = flatten::Support::add_to(&mut self.program, &self.machine.target, options.parallel);
        Ok(())
    }

    /// Takes the program on to an object.
    pub fn image(&self) -> Result<Image<'a>, Error> {
        self.image_for(Purpose::Object)
    }

    pub fn image_for(&self, purpose: Purpose) -> Result<Image<'a>, Error> {
        let codes = self.back_end(None)?;
        let debug = self.options.debug_info.then_some(&*self.options.file_name);
        let build = || object::build(&self.machine, &self.program, codes, self.source, debug, purpose);
        stage(self.progress, "object", build).map_err(|fault| self.error(fault))
    }

    /// The image, in memory.
    pub fn object(&self) -> Result<Vec<u8>, Error> {
        let (image, mut bytes) = (self.image()?, Vec::new());
        let written = self.progress.stage("write", || image.write_to(&mut bytes));
        written.map(|()| bytes).map_err(|cause| Error::io("lay out the object", cause))
    }

    /// Takes the program on into this process.
    pub fn mapping(&self, libraries: &Libraries) -> Result<Mapping, Error> {
        let codes = self.back_end(None)?;
        let holders = &self.interface.memref_holders;
        let map = || load::map(&self.machine, &self.program, &codes, holders, self.source, libraries);
        stage(self.progress, "load", map).map_err(|fault| self.error(fault))
    }

    pub fn back_end(&self, listing: Option<Listing>) -> Result<SecondaryMap<ItemId, Option<Code>>, Error> {
        let functions: Vec<_> = self.program.functions().collect();
        let compile = |&(item, function): &(ItemId, &Function)| {
            let name = self.program.items[item].name.escape_debug();
            let code = guard(format_args!("compiling `@{name}`"), || self.compile(item, function, listing))?;
            self.progress.finish_function();
            Ok((item, Some(code)))
        };
        let codes = stage(self.progress, "codegen", || {
            self.progress.expect_functions(functions.len());
            // Functions differ greatly in size, so each is a job of its own.
            in_order(functions.par_iter().with_max_len(1).map(compile))
        });
        codes.map(SecondaryMap::from_iter).map_err(|fault| self.error(fault))
    }

    fn compile(&self, item: ItemId, function: &Function, listing: Option<Listing>) -> Result<Code> {
        let name = &self.program.items[item].name;
        let runtime = self.runtime.as_ref().filter(|(first, _)| item >= *first);
        let machine = runtime.map_or(&self.machine, |(_, baseline)| baseline);
        let target = self.program.attributes[item].level.map_or(machine.target, |level| machine.target.at(level));
        let flat = flatten::flatten(function, &target, self.support, self.options.optimize);
        check(&flat, name, "flattening")?;
        let legal = legalize::legalize(&flat, &target);
        check(&legal, name, "legalizing")?;
        let mut code = match target.level {
            Some(level) => codegen::wide::compile(&legal, level, target.format, listing)?,
            None => codegen::compile(machine, &legal, listing)?,
        };
        if self.program.attributes[item].is_runtime || runtime.is_some() || self.support.has(item) {
            // They are not places in the source.
            code.places.clear();
        }
        Ok(code)
    }

    /// The linker keeps one copy of a routine for all objects, so it is compiled for any CPU.
    fn add_runtime(&mut self, has_pool: bool) -> Result<()> {
        let target = self.machine.target;
        let system = match target.environment {
            Environment::Android => memrefc_rt::System::Android,
            Environment::Mingw | Environment::Msvc => memrefc_rt::System::Windows,
            Environment::BareMetal => memrefc_rt::System::BareMetal,
            _ => memrefc_rt::System::Posix,
        };
        let routine = |name: &Arc<str>| memrefc_rt::routine(name, target.index_bits, system);
        let texts: Vec<_> =
            imports(&self.program).iter().filter(|_| self.options.runtime).filter_map(routine).collect();
        if texts.is_empty() && !has_pool {
            return Ok(());
        }
        let (first, baseline) = (ItemId::new(self.program.items.len()), self.machine.baseline()?);
        let settings = settings(&Options::new(), &baseline, Role::Runtime);
        let parse = |text| verified(syntax::parse(text, 0..text.len(), dialects::GRAMMAR)?);
        in_order(texts.par_iter().map(|text| parse(text.as_bytes())))
            .and_then(|modules| lower::lower(&mut self.program, &modules, &settings, dialects::lowering))
            .map_err(|fault| Fault::internal(format_args!("in the runtime: {}", fault.0.message)))?;
        self.program.drop_unused();
        self.program.items.values_mut().skip(first.index()).for_each(|item| item.place = Place::default());
        // Other objects may have descriptors of the usual width.
        if target.index_bits != 64 {
            self.program.unshared.extend(self.program.items.keys().skip(first.index()));
        }
        if has_pool {
            pool::add_to(&mut self.program, &target);
        }
        self.runtime = Some((first, baseline));
        Ok(())
    }

    pub fn warnings(&self) -> Vec<Message> {
        let main = self.interface.functions.iter().filter(|function| &*function.name == "main");
        let unlike_c = main.filter(|main| {
            main.ty.results != [Type::I32] || !matches!(&main.ty.inputs[..], [] | [Type::I32, Type::Pointer(_), ..])
        });
        let advice = "the object exports a `main` that cannot be C's. To call it from C, use --rename main=NEW";
        self.messages("warning", unlike_c.map(|main| (main.place, advice)))
    }

    pub fn remarks(&self) -> Vec<Message> {
        self.messages("remark", self.explanation.remarks.iter().map(|remark| (remark.place, &*remark.text)))
    }

    fn messages<'t>(&self, severity: &'static str, texts: impl Iterator<Item = (Place, &'t str)>) -> Vec<Message> {
        let lines = std::cell::LazyCell::new(|| Lines::new(self.source));
        let location = |place| Some(Location::new(&self.options.file_name, &lines, place));
        texts.map(|(place, text)| Message { severity, text: text.into(), location: location(place) }).collect()
    }

    pub fn error(&self, fault: Fault) -> Error {
        Error::in_source(fault, &self.options.file_name, self.source)
    }
}

fn stage<T>(progress: &Progress, name: &'static str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    progress.stage(name, || guard(format_args!("in the stage `{name}`"), work))
}

/// The fault is the first in the source, whichever thread came to its own first.
fn in_order<T: Send>(outcomes: impl IndexedParallelIterator<Item = Result<T>>) -> Result<Vec<T>> {
    outcomes.collect::<Vec<_>>().into_iter().collect()
}

fn machine_for(options: &Options) -> Result<Machine> {
    let bits = options.index_bits.unwrap_or(64);
    if bits != 32 && bits != 64 {
        return Err(Fault::new(ErrorKind::Invalid, None, format!("`index` has 32 or 64 bits, not {bits}")));
    }
    let machine = Machine::new(options.target.as_deref(), options.cpu.as_deref(), bits)?;
    if options.parallel && machine.target.environment == Environment::BareMetal {
        let message = format!("unsupported: --parallel for `{}`, which has no threads", machine.triple());
        return Err(Fault::new(ErrorKind::Unsupported, None, message));
    }
    if options.optimize { Ok(machine) } else { machine.with_fast_allocator() }
}

fn chunks(source: &[u8], options: &Options) -> Result<Vec<Range<usize>>> {
    syntax::expect_text(source)?;
    if source.len() > limits::SOURCE_BYTES {
        let message = format!("unsupported: `{}` has over {} bytes", options.file_name, limits::SOURCE_BYTES);
        return Err(Fault::new(ErrorKind::Unsupported, None, message));
    }
    Ok(if options.split_input_file { syntax::chunks(source) } else { std::iter::once(0..source.len()).collect() })
}

fn verified(mut module: Module<'_>) -> Result<Module<'_>> {
    dialects::verify(&mut module).map(|()| module)
}

/// The text of bufferized modules, if it is wanted. Debug builds verify them in any case.
fn respelled(modules: &mut [Module<'_>], wants_text: bool) -> Result<String> {
    if wants_text || cfg!(debug_assertions) {
        modules.iter_mut().try_for_each(dialects::respell)?;
    }
    let texts: Vec<_> = modules.iter().filter(|_| wants_text).map(dialects::print).collect();
    Ok(texts.join("\n// -----\n\n"))
}

fn settings(options: &Options, machine: &Machine, role: Role) -> lower::Settings {
    lower::Settings {
        target: machine.target,
        role,
        fast_math: options.fast_math,
        parallel: options.parallel,
        check_bounds: options.check_bounds,
        may_be_wide: options.optimize && !machine.target.levels().is_empty(),
        wrap_all: options.c_wrappers,
        renames: options.renames.clone(),
        path: options.file_name.clone(),
    }
}

/// The names that the program leaves to the linker.
fn imports(program: &Program) -> BTreeSet<Arc<str>> {
    let mut names = BTreeSet::new();
    let mut add = |symbol: &Symbol| {
        if let Symbol::Import(name) = symbol {
            names.insert(name.clone());
        }
    };
    for item in program.items.values() {
        match &item.definition {
            Definition::Function(function) => function.each_symbol(&mut add),
            Definition::Data(data) => data.pointers.iter().for_each(|pointer| add(&pointer.target)),
            Definition::Absent => {}
        }
    }
    for item in program.items.values().filter(|item| item.linkage != Linkage::Local) {
        names.remove(&item.name);
    }
    names
}

fn check_all(program: &Program, after: &str) -> Result<()> {
    program.functions().try_for_each(|(item, function)| check(function, &program.items[item].name, after))
}

/// Debug builds, and so all tests, verify what each stage makes.
fn check(function: &Function, name: &str, after: &str) -> Result<()> {
    let verdict = if cfg!(debug_assertions) { function.verify() } else { Ok(()) };
    verdict.map_err(|why| Fault::internal(format_args!("after {after} `@{}`: {why}", name.escape_debug())))
}

/// The ops that compile, sorted.
pub(crate) fn op_names() -> BTreeSet<&'static str> {
    dialects::op_names().collect()
}
