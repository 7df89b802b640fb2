//! The vector instructions, each with its form for AVX2 and its form for AVX-512.

use iced_x86::Code::{self, *};

use super::instructions::Width::{self, Xmm, Ymm, Zmm};
use crate::lir::Op;

/// iced numbers the forms of an instruction in the order of their widths, so a row names only the narrowest.
#[derive(Clone, Copy)]
pub struct Opcode {
    vex: Code,
    evex: Code,
    /// `None` if there is only one form.
    narrowest: Option<Width>,
}

/// For lanes of 1, 2, 4 and 8 bytes.
pub type ByWidth = [Opcode; 4];
/// For `f32` and `f64`.
pub type ByPrecision = [Opcode; 2];
/// For vectors of `f32` and of `f64`, and then for scalars.
pub type Arithmetic = [Opcode; 4];
/// Between lanes of 1 and 2 bytes, 1 and 4, 1 and 8, 2 and 4, 2 and 8, and 4 and 8.
pub type ByWidths = [Opcode; 6];
/// Between `i32` and `f32`, `i32` and `f64`, `i64` and `f32`, and `i64` and `f64`.
pub type Conversions = [Opcode; 4];

impl Opcode {
    pub fn exists(self, has_avx512: bool) -> bool {
        self.first(has_avx512) != INVALID
    }

    /// `width` is that of its widest register.
    pub fn code(self, has_avx512: bool, width: Width) -> Code {
        let wider = self.narrowest.map_or(0, |narrowest| width as usize - narrowest as usize);
        later_form(self.first(has_avx512), wider)
    }

    /// Only EVEX can name the registers from 16 on.
    fn first(self, has_avx512: bool) -> Code {
        if has_avx512 { self.evex } else { self.vex }
    }

    const fn starting_at(self, width: Width) -> Self {
        Self { narrowest: Some(width), ..self }
    }

    const fn only(self) -> Self {
        Self { narrowest: None, ..self }
    }
}

/// The form of the same instruction that comes `steps` after `code`.
pub fn later_form(code: Code, steps: usize) -> Code {
    let form = Code::try_from(code as usize + steps).ok();
    form.filter(|form| code != INVALID && form.mnemonic() == code.mnemonic()).expect("the instruction has that form")
}

pub fn shift(op: Op, by_constant: bool) -> ByWidth {
    let families = match op {
        Op::Shl => [SHIFT_LEFT, SHIFT_LEFT_BY],
        Op::ShrU => [SHIFT_RIGHT, SHIFT_RIGHT_BY],
        _ => [SHIFT_RIGHT_SIGNED, SHIFT_RIGHT_SIGNED_BY],
    };
    families[usize::from(by_constant)]
}

const fn both(vex: Code, evex: Code) -> Opcode {
    Opcode { vex, evex, narrowest: Some(Xmm) }
}

const fn vex(code: Code) -> Opcode {
    both(code, INVALID)
}

const fn evex(code: Code) -> Opcode {
    both(INVALID, code)
}

const LACKING: Opcode = both(INVALID, INVALID);

// Integers.

