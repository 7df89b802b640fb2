//! Ops of other dialects that, on tensors, are rewritten as simpler ones before they bufferize.

use crate::bufferize::{Editor, on_buffers};
use crate::diagnostics::Result;
use crate::ir::{AffineMap, Attr, OpId, Type};

/// A constant is a global that nothing writes.
pub fn constant(editor: &mut Editor<'_, '_>, id: OpId) -> Result<()> {
    let op = editor.op(id);
    let (elements, ty) = (op.typed_attr("value", "a constant", Some)?.clone(), on_buffers(op.result()?.ty()));
    if !matches!(elements, Attr::Elements(_)) {
        return Err(op.unsupported("this kind of constant. Use `dense` or `dense_resource`"));
    }
    let name = editor.constant_global(id, elements, &ty);
    let buffer = editor.compute("memref.get_global", &[], [("name", name)], ty);
    let tensor = editor.create("bufferization.to_tensor", &[buffer], [("restrict", Attr::Unit)]);
    editor.replace(id, tensor);
    Ok(())
}

pub fn poison(editor: &mut Editor<'_, '_>, id: OpId) -> Result<()> {
    let op = editor.op(id);
    let unranked = || op.unsupported("poison of an unranked tensor");
    let open = op.result()?.ty().shape().ok_or_else(unranked)?.into_iter().filter(Option::is_none).count();
    let zero = editor.compute("arith.constant", &[], [("value", Attr::Int(0, Type::Index))], Type::Index);
    let empty = editor.create("tensor.empty", &vec![zero; open], []);
    editor.replace(id, empty);
    Ok(())
}

/// With one condition for all elements it is a branch, whose two tensors may differ in size.
pub fn select(editor: &mut Editor<'_, '_>, id: OpId) -> Result<()> {
    let [condition, yes, no] = editor.op(id).fixed_operands()?.map(|operand| operand.id);
    if editor.ty(condition).is_tensor() {
        return elementwise(editor, id);
    }
    let branch = editor.create("scf.if", &[condition], []);
    for value in [yes, no] {
        let (region, exit) = (editor.new_region(branch), editor.create("scf.yield", &[value], []));
        let arm = editor.new_block(region, Vec::new());
        editor.set_ops(arm, vec![exit]);
    }
    editor.replace(id, branch);
    Ok(())
}

/// The op on numbers becomes the body of a `linalg.generic`, which may write over an operand.
pub fn elementwise(editor: &mut Editor<'_, '_>, id: OpId) -> Result<()> {
    let op = editor.op(id);
    let inputs: Vec<_> = op.data().operands.iter().copied().filter(|&input| editor.ty(input).is_tensor()).collect();
    let results: Vec<_> = op.results().iter().map(|result| result.ty().clone()).collect();
    let shape = inputs.first().and_then(|&input| editor.ty(input).shape());
    let rank = shape.ok_or_else(|| op.unsupported(format!("`{}` on unranked tensors", op.name())))?.len();

    let mut operands = inputs.clone();
    for (number, ty) in results.iter().enumerate() {
        let alike = inputs.iter().copied().find(|&input| number == 0 && editor.ty(input) == ty);
        operands.push(alike.unwrap_or_else(|| {
            let sizes = editor.dynamic_sizes(inputs[0]);
            editor.compute("tensor.empty", &sizes, [], ty.clone())
        }));
    }
    let attrs = [
        ("indexing_maps", Attr::Array(vec![Attr::map(AffineMap::identity(rank)); operands.len()].into())),
        ("iterator_types", Attr::Array(vec![Attr::string("parallel"); rank].into())),
        ("operandSegmentSizes", Attr::ints([inputs.len() as i64, results.len() as i64])),
    ];
    let generic = editor.create("linalg.generic", &operands, attrs);
    editor.replace(id, generic);

    let elements = operands.iter().map(|&operand| editor.ty(operand).scalar().clone()).collect();
    let region = editor.new_region(generic);
    let body = editor.new_block(region, elements);
    for operand in &mut editor.module.ops[id].operands {
        let at = inputs.iter().position(|input| input == operand);
        *operand = at.map_or(*operand, |at| editor.module.blocks[body].arguments[at]);
    }
    let numbers: Vec<_> = results.iter().map(|ty| editor.new_result(id, ty.scalar().clone())).collect();
    let exit = editor.create("linalg.yield", &numbers, []);
    editor.set_ops(body, vec![id, exit]);
    Ok(())
}

/// Iterations run in sequence, so each inserts its slices and passes the shared outputs on.
pub fn in_parallel(editor: &mut Editor<'_, '_>, id: OpId) -> Result<()> {
    let op = editor.op(id);
    let (forall, blocks) = (op.expect_parent(&["scf.forall"])?, op.regions().flat_map(|region| region.blocks()));
    let (arguments, inserts) = (forall.body(0)?.arguments(), blocks.flat_map(|block| block.ops()));
    let shared = arguments.iter().filter(|argument| argument.ty().is_tensor()).map(|shared| (shared.id, shared.id));
    let (mut latest, inserts): (indexmap::IndexMap<_, _>, Vec<_>) =
        (shared.collect(), inserts.map(|op| op.id).collect());
    for insert in inserts {
        let shared = editor.module.ops[insert].operands[1];
        editor.rename(insert, "tensor.insert_slice");
        editor.module.ops[insert].operands[1] = latest[&shared];
        latest[&shared] = editor.new_result(insert, editor.ty(shared).clone());
        editor.add(insert);
    }
    let op = &mut editor.module.ops[id];
    (op.operands, op.regions) = (latest.into_values().collect(), Default::default());
    editor.add(id);
    Ok(())
}
