//! Loads and stores of vectors, which never touch the bytes of a spare lane.

use super::split::Splitter;
use crate::lir::{Access, Op, Scalar, Type, Value, Values};
use crate::target::full_register;

/// Covers `bytes`, fewer than a register has, with lanes of ever narrower registers.
fn chunks(bytes: u32) -> impl Iterator<Item = (Type, usize)> {
    // A float goes straight to a vector register.
    let lanes = [Scalar::F64, Scalar::F32, Scalar::I16, Scalar::I8].into_iter();
    lanes.filter(move |lane| bytes & lane.bytes() != 0).map(move |lane| {
        let offset = bytes & !(2 * lane.bytes() - 1);
        (full_register(lane), (offset / lane.bytes()) as usize)
    })
}

impl Splitter<'_> {
    pub fn load(&mut self, ty: Type, from: &Access) -> Values {
        let register = self.target.register_for(ty);
        let load = |offset: u32| match ty.bytes() - offset {
            left if left < register.bytes() => self.load_start(register, left, &from.plus(offset.into())),
            _ => self.b.load(register, from.plus(offset.into())),
        };
        (0..ty.bytes()).step_by(register.bytes() as usize).map(load).collect()
    }

    fn load_start(&mut self, register: Type, bytes: u32, from: &Access) -> Value {
        let loaded = chunks(bytes).fold(None, |loaded, (view, lane)| {
            let chunk = self.b.load(view.scalar.into(), from.plus(lane as u64 * u64::from(view.scalar.bytes())));
            let Some(loaded) = loaded else { return Some(self.b.splat(chunk, view.lanes())) };
            let loaded = self.viewed_as(loaded, view);
            Some(self.b.insert(loaded, lane, chunk))
        });
        self.viewed_as(loaded.expect("a register has a lane in use"), register)
    }

    pub fn store(&mut self, old: Value, to: &Access) {
        let (bytes, size) = (self.old.ty(old).bytes(), self.register_of(old).bytes());
        for (offset, part) in (0..).step_by(size as usize).zip(self.get(old)) {
            let to = to.plus(u64::from(offset));
            if bytes - offset >= size {
                self.b.store(part, to);
                continue;
            }
            for (view, lane) in chunks(bytes - offset) {
                let part = self.viewed_as(part, view);
                let chunk = self.b.extract(part, lane);
                self.b.store(chunk, to.plus(lane as u64 * u64::from(view.scalar.bytes())));
            }
        }
    }

    fn viewed_as(&mut self, register: Value, view: Type) -> Value {
        if self.b.ty(register) == view { register } else { self.b.apply_as(Op::Reinterpret, view, &[register]) }
    }
}
