//! The names of values and blocks, which may be used before they are defined.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Draft, Parser};
use crate::diagnostics::{Fault, Place, Result, count};
use crate::ir::{Block, BlockId, Origin, RegionId, Type, Value, ValueId, ValueRef};

/// `%name` or `%name#number`, before its type is known.
#[derive(Clone, Copy)]
pub(crate) struct Use<'s> {
    pub name: &'s str,
    pub number: usize,
    pub place: Place,
}

/// An argument of a region's entry block, named by the op's custom form.
pub(crate) type Argument<'s> = (Use<'s>, Type);

/// The names visible inside one isolated op.
#[derive(Default)]
pub(super) struct Names<'s> {
    values: FxHashMap<&'s str, SmallVec<[ValueId; 2]>>,
    pending: FxHashMap<(&'s str, usize), (ValueId, Place)>,
    pub regions: Vec<Scope<'s>>,
}

pub(super) struct Scope<'s> {
    region: RegionId,
    values: Vec<&'s str>,
    /// Each block, with its first use for as long as it is not defined.
    blocks: FxHashMap<&'s str, (BlockId, Option<Place>)>,
}

impl<'s> Names<'s> {
    pub fn enter(&mut self, region: RegionId) {
        self.regions.push(Scope { region, values: Vec::new(), blocks: FxHashMap::default() });
    }

    pub fn leave(&mut self) -> Result<()> {
        let Some(scope) = self.regions.pop() else { return Ok(()) };
        for name in scope.values {
            self.values.remove(name);
        }
        match scope.blocks.into_iter().filter_map(|(name, (_, used))| Some((used?, name))).min() {
            Some((place, name)) => Err(Fault::invalid(place, format!("this region has no block `{name}`"))),
            None => Ok(()),
        }
    }

    pub fn expect_all_defined(&self) -> Result<()> {
        match self.pending.iter().map(|(&(name, _), &(_, place))| (place, name)).min() {
            Some((place, name)) => Err(Fault::invalid(place, format!("`{name}` is not defined here"))),
            None => Ok(()),
        }
    }
}

impl<'s> Parser<'s> {
    pub fn sees_operand(&self) -> bool {
        self.next_byte() == b'%'
    }

    pub fn operand(&mut self) -> Result<Use<'s>> {
        let place = self.place();
        let name = self.signed_name(b'%', "a value")?;
        let mut number = 0;
        if matches!(self.rest(), [b'#', b'0'..=b'9', ..]) {
            self.advance(1);
            number = self.integer()? as usize;
        }
        Ok(Use { name, number, place })
    }

    /// The value that `used` names, which must have type `ty`.
    pub fn resolve(&mut self, used: Use<'s>, ty: &Type) -> Result<ValueId> {
        let Use { name, number, place } = used;
        let id = match self.names.values.get(name) {
            Some(ids) => *ids.get(number).ok_or_else(|| {
                Fault::invalid(place, format!("`{name}` has {}, so there is no #{number}", count(ids.len(), "result")))
            })?,
            None => {
                let new = || (self.module.values.push(Value { ty: ty.clone(), origin: Origin::Pending }), place);
                self.names.pending.entry((name, number)).or_insert_with(new).0
            }
        };
        match &self.module.values[id].ty {
            known if known == ty => Ok(id),
            known => Err(Fault::invalid(place, format!("`{name}` has type `{known}`, but is used here as `{ty}`"))),
        }
    }

    /// The value of an integer constant that has been parsed already.
    pub fn constant_int(&self, id: ValueId) -> Option<i64> {
        let Origin::Result(op) = self.module.values[id].origin else { return None };
        ValueRef { op: self.module.op(op), id }.constant_int()
    }

    /// Appends `uses`, all of type `ty`, to the operands.
    pub fn push_operands(&mut self, draft: &mut Draft, uses: &[Use<'s>], ty: &Type) -> Result<()> {
        uses.iter().try_for_each(|&used| self.resolve(used, ty).map(|id| draft.operands.push(id)))
    }

    /// Appends `uses`, each of its own type, to the operands.
    pub fn push_typed_operands(&mut self, draft: &mut Draft, uses: &[Use<'s>], types: &[Type]) -> Result<()> {
        if uses.len() != types.len() {
            let (operands, types) = (count(uses.len(), "operand"), count(types.len(), "type"));
            return Err(Fault::invalid(draft.place, format!("`{}` has {operands} but {types}", draft.syntax.name)));
        }
        uses.iter().zip(types).try_for_each(|(used, ty)| self.push_operands(draft, &[*used], ty))
    }

    /// Makes the values that `named` stands for.
    pub(super) fn define(&mut self, named: Use<'s>, types: &[Type], origin: Origin) -> Result<SmallVec<[ValueId; 2]>> {
        let Use { name, place, .. } = named;
        if named.number != 0 {
            return Err(Fault::invalid(place, format!("the definition of `{name}` takes no result number")));
        }
        let mut ids = SmallVec::new();
        for (number, ty) in types.iter().enumerate() {
            let pending = if self.names.pending.is_empty() { None } else { self.names.pending.remove(&(name, number)) };
            let id = pending.map_or_else(|| self.module.values.push(Value { ty: ty.clone(), origin }), |(id, _)| id);
            let value = &mut self.module.values[id];
            if value.ty != *ty {
                return Err(Fault::invalid(place, format!("`{name}` has type `{ty}`, but was used as `{}`", value.ty)));
            }
            value.origin = origin;
            ids.push(id);
        }
        if self.names.values.insert(name, SmallVec::from_slice(&ids)).is_some() {
            return Err(Fault::invalid(place, format!("`{name}` is defined twice")));
        }
        if let Some(scope) = self.names.regions.last_mut() {
            scope.values.push(name);
        }
        Ok(ids)
    }

    /// `^name`
    pub fn successor(&mut self) -> Result<BlockId> {
        self.block_name().map(|(id, _)| *id)
    }

    /// The block that a label starts.
    pub(super) fn label(&mut self) -> Result<BlockId> {
        let place = self.place();
        let (id, used) = self.block_name()?;
        used.take().map(|_| *id).ok_or_else(|| Fault::invalid(place, "this block is defined twice"))
    }

    fn block_name(&mut self) -> Result<&mut (BlockId, Option<Place>)> {
        let place = self.place();
        let name = self.signed_name(b'^', "a block")?;
        let scope =
            self.names.regions.last_mut().ok_or_else(|| Fault::invalid(place, "a block belongs in a region"))?;
        let block = Block { parent: scope.region, number: 0, place, arguments: Vec::new(), ops: Vec::new() };
        Ok(scope.blocks.entry(name).or_insert_with(|| (self.module.blocks.push(block), Some(place))))
    }
}
