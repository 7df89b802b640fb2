//! Vectors as arguments and results, in the registers that `abi` gives them.

use std::sync::Arc;

use super::split::Splitter;
use crate::abi;
use crate::lir::{Kind, Piece, Scalar, Signature, Stmt, Symbol, Type, Value, Values};

impl Splitter<'_> {
    pub fn call(&mut self, stmt: &Stmt, callee: Option<Symbol>, old: &Signature) {
        let (signature, mut args) = (self.signature(old), self.send(&stmt.args, &old.params));
        args.extend(stmt.args[old.params.len()..].iter().flat_map(|&address| self.get(address)));
        let types: Vec<_> = signature.results.iter().map(|piece| piece.ty.container()).collect();
        let results = self.b.push(Kind::Call(callee, signature), &args, types, Vec::new());
        self.receive(&stmt.results, &old.results, &results);
    }

    /// The same signature with a piece for each register.
    pub fn signature(&self, old: &Signature) -> Arc<Signature> {
        let registers = |&piece: &Piece| abi::passed_in(self.target, piece.ty).map(move |ty| Piece { ty, ..piece });
        Arc::new(Signature {
            params: old.params.iter().flat_map(registers).collect(),
            results: old.results.iter().flat_map(registers).collect(),
            result_pointer: old.result_pointer,
            fixed_params: old.fixed_params.map(|fixed| old.params[..fixed].iter().flat_map(registers).count()),
        })
    }

    fn vector_register(&self, piece: &Piece) -> Option<Type> {
        abi::passed_in(self.target, piece.ty).next().filter(|register| register.is_vector())
    }

    pub fn send(&mut self, old: &[Value], pieces: &[Piece]) -> Values {
        let registers = |(&value, piece): (&Value, &Piece)| match self.vector_register(piece) {
            Some(register) => {
                let parts = self.get_as(value, register);
                self.widen(parts, piece.ty.lanes(), register.scalar, true)
            }
            None => (0..piece.ty.lanes).map(|lane| self.scalar((value, lane))).collect(),
        };
        old.iter().zip(pieces).flat_map(registers).collect()
    }

    pub fn receive(&mut self, old: &[Value], pieces: &[Piece], new: &[Value]) {
        let mut new = new.iter().copied();
        for (&value, piece) in old.iter().zip(pieces) {
            let ty = self.old.ty(value);
            let parts: Values = new.by_ref().take(abi::passed_in(self.target, piece.ty).len()).collect();
            self.parts[value] = match self.vector_register(piece) {
                None => self.assemble(ty, &parts),
                Some(_) if ty.scalar == Scalar::BOOL => self.mask_of_low_bits(&parts),
                Some(_) => self.narrow(parts, ty.scalar, false),
            };
        }
    }
}
