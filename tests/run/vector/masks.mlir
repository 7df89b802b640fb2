// Masks that are boxes, with sizes from below zero to past the end.
func.func @main() {
  %corner = vector.constant_mask [2, 1] : vector<3x2xi1>
  vector.print %corner : vector<3x2xi1>
  %none = vector.constant_mask [0] : vector<i1>
  vector.print %none : vector<i1>
  %c2 = arith.constant 2 : index
  affine.for %size = -1 to 6 step 2 {
    %box = vector.create_mask %size, %c2 : vector<2x3xi1>
    vector.print %box : vector<2x3xi1>
    %long = vector.create_mask %size : vector<19xi1>
    vector.print %long : vector<19xi1>
    %point = vector.create_mask %size : vector<i1>
    vector.print %point : vector<i1>
  }
  return
}
