//! Loop nests as trees that can be edited, and the questions that can be asked of them.
//!
//! Nothing here decides what is worth doing. `form` and `schedule` do.

pub(super) mod bounds;
pub(super) mod cells;
mod dependence;
pub(super) mod exchange;
pub(super) mod locality;
mod print;
pub(super) mod reductions;
mod scope;
mod terms;
mod tree;
mod verify;
mod views;

pub(super) use dependence::{Dependence, Order, Site, sites};
pub(super) use print::listing;
pub(super) use scope::{Aliasing, Editor, Scope};
pub(super) use terms::{Copier, Substitution, Terms, Variables, difference, may_trap};
pub(super) use tree::{Axis, Carried, Check, Loop, Memory, Mode, Node, Origin, Tile};
pub(super) use tree::{accesses, all_loops, all_nodes, has_check, stores, substitute, variables_of};
pub(super) use verify::verify;
pub(super) use views::{Overlap, constant_one_to_one, overlap, same_layout};
