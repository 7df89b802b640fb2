//! Writes addresses into instructions, as each target's psABI says.

use cranelift_codegen::binemit::Reloc;

use crate::diagnostics::{ErrorKind, Fault, Result};
use crate::target::Isa;

/// The most that `jump` gives.
pub(super) const JUMP_BYTES: usize = 24;

/// A field in a function's code, and the address that it is to lead to.
pub(super) struct Site {
    pub kind: Reloc,
    pub at: usize,
    pub target: i64,
}

pub(super) fn is_to_got(kind: Reloc) -> bool {
    matches!(kind, Reloc::X86GOTPCRel4 | Reloc::Aarch64AdrGotPage21 | Reloc::Aarch64Ld64GotLo12Nc | Reloc::RiscvGotHi20)
}

/// Code that goes to `address`, however far that is. It changes only the register that an entry of a PLT may.
pub(super) fn jump(isa: Isa, address: usize) -> Vec<u8> {
    let mut code: Vec<u8> = match isa {
        // jmp [rip]
        Isa::X86_64 => vec![0xff, 0x25, 0, 0, 0, 0],
        // ldr x16, 8; br x16
        Isa::Aarch64 => words(&[0x5800_0050, 0xd61f_0200]),
        // auipc t3, 0; ld t3, 16(t3); jr t3; nop
        Isa::Riscv64 => words(&[0x0000_0e17, 0x010e_3e03, 0x000e_0067, 0x0000_0013]),
        // lgrl %r1, 8; br %r1
        Isa::S390x => vec![0xc4, 0x18, 0, 0, 0, 4, 0x07, 0xf1],
    };
    code.extend(address.to_ne_bytes());
    code
}

fn words(instructions: &[u32]) -> Vec<u8> {
    instructions.iter().copied().flat_map(u32::to_le_bytes).collect()
}

/// `code` is a function that lies at `start`.
pub(super) fn apply(code: &mut [u8], start: usize, sites: &[Site]) -> Result<()> {
    // RISC-V's `auipc` is given the distance, and the instruction after it names only the `auipc`.
    let mut last_distance = 0;
    for &Site { kind, at, target } in sites {
        let (field, here) = (&mut code[at..], (start + at) as i64);
        let distance = target - here;
        match kind {
            Reloc::X86CallPCRel4 | Reloc::X86CallPLTRel4 | Reloc::X86PCRel4 | Reloc::X86GOTPCRel4 => {
                set(field, !0, signed(distance, 32)?);
            }
            Reloc::Arm64Call => set(field, 0x03ff_ffff, signed(distance >> 2, 26)?),
            Reloc::Aarch64AdrGotPage21 => {
                let pages = signed((target >> 12) - (here >> 12), 21)?;
                set(field, 0x6000_0000, pages << 29);
                set(field, 0x00ff_ffe0, pages >> 2 << 5);
            }
            Reloc::Aarch64Ld64GotLo12Nc => set(field, 0x003f_fc00, (target as u32 & 0xfff) >> 3 << 10),
            Reloc::RiscvCallPlt => {
                set(field, 0xffff_f000, signed(distance + 0x800, 32)?);
                set(&mut field[4..], 0xfff0_0000, (distance as u32) << 20);
            }
            Reloc::RiscvGotHi20 => set(field, 0xffff_f000, signed(distance + 0x800, 32)?),
            Reloc::RiscvPCRelLo12I => set(field, 0xfff0_0000, (last_distance as u32) << 20),
            Reloc::S390xPCRel32Dbl | Reloc::S390xPLTRel32Dbl => {
                field[..4].copy_from_slice(&signed(distance >> 1, 32)?.to_be_bytes());
            }
            _ => return Err(Fault::internal(format_args!("a relocation of kind {kind}"))),
        }
        last_distance = distance;
    }
    Ok(())
}

/// Sets the bits of `mask` in a little-endian word.
fn set(code: &mut [u8], mask: u32, bits: u32) {
    let word = code.first_chunk_mut().expect("a relocation lies in an instruction");
    *word = (u32::from_le_bytes(*word) & !mask | bits & mask).to_le_bytes();
}

fn signed(number: i64, bits: u32) -> Result<u32> {
    if !matches!(number >> (bits - 1), 0 | -1) {
        let message = "unsupported: loading more code or constants than this machine's instructions can reach";
        return Err(Fault::new(ErrorKind::Unsupported, None, message));
    }
    Ok(number as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    const START: usize = 0x1_0000;
    const FAR: i64 = 0x123_7ff8;

    /// Each site is a kind, an offset and a target.
    fn applied(mut code: Vec<u8>, sites: &[(Reloc, usize, i64)]) -> Result<Vec<u8>> {
        let sites: Vec<_> = sites.iter().map(|&(kind, at, target)| Site { kind, at, target }).collect();
        apply(&mut code, START, &sites).map(|()| code)
    }

    /// The expected instructions are GNU ld's.
    #[test]
    fn other_machines_get_what_a_linker_writes() {
        use Reloc::*;
        let sites = [(Arm64Call, 0, FAR), (Aarch64AdrGotPage21, 4, FAR), (Aarch64Ld64GotLo12Nc, 8, FAR)];
        let aarch64 = applied(words(&[0x9400_0000, 0x9000_0001, 0xf940_0021]), &sites);
        assert_eq!(aarch64.unwrap(), words(&[0x9448_9ffe, 0xf000_9121, 0xf947_fc21]));

        let sites = [(RiscvCallPlt, 0, FAR), (RiscvGotHi20, 8, FAR), (RiscvPCRelLo12I, 12, START as i64 + 8)];
        let riscv64 = applied(words(&[0x0000_0097, 0x0000_80e7, 0x0000_0517, 0x0005_3503]), &sites);
        assert_eq!(riscv64.unwrap(), words(&[0x0122_8097, 0xff80_80e7, 0x0122_8517, 0xff05_3503]));

        let s390x = applied(vec![0xc0, 0xe5, 0, 0, 0, 0], &[(S390xPLTRel32Dbl, 2, FAR + 2)]);
        assert_eq!(s390x.unwrap(), [0xc0, 0xe5, 0x00, 0x91, 0x3f, 0xfc]);
    }

    #[test]
    fn a_target_out_of_reach_is_refused() {
        let call = |distance: i64| applied(words(&[0x9400_0000]), &[(Reloc::Arm64Call, 0, START as i64 + distance)]);
        assert_eq!(call(-(1 << 27)).unwrap(), words(&[0x9600_0000]));
        assert_eq!(call(1 << 27).unwrap_err().0.kind, ErrorKind::Unsupported);
    }
}
