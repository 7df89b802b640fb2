func.func private @alarm(i32) -> i32
func.func private @getpid() -> i32
func.func private @mallopt(i32, i32) -> i32
func.func private @mprotect(index, index, i32) -> i32

// A wrong loop may never end, and a lost fill only shows if new memory is not zero.
func.func private @prepare() {
  %seconds = arith.constant 120 : i32
  %perturb = arith.constant -6 : i32
  %junk = arith.constant 193 : i32
  call @alarm(%seconds) : (i32) -> i32
  call @mallopt(%perturb, %junk) : (i32, i32) -> i32
  return
}

// Bytes that start just after an unreadable page, or with `at_end` end just before one.
func.func private @fenced(%bytes: index, %at_end: index) -> memref<?xi8> {
  %page = arith.constant 65536 : index
  %nothing = arith.constant 0 : i32
  %inside = affine.apply affine_map<()[n] -> (n ceildiv 65536 * 65536)>()[%bytes]
  %end = arith.addi %inside, %page : index
  %all = arith.addi %end, %page : index
  %block = memref.alloc(%all) {alignment = 65536} : memref<?xi8>
  %low = memref.extract_aligned_pointer_as_index %block : memref<?xi8> -> index
  %high = arith.addi %low, %end : index
  call @mprotect(%low, %page, %nothing) : (index, index, i32) -> i32
  call @mprotect(%high, %page, %nothing) : (index, index, i32) -> i32
  %spare = arith.subi %inside, %bytes : index
  %skipped = arith.muli %spare, %at_end : index
  %start = arith.addi %page, %skipped : index
  %fenced = memref.view %block[%start][%bytes] : memref<?xi8> to memref<?xi8>
  return %fenced : memref<?xi8>
}

func.func private @mix(%state: i64, %bits: i64) -> i64 {
  %factor = arith.constant 0x9E3779B97F4A7C15 : i64
  %half = arith.constant 29 : i64
  %sum = arith.addi %state, %bits : i64
  %product = arith.muli %sum, %factor : i64
  %high = arith.shrui %product, %half : i64
  %folded = arith.xori %product, %high : i64
  %mixed = arith.addi %folded, %factor : i64
  return %mixed : i64
}

// From -2 to 2. One in 32 is a zero of either sign, and with one seed in 32 a few are not finite.
func.func private @float_of(%bits: i64, %seed: i64) -> f64 {
  %scale = arith.constant 0x3C10000000000000 : f64
  %zero = arith.constant 0.0 : f64
  %c0 = arith.constant 0 : i64
  %c31 = arith.constant 31 : i64
  %c96 = arith.constant 96 : i64
  %whole = arith.sitofp %bits : i64 to f64
  %low = arith.andi %bits, %c31 : i64
  %is_zero = arith.cmpi eq, %low, %c0 : i64
  %factor = arith.select %is_zero, %zero, %scale : f64
  %finite = arith.mulf %whole, %factor : f64
  %seed_bits = arith.andi %seed, %c31 : i64
  %next_bits = arith.andi %bits, %c96 : i64
  %both = arith.ori %seed_bits, %next_bits : i64
  %is_odd = arith.cmpi eq, %both, %c0 : i64
  %odd = arith.divf %finite, %zero : f64
  %float = arith.select %is_odd, %odd, %finite : f64
  return %float : f64
}

// All NaNs count as one.
func.func private @bits_of(%float: f64) -> i64 {
  %one = arith.constant 1 : i64
  %is_nan = arith.cmpf uno, %float, %float : f64
  %raw = arith.bitcast %float : f64 to i64
  %bits = arith.select %is_nan, %one, %raw : i64
  return %bits : i64
}
