//! Takes a product out of a loop over time steps, if no step's operand depends on an earlier step.
//!
//! A recurrent layer multiplies each step's input by the same weights. As one product for all steps, that reads the
//! weights once. Each sum keeps its order.

use rustc_hash::{FxHashMap, FxHashSet};

use super::formula::substituted;
use super::reading::is_plain_tensor;
use crate::diagnostics::Result;
use crate::dialects::build::Indexed;
use crate::dialects::linalg::Structure;
use crate::ir::{AffineExpr, Builder, OpId, OpRef, Type, ValueId};

const FEWEST_STEPS: i64 = 4;
/// Smaller weights stay in the first cache anyway.
const FEWEST_WEIGHTS: i64 = 2048;
/// In all that is kept for the steps of one loop.
const MOST_CELLS: i64 = 4 << 20;

pub(super) fn batch_products(b: &mut Builder, outer: OpId) -> Result<()> {
    for region in b.module.ops[outer].regions.clone() {
        for block in b.module.regions[region].blocks.clone() {
            let mut ops = Vec::new();
            for op in b.module.blocks[block].ops.clone() {
                if b.op(op).name().starts_with("scf.") {
                    batch_products(b, op)?;
                }
                if let Some(steps) = Steps::of(b.op(op)) {
                    steps.batch(b)?;
                    ops.append(&mut b.added);
                }
                ops.push(op);
            }
            b.set_ops(block, ops);
        }
    }
    Ok(())
}

/// What a value in the loop's body depends on.
#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
enum Dependence {
    Nothing,
    Counter,
    EarlierSteps,
}

/// An `scf.for` of constant bounds that has such products.
struct Steps {
    op: OpId,
    first: i64,
    stride: i64,
    count: i64,
    /// Each with the position of its one operand that depends on the counter.
    products: Vec<(OpId, usize)>,
    dependences: FxHashMap<ValueId, Dependence>,
}

fn cells(op: OpRef<'_>, value: ValueId) -> Option<i64> {
    let ty = &op.module.values[value].ty;
    ty.shape().filter(|_| is_plain_tensor(ty))?.into_iter().try_fold(1, |cells: i64, size| cells.checked_mul(size?))
}

/// Those of the op and of the ops inside it.
fn all_operands(op: OpRef<'_>) -> Vec<ValueId> {
    let mut operands = op.data().operands.to_vec();
    op.walk(&mut |inner| operands.extend(&inner.data().operands));
    operands
}

/// Whether the op may run earlier than the source says. The loop has steps, so it would have run anyway.
fn may_move(op: OpRef<'_>) -> bool {
    let mut is_pure = true;
    let mut visit = |inner: OpRef<'_>| {
        let computes = ["arith.", "math.", "index.", "tensor.", "linalg.", "affine.apply"];
        // A check in front of it may be what keeps these from trapping.
        let may_trap = ["div", "rem"].iter().any(|part| inner.verb().contains(part) && !inner.verb().ends_with('f'));
        is_pure &= computes.iter().any(|start| inner.name().starts_with(start))
            && !may_trap
            && !inner.operands().iter().any(|operand| operand.ty().is_memref());
    };
    visit(op);
    op.walk(&mut visit);
    is_pure
}

