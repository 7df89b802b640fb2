//! Floats of 8 bits or fewer: all numbers, all pairs, and both sides of every tie, against a search among the numbers.

use std::error::Error;
use std::fs::File;
use std::process::Command;

use npyz::{NpyFile, WriteOptions, WriterBuilder};

const CASES: usize = 1 << 16;
const MODES: [&str; 5] = ["to_nearest_even", "to_nearest_away", "toward_zero", "upward", "downward"];

/// Each format's name, bits, bits of fraction, and smallest and largest positive number.
const FORMATS: [(&str, u32, u32, f64, f64); 11] = [
    ("f8E5M2", 8, 2, 1.0 / 65536.0, 57344.0),
    ("f8E4M3", 8, 3, 1.0 / 512.0, 240.0),
    ("f8E4M3FN", 8, 3, 1.0 / 512.0, 448.0),
    ("f8E5M2FNUZ", 8, 2, 1.0 / 131072.0, 57344.0),
    ("f8E4M3FNUZ", 8, 3, 1.0 / 1024.0, 240.0),
    ("f8E4M3B11FNUZ", 8, 3, 1.0 / 8192.0, 30.0),
    ("f8E3M4", 8, 4, 1.0 / 64.0, 15.5),
    ("f8E8M0FNU", 8, 0, 1.0 / (1u128 << 127) as f64, (1u128 << 127) as f64),
    ("f6E2M3FN", 6, 3, 0.125, 7.5),
    ("f6E3M2FN", 6, 2, 0.0625, 28.0),
    ("f4E2M1FN", 4, 1, 0.5, 6.0),
];

struct Format {
    name: &'static str,
    bits: u32,
    /// Those without a sign in increasing order, and then the first that is too large.
    numbers: Vec<f64>,
}

impl Format {
    fn new((name, bits, fraction_bits, smallest, largest): (&'static str, u32, u32, f64, f64)) -> Self {
        let (mut numbers, mut step) = (vec![if fraction_bits == 0 { smallest } else { 0.0 }], smallest);
        while let Some(&last) = numbers.last().filter(|&&last| last <= largest) {
            step *= if last >= step * f64::from(2 << fraction_bits) { 2.0 } else { 1.0 };
            numbers.push(last + step);
        }
        Self { name, bits, numbers }
    }

    fn is_scale(&self) -> bool {
        self.name.ends_with("FNU")
    }

    fn has_infinity(&self) -> bool {
        !self.name.contains("FN")
    }

    fn value(&self, bits: usize) -> f64 {
        let sign = 1 << (self.bits - u32::from(!self.is_scale()));
        let (code, is_negative) = (bits % (1 << self.bits) % sign, bits % (1 << self.bits) >= sign);
        let size = match code.cmp(&(self.numbers.len() - 1)) {
            _ if self.name.ends_with("UZ") && code == 0 && is_negative => f64::NAN,
            std::cmp::Ordering::Less => self.numbers[code],
            std::cmp::Ordering::Equal if self.has_infinity() => f64::INFINITY,
            _ => f64::NAN,
        };
        if is_negative { -size } else { size }
    }

    /// `None` if any number will do.
    fn round(&self, value: f64, mode: &str) -> Option<f64> {
        if value.is_nan() || self.is_scale() && value < 0.0 {
            return Some(f64::NAN).filter(|_| self.bits == 8);
        }
        let (size, beyond) = (value.abs(), self.numbers.len() - 1);
        let above = self.numbers.partition_point(|&number| number < size).min(beyond);
        let below = self.numbers.partition_point(|&number| number <= size).clamp(1, beyond) - 1;
        let middle = self.numbers[below].midpoint(self.numbers[above]);
        let goes_out = match mode {
            _ if size == f64::INFINITY => true,
            "toward_zero" => false,
            "upward" | "downward" => (mode == "upward") == (value > 0.0),
            "to_nearest_even" if size == middle => above % 2 == 0 || self.is_scale(),
            _ => size >= middle,
        };
        let rounded = match if goes_out { above } else { below } {
            code if code < beyond => self.numbers[code],
            _ if self.has_infinity() => f64::INFINITY,
            _ if self.bits == 8 => f64::NAN,
            _ => self.numbers[beyond - 1],
        };
        let has_sign = !(self.is_scale() || rounded == 0.0 && self.name.ends_with("UZ"));
        Some(if has_sign { rounded.copysign(value) } else { rounded })
    }

    /// The numbers and the ties with their neighbours, and then a sample of all exponents.
    fn doubles(&self) -> Vec<f64> {
        let edges = self.numbers.windows(2).flat_map(|pair| [pair[0], pair[0].midpoint(pair[1]), pair[1]]);
        let near = edges.chain([0.0, f64::INFINITY, f64::NAN]).flat_map(|edge| {
            [edge, edge.next_up(), edge.next_down(), (edge as f32).next_up().into(), (edge as f32).next_down().into()]
        });
        let sample = (0..).map(|number: u32| f32::from_bits(number.wrapping_mul(0x9e37_79b9)).into());
        near.flat_map(|size| [size, -size]).chain(sample).take(CASES).collect()
    }
}

/// The operands of one case. `%x`, `%y` and `%z` have the format, `%d` is an `f64`, `%s` an `f32` and `%n` an `i64`.
struct Case {
    x: f64,
    y: f64,
    z: f64,
    d: f64,
    n: i64,
}

/// An op that gives a `T`, its mode, and its result before rounding.
type Row = (String, &'static str, fn(&Case) -> f64);

/// Keeps an integer on its side of every tie.
fn odd(size: u64) -> f64 {
    (if size >> 53 == 0 { size } else { size & !0x7ff | u64::from(size & 0x7ff != 0) << 11 }) as f64
}

fn rows() -> Vec<Row> {
    let plain = |op: &str, exact| (op.to_string(), MODES[0], exact);
    let mut rows: Vec<Row> = vec![
        plain("arith.addf %x, %y : T", (|case| case.x + case.y) as fn(&Case) -> f64),
        plain("arith.subf %x, %y : T", |case| case.x - case.y),
        plain("arith.mulf %x, %y : T", |case| case.x * case.y),
        plain("arith.divf %x, %y : T", |case| case.x / case.y),
        plain("arith.negf %x : T", |case| -case.x),
        plain("math.copysign %x, %z : T", |case| case.x.copysign(case.z)),
        plain("math.fma %x, %y, %z : T", |case| case.x.mul_add(case.y, case.z)),
        plain("math.sqrt %x : T", |case| case.x.sqrt()),
        plain("math.rsqrt %x : T", |case| 1.0 / case.x.sqrt()),
        plain("math.round %x : T", |case| case.x.round()),
        plain("arith.sitofp %n : i64 to T", |case| odd(case.n.unsigned_abs()).copysign(case.n as f64)),
        plain("arith.uitofp %n : i64 to T", |case| odd(case.n as u64)),
    ];
    for mode in MODES {
        rows.push((format!("arith.truncf %d {mode} : f64 to T"), mode, |case| case.d));
        rows.push((format!("arith.truncf %s {mode} : f32 to T"), mode, |case| (case.d as f32).into()));
        rows.push((format!("arith.divf %x, %y {mode} : T"), mode, |case| case.x / case.y));
    }
    rows
}

fn source(format: &Format, rows: &[Row]) -> String {
    let (results, bits) = (format!("memref<{}x{CASES}xf32>", rows.len()), format.bits);
    let each = |(row, (op, ..)): (usize, &Row)| {
        format!(
            "affine.for %i = 0 to {CASES} {{
              %d = affine.load %doubles[%i] : memref<{CASES}xf64>
              %n = affine.load %integers[%i] : memref<{CASES}xi64>
              %s = arith.truncf %d : f64 to f32
              %high = arith.shrui %i, %eight : index
              %mixed = arith.addi %i, %high : index
              %x_bits = arith.index_cast %i : index to i{bits}
              %y_bits = arith.index_cast %high : index to i{bits}
              %z_bits = arith.index_cast %mixed : index to i{bits}
              %x = arith.bitcast %x_bits : i{bits} to T
              %y = arith.bitcast %y_bits : i{bits} to T
              %z = arith.bitcast %z_bits : i{bits} to T
              %small = {op}
              %wide = arith.extf %small : T to f32
              affine.store %wide, %results[{row}, %i] : {results}
            }}\n"
        )
    };
    let loops: String = rows.iter().enumerate().map(each).collect();
    format!(
        "func.func @main(%doubles: memref<{CASES}xf64>, %integers: memref<{CASES}xi64>) -> {results} {{
          %eight = arith.constant 8 : index
          %results = memref.alloc() : {results}
          {loops}
          return %results : {results}
        }}"
    )
    .replace('T', format.name)
}

