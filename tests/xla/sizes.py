"""Hides sizes from the compiler, as an export with symbolic shapes would."""

import random
from collections.abc import Iterator

from jaxlib.mlir import ir


def values_in(block: ir.Block) -> Iterator[ir.Value[ir.Type]]:
    yield from block.arguments
    for op in block.operations:
        yield from op.results
        for region in op.regions:
            yield from values_in(region.blocks[0])


def forget_sizes(module: ir.Module, chances: random.Random) -> None:
    """Writes `?` for sizes in the first function, wherever StableHLO's verifier allows."""
    function = module.body.operations[0]
    body = function.regions[0].blocks[0]
    returned = body.operations[len(body.operations) - 1].operands

    def retype(value: ir.Value[ir.Type], ty: ir.Type) -> None:
        value.set_type(ty)
        signature = ir.FunctionType.get([given.type for given in body.arguments], [given.type for given in returned])
        function.attributes["function_type"] = ir.TypeAttr.get(signature)

    with module.context, ir.Location.unknown():
        unknown = ir.ShapedType.get_dynamic_size()
        for value in values_in(body):
            static = ir.RankedTensorType(value.type)
            shape = [unknown if chances.random() < 0.7 else size for size in static.shape]
            # The state of a random generator needs a static size.
            if unknown in shape and str(static) != "tensor<2xui64>":
                retype(value, ir.RankedTensorType.get(shape, static.element_type))
                try:
                    module.operation.verify()
                except ir.MLIRError:
                    retype(value, static)
