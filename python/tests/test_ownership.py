import gc
import weakref

import numpy as np
import pytest
from common import growth, on_linux

import memrefc

SOURCE = """
!row = memref<?xf32>
!tail = memref<2xf32, strided<[1], offset: 1>>
memref.global @counts : memref<3xf32> = dense<[1.0, 2.0, 3.0]>
memref.global constant @table : memref<3xf32> = dense<[4.0, 5.0, 6.0]>
memref.global "private" constant @hidden : memref<3xf32> = dense<[7.0, 8.0, 9.0]>
memref.global "private" @kept : memref<!row>

func.func @new(%size: index) -> !row {
  %one = arith.constant 1.0 : f32
  %new = memref.alloc(%size) : !row
  linalg.fill ins(%one : f32) outs(%new : !row)
  return %new : !row
}
func.func @twice(%size: index) -> (!row, !tail, memref<*xf32>) {
  %new = call @new(%size) : (index) -> !row
  %tail = memref.subview %new[1] [2] [1] : !row to !tail
  %unranked = memref.cast %new : !row to memref<*xf32>
  return %new, %tail, %unranked : !row, !tail, memref<*xf32>
}
func.func @tail(%other: !row, %x: !row) -> !tail {
  %tail = memref.subview %x[1] [2] [1] : !row to !tail
  return %tail : !tail
}
func.func @either(%is_new: i1, %size: index, %x: !row) -> !row {
  %chosen = scf.if %is_new -> !row {
    %new = func.call @new(%size) : (index) -> !row
    scf.yield %new : !row
  } else {
    scf.yield %x : !row
  }
  return %chosen : !row
}
func.func @globals() -> (memref<3xf32>, memref<3xf32>, memref<3xf32>) {
  %counts = memref.get_global @counts : memref<3xf32>
  %table = memref.get_global @table : memref<3xf32>
  %hidden = memref.get_global @hidden : memref<3xf32>
  return %counts, %table, %hidden : memref<3xf32>, memref<3xf32>, memref<3xf32>
}
func.func @keep(%size: index) -> !row {
  %kept = memref.get_global @kept : memref<!row>
  %new = call @new(%size) : (index) -> !row
  memref.store %new, %kept[] : memref<!row>
  return %new : !row
}
func.func @look() -> !row {
  %kept = memref.get_global @kept : memref<!row>
  %row = memref.load %kept[] : memref<!row>
  return %row : !row
}
func.func @drop() {
  %row = call @look() : () -> !row
  memref.dealloc %row : !row
  return
}
func.func @free(%x: !row) {
  memref.dealloc %x : !row
  return
}
func.func @unfilled(%size: index) -> !row {
  %new = memref.alloc(%size) : !row
  return %new : !row
}
"""
# So large that `free` unmaps it, and a later read crashes.
LARGE = 10_000_000


@pytest.fixture(scope="module")
def module():
    return memrefc.compile(SOURCE)


def test_a_result_outlives_its_module():
    result = memrefc.compile(SOURCE).new(3)
    gc.collect()
    result += 1
    assert result.tolist() == [2, 2, 2]


def test_results_share_a_buffer(module):
    whole, tail, unranked = module.twice(LARGE)
    whole[1] = 5
    assert unranked[1] == 5
    del whole, unranked
    assert tail.tolist() == [5, 1]


@pytest.mark.parametrize("call", [lambda m, x: m.tail(x.copy(), x), lambda m, x: m.either(False, 0, x)[1:]])
def test_a_view_keeps_its_argument_alive(module, call):
    x = np.arange(3, dtype=np.float32)
    view, alive = call(module, x), weakref.ref(x)
    del x
    view[0] = 9
    assert alive().tolist() == [0, 9, 2]
    del view
    assert alive() is None


def test_views_of_globals_keep_the_code_alive():
    views = memrefc.compile(SOURCE).globals()
    gc.collect()
    assert [(view[0], view.flags.writeable) for view in views] == [(1, True), (4, False), (7, False)]


def test_globals_are_the_modules_memory():
    module = memrefc.compile(SOURCE)
    module.counts += 10
    assert module.globals()[0].tolist() == [11, 12, 13]
    with pytest.raises(AttributeError, match="cannot replace"):
        module.counts = np.zeros(3)
    table = module.table
    del module
    gc.collect()
    assert table.tolist() == [4, 5, 6]
    with pytest.raises(ValueError, match="WRITEABLE"):
        table.flags.writeable = True


def test_a_buffer_that_the_module_keeps_stays_its_own(module):
    module.keep(LARGE)
    module.look()
    row = module.look()
    module.drop()
    assert row.sum() == LARGE


def test_a_function_cannot_free_an_argument(module):
    x = np.ones(LARGE, np.float32)
    module.free(x)
    assert x.sum() == LARGE


def test_a_failed_alloc_raises(module):
    assert module.unfilled(0).shape == (0,)
    with pytest.raises(MemoryError):
        module.unfilled(2**55)


@on_linux
@pytest.mark.parametrize(
    ("call", "times"),
    [
        (lambda m: m.new(10_000), 1000),
        (lambda m: m.twice(3), 100_000),
        (lambda m: m.either(True, 10_000, np.ones(1, np.float32)), 1000),
        (lambda m: m.either(False, 0, np.ones(10_000, np.float32)), 1000),
    ],
)
def test_nothing_leaks(module, call, times):
    assert growth(lambda: call(module), times) < 1 << 20


@on_linux
def test_a_module_is_unloaded():
    source = "memref.global @ones : memref<1000000xf32> = dense<1.0>"
    assert growth(lambda: memrefc.compile(source).ones.sum(), 30) < 40 << 20
