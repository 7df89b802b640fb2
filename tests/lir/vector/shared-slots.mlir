// Dynamic reads of one vector share one copy of it, and dynamic writes one scratch slot.
// flags: -O0
// check: v6: i64 = slot 512
// check: = offset v6
// check: = offset v6
// check: v18: i64 = slot 512
// check: = offset v18
// check: = offset v18
func.func @reach(%v: vector<128xf32>, %i: index, %j: index) -> vector<128xf32> {
  %x = vector.extract %v[%i] : f32 from vector<128xf32>
  %y = vector.extract %v[%j] : f32 from vector<128xf32>
  %half = vector.insert %x, %v[%j] : f32 into vector<128xf32>
  %swapped = vector.insert %y, %half[%i] : f32 into vector<128xf32>
  return %swapped : vector<128xf32>
}
