//! Convolutions, each one `linalg.generic` over a padded input.

mod layout;

use layout::{Layout, layouts};

use super::checks::{expect_integers, expect_shape, list, tensor};
use super::dot::{contract, sum_type, verify_loops};
use super::maps::{converted, entries};
use super::padding::{Padding, pad};
use super::shapes::reverse;
use super::slices::slice;
use super::syntax::{eat_key, parse_types, parse_value};
use super::window::{Window, windows};
use super::{operands, result, row};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::build::Indexed;
use crate::ir::{AffineExpr, Attr, Builder, OpId, OpRef, Type, ValueId};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] =
    &[row("stablehlo.convolution", parse, verify, expand), row("stablehlo.dynamic_conv", parse, verify, expand)];

/// Convolutions that one with a dilated input is cut into, at most. Each is a nest to compile.
const PHASES: i64 = 64;

/// `(%input, %kernel) dim_numbers = [...]x[...]->[...], window = {stride = [2], pad = [[1, 1]]} {attributes} : types`
fn parse(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    const KEYS: [&str; 5] = ["stride", "pad", "lhs_dilate", "rhs_dilate", "reverse"];
    const NAMES: [&str; 5] = ["window_strides", "padding", "lhs_dilation", "rhs_dilation", "window_reversal"];
    let (operands, mut text) = (p.list("(", ")", Parser::operand)?, String::new());
    for before in [&["dim_numbers", "="][..], &["x"], &["->"]] {
        before.iter().try_for_each(|token| p.expect(token))?;
        text += &String::from_utf8_lossy(p.skip_group()?);
    }
    draft.attrs.set("dimension_numbers", Attr::dialect("stablehlo.conv", &text));
    if eat_key(p, "window")? {
        p.list("{", "}", |p| {
            let key = p.case(&KEYS)?;
            p.expect("=")?;
            let value =
                if key == "pad" { Attr::ints(p.list("[", "]", Parser::integers)?.concat()) } else { parse_value(p)? };
            draft.attrs.set(NAMES[KEYS.iter().position(|&known| known == key).unwrap_or(0)], value);
            Ok(())
        })?;
    }
    parse_types(p, draft, &operands)
}

struct Convolution {
    input: Layout,
    kernel: Layout,
    output: Layout,
    windows: Vec<Window<i64>>,
    /// Dimensions of the kernel.
    reversed: Vec<usize>,
    feature_groups: i64,
    batch_groups: i64,
}

impl Convolution {
    fn of(op: OpRef<'_>) -> Result<Self> {
        op.expect_count("operand", op.operands().len(), if op.verb() == "convolution" { 2 } else { 3 })?;
        let rank = tensor(op.operand(0)?)?.shape.len();
        expect_shape(op.operand(1)?, &vec![None; rank])?;
        let [input, kernel, output] = layouts(op, rank)?;
        let windows = windows(op, rank - 2, "lhs_dilation", "rhs_dilation")?;
        let flags =
            if op.has_attr("window_reversal") { list(op, "window_reversal", rank - 2, -1)? } else { Vec::new() };
        let reversed = kernel.spatial.iter().zip(flags).filter(|&(_, flag)| flag != 0).map(|(&dim, _)| dim).collect();
        let (feature_groups, batch_groups) = (op.int_attr("feature_group_count")?, op.int_attr("batch_group_count")?);
        op.require(feature_groups.min(batch_groups) == 1, "needs one group count of 1, and another of at least 1")?;
        Ok(Self { input, kernel, output, windows, reversed, feature_groups, batch_groups })
    }

    fn groups(&self) -> i64 {
        self.feature_groups * self.batch_groups
    }
}

