//! Adds to a module. The parser's implied bodies, the bufferizer and the expansions of ops all go through it.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{
    Attr, Attrs, Block, BlockId, Module, Op, OpId, OpKind, OpRef, Origin, Region, RegionId, Type, Value, ValueId,
};
use crate::diagnostics::{Place, Result};

/// Finds the row of an op that the compiler itself names.
pub(crate) type KindOf = fn(&str) -> OpKind;

type Named = (&'static str, Attr);

/// New ops are *added* to a list, in order, which its owner then puts into a block.
pub(crate) struct Builder<'m, 's> {
    pub module: &'m mut Module<'s>,
    /// Given to each new op and block.
    pub place: Place,
    pub added: Vec<OpId>,
    /// What takes the place of each result of an op that is gone. The owner brings their uses up to date.
    pub substitutes: FxHashMap<ValueId, ValueId>,
    kind_of: KindOf,
}

impl<'m, 's> Builder<'m, 's> {
    pub fn new(module: &'m mut Module<'s>, kind_of: KindOf, place: Place) -> Self {
        Self { module, place, added: Vec::new(), substitutes: FxHashMap::default(), kind_of }
    }

    pub fn op(&self, id: OpId) -> OpRef<'_> {
        self.module.op(id)
    }

    pub fn ty(&self, value: ValueId) -> &Type {
        &self.module.values[value].ty
    }

    /// An op with no results, which is not added yet.
    pub fn create(&mut self, name: &'static str, operands: &[ValueId], attrs: impl IntoIterator<Item = Named>) -> OpId {
        self.module.ops.push(Op {
            kind: (self.kind_of)(name),
            name,
            place: self.place,
            parent: None,
            position: 0,
            operands: operands.into(),
            results: SmallVec::new(),
            attrs: Attrs(attrs.into_iter().map(|(name, attr)| (name.into(), attr)).collect()),
            regions: SmallVec::new(),
            successors: SmallVec::new(),
        })
    }

    pub fn add(&mut self, op: OpId) {
        self.added.push(op);
    }

    /// Adds an op that has no results.
    pub fn perform(
        &mut self,
        name: &'static str,
        operands: &[ValueId],
        attrs: impl IntoIterator<Item = Named>,
    ) -> OpId {
        let op = self.create(name, operands, attrs);
        self.add(op);
        op
    }

    /// Adds an op with one result, and gives that.
    pub fn compute(
        &mut self,
        name: &'static str,
        operands: &[ValueId],
        attrs: impl IntoIterator<Item = Named>,
        ty: Type,
    ) -> ValueId {
        let op = self.perform(name, operands, attrs);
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

    /// Lets `values` stand for the results of `old`. A tensor's type may tell more or fewer of its sizes.
    pub fn substitute(&mut self, old: OpId, values: &[ValueId]) {
        for (result, &value) in self.module.ops[old].results.clone().into_iter().zip(values) {
            let ty = self.ty(result).clone();
            let value = if *self.ty(value) == ty { value } else { self.compute("tensor.cast", &[value], [], ty) };
            self.substitutes.insert(result, value);
        }
    }

    /// The value, or what now stands for it.
    pub fn current(&self, mut value: ValueId) -> ValueId {
        while let Some(&substitute) = self.substitutes.get(&value) {
            value = substitute;
        }
        value
    }

    pub fn update_operands(&mut self, op: OpId) {
        for at in 0..self.module.ops[op].operands.len() {
            self.module.ops[op].operands[at] = self.current(self.module.ops[op].operands[at]);
        }
    }

    /// Makes `op` another op with the same operands and attributes.
    pub fn rename(&mut self, op: OpId, name: &'static str) {
        self.module.ops[op].kind = (self.kind_of)(name);
        self.module.ops[op].name = name;
    }

    /// A region of one block, with arguments of `types` and the ops that `fill` adds. It belongs to no op yet.
    pub fn region(
        &mut self,
        types: impl IntoIterator<Item = Type>,
        fill: impl FnOnce(&mut Self, &[ValueId]) -> Result<()>,
    ) -> Result<RegionId> {
        let region = self.module.regions.push(Region { parent: None, blocks: SmallVec::new() });
        let block = self.new_block(region, types);
        let arguments = self.module.blocks[block].arguments.clone();

        let outer = std::mem::take(&mut self.added);
        let filled = fill(self, &arguments);
        let ops = std::mem::replace(&mut self.added, outer);
        self.set_ops(block, ops);
        filled.map(|()| region)
    }

    /// An empty block at the end of `region`.
    pub fn new_block(&mut self, region: RegionId, types: impl IntoIterator<Item = Type>) -> BlockId {
        let block = self.module.blocks.next_key();
        let argument = |ty| self.module.values.push(Value { ty, origin: Origin::Argument(block) });
        let arguments = types.into_iter().map(argument).collect();
        let number = self.module.regions[region].blocks.len() as u32;
        self.module.regions[region].blocks.push(block);
        self.module.blocks.push(Block { parent: region, number, place: self.place, arguments, ops: Vec::new() })
    }

    pub fn new_argument(&mut self, block: BlockId, ty: Type) -> ValueId {
        let argument = self.module.values.push(Value { ty, origin: Origin::Argument(block) });
        self.module.blocks[block].arguments.push(argument);
        argument
    }

    /// Makes `region` the op's last.
    pub fn attach(&mut self, op: OpId, region: RegionId) {
        self.module.regions[region].parent = Some(op);
        self.module.ops[op].regions.push(region);
    }

    /// Puts `ops` in the place of all that the block held.
    pub fn set_ops(&mut self, block: BlockId, ops: Vec<OpId>) {
        self.module.blocks[block].ops.clear();
        ops.into_iter().for_each(|op| self.module.append(block, op));
    }

    /// Adds an `arith.constant` of an integer or a float.
    pub fn constant(&mut self, value: Attr) -> ValueId {
        let ty = value.ty().expect("a number has a type").clone();
        self.compute("arith.constant", &[], [("value", value)], ty)
    }

    pub fn index(&mut self, value: i64) -> ValueId {
        self.constant(Attr::Int(value.into(), Type::Index))
    }

    /// Adds the ops that find the sizes which the type of a ranked tensor or memref leaves open.
    pub fn dynamic_sizes(&mut self, value: ValueId) -> Vec<ValueId> {
        let name = if self.ty(value).is_tensor() { "tensor.dim" } else { "memref.dim" };
        let shape = self.ty(value).shape().unwrap_or_default();
        let size = |(dim, _)| {
            let dim = self.index(dim);
            self.compute(name, &[value, dim], [], Type::Index)
        };
        (0..).zip(shape).filter(|(_, size)| size.is_none()).map(size).collect()
    }

    /// The name of a private global that holds `elements`, for `user` to refer to. Equal constants share one.
    pub fn constant_global(&mut self, user: OpId, elements: Attr, ty: &Type) -> Attr {
        let table = self.op(user).symbol_table();
        let key = (table, elements.clone());
        if let Some(name) = self.module.constant_globals.get(&key) {
            return Attr::Symbol([name.clone()].into());
        }
        let name = self.new_global(user, &format!("__constant_{}", self.module.constant_globals.len()), elements, ty);
        self.module.ops[self.module.symbols[&(table, name.clone())]].attrs.set("constant", Attr::Unit);
        self.module.constant_globals.insert(key, name.clone());
        Attr::Symbol([name].into())
    }

    /// Adds a private global that starts as `elements`. Gives its name, which starts with `stem`.
    pub fn new_global(&mut self, user: OpId, stem: &str, elements: Attr, ty: &Type) -> Arc<str> {
        let (table, mut name) = (self.op(user).symbol_table(), Arc::<str>::from(stem));
        while self.module.symbols.contains_key(&(table, name.clone())) {
            name = format!("{name}_").into();
        }
        let attrs = [
            ("sym_name", Attr::string(&name)),
            ("sym_visibility", Attr::string("private")),
            ("type", Attr::Type(ty.clone())),
            ("initial_value", elements),
        ];
        let global = self.create("memref.global", &[], attrs);
        match table.map(|table| self.module.regions[self.module.ops[table].regions[0]].blocks[0]) {
            Some(block) => self.module.append(block, global),
            None => self.module.top.push(global),
        }
        self.module.symbols.insert((table, name.clone()), global);
        name
    }
}
