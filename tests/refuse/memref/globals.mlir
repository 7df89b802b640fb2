memref.global @g : memref<?xi8> // error: a memref of static shape
// -----
memref.global "secret" @g : memref<1xi8> // error: sym_visibility
// -----
"memref.global"() {sym_name = "g", type = memref<2xi8>, initial_value = dense<1> : tensor<3xi8>} : () -> () // error: cannot start as a `tensor<3xi8>`
// -----
memref.global @g : memref<2xi8, strided<[?]>> = uninitialized // error: unsupported: a global with a dynamic offset or stride
// -----
memref.global @g : memref<2xi8, strided<[-1]>> = uninitialized // error: unsupported: a global whose layout puts elements before
// -----
memref.global @g : memref<2xi8, strided<[4294967296]>> = dense<1> // error: bytes of data that are not zero
// -----
memref.global @g : memref<1073741824x1073741824xi8> = uninitialized // error: unsupported: a buffer of over
// -----
memref.global @g : memref<2xi8>
func.func @f() {
  %g = memref.get_global @g : memref<3xi8> // error: needs `memref<2xi8>`
  return
}
// -----
func.func @f() {
  %g = memref.get_global @f : memref<3xi8> // error: needs a `memref.global`, found a `func.func`
  return
}
