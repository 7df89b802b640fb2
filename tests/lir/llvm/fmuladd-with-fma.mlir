// flags: --target x86_64-linux-gnu --cpu x86-64-v3
// check: fma
// check-not: fmul
llvm.func @square_plus(%x: f32, %c: f32) -> f32 {
  %0 = llvm.intr.fmuladd(%x, %x, %c) : (f32, f32, f32) -> f32
  llvm.return %0 : f32
}
