//! Convolutions of 3 by 3 taps by Winograd's F(4x4, 3x3), as in Lavin and Gray, "Fast Algorithms for Convolutional
//! Neural Networks".
//!
//! Each tile of 6 by 6 inputs is transformed, and so are the weights, at compile time. That leaves 36 matrix products,
//! with a quarter of the multiplications, whose results are transformed back into 4 by 4 outputs. The rounding differs,
//! and an infinity spoils its whole tile, so this is for `--fast-math` alone.

use std::array::from_fn;
use std::sync::Arc;

use rayon::prelude::*;

use super::formula::{Formula, Step};
use super::layout::in_memory_order;
use super::{Graph, Node, Size};
use crate::diagnostics::Result;
use crate::dialects::build::Indexed;
use crate::ir::{AffineExpr, Attr, Builder, ElementData, Elements, Origin, Type, ValueId};
use crate::lower::stored_bytes;

const TAPS: usize = 3;
const OUTPUTS: usize = 4;
const INPUTS: usize = OUTPUTS + TAPS - 1;
const POINTS: usize = INPUTS * INPUTS;

/// With fewer, the transforms take more than the products save.
const FEWEST_CHANNELS: i64 = 32;
/// The weights grow fourfold, and each has to serve this many tiles to repay its way from memory.
const FEWEST_TILES: i64 = 16;
/// Channels times filters. They then take 36 MiB.
const MOST_KERNELS: i64 = 512 * 512;
/// The transformed inputs and outputs of one strip of tiles should stay in the second cache.
const STRIP_BYTES: i64 = 512 << 10;

/// Filters whose weights are transformed together, in vectors.
const RUN: usize = 16;

/// A convolution with channels last, by its sizes.
struct Layer {
    batch: i64,
    height: i64,
    width: i64,
    channels: i64,
    filters: i64,
}

impl Layer {
    fn tiles_down(&self) -> i64 {
        (self.height + OUTPUTS as i64 - 1) / OUTPUTS as i64
    }

    fn tiles_across(&self) -> i64 {
        (self.width + OUTPUTS as i64 - 1) / OUTPUTS as i64
    }

    fn pays(&self) -> bool {
        let tiles = self.tiles_down().saturating_mul(self.tiles_across());
        // The tiles at the edges compute outputs that are dropped.
        let is_well_covered = tiles as f64 * (OUTPUTS * OUTPUTS) as f64 <= 1.5 * self.height as f64 * self.width as f64;
        self.channels.min(self.filters) >= FEWEST_CHANNELS
            && self.channels.saturating_mul(self.filters) <= MOST_KERNELS
            && (FEWEST_TILES..1 << 32).contains(&tiles.saturating_mul(self.batch))
            && is_well_covered
    }

    /// Rows of tiles that go through the three steps together. Each strip reads all the weights again.
    fn rows_of_a_strip(&self) -> i64 {
        let rows = self.batch * self.tiles_down();
        let point_bytes = 4 * POINTS as i64;
        let row_bytes = self.tiles_across() * (self.channels + self.filters) * point_bytes;
        let most = (STRIP_BYTES.max(self.channels * self.filters * point_bytes) / row_bytes).clamp(1, rows);
        let has_enough_tiles = |strip: &i64| strip * self.tiles_across() >= FEWEST_TILES;
        let mut strips = (1..=most).rev().chain(most + 1..rows.min(64)).filter(|strip| rows % strip == 0);
        strips.find(has_enough_tiles).unwrap_or(rows)
    }
}

