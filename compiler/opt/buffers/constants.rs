//! Runs at compile time an overwrite that reads nothing but constants.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::overwrites::Overwrite;
use crate::lir::{Access, Data, Kind, Linear, Move, Recipe, Stride, Type, Value, ValueTable, evaluate};

/// Statements that the interpreter may run for one overwrite, and bytes that it may decode.
const MOST_STEPS: i64 = 50_000;
const MOST_READ_BYTES: u64 = 1 << 16;
/// A result may be this much larger than what it is made of.
const GROWTH_BYTES: u64 = 4096;
/// A recipe is run, and hashed, with all that it is made from.
const LONGEST_LINEAGE: usize = 16;
const ALIGNMENT: u64 = 64;

pub(super) struct Evaluator<'e> {
    pub values: &'e ValueTable,
    /// The text that hex digits lie in.
    pub source: &'e [u8],
    pub is_big_endian: bool,
    /// The constant that a pointer points into, and how far.
    pub constant_at: &'e dyn Fn(Value) -> Option<(Arc<Data>, i64)>,
}

/// An integer of an odd width takes only the bytes that it needs, then padding.
fn used_bytes(ty: Type) -> usize {
    ty.scalar.bits().div_ceil(8) as usize
}

/// The constant, and each that it is rearranged from.
fn lineage(data: &Data) -> impl Iterator<Item = &Data> {
    std::iter::successors(Some(data), |data| match &data.recipe {
        Recipe::Rearranged { source, .. } => Some(source),
        _ => None,
    })
}

/// The largest array that may be made on the way to the contents.
fn decoded_bytes(data: &Data) -> u64 {
    lineage(data).map(|data| data.bytes).max().unwrap_or(0)
}

