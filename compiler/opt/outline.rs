//! Makes functions of the loop nests in a large function.
//!
//! They then compile in parallel, each with the registers to itself, and equal ones compile once.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::analysis::Roots;
use crate::diagnostics::Place;
use crate::lir::{
    Block, Definition, Expr, Function, Item, ItemId, Kind, Linkage, Program, Rewrite, Rewriter, Scalar, Signature,
    Stmt, Symbol, Type, Value, ValueTable, Values,
};

/// In statements.
const LARGE_FUNCTION: usize = 400;
const SMALLEST_NEST: usize = 8;
/// A loop with more loops and branches than this directly inside it is no one nest.
const MOST_CHILDREN: usize = 8;
const MOST_PARAMS: usize = 40;

/// A rewriter's map. It is as long as the whole function, so it is cleared and used again.
type Map = SecondaryMap<Value, PackedOption<Value>>;

/// A nest as a function.
struct Outlined {
    function: Hashed,
    /// What a call passes to it.
    args: Values,
}

/// Its hash is computed beforehand, on the thread that has built it.
#[derive(PartialEq, Eq)]
struct Hashed(u64, Function);

impl Hash for Hashed {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

/// Those of the first nest that a new function stands for.
struct Label {
    name: String,
    place: Place,
}

pub(crate) fn outline(program: &mut Program) {
    let first_new_item = program.items.len();
    let mut distinct = IndexMap::<Hashed, Label, FxBuildHasher>::default();
    for item in large_functions(program) {
        let definition = std::mem::replace(&mut program.items[item].definition, Definition::Absent);
        let Definition::Function(mut function) = definition else { continue };
        let mut is_slot = |stmt: &Stmt| matches!(stmt.kind, Kind::Slot { .. });
        let has_slots = function.body.stmts.iter().any(|stmt| stmt.any(&mut is_slot));
        let roots = has_slots.then(|| Roots::of(&function, program));
        let mut nests = Vec::new();
        find_nests(&mut function.body, &mut nests);
        let take_out = |map: &mut Map, nest: &mut &mut Stmt| {
            extract(nest, &function.values, roots.as_ref(), map).inspect(|_| nest.blocks = Vec::new())
        };
        let outlined: Vec<_> = nests.par_iter_mut().map_init(Map::new, take_out).collect();

        for (nest, outlined) in nests.into_iter().zip(outlined) {
            let Some(Outlined { function, args }) = outlined else { continue };
            let signature = function.1.signature.clone();
            let entry = distinct.entry(function);
            let number = entry.index();
            entry.or_insert_with(|| Label {
                name: format!("{}.nest{number}", program.items[item].name),
                place: nest.place,
            });
            let callee = Symbol::Item(ItemId::from_u32((first_new_item + number) as u32));
            nest.kind = Kind::Call(Some(callee), signature);
            nest.args = args;
        }
        function.eliminate_dead_code();
        program.items[item].definition = Definition::Function(function);
    }
    for (Hashed(_, function), Label { name, place }) in distinct {
        let definition = Definition::Function(function);
        program.items.push(Item { name: name.into(), linkage: Linkage::Local, place, definition });
    }
}

/// A kernel stays whole however large, and so does a function whose code has to lie in a section of its own.
fn large_functions(program: &Program) -> Vec<ItemId> {
    let may_be_cut = |item| !program.attributes[item].is_kernel && program.attributes[item].section.is_none();
    let is_large = |function: &Function| has_more_than(&function.body.stmts, LARGE_FUNCTION);
    program
        .functions()
        .filter(|&(item, function)| may_be_cut(item) && is_large(function))
        .map(|(item, _)| item)
        .collect()
}

/// Counts statements at all depths, and no further than it has to.
fn has_more_than(stmts: &[Stmt], most: usize) -> bool {
    let mut seen = 0;
    let mut is_one_too_many = |_: &Stmt| {
        seen += 1;
        seen > most
    };
    stmts.iter().any(|stmt| stmt.any(&mut is_one_too_many))
}

/// The outermost loops, with the guards around them. One that holds many nests is looked into.
fn find_nests<'f>(block: &'f mut Block, nests: &mut Vec<&'f mut Stmt>) {
    let is_larger = |stmt: &Stmt, size| has_more_than(std::slice::from_ref(stmt), size);
    let children = |block: &Block| block.stmts.iter().filter(|child| !child.blocks.is_empty()).count();
    for stmt in &mut block.stmts {
        let holds_many = stmt.blocks.iter().any(|inner| children(inner) > MOST_CHILDREN);
        let is_loop_or_guard = matches!(stmt.kind, Kind::For | Kind::If { rare: true });
        let is_nest = is_loop_or_guard && stmt.any(&mut |inner| inner.kind == Kind::For);
        let mut inside = stmt.blocks.iter().flat_map(|inner| &inner.stmts);
        let is_worth_a_call = is_larger(stmt, SMALLEST_NEST) || inside.any(|it| it.kind == Kind::For);
        if is_nest && is_worth_a_call && !(holds_many && is_larger(stmt, LARGE_FUNCTION)) {
            nests.push(stmt);
        } else if stmt.kind != Kind::For || holds_many {
            stmt.blocks.iter_mut().for_each(|inner| find_nests(inner, nests));
        }
    }
}

