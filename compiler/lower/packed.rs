//! Wrappers for callers who learn a function's type at run time.
//!
//! Each is `(arguments, results)`: two arrays with the address of each value, which is laid out as in memory.

use super::calls::CallTarget;
use super::layout::take_parts;
use super::symbols::{Job, Task};
use super::{Cx, Role};
use crate::diagnostics::Result;
use crate::ir::{OpRef, Type};
use crate::lir::{self, Access, Entry, Function, Linkage, Program, Signature, Value, Values};

/// The symbol of the wrapper of `function`.
pub(crate) fn packed_name(function: &str) -> String {
    format!("memrefc.packed.{function}")
}

/// Once the interface is known, loaded code exports no function but these wrappers, whose failures return.
pub(super) fn make_entries(program: &mut Program, jobs: &[Job<'_>]) {
    for job in jobs {
        match job.task {
            Task::Packed => program.attributes[job.item].entry = Some(Entry::Reported),
            Task::Data(_) => {}
            _ => program.items[job.item].linkage = Linkage::Local,
        }
    }
}

impl Cx<'_> {
    pub(super) fn packed_wrapper(self, function: OpRef<'_>) -> Result<Function> {
        let (ty, prototype) = (function.function_type()?, self.signature_of(function)?);
        let has_layout_map = |ty: &&Type| matches!(ty, Type::MemRef(memref) if memref.strides().is_none());
        if let Role::Run { .. } = self.settings.role
            && let Some(mapped) = ty.inputs.iter().chain(&ty.results).find(has_layout_map)
        {
            let what = format!("starting from a function of `{mapped}`, whose layout is not strided");
            return Err(function.unsupported(what));
        }
        self.define_function(Signature::new([lir::Type::POINTER; 2], []), &[], |cx, lists| {
            let mut parts = Values::new();
            for (number, input) in ty.inputs.iter().enumerate() {
                let argument = cx.listed(lists[0], number);
                parts.extend(cx.load(input, &argument));
            }
            let results = cx.raw_call(CallTarget::Symbol(cx.symbol(function)?), prototype, ty, &parts);
            let mut rest = &results[..];
            for (number, result) in ty.results.iter().enumerate() {
                let room = cx.listed(lists[1], number);
                cx.store(result, take_parts(&mut rest, result), &room);
            }
            Ok(Values::new())
        })
    }

    fn listed(&mut self, list: Value, number: usize) -> Access {
        let address = self.b.load(lir::Type::POINTER, Access::raw(list, 0).plus(8 * number as u64));
        Access::raw(address, 0)
    }
}
