//! Turns a `for` statement into a tree, if it can be a nest.

use rustc_hash::FxHashMap;

use super::import::Importer;
use crate::diagnostics::Place;
use crate::lir::{Access, Kind, Op, Stmt, Symbol, Value, ValueTable};
use crate::opt::nest::{
    Axis, Carried, Check, Loop, Memory, Node, Origin, Variables, accesses, all_loops, bounds, may_trap,
};
use crate::opt::scalar::is_inlined;

/// Dependence tests take time for each pair of accesses, and terms are walked by recursion.
const MOST_ACCESSES: usize = 160;
const MOST_STATEMENTS: usize = 3000;
const MOST_LOOPS: usize = 40;

/// What keeps a loop from being a nest.
pub(crate) enum Blocker {
    /// Without a symbol, it is through a pointer.
    Call(Option<Symbol>, Place),
    Branch(Place),
    Atomic(Place),
    Allocation(Place),
    BulkCopy(Place),
    BarePointer(Place),
    Size,
    ChangingView,
    TrappingDivision,
    LoadedBound,
    ManyBuffers,
}

pub(super) struct Converted {
    pub nest: Loop,
    /// The terms that must be small for its loops to have the trips that they seem to have.
    pub small: Vec<Value>,
}

pub(super) fn convert(importer: &mut Importer, stmt: &Stmt) -> Result<Converted, Blocker> {
    if let Some(blocker) = first_blocker(importer.values, stmt) {
        return Err(blocker);
    }
    let nest = Converter { importer, inside: FxHashMap::default(), predicate: None }.nest(stmt);
    let terms = &importer.terms;
    let varying = nest.variables();
    let views = accesses(&nest.body).map(|memory| &memory.access);
    let views = views.flat_map(|view| view.dims.iter().flat_map(|dim| [dim.size, dim.stride]).chain([view.base]));
    if varying.occur_in(terms, views.clone()) {
        return Err(Blocker::ChangingView);
    }
    // Guards and exchanged loops compute views and bounds even where the source has no trip.
    if may_trap(terms, views.chain(all_loops(&nest.body).flat_map(|inner| inner.axis.bounds()))) {
        return Err(Blocker::TrappingDivision);
    }
    let mut small = Vec::new();
    add_small_terms(terms, &varying, &nest, &mut Vec::new(), &mut small).ok_or(Blocker::LoadedBound)?;
    Ok(Converted { nest, small })
}

fn add_small_terms(
    terms: &ValueTable,
    varying: &Variables,
    nest: &Loop,
    path: &mut Vec<Axis>,
    small: &mut Vec<Value>,
) -> Option<()> {
    path.push(nest.axis);
    if bounds::are_relative(terms, &nest.axis) {
        small.extend(bounds::small_terms(terms, varying, path, 1)?);
    }
    nest.inner_loops().try_for_each(|inner| add_small_terms(terms, varying, inner, path, small))?;
    path.pop().map(drop)
}

fn first_blocker(values: &ValueTable, nest: &Stmt) -> Option<Blocker> {
    let (mut statements, mut accesses, mut loops) = (0, 0, 0);
    let mut blocker = None;
    nest.any(&mut |stmt| {
        statements += 1;
        accesses += usize::from(stmt.kind.access().is_some());
        loops += usize::from(stmt.kind == Kind::For);
        let is_too_large = statements > MOST_STATEMENTS || accesses > MOST_ACCESSES || loops > MOST_LOOPS;
        blocker = if is_too_large { Some(Blocker::Size) } else { blocker_of(values, stmt) };
        blocker.is_some()
    });
    blocker
}

