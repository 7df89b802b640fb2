//! Makes each `materialize_in_destination` reach the program's memref that its destination stands for.
//!
//! A tensor's *home* is the memref of the writable `to_tensor` that it comes from, through updates, views and control
//! flow. The rest of this stage may move a tensor to a copy at any write, so it cannot promise to write a home. Here
//! each home becomes a memref beside its tensor, and the op gets a copy into that. Where the tensor stays in place,
//! this is a copy onto itself.

mod lineage;

use rustc_hash::{FxHashMap, FxHashSet};

use super::uses::blocks_in_order;
use super::{Cells, MATERIALIZE, Table};
use crate::diagnostics::Result;
use crate::ir::{Attr, BlockId, Builder, MemRefType, Module, OpId, OpRef, Type, ValueId};
use lineage::{Lineage, Link, Step};

pub(super) fn write_homes(b: &mut Builder<'_, '_>, functions: &[OpId], table: Table) -> Result<()> {
    if !may_write_homes(b.module) {
        return Ok(());
    }
    let lineage = Lineage::of(b.module, functions, table)?;
    let housed = lineage.housed();
    let wanted = lineage.ancestors_of_destinations();
    lineage.refuse_lost_writes(&housed, &wanted)?;
    let snapshots = lineage.overwritten_roots();
    let Lineage { links, used, .. } = lineage;

    // Without `restrict` the tensor is a copy, which no write to its home can change.
    for root in snapshots {
        b.module.ops[root].attrs.0.retain(|(name, _)| name != "restrict");
    }
    let mut links_by_op = FxHashMap::<_, Vec<_>>::default();
    for link in links.into_iter().filter(|link| housed.contains_key(&link.to) && wanted.contains(&link.to)) {
        links_by_op.entry(link.op).or_default().push(link);
    }
    let (homes, variables, declarations) = Default::default();
    let mut writer = Writer { b, housed, used, links_by_op, homes, variables, declarations };
    writer.declare_variables();
    functions.iter().for_each(|&function| writer.regions(function));
    Ok(())
}

/// Whether it may matter which tensor an op updates, and not only what the result holds.
pub(super) fn may_write_homes(module: &Module<'_>) -> bool {
    module.ops.keys().any(|op| materializes_in_tensor(module.op(op)))
}

fn materializes_in_tensor(op: OpRef<'_>) -> bool {
    op.name() == MATERIALIZE && op.result().is_ok()
}

fn is_root(op: OpRef<'_>) -> bool {
    op.name() == "bufferization.to_tensor" && op.has_attr("writable")
}

struct Writer<'e, 'm, 's> {
    b: &'e mut Builder<'m, 's>,
    /// The tensors that have a home, and how its cells lie.
    housed: FxHashMap<ValueId, Cells>,
    used: FxHashSet<ValueId>,
    /// Only those that lead from a home to a destination.
    links_by_op: FxHashMap<OpId, Vec<Link>>,
    homes: FxHashMap<ValueId, ValueId>,
    /// Where control flow merges tensors, each path stores its home in a variable.
    variables: FxHashMap<ValueId, ValueId>,
    /// The `alloca`s of those, by the first block of their function.
    declarations: FxHashMap<BlockId, Vec<OpId>>,
}

impl Writer<'_, '_, '_> {
    fn declare_variables(&mut self) {
        let mut merges: Vec<_> =
            self.links_by_op.values().flatten().filter(|link| link.step == Step::Merge).copied().collect();
        merges.sort_by_key(|link| link.to);
        merges.dedup_by_key(|link| link.to);
        for Link { op, to, .. } in merges {
            let function = self.b.op(op).ancestors().find(|op| op.is_function());
            let Some(entry) = function.and_then(|function| function.regions().next()?.entry()) else { continue };
            let (entry, place) = (entry.id, self.b.op(op).place());
            self.b.place = place;
            let ty = MemRefType::row_major(Vec::new(), self.home_type(to)).into();
            let variable = self.b.compute("memref.alloca", &[], [("operandSegmentSizes", Attr::ints([0, 0]))], ty);
            self.variables.insert(to, variable);
            self.declarations.entry(entry).or_default().append(&mut self.b.added);
        }
    }

    fn home_type(&self, tensor: ValueId) -> Type {
        self.housed[&tensor].memref_like(self.b.ty(tensor))
    }

    fn regions(&mut self, op: OpId) {
        let blocks: Vec<_> = self.b.op(op).regions().flat_map(blocks_in_order).map(|block| block.id).collect();
        for block in blocks {
            let declarations = self.declarations.remove(&block).unwrap_or_default();
            let outer = std::mem::replace(&mut self.b.added, declarations);
            self.load_homes(&self.b.module.blocks[block].arguments.clone());
            self.b.module.blocks[block].ops.clone().into_iter().for_each(|op| self.op(op));
            let ops = std::mem::replace(&mut self.b.added, outer);
            self.b.set_ops(block, ops);
        }
    }

    fn op(&mut self, op: OpId) {
        self.b.place = self.b.op(op).place();
        for link in self.links_by_op.remove(&op).unwrap_or_default() {
            let home = self.homes[&link.from];
            match link.step {
                Step::Update => _ = self.homes.insert(link.to, home),
                Step::View { .. } => self.mirror_view(link, home),
                Step::Merge => {
                    let store = self.b.create("memref.store", &[home, self.variables[&link.to]], []);
                    self.b.add(store);
                }
                Step::Call => unreachable!("a parameter has no home"),
            }
        }
        self.regions(op);
        self.b.add(op);
        let data = self.b.op(op).data();
        let (operands, results) = (data.operands.clone(), data.results.clone());
        self.load_homes(&results);
        if is_root(self.b.op(op)) {
            self.homes.insert(results[0], operands[0]);
        } else if materializes_in_tensor(self.b.op(op)) && self.housed.contains_key(&operands[1]) {
            self.write_through(op, operands[0], results[0], self.homes[&operands[1]]);
        }
    }

    fn load_homes(&mut self, values: &[ValueId]) {
        for &value in values {
            let Some(&variable) = self.variables.get(&value) else { continue };
            let home = self.b.compute("memref.load", &[variable], [], self.home_type(value));
            self.homes.insert(value, home);
        }
    }

    /// The op of a view takes a memref as it does a tensor.
    fn mirror_view(&mut self, link: Link, home: ValueId) {
        let view = &self.b.module.ops[link.op];
        let (name, attrs) = (view.name, view.attrs.clone());
        let operands = [&[home], &view.operands[1..]].concat();
        let mirror = self.b.create(name, &operands, []);
        self.b.module.ops[mirror].attrs = attrs;
        self.b.add(mirror);
        let result = self.b.new_result(mirror, self.home_type(link.to));
        self.homes.insert(link.to, result);
    }

    /// `op` is the last that was added. A source that has a home may overlap this one, and a result cannot.
    fn write_through(&mut self, op: OpId, source: ValueId, result: ValueId, home: ValueId) {
        let is_needed = self.used.contains(&result) || self.housed.contains_key(&source);
        if !is_needed {
            self.b.added.pop_if(|last| *last == op);
        }
        let contents = if is_needed { result } else { source };
        let copy = self.b.create(MATERIALIZE, &[contents, home], [("writable", Attr::Unit)]);
        self.b.add(copy);
    }
}