pub const ADD: ByWidth = [
    both(VEX_Vpaddb_xmm_xmm_xmmm128, EVEX_Vpaddb_xmm_k1z_xmm_xmmm128),
    both(VEX_Vpaddw_xmm_xmm_xmmm128, EVEX_Vpaddw_xmm_k1z_xmm_xmmm128),
    both(VEX_Vpaddd_xmm_xmm_xmmm128, EVEX_Vpaddd_xmm_k1z_xmm_xmmm128b32),
    both(VEX_Vpaddq_xmm_xmm_xmmm128, EVEX_Vpaddq_xmm_k1z_xmm_xmmm128b64),
];
pub const SUB: ByWidth = [
    both(VEX_Vpsubb_xmm_xmm_xmmm128, EVEX_Vpsubb_xmm_k1z_xmm_xmmm128),
    both(VEX_Vpsubw_xmm_xmm_xmmm128, EVEX_Vpsubw_xmm_k1z_xmm_xmmm128),
    both(VEX_Vpsubd_xmm_xmm_xmmm128, EVEX_Vpsubd_xmm_k1z_xmm_xmmm128b32),
    both(VEX_Vpsubq_xmm_xmm_xmmm128, EVEX_Vpsubq_xmm_k1z_xmm_xmmm128b64),
];
pub const MUL: ByWidth = [
    LACKING,
    both(VEX_Vpmullw_xmm_xmm_xmmm128, EVEX_Vpmullw_xmm_k1z_xmm_xmmm128),
    both(VEX_Vpmulld_xmm_xmm_xmmm128, EVEX_Vpmulld_xmm_k1z_xmm_xmmm128b32),
    evex(EVEX_Vpmullq_xmm_k1z_xmm_xmmm128b64),
];
/// These four are for lanes of 32 and of 64 bits, which differ only in what a broadcast repeats.
pub const AND: [Opcode; 2] = [
    both(VEX_Vpand_xmm_xmm_xmmm128, EVEX_Vpandd_xmm_k1z_xmm_xmmm128b32),
    both(VEX_Vpand_xmm_xmm_xmmm128, EVEX_Vpandq_xmm_k1z_xmm_xmmm128b64),
];
pub const AND_NOT: [Opcode; 2] = [
    both(VEX_Vpandn_xmm_xmm_xmmm128, EVEX_Vpandnd_xmm_k1z_xmm_xmmm128b32),
    both(VEX_Vpandn_xmm_xmm_xmmm128, EVEX_Vpandnq_xmm_k1z_xmm_xmmm128b64),
];
pub const OR: [Opcode; 2] = [
    both(VEX_Vpor_xmm_xmm_xmmm128, EVEX_Vpord_xmm_k1z_xmm_xmmm128b32),
    both(VEX_Vpor_xmm_xmm_xmmm128, EVEX_Vporq_xmm_k1z_xmm_xmmm128b64),
];
pub const XOR: [Opcode; 2] = [
    both(VEX_Vpxor_xmm_xmm_xmmm128, EVEX_Vpxord_xmm_k1z_xmm_xmmm128b32),
    both(VEX_Vpxor_xmm_xmm_xmmm128, EVEX_Vpxorq_xmm_k1z_xmm_xmmm128b64),
];
pub const MIN_SIGNED: ByWidth = [
    both(VEX_Vpminsb_xmm_xmm_xmmm128, EVEX_Vpminsb_xmm_k1z_xmm_xmmm128),
    both(VEX_Vpminsw_xmm_xmm_xmmm128, EVEX_Vpminsw_xmm_k1z_xmm_xmmm128),
    both(VEX_Vpminsd_xmm_xmm_xmmm128, EVEX_Vpminsd_xmm_k1z_xmm_xmmm128b32),
    evex(EVEX_Vpminsq_xmm_k1z_xmm_xmmm128b64),
];
pub const MIN_UNSIGNED: ByWidth = [
    both(VEX_Vpminub_xmm_xmm_xmmm128, EVEX_Vpminub_xmm_k1z_xmm_xmmm128),
    both(VEX_Vpminuw_xmm_xmm_xmmm128, EVEX_Vpminuw_xmm_k1z_xmm_xmmm128),
    both(VEX_Vpminud_xmm_xmm_xmmm128, EVEX_Vpminud_xmm_k1z_xmm_xmmm128b32),
    evex(EVEX_Vpminuq_xmm_k1z_xmm_xmmm128b64),
];
pub const MAX_SIGNED: ByWidth = [
    both(VEX_Vpmaxsb_xmm_xmm_xmmm128, EVEX_Vpmaxsb_xmm_k1z_xmm_xmmm128),
    both(VEX_Vpmaxsw_xmm_xmm_xmmm128, EVEX_Vpmaxsw_xmm_k1z_xmm_xmmm128),
    both(VEX_Vpmaxsd_xmm_xmm_xmmm128, EVEX_Vpmaxsd_xmm_k1z_xmm_xmmm128b32),
    evex(EVEX_Vpmaxsq_xmm_k1z_xmm_xmmm128b64),
];
pub const MAX_UNSIGNED: ByWidth = [
    both(VEX_Vpmaxub_xmm_xmm_xmmm128, EVEX_Vpmaxub_xmm_k1z_xmm_xmmm128),
    both(VEX_Vpmaxuw_xmm_xmm_xmmm128, EVEX_Vpmaxuw_xmm_k1z_xmm_xmmm128),
    both(VEX_Vpmaxud_xmm_xmm_xmmm128, EVEX_Vpmaxud_xmm_k1z_xmm_xmmm128b32),
    evex(EVEX_Vpmaxuq_xmm_k1z_xmm_xmmm128b64),
];
const SHIFT_LEFT: ByWidth = [
    LACKING,
    evex(EVEX_Vpsllvw_xmm_k1z_xmm_xmmm128),
    both(VEX_Vpsllvd_xmm_xmm_xmmm128, EVEX_Vpsllvd_xmm_k1z_xmm_xmmm128b32),
    both(VEX_Vpsllvq_xmm_xmm_xmmm128, EVEX_Vpsllvq_xmm_k1z_xmm_xmmm128b64),
];
const SHIFT_RIGHT: ByWidth = [
    LACKING,
    evex(EVEX_Vpsrlvw_xmm_k1z_xmm_xmmm128),
    both(VEX_Vpsrlvd_xmm_xmm_xmmm128, EVEX_Vpsrlvd_xmm_k1z_xmm_xmmm128b32),
    both(VEX_Vpsrlvq_xmm_xmm_xmmm128, EVEX_Vpsrlvq_xmm_k1z_xmm_xmmm128b64),
];
const SHIFT_RIGHT_SIGNED: ByWidth = [
    LACKING,
    evex(EVEX_Vpsravw_xmm_k1z_xmm_xmmm128),
    both(VEX_Vpsravd_xmm_xmm_xmmm128, EVEX_Vpsravd_xmm_k1z_xmm_xmmm128b32),
    evex(EVEX_Vpsravq_xmm_k1z_xmm_xmmm128b64),
];
pub const SHIFT_LEFT_BY: ByWidth = [
    LACKING,
    both(VEX_Vpsllw_xmm_xmm_imm8, EVEX_Vpsllw_xmm_k1z_xmmm128_imm8),
    both(VEX_Vpslld_xmm_xmm_imm8, EVEX_Vpslld_xmm_k1z_xmmm128b32_imm8),
    both(VEX_Vpsllq_xmm_xmm_imm8, EVEX_Vpsllq_xmm_k1z_xmmm128b64_imm8),
];
pub const SHIFT_RIGHT_BY: ByWidth = [
    LACKING,
    both(VEX_Vpsrlw_xmm_xmm_imm8, EVEX_Vpsrlw_xmm_k1z_xmmm128_imm8),
    both(VEX_Vpsrld_xmm_xmm_imm8, EVEX_Vpsrld_xmm_k1z_xmmm128b32_imm8),
    both(VEX_Vpsrlq_xmm_xmm_imm8, EVEX_Vpsrlq_xmm_k1z_xmmm128b64_imm8),
];
pub const SHIFT_RIGHT_SIGNED_BY: ByWidth = [
    LACKING,
    both(VEX_Vpsraw_xmm_xmm_imm8, EVEX_Vpsraw_xmm_k1z_xmmm128_imm8),
    both(VEX_Vpsrad_xmm_xmm_imm8, EVEX_Vpsrad_xmm_k1z_xmmm128b32_imm8),
    evex(EVEX_Vpsraq_xmm_k1z_xmmm128b64_imm8),
];
pub const MUL_HIGH_SIGNED: Opcode = both(VEX_Vpmulhw_xmm_xmm_xmmm128, EVEX_Vpmulhw_xmm_k1z_xmm_xmmm128);
pub const MUL_HIGH_UNSIGNED: Opcode = both(VEX_Vpmulhuw_xmm_xmm_xmmm128, EVEX_Vpmulhuw_xmm_k1z_xmm_xmmm128);
pub const MUL_HALVES_SIGNED: Opcode = both(VEX_Vpmuldq_xmm_xmm_xmmm128, EVEX_Vpmuldq_xmm_k1z_xmm_xmmm128b64);
pub const MUL_HALVES_UNSIGNED: Opcode = both(VEX_Vpmuludq_xmm_xmm_xmmm128, EVEX_Vpmuludq_xmm_k1z_xmm_xmmm128b64);
pub const MUL_PAIRS: Opcode = both(VEX_Vpmaddwd_xmm_xmm_xmmm128, EVEX_Vpmaddwd_xmm_k1z_xmm_xmmm128);
pub const ADD_PAIRS: Opcode = evex(EVEX_Vpdpwssd_xmm_k1z_xmm_xmmm128b32);
pub const ADD_QUADS: Opcode = evex(EVEX_Vpdpbusd_xmm_k1z_xmm_xmmm128b32);

