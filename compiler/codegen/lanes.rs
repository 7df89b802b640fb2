//! Builds a register from the lanes of others and from scalars.

use cranelift_codegen::ir::{self as clif, InstBuilder};
use smallvec::SmallVec;

use super::{Emitter, clif_type};
use crate::lir::{Expr, Lane, Value};

/// A vector on its way to having the wanted lanes.
struct Partial {
    register: clif::Value,
    /// What each lane holds so far.
    held: SmallVec<[Lane; 16]>,
}

impl Emitter<'_> {
    pub(super) fn lane(&mut self, (value, lane): Lane) -> clif::Value {
        let source = self.get(value);
        if self.values.ty(value).is_vector() { self.at.ins().extractlane(source, lane as u8) } else { source }
    }

    /// A lane of a vector does not leave the vector registers.
    pub(super) fn splat(&mut self, ty: clif::Type, scalar: Value) -> clif::Value {
        if let Some(&Expr::Extract(vector, lane)) = self.values.expr(scalar)
            && clif_type(self.values.ty(vector)) == ty
            && let vector = self.get(vector)
            && let Some(repeated) = self.shuffle(vector, vector, &[lane.into(); 16][..ty.lane_count() as usize])
        {
            return repeated;
        }
        let scalar = self.get(scalar);
        self.at.ins().splat(ty, scalar)
    }

    /// Shuffles in each vector that it can, and inserts the other lanes one by one.
    pub(super) fn build_vector(&mut self, ty: clif::Type, lanes: &[Lane]) -> clif::Value {
        let mut sources: SmallVec<[Value; 4]> = SmallVec::new();
        for &(value, _) in lanes {
            if self.values.ty(value).is_vector() && !sources.contains(&value) {
                sources.push(value);
            }
        }
        let mut partial = match sources.first() {
            Some(&first) => {
                Partial { register: self.get(first), held: (0..lanes.len() as u16).map(|lane| (first, lane)).collect() }
            }
            None => self.start_from_scalars(ty, lanes),
        };
        // The shuffle with the second source arranges the lanes of the first too.
        let others = if sources.len() > 1 { &sources[1..] } else { &sources[..] };
        for &source in others {
            self.shuffle_in(&mut partial, source, lanes);
        }
        let Partial { mut register, held } = partial;
        for (at, &wanted) in lanes.iter().enumerate().filter(|&(at, wanted)| held[at] != *wanted) {
            let scalar = self.lane(wanted);
            register = self.at.ins().insertlane(register, scalar, at as u8);
        }
        register
    }

    /// All the constants among `lanes`, or else the first lane throughout.
    fn start_from_scalars(&mut self, ty: clif::Type, lanes: &[Lane]) -> Partial {
        let values = self.values;
        let is_constant = |&(scalar, _): &Lane| values.is_constant(scalar);
        let Some(filler) = lanes.iter().copied().find(is_constant) else {
            let first = self.lane(lanes[0]);
            return Partial {
                register: self.at.ins().splat(ty, first),
                held: SmallVec::from_elem(lanes[0], lanes.len()),
            };
        };
        let held: SmallVec<_> = lanes.iter().map(|lane| if is_constant(lane) { *lane } else { filler }).collect();
        let bits = |(scalar, _): Lane| values.bits(scalar).unwrap_or_default();
        Partial { register: self.vector_constant(ty, |at| bits(held[at])), held }
    }

    /// Takes each of the `wanted` lanes that `partial` or `source` has, if the target can do that shuffle.
    fn shuffle_in(&mut self, partial: &mut Partial, source: Value, wanted: &[Lane]) {
        let held = &partial.held;
        let count = held.len();
        let pick = |(at, &(vector, lane)): (usize, &Lane)| match held.iter().position(|&own| own == (vector, lane)) {
            _ if held[at] == (vector, lane) => at,
            Some(position) => position,
            None if vector == source => count + usize::from(lane),
            None => at,
        };
        let picks: SmallVec<[usize; 16]> = wanted.iter().enumerate().map(pick).collect();
        let other = self.get(source);
        if let Some(register) = self.shuffle(partial.register, other, &picks) {
            let origin = |&pick: &usize| if pick < count { held[pick] } else { (source, (pick - count) as u16) };
            *partial = Partial { register, held: picks.iter().map(origin).collect() };
        }
    }
}
