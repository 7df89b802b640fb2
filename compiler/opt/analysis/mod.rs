//! Questions about a function that several passes ask.

mod allocators;
mod inequalities;
mod roots;

pub(super) use allocators::Allocators;
pub(super) use inequalities::System;
pub(super) use roots::{Root, Roots, each_touch, each_use_as_number};
