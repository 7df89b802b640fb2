// The table is written in the target's byte order.
memref.global constant @primes : memref<6xi32> = dense<[2, 3, 5, 7, 11, 13]>

func.func @primorial() -> i32 {
  %one = arith.constant 1 : i32
  %primes = memref.get_global @primes : memref<6xi32>
  %all = affine.for %i = 0 to 6 iter_args(%product = %one) -> i32 {
    %prime = affine.load %primes[%i] : memref<6xi32>
    %next = arith.muli %product, %prime : i32
    affine.yield %next : i32
  }
  return %all : i32
}
