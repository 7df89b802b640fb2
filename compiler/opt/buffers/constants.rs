//! Constant folding of whole buffers: runs at compile time an overwrite that reads nothing but constants.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::overwrites::Overwrite;
use crate::lir::{Access, Data, Kind, Linear, Move, Recipe, Stmt, Stride, Type, Value, ValueTable, evaluate};

/// Statements that the interpreter may run for one overwrite, and bytes that it may decode.
const MOST_STEPS: i64 = 50_000;
const MOST_READ_BYTES: u64 = 1 << 16;
/// A result may be this much larger than what it is made of.
const GROWTH_BYTES: u64 = 4096;
/// A recipe is run, and hashed, with all that it is made from.
const LONGEST_LINEAGE: usize = 16;
const ALIGNMENT: u64 = 64;

#[derive(Clone, Copy)]
pub(super) struct Evaluator<'f> {
    pub values: &'f ValueTable,
    /// The text that hex digits lie in.
    pub source: &'f [u8],
    pub is_big_endian: bool,
}

/// What a pointer into a constant points to.
pub(super) struct ConstantPointer {
    pub data: Arc<Data>,
    /// In bytes.
    pub offset: i64,
}

/// The bytes at which an access lies, as the counters of an overwrite go up.
struct Strided {
    first: i64,
    /// One for each axis.
    strides: Vec<i64>,
}

impl Evaluator<'_> {
    /// The contents of the buffer of `bytes` that the overwrite covers. `inputs` has the base of each of its loads.
    pub fn evaluate(&self, overwrite: &Overwrite, inputs: &[ConstantPointer], bytes: u64) -> Option<Data> {
        let read: u64 = inputs.iter().map(|input| input.data.bytes).sum();
        if bytes > read + GROWTH_BYTES || bytes == 0 {
            return None;
        }
        let trips = overwrite.axes.iter().map(|axis| self.values.signed(axis.trips).filter(|&trips| trips > 0));
        let trips: Vec<_> = trips.collect::<Option<_>>()?;
        let rearranged = overwrite.source().and_then(|from| self.rearrange(overwrite, from, &inputs[0], &trips, bytes));
        let recipe = rearranged.or_else(|| self.interpret(overwrite, inputs, &trips, bytes))?;
        Some(Data::constant(bytes, ALIGNMENT, recipe))
    }

    /// The bits of a scalar at constant subscripts in a small constant. `base` is that of `from`.
    pub fn load(&self, ty: Type, from: &Access, base: &ConstantPointer) -> Option<u128> {
        if decoded_bytes(&base.data) > GROWTH_BYTES || ty.is_vector() {
            return None;
        }
        let from_base = self.values.constant_access_offset(from)? - self.values.constant_offset(from.base)?;
        let first = usize::try_from(base.offset + from_base).ok()?;
        Some(self.decode(base.data.contents(self.source).get(first..first + used_bytes(ty))?))
    }

    /// The bits of every cell that `from` can read, in a splat.
    pub fn any_cell(&self, ty: Type, from: &Access, base: &ConstantPointer) -> Option<u128> {
        let is_whole_cell = from.cell == ty.bytes() && from.offset == 0 && base.offset % i64::from(ty.bytes()) == 0;
        match &base.data.recipe {
            _ if ty.is_vector() => None,
            Recipe::Zeros => Some(0),
            Recipe::Splat(one) if is_whole_cell && one.len() == ty.bytes() as usize => {
                Some(self.decode(&one[..used_bytes(ty)]))
            }
            _ => None,
        }
    }

    /// A copy in another order needs no bytes now, however large it is.
    fn rearrange(
        &self,
        overwrite: &Overwrite,
        from: &Access,
        input: &ConstantPointer,
        trips: &[i64],
        bytes: u64,
    ) -> Option<Recipe> {
        if lineage(&input.data).count() >= LONGEST_LINEAGE {
            return None;
        }
        let cell = u64::from(overwrite.to.cell);
        let reads = self.strided(overwrite, from, input.offset)?;
        let writes = self.strided(overwrite, overwrite.to, self.values.constant_offset(overwrite.to.base)?)?;
        if !reads.stays_within(trips, input.data.bytes.checked_sub(cell)?) || !writes.stays_within(trips, bytes - cell)
        {
            return None;
        }
        let axis = |at: usize| Stride { count: trips[at], from: reads.strides[at], to: writes.strides[at] };
        let moves = vec![Move { from: reads.first, to: writes.first, axes: (0..trips.len()).map(axis).collect() }];
        Some(Recipe::Rearranged { source: input.data.clone(), cell: cell as usize, moves })
    }

    /// `None` unless the access, whose base lies at `base`, is affine in the counters alone.
    fn strided(&self, overwrite: &Overwrite, access: &Access, base: i64) -> Option<Strided> {
        let mut offset = Linear { constant: base.checked_add(access.offset.into())?, ..Linear::default() };
        for dim in &access.dims {
            offset.add_scaled(&Linear::of(self.values, dim.index), self.values.signed(dim.stride)?);
        }
        let strides: Vec<_> = overwrite.axes.iter().map(|axis| offset.factor(axis.counter)).collect();
        let has_only_counters = offset.terms.len() == strides.iter().filter(|&&stride| stride != 0).count();
        has_only_counters.then_some(Strided { first: offset.constant, strides })
    }

    fn interpret(
        &self,
        overwrite: &Overwrite,
        inputs: &[ConstantPointer],
        trips: &[i64],
        bytes: u64,
    ) -> Option<Recipe> {
        let iterations = trips.iter().try_fold(1i64, |product, &trips| product.checked_mul(trips))?;
        let steps = iterations.checked_mul(overwrite.stmts.len() as i64)?;
        let read: u64 = inputs.iter().map(|input| decoded_bytes(&input.data)).sum();
        if steps > MOST_STEPS || read > MOST_READ_BYTES {
            return None;
        }
        let contents: Vec<_> = inputs.iter().map(|input| input.data.contents(self.source)).collect();
        let mut interpreter = Interpreter { evaluator: *self, known: FxHashMap::default() };
        let mut result = vec![0; bytes as usize];
        for iteration in 0..iterations {
            let mut rest = iteration;
            for (axis, trips) in overwrite.axes.iter().zip(trips) {
                interpreter.known.insert(axis.counter, (rest % trips) as u128);
                rest /= trips;
            }
            let mut loads = inputs.iter().zip(&contents);
            for stmt in &overwrite.stmts {
                match &stmt.kind {
                    Kind::Let => interpreter.compute(stmt.results[0])?,
                    Kind::Load(from) => {
                        let (input, contents) = loads.next()?;
                        interpreter.load(stmt.results[0], from, input.offset, contents)?;
                    }
                    Kind::Store(to) => interpreter.store(overwrite.value, to, &mut result)?,
                    _ => interpreter.check(stmt)?,
                }
            }
        }
        Some(Recipe::Bytes(Arc::new(result)))
    }

    fn decode(&self, bytes: &[u8]) -> u128 {
        let shift_in = |bits: u128, &byte: &u8| bits << 8 | u128::from(byte);
        if self.is_big_endian { bytes.iter().fold(0, shift_in) } else { bytes.iter().rev().fold(0, shift_in) }
    }
}

