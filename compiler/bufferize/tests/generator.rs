//! Random programs on tensors, in which few tensors are used many times, so that most writes could be seen.

use fastrand::Rng;

const SQUARE: &str = "tensor<4x4xi32>";
const STRIP: &str = "tensor<2x4xi32>";
const TILE: &str = "tensor<2x2xi32>";
/// At least 2 by 2.
const OPEN: &str = "tensor<?x?xi32>";
const UNRANKED: &str = "tensor<*xi32>";
const MEMREF: &str = "memref<4x4xi32>";
const TYPES: [&str; 8] = [SQUARE, SQUARE, SQUARE, STRIP, TILE, TILE, OPEN, UNRANKED];

const SAME: &str = "affine_map<(i, j) -> (i, j)>";
const SWAPPED: &str = "affine_map<(i, j) -> (j, i)>";

type Ty = &'static str;

pub struct Generator {
    rng: Rng,
    text: String,
    names: usize,
    /// The tensors and numbers in scope.
    values: Vec<(String, Ty)>,
    depth: usize,
}

/// Writes a line of the program.
macro_rules! emit {
    ($generator:ident, $($format:tt)*) => {{
        let line = format!($($format)*);
        $generator.text += &line;
        $generator.text.push('\n');
    }};
}

/// Writes an op with one result of type `ty`, and gives its name.
macro_rules! value {
    ($generator:ident, $ty:expr, $($format:tt)*) => {{
        let (op, name) = (format!($($format)*), $generator.name("%v"));
        emit!($generator, "{name} = {op}");
        $generator.values.push((name.clone(), $ty));
        name
    }};
}

/// A function `@case{seed}` for each seed, as `driver.c` calls them.
pub fn program(seeds: std::ops::Range<u64>) -> String {
    let mut text = format!(
        "func.func private @observe({UNRANKED}) attributes {{llvm.emit_c_interface}}
         func.func private @choose() -> i1
         func.func private @swap(%a: {SQUARE}, %b: {SQUARE}) -> ({SQUARE}, {SQUARE}) {{
           %sum = arith.addi %a, %b : {SQUARE}
           return %sum, %a : {SQUARE}, {SQUARE}
         }}
         func.func private @second(%a: {MEMREF}, %b: {MEMREF}) -> {MEMREF} {{
           return %b : {MEMREF}
         }}
         func.func private @expect(%found: {SQUARE}, %wanted: {SQUARE}) {{
           affine.for %i = 0 to 4 {{
             affine.for %j = 0 to 4 {{
               %one = tensor.extract %found[%i, %j] : {SQUARE}
               %other = tensor.extract %wanted[%i, %j] : {SQUARE}
               %same = arith.cmpi eq, %one, %other : i32
               cf.assert %same, \"a wrong element\"
             }}
           }}
           return
         }}\n"
    );
    for seed in seeds {
        let values = vec![("%a".into(), SQUARE), ("%b".into(), SQUARE), ("%n".into(), "i32")];
        let mut generator = Generator { rng: Rng::with_seed(seed), text, names: 0, values, depth: 0 };
        generator.function(seed);
        text = generator.text;
    }
    text
}

/// Values.
impl Generator {
    fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn any_type(&mut self) -> Ty {
        TYPES[self.rng.usize(..TYPES.len())]
    }

    fn index(&mut self, below: usize) -> String {
        format!("%c{}", self.rng.usize(..below))
    }

    fn condition(&mut self) -> String {
        value!(self, "i1", "func.call @choose() : () -> i1")
    }

    /// A value in scope, most likely a recent one, or else a new one.
    fn pick(&mut self, ty: Ty) -> String {
        let known: Vec<_> = self.values.iter().rev().filter(|value| value.1 == ty).take(5).collect();
        match known.len() {
            0 => self.create(ty),
            count => known[self.rng.usize(..count).min(self.rng.usize(..count))].0.clone(),
        }
    }

