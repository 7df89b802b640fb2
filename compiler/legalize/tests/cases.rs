//! The operations and types to try, with seeded operands and the results that they must give.
//!
//! `MEMREFC_SEED` gives other operands, lengths and shuffles.

use std::sync::LazyLock;

use fastrand::Rng;

use super::reference::{reference, sample};
use crate::float::FloatFormat;
use crate::lir::{Access, Build, Builder, FloatCond, IntCond, Level, MathFn, Op, Scalar, Type, Value, Values};

pub(super) struct Case {
    pub name: String,
    /// The lanes of all rows of each operand.
    pub operands: Vec<(Type, Vec<u128>)>,
    pub result: Type,
    /// `None` where any value is right.
    pub expected: Vec<Option<u128>>,
    pub build: Box<BuildRow>,
}

/// It gets the operands, and then the address that its result will be stored at.
type BuildRow = dyn Fn(&mut Builder, &[Value]) -> Value + Send + Sync;

const WIDTHS: [u32; 10] = [1, 4, 8, 13, 16, 24, 32, 64, 77, 128];
const FORMATS: [FloatFormat; 4] = [FloatFormat::F16, FloatFormat::BF16, FloatFormat::F32, FloatFormat::F64];
const LENGTHS: [usize; 11] = [2, 3, 4, 5, 7, 8, 12, 16, 19, 32, 67];
const LANES_TRIED: usize = 200;

impl Case {
    pub fn rows(&self) -> usize {
        self.expected.len() / self.result.lanes()
    }

    pub fn result_bytes(&self) -> u32 {
        self.rows() as u32 * self.result.bytes()
    }

    /// A kernel of the wide back end calls nothing, and has no integers of over 64 bits. VNNI changes only products.
    fn suits(&self, level: Level) -> bool {
        let mut types = self.operands.iter().map(|(ty, _)| ty).chain([&self.result]);
        let is_product = ["Mul", "product", "sum of quads"].iter().any(|start| self.name.starts_with(start));
        !self.name.starts_with("Math")
            && types.all(|ty| ty.scalar.bytes() <= 8)
            && (is_product || level != Level::Avx512Vnni)
    }

    pub fn fault(&self, results: &[u128]) -> Option<String> {
        let is_nan = |bits| matches!(self.result.scalar, Scalar::Float(format) if format.decode(bits).is_nan());
        let is_wrong = |at: &usize| {
            self.expected[*at].is_some_and(|bits| bits != results[*at] && !(is_nan(bits) && is_nan(results[*at])))
        };
        let at = (0..results.len()).find(is_wrong)?;
        let operands: Vec<_> = self.operands.iter().filter_map(|(_, lanes)| lanes.get(at)).collect();
        Some(format!("{} of {operands:x?} gave {:x}, not {:x?}", self.name, results[at], self.expected[at]))
    }
}

/// Working out the results takes seconds, so all tests share them.
static COMMON: LazyLock<Vec<Case>> = LazyLock::new(common);
static WIDE: LazyLock<Vec<Case>> = LazyLock::new(wide);

/// Without a level, those for Cranelift.
pub(super) fn for_level(level: Option<Level>) -> Vec<&'static Case> {
    match level {
        Some(level) => COMMON.iter().chain(&*WIDE).filter(|case| case.suits(level)).collect(),
        None => COMMON.iter().collect(),
    }
}

fn scalars() -> impl Iterator<Item = Scalar> + Clone {
    WIDTHS.map(Scalar::int).into_iter().chain(FORMATS.map(Scalar::Float))
}

