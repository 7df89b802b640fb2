//! Shuffles of whole registers, in forms for which there is one instruction.
//!
//! Cranelift 0.135 never splits a shuffle into several instructions. It does any other with a table of bytes, which
//! it loads each time.

use cranelift_codegen::ir::{self as clif, InstBuilder, types};
use smallvec::SmallVec;

use super::Emitter;
use crate::lir::{Lane, Value};
use crate::target::Isa;

/// For each byte of a shuffle's result, which of the 32 bytes of its operands it is.
pub(super) type Bytes = [u8; 16];

/// Two 32-bit lanes of one register, by their numbers.
struct Pair {
    register: clif::Value,
    first: usize,
    second: usize,
}

impl Emitter<'_> {
    /// A few instructions for lanes that all come from vectors, where shuffling in one vector after
    /// the other would take tables.
    pub(super) fn permute(&mut self, ty: clif::Type, lanes: &[Lane]) -> Option<clif::Value> {
        if lanes.len() < 4 || lanes.iter().any(|&(source, _)| !self.values.ty(source).is_vector()) {
            return None;
        }
        let (_, first_lane) = lanes[0];
        let shuffled = if lanes.iter().all(|&(_, lane)| lane == first_lane) {
            self.column(lanes, 16 / lanes.len())
        } else if lanes.len() == 4 && self.machine.target.isa == Isa::X86_64 && !self.is_one_step(lanes) {
            let low = self.pair(lanes[0], lanes[1]);
            let high = self.pair(lanes[2], lanes[3]);
            let picks = [low.first, low.second, 4 + high.first, 4 + high.second];
            self.shuffle_bytes(low.register, high.register, bytes_of(&picks))
        } else {
            return None;
        };
        Some(self.reinterpret(shuffled, ty))
    }

    /// A register that has the same lane of each source side by side, as a run. The run's number is that of the
    /// lane, modulo the number of runs that fit. The columns of a transpose share most of the steps.
    fn column(&mut self, lanes: &[Lane], lane_bytes: usize) -> clif::Value {
        let (first_source, lane) = lanes[0];
        if lanes.len() == 1 {
            return self.as_bytes(first_source);
        }
        let (left, right) = lanes.split_at(lanes.len() / 2);
        let width = left.len() * lane_bytes;
        let [left, right] = [left, right].map(|half| self.column(half, lane_bytes));
        // With both halves made now, the operands need no registers later. An unused one costs nothing.
        let [low, high] =
            [false, true].map(|is_high| self.shuffle_bytes(left, right, interleaving(width as u8, is_high)));
        if usize::from(lane) * width % 16 >= 8 { high } else { low }
    }

    fn pair(&mut self, (a, first): Lane, (b, second): Lane) -> Pair {
        let [a, b] = [a, b].map(|source| self.as_bytes(source));
        let [first, second] = [first, second].map(usize::from);
        if a == b {
            return Pair { register: a, first, second };
        }
        let register = self.shuffle_bytes(a, b, bytes_of(&[first, first, 4 + second, 4 + second]));
        Pair { register, first: 0, second: 2 }
    }

    /// Whether x86-64 interleaves, slides or blends two registers into these four lanes.
    fn is_one_step(&self, lanes: &[Lane]) -> bool {
        let (first, _) = lanes[0];
        let mut others = lanes.iter().map(|&(source, _)| source).filter(|&source| source != first);
        let second = others.next();
        let picks: SmallVec<[_; 4]> =
            lanes.iter().map(|&(source, lane)| usize::from(lane) + if source == first { 0 } else { 4 }).collect();
        let slides = picks.iter().copied().eq(picks[0]..picks[0] + 4);
        let blends = picks.iter().map(|pick| pick % 4).eq(0..4);
        others.all(|source| Some(source) == second)
            && (is_one_sse2_instruction(&bytes_of(&picks))
                || slides && self.machine.target.has_shuffles
                || blends && self.machine.has_blends())
    }

    /// `picks` count through the lanes of `a`, and then those of `b`.
    pub(super) fn shuffle(&mut self, a: clif::Value, b: clif::Value, picks: &[usize]) -> Option<clif::Value> {
        if picks.iter().copied().eq(0..picks.len()) {
            return Some(a);
        }
        let ty = self.type_of(a);
        let mut bytes = bytes_of(picks);
        let a = self.reinterpret(a, types::I8X16);
        let b = if bytes.iter().all(|&byte| byte < 16) { a } else { self.reinterpret(b, types::I8X16) };
        if a == b {
            bytes = self.with_both_operands(bytes.map(|byte| byte % 16));
        }
        let is_possible = self.machine.target.has_shuffles || is_one_sse2_instruction(&bytes);
        let shuffled = if is_possible {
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

    /// Cranelift 0.135 matches some shuffles of one register only as shuffles of it with itself.
    fn with_both_operands(&self, bytes: Bytes) -> Bytes {
        let is_x86 = self.machine.target.isa == Isa::X86_64;
        if is_x86 && moves_words(&bytes) {
            return bytes;
        }
        let zips = [1, 2, 4].into_iter().flat_map(|width| [false, true].map(|is_high| interleaving(width, is_high)));
        let unzips = [1, 2, 4].into_iter().flat_map(|width| [0, width].map(|start| every_other(width, start)));
        let rotation = std::array::from_fn(|at| bytes[0] + at as u8);
        let mut known = zips.chain(unzips.filter(|_| !is_x86)).chain([rotation]);
        known.find(|known| known.map(|byte| byte % 16) == bytes).unwrap_or(bytes)
    }

    fn as_bytes(&mut self, source: Value) -> clif::Value {
        let register = self.get(source);
        self.shared(Step::AsBytes(register), |emitter| emitter.reinterpret(register, types::I8X16))
    }

    fn shuffle_bytes(&mut self, a: clif::Value, b: clif::Value, bytes: Bytes) -> clif::Value {
        self.shared(Step::Shuffle(a, b, bytes), |emitter| {
            let mask = emitter.at.func.dfg.immediates.push(bytes[..].into());
            emitter.at.ins().shuffle(a, b, mask)
        })
    }

    fn shared(&mut self, step: Step, make: impl FnOnce(&mut Self) -> clif::Value) -> clif::Value {
        let key = (self.current_block(), step);
        self.steps.get(&key).copied().unwrap_or_else(|| {
            let value = make(self);
            self.steps.insert(key, value);
            value
        })
    }
}

/// Part of a shuffle, which others in the same block may need too.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Step {
    AsBytes(clif::Value),
    Shuffle(clif::Value, clif::Value, Bytes),
}

