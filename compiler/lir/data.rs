//! The contents of globals, as recipes that run only when the object is written.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use super::Symbol;

/// This many bytes stay in the cache between being made and being written.
const PIECE_BYTES: usize = 1 << 18;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Data {
    pub bytes: u64,
    pub align: u64,
    pub constant: bool,
    pub recipe: Recipe,
    pub pointers: Vec<Pointer>,
}

/// Bytes in the target's order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Recipe {
    Zeros,
    Splat(Vec<u8>),
    Bytes(Arc<Vec<u8>>),
    /// Hex digits in the source, with each group of `reversed` bytes turned round.
    Hex {
        digits: Range<usize>,
        reversed: usize,
    },
    /// Cells of another recipe in new places, with zeros between them.
    Rearranged {
        source: Arc<Data>,
        cell: usize,
        moves: Vec<Move>,
    },
}

/// A box of cells to copy. Positions and strides are in bytes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Move {
    pub from: i64,
    pub to: i64,
    /// Outermost first.
    pub axes: Vec<Stride>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Stride {
    pub count: i64,
    pub from: i64,
    pub to: i64,
}

/// An address that the linker writes at byte `at`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pointer {
    pub at: u64,
    pub target: Symbol,
    pub addend: i64,
}

impl Data {
    pub fn constant(bytes: u64, align: u64, recipe: Recipe) -> Self {
        Self { bytes, align, constant: true, recipe, pointers: Vec::new() }
    }

    /// Whether every byte is zero. `source` is the text that hex digits lie in.
    pub fn is_zero(&self, source: &[u8]) -> bool {
        self.pointers.is_empty()
            && match &self.recipe {
                Recipe::Zeros => true,
                Recipe::Splat(bytes) => bytes.iter().all(|&byte| byte == 0),
                Recipe::Bytes(bytes) => bytes.iter().all(|&byte| byte == 0),
                Recipe::Hex { digits, .. } => source[digits.clone()].iter().all(|&digit| digit == b'0'),
                Recipe::Rearranged { source: inner, .. } => inner.is_zero(source),
            }
    }

    /// Hands the bytes to `take` in order, in short pieces if the recipe can make part of them.
    pub fn each_piece<E>(&self, source: &[u8], mut take: impl FnMut(&[u8]) -> Result<(), E>) -> Result<(), E> {
        let length = self.bytes as usize;
        let step = match &self.recipe {
            Recipe::Splat(one) => PIECE_BYTES.next_multiple_of(one.len().max(1)),
            Recipe::Hex { reversed, .. } => PIECE_BYTES.next_multiple_of(*reversed),
            Recipe::Rearranged { source: inner, cell, moves } if let Some(slab) = slab_bytes(moves, *cell) => {
                let (from, first) = inner.contents_for(moves, *cell, source);
                let (step, mut piece) = (PIECE_BYTES.next_multiple_of(slab as usize), Vec::new());
                return (0..length).step_by(step).try_for_each(|start| {
                    piece.clear();
                    piece.resize(step.min(length - start), 0);
                    let own = moves.iter().filter_map(|it| it.within(start as i64..(start + step) as i64, slab));
                    own.for_each(|it| it.copy(&from, first, &mut piece, *cell));
                    take(&piece)
                });
            }
            _ => return take(&self.contents(source)),
        };
        (0..length)
            .step_by(step)
            .try_for_each(|start| take(&self.piece(start, length.min(start + step)).contents(source)))
    }

    /// Whole elements of a splat, or of hex digits.
    fn piece(&self, start: usize, end: usize) -> Self {
        let mut recipe = self.recipe.clone();
        if let Recipe::Hex { digits, .. } = &mut recipe {
            *digits = digits.start + 2 * start..digits.start + 2 * end;
        }
        Self::constant((end - start) as u64, 1, recipe)
    }

    /// Contents that hold all the cells that `moves` read, and the place where they start.
    fn contents_for(&self, moves: &[Move], cell: usize, source: &[u8]) -> (Cow<'_, [u8]>, i64) {
        let group = match &self.recipe {
            Recipe::Splat(one) => one.len().max(1),
            Recipe::Hex { reversed, .. } => *reversed,
            _ => return (self.contents(source), 0),
        };
        let (mut low, mut high) = (self.bytes as i64, 0);
        for Move { from, axes, .. } in moves.iter().filter(|it| it.axes.iter().all(|axis| axis.count > 0)) {
            let spans = axes.iter().map(|axis| (axis.count - 1) * axis.from);
            low = low.min(from + spans.clone().map(|span| span.min(0)).sum::<i64>());
            high = high.max(from + spans.map(|span| span.max(0)).sum::<i64>() + cell as i64);
        }
        let (start, end) = (low.min(high) as usize / group * group, (high as usize).next_multiple_of(group));
        (self.piece(start, end).contents(source).into_owned().into(), start as i64)
    }

    pub fn contents(&self, source: &[u8]) -> Cow<'_, [u8]> {
        let length = self.bytes as usize;
        Cow::Owned(match &self.recipe {
            Recipe::Zeros => vec![0; length],
            Recipe::Splat(one) => one.repeat(length / one.len().max(1)),
            Recipe::Bytes(bytes) => return Cow::Borrowed(bytes),
            Recipe::Hex { digits, reversed } => {
                let mut bytes = vec![0; length];
                faster_hex::hex_decode_unchecked(&source[digits.clone()], &mut bytes);
                if *reversed > 1 {
                    bytes.chunks_mut(*reversed).for_each(<[u8]>::reverse);
                }
                bytes
            }
            Recipe::Rearranged { source: inner, cell, moves } => {
                let ((from, start), mut to) = (inner.contents_for(moves, *cell, source), vec![0; length]);
                moves.iter().for_each(|it| it.copy(&from, start, &mut to, *cell));
                to
            }
        })
    }
}

