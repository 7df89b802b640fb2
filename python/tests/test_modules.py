import os
import pickle
import subprocess
import sys
import threading

import numpy as np
import pytest
from common import ROOT, growth, on_linux

import memrefc

ANSWER = "func.func @main() -> i32 {\n  %x = arith.constant 42 : i32\n  return %x : i32\n}\n"

LOOKUP = """
func.func @lookup(%table: tensor<?xf32>, %ids: tensor<?xindex>) -> tensor<?xf32> {
  %zero = arith.constant 0 : index
  %size = tensor.dim %table, %zero : tensor<?xf32>
  %count = tensor.dim %ids, %zero : tensor<?xindex>
  %found = tensor.generate %count {
  ^bb0(%at: index):
    %id = tensor.extract %ids[%at] : tensor<?xindex>
    %is_inside = arith.cmpi ult, %id, %size : index
    cf.assert %is_inside, "no such id"
    %value = tensor.extract %table[%id] : tensor<?xf32>
    tensor.yield %value : f32
  } : tensor<?xf32>
  return %found : tensor<?xf32>
}"""


def test_sources(tmp_path):
    path = tmp_path / "an answer.mlir"
    path.write_bytes(b"\xef\xbb\xbf" + ANSWER.replace("\n", "\r\n").encode())
    for source in [ANSWER, ANSWER.encode(), path, str(path), path.read_text(encoding="utf-8")]:
        assert memrefc.compile(source).main() == 42
    with pytest.raises(FileNotFoundError):
        memrefc.compile("missing.mlir")
    with pytest.raises(TypeError, match="got int"):
        memrefc.compile(3)


def test_a_compile_error_shows_its_line(tmp_path):
    path = tmp_path / "bad.mlir"
    path.write_text(ANSWER.replace("return %x", "return %y"))
    with pytest.raises(memrefc.CompileError) as raised:
        memrefc.compile(path)
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.line, error.column) == (3, 10)
    assert str(error).startswith(f"{path}:3:10: error: ")
    assert "return %y : i32" in str(error)


def test_names():
    module = memrefc.compile("""
        func.func @"any name"(%x: f32) { return }
        func.func @write() { return }
        func.func private @own() { return }
        memref.global @g : memref<i8> = dense<1>""")
    assert list(module) == ["any name", "write", "g"]
    assert "g" in dir(module)
    assert repr(module["any name"]) == "<memrefc.Function @any name : (f32) -> ()>"
    assert module["write"]() is None
    assert not hasattr(module, "own")
    with pytest.raises(KeyError):
        module["own"]


def test_fast_math_reaches_the_compiler():
    source = """
        func.func @sum(%x: memref<1024xf32>, %sum: memref<f32>) {
          linalg.reduce { arith.addf } ins(%x : memref<1024xf32>) outs(%sum : memref<f32>) dimensions = [0]
          return
        }"""
    x, exact, regrouped = np.ones(1024, np.float32), np.zeros((), np.float32), np.zeros((), np.float32)
    x[0] = 2**24
    memrefc.compile(source).sum(x, exact)
    memrefc.compile(source, fast_math=True).sum(x, regrouped)
    assert exact == 2**24 < regrouped


@pytest.mark.parametrize("count", [3, 1_000_000])
def test_a_failed_assert_raises_and_the_module_lives(count):
    lookup, table, ids = memrefc.compile(LOOKUP).lookup, np.float32([5, 6]), np.ones(count, np.int64)
    ids[-1] = 2
    with pytest.raises(memrefc.CheckError, match="no such id"):
        lookup(table, ids)
    assert (lookup(table, ids[:-1]) == 6).all()


@on_linux
def test_a_failed_assert_leaks_nothing():
    lookup, table, ids = memrefc.compile(LOOKUP).lookup, np.float32([5, 6]), np.ones(10_000, np.int64)
    ids[-1] = 2
    assert growth(lambda: pytest.raises(memrefc.CheckError, lookup, table, ids), 1000) < 4 << 20


def test_check_bounds():
    source = """func.func @at(%x: memref<?xi8>, %at: index) -> i8 {
      %y = memref.load %x[%at] : memref<?xi8>
      return %y : i8
    }"""
    with pytest.raises(memrefc.CheckError, match="<input>:2:.* index 6 is outside dimension 0, of size 3"):
        memrefc.compile(source, check_bounds=True).at(b"abc", 6)