fn blocker_of(values: &ValueTable, stmt: &Stmt) -> Option<Blocker> {
    let place = stmt.place;
    match &stmt.kind {
        Kind::Load(access) | Kind::Store(access) | Kind::MaskedLoad(access) | Kind::MaskedStore(access) => {
            let ty = values.ty(stmt.accessed());
            let is_in_cell = u32::try_from(access.offset).is_ok_and(|offset| offset + ty.scalar.bytes() <= access.cell);
            (!is_in_cell).then_some(Blocker::BarePointer(place))
        }
        Kind::For => {
            let mut inner = stmt.blocks[0].stmts.iter();
            let branch = inner.clone().find(|inner| matches!(inner.kind, Kind::If { .. }));
            branch.filter(|_| inner.any(|inner| inner.kind == Kind::For)).map(|branch| Blocker::Branch(branch.place))
        }
        Kind::Let | Kind::Check(_) | Kind::Independent => None,
        Kind::If { rare: false } if !stmt.any(&mut |inner| needs_its_branch(values, inner)) => None,
        Kind::Prefetch(_) => Some(Blocker::Branch(place)),
        Kind::If { .. } | Kind::While | Kind::Graph(_) | Kind::Return => Some(Blocker::Branch(place)),
        Kind::Call(callee, _) => Some(Blocker::Call(callee.clone(), place)),
        Kind::Kernel(call) => Some(Blocker::Call(Some(call.callee.clone()), place)),
        Kind::Clear | Kind::Copy => Some(Blocker::BulkCopy(place)),
        Kind::Atomic(..) | Kind::CompareSwap(_) => Some(Blocker::Atomic(place)),
        Kind::Alloc { .. } | Kind::Free | Kind::Slot { .. } => Some(Blocker::Allocation(place)),
    }
}

/// Whether it would be wrong or slow to run the statement where its condition does not hold, with its accesses off.
fn needs_its_branch(values: &ValueTable, stmt: &Stmt) -> bool {
    match stmt.kind {
        Kind::Let => {
            let value = stmt.results[0];
            let is_call = |(op, _)| matches!(op, Op::Math(_)) && !is_inlined(op, values.ty(value).scalar);
            values.expr(value).is_some_and(|expr| values.may_trap(expr)) || values.applied(value).is_some_and(is_call)
        }
        Kind::Load(_) | Kind::Store(_) => values.ty(stmt.accessed()).is_vector(),
        Kind::MaskedLoad(_) | Kind::MaskedStore(_) | Kind::For => true,
        _ => false,
    }
}

fn mask_of(stmt: &Stmt) -> Option<Value> {
    stmt.args.last().copied().filter(|_| matches!(stmt.kind, Kind::MaskedLoad(_) | Kind::MaskedStore(_)))
}

struct Converter<'c, 'f> {
    importer: &'c mut Importer<'f>,
    /// The terms for the values that the nest defines.
    inside: FxHashMap<Value, Value>,
    /// What the branches around the statement in hand make it depend on.
    predicate: Option<Value>,
}

impl Converter<'_, '_> {
    fn term(&mut self, value: Value) -> Value {
        self.inside.get(&value).copied().unwrap_or_else(|| self.importer.import(value))
    }

    fn variable(&mut self, value: Value) -> Value {
        let variable = self.importer.terms.variable(self.importer.values.ty(value));
        self.inside.insert(value, variable);
        variable
    }

    fn nest(&mut self, stmt: &Stmt) -> Loop {
        let source = stmt.as_for().expect("only a `for` is converted");
        let [lower, upper, step] = source.bounds.map(|bound| self.term(bound));
        let axis = Axis { counter: self.variable(source.counter), lower, upper, step };
        let params: Vec<_> = source.params.iter().map(|&param| self.variable(param)).collect();
        let body = self.nodes(&source.body.stmts);
        let carried = params.into_iter().enumerate().map(|(number, param)| Carried {
            init: self.term(source.inits[number]),
            param,
            next: self.term(source.body.yields[number]),
            result: self.variable(stmt.results[number]),
        });
        Loop { carried: carried.collect(), ..Loop::new(axis, body, Origin(stmt.place)) }
    }

    fn nodes(&mut self, stmts: &[Stmt]) -> Vec<Node> {
        let mut nodes = Vec::new();
        for stmt in stmts {
            match stmt.kind {
                Kind::If { .. } => nodes.extend(self.both_arms(stmt)),
                Kind::Independent => {}
                _ => nodes.extend(self.node(stmt)),
            }
        }
        nodes
    }

