//! One copy of a body within a register tile.

use rustc_hash::FxHashMap;

use crate::lir::{Value, Values};
use crate::opt::nest::Memory;

#[derive(Clone, Default)]
pub(super) struct Instance {
    /// What has been built for each term. A scalar stands for the same value in every lane.
    pub values: FxHashMap<Value, Value>,
    pub lanes: usize,
    /// The variables that count up from lane to lane. `values` has their first lane.
    pub across: Values,
    /// Beyond the end of a loop, lanes are off.
    pub mask: Option<Value>,
    pub row: Option<Row>,
    /// Loads that have been passed, but whose values nothing has needed yet.
    pub pending: Vec<Memory>,
}

/// An instance's part in the innermost jammed loop.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub counter: Value,
    pub number: usize,
    pub rows: usize,
}

impl Instance {
    pub fn scalar() -> Self {
        Self { lanes: 1, ..Self::default() }
    }
}

/// Gives `variables` their values in each instance in turn.
pub(super) fn bind(instances: &mut [Instance], variables: impl Iterator<Item = Value> + Clone, values: &[Value]) {
    let mut values = values.iter().copied();
    instances.iter_mut().for_each(|instance| instance.values.extend(variables.clone().zip(&mut values)));
}
