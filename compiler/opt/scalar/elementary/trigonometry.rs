//! `sin` and `cos` of `f32`s, worked out in `f64`.
//!
//! The argument is reduced as Payne and Hanek do it, but with no table: every argument is multiplied by all the bits of
//! `1 / 2π` that the largest needs, a piece at a time, and whole turns are dropped after each.

use super::{Arithmetic, DOUBLE};
use crate::lir::{Scalar, Term};

/// The first 140 bits of `1 / 2π`. A piece has 28, so its product with an `f32` is exact, and so is the sum of that
/// with what is left of the piece before, unless the sum is below one.
const PIECES: [f64; 5] =
    [0.15915494225919247, 8.327028684640414e-10, 5.69002511952534e-19, 6.3170650472507054e-27, 4.170716914254881e-35];
/// The bits after those, which add less than 2^-14 turns.
const REST: f64 = 2.897178338357036e-44;
/// `sin(2π t) / t`, in `t^2`, up to a quarter turn.
const SIN: [f64; 5] = [6.283185273513611, -41.34167731542134, 81.60221647675579, -76.57456926611, 39.70717276203565];

pub(super) fn sin(a: Arithmetic, x: Term<'_>) -> Term<'_> {
    let turns = turns(a, x);
    let folded = turns.unless(turns.like(0.25).is_below(turns.abs()), turns.sign_times(0.5) - turns);
    sin_of_turns(a, folded) * x.sign_times(1.0)
}

pub(super) fn cos(a: Arithmetic, x: Term<'_>) -> Term<'_> {
    let turns = turns(a, x);
    sin_of_turns(a, turns.like(0.25) - turns.abs())
}

/// `|x| / 2π`, less the nearest integer. A large negative number would cancel the rounder.
fn turns(a: Arithmetic, x: Term<'_>) -> Term<'_> {
    let size = x.abs().to_float(Scalar::F64);
    PIECES[1..].iter().chain([&REST]).fold(size * PIECES[0], |turns, &piece| {
        // Of a number too large for the rounder, this leaves a small integer, which a later step drops.
        let whole = turns + DOUBLE.rounder - DOUBLE.rounder;
        a.mul_add(size, piece, turns - whole)
    })
}

fn sin_of_turns(a: Arithmetic, turns: Term<'_>) -> Term<'_> {
    (turns * a.polynomial(turns * turns, &SIN)).to_float(Scalar::F32)
}
