fn main() -> Result<(), memrefc::Error> {
    memrefc::Build::new().file("kernel.mlir").compile("kernel")
}