/// `roots` are needed if the function has stack slots.
fn extract(nest: &Stmt, values: &ValueTable, roots: Option<&Roots>, map: &mut Map) -> Option<Outlined> {
    let escapes =
        |roots: &Roots, stmt: &Stmt| matches!(stmt.kind, Kind::Slot { .. }) && !roots.is_private(stmt.results[0]);
    if roots.is_some_and(|roots| nest.any(&mut |stmt| escapes(roots, stmt))) {
        // The stack memory may be used after the new function has returned.
        return None;
    }
    let free = free_variables(nest, values);
    let mut args = IndexSet::<_, FxBuildHasher>::default();
    // A splat is passed as its scalar.
    let mut splats = Vec::new();
    for &value in free.iter().filter(|&&value| !values.is_constant(value)) {
        if let Some(&Expr::Splat(scalar)) = values.expr(value) {
            args.insert(scalar);
            splats.push(value);
        } else {
            args.insert(value);
        }
    }
    let params = args.iter().map(|&arg| values.ty(arg));
    let results = nest.results.iter().map(|&result| values.ty(result));
    if params.len() > MOST_PARAMS || results.len() > 1 || !params.clone().chain(results.clone()).all(is_machine_scalar)
    {
        return None;
    }
    let signature = Arc::new(Signature::new(params, results));

    let mut r = Rewriter::new(values);
    r.b.place = nest.place;
    r.map = std::mem::take(map);
    for &arg in &args {
        let param = r.b.param(0, values.ty(arg));
        r.set(arg, param);
    }
    for splat in splats {
        let vector = r.copy_expr(splat);
        r.set(splat, vector);
    }
    let results = r.copy(nest);

    *map = r.map;
    for value in free {
        map[value] = None.into();
        values.each_operand(value, |operand| map[operand] = None.into());
    }
    let function = r.b.finish(signature, &results);
    Some(Outlined { function: Hashed(FxBuildHasher.hash_one(&function), function), args: args.into_iter().collect() })
}

/// Each use inside the nest of a value from outside it, or of a constant.
pub(super) fn free_variables(nest: &Stmt, values: &ValueTable) -> Vec<Value> {
    let mut defined = FxHashSet::<Value>::default();
    nest.walk(&mut |stmt| {
        defined.extend(&stmt.results);
        defined.extend(stmt.blocks.iter().flat_map(|block| &block.params));
    });
    let mut free = Vec::new();
    nest.each_use(values, &mut |value| free.extend(Some(value).filter(|value| !defined.contains(value))));
    free
}

fn is_machine_scalar(ty: Type) -> bool {
    let scalars = [Scalar::BOOL, Scalar::I8, Scalar::I16, Scalar::I32, Scalar::I64, Scalar::F32, Scalar::F64];
    !ty.is_vector() && scalars.contains(&ty.scalar)
}
