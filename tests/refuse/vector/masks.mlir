func.func @f() {
  vector.constant_mask [5] : vector<4xi1> // error: from 0 to 4
  return
}
// -----
func.func @f() {
  vector.constant_mask [0, 1] : vector<2x2xi1> // error: all sizes to be 0
  return
}
// -----
func.func @f(%n: index) {
  vector.create_mask %n : vector<2x2xi1> // error: needs 2 indices
  return
}
// -----
func.func @f(%n: index) {
  vector.create_mask %n : vector<2xi8> // error: a mask of type `vector<2xi1>`
  return
}
// -----
func.func @f(%m: vector<2xi1>, %a: vector<2xf32>) {
  vector.mask %m { arith.negf %a : vector<2xf32> } : vector<2xi1> -> vector<2xf32> // error: cannot mask `arith.negf`
  return
}
// -----
func.func @f(%m: vector<3xi1>, %a: vector<2xf32>) {
  vector.mask %m { vector.reduction <add>, %a : vector<2xf32> into f32 } : vector<3xi1> -> f32 // error: a mask of type `vector<2xi1>`
  return
}
// -----
func.func @f(%m: vector<2xi1>, %a: vector<2xf32>, %x: f32) {
  vector.mask %m, %x { vector.reduction <add>, %a : vector<2xf32> into f32 } : vector<2xi1> -> f32 // error: no pass-through
  return
}
// -----
func.func @f(%m: vector<2xi1>, %a: vector<2xf32>, %x: f32) {
  vector.mask %m { %s = vector.reduction <add>, %a : vector<2xf32> into f32 vector.yield %x : f32 } : vector<2xi1> -> f32 // error: must yield the results
  return
}
// -----
func.func @f(%m: vector<2xi1>, %a: vector<2xf32>) {
  vector.mask %m { vector.yield %a : vector<2xf32> } : vector<2xi1> -> f32 // error: as result 0
  return
}
