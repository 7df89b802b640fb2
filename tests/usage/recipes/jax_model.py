"""The `function` and `example_input` of the manual's recipe for JAX, and JAX's answers."""

from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

example_input = np.sin(np.arange(12, dtype=np.float32)).reshape(3, 4)


def function(x: jax.Array) -> jax.Array:
    image = lax.conv(x[None, None], jnp.ones((1, 1, 2, 2)), (1, 1), "SAME")[0, 0]
    hidden = jax.nn.gelu(image @ jnp.eye(4), approximate=False)
    hidden = lax.fori_loop(0, 3, lambda _, carried: carried * 0.5 + x, hidden)
    return jax.nn.softmax(hidden[jnp.argmax(x, axis=1) % 3])


def beyond_linalg(x: jax.Array) -> jax.Array:
    return jnp.cumsum(jnp.sort(x), axis=1) + jnp.abs(jnp.fft.rfft(x))[:, :1]


def scatters(x: jax.Array) -> jax.Array:
    identity: jax.Array = lax.optimization_barrier(jnp.eye(4))  # type: ignore[no-untyped-call]
    return x.at[1].set(0.0).at[jnp.array([0, 2])].add(1.0) @ identity


def save_other_forms() -> None:
    np.save("x.npy", example_input)
    np.save("expected.npy", jax.jit(function)(example_input))
    module = jax.jit(function).lower(example_input).compiler_ir()
    assert module is not None
    with Path("stablehlo.mlirbc").open("wb") as file:
        module.operation.write_bytecode(file)
    for other in [beyond_linalg, scatters]:
        Path(f"{other.__name__}.mlir").write_text(jax.jit(other).lower(example_input).as_text())
        np.save(other.__name__, jax.jit(other)(example_input))
