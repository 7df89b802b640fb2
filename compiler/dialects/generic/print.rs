//! Ops, regions and blocks in generic form.

use rustc_hash::FxHashMap;

use super::attributes::attributes;
use super::literals::identifier;
use crate::diagnostics::join;
use crate::ir::{BlockRef, Module, OpRef, RegionRef, ValueId, ValueRef, types_of};

/// The text of a respelled module.
pub(crate) fn print(module: &Module<'_>) -> String {
    let mut printer = Printer::default();
    module.top_ops().for_each(|op| printer.op(op));
    printer.resources(module);
    printer.text
}

#[derive(Default)]
struct Printer {
    text: String,
    depth: usize,
    /// Values are numbered as they first occur.
    numbers: FxHashMap<ValueId, usize>,
}

impl Printer {
    fn op(&mut self, op: OpRef<'_>) {
        self.indent();
        let results = self.names(&op.results());
        if !results.is_empty() {
            self.text += &format!("{results} = ");
        }
        let operands = self.names(&op.operands());
        self.text += &format!("\"{}\"({operands})", op.name());
        if op.successors().next().is_some() {
            self.text += &format!("[{}]", join(op.successors().map(label)));
        }
        self.regions(op);
        let attributes = attributes(op);
        if !attributes.is_empty() {
            self.text += &format!(" {{{}}}", join(attributes));
        }
        self.text += &format!(" : ({}) -> ({})\n", join(types_of(&op.operands())), join(types_of(&op.results())));
    }

    fn regions(&mut self, op: OpRef<'_>) {
        let is_blank = op.regions().all(|region| region.entry().is_none());
        if is_blank && (op.is_module() || op.name() == "scf.forall.in_parallel") {
            // The custom form implies the block.
            self.text += " ({^bb0:})";
        } else if op.regions().len() > 0 {
            for (number, region) in op.regions().enumerate() {
                self.text += if number == 0 { " (" } else { ", " };
                self.region(region);
            }
            self.text += ")";
        }
    }

    fn region(&mut self, region: RegionRef<'_>) {
        self.text += "{\n";
        region.blocks().for_each(|block| self.block(block));
        self.indent();
        self.text += "}";
    }

    fn block(&mut self, block: BlockRef<'_>) {
        let typed = |argument: &ValueRef<'_>| format!("{}: {}", self.name(argument.id), argument.ty());
        let arguments = join(block.arguments().iter().map(typed));
        if !arguments.is_empty() {
            self.indent();
            self.text += &format!("{}({arguments}):\n", label(block));
        } else if block.number() > 0 || block.last_op().is_none() {
            self.indent();
            self.text += &format!("{}:\n", label(block));
        }
        self.depth += 1;
        block.ops().for_each(|op| self.op(op));
        self.depth -= 1;
    }

    fn resources(&mut self, module: &Module<'_>) {
        /// Those of the alignment, which lie in front of a blob's own.
        const ALIGNMENT_DIGITS: usize = 8;
        let mut blobs: Vec<_> = module.resources.iter().collect();
        if blobs.is_empty() {
            return;
        }
        blobs.sort_by_key(|(_, digits)| digits.start);
        self.text += "\n{-#\n  dialect_resources: {\n    builtin: {";
        for (number, (name, digits)) in blobs.into_iter().enumerate() {
            let digits = String::from_utf8_lossy(&module.source[digits.start - ALIGNMENT_DIGITS..digits.end]);
            self.text += if number == 0 { "\n" } else { ",\n" };
            self.text += &format!("      {}: \"0x{digits}\"", identifier(name));
        }
        self.text += "\n    }\n  }\n#-}\n";
    }

    fn indent(&mut self) {
        self.text.extend(std::iter::repeat_n("  ", self.depth));
    }

    fn name(&mut self, value: ValueId) -> String {
        let next = self.numbers.len();
        format!("%{}", self.numbers.entry(value).or_insert(next))
    }

    fn names(&mut self, values: &[ValueRef<'_>]) -> String {
        join(values.iter().map(|value| self.name(value.id)))
    }
}

fn label(block: BlockRef<'_>) -> String {
    format!("^bb{}", block.number())
}