fn common() -> Vec<Case> {
    let mut cases = Cases::new();
    for from in scalars() {
        for (op, arity) in operations(from) {
            let to = if matches!(op, Op::Cmp(_) | Op::FCmp(_)) { Scalar::BOOL } else { from };
            cases.operation(op, arity, from, to);
        }
        for to in scalars() {
            conversions(from, to).iter().for_each(|&op| cases.operation(op, 1, from, to));
        }
        for lanes in [1].into_iter().chain(LENGTHS) {
            cases.select(from.times(lanes));
            cases.select_by_order(from.times(lanes));
            cases.shuffle(from.times(lanes));
        }
        [1, 3, 4].into_iter().for_each(|lanes| cases.masked_accesses(from.times(lanes)));
        cases.column(from, 16);
    }
    LENGTHS.into_iter().for_each(|lanes| cases.any_lane(lanes));
    LENGTHS.into_iter().for_each(|lanes| cases.carried_mask(lanes));
    [1, 31, 32, 33, 63].into_iter().for_each(|count| cases.narrow_shift(count));
    (0..120).for_each(|_| cases.narrow_product());
    (0..200).for_each(|_| cases.permutation(1));
    [1, 4, 8, 16, 19].into_iter().for_each(|lanes| cases.sum_of_quads(lanes));
    cases.all
}

/// Cranelift would only do for many registers or lanes what the common cases make it do for a few.
fn wide() -> Vec<Case> {
    let mut cases = Cases::new();
    for scalar in scalars().filter(|scalar| scalar.bytes() <= 8) {
        LENGTHS.into_iter().for_each(|lanes| cases.masked_accesses(scalar.times(lanes)));
        [32, 64].into_iter().for_each(|bytes| cases.column(scalar, bytes));
    }
    [2, 4].repeat(150).into_iter().for_each(|chunks| cases.permutation(chunks));
    cases.all
}

fn operations(scalar: Scalar) -> Vec<(Op, usize)> {
    use IntCond::*;
    use Op::*;
    let (unary, mut binary) = if scalar.is_float() {
        let compare = [FloatCond::Eq, FloatCond::Lt, FloatCond::Le].map(FCmp);
        let binary = [FAdd, FSub, FMul, FDiv, CopySign, FMin, FMax, Math(MathFn(&"fmod"))];
        (&[FNeg, FAbs, Sqrt, Floor, Ceil, Trunc, RoundEven][..], [&binary[..], &compare].concat())
    } else {
        let compare = [Eq, Ne, Lt, Le, Gt, Ge, Below, BelowEq, Above, AboveEq].map(Cmp);
        let binary = [Add, Sub, Mul, DivS, DivU, RemS, RemU, And, Or, Xor, Shl, ShrS, ShrU, MinS, MinU, MaxS, MaxU];
        (&[LeadingZeros, TrailingZeros, CountOnes][..], [&binary[..], &compare].concat())
    };
    if matches!(scalar, Scalar::Int(8..=64)) {
        binary.extend([MulHighS, MulHighU]);
    }
    let ternary = scalar.is_float().then_some((Fma, 3));
    unary.iter().map(|&op| (op, 1)).chain(binary.into_iter().map(|op| (op, 2))).chain(ternary).collect()
}

fn conversions(from: Scalar, to: Scalar) -> &'static [Op] {
    use Op::*;
    match (from.is_float(), to.is_float(), from.bits() == to.bits()) {
        _ if from == to => &[],
        (true, true, _) => &[FloatToFloat],
        (true, false, same) => &[FloatToSigned, FloatToUnsigned, Bitcast][..2 + usize::from(same)],
        (false, true, same) => &[SignedToFloat, UnsignedToFloat, Bitcast][..2 + usize::from(same)],
        _ if from.bits() < to.bits() => &[ZeroExtend, SignExtend],
        _ => &[Narrow],
    }
}

struct Cases {
    all: Vec<Case>,
    rng: Rng,
}

impl Cases {
    fn new() -> Self {
        let seed = std::env::var("MEMREFC_SEED").map_or(1, |text| text.parse().expect("a number"));
        Self { all: Vec::new(), rng: Rng::with_seed(seed) }
    }

    fn operand(&mut self, ty: Type, rows: usize) -> (Type, Vec<u128>) {
        (ty, (0..rows * ty.lanes()).map(|_| sample(&mut self.rng, ty.scalar)).collect())
    }

