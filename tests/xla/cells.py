"""Steps that work cell by cell."""

from collections.abc import Callable

import jax.numpy as jnp
from jax import Array, lax
from program import (
    ANY,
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
    Step,
    Type,
    converted,
    settled,
    tamed,
    types,
    without_nans,
)

BITS = [BOOL, *INTEGERS]
NARROW = types("int4 uint4 float8_e4m3fn float8_e5m2 float8_e4m3fnuz float8_e5m2fnuz float8_e4m3 float8_e3m4")

UNARY: list[tuple[Callable[[Array], Array], list[Type]]] = [
    (lax.neg, NUMBERS),
    (lax.abs, SIGNED + FLOATS),
    (lax.sign, REAL),
    (lax.floor, FLOATS),
    (lax.ceil, FLOATS),
    (lax.round, FLOATS),
    (jnp.rint, FLOATS),
    (lax.is_finite, FLOATS),
    (lax.bitwise_not, BITS),
    # XLA folds it wrongly for a negative constant.
    (lax.clz, UNSIGNED),
    (lax.population_count, INTEGERS),
    (lax.conj, COMPLEX),
    (lax.imag, COMPLEX),
    (lambda x: lax.integer_pow(x, 3), INTEGERS),
]

BINARY: list[tuple[Callable[[Array, Array], Array], list[Type]]] = [
    *[(function, REAL) for function in (lax.add, lax.sub, lax.mul, lax.rem, jnp.mod)],
    *[(function, INTEGERS) for function in (lax.div, jnp.floor_divide, lax.shift_left)],
    *[(function, INTEGERS) for function in (lax.shift_right_logical, lax.shift_right_arithmetic)],
    *[(function, BITS) for function in (lax.bitwise_and, lax.bitwise_or, lax.bitwise_xor)],
    *[(function, ORDERED) for function in (lax.max, lax.min, lax.lt, lax.le, lax.gt, lax.ge)],
    *[(function, ANY) for function in (lax.eq, lax.ne)],
    (lambda x, y: tamed(x) * tamed(y) - tamed(y), COMPLEX),
    (lambda x, y: lax.complex(tamed(x), tamed(y)), WIDE_FLOATS),
]

FUNCTIONS: list[Callable[[Array], Array]] = [
    *(lax.exp, lax.expm1, lax.log, lax.log1p, lax.sqrt, lax.rsqrt, lax.logistic, lax.sin, lax.cos, lax.tan, lax.tanh),
    *(lax.asin, lax.acos, lax.atan, lax.asinh, lax.acosh, lax.atanh, lax.sinh, lax.cosh),
]
REAL_FUNCTIONS: list[Callable[[Array], Array]] = [lax.cbrt, lax.erf, lax.erfc, lax.erf_inv, lax.lgamma, lax.bessel_i1e]


def unary(p: Program) -> list[Array]:
    function, among = p.choice(UNARY)
    return [settled(function(p.operand(among)))]


def binary(p: Program) -> list[Array]:
    function, among = p.choice(BINARY)
    x = p.operand(among)
    y = p.exactly(tuple(1 if p.chance(0.2) else size for size in x.shape), x.dtype)
    return [settled(function(*p.sample([x, y], 2)))]


def select(p: Program) -> list[Array]:
    x = p.operand()
    shape = p.choice([(), x.shape, x.shape])
    if p.chance(0.7):
        return [lax.select(p.exactly(shape, BOOL), x, p.like(x))]
    return [lax.select_n(p.exactly(shape, p.type(SIGNED)) % 3, x, p.like(x), p.like(x))]


def clamp(p: Program) -> list[Array]:
    x = p.operand(REAL)
    low, high = (p.exactly(p.choice([(), x.shape]), x.dtype) for _ in range(2))
    return [settled(lax.clamp(low, x, high))]


def convert(p: Program) -> list[Array]:
    return [converted(p.operand(), p.choice(ANY))]


def convert_to_narrow(p: Program) -> list[Array]:
    x = p.operand(types("int8 uint8 float16 bfloat16 float32"))
    return [settled(x.astype(p.choice(NARROW)).astype(p.type(REAL)))]


def bitcast(p: Program) -> list[Array]:
    x, dtype = p.operand(REAL), p.choice(REAL)
    if dtype.itemsize > x.dtype.itemsize:
        x = p.exactly((*x.shape[:-1], dtype.itemsize // x.dtype.itemsize), x.dtype)
    # XLA merges two in a row into one that is not valid.
    return [settled(lax.bitcast_convert_type(lax.optimization_barrier(without_nans(x)), dtype))]


def reduce_precision(p: Program) -> list[Array]:
    return [lax.reduce_precision(p.operand(FLOATS), p.randint(2, 12), p.randint(1, 25))]


def function(p: Program) -> list[Array]:
    x = p.operand(FLOATS + COMPLEX)
    if x.dtype in COMPLEX:
        chosen = p.choice(FUNCTIONS)
        # Away from the poles and the branch cuts.
        return p.approximately(chosen.__name__, chosen(tamed(x) / 4 + (0.125 + 0.125j)), 64)
    chosen = p.choice(FUNCTIONS + REAL_FUNCTIONS)
    return p.approximately(chosen.__name__, chosen(x), 64 if x.dtype in WIDE_FLOATS else 4)


def binary_function(p: Program) -> list[Array]:
    x, chosen = p.operand(FLOATS), p.choice([lax.div, lax.pow, lax.atan2, lax.nextafter])
    return p.approximately(chosen.__name__, chosen(settled(x), settled(p.like(x))), 4)


def hurwitz(p: Program) -> list[Array]:
    x, chosen = p.operand(WIDE_FLOATS), p.choice([lax.zeta, lax.polygamma])
    # XLA's series does not hold for negative arguments.
    return p.approximately(chosen.__name__, chosen(abs(tamed(p.like(x))) + 2, abs(tamed(x)) + 0.25), 256)


STEPS: list[Step] = [
    *(unary, unary, binary, binary, binary, binary, select, clamp),
    *(convert, convert, convert_to_narrow, bitcast, reduce_precision, function, binary_function, hurwitz),
]
