//! The threads of `--parallel`: a pool that goes into the object, on libc alone.
//!
//! A job's units are dealt out in equal runs, one for each thread, so that a thread meets the same data from one job
//! to the next. A thread claims half of what is left of its own run at a time, and then turns to the others' runs. The
//! caller takes part, and waits for units, never for threads: one that is asleep, late or lost in a `fork` costs only
//! its help. A caller that finds the pool in use does its work alone.

mod jobs;
mod limits;
mod memory;
mod system;
mod workers;

use std::sync::Arc;

use memory::{STATE_BYTES, State};
use system::System;

use crate::diagnostics::Place;
use crate::lir::{
    Builder, Comdat, Data, Definition, Item, Linkage, Program, Recipe, SHARE, Scalar, Selection, Signature, Symbol,
    Type, Value,
};
use crate::target::Target;

/// The linker keeps one copy of each weak symbol, so all objects of a program have one pool.
pub(crate) fn add_to(program: &mut Program, target: &Target) {
    let zeros = Data { constant: false, ..Data::constant(STATE_BYTES, 64, Recipe::Zeros) };
    let system = System::of(target);
    let state = add_item(program, system, &format!("{SHARE}_state"), Linkage::Weak, Definition::Data(Arc::new(zeros)));
    let mut pool = Pool { program, system, state };

    let (thread_count, acquire) = (pool.add_thread_count(), pool.add_acquire());
    let run = pool.add_run();
    let take_part = pool.add_take_part(&run);
    let start_workers = pool.add_start_workers(&take_part, &acquire);
    let fork_and_join = pool.add_fork_and_join(&take_part);
    let run_chunk = pool.add_run_chunk(&run);
    pool.add_share(&jobs::Parts { thread_count, acquire, start_workers, fork_and_join, run_chunk });

    pool.define("memrefc_set_threads", Linkage::Weak, &[Type::I32], |b, state, args| {
        let threads = b.resize(args[0], Scalar::I64, true);
        state.set(b, State::CHOSEN_THREADS, threads);
        None
    });
    pool.define("memrefc_set_pool", Linkage::Weak, &[Type::POINTER; 2], |b, state, args| {
        state.set(b, State::HOOK_USER, args[1]);
        state.set(b, State::HOOK, args[0]);
        None
    });
}

struct Pool<'p> {
    program: &'p mut Program,
    system: System,
    state: Symbol,
}

/// A function of the pool.
struct Routine {
    symbol: Symbol,
    signature: Arc<Signature>,
}

impl Routine {
    fn call(&self, b: &mut Builder, args: &[Value]) -> Option<Value> {
        b.call(Some(self.symbol.clone()), self.signature.clone(), args).first().copied()
    }

    fn evaluate(&self, b: &mut Builder, args: &[Value]) -> Value {
        self.call(b, args).expect("the routine has a result")
    }
}

impl Pool<'_> {
    fn define(
        &mut self,
        name: &str,
        linkage: Linkage,
        params: &[Type],
        body: impl FnOnce(&mut Builder, State, &[Value]) -> Option<Value>,
    ) -> Routine {
        let mut b = Builder::new(Place::default());
        let args: Vec<_> = params.iter().map(|&ty| b.param(0, ty)).collect();
        let state = State::at(b.address(self.state.clone()));
        let result = body(&mut b, state, &args);
        let signature = Arc::new(Signature::new(params.iter().copied(), result.map(|result| b.ty(result))));
        let function = Definition::Function(b.finish(signature.clone(), result.as_slice()));
        Routine { symbol: add_item(self.program, self.system, name, linkage, function), signature }
    }

    /// One that only the pool calls, with `words` arguments.
    fn local(
        &mut self,
        name: &str,
        words: usize,
        body: impl FnOnce(&mut Builder, State, &[Value]) -> Option<Value>,
    ) -> Routine {
        self.define(&format!("memrefc.pool.{name}"), Linkage::Local, &vec![Type::I64; words], body)
    }
}

fn add_item(program: &mut Program, system: System, name: &str, linkage: Linkage, definition: Definition) -> Symbol {
    let item = program.items.push(Item { name: name.into(), linkage, place: Place::default(), definition });
    program.attributes[item].is_runtime = true;
    // GNU ld lets no other object refer to a weak definition in COFF.
    let needs_comdat = system.is_windows() && linkage == Linkage::Weak;
    program.attributes[item].comdat =
        needs_comdat.then(|| Comdat { name: name.into(), selection: Selection::Any, is_weak: true });
    Symbol::Item(item)
}
