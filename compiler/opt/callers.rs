//! Puts scheduled kernels into the functions that they came from.
//!
//! The caller keeps all that is not the loops themselves: it tests the guards, allocates the scratch memory, stops the
//! program at a failed check, and runs the source's own loops if a guard fails.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::analysis::{Root, Roots, each_touch, each_use_as_number};
use super::form::CallSite;
use super::kernel::Packing;
use super::nest::Copier;
use super::schedule::{Applied, Argument, Failure, SCRATCH_ALIGNMENT, Variant, scratch_offsets};
use crate::lir::{
    Access, Build, Builder, Data, Function, IntCond, KernelCall, Kind, Op, Recipe, Rewrite, Rewriter, Stmt, Symbol,
    Touch, Type, Value, Values,
};

/// A kernel that has code, at one of the places that it came from.
pub(super) struct Use<'k> {
    pub site: &'k CallSite,
    pub variants: &'k [Variant],
    pub code: &'k Applied,
    /// `None` if the code is to be copied in.
    pub call: Option<&'k Arc<KernelCall>>,
}

/// What the variants of a kernel do to the memory that each argument points to, as `KernelCall` has it.
pub(super) fn touches(functions: &[Function]) -> Vec<Option<Touch>> {
    let params = functions[0].body.params.len();
    let (mut touches, mut is_number) = (vec![None; params], vec![false; params]);
    for Function { values, body, .. } in functions {
        let position = |value| body.params.iter().position(|&param| param == values.root(value));
        body.walk(&mut |stmt| {
            each_use_as_number(stmt, values, &mut |value| {
                position(value).into_iter().for_each(|at| is_number[at] = true)
            });
            each_touch(stmt, |pointer, touch| {
                if let Some(at) = position(pointer) {
                    touches[at] =
                        Some(if touches[at].is_none_or(|known| known == touch) { touch } else { Touch::Updates });
                }
            });
        });
    }
    touches.into_iter().zip(is_number).map(|(touch, is_number)| touch.filter(|_| !is_number)).collect()
}

pub(super) fn put_in(function: &Function, roots: &Roots, uses: &[Use]) -> Function {
    let by_counter = uses.iter().flat_map(|used| used.site.loops.iter().map(move |&counter| (counter, used)));
    Callers { r: Rewriter::new(&function.values), roots, uses: by_counter.collect() }.run(function)
}

struct Callers<'f> {
    r: Rewriter<'f>,
    roots: &'f Roots,
    /// Under the counter of each loop that it stands for.
    uses: FxHashMap<Value, &'f Use<'f>>,
}

/// The values of a kernel's prologue, in its caller.
struct Entry {
    captured: Values,
    holds: Value,
    scratch_bytes: Value,
}

impl Build for Callers<'_> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.r.b
    }
}

impl<'f> Rewrite<'f> for Callers<'f> {
    fn rewriter(&mut self) -> &mut Rewriter<'f> {
        &mut self.r
    }

    /// A kernel runs where the last of its loops stood. What was freed between them is freed after it.
    fn stmts(&mut self, stmts: &'f [Stmt]) {
        let (mut loops, mut frees) = (Vec::new(), Vec::new());
        for stmt in stmts {
            match stmt.as_for().and_then(|source| self.uses.get(&source.counter)).copied() {
                Some(used) => {
                    loops.push(stmt);
                    if loops.len() == used.site.loops.len() {
                        self.guarded(used, &std::mem::take(&mut loops));
                        frees.drain(..).for_each(|free| self.keep(free));
                    }
                }
                None if stmt.kind == Kind::Free && !loops.is_empty() => frees.push(stmt),
                None => self.keep(stmt),
            }
        }
    }
}

impl<'f> Callers<'f> {
    fn keep(&mut self, stmt: &'f Stmt) {
        self.r.b.place = stmt.place;
        let results = self.copy(stmt);
        self.r.set_all(&stmt.results, &results);
    }

