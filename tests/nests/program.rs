//! Whole programs: each kernel, a function that calls it and prints a hash of each storage, and `@main`.

use crate::kernel::{Kernel, join};
use crate::scalars::{ELEMENTS, Element};

pub fn program(seeds: impl Iterator<Item = u64> + Clone) -> String {
    let mut text: String = seeds.clone().map(kernel_and_caller).collect();
    let calls: String = seeds.map(|seed| format!("  call @run_{seed}() : () -> ()\n")).collect();
    text += &format!("func.func @main() {{\n  call @prepare() : () -> ()\n{calls}  return\n}}\n\n");
    for (element, _) in ELEMENTS {
        if text.contains(&format!("_{element}(")) {
            text += &support_for(element);
        }
    }
    // Only glibc has `mallopt`.
    let is_kept = |line: &&str| cfg!(target_env = "gnu") || !line.contains("@mallopt");
    text.extend(include_str!("support.mlir").split_inclusive('\n').filter(is_kept));
    text
}

fn kernel_and_caller(seed: u64) -> String {
    let mut kernel = Kernel::new(seed);
    let (mut result, mut arrow, mut returned, mut ending) = ("", "()".to_string(), String::new(), String::new());
    if let Some(buffer) = kernel.write_body() {
        let (copy, ops, _) = kernel.placed(buffer.element, &buffer.shape);
        let (from, to) = (format!("%result : {}", buffer.ty()), format!("{} : {}", copy.name, copy.ty()));
        (result, arrow, returned) = ("%result = ", buffer.ty(), format!(" {} : {}", buffer.name, buffer.ty()));
        ending = format!("{ops}  linalg.copy ins({from}) outs({to})\n  memref.dealloc {from}\n");
    }
    for storage in &kernel.storages {
        ending += &format!("  call @print_hash_{}({}) : (memref<?xi8>) -> ()\n", storage.element, storage.name);
    }
    let text = kernel.text;
    let constants: String = text.constants.iter().map(|n| format!("  %c{n} = arith.constant {n} : index\n")).collect();
    let (names, types): (Vec<_>, Vec<_>) = text.parameters.iter().cloned().unzip();
    let (arguments, ty) = (join(names), format!("({}) -> {arrow}", join(types)));
    let (visibility, call) = if kernel.is_public {
        // No compiler knows which function this is, so the kernel must suit any caller.
        let call = format!(
            "  %pid = call @getpid() : () -> i32\n  %none = arith.constant 0 : i32\n  \
             %always = arith.cmpi ne, %pid, %none : i32\n  %kernel = func.constant @kernel_{seed} : {ty}\n  \
             %never = func.constant @decoy_{seed} : {ty}\n  %callee = arith.select %always, %kernel, %never : {ty}\n  \
             {result}call_indirect %callee({arguments}) : {ty}\n"
        );
        ("", call)
    } else {
        ("private ", format!("  {result}call @kernel_{seed}({arguments}) : {ty}\n"))
    };
    let signature = format!("({}) -> {arrow}", join(text.parameters.iter().map(|(name, ty)| format!("{name}: {ty}"))));
    let decoy = format!("func.func private @decoy_{seed}{signature} {{\n  cf.br ^stay\n^stay:\n  cf.br ^stay\n}}\n\n");
    format!(
        "func.func {visibility}@kernel_{seed}{signature} {{\n{constants}{}{}  return{returned}\n}}\n\n\
         func.func @run_{seed}() {{\n{constants}{}{call}{ending}  return\n}}\n\n{}{}\n",
        text.prelude,
        text.body,
        text.setup,
        if kernel.is_public { &decoy } else { "" },
        text.globals
    )
}

fn support_for(element: Element) -> String {
    // A cast to a value's own type is spelled as a bitcast.
    let [narrow, widen] =
        if element.bits == 64 { ["bitcast"; 2] } else { element.either(["truncf", "extf"], ["trunci", "extsi"]) };
    let from_bits = element.either(
        format!(
            "%float = func.call @float_of(%bits, %seed) : (i64, i64) -> f64\n    \
             %cell = arith.{narrow} %float : f64 to $T"
        ),
        format!("%cell = arith.{narrow} %bits : i64 to $T"),
    );
    let to_bits = element.either(
        format!("%float = arith.{widen} %cell : $T to f64\n    %bits = func.call @bits_of(%float) : (f64) -> i64"),
        format!("%bits = arith.{widen} %cell : $T to i64"),
    );
    let text = include_str!("element.mlir").replace("$FROM_BITS", &from_bits).replace("$TO_BITS", &to_bits);
    let text = text.replace("$BYTES", &element.bytes().to_string()).replace("$KIND", element.either("f", "i"));
    text.replace("$T", &element.to_string()) + "\n"
}
