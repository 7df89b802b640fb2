//! Which memrefs and pointers may refer to the memory of which others.
//!
//! An address is followed through views, control flow and calls, but not through memory. A memref that an unknown
//! function gives is taken for a new one, as MLIR's convention for ownership has it.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Forwarding, Module, OpId, OpRef, Type, ValueId, ValueRef};

type Edges = FxHashMap<ValueId, SmallVec<[ValueId; 2]>>;

#[derive(Default)]
pub(crate) struct Aliases {
    functions: FxHashSet<OpId>,
    /// Inside one function, the values that are made directly from each, and those that each is made from.
    derived: Edges,
    sources: Edges,
    /// The calls that pass something for each parameter, and what they pass.
    arguments: FxHashMap<ValueId, Vec<Argument>>,
    /// The positions among its function's results that each value may reach.
    returned: FxHashMap<ValueId, SmallVec<[usize; 2]>>,
    /// The values whose memory may be found again through a stored address.
    stored: FxHashSet<ValueId>,
}

#[derive(Clone, Copy)]
struct Argument {
    call: OpId,
    value: ValueId,
}

#[derive(Clone, Copy)]
struct Returned {
    value: ValueId,
    position: usize,
}

impl Aliases {
    /// Of `functions`, and of all that they pass addresses to.
    pub fn of(module: &Module<'_>, functions: &[OpId]) -> Self {
        let mut aliases = Self::default();
        let mut pending = functions.to_vec();
        let mut seen: FxHashSet<_> = functions.iter().copied().collect();
        let (mut returned, mut stored) = (Vec::new(), Vec::new());
        while let Some(function) = pending.pop() {
            module.op(function).walk(&mut |op| {
                if !op.data().operands.iter().any(|&operand| module.values[operand].ty.holds_address()) {
                    return;
                }
                if op.is_return() {
                    returned.extend(
                        op.data().operands.iter().zip(0..).map(|(&value, position)| Returned { value, position }),
                    );
                } else if let Some(callee) = op.defined_callee() {
                    aliases.add_call(op, callee);
                    pending.extend(seen.insert(callee.id).then_some(callee.id));
                } else {
                    aliases.add_op(op);
                    stored.extend(stored_addresses(op));
                }
            });
        }
        aliases.functions = seen;
        aliases.follow_returns(module, returned);
        aliases.stored = aliases.origins(stored);
        aliases
    }

    /// Those that it is of, in no order.
    pub fn functions(&self) -> impl Iterator<Item = OpId> {
        self.functions.iter().copied()
    }

    /// `value`, and all in its function that may refer to its memory.
    pub fn of_value(&self, value: ValueId) -> impl Iterator<Item = ValueId> {
        let mut pending = vec![value];
        let mut seen = FxHashSet::from_iter([value]);
        std::iter::from_fn(move || {
            let value = pending.pop()?;
            pending.extend(self.derived.get(&value).into_iter().flatten().filter(|&&next| seen.insert(next)));
            Some(value)
        })
    }

    /// The values, in any function, whose memory one of `values` may refer to.
    pub fn origins(&self, mut values: Vec<ValueId>) -> FxHashSet<ValueId> {
        let mut origins = FxHashSet::default();
        while let Some(value) = values.pop() {
            if origins.insert(value) {
                values.extend(self.sources.get(&value).into_iter().flatten());
                values.extend(self.arguments.get(&value).into_iter().flatten().map(|argument| argument.value));
            }
        }
        origins
    }

    /// Whether the value's function may return its memory.
    pub fn is_returned(&self, value: ValueId) -> bool {
        self.returned.contains_key(&value)
    }

    /// Whether the value's function, or one that it calls, may store the address of its memory.
    pub fn is_stored(&self, value: ValueId) -> bool {
        self.stored.contains(&value)
    }

    fn add(&mut self, Forwarding { from, to }: Forwarding) {
        self.derived.entry(from).or_default().push(to);
        self.sources.entry(to).or_default().push(from);
    }

