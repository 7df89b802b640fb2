//! An executable's `main`, which calls the entry function.
//!
//! `memrefc run` hands over arguments in a file, whose path is the program's one argument, and finds the
//! results appended to it. The file holds *records*: a length, as an `i64`, and that many bytes. A memref is
//! two of them: its offset, sizes and strides, and then its memory. For an argument that starts at the
//! aligned pointer, and for a result at its lowest element. Any other value is one record.

use super::Cx;
use super::calls::CallTarget;
use super::layout::{DESCRIPTOR_NUMBERS, take_parts};
use crate::diagnostics::Result;
use crate::ir::{FunctionType, OpRef, Type};
use crate::lir::{self, Access, Build, Extension, Function, IntCond, Op, Scalar, Signature, Symbol, Value, Values};

/// Enough for any element, and for what front ends assume of their arguments.
const ALIGNMENT: u32 = 64;

/// When `main` goes through the file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Exchange {
    Never,
    IfNeeded,
    Always,
}

impl Exchange {
    pub fn happens_for(self, entry: &FunctionType) -> bool {
        self == Self::Always || self == Self::IfNeeded && !stands_alone(entry)
    }
}

fn stands_alone(entry: &FunctionType) -> bool {
    let is_printed = |ty| [Type::I32, Type::I64, Type::Index, Type::F32].contains(ty);
    entry.inputs.is_empty() && entry.results.len() <= 1 && entry.results.iter().all(is_printed)
}

fn has_layout_map(ty: &Type) -> bool {
    matches!(ty, Type::MemRef(memref) if memref.strides().is_none())
}