// Floats.

pub const FADD: Arithmetic = [
    both(VEX_Vaddps_xmm_xmm_xmmm128, EVEX_Vaddps_xmm_k1z_xmm_xmmm128b32),
    both(VEX_Vaddpd_xmm_xmm_xmmm128, EVEX_Vaddpd_xmm_k1z_xmm_xmmm128b64),
    both(VEX_Vaddss_xmm_xmm_xmmm32, EVEX_Vaddss_xmm_k1z_xmm_xmmm32_er).only(),
    both(VEX_Vaddsd_xmm_xmm_xmmm64, EVEX_Vaddsd_xmm_k1z_xmm_xmmm64_er).only(),
];
pub const FSUB: Arithmetic = [
    both(VEX_Vsubps_xmm_xmm_xmmm128, EVEX_Vsubps_xmm_k1z_xmm_xmmm128b32),
    both(VEX_Vsubpd_xmm_xmm_xmmm128, EVEX_Vsubpd_xmm_k1z_xmm_xmmm128b64),
    both(VEX_Vsubss_xmm_xmm_xmmm32, EVEX_Vsubss_xmm_k1z_xmm_xmmm32_er).only(),
    both(VEX_Vsubsd_xmm_xmm_xmmm64, EVEX_Vsubsd_xmm_k1z_xmm_xmmm64_er).only(),
];
pub const FMUL: Arithmetic = [
    both(VEX_Vmulps_xmm_xmm_xmmm128, EVEX_Vmulps_xmm_k1z_xmm_xmmm128b32),
    both(VEX_Vmulpd_xmm_xmm_xmmm128, EVEX_Vmulpd_xmm_k1z_xmm_xmmm128b64),
    both(VEX_Vmulss_xmm_xmm_xmmm32, EVEX_Vmulss_xmm_k1z_xmm_xmmm32_er).only(),
    both(VEX_Vmulsd_xmm_xmm_xmmm64, EVEX_Vmulsd_xmm_k1z_xmm_xmmm64_er).only(),
];
pub const FDIV: Arithmetic = [
    both(VEX_Vdivps_xmm_xmm_xmmm128, EVEX_Vdivps_xmm_k1z_xmm_xmmm128b32),
    both(VEX_Vdivpd_xmm_xmm_xmmm128, EVEX_Vdivpd_xmm_k1z_xmm_xmmm128b64),
    both(VEX_Vdivss_xmm_xmm_xmmm32, EVEX_Vdivss_xmm_k1z_xmm_xmmm32_er).only(),
    both(VEX_Vdivsd_xmm_xmm_xmmm64, EVEX_Vdivsd_xmm_k1z_xmm_xmmm64_er).only(),
];
pub const FMADD_213: Arithmetic = [
    both(VEX_Vfmadd213ps_xmm_xmm_xmmm128, EVEX_Vfmadd213ps_xmm_k1z_xmm_xmmm128b32),
    both(VEX_Vfmadd213pd_xmm_xmm_xmmm128, EVEX_Vfmadd213pd_xmm_k1z_xmm_xmmm128b64),
    both(VEX_Vfmadd213ss_xmm_xmm_xmmm32, EVEX_Vfmadd213ss_xmm_k1z_xmm_xmmm32_er).only(),
    both(VEX_Vfmadd213sd_xmm_xmm_xmmm64, EVEX_Vfmadd213sd_xmm_k1z_xmm_xmmm64_er).only(),
];
pub const FMADD_231: Arithmetic = [
    both(VEX_Vfmadd231ps_xmm_xmm_xmmm128, EVEX_Vfmadd231ps_xmm_k1z_xmm_xmmm128b32),
    both(VEX_Vfmadd231pd_xmm_xmm_xmmm128, EVEX_Vfmadd231pd_xmm_k1z_xmm_xmmm128b64),
    both(VEX_Vfmadd231ss_xmm_xmm_xmmm32, EVEX_Vfmadd231ss_xmm_k1z_xmm_xmmm32_er).only(),
    both(VEX_Vfmadd231sd_xmm_xmm_xmmm64, EVEX_Vfmadd231sd_xmm_k1z_xmm_xmmm64_er).only(),
];
pub const FMSUB_213: Arithmetic = [
    both(VEX_Vfmsub213ps_xmm_xmm_xmmm128, EVEX_Vfmsub213ps_xmm_k1z_xmm_xmmm128b32),
    both(VEX_Vfmsub213pd_xmm_xmm_xmmm128, EVEX_Vfmsub213pd_xmm_k1z_xmm_xmmm128b64),
    both(VEX_Vfmsub213ss_xmm_xmm_xmmm32, EVEX_Vfmsub213ss_xmm_k1z_xmm_xmmm32_er).only(),
    both(VEX_Vfmsub213sd_xmm_xmm_xmmm64, EVEX_Vfmsub213sd_xmm_k1z_xmm_xmmm64_er).only(),
];
pub const FMSUB_231: Arithmetic = [
    both(VEX_Vfmsub231ps_xmm_xmm_xmmm128, EVEX_Vfmsub231ps_xmm_k1z_xmm_xmmm128b32),
    both(VEX_Vfmsub231pd_xmm_xmm_xmmm128, EVEX_Vfmsub231pd_xmm_k1z_xmm_xmmm128b64),
    both(VEX_Vfmsub231ss_xmm_xmm_xmmm32, EVEX_Vfmsub231ss_xmm_k1z_xmm_xmmm32_er).only(),
    both(VEX_Vfmsub231sd_xmm_xmm_xmmm64, EVEX_Vfmsub231sd_xmm_k1z_xmm_xmmm64_er).only(),
];
pub const FNMADD_213: Arithmetic = [
    both(VEX_Vfnmadd213ps_xmm_xmm_xmmm128, EVEX_Vfnmadd213ps_xmm_k1z_xmm_xmmm128b32),
    both(VEX_Vfnmadd213pd_xmm_xmm_xmmm128, EVEX_Vfnmadd213pd_xmm_k1z_xmm_xmmm128b64),
    both(VEX_Vfnmadd213ss_xmm_xmm_xmmm32, EVEX_Vfnmadd213ss_xmm_k1z_xmm_xmmm32_er).only(),
    both(VEX_Vfnmadd213sd_xmm_xmm_xmmm64, EVEX_Vfnmadd213sd_xmm_k1z_xmm_xmmm64_er).only(),
];
pub const FNMADD_231: Arithmetic = [
    both(VEX_Vfnmadd231ps_xmm_xmm_xmmm128, EVEX_Vfnmadd231ps_xmm_k1z_xmm_xmmm128b32),
    both(VEX_Vfnmadd231pd_xmm_xmm_xmmm128, EVEX_Vfnmadd231pd_xmm_k1z_xmm_xmmm128b64),
    both(VEX_Vfnmadd231ss_xmm_xmm_xmmm32, EVEX_Vfnmadd231ss_xmm_k1z_xmm_xmmm32_er).only(),
    both(VEX_Vfnmadd231sd_xmm_xmm_xmmm64, EVEX_Vfnmadd231sd_xmm_k1z_xmm_xmmm64_er).only(),
];
pub const FMIN: ByPrecision = [
    both(VEX_Vminps_xmm_xmm_xmmm128, EVEX_Vminps_xmm_k1z_xmm_xmmm128b32),
    both(VEX_Vminpd_xmm_xmm_xmmm128, EVEX_Vminpd_xmm_k1z_xmm_xmmm128b64),
];
pub const FMAX: ByPrecision = [
    both(VEX_Vmaxps_xmm_xmm_xmmm128, EVEX_Vmaxps_xmm_k1z_xmm_xmmm128b32),
    both(VEX_Vmaxpd_xmm_xmm_xmmm128, EVEX_Vmaxpd_xmm_k1z_xmm_xmmm128b64),
];
pub const SQRT: ByPrecision = [
    both(VEX_Vsqrtps_xmm_xmmm128, EVEX_Vsqrtps_xmm_k1z_xmmm128b32),
    both(VEX_Vsqrtpd_xmm_xmmm128, EVEX_Vsqrtpd_xmm_k1z_xmmm128b64),
];
pub const ROUND: ByPrecision = [
    both(VEX_Vroundps_xmm_xmmm128_imm8, EVEX_Vrndscaleps_xmm_k1z_xmmm128b32_imm8),
    both(VEX_Vroundpd_xmm_xmmm128_imm8, EVEX_Vrndscalepd_xmm_k1z_xmmm128b64_imm8),
];

