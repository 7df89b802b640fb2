//! The bytes that a nest moves into a cache.
//!
//! Going outwards, each loop is taken in while all that one of its iterations touches fits. What the last of them
//! touches is then fetched once for each iteration of the loops around it.

use smallvec::SmallVec;

use super::{Loops, Operation, Profile, Tiling, Work};

/// Conflicts and the stack leave this share of a cache.
const USABLE: f64 = 0.75;

pub(super) fn traffic(profile: &Profile, tiling: &Tiling, cache_bytes: i64, line_bytes: i64) -> f64 {
    let in_place = profile.unpacked(&tiling.packs).filter(|(it, _)| matches!(it.work, Work::Access { .. }));
    let packed = tiling.packs.iter().map(|pack| (&profile.operations[pack.load], 1.0, 0));
    let accesses: SmallVec<[_; 8]> =
        in_place.map(|(access, count)| (access, count, line_bytes)).chain(packed).collect();
    let touched = |inside| {
        let bytes =
            accesses.iter().map(|&(access, count, line)| count * footprint(profile, tiling, access, inside, line));
        bytes.sum::<f64>()
    };
    let mut outer: SmallVec<[_; 8]> =
        tiling.order.iter().copied().chain(tiling.order.len()..profile.levels.len()).collect();
    let (mut inside, mut bytes) = (Loops::NONE, 0.0);
    while bytes <= USABLE * cache_bytes as f64
        && let Some(next) = outer.pop()
    {
        inside = inside.with(Loops::of([next]));
        bytes = touched(inside);
    }
    // Sums that stand side by side are not around each other.
    let around = inside.iter().next().map_or(Loops::NONE, |level| profile.levels[level].around);
    outer.retain(|level| *level < tiling.order.len() || around.has(*level));
    bytes * super::executions(profile, tiling, Loops::of(outer), Loops::NONE)
}

/// What an access touches in all of the loops `inside`, and in one tile of the others. It lies densely if
/// `line_bytes` is zero.
fn footprint(profile: &Profile, tiling: &Tiling, access: &Operation, inside: Loops, line_bytes: i64) -> f64 {
    let trips = |level: usize| {
        let all = profile.levels[level].likely_trips;
        let side = tiling.sides.iter().find(|side| side.level == level);
        if inside.has(level) { all } else { side.map_or(1.0, |side| all.min((side.lanes * side.copies) as f64)) }
    };
    let stride = |level| access.stride(level).map_or(f64::INFINITY, |bytes| bytes.unsigned_abs() as f64);
    let mut moves: SmallVec<[_; 8]> = access.varies.iter().map(|level| (stride(level), trips(level))).collect();
    let (mut run, mut runs) = (f64::from(access.ty.bytes()), 1.0);
    if line_bytes == 0 {
        return run * moves.iter().map(|&(_, trips)| trips).product::<f64>();
    }
    moves.sort_by(|a, b| a.0.total_cmp(&b.0));
    for same in moves.chunk_by(|a, b| a.0 == b.0 && a.0.is_finite()) {
        // Loops with one stride are a window and its position.
        let (stride, steps) = (same[0].0, same.iter().map(|&(_, trips)| (trips - 1.0).max(0.0)).sum::<f64>());
        if stride <= run.max(line_bytes as f64) {
            run += stride * steps;
        } else {
            runs *= steps + 1.0;
        }
    }
    runs * run.max(line_bytes as f64)
}
