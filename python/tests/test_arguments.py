import array
import ctypes
import functools
import re
import sys

import ml_dtypes
import numpy as np
import pytest
from common import identity
from numpy.testing import assert_array_equal

import memrefc

ROW_MAJOR = "memref<?x?xf32>"
ANY = "memref<?x?xf32, strided<[?, ?], offset: ?>>"


@functools.cache
def on_matrices(ty):
    """`read` gives a copy of its argument and the first stride that it got, and `fill` copies into one."""
    return memrefc.compile(f"""
        func.func @read(%x: {ty}) -> ({ROW_MAJOR}, index) {{
          %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %x
            : {ty} -> memref<f32>, index, index, index, index, index
          %copy = memref.alloc(%sizes#0, %sizes#1) : {ROW_MAJOR}
          linalg.copy ins(%x : {ty}) outs(%copy : {ROW_MAJOR})
          return %copy, %strides#0 : {ROW_MAJOR}, index
        }}
        func.func @fill(%from: {ANY}, %to: {ty}) {{
          linalg.copy ins(%from : {ANY}) outs(%to : {ty})
          return
        }}""")


def matrix():
    return np.arange(12, dtype=np.float32).reshape(3, 4)


def misaligned():
    result = np.zeros(49, np.uint8)[1:].view(np.float32).reshape(3, 4)
    result[...] = matrix()
    return result


def read_only(x):
    x.flags.writeable = False
    return x


VIEWS = {
    "plain": matrix,
    "transposed": lambda: matrix().T,
    "reversed": lambda: matrix()[::-1, ::-1],
    "with gaps": lambda: matrix()[1:, ::2],
    "broadcast": lambda: np.broadcast_to(matrix()[1], (3, 4)),
    "one column": lambda: matrix()[:, 2:3],
    "empty": lambda: matrix()[:0, ::2],
    "swapped": lambda: matrix().astype(np.dtype(np.float32).newbyteorder()),
    "misaligned": misaligned,
    "a field": lambda: np.rec.fromarrays([matrix(), matrix().astype(np.int16)])["f0"],
}
LAYOUTS = [
    ROW_MAJOR,
    ANY,
    "memref<?x?xf32, strided<[1, ?]>>",
    "memref<?x?xf32, strided<[16, 2], offset: 5>>",
    "memref<?x?xf32, strided<[?, -1], offset: ?>>",
]


@pytest.mark.parametrize("ty", LAYOUTS)
@pytest.mark.parametrize("view", VIEWS)
def test_any_array_is_read_rightly(view, ty):
    x = VIEWS[view]()
    assert_array_equal(on_matrices(ty).read(x)[0], x)


@pytest.mark.parametrize(("view", "stride"), [("transposed", 1), ("reversed", -4), ("with gaps", 4), ("broadcast", 0)])
def test_an_array_that_fits_is_not_copied(view, stride):
    assert on_matrices(ANY).read(VIEWS[view]())[1] == stride


@pytest.mark.parametrize(
    ("view", "ty"),
    [("plain", ROW_MAJOR), ("empty", ROW_MAJOR), ("transposed", LAYOUTS[2]), ("reversed", ANY), ("with gaps", ANY)],
)
def test_writes_reach_the_array(view, ty):
    x = VIEWS[view]()
    expected = x + 100
    on_matrices(ty).fill(expected, x)
    assert_array_equal(x, expected)


@pytest.mark.parametrize(
    ("view", "given"),
    [
        ("transposed", "an array with shape (4, 3) and strides of (4, 16) bytes"),
        ("broadcast", "an array that is read-only"),
        ("swapped", "an array in the other byte order"),
        ("misaligned", "an array that is not aligned"),
    ],
)
def test_an_array_that_is_written_is_never_copied(view, given):
    x = VIEWS[view]()
    message = f"argument 2 of `fill`: expected {ROW_MAJOR}, which the function may write, got {given}"
    with pytest.raises(ValueError, match=re.escape(message)):
        on_matrices(ROW_MAJOR).fill(x, x)


