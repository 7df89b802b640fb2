//! Any arrangement of the bytes of some registers.
//!
//! Most instructions move lanes only within each *chunk* of 128 bits, and a few move whole chunks.

use regalloc2::VReg;
use smallvec::SmallVec;

use super::Selector;
use super::constants::Constant;
use crate::codegen::wide::instructions::{Arg, Width};
use crate::codegen::wide::opcodes::{
    BLEND, BLEND_DWORDS, EXTRACT_128, EXTRACT_256, INSERT_128, INSERT_256, Opcode, PERMUTE_DWORDS, PERMUTE_TWO_DWORDS,
    PERMUTE_TWO_WORDS, PERMUTE_WORDS, SHUFFLE_128, SHUFFLE_BYTES, SHUFFLE_DWORDS, UNPACK_HIGH, UNPACK_LOW,
};

pub(super) const CHUNK_BYTES: u32 = 16;
const CHUNK: usize = CHUNK_BYTES as usize;

/// A byte of a register or, in `units`, a larger piece of it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Byte {
    source: VReg,
    at: u8,
}

/// For each byte of a result, where it comes from. With `None` it may be anything.
pub(super) type Picks = Vec<Option<Byte>>;

impl Byte {
    pub fn run(source: VReg, first: u32, count: u32) -> impl Iterator<Item = Option<Self>> {
        (first..first + count).map(move |at| Some(Self { source, at: at as u8 }))
    }
}

/// The picks that are given, each with its position.
fn given(picks: &[Option<Byte>]) -> impl Iterator<Item = (usize, Byte)> + Clone {
    picks.iter().enumerate().filter_map(|(position, &pick)| Some((position, pick?)))
}

fn sources(picks: &[Option<Byte>]) -> SmallVec<[VReg; 4]> {
    let mut sources = SmallVec::new();
    let mut last = None;
    for (_, pick) in given(picks) {
        if last.replace(pick.source) != Some(pick.source) && !sources.contains(&pick.source) {
            sources.push(pick.source);
        }
    }
    sources
}

/// The same picks in aligned units of `size` bytes, if they keep those together.
fn units(picks: &[Option<Byte>], size: usize) -> Option<Picks> {
    let unit = |bytes: &[Option<Byte>]| {
        let Some((_, first)) = given(bytes).next() else { return Some(None) };
        let start = usize::from(first.at) / size * size;
        let is_whole =
            given(bytes).all(|(offset, pick)| pick.source == first.source && usize::from(pick.at) == start + offset);
        is_whole.then_some(Some(Byte { at: (start / size) as u8, ..first }))
    };
    picks.chunks(size).map(unit).collect()
}

/// What each chunk does with its own `count` units, if all do the same.
fn common_pattern(units: &[Option<Byte>], count: usize) -> Option<Picks> {
    let mut pattern = vec![None; count];
    for (position, pick) in given(units) {
        let within = Byte { at: pick.at % count as u8, ..pick };
        if usize::from(pick.at) / count != position / count
            || *pattern[position % count].get_or_insert(within) != within
        {
            return None;
        }
    }
    Some(pattern)
}

/// The two sources and the immediate of an instruction that takes the first half of its units from one source.
fn by_halves(pattern: &[Option<Byte>]) -> Option<([VReg; 2], u8)> {
    let any = sources(pattern)[0];
    let (low, high) = pattern.split_at(pattern.len() / 2);
    let [low, high] = [low, high].map(sources);
    let bits = pattern.len().ilog2() as usize;
    let immediate = given(pattern).fold(0, |immediate, (position, pick)| immediate | pick.at << (bits * position));
    (low.len() <= 1 && high.len() <= 1)
        .then(|| ([&low, &high].map(|half| half.first().copied().unwrap_or(any)), immediate))
}

/// The picks for which `is_kept` holds.
fn only(picks: &[Option<Byte>], is_kept: impl Fn(usize, Byte) -> bool) -> Picks {
    picks.iter().enumerate().map(|(position, pick)| pick.filter(|&pick| is_kept(position, pick))).collect()
}

