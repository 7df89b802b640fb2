//! The operands that control flow hands on to block arguments and results.

use super::{BlockRef, OpRef, ValueId};

/// On some path, `to` is `from`.
#[derive(Clone, Copy)]
pub(crate) struct Forwarding {
    pub from: ValueId,
    pub to: ValueId,
}

impl<'a> OpRef<'a> {
    /// What becomes of the operands of a loop or a terminator, inside their function.
    pub fn forwardings(self) -> Vec<Forwarding> {
        let mut operands = &self.data().operands[..];
        if self.data().successors.is_empty() {
            return self.receivers().into_iter().flat_map(|to| last_pairs(operands, to)).collect();
        }
        // The operands for the successors come last, in their order.
        let mut all = Vec::new();
        for &successor in self.data().successors.iter().rev() {
            let arguments = &self.module.blocks[successor].arguments;
            all.extend(last_pairs(operands, arguments));
            operands = &operands[..operands.len().saturating_sub(arguments.len())];
        }
        all
    }

    /// Whether the op ends its function, and gives its operands to the caller.
    pub fn is_return(self) -> bool {
        self.ended_block().is_some_and(|block| block.op.is_function()) && self.data().successors.is_empty()
    }

    fn ended_block(self) -> Option<BlockRef<'a>> {
        self.block().filter(|block| block.last_op().is_some_and(|last| last.id == self.id))
    }

    /// The lists of values that each get the op's last operands.
    fn receivers(self) -> Vec<&'a [ValueId]> {
        match self.name() {
            "scf.for" | "affine.for" | "scf.forall" => return self.carried(),
            "scf.while" => return vec![self.entry_arguments(0)],
            "scf.parallel" => return vec![&self.data().results],
            _ => {}
        }
        let Some(parent) = self.ended_block().map(|block| block.op) else { return Vec::new() };
        let results = &parent.data().results[..];
        match (parent.name(), self.name()) {
            ("scf.for" | "affine.for" | "scf.forall", _) => parent.carried(),
            ("scf.while", "scf.condition") => vec![results, parent.entry_arguments(1)],
            ("scf.while", _) => vec![parent.entry_arguments(0)],
            _ => vec![results],
        }
    }

    /// The results of a loop with counters, and the arguments of its body that match them.
    fn carried(self) -> Vec<&'a [ValueId]> {
        let (results, arguments) = (&self.data().results, self.entry_arguments(0));
        vec![results, &arguments[arguments.len() - results.len()..]]
    }

    fn entry_arguments(self, region: usize) -> &'a [ValueId] {
        let entry = self.regions().nth(region).and_then(|region| region.entry());
        entry.map_or(&[], |entry| &self.module.blocks[entry.id].arguments)
    }
}

fn last_pairs(from: &[ValueId], to: &[ValueId]) -> impl Iterator<Item = Forwarding> {
    from.iter().rev().zip(to.iter().rev()).map(|(&from, &to)| Forwarding { from, to })
}
