//! Whether linear constraints on integers can all hold, by Fourier-Motzkin elimination.

use smallvec::SmallVec;

/// Elimination can square the number of rows. Past this many, the answer is "perhaps".
const MOST_ROWS: usize = 200;

/// The constant, then a factor for each unknown. Missing factors are zero.
type Row = SmallVec<[i64; 16]>;
const CONSTANT: usize = 0;

/// Constraints on unknowns that are named by a `K`.
#[derive(Clone)]
pub(crate) struct System<K> {
    unknowns: Vec<K>,
    zero: Vec<Row>,
    not_negative: Vec<Row>,
}

impl<K: PartialEq> System<K> {
    pub fn new() -> Self {
        Self { unknowns: Vec::new(), zero: Vec::new(), not_negative: Vec::new() }
    }

    pub fn require_zero(&mut self, constant: i64, terms: impl IntoIterator<Item = (K, i64)>) {
        let row = self.row(constant, terms);
        self.zero.push(row);
    }

    pub fn require_not_negative(&mut self, constant: i64, terms: impl IntoIterator<Item = (K, i64)>) {
        let row = self.row(constant, terms);
        self.not_negative.push(row);
    }

    fn row(&mut self, constant: i64, terms: impl IntoIterator<Item = (K, i64)>) -> Row {
        let mut row = Row::from_elem(constant, 1);
        for (unknown, factor) in terms {
            let number = self.unknowns.iter().position(|known| *known == unknown).unwrap_or(self.unknowns.len());
            if number == self.unknowns.len() {
                self.unknowns.push(unknown);
            }
            let column = 1 + number;
            row.resize(row.len().max(column + 1), 0);
            row[column] += factor;
        }
        row
    }

    /// `false` is certain, and `true` is not.
    pub fn may_hold(mut self) -> bool {
        let width = self.unknowns.len() + 1;
        self.zero.iter_mut().chain(&mut self.not_negative).for_each(|row| row.resize(width, 0));
        self.solve(width).unwrap_or(true)
    }

    /// `None` if the numbers or the rows grow too large.
    fn solve(mut self, width: usize) -> Option<bool> {
        while let Some(mut equation) = self.zero.pop() {
            // The GCD test: integers cannot make up a constant that their factors' divisor does not divide.
            let divisor = common_divisor(&equation);
            if equation[CONSTANT].checked_rem(divisor).unwrap_or(equation[CONSTANT]) != 0 {
                return Some(false);
            }
            equation.iter_mut().for_each(|number| *number /= divisor.max(1));
            self.substitute(equation, width)?;
        }
        eliminate(self.not_negative, width)
    }

    /// Takes an unknown whose factor is ±1 out of the other rows. Without one, the equation becomes two inequalities.
    fn substitute(&mut self, equation: Row, width: usize) -> Option<()> {
        let Some(pivot) = (1..width).find(|&column| equation[column].abs() == 1) else {
            let negated = combine(&equation, -1, &equation, 0)?;
            self.not_negative.extend([negated, equation]);
            return Some(());
        };
        for row in self.zero.iter_mut().chain(&mut self.not_negative).filter(|row| row[pivot] != 0) {
            *row = combine(row, 1, &equation, -row[pivot] * equation[pivot])?;
        }
        Some(())
    }
}

/// As `solve`, for rows that are all to be at least zero.
fn eliminate(mut rows: Vec<Row>, width: usize) -> Option<bool> {
    loop {
        for row in &mut rows {
            // Rounding the constant down is what uses that the unknowns are integers.
            let divisor = common_divisor(row);
            if divisor == 0 && row[CONSTANT] < 0 {
                return Some(false);
            }
            if divisor > 1 {
                row.iter_mut().for_each(|number| *number = number.div_euclid(divisor));
            }
        }
        let count = |column: usize, sign| rows.iter().filter(|row| row[column].signum() == sign).count();
        let new_rows = |column| count(column, 1) * count(column, -1);
        let present = (1..width).filter(|&column| rows.iter().any(|row| row[column] != 0));
        let Some(column) = present.min_by_key(|&column| new_rows(column)) else { return Some(true) };
        if rows.len() + new_rows(column) > MOST_ROWS {
            return None;
        }
        let bounds: Vec<_> = rows.extract_if(.., |row| row[column] != 0).collect();
        for lower in bounds.iter().filter(|row| row[column] > 0) {
            for upper in bounds.iter().filter(|row| row[column] < 0) {
                rows.push(combine(lower, -upper[column], upper, lower[column])?);
            }
        }
    }
}

fn combine(a: &Row, times_a: i64, b: &Row, times_b: i64) -> Option<Row> {
    let sum = |(a, b): (&i64, &i64)| a.checked_mul(times_a)?.checked_add(b.checked_mul(times_b)?);
    a.iter().zip(b).map(|pair| sum(pair).filter(|&number| number != i64::MIN)).collect()
}

/// Of the factors. Zero if all are.
fn common_divisor(row: &Row) -> i64 {
    row[1..].iter().fold(0, |mut a, &factor| {
        let mut b = factor.abs();
        while b != 0 {
            (a, b) = (b, a % b);
        }
        a
    })
}

#[cfg(test)]
mod tests {
    use super::System;

    #[test]
    fn never_denies_a_solution_and_finds_most_contradictions() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut unsolvable, mut denied) = (0, 0);
        for _ in 0..500 {
            let rows: Vec<[i64; 4]> = (0..4).map(|_| std::array::from_fn(|_| random.i64(-3..=3))).collect();
            let mut system = System::new();
            for unknown in 0..3 {
                system.require_not_negative(0, [(unknown, 1)]);
                system.require_not_negative(4, [(unknown, -1)]);
            }
            let terms = |row: &[i64; 4]| [(0, row[1]), (1, row[2]), (2, row[3])];
            system.require_zero(rows[0][0], terms(&rows[0]));
            rows[1..].iter().for_each(|row| system.require_not_negative(row[0], terms(row)));
            let at = |row: &[i64; 4], p: i64| row[0] + row[1] * (p % 5) + row[2] * (p / 5 % 5) + row[3] * (p / 25);
            let solvable = (0..125).any(|p| at(&rows[0], p) == 0 && rows[1..].iter().all(|row| at(row, p) >= 0));
            let may_hold = system.may_hold();
            assert!(may_hold || !solvable, "{rows:?}");
            unsolvable += usize::from(!solvable);
            denied += usize::from(!may_hold);
        }
        assert!(denied * 10 > unsolvable * 9, "{denied} of {unsolvable}");
    }
}
