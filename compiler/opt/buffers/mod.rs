//! Passes on whole private buffers.

mod constants;
mod contents;
mod forward;
mod plan;
mod sweeps;
mod unread;

pub(super) use forward::forward_contents;
pub(super) use plan::plan_memory;
pub(super) use unread::drop_unread;