    /// On scalars and on vectors, and again with a constant, for which there are other instructions.
    fn operation(&mut self, op: Op, arity: usize, from: Scalar, to: Scalar) {
        for (is_vector, is_constant) in [(false, false), (true, false), (false, true), (true, true)] {
            if is_constant && arity != 2 {
                break;
            }
            let lanes = if is_vector { self.rng.choice(LENGTHS).unwrap() } else { 1 };
            let (ty, result, rows) = (from.times(lanes), to.times(lanes), LANES_TRIED / lanes);
            let mut operands: Vec<_> = (0..arity).map(|_| self.operand(ty, rows)).collect();
            if let [(_, first), (_, second)] = &mut operands[..] {
                make_defined(op, from, first, second, is_constant);
            }
            let args = |at: usize| operands.iter().map(|(_, lanes)| lanes[at]).collect::<Vec<_>>();
            let expected = (0..rows * lanes).map(|at| reference(op, from, to, &args(at))).collect();
            let constant = is_constant.then(|| operands[1].1[0]);
            let build = move |b: &mut Builder, args: &[Value]| {
                let args = constant.map_or(args[..arity].to_vec(), |bits| vec![args[0], b.constant(ty, bits)]);
                b.apply_as(op, result, &args)
            };
            let name = format!("{op:?} from {ty} to {result} with constant {constant:x?}");
            self.all.push(Case { name, operands, result, expected, build: Box::new(build) });
        }
    }

    /// The mask combines comparisons of two widths, and one of them passes through a branch.
    fn select(&mut self, ty: Type) {
        let [near, far] = [(); 2].map(|()| ty.with_scalar(Scalar::int(self.rng.choice(WIDTHS).unwrap())));
        let operands: Vec<_> = [ty, ty, near, far].map(|ty| self.operand(ty, 12)).into();
        let is_zero = |operand: usize, at: usize| operands[operand].1[at] == 0;
        let chooses_first = |at| is_zero(2, at) != (is_zero(3, at) && !is_zero(2, at - at % ty.lanes()));
        let expected = (0..12 * ty.lanes()).map(|at| Some(operands[usize::from(!chooses_first(at))].1[at])).collect();
        let build = |b: &mut Builder, args: &[Value]| {
            let [near, far] = [args[2], args[3]].map(|arg| b.with(Op::Cmp(IntCond::Eq), arg, 0));
            let first = b.extract(near, 0);
            let far =
                b.branch(first, false, |b, taken| Values::from_slice(&[if taken { b.like(far, 0) } else { far }]))[0];
            let mask = b.apply(Op::Xor, &[near, far]);
            b.select(mask, args[0], args[1])
        };
        let name = format!("select of {ty} by {near} and {far}");
        self.all.push(Case { name, operands, result: ty, expected, build: Box::new(build) });
    }

    /// A mask leaves a loop of a constant length, for lanes of another width than it was made in.
    fn carried_mask(&mut self, lanes: usize) {
        for [tested, chosen] in [[8, 64], [16, 8], [64, 16], [64, 64]] {
            let [tested, ty] = [tested, chosen].map(|bits| Scalar::int(bits).times(lanes));
            let operands: Vec<_> = [ty, ty, tested].map(|ty| self.operand(ty, 6)).into();
            let expected = (0..6 * lanes).map(|at| Some(operands[usize::from(operands[2].1[at] != 1)].1[at])).collect();
            let build = move |b: &mut Builder, args: &[Value]| {
                let (bounds, none) = ([0, 2, 1].map(|bound| b.i64(bound)), b.zero(ty.with_scalar(Scalar::BOOL)));
                let mask = b.for_loop(bounds, &[none], |b, counter, _| {
                    let counter = b.resize(counter, tested.scalar, false);
                    let counter = b.splat(counter, lanes);
                    Values::from_slice(&[b.cmp(IntCond::Eq, args[2], counter)])
                });
                b.select(mask[0], args[0], args[1])
            };
            let name = format!("select of {ty} by a carried comparison of {tested}");
            self.all.push(Case { name, operands, result: ty, expected, build: Box::new(build) });
        }
    }