    fn create(&mut self, ty: Ty) -> String {
        let (square, number, first) = (self.pick(SQUARE), self.pick("i32"), self.index(3));
        match (ty, self.rng.usize(..6)) {
            (UNRANKED, _) => {
                let open = self.pick(OPEN);
                value!(self, ty, "tensor.cast {open} : {OPEN} to {ty}")
            }
            (OPEN, 0) if let Some((unranked, _)) = self.values.iter().rfind(|value| value.1 == UNRANKED).cloned() => {
                value!(self, ty, "tensor.cast {unranked} : {UNRANKED} to {ty}")
            }
            (OPEN, 1) => value!(self, ty, "tensor.extract_slice {square}[0, 1] [%c3, %c2] [1, %c1] : {SQUARE} to {ty}"),
            (OPEN, _) => {
                let from = [SQUARE, STRIP, TILE][self.rng.usize(..3)];
                let source = self.pick(from);
                value!(self, ty, "tensor.cast {source} : {from} to {ty}")
            }
            (_, 0) => value!(self, ty, "arith.constant dense<{}> : {ty}", self.rng.u8(..)),
            (_, 1) if ty == SQUARE => value!(self, ty, "linalg.fill ins({number} : i32) outs(%blank : {ty}) -> {ty}"),
            (_, 1) => value!(self, ty, "tensor.splat {number} : {ty}"),
            (STRIP, 2) => {
                let (left, right) = (self.pick(TILE), self.pick(TILE));
                value!(self, ty, "tensor.concat dim(1) {left}, {right} : ({TILE}, {TILE}) -> {ty}")
            }
            (STRIP, _) => {
                let first = if self.rng.bool() { "0" } else { &first };
                value!(self, ty, "tensor.extract_slice {square}[{first}, 0] [2, 4] [1, 1] : {SQUARE} to {ty}")
            }
            (TILE, 2) => {
                let tile = self.pick(TILE);
                let flat = value!(self, "", "tensor.collapse_shape {tile} [[0, 1]] : {ty} into tensor<4xi32>");
                value!(self, ty, "tensor.expand_shape {flat} [[0, 1]] output_shape [2, 2] : tensor<4xi32> into {ty}")
            }
            (TILE, _) => value!(self, ty, "tensor.extract_slice {square}[{first}, 1] [2, 2] [1, 2] : {SQUARE} to {ty}"),
            (_, 2) => {
                let (other, name) = (self.pick(SQUARE), self.name("%v"));
                emit!(self, "{name}:2 = func.call @swap({square}, {other}) : ({ty}, {ty}) -> ({ty}, {ty})");
                self.values.extend([0, 1].map(|at| (format!("{name}#{at}"), ty)));
                name + "#0"
            }
            (_, 3) => {
                let memref = self.lent(&square);
                emit!(self, "memref.store {number}, {memref}[{first}, %c1] : {MEMREF}");
                value!(self, ty, "bufferization.to_tensor {memref} : {MEMREF} to {ty}")
            }
            _ => {
                let tile = self.pick(TILE);
                let body = format!("{{ ^bb0(%i: index, %j: index): tensor.yield {number} : i32 }}");
                value!(self, ty, "tensor.pad {tile} low[1, 0] high[1, 2] {body} : {TILE} to {ty}")
            }
        }
    }

    /// A tensor that could take the buffer of `old`.
    fn update(&mut self, old: &str, ty: Ty) -> String {
        let (number, row, column) = (self.pick("i32"), self.index(2), self.index(2));
        let other = if ty == OPEN { old.into() } else { self.pick(ty) };
        match (ty, self.rng.usize(..if self.depth < 3 { 12 } else { 6 })) {
            (UNRANKED, _) => old.into(),
            (_, 0) => value!(self, ty, "arith.addi {old}, {other} : {ty}"),
            (_, 1) => value!(self, ty, "linalg.fill ins({number} : i32) outs({old} : {ty}) -> {ty}"),
            (SQUARE | STRIP | TILE, 2 | 3) => {
                let map = if ty != STRIP && self.rng.bool() { SWAPPED } else { SAME };
                let (seen, second) = (self.pick(ty), ["%out", "%seen", "%in"][self.rng.usize(..3)]);
                let read = if second == "%seen" {
                    format!("%seen = tensor.extract {seen}[%c0, %c0] : {ty}")
                } else {
                    "".into()
                };
                value!(
                    self,
                    ty,
                    "linalg.generic {{indexing_maps = [{map}, {SAME}], iterator_types = [\"parallel\", \"parallel\"]}}
                       ins({other} : {ty}) outs({old} : {ty}) {{
                     ^bb0(%in: i32, %out: i32): {read}
                       %some = arith.addi %in, {second} : i32
                       %all = arith.addi %some, {number} : i32
                       linalg.yield %all : i32
                     }} -> {ty}"
                )
            }
            (SQUARE, 4) => {
                let tile = self.pick(TILE);
                value!(
                    self,
                    ty,
                    "tensor.insert_slice {tile} into {old}[{row}, {column}] [2, 2] [1, 1] : {TILE} into {ty}"
                )
            }
            (SQUARE | STRIP, 6 | 7) => {
                let slice = format!("[0, {column}] [2, 2] [1, 1]");
                let tile = self.updated_tile(old, ty, &slice);
                value!(self, ty, "tensor.insert_slice {tile} into {old}{slice} : {TILE} into {ty}")
            }
            (SQUARE, 8) => self.forall(old),
            (_, 9) => self.branch(ty, Some(old)),
            (_, 10 | 11) => self.structured_loop(old, ty),
            _ => value!(self, ty, "tensor.insert {number} into {old}[{row}, {column}] : {ty}"),
        }
    }

