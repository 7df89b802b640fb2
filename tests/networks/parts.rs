//! Padding, concatenation, slices and reshapes.

use crate::network::{Network, Size, Tensor, cells, fixed, join, listed, type_of};

/// Offsets, sizes and strides.
pub type Slice = [Vec<Size>; 3];

impl Network {
    pub fn padded(&mut self, source: &Tensor, low: &[i64], high: &[i64], filler: f32) -> Tensor {
        let size = |dim: usize| Size { value: low[dim] + source.shape[dim].value + high[dim], ..source.shape[dim] };
        let (shape, filler): (Vec<_>, _) = ((0..source.rank()).map(size).collect(), self.number(filler, "f32"));
        let name = self.op(format!("tensor.pad {} low[{}] high[{}] {{", source.name, join(low), join(high)));
        let counters = join(shape.iter().map(|_| format!("{}: index", self.name())));
        self.line(format!("^bb0({counters}):"));
        self.line(format!("tensor.yield {filler} : f32"));
        self.line(format!("}} : {} to {}", source.ty(), type_of(&shape, "f32")));
        Tensor { name, shape, element: "f32" }
    }

    pub fn padded_anyhow(&mut self, source: &Tensor) -> Tensor {
        let [low, high] = [(); 2].map(|()| Vec::from_iter(source.shape.iter().map(|_| self.pick(&[0, 0, 0, 1, 2]))));
        let filler = self.pick(&[0.0, -0.0, 1.5]);
        self.padded(source, &low, &high, filler)
    }

    pub fn concatenated(&mut self, source: &Tensor) -> Tensor {
        let (axis, mut parts) = (self.rng.usize(..source.rank()), vec![source.clone()]);
        let fits = |other: &Tensor| {
            other.rank() == source.rank()
                && (0..source.rank()).all(|dim| dim == axis || other.shape[dim].value == source.shape[dim].value)
        };
        for _ in 0..self.pick(&[0, 1, 1, 1, 2]) {
            let part = match self.earlier(fits).filter(|_| self.chance(70)) {
                Some(earlier) => earlier,
                None => {
                    let (mut shape, length) = (source.shape.clone(), self.rng.i64(0..5));
                    shape[axis] = self.sized(length);
                    let part = self.like(&shape);
                    self.elementwise(&part)
                }
            };
            parts.insert(self.rng.usize(..=parts.len()), part);
        }
        let sizes = |dim: usize| parts.iter().map(move |part| part.shape[dim]);
        let size = |dim| match dim == axis {
            true => Size { value: sizes(dim).map(|it| it.value).sum(), is_dynamic: sizes(dim).any(|it| it.is_dynamic) },
            false => Size { is_dynamic: sizes(dim).all(|it| it.is_dynamic), ..source.shape[dim] },
        };
        let shape: Vec<_> = (0..source.rank()).map(size).collect();
        let (names, types) = (join(parts.iter().map(|it| &it.name)), join(parts.iter().map(Tensor::ty)));
        self.tensor(format!("tensor.concat dim({axis}) {names} : ({types}) ->"), &shape, "f32")
    }

    fn slice_of(&mut self, shape: &[Size]) -> Slice {
        let mut slice = Slice::default();
        for size in shape {
            let mut entries = [0, size.value, 1];
            if size.value > 1 && self.chance(40) {
                let (offset, stride) = (self.rng.i64(0..=size.value / 2), self.pick(&[1, 1, 2]));
                let most = (size.value - offset - 1) / stride + 1;
                entries = [offset, self.pick(&[most, most, most, (most + 1) / 2, 1]), stride];
            }
            slice[0].push(if self.chance(30) { self.sized(entries[0]) } else { fixed(entries[0]) });
            slice[1].push(self.sized(entries[1]));
            slice[2].push(fixed(entries[2]));
        }
        slice
    }

    fn lists(&mut self, slice: &Slice) -> String {
        slice.each_ref().map(|list| format!("[{}]", self.mixed(list))).join(" ")
    }

    pub fn sliced(&mut self, source: &Tensor) -> Tensor {
        let slice = self.slice_of(&source.shape);
        let (lists, drops_ones) = (self.lists(&slice), self.chance(20));
        let shape: Vec<_> = slice[1].iter().copied().filter(|&size| !drops_ones || size != fixed(1)).collect();
        self.tensor(format!("tensor.extract_slice {}{lists} : {} to", source.name, source.ty()), &shape, "f32")
    }