    /// If-conversion: the arms run one after the other, and their accesses get predicates.
    fn both_arms(&mut self, branch: &Stmt) -> Vec<Node> {
        let (outer, condition) = (self.predicate, self.term(branch.args[0]));
        let opposite = self.importer.terms.not(condition);
        let mut nodes = Vec::new();
        for (arm, holds) in branch.blocks.iter().zip([condition, opposite]) {
            self.predicate = Some(outer.map_or(holds, |outer| self.importer.terms.and(outer, holds)));
            nodes.extend(self.nodes(&arm.stmts));
        }
        self.predicate = outer;
        for (number, &result) in branch.results.iter().enumerate() {
            let [yes, no] = [0, 1].map(|arm| self.term(branch.blocks[arm].yields[number]));
            self.inside.insert(result, self.importer.terms.select(condition, yes, no));
        }
        nodes
    }

    fn node(&mut self, stmt: &Stmt) -> Option<Node> {
        let origin = Origin(stmt.place);
        let predicate = mask_of(stmt).map(|mask| self.term(mask)).or(self.predicate);
        Some(match &stmt.kind {
            Kind::Load(from) | Kind::MaskedLoad(from) => {
                let access = self.access(from, stmt);
                let value = self.variable(stmt.results[0]);
                // In a nest, a load gives anything where its predicate is false.
                if let Some(mask) = predicate.filter(|_| mask_of(stmt).is_some()) {
                    let zero = self.importer.terms.like(value, 0);
                    self.inside.insert(stmt.results[0], self.importer.terms.select(mask, value, zero));
                }
                Node::Load(Memory { value, access, predicate, origin })
            }
            Kind::Store(to) | Kind::MaskedStore(to) => {
                let access = self.access(to, stmt);
                Node::Store(Memory { access, value: self.term(stmt.args[0]), predicate, origin })
            }
            Kind::Check(format) => Node::Check(Check {
                condition: self.where_it_matters(stmt.args[0]),
                format: format.clone(),
                printed: stmt.args[1..].iter().map(|&arg| self.term(arg)).collect(),
                origin,
            }),
            Kind::For => Node::Loop(self.nest(stmt)),
            _ => {
                self.define(stmt.results[0]);
                return None;
            }
        })
    }

    /// A check's condition, which also holds where its branch is not taken.
    fn where_it_matters(&mut self, condition: Value) -> Value {
        let condition = self.term(condition);
        let terms = &mut self.importer.terms;
        let is_skipped = self.predicate.map(|predicate| terms.not(predicate));
        is_skipped.map_or(condition, |is_skipped| terms.or(is_skipped, condition))
    }

    fn define(&mut self, value: Value) {
        let values = self.importer.values;
        let expr = values.expr(value).expect("all other statements are `Let`s").map(|operand| self.term(operand));
        let term = self.importer.terms.build(values.ty(value), &expr);
        self.inside.insert(value, term);
    }

    fn access(&mut self, source: &Access, stmt: &Stmt) -> Access {
        let (values, value) = (self.importer.values, stmt.accessed());
        let mut access = source.map(|value| self.term(value));
        // The first lane of a masked row may lie before the row's start.
        let row = mask_of(stmt).and_then(|_| access.dims.pop());
        // Without its unit dimensions, a view compares with more of the others.
        access.dims.retain(|dim| self.importer.terms.signed(dim.size) != Some(1));
        access.dims.extend(row);
        // A vector that spans several cells is taken for one cell, of a view whose cells overlap.
        access.cell = source.cell.max(source.offset as u32 + values.ty(value).bytes());
        access.one_to_one &= access.cell == source.cell;
        access.always_exists &= access.cell == source.cell;
        // Its base may have become a variable, which hides that it is a subview.
        access.always_exists &= values.root(source.base) == source.base;
        access
    }
}