def test_strides_that_would_overlap_are_refused():
    with pytest.raises(ValueError, match=re.escape("got an array with shape (3, 4)")):
        on_matrices("memref<?x?xf32, strided<[2, 1]>>").read(matrix())


@pytest.mark.parametrize(
    ("given", "error", "described"),
    [
        (np.zeros((2, 4)), TypeError, "an array of float64 with shape (2, 4)"),
        (np.zeros((2, 4), np.int32), TypeError, "an array of int32 with shape (2, 4)"),
        (np.zeros((2, 3), np.float32), ValueError, "an array of float32 with shape (2, 3)"),
        (np.zeros(4, np.float32), ValueError, "an array of float32 with shape (4,)"),
        ([[1.0] * 4], TypeError, "list"),
        (1.0, TypeError, "float"),
    ],
)
def test_a_wrong_argument_is_named(given, error, described):
    with pytest.raises(error) as raised:
        identity("tensor<?x4xf32>")(given)
    assert str(raised.value) == f"argument 1 of `f`: expected tensor<?x4xf32>, got {described}"


@pytest.mark.parametrize(
    ("element", "dtype"),
    [
        ("i1", bool),
        ("i4", ml_dtypes.int4),
        ("ui2", ml_dtypes.uint2),
        ("i8", np.int8),
        ("ui16", np.uint16),
        ("si32", np.int32),
        ("index", np.longlong),
        ("f16", np.float16),
        ("bf16", ml_dtypes.bfloat16),
        ("f8E5M2", ml_dtypes.float8_e5m2),
        ("f4E2M1FN", ml_dtypes.float4_e2m1fn),
        ("f64", np.float64),
        ("complex<f32>", np.complex64),
        ("complex<f64>", np.complex128),
    ],
)
def test_each_element_has_its_dtype(element, dtype):
    x = np.array([0, 1, 2, 3, 1]).astype(dtype)[::2]
    assert_array_equal(identity(f"tensor<?x{element}>")(x), x, strict=True)


@pytest.mark.parametrize(
    ("element", "dtype"),
    [("i4", ml_dtypes.int4), ("bf16", ml_dtypes.bfloat16), ("f6E2M3FN", ml_dtypes.float6_e2m3fn)],
)
def test_small_types_mean_what_they_do_in_ml_dtypes(element, dtype):
    add = "arith.addi" if element == "i4" else "arith.addf"
    ty = f"tensor<3x{element}>"
    twice = memrefc.compile(f"func.func @f(%x: {ty}) -> {ty} {{ %y = {add} %x, %x : {ty} return %y : {ty} }}").f
    assert twice(np.array([-3, -1, 2]).astype(dtype)).tolist() == [-6, -2, 4]


def test_only_signless_integers_take_either_sign():
    x = np.array([255, 1], np.uint8)
    assert identity("tensor<2xi8>")(x).tolist() == [-1, 1]
    for ty, given in [("si8", x), ("ui8", x.view(np.int8)), ("f8E5M2", x.view(ml_dtypes.float8_e4m3fn)), ("i1", x)]:
        with pytest.raises(TypeError):
            identity(f"tensor<2x{ty}>")(given)


@pytest.mark.parametrize("given", [2, 2.0, np.float32(2), np.array(2, np.float32)])
def test_rank_zero_takes_a_number(given):
    assert_array_equal(identity("tensor<f32>")(given), np.array(2, np.float32), strict=True)


def test_a_number_cannot_be_written():
    with pytest.raises(ValueError, match="read-only"):
        identity("memref<f32>")(2.0)


@pytest.mark.parametrize("ty", ["tensor<*xf32>", "memref<*xf32>"])
@pytest.mark.parametrize("x", [np.array(1, np.float32), matrix().T, np.ones((1, 2) * 4, np.float32)])
def test_unranked(ty, x):
    assert_array_equal(identity(ty)(x), x, strict=True)


