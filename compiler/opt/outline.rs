//! Makes functions of the loop nests in a large function.
//!
//! They then compile in parallel, each with the registers to itself, and equal ones compile once.

use std::sync::Arc;

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::analysis::Roots;
use crate::lir::{
    Block, Definition, Expr, Function, Item, ItemId, Kind, Linkage, Program, Rewrite, Rewriter, Scalar, Signature,
    Stmt, Symbol, Type, Value, ValueTable, Values,
};

/// In statements.
const LARGE_FUNCTION: usize = 400;
const SMALLEST_NEST: usize = 8;
const MOST_PARAMS: usize = 40;

/// A rewriter's map. It is as long as the whole function, so it is cleared and used again.
type Map = SecondaryMap<Value, PackedOption<Value>>;

/// A nest as a function, and the values that a call passes to it.
type Part = (Function, Values);

pub(crate) fn outline(program: &mut Program) {
    let large = large_functions(program);
    let mut shared = IndexSet::<Function, FxBuildHasher>::default();
    let (first, mut names) = (program.items.len(), Vec::new());
    for item in large {
        let Definition::Function(mut function) =
            std::mem::replace(&mut program.items[item].definition, Definition::Absent)
        else {
            continue;
        };
        let (roots, mut nests) = (Roots::of(&function, program), Vec::new());
        find_nests(&mut function.body, &mut nests);
        let parts: Vec<_> =
            nests.par_iter().map_init(Map::new, |map, nest| extract(nest, &function.values, &roots, map)).collect();
        for (nest, (part, args)) in nests.into_iter().zip(parts).filter_map(|(nest, part)| Some((nest, part?))) {
            let signature = part.signature.clone();
            let (number, is_new) = shared.insert_full(part);
            if is_new {
                names.push((format!("{}.nest{number}", program.items[item].name), nest.place));
            }
            let callee = Symbol::Item(ItemId::from_u32((first + number) as u32));
            (nest.kind, nest.args, nest.blocks) = (Kind::Call(Some(callee), signature), args, Vec::new());
        }
        function.eliminate_dead_code();
        program.items[item].definition = Definition::Function(function);
    }
    for (function, (name, place)) in shared.into_iter().zip(names) {
        program.items.push(Item {
            name: name.into(),
            linkage: Linkage::Local,
            place,
            definition: Definition::Function(function),
        });
    }
}

/// A kernel stays whole however large, and so does a function whose code has to lie in a section of its own.
fn large_functions(program: &Program) -> Vec<ItemId> {
    let (mut large, mut kernels) = (Vec::new(), FxHashSet::default());
    for (item, function) in program.functions() {
        large.extend(has_more_than(&function.body.stmts, LARGE_FUNCTION).then_some(item));
        function.body.walk(&mut |stmt| {
            if let Kind::Kernel(call) = &stmt.kind {
                kernels.insert(&call.callee);
            }
        });
    }
    large.retain(|&item| !kernels.contains(&Symbol::Item(item)) && program.attributes[item].section.is_none());
    large
}

fn has_more_than(stmts: &[Stmt], mut most: usize) -> bool {
    stmts.iter().any(|stmt| stmt.any(&mut |_| most.checked_sub(1).map(|left| most = left).is_none()))
}

/// The outermost loops, with the guards around them. One that holds many nests is looked into.
fn find_nests<'f>(block: &'f mut Block, nests: &mut Vec<&'f mut Stmt>) {
    for stmt in &mut block.stmts {
        let is_large = |stmt: &Stmt, most| has_more_than(std::slice::from_ref(stmt), most);
        let holds_many =
            stmt.blocks.iter().any(|inner| inner.stmts.iter().filter(|it| !it.blocks.is_empty()).count() > 8);
        let is_nest =
            matches!(stmt.kind, Kind::For | Kind::If { rare: true }) && stmt.any(&mut |it| it.kind == Kind::For);
        if is_nest && is_large(stmt, SMALLEST_NEST) && !(holds_many && is_large(stmt, LARGE_FUNCTION)) {
            nests.push(stmt);
        } else if stmt.kind != Kind::For || holds_many {
            stmt.blocks.iter_mut().for_each(|inner| find_nests(inner, nests));
        }
    }
}

fn extract(nest: &Stmt, values: &ValueTable, roots: &Roots, map: &mut Map) -> Option<Part> {
    let mut defined = FxHashSet::default();
    let outlives_frame = nest.any(&mut |stmt| {
        defined.extend(stmt.results.iter().chain(stmt.blocks.iter().flat_map(|block| &block.params)).copied());
        matches!(stmt.kind, Kind::Slot { .. }) && !roots.is_private(stmt.results[0])
    });
    let (mut inputs, mut splats) = (IndexSet::<_, FxBuildHasher>::default(), Vec::new());
    let mut used = Vec::new();
    nest.each_use(values, &mut |value| used.extend(Some(value).filter(|value| !defined.contains(value))));
    for &value in used.iter().filter(|&&value| !values.is_constant(value)) {
        if let Some(&Expr::Splat(scalar)) = values.expr(value) {
            inputs.insert(scalar);
            splats.push(value);
        } else {
            inputs.insert(value);
        }
    }
    let (params, results) = (inputs.iter().map(|&it| values.ty(it)), nest.results.iter().map(|&it| values.ty(it)));
    let is_plain = |ty: Type| {
        !ty.is_vector()
            && [Scalar::BOOL, Scalar::I8, Scalar::I16, Scalar::I32, Scalar::I64, Scalar::F32, Scalar::F64]
                .contains(&ty.scalar)
    };
    if outlives_frame
        || params.len() > MOST_PARAMS
        || results.len() > 1
        || !params.clone().chain(results.clone()).all(is_plain)
    {
        return None;
    }
    let (signature, mut r) = (Arc::new(Signature::new(params, results)), Rewriter::new(values));
    (r.b.place, r.map) = (nest.place, std::mem::take(map));
    for &input in &inputs {
        let param = r.b.param(0, values.ty(input));
        r.set(input, param);
    }
    for splat in splats {
        let vector = r.copy_expr(splat);
        r.set(splat, vector);
    }
    let results = r.copy(nest);
    *map = r.map;
    for value in used {
        map[value] = None.into();
        values.each_operand(value, |part| map[part] = None.into());
    }
    Some((r.b.finish(signature, &results), inputs.into_iter().collect()))
}
