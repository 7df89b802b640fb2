//! Questions about a function that several passes ask.

mod inequalities;
mod roots;

pub(super) use inequalities::System;
pub(super) use roots::{Root, Roots, each_touch};
