//! The routines of MLIR's runner libraries, as MLIR text that the compiler adds to the objects that call them.
//!
//! A routine is a few pieces from `routines/` with their `$BLANKS` filled in. It has one public
//! function and needs nothing but libc, so any copy of it that the linker keeps is whole.

use alloc::string::String;

macro_rules! pieces {
    ($($path:literal),+) => { concat!($(include_str!(concat!("../routines/", $path, ".mlir"))),+) };
}

/// The C libraries that the routines tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    /// Any but those below.
    Posix,
    /// Bionic, from API level 21.
    Android,
    /// That of Microsoft or of mingw-w64.
    Windows,
    /// Such as newlib and picolibc.
    BareMetal,
}

/// The module that defines the symbol `name`, if that is a routine of the runtime.
pub fn routine(name: &str, index_bits: u32, system: System) -> Option<String> {
    let plain = name.strip_prefix("_mlir_ciface_");
    let (current, by_pointer) = (current_name(plain.unwrap_or(name)), plain.is_some());
    let index = if index_bits == 32 { "i32" } else { "i64" };
    let text = if let Some(rest) = current.strip_prefix("printMemref") {
        print_memref(rest, by_pointer, index)?
    } else if let Some(suffix) = current.strip_prefix("verifyMemRef") {
        verify_memref(suffix, by_pointer, index)?
    } else if by_pointer {
        pointer_routine(&current, system)?
    } else {
        plain_routine(&current, index, system)?
    };
    // Null stands for all streams, but picolibc faults on it.
    let flush = if system == System::BareMetal { "" } else { "%flushed = llvm.call @fflush(%0) : (i64) -> i32" };
    Some(text.replace("$NAME", name).replace("$INDEX", index).replace("$FLUSH", flush))
}

/// Until MLIR 15, `printMemrefF32` was `print_memref_f32`.
fn current_name(name: &str) -> String {
    if !name.starts_with("print_memref_") && name != "print_flops" && name != "nano_time" {
        return name.into();
    }
    let follows_gap = core::iter::once('.').chain(name.chars()).map(|previous| previous == '_');
    let letters = name.chars().zip(follows_gap).filter(|&(letter, _)| letter != '_');
    letters.map(|(letter, capital)| if capital { letter.to_ascii_uppercase() } else { letter }).collect()
}

fn plain_routine(name: &str, index: &'static str, system: System) -> Option<String> {
    let mark = |text| pieces!("print/mark").replace("$MARK", text);
    let free = |function| pieces!("system/free").replace("$FREE", function);
    let aligned = |function, operands| {
        pieces!("system/allocate_aligned").replace("$ALLOCATE", function).replace("$OPERANDS", operands)
    };
    Some(match name {
        "printI64" | "printF16" | "printBF16" | "printF32" | "printF64" => {
            Element::named(&name["print".len()..], index)?.fill(pieces!("print/value"))
        }
        "printU64" => Element::integer("i64", "%llu").fill(pieces!("print/value")),
        "printOpen" => mark("( "),
        "printClose" => mark(" )"),
        "printComma" => mark(", "),
        "printNewline" => mark("\\0A"),
        "printString" => pieces!("print/string").into(),
        "printFlops" => pieces!("common/to_stderr", "print/flops").into(),
        "rtclock" => [clock(system), pieces!("system/seconds")].concat(),
        "rtsrand" => pieces!("random/seed").into(),
        "rtrand" => pieces!("random/uniform", "random/number").into(),
        "memrefCopy" => pieces!("common/descriptor", "system/copy").into(),
        "mlirAlloc" => pieces!("system/allocate").into(),
        "mlirAlignedAlloc" if system == System::Windows => aligned("_aligned_malloc", "%size, %align"),
        // Android has had `aligned_alloc` only since API level 28.
        "mlirAlignedAlloc" if system == System::Android => aligned("memalign", "%align, %size"),
        "mlirAlignedAlloc" => aligned("aligned_alloc", "%align, %size"),
        "mlirAlignedFree" if system == System::Windows => free("_aligned_free"),
        "mlirAlignedFree" | "mlirFree" | "rtdrand" => free("free"),
        _ => return None,
    })
}

/// The routines that exist only under their `_mlir_ciface_` name.
fn pointer_routine(name: &str, system: System) -> Option<String> {
    let sort = |part, bytes, less| {
        let text = pieces!("common/descriptor", "system/sort");
        text.replace("$PART", part).replace("$BYTES", bytes).replace("$LESS", less)
    };
    Some(match name {
        "nanoTime" => [clock(system), pieces!("system/nanoseconds")].concat(),
        "shuffle" => pieces!("common/descriptor", "random/uniform", "random/shuffle").into(),
        "stdSortI64" => sort("i64", "8", "arith.cmpi slt"),
        "stdSortF32" => sort("f32", "4", "arith.cmpf olt"),
        "stdSortF64" => sort("f64", "8", "arith.cmpf olt"),
        _ => return None,
    })
}

