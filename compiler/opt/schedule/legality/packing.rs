//! The legality of packing: the copy must hold what the load would read, and read nothing that the source does not.

use super::obstacle::{Obstacle, Verdict, require};
use crate::lir::Value;
use crate::opt::kernel::{Guard, Kernel};
use crate::opt::nest::{
    Loop, Memory, Variables, accesses, all_loops, all_nodes, has_check, overlap, stores, variables_of,
};
use crate::opt::schedule::steps::PackLevel;
use crate::opt::schedule::transform::{ConstantBox, Operand, fits_panels, most_trips};

pub(super) fn pack(kernel: &Kernel, load: Value, along: Value, level: PackLevel) -> Verdict<Vec<Guard>> {
    let operand = Operand::find(kernel, load, along, level).ok_or(Obstacle::Inapplicable)?;
    let is_packed_already = kernel.buffers.get(kernel.scope().root(operand.load)).is_none();
    let has_tiles = operand.path[operand.along].tile().is_some() && operand.moves_with(&kernel.terms, operand.along);
    require(has_tiles && !is_packed_already && operand.load.predicate.is_none(), Obstacle::Inapplicable)?;
    match level {
        PackLevel::CompileTime { columns } => {
            let fits =
                operand.path[operand.along].tile().is_some_and(|tile| fits_panels(tile.lanes, tile.copies, columns));
            require(fits && ConstantBox::of(kernel, &operand).is_some(), Obstacle::Inapplicable).map(|()| Vec::new())
        }
        PackLevel::Before(_) | PackLevel::EachTile => panel(kernel, &operand).map(|()| vec![Guard::ScratchFits]),
    }
}

/// A fringe starts wherever the rows' common part ends, and not where a panel does. So no panels may lie along its loop.
pub(super) fn check_fringes(kernel: &Kernel) -> Verdict {
    let terms = &kernel.terms;
    let is_packed = |memory: &&Memory| kernel.buffers.get(terms.root(memory.access.base)).is_none();
    let tiled = all_loops(&kernel.body).filter(|nest| nest.tile().is_some());
    let mut fringed = tiled.filter_map(|nest| nest.slanted_loop(terms)).filter(|inner| inner.tile().is_some());
    let crosses_panels = |inner: &Loop| {
        let counter = Variables::of([inner.counter()]);
        accesses(&inner.body).filter(is_packed).any(|memory| counter.subscript(terms, &memory.access))
    };
    require(!fringed.any(crosses_panels), Obstacle::UnevenBounds)
}

fn panel(kernel: &Kernel, operand: &Operand) -> Verdict {
    let (scope, access) = (kernel.scope(), &operand.load.access);
    let terms = scope.terms;
    // The copy moves the load to the start of this loop, or in front of it.
    let crossed = operand.path[operand.first_served.min(operand.along)];
    require(!has_check(&crossed.body), Obstacle::Check)?;
    let is_written = stores(&crossed.body).any(|store| !overlap(&scope, &store.access, access).is_ruled_out());

    let mut computed = Variables::of(all_nodes(&crossed.body).filter_map(|node| Some(node.as_load()?.value)));
    let carried = all_loops(&crossed.body).chain([crossed]).flat_map(|nest| &nest.carried);
    computed.extend(carried.flat_map(|carried| [carried.param, carried.result]));
    require(!is_written && !computed.subscript(terms, access), Obstacle::Inapplicable)?;

    let (varying, in_kernel) = (crossed.variables(), variables_of(&kernel.body));
    for depth in operand.served().filter(|&depth| operand.moves_with(terms, depth)) {
        let axis = operand.path[depth].axis;
        require(axis.has_unit_step(terms), Obstacle::Strided)?;
        require(!axis.varies_with(terms, &varying), Obstacle::UnevenBounds)?;
        most_trips(terms, &in_kernel, &operand.axes_to(depth)).ok_or(Obstacle::UnboundedPanel)?;
    }
    let tested = operand.loops_to_test(kernel);
    require(!tested.iter().any(|axis| axis.varies_with(terms, &varying)), Obstacle::UnevenBounds)
}
