"""Steps that combine many cells into one."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax
from program import (
    BOOL,
    COMPLEX,
    FLOATS,
    INTEGERS,
    NUMBERS,
    ORDERED,
    REAL,
    SIGNED,
    UNSIGNED,
    WIDE_FLOATS,
    Program,
    Shape,
    Step,
    Type,
    settled,
    tamed,
    types,
)

# A sum of halves is rounded on its way, so its order shows.
SUMMABLE = INTEGERS + WIDE_FLOATS * 2 + COMPLEX
RANKED = range(1, 5)


@dataclass
class Monoid:
    combine: Callable[[Array, Array], Array]
    among: list[Type]
    identity: Callable[[Type], float]

    def operand(self, p: Program) -> Array:
        x = p.operand(self.among)
        return tamed(x) if self.combine is lax.add else x


def limits(dtype: Type) -> tuple[float, float]:
    if dtype in INTEGERS:
        return np.iinfo(dtype).min, np.iinfo(dtype).max
    return (False, True) if dtype == BOOL else (-math.inf, math.inf)


MONOIDS = [
    Monoid(lax.add, SUMMABLE, lambda _: 0),
    Monoid(lax.add, WIDE_FLOATS, lambda _: 0),
    Monoid(lax.mul, INTEGERS, lambda _: 1),
    Monoid(lax.max, ORDERED, lambda dtype: limits(dtype)[0]),
    Monoid(lax.min, ORDERED, lambda dtype: limits(dtype)[1]),
    Monoid(lax.bitwise_or, [BOOL, *INTEGERS], lambda _: 0),
    Monoid(lax.bitwise_xor, [BOOL, *INTEGERS], lambda _: 0),
    Monoid(lambda x, y: x + y + x * y, INTEGERS, lambda _: 0),
]


def reduce(p: Program) -> list[Array]:
    monoid = p.choice(MONOIDS)
    x = monoid.operand(p)
    return [settled(lax.reduce(x, np.array(monoid.identity(x.dtype), x.dtype), monoid.combine, p.subset(x.ndim)))]


def arg_reduce(p: Program) -> list[Array]:
    x = p.operand(ORDERED, RANKED, least=1)
    return [p.choice([lax.argmin, lax.argmax])(x, p.randrange(x.ndim), p.choice(types("int32 int64")))]


def cumulative(p: Program) -> list[Array]:
    function, among = p.choice(
        [(lax.cumsum, SUMMABLE), (lax.cumprod, INTEGERS), (lax.cummax, REAL), (lax.cummin, REAL)]
    )
    x = p.operand(among, RANKED)
    return [settled(function(tamed(x) if function is lax.cumsum else x, p.randrange(x.ndim), p.chance(0.5)))]


def steps(p: Program, rank: int, probability: float) -> Shape:
    return tuple(p.randint(2, 3) if p.chance(probability) else 1 for _ in range(rank))


def padding(p: Program, shape: Shape, least: int) -> list[tuple[int, int]]:
    widths = [(p.randint(least, 3), p.randint(least, 2)) if p.chance(0.5) else (0, 0) for _ in shape]
    return [(low, max(high, -size - low)) for size, (low, high) in zip(shape, widths, strict=True)]


def reduce_window(p: Program) -> list[Array]:
    monoid = p.choice(MONOIDS)
    x = monoid.operand(p)
    window, strides, dilation, window_dilation = (steps(p, x.ndim, chance) for chance in (0.6, 0.3, 0.1, 0.2))
    widths = padding(p, x.shape, -1)
    if x.ndim and p.chance(0.25):
        # A running total, or nearly one.
        axis, window, widths = p.randrange(x.ndim), (1,) * x.ndim, [(0, 0)] * x.ndim
        size = max(x.shape[axis] + p.choice([0, 0, -1, 1]), 1)
        window = (*window[:axis], size, *window[axis + 1 :])
        widths[axis] = p.choice([(size - 1, 0), (0, size - 1), (size, 0), (size - 1, 1)])
    first = np.array(monoid.identity(x.dtype), x.dtype)
    return [settled(lax.reduce_window(x, first, monoid.combine, window, strides, widths, dilation, window_dilation))]


def select_and_scatter(p: Program) -> list[Array]:
    x = tamed(p.operand(WIDE_FLOATS, RANKED, least=1))
    window, strides, widths = steps(p, x.ndim, 0.6), steps(p, x.ndim, 0.4), padding(p, x.shape, 0)
    first, combine = p.choice([(-math.inf, lax.max), (math.inf, lax.min)])
    pooled, pull_back = jax.vjp(lambda x: lax.reduce_window(x, first, combine, window, strides, widths), x)
    # XLA reads a cell even of an empty source.
    return [settled(pull_back(tamed(p.like(pooled)))[0])] if pooled.size else []


def accumulator(p: Program, dtype: Type) -> Type:
    kind = next(kind for kind in (SIGNED, UNSIGNED, FLOATS, COMPLEX) if dtype in kind)
    return p.choice([dtype, dtype, *(wider for wider in kind if wider.itemsize > dtype.itemsize)])


def dot_general(p: Program) -> list[Array]:
    x = p.operand(NUMBERS + WIDE_FLOATS)
    axes = p.permutation(x.ndim)[: p.randint(min(x.ndim, 1), x.ndim)]
    batched = p.choice([0, p.randint(0, len(axes))])
    free = p.shape(p.randint(0, 2))
    while x.size * math.prod(free) > 300 * p.most_cells:
        free = free[1:]
    sizes = [x.shape[axis] for axis in axes] + list(free)
    order = p.permutation(len(sizes))
    y = p.exactly(tuple(sizes[at] for at in order), x.dtype)
    others = [order.index(at) for at in range(len(axes))]
    dimensions = (axes[batched:], others[batched:]), (axes[:batched], others[:batched])
    return [settled(lax.dot_general(tamed(x), tamed(y), dimensions, preferred_element_type=accumulator(p, x.dtype)))]


def convolution(p: Program) -> list[Array]:
    x = p.operand(FLOATS * 3 + INTEGERS + COMPLEX, range(2, 6), least=1)
    rank = x.ndim - 2
    layouts = [
        p.choice([tuple(range(x.ndim)), (0, rank + 1, *range(1, rank + 1)), p.permutation(x.ndim)]) for _ in "xky"
    ]
    batch, features, *image = (x.shape[axis] for axis in layouts[0])
    groups = p.choice([1, p.choice([count for count in range(1, features + 1) if features % count == 0])])
    batch_groups = p.choice([count for count in (1, 1, 2, 3) if batch % count == 0]) if groups == 1 else 1
    outputs = groups * batch_groups * p.choice([1, 2, 3] if groups > 3 else [1, 2, 3, 8, 17])
    sizes = [outputs, features // groups, *steps(p, rank, 0.7)]
    kernel = p.exactly(tuple(sizes[layouts[1].index(axis)] for axis in range(x.ndim)), x.dtype)
    y = lax.conv_general_dilated(
        tamed(x),
        tamed(kernel),
        window_strides=steps(p, rank, 0.3),
        padding=padding(p, tuple(image), -2),
        lhs_dilation=steps(p, rank, 0.2),
        rhs_dilation=steps(p, rank, 0.2),
        dimension_numbers=lax.ConvDimensionNumbers(*layouts),
        feature_group_count=groups,
        batch_group_count=batch_groups,
        preferred_element_type=accumulator(p, x.dtype),
    )
    return [settled(y)]


def fft(p: Program) -> list[Array]:
    x = tamed(p.operand(WIDE_FLOATS + COMPLEX, RANKED, least=1))
    axes = range(p.randrange(max(x.ndim - 3, 0), x.ndim), x.ndim)
    function = p.choice([jnp.fft.fftn, jnp.fft.ifftn, jnp.fft.irfftn]) if x.dtype in COMPLEX else jnp.fft.rfftn
    lengths = [x.shape[axis] + p.randint(0, 1) for axis in axes]
    return p.approximately(function.__name__, function(x, lengths, axes, norm="ortho"), 2000)


def triangular_solve(p: Program) -> list[Array]:
    b = tamed(p.operand(WIDE_FLOATS + COMPLEX, range(2, 5)))
    left, lower, transpose, conjugate, unit = (p.chance(0.5) for _ in range(5))
    size = b.shape[-2 if left else -1]
    if size > 130:
        return []
    a = tamed(p.exactly((*b.shape[:-2], size, size), b.dtype)) / (16 * size + 16) + jnp.eye(size, dtype=b.dtype)
    x = lax.linalg.triangular_solve(
        a, b, left_side=left, lower=lower, transpose_a=transpose, conjugate_a=conjugate, unit_diagonal=unit
    )
    return p.approximately("triangular_solve", x, 500)


def factorize(p: Program) -> list[Array]:
    size = min(p.shape(2)[0], 48)
    a = tamed(p.exactly((*p.choice([(), (2,), (3, 1)]), size, size), p.type(WIDE_FLOATS + COMPLEX)))
    # A heavy diagonal makes it definite, and leaves no doubt about the pivots.
    a = a / (32 * size + 32) + jnp.eye(size, dtype=a.dtype)
    if p.chance(0.5):
        return p.approximately("cholesky", lax.linalg.cholesky(a), 500)
    factors, pivots, order = lax.linalg.lu(a[..., np.array(p.permutation(size), int), : p.randint(0, size)])
    p.approximately("lu", factors, 500)
    return [pivots, order]


STEPS: list[Step] = [
    *(reduce, reduce, arg_reduce, cumulative, reduce_window, reduce_window, select_and_scatter),
    *(dot_general, dot_general, dot_general, convolution, convolution, convolution, fft, triangular_solve, factorize),
]
