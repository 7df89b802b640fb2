//! Generated sources, each of which grows in one way.

pub struct Input {
    pub kind: &'static str,
    pub size: usize,
    pub text: String,
}

/// A function, and then the loop nests that it may hold.
const TEMPLATES: &str = include_str!("nests.mlir.in");

impl Input {
    /// Every line but a few holds one op.
    pub fn ops(&self) -> u64 {
        self.text.lines().filter(|line| line.contains('.')).count() as u64
    }
}

/// Many small functions.
pub fn functions(size: usize) -> Input {
    let text = (0..size).map(|number| function(number, &nest(number))).collect();
    Input { kind: "functions", size, text }
}

/// One function with many loop nests.
pub fn nests(size: usize) -> Input {
    Input { kind: "nests", size, text: function(0, &(0..size).map(nest).collect::<String>()) }
}

/// One global of `size` floats, in hex as exporters write it.
pub fn weights(size: usize) -> Input {
    let mut random = fastrand::Rng::with_seed(0);
    let digits: String = (0..size).map(|_| format!("{:08X}", random.f32().to_bits().swap_bytes())).collect();
    let text = format!("memref.global constant @weights : memref<{size}xf32> = dense<\"0x{digits}\">\n");
    Input { kind: "weights", size, text }
}

fn function(number: usize, body: &str) -> String {
    templates()[0].replace("$number", &number.to_string()).replace("$body", body)
}

/// No two are alike. Each reads `$x` and `$y` and updates `$z`, so none is dead.
fn nest(number: usize) -> String {
    let nests = &templates()[1..];
    let matrix = |offset: usize| format!("%m{}", (number + offset) % 3);
    nests[number % nests.len()]
        .replace("$x", &matrix(0))
        .replace("$y", &matrix(1))
        .replace("$z", &matrix(2))
        .replace("$number", &number.to_string())
        .replace("$size", &(32 + number % 31).to_string())
}

fn templates() -> Vec<&'static str> {
    TEMPLATES.split("// -----").collect()
}
