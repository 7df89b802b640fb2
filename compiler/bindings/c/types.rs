//! The types that a header defines. Each has a guard of its own, so that headers can share them.

use std::collections::BTreeSet;

use crate::bindings::Number;
use crate::diagnostics::join;
use crate::ir::Type;

/// The ranks that get a descriptor for the sake of an unranked memref.
const USUAL_RANKS: std::ops::RangeInclusive<usize> = 0..=4;

/// The element of a descriptor whose real one C cannot name.
const OPAQUE: Number = Number { name: "void", c: "void", rust: "" };

pub(super) struct Types {
    index_bits: u32,
    numbers: BTreeSet<Number>,
    descriptors: BTreeSet<(Number, usize)>,
    has_unranked: bool,
}

impl Types {
    pub fn new(index_bits: u32) -> Self {
        Self { index_bits, numbers: BTreeSet::new(), descriptors: BTreeSet::new(), has_unranked: false }
    }

    /// A number in a register.
    pub fn passed(&mut self, ty: &Type) -> Option<&'static str> {
        Number::passed(ty, self.index_bits).map(|number| self.using(number).c)
    }

    /// A number in memory.
    pub fn stored(&mut self, ty: &Type) -> Option<&'static str> {
        Number::stored(ty, self.index_bits).map(|number| self.using(number).c)
    }

    /// The descriptor of a memref, ranked or not.
    pub fn descriptor(&mut self, ty: &Type) -> Option<String> {
        let element = ty.element().filter(|_| ty.is_memref())?;
        let element = self.using(Number::stored(element, self.index_bits).unwrap_or(OPAQUE));
        let Type::MemRef(memref) = ty else {
            self.has_unranked = true;
            self.descriptors.extend(USUAL_RANKS.map(|rank| (element, rank)));
            return Some(self.name("unranked"));
        };
        self.descriptors.insert((element, memref.rank()));
        Some(self.ranked_name(element, memref.rank()))
    }

    fn using(&mut self, number: Number) -> Number {
        self.numbers.insert(number);
        number
    }

    fn name(&self, kind: &str) -> String {
        format!("memref{}_{kind}", if self.index_bits == 32 { "32" } else { "" })
    }

    fn ranked_name(&self, element: Number, rank: usize) -> String {
        self.name(&format!("{rank}d_{}", element.name))
    }

    pub fn definitions(&self) -> String {
        let numbers = self.numbers.iter().filter_map(|&Number { name, c, .. }| {
            let complex = |part| format!("typedef struct {c} {{ {part} real, imaginary; }} {c};\n");
            let definition = match name {
                "c32" => complex("float"),
                "c64" => complex("double"),
                "ptr" => format!("typedef void *{c};\n"),
                _ => return None,
            };
            Some(guarded(c, &definition))
        });
        let ranked = self.descriptors.iter().map(|&(element, rank)| self.ranked(element, rank));
        numbers.chain(ranked).chain(self.has_unranked.then(|| self.unranked())).collect()
    }

    fn ranked(&self, element: Number, rank: usize) -> String {
        let (name, c, index) = (self.ranked_name(element, rank), element.c, format!("int{}_t", self.index_bits));
        let each = |part: &dyn Fn(usize) -> String| (0..rank).map(part).collect::<String>();
        let stride = |dim: usize| match (dim + 1..rank).map(|inner| format!("size{inner}")).collect::<Vec<_>>() {
            inner if inner.is_empty() => "1".into(),
            inner => inner.join(" * "),
        };
        // C has no array of length 0.
        let (arrays, values) = match rank {
            0 => Default::default(),
            _ => (
                format!("  {index} sizes[{rank}];\n  {index} strides[{rank}];\n"),
                format!(
                    ", {{{}}}, {{{}}}",
                    join((0..rank).map(|dim| format!("size{dim}"))),
                    join((0..rank).map(stride))
                ),
            ),
        };
        let (sizes, passed) = (each(&|dim| format!(", {index} size{dim}")), each(&|dim| format!(", size{dim}")));
        let mut text = format!(
            "typedef struct {name} {{\n  {c} *allocated;\n  {c} *aligned;\n  {index} offset;\n{arrays}}} {name};\n\n\
             /* Describes a row-major array, and does not copy it. */\n\
             static inline {name} {name}_of({c} *data{sizes}) {{\n  \
               {name} memref = {{data, data, 0{values}}};\n  \
               return memref;\n\
             }}\n\n\
             /* The same for an argument that is only read. */\n\
             static inline {name} {name}_of_const(const {c} *data{sizes}) {{\n  \
               return {name}_of(({c} *)(uintptr_t)data{passed});\n\
             }}\n"
        );
        if element != OPAQUE {
            let indices = each(&|dim| format!(", {index} index{dim}"));
            let steps = each(&|dim| format!(" + index{dim} * memref->strides[{dim}]"));
            text += &format!(
                "\nstatic inline {c} *{name}_at(const {name} *memref{indices}) {{\n  \
                   return memref->aligned + (memref->offset{steps});\n\
                 }}\n"
            );
        }
        guarded(&name, &text)
    }

    fn unranked(&self) -> String {
        let (name, bits) = (self.name("unranked"), self.index_bits);
        let fields = format!("  int{bits}_t rank;\n  void *descriptor; /* a ranked one */\n");
        guarded(&name, &format!("typedef struct {name} {{\n{fields}}} {name};\n"))
    }
}

fn guarded(name: &str, definition: &str) -> String {
    let guard = format!("MEMREFC_{}", name.to_uppercase());
    format!("#ifndef {guard}\n#define {guard}\n{definition}#endif\n\n")
}
