"""The `function` and `example_input` of the manual's recipe for JAX, and JAX's answers."""

from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
from jax import export, lax

example_input = np.sin(np.arange(12, dtype=np.float32)).reshape(3, 4)


def function(x: jax.Array) -> jax.Array:
    image = lax.conv(x[None, None], jnp.ones((1, 1, 2, 2)), (1, 1), "SAME")[0, 0]
    hidden = jax.nn.gelu(image @ jnp.eye(4), approximate=False)
    hidden = lax.fori_loop(0, 3, lambda _, carried: carried * 0.5 + x, hidden)
    hidden = jnp.cumsum(jnp.sort(hidden), axis=0) + jnp.abs(jnp.fft.rfft(x))[:, :1]
    hidden = jnp.linalg.solve(x.T @ x + jnp.eye(4), hidden.at[jnp.array([0, 0])].add(1.0).T).T
    return jax.nn.softmax(hidden[jnp.argmax(x, axis=1) % 3])


def save_other_forms() -> None:
    np.save("x.npy", example_input)
    np.save("expected.npy", jax.jit(function)(example_input))
    module = jax.jit(function).lower(example_input).compiler_ir()
    assert module is not None
    with Path("model.mlirbc").open("wb") as file:
        module.operation.write_bytecode(file)
    any_rows = jax.ShapeDtypeStruct(export.symbolic_shape("rows, 4"), jnp.float32)
    exported = export.export(jax.jit(function))(any_rows)
    Path("symbolic.mlir").write_text(exported.mlir_module())
    Path("artifact.mlirbc").write_bytes(exported.mlir_module_serialized)
