//! Prefetching of the next panels of a packed constant, which would otherwise come from memory in one burst.

use crate::lir::{Op, Value};
use crate::opt::kernel::Kernel;
use crate::opt::nest::Variables;

/// A term: the bytes from what the first vector of a tile reads to what the tile asks for. Each tile takes one panel.
pub(crate) fn next_panel(kernel: &mut Kernel, load: Value, along: Value) -> Option<Value> {
    let (memory, path) = kernel.locate_load(load)?;
    let packed = kernel.packed_constants.iter().find(|constant| constant.base == memory.access.base)?;
    let depth = path.iter().position(|nest| nest.counter() == along)?;
    let (panels, panel_bytes) = ((path[depth].tile()?.width() / packed.columns).max(1) as i64, packed.panel_bytes);
    let reusing = path[depth + 1..]
        .iter()
        .filter(|nest| !Variables::of([nest.counter()]).subscript(&kernel.terms, &memory.access));
    let reusing: Vec<_> = reusing.map(|nest| (nest.counter(), nest.tile().map_or(1, |tile| tile.width()))).collect();

    let terms = &mut kernel.terms;
    let mut turn = terms.i64(0);
    for (counter, rows) in reusing {
        let first = terms.apply(Op::FirstLane, &[counter]);
        let tiles = terms.with(Op::DivU, first, rows as i64);
        turn = terms.add(turn, tiles);
    }
    let panel = terms.with(Op::RemU, turn, panels);
    let ahead = terms.with(Op::Add, panel, panels);
    Some(terms.with(Op::Mul, ahead, panel_bytes))
}