def test_an_index_of_32_bits():
    module = memrefc.compile(f"""
        module attributes {{dlti.dl_spec = #dlti.dl_spec<index = 32>}} {{
          func.func @f(%x: {ANY}, %y: memref<*xindex>) -> ({ANY}, memref<*xindex>) {{
            return %x, %y : {ANY}, memref<*xindex>
          }}
        }}""")
    x, y = matrix()[::-1], np.arange(3, dtype=np.int32)
    assert [it.tolist() for it in module.f(x, y)] == [x.tolist(), y.tolist()]
    with pytest.raises(ValueError, match="too large for an `index` of 32 bits"):
        module.f(np.lib.stride_tricks.as_strided(x, (2**31, 1), (0, 0)), y)


def test_buffers():
    floats = array.array("f", [1, 2])
    identity("memref<2xf32>")(floats)[0] = 5
    assert floats.tolist() == [5, 2]
    assert identity("tensor<?xui8>")(b"ab").tolist() == [97, 98]
    assert identity("tensor<?xi8>")(memoryview(b"abc")[::-2]).tolist() == [99, 97]
    assert identity("tensor<2xi32>")((ctypes.c_int32.__ctype_be__ * 2)(1, 2)).tolist() == [1, 2]
    with pytest.raises(ValueError, match="read-only"):
        identity("memref<?xi8>")(b"ab")


class Exporter:
    """It has DLPack and no buffer. `edit` may change the `DLManagedTensorVersioned`, as a list of words."""

    def __init__(self, x, edit=lambda words: None):
        self.x = x
        self.edit = edit

    def __dlpack__(self, *, max_version):
        capsule = self.x.__dlpack__(max_version=max_version)
        signature = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
        address = signature(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor_versioned")
        self.edit((ctypes.c_uint64 * 10).from_address(address))
        return capsule


class OldExporter(Exporter):
    def __dlpack__(self):
        return self.x.__dlpack__()


VERSION, FLAGS, DATA, DEVICE, STRIDES, BYTE_OFFSET = 0, 3, 4, 5, 8, 9


def setting(field, value):
    return lambda words: words.__setitem__(field, value)


@pytest.mark.parametrize("exporter", [Exporter, OldExporter])
def test_dlpack_is_read_in_place_and_given_back(exporter):
    x = matrix()[::-1]
    references = sys.getrefcount(x)
    copy, stride = on_matrices(ANY).read(exporter(x))
    assert (copy.tolist(), stride) == (x.tolist(), -4)
    with pytest.raises(TypeError):
        identity("tensor<3x4xf64>")(exporter(x))
    assert sys.getrefcount(x) == references


def test_dlpack_with_an_offset_and_without_strides():
    def edit(words):
        words[DATA] -= 64
        words[BYTE_OFFSET] = 64
        words[STRIDES] = 0

    x = np.zeros((3, 4), np.float32)
    on_matrices(ROW_MAJOR).fill(matrix(), Exporter(x, edit))
    assert_array_equal(x, matrix())


@pytest.mark.parametrize(
    ("exported", "error", "message"),
    [
        (Exporter(read_only(matrix())), ValueError, "read-only"),
        (Exporter(matrix(), setting(FLAGS, 2)), ValueError, "read-only"),
        (OldExporter(matrix()), ValueError, "read-only"),
        (Exporter(matrix(), setting(DEVICE, 2)), BufferError, "not the CPU"),
        (Exporter(matrix(), setting(VERSION, 2)), BufferError, "version 2"),
    ],
)
def test_dlpack_that_cannot_be_written_is_refused(exported, error, message):
    with pytest.raises(error, match=f"argument 2 of `fill`: .*{message}"):
        on_matrices(ANY).fill(matrix(), exported)
