//! A random signature, and the two functions that try it.
//!
//! Both have the address of some cells. The caller loads the arguments from them, and stores the results. The
//! callee stores the arguments, and loads the results. What is stored goes `OUTPUT` bytes after its source.

use std::fmt::{self, Display, Write};

use fastrand::Rng;

use super::types::{Leaf, Type};

/// More than the values of any signature take.
pub const OUTPUT: usize = 1 << 14;

pub struct Signature {
    pub seed: u64,
    params: Vec<Slot>,
    results: Vec<Slot>,
    /// The position of the cells' address among the arguments.
    cells_at: usize,
    /// The address is marked `llvm.sret`.
    is_struct_return: bool,
    is_fastcc: bool,
}

struct Slot {
    ty: Type,
    attribute: Option<&'static str>,
    /// Where its cells start.
    offset: usize,
}

impl Signature {
    pub fn random(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        // A few types, repeated, use up the registers of one kind.
        let palette: Vec<_> = (0..rng.usize(1..=7)).map(|_| Type::random(rng)).collect();
        let param_count = rng.usize(..22);
        let result_count = rng.usize(..=5);
        let mut end = 0;
        let mut slot = |_| {
            let ty = palette[rng.usize(..palette.len())].clone();
            let attributes = [None, Some("llvm.signext"), Some("llvm.zeroext"), Some("llvm.inreg")];
            let attribute = attributes[rng.usize(..attributes.len())].filter(|_| ty.is_integer());
            let offset = end;
            end += ty.leaves().into_iter().map(cell_bytes).sum::<usize>();
            Slot { ty, attribute, offset }
        };
        let params = (0..param_count).map(&mut slot).collect();
        let results = (0..result_count).map(&mut slot).collect();
        assert!(end <= OUTPUT);
        let is_struct_return = result_count == 0 && rng.bool();
        let cells_at = rng.usize(..=if is_struct_return { param_count.min(1) } else { param_count });
        Self { seed, params, results, cells_at, is_struct_return, is_fastcc: rng.usize(..8) == 0 }
    }

    /// `SIDE_callee_SEED`, and `SIDE_caller_SEED`, which takes the address of a callee and that of the cells.
    pub fn functions(&self, side: &str) -> String {
        let convention = if self.is_fastcc { "CConv = #llvm.cconv<fastcc>" } else { "" };
        self.callee(side, convention) + &self.caller(side, convention)
    }

    /// The members of aggregate arguments that another member follows.
    pub fn early_members(&self) -> impl Iterator<Item = Leaf> {
        self.params.iter().flat_map(|param| param.ty.leaves().into_iter().rev().skip(1))
    }

    /// The signature's line for the driver, with the offset and the size of each cell.
    pub fn case(&self) -> String {
        let cells = self.params.iter().chain(&self.results).flat_map(Slot::cells);
        let spans: String = cells.map(|(leaf, offset)| format!("{{{offset}, {}}}, ", leaf.stored_bytes())).collect();
        format!("CASE({}, {spans})", self.seed)
    }

    fn callee(&self, side: &str, convention: &str) -> String {
        let mut body = Body::default();
        for (number, param) in self.params.iter().enumerate() {
            body.store(&format!("%a{number}"), param);
        }
        let results = join(self.results.iter().map(|result| body.load(result)));
        let param = |(number, slot): (_, &Slot)| format!("%a{number}: {} {}", slot.ty, slot.attributes());
        let cells = format!("%cells: !llvm.ptr {}", self.cells_attributes());
        let params = self.with_cells(self.params.iter().enumerate().map(param), cells);
        let gives = join(self.results.iter().map(|slot| format!("{} {}", slot.ty, slot.attributes())));
        let returned = if results.is_empty() { results } else { format!("{results} : {}", self.result_types()) };
        format!(
            "func.func @{side}_callee_{}({params}) -> ({gives}) attributes {{{convention}}} {{\n{}return {returned}\n}}\n",
            self.seed, body.text
        )
    }

