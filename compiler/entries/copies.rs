//! Copies a function, so that its failures return and its buffers are on a list or in the workspace.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::effects::{calls_import, frees};
use super::record::Call;
use super::workspace::{ALIGNMENT, Home, Placed, Plan};
use super::{Form, Memory, Shared};
use crate::lir::{
    Build, Builder, DISOWN, Function, IntCond, ItemId, Kind, OnFailure, Op, Piece, Rewrite, Rewriter, SHARE, Signature,
    Stmt, Symbol, Type, Value, Values,
};

pub(super) fn with_pointers(signature: &Signature, count: usize) -> Arc<Signature> {
    let mut longer = signature.clone();
    longer.params.extend(std::iter::repeat_n(Piece::from(Type::POINTER), count));
    Arc::new(longer)
}

/// After the record of the call, a copy in a workspace takes the address of each room that its plan asks for.
pub(super) fn copy(shared: &Shared<'_>, item: ItemId, memory: Memory) -> Function {
    let function = shared.effects.function(item);
    let mut r = Rewriter::new(&function.values);
    r.b.place = shared.program.items[item].place;
    let params: Values = function.body.params.iter().map(|&param| r.b.param(0, function.values.ty(param))).collect();
    let call = Call::at(r.b.param(0, Type::POINTER));
    let plan = (memory == Memory::Workspace).then(|| shared.plans.of(item));
    let is_entry = shared.program.attributes[item].entry.is_some();
    let asked = plan.filter(|_| !is_entry).map_or(0, |plan| plan.rooms.len());
    let rooms = (0..asked).map(|_| r.b.param(0, Type::POINTER)).collect();

    let mut copier = Copier { r, shared, function, memory, call, plan, rooms };
    if let Some(plan) = plan.filter(|_| is_entry) {
        copier.open_workspace(params[0], plan);
    }
    let results = copier.block(&function.body, &params);
    copier.r.b.finish(with_pointers(&function.signature, 1 + asked), &results)
}

struct Copier<'f> {
    r: Rewriter<'f>,
    shared: &'f Shared<'f>,
    function: &'f Function,
    memory: Memory,
    call: Call,
    plan: Option<&'f Plan>,
    rooms: Values,
}

impl Build for Copier<'_> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.r.b
    }
}

impl<'f> Rewrite<'f> for Copier<'f> {
    fn rewriter(&mut self) -> &mut Rewriter<'f> {
        &mut self.r
    }

    /// What a call gives, and the same block goes on to free, is a temporary wherever it comes from.
    fn stmts(&mut self, stmts: &'f [Stmt]) {
        let is_freed = |stmt: &&Stmt| self.memory == Memory::Heap && frees(stmt);
        let freed: FxHashSet<_> = stmts.iter().filter(is_freed).map(|stmt| stmt.args[0]).collect();
        let mut result_memory = None;
        for stmt in stmts {
            self.r.b.place = stmt.place;
            let results = self.stmt(stmt);
            self.r.set_all(&stmt.results, &results);
            let is_result = match &stmt.kind {
                Kind::Call(_, signature) => {
                    result_memory = signature.result_pointer.then(|| stmt.args[0]);
                    true
                }
                Kind::Load(from) => Some(from.base) == result_memory,
                _ => false,
            };
            for (_, &block) in stmt.results.iter().zip(&results).filter(|(old, _)| is_result && freed.contains(old)) {
                self.shared.blocks.forget(&mut self.r.b, self.call, block);
                let listed = self.shared.blocks.remember(&mut self.r.b, self.call, block);
                let is_listed = self.r.b.cmp(IntCond::Eq, listed, block);
                self.check(is_listed, "cannot allocate the list of temporaries", &[]);
            }
        }
    }

    fn stmt(&mut self, stmt: &'f Stmt) -> Values {
        let args = self.r.get_all(&stmt.args);
        match (&stmt.kind, self.plan) {
            (Kind::Check(format), _) => self.check(args[0], format, &args[1..]),
            (&Kind::Alloc { align, .. }, Some(_)) => {
                let start = self.sites(stmt)[0];
                let aligned = if align > ALIGNMENT { self.r.b.align_up(start, align) } else { start };
                return Values::from_slice(&[start, aligned]);
            }
            (&Kind::Alloc { align, on_failure }, None) => return self.allocate(args[0], align, on_failure),
            (_, Some(plan)) if frees(stmt) || plan.is_needless(stmt) => {}
            _ if frees(stmt) || calls_import(stmt, DISOWN) => {
                self.shared.blocks.forget(&mut self.r.b, self.call, args[0]);
                return self.copy(stmt);
            }
            (Kind::Call(..), _) => {
                return self.call_any(stmt, &args, &self.shared.effects.callees(self.function, stmt));
            }
            _ => return self.copy(stmt),
        }
        Values::new()
    }
}

