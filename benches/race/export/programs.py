"""Programs from JAX, as StableHLO."""

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from .routes import Exported, from_jax, integers, normal


def scan_gru() -> Exported:
    def function(steps: Array, w: Array, u: Array) -> tuple[Array, ...]:
        def step(h: Array, x: Array) -> tuple[Array, Array]:
            (xr, xz, xn), (hr, hz, hn) = jnp.split(x @ w, 3), jnp.split(h @ u, 3)
            z = jax.nn.sigmoid(xz + hz)
            h = (1 - z) * jnp.tanh(xn + jax.nn.sigmoid(xr + hr) * hn) + z * h
            return h, h

        return tuple(jax.lax.scan(step, jnp.zeros(128), steps))

    return from_jax(function, [normal(100, 64), normal(64, 384, seed=1) / 8, normal(128, 384, seed=2) / 11])


def train_mlp() -> Exported:
    """One step of gradient descent on a 784-256-10 classifier."""

    def function(w1: Array, w2: Array, x: Array, labels: Array) -> tuple[Array, ...]:
        def loss(w1: Array, w2: Array) -> Array:
            scores = jax.nn.log_softmax(jax.nn.gelu(x @ w1) @ w2)
            return -jnp.mean(jnp.take_along_axis(scores, labels[:, None], axis=1))

        value, (g1, g2) = jax.value_and_grad(loss, (0, 1))(w1, w2)
        return w1 - 0.1 * g1, w2 - 0.1 * g2, value

    labels = integers(0, 10, 64).astype(np.int32)
    return from_jax(function, [normal(784, 256) / 28, normal(256, 10) / 16, normal(64, 784, seed=1), labels])


def train_cnn() -> Exported:
    """The gradients of two NHWC convolutions, one of them strided."""

    def function(k1: Array, k2: Array, x: Array) -> tuple[Array, ...]:
        def convolve(x: Array, kernel: Array, stride: int) -> Array:
            layout = ("NHWC", "HWIO", "NHWC")
            return jnp.tanh(jax.lax.conv_general_dilated(x, kernel, (stride, stride), "SAME", dimension_numbers=layout))

        return tuple(jax.grad(lambda a, b: jnp.mean(convolve(convolve(x, a, 1), b, 2) ** 2), (0, 1))(k1, k2))

    return from_jax(function, [normal(3, 3, 3, 32) / 5, normal(3, 3, 32, 64) / 17, normal(8, 32, 32, 3)])


def diffusion() -> Exported:
    """50 steps of a periodic stencil, with a source set by `.at`."""

    def function(field: Array) -> tuple[Array, ...]:
        def step(_: int, u: Array) -> Array:
            around = jnp.roll(u, 1, 0) + jnp.roll(u, -1, 0) + jnp.roll(u, 1, 1) + jnp.roll(u, -1, 1)
            return (u + 0.2 * (around - 4 * u)).at[100:110, 50].set(1.0)

        return (jax.lax.fori_loop(0, 50, step, field),)

    return from_jax(function, [normal(256, 256)])


def gather() -> Exported:
    def function(table: Array, ids: Array) -> tuple[Array, ...]:
        pooled = table[ids].mean(axis=1)
        return pooled, pooled.argmax(axis=1)

    return from_jax(function, [normal(10000, 128), integers(0, 10000, 64, 50).astype(np.int32)])


def scatter() -> Exported:
    ids = integers(0, 100, 16384).astype(np.int32)
    return from_jax(lambda rows, ids: (jax.ops.segment_sum(rows, ids, 100),), [normal(16384, 64), ids])


def cumsum() -> Exported:
    """JAX spells it as a window as long as the row, which must not take quadratic time."""
    return from_jax(lambda x: (x.cumsum(axis=1),), [normal(64, 4096)])


def sort() -> Exported:
    return from_jax(lambda x: (x.sort(axis=1), x.argsort(axis=1)), [normal(16, 1024)])


def top_k() -> Exported:
    return from_jax(lambda x: tuple(jax.lax.top_k(x, 8)), [normal(16, 32768)])


def random() -> Exported:
    """Threefry: normal numbers and a dropout mask."""

    def function(x: Array, seed: Array) -> tuple[Array, ...]:
        first, second = jax.random.split(jax.random.key(seed[0]))
        return jax.random.normal(first, x.shape), x * jax.random.bernoulli(second, 0.9, x.shape)

    return from_jax(function, [normal(256, 256), np.array([7], np.int32)])


def fft() -> Exported:
    """Frames of 400 samples, as in speech recognition, and of 512."""

    def function(x: Array) -> tuple[Array, ...]:
        return jnp.abs(jnp.fft.rfft(x[:, :400])), jnp.abs(jnp.fft.rfft(x))

    return from_jax(function, [normal(300, 512)])


PROGRAMS = [scan_gru, train_mlp, train_cnn, diffusion, gather, scatter, cumsum, sort, top_k, random, fft]
