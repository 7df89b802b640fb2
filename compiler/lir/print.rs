//! `lir` as text, for `--emit lir`. Constants are printed where they are used.

use std::fmt::{self, Display, Formatter, Write};

use super::{
    Access, Block, Definition, Exit, Expr, Kind, OnFailure, Program, Recipe, Scalar, Stmt, Symbol, Type, Value,
    ValueTable,
};
use crate::diagnostics::join;

impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.scalar {
            Scalar::Int(bits) => write!(f, "i{bits}")?,
            Scalar::Float(format) => f.write_str(format.name())?,
        }
        if self.is_vector() { write!(f, "x{}", self.lanes) } else { Ok(()) }
    }
}

impl Display for Program {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for item in self.items.values() {
            let head = format!("{} @{}", format!("{:?}", item.linkage).to_lowercase(), item.name.escape_debug());
            match &item.definition {
                Definition::Function(function) => {
                    let printer = Printer { program: Some(self), values: &function.values };
                    writeln!(f, "{head}{}\n", printer.block(&function.body, 0, "return")?)?;
                }
                Definition::Data(data) => {
                    let kind = if data.constant { "constant" } else { "variable" };
                    writeln!(f, "{head}: {kind} of {} bytes, aligned to {}\n", data.bytes, data.align)?;
                }
                Definition::Absent => {}
            }
        }
        Ok(())
    }
}

impl ValueTable {
    /// A constant, or else the value's name.
    pub fn value_text(&self, value: Value) -> String {
        Printer { program: None, values: self }.value(value)
    }

    pub fn expr_text(&self, value: Value) -> String {
        Printer { program: None, values: self }.expr(value)
    }
}

struct Printer<'a> {
    /// Only for the names of items.
    program: Option<&'a Program>,
    values: &'a ValueTable,
}

