import functools

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import memrefc
from memrefc.jax import jit


def assert_same(ours, theirs):
    assert jax.tree.structure(ours) == jax.tree.structure(theirs)
    for our, their in zip(jax.tree.leaves(ours), jax.tree.leaves(theirs), strict=True):
        assert isinstance(our, jax.Array) == isinstance(their, jax.Array)
        assert jax.typeof(our) == jax.typeof(their)
        if our.dtype != jax.dtypes.float0:
            np.testing.assert_allclose(np.complex128(our), np.complex128(their), rtol=1e-4, atol=1e-6)


@pytest.fixture
def compiles(monkeypatch):
    """The sources that `jit` has compiled."""
    sources = []
    monkeypatch.setattr(memrefc.jax, "compile", lambda it, **rest: sources.append(it) or memrefc.compile(it, **rest))
    return sources


def test_training(compiles):
    def step(params, batch, *, rate):
        def loss(params):
            hidden = jnp.tanh(batch["x"] @ params["hidden"][0] + params["hidden"][1])
            return jnp.mean((hidden @ params["out"] - batch["y"]) ** 2)

        value, gradients = jax.value_and_grad(loss)(params)
        return jax.tree.map(lambda param, gradient: param - rate * gradient, params, gradients), value

    normal = functools.partial(np.random.default_rng(0).standard_normal, dtype=np.float32)
    batch = {"x": normal((16, 4)), "y": normal(16), "unused": None}
    ours = theirs = {"hidden": (normal((4, 8)), normal(8)), "out": normal(8)}
    jitted = jit(step, donate_argnums=0)
    for rate in [0.1, 0.05, 0.02]:
        ours, our_loss = jitted(ours, batch, rate=rate)
        theirs, their_loss = jax.jit(step)(theirs, batch, rate=rate)
        assert_same((ours, our_loss), (theirs, their_loss))
    assert len(compiles) == 1


TABLE = np.random.default_rng(0).standard_normal((100, 100), np.float32)


@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        (lambda x, y: (x * 2, x * y), (3, jnp.ones(2, jnp.bfloat16))),
        (lambda x: jnp.full(3, x), (2.5,)),
        (lambda x: x + 1, (np.arange(6.0).reshape(2, 3).T,)),
        (lambda x, flag: (x + 200, ~flag), (np.uint8([100]), True)),
        (lambda x: x * 1j, (np.float32(2),)),
        (lambda unused, x: [x, 1.0], (jnp.ones(2), jnp.zeros((0, 3)))),
        (lambda x: None, (1,)),
        (lambda: (jnp.arange(3),), ()),
        (lambda at: jnp.asarray(TABLE)[at], (77,)),
        (lambda key: jax.random.normal(key, (4,)), (jax.random.key(1),)),
        (lambda key: jax.random.uniform(key, (4,)), (jax.random.PRNGKey(1),)),
        (jax.grad(lambda x, n: x * n, (0, 1), allow_int=True), (2.0, 3)),
    ],
)
def test_it_gives_what_jax_gives(function, arguments):
    assert_same(jit(function)(*arguments), jax.jit(function)(*arguments))


def test_keys_come_back_as_keys():
    key = jax.random.key(3)
    assert (jit(jax.random.split)(key) == jax.random.split(key)).all()


def test_it_compiles_once_for_each_set_of_types(compiles):
    double = jit(lambda x: x * 2)
    for x in [jnp.ones(2), np.ones(2), jnp.ones(3), jnp.ones(2, int), 1.0, 2.0, np.float32(1), jnp.zeros(3)]:
        assert_same(double(x), jnp.asarray(x) * 2)
    assert len(compiles) == 5
    with jax.enable_x64():
        assert double(np.ones(2)).dtype == np.float64


@pytest.mark.parametrize("static", [{"static_argnums": 1}, {"static_argnames": "scale"}, {"static_argnums": [-1]}])
def test_static_arguments(static):
    def scaled(x, scale):
        return x * scale if scale else -x

    ours, theirs = jit(**static)(scaled), jax.jit(scaled, **static)
    for scale in [0, 1, 1.0, 2]:
        assert_same(ours(jnp.arange(2), scale), theirs(jnp.arange(2), scale))
        if static.get("static_argnums") != [-1]:
            assert_same(ours(scale=scale, x=jnp.arange(2)), theirs(scale=scale, x=jnp.arange(2)))


def test_a_method():
    class Scaler:
        factor = 3

        @functools.partial(jit, static_argnums=0)
        def scale(self, x):
            """Multiplies."""
            return self.factor * x

    assert (Scaler().scale(2), Scaler.scale.__doc__) == (6, "Multiplies.")


def test_under_a_transformation(compiles):
    square = jit(lambda x: x * x)
    assert jax.grad(square)(3.0) == 6
    assert jit(lambda x: jax.vmap(square)(x) + jit(lambda: x)())(jnp.arange(3)).tolist() == [0, 2, 6]
    assert len(compiles) == 1


def test_what_cannot_compile_raises():
    with pytest.raises(memrefc.CompileError, match="unsupported"):
        jit(jnp.linalg.eigh)(jnp.eye(3))


def test_a_lowered_takes_the_arguments_that_jax_has_dropped():
    x = jnp.arange(100, dtype=jnp.bfloat16)
    main = memrefc.compile(jax.jit(lambda a, x, b: x + TABLE[7]).lower(1, x, 2)).main
    np.testing.assert_array_equal(main(1, x, 2), x + TABLE[7])
    with pytest.raises(TypeError, match="argument 2 of `main`"):
        main(1, 2, x)


@pytest.mark.parametrize(("element", "dtype"), [("f32", jnp.float32), ("bf16", jnp.bfloat16)])
def test_an_array_of_jax_is_never_written(element, dtype):
    ty = f"memref<2x{element}>"
    copy = memrefc.compile(f"func.func @f(%a: {ty}, %b: {ty}) {{ memref.copy %a, %b : {ty} to {ty} return }}").f
    with pytest.raises(ValueError, match="argument 2 .* read-only"):
        copy(jnp.ones(2, dtype), jnp.zeros(2, dtype))