fn verify(op: OpRef<'_>) -> Result<()> {
    let conv = Convolution::of(op)?;
    let (input, kernel) = (&tensor(op.operand(0)?)?.shape, &tensor(op.operand(1)?)?.shape);
    let (batch, features, outputs) = (input[conv.input.batch], input[conv.input.feature], kernel[conv.kernel.batch]);
    for (size, groups) in [(batch, conv.batch_groups), (features, conv.feature_groups), (outputs, conv.groups())] {
        op.require(
            size.unwrap_or(0) % groups == 0,
            format_args!("cannot divide {} into {groups} groups", size.unwrap_or(0)),
        )?;
    }
    let agree = features.zip(kernel[conv.kernel.feature]).is_none_or(|(all, each)| all / conv.feature_groups == each);
    op.require(agree, "needs as many input features in its kernel as in a group of its input")?;

    let mut shape = vec![None; input.len()];
    shape[conv.output.batch] = batch.map(|batch| batch / conv.batch_groups);
    shape[conv.output.feature] = outputs;
    if let Ok(padding) = op.operand(2) {
        expect_integers(padding, &[conv.windows.len(), 2])?;
    } else {
        for (at, window) in conv.windows.iter().enumerate() {
            let (size, length) = (input[conv.input.spatial[at]], kernel[conv.kernel.spatial[at]]);
            shape[conv.output.spatial[at]] = window.static_count(op, size, length)?;
        }
    }
    expect_shape(op.result()?, &shape)?;
    verify_loops(op, 2 * input.len())
}

fn expand(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    let (conv, operands, element) = (Convolution::of(b.op(op))?, operands(b, op), b.element(result(b, op)));
    let mut windows: Vec<_> = conv.windows.iter().map(|window| window.build(b)).collect();
    if let Some(&padding) = operands.get(2) {
        let amounts = entries(b, padding, &[windows.len(), 2]);
        for (window, pair) in windows.iter_mut().zip(amounts.chunks(2)) {
            window.padding = Padding { low: pair[0], high: pair[1], ..window.padding };
        }
    }
    let kernel = reverse(b, operands[1], &conv.reversed)?;
    let sum = sum_type(&element, [b.element(operands[0]), b.element(kernel)]);
    let sums = conv.by_phases(b, [operands[0], kernel], &windows, &sum, PHASES)?;
    Ok(vec![converted(b, sums, &element)?])
}

/// A spatial dimension along which the input is dilated.
struct Dilated {
    at: usize,
    step: i64,
    /// The padding before the input.
    low: i64,
    /// The kernel's size.
    length: i64,
    /// The result's size.
    count: i64,
}

impl Convolution {
    fn result_sizes(&self, b: &mut Builder, [input, kernel]: [ValueId; 2], windows: &[Window]) -> Vec<ValueId> {
        let (input, kernel) = (b.sizes(input), b.sizes(kernel));
        let mut sizes = input.clone();
        sizes[self.output.batch] = b.over(input[self.input.batch], self.batch_groups);
        sizes[self.output.feature] = kernel[self.kernel.batch];
        for (at, window) in windows.iter().enumerate() {
            sizes[self.output.spatial[at]] =
                window.count(b, input[self.input.spatial[at]], kernel[self.kernel.spatial[at]]);
        }
        sizes
    }

