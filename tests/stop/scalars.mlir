func.func @main() {
  %false = arith.constant false
  cf.assert %false, "100% sure, %s" // stop: 100% sure, %s
  return
}
// -----
func.func @main() {
  %divisors = arith.constant dense<[1, 0]> : vector<2xi8>
  %quotients = arith.ceildivsi %divisors, %divisors : vector<2xi8> // stop: division by zero
  return
}
// -----
func.func @main() {
  %zero = index.constant 0
  %rest = affine.apply affine_map<()[n] -> (7 mod n)>()[%zero] // stop: division by zero
  return
}
// -----
func.func @main() {
  %m = memref.alloc() : memref<6xi8>
  %row = affine.vector_load %m[3] : memref<6xi8>, vector<4xi8> // stop: index 6 is outside dimension 0, of size 6
  return
}
