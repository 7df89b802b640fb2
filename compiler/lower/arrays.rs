//! `NAME_into`, which works on its caller's arrays, and the arguments that are donated to it.
//!
//! The body of a function that updates a donated tensor *consumes* its buffer: it is a function of its own, and `NAME`
//! gives it a copy. `NAME_into` gives it the array of the result.

use super::calls::CallTarget;
use super::layout::take_parts;
use super::prototypes::Description;
use super::{Cx, View};
use crate::diagnostics::Result;
use crate::ir::{Attr, CONSUMED, FunctionType, Module, OpRef, Type};
use crate::lir::{self, Access, Build, Function, IntCond, Kind, Op, Signature, Symbol, Value, Values};

/// A cache line, as for other buffers of tensors.
const ALIGNMENT: u32 = 64;

/// Whether it has memrefs, and a pointer can stand for each.
pub(super) fn takes_arrays(ty: &FunctionType) -> bool {
    let mut memrefs = ty.inputs.iter().chain(&ty.results).filter(|ty| ty.is_memref()).peekable();
    memrefs.peek().is_some() && memrefs.all(|ty| ty.row_major_sizes().is_some())
}

pub(super) fn may_see_addresses(module: &Module<'_>) -> bool {
    module.ops.keys().map(|op| module.op(op)).any(|op| {
        let is_declaration = op.is_function() && op.regions().all(|body| body.entry().is_none());
        is_declaration && op.function_type().is_ok_and(|ty| ty.inputs.iter().any(Type::is_memref))
            || matches!(op.verb(), "extract_aligned_pointer_as_index" | "unrealized_conversion_cast")
    })
}

/// The arguments whose buffers the function's body takes for its own.
pub(super) fn consumed(function: OpRef<'_>) -> Vec<usize> {
    let numbers = function.attr(CONSUMED).and_then(Attr::as_ints).unwrap_or_default();
    numbers.into_iter().map(|number| number as usize).collect()
}

/// Whether the body leaves result `result` in the buffer of argument `argument`.
fn is_updated_in_place(function: OpRef<'_>, argument: usize, result: usize) -> bool {
    let Some(body) = function.regions().next().filter(|body| body.blocks().len() == 1).and_then(|body| body.entry())
    else {
        return false;
    };
    let returned = body.last_op().and_then(|last| last.operand(result).ok());
    let mut sources = std::iter::successors(returned, |view| {
        let is_reshape = |op: &OpRef<'_>| matches!(op.verb(), "expand_shape" | "collapse_shape" | "reshape" | "cast");
        view.defining_op().filter(is_reshape)?.operand(0).ok()
    });
    sources.any(|source| source.id == body.arguments()[argument].id)
}

/// For each result, the donated argument whose array it may share.
pub(super) fn donors(function: OpRef<'_>) -> Result<Vec<Option<usize>>> {
    let ty = function.function_type()?;
    let stated = |argument: usize, result: usize| {
        function.mark("arg_attrs", argument, "tf.aliasing_output").and_then(Attr::as_int) == Some(result as i64)
    };
    let in_place = |argument, result| is_updated_in_place(function, argument, result);
    let tests: [&dyn Fn(usize, usize) -> bool; 3] = [&stated, &in_place, &|_, _| true];
    let (mut unpaired, mut donors) = (function.donated_arguments(), vec![None; ty.results.len()]);
    for test in tests {
        unpaired.retain(|&argument| {
            let fits = |&result: &usize| {
                donors[result].is_none() && ty.results[result] == ty.inputs[argument] && test(argument, result)
            };
            let result = (0..donors.len()).find(fits);
            result.into_iter().for_each(|result| donors[result] = Some(argument));
            result.is_none()
        });
    }
    Ok(donors)
}

/// An array of the caller's, or a buffer with the same contents.
#[derive(Clone, Copy)]
struct Array {
    start: Value,
    bytes: Value,
}