impl Strided {
    /// Whether it lies in `0..=last` in every iteration.
    fn stays_within(&self, trips: &[i64], last: u64) -> bool {
        let mut lowest = i128::from(self.first);
        let mut highest = lowest;
        for (&stride, &trips) in self.strides.iter().zip(trips) {
            let span = i128::from(stride) * i128::from(trips - 1);
            lowest += span.min(0);
            highest += span.max(0);
        }
        lowest >= 0 && highest <= last.into()
    }
}

/// Runs statements on scalars. Each method gives `None` for what has to be left to run time.
struct Interpreter<'f> {
    evaluator: Evaluator<'f>,
    known: FxHashMap<Value, u128>,
}

impl Interpreter<'_> {
    fn get(&self, value: Value) -> Option<u128> {
        let values = self.evaluator.values;
        let bits = values.bits(value).or_else(|| self.known.get(&value).copied());
        bits.filter(|_| !values.ty(value).is_vector())
    }

    fn set(&mut self, value: Value, bits: u128) {
        let mask = u128::MAX >> (128 - self.evaluator.values.ty(value).scalar.bits());
        self.known.insert(value, bits & mask);
    }

    fn compute(&mut self, result: Value) -> Option<()> {
        let values = self.evaluator.values;
        let (op, args) = values.applied(result)?;
        let operands: Vec<_> = args.iter().map(|&arg| self.get(arg)).collect::<Option<_>>()?;
        self.set(result, evaluate(op, values.ty(args[0]).scalar, values.ty(result).scalar, &operands)?);
        Some(())
    }

    fn load(&mut self, result: Value, from: &Access, base: i64, contents: &[u8]) -> Option<()> {
        let cell = contents.get(self.range(from, base, self.evaluator.values.ty(result))?)?;
        self.set(result, self.evaluator.decode(cell));
        Some(())
    }

    fn store(&self, value: Value, to: &Access, contents: &mut [u8]) -> Option<()> {
        let values = self.evaluator.values;
        let cell = contents.get_mut(self.range(to, values.constant_offset(to.base)?, values.ty(value))?)?;
        cell.copy_from_slice(&self.get(value)?.to_le_bytes()[..cell.len()]);
        if self.evaluator.is_big_endian {
            cell.reverse();
        }
        Some(())
    }

    fn check(&self, check: &Stmt) -> Option<()> {
        let holds = self.get(check.args[0])? == 1;
        holds.then_some(())
    }

    /// The bytes of a scalar of type `ty` at an access whose base lies at `base`.
    fn range(&self, access: &Access, base: i64, ty: Type) -> Option<Range<usize>> {
        let mut first = base + i64::from(access.offset);
        for dim in &access.dims {
            let bytes = (self.get(dim.index)? as i64).checked_mul(self.get(dim.stride)? as i64)?;
            first = first.checked_add(bytes)?;
        }
        let first = usize::try_from(first).ok()?;
        (!ty.is_vector()).then(|| first..first + used_bytes(ty))
    }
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