    fn updated_tile(&mut self, whole: &str, ty: Ty, slice: &str) -> String {
        let tile = value!(self, TILE, "tensor.extract_slice {whole}{slice} : {ty} to {TILE}");
        self.depth += 1;
        let updated = self.successor(&tile, TILE);
        self.depth -= 1;
        updated
    }

    /// What a region gives for `old`: most often an update of it.
    fn successor(&mut self, old: &str, ty: Ty) -> String {
        let mut new = old.to_string();
        for _ in 0..self.rng.usize(..3) {
            self.statements(1);
            new = self.update(&new, ty);
        }
        self.statements(1);
        if self.rng.usize(..4) == 0 { self.pick(ty) } else { new }
    }
}

/// Tensors beside memrefs.
impl Generator {
    /// The memref of `square` or of another tensor, which nothing frees.
    fn lent(&mut self, square: &str) -> String {
        let other = self.pick(SQUARE);
        let lend =
            |this: &mut Self, tensor: &str| value!(this, "", "bufferization.to_buffer {tensor} : {SQUARE} to {MEMREF}");
        let first = lend(self, square);
        let header = match self.rng.usize(..5) {
            0 => return first,
            1 => {
                let (condition, second) = (self.condition(), lend(self, &other));
                return value!(self, "", "arith.select {condition}, {first}, {second} : {MEMREF}");
            }
            2 => {
                let second = lend(self, &other);
                return value!(self, "", "func.call @second({first}, {second}) : ({MEMREF}, {MEMREF}) -> {MEMREF}");
            }
            3 => format!("scf.if {} -> {MEMREF} {{ scf.yield {first} : {MEMREF} }} else", self.condition()),
            _ => format!("scf.for %i = %c0 to {} step %c1 iter_args(%old = {first}) -> {MEMREF}", self.index(3)),
        };
        let body = format!("%new = bufferization.to_buffer {other} : {SQUARE} to {MEMREF}");
        value!(self, "", "{header} {{ {body}\n scf.yield %new : {MEMREF} }}")
    }

    /// Writes a tile of a memref that starts as `old`. Copies everywhere would not show a lost write, so it
    /// checks the memref against what `tensor.insert_slice` gives.
    fn materialize(&mut self, old: &str) {
        let memref = value!(self, "", "memref.alloc() : {MEMREF}");
        emit!(self, "bufferization.materialize_in_destination {old} in writable {memref} : ({SQUARE}, {MEMREF}) -> ()");
        let first = value!(self, "", "bufferization.to_tensor {memref} restrict writable : {MEMREF} to {SQUARE}");
        let whole = (0..self.rng.usize(..3)).fold(first.clone(), |tensor, _| self.passed_on(&tensor));
        let corner = |this: &mut Self, of: &str| {
            value!(this, "", "tensor.extract_slice {of}[0, 0] [2, 2] [1, 1] : {SQUARE} to {TILE}")
        };
        let [source, contents] = match self.rng.bool() {
            true => [corner(self, &first), corner(self, old)],
            false => {
                let tile = self.pick(TILE);
                [tile.clone(), tile]
            }
        };
        let slice = format!("[{}, 1] [2, 2] [1, 1]", self.index(3));
        let (header, end) = if self.rng.bool() { ("scf.for %i = %c0 to %c2 step %c1 {", "}") } else { ("", "") };
        emit!(self, "{header}");
        let part = value!(self, "", "tensor.extract_slice {whole}{slice} : {SQUARE} to {TILE}");
        value!(self, "", "bufferization.materialize_in_destination {source} in {part} : ({TILE}, {TILE}) -> {TILE}");
        emit!(self, "{end}");
        if self.rng.bool() {
            emit!(self, "func.call @expect({whole}, {old}) : ({SQUARE}, {SQUARE}) -> ()");
        }
        let wanted = value!(self, SQUARE, "tensor.insert_slice {contents} into {old}{slice} : {TILE} into {SQUARE}");
        let found = value!(self, "", "bufferization.to_tensor {memref} : {MEMREF} to {SQUARE}");
        emit!(self, "func.call @expect({found}, {wanted}) : ({SQUARE}, {SQUARE}) -> ()");
        emit!(self, "memref.dealloc {memref} : {MEMREF}");
    }

