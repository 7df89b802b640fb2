//! Each op's indexing maps, and the rules of the attributes that they come from.

use super::body::element;
use crate::diagnostics::{Result, count};
use crate::ir::{AffineExpr, AffineMap, AffineOp, Attr, OpRef, Type, ValueRef};

#[derive(Clone, Copy)]
pub(super) enum Indexing {
    /// As `table` spells them.
    Letters(&'static str),
    /// The same, for a convolution that has neither `strides` nor `dilations`.
    UnitSteps(&'static str),
    /// The same, unless `indexing_maps` transposes or broadcasts the operands.
    Adjustable(&'static str),
    By(fn(Operands<'_, '_>) -> Result<Maps>),
}

type Maps = Vec<AffineMap>;

/// An op that has at least one operand.
#[derive(Clone, Copy)]
pub(super) struct Operands<'a, 'v> {
    pub op: OpRef<'a>,
    pub inputs: &'v [ValueRef<'a>],
    pub inits: &'v [ValueRef<'a>],
}

impl Indexing {
    pub fn maps(self, operands: Operands<'_, '_>) -> Result<Maps> {
        let op = operands.op;
        match self {
            Self::Letters(letters) => {
                let windows = letters.bytes().filter(u8::is_ascii_uppercase).count();
                Ok(spelled(letters, &steps(op, "strides", windows)?, &steps(op, "dilations", windows)?))
            }
            Self::UnitSteps(letters) => Ok(spelled(letters, &[1; 3], &[1; 3])),
            Self::Adjustable(letters) => adjusted(op, spelled(letters, &[], &[])),
            Self::By(maps) => maps(operands),
        }
    }
}

fn steps(op: OpRef<'_>, name: &str, windows: usize) -> Result<Vec<i64>> {
    let steps = if windows > 0 && op.has_attr(name) { op.ints_attr(name)? } else { vec![1; windows] };
    op.require(steps.len() == windows, format_args!("needs {} in `{name}`", count(windows, "number")))?;
    Ok(steps)
}

fn spelled(letters: &str, strides: &[i64], dilations: &[i64]) -> Maps {
    let (loops, operands) = letters.split_once(": ").expect("a row names its loops");
    let counter = |letter: char| AffineExpr::Dim(loops.find(letter).expect("a row names each loop"));
    let map = |word: &str| {
        let mut steps = strides.iter().zip(dilations);
        let subscript = |letter: char| match "DHW".find(letter).and_then(|axis| Some((axis, steps.next()?))) {
            Some((axis, (&stride, &dilation))) => {
                counter(['d', 'h', 'w'][axis]).times(stride).plus(counter(['z', 'y', 'x'][axis]).times(dilation))
            }
            None => counter(letter),
        };
        AffineMap { dims: loops.len(), symbols: 0, results: word.trim_matches('.').chars().map(subscript).collect() }
    };
    operands.split(' ').map(map).collect()
}

fn stated(op: OpRef<'_>) -> Result<Maps> {
    op.typed_attr("indexing_maps", "a list of affine maps", |attr| {
        attr.as_array()?.iter().map(|map| map.as_map().cloned()).collect()
    })
}

/// The loops that each of a contraction's three maps picks.
fn picked_loops(op: OpRef<'_>, maps: &[AffineMap]) -> Result<[Vec<usize>; 3]> {
    let picks: Option<Vec<_>> = maps.iter().map(AffineMap::as_projection).collect();
    let picks = picks.ok_or_else(|| op.invalid("needs a different loop as each result of an indexing map"))?;
    picks.try_into().map_err(|_| op.invalid(format!("needs 3 indexing maps, found {}", maps.len())))
}

fn adjusted(op: OpRef<'_>, usual: Maps) -> Result<Maps> {
    if !op.has_attr("indexing_maps") {
        return Ok(usual);
    }
    let (maps, loops) = (stated(op)?, usual[0].dims);
    op.require(maps.iter().all(|map| map.dims == loops), format_args!("needs indexing maps of {loops} dimensions"))?;
    let (given, usual, is_batched) = (picked_loops(op, &maps)?, picked_loops(op, &usual)?, loops == 4);
    for (number, (given, usual)) in given.iter().zip(&usual).enumerate() {
        let kept: Vec<_> = usual.iter().copied().filter(|dim| given.contains(dim)).collect();
        let is_fine = match number {
            2 => !is_batched || given == usual,
            _ if given.len() < usual.len() => *given == kept && given.contains(&(loops - 1)),
            _ => given.len() == kept.len() && (!is_batched || given[0] == 0),
        };
        op.require(is_fine, format_args!("cannot transpose or broadcast operand {number} as its indexing map does"))?;
    }
    Ok(maps)
}

pub(super) fn contract(Operands { op, .. }: Operands<'_, '_>) -> Result<Maps> {
    let maps = stated(op)?;
    verify_contraction(op, &maps).map(|()| maps)
}

fn verify_contraction(op: OpRef<'_>, maps: &[AffineMap]) -> Result<()> {
    let [left, right, sum] = picked_loops(op, maps)?;
    for dim in 0..maps[0].dims {
        let is_shared = left.contains(&dim) && right.contains(&dim);
        op.require(is_shared || sum.contains(&dim), format_args!("needs loop {dim} in both inputs, or in the init"))?;
    }
    op.require(sum.len() < maps[0].dims, "needs a loop to sum over, which the last indexing map leaves out")
}

/// Each input is followed by its scales, of which there is one for each cell or block along some of its loops.
pub(super) fn scaled_contract(Operands { op, inputs, inits }: Operands<'_, '_>) -> Result<Maps> {
    let maps = stated(op)?;
    op.expect_count("input", inputs.len(), 4)?;
    op.expect_count("indexing map", maps.len(), 5)?;
    verify_contraction(op, &[0, 2, 4].map(|at| maps[at].clone()))?;
    let sum = element(inits[0].ty());
    op.require(sum.is_float(), "needs floats in its init")?;
    for at in [0, 2] {
        let fits = |ty: &Type| element(ty).bits().is_some_and(|bits| Some(bits) <= sum.bits());
        inputs[at].expect_that(fits, "numbers that are no wider than its init's")?;
        for subscript in &maps[at + 1].results {
            let is_own = maps[at].results.contains(blocked(subscript));
            op.require(is_own, "needs each subscript of a scale to be one of its input's, or that `floordiv` a size")?;
        }
    }
    Ok(maps)
}

/// What `subscript` divides into blocks, or else itself.
fn blocked(subscript: &AffineExpr) -> &AffineExpr {
    match subscript {
        AffineExpr::Binary(AffineOp::FloorDiv, sides) if sides[1].as_constant().is_some_and(|size| size > 0) => {
            &sides[0]
        }
        _ => subscript,
    }
}

pub(super) fn generic(Operands { op, .. }: Operands<'_, '_>) -> Result<Maps> {
    let loops = op.typed_attr("iterator_types", "a list of \"parallel\" and \"reduction\"", |attr| {
        let is_kind = |kind: &Attr| matches!(kind.as_case(), Some("parallel" | "reduction" | "window"));
        attr.as_array().filter(|kinds| kinds.iter().all(is_kind)).map(<[_]>::len)
    })?;
    with_loops(op, stated(op)?, loops)
}

fn with_loops(op: OpRef<'_>, maps: Maps, loops: usize) -> Result<Maps> {
    match maps.iter().position(|map| map.dims != loops) {
        Some(at) => Err(op.invalid(format!("needs {} in indexing map {at}", count(loops, "dimension")))),
        None => Ok(maps),
    }
}

impl Operands<'_, '_> {
    fn init_rank(self) -> Result<usize> {
        self.op.expect_count("init", self.inits.len(), 1)?;
        Ok(self.inits[0].buffer_shape()?.len())
    }