    /// Arms that are compared, or are zero, have shorter forms.
    fn select_by_order(&mut self, ty: Type) {
        let orders = if ty.scalar.is_float() {
            [FloatCond::Lt, FloatCond::Le].map(Op::FCmp)
        } else {
            [IntCond::Lt, IntCond::Above].map(Op::Cmp)
        };
        for order in orders {
            let operands: Vec<_> = [ty; 2].map(|ty| self.operand(ty, LANES_TRIED / ty.lanes())).into();
            // Positions in a list of the two operands and a zero.
            let (second, yes, no) = (self.rng.usize(1..3), self.rng.usize(..3), self.rng.usize(..3));
            let choose = |(&a, &b): (&u128, &u128)| {
                let holds = reference(order, ty.scalar, Scalar::BOOL, &[a, [a, b, 0][second]])? == 1;
                Some([a, b, 0][if holds { yes } else { no }])
            };
            let expected = operands[0].1.iter().zip(&operands[1].1).map(choose).collect();
            let build = move |b: &mut Builder, args: &[Value]| {
                let values = [args[0], args[1], b.zero(ty)];
                let holds = b.apply(order, &[values[0], values[second]]);
                b.select(holds, values[yes], values[no])
            };
            let name = format!("select of {ty} by {order:?} with {:?}", (second, yes, no));
            self.all.push(Case { name, operands, result: ty, expected, build: Box::new(build) });
        }
    }

    /// Lanes from two vectors, a scalar and a constant.
    fn shuffle(&mut self, result: Type) {
        let [first, second] = [(); 2].map(|()| result.scalar.times(self.rng.choice(LENGTHS).unwrap()));
        let operands: Vec<_> = [first, second, result.scalar.into()].map(|ty| self.operand(ty, 4)).into();
        let (constant, sources) = (sample(&mut self.rng, result.scalar), self.rng.usize(1..=4));
        let lanes_in = |source: usize| operands.get(source).map_or(1, |operand| operand.0.lanes());
        let picks: Vec<_> = (0..result.lanes).map(|_| (self.rng.usize(..sources), self.rng.usize(..))).collect();
        let picks: Vec<_> = picks.into_iter().map(|(source, lane)| (source, lane % lanes_in(source))).collect();
        let lane = |row, (source, lane)| {
            operands.get(source).map_or(constant, |(ty, lanes): &(Type, Vec<u128>)| lanes[row * ty.lanes() + lane])
        };
        let expected = (0..4).flat_map(|row| picks.iter().map(move |&pick| Some(lane(row, pick)))).collect();
        let name = format!("shuffle {picks:?} of {first} and {second}");
        let build = move |b: &mut Builder, args: &[Value]| {
            let sources = [&args[..3], &[b.constant(result.scalar.into(), constant)]].concat();
            b.pick(picks.iter().map(|&(source, lane)| (sources[source], lane)))
        };
        self.all.push(Case { name, operands, result, expected, build: Box::new(build) });
    }

    /// Operands that are extended, and perhaps moved by a constant, have other instructions while they fit.
    fn narrow_product(&mut self) {
        let ty = self.rng.choice([Scalar::I32, Scalar::I64]).unwrap().times(8);
        let factors = [(); 2].map(|()| {
            let from = Scalar::int(self.rng.choice([8, 8, 16, 32]).unwrap());
            let added = self.rng.choice([0, 0, -3, 32_767, 40_000, -1 << 31, 1 << 31]).unwrap();
            (from, self.rng.bool(), added as i64)
        });
        // The second is a vector, its first lane repeated, or only the constant.
        let form = self.rng.u8(..3);
        let operands: Vec<_> = factors.map(|(from, ..)| self.operand(ty.with_scalar(from), 12)).into();
        let factor = |which: usize, at: usize| {
            let ((from, signed, added), form) = (factors[which], form * which as u8);
            let (bits, spare) = (operands[which].1[if form == 1 { at / 8 * 8 } else { at }], 128 - from.bits());
            let extended = if signed { (bits as i128) << spare >> spare } else { bits as i128 };
            i128::from(added) + if form == 2 { 0 } else { extended }
        };
        let mask = u128::MAX >> (128 - ty.scalar.bits());
        let expected = (0..96).map(|at| Some((factor(0, at) * factor(1, at)) as u128 & mask)).collect();
        let build = move |b: &mut Builder, args: &[Value]| {
            let second = if form == 1 { b.extract(args[1], 0) } else { args[1] };
            let [first, second] = [(args[0], factors[0]), (second, factors[1])].map(|(arg, (_, signed, added))| {
                let extended = b.resize(arg, ty.scalar, signed);
                b.with(Op::Add, extended, added)
            });
            let second = match form {
                0 => second,
                1 => b.splat(second, 8),
                _ => b.number(ty, factors[1].2),
            };
            b.mul(first, second)
        };
        let name = format!("product in {ty} of {factors:?} in form {form}");
        self.all.push(Case { name, operands, result: ty, expected, build: Box::new(build) });
    }

