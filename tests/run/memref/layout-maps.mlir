// upstream: cannot, because it normalises such layouts only under affine accesses.

!tiles = memref<3x3xi32, affine_map<(r, c) -> (r floordiv 2, c floordiv 2, r mod 2, c mod 2)>>
!open_tiles = memref<?x?xi32, affine_map<(r, c) -> (r floordiv 2, c floordiv 2, r mod 2, c mod 2)>>
!columns = memref<3x3xi32, affine_map<(r, c) -> (c, -r)>>
!banks = memref<?x3xi32, affine_map<(r, c)[n] -> (c mod n, r, c floordiv n)>>
!ring = memref<100xi32, affine_map<(i) -> (i mod 4)>>

memref.global "private" constant @start : !columns = dense<[[1, 2, 3], [4, 5, 6], [7, 8, 9]]>

func.func private @show(%m: !open_tiles) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant -1 : i32
  %rows = memref.dim %m, %c0 : !open_tiles
  vector.print %rows : index
  %all = vector.transfer_read %m[%c0, %c0], %pad : !open_tiles, vector<3x4xi32>
  vector.print %all : vector<3x4xi32>
  return
}

func.func private @banked(%rows: index, %banks: index) -> !banks {
  %m = memref.alloc(%rows)[%banks] : !banks
  return %m : !banks
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c9 = arith.constant 9 : index
  %zero = arith.constant 0 : i32
  %start = memref.get_global @start : !columns
  %tiles = memref.alloca() : !tiles
  %open = memref.cast %tiles : !tiles to !open_tiles
  memref.copy %start, %tiles : !columns to !tiles
  call @show(%open) : (!open_tiles) -> ()

  // The first tile, as it lies.
  %flat = memref.reinterpret_cast %tiles to offset: [0], sizes: [4], strides: [1] : !tiles to memref<4xi32>
  %tile = vector.load %flat[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %tile : vector<4xi32>

  %product = call @banked(%c3, %c2) : (index, index) -> !banks
  linalg.fill ins(%zero : i32) outs(%product : !banks)
  linalg.matmul ins(%start, %tiles : !columns, !tiles) outs(%product : !banks)
  %old = memref.atomic_rmw muli %zero, %product[%c2, %c2] : (i32, !banks) -> i32
  vector.print %old : i32
  memref.copy %product, %open : !banks to !open_tiles
  call @show(%open) : (!open_tiles) -> ()
  memref.dealloc %product : !banks

  // Several subscripts may mean one cell.
  %ring = memref.alloc() : !ring
  affine.for %i = 0 to 100 {
    %n = arith.index_cast %i : index to i32
    affine.store %n, %ring[%i] : !ring
  }
  %last = memref.load %ring[%c9] : !ring
  vector.print %last : i32
  memref.dealloc %ring : !ring
  return
}
