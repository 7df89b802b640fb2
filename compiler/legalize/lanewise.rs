//! An operation on vectors, register by register where the target has it and otherwise lane by lane.

use smallvec::SmallVec;

use super::native::is_native;
use super::split::Splitter;
use crate::lir::{Op, Scalar, Type, Value, Values};

impl Splitter<'_> {
    pub fn operation(&mut self, op: Op, ty: Type, args: &[Value]) -> Values {
        let in_registers = |ty| self.target.register_for(ty).is_vector();
        let by_register = match op {
            Op::AnyLane => return Values::from_slice(&[self.any_lane(args[0])]),
            _ if !in_registers(ty) || !in_registers(self.old.ty(args[args.len() - 1])) => None,
            _ if op.is_conversion() => self.conversion(op, ty, args[0]),
            _ => self.by_register(op, ty, args),
        };
        by_register.unwrap_or_else(|| self.by_lane(op, ty, args))
    }

    fn by_register(&mut self, op: Op, ty: Type, args: &[Value]) -> Option<Values> {
        // Masks meet at the width of one that is not free to take any.
        let is_splat = |value| self.old.is_constant(value) || !self.old.ty(value).is_vector();
        let data = &args[usize::from(op == Op::Select)..];
        let model = data.iter().copied().find(|&arg| !is_splat(arg)).unwrap_or(data[0]);
        let register = self.register_of(model);
        let operands: SmallVec<[Values; 3]> = args
            .iter()
            .map(|&arg| match self.old.ty(arg) {
                Type::BOOL => Values::from_elem(self.get(arg)[0], ty.lanes().div_ceil(register.lanes())),
                operand if operand.scalar == Scalar::BOOL => self.get_as(arg, register.as_int()),
                _ => self.get(arg),
            })
            .collect();
        let result = if ty.scalar == Scalar::BOOL { register.as_int() } else { register };
        let apply = |at: usize| {
            let args: Values = operands.iter().map(|parts| parts[at]).collect();
            self.expansion(op, &args)
                .or_else(|| is_native(self.target, &self.b, op, &args).then(|| self.b.apply_as(op, result, &args)))
        };
        (0..operands[0].len()).map(apply).collect()
    }

    fn by_lane(&mut self, op: Op, ty: Type, args: &[Value]) -> Values {
        let apply = |lane: u16| {
            let args: Values = args.iter().map(|&arg| self.scalar((arg, lane % self.old.ty(arg).lanes))).collect();
            self.b.apply_as(op, ty.scalar.into(), &args)
        };
        let scalars: Values = (0..ty.lanes).map(apply).collect();
        if ty.is_vector() { self.assemble(ty, &scalars) } else { scalars }
    }

    fn any_lane(&mut self, mask: Value) -> Value {
        let (mut parts, register) = (self.get(mask), self.register_of(mask));
        let used = self.old.ty(mask).lanes() % register.lanes();
        if let Some(last) = parts.last_mut().filter(|_| used > 0) {
            let keep = |lane| self.b.number(register.scalar.into(), -i64::from(lane < used));
            let kept: Values = (0..register.lanes()).map(keep).collect();
            let kept = self.b.vector(&kept);
            *last = self.b.and(*last, kept);
        }
        let any = parts[1..].iter().fold(parts[0], |any, &part| self.b.or(any, part));
        self.b.apply(Op::AnyLane, &[any])
    }
}