impl Cx<'_> {
    pub(super) fn main(self, entry: OpRef<'_>, exchange: Exchange) -> Result<Function> {
        let (ty, signature, callee) = (entry.function_type()?, self.signature_of(entry)?, self.symbol(entry)?);
        if exchange == Exchange::Never && !stands_alone(ty) {
            let advice = "it can take nothing, and give an i32, i64 or f32. `memrefc run` can call any other";
            return Err(entry.unsupported(format!("starting an executable from a function of type `{ty}`: {advice}")));
        }
        if let Some(mapped) = ty.inputs.iter().chain(&ty.results).find(|ty| has_layout_map(ty)) {
            return Err(
                entry.unsupported(format!("starting from a function of `{mapped}`, whose layout is not strided"))
            );
        }
        let mut c_signature = Signature::new([lir::Type::I32, lir::Type::POINTER], [lir::Type::I32]);
        c_signature.results[0].extension = Extension::Sign;
        self.define_function(c_signature, &[Type::I32], |cx, params| {
            let call = |cx: &mut Self, parts: &[Value]| cx.raw_call(CallTarget::Symbol(callee), signature, ty, parts);
            if exchange.happens_for(ty) {
                cx.exchange(ty, params[1], call);
            } else if let Some(&result) = call(cx, &[]).first() {
                cx.print_as_mlir_runner(result);
            }
            Ok(Values::from_slice(&[cx.b.zero(lir::Type::I32)]))
        })
    }

    fn print_as_mlir_runner(&mut self, result: Value) {
        let (format, wide) = match self.b.ty(result) {
            lir::Type::F32 => ("%e\n", self.b.convert(Op::FloatToFloat, result, Scalar::F64)),
            _ => ("%lld\n", self.b.resize(result, Scalar::I64, true)),
        };
        let format = self.b.address(Symbol::text(format.as_bytes()));
        self.b.call_c("printf", &[format, wide], Some(1), Some(lir::Type::I32));
    }

    /// A first record says whether results are wanted. A function without any gives its arguments instead.
    fn exchange(&mut self, ty: &FunctionType, argv: Value, call: impl FnOnce(&mut Self, &[Value]) -> Values) {
        const SEEK_END: i64 = 2;
        let (path, mode) =
            (self.b.load(lir::Type::POINTER, Access::raw(argv, 8)), self.b.address(Symbol::text(b"r+b")));
        let file = self.b.call_c("fopen", &[path, mode], None, Some(lir::Type::POINTER))[0];
        let is_open = self.b.with(Op::Cmp(IntCond::Ne), file, 0);
        self.b.check(is_open, "cannot open the file of arguments", &[]);
        // However the run ends from here on, no file is left.
        self.b.call_c("remove", &[path], None, Some(lir::Type::I32));

        let wanted = self.receive(file, &Type::I1)[0];
        let arguments: Values = ty.inputs.iter().flat_map(|input| self.receive(file, input)).collect();
        let results = call(self, &arguments);
        let (zero, end) = (self.b.i64(0), self.b.number(lir::Type::I32, SEEK_END));
        self.b.call_c("fseek", &[file, zero, end], None, Some(lir::Type::I32));
        self.when(wanted, |cx| match &ty.results[..] {
            [] => cx.send_all(file, &ty.inputs, &arguments),
            types => cx.send_all(file, types, &results),
        });
        self.b.call_c("fclose", &[file], None, Some(lir::Type::I32));
    }

    fn receive(&mut self, file: Value, ty: &Type) -> Values {
        if !ty.is_memref() {
            let ([_, value], _) = self.read_record(file, 0);
            return self.load(ty, &Access::raw(value, 0));
        }
        let ([_, descriptor], length) = self.read_record(file, DESCRIPTOR_NUMBERS);
        let ([allocated, aligned], _) = self.read_record(file, 0);
        self.b.store(allocated, Access::raw(descriptor, 0));
        self.b.store(aligned, Access::raw(descriptor, 8));
        if let Type::MemRef(_) = ty {
            return self.load(ty, &Access::raw(descriptor, 0));
        }
        let rank = self.b.with(Op::ShrU, length, (2 * self.layouts.0.index().bytes()).ilog2().into());
        Values::from_slice(&[self.narrow_index(rank), descriptor])
    }

    /// Reads into a new block, `skip` bytes in. Gives the block's two pointers and the record's length.
    fn read_record(&mut self, file: Value, skip: i64) -> ([Value; 2], Value) {
        let (slot, eight) = (self.b.slot(8, 8), self.b.i64(8));
        self.transfer("fread", file, slot, eight);
        let length = self.b.load(lir::Type::I64, Access::raw(slot, 0));
        let bytes = self.b.with(Op::Add, length, skip);
        let (allocated, aligned) = self.b.alloc(bytes, ALIGNMENT);
        let start = self.b.with(Op::Offset, aligned, skip);
        self.transfer("fread", file, start, length);
        ([allocated, aligned], length)
    }

    fn send_all(&mut self, file: Value, types: &[Type], mut parts: &[Value]) {
        for ty in types {
            let own = take_parts(&mut parts, ty);
            let (memory, bytes) = (self.slot_for(ty), self.b.i64(self.layouts.size(ty) as i64));
            self.store(ty, own, &Access::raw(memory, 0));
            match ty {
                Type::MemRef(memref) => {
                    let rank = self.b.i64(memref.rank() as i64);
                    self.send_memref(file, &memref.element, rank, memory);
                }
                Type::UnrankedMemRef(memref) => {
                    let rank = self.widen_index(own[0]);
                    self.send_memref(file, &memref.element, rank, own[1]);
                }
                _ => self.write_record(file, memory, bytes),
            }
        }
    }

    fn send_memref(&mut self, file: Value, element: &Type, rank: Value, descriptor: Value) {
        let field = i64::from(self.layouts.0.index().bytes());
        let (numbers, dims) =
            (self.b.with(Op::Offset, descriptor, DESCRIPTOR_NUMBERS), self.b.with(Op::Mul, rank, 2 * field));
        let length = self.b.with(Op::Add, dims, field);
        self.write_record(file, numbers, length);

        let view = self.assume_rank(element, &[rank, descriptor], 0);
        let (zero, one, yes) = (self.b.i64(0), self.b.i64(1), self.b.bool(true));
        let reach = self.for_loop([zero, rank, one], &[view.offset, one, yes], |cx, dim, reach| {
            let stride_field = cx.b.add(rank, dim);
            let [size, stride] = [dim, stride_field].map(|number| cx.load_descriptor_field(descriptor, number));
            let steps = cx.b.sub(size, one);
            let distance = cx.b.mul(steps, stride);
            let (back, width) = (cx.b.with(Op::MinS, distance, 0), cx.b.abs(distance));
            let is_filled = cx.b.cmp(IntCond::Ne, size, zero);
            Values::from_slice(&[cx.b.add(reach[0], back), cx.b.add(reach[1], width), cx.b.and(reach[2], is_filled)])
        });
        let (count, cell) = (self.b.select(reach[2], reach[1], zero), self.layouts.size(element) as i64);
        let [skipped, length] = [reach[0], count].map(|elements| self.b.with(Op::Mul, elements, cell));
        let lowest = self.b.offset(view.aligned, skipped);
        self.write_record(file, lowest, length);
    }

    fn write_record(&mut self, file: Value, start: Value, length: Value) {
        let (slot, eight) = (self.b.slot(8, 8), self.b.i64(8));
        self.b.store(length, Access::raw(slot, 0));
        self.transfer("fwrite", file, slot, eight);
        self.transfer("fwrite", file, start, length);
    }

    fn transfer(&mut self, routine: &str, file: Value, start: Value, length: Value) {
        let one = self.b.i64(1);
        let done = self.b.call_c(routine, &[start, one, length, file], None, Some(lir::Type::I64))[0];
        let is_whole = self.b.cmp(IntCond::Eq, done, length);
        self.b.check(is_whole, "cannot pass arguments and results through a temporary file", &[]);
    }
}