    /// With an input dilated by `d`, as in the gradient of a strided convolution, only every `d`th weight meets a cell
    /// that is no hole. Every `d`th output has the same such weights, so those outputs are a plain convolution.
    fn by_phases(
        &self,
        b: &mut Builder,
        operands: [ValueId; 2],
        windows: &[Window],
        sum: &Type,
        room: i64,
    ) -> Result<ValueId> {
        let ([input, kernel], sizes) = (operands, self.result_sizes(b, operands, windows));
        let dilated = |(at, window): (usize, &Window)| {
            let (step, low) = (b.known(window.padding.interior)? + 1, b.known(window.padding.low)?);
            let length = b.shape(kernel)[self.kernel.spatial[at]]?;
            let count = b.known(sizes[self.output.spatial[at]])?;
            let is_plain = window.stride == 1 && window.dilation == 1;
            (is_plain && (2..=room).contains(&step)).then_some(Dilated { at, step, low, length, count })
        };
        let is_empty = sizes.iter().any(|&size| b.known(size) == Some(0));
        let Some(Dilated { at, step, low, length, count }) =
            windows.iter().enumerate().find_map(dilated).filter(|_| !is_empty)
        else {
            return self.directly(b, operands, windows, sizes, sum);
        };
        let every = |b: &mut Builder, dim: usize, first: i64| {
            let (mut offsets, mut strides) = (b.indices(vec![0; sizes.len()]), b.indices(vec![1; sizes.len()]));
            offsets[dim] = b.index(first);
            strides[dim] = b.index(step);
            [offsets, strides]
        };
        let zero = b.integer(0, sum);
        let mut result = b.splat(&sizes, zero);
        for phase in 0..step.min(count) {
            let first = (low - phase).rem_euclid(step);
            if first >= length {
                continue;
            }
            let weights = (length - first + step - 1) / step;
            let [offsets, strides] = every(b, self.kernel.spatial[at], first);
            let mut kernel_sizes = b.sizes(kernel);
            kernel_sizes[self.kernel.spatial[at]] = b.index(weights);
            let part = slice(b, kernel, [&offsets, &kernel_sizes, &strides]);

            let outputs = (count - phase + step - 1) / step;
            let before = (low - phase - first) / step;
            let (end, size) = (b.index(outputs + weights - 1 - before), b.size(input, self.input.spatial[at]));
            let mut windows = windows.to_vec();
            windows[at].padding = Padding { low: b.index(before), high: b.minus(end, size), interior: b.index(0) };
            let sums = self.by_phases(b, [input, part], &windows, sum, room / step)?;
            let [offsets, strides] = every(b, self.output.spatial[at], phase);
            result = b.insert_slice(sums, result, &offsets, &strides);
        }
        Ok(result)
    }

    /// The loops are the result's dimensions and then the kernel's. Groups are a dimension of their own.
    fn directly(
        &self,
        b: &mut Builder,
        [input, kernel]: [ValueId; 2],
        windows: &[Window],
        sizes: Vec<ValueId>,
        sum: &Type,
    ) -> Result<ValueId> {
        let (rank, is_grouped) = (sizes.len(), self.groups() > 1);
        let (mut padding, zero) = (vec![Padding::none(b); rank], b.integer(0, &b.element(input)));
        self.input.spatial.iter().zip(windows).for_each(|(&dim, window)| padding[dim] = window.padding);
        let padded = pad(b, input, zero, &padding);

        let outer = |dim: usize| dim + usize::from(is_grouped && dim >= self.output.feature);
        let inner = |dim: usize| outer(rank) + dim - usize::from(dim > self.kernel.batch);
        let mut image = Indexed::along(padded, vec![outer(self.output.batch); rank]);
        image.subscripts[self.input.feature] = AffineExpr::Dim(inner(self.kernel.feature));
        for (at, window) in windows.iter().enumerate() {
            image.subscripts[self.input.spatial[at]] =
                window.subscript(outer(self.output.spatial[at]), inner(self.kernel.spatial[at]));
        }
        let weight_loop = |dim: usize| if dim == self.kernel.batch { outer(self.output.feature) } else { inner(dim) };
        let mut weights = Indexed::along(kernel, (0..rank).map(weight_loop));
        let loops = outer(rank) + rank - 1;
        if !is_grouped {
            return contract(b, loops, &[image, weights], &sizes, sum);
        }
        self.split(b, &mut image, if self.batch_groups > 1 { self.input.batch } else { self.input.feature });
        self.split(b, &mut weights, self.kernel.batch);
        let grouped = self.in_groups(b, sizes.clone(), self.output.feature);
        let sums = contract(b, loops, &[image, weights], &grouped, sum)?;
        Ok(b.reshape(sums, &sizes))
    }

    fn split(&self, b: &mut Builder, operand: &mut Indexed, dim: usize) {
        let sizes = b.sizes(operand.tensor);
        let sizes = self.in_groups(b, sizes, dim);
        operand.tensor = b.reshape(operand.tensor, &sizes);
        operand.subscripts.insert(dim, AffineExpr::Dim(self.output.feature));
    }

    fn in_groups(&self, b: &mut Builder, mut sizes: Vec<ValueId>, dim: usize) -> Vec<ValueId> {
        sizes[dim] = b.over(sizes[dim], self.groups());
        sizes.insert(dim, b.index(self.groups()));
        sizes
    }
}
