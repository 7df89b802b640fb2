//! What all structured ops have in common, and the rules that hold for them all.

use super::body::element;
use super::maps::Operands;
use super::table;
use crate::bufferize::{Destination, Effect};
use crate::diagnostics::{Result, count};
use crate::dialects::families::verify_block;
use crate::ir::{AffineExpr, AffineMap, Extent, OpRef, Type, ValueRef};
use crate::limits;

pub struct Structure<'a> {
    op: OpRef<'a>,
    /// The first operands. Any that is no memref or tensor is a scalar.
    pub inputs: Vec<ValueRef<'a>>,
    /// The other operands. Each tensor among them has a result.
    pub inits: Vec<ValueRef<'a>>,
    /// From the loop counters to the subscripts of each operand.
    pub maps: Vec<AffineMap>,
}

impl<'a> Structure<'a> {
    /// `op` is any linalg op that has a body.
    pub fn of(op: OpRef<'a>) -> Result<Self> {
        let row = table::find(op.name()).ok_or_else(|| op.invalid("is not a structured op"))?;
        let [inputs, inits] = match op.name() {
            "linalg.generic" => op.segments()?,
            _ if op.has_attr("operandSegmentSizes") => op.segments()?,
            name => {
                let mut inputs = op.operands();
                let count = if name == "linalg.reduce" { inputs.len() / 2 } else { inputs.len().saturating_sub(1) };
                let inits = inputs.split_off(count);
                [inputs, inits]
            }
        };
        if op.name() != "linalg.generic" {
            op.require(!inits.is_empty(), "needs an init")?;
        }
        let maps = row.indexing.maps(Operands { op, inputs: &inputs, inits: &inits })?;
        op.expect_count("indexing map", maps.len(), inputs.len() + inits.len())?;
        Ok(Self { op, inputs, inits, maps })
    }

    /// `None` unless `op` is a structured op that gives tensors.
    pub fn on_tensors(op: OpRef<'a>) -> Option<Self> {
        let applies = op.name().starts_with("linalg.") && !op.data().results.is_empty() && op.regions().len() == 1;
        applies.then(|| Self::of(op).ok()).flatten()
    }

    pub fn loops(&self) -> usize {
        self.maps.first().map_or(0, |map| map.dims)
    }

    /// For each operand, whether the body uses its element.
    pub fn used(&self) -> Result<Vec<bool>> {
        let arguments: Vec<_> = self.op.body(0)?.arguments().iter().map(|argument| argument.id).collect();
        let mut operands = rustc_hash::FxHashSet::default();
        self.op.walk(&mut |inner| operands.extend(inner.data().operands.iter().copied()));
        Ok((0..self.maps.len()).map(|at| arguments.get(at).is_some_and(|id| operands.contains(id))).collect())
    }

    /// For each operand, whether what it holds beforehand matters: the body uses it, or it is an
    /// init of which some cells may not be written.
    pub fn reads(&self) -> Result<Vec<bool>> {
        let is_kept = |at: usize| at >= self.inputs.len() && self.maps[at].as_permutation().is_none();
        Ok(self.used()?.into_iter().enumerate().map(|(at, used)| used || is_kept(at)).collect())
    }

    /// For each loop, the operands and dimensions that it alone subscripts. They have its size.
    pub fn extents(&self) -> Vec<Vec<(usize, usize)>> {
        let mut extents = vec![Vec::new(); self.loops()];
        for (operand, map) in self.maps.iter().enumerate() {
            for (dim, subscript) in map.results.iter().enumerate() {
                subscript.as_dim().inspect(|&counter| extents[counter].push((operand, dim)));
            }
        }
        extents
    }
}

/// A cell of the first init is written once, and after the inputs are read, if no loop is missing in its map.
pub(super) fn effect(op: OpRef<'_>) -> Result<Effect> {
    let structure = Structure::of(op)?;
    let (reads, maps, first) = (structure.reads()?, &structure.maps, structure.inputs.len());
    let destination = |operand: usize| {
        let inputs = if operand == first && maps[first].as_permutation().is_some() { 0..first } else { 0..0 };
        Destination {
            is_read: reads[operand],
            alongside: inputs.filter(|&at| maps[at] == maps[first]).collect(),
            ..Destination::updated(operand)
        }
    };
    Ok(Effect::Writes((first..).take(op.results().len()).map(destination).collect()))
}