/// Failures.
impl Copier<'_> {
    fn check(&mut self, condition: Value, format: &str, numbers: &[Value]) {
        self.leave_unless(condition, |copier| {
            let b = &mut copier.r.b;
            let text = if copier.shared.reports_numbers {
                let start = copier.call.address(b, Call::NUMBERS);
                b.store_rows(start, numbers);
                format.into()
            } else {
                let known = numbers.iter().map(|&number| b.signed(number).map_or("?".into(), |it| it.to_string()));
                Builder::fill(format, known).replace("%%", "%")
            };
            let message = b.address(Symbol::text(text.as_bytes()));
            copier.call.set(b, Call::FAILURE, message);
        });
    }

    /// The results of a copy that has failed are never looked at.
    fn leave_unless(&mut self, condition: Value, mut before: impl FnMut(&mut Self)) {
        self.branch(condition, true, |copier, holds| {
            if !holds {
                before(copier);
                let types = copier.r.types(&copier.function.body.yields);
                let zeros: Values = types.into_iter().map(|ty| copier.r.b.zero(ty)).collect();
                copier.r.b.push(Kind::Return, &zeros, [], Vec::new());
            }
            Values::new()
        });
    }
}

/// Calls.
impl<'f> Copier<'f> {
    /// A call through an address compares that with each of the `callees` that has a copy.
    fn call_any(&mut self, stmt: &'f Stmt, args: &[Value], callees: &[ItemId]) -> Values {
        let Some((&callee, others)) = callees.split_first() else { return self.copy(stmt) };
        let Some(form) = self.shared.effects.form(stmt, callee, self.memory) else {
            return self.call_any(stmt, args, others);
        };
        let (Kind::Call(None, _), [passed @ .., address]) = (&stmt.kind, args) else {
            return self.call_form(stmt, args, callee, form);
        };
        let known = self.r.b.address(Symbol::Item(callee));
        let is_known = self.r.b.cmp(IntCond::Eq, *address, known);
        self.branch(is_known, false, |copier, is_known| match is_known {
            true => copier.call_form(stmt, passed, callee, form),
            false => copier.call_any(stmt, args, others),
        })
    }

    fn call_form(&mut self, stmt: &Stmt, args: &[Value], callee: ItemId, form: Form) -> Values {
        let (symbol, mut args) = (self.shared.symbol(callee, form), Values::from_slice(args));
        let results = match form {
            Form::Task(_) => {
                let b = &mut self.r.b;
                let context = b.slot(16, 8);
                b.store_rows(context, &[args[1], self.call.0]);
                args[0] = b.address(symbol);
                args[1] = context;
                b.push(stmt.kind.clone(), &args, [Type::I32], Vec::new())
            }
            Form::Copy(memory) => {
                if let (true, &[_, context, units, _, scratch, _]) = (calls_import(stmt, SHARE), &args[..]) {
                    args = Values::from_slice(&[context, scratch, self.r.b.i64(0), units]);
                }
                let rooms = if memory == Memory::Workspace { self.sites(stmt) } else { Values::new() };
                let signature = with_pointers(&self.shared.effects.function(callee).signature, 1 + rooms.len());
                self.r.b.call(Some(symbol), signature, &[&args[..], &[self.call.0], &rooms].concat())
            }
        };
        if self.shared.effects.can_fail(callee, self.memory) {
            let has_failed = self.call.has(&mut self.r.b, Call::FAILURE);
            let is_fine = self.r.b.not(has_failed);
            self.leave_unless(is_fine, |_| {});
        }
        results
    }
}

/// Memory.
impl Copier<'_> {
    fn allocate(&mut self, bytes: Value, align: u32, on_failure: OnFailure) -> Values {
        let b = &mut self.r.b;
        let (block, aligned) = b.alloc_or(OnFailure::Null, bytes, align);
        let listed = self.shared.blocks.remember(b, self.call, block);
        let is_fine = match on_failure {
            OnFailure::Stop => b.with(Op::Cmp(IntCond::Ne), listed, 0),
            OnFailure::Null => b.cmp(IntCond::Eq, listed, block),
        };
        self.check(is_fine, "cannot allocate %lld bytes", &[bytes]);
        Values::from_slice(&[block, aligned])
    }

    fn open_workspace(&mut self, workspace: Value, plan: &Plan) {
        if plan.rooms[0] > 0 {
            let exists = self.r.b.with(Op::Cmp(IntCond::Ne), workspace, 0);
            self.check(exists, "the workspace is null", &[]);
        }
        self.rooms.push(self.r.b.align_up(workspace, ALIGNMENT));
    }

    /// The address of each site of the statement, on this run of it.
    fn sites(&mut self, stmt: &Stmt) -> Values {
        let plan = self.plan.expect("the copy is in a workspace");
        let address = |site: &Placed| {
            let first = match site.home {
                Home::Room { number, offset } => self.r.b.with(Op::Offset, self.rooms[number], offset as i64),
                Home::Parameter(param) => self.r.get(param),
            };
            let carried = self.r.get_all(&site.carried);
            free_instance(&mut self.r.b, first, site.bytes as i64, &carried)
        };
        plan.sites(stmt).iter().map(address).collect()
    }
}

/// Of instances of `bytes` from `first` on, one that none of the `carried` values points into. There is one more
/// instance than there are values.
fn free_instance(b: &mut Builder, first: Value, bytes: i64, carried: &[Value]) -> Value {
    let mut chosen = first;
    for number in 1..=carried.len() as i64 {
        let start = b.with(Op::Offset, first, number * bytes);
        let mut is_busy = b.bool(false);
        for &pointer in carried {
            let distance = b.sub(pointer, start);
            let is_inside = b.with(Op::Cmp(IntCond::Below), distance, bytes);
            is_busy = b.or(is_busy, is_inside);
        }
        chosen = b.select(is_busy, chosen, start);
    }
    chosen
}
