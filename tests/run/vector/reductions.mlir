// Every combining kind. The large floats show the order of a sum.
func.func @ints(%v: vector<5xi32>, %mask: vector<5xi1>, %start: i32) {
  %add = vector.reduction <add>, %v, %start : vector<5xi32> into i32
  %mul = vector.reduction <mul>, %v : vector<5xi32> into i32
  %minsi = vector.reduction <minsi>, %v : vector<5xi32> into i32
  %minui = vector.reduction <minui>, %v : vector<5xi32> into i32
  %maxsi = vector.reduction <maxsi>, %v, %start : vector<5xi32> into i32
  %maxui = vector.reduction <maxui>, %v : vector<5xi32> into i32
  %and = vector.reduction <and>, %v : vector<5xi32> into i32
  %or = vector.reduction <or>, %v : vector<5xi32> into i32
  %xor = vector.reduction <xor>, %v : vector<5xi32> into i32
  %some = vector.mask %mask { vector.reduction <minsi>, %v : vector<5xi32> into i32 } : vector<5xi1> -> i32
  %all = vector.from_elements %add, %mul, %minsi, %minui, %maxsi, %maxui, %and, %or, %xor, %some : vector<10xi32>
  vector.print %all : vector<10xi32>
  %any = vector.reduction <or>, %mask : vector<5xi1> into i1
  %every = vector.reduction <and>, %mask : vector<5xi1> into i1
  %both = vector.from_elements %any, %every : vector<2xi1>
  vector.print %both : vector<2xi1>
  return
}

func.func @floats(%v: vector<5xf32>, %mask: vector<5xi1>, %start: f32) {
  %add = vector.reduction <add>, %v, %start : vector<5xf32> into f32
  %mul = vector.reduction <mul>, %v : vector<5xf32> into f32
  %some = vector.mask %mask { vector.reduction <add>, %v : vector<5xf32> into f32 } : vector<5xi1> -> f32
  %nan = arith.constant 0x7FC00000 : f32
  %holed = vector.insert %nan, %v[0] : f32 into vector<5xf32>
  %minnum = vector.reduction <minnumf>, %holed : vector<5xf32> into f32
  %maxnum = vector.reduction <maxnumf>, %holed : vector<5xf32> into f32
  %minimum = vector.reduction <minimumf>, %v : vector<5xf32> into f32
  %maximum = vector.reduction <maximumf>, %holed : vector<5xf32> into f32
  %point = vector.broadcast %start : f32 to vector<f32>
  %twice = vector.reduction <add>, %point, %start fastmath<reassoc> : vector<f32> into f32
  %all = vector.from_elements %add, %mul, %some, %minnum, %maxnum, %minimum, %twice : vector<7xf32>
  vector.print %all : vector<7xf32>
  %none = arith.xori %mask, %mask : vector<5xi1>
  %peak = vector.mask %mask { vector.reduction <maximumf>, %v : vector<5xf32> into f32 } : vector<5xi1> -> f32
  %no_peak = vector.mask %none { vector.reduction <maximumf>, %v : vector<5xf32> into f32 } : vector<5xi1> -> f32
  %no_dip = vector.mask %none { vector.reduction <minimumf>, %v : vector<5xf32> into f32 } : vector<5xi1> -> f32
  %extremes = vector.from_elements %peak, %no_peak, %no_dip : vector<3xf32>
  vector.print %extremes : vector<3xf32>
  %is_nan = arith.cmpf uno, %maximum, %maximum : f32
  vector.print %is_nan : i1
  return
}

func.func @dimensions(%cube: vector<2x2x3xf32>, %rows: index) {
  %ones = arith.constant dense<1.0> : vector<2xf32>
  %in_order = vector.multi_reduction <add>, %cube, %ones [0, 2] : vector<2x2x3xf32> to vector<2xf32>
  vector.print %in_order : vector<2xf32>
  %swapped = vector.multi_reduction <add>, %cube, %ones [2, 0] : vector<2x2x3xf32> to vector<2xf32>
  vector.print %swapped : vector<2xf32>
  %floor = arith.constant dense<2.5> : vector<2x3xf32>
  %largest = vector.multi_reduction <maximumf>, %cube, %floor [1] : vector<2x2x3xf32> to vector<2x3xf32>
  vector.print %largest : vector<2x3xf32>
  %mask = vector.create_mask %rows, %rows, %rows : vector<2x2x3xi1>
  %zero = arith.constant 0.0 : f32
  %total = vector.mask %mask {
    %sum = vector.multi_reduction <add>, %cube, %zero [0, 1, 2] : vector<2x2x3xf32> to f32
    vector.yield %sum : f32
  } : vector<2x2x3xi1> -> f32
  vector.print %total : f32
  return
}

func.func @main() {
  %ints = arith.constant dense<[7, -3, 13, 5, -9]> : vector<5xi32>
  %mask = arith.constant dense<[true, false, true, true, false]> : vector<5xi1>
  %twenty = arith.constant 20 : i32
  call @ints(%ints, %mask, %twenty) : (vector<5xi32>, vector<5xi1>, i32) -> ()
  %floats = arith.constant dense<[1.0e8, 1.0, -1.0e8, 2.0, 0.5]> : vector<5xf32>
  %three = arith.constant 3.0 : f32
  call @floats(%floats, %mask, %three) : (vector<5xf32>, vector<5xi1>, f32) -> ()
  %cube = arith.constant dense<[[[1.0e8, 1.0, 2.0], [1.0, 2.0, 3.0]], [[-1.0e8, 3.0, 0.5], [4.0, 5.0, 6.0]]]> : vector<2x2x3xf32>
  %c2 = arith.constant 2 : index
  call @dimensions(%cube, %c2) : (vector<2x2x3xf32>, index) -> ()
  return
}
