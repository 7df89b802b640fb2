"""Steps that move cells."""

import numpy as np
from jax import Array, lax
from program import ANY, INTEGERS, NUMBERS, ORDERED, REAL, UNSIGNED, Program, Step, settled, tamed, without_nans

RANKED = range(1, 5)


def transpose(p: Program) -> list[Array]:
    x = p.operand()
    return [lax.transpose(x, p.permutation(x.ndim))]


def reverse(p: Program) -> list[Array]:
    x = p.operand()
    return [lax.rev(x, p.subset(x.ndim))]


def reshape(p: Program) -> list[Array]:
    x, shape = p.operand(), [1] * p.randint(1, 4)
    for size in x.shape:
        factor = p.choice([factor for factor in (1, 2, 3, 4) if size % factor == 0])
        shape[p.randrange(len(shape))] *= factor
        shape[p.randrange(len(shape))] *= size // factor
    return [lax.reshape(x, shape)]


def broadcast(p: Program) -> list[Array]:
    x = p.operand(ranks=range(4))
    order = p.permutation(x.ndim + p.randint(0, 2))[: x.ndim + 2]
    shape, kept = [p.randint(1, 4) for _ in order], sorted(order[: x.ndim])
    for size, axis in zip(x.shape, kept, strict=True):
        shape[axis] = shape[axis] if size == 1 else size
    return [lax.broadcast_in_dim(x, shape, kept)]


def iota(p: Program) -> list[Array]:
    shape = p.shape(p.choice(RANKED))
    return [lax.broadcasted_iota(p.type(NUMBERS), shape, p.randrange(len(shape)))]


def random_bits(p: Program) -> list[Array]:
    algorithm = p.choice(list(lax.RandomAlgorithm))
    key, shape = p.exactly((2,), UNSIGNED[-1]), p.shape(p.randrange(4), least=1)
    return list(lax.rng_bit_generator(key, shape, p.type(UNSIGNED), algorithm))


