//! Loops and branches, built from closures.

use super::{Block, Builder, Frame, Kind, Type, Value, Values};

/// Whatever owns a builder. The closures get the owner back, with all its state.
pub(crate) trait Build: Sized {
    fn builder(&mut self) -> &mut Builder;

    /// `for counter in (lower..upper).step_by(step)`, where `body` gives the next carried values.
    fn for_loop(
        &mut self,
        [lower, upper, step]: [Value; 3],
        inits: &[Value],
        body: impl FnOnce(&mut Self, Value, &[Value]) -> Values,
    ) -> Values {
        match self.builder().trips([lower, upper, step]) {
            Some(0) => return inits.into(),
            Some(1) => return body(self, lower, inits),
            _ => {}
        }
        let params = self.builder().open_for(inits);
        let next = body(self, params[0], &params[1..]);
        self.builder().close_for([lower, upper, step], inits, &next)
    }

    /// `for counter in 0..count`
    fn repeat(&mut self, count: Value, body: impl FnOnce(&mut Self, Value)) {
        let bounds = [self.builder().i64(0), count, self.builder().i64(1)];
        self.for_loop(bounds, &[], |owner, counter, _| {
            body(owner, counter);
            Values::new()
        });
    }

    /// `arm` is called with whether it builds the side on which the condition holds.
    fn branch(&mut self, condition: Value, rare_else: bool, mut arm: impl FnMut(&mut Self, bool) -> Values) -> Values {
        if let Some(bits) = self.builder().bits(condition) {
            return arm(self, bits == 1);
        }
        let blocks = [true, false].map(|taken| {
            self.builder().open(if rare_else && !taken { Frame::Closed } else { Frame::Branch }, []);
            let yields = arm(self, taken);
            self.builder().close(&yields)
        });
        self.builder().push_if(condition, rare_else, blocks)
    }

    fn when(&mut self, condition: Value, then: impl FnOnce(&mut Self)) {
        let mut then = Some(then);
        self.branch(condition, false, |owner, taken| {
            if let Some(then) = then.take_if(|_| taken) {
                then(owner);
            }
            Values::new()
        });
    }

    /// Runs `body` until it gives a false condition, and gives the values that came with that.
    fn do_while(&mut self, inits: &[Value], body: impl FnOnce(&mut Self, &[Value]) -> (Value, Values)) -> Values {
        let types = self.builder().types_of(inits);
        let params = self.builder().open(Frame::Loop, types.clone());
        let (again, next) = body(self, &params);
        let b = self.builder();
        let before = b.close(&[&[again], &next[..]].concat());
        let passed = b.open(Frame::Loop, types.clone());
        let after = b.close(&passed);
        b.push(Kind::While, inits, types, vec![before, after])
    }
}

impl Build for Builder {
    fn builder(&mut self) -> &mut Builder {
        self
    }
}

impl super::ValueTable {
    /// How often a loop runs, if that is constant.
    pub fn trips(&self, [lower, upper, step]: [Value; 3]) -> Option<i64> {
        if lower == upper {
            return Some(0);
        }
        let span = self.signed(upper)?.checked_sub(self.signed(lower)?)?.max(0);
        let step = self.signed(step).filter(|&step| step > 0)?;
        Some(span.unsigned_abs().div_ceil(step as u64) as i64)
    }
}

impl Builder {
    /// Gives the counter, then the carried values.
    pub fn open_for(&mut self, inits: &[Value]) -> Values {
        let types = self.types_of(inits);
        self.open(Frame::Loop, std::iter::once(Type::I64).chain(types))
    }

    pub fn close_for(&mut self, bounds: [Value; 3], inits: &[Value], next: &[Value]) -> Values {
        let (body, types) = (self.close(next), self.types_of(inits));
        self.push(Kind::For, &[&bounds, inits].concat(), types, vec![body])
    }

    pub fn push_if(&mut self, condition: Value, rare: bool, blocks: [Block; 2]) -> Values {
        let types = self.types_of(&blocks[0].yields);
        self.push(Kind::If { rare }, &[condition], types, blocks.into())
    }
}
