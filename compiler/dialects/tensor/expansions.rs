//! Ops of other dialects that, on tensors, are rewritten as simpler ones before they bufferize.

use crate::bufferize::on_buffers;
use crate::diagnostics::Result;
use crate::ir::{AffineMap, Attr, Builder, OpId};

/// A constant is a global that nothing writes.
pub fn constant(b: &mut Builder<'_, '_>, id: OpId) -> Result<()> {
    let op = b.op(id);
    let (elements, ty) = (op.typed_attr("value", "a constant", Some)?.clone(), on_buffers(op.result()?.ty()));
    if !matches!(elements, Attr::Elements(_)) {
        return Err(op.unsupported("this kind of constant. Use `dense` or `dense_resource`"));
    }
    let name = b.constant_global(id, elements, &ty);
    let buffer = b.compute("memref.get_global", &[], [("name", name)], ty);
    let tensor = b.create("bufferization.to_tensor", &[buffer], [("restrict", Attr::Unit)]);
    b.replace(id, tensor);
    Ok(())
}

pub fn poison(b: &mut Builder<'_, '_>, id: OpId) -> Result<()> {
    let op = b.op(id);
    let unranked = || op.unsupported("poison of an unranked tensor");
    let open = op.result()?.ty().shape().ok_or_else(unranked)?.into_iter().filter(Option::is_none).count();
    let zero = b.index(0);
    let empty = b.create("tensor.empty", &vec![zero; open], []);
    b.replace(id, empty);
    Ok(())
}

/// With one condition for all elements it is a branch, whose two tensors may differ in size.
pub fn select(b: &mut Builder<'_, '_>, id: OpId) -> Result<()> {
    let [condition, yes, no] = b.op(id).fixed_operands()?.map(|operand| operand.id);
    if b.ty(condition).is_tensor() {
        return elementwise(b, id);
    }
    let branch = b.create("scf.if", &[condition], []);
    for value in [yes, no] {
        let arm = b.region([], |b, _| {
            b.perform("scf.yield", &[value], []);
            Ok(())
        })?;
        b.attach(branch, arm);
    }
    b.replace(id, branch);
    Ok(())
}

/// The op on numbers becomes the body of a `linalg.generic`, which may write over an operand.
pub fn elementwise(b: &mut Builder<'_, '_>, id: OpId) -> Result<()> {
    let op = b.op(id);
    let inputs: Vec<_> = op.data().operands.iter().copied().filter(|&input| b.ty(input).is_tensor()).collect();
    let results: Vec<_> = op.results().iter().map(|result| result.ty().clone()).collect();
    let shape = inputs.first().and_then(|&input| b.ty(input).shape());
    let rank = shape.ok_or_else(|| op.unsupported(format!("`{}` on unranked tensors", op.name())))?.len();

    let mut operands = inputs.clone();
    for (number, ty) in results.iter().enumerate() {
        let alike = inputs.iter().copied().find(|&input| number == 0 && b.ty(input) == ty);
        operands.push(alike.unwrap_or_else(|| {
            let sizes = b.dynamic_sizes(inputs[0]);
            b.compute("tensor.empty", &sizes, [], ty.clone())
        }));
    }
    let attrs = [
        ("indexing_maps", Attr::Array(vec![Attr::map(AffineMap::identity(rank)); operands.len()].into())),
        ("iterator_types", Attr::Array(vec![Attr::string("parallel"); rank].into())),
        ("operandSegmentSizes", Attr::ints([inputs.len() as i64, results.len() as i64])),
    ];
    let generic = b.create("linalg.generic", &operands, attrs);
    b.replace(id, generic);

    let elements: Vec<_> = operands.iter().map(|&operand| b.ty(operand).scalar().clone()).collect();
    let body = b.region(elements, |b, arguments| {
        for operand in &mut b.module.ops[id].operands {
            *operand = inputs.iter().position(|input| input == operand).map_or(*operand, |at| arguments[at]);
        }
        let numbers: Vec<_> = results.iter().map(|ty| b.new_result(id, ty.scalar().clone())).collect();
        b.add(id);
        b.perform("linalg.yield", &numbers, []);
        Ok(())
    })?;
    b.attach(generic, body);
    Ok(())
}