impl Evaluator<'_> {
    /// The contents of the buffer that the overwrite covers.
    pub fn evaluate(&self, overwrite: &Overwrite, bytes: u64) -> Option<Data> {
        let inputs: Vec<_> = overwrite.loads().map(|from| (self.constant_at)(from.base)).collect::<Option<_>>()?;
        let read: u64 = inputs.iter().map(|input| input.0.bytes).sum();
        if bytes > read + GROWTH_BYTES || bytes == 0 {
            return None;
        }
        let counts: Vec<_> = overwrite
            .axes
            .iter()
            .map(|axis| self.values.signed(axis.1).filter(|&trips| trips > 0))
            .collect::<Option<_>>()?;
        let rearranged =
            overwrite.source().and_then(|from| self.rearrange(overwrite, from, &inputs[0], &counts, bytes));
        let recipe = rearranged.or_else(|| self.interpret(overwrite, &inputs, &counts, bytes))?;
        Some(Data::constant(bytes, ALIGNMENT, recipe))
    }

    fn rearrange(
        &self,
        overwrite: &Overwrite,
        from: &Access,
        (source, start): &(Arc<Data>, i64),
        counts: &[i64],
        bytes: u64,
    ) -> Option<Recipe> {
        if lineage(source).count() >= LONGEST_LINEAGE {
            return None;
        }
        let cell = overwrite.to.cell;
        let (from, reads) = self.walk(overwrite, from, *start, counts, source.bytes.checked_sub(cell.into())?)?;
        let (to, writes) = self.walk(
            overwrite,
            overwrite.to,
            self.values.constant_offset(overwrite.to.base)?,
            counts,
            bytes - u64::from(cell),
        )?;
        let axes = (0..counts.len()).map(|at| Stride { count: counts[at], from: reads[at], to: writes[at] }).collect();
        Some(Recipe::Rearranged { source: source.clone(), cell: cell as usize, moves: vec![Move { from, to, axes }] })
    }

    /// The first place of an access and its stride along each axis, if it stays within `0..=last`.
    fn walk(
        &self,
        overwrite: &Overwrite,
        access: &Access,
        start: i64,
        counts: &[i64],
        last: u64,
    ) -> Option<(i64, Vec<i64>)> {
        let mut place = Linear { constant: start.checked_add(access.offset.into())?, ..Linear::default() };
        for dim in &access.dims {
            place.add_scaled(&Linear::of(self.values, dim.index), self.values.signed(dim.stride)?);
        }
        let strides: Vec<_> = overwrite.axes.iter().map(|axis| place.factor(axis.0)).collect();
        let spans = strides.iter().zip(counts).map(|(&stride, &count)| i128::from(stride) * i128::from(count - 1));
        let (low, high) = spans.fold((0, 0), |(low, high), span| (low + span.min(0), high + span.max(0)));
        let is_affine = place.terms.len() == strides.iter().filter(|&&stride| stride != 0).count();
        let first = i128::from(place.constant);
        (is_affine && first + low >= 0 && first + high <= last.into()).then_some((place.constant, strides))
    }

    fn interpret(
        &self,
        overwrite: &Overwrite,
        inputs: &[(Arc<Data>, i64)],
        counts: &[i64],
        bytes: u64,
    ) -> Option<Recipe> {
        let points = counts.iter().try_fold(1i64, |points, &count| points.checked_mul(count))?;
        if points.checked_mul(overwrite.stmts.len() as i64)? > MOST_STEPS
            || inputs.iter().map(|it| decoded_bytes(&it.0)).sum::<u64>() > MOST_READ_BYTES
        {
            return None;
        }
        let contents: Vec<_> = inputs.iter().map(|(data, start)| (data.contents(self.source), *start)).collect();
        let (values, mut result, mut known) = (self.values, vec![0; bytes as usize], FxHashMap::default());
        for point in 0..points {
            overwrite.axes.iter().zip(counts).fold(point, |rest, (axis, count)| {
                known.insert(axis.0, (rest % count) as u128);
                rest / count
            });
            let mut loads = contents.iter();
            for stmt in &overwrite.stmts {
                let get = |value| {
                    values.bits(value).or_else(|| known.get(&value).copied()).filter(|_| !values.ty(value).is_vector())
                };
                let range = |access: &Access, start: i64, ty: Type| {
                    let step = |dim: &crate::lir::Dim| (get(dim.index)? as i64).checked_mul(get(dim.stride)? as i64);
                    let at = access
                        .dims
                        .iter()
                        .try_fold(start + i64::from(access.offset), |at, dim| at.checked_add(step(dim)?))?;
                    usize::try_from(at).ok().map(|at| at..at + used_bytes(ty)).filter(|_| !ty.is_vector())
                };
                let bits = match &stmt.kind {
                    Kind::Let => {
                        let (op, args) = values.applied(stmt.results[0])?;
                        let operands: Vec<_> = args.iter().map(|&arg| get(arg)).collect::<Option<_>>()?;
                        evaluate(op, values.ty(args[0]).scalar, values.ty(stmt.results[0]).scalar, &operands)?
                    }
                    Kind::Load(from) => {
                        let (bytes, start) = loads.next()?;
                        self.decode(bytes.get(range(from, *start, values.ty(stmt.results[0]))?)?)
                    }
                    Kind::Store(to) => {
                        let cell =
                            result.get_mut(range(to, values.constant_offset(to.base)?, values.ty(overwrite.value))?)?;
                        cell.copy_from_slice(&get(overwrite.value)?.to_le_bytes()[..cell.len()]);
                        if self.is_big_endian {
                            cell.reverse();
                        }
                        continue;
                    }
                    _ if get(stmt.args[0])? == 1 => continue,
                    _ => return None,
                };
                known.insert(stmt.results[0], bits & u128::MAX >> (128 - values.ty(stmt.results[0]).scalar.bits()));
            }
        }
        Some(Recipe::Bytes(Arc::new(result)))
    }

    /// The bits of a scalar at a constant place in a constant.
    pub fn load(&self, ty: Type, from: &Access) -> Option<u128> {
        let (data, start) =
            (self.constant_at)(from.base).filter(|it| decoded_bytes(&it.0) <= GROWTH_BYTES && !ty.is_vector())?;
        let at = usize::try_from(start + self.values.constant_place(from)? - self.values.constant_offset(from.base)?)
            .ok()?;
        Some(self.decode(data.contents(self.source).get(at..at + used_bytes(ty))?))
    }

    fn decode(&self, bytes: &[u8]) -> u128 {
        let shift_in = |bits: u128, &byte: &u8| bits << 8 | u128::from(byte);
        if self.is_big_endian { bytes.iter().fold(0, shift_in) } else { bytes.iter().rev().fold(0, shift_in) }
    }
}
