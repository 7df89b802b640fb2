//! A schedule: plain data that says how a kernel's loops are to run.

use std::fmt::{self, Display, Formatter};

use crate::diagnostics::join;
use crate::lir::Value;

/// Each step works on the kernel as the steps before it have left it.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Schedule(pub Vec<Step>);

/// A loop is named by its counter, and a load by its variable.
#[derive(Clone, PartialEq)]
pub(crate) enum Step {
    /// Strip-mining: a new loop around this one goes through its iterations `size` at a time.
    Split {
        axis: Value,
        size: i64,
    },
    /// Three loops: before, at and after the one iteration that writes a cell which all read.
    Peel {
        axis: Value,
    },
    /// Two loops, the second with the nodes of the body from `cut` on.
    Distribute {
        axis: Value,
        cut: usize,
    },
    /// One loop for this one and the one inside it, which walk through all their views as if these were flat.
    Coalesce {
        axis: Value,
    },
    /// Puts the loops of a perfect nest in this order, outermost first.
    Reorder {
        axes: Vec<Value>,
    },
    /// Adds `factor` times the counter of an `outer` loop to this one's.
    Skew {
        axis: Value,
        outer: Value,
        factor: i64,
    },
    /// Moves a loop into the one after it, each of whose iterations then starts with the part of it that it needs.
    ComputeAt {
        producer: Value,
        level: Value,
    },

    /// Accesses the cells that the loop keeps coming back to outside it, and keeps them in registers meanwhile.
    Promote {
        axis: Value,
    },
    /// Passes what an iteration stores to the next one's load in a register.
    CarryStore {
        axis: Value,
    },

    /// One side of a register tile: `vectors` vectors of `lanes` iterations each.
    Vectorize {
        axis: Value,
        lanes: usize,
        vectors: usize,
        /// As in `Tile`.
        masks_rest: bool,
    },
    /// Another side, by unroll-and-jam: `rows` iterations go through the inner loops together.
    Jam {
        axis: Value,
        rows: usize,
    },
    Unroll {
        axis: Value,
        times: usize,
    },
    /// Leaves the loop to `memcpy` or `memset`.
    CallLibrary {
        axis: Value,
    },

    /// Copies what a load reads into the order in which the tiles `along` a loop read it.
    Pack {
        load: Value,
        along: Value,
        level: PackLevel,
    },
    /// While the tiles read one panel of a packed constant, they take turns in asking for the next.
    Prefetch {
        load: Value,
        along: Value,
    },
    /// Threads share the iterations, or the tiles, of these loops of one nest. Each lies inside the one before.
    Parallel {
        axes: Vec<Value>,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum PackLevel {
    /// All of a constant, once and for all, in panels of this many iterations. Tiles of several widths can share it.
    CompileTime { columns: usize },
    /// What this loop reads, just before it.
    Before(Value),
    /// What one tile reads, at its start.
    EachTile,
}

impl Display for Step {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Split { axis, size } => write!(f, "split {axis} by {size}"),
            Self::Peel { axis } => write!(f, "peel {axis} at its pivot"),
            Self::Distribute { axis, cut } => write!(f, "distribute {axis} before node {cut}"),
            Self::Coalesce { axis } => write!(f, "coalesce {axis} with its inner loop"),
            Self::Reorder { axes } => write!(f, "reorder {}", join(axes)),
            Self::Skew { axis, outer, factor } => write!(f, "skew {axis} by {factor} * {outer}"),
            Self::ComputeAt { producer, level } => write!(f, "compute {producer} at {level}"),
            Self::Promote { axis } => write!(f, "promote the cells of {axis}"),
            Self::CarryStore { axis } => write!(f, "carry the store of {axis}"),
            Self::Vectorize { axis, lanes, vectors, masks_rest } => {
                write!(
                    f,
                    "vectorize {axis} by {vectors} * {lanes}{}",
                    if *masks_rest { ", the rest masked" } else { "" }
                )
            }
            Self::Jam { axis, rows } => write!(f, "jam {axis} by {rows}"),
            Self::Unroll { axis, times } => write!(f, "unroll {axis} by {times}"),
            Self::CallLibrary { axis } => write!(f, "call the library for {axis}"),
            Self::Pack { load, along, level } => write!(f, "pack {load} along {along} {level}"),
            Self::Prefetch { load, along } => write!(f, "prefetch {load} along {along}"),
            Self::Parallel { axes } => write!(f, "run {} in parallel", join(axes)),
        }
    }
}

impl Display for PackLevel {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::CompileTime { columns } => write!(f, "at compile time, in panels of {columns}"),
            Self::Before(axis) => write!(f, "before {axis}"),
            Self::EachTile => f.write_str("in each tile"),
        }
    }
}
