//! Which pointers a function does nothing with but load, so that bindings can take them as constant.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::lir::{Definition, Function, ItemId, Kind, Op, Program, Symbol};

/// A function, and the position of one of its parameters.
pub(super) type Parameter = (ItemId, usize);

/// The parameters that may be written through, freed or kept, by their function or by one that it calls.
pub(super) fn written(program: &Program) -> FxHashSet<Parameter> {
    let mut uses = Uses::default();
    for (id, item) in &program.items {
        if let Definition::Function(function) = &item.definition {
            uses.add(id, function);
        }
    }
    let mut written = FxHashSet::default();
    while let Some(parameter) = uses.not_loads.pop() {
        if written.insert(parameter) {
            uses.not_loads.extend(uses.sources.remove(&parameter).unwrap_or_default());
        }
    }
    written
}

#[derive(Default)]
struct Uses {
    not_loads: Vec<Parameter>,
    /// For a callee's parameter, its callers' that are passed for it.
    sources: FxHashMap<Parameter, Vec<Parameter>>,
}

impl Uses {
    fn add(&mut self, id: ItemId, Function { values, body, .. }: &Function) {
        let positions: FxHashMap<_, _> = body.params.iter().copied().zip(0..).collect();
        let parameter = |value| positions.get(&values.root(value)).map(|&position| (id, position));
        self.not_loads.extend(body.yields.iter().copied().filter_map(parameter));
        body.walk(&mut |stmt| {
            self.not_loads.extend(stmt.blocks.iter().flat_map(|block| &block.yields).copied().filter_map(parameter));
            match &stmt.kind {
                Kind::Load(_) | Kind::MaskedLoad(_) => {}
                Kind::Let if let Some((Op::Offset, args)) = values.applied(stmt.results[0]) => {
                    self.not_loads.extend(parameter(args[1]));
                }
                Kind::Call(Some(Symbol::Import(name)), _) if &**name == "memmove" => {
                    self.not_loads.extend(stmt.args.first().copied().and_then(parameter));
                }
                Kind::Call(Some(Symbol::Item(callee)), _) => {
                    for (position, &arg) in stmt.args.iter().enumerate() {
                        self.sources.entry((*callee, position)).or_default().extend(parameter(arg));
                    }
                }
                _ => stmt.each_operand(values, |value| self.not_loads.extend(parameter(value))),
            }
        });
    }
}
