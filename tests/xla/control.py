"""Loops and branches."""

import jax
import jax.numpy as jnp
from jax import Array, lax
from program import I32, Program, Step

DEEPEST = 2


def operands(p: Program) -> list[Array]:
    x = p.operand()
    return [x] + [p.like(x) if p.chance(0.5) else p.operand() for _ in range(p.randint(0, 2))]


def loop(p: Program) -> list[Array]:
    if p.depth == DEEPEST:
        return []
    count = p.exactly((), I32) % 4 if p.chance(0.5) else p.randint(0, 3)
    return list(lax.fori_loop(0, count, lambda at, carried: p.region([jnp.int32(at), *carried], carried), operands(p)))


def scan(p: Program) -> list[Array]:
    if p.depth == DEEPEST:
        return []

    def body(carried: list[Array], row: Array) -> tuple[list[Array], Array]:
        *carried, row = p.region([*carried, row], [*carried, row])
        return carried, row

    rows = p.operand(ranks=range(1, 5))[:9]
    carried, rows = lax.scan(body, operands(p), rows, reverse=p.chance(0.3))
    return [*carried, rows]


def switch(p: Program) -> list[Array]:
    if p.depth == DEEPEST:
        return []
    # JAX would trace one function only once.
    branches = [lambda given: p.region(given, given) for _ in range(p.randint(2, 3))]
    return list(lax.switch(p.exactly((), I32) % 4, branches, operands(p)))


def vectorize(p: Program) -> list[Array]:
    """JAX gives the steps inside batch dimensions, and turns their slices into gathers and scatters."""
    if p.depth == DEEPEST:
        return []
    rows = p.operand(ranks=range(1, 5), least=1)
    return list(jax.vmap(lambda row: p.region([row], [row]), p.randrange(rows.ndim))(rows[(slice(9),) * rows.ndim]))


STEPS: list[Step] = [loop, loop, scan, switch, vectorize]