// Comparisons and masks.

pub const FCMP: ByPrecision = [
    both(VEX_Vcmpps_xmm_xmm_xmmm128_imm8, EVEX_Vcmpps_kr_k1_xmm_xmmm128b32_imm8),
    both(VEX_Vcmppd_xmm_xmm_xmmm128_imm8, EVEX_Vcmppd_kr_k1_xmm_xmmm128b64_imm8),
];
pub const FCMP_FLAGS: ByPrecision = [
    both(VEX_Vucomiss_xmm_xmmm32, EVEX_Vucomiss_xmm_xmmm32_sae).only(),
    both(VEX_Vucomisd_xmm_xmmm64, EVEX_Vucomisd_xmm_xmmm64_sae).only(),
];
pub const EQUAL: ByWidth = [
    vex(VEX_Vpcmpeqb_xmm_xmm_xmmm128),
    vex(VEX_Vpcmpeqw_xmm_xmm_xmmm128),
    vex(VEX_Vpcmpeqd_xmm_xmm_xmmm128),
    vex(VEX_Vpcmpeqq_xmm_xmm_xmmm128),
];
pub const GREATER: ByWidth = [
    vex(VEX_Vpcmpgtb_xmm_xmm_xmmm128),
    vex(VEX_Vpcmpgtw_xmm_xmm_xmmm128),
    vex(VEX_Vpcmpgtd_xmm_xmm_xmmm128),
    vex(VEX_Vpcmpgtq_xmm_xmm_xmmm128),
];
pub const CMP_SIGNED: ByWidth = [
    evex(EVEX_Vpcmpb_kr_k1_xmm_xmmm128_imm8),
    evex(EVEX_Vpcmpw_kr_k1_xmm_xmmm128_imm8),
    evex(EVEX_Vpcmpd_kr_k1_xmm_xmmm128b32_imm8),
    evex(EVEX_Vpcmpq_kr_k1_xmm_xmmm128b64_imm8),
];
pub const CMP_UNSIGNED: ByWidth = [
    evex(EVEX_Vpcmpub_kr_k1_xmm_xmmm128_imm8),
    evex(EVEX_Vpcmpuw_kr_k1_xmm_xmmm128_imm8),
    evex(EVEX_Vpcmpud_kr_k1_xmm_xmmm128b32_imm8),
    evex(EVEX_Vpcmpuq_kr_k1_xmm_xmmm128b64_imm8),
];
pub const BLEND: ByWidth = [
    both(VEX_Vpblendvb_xmm_xmm_xmmm128_xmm, EVEX_Vpblendmb_xmm_k1z_xmm_xmmm128),
    both(VEX_Vpblendvb_xmm_xmm_xmmm128_xmm, EVEX_Vpblendmw_xmm_k1z_xmm_xmmm128),
    both(VEX_Vblendvps_xmm_xmm_xmmm128_xmm, EVEX_Vpblendmd_xmm_k1z_xmm_xmmm128b32),
    both(VEX_Vblendvpd_xmm_xmm_xmmm128_xmm, EVEX_Vpblendmq_xmm_k1z_xmm_xmmm128b64),
];
pub const BLEND_DWORDS: Opcode = vex(VEX_Vpblendd_xmm_xmm_xmmm128_imm8);
pub const MASK_TO_LANES: ByWidth =
    [evex(EVEX_Vpmovm2b_xmm_kr), evex(EVEX_Vpmovm2w_xmm_kr), evex(EVEX_Vpmovm2d_xmm_kr), evex(EVEX_Vpmovm2q_xmm_kr)];