impl Steps {
    fn of(op: OpRef<'_>) -> Option<Self> {
        let bound = |number| op.operand(number).ok()?.constant_int().filter(|bound| (0..1 << 30).contains(bound));
        let body = op.body(0).ok().filter(|_| op.name() == "scf.for")?;
        let (first, end, stride) = (bound(0)?, bound(1)?, bound(2).filter(|&stride| stride > 0)?);
        let count = (end - first + stride - 1) / stride;
        // Anything else may stop the program, or change what a tensor of a buffer holds.
        let is_plain =
            |inner: OpRef<'_>| inner.name() == "scf.yield" || may_move(inner) || inner.name().starts_with("arith.");
        if count < FEWEST_STEPS || !body.ops().all(is_plain) {
            return None;
        }
        let mut dependences: FxHashMap<_, _> =
            body.arguments().iter().map(|it| (it.id, Dependence::EarlierSteps)).collect();
        dependences.insert(body.arguments()[0].id, Dependence::Counter);
        let mut steps = Self { op: op.id, first, stride, count, products: Vec::new(), dependences };
        let mut room = MOST_CELLS / count;
        for inner in body.ops() {
            let mut own = all_operands(inner).into_iter().map(|operand| steps.dependence(operand)).max();
            if !may_move(inner) {
                own = Some(Dependence::EarlierSteps);
            } else if own == Some(Dependence::Counter)
                && let Some((position, kept)) = steps.as_product(inner).filter(|&(_, kept)| kept <= room)
            {
                steps.products.push((inner.id, position));
                room -= kept;
                // It becomes a slice of what is computed before the loop, and its users stay.
                own = Some(Dependence::EarlierSteps);
            }
            let own = own.unwrap_or(Dependence::Nothing);
            steps.dependences.extend(inner.data().results.iter().map(|&result| (result, own)));
        }
        Some(steps).filter(|steps| !steps.products.is_empty())
    }

    fn dependence(&self, value: ValueId) -> Dependence {
        self.dependences.get(&value).copied().unwrap_or(Dependence::Nothing)
    }

    /// The position of the operand that differs between steps, and the cells of that and of the result.
    fn as_product(&self, op: OpRef<'_>) -> Option<(usize, i64)> {
        let structure = Structure::on_tensors(op)?;
        let &[a, b, init] = &op.data().operands[..] else { return None };
        let position = usize::from(self.dependence(b) == Dependence::Counter);
        let (own, weights) = if position == 0 { (a, b) } else { (b, a) };
        let mut uses_counter = false;
        for inner in op.body(0).ok()?.ops() {
            let is_fixed = |operand| self.dependence(operand) == Dependence::Nothing;
            uses_counter |= inner.name() == "linalg.index" || !all_operands(inner).into_iter().all(is_fixed);
        }
        let (own_cells, weight_cells, result_cells) = (cells(op, own)?, cells(op, weights)?, cells(op, init)?);
        let applies = structure.inits.len() == 1
            && structure.maps.iter().all(|map| map.as_projection().is_some())
            && [weights, init].iter().all(|&operand| self.dependence(operand) == Dependence::Nothing)
            && !uses_counter
            && own_cells.min(result_cells) > 0
            && weight_cells >= FEWEST_WEIGHTS.max(4 * own_cells.max(result_cells));
        applies.then_some((position, own_cells + result_cells))
    }

    /// The ops of the body that lead to `wanted`, in order.
    fn slice(&self, b: &Builder, wanted: &[ValueId]) -> Result<Vec<OpId>> {
        let mut needed: FxHashSet<_> = wanted.iter().copied().collect();
        let mut ops = Vec::new();
        for op in b.op(self.op).body(0)?.ops().rev() {
            if op.data().results.iter().any(|result| needed.contains(result)) {
                needed.extend(all_operands(op));
                ops.push(op.id);
            }
        }
        ops.reverse();
        Ok(ops)
    }

    /// Adds what goes before the loop, and edits its body.
    fn batch(&self, b: &mut Builder) -> Result<()> {
        b.place = b.op(self.op).place();
        let (mut stacks, mut results) = (FxHashMap::default(), FxHashMap::default());
        for &(product, position) in &self.products {
            let operands = b.module.ops[product].operands.clone();
            let stack =
                stacks.get(&operands[position]).copied().map_or_else(|| self.stack(b, operands[position]), Ok)?;
            stacks.insert(operands[position], stack);
            results.insert(product, self.multiply(b, product, position, stack)?);
        }

        let before = std::mem::take(&mut b.added);
        let body = b.op(self.op).body(0)?;
        let (block, counter) = (body.id, body.arguments()[0].id);
        let step = b.cast("arith.index_cast", counter, &Type::Index);
        let step = b.minus(step, self.first);
        let step = b.over(step, self.stride);
        for op in b.module.blocks[block].ops.clone() {
            let Some(&all) = results.get(&op) else {
                b.add(op);
                continue;
            };
            let lists = one_step(b, all, step);
            let slice = b.slicing("tensor.extract_slice", &[all], lists.each_ref().map(Vec::as_slice));
            b.added.pop();
            b.replace(op, slice);
        }
        let ops = std::mem::replace(&mut b.added, before);
        b.set_ops(block, ops);
        Ok(())
    }