fn bytes_of(picks: &[usize]) -> Bytes {
    let width = 16 / picks.len();
    std::array::from_fn(|at| (picks[at / width] * width + at % width) as u8)
}

/// Runs of `width` bytes from one half of each operand in turn.
fn interleaving(width: u8, is_high: bool) -> Bytes {
    let start = if is_high { 8 } else { 0 };
    std::array::from_fn(|at| at as u8).map(|at| start + at / width % 2 * 16 + at / width / 2 * width + at % width)
}

/// Every other run of `width` bytes, through both operands.
fn every_other(width: u8, start: u8) -> Bytes {
    std::array::from_fn(|at| at as u8).map(|at| start + at / width * 2 * width + at % width)
}

/// Whether bytes stay together in aligned fours.
fn moves_words(bytes: &Bytes) -> bool {
    bytes.chunks(4).all(|word| word[0] % 4 == 0 && word.iter().copied().eq(word[0]..word[0] + 4))
}

/// Without SSSE3, Cranelift 0.135 makes any other shuffle a call of `__cranelift_x86_pshufb`, which libc lacks.
fn is_one_sse2_instruction(bytes: &Bytes) -> bool {
    let halves_have_one_source = bytes.chunks(8).all(|half| half[0] / 16 == half[4] / 16);
    let interleaves = |width| [false, true].iter().any(|&is_high| *bytes == interleaving(width, is_high));
    moves_words(bytes) && halves_have_one_source || [1, 2, 4].into_iter().any(interleaves)
}