pub const LANES_TO_MASK: ByWidth =
    [evex(EVEX_Vpmovb2m_kr_xmm), evex(EVEX_Vpmovw2m_kr_xmm), evex(EVEX_Vpmovd2m_kr_xmm), evex(EVEX_Vpmovq2m_kr_xmm)];

// Conversions.

pub const SIGN_EXTEND: ByWidths = [
    both(VEX_Vpmovsxbw_xmm_xmmm64, EVEX_Vpmovsxbw_xmm_k1z_xmmm64),
    both(VEX_Vpmovsxbd_xmm_xmmm32, EVEX_Vpmovsxbd_xmm_k1z_xmmm32),
    both(VEX_Vpmovsxbq_xmm_xmmm16, EVEX_Vpmovsxbq_xmm_k1z_xmmm16),
    both(VEX_Vpmovsxwd_xmm_xmmm64, EVEX_Vpmovsxwd_xmm_k1z_xmmm64),
    both(VEX_Vpmovsxwq_xmm_xmmm32, EVEX_Vpmovsxwq_xmm_k1z_xmmm32),
    both(VEX_Vpmovsxdq_xmm_xmmm64, EVEX_Vpmovsxdq_xmm_k1z_xmmm64),
];
pub const ZERO_EXTEND: ByWidths = [
    both(VEX_Vpmovzxbw_xmm_xmmm64, EVEX_Vpmovzxbw_xmm_k1z_xmmm64),
    both(VEX_Vpmovzxbd_xmm_xmmm32, EVEX_Vpmovzxbd_xmm_k1z_xmmm32),
    both(VEX_Vpmovzxbq_xmm_xmmm16, EVEX_Vpmovzxbq_xmm_k1z_xmmm16),
    both(VEX_Vpmovzxwd_xmm_xmmm64, EVEX_Vpmovzxwd_xmm_k1z_xmmm64),
    both(VEX_Vpmovzxwq_xmm_xmmm32, EVEX_Vpmovzxwq_xmm_k1z_xmmm32),
    both(VEX_Vpmovzxdq_xmm_xmmm64, EVEX_Vpmovzxdq_xmm_k1z_xmmm64),
];
pub const NARROW: ByWidths = [
    evex(EVEX_Vpmovwb_xmmm64_k1z_xmm),
    evex(EVEX_Vpmovdb_xmmm32_k1z_xmm),
    evex(EVEX_Vpmovqb_xmmm16_k1z_xmm),
    evex(EVEX_Vpmovdw_xmmm64_k1z_xmm),
    evex(EVEX_Vpmovqw_xmmm32_k1z_xmm),
    evex(EVEX_Vpmovqd_xmmm64_k1z_xmm),
];
pub const PROMOTE: Opcode = both(VEX_Vcvtps2pd_xmm_xmmm64, EVEX_Vcvtps2pd_xmm_k1z_xmmm64b32);
pub const DEMOTE: Opcode = both(VEX_Vcvtpd2ps_xmm_xmmm128, EVEX_Vcvtpd2ps_xmm_k1z_xmmm128b64);
pub const FROM_HALF: Opcode = both(VEX_Vcvtph2ps_xmm_xmmm64, EVEX_Vcvtph2ps_xmm_k1z_xmmm64);
pub const TO_HALF: Opcode = both(VEX_Vcvtps2ph_xmmm64_xmm_imm8, EVEX_Vcvtps2ph_xmmm64_k1z_xmm_imm8);
pub const SIGNED_TO_FLOAT: Conversions = [
    both(VEX_Vcvtdq2ps_xmm_xmmm128, EVEX_Vcvtdq2ps_xmm_k1z_xmmm128b32),
    both(VEX_Vcvtdq2pd_xmm_xmmm64, EVEX_Vcvtdq2pd_xmm_k1z_xmmm64b32),
    evex(EVEX_Vcvtqq2ps_xmm_k1z_xmmm128b64),
    evex(EVEX_Vcvtqq2pd_xmm_k1z_xmmm128b64),
];
pub const UNSIGNED_TO_FLOAT: Conversions = [
    evex(EVEX_Vcvtudq2ps_xmm_k1z_xmmm128b32),
    evex(EVEX_Vcvtudq2pd_xmm_k1z_xmmm64b32),
    evex(EVEX_Vcvtuqq2ps_xmm_k1z_xmmm128b64),
    evex(EVEX_Vcvtuqq2pd_xmm_k1z_xmmm128b64),
];
pub const FLOAT_TO_SIGNED: Conversions = [
    both(VEX_Vcvttps2dq_xmm_xmmm128, EVEX_Vcvttps2dq_xmm_k1z_xmmm128b32),
    both(VEX_Vcvttpd2dq_xmm_xmmm128, EVEX_Vcvttpd2dq_xmm_k1z_xmmm128b64),
    evex(EVEX_Vcvttps2qq_xmm_k1z_xmmm64b32),
    evex(EVEX_Vcvttpd2qq_xmm_k1z_xmmm128b64),
];
pub const FLOAT_TO_UNSIGNED: Conversions = [
    evex(EVEX_Vcvttps2udq_xmm_k1z_xmmm128b32),
    evex(EVEX_Vcvttpd2udq_xmm_k1z_xmmm128b64),
    evex(EVEX_Vcvttps2uqq_xmm_k1z_xmmm64b32),
    evex(EVEX_Vcvttpd2uqq_xmm_k1z_xmmm128b64),
];
pub const SCALAR_TO_FLOAT: Conversions = [
    both(VEX_Vcvtsi2ss_xmm_xmm_rm32, EVEX_Vcvtsi2ss_xmm_xmm_rm32_er).only(),
    both(VEX_Vcvtsi2sd_xmm_xmm_rm32, EVEX_Vcvtsi2sd_xmm_xmm_rm32_er).only(),
    both(VEX_Vcvtsi2ss_xmm_xmm_rm64, EVEX_Vcvtsi2ss_xmm_xmm_rm64_er).only(),
    both(VEX_Vcvtsi2sd_xmm_xmm_rm64, EVEX_Vcvtsi2sd_xmm_xmm_rm64_er).only(),
];
pub const FLOAT_TO_SCALAR: Conversions = [
    both(VEX_Vcvttss2si_r32_xmmm32, EVEX_Vcvttss2si_r32_xmmm32_sae).only(),
    both(VEX_Vcvttsd2si_r32_xmmm64, EVEX_Vcvttsd2si_r32_xmmm64_sae).only(),
    both(VEX_Vcvttss2si_r64_xmmm32, EVEX_Vcvttss2si_r64_xmmm32_sae).only(),
    both(VEX_Vcvttsd2si_r64_xmmm64, EVEX_Vcvttsd2si_r64_xmmm64_sae).only(),
];

