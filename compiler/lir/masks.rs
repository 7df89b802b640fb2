//! Loads and stores under a mask.

use super::{Access, Build, Builder, Kind, Type, Value, Values};

impl Builder {
    /// The lanes that are off are not touched, and become zero.
    pub fn masked_load(&mut self, ty: Type, from: Access, mask: Value) -> Value {
        match self.bits(mask) {
            Some(0) => self.zero(ty),
            Some(_) => self.load(ty, from),
            None => self.push(Kind::MaskedLoad(from), &[mask], [ty], Vec::new())[0],
        }
    }

    /// The lanes that are off come from `others`.
    pub fn masked_load_or(&mut self, others: Value, from: Access, mask: Value) -> Value {
        let loaded = self.masked_load(self.ty(others), from, mask);
        if self.bits(others) == Some(0) { loaded } else { self.select(mask, loaded, others) }
    }

    pub fn masked_store(&mut self, value: Value, to: Access, mask: Value) {
        match self.bits(mask) {
            Some(0) => {}
            Some(_) => self.store(value, to),
            None => _ = self.push(Kind::MaskedStore(to), &[value, mask], [], Vec::new()),
        }
    }

    /// A masked load or store of `ty` for a machine that has none: whole if all lanes are on, or else lane by lane.
    pub fn branch_on_mask(&mut self, kind: &Kind, ty: Type, args: &[Value]) -> Values {
        let access = kind.access().expect("it is a masked access");
        let (&mask, stored) = args.split_last().expect("the mask comes last");
        let transfer = |b: &mut Self, ty, access, stored: Option<Value>| match stored {
            Some(value) => b.push(Kind::Store(access), &[value], [], Vec::new()),
            None => b.push(Kind::Load(access), &[], [ty], Vec::new()),
        };
        let one_lane = |b: &mut Self, lane: usize| {
            let (is_on, cell) = (b.extract(mask, lane), access.plus(lane as u64 * u64::from(ty.scalar.bytes())));
            let stored = stored.first().map(|&value| b.extract(value, lane));
            b.branch(is_on, false, |b, is_on| match is_on {
                true => transfer(b, ty.scalar.into(), cell.clone(), stored),
                false => stored.is_none().then(|| b.zero(ty.scalar.into())).into_iter().collect(),
            })
        };
        if !ty.is_vector() {
            return one_lane(self, 0);
        }
        let are_all_on = self.all_lanes(mask);
        self.branch(are_all_on, false, |b, are_all_on| {
            if are_all_on {
                return transfer(b, ty, access.clone(), stored.first().copied());
            }
            let loaded: Values = (0..ty.lanes()).flat_map(|lane| one_lane(b, lane)).collect();
            stored.is_empty().then(|| b.vector(&loaded)).into_iter().collect()
        })
    }
}