    /// The same square, after a branch or a loop.
    fn passed_on(&mut self, square: &str) -> String {
        if self.rng.bool() {
            let condition = self.condition();
            return value!(self, "", "arith.select {condition}, {square}, {square} : {SQUARE}");
        }
        let header = format!("scf.for %i = %c0 to {} step %c1 iter_args(%same = {square})", self.index(3));
        value!(self, "", "{header} -> {SQUARE} {{ scf.yield %same : {SQUARE} }}")
    }
}

/// Statements and control flow.
impl Generator {
    fn function(&mut self, seed: u64) {
        emit!(self, "func.func @case{seed}(%a: {SQUARE}, %b: {SQUARE}, %n: i32) -> ({SQUARE}, {SQUARE}, {OPEN})");
        emit!(self, "attributes {{llvm.emit_c_interface}} {{\n%blank = tensor.empty() : {SQUARE}");
        (0..4).for_each(|number| emit!(self, "%c{number} = arith.constant {number} : index"));
        for _ in 0..3 {
            self.statements(5);
            if self.rng.usize(..4) == 0 {
                self.blocks();
            }
        }
        let results = [SQUARE, SQUARE, OPEN].map(|ty| self.pick(ty)).join(", ");
        emit!(self, "return {results} : {SQUARE}, {SQUARE}, {OPEN}\n}}");
    }

    fn statements(&mut self, most: usize) {
        for _ in 0..self.rng.usize(..=most) {
            let ty = self.any_type();
            let tensor = self.pick(ty);
            match self.rng.usize(..if self.depth < 3 { 14 } else { 9 }) {
                0 | 1 => _ = self.create(ty),
                2 if ty != UNRANKED => {
                    let (row, column) = (self.index(2), self.index(2));
                    value!(self, "i32", "tensor.extract {tensor}[{row}, {column}] : {ty}");
                }
                2..=4 => {
                    let unranked = value!(self, "", "tensor.cast {tensor} : {ty} to {UNRANKED}");
                    emit!(self, "func.call @observe({unranked}) : ({UNRANKED}) -> ()");
                }
                5 => {
                    let (condition, other) = (self.condition(), self.pick(ty));
                    value!(self, ty, "arith.select {condition}, {tensor}, {other} : {ty}");
                }
                6 if ty == SQUARE => self.materialize(&tensor),
                9 => _ = self.branch(ty, None),
                10 => {
                    let result = self.name("%v");
                    emit!(self, "{result} = scf.execute_region -> {ty} {{");
                    self.nested(|this| {
                        this.blocks();
                        let given = this.successor(&tensor, ty);
                        emit!(this, "scf.yield {given} : {ty}\n}}");
                    });
                    self.values.push((result, ty));
                }
                _ => _ = self.update(&tensor, ty),
            }
        }
    }

    fn nested(&mut self, inside: impl FnOnce(&mut Self)) {
        let outer = self.values.len();
        self.depth += 1;
        inside(self);
        self.depth -= 1;
        self.values.truncate(outer);
    }

