import math
import re
import sys

import numpy as np
import pytest
from common import identity

import memrefc


@pytest.mark.parametrize(
    ("ty", "given", "returned"),
    [
        ("i1", True, True),
        ("i1", np.False_, False),
        ("i1", 1, True),
        ("i4", -8, -8),
        ("ui4", 15, 15),
        ("i8", 255, -1),
        ("si8", -128, -128),
        ("ui8", 255, 255),
        ("i16", np.int64(-300), -300),
        ("ui32", 2**32 - 1, 2**32 - 1),
        ("i64", -(2**63), -(2**63)),
        ("ui64", 2**64 - 1, 2**64 - 1),
        ("index", np.array(7), 7),
        ("f16", 0.1, float(np.float16(0.1))),
        ("bf16", 257, 256.0),
        ("f8E4M3FN", -448, -448.0),
        ("f32", 0.1, float(np.float32(0.1))),
        ("f32", -math.inf, -math.inf),
        ("f64", 3, 3.0),
        ("complex<f32>", 1 - 2j, 1 - 2j),
        ("complex<f64>", 0.1, 0.1 + 0j),
    ],
)
def test_a_number_comes_back(ty, given, returned):
    result = identity(ty)(given)
    assert (type(result), result) == (type(returned), returned)


@pytest.mark.parametrize(
    ("ty", "given"),
    [
        ("i1", 2),
        ("i8", 256),
        ("i8", -129),
        ("si8", 128),
        ("ui8", -1),
        ("index", 2**63),
        ("i64", 2**64),
        ("f16", 1e5),
        ("f8E4M3FN", 500),
        ("f32", 1e39),
        ("complex<f32>", 1e39j),
        ("tensor<i8>", 300),
    ],
)
def test_a_number_out_of_range_is_refused(ty, given):
    with pytest.raises(OverflowError, match=re.escape(f"argument 1 of `f`: expected {ty}, got {given}, which")):
        identity(ty)(given)


@pytest.mark.parametrize(
    ("ty", "given"), [("i32", 1.0), ("f32", "1"), ("f32", 1j), ("complex<f32>", "1"), ("i1", None)]
)
def test_nothing_is_converted_to_a_lesser_kind(ty, given):
    with pytest.raises(TypeError, match=f"argument 1 of `f`: expected {ty}, got {type(given).__name__}$"):
        identity(ty)(given)


def test_results_are_none_or_a_tuple():
    module = memrefc.compile("""
        func.func @nothing() { return }
        func.func @swap(%a: i8, %b: f64) -> (f64, i8) { return %b, %a : f64, i8 }""")
    assert module.nothing() is None
    assert module.swap(1, 2.5) == (2.5, 1)
    with pytest.raises(TypeError, match=re.escape("`swap` takes 2 arguments (i8, f64), got 1")):
        module.swap(1)


@pytest.mark.parametrize("ty", ["i128", "vector<4xf32>", "memref<2xvector<4xf32>>"])
def test_a_type_that_numpy_lacks_is_refused(ty):
    with pytest.raises(NotImplementedError, match=f"`f`: unsupported: NumPy has nothing like `{ty}`"):
        identity(ty)


def test_only_the_small_types_need_ml_dtypes(monkeypatch):
    monkeypatch.setitem(sys.modules, "ml_dtypes", None)
    assert identity("f16")(2) == 2
    with pytest.raises(ImportError, match="pip install ml_dtypes"):
        identity("bf16")