// Moves.

pub const LOAD: Opcode = both(VEX_Vmovups_xmm_xmmm128, EVEX_Vmovups_xmm_k1z_xmmm128);
pub const STORE: Opcode = both(VEX_Vmovups_xmmm128_xmm, EVEX_Vmovups_xmmm128_k1z_xmm);
pub const LOAD_MASKED: ByWidth = [
    evex(EVEX_Vmovdqu8_xmm_k1z_xmmm128),
    evex(EVEX_Vmovdqu16_xmm_k1z_xmmm128),
    both(VEX_Vpmaskmovd_xmm_xmm_m128, EVEX_Vmovdqu32_xmm_k1z_xmmm128),
    both(VEX_Vpmaskmovq_xmm_xmm_m128, EVEX_Vmovdqu64_xmm_k1z_xmmm128),
];
pub const STORE_MASKED: ByWidth = [
    evex(EVEX_Vmovdqu8_xmmm128_k1z_xmm),
    evex(EVEX_Vmovdqu16_xmmm128_k1z_xmm),
    both(VEX_Vpmaskmovd_m128_xmm_xmm, EVEX_Vmovdqu32_xmmm128_k1z_xmm),
    both(VEX_Vpmaskmovq_m128_xmm_xmm, EVEX_Vmovdqu64_xmmm128_k1z_xmm),
];
/// From an integer register or from memory, for 32 and for 64 bits.
pub const TO_LOW_LANE: [Opcode; 2] =
    [both(VEX_Vmovd_xmm_rm32, EVEX_Vmovd_xmm_rm32).only(), both(VEX_Vmovq_xmm_rm64, EVEX_Vmovq_xmm_rm64).only()];