    fn add_op(&mut self, op: OpRef<'_>) {
        let mut edges = op.forwardings();
        for result in op.results() {
            edges.extend(viewed_operands(result).iter().map(|&from| Forwarding { from, to: result.id }));
        }
        let is_address = |value: ValueId| op.module.values[value].ty.holds_address();
        edges.into_iter().filter(|edge| is_address(edge.from) && is_address(edge.to)).for_each(|edge| self.add(edge));
    }

    fn add_call(&mut self, call: OpRef<'_>, callee: OpRef<'_>) {
        for (parameter, &value) in callee.parameters().into_iter().zip(&call.data().operands) {
            self.arguments.entry(parameter.id).or_default().push(Argument { call: call.id, value });
        }
    }

    /// Where a function may return a parameter, each call's result may be its argument.
    fn follow_returns(&mut self, module: &Module<'_>, mut pending: Vec<Returned>) {
        while let Some(Returned { value, position }) = pending.pop() {
            let positions = self.returned.entry(value).or_default();
            if positions.contains(&position) {
                continue;
            }
            positions.push(position);
            pending.extend(self.sources.get(&value).into_iter().flatten().map(|&value| Returned { value, position }));
            for Argument { call, value } in self.arguments.get(&value).cloned().unwrap_or_default() {
                let result = module.ops[call].results[position];
                self.add(Forwarding { from: value, to: result });
                let onward = self.returned.get(&result).into_iter().flatten();
                pending.extend(onward.map(|&position| Returned { value, position }));
            }
        }
    }
}

/// A store to an `alloca` of the same block, as of a descriptor for a call, does not count: it ends with that block.
fn stored_addresses(op: OpRef<'_>) -> impl Iterator<Item = ValueId> {
    let is_local = |memory: OpRef<'_>| memory.verb() == "alloca" && memory.data().parent == op.data().parent;
    let operands = &op.data().operands[..];
    let stored = match op.verb() {
        "store" if op.operand(1).ok().and_then(ValueRef::defining_op).is_some_and(is_local) => &[],
        "store" | "global_store" => &operands[..1],
        _ if op.name() == "linalg.yield" => operands,
        _ => &[],
    };
    stored.iter().copied().filter(move |&value| op.module.values[value].ty.holds_address())
}

/// The operands of its op whose memory a result may refer to.
fn viewed_operands(result: ValueRef<'_>) -> &[ValueId] {
    let (op, operands) = (result.op, &result.op.data().operands);
    let (dialect, _) = op.name().split_once('.').unwrap_or_default();
    match (dialect, op.verb()) {
        (_, "load" | "Load") => &[],
        (_, "call" | "call_indirect") if result.ty().is_memref() => &[],
        ("tensor", "cast" | "bitcast" | "extract_slice" | "expand_shape" | "collapse_shape" | "reshape")
        | ("bufferization", "to_buffer")
        | ("memref", _) => &operands[..1],
        ("tensor" | "bufferization", _) => &[],
        _ if op.regions().len() > 0 => &[],
        _ => operands,
    }
}

impl<'a> OpRef<'a> {
    /// The function that a call names, if that has a body.
    pub fn defined_callee(self) -> Option<OpRef<'a>> {
        let callee = self.has_attr("callee").then(|| self.referenced("callee").ok())??;
        callee.region(0).ok()?.entry().map(|_| callee)
    }

    /// The arguments of a function's body.
    pub fn parameters(self) -> Vec<ValueRef<'a>> {
        self.regions().next().and_then(|body| body.entry()).map_or(Vec::new(), |entry| entry.arguments())
    }
}

impl Type {
    pub fn holds_address(&self) -> bool {
        match self {
            Self::MemRef(_) | Self::UnrankedMemRef(_) | Self::Pointer(_) => true,
            Self::Vector(vector) => vector.element.holds_address(),
            Self::Array(array) => array.element.holds_address(),
            Self::Struct(ty) => ty.fields.iter().any(Self::holds_address),
            _ => false,
        }
    }
}
