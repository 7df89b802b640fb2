//! What each step does to a kernel's tree. It takes the step for legal, and decides nothing.

mod loops;
mod pack;
mod prefetch;

pub(super) use loops::pivot;
pub(super) use pack::{ConstantBox, Operand, fits_panels, most_trips};
pub(super) use prefetch::next_panel;

use super::steps::Step;
use crate::lir::Value;
use crate::opt::kernel::{Kernel, Prefetch};
use crate::opt::nest::{Mode, Node, Tile, cells};

pub(super) fn transform(kernel: &mut Kernel, step: &Step) {
    match *step {
        Step::Split { axis, size } => kernel.replace(axis, |editor, nest| loops::split(editor.terms, nest, size)),
        Step::Peel { axis } => kernel.replace(axis, loops::peel),
        Step::Distribute { axis, cut } => kernel.replace(axis, |editor, mut first| {
            let second = first.split_off(editor.terms, cut);
            vec![Node::Loop(first), Node::Loop(second)]
        }),
        Step::Coalesce { axis } => kernel.edit(axis, |editor, nest| loops::coalesce(editor.terms, nest)),
        Step::Reorder { ref axes } => loops::reorder(kernel, axes),
        Step::Skew { axis, outer, factor } => {
            kernel.edit(axis, |editor, nest| loops::skew(editor.terms, nest, outer, factor));
        }
        Step::ComputeAt { producer, .. } => {
            kernel.edit_around(producer, |editor, nodes, position| loops::compute_at(editor.terms, nodes, position));
        }
        Step::Promote { axis } => promote(kernel, axis),
        Step::CarryStore { axis } => kernel.replace(axis, |editor, nest| {
            let load = cells::load_of_last_store(&editor.scope(), &nest).expect("the step is legal");
            cells::carry_store(editor, nest, load)
        }),
        Step::Vectorize { axis, lanes, vectors, masks_rest } => tile(kernel, axis, lanes, vectors, masks_rest),
        Step::Jam { axis, rows } => tile(kernel, axis, 1, rows, false),
        Step::Unroll { axis, times } => kernel.edit(axis, |_, nest| nest.mode = Mode::Unrolled(times)),
        Step::CallLibrary { axis } => kernel.edit(axis, |_, nest| nest.mode = Mode::Library),
        Step::Pack { load, along, level } => pack::pack(kernel, load, along, level),
        Step::Prefetch { load, along } => {
            let bytes_ahead = next_panel(kernel, load, along).expect("the step is legal");
            kernel.prefetches.push(Prefetch { load, bytes_ahead });
        }
        Step::Parallel { ref axes } => kernel.parallel.push(axes.clone()),
    }
    debug_assert_eq!(kernel.verify(), Ok(()), "after `{step}`:\n{kernel}");
}

fn tile(kernel: &mut Kernel, axis: Value, lanes: usize, copies: usize, masks_rest: bool) {
    kernel.edit(axis, |editor, nest| {
        nest.mode = Mode::Tiled(Tile { lanes, copies, masks_rest, position: editor.terms.index_variable() });
    });
}

/// The accesses that leave the loop may meet others of the same cells there.
fn promote(kernel: &mut Kernel, axis: Value) {
    let parent = kernel.locate(axis).and_then(|located| Some(located.around.last()?.counter()));
    kernel.replace(axis, cells::promote);
    if let Some(parent) = parent {
        kernel.edit(parent, cells::forward_values);
    }
}
