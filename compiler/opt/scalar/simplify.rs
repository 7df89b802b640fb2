//! Inlines small functions, turns small branches into selects, forwards stores to small buffers, and uses facts.

use std::mem;

use super::cells::Cells;
use super::facts::Facts;
use crate::lir::{
    Block, Build, Builder, Definition, Function, IntCond, ItemId, Kind, Linkage, Op, Program, Rewrite, Rewriter, Stmt,
    Symbol, Type, Value, Values,
};
use crate::opt::analysis::{Roots, each_touch};

/// Statements in a function that is inlined in a loop. Elsewhere a call costs too little to matter.
const INLINED_STATEMENTS: usize = 60;
const INLINED_DEPTH: usize = 3;
/// Statements that one function may gain by inlining.
const INLINING_BUDGET: usize = 4000;
/// Statements in both arms of a branch that is replaced.
const SPECULATED_STATEMENTS: usize = 10;
/// Statements in the test of a `while` that is repeated in front of it.
const ROTATED_STATEMENTS: usize = 16;

pub(crate) fn simplify(function: &Function, program: &Program, inlines: bool) -> Function {
    let simplify = Simplify {
        r: Rewriter::new(&function.values),
        roots: Roots::of(function, program),
        program,
        facts: Facts::default(),
        cells: Cells::default(),
        renamed: Vec::new(),
        loops: 0,
        inlining: Vec::new(),
        budget: if inlines { INLINING_BUDGET } else { 0 },
    };
    simplify.run(function)
}

struct Simplify<'f> {
    r: Rewriter<'f>,
    /// Of the old function.
    roots: Roots,
    program: &'f Program,
    facts: Facts,
    cells: Cells,
    /// Old values that a check has shown to equal others, and what stood for them before.
    renamed: Vec<(Value, Value)>,
    loops: usize,
    inlining: Vec<ItemId>,
    budget: usize,
}

impl Build for Simplify<'_> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.r.b
    }
}

impl<'f> Rewrite<'f> for Simplify<'f> {
    fn rewriter(&mut self) -> &mut Rewriter<'f> {
        &mut self.r
    }

    fn block(&mut self, block: &'f Block, params: &[Value]) -> Values {
        let (holding, renamed, cells) = (self.facts.holding.len(), self.renamed.len(), mem::take(&mut self.cells));
        self.r.set_all(&block.params, params);
        self.stmts(&block.stmts);
        let yields = self.r.get_all(&block.yields);
        self.facts.holding.truncate(holding);
        self.renamed.drain(renamed..).rev().for_each(|(old, before)| self.r.set(old, before));
        self.cells = cells;
        yields
    }

    fn stmt(&mut self, stmt: &'f Stmt) -> Values {
        let (old, args) = (self.r.old, self.r.get_all(&stmt.args));
        let private =
            stmt.kind.access().map(|access| old.root(access.base)).filter(|&root| self.roots.is_private(root));
        match (&stmt.kind, private) {
            (Kind::Let, _) => {
                let value = self.r.copy_expr(stmt.results[0]);
                return [self.facts.simplify(&mut self.r.b, value).unwrap_or(value)][..].into();
            }
            (Kind::Load(from), Some(root)) => {
                let from = self.r.access(from);
                if let Some(value) = self.cells.load(&self.r.b, root, old.ty(stmt.results[0]), &from) {
                    return [value][..].into();
                }
            }
            (Kind::Store(to), Some(root)) => {
                let to = self.r.access(to);
                self.cells.store(&self.r.b, root, args[0], &to);
            }
            _ if self.cells.is_empty() => {}
            _ => stmt.walk(&mut |inner| {
                each_touch(inner, |pointer, touch| {
                    if touch.writes() {
                        self.cells.forget(old.root(pointer))
                    }
                })
            }),
        }
        let is_loop = usize::from(stmt.may_repeat());
        self.loops += is_loop;
        let results = self.replace(stmt, &args).unwrap_or_else(|| self.copy(stmt));
        self.loops -= is_loop;
        results
    }
}

impl<'f> Simplify<'f> {
    fn replace(&mut self, stmt: &'f Stmt, args: &[Value]) -> Option<Values> {
        match &stmt.kind {
            Kind::For => Some(self.for_loop([args[0], args[1], args[2]], &args[3..], |pass, counter, carried| {
                pass.facts.counters.push([counter, args[0], args[1]]);
                let next = pass.inner_block(&stmt.blocks[0], &[&[counter], carried].concat());
                pass.facts.counters.pop();
                next
            })),
            Kind::While => self.rotate(stmt, args),
            Kind::Check(format) => {
                if self.facts.holding.insert(args[0]) {
                    self.r.b.check(args[0], format, &args[1..]);
                    self.rename_equal(stmt.args[0]);
                }
                Some(Values::new())
            }
            Kind::If { rare: false } if self.loops > 0 && !self.r.b.is_constant(args[0]) => self.select(stmt, args[0]),
            Kind::Call(Some(Symbol::Item(callee)), _) if self.loops > 0 => self.inline(*callee, stmt, args),
            _ => None,
        }
    }

