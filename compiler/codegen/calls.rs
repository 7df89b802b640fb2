//! Calls, and a function's own entry and return.

use cranelift_codegen::ir::{self as clif, AbiParam, ExtFuncData, InstBuilder, types};
use cranelift_codegen::isa::CallConv;
use smallvec::SmallVec;

use super::convention::{Carrier, Convention, WORD, stack_word};
use super::passing::Held;
use super::{Emitter, stubs};
use crate::abi::Location;
use crate::lir::{Function, Signature, Stmt, Symbol, Value};

pub(super) type Registers = SmallVec<[clif::Value; 4]>;

/// The results that System V's first arguments stand for: `rdi` for `rax`, `rsi` for none, `rdx` and `rcx`.
const RESULTS_AS_ARGUMENTS: [usize; 4] = [0, usize::MAX, 1, 2];
/// Cranelift's convention for tail calls has `rcx` before `rdx`.
const TAIL_RESULTS: [usize; 3] = [0, 2, 1];

impl Emitter<'_> {
    pub(super) fn receive(&mut self, function: &Function) {
        let convention = self.convention;
        self.at.func.signature = convention.signature();
        let entry = self.block_for(&[]);
        self.enter(entry);
        let param = |carrier: &Carrier| (carrier.location, self.at.func.dfg.append_block_param(entry, carrier.ty));
        let held: Held = convention.params.iter().map(param).collect();
        if let Some(slot) = self.fs1 {
            self.save_fs1(slot);
        }
        let arguments = self.take(&held, &function.signature.params, &convention.arguments);
        for (&param, argument) in function.body.params.iter().zip(arguments) {
            self.emitted[param] = argument.into();
        }
    }

    pub(super) fn give_back(&mut self, results: &[Value]) {
        let pieces = &self.signature.results;
        let results = self.get_all(results);
        let convention = self.convention;
        for part in convention.results.parts.iter().rev().filter(|part| part.location == Location::X87) {
            let stub = stubs::push_x87(&self.machine.target, pieces[part.value].ty);
            self.call_stub(stub, &[results[part.value]], None);
        }
        let held = self.send(&results, pieces, &convention.results);
        if let Some(slot) = self.fs1 {
            self.restore_fs1(slot);
        }
        if convention.returns_by_stub {
            self.leave_in_registers(&held, &convention.returns);
            self.at.ins().return_(&[]);
        } else {
            let registers = self.carry(&held, &convention.returns);
            self.at.ins().return_(&registers);
        }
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
        let convention = Convention::new(self.machine, signature);
        let address = |emitter: &mut Self| callee.map_or_else(|| args[args.len() - 1], |to| emitter.symbol_address(to));
        let mut held = self.send(args, &signature.params, &convention.arguments);
        if let Some(offset) = convention.callee_at {
            held.insert(stack_word(offset / WORD), address(self));
        }
        let registers = self.carry(&held, &convention.params);
        let call = match (callee, convention.callee_at) {
            (_, Some(offset)) => self.call_symbol(&stubs::set_al_and_jump(offset), convention.signature(), &registers),
            // RISC-V's dynamic linker may lose the vector registers if it binds a name at its first call.
            (Some(callee), None) if convention.arguments.groups.is_empty() => {
                self.call_symbol(callee, convention.signature(), &registers)
            }
            (_, None) => {
                let (signature, address) = (self.import_signature(convention.signature()), address(self));
                self.at.ins().call_indirect(signature, address, &registers)
            }
        };
        self.settle();
        let held = if convention.returns_by_stub {
            self.find_in_registers(&convention.returns)
        } else {
            self.held_after(call, &convention.returns)
        };
        self.take(&held, &signature.results, &convention.results)
    }

    /// Calls a routine that takes and gives what Cranelift's own convention for the platform says.
    pub(super) fn call_stub(&mut self, stub: Symbol, args: &[clif::Value], result: Option<clif::Type>) -> Registers {
        let signature = clif::Signature {
            params: args.iter().map(|&arg| AbiParam::new(self.type_of(arg))).collect(),
            returns: result.into_iter().map(AbiParam::new).collect(),
            call_conv: self.machine.isa().default_call_conv(),
        };
        let call = self.call_symbol(&stub, signature, args);
        self.settle();
        self.at.func.dfg.inst_results(call).into()
    }

    /// Puts x86-64's results in place as the arguments of a last call. With no value live after that, only the
    /// epilogue follows, which does not touch them.
    fn leave_in_registers(&mut self, held: &Held, returns: &[Carrier]) {
        let carriers = with_integers(&RESULTS_AS_ARGUMENTS, returns);
        let registers = self.carry(held, &carriers);
        let mut signature = clif::Signature::new(CallConv::PreserveAll);
        signature.params.extend(carriers.iter().map(|carrier| AbiParam::new(carrier.ty)));
        self.call_symbol(&stubs::move_rdi_to_rax(), signature, &registers);
    }

    /// Claims the results of the call just made on x86-64 as those of a second one, which does nothing.
    /// That takes no argument and loses every register that the first may, so no code comes between them.
    fn find_in_registers(&mut self, returns: &[Carrier]) -> Held {
        let carriers = with_integers(&TAIL_RESULTS, returns);
        let mut signature = clif::Signature::new(CallConv::Tail);
        signature.returns.extend(carriers.iter().map(|carrier| AbiParam::new(carrier.ty)));
        let call = self.call_symbol(&stubs::only_return(), signature, &[]);
        self.held_after(call, &carriers)
    }

    fn held_after(&self, call: clif::Inst, returns: &[Carrier]) -> Held {
        let results = self.at.func.dfg.inst_results(call).iter().copied();
        returns.iter().map(|carrier| carrier.location).zip(results).collect()
    }

    fn call_symbol(&mut self, callee: &Symbol, signature: clif::Signature, registers: &[clif::Value]) -> clif::Inst {
        let signature = self.import_signature(signature);
        // An import counts as near too, since the linker puts a stub within reach.
        let callee = ExtFuncData { name: self.name(callee), signature, colocated: true, patchable: false };
        let callee = self.at.func.import_function(callee);
        self.at.ins().call(callee, registers)
    }

    fn import_signature(&mut self, signature: clif::Signature) -> clif::SigRef {
        *self.signatures.entry(signature).or_insert_with_key(|new| self.at.func.import_signature(new.clone()))
    }
}

/// `returns`, with the integer registers `numbers` in place of its own.
fn with_integers(numbers: &[usize], returns: &[Carrier]) -> Vec<Carrier> {
    let integers = numbers.iter().map(|&number| Carrier { location: Location::Integer(number), ty: types::I64 });
    integers.chain(returns.iter().copied().filter(|carrier| !carrier.ty.is_int())).collect()
}
