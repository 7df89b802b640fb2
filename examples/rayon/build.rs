fn main() -> Result<(), memrefc::Error> {
    memrefc::Build::new().options(memrefc::Options::new().parallel(true)).file("kernel.mlir").compile("kernel")
}