    /// Moves a short test to the end of its loop, so that an iteration takes one branch.
    fn rotate(&mut self, stmt: &'f Stmt, inits: &[Value]) -> Option<Values> {
        let [test, body] = &stmt.blocks[..] else { unreachable!("a `While` has two blocks") };
        let is_plain = |stmt: &Stmt| matches!(stmt.kind, Kind::Let | Kind::Load(_));
        // A test of several parts takes several branches anyway.
        let is_single = matches!(self.r.old.applied(test.yields[0]), Some((Op::Cmp(_) | Op::FCmp(_), _)));
        let is_short = test.stmts.len() <= ROTATED_STATEMENTS && test.stmts.iter().all(is_plain);
        if body.stmts.is_empty() || !is_single || !is_short {
            return None;
        }
        let first = self.inner_block(test, inits);
        Some(self.branch(first[0], false, |pass, is_entered| match is_entered {
            false => first[1..].into(),
            true => pass.do_while(&first[1..], |pass, passed| {
                let next = pass.inner_block(body, passed);
                let tested = pass.inner_block(test, &next);
                (tested[0], tested[1..].into())
            }),
        }))
    }

    /// After a check that two sizes agree, the older one stands for both.
    fn rename_equal(&mut self, condition: Value) {
        if let Some((Op::Cmp(IntCond::Eq), &[a, b])) = self.r.old.applied(condition)
            && self.r.old.ty(a) == Type::I64
            && [a, b].iter().all(|&value| !self.r.old.is_constant(value) && self.roots.get(value).is_none())
        {
            let (kept, dropped) = (self.r.get(a.min(b)), a.max(b));
            self.renamed.push((dropped, self.r.get(dropped)));
            self.r.set(dropped, kept);
        }
    }

    /// Both arms, if they only compute a little and store to one place.
    fn select(&mut self, stmt: &'f Stmt, condition: Value) -> Option<Values> {
        let old = self.r.old;
        let is_cheap = |stmt: &Stmt| {
            let is_slow = |op: Op| op.is_division() || matches!(op, Op::Math(_) | Op::Sqrt);
            stmt.kind == Kind::Let && !old.applied(stmt.results[0]).is_some_and(|(op, _)| is_slow(op))
        };
        let [yes, no] = [0, 1].map(|arm| &stmt.blocks[arm]);
        if yes.stmts.len() + no.stmts.len() > SPECULATED_STATEMENTS {
            return None;
        }
        let effects = [yes, no].map(|arm| arm.stmts.iter().filter(|stmt| !is_cheap(stmt)).collect::<Vec<_>>());
        let stores = match (&effects[0][..], &effects[1][..]) {
            ([], []) => None,
            ([a @ Stmt { kind: Kind::Store(to), .. }], [b])
                if a.kind == b.kind && old.ty(a.args[0]) == old.ty(b.args[0]) =>
            {
                Some((to, a.args[0], b.args[0]))
            }
            _ => return None,
        };
        for stmt in yes.stmts.iter().chain(&no.stmts).filter(|stmt| is_cheap(stmt)) {
            self.stmts(std::slice::from_ref(stmt));
        }
        let choose = |r: &mut Rewriter, yes, no| {
            let (yes, no) = (r.get(yes), r.get(no));
            r.b.select(condition, yes, no)
        };
        if let Some((to, yes, no)) = stores {
            let (value, to) = (choose(&mut self.r, yes, no), self.r.access(to));
            self.r.b.store(value, to);
        }
        Some(yes.yields.iter().zip(&no.yields).map(|(&yes, &no)| choose(&mut self.r, yes, no)).collect())
    }

    fn inline(&mut self, item: ItemId, call: &Stmt, args: &[Value]) -> Option<Values> {
        let Definition::Function(callee) = &self.program.items[item].definition else { return None };
        let mut size = 0;
        let is_unfit = callee.body.stmts.iter().any(|stmt| {
            stmt.any(&mut |stmt| {
                size += 1;
                size > INLINED_STATEMENTS.min(self.budget) || matches!(stmt.kind, Kind::Slot { .. })
            })
        });
        let is_same_call = matches!(&call.kind, Kind::Call(_, signature) if *signature == callee.signature);
        let is_final = self.program.items[item].linkage != Linkage::Weak;
        if is_unfit
            || !is_same_call
            || !is_final
            || self.inlining.len() == INLINED_DEPTH
            || self.inlining.contains(&item)
        {
            return None;
        }
        self.budget -= size;
        self.inlining.push(item);
        let (old, map) = (mem::replace(&mut self.r.old, &callee.values), mem::take(&mut self.r.map));
        let roots = mem::replace(&mut self.roots, Roots::of(callee, self.program));
        self.r.is_inlining = true;
        let results = self.inner_block(&callee.body, args);
        (self.r.old, self.r.map, self.roots) = (old, map, roots);
        self.inlining.pop();
        self.r.is_inlining = !self.inlining.is_empty();
        Some(results)
    }
}
