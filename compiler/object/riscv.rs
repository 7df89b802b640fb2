//! `.riscv.attributes`, which tells linkers and disassemblers the extensions that the code uses.

use object::write::elf::AttributesWriter;
use object::{Endianness, SectionKind, elf};

use super::Writer;

const TAG_STACK_ALIGN: u64 = 4;
const TAG_ARCH: u64 = 5;

/// Cranelift's flag for each extension and its name and version, in the order that the psABI asks for.
const EXTENSIONS: &[(&str, &str)] = &[
    ("has_m", "m2p0"),
    ("has_a", "a2p1"),
    ("has_f", "f2p2"),
    ("has_d", "d2p2"),
    ("has_zcd", "c2p0"),
    ("has_v", "v1p0"),
    ("has_zicond", "zicond1p0"),
    ("has_zicsr", "zicsr2p0"),
    ("has_zifencei", "zifencei2p0"),
    ("has_zfa", "zfa1p0"),
    ("has_zfh", "zfh1p0"),
    ("has_zfhmin", "zfhmin1p0"),
    ("has_zcb", "zcb1p0"),
    ("has_zba", "zba1p0"),
    ("has_zbb", "zbb1p0"),
    ("has_zbc", "zbc1p0"),
    ("has_zbkb", "zbkb1p0"),
    ("has_zbs", "zbs1p0"),
    ("has_zvbb", "zvbb1p0"),
    ("has_zvfh", "zvfh1p0"),
    ("has_zvl128b", "zvl128b1p0"),
];

impl Writer<'_> {
    pub(super) fn add_riscv_attributes(&mut self) {
        let flags = self.machine.isa().isa_flags();
        let has = |name: &str| flags.iter().any(|flag| flag.name == name && flag.as_bool() == Some(true));
        let extensions = EXTENSIONS.iter().filter(|(flag, _)| has(flag)).map(|&(_, name)| name);
        let architecture: Vec<_> = std::iter::once("rv64i2p1").chain(extensions).collect();

        let mut attributes = AttributesWriter::new(Endianness::Little);
        attributes.start_subsection(b"riscv");
        attributes.start_subsubsection(elf::Tag_File);
        attributes.write_attribute_tag(TAG_STACK_ALIGN);
        attributes.write_attribute_integer(self.machine.target.natural_alignment().into());
        attributes.write_attribute_tag(TAG_ARCH);
        attributes.write_attribute_string(architecture.join("_").as_bytes());
        attributes.end_subsubsection();
        attributes.end_subsection();
        let kind = SectionKind::Elf(elf::SHT_RISCV_ATTRIBUTES);
        let section = self.object.add_section(Vec::new(), ".riscv.attributes".into(), kind);
        self.object.set_section_data(section, attributes.data(), 1);
    }
}
