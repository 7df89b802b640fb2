//! Keeps a frame from growing with the length of its function.

use std::collections::BTreeMap;

use cranelift_codegen::ir::function::FunctionStencil;
use cranelift_codegen::ir::{Block, Function, InstructionData, StackSlot};
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

/// In words, so 32 KiB: a quarter of a thread's stack under musl.
const MOST_SPILL_SLOTS: usize = 4096;

/// Of the function that was compiled last. The fast register allocator never uses a slot for a second value.
pub(super) fn has_too_many_spills(allocator: &regalloc2::Ctx) -> bool {
    allocator.output.num_spillslots > MOST_SPILL_SLOTS
}

/// Lets those of `slots` that are not live together share their memory. Each is stored once, and then only loaded.
///
/// Time is counted in blocks. A block comes after all that dominate it, so a slot is live from its store to its last
/// load, and on to the end of each loop that begins between them.
pub(super) fn share_slots(function: &mut Function, slots: impl Iterator<Item = StackSlot>) {
    let mut last_uses: FxHashMap<_, _> = slots.map(|slot| (slot, 0)).collect();
    if last_uses.is_empty() {
        return;
    }
    let FunctionStencil { layout, dfg, sized_stack_slots, .. } = &mut function.stencil;
    let mut last_jumps = SecondaryMap::<Block, usize>::new();
    for (now, block) in layout.blocks().enumerate() {
        for data in layout.block_insts(block).map(|inst| &dfg.insts[inst]) {
            if let Some(last_use) = data.stack_slot().and_then(|slot| last_uses.get_mut(&slot)) {
                *last_use = now;
            }
            for edge in data.branch_destination(&dfg.jump_tables, &dfg.exception_tables) {
                last_jumps[edge.block(&dfg.value_lists)] = now;
            }
        }
    }

    let mut pool = Pool::default();
    let mut homes = FxHashMap::default();
    for (now, block) in layout.blocks().enumerate() {
        pool.release_before(now);
        pool.keep_until(last_jumps[block]);
        for inst in layout.block_insts(block) {
            let InstructionData::StackAddr { stack_slot, .. } = &mut dfg.insts[inst] else { continue };
            let Some(&last_use) = last_uses.get(stack_slot) else { continue };
            let own = Home { slot: *stack_slot, bytes: sized_stack_slots[*stack_slot].size };
            *stack_slot = *homes.entry(own.slot).or_insert_with(|| pool.take(own, last_use));
            if *stack_slot != own.slot {
                sized_stack_slots[own.slot].size = 0;
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Home {
    slot: StackSlot,
    bytes: u32,
}

#[derive(Default)]
struct Pool {
    /// By the last time at which they are live.
    taken: BTreeMap<usize, Vec<Home>>,
    /// By their size.
    free: FxHashMap<u32, Vec<Home>>,
}

impl Pool {
    /// A free slot like `own`, or else that.
    fn take(&mut self, own: Home, until: usize) -> StackSlot {
        let home = self.free.get_mut(&own.bytes).and_then(Vec::pop).unwrap_or(own);
        self.taken.entry(until).or_default().push(home);
        home.slot
    }

    fn release_before(&mut self, time: usize) {
        while let Some(homes) = self.ending_before(time) {
            homes.into_iter().for_each(|home| self.free.entry(home.bytes).or_default().push(home));
        }
    }

    fn keep_until(&mut self, time: usize) {
        while let Some(homes) = self.ending_before(time) {
            self.taken.entry(time).or_default().extend(homes);
        }
    }

    fn ending_before(&mut self, time: usize) -> Option<Vec<Home>> {
        self.taken.first_entry().filter(|first| *first.key() < time).map(|first| first.remove())
    }
}