    fn narrow_shift(&mut self, count: i64) {
        let (operand, result) = (self.operand(Scalar::I64.times(6), 12), Scalar::I32.times(6));
        let expected = operand.1.iter().map(|&bits| Some(((bits as i64 >> count) as u32).into())).collect();
        let build = move |b: &mut Builder, args: &[Value]| {
            let shifted = b.with(Op::ShrS, args[0], count);
            b.convert(Op::Narrow, shifted, Scalar::I32)
        };
        let name = format!("lower halves of a shift by {count}");
        self.all.push(Case { name, operands: vec![operand], result, expected, build: Box::new(build) });
    }

    /// The same lane of as many vectors as a register has lanes, as in a transpose; and regular shuffles of one.
    fn column(&mut self, scalar: Scalar, register_bytes: usize) {
        let ty = scalar.times((register_bytes / scalar.bytes() as usize).max(2));
        for lane in (0..ty.lanes()).step_by(register_bytes / 8 - 1).take(5) {
            self.picks(ty, (0..ty.lanes()).map(|source| (source, lane)).collect());
            self.picks(ty, vec![(0, lane); ty.lanes()]);
            self.picks(ty, (0..ty.lanes()).map(|at| (0, (lane + at) % ty.lanes())).collect());
            self.picks(ty, (0..ty.lanes()).map(|at| (0, (lane + at * 2) % ty.lanes())).collect());
            self.picks(ty, (0..ty.lanes()).map(|at| (0, (lane + at / 2) % ty.lanes())).collect());
        }
    }

    /// Lanes from up to four registers, for which x86-64 has many forms. Runs of them may stay together, and each 128
    /// bits may repeat the pattern of the first.
    fn permutation(&mut self, chunks: usize) {
        let scalar = self.rng.choice([Scalar::F32, Scalar::F32, Scalar::I8, Scalar::I16, Scalar::F64]).unwrap();
        let chunk = 16 / scalar.bytes() as usize;
        let lanes = chunk * chunks;
        let (sources, in_place) = (self.rng.usize(1..=4), self.rng.u8(..4) == 0);
        let period = if self.rng.bool() { chunk } else { lanes };
        let run = self.rng.choice([1, 1, 2, chunk]).unwrap();
        let pick = |at| (self.rng.usize(..sources), if in_place { at } else { self.rng.usize(..period / run) });
        let runs: Vec<_> = (0..period / run).map(pick).collect();
        let lane = |at: usize| {
            let (source, number) = runs[at % period / run];
            (source, at / period * period + number * run + at % run)
        };
        self.picks(scalar.times(lanes), (0..lanes).map(lane).collect());
    }

    /// Stores one vector, another over it under a mask, and loads what is there under a second mask.
    fn masked_accesses(&mut self, ty: Type) {
        let truths = ty.with_scalar(Scalar::BOOL);
        let mut operands: Vec<_> = [ty, ty, truths, truths].map(|ty| self.operand(ty, 6)).into();
        operands[2..].iter_mut().for_each(|(_, lanes)| lanes[..ty.lanes()].fill(1));
        let lane = |at| {
            let [old, new, is_stored, is_loaded] = [0, 1, 2, 3].map(|operand: usize| operands[operand].1[at]);
            Some(is_loaded * if is_stored == 1 { new } else { old })
        };
        let expected = (0..6 * ty.lanes()).map(lane).collect();
        let build = move |b: &mut Builder, args: &[Value]| {
            let cell = Access::raw(args[4], 0);
            b.store(args[0], cell.clone());
            b.masked_store(args[1], cell.clone(), args[2]);
            b.masked_load(ty, cell, args[3])
        };
        let name = format!("masked accesses of {ty}");
        self.all.push(Case { name, operands, result: ty, expected, build: Box::new(build) });
    }