impl Graph<'_, '_, '_> {
    /// The node that adds the convolution to what `node` starts from, if it is one that gains.
    pub(super) fn by_winograd(&mut self, result: ValueId, node: &Node) -> Result<Option<Node>> {
        let is_candidate =
            self.settings.fast_math && node.element == Type::F32 && node.rank == 4 && node.sizes.len() == 7;
        let (Some(term), Some(image), true) = (node.term(), node.image(), is_candidate) else { return Ok(None) };
        let Some(&[a, b]) = node.formula.operands_of(term, "arith.mulf") else { return Ok(None) };
        let (Step::Cell(a), Step::Cell(b)) = (&node.formula.steps[a], &node.formula.steps[b]) else { return Ok(None) };
        let weights = if a == image { b } else { a };
        let last = self.layout_for(node);
        let outputs = in_memory_order(&[0, 1, 2, 3], last);
        let Some((layer, loops)) = self.as_layer(node, image, &outputs).filter(|(layer, _)| layer.pays()) else {
            return Ok(None);
        };
        let Some(weights) = self.transformed_weights(result, weights, &layer, loops)? else { return Ok(None) };
        let stored = self.store(image.tensor)?.tensor;
        let convolved = convolve(self.b, &layer, stored, weights)?;

        let mut formula = Formula::default();
        let start = formula.add(Step::Cell(Indexed::along(node.start.expect("it is a reduction"), 0..4)));
        let own = formula.add(Step::Cell(Indexed::along(convolved, outputs)));
        formula.result = formula.apply("arith.addf", &[start, own], &Type::F32, node.place);
        let sum = Node { last, ..self.elementwise(node.sizes[..4].to_vec(), Type::F32, formula) };
        self.fused(sum, false).map(Some)
    }

    /// Also gives the loops over the two taps, the channels and the filters. `outputs` are in the order of memory.
    fn as_layer(&self, node: &Node, image: &Indexed, outputs: &[usize]) -> Option<(Layer, [usize; 4])> {
        let &[images, rows, columns, filters] = outputs else { return None };
        let [batch, down, across, channel] = &in_memory_order(&image.subscripts, self.layout_of(image.tensor))[..]
        else {
            return None;
        };
        let size = |dim: usize| if let Size::Known(size) = node.sizes[dim] { Some(size) } else { None };
        let tap = |window: &AffineExpr, output: usize| {
            let output = AffineExpr::Dim(output);
            let is_tap = |&tap: &usize| {
                *window == output.clone().plus(AffineExpr::Dim(tap))
                    || *window == AffineExpr::Dim(tap).plus(output.clone())
            };
            (4..7).find(is_tap).filter(|&tap| size(tap) == Some(TAPS as i64))
        };
        let loops = [tap(down, rows)?, tap(across, columns)?, channel.as_dim().filter(|&dim| dim >= 4)?, filters];
        let layer = Layer {
            batch: size(images)?,
            height: size(rows)?,
            width: size(columns)?,
            channels: size(loops[2])?,
            filters: size(filters)?,
        };
        let are_distinct = loops[0] != loops[1] && !loops[..2].contains(&loops[2]);
        (are_distinct && batch.as_dim() == Some(images)).then_some((layer, loops))
    }

    /// A new constant, by point, channel and filter. `None` unless the weights are a constant that only `loops` move.
    fn transformed_weights(
        &mut self,
        result: ValueId,
        weights: &Indexed,
        layer: &Layer,
        loops: [usize; 4],
    ) -> Result<Option<ValueId>> {
        let mut cell = weights.clone();
        while let Some(copy) = self.nodes.get(&cell.tensor).filter(|node| node.start.is_none()) {
            let [Step::Cell(source)] = &copy.formula.in_terms_of(&cell.subscripts).steps[..] else { return Ok(None) };
            cell = source.clone();
        }
        let global = self.global_of(cell.tensor);
        let (Some(global), Origin::Result(user)) = (global, self.b.module.values[result].origin) else {
            return Ok(None);
        };
        let Some(Attr::Elements(elements)) = global.attr("initial_value") else { return Ok(None) };
        let shape = self.b.shape(cell.tensor);
        let stride_of = |counter: usize| {
            let dim = cell.subscripts.iter().position(|subscript| subscript.as_dim() == Some(counter))?;
            shape[dim + 1..].iter().map(|&size| Some(size? as usize)).product::<Option<usize>>()
        };
        let ([Some(down), Some(across), Some(channel), Some(filter)], 4) = (loops.map(stride_of), shape.len()) else {
            return Ok(None);
        };
        let bytes = stored_bytes(global, elements)?;
        let (numbers, _) = bytes.as_chunks();
        // A splat has one.
        let step = usize::from(numbers.len() > 1);
        let transformed = transform_weights(layer, |indices| {
            let position = indices.iter().zip([down, across, channel, filter]).map(|(index, stride)| index * stride);
            f32::from_le_bytes(numbers[step * position.sum::<usize>()])
        });
        let ty = Type::tensor([POINTS as i64, layer.channels, layer.filters].map(Some), Type::F32);
        let count = transformed.len() as u64 / 4;
        let elements = Elements { ty: ty.clone(), count, data: ElementData::Bytes(Arc::new(transformed)) };
        Ok(Some(self.b.constant_tensor(user, Attr::Elements(Arc::new(elements)), &ty)))
    }
}