    pub fn inserted(&mut self, part: &Tensor, whole: &Tensor, slice: &Slice) -> Tensor {
        let lists = self.lists(slice);
        let op = format!("tensor.insert_slice {} into {}{lists} : {} into", part.name, whole.name, part.ty());
        self.tensor(op, &whole.shape, "f32")
    }

    pub fn partly_overwritten(&mut self, source: &Tensor) -> Tensor {
        let slice = self.slice_of(&source.shape);
        let part = self.like(&slice[1]);
        let part = self.cast(&part, &slice[1]);
        self.inserted(&part, source, &slice)
    }

    /// With zeros around and between its cells.
    pub fn spread(&mut self, source: &Tensor, low: &[i64], high: &[i64], strides: &[i64]) -> Tensor {
        let size = |dim: usize| {
            let own = source.shape[dim];
            Size { value: low[dim] + (own.value - 1) * strides[dim] + 1 + high[dim], ..own }
        };
        let (shape, zero): (Vec<_>, _) = ((0..source.rank()).map(size).collect(), self.number(0.0, "f32"));
        let zeros = self.filled(&zero, &shape, "f32");
        let [offsets, strides] = [low, strides].map(|list| list.iter().copied().map(fixed).collect());
        self.inserted(source, &zeros, &[offsets, source.shape.clone(), strides])
    }

    pub fn spread_anyhow(&mut self, source: &Tensor) -> Option<Tensor> {
        let [low, high, strides] = [[0, 0, 0, 1], [0, 0, 0, 1], [1, 1, 1, 2]]
            .map(|choices| Vec::from_iter(source.shape.iter().map(|_| self.pick(&choices))));
        (cells(&source.shape) > 0).then(|| self.spread(source, &low, &high, &strides))
    }

    /// Joins a dimension with the next.
    pub fn collapsed(&mut self, source: &Tensor, dim: usize) -> Tensor {
        let (mut shape, pair) = (source.shape.clone(), &source.shape[dim..dim + 2]);
        shape.splice(dim..dim + 2, [Size { value: cells(pair), is_dynamic: pair.iter().any(|it| it.is_dynamic) }]);
        let groups = groups(shape.len(), dim);
        self.tensor(format!("tensor.collapse_shape {} {groups} : {} into", source.name, source.ty()), &shape, "f32")
    }

    /// Splits a dimension into one of the size `outer`, and another.
    pub fn expanded(&mut self, source: &Tensor, dim: usize, outer: i64) -> Tensor {
        let (mut shape, size) = (source.shape.clone(), source.shape[dim]);
        let mut pair = [fixed(outer), fixed(size.value / outer)];
        pair[usize::from(outer < size.value)].is_dynamic = size.is_dynamic;
        shape.splice(dim..=dim, pair);
        let (groups, sizes) = (groups(source.rank(), dim), self.mixed(&shape));
        let op = format!("tensor.expand_shape {} {groups} output_shape [{sizes}] : {} into", source.name, source.ty());
        self.tensor(op, &shape, "f32")
    }

    pub fn reshaped(&mut self, source: &Tensor) -> Option<Tensor> {
        if self.chance(40) {
            // As front ends add a dimension of size one to what they have just computed.
            let (computed, dim) = (self.elementwise(source), self.rng.usize(..source.rank()));
            let expanded = self.expanded(&computed, dim, 1);
            return Some(if source.rank() > 3 { self.collapsed(&expanded, dim.saturating_sub(1)) } else { expanded });
        }
        let dim = self.rng.usize(..source.rank());
        let length = source.shape[dim].value;
        if self.chance(50) {
            let one = source.shape.iter().rposition(|&size| size == fixed(1)).filter(|_| self.chance(60));
            let dim = one.map_or(dim, |one| one.saturating_sub(1));
            return (dim + 1 < source.rank()).then(|| self.collapsed(source, dim));
        }
        let outer = self.pick(&[1, 2, 3, 4, length.max(1)]);
        (length % outer == 0 && source.rank() < 5).then(|| self.expanded(source, dim, outer))
    }

    /// The same cells, under a type that tells other sizes.
    pub fn recast(&mut self, source: &Tensor) -> Tensor {
        let shape: Vec<_> = source.shape.iter().map(|size| self.sized(size.value)).collect();
        self.tensor(format!("tensor.cast {} to", listed(&[source])), &shape, "f32")
    }
}

/// `count` groups of one dimension, but for that at `pair`, which has two.
fn groups(count: usize, pair: usize) -> String {
    let group = |at: usize| format!("[{}]", join(at + usize::from(at > pair)..=at + usize::from(at >= pair)));
    format!("[{}]", join((0..count).map(group)))
}
