// flags: --target x86_64-linux-gnu --cpu x86-64
// check: fmul
// check: fadd
// check-not: fma
llvm.func @square_plus(%x: f32, %c: f32) -> f32 {
  %0 = llvm.intr.fmuladd(%x, %x, %c) : (f32, f32, f32) -> f32
  llvm.return %0 : f32
}