/// `weight` takes the two taps, the channel and the filter. Gives bytes, by point, channel and filter.
fn transform_weights(layer: &Layer, weight: impl Fn([usize; 4]) -> f32 + Sync) -> Vec<u8> {
    let (channels, filters) = (layer.channels as usize, layer.filters as usize);
    let mut bytes = vec![0; 4 * POINTS * channels * filters];
    // For each channel, its cells at each point.
    let mut cells: Vec<_> = (0..channels).map(|_| Vec::with_capacity(POINTS)).collect();
    for (row, channel) in bytes.as_chunks_mut().0.chunks_mut(filters).zip((0..channels).cycle()) {
        cells[channel].push(row);
    }
    cells.into_par_iter().enumerate().for_each(|(channel, mut points)| {
        for first in (0..filters).step_by(RUN) {
            let length = RUN.min(filters - first);
            let run = |row, column| from_fn(|at| weight([row, column, channel, first + at.min(length - 1)]));
            let rows = [0, 1, 2].map(|row| of_taps([run(row, 0), run(row, 1), run(row, 2)]));
            for column in 0..INPUTS {
                for (row, run) in of_taps(rows.each_ref().map(|row| row[column])).iter().enumerate() {
                    let own = &mut points[row * INPUTS + column][first..][..length];
                    own.iter_mut().zip(run).for_each(|(cell, number)| *cell = number.to_le_bytes());
                }
            }
        }
    });
    bytes
}

/// Gives a tensor by image, row, column and filter.
fn convolve(b: &mut Builder, layer: &Layer, image: ValueId, weights: ValueId) -> Result<ValueId> {
    let (rows, across) = (layer.batch * layer.tiles_down(), layer.tiles_across());
    let (strip, outputs) = (layer.rows_of_a_strip(), OUTPUTS as i64);
    let (sizes, strips) = (b.indices([rows, outputs, across, outputs, layer.filters]), b.index(rows / strip));
    let blank = b.empty(&sizes, Type::F32);
    let tiles = b.repeat(strips, &[blank], |b, number, tiles| {
        let first_row = b.times(number, strip);
        let inputs = transform_inputs(b, layer, image, first_row)?;
        let products = multiply(b, layer, inputs, weights)?;
        Ok(vec![transform_outputs(b, layer, products, tiles[0], first_row)?])
    })?[0];
    let covered = b.indices([layer.batch, layer.tiles_down() * outputs, across * outputs, layer.filters]);
    let covered = b.reshape(tiles, &covered);
    let lists = [[0; 4], [layer.batch, layer.height, layer.width, layer.filters], [1; 4]].map(|list| b.indices(list));
    Ok(b.extract_slice(covered, lists.each_ref().map(Vec::as_slice)))
}

/// The sizes of a strip's tensor: by row and column of tiles, point, and then `depth` channels or filters.
fn strip_sizes(b: &mut Builder, layer: &Layer, depth: i64) -> Vec<ValueId> {
    b.indices([layer.rows_of_a_strip(), layer.tiles_across(), POINTS as i64, depth])
}

fn transform_inputs(b: &mut Builder, layer: &Layer, image: ValueId, first_row: ValueId) -> Result<ValueId> {
    let sizes = strip_sizes(b, layer, layer.channels);
    let blank = b.empty(&sizes, Type::F32);
    let filled = b.nest(&[sizes[0], sizes[1], sizes[3]], &[blank], |b, counters, strip| {
        let &[row, column, channel] = counters else { unreachable!("there are three loops") };
        let among_all = b.plus(first_row, row);
        let (number, own_row) = match layer.batch {
            1 => (b.index(0), among_all),
            _ => (b.over(among_all, layer.tiles_down()), b.remainder(among_all, layer.tiles_down())),
        };
        let (ys, xs) = (positions(b, own_row, layer.height), positions(b, column, layer.width));
        let cells = ys.map(|y| xs.map(|x| b.extract(image, &[number, y, x, channel])));
        let mut strip = strip[0];
        for (point, value) in both_ways(b, cells, of_inputs).as_flattened().iter().enumerate() {
            let point = b.index(point as i64);
            strip = b.insert(*value, strip, &[row, column, point, channel]);
        }
        Ok(vec![strip])
    });
    Ok(filled?[0])
}

/// Those of a tile's inputs along one side. Beyond the image, which only dropped outputs need, its edge is repeated.
fn positions(b: &mut Builder, tile: ValueId, outputs: i64) -> [ValueId; INPUTS] {
    let (first, last) = (b.times(tile, OUTPUTS as i64), outputs + TAPS as i64 - 2);
    let first_of_last_tile = (outputs - 1) / OUTPUTS as i64 * OUTPUTS as i64;
    std::array::from_fn(|offset| {
        let position = b.plus(first, offset as i64);
        if first_of_last_tile + offset as i64 > last { b.min(position, last) } else { position }
    })
}

