//! Calls, and a function's own entry and return.

use cranelift_codegen::ir::{self as clif, AbiParam, ExtFuncData, InstBuilder};
use smallvec::SmallVec;

use super::convention::Convention;
use super::{Emitter, clif_type};
use crate::lir::{Extension, Function, Piece, Signature, Stmt, Symbol, Type};

type Registers = SmallVec<[clif::Value; 4]>;

impl Emitter<'_> {
    /// Gives what `fs1` held, if it is to be saved.
    pub(super) fn receive(&mut self, function: &Function, saves_fs1: bool) -> Option<clif::Value> {
        let own = Signature { fixed_params: None, ..(*function.signature).clone() };
        let Convention { signature, params, .. } = Convention::new(self.machine, &own);
        let entry = self.block_for(&[]);
        self.enter(entry);
        let types = signature.params.iter().map(|passed| passed.value_type);
        let registers: Registers = types.map(|ty| self.at.func.dfg.append_block_param(entry, ty)).collect();
        let fs1 = saves_fs1.then(|| self.save_fs1());
        for (at, register) in params.into_iter().zip(registers) {
            if let Some(at) = at {
                self.emitted[function.body.params[at]] = self.unpack(register, &own.params[at]).into();
            }
        }
        self.at.func.signature = signature;
        fs1
    }

    pub(super) fn give_back(&mut self, function: &Function, fs1: Option<clif::Value>) {
        let (pieces, results) = (&function.signature.results, self.get_all(&function.body.yields));
        let Convention { signature, results: order, x87, .. } = Convention::new(self.machine, &function.signature);
        for &at in x87.iter().rev() {
            let ty = pieces[at].ty;
            self.call(Some(&push_x87(ty)), &Signature::new([ty], []), &[results[at]]);
        }
        let registers = self.pack_all(&results, pieces, &order, &signature.returns);
        if let Some(saved) = fs1 {
            self.restore_fs1(saved);
        }
        self.at.ins().return_(&registers);
    }

    pub(super) fn call_statement(&mut self, stmt: &Stmt, callee: Option<&Symbol>, signature: &Signature) {
        let args = self.get_all(&stmt.args);
        for (&result, value) in stmt.results.iter().zip(self.call(callee, signature, &args)) {
            self.emitted[result] = value.into();
        }
        // With nothing live after it, a failed check takes no registers from the loop around it.
        if matches!(callee, Some(Symbol::Import(name)) if &**name == "abort") {
            self.trap();
            let unreachable = self.block_for(&[]);
            self.enter(unreachable);
        }
    }

    /// Without a symbol, the last argument is the callee's address.
    pub(super) fn call(&mut self, callee: Option<&Symbol>, signature: &Signature, args: &[clif::Value]) -> Registers {
        let Convention { signature: passed, params, results: order, x87, callee_at } =
            Convention::new(self.machine, signature);
        let mut registers = self.pack_all(args, &signature.params, &params, &passed.params);
        let passed = self.signatures.get(signature).copied().unwrap_or_else(|| {
            let imported = self.at.func.import_signature(passed);
            self.signatures.insert(signature.clone(), imported);
            imported
        });
        let call = match (callee, callee_at) {
            (Some(callee), None) => self.call_symbol(callee, passed, &registers),
            (None, None) => self.at.ins().call_indirect(passed, args[args.len() - 1], &registers),
            (_, Some(offset)) => {
                registers.push(callee.map_or_else(|| args[args.len() - 1], |callee| self.symbol_address(callee)));
                self.call_symbol(&set_al_and_jump(offset), passed, &registers)
            }
        };
        self.settle();
        let returned = order.into_iter().zip(self.at.func.dfg.inst_results(call));
        let mut results: SmallVec<[_; 4]> = returned.filter_map(|(at, &register)| Some((at?, register))).collect();
        for at in x87 {
            let ty = signature.results[at].ty;
            results.push((at, self.call(Some(&pop_x87(ty)), &Signature::new([], [ty]), &[])[0]));
        }
        results.sort_unstable_by_key(|&(at, _)| at);
        results.into_iter().map(|(at, register)| self.unpack(register, &signature.results[at])).collect()
    }

    fn pack_all(
        &mut self,
        values: &[clif::Value],
        pieces: &[Piece],
        order: &[Option<usize>],
        passed: &[AbiParam],
    ) -> Registers {
        let pack = |(at, passed): (&Option<usize>, &AbiParam)| match *at {
            Some(at) => self.pack(values[at], &pieces[at], passed.value_type),
            None => self.constant(passed.value_type, 0),
        };
        order.iter().zip(passed).map(pack).collect()
    }

    fn call_symbol(&mut self, callee: &Symbol, signature: clif::SigRef, registers: &[clif::Value]) -> clif::Inst {
        // An import counts as near too, since the linker puts a stub within reach.
        let callee = ExtFuncData { name: self.name(callee), signature, colocated: true, patchable: false };
        let callee = self.at.func.import_function(callee);
        self.at.ins().call(callee, registers)
    }

    /// `value` as it travels in a register of type `ty`.
    fn pack(&mut self, mut value: clif::Value, piece: &Piece, ty: clif::Type) -> clif::Value {
        if piece.ty == Type::BOOL && piece.extension == Extension::Sign {
            value = self.at.ins().ineg(value);
        }
        let own = self.type_of(value);
        if own.bits() == ty.bits() {
            return self.reinterpret(value, ty);
        }
        let bits = self.reinterpret(value, own.as_int());
        if piece.extension == Extension::Zero {
            self.at.ins().uextend(ty, bits)
        } else {
            self.at.ins().sextend(ty, bits)
        }
    }

    fn unpack(&mut self, mut register: clif::Value, piece: &Piece) -> clif::Value {
        let ty = clif_type(piece.ty.container());
        if self.type_of(register).bits() > ty.bits() {
            register = self.at.ins().ireduce(ty.as_int(), register);
        }
        // LLVM leaves anything in the upper bits of an `i1`.
        if piece.ty == Type::BOOL { self.at.ins().band_imm_u(register, 1) } else { self.reinterpret(register, ty) }
    }
}

/// A variadic callee on x86-64 expects `al` to bound the number of float registers in use.
fn set_al_and_jump(callee_at: u32) -> Symbol {
    // mov al, 8; jmp [rsp + 8 + callee_at]
    Symbol::MachineCode([&[0xb0, 8, 0xff, 0xa4, 0x24][..], &(8 + callee_at).to_le_bytes()].concat().into())
}

fn push_x87(ty: Type) -> Symbol {
    // movsd [rsp - 8], xmm0; fld [rsp - 8]; ret
    Symbol::MachineCode([0xf2, 0x0f, 0x11, 0x44, 0x24, 0xf8, x87_opcode(ty), 0x44, 0x24, 0xf8, 0xc3].into())
}

fn pop_x87(ty: Type) -> Symbol {
    // fstp [rsp - 8]; movsd xmm0, [rsp - 8]; ret
    Symbol::MachineCode([x87_opcode(ty), 0x5c, 0x24, 0xf8, 0xf2, 0x0f, 0x10, 0x44, 0x24, 0xf8, 0xc3].into())
}

fn x87_opcode(ty: Type) -> u8 {
    if ty == Type::F32 { 0xd9 } else { 0xdd }
}
