//! Where each kind of `memref.global` lands in the object.

use object::{Object, ObjectSection, ObjectSymbol, SectionKind};

use crate::{EMULATED, Workshop};

const SOURCE: &str = r#"
    memref.global constant @table : memref<3xi16> = dense<[1, 2, 3]>
    memref.global @state : memref<i32> = dense<258> {alignment = 512}
    memref.global @blank : memref<1000xf32> = uninitialized
    memref.global @zeros : memref<2xi8> = dense<[0, 0]>
    memref.global @spread : memref<2xi8, strided<[3], offset: 1>> = dense<[5, 6]>
    memref.global "private" @own : memref<i8> = dense<7>
    memref.global @elsewhere : memref<i8>
    func.func @both() -> (memref<i8>, memref<i8>) {
      %own = memref.get_global @own : memref<i8>
      %elsewhere = memref.get_global @elsewhere : memref<i8>
      return %own, %elsewhere : memref<i8>, memref<i8>
    }"#;

#[test]
fn sections_linkage_and_contents() {
    use SectionKind::{Data, ReadOnlyData, UninitializedData};
    let shop = Workshop::new(EMULATED[0]);
    let bytes = std::fs::read(shop.compile(&shop.write("globals.mlir", SOURCE), &[])).unwrap();
    let file = object::File::parse(&*bytes).unwrap();
    for (name, kind, align, size, contents) in [
        ("table", ReadOnlyData, 16, 6, &[1, 0, 2, 0, 3, 0][..]),
        ("state", Data, 512, 4, &[2, 1, 0, 0]),
        ("blank", UninitializedData, 64, 4000, &[]),
        ("zeros", UninitializedData, 16, 2, &[]),
        ("spread", Data, 16, 5, &[0, 5, 0, 0, 6]),
        ("own", Data, 16, 1, &[7]),
    ] {
        let symbol = file.symbol_by_name(name).unwrap();
        let section = file.section_by_index(symbol.section_index().unwrap()).unwrap();
        assert_eq!((section.kind(), symbol.size(), symbol.is_global()), (kind, size, name != "own"), "{name}");
        assert!((section.align() | symbol.address()).is_multiple_of(align), "{name}");
        assert_eq!(section.data_range(symbol.address(), size).unwrap().unwrap_or_default(), contents, "{name}");
    }
    assert!(file.symbol_by_name("elsewhere").unwrap().is_undefined());
}