pub const FROM_LOW_LANE: [Opcode; 2] =
    [both(VEX_Vmovd_rm32_xmm, EVEX_Vmovd_rm32_xmm).only(), both(VEX_Vmovq_rm64_xmm, EVEX_Vmovq_rm64_xmm).only()];
pub const BROADCAST: ByWidth = [
    both(VEX_Vpbroadcastb_xmm_xmmm8, EVEX_Vpbroadcastb_xmm_k1z_xmmm8),
    both(VEX_Vpbroadcastw_xmm_xmmm16, EVEX_Vpbroadcastw_xmm_k1z_xmmm16),
    both(VEX_Vpbroadcastd_xmm_xmmm32, EVEX_Vpbroadcastd_xmm_k1z_xmmm32),
    both(VEX_Vpbroadcastq_xmm_xmmm64, EVEX_Vpbroadcastq_xmm_k1z_xmmm64),
];
pub const BROADCAST_INTEGER: ByWidth = [
    evex(EVEX_Vpbroadcastb_xmm_k1z_r32),
    evex(EVEX_Vpbroadcastw_xmm_k1z_r32),
    evex(EVEX_Vpbroadcastd_xmm_k1z_r32),
    evex(EVEX_Vpbroadcastq_xmm_k1z_r64),
];
pub const INSERT: ByWidth = [
    both(VEX_Vpinsrb_xmm_xmm_r32m8_imm8, EVEX_Vpinsrb_xmm_xmm_r32m8_imm8).only(),
    both(VEX_Vpinsrw_xmm_xmm_r32m16_imm8, EVEX_Vpinsrw_xmm_xmm_r32m16_imm8).only(),
    both(VEX_Vpinsrd_xmm_xmm_rm32_imm8, EVEX_Vpinsrd_xmm_xmm_rm32_imm8).only(),
    both(VEX_Vpinsrq_xmm_xmm_rm64_imm8, EVEX_Vpinsrq_xmm_xmm_rm64_imm8).only(),
];
pub const EXTRACT: ByWidth = [
    both(VEX_Vpextrb_r32m8_xmm_imm8, EVEX_Vpextrb_r32m8_xmm_imm8).only(),
    both(VEX_Vpextrw_r32m16_xmm_imm8, EVEX_Vpextrw_r32m16_xmm_imm8).only(),
    both(VEX_Vpextrd_rm32_xmm_imm8, EVEX_Vpextrd_rm32_xmm_imm8).only(),
    both(VEX_Vpextrq_rm64_xmm_imm8, EVEX_Vpextrq_rm64_xmm_imm8).only(),
];
pub const INSERT_FLOAT: Opcode = both(VEX_Vinsertps_xmm_xmm_xmmm32_imm8, EVEX_Vinsertps_xmm_xmm_xmmm32_imm8).only();

