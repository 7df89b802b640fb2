//! Vectors as arguments and results, in the registers that `abi` cuts them into.

use std::sync::Arc;

use super::split::Splitter;
use crate::abi::{self, Cut, Form};
use crate::lir::{Kind, Op, Piece, Scalar, Signature, Stmt, Symbol, Type, Value, Values};

impl Splitter<'_> {
    pub fn call(&mut self, stmt: &Stmt, callee: Option<Symbol>, old: &Arc<Signature>) {
        let (signature, mut args) = (self.signature(old), self.send(&stmt.args, &old.params));
        args.extend(stmt.args[old.params.len()..].iter().flat_map(|&address| self.get(address)));
        let types: Vec<_> = signature.results.iter().map(|piece| piece.ty.container()).collect();
        let results = self.b.push(Kind::Call(callee, signature), &args, types, Vec::new());
        self.receive(&stmt.results, &old.results, &results);
    }

    /// The same signature with a piece for each register.
    pub fn signature(&self, old: &Arc<Signature>) -> Arc<Signature> {
        let registers = |piece: &Piece| {
            let Cut { ty, count, .. } = abi::cut(self.target, piece);
            std::iter::repeat_n(Piece { ty, ..*piece }, count)
        };
        Arc::new(Signature {
            params: old.params.iter().flat_map(registers).collect(),
            results: old.results.iter().flat_map(registers).collect(),
            uncut: Some(old.clone()),
            ..Signature::default()
        })
    }

    pub fn send(&mut self, old: &[Value], pieces: &[Piece]) -> Values {
        let registers = |(&value, piece): (&Value, &Piece)| {
            let cut = abi::cut(self.target, piece);
            if cut.ty.is_vector() {
                let parts = self.get_as(value, cut.ty);
                return self.widen(parts, piece.ty.lanes(), cut.ty.scalar, true);
            }
            let lanes: Values = (0..piece.ty.lanes).map(|lane| self.scalar((value, lane))).collect();
            if cut.form == Form::Bits { lanes.chunks(64).map(|bits| self.word_of(bits)).collect() } else { lanes }
        };
        old.iter().zip(pieces).flat_map(registers).collect()
    }

    pub fn receive(&mut self, old: &[Value], pieces: &[Piece], new: &[Value]) {
        let mut new = new.iter().copied();
        for (&value, piece) in old.iter().zip(pieces) {
            let (ty, cut) = (self.old.ty(value), abi::cut(self.target, piece));
            let parts: Values = new.by_ref().take(cut.count).collect();
            self.parts[value] = if cut.form == Form::Bits {
                let lanes: Values = (0..ty.lanes()).map(|lane| self.bit_of(parts[lane / 64], lane % 64)).collect();
                self.assemble(ty, &lanes)
            } else if !cut.ty.is_vector() {
                self.assemble(ty, &parts)
            } else if ty.scalar == Scalar::BOOL {
                self.mask_of_low_bits(&parts)
            } else {
                self.narrow(parts, ty.scalar, false)
            };
        }
    }

    fn word_of(&mut self, bits: &[Value]) -> Value {
        let mut word = self.b.zero(Type::I64);
        for (&bit, position) in bits.iter().zip(0..) {
            let wide = self.b.resize(bit, Scalar::I64, false);
            let moved = self.b.with(Op::Shl, wide, position);
            word = self.b.or(word, moved);
        }
        word
    }

    fn bit_of(&mut self, word: Value, position: usize) -> Value {
        let moved = self.b.with(Op::ShrU, word, position as i64);
        self.b.resize(moved, Scalar::BOOL, false)
    }
}