/// The longest stride in the new bytes, if it cuts them into slabs that each move fills one at a time.
fn slab_bytes(moves: &[Move], cell: usize) -> Option<i64> {
    let strides = moves.iter().flat_map(|it| &it.axes).filter(|axis| axis.count > 1).map(|axis| axis.to);
    let slab = strides.clone().max().filter(|_| strides.clone().all(|stride| stride > 0))?;
    let fits = |it: &Move| {
        let inner = it.axes.iter().enumerate().filter(|&(number, _)| Some(number) != it.across(slab));
        it.to % slab + inner.map(|(_, axis)| (axis.count - 1).max(0) * axis.to).sum::<i64>() + cell as i64 <= slab
    };
    // Each piece looks at all moves.
    Some(slab).filter(|_| moves.len() <= 64 && moves.iter().all(fits))
}

impl Move {
    /// The axis that leads from one slab to the next.
    fn across(&self, slab: i64) -> Option<usize> {
        self.axes.iter().position(|axis| axis.to == slab && axis.count > 1)
    }

    /// The part that writes `bytes`, which are whole slabs, with positions from their start.
    fn within(&self, bytes: Range<i64>, slab: i64) -> Option<Self> {
        let mut part = Self { to: self.to - bytes.start, ..self.clone() };
        let Some(axis) = self.across(slab).map(|number| &mut part.axes[number]) else {
            return bytes.contains(&self.to).then_some(part);
        };
        let [first, end] = [bytes.start, bytes.end].map(|at| (at / slab - self.to / slab).clamp(0, axis.count));
        axis.count = end - first;
        part.from += first * axis.from;
        part.to += first * slab;
        (first < end).then_some(part)
    }

    /// `from` holds the old bytes from `start` on.
    fn copy(&self, from: &[u8], start: i64, to: &mut [u8], cell: usize) {
        // A size known at compile time makes each copy one instruction.
        let copy = match cell {
            1 => copy_box::<1>,
            2 => copy_box::<2>,
            4 => copy_box::<4>,
            _ => copy_box::<0>,
        };
        copy(from, self.from - start, to, self.to, &self.axes, cell);
    }
}

fn copy_box<const CELL: usize>(from: &[u8], read: i64, to: &mut [u8], write: i64, axes: &[Stride], cell: usize) {
    let cell = if CELL == 0 { cell } else { CELL };
    let (axis, inner) = axes.split_first().unwrap_or((&Stride { count: 1, from: 0, to: 0 }, &[]));
    let positions = (0..axis.count).map(|step| (read + step * axis.from, write + step * axis.to));
    let mut copy = |(read, write): (i64, i64), bytes| {
        to[write as usize..][..bytes].copy_from_slice(&from[read as usize..][..bytes])
    };
    if !inner.is_empty() {
        positions.for_each(|(read, write)| copy_box::<CELL>(from, read, to, write, inner, cell));
    } else if axis.count > 0 && [axis.from, axis.to] == [cell as i64; 2] {
        copy((read, write), axis.count as usize * cell);
    } else {
        positions.for_each(|position| copy(position, cell));
    }
}

impl Hash for Recipe {
    fn hash<H: Hasher>(&self, state: &mut H) {
        /// Of a long array, this many bytes at most are looked at. Constants are hashed wherever they are named.
        const SAMPLES: usize = 4096;
        match self {
            Self::Zeros => {}
            Self::Splat(bytes) => bytes.hash(state),
            Self::Bytes(bytes) if bytes.len() <= 16 * SAMPLES => bytes.hash(state),
            Self::Bytes(bytes) => bytes.iter().step_by((bytes.len() / SAMPLES) | 1).for_each(|byte| byte.hash(state)),
            Self::Hex { digits, .. } => digits.hash(state),
            Self::Rearranged { source, moves, .. } => (source, moves).hash(state),
        }
    }
}

impl Symbol {
    /// A C string.
    pub fn text(text: &[u8]) -> Self {
        let bytes = [text, &[0]].concat();
        Self::Constant(Arc::new(Data::constant(bytes.len() as u64, 1, Recipe::Bytes(Arc::new(bytes)))))
    }
}

#[cfg(test)]
mod tests {
    use super::{Arc, Data, Move, Recipe, Stride};

    #[test]
    fn the_pieces_of_packed_weights_make_the_whole() {
        let mut random = fastrand::Rng::with_seed(1);
        let (rows, columns) = (700, 16 * 30 + 5);
        let bytes: Vec<_> =
            std::iter::repeat_with(|| random.u8(..)).take(4 * rows as usize * columns as usize).collect();
        let source = Arc::new(Data::constant(bytes.len() as u64, 4, Recipe::Bytes(Arc::new(bytes))));
        let panel =
            |width| vec![Stride { count: rows, from: 4 * columns, to: 64 }, Stride { count: width, from: 4, to: 4 }];
        let whole =
            Move { from: 0, to: 0, axes: [vec![Stride { count: 30, from: 64, to: 64 * rows }], panel(16)].concat() };
        let rest = Move { from: 30 * 64, to: 30 * 64 * rows, axes: panel(5) };
        let packed =
            Data::constant(31 * 64 * rows as u64, 64, Recipe::Rearranged { source, cell: 4, moves: vec![whole, rest] });
        let mut pieces = Vec::new();
        packed
            .each_piece(&[], |piece| {
                pieces.push(piece.to_vec());
                Ok::<_, ()>(())
            })
            .unwrap();
        assert!(pieces.len() > 4 && pieces.concat() == *packed.contents(&[]));
    }
}
