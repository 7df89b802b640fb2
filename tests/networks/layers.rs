//! Which layer follows which. Most take the tensor that the last one gave, and some an earlier one.

use crate::network::{Network, Tensor, cells};

/// A larger tensor is cut down.
const MOST_CELLS: i64 = 12_000;

impl Network {
    /// Writes the whole body, with one of `lengths` layers, and gives its results.
    pub fn write_body(&mut self, lengths: &[usize]) -> Vec<Tensor> {
        let mut size = |choices: &[i64]| self.pick(choices);
        let sizes = match size(&[0, 0, 0, 1, 2, 2, 3, 3, 4]) {
            0 => vec![size(&[1, 1, 2]), size(&[3, 12, 16]), size(&[1, 4, 5, 8]), size(&[1, 5, 6, 9])],
            1 => vec![size(&[1, 1, 2]), size(&[3, 12, 16]), size(&[1, 7, 16, 21])],
            2 => [
                vec![size(&[1, 6, 9, 33])],
                vec![size(&[1, 2]); size(&[0, 1]) as usize],
                vec![size(&[5, 16, 32, 64, 64])],
            ]
            .concat(),
            3 => (0..size(&[1, 2, 2, 3, 4])).map(|_| size(&[0, 1, 1, 1, 2, 3, 3, 4, 4, 6, 6, 8, 9, 17])).collect(),
            _ => {
                let mut sizes =
                    vec![size(&[1, 1, 1, 2]), size(&[32, 33]), size(&[12, 14, 16]), size(&[14, 15, 16, 17])];
                sizes[1..].rotate_left(size(&[0, 0, 1]) as usize);
                sizes
            }
        };
        let shape: Vec<_> = sizes.into_iter().map(|size| self.sized(size)).collect();
        let (input, count) = (self.argument(&shape, "f32", 1.0), self.pick(lengths));
        self.tensors.push(input.clone());
        let last = self.layers(input, count);
        let mut results = self.tensors[1..].to_vec();
        results.retain(|tensor| {
            let share = if self.is_used(tensor) { 8 } else { 70 };
            tensor.name != last.name && self.chance(share)
        });
        results.push(last);
        results
    }

    pub fn layers(&mut self, mut source: Tensor, count: usize) -> Tensor {
        for _ in 0..count {
            if self.chance(12) {
                source = self.earlier(|_| true).unwrap_or(source);
            }
            source = loop {
                if let Some(result) = self.layer(&source) {
                    break result;
                }
            };
            self.tensors.push(source.clone());
            if self.chance(6) {
                self.line("func.call @nothing() : () -> ()");
            }
        }
        source
    }

    /// `None` if the kind that it has drawn does not suit `source`.
    fn layer(&mut self, source: &Tensor) -> Option<Tensor> {
        let (rank, count) = (source.rank(), cells(&source.shape));
        let has_many_channels = rank == 4 && source.shape[1].value.max(source.shape[3].value) >= 32;
        if has_many_channels && count <= 2 * MOST_CELLS && source.shape[2].value >= 12 && self.chance(45) {
            return self.convolved_widely(source);
        }
        let is_sequence = matches!(rank, 2 | 3) && source.shape[0].value >= 4 && source.shape[rank - 1].value >= 32;
        if is_sequence && self.depth < 2 && self.chance(40) {
            return self.recurrent(source);
        }
        if matches!(rank, 3 | 4) && count <= MOST_CELLS && self.chance(35) {
            return self.convolved(source);
        }
        Some(match self.rng.u32(..36) {
            _ if count > MOST_CELLS => self.sliced(source),
            ..5 => self.elementwise(source),
            5 => self.through_a_buffer(source),
            6 if self.depth < 2 => self.branched(source),
            7 if self.depth < 2 => self.repeated(source),
            8 if count > 0 => self.with_a_new_cell(source),
            9 => {
                let other = self.earlier(|it| cells(&it.shape) > 0)?;
                self.plus_a_cell(source, &other)
            }
            10 if rank < 5 => {
                let (mut shape, dim, size) = (source.shape.clone(), self.rng.usize(..=rank), self.rng.i64(1..4));
                shape.insert(dim, self.sized(size));
                self.broadcast(source, &shape, &Vec::from_iter((0..=rank).filter(|&it| it != dim)))
            }
            11 => self.rounded(source),
            _ if rank == 0 => return None,
            12..15 if count <= MOST_CELLS / 8 => self.upsampled(source)?,
            15 => {
                let columns = self.pick(&[1, 7, 16, 24]);
                self.multiplied(source, columns)
            }
            16 | 17 if rank <= 3 || self.chance(30) => self.multiplied_as_bytes(source),
            18 if self.depth < 2 => self.recurrent(source)?,
            19 | 20 => {
                let mut order = Vec::from_iter(0..rank);
                self.rng.shuffle(&mut order);
                self.transposed(source, &order)
            }
            21 => self.padded_anyhow(source),
            22 | 23 => self.concatenated(source),
            24 if count > 0 => self.sliced(source),
            25 if count > 0 => self.partly_overwritten(source),
            26 => self.spread_anyhow(source)?,
            27..30 => self.reshaped(source)?,
            30 => self.recast(source),
            31 => self.remapped(source)?,
            32 | 33 => self.gathered(source, &["same", "same", "same", "back", "twice"]),
            34 => self.reduced(source),
            35 => self.largest(source),
            _ => return None,
        })
    }
}
