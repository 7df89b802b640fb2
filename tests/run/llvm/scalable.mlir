// upstream: cannot, because it has scalable vectors only on CPUs with such registers.

llvm.func @main() vscale_range(1, 16) {
  %scale = "llvm.intr.vscale"() : () -> i32
  vector.print %scale : i32
  %steps = llvm.intr.stepvector : vector<[4]xi32>
  %pair = llvm.mlir.constant(dense<[7, 8]> : vector<2xi32>) : vector<2xi32>
  %front = llvm.intr.vector.insert %pair, %steps[0] : vector<2xi32> into vector<[4]xi32>
  %sevens = llvm.shufflevector %front, %front [0, 0, 0, 0] : vector<[4]xi32>
  %woven = "llvm.intr.vector.interleave2"(%front, %sevens) : (vector<[4]xi32>, vector<[4]xi32>) -> vector<[8]xi32>
  %middle = llvm.intr.vector.extract %woven[2] : vector<2xi32> from vector<[8]xi32>
  vector.print %middle : vector<2xi32>
  %halves = "llvm.intr.vector.deinterleave2"(%woven) : (vector<[8]xi32>) -> !llvm.struct<(vector<[4]xi32>, vector<[4]xi32>)>
  %even = llvm.extractvalue %halves[0] : !llvm.struct<(vector<[4]xi32>, vector<[4]xi32>)>
  vector.print %even : vector<[4]xi32>

  // The last lanes' positions would wrap.
  %first = llvm.mlir.constant(253 : i8) : i8
  %end = llvm.mlir.constant(255 : i8) : i8
  %mask = llvm.intr.get.active.lane.mask %first, %end : i8, i8 to vector<[4]xi1>
  vector.print %mask : vector<[4]xi1>
  %none = llvm.intr.get.active.lane.mask %end, %first : i8, i8 to vector<2xi1>
  vector.print %none : vector<2xi1>

  // As MLIR spelled vectors of pointers up to version 20.
  %null = llvm.mlir.zero : !llvm.ptr
  %addresses = llvm.getelementptr %null[%even] : (!llvm.ptr, vector<[4]xi32>) -> !llvm.vec<? x 4 x ptr>, i16
  %lane = llvm.extractelement %addresses[%scale : i32] : vector<[4]x!llvm.ptr>
  %nulls = llvm.mlir.zero : !llvm.vec<2 x ptr>
  %two = llvm.insertelement %lane, %nulls[%scale : i32] : !llvm.vec<2 x ptr>
  %bytes = llvm.ptrtoint %two : vector<2x!llvm.ptr> to vector<2xi64>
  vector.print %bytes : vector<2xi64>
  llvm.return
}