def static_slice(p: Program) -> list[Array]:
    x = p.operand()
    starts = [p.randint(0, size // 2) for size in x.shape]
    limits = [size - p.randint(0, (size - start) // 2) for start, size in zip(starts, x.shape, strict=True)]
    return [lax.slice(x, starts, limits, [p.choice([1, 1, 2, 3, 7]) for _ in starts])]


def concatenate(p: Program) -> list[Array]:
    x = p.operand(ranks=RANKED)
    axis = p.randrange(x.ndim)
    sizes = p.choices([0, 1, 2, 5, x.shape[axis]], k=p.randint(1, 3))
    parts = [x] + [p.exactly((*x.shape[:axis], size, *x.shape[axis + 1 :]), x.dtype) for size in sizes]
    return [lax.concatenate(p.sample(parts, len(parts)), axis)]


def pad(p: Program) -> list[Array]:
    x, widths = p.operand(), []
    for size in x.shape:
        low, interior = p.choice([0, 0, 1, 3, -1, -2, -size - 1]), p.choice([0, 0, 0, 1, 2])
        rest = low + size + interior * max(size - 1, 0)
        widths.append((low, max(p.choice([0, 0, 1, 2, -1, -3]), -rest), interior))
    return [lax.pad(x, p.exactly((), x.dtype), widths)]


def starts_in(p: Program, x: Array) -> list[Array]:
    dtype = p.type(INTEGERS)
    return [p.positions((), dtype) for _ in x.shape]


def part_of(p: Program, x: Array) -> tuple[int, ...]:
    return tuple(p.choice([size, min(size, 1), p.randint(min(size, 1), size)]) for size in x.shape)


def dynamic_slice(p: Program) -> list[Array]:
    x = p.operand()
    return [lax.dynamic_slice(x, starts_in(p, x), part_of(p, x), allow_negative_indices=p.chance(0.3))]


def dynamic_update_slice(p: Program) -> list[Array]:
    x = p.operand()
    update = p.exactly(part_of(p, x), x.dtype)
    return [lax.dynamic_update_slice(x, update, starts_in(p, x), allow_negative_indices=p.chance(0.3))]


class Lookup:
    """The dimensions of a gather or a scatter in `x`."""

    def __init__(self, p: Program, x: Array) -> None:
        axes = p.permutation(x.ndim)
        self.batching = axes[: p.choice([0, 0, p.randrange(x.ndim)])]
        others = axes[len(self.batching) :]
        self.indexed = tuple(p.sample(others, p.randint(1, len(others))))
        self.collapsed = tuple(sorted(axis for axis in others if p.chance(0.5)))
        dropped = self.batching + self.collapsed
        self.sizes = tuple(1 if axis in dropped else size for axis, size in enumerate(part_of(p, x)))
        window = [size for axis, size in enumerate(self.sizes) if axis not in dropped]

        self.batching = tuple(sorted(self.batching))
        batch = [p.choice([1, 2, 3, 9]) for _ in range(len(self.batching) + p.randint(0, 2))]
        self.index_batching = p.permutation(len(batch))[: len(self.batching)]
        for axis, index_axis in zip(self.batching, self.index_batching, strict=True):
            batch[index_axis] = x.shape[axis]
        self.index_shape = (*batch, len(self.indexed))

        rank = len(batch) + len(window)
        self.is_window_last = p.chance(0.5)
        self.window = tuple(
            range(len(batch), rank) if self.is_window_last else sorted(p.permutation(rank)[len(batch) :])
        )
        self.shape = tuple((window if axis in self.window else batch).pop(0) for axis in range(rank))


def gather(p: Program) -> list[Array]:
    x = p.operand(ranks=RANKED, least=1)
    at = Lookup(p, x)
    dimensions = lax.GatherDimensionNumbers(at.window, at.collapsed, at.indexed, at.batching, at.index_batching)
    indices, mode = p.positions(at.index_shape, p.type(INTEGERS)), p.choice(["clip", "fill"])
    return [lax.gather(x, indices, dimensions, at.sizes, mode=mode, fill_value=1)]


def scatter(p: Program) -> list[Array]:
    x = p.operand(ranks=RANKED, least=1)
    at = Lookup(p, x)
    dimensions = lax.ScatterDimensionNumbers(at.window, at.collapsed, at.indexed, at.batching, at.index_batching)
    # XLA skips all of a window that is partly outside, so none is.
    starts = p.numbers.integers(0, [x.shape[axis] - at.sizes[axis] + 1 for axis in at.indexed], at.index_shape)
    outside = p.choice([max(x.shape), -max(x.shape), 2**31 - 1, 2**32, 2**63 - 1, -(2**63)])
    indices = p.indices(np.where(p.numbers.random(at.index_shape) < p.choice([0, 0.2]), outside, starts))
    updates = p.exactly(at.shape, x.dtype)
    # Only then do both apply the updates of one cell in the same order.
    if at.is_window_last and p.chance(0.6):
        return [lax.scatter(x, indices, updates, dimensions, mode="drop")]
    if x.dtype in ORDERED and p.chance(0.4):
        return [settled(p.choice([lax.scatter_min, lax.scatter_max])(x, indices, updates, dimensions, mode="drop"))]
    if x.dtype in INTEGERS or x.dtype.itemsize > 2:
        return [settled(lax.scatter_add(tamed(x), indices, tamed(updates), dimensions, mode="drop"))]
    return []


def sort(p: Program) -> list[Array]:
    x = p.operand(ranks=RANKED)
    operands = [x] + [p.exactly(x.shape, p.type(ANY)) for _ in range(p.randint(0, 2))]
    return list(lax.sort(operands, p.randrange(x.ndim), is_stable=True, num_keys=p.randint(1, len(operands))))


def top_k(p: Program) -> list[Array]:
    x = p.operand(REAL, RANKED)
    return list(lax.top_k(without_nans(x), p.randint(0, x.shape[-1])))


STEPS: list[Step] = [
    *(transpose, transpose, reverse, reshape, reshape, broadcast, iota, static_slice, static_slice, concatenate),
    *(pad, pad, dynamic_slice, dynamic_update_slice, gather, gather, scatter, scatter, sort, top_k, random_bits),
]
