//! Generated sources, each of which grows in one way.

pub struct Input {
    pub kind: &'static str,
    pub size: usize,
    pub text: String,
}

const MATRIX: &str = "memref<?x?xf32>";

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
    format!(
        "func.func @f{number}(%a: {MATRIX}, %b: {MATRIX}, %c: {MATRIX}) {{
          %c0 = arith.constant 0 : index
          %c1 = arith.constant 1 : index
          %rows = memref.dim %c, %c0 : {MATRIX}
          %columns = memref.dim %c, %c1 : {MATRIX}
          {body}
          func.return
        }}\n"
    )
}

/// Mostly elementwise loops, no two alike, and now and then a matrix product.
fn nest(number: usize) -> String {
    if number % 5 == 4 {
        return format!("linalg.matmul ins(%a, %b : {MATRIX}, {MATRIX}) outs(%c : {MATRIX})\n");
    }
    let op = ["addf", "subf", "divf", "maximumf"][number % 5];
    format!(
        "scf.for %i = %c0 to %rows step %c1 {{
          scf.for %j = %c0 to %columns step %c1 {{
            %factor = arith.constant {number}.5 : f32
            %x = memref.load %a[%i, %j] : {MATRIX}
            %y = memref.load %c[%i, %j] : {MATRIX}
            %scaled = arith.mulf %x, %factor : f32
            %z = arith.{op} %scaled, %y : f32
            memref.store %z, %c[%i, %j] : {MATRIX}
          }}
        }}\n"
    )
}