    /// Of eight lanes, the first half is also computed alone, from the same registers.
    fn sum_of_quads(&mut self, lanes: usize) {
        let ty = Scalar::I32.times(lanes);
        let operands: Vec<_> = [ty; 3].map(|ty| self.operand(ty, 20)).into();
        let lane = |at| {
            let [sum, unsigned, signed] = [0, 1, 2].map(|operand: usize| operands[operand].1[at] as u32);
            let pairs = (!unsigned).to_le_bytes().into_iter().zip((!signed).to_le_bytes());
            let products = pairs.map(|(a, b)| i32::from(a) * i32::from(b.cast_signed()));
            Some(sum.wrapping_add_signed(products.sum()).into())
        };
        let expected = (0..20 * lanes).map(lane).collect();
        let build = move |b: &mut Builder, args: &[Value]| {
            let factors = [args[1], args[2]].map(|arg| b.not(arg));
            let halves = factors.map(|factor| b.pick(b.lanes_of(factor).take(lanes.div_ceil(2))));
            let [first_half, products] = [halves, factors].map(|factors| b.apply(Op::MulQuads, &factors));
            let products = if lanes == 8 { b.insert(products, 0, first_half) } else { products };
            b.add(args[0], products)
        };
        self.all.push(Case {
            name: format!("sum of quads in {ty}"),
            operands,
            result: ty,
            expected,
            build: Box::new(build),
        });
    }

    fn picks(&mut self, ty: Type, picks: Vec<(usize, usize)>) {
        let sources = picks.iter().map(|&(source, _)| source + 1).max().unwrap();
        let operands: Vec<_> = (0..sources).map(|_| self.operand(ty, 1)).collect();
        let expected = picks.iter().map(|&(source, lane)| Some(operands[source].1[lane])).collect();
        let name = format!("picks {picks:?} of {ty}");
        let build = move |b: &mut Builder, args: &[Value]| b.pick(picks.iter().map(|&(at, lane)| (args[at], lane)));
        self.all.push(Case { name, operands, result: ty, expected, build: Box::new(build) });
    }

    /// Each row but the last has one lane set. Spare lanes compare as true if they hold zeros.
    fn any_lane(&mut self, lanes: usize) {
        for bits in [8, 32, 64, 128] {
            let ty = Scalar::int(bits).times(lanes);
            let rows = (0..=lanes).flat_map(|row| (0..lanes).map(move |lane| (row != lane).into()));
            let expected = (0..=lanes).map(|row| Some((row < lanes).into())).collect();
            let build = |b: &mut Builder, args: &[Value]| {
                let mask = b.with(Op::Cmp(IntCond::Eq), args[0], 0);
                b.apply(Op::AnyLane, &[mask])
            };
            let (name, operands) = (format!("any lane of {ty}"), vec![(ty, rows.collect())]);
            self.all.push(Case { name, operands, result: Type::BOOL, expected, build: Box::new(build) });
        }
    }
}

/// Keeps shifts in range and divisions from trapping.
fn make_defined(op: Op, scalar: Scalar, first: &mut [u128], second: &mut [u128], is_constant: bool) {
    if is_constant {
        second.fill(second[0]);
    }
    let smallest = 1 << (scalar.bits() - 1);
    for (a, b) in first.iter_mut().zip(second) {
        if op.is_shift() {
            *b %= u128::from(scalar.bits());
        } else if op.is_division() {
            *b = (*b).max(1);
            *a = if *a == smallest && b.count_ones() == scalar.bits() { 0 } else { *a };
        }
    }
}