fn clock(system: System) -> &'static str {
    if system == System::Windows { pieces!("system/clock_windows") } else { pieces!("system/clock_posix") }
}

/// `rest` is like `F32`, `ShapeF32`, `2dF32` or `Vector4x4xf32`.
fn print_memref(rest: &str, by_pointer: bool, index: &'static str) -> Option<String> {
    let elements = |suffix| Some(Element::named(suffix, index)?.fill(pieces!("common/element", "print/memref")));
    let (rank, body) = if let Some(suffix) = rest.strip_prefix("Shape") {
        (None, Element::named(suffix, index)?.fill(pieces!("print/shape")))
    } else if rest == "Vector4x4xf32" {
        (Some("2"), pieces!("print/element_4x4", "print/memref").into())
    } else if let Some((rank @ ("0" | "1" | "2" | "3" | "4"), suffix)) = rest.split_at_checked(1) {
        (Some(rank), elements(suffix.strip_prefix('d')?)?)
    } else {
        (None, elements(rest)?)
    };
    let (heading, entry) = match (rank, by_pointer) {
        (None, false) => ("Unranked Memref ", pieces!("print/expanded").into()),
        (None, true) => ("Unranked Memref ", pieces!("print/unranked").into()),
        (Some(rank), true) => ("Memref ", pieces!("print/ranked").replace("$RANK", rank)),
        (Some(_), false) => return None,
    };
    let common = pieces!("common/to_stdout", "common/descriptor", "common/metadata");
    Some([common, &body.replace("$HEADING", heading), &entry].concat())
}

fn verify_memref(suffix: &str, by_pointer: bool, index: &'static str) -> Option<String> {
    let agree = match suffix {
        "F32" => &pieces!("verify/agree_close").replace("$TOLERANCE", "1.0e-6"),
        "F64" => &pieces!("verify/agree_close").replace("$TOLERANCE", "1.0e-12"),
        "C32" | "C64" => pieces!("verify/agree_equal"),
        _ => pieces!("verify/agree_bits"),
    };
    let entry = if by_pointer { pieces!("verify/unranked") } else { pieces!("verify/expanded") };
    let common = pieces!("common/to_stderr", "common/descriptor", "common/metadata", "common/element", "verify/memref");
    Some(Element::named(suffix, index)?.fill(&[common, agree, entry].concat()))
}

/// An element type, and how `printf` shows it.
struct Element {
    /// The type itself, or that of each part of a complex number.
    part: &'static str,
    count: &'static str,
    wide: &'static str,
    format: &'static str,
}

impl Element {
    fn named(suffix: &str, index: &'static str) -> Option<Self> {
        let float = |part| Self { part, count: "1", wide: "f64", format: "%g" };
        let complex = |part| Self { part, count: "2", wide: "f64", format: "(%g,%g)" };
        Some(match suffix {
            "I8" => Self::integer("i8", "%c"),
            "I16" => Self::integer("i16", "%lld"),
            "I32" => Self::integer("i32", "%lld"),
            "I64" => Self::integer("i64", "%lld"),
            "Ind" => Self::integer(index, "%llu"),
            "F16" => float("f16"),
            "BF16" => float("bf16"),
            "F32" => float("f32"),
            "F64" => float("f64"),
            "C32" => complex("f32"),
            "C64" => complex("f64"),
            _ => return None,
        })
    }

    fn integer(part: &'static str, format: &'static str) -> Self {
        Self { part, count: "1", wide: "i64", format }
    }

    fn fill(&self, text: &str) -> String {
        let widen = match self.wide {
            wide if wide == self.part => "arith.bitcast",
            "f64" => "arith.extf",
            _ => "arith.extsi",
        };
        // C has no type for these, so the runner libraries take their bits.
        let argument = if matches!(self.part, "f16" | "bf16") { "i16" } else { self.part };
        let blanks = [
            ("$WIDEN", widen),
            ("$WIDE", self.wide),
            ("$PART", self.part),
            ("$ARGUMENT", argument),
            ("$COUNT", self.count),
            ("$FORMAT", self.format),
        ];
        blanks.iter().fold(text.into(), |text, (blank, value)| text.replace(blank, value))
    }
}