fn multiply(b: &mut Builder, layer: &Layer, inputs: ValueId, weights: ValueId) -> Result<ValueId> {
    let [point, row, column, filter, channel] = [0, 1, 2, 3, 4];
    let sizes = strip_sizes(b, layer, layer.filters);
    let in_strip = |tensor| [Indexed::along(tensor, [row, column, point, filter])];
    let blank = b.empty(&sizes, Type::F32);
    let zeros = b.generic(4, &[], &in_strip(blank), |b, _| Ok(vec![b.float(0.0, &Type::F32)]))?[0];
    let factors =
        [Indexed::along(inputs, [row, column, point, channel]), Indexed::along(weights, [point, channel, filter])];
    let products = b.generic(5, &factors, &in_strip(zeros), |b, cells| {
        let product = b.times(cells[0], cells[1]);
        Ok(vec![b.plus(cells[2], product)])
    });
    Ok(products?[0])
}

fn transform_outputs(
    b: &mut Builder,
    layer: &Layer,
    products: ValueId,
    tiles: ValueId,
    first_row: ValueId,
) -> Result<ValueId> {
    let sizes = strip_sizes(b, layer, layer.filters);
    let filled = b.nest(&[sizes[0], sizes[1], sizes[3]], &[tiles], |b, counters, tiles| {
        let &[row, column, filter] = counters else { unreachable!("there are three loops") };
        let mut cell = |point: usize| {
            let point = b.index(point as i64);
            b.extract(products, &[row, column, point, filter])
        };
        let cells = std::array::from_fn(|down| std::array::from_fn(|across| cell(down * INPUTS + across)));
        let (mut tiles, among_all) = (tiles[0], b.plus(first_row, row));
        for (number, value) in both_ways(b, cells, of_products).as_flattened().iter().enumerate() {
            let [down, across] = [number / OUTPUTS, number % OUTPUTS].map(|offset| b.index(offset as i64));
            tiles = b.insert(*value, tiles, &[among_all, down, column, across, filter]);
        }
        Ok(vec![tiles])
    });
    Ok(filled?[0])
}

/// Transforms each column of a tile, and then each row.
fn both_ways<const N: usize>(
    b: &mut Builder,
    tile: [[ValueId; INPUTS]; INPUTS],
    transform: fn(&mut Builder, [ValueId; INPUTS]) -> [ValueId; N],
) -> [[ValueId; N]; N] {
    let columns: [_; INPUTS] = std::array::from_fn(|column| transform(b, tile.map(|row| row[column])));
    std::array::from_fn(|row| transform(b, columns.map(|column| column[row])))
}

/// The paper's G, for the points 0, 1, -1, 2, -2 and infinity.
fn of_taps(taps: [[f32; RUN]; TAPS]) -> [[f32; RUN]; INPUTS] {
    let mut points = [[0.0; RUN]; INPUTS];
    for filter in 0..RUN {
        let [first, middle, last] = [taps[0][filter], taps[1][filter], taps[2][filter]];
        let [a, b, c] = [first, middle, last].map(|tap| tap * (1.0 / 6.0));
        let (near, far) = (-(a + c), 0.25 * a + c);
        let own = [0.25 * first, near - b, near + b, far + 0.5 * b, far - 0.5 * b, last];
        points.iter_mut().zip(own).for_each(|(run, point)| run[filter] = point);
    }
    points
}

/// Its B, transposed.
fn of_inputs(b: &mut Builder, d: [ValueId; INPUTS]) -> [ValueId; INPUTS] {
    let (near_even, near_odd) = (plus_times(b, d[4], -4.0, d[2]), plus_times(b, d[3], -4.0, d[1]));
    let (far_even, far_odd) = (b.minus(d[4], d[2]), b.minus(d[3], d[1]));
    let (first, last) = (plus_times(b, d[4], -5.0, d[2]), plus_times(b, d[5], -5.0, d[3]));
    [
        plus_times(b, first, 4.0, d[0]),
        b.plus(near_even, near_odd),
        b.minus(near_even, near_odd),
        plus_times(b, far_even, 2.0, far_odd),
        plus_times(b, far_even, -2.0, far_odd),
        plus_times(b, last, 4.0, d[1]),
    ]
}

/// Its A, transposed.
fn of_products(b: &mut Builder, m: [ValueId; INPUTS]) -> [ValueId; OUTPUTS] {
    let (near_sum, near_difference) = (b.plus(m[1], m[2]), b.minus(m[1], m[2]));
    let (far_sum, far_difference) = (b.plus(m[3], m[4]), b.minus(m[3], m[4]));
    let (first, last) = (b.plus(m[0], near_sum), b.plus(m[5], near_difference));
    [
        b.plus(first, far_sum),
        plus_times(b, near_difference, 2.0, far_difference),
        plus_times(b, near_sum, 4.0, far_sum),
        plus_times(b, last, 8.0, far_difference),
    ]
}

fn plus_times(b: &mut Builder, addend: ValueId, factor: f64, value: ValueId) -> ValueId {
    let product = b.times(value, factor);
    b.plus(addend, product)
}
