"""A random program while JAX traces it: its values, and how to find or make an operand.

Steps are exact, so that no rounding grows into another branch or index. What may be rounded is a result and no more.
"""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array, lax
from numpy.typing import NDArray

Shape = tuple[int, ...]
Type = np.dtype[Any]
Step = Callable[["Program"], Sequence[Array]]


def types(names: str) -> list[Type]:
    return [jnp.dtype(name) for name in names.split()]


BOOL, I32, F32 = types("bool int32 float32")
SIGNED = types("int8 int16 int32 int64")
UNSIGNED = types("uint8 uint16 uint32 uint64")
INTEGERS = SIGNED + UNSIGNED
WIDE_FLOATS = types("float32 float32 float64")
FLOATS = WIDE_FLOATS + types("float32 float16 bfloat16")
COMPLEX = types("complex64 complex128")
REAL = INTEGERS + FLOATS
NUMBERS = REAL + COMPLEX
ORDERED = [BOOL, *REAL]
ANY = [BOOL, *NUMBERS]

SIZES = [1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6, 7, 8, 9, 16, 17, 31, 48, 67, 130]
EDGES = [0.0, -0.0, 0.5, -0.5, 1, -1, 1.5, 2.5, 127.5, -128.5, 255, 256, 65504, 2**31, -(2**31), 2**32, 2**63, 2**64]
NOT_FINITE = [math.inf, -math.inf, math.nan]


@dataclass
class Result:
    step: str
    value: Array
    # Of a cell's size, or of one if that is more.
    tolerance: float = 0


