//! Changes to `ir`.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{OnTensors, Table, mentions_tensor};
use crate::diagnostics::{Place, Result};
use crate::ir::{Attr, Attrs, Block, BlockId, Module, Op, OpId, OpRef, Origin, Region, RegionId, Type, Value, ValueId};

pub(crate) struct Editor<'m, 's> {
    pub module: &'m mut Module<'s>,
    table: Table,
    /// That of the op being rewritten, which new ops take.
    pub(super) place: Place,
    /// New ops, in order, that are in no block yet.
    pub(super) added: Vec<OpId>,
    /// The name of each global that was added, by its symbol table and contents.
    globals: FxHashMap<(Option<OpId>, Attr), Arc<str>>,
}

type Named = (&'static str, Attr);

impl<'m, 's> Editor<'m, 's> {
    pub(super) fn new(module: &'m mut Module<'s>, table: Table) -> Self {
        Self { module, table, place: Place::default(), added: Vec::new(), globals: FxHashMap::default() }
    }

    pub fn op(&self, id: OpId) -> OpRef<'_> {
        self.module.op(id)
    }

    pub fn ty(&self, value: ValueId) -> &Type {
        &self.module.values[value].ty
    }

    /// An op with no results, which is in no block.
    pub fn create(&mut self, name: &'static str, operands: &[ValueId], attrs: impl IntoIterator<Item = Named>) -> OpId {
        let (kind, place, operands) = ((self.table.kind)(name), self.place, operands.into());
        let attrs = Attrs(attrs.into_iter().map(|(name, attr)| (name.into(), attr)).collect());
        let (results, regions, successors) = Default::default();
        self.module.ops.push(Op { kind, name, place, parent: None, operands, results, attrs, regions, successors })
    }

    pub fn add(&mut self, op: OpId) {
        self.added.push(op);
    }

    /// Adds an op with one result, and gives that.
    pub fn compute(
        &mut self,
        name: &'static str,
        operands: &[ValueId],
        attrs: impl IntoIterator<Item = Named>,
        ty: Type,
    ) -> ValueId {
        let op = self.create(name, operands, attrs);
        self.add(op);
        self.new_result(op, ty)
    }

    pub fn new_result(&mut self, op: OpId, ty: Type) -> ValueId {
        let result = self.module.values.push(Value { ty, origin: Origin::Result(op) });
        self.module.ops[op].results.push(result);
        result
    }

    /// Adds `new`, whose results are those that `old` had.
    pub fn replace(&mut self, old: OpId, new: OpId) {
        let results = std::mem::take(&mut self.module.ops[old].results);
        results.iter().for_each(|&result| self.module.values[result].origin = Origin::Result(new));
        self.module.ops[new].results = results;
        self.add(new);
    }

    /// Makes `op` another op with the same operands and attributes.
    pub fn rename(&mut self, op: OpId, name: &'static str) {
        let op = &mut self.module.ops[op];
        (op.kind, op.name) = ((self.table.kind)(name), name);
    }

    /// Adds the ops that find the sizes which the type of a ranked tensor or memref leaves open.
    pub fn dynamic_sizes(&mut self, value: ValueId) -> Vec<ValueId> {
        let name = if self.ty(value).is_tensor() { "tensor.dim" } else { "memref.dim" };
        let shape = self.ty(value).shape().unwrap_or_default();
        let size = |(dim, _)| {
            let dim = self.compute("arith.constant", &[], [("value", Attr::Int(dim, Type::Index))], Type::Index);
            self.compute(name, &[value, dim], [], Type::Index)
        };
        (0..).zip(shape).filter(|(_, size)| size.is_none()).map(size).collect()
    }

    pub fn new_region(&mut self, op: OpId) -> RegionId {
        let region = self.module.regions.push(Region { parent: Some(op), blocks: SmallVec::new() });
        self.module.ops[op].regions.push(region);
        region
    }

    pub fn new_block(&mut self, parent: RegionId, types: Vec<Type>) -> BlockId {
        let (id, siblings) = (self.module.blocks.next_key(), &mut self.module.regions[parent].blocks);
        let number = siblings.len() as u32;
        siblings.push(id);
        let argument = |ty| self.module.values.push(Value { ty, origin: Origin::Argument(id) });
        let arguments = types.into_iter().map(argument).collect();
        self.module.blocks.push(Block { parent, number, place: self.place, arguments, ops: Vec::new() })
    }

    pub fn set_ops(&mut self, block: BlockId, ops: Vec<OpId>) {
        ops.iter().for_each(|&op| self.module.ops[op].parent = Some(block));
        self.module.blocks[block].ops = ops;
    }

    /// The name of a private global that holds `elements`, for `user` to refer to.
    pub fn constant_global(&mut self, user: OpId, elements: Attr, ty: &Type) -> Attr {
        let table = self.op(user).symbol_table();
        let key = (table, elements.clone());
        if let Some(name) = self.globals.get(&key) {
            return Attr::Symbol([name.clone()].into());
        }
        let mut name: Arc<str> = format!("__constant_{}", self.globals.len()).into();
        while self.module.symbols.contains_key(&(table, name.clone())) {
            name = format!("{name}_").into();
        }
        let attrs = [
            ("sym_name", Attr::string(&name)),
            ("sym_visibility", Attr::string("private")),
            ("type", Attr::Type(ty.clone())),
            ("initial_value", elements),
            ("constant", Attr::Unit),
        ];
        let global = self.create("memref.global", &[], attrs);
        let block = table.map(|table| self.module.regions[self.module.ops[table].regions[0]].blocks[0]);
        self.module.ops[global].parent = block;
        block.map_or(&mut self.module.top, |block| &mut self.module.blocks[block].ops).push(global);
        self.module.symbols.insert((table, name.clone()), global);
        self.globals.insert(key, name.clone());
        Attr::Symbol([name].into())
    }

    /// Expands the ops in the regions of `op`, and tells whether there is any tensor.
    pub(super) fn expand_inside(&mut self, op: OpId) -> Result<bool> {
        let mut found = false;
        for region in self.module.ops[op].regions.clone() {
            for block in self.module.regions[region].blocks.clone() {
                found |= self.module.blocks[block].arguments.iter().any(|&argument| mentions_tensor(self.ty(argument)));
                let mut ops = Vec::new();
                for inner in self.module.blocks[block].ops.clone() {
                    let data = &self.module.ops[inner];
                    let types = || data.operands.iter().chain(&data.results).map(|&value| self.ty(value));
                    let is_on_tensors = types().any(Type::is_tensor);
                    found |= types().any(mentions_tensor);
                    let (has_results, hook) = (!data.results.is_empty(), (self.table.on_tensors)(data.kind));
                    found |= self.expand_inside(inner)?;
                    match hook {
                        OnTensors::Expands(expand) if is_on_tensors || !has_results => {
                            self.place = self.module.ops[inner].place;
                            expand(self, inner)?;
                            ops.append(&mut self.added);
                        }
                        _ => ops.push(inner),
                    }
                }
                self.set_ops(block, ops);
            }
        }
        Ok(found)
    }
}
