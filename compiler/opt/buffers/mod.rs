//! Passes on whole private buffers.

mod constants;
mod contents;
mod plan;
mod sweeps;
mod unread;

pub(super) use contents::forward_contents;
pub(super) use plan::plan_memory;
pub(super) use unread::drop_unread;