class Program(random.Random):
    def __init__(self, seed: int, steps: Sequence[Step]) -> None:
        super().__init__(seed)
        self.numbers = np.random.default_rng(seed)
        self.steps = steps
        self.most_cells = self.choice([60, 60, 600, 600, 6000, 100_000])
        # Values meet more often if they have few types.
        self.favourites = [F32, *self.sample(ANY, 2)]
        self.values: list[Result] = []
        self.used: set[int] = set()
        self.rounded: list[Result] = []
        self.depth = 0

    def results(self) -> list[Result]:
        self.take_steps(self.randint(3, 10))
        return [made for made in self.values if id(made.value) not in self.used or self.chance(0.3)] + self.rounded

    def take_steps(self, count: int) -> None:
        for step in self.choices(self.steps, k=count):
            self.values += [Result(step.__name__, value) for value in step(self)]

    def region(self, arguments: Sequence[Array], like: Sequence[Array]) -> list[Array]:
        """The body of a loop or a branch, which gives values of the shapes and types of `like`."""
        outer, rounded = self.values, self.rounded
        self.values, self.rounded = outer[-2:] + [Result("argument", value) for value in arguments], []
        self.depth += 1
        self.take_steps(self.randint(0, 3))
        given = [self.like(value) for value in like]
        self.depth -= 1
        self.values, self.rounded = outer, rounded
        return given

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def subset(self, count: int) -> tuple[int, ...]:
        return tuple(sorted(self.sample(range(count), self.randint(0, count))))

    def permutation(self, count: int) -> tuple[int, ...]:
        return tuple(self.sample(range(count), count))

    def type(self, among: Sequence[Type]) -> Type:
        favourites = [dtype for dtype in self.favourites if dtype in among]
        return self.choice(favourites if favourites and self.chance(0.7) else among)

    def shape(self, rank: int, least: int = 0) -> Shape:
        sizes = [least if self.chance(0.02) else self.choice(SIZES) for _ in range(rank)]
        while math.prod(size or 1 for size in sizes) > self.most_cells:
            at = self.randrange(rank)
            sizes[at] = (sizes[at] + 1) // 2
        return tuple(sizes)

    def operand(self, among: Sequence[Type] = ANY, ranks: range = range(5), least: int = 0) -> Array:
        """A recent value or a new input, with no size below `least`."""
        values = [made.value for made in self.values if made.value.ndim in ranks]
        values = [x for x in values if min(x.shape, default=least) >= least and x.size <= 2 * self.most_cells]
        if not values or self.chance(0.15):
            return self.input(self.shape(self.choice(ranks), least), self.type(among))
        x = self.choice(values[-3:])
        self.used.add(id(x))
        return x if x.dtype in among else converted(x, self.type(among))

    def like(self, x: Array) -> Array:
        return self.exactly(x.shape, x.dtype)

    def exactly(self, shape: Shape, dtype: Type) -> Array:
        values = [made.value for made in self.values if made.value.shape == shape]
        if not values and self.chance(0.3):
            values = [made.value for made in self.values if made.value.size >= math.prod(shape)]
        if not values or self.chance(0.2):
            return self.input(shape, dtype)
        x = self.choice(values[-3:])
        self.used.add(id(x))
        return converted(x if x.shape == shape else x.ravel()[: math.prod(shape)].reshape(shape), dtype)

    def input(self, shape: Shape, dtype: Type) -> Array:
        if self.chance(0.05):
            return lax.broadcast(jnp.asarray(self.cells((), dtype)), shape)
        return jnp.asarray(self.cells(shape, dtype))

    def cells(self, shape: Shape, dtype: Type) -> NDArray[Any]:
        if dtype == BOOL:
            return np.asarray(self.numbers.random(shape) < 0.5)
        small = self.numbers.integers(-9, 10, shape)
        is_odd = self.numbers.random(shape) < self.choice([0, 0.02, 0.3, 0.8])
        if dtype in COMPLEX:
            return np.asarray(small + 1j * self.numbers.integers(-9, 10, shape), dtype)
        if dtype in FLOATS:
            plain = small if self.chance(0.5) else self.numbers.normal(0, 3, shape)
            return np.where(is_odd, self.numbers.choice(EDGES + NOT_FINITE * 2, shape), plain).astype(dtype)
        info = np.iinfo(dtype)
        edges = [info.min, info.min + 1, info.max - 1, info.max, info.bits - 1, info.bits, 0, 1]
        odd = np.concatenate([np.array(edges, dtype), self.numbers.integers(info.min, info.max, 4, dtype)])
        return np.where(is_odd, self.numbers.choice(odd, shape), np.asarray(small).astype(dtype))

    def positions(self, shape: Shape, dtype: Type) -> Array:
        """XLA takes some large unsigned ones for negative, against the specification."""
        x = self.exactly(shape, dtype)
        return x if dtype in SIGNED else x & (np.iinfo(dtype).max // 2)

    def indices(self, cells: NDArray[Any]) -> Array:
        """In any type that holds them."""
        low, high = cells.min(initial=0), cells.max(initial=0)
        fitting = [dtype for dtype in INTEGERS if np.iinfo(dtype).min <= low and high <= np.iinfo(dtype).max]
        return jnp.asarray(cells.astype(self.choice(fitting)))

    def approximately(self, step: str, x: Array, roundings: float) -> list[Array]:
        self.rounded.append(Result(step, x, roundings * float(np.spacing(np.ones((), x.real.dtype)))))
        return []


def converted(x: Array, dtype: Type) -> Array:
    if x.dtype == dtype:
        return x
    x = x.real if x.dtype in COMPLEX and dtype not in COMPLEX else x
    # XLA rounds twice on the way from a wider type to a half.
    if dtype in FLOATS and dtype.itemsize < 4 <= x.dtype.itemsize:
        x = settled(x.astype(F32))
    # Complex arithmetic on infinities is not specified.
    if dtype in COMPLEX:
        x = tamed(x)
    return settled(x.astype(dtype)) if x.dtype in FLOATS else x.astype(dtype)


def settled(x: Array) -> Array:
    """Without subnormals, which XLA flushes, and without signs of zeros, which depend on the order of a sum."""
    if x.dtype in COMPLEX:
        return lax.complex(settled(x.real), settled(x.imag))
    if x.dtype not in FLOATS:
        return x
    return lax.select(lax.le(lax.abs(x), np.array(1e-30, x.dtype)), lax.full_like(x, 0), x)


def without_nans(x: Array) -> Array:
    """For steps that would show a NaN's sign and payload."""
    return lax.select(lax.eq(x, x), settled(x), lax.full_like(x, 1))


def tamed(x: Array) -> Array:
    """Floats become small whole numbers, whose sums and products are the same in any order."""
    if x.dtype in COMPLEX:
        return lax.complex(tamed(x.real), tamed(x.imag))
    if x.dtype not in FLOATS:
        return x
    return lax.select(lax.lt(lax.abs(x), np.array(10, x.dtype)), lax.floor(x), lax.full_like(x, 1))