    /// A tensor that has `value` for each step.
    fn stack(&self, b: &mut Builder, value: ValueId) -> Result<ValueId> {
        let (ops, counter) = (self.slice(b, &[value])?, b.op(self.op).body(0)?.arguments()[0].id);
        let sizes = [vec![b.index(self.count)], b.sizes(value)].concat();
        let blank = b.empty(&sizes, b.element(value));
        let stacked = b.repeat(sizes[0], &[blank], |b, step, stack| {
            let distance = b.times(step, self.stride);
            let own_counter = b.plus(distance, self.first);
            let own_counter = b.cast("arith.index_cast", own_counter, &b.ty(counter).clone());
            let own = b.copy_ops(&ops, [(counter, own_counter)].into_iter().collect(), &[value])[0];
            let lists = one_step(b, stack[0], step);
            let insertion = b.slicing("tensor.insert_slice", &[own, stack[0]], lists.each_ref().map(Vec::as_slice));
            Ok(vec![b.new_result(insertion, b.ty(blank).clone())])
        });
        Ok(stacked?[0])
    }

    /// The product with one more loop, over the steps.
    fn multiply(&self, b: &mut Builder, product: OpId, position: usize, stack: ValueId) -> Result<ValueId> {
        let op = b.op(product);
        let (operands, region) = (op.data().operands.clone(), op.data().regions[0]);
        let maps = Structure::on_tensors(op).expect("it is a product").maps;
        let mut fixed = vec![operands[1 - position], operands[2]];
        let from_body = all_operands(op).into_iter().filter(|value| self.dependences.contains_key(value));
        fixed.extend(from_body.filter(|&value| value != operands[position]));
        let copies = b.copy_ops(&self.slice(b, &fixed)?, FxHashMap::default(), &fixed);

        let sizes = [vec![b.index(self.count)], b.sizes(copies[1])].concat();
        let start = Indexed::along(copies[1], 1..sizes.len());
        let starts = b.generate(&sizes, b.element(copies[1]), &[start], |_, cells| Ok(cells[0]))?;
        let counters: Vec<_> = (1..=maps[0].dims).map(AffineExpr::Dim).collect();
        let indexed = |number: usize, tensor, has_steps: bool| {
            let own = maps[number].results.iter().map(|subscript| substituted(subscript, &counters));
            Indexed { tensor, subscripts: has_steps.then_some(AffineExpr::Dim(0)).into_iter().chain(own).collect() }
        };
        let mut inputs = [indexed(position, stack, true), indexed(1 - position, copies[0], false)];
        inputs.rotate_left(position);
        let products = b.generic(1 + maps[0].dims, &inputs, &[indexed(2, starts, true)], |b, cells| {
            let body = &b.module.blocks[b.module.regions[region].blocks[0]];
            let (arguments, mut ops) = (body.arguments.clone(), body.ops.clone());
            let yielded = b.module.ops[ops.pop().expect("a verified block has a terminator")].operands.clone();
            let values = arguments.into_iter().zip(cells.iter().copied()).chain(fixed.into_iter().zip(copies));
            Ok(b.copy_ops(&ops, values.collect(), &yielded))
        });
        Ok(products?[0])
    }
}

/// The offsets, sizes and strides of one step's part of a stack.
fn one_step(b: &mut Builder, stack: ValueId, step: ValueId) -> [Vec<ValueId>; 3] {
    let (rank, mut sizes) = (b.rank(stack), b.sizes(stack));
    let (mut offsets, strides) = (b.indices(vec![0; rank]), b.indices(vec![1; rank]));
    offsets[0] = step;
    sizes[0] = strides[0];
    [offsets, sizes, strides]
}