impl Printer<'_> {
    fn block(&self, block: &Block, depth: usize, ending: &str) -> Result<String, fmt::Error> {
        let indent = "  ".repeat(depth);
        let mut text =
            if block.params.is_empty() { " {\n".into() } else { format!(" ({}) {{\n", self.defined(&block.params)) };
        for stmt in &block.stmts {
            let equals = if stmt.results.is_empty() { "" } else { " = " };
            write!(text, "{indent}  {}{equals}{}", self.defined(&stmt.results), self.stmt(stmt).trim_end())?;
            for (number, inner) in stmt.blocks.iter().enumerate() {
                let Kind::Graph(exits) = &stmt.kind else {
                    text += &self.block(inner, depth + 1, "yield")?;
                    continue;
                };
                let exit = match exits[number] {
                    Exit::Jump(to) => format!("jump ^{to}"),
                    Exit::Branch(yes, no) => format!("branch ^{yes} ^{no}"),
                    Exit::Leave => "leave".into(),
                    Exit::Unreachable => "unreachable".into(),
                };
                write!(text, " ^{number}{}", self.block(inner, depth + 1, &exit)?)?;
            }
            text += "\n";
        }
        if !block.yields.is_empty() || ending != "yield" {
            writeln!(text, "{indent}  {}", format!("{ending} {}", self.list(&block.yields)).trim_end())?;
        }
        Ok(text + &indent + "}")
    }

    fn stmt(&self, stmt: &Stmt) -> String {
        let args = self.list(&stmt.args);
        match &stmt.kind {
            Kind::Let => self.expr(stmt.results[0]),
            Kind::Load(from) => format!("load {}", self.access(from)),
            Kind::Store(to) => format!("store {args}, {}", self.access(to)),
            Kind::MaskedLoad(from) => format!("masked_load {args}, {}", self.access(from)),
            Kind::MaskedStore(to) => format!("masked_store {args}, {}", self.access(to)),
            Kind::Prefetch(from) => format!("prefetch {}", self.access(from)),
            Kind::Atomic(op, at) => format!("atomic {op:?} {args}, {}", self.access(at)),
            Kind::CompareSwap(at) => format!("compare_swap {args}, {}", self.access(at)),
            Kind::Call(callee, _) => {
                format!("call {}({args})", callee.as_ref().map_or("".into(), |to| self.symbol(to)))
            }
            Kind::Alloc { align, on_failure: OnFailure::Stop } => format!("alloc {args} aligned to {align}"),
            Kind::Alloc { align, on_failure: OnFailure::Null } => format!("alloc {args} aligned to {align}, or null"),
            Kind::Kernel(call) => {
                let variants = call.variants.iter().map(|(_, variant)| format!(" or {}", self.symbol(variant)));
                format!("kernel {}{}({args})", self.symbol(&call.callee), variants.collect::<String>())
            }
            Kind::Return => format!("return {args}"),
            Kind::Free => format!("free {args}"),
            Kind::Clear => format!("clear {args}"),
            Kind::Copy => format!("copy {args}"),
            Kind::Slot { bytes, align } => format!("slot {bytes} aligned to {align}"),
            Kind::Check(format) => format!("check {args}, {format:?}"),
            Kind::For => format!("for {args}"),
            Kind::Independent => format!("independent {args}"),
            Kind::If { .. } => format!("if {args}"),
            Kind::While => format!("while {args}"),
            Kind::Graph(_) => "graph".into(),
        }
    }

    fn expr(&self, value: Value) -> String {
        let lane = |&(value, lane): &super::Lane| match self.values.ty(value).is_vector() {
            true => format!("{value}[{lane}]"),
            false => self.value(value),
        };
        match (self.values.expr(value), self.values.ty(value).scalar) {
            (Some(Expr::Const(bits)), Scalar::Float(format)) => format!("{:?}", format.decode(*bits)),
            (Some(Expr::Const(bits)), Scalar::BOOL) => (*bits == 1).to_string(),
            (Some(Expr::Const(bits)), _) => self.values.signed(value).map_or(format!("{bits:#x}"), |n| n.to_string()),
            (Some(Expr::Address(symbol)), _) => format!("address {}", self.symbol(symbol)),
            (Some(Expr::Apply(op, args, _)), _) => format!("{} {}", format!("{op:?}").to_lowercase(), self.list(args)),
            (Some(Expr::Splat(scalar)), _) => format!("splat({})", self.value(*scalar)),
            (Some(Expr::Extract(vector, at)), _) => lane(&(*vector, *at)),
            (Some(Expr::Lanes(lanes)), _) => format!("<{}>", join(lanes.iter().map(lane))),
            (None, _) => value.to_string(),
        }
    }

    fn symbol(&self, symbol: &Symbol) -> String {
        match symbol {
            Symbol::Item(id) => match self.program {
                Some(program) => format!("@{}", program.items[*id].name.escape_debug()),
                None => id.to_string(),
            },
            Symbol::Import(name) => format!("@{}", name.escape_debug()),
            Symbol::Constant(data) => match &data.recipe {
                Recipe::Bytes(bytes) if bytes.len() <= 80 => format!("\"{}\"", bytes.escape_ascii()),
                _ => format!("<constant of {} bytes>", data.bytes),
            },
            Symbol::MachineCode(_) => "<machine code>".into(),
        }
    }

    fn access(&self, access: &Access) -> String {
        let dims = access.dims.iter().map(|dim| format!("{} * {}", self.value(dim.index), self.value(dim.stride)));
        let offset = Some(access.offset).filter(|&offset| offset != 0).map(|offset| offset.to_string());
        let doubt = if access.one_to_one || access.dims.is_empty() { "" } else { " overlapping" };
        format!("{}[{}]{doubt}", self.value(access.base), join(dims.chain(offset)))
    }

    fn value(&self, value: Value) -> String {
        if self.values.is_constant(value) { self.expr(value) } else { value.to_string() }
    }

    fn list(&self, values: &[Value]) -> String {
        join(values.iter().map(|&value| self.value(value)))
    }

    fn defined(&self, values: &[Value]) -> String {
        join(values.iter().map(|&value| format!("{value}: {}", self.values.ty(value))))
    }
}
