//! A kernel's scratch memory: first what a called kernel gets or hands back, then the panels.

use rustc_hash::FxHashMap;

use crate::lir::{Builder, Type, Value};
use crate::opt::kernel::Kernel;
use crate::opt::nest::{Copier, Node, all_nodes};

/// Panels start at cache lines.
pub(crate) const SCRATCH_ALIGNMENT: u32 = 64;

/// Where values lie that go to or come from a called kernel, in bytes from the start.
pub(crate) fn scratch_offsets(types: impl IntoIterator<Item = Type>) -> impl Iterator<Item = (Type, i32)> {
    types.into_iter().scan(0, |end, ty| Some((ty, std::mem::replace(end, *end + ty.bytes() as i32))))
}

/// All are terms.
pub(super) struct ScratchLayout {
    panel_offsets: Vec<Value>,
    pub bytes: Value,
}

impl ScratchLayout {
    /// For a kernel that is called, `given` has the positions of the captured values that come this way.
    pub fn of(kernel: &mut Kernel, given: Option<&[usize]>) -> Self {
        let exchanged = given.map_or(0, |given| {
            let given: u32 = given.iter().map(|&at| kernel.terms.ty(kernel.captured[at]).bytes()).sum();
            let results: u32 = kernel.results.iter().map(|&result| kernel.terms.ty(result).bytes()).sum();
            let printed = |node: &Node| if let Node::Check(check) = node { 8 * check.printed.len() as u32 } else { 0 };
            all_nodes(&kernel.body).map(printed).fold(results.max(given), u32::max)
        });
        let terms = &mut kernel.terms;
        let mut bytes = terms.i64(exchanged.into());
        let mut panel_offsets = Vec::new();
        for panel in &kernel.panels {
            let offset = terms.align_up(bytes, SCRATCH_ALIGNMENT);
            panel_offsets.push(offset);
            bytes = terms.add(offset, panel.bytes);
        }
        Self { panel_offsets, bytes }
    }

    /// Adds the panels' addresses to `variables`, which has the captured values.
    pub fn add_panels(
        &self,
        b: &mut Builder,
        kernel: &Kernel,
        scratch: Value,
        variables: &mut FxHashMap<Value, Value>,
    ) {
        let mut copier = Copier::new(&kernel.terms, b);
        variables.iter().for_each(|(&variable, &value)| copier.bind(variable, value));
        for (panel, &offset) in kernel.panels.iter().zip(&self.panel_offsets) {
            let offset = copier.copy(offset);
            variables.insert(panel.base, copier.to.offset(scratch, offset));
        }
    }
}