    fn branch(&mut self, ty: Ty, old: Option<&str>) -> String {
        let (condition, name, other) = (self.condition(), self.name("%v"), self.any_type());
        emit!(self, "{name}:2 = scf.if {condition} -> ({ty}, {other}) {{");
        for end in ["} else {", "}"] {
            self.nested(|this| {
                let old = old.map_or_else(|| this.pick(ty), String::from);
                let (first, second) = (this.successor(&old, ty), this.pick(other));
                emit!(this, "scf.yield {first}, {second} : {ty}, {other}\n{end}");
            });
        }
        self.values.extend([(format!("{name}#1"), other), (format!("{name}#0"), ty)]);
        name + "#0"
    }

    /// New names for a tensor of each type, and a list of them with their types.
    fn arguments(&mut self, types: [Ty; 2]) -> ([String; 2], String) {
        let names = types.map(|_| self.name("%v"));
        let list = format!("{}: {}, {}: {}", names[0], types[0], names[1], types[1]);
        (names, list)
    }

    /// Puts `names` in scope, and gives the operands that pass their successors on.
    fn pass_on(&mut self, names: &[String; 2], types: [Ty; 2]) -> String {
        self.values.extend(names.iter().cloned().zip(types));
        let [first, second] = [0, 1].map(|at| self.successor(&names[at], types[at]));
        format!("{first}, {second} : {}", types.join(", "))
    }

    fn structured_loop(&mut self, old: &str, ty: Ty) -> String {
        let types = [ty, if self.rng.bool() { ty } else { self.any_type() }];
        let (other, name, both) = (self.pick(types[1]), self.name("%v"), types.join(", "));
        let (names, _) = self.arguments(types);
        let firsts = format!("({} = {old}, {} = {other})", names[0], names[1]);
        if self.rng.bool() {
            let (counter, trips) = (self.name("%v"), self.index(4));
            emit!(self, "{name}:2 = scf.for {counter} = %c0 to {trips} step %c1 iter_args{firsts} -> ({both}) {{");
            self.nested(|this| emit!(this, "scf.yield {}\n}}", this.pass_on(&names, types)));
        } else {
            emit!(self, "{name}:2 = scf.while {firsts} : ({both}) -> ({both}) {{");
            self.nested(|this| emit!(this, "scf.condition({}) {}", this.condition(), this.pass_on(&names, types)));
            let (names, list) = self.arguments(types);
            emit!(self, "}} do {{ ^bb0({list}):");
            self.nested(|this| emit!(this, "scf.yield {}\n}}", this.pass_on(&names, types)));
        }
        self.values.extend([1, 0].map(|at| (format!("{name}#{at}"), types[at])));
        name + "#0"
    }

    fn forall(&mut self, old: &str) -> String {
        let [name, counter, shared] = ["%v"; 3].map(|prefix| self.name(prefix));
        let slice = format!("[{counter}, 1] [2, 2] [1, 1]");
        emit!(
            self,
            "{name} = scf.forall ({counter}) = (0) to (4) step (2) shared_outs({shared} = {old}) -> {SQUARE} {{"
        );
        self.nested(|this| {
            let tile = this.updated_tile(&shared, SQUARE, &slice);
            emit!(this, "scf.forall.in_parallel {{");
            emit!(this, "tensor.parallel_insert_slice {tile} into {shared}{slice} : {TILE} into {SQUARE}\n}}\n}}");
        });
        self.values.push((name.clone(), SQUARE));
        name
    }

    /// A block that may be skipped or repeated, and then one that goes on.
    fn blocks(&mut self) {
        let (types, [body, end]) = ([self.any_type(), self.any_type()], ["^b"; 2].map(|prefix| self.name(prefix)));
        let jump = |this: &mut Self, again: String| {
            let ([first, second], condition) = (types.map(|ty| this.pick(ty)), this.condition());
            emit!(this, "cf.cond_br {condition}, {again}, {end}({first}, {second} : {})", types.join(", "));
        };
        let [first, second] = types.map(|ty| self.pick(ty));
        jump(self, format!("{body}({first}, {second} : {})", types.join(", ")));
        let (names, list) = self.arguments(types);
        emit!(self, "{body}({list}):");
        self.nested(|this| {
            let (to, passed) = (if this.rng.bool() { &body } else { &end }, this.pass_on(&names, types));
            jump(this, format!("{to}({passed})"));
        });
        let (names, list) = self.arguments(types);
        emit!(self, "{end}({list}):");
        self.values.extend(names.into_iter().zip(types));
    }
}
