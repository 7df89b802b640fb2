//! Builds a register from the lanes of others and from scalars.

use cranelift_codegen::ir::{self as clif, InstBuilder};
use smallvec::SmallVec;

use super::{Emitter, clif_type};
use crate::lir::{Expr, Lane, Value};

impl Emitter<'_> {
    pub(super) fn lane(&mut self, (value, lane): Lane) -> clif::Value {
        let source = self.get(value);
        if self.values.ty(value).is_vector() { self.at.ins().extractlane(source, lane as u8) } else { source }
    }

    /// A lane of a vector does not leave the vector registers.
    pub(super) fn repeat(&mut self, ty: clif::Type, scalar: Value) -> clif::Value {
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
    pub(super) fn gather(&mut self, ty: clif::Type, lanes: &[Lane]) -> clif::Value {
        let values = self.values;
        let mut sources: SmallVec<[Value; 4]> = SmallVec::new();
        for &(value, _) in lanes {
            if values.ty(value).is_vector() && !sources.contains(&value) {
                sources.push(value);
            }
        }
        // What each lane of `vector` holds.
        let mut held: SmallVec<[Lane; 16]>;
        let mut vector;
        if let Some(&first) = sources.first() {
            (vector, held) = (self.get(first), (0..lanes.len() as u16).map(|lane| (first, lane)).collect());
        } else if let Some(&constant) = lanes.iter().find(|lane| values.is_constant(lane.0)) {
            held = lanes.iter().map(|&lane| if values.is_constant(lane.0) { lane } else { constant }).collect();
            vector = self.vector_constant(ty, |lane| values.bits(held[lane].0).unwrap_or_default());
        } else {
            let first = self.lane(lanes[0]);
            (vector, held) = (self.at.ins().splat(ty, first), SmallVec::from_elem(lanes[0], lanes.len()));
        }
        for &source in &sources[usize::from(sources.len() > 1)..] {
            let choose = |(at, wanted): (usize, &Lane)| match held.iter().position(|lane| lane == wanted) {
                _ if held[at] == *wanted => at,
                Some(position) => position,
                None if wanted.0 == source => lanes.len() + usize::from(wanted.1),
                None => at,
            };
            let picks: SmallVec<[usize; 16]> = lanes.iter().enumerate().map(choose).collect();
            let other = self.get(source);
            if let Some(shuffled) = self.shuffle(vector, other, &picks) {
                let origin =
                    |&pick: &usize| held.get(pick).copied().unwrap_or_else(|| (source, (pick - lanes.len()) as u16));
                (vector, held) = (shuffled, picks.iter().map(origin).collect());
            }
        }
        for (at, &wanted) in lanes.iter().enumerate().filter(|&(at, wanted)| held[at] != *wanted) {
            let scalar = self.lane(wanted);
            vector = self.at.ins().insertlane(vector, scalar, at as u8);
        }
        vector
    }
}