impl Cx<'_> {
    /// `NAME`, for a function whose `body` consumes arguments.
    pub(super) fn with_copies(self, function: OpRef<'_>, body: &Symbol) -> Result<Function> {
        let (ty, own, theirs) = (function.function_type()?, self.signature_of(function)?, self.signature_of(function)?);
        let consumed = consumed(function);
        self.define_with_prototype(own, ty, |cx, mut given| {
            let mut parts = Values::new();
            for (number, input) in ty.inputs.iter().enumerate() {
                let own = take_parts(&mut given, input);
                parts.extend(if consumed.contains(&number) { cx.copy_of(input, own[1]) } else { own.into() });
            }
            Ok(cx.raw_call(CallTarget::Symbol(body.clone()), theirs, ty, &parts))
        })
    }

    /// `body` is the function itself, unless it consumes arguments.
    pub(super) fn array_entry(self, function: OpRef<'_>, body: &Symbol) -> Result<Function> {
        let (ty, prototype) = (function.function_type()?, self.signature_of(function)?);
        let as_pointer = |ty: &Type| if ty.is_memref() { Type::I64 } else { ty.clone() };
        let inputs: Vec<_> = ty.inputs.iter().map(as_pointer).collect();
        let c_type = FunctionType { inputs, results: Vec::new(), variadic: false };
        let mut params = self.signature(Description { ty: &c_type, ..Description::of(function)? }).params;
        params.insert(0, lir::Type::POINTER.into());
        params.extend(ty.results.iter().map(|_| lir::Piece::from(lir::Type::POINTER)));
        let (donors, consumed) = (donors(function)?, consumed(function));

        self.define_function(Signature { params, ..Signature::default() }, &[], |cx, given| {
            let mut given = &given[1..];
            let arguments: Vec<_> = c_type.inputs.iter().map(|input| take_parts(&mut given, input)).collect();
            let results = given;
            cx.test_arrays(ty, &arguments, results, &donors);
            let mut parts = Values::new();
            for (number, (input, &own)) in ty.inputs.iter().zip(&arguments).enumerate() {
                let result = donors.iter().position(|&donor| donor == Some(number));
                parts.extend(match result {
                    _ if !input.is_memref() => own.into(),
                    _ if !consumed.contains(&number) => cx.array_parts(input, own[0]),
                    None => cx.copy_of(input, own[0]),
                    Some(result) => {
                        let array = cx.array(input, own[0]);
                        cx.move_array(array, results[result]);
                        cx.array_parts(input, results[result])
                    }
                });
            }
            let returned = cx.raw_call(CallTarget::Symbol(body.clone()), prototype, ty, &parts);
            cx.deliver(function, &returned, results, &donors)?;
            Ok(Values::new())
        })
    }

    fn array(&mut self, ty: &Type, start: Value) -> Array {
        let view = self.array_view(ty, start);
        Array { start, bytes: self.byte_count(&view.element, &view.sizes) }
    }

    fn array_view(&mut self, ty: &Type, start: Value) -> View {
        let sizes = ty.row_major_sizes().expect("the function takes arrays");
        let sizes: Values = sizes.into_iter().map(|size| self.b.i64(size as i64)).collect();
        View::row_major(&mut self.b, ty.element().unwrap_or(ty), (start, start), &sizes)
    }

    fn array_parts(&mut self, ty: &Type, start: Value) -> Values {
        let view = self.array_view(ty, start);
        self.parts_of_view(&view)
    }

    /// The parts of a new buffer.
    fn copy_of(&mut self, ty: &Type, start: Value) -> Values {
        let (view, bytes) = (self.array_view(ty, start), self.array(ty, start).bytes);
        let copy = self.allocate(&view.element, &view.sizes, ALIGNMENT);
        self.b.push(Kind::Copy, &[copy.aligned, start, bytes], [], Vec::new());
        self.parts_of_view(&copy)
    }

    fn move_array(&mut self, from: Array, to: Value) {
        let is_elsewhere = self.b.cmp(IntCond::Ne, from.start, to);
        self.b.when(is_elsewhere, |b| _ = b.call_c("memmove", &[to, from.start, from.bytes], None, None));
    }

    /// Results are written while arguments are still read, so none may overlap another array, but for its donor's.
    fn test_arrays(&mut self, ty: &FunctionType, arguments: &[&[Value]], results: &[Value], donors: &[Option<usize>]) {
        let mut spans = Vec::new();
        for (number, (input, own)) in ty.inputs.iter().zip(arguments).enumerate() {
            let Some(mut span) = self.span(input, own.first().copied(), format!("argument {number}")) else { continue };
            if let Some(result) = donors.iter().position(|&donor| donor == Some(number)) {
                let (is_result, nowhere) = (self.b.cmp(IntCond::Eq, own[0], results[result]), self.b.i64(0));
                span = span.map(|end| self.b.select(is_result, nowhere, end));
            }
            spans.push(span);
        }
        let first_result = spans.len();
        for (number, (result, &start)) in ty.results.iter().zip(results).enumerate() {
            if !result.is_memref() {
                self.expect_address(start, &format!("result {number}"));
            }
            spans.extend(self.span(result, Some(start), format!("result {number}")));
        }
        if spans.len() < 2 || spans.len() == first_result {
            return;
        }
        // Loops over a table, since a training step has hundreds of each.
        let table = self.b.slot(16 * spans.len() as u32, 8);
        self.b.store_rows(table, spans.as_flattened());
        let bounds = [first_result as i64, spans.len() as i64, 1].map(|bound| self.b.i64(bound));
        self.b.for_loop(bounds, &[], |b, result, _| {
            b.repeat(result, |b, other| {
                let [one, other] = [result, other].map(|number| {
                    let skipped = b.with(Op::Mul, number, 16);
                    let row = b.offset(table, skipped);
                    b.load_rows(row, lir::Type::POINTER, 2)
                });
                let (is_before, is_after) =
                    (b.cmp(IntCond::BelowEq, one[1], other[0]), b.cmp(IntCond::BelowEq, other[1], one[0]));
                let is_apart = b.or(is_before, is_after);
                b.check(is_apart, "a result overlaps another, or an argument that is not donated to it", &[]);
            });
            Values::new()
        });
    }

    /// The start and the end of an array that has any elements, and so may not be null.
    fn span(&mut self, ty: &Type, start: Option<Value>, what: String) -> Option<[Value; 2]> {
        let start = start.filter(|_| ty.row_major_sizes().is_some_and(|sizes| !sizes.contains(&0)))?;
        self.expect_address(start, &what);
        let bytes = self.array(ty, start).bytes;
        Some([start, self.b.offset(start, bytes)])
    }

    /// Any result may lie in the array of a consumed argument, so those arrays are written last.
    fn deliver(
        &mut self,
        function: OpRef<'_>,
        mut returned: &[Value],
        results: &[Value],
        donors: &[Option<usize>],
    ) -> Result<()> {
        let (mut last, consumed) = (Vec::new(), consumed(function));
        for (number, (ty, &to)) in function.function_type()?.results.iter().zip(results).enumerate() {
            let own = take_parts(&mut returned, ty);
            match donors[number] {
                _ if !ty.is_memref() => self.store(ty, own, &Access::raw(to, 0)),
                // The caller's array may be less aligned than the program has asked for.
                None if !function.stated_type()?.results[number].is_tensor() && self.may_see_addresses() => {
                    let array = self.array(ty, own[1]);
                    self.move_array(array, to);
                }
                None => {
                    let bytes = self.array(ty, to).bytes;
                    self.b.push(Kind::Copy, &[to, own[1], bytes], [], Vec::new());
                }
                Some(donor) if is_updated_in_place(function, donor, number) => {}
                Some(donor) => last.push((ty, own[1], to, donor)),
            }
        }
        let may_be_swapped = last.len() > 1 && last.iter().any(|(.., donor)| consumed.contains(donor));
        for (ty, buffer, ..) in last.iter_mut().filter(|_| may_be_swapped) {
            *buffer = self.copy_of(ty, *buffer)[1];
        }
        for (ty, buffer, to, _) in last {
            let array = self.array(ty, buffer);
            self.move_array(array, to);
        }
        Ok(())
    }
}