    /// The ranks of the one input and of the init.
    fn ranks(self) -> Result<(usize, usize)> {
        self.op.expect_count("input", self.inputs.len(), 1)?;
        Ok((self.inputs[0].buffer_shape()?.len(), self.init_rank()?))
    }

    /// The map of `rank` loops that leaves out those in `dimensions`.
    fn without_dimensions(self, rank: usize) -> Result<AffineMap> {
        let listed = self.op.ints_attr("dimensions")?;
        let map = AffineMap::projection(rank, (0..rank).filter(|&dim| !listed.contains(&(dim as i64))));
        let complaint = format_args!("needs different numbers below {rank} as its `dimensions`");
        self.op.require(map.results.len() + listed.len() == rank, complaint).map(|()| map)
    }
}

/// An input of rank 0 is the same everywhere.
pub(super) fn pointwise(operands: Operands<'_, '_>) -> Result<Maps> {
    let (op, rank) = (operands.op, operands.init_rank()?);
    if op.has_attr("inputPermutation") || op.has_attr("outputPermutation") {
        return Err(op.unsupported("a permutation on `linalg.copy`. Use `linalg.transpose`"));
    }
    let has_dims = |value: &ValueRef<'_>| value.buffer_shape().is_ok_and(|shape| !shape.is_empty());
    let map = |value| AffineMap::projection(rank, 0..if has_dims(value) { rank } else { 0 });
    Ok(operands.inputs.iter().chain(operands.inits).map(map).collect())
}

pub(super) fn fill(operands: Operands<'_, '_>) -> Result<Maps> {
    operands.op.operand(0)?.expect_that(|ty| !ty.is_memref() && !ty.is_tensor(), "a scalar to fill with")?;
    pointwise(operands)
}

pub(super) fn elementwise(operands: Operands<'_, '_>) -> Result<Maps> {
    let (op, rank) = (operands.op, operands.init_rank()?);
    if op.has_attr("indexing_maps") {
        return with_loops(op, stated(op)?, rank);
    }
    Ok(vec![AffineMap::identity(rank); operands.inputs.len() + 1])
}

pub(super) fn map(operands: Operands<'_, '_>) -> Result<Maps> {
    let rank = operands.init_rank()?;
    expect_one_shape(&operands.op.operands(), "inputs of its init's shape")?;
    Ok(vec![AffineMap::identity(rank); operands.inputs.len() + 1])
}

fn expect_one_shape(values: &[ValueRef<'_>], wanted: &str) -> Result<()> {
    let Some((last, others)) = values.split_last() else { return Ok(()) };
    let shape = last.buffer_shape()?;
    others.iter().try_for_each(|value| value.expect_that(|_| value.buffer_shape().ok() == Some(shape), wanted))
}

pub(super) fn reduce(operands @ Operands { op, inputs, inits }: Operands<'_, '_>) -> Result<Maps> {
    op.expect_count("init", inits.len(), inputs.len())?;
    expect_one_shape(inputs, "inputs of one shape")?;
    expect_one_shape(inits, "inits of one shape")?;
    op.require(op.ints_attr("dimensions")?.is_sorted(), "needs its `dimensions` in increasing order")?;
    let rank = inputs[0].buffer_shape()?.len();
    let kept = operands.without_dimensions(rank)?;
    Ok([vec![AffineMap::identity(rank); inputs.len()], vec![kept; inits.len()]].concat())
}

pub(super) fn transpose(operands: Operands<'_, '_>) -> Result<Maps> {
    let ((_, rank), order) = (operands.ranks()?, operands.op.ints_attr("permutation")?);
    let inverse: Option<Vec<_>> = (0..rank as i64).map(|dim| order.iter().position(|&from| from == dim)).collect();
    let inverse = inverse.filter(|_| order.len() == rank);
    let wrong = || operands.op.invalid(format!("needs each number below {rank} once in its `permutation`"));
    Ok(vec![AffineMap::projection(rank, inverse.ok_or_else(wrong)?), AffineMap::identity(rank)])
}

pub(super) fn broadcast(operands: Operands<'_, '_>) -> Result<Maps> {
    let (_, rank) = operands.ranks()?;
    Ok(vec![operands.without_dimensions(rank)?, AffineMap::identity(rank)])
}
