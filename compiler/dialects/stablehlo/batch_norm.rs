//! Batch normalisation. Each tensor of rank 1 has a number for each feature.

use super::checks::{Kinds, dimension, expect_like, expect_tensor};
use super::dot::sum_type;
use super::maps::{converted, map, product};
use super::syntax::generic_only;
use super::term::{Term, evaluate};
use super::{leading, row};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::build::Indexed;
use crate::ir::{Attr, Builder, OpId, OpRef, Type, ValueId};

pub(super) const OPS: &[OpDef] = &[
    row("stablehlo.batch_norm_inference", generic_only, |op| verify(op, 5, 1), expand_inference),
    row("stablehlo.batch_norm_training", generic_only, |op| verify(op, 3, 3), expand_training),
    row("stablehlo.batch_norm_grad", generic_only, |op| verify(op, 5, 3), expand_grad),
];

fn epsilon(op: OpRef<'_>) -> Result<f64> {
    op.typed_attr("epsilon", "a float", |attr| match attr {
        Attr::Float(bits, Type::Float(format)) => Some(format.decode((*bits).into())),
        _ => None,
    })
}

fn verify(op: OpRef<'_>, operands: usize, results: usize) -> Result<()> {
    op.expect_count("operand", op.operands().len(), operands)?;
    op.expect_count("result", op.results().len(), results)?;
    epsilon(op)?;
    let input = Kinds::FLOATS.expect(op.operand(0)?)?;
    let features = [input.shape[dimension(op, "feature_index", input.shape.len())?]];
    for (number, value) in op.operands().into_iter().enumerate().chain(op.results().into_iter().enumerate()) {
        let is_whole = number == 0 || number == 4 && op.verb() == "batch_norm_grad";
        if is_whole { expect_like(value, input)? } else { expect_tensor(value, &features, &input.element)? }
    }
    Ok(())
}

type Formula<'f> = &'f dyn for<'t> Fn(&[Term<'t>]) -> Term<'t>;

struct Batch {
    sizes: Vec<ValueId>,
    feature: usize,
    epsilon: f64,
    element: Type,
    /// What is computed in.
    wide: Type,
}

impl Batch {
    fn of(b: &mut Builder, op: OpId) -> Result<Self> {
        let ([input], feature, epsilon) =
            (leading(b, op), b.op(op).int_attr("feature_index")? as usize, epsilon(b.op(op))?);
        let element = b.element(input);
        Ok(Self { sizes: b.sizes(input), feature, epsilon, wide: sum_type(&element, []), element })
    }

    fn indexed(&self, b: &Builder, tensors: &[ValueId]) -> Vec<Indexed> {
        let loops = |tensor| if b.rank(tensor) == 1 { self.feature..self.feature + 1 } else { 0..self.sizes.len() };
        tensors.iter().map(|&tensor| Indexed::along(tensor, loops(tensor))).collect()
    }

    fn compute(&self, b: &mut Builder, cells: &[ValueId], formula: Formula<'_>, to: &Type) -> ValueId {
        evaluate(b, cells, |x| formula(&Vec::from_iter(x.iter().map(|x| x.to(&self.wide)))).to(to).value)
    }

    fn each_cell(&self, b: &mut Builder, inputs: &[ValueId], formula: Formula<'_>) -> Result<ValueId> {
        let inputs = self.indexed(b, inputs);
        b.generate(&self.sizes, self.element.clone(), &inputs, |b, cells| {
            Ok(self.compute(b, cells, formula, &self.element))
        })
    }

    fn each_feature(&self, b: &mut Builder, inputs: &[ValueId], to: &Type, formula: Formula<'_>) -> Result<ValueId> {
        map(b, inputs, to, |b, cells| Ok(self.compute(b, cells, formula, to)))
    }

    fn sum(&self, b: &mut Builder, inputs: &[ValueId], formula: Formula<'_>) -> Result<ValueId> {
        let (inputs, zero) = (self.indexed(b, inputs), b.integer(0, &self.wide));
        let zeros = Indexed::along(b.splat(&[self.sizes[self.feature]], zero), [self.feature]);
        let sums = b.generic(self.sizes.len(), &inputs, &[zeros], |b, cells| {
            let term = self.compute(b, &cells[..inputs.len()], formula, &self.wide);
            Ok(vec![b.plus(cells[inputs.len()], term)])
        })?;
        Ok(sums[0])
    }

    fn mean(&self, b: &mut Builder, sums: ValueId) -> Result<ValueId> {
        let count = product(b, &[&self.sizes[..self.feature], &self.sizes[self.feature + 1..]].concat());
        let count = b.resize(count, &Type::I64);
        let count = b.splat(&[], count);
        self.each_feature(b, &[sums, count], &self.wide, &|x| x[0] / x[1])
    }

    fn deviation(&self, b: &mut Builder, variance: ValueId) -> Result<ValueId> {
        self.each_feature(b, &[variance], &self.wide, &|x| (x[0] + self.epsilon).sqrt())
    }

    fn normalize(&self, b: &mut Builder, [input, scale, offset, mean, variance]: [ValueId; 5]) -> Result<ValueId> {
        let deviation = self.deviation(b, variance)?;
        let factor = self.each_feature(b, &[scale, deviation], &self.wide, &|x| x[0] / x[1])?;
        self.each_cell(b, &[input, mean, factor, offset], &|x| (x[0] - x[1]) * x[2] + x[3])
    }

    /// The results: a whole tensor, and two for the features in the op's own type.
    fn results(&self, b: &mut Builder, whole: ValueId, [first, second]: [ValueId; 2]) -> Result<Vec<ValueId>> {
        let mut narrow = |wide| converted(b, wide, &self.element);
        Ok(vec![whole, narrow(first)?, narrow(second)?])
    }
}

fn expand_inference(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    Ok(vec![Batch::of(b, op)?.normalize(b, leading(b, op))?])
}

fn expand_training(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    let ([input, scale, offset], batch) = (leading(b, op), Batch::of(b, op)?);
    let sums = batch.sum(b, &[input], &|x| x[0])?;
    let mean = batch.mean(b, sums)?;
    let squares = batch.sum(b, &[input, mean], &|x| (x[0] - x[1]) * (x[0] - x[1]))?;
    let variance = batch.mean(b, squares)?;
    let output = batch.normalize(b, [input, scale, offset, mean, variance])?;
    batch.results(b, output, [mean, variance])
}

fn expand_grad(b: &mut Builder, op: OpId) -> Result<Vec<ValueId>> {
    let ([input, scale, mean, variance, grad], batch) = (leading(b, op), Batch::of(b, op)?);
    let deviation = batch.deviation(b, variance)?;
    let of_offset = batch.sum(b, &[grad], &|x| x[0])?;
    let of_scale = batch.sum(b, &[grad, input, mean, deviation], &|x| x[0] * (x[1] - x[2]) / x[3])?;
    let (shift, slope) = (batch.mean(b, of_offset)?, batch.mean(b, of_scale)?);
    let inputs = [grad, input, mean, deviation, scale, shift, slope];
    let of_input = batch.each_cell(b, &inputs, &|x| {
        let [grad, input, mean, deviation, scale, shift, slope] = std::array::from_fn(|at| x[at]);
        (grad - shift - (input - mean) / deviation * slope) * scale / deviation
    })?;
    batch.results(b, of_input, [of_scale, of_offset])
}
