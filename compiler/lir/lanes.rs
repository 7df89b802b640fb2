//! Moving lanes about. Picks of picks collapse, so a chain of inserts ends as one shuffle.

use super::{Builder, Expr, Lane, Op, Value};

impl Builder {
    pub fn splat(&mut self, scalar: Value, lanes: usize) -> Value {
        if lanes == 1 { scalar } else { self.intern(self.ty(scalar).scalar.times(lanes), Expr::Splat(scalar)) }
    }

    /// Where a lane first came from.
    fn origin(&self, (value, lane): Lane) -> Lane {
        match self.expr(value) {
            Some(Expr::Splat(scalar)) => self.origin((*scalar, 0)),
            Some(Expr::Extract(vector, lane)) => (*vector, *lane),
            Some(Expr::Lanes(lanes)) => lanes[usize::from(lane)],
            _ => (value, lane),
        }
    }

    pub fn extract(&mut self, vector: Value, lane: usize) -> Value {
        let (source, lane) = self.origin((vector, lane as u16));
        let ty = self.ty(source);
        if ty.is_vector() { self.intern(ty.scalar.into(), Expr::Extract(source, lane)) } else { source }
    }

    /// The vector of `picks`, each a value and one of its lanes. One pick gives a scalar.
    pub fn pick(&mut self, picks: impl IntoIterator<Item = (Value, usize)>) -> Value {
        let lanes: Vec<Lane> = picks.into_iter().map(|(value, lane)| self.origin((value, lane as u16))).collect();
        let (first, ty) = (lanes[0], self.ty(lanes[0].0));
        if lanes.iter().all(|&lane| lane == first) {
            let scalar = self.extract(first.0, first.1.into());
            self.splat(scalar, lanes.len())
        } else if lanes.iter().copied().eq((0..ty.lanes).map(|lane| (first.0, lane))) {
            first.0
        } else {
            self.intern(ty.scalar.times(lanes.len()), Expr::Lanes(lanes.into()))
        }
    }

    pub fn vector(&mut self, scalars: &[Value]) -> Value {
        self.pick(scalars.iter().map(|&scalar| (scalar, 0)))
    }

    pub fn scalars(&mut self, vector: Value) -> Vec<Value> {
        (0..self.ty(vector).lanes()).map(|lane| self.extract(vector, lane)).collect()
    }

    /// Every lane of `value`, for `pick`.
    pub fn lanes_of(&self, value: Value) -> impl Iterator<Item = (Value, usize)> + Clone + use<> {
        (0..self.ty(value).lanes()).map(move |lane| (value, lane))
    }

    /// `vector` with the lanes of `part`, a scalar or a vector, from lane `first` on.
    pub fn insert(&mut self, vector: Value, first: usize, part: Value) -> Value {
        let covered = first..first + self.ty(part).lanes();
        self.pick(self.lanes_of(vector).map(|old| if covered.contains(&old.1) { (part, old.1 - first) } else { old }))
    }

    /// `0, 1, 2...` in the integer type `ty`.
    pub fn iota(&mut self, ty: super::Type) -> Value {
        let lanes: Vec<_> = (0..ty.lanes).map(|lane| self.constant(ty.scalar.into(), lane.into())).collect();
        self.vector(&lanes)
    }

    pub fn all_lanes(&mut self, mask: Value) -> Value {
        if self.is_constant(mask) {
            let all = self.scalars(mask).iter().all(|&lane| self.bits(lane) != Some(0));
            return self.bool(all);
        }
        if let Some(all) = self.all_lanes_by_scalars(mask) {
            return all;
        }
        let off = self.not(mask);
        let any_off = self.apply(Op::AnyLane, &[off]);
        self.not(any_off)
    }

    /// The masks of a row's ends compare one number with the lanes' own, so the first and the last lane tell.
    fn all_lanes_by_scalars(&mut self, mask: Value) -> Option<Value> {
        if let Some(&Expr::Splat(truth)) = self.expr(mask) {
            return Some(truth);
        }
        let (op, &[a, b]) = self.applied(mask)? else { return None };
        let [first, second] = match (op, self.expr(a)?) {
            (Op::And, _) if !matches!(self.applied(b), Some((Op::And, _))) => {
                [self.all_lanes_by_scalars(a)?, self.all_lanes_by_scalars(b)?]
            }
            (Op::Cmp(_), &Expr::Splat(bound)) if op.is_signed() && self.is_constant(b) => {
                let mut numbers = self.scalars(b);
                numbers.sort_by_key(|&number| self.signed(number));
                [numbers[0], numbers[numbers.len() - 1]].map(|number| self.apply(op, &[bound, number]))
            }
            _ => return None,
        };
        Some(self.and(first, second))
    }

    /// Combines all lanes, pairing them in an order that only an exact or relaxed `combine` may ignore.
    pub fn reduce_lanes(
        &mut self,
        mut vector: Value,
        mut combine: impl FnMut(&mut Self, Value, Value) -> Value,
    ) -> Value {
        let mut left_over = Vec::new();
        while self.ty(vector).is_vector() {
            let (lanes, half) = (self.ty(vector).lanes(), self.ty(vector).lanes() / 2);
            if lanes % 2 == 1 {
                left_over.push(self.extract(vector, lanes - 1));
            }
            let [low, high] = [0, half].map(|first| self.pick((first..first + half).map(|lane| (vector, lane))));
            vector = combine(self, low, high);
        }
        left_over.into_iter().fold(vector, |sum, lane| combine(self, sum, lane))
    }
}