    fn caller(&self, side: &str, convention: &str) -> String {
        let mut body = Body::default();
        let args = self.with_cells(self.params.iter().map(|param| body.load(param)), "%cells".into());
        let takes = self.with_cells(self.params.iter().map(|slot| slot.ty.to_string()), "!llvm.ptr".into());
        let ty = format!("({takes}) -> ({})", self.result_types());
        let arg_attrs = self.with_cells(self.params.iter().map(Slot::attributes), self.cells_attributes().into());
        let mut attributes = vec![format!("arg_attrs = [{arg_attrs}]")];
        if let [result] = &self.results[..] {
            attributes.push(format!("res_attrs = [{}]", result.attributes()));
        }
        if self.is_fastcc {
            attributes.push(convention.into());
        }
        let names = if self.results.is_empty() { String::new() } else { format!("%r:{} =", self.results.len()) };
        _ = writeln!(body.text, "{names} func.call_indirect %callee({args}) {{{}}} : {ty}", join(attributes));
        for (number, result) in self.results.iter().enumerate() {
            body.store(&format!("%r#{number}"), result);
        }
        format!(
            "func.func @{side}_caller_{}(%callee: {ty}, %cells: !llvm.ptr) {{\n{}return\n}}\n",
            self.seed, body.text
        )
    }

    fn with_cells(&self, items: impl Iterator<Item = String>, cells: String) -> String {
        let mut items: Vec<_> = items.collect();
        items.insert(self.cells_at, cells);
        join(items)
    }

    fn cells_attributes(&self) -> &'static str {
        if self.is_struct_return { "{llvm.sret = i8}" } else { "{}" }
    }

    fn result_types(&self) -> String {
        join(self.results.iter().map(|slot| slot.ty.to_string()))
    }
}

impl Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let params = self.with_cells(self.params.iter().map(|slot| slot.ty.to_string()), "!llvm.ptr".into());
        let convention = if self.is_fastcc { "fastcc " } else { "" };
        write!(f, "seed {}: {convention}({params}) -> ({})", self.seed, self.result_types())
    }
}

impl Slot {
    fn attributes(&self) -> String {
        format!("{{{}}}", self.attribute.unwrap_or_default())
    }

    /// Each leaf, with the offset of its cell.
    fn cells(&self) -> impl Iterator<Item = (Leaf, usize)> {
        self.ty.leaves().into_iter().scan(self.offset, |next, leaf| {
            let offset = *next;
            *next += cell_bytes(leaf);
            Some((leaf, offset))
        })
    }
}

fn cell_bytes(leaf: Leaf) -> usize {
    leaf.stored_bytes().next_multiple_of(16)
}

fn join(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

#[derive(Default)]
struct Body {
    text: String,
    values: usize,
}

impl Body {
    fn load(&mut self, slot: &Slot) -> String {
        let ty = &slot.ty;
        let mut whole = String::new();
        for (at, (leaf, offset)) in slot.cells().enumerate() {
            let (address, stored) = (self.address(offset), leaf.stored());
            let mut value = self.op(format!("llvm.load {address} {{alignment = 16}} : !llvm.ptr -> {stored}"));
            if stored.scalar != leaf.scalar {
                value = self.op(format!("arith.trunci {value} : {stored} to {leaf}"));
            }
            if let Type::Leaf(_) = ty {
                return value;
            }
            if at == 0 {
                whole = self.op(format!("{} : {ty}", if ty.is_matrix() { "ub.poison" } else { "llvm.mlir.poison" }));
            }
            whole = self.op(match ty.is_matrix() {
                true => format!("vector.insert {value}, {whole}[{at}] : {leaf} into {ty}"),
                false => format!("llvm.insertvalue {value}, {whole}[{at}] : {ty}"),
            });
        }
        whole
    }

    fn store(&mut self, whole: &str, slot: &Slot) {
        let ty = &slot.ty;
        for (at, (leaf, offset)) in slot.cells().enumerate() {
            let mut value = match ty {
                Type::Leaf(_) => whole.into(),
                _ if ty.is_matrix() => self.op(format!("vector.extract {whole}[{at}] : {leaf} from {ty}")),
                _ => self.op(format!("llvm.extractvalue {whole}[{at}] : {ty}")),
            };
            // LLVM leaves this out where the other side has promised to extend.
            let stored = leaf.stored();
            if stored.scalar != leaf.scalar {
                let extend = if slot.attribute == Some("llvm.signext") { "extsi" } else { "extui" };
                value = self.op(format!("arith.{extend} {value} : {leaf} to {stored}"));
            }
            let address = self.address(OUTPUT + offset);
            _ = writeln!(self.text, "llvm.store {value}, {address} {{alignment = 16}} : {stored}, !llvm.ptr");
        }
    }

    fn address(&mut self, offset: usize) -> String {
        self.op(format!("llvm.getelementptr %cells[{offset}] : (!llvm.ptr) -> !llvm.ptr, i8"))
    }

    /// Gives the name of the result.
    fn op(&mut self, op: String) -> String {
        self.values += 1;
        _ = writeln!(self.text, "%v{} = {op}", self.values);
        format!("%v{}", self.values)
    }
}
