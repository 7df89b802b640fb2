//! Questions about a function that several passes ask.

mod inequalities;
mod recursion;
mod roots;

pub(super) use inequalities::System;
pub(super) use recursion::may_recurse;
pub(super) use roots::{Root, Roots, each_touch};
