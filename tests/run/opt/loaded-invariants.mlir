// Values that a nest loads, but which are the same in all its iterations.
func.func @packed(%a: memref<32x32xf32>, %b: memref<32x32xf32>, %c: memref<32x32xf32>, %n: memref<index>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  affine.for %i = 0 to 32 {
    affine.for %j = 0 to 32 {
      %depth = memref.load %n[] : memref<index>
      %sum = scf.for %k = %c0 to %depth step %c1 iter_args(%s = %zero) -> f32 {
        %x = memref.load %a[%i, %k] : memref<32x32xf32>
        %y = memref.load %b[%j, %k] : memref<32x32xf32>
        %p = arith.mulf %x, %y : f32
        %t = arith.addf %s, %p : f32
        scf.yield %t : f32
      }
      memref.store %sum, %c[%i, %j] : memref<32x32xf32>
    }
  }
  return
}

func.func @converted(%a: memref<32x32xf32>, %b: memref<32x32xf32>, %c: memref<32x32xf32>, %n: memref<f32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  affine.for %i = 0 to 32 {
    affine.for %j = 0 to 32 {
      %real = memref.load %n[] : memref<f32>
      %whole = arith.fptosi %real : f32 to i32
      %depth = arith.index_cast %whole : i32 to index
      %sum = scf.for %k = %c0 to %depth step %c1 iter_args(%s = %zero) -> f32 {
        %x = memref.load %a[%i, %k] : memref<32x32xf32>
        %y = memref.load %b[%k, %j] : memref<32x32xf32>
        %p = arith.mulf %x, %y : f32
        %t = arith.addf %s, %p : f32
        scf.yield %t : f32
      }
      memref.store %sum, %c[%i, %j] : memref<32x32xf32>
    }
  }
  return
}

func.func @spread(%a: memref<32x32xf32>, %b: memref<32x32xf32>, %c: memref<32x32xf32>, %n: memref<f32>) {
  %weights = arith.constant dense<[1.0, 2.0, 3.0]> : vector<3xf32>
  %zero = arith.constant 0.0 : f32
  affine.for %j = 0 to 32 {
    %one = memref.load %n[] : memref<f32>
    %all = vector.broadcast %one : f32 to vector<3xf32>
    %weighted = arith.mulf %all, %weights : vector<3xf32>
    %scale = vector.reduction <add>, %weighted : vector<3xf32> into f32
    %sum = affine.for %k = 0 to 32 iter_args(%s = %zero) -> f32 {
      %x = memref.load %a[%k, %j] : memref<32x32xf32>
      %p = arith.mulf %x, %scale : f32
      %t = arith.addf %s, %p : f32
      affine.yield %t : f32
    }
    affine.store %sum, %c[3, %j] : memref<32x32xf32>
  }
  return
}

func.func @main() {
  %c3 = arith.constant 3 : index
  %c9 = arith.constant 9 : index
  %nine = arith.constant 9.0 : f32
  %a = memref.alloc() : memref<32x32xf32>
  %c = memref.alloc() : memref<32x32xf32>
  affine.for %i = 0 to 32 {
    affine.for %j = 0 to 32 {
      %k = affine.apply affine_map<(i, j) -> (i + 2 * j)>(%i, %j)
      %w = arith.index_cast %k : index to i32
      %x = arith.sitofp %w : i32 to f32
      memref.store %x, %a[%i, %j] : memref<32x32xf32>
    }
  }
  %count = memref.alloca() : memref<index>
  %real = memref.alloca() : memref<f32>
  memref.store %c9, %count[] : memref<index>
  memref.store %nine, %real[] : memref<f32>
  func.call @packed(%a, %a, %c, %count) : (memref<32x32xf32>, memref<32x32xf32>, memref<32x32xf32>, memref<index>) -> ()
  %packed = memref.load %c[%c3, %c9] : memref<32x32xf32>
  vector.print %packed : f32
  func.call @converted(%a, %a, %c, %real) : (memref<32x32xf32>, memref<32x32xf32>, memref<32x32xf32>, memref<f32>) -> ()
  %converted = memref.load %c[%c3, %c9] : memref<32x32xf32>
  vector.print %converted : f32
  func.call @spread(%a, %a, %c, %real) : (memref<32x32xf32>, memref<32x32xf32>, memref<32x32xf32>, memref<f32>) -> ()
  %spread = memref.load %c[%c3, %c9] : memref<32x32xf32>
  vector.print %spread : f32
  memref.dealloc %a : memref<32x32xf32>
  memref.dealloc %c : memref<32x32xf32>
  return
}