fn check(format: &Format, flags: &[&str]) -> Result<(), Box<dyn Error>> {
    let (folder, rows, doubles) = (tempfile::tempdir()?, rows(), format.doubles());
    let integer = |(at, &double): (usize, &f64)| (double as i64).wrapping_sub(at as i64 % 3 - 1);
    let integers: Vec<_> = doubles.iter().enumerate().map(integer).collect();
    std::fs::write(folder.path().join("f.mlir"), source(format, &rows))?;
    save(File::create(folder.path().join("doubles.npy"))?, &doubles)?;
    save(File::create(folder.path().join("integers.npy"))?, &integers)?;
    let mut run = Command::new(env!("CARGO_BIN_EXE_memrefc"));
    run.args("run f.mlir --input doubles.npy --input integers.npy --output results.npy".split(' ')).args(flags);
    assert!(run.current_dir(&folder).status()?.success());

    let results =
        NpyFile::new(std::io::BufReader::new(File::open(folder.path().join("results.npy"))?))?.into_vec::<f32>()?;
    for at in 0..CASES {
        let [x, y, z] = [at, at >> 8, at + (at >> 8)].map(|bits| format.value(bits));
        let case = Case { x, y, z, d: doubles[at], n: integers[at] };
        for (row, (op, mode, exact)) in rows.iter().enumerate() {
            let (found, Some(wanted)) = (f64::from(results[row * CASES + at]), format.round(exact(&case), mode)) else {
                continue;
            };
            // The one NaN of a format without -0 has no sign to copy.
            let is_open = op.contains("copysign") && z.is_nan() && !format.has_infinity();
            let is_same = found.to_bits() == wanted.to_bits() || found.is_nan() && wanted.is_nan();
            let (name, Case { d, n, .. }) = (format.name, &case);
            assert!(
                is_same || is_open,
                "{name}, {flags:?}: `{op}` of {x}, {y}, {z}, {d}, {n} is {wanted}, not {found}"
            );
        }
    }
    Ok(())
}

fn save<T: npyz::AutoSerialize + Copy>(file: File, numbers: &[T]) -> std::io::Result<()> {
    let file = std::io::BufWriter::new(file);
    let mut writer = WriteOptions::new().default_dtype().shape(&[numbers.len() as u64]).writer(file).begin_nd()?;
    writer.extend(numbers.iter().copied())?;
    writer.finish()
}

#[test]
fn scalars_round_once() -> Result<(), Box<dyn Error>> {
    FORMATS.into_iter().try_for_each(|format| check(&Format::new(format), &["-O0"]))
}

#[test]
fn vectors_round_once() -> Result<(), Box<dyn Error>> {
    FORMATS.into_iter().try_for_each(|format| check(&Format::new(format), &["-O2"]))
}