def test_python_runs_during_a_call():
    """The function sets one flag, and waits a limited time for Python to set the other."""
    wait = memrefc.compile("""
        func.func @wait(%started: memref<i64>, %answered: memref<i64>) -> i64 {
          %zero = arith.constant 0 : i64
          %one = arith.constant 1 : i64
          %limit = arith.constant 2000000000 : i64
          %old = memref.atomic_rmw addi %one, %started[] : (i64, memref<i64>) -> i64
          %tries, %answer = scf.while (%try = %zero) : (i64) -> (i64, i64) {
            %seen = memref.atomic_rmw addi %zero, %answered[] : (i64, memref<i64>) -> i64
            %is_unset = arith.cmpi eq, %seen, %zero : i64
            %is_early = arith.cmpi slt, %try, %limit : i64
            %goes_on = arith.andi %is_unset, %is_early : i1
            scf.condition(%goes_on) %try, %seen : i64, i64
          } do {
          ^bb0(%try: i64, %seen: i64):
            %next = arith.addi %try, %one : i64
            scf.yield %next : i64
          }
          return %answer : i64
        }""").wait
    started, answered = np.zeros((), np.int64), np.zeros((), np.int64)

    def answer():
        while not started:
            pass
        while not done.is_set():
            answered[()] = 1

    done, thread = threading.Event(), threading.Thread(target=answer)
    thread.start()
    result = wait(started, answered)
    done.set()
    thread.join()
    assert result == 1


@on_linux
@pytest.mark.parametrize(("options", "workers"), [("", 2), ("parallel=False", 0)])
def test_threads_are_on_by_default(options, workers):
    script = f"""
import os, numpy as np, memrefc
lookup = memrefc.compile({LOOKUP!r}, {options}).lookup
memrefc.set_threads(3)
before = set(os.listdir("/proc/self/task"))
lookup(np.float32([1]), np.zeros(4_000_000, np.int64))
print(len(set(os.listdir("/proc/self/task")) - before))"""
    assert int(subprocess.check_output([sys.executable, "-c", script])) == workers


needs_cc = pytest.mark.skipif(os.name != "posix", reason="needs cc")


@needs_cc
def test_what_was_tried_ships_in_c(tmp_path):
    module = memrefc.compile(ROOT / "examples/c/smooth.mlir")
    module.write(object=tmp_path / "smooth.o", header=tmp_path / "smooth.h", shared_library=tmp_path / "smooth.so")
    for code in ["smooth.o", "smooth.so"]:
        command = ["cc", "-I.", ROOT / "examples/c/main.c", tmp_path / code, "-lm", "-pthread", "-Wl,-rpath,."]
        subprocess.run(command, cwd=tmp_path, check=True)
        assert subprocess.check_output(["./a.out"], cwd=tmp_path) == b"2 1 2 6 after 1 call\n"


def test_the_files_are_those_of_the_command(tmp_path):
    (tmp_path / "f.mlir").write_text(ANSWER)
    flags = "f.mlir --parallel --fast-math --rename main=answer --target aarch64-apple-darwin --header f.h"
    subprocess.run([sys.executable, "-m", "memrefc", *flags.split()], cwd=tmp_path, check=True)
    memrefc.compile(ANSWER, fast_math=True).write(
        object=tmp_path / "g.o", header=tmp_path / "g.h", rename={"main": "answer"}, target="aarch64-apple-darwin"
    )
    for kind in "oh":
        assert (tmp_path / f"g.{kind}").read_bytes() == (tmp_path / f"f.{kind}").read_bytes()


def test_a_main_that_is_not_cs_warns_when_it_is_written(tmp_path):
    with pytest.warns(UserWarning, match="rename"):
        memrefc.compile(ANSWER.replace("i32", "i64")).write(object=tmp_path / "f.o")


@needs_cc
def test_shared_libs(tmp_path):
    memrefc.compile(ANSWER).write(shared_library=tmp_path / "answer.so", rename={"main": "answer"})
    caller = """
        func.func private @answer() -> i32
        func.func @ask() -> i32 {
          %x = call @answer() : () -> i32
          return %x : i32
        }"""
    with pytest.raises(memrefc.CompileError, match="answer"):
        memrefc.compile(caller)
    assert memrefc.compile(caller, shared_libs=[tmp_path / "answer.so"]).ask() == 42


def test_dynamic_sizes_that_do_not_agree_raise():
    module = memrefc.compile("""
        !matrix = tensor<?x?xf32>
        func.func @product(%a: !matrix, %b: !matrix, %c: !matrix) -> !matrix {
          %twice = linalg.add ins(%a, %a : !matrix, !matrix) outs(%a : !matrix) -> !matrix
          %d = linalg.matmul ins(%twice, %b : !matrix, !matrix) outs(%c : !matrix) -> !matrix
          return %d : !matrix
        }""")
    a, b, c = (np.ones(shape, np.float32) for shape in [(2, 3), (3, 5), (2, 5)])
    assert (module.product(a, b, c) == 7).all()
    with pytest.raises(memrefc.CheckError, match="sizes of two tensors"):
        module.product(a, c, c)
