//! The registers of results.

use super::cuts::{Class, Form, Item, items};
use super::{Location, Placement, groups};
use crate::lir::Piece;
use crate::target::{Isa, Target};

/// `None` if they do not all fit.
pub(super) fn place(target: &Target, results: &[Piece]) -> Option<Placement> {
    let mut placement = Placement::default();
    let mut used = Used::default();
    for items in items(target, results) {
        if matches!(items.form, Form::Group | Form::Bits) {
            groups::chunks(&items).try_for_each(|chunk| placement.add_in_group(chunk))?;
            continue;
        }
        for &item in &items.list {
            let location = used.next(target.isa, item, placement.groups.len())?;
            placement.add(item, location);
        }
    }
    Some(placement)
}

/// There a third `f32` or `f64` has `xmm2`, before `xmm3` and the x87 stack take up to three more results.
pub(super) fn may_use_xmm2_under_fastcc(target: &Target, results: &[Piece]) -> bool {
    let classes = items(target, results).flat_map(|items| items.list).map(|item| item.class);
    let floats: Vec<_> = classes.filter(|class| !matches!(class, Class::Integer { .. })).collect();
    matches!(floats.get(2), Some(Class::Float { bytes: 4 | 8 })) && floats.len() <= 6
}

#[derive(Default)]
struct Used {
    integers: usize,
    floats: usize,
    vectors: usize,
    x87: usize,
}

impl Used {
    fn next(&mut self, isa: Isa, item: Item, groups: usize) -> Option<Location> {
        let Self { integers, floats, vectors, x87 } = self;
        match (isa, item.class) {
            (Isa::X86_64, Class::Integer { .. }) => take(integers, 3).map(Location::Integer),
            (Isa::X86_64, Class::Vector { .. }) => take(floats, 4).map(Location::Float),
            (Isa::X86_64, Class::Float { bytes: 2 }) => take(floats, 3).map(Location::Float),
            (Isa::X86_64, Class::Float { .. }) => {
                take(floats, 2).map(Location::Float).or_else(|| take(x87, 2).map(|_| Location::X87))
            }

            (Isa::Aarch64, Class::Integer { .. }) => take(integers, 8).map(Location::Integer),
            (Isa::Aarch64, _) => take(floats, 8).map(Location::Float),

            // Only the first two results may be scalars.
            (Isa::Riscv64, _) if *integers + *floats + groups >= 2 => None,
            (Isa::Riscv64, Class::Integer { .. }) => take(integers, 2).map(Location::Integer),
            (Isa::Riscv64, _) => take(floats, 2).map(Location::Float),

            (Isa::S390x, _) if item.half.is_some() => None,
            (Isa::S390x, Class::Integer { .. }) => take(integers, 4).map(Location::Integer),
            (Isa::S390x, Class::Float { .. }) => take(floats, 4).map(Location::Float),
            (Isa::S390x, Class::Vector { .. }) => take(vectors, 8).map(Location::Vector),
        }
    }
}

/// The number of the next of `limit` registers.
pub(super) fn take(used: &mut usize, limit: usize) -> Option<usize> {
    let number = Some(*used).filter(|&number| number < limit)?;
    *used += 1;
    Some(number)
}