    /// Only a kernel of one loop has results.
    fn guarded(&mut self, used: &Use, loops: &[&'f Stmt]) {
        self.r.b.place = used.site.place;
        let entry = self.entry(used);
        let results = self.branch(entry.holds, true, |callers, holds| match holds {
            true => callers.with_scratch(used, &entry),
            false => loops.iter().flat_map(|stmt| callers.r.copy(stmt)).collect(),
        });
        self.r.set_all(&loops[0].results, &results);
    }

    /// It serves whichever variant runs.
    fn entry(&mut self, Use { site, variants, code, .. }: &Use) -> Entry {
        let captured = self.r.get_all(&site.arguments);
        let b = &mut self.r.b;
        let mut entry = Entry { holds: b.bool(true), scratch_bytes: b.i64(0), captured };
        for (Variant { kernel, .. }, prologue) in variants.iter().zip(&code.prologues) {
            let mut copier = Copier::new(&kernel.terms, b);
            kernel.captured.iter().zip(&entry.captured).for_each(|(&variable, &value)| copier.bind(variable, value));
            let [holds, scratch_bytes] = [prologue.holds, prologue.scratch_bytes].map(|term| copier.copy(term));
            entry.holds = b.and(entry.holds, holds);
            entry.scratch_bytes = b.apply(Op::MaxU, &[entry.scratch_bytes, scratch_bytes]);
        }
        entry
    }

    fn with_scratch(&mut self, used: &Use, entry: &Entry) -> Values {
        let b = &mut self.r.b;
        let needs_scratch = used.code.arguments.contains(&Argument::Scratch);
        let allocation = needs_scratch.then(|| b.alloc(entry.scratch_bytes, SCRATCH_ALIGNMENT));
        let scratch = allocation.map_or(b.zero(Type::POINTER), |(_, start)| start);
        let results = self.run_kernel(used, entry, scratch);
        allocation.into_iter().for_each(|(block, _)| self.r.b.free(block));
        results
    }

    fn run_kernel(&mut self, used: &Use, entry: &Entry, scratch: Value) -> Values {
        let (applied, kernel) = (used.code, &used.variants[0].kernel);
        let argument = |argument: &Argument| match *argument {
            Argument::Captured(number) => entry.captured[number],
            Argument::PackedConstant(ref packing) => self.packed_constant(used, packing),
            Argument::Scratch => scratch,
        };
        let args: Values = applied.arguments.iter().map(argument).collect();
        let Some(call) = used.call else { return self.r.b.inline(&applied.functions[0], &args) };

        let b = &mut self.r.b;
        let stored: Values = applied.in_scratch.iter().map(|&at| entry.captured[at]).collect();
        for ((_, offset), &value) in scratch_offsets(b.types_of(&stored)).zip(&stored) {
            b.store(value, Access::raw(scratch, offset));
        }
        let types = call.signature.results.iter().map(|piece| piece.ty);
        if let [status] = b.push(Kind::Kernel(call.clone()), &args, types, Vec::new())[..] {
            stop_at_failure(b, &applied.failures, status, scratch);
        }
        let types = kernel.results.iter().map(|&result| kernel.terms.ty(result));
        scratch_offsets(types).map(|(ty, offset)| b.load(ty, Access::raw(scratch, offset))).collect()
    }

    fn packed_constant(&mut self, Use { site, variants, .. }: &Use, packed: &Packing) -> Value {
        let position = variants[0].kernel.captured.iter().position(|&variable| variable == packed.source);
        let Some(Root::Constant(source)) = position.and_then(|position| self.roots.get(site.arguments[position]))
        else {
            unreachable!("only a captured constant is packed at compile time");
        };
        let recipe = Recipe::Rearranged { source: source.clone(), cell: packed.cell, moves: packed.moves.clone() };
        self.r.b.address(Symbol::Constant(Arc::new(Data::constant(packed.bytes, SCRATCH_ALIGNMENT.into(), recipe))))
    }
}

fn stop_at_failure(b: &mut Builder, failures: &[Failure], status: Value, report: Value) {
    let is_fine = b.with(Op::Cmp(IntCond::Eq), status, 0);
    b.branch(is_fine, true, |b, is_fine| {
        for (number, failure) in (1..).zip(failures).filter(|_| !is_fine) {
            let is_other = b.with(Op::Cmp(IntCond::Ne), status, number);
            let printed = b.load_rows(report, Type::I64, failure.printed);
            b.check(is_other, &failure.format, &printed);
        }
        Values::new()
    });
}