fn shape(value: ValueRef<'_>) -> Result<&[Extent]> {
    if value.ty().is_memref() || value.ty().is_tensor() { value.buffer_shape() } else { Ok(&[]) }
}

pub(super) fn verify(op: OpRef<'_>) -> Result<()> {
    let (structure, operands) = (Structure::of(op)?, op.operands());
    verify_results(op, &structure.inits)?;
    if structure.loops() > limits::RANK {
        return Err(op.unsupported(format!("`{}` with over {} loops", op.name(), limits::RANK)));
    }
    let shapes = operands.iter().map(|&operand| shape(operand)).collect::<Result<Vec<_>>>()?;
    for (at, (map, shape)) in structure.maps.iter().zip(&shapes).enumerate() {
        let (rank, loops) = (map.results.len(), structure.loops());
        op.require(map.symbols == 0, "cannot have symbols in an indexing map")?;
        op.require(map.dims == loops, format_args!("needs {} in indexing map {at}", count(loops, "dimension")))?;
        op.require(
            shape.len() == rank,
            format_args!("needs rank {rank} in operand {at}, found `{}`", operands[at].ty()),
        )?;
    }
    verify_sizes(&structure, &shapes)?;
    let body = op.body(0)?;
    // Until MLIR 22 the body of a map did not see the init.
    let lacks_init = op.name() == "linalg.map" && body.arguments().len() == structure.inputs.len();
    let seen = if lacks_init { &structure.inputs } else { &operands };
    let [seen, yielded] = [seen, &structure.inits].map(|values| values.iter().map(|value| element(value.ty())));
    verify_block(body, seen, "linalg.yield", yielded)
}

/// Checks that the op works on memrefs, or else on tensors and gives the new value of each init.
pub fn verify_results(op: OpRef<'_>, inits: &[ValueRef<'_>]) -> Result<()> {
    inits.iter().try_for_each(|init| init.buffer_shape().map(drop))?;
    let has = |test: fn(&Type) -> bool| op.operands().iter().any(|operand| test(operand.ty()));
    op.require(!has(Type::is_memref) || !has(Type::is_tensor), "cannot mix memrefs and tensors")?;
    op.expect_types("result", &op.results(), inits.iter().map(|init| init.ty()).filter(|ty| ty.is_tensor()))
}

fn verify_sizes(structure: &Structure<'_>, shapes: &[&[Extent]]) -> Result<()> {
    let (op, mut sizes) = (structure.op, Vec::new());
    for (counter, extents) in structure.extents().iter().enumerate() {
        let unknown = || op.invalid(format!("needs loop {counter} alone as some subscript, to take its size from"));
        let &(operand, dim) = extents.first().ok_or_else(unknown)?;
        sizes.push(shapes[operand][dim]);
    }
    // Upstream checks nothing more unless it knows every loop's size.
    let Some(sizes) = sizes.into_iter().collect::<Option<Vec<_>>>() else { return Ok(()) };
    let at_corner = |subscript: &AffineExpr, last: bool| {
        let counter = |leaf: &AffineExpr| leaf.as_dim().filter(|_| last).map_or(0, |dim| sizes[dim] - 1);
        subscript.substitute(&|leaf| AffineExpr::Constant(counter(leaf))).as_constant()
    };
    for (operand, (map, shape)) in structure.maps.iter().zip(shapes).enumerate() {
        for (dim, (subscript, size)) in map.results.iter().zip(*shape).enumerate() {
            let Some(size) = size.filter(|&size| size > 0) else { continue };
            let complaint = match subscript.as_dim() {
                Some(counter) if sizes[counter] != size => format!("needs size {}", sizes[counter]),
                None if !sizes.contains(&0) => {
                    let corners = [false, true].into_iter().filter_map(|last| at_corner(subscript, last));
                    let Some(outside) = corners.into_iter().find(|index| !(0..size).contains(index)) else { continue };
                    format!("reaches index {outside}")
                }
                _ => continue,
            };
            return Err(
                op.invalid(format!("{complaint} in dimension {dim} of operand {operand}, whose size is {size}"))
            );
        }
    }
    Ok(())
}
