//! Builds a register from the lanes of others and from scalars.

use cranelift_codegen::ir::{self as clif, InstBuilder, types};
use smallvec::SmallVec;

use super::Emitter;
use crate::lir::{Lane, Value};

/// For each byte of a shuffle's result, which of the 32 bytes of its operands it is.
type Bytes = [u8; 16];

impl Emitter<'_> {
    pub(super) fn lane(&mut self, (value, lane): Lane) -> clif::Value {
        let source = self.get(value);
        if self.values.ty(value).is_vector() { self.at.ins().extractlane(source, lane as u8) } else { source }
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

    /// `picks` count through the lanes of `a`, and then those of `b`.
    fn shuffle(&mut self, a: clif::Value, b: clif::Value, picks: &[usize]) -> Option<clif::Value> {
        if picks.iter().copied().eq(0..picks.len()) {
            return Some(a);
        }
        let (ty, width) = (self.type_of(a), 16 / picks.len());
        let bytes: Bytes = std::array::from_fn(|at| (picks[at / width] * width + at % width) as u8);
        let a = self.reinterpret(a, types::I8X16);
        let b = if bytes.iter().all(|&byte| byte < 16) { a } else { self.reinterpret(b, types::I8X16) };
        let shuffled = if self.machine.target.has_shuffles || is_one_sse2_instruction(&bytes) {
            self.shuffle_bytes(a, b, bytes)
        } else if moves_words(&bytes) {
            let [from_a, from_b] = [a, b].map(|source| self.shuffle_bytes(source, source, bytes.map(|byte| byte % 16)));
            let is_from_a = self.vector_constant(types::I8X16, |at| if bytes[at] < 16 { 0xff } else { 0 });
            self.select(is_from_a, from_a, from_b)
        } else {
            return None;
        };
        Some(self.reinterpret(shuffled, ty))
    }

    fn shuffle_bytes(&mut self, a: clif::Value, b: clif::Value, bytes: Bytes) -> clif::Value {
        let mask = self.at.func.dfg.immediates.push(bytes[..].into());
        self.at.ins().shuffle(a, b, mask)
    }
}

/// Whether bytes stay together in aligned fours.
fn moves_words(bytes: &Bytes) -> bool {
    bytes.chunks(4).all(|word| word[0] % 4 == 0 && word.iter().copied().eq(word[0]..word[0] + 4))
}

/// For any other shuffle Cranelift calls a routine that libc lacks.
fn is_one_sse2_instruction(bytes: &Bytes) -> bool {
    let halves_have_one_source = bytes.chunks(8).all(|half| half[0] / 16 == half[4] / 16);
    let interleaves = |width: u8, start: u8| {
        (0..16).all(|at| bytes[usize::from(at)] == start + at / width % 2 * 16 + at / width / 2 * width + at % width)
    };
    moves_words(bytes) && halves_have_one_source
        || [1, 2, 4].iter().any(|&width| interleaves(width, 0) || interleaves(width, 8))
}
