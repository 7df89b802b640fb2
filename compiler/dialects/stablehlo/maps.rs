//! What the expansions share: work on each cell, and the way from tensors to numbers and back.

use super::conversions::convert;
use crate::diagnostics::Result;
use crate::dialects::build::Indexed;
use crate::ir::{AffineExpr, Attr, Builder, Origin, RegionId, Type, ValueId};

/// A tensor of what `body` makes of the cells of `inputs`, which have one shape or else rank 0.
pub fn map(
    b: &mut Builder,
    inputs: &[ValueId],
    element: &Type,
    mut body: impl FnMut(&mut Builder, &[ValueId]) -> Result<ValueId>,
) -> Result<ValueId> {
    let sizes = common_sizes(b, inputs);
    let uniform: Vec<_> = inputs.iter().map(|&input| uniform_value(b, input)).collect();
    if let Some(numbers) = uniform.iter().copied().collect::<Option<Vec<_>>>() {
        let number = body(b, &numbers)?;
        return Ok(b.splat(&sizes, number));
    }
    let ty = b.tensor_type(&sizes, element.clone());
    if let Some(cells) = few_cells(b, &ty) {
        let compute = |cell: Vec<ValueId>| {
            let read =
                |(&input, number): (&ValueId, &Option<ValueId>)| number.unwrap_or_else(|| b.extract(input, &cell));
            let numbers: Vec<_> = inputs.iter().zip(&uniform).map(read).collect();
            body(b, &numbers)
        };
        let numbers = cells.into_iter().map(compute).collect::<Result<Vec<_>>>()?;
        return Ok(b.compute("tensor.from_elements", &numbers, [], ty));
    }
    let varying = inputs.iter().zip(&uniform).filter(|(_, number)| number.is_none());
    let read: Vec<_> = varying.map(|(&input, _)| behind_broadcast(b, Indexed::along(input, 0..sizes.len()))).collect();

    // The result may take the buffer of an input, which keeps the state of a loop where it is.
    let is_reusable = |&input: &ValueId| *b.ty(input) == ty && inputs.contains(&input) && has_own_buffer(b, input);
    let reused = read.iter().map(|input| input.tensor).find(is_reusable);
    let init = Indexed::along(reused.unwrap_or_else(|| b.empty(&sizes, element.clone())), 0..sizes.len());
    let results = b.generic(sizes.len(), &read, &[init], |b, cells| {
        let mut cells = cells.iter().copied();
        let numbers: Vec<_> = uniform.iter().filter_map(|number| number.or_else(|| cells.next())).collect();
        Ok(vec![body(b, &numbers)?])
    })?;
    Ok(results[0])
}

/// The subscripts of each cell, if there are so few that they are best kept as numbers: a point in space, or a key.
pub fn few_cells(b: &mut Builder, ty: &Type) -> Option<Vec<Vec<ValueId>>> {
    let shape: Vec<_> = ty.shape()?.into_iter().map(|size| usize::try_from(size?).ok()).collect::<Option<_>>()?;
    let count = shape.iter().try_fold(1, |count: usize, &size| count.checked_mul(size))?;
    (1..=4).contains(&count).then(|| all_cells(b, &shape))
}

/// In row-major order.
fn all_cells(b: &mut Builder, shape: &[usize]) -> Vec<Vec<ValueId>> {
    let cell = |mut rest: usize| {
        let mut subscripts = vec![0; shape.len()];
        for (subscript, size) in subscripts.iter_mut().zip(shape).rev() {
            *subscript = (rest % size) as i64;
            rest /= size;
        }
        b.indices(subscripts)
    };
    (0..shape.iter().product()).map(cell).collect()
}

fn has_own_buffer(b: &Builder, tensor: ValueId) -> bool {
    matches!(b.module.values[tensor].origin, Origin::Argument(_)) || b.producer(tensor, "linalg.generic").is_some()
}

/// The sizes of the tensors of the highest rank, static where any of them is.
pub fn common_sizes(b: &mut Builder, tensors: &[ValueId]) -> Vec<ValueId> {
    let rank = tensors.iter().map(|&tensor| b.rank(tensor)).max().unwrap_or(0);
    let full: Vec<_> = tensors.iter().copied().filter(|&tensor| b.rank(tensor) == rank).collect();
    let size = |dim: usize| {
        let stating = full.iter().find(|&&tensor| b.shape(tensor)[dim].is_some());
        b.size(*stating.unwrap_or(&full[0]), dim)
    };
    (0..rank).map(size).collect()
}

/// The number in every cell, if the tensor is a splat or has only one.
pub fn uniform_value(b: &mut Builder, tensor: ValueId) -> Option<ValueId> {
    let shape = b.shape(tensor);
    b.splat_value(tensor).or_else(|| {
        let zeros = shape.iter().all(|&size| size == Some(1)).then(|| b.indices(vec![0; shape.len()]))?;
        Some(b.extract(tensor, &zeros))
    })
}

