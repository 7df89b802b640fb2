// Once a function's slots add up to 1 MiB, only small ones stay on the stack.
// flags: -O0
func.func private @use(memref<800000xi8>, memref<800000xi8>, memref<1000xi8>)

func.func @f() {
  %first = memref.alloca() : memref<800000xi8> // check: slot
  %second = memref.alloca() : memref<800000xi8> // check: alloc
  %small = memref.alloca() : memref<1000xi8> // check: slot
  call @use(%first, %second, %small) : (memref<800000xi8>, memref<800000xi8>, memref<1000xi8>) -> ()
  return // check: free
}