// Shuffles.

pub const INSERT_128: Opcode =
    both(VEX_Vinsertf128_ymm_ymm_xmmm128_imm8, EVEX_Vinsertf32x4_ymm_k1z_ymm_xmmm128_imm8).starting_at(Ymm);
pub const INSERT_256: Opcode = evex(EVEX_Vinsertf64x4_zmm_k1z_zmm_ymmm256_imm8).starting_at(Zmm);
pub const EXTRACT_128: Opcode =
    both(VEX_Vextractf128_xmmm128_ymm_imm8, EVEX_Vextractf32x4_xmmm128_k1z_ymm_imm8).starting_at(Ymm);
pub const EXTRACT_256: Opcode = evex(EVEX_Vextractf64x4_ymmm256_k1z_zmm_imm8).starting_at(Zmm);
pub const SHUFFLE_128: Opcode =
    both(VEX_Vperm2f128_ymm_ymm_ymmm256_imm8, EVEX_Vshuff32x4_ymm_k1z_ymm_ymmm256b32_imm8).starting_at(Ymm);
pub const SHUFFLE_DWORDS: Opcode = both(VEX_Vshufps_xmm_xmm_xmmm128_imm8, EVEX_Vshufps_xmm_k1z_xmm_xmmm128b32_imm8);
pub const SHUFFLE_BYTES: Opcode = both(VEX_Vpshufb_xmm_xmm_xmmm128, EVEX_Vpshufb_xmm_k1z_xmm_xmmm128);
pub const UNPACK_LOW: Opcode = both(VEX_Vunpcklps_xmm_xmm_xmmm128, EVEX_Vunpcklps_xmm_k1z_xmm_xmmm128b32);
pub const UNPACK_HIGH: Opcode = both(VEX_Vunpckhps_xmm_xmm_xmmm128, EVEX_Vunpckhps_xmm_k1z_xmm_xmmm128b32);
pub const PERMUTE_DWORDS: Opcode =
    both(VEX_Vpermd_ymm_ymm_ymmm256, EVEX_Vpermd_ymm_k1z_ymm_ymmm256b32).starting_at(Ymm);
pub const PERMUTE_WORDS: Opcode = evex(EVEX_Vpermw_xmm_k1z_xmm_xmmm128);
pub const PERMUTE_TWO_DWORDS: Opcode = evex(EVEX_Vpermt2d_xmm_k1z_xmm_xmmm128b32);
pub const PERMUTE_TWO_WORDS: Opcode = evex(EVEX_Vpermt2w_xmm_k1z_xmm_xmmm128);