/// Reads the source of a broadcast in its place, so that the broadcast need not be stored.
pub fn behind_broadcast(b: &Builder, operand: Indexed) -> Indexed {
    let source = || {
        let copy = b.producer(operand.tensor, "linalg.generic")?;
        let (body, maps) = (copy.body(0).ok()?, copy.attr("indexing_maps").and_then(Attr::as_array)?);
        let [from, to] = maps else { return None };
        let is_copy = body.ops().len() == 1 && body.last_op()?.data().operands[0] == body.arguments()[0].id;
        let (from, to) = (&from.as_map()?.results, to.as_map()?);
        let keeps_order = from.iter().filter_map(AffineExpr::as_dim).is_sorted();
        let composed = |subscript: &AffineExpr| {
            subscript.substitute(&|leaf| leaf.as_dim().map_or(leaf.clone(), |dim| operand.subscripts[dim].clone()))
        };
        (is_copy && keeps_order && to.is_identity())
            .then(|| Indexed { tensor: copy.data().operands[0], subscripts: from.iter().map(composed).collect() })
    };
    source().unwrap_or(operand)
}

/// A tensor of `sizes` with the cells that `source` picks.
pub fn rearranged(b: &mut Builder, source: Indexed, sizes: &[ValueId]) -> Result<ValueId> {
    if let Some(number) = uniform_value(b, source.tensor) {
        return Ok(b.splat(sizes, number));
    }
    let source = behind_broadcast(b, source);
    b.generate(sizes, b.element(source.tensor), &[source], |_, cells| Ok(cells[0]))
}

pub fn converted(b: &mut Builder, tensor: ValueId, element: &Type) -> Result<ValueId> {
    if b.element(tensor) == *element {
        return Ok(tensor);
    }
    map(b, &[tensor], element, |b, cells| Ok(convert(b, cells[0], element)))
}

/// The number in a tensor of rank 0.
pub fn scalar(b: &mut Builder, tensor: ValueId) -> ValueId {
    b.extract(tensor, &[])
}

/// Runs a region that takes and gives tensors of rank 0 on numbers, which it may take in a wider type.
pub fn call_on_numbers(b: &mut Builder, region: RegionId, numbers: &[ValueId]) -> Vec<ValueId> {
    let types = argument_types(b, region);
    let wrap = |(&number, ty): (&ValueId, Type)| {
        let number = convert(b, number, ty.scalar());
        b.splat(&[], number)
    };
    let arguments: Vec<_> = numbers.iter().zip(types).map(wrap).collect();
    b.inline(region, &arguments).into_iter().map(|result| scalar(b, result)).collect()
}

pub fn argument_types(b: &Builder, region: RegionId) -> Vec<Type> {
    b.types(&b.module.blocks[b.module.regions[region].blocks[0]].arguments)
}

/// The integers in a tensor of this static shape, as indices, in row-major order.
pub fn entries(b: &mut Builder, tensor: ValueId, shape: &[usize]) -> Vec<ValueId> {
    let cells = all_cells(b, shape);
    let entry = |cell: Vec<ValueId>| {
        let number = b.extract(tensor, &cell);
        b.resize(number, &Type::Index)
    };
    cells.into_iter().map(entry).collect()
}

/// `sizes`, but for those that the type of `like` states.
pub fn refined(b: &mut Builder, sizes: &[ValueId], like: ValueId) -> Vec<ValueId> {
    b.shape(like).into_iter().zip(sizes).map(|(stated, &size)| stated.map_or(size, |stated| b.index(stated))).collect()
}

/// The sizes of `like`, which a tensor of integers gives.
pub fn stated_sizes(b: &mut Builder, list: ValueId, like: ValueId) -> Vec<ValueId> {
    let sizes = entries(b, list, &[b.rank(like)]);
    refined(b, &sizes, like)
}

pub fn product(b: &mut Builder, sizes: &[ValueId]) -> ValueId {
    let one = b.index(1);
    sizes.iter().fold(one, |product, &size| b.times(product, size))
}

/// An integer of any type as an index from `least` to `most`.
pub fn clamped(b: &mut Builder, number: ValueId, least: ValueId, most: ValueId) -> ValueId {
    if b.known(least).is_some() && b.known(least) == b.known(most) {
        return least;
    }
    if b.known(number).is_some_and(|number| i32::try_from(number).is_ok()) {
        let index = b.resize(number, &Type::Index);
        let raised = b.max(index, least);
        return b.min(raised, most);
    }
    // An index may have only 32 bits.
    let number =
        if b.is_unsigned(number) && b.ty(number).bits() == Some(64) { b.min(number, i64::MAX) } else { number };
    let [number, least, most] = [number, least, most].map(|value| b.resize(value, &Type::I64));
    let raised = b.max(number, least);
    let inside = b.min(raised, most);
    b.resize(inside, &Type::Index)
}
