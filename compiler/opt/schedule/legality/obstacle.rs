//! Why a step may not be taken.

use crate::opt::nest::Dependence;
use crate::opt::nest::reductions::Recurrence;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Obstacle {
    /// The step names what is not there, or a loop of another form than it needs.
    Inapplicable,
    /// It would reverse the order of two accesses of one cell.
    Dependence(Dependence),
    /// It would regroup the updates of a carried value.
    Recurrence(Recurrence),
    /// It would add to a bound that no guard can keep from wrapping.
    MayWrap,
    /// The loop's step is not one.
    Strided,
    /// The bounds of an inner loop would differ within a tile.
    UnevenBounds,
    /// The loop computes on vectors already.
    HasVectors,
    /// It would move an access in front of a check.
    Check,
    /// The size of the panel is not known before the kernel starts.
    UnboundedPanel,
}

pub(crate) type Verdict<T = ()> = Result<T, Obstacle>;

pub(super) fn require(holds: bool, otherwise: Obstacle) -> Verdict {
    if holds { Ok(()) } else { Err(otherwise) }
}

pub(super) fn forbid(dependence: Option<Dependence>) -> Verdict {
    dependence.map_or(Ok(()), |dependence| Err(Obstacle::Dependence(dependence)))
}