impl Selector<'_> {
    pub(super) fn shuffle(&mut self, mut picks: Picks) -> VReg {
        let extent =
            given(&picks).map(|(position, pick)| position.max(pick.at.into()) + 1).max().expect("a byte is picked");
        let width = Width::holding(extent as u32);
        picks.resize(width.bytes() as usize, None);
        let sources = sources(&picks);
        if sources.len() == 1 && given(&picks).all(|(position, pick)| position == usize::from(pick.at)) {
            return sources[0];
        }
        if let Some(&known) = self.shuffles.get(&picks) {
            return known;
        }
        let result = match sources[..] {
            [_] | [_, _] => {
                self.in_one_step(&picks, width).unwrap_or_else(|| self.in_several_steps(&picks, &sources, width))
            }
            _ => self.transposing(&picks).unwrap_or_else(|| self.half_of_the_sources_each(&picks, &sources)),
        };
        self.shuffles.insert(picks, result);
        result
    }

    /// Where each run of bytes comes from a source of its own, the others that a transposition needs come along for
    /// free: two registers get half of the runs each, at twice the length. Its other rows then find those made.
    fn transposing(&mut self, picks: &[Option<Byte>]) -> Option<VReg> {
        let (size, runs) = [16, 8, 4, 2, 1].into_iter().find_map(|size| Some((size, units(picks, size)?)))?;
        if given(&runs).count() != sources(&runs).len() {
            return None;
        }
        // Runs are exchanged within a chunk until they fill one.
        let group = if size < CHUNK { CHUNK / size } else { runs.len() };
        let target = |position: usize| (position / group * group + position % (group / 2) * 2) * size;
        let mut result = vec![None; picks.len()];
        for half in [0, 1] {
            let own = given(&runs).filter(|(position, _)| position % group / (group / 2) == half);
            let mut doubled = vec![None; picks.len()];
            for (position, run) in own.clone() {
                let bytes = Byte::run(run.source, u32::from(run.at & !1) * size as u32, 2 * size as u32);
                doubled.splice(target(position)..target(position) + 2 * size, bytes);
            }
            if given(&doubled).next().is_none() {
                continue;
            }
            let doubled = self.shuffle(doubled);
            for (position, run) in own {
                let start = target(position) + usize::from(run.at & 1) * size;
                let bytes = Byte::run(doubled, start as u32, size as u32);
                result.splice(position * size..(position + 1) * size, bytes);
            }
        }
        Some(self.shuffle(result))
    }

    fn half_of_the_sources_each(&mut self, picks: &[Option<Byte>], sources: &[VReg]) -> VReg {
        let first_half = &sources[..sources.len().div_ceil(2)];
        let mut result = picks.to_vec();
        for is_first in [true, false] {
            let own = only(picks, |_, pick| first_half.contains(&pick.source) == is_first);
            if self::sources(&own).len() > 1 {
                let source = self.shuffle(own.clone());
                given(&own).for_each(|(position, _)| result[position] = Some(Byte { source, at: position as u8 }));
            }
        }
        self.shuffle(result)
    }

    /// For one or two sources.
    fn in_one_step(&mut self, picks: &[Option<Byte>], width: Width) -> Option<VReg> {
        if let Some(result) = self.moving_halves(picks, width) {
            return Some(result);
        }
        let sources = sources(picks);
        if given(picks).all(|(position, pick)| position == usize::from(pick.at)) {
            return Some(self.blend_bytes(picks, [sources[0], sources[1]], width));
        }
        if let Some(result) = units(picks, CHUNK).and_then(|chunks| self.moving_chunks(&chunks, width)) {
            return Some(result);
        }
        let dwords = units(picks, 4);
        if let Some(result) = dwords.as_ref().and_then(|dwords| self.within_chunks(&common_pattern(dwords, 4)?, width))
        {
            return Some(result);
        }
        let stays_in_chunks = given(picks).all(|(position, pick)| position / CHUNK == usize::from(pick.at) / CHUNK);
        match dwords {
            _ if sources.len() == 1 && stays_in_chunks => {
                let numbers = Constant::lanes(picks.iter().map(|pick| pick.map_or(0, |pick| pick.at % 16).into()), 1);
                let args = [Arg::Read(sources[0], width), self.constant_operand(numbers, 1)];
                Some(self.vector(SHUFFLE_BYTES, width, &args))
            }
            Some(dwords) => self.permute([PERMUTE_DWORDS, PERMUTE_TWO_DWORDS], &dwords, width),
            None => self.permute([PERMUTE_WORDS, PERMUTE_TWO_WORDS], &units(picks, 2)?, width),
        }
    }

    /// An extraction of the lower part of the result, or an insertion of its upper half.
    fn moving_halves(&mut self, picks: &[Option<Byte>], width: Width) -> Option<VReg> {
        let last = given(picks).last()?.0;
        let part = Width::holding(last as u32 + 1);
        if part < width {
            let [Some(only)] = units(&picks[..part.bytes() as usize], part.bytes() as usize)?[..] else { return None };
            let code = self.code(if part == Width::Xmm { EXTRACT_128 } else { EXTRACT_256 }, width);
            return Some(self.compute(code, part, &[Arg::Read(only.source, width), Arg::byte(only.at)]));
        }
        let half = Width::holding(width.bytes() / 2);
        let [low, Some(high @ Byte { at: 0, .. })] = units(picks, half.bytes() as usize)?[..] else { return None };
        let low = Some(low.unwrap_or(high)).filter(|low| low.at == 0)?;
        let opcode = if half == Width::Xmm { INSERT_128 } else { INSERT_256 };
        Some(self.vector(opcode, width, &[Arg::Read(low.source, width), Arg::Read(high.source, half), Arg::byte(1)]))
    }

    fn moving_chunks(&mut self, chunks: &[Option<Byte>], width: Width) -> Option<VReg> {
        let ([a, b], mut immediate) = by_halves(chunks)?;
        if !self.has_avx512 {
            // `vperm2f128` has a nibble for each half, and counts the chunks of both sources.
            immediate = immediate & 1 | (2 + (immediate >> 1)) << 4;
        }
        Some(self.vector(SHUFFLE_128, width, &[Arg::Read(a, width), Arg::Read(b, width), Arg::byte(immediate)]))
    }

    /// `pattern` is of four dwords.
    fn within_chunks(&mut self, pattern: &[Option<Byte>], width: Width) -> Option<VReg> {
        if let Some(([a, b], immediate)) = by_halves(pattern) {
            return Some(self.vector(
                SHUFFLE_DWORDS,
                width,
                &[Arg::Read(a, width), Arg::Read(b, width), Arg::byte(immediate)],
            ));
        }
        let ([a, b], _) = by_halves(&[pattern[0], pattern[2], pattern[1], pattern[3]])?;
        let takes_turns_from =
            |first| given(pattern).all(|(position, pick)| usize::from(pick.at) == first + position / 2);
        let (opcode, _) =
            [(UNPACK_LOW, 0), (UNPACK_HIGH, 2)].into_iter().find(|&(_, first)| takes_turns_from(first))?;
        Some(self.binary(opcode, width, a, b))
    }

    /// By a vector of numbers, with the opcodes for one source and for two.
    fn permute(&mut self, opcodes: [Opcode; 2], units: &[Option<Byte>], width: Width) -> Option<VReg> {
        let sources = sources(units);
        let opcode = Some(opcodes[sources.len() - 1]).filter(|opcode| opcode.exists(self.has_avx512))?;
        let number = |pick: Byte| usize::from(pick.at) + if pick.source == sources[0] { 0 } else { units.len() };
        let numbers = units.iter().map(|pick| pick.map_or(0, number) as u128);
        let numbers = self.load_constant(Constant::lanes(numbers, width.bytes() / units.len() as u32));
        Some(match sources[..] {
            [first, second] => self.update(
                self.code(opcode, width),
                first,
                width,
                &[Arg::Read(numbers, width), Arg::Read(second, width)],
            ),
            _ => self.binary(opcode, width, numbers, sources[0]),
        })
    }

    /// Each byte stays in its place.
    fn blend_bytes(&mut self, picks: &[Option<Byte>], [first, second]: [VReg; 2], width: Width) -> VReg {
        let from_second = |units: &[Option<Byte>]| {
            given(units)
                .filter(|(_, pick)| pick.source == second)
                .fold(0u64, |bits, (position, _)| bits | 1 << position)
        };
        let (opcode, choice) = match units(picks, 4) {
            _ if self.has_avx512 => (BLEND[0], Arg::Mask(self.load_constant(Constant::Mask(from_second(picks))))),
            Some(dwords) => (BLEND_DWORDS, Arg::byte(from_second(&dwords) as u8)),
            None => {
                let bytes =
                    (0..picks.len()).map(|position| u128::from(from_second(picks) >> position & 1).wrapping_neg());
                (BLEND[0], Arg::Read(self.load_constant(Constant::lanes(bytes, 1)), width))
            }
        };
        self.vector(opcode, width, &[Arg::Read(first, width), Arg::Read(second, width), choice])
    }

    fn in_several_steps(&mut self, picks: &[Option<Byte>], sources: &[VReg], width: Width) -> VReg {
        if let [source] = *sources {
            return self.packing_dwords(picks).unwrap_or_else(|| self.chunk_by_chunk(picks, source, width));
        }
        let placed = [sources[0], sources[1]].map(|source| self.shuffle(only(picks, |_, pick| pick.source == source)));
        let in_place = |(position, pick): (usize, &Option<Byte>)| {
            pick.map(|pick| Byte { source: placed[usize::from(pick.source == sources[1])], at: position as u8 })
        };
        self.shuffle(picks.iter().enumerate().map(in_place).collect())
    }

    /// If each dword of the result comes from one chunk, and no chunk gives over four, they are made there and then
    /// moved. A conversion to narrower lanes is like that.
    fn packing_dwords(&mut self, picks: &[Option<Byte>]) -> Option<VReg> {
        let mut packed = vec![None; picks.len()];
        let mut filled = [0; 4];
        let mut starts = Vec::new();
        for dword in picks.chunks(4) {
            let chunks = given(dword).map(|(_, pick)| usize::from(pick.at) / CHUNK);
            let Some(chunk) = chunks.clone().min() else {
                starts.push(None);
                continue;
            };
            if chunks.max() != Some(chunk) || filled[chunk] == CHUNK {
                return None;
            }
            let start = chunk * CHUNK + filled[chunk];
            packed[start..start + 4].copy_from_slice(dword);
            filled[chunk] += 4;
            starts.push(Some(start as u32));
        }
        let packed = self.shuffle(packed);
        let dword = |start: Option<u32>| Byte::run(packed, start.unwrap_or(0), 4).map(move |byte| start.and(byte));
        Some(self.shuffle(starts.into_iter().flat_map(dword).collect()))
    }

    /// Any bytes of one source: its chunks are rotated past those of the result, which take what they need.
    fn chunk_by_chunk(&mut self, picks: &[Option<Byte>], source: VReg, width: Width) -> VReg {
        let bytes = width.bytes() as usize;
        let mut result = vec![None; bytes];
        for turn in (0..bytes).step_by(CHUNK) {
            let own = only(picks, |position, pick| (position + turn) % bytes / CHUNK == usize::from(pick.at) / CHUNK);
            if given(&own).next().is_none() {
                continue;
            }
            let rotated =
                self.shuffle((0..bytes).map(|at| Some(Byte { source, at: ((at + turn) % bytes) as u8 })).collect());
            let within =
                |pick: Byte| Byte { source: rotated, at: ((usize::from(pick.at) + bytes - turn) % bytes) as u8 };
            let source = self.shuffle(own.iter().map(|pick| pick.map(within)).collect());
            given(&own).for_each(|(position, _)| result[position] = Some(Byte { source, at: position as u8 }));
        }
        self.shuffle(result)
    }
}
