//! Every structured op, as a row.
//!
//! In `"nhwfyxc: nHWc yxcf nhwf"` the letters before the colon are the loops, outermost first, and
//! each later word is the subscripts of one operand. A window `z`, `y`, `x` slides along `d`, `h`,
//! `w`, and the capital is their sum: `H` is `h * stride + y * dilation`. A dot is a scalar.

use super::body::Body::{self, *};
use super::body::Casts;
use super::maps::{self, Indexing};

pub(super) struct Row {
    pub name: &'static str,
    pub former_names: &'static [&'static str],
    pub form: Form,
    pub indexing: Indexing,
    pub body: Body,
    pub casts: Casts,
}

/// The custom forms that `syntax` reads.
#[derive(Clone, Copy)]
pub(super) enum Form {
    Named,
    Generic,
    Map,
    Reduce,
    Transpose,
    Broadcast,
    FillOrCopy,
}

pub(super) fn find(name: &str) -> Option<&'static Row> {
    ROWS.iter().find(|row| row.name == name)
}

#[rustfmt::skip]
pub(super) const ROWS: &[Row] = &[
    row("linalg.generic", Indexing::By(maps::generic), Written).in_form(Form::Generic),
    row("linalg.map", Indexing::By(maps::map), Written).in_form(Form::Map),
    row("linalg.reduce", Indexing::By(maps::reduce), Written).in_form(Form::Reduce),
    row("linalg.transpose", Indexing::By(maps::transpose), Copy).in_form(Form::Transpose)
        .casting(Casts::Never),
    row("linalg.broadcast", Indexing::By(maps::broadcast), Copy).in_form(Form::Broadcast)
        .casting(Casts::Never),
    row("linalg.fill", Indexing::By(maps::fill), Copy).in_form(Form::FillOrCopy),
    row("linalg.fill_rng_2d", Indexing::Letters("mn: . . . mn"), Random).casting(Casts::Never),
    row("linalg.copy", Indexing::By(maps::pointwise), Copy).in_form(Form::FillOrCopy)
        .casting(Casts::Chosen),

    row("linalg.elementwise", Indexing::By(maps::elementwise), Chosen("kind", "")).casting(Casts::Never),
    pointwise("linalg.abs", "abs"),
    pointwise("linalg.ceil", "ceil"),
    pointwise("linalg.erf", "erf"),
    pointwise("linalg.exp", "exp"),
    pointwise("linalg.floor", "floor"),
    pointwise("linalg.log", "log"),
    pointwise("linalg.negf", "negf"),
    pointwise("linalg.reciprocal", "reciprocal"),
    pointwise("linalg.round", "round"),
    pointwise("linalg.rsqrt", "rsqrt"),
    pointwise("linalg.sqrt", "sqrt"),
    pointwise("linalg.square", "square"),
    pointwise("linalg.tanh", "tanh"),
    pointwise("linalg.add", "add"),
    pointwise("linalg.sub", "sub"),
    pointwise("linalg.mul", "mul"),
    pointwise("linalg.div", "div"),
    pointwise("linalg.div_unsigned", "div_unsigned"),
    pointwise("linalg.max", "max_signed"),
    pointwise("linalg.min", "min_signed"),
    pointwise("linalg.powf", "powf"),
    pointwise("linalg.select", "select"),

    row("linalg.contract", Indexing::By(maps::contract), Product).casting(Casts::Chosen),
    row("linalg.scaled_contract", Indexing::By(maps::scaled_contract), ScaledProduct).casting(Casts::Chosen),
    matmul("linalg.matmul", "mnk: mk kn mn"),
    matmul("linalg.batch_matmul", "bmnk: bmk bkn bmn"),
    // It has a `cast`, which upstream takes no notice of.
    matmul("linalg.batch_reduce_matmul", "bmnk: bmk bkn mn").casting(Casts::Signed),
    product("linalg.dot", "k: k k ."),
    product("linalg.matvec", "mk: mk k m"),
    product("linalg.vecmat", "nk: k kn n"),
    product("linalg.batch_matvec", "bmk: bmk bk bm"),
    product("linalg.batch_vecmat", "bnk: bk bkn bn"),
    product("linalg.mmt4d", "mnkijl: mkil nkjl mnij"),
    product("linalg.batch_mmt4d", "bmnkijl: bmkil bnkjl bmnij"),
    quantized("linalg.quantized_matmul", "mnk: mk kn . . mn"),
    quantized("linalg.quantized_batch_matmul", "bmnk: bmk bkn . . bmn"),

    row("linalg.conv_1d", Indexing::UnitSteps("wx: W x w"), Product),
    row("linalg.conv_2d", Indexing::UnitSteps("hwyx: HW yx hw"), Product),
    row("linalg.conv_3d", Indexing::UnitSteps("dhwzyx: DHW zyx dhw"), Product),
    product("linalg.conv_1d_ncw_fcw", "nfwcx: ncW fcx nfw"),
    product("linalg.conv_1d_nwc_wcf", "nwfxc: nWc xcf nwf").formerly(&["linalg.conv_1d_input_nwc_filter_wcf"]),
    product("linalg.conv_2d_nchw_fchw", "nfhwcyx: ncHW fcyx nfhw").formerly(&["linalg.conv_2d_nchw"]),
    product("linalg.conv_2d_ngchw_fgchw", "ngfhwcyx: ngcHW fgcyx ngfhw"),
    product("linalg.conv_2d_ngchw_gfchw", "ngfhwcyx: ngcHW gfcyx ngfhw"),
    product("linalg.conv_2d_nhwc_fhwc", "nhwfyxc: nHWc fyxc nhwf"),
    product("linalg.conv_2d_nhwc_hwcf", "nhwfyxc: nHWc yxcf nhwf").formerly(&["linalg.conv_2d_input_nhwc_filter_hwcf"]),
    product("linalg.conv_2d_nhwgc_gfhwc", "nhwgfyxc: nHWgc gfyxc nhwgf"),
    product("linalg.conv_3d_ncdhw_fcdhw", "nfdhwczyx: ncDHW fczyx nfdhw"),
    product("linalg.conv_3d_ndhwc_dhwcf", "ndhwfzyxc: nDHWc zyxcf ndhwf")
        .formerly(&["linalg.conv_3d_input_ndhwc_filter_dhwcf"]),
    quantized("linalg.conv_2d_nchw_fchw_q", "nfhwcyx: ncHW fcyx . . nfhw"),
    quantized("linalg.conv_2d_ngchw_gfchw_q", "ngfhwcyx: ngcHW gfcyx . . ngfhw"),
    quantized("linalg.conv_2d_nhwc_fhwc_q", "nhwfyxc: nHWc fyxc . . nhwf"),
    quantized("linalg.conv_2d_nhwc_hwcf_q", "nhwfyxc: nHWc yxcf . . nhwf"),
    quantized("linalg.conv_2d_nhwgc_gfhwc_q", "nhwgfyxc: nHWgc gfyxc . . nhwgf"),
    quantized("linalg.conv_3d_ndhwc_dhwcf_q", "ndhwfzyxc: nDHWc zyxcf . . ndhwf"),

    product("linalg.depthwise_conv_1d_ncw_cw", "nwcx: ncW cx ncw"),
    product("linalg.depthwise_conv_1d_nwc_wc", "nwcx: nWc xc nwc").formerly(&["linalg.depthwise_conv1D_nw"]),
    product("linalg.depthwise_conv_1d_nwc_wcm", "nwcmx: nWc xcm nwcm"),
    product("linalg.depthwise_conv_2d_nchw_chw", "nhwcyx: ncHW cyx nchw"),
    product("linalg.depthwise_conv_2d_nhwc_hwc", "nhwcyx: nHWc yxc nhwc")
        .formerly(&["linalg.depthwise_conv_2d_input_nhwc_filter_hwc", "linalg.depthwise_conv2D_nhw"]),
    product("linalg.depthwise_conv_2d_nhwc_hwcm", "nhwcmyx: nHWc yxcm nhwcm")
        .formerly(&["linalg.depthwise_conv_2d_input_nhwc_filter_hwcf", "linalg.depthwise_conv2D_nhwc"]),
    product("linalg.depthwise_conv_3d_ncdhw_cdhw", "ndhwzyxc: ncDHW czyx ncdhw"),
    product("linalg.depthwise_conv_3d_ndhwc_dhwc", "ndhwzyxc: nDHWc zyxc ndhwc"),
    product("linalg.depthwise_conv_3d_ndhwc_dhwcm", "ndhwmzyxc: nDHWc zyxcm ndhwcm"),
    quantized("linalg.depthwise_conv_2d_nhwc_hwc_q", "nhwcyx: nHWc yxc . . nhwc")
        .formerly(&["linalg.depthwise_conv2D_nhw_q"]),
    quantized("linalg.depthwise_conv_2d_nhwc_hwcm_q", "nhwcmyx: nHWc yxcm . . nhwcm")
        .formerly(&["linalg.depthwise_conv2D_nhwc_q"]),

    pooling("linalg.pooling_ncw_max", NCW, "max_signed"),
    pooling("linalg.pooling_ncw_sum", NCW, "add"),
    pooling("linalg.pooling_nwc_max", NWC, "max_signed"),
    pooling("linalg.pooling_nwc_max_unsigned", NWC, "max_unsigned").casting(Casts::Unsigned),
    pooling("linalg.pooling_nwc_min", NWC, "min_signed"),
    pooling("linalg.pooling_nwc_min_unsigned", NWC, "min_unsigned").casting(Casts::Unsigned),
    pooling("linalg.pooling_nwc_sum", NWC, "add"),
    pooling("linalg.pooling_nchw_max", NCHW, "max_signed"),
    pooling("linalg.pooling_nchw_sum", NCHW, "add"),
    pooling("linalg.pooling_nhwc_max", NHWC, "max_signed"),
    pooling("linalg.pooling_nhwc_max_unsigned", NHWC, "max_unsigned").casting(Casts::Unsigned),
    pooling("linalg.pooling_nhwc_min", NHWC, "min_signed"),
    pooling("linalg.pooling_nhwc_min_unsigned", NHWC, "min_unsigned").casting(Casts::Unsigned),
    pooling("linalg.pooling_nhwc_sum", NHWC, "add"),
    pooling("linalg.pooling_ndhwc_max", NDHWC, "max_signed"),
    pooling("linalg.pooling_ndhwc_min", NDHWC, "min_signed"),
    pooling("linalg.pooling_ndhwc_sum", NDHWC, "add"),

    // MLIR 22 has none of these.
    row("linalg.elemwise_unary", Indexing::By(maps::pointwise), Chosen("fun", "exp")).casting(Casts::Chosen),
    row("linalg.elemwise_binary", Indexing::By(maps::pointwise), Chosen("fun", "add")).casting(Casts::Chosen),
    product("linalg.matmul_unsigned", "mnk: mk kn mn").casting(Casts::Unsigned),
    product("linalg.matmul_transpose_a", "mnk: km kn mn").casting(Casts::Chosen),
    product("linalg.matmul_transpose_b", "mnk: mk nk mn").casting(Casts::Chosen),
    product("linalg.batch_matmul_transpose_a", "bmnk: bkm bkn bmn"),
    product("linalg.batch_matmul_transpose_b", "bmnk: bmk bnk bmn"),
];

const NCW: &str = "ncwx: ncW x ncw";
const NWC: &str = "nwcx: nWc x nwc";
const NCHW: &str = "nchwyx: ncHW yx nchw";
const NHWC: &str = "nhwcyx: nHWc yx nhwc";
const NDHWC: &str = "ndhwczyx: nDHWc zyx ndhwc";

const fn row(name: &'static str, indexing: Indexing, body: Body) -> Row {
    Row { name, former_names: &[], form: Form::Named, indexing, body, casts: Casts::Signed }
}

const fn pointwise(name: &'static str, function: &'static str) -> Row {
    row(name, Indexing::By(maps::pointwise), Apply(function)).casting(Casts::Never)
}

const fn matmul(name: &'static str, letters: &'static str) -> Row {
    row(name, Indexing::Adjustable(letters), Product).casting(Casts::Chosen)
}

const fn product(name: &'static str, letters: &'static str) -> Row {
    row(name, Indexing::Letters(letters), Product)
}

const fn quantized(name: &'static str, letters: &'static str) -> Row {
    row(name, Indexing::Letters(letters), QuantizedProduct)
}

const fn pooling(name: &'static str, letters: &'static str, function: &'static str) -> Row {
    row(name, Indexing::Letters(letters), Pool(function))
}

impl Row {
    const fn formerly(self, former_names: &'static [&'static str]) -> Self {
        Self { former_names, ..self }
    }

    const fn in_form(self, form: Form) -> Self {
        Self { form, ..self }
    }

    const fn casting(self, casts: Casts) -> Self {
        Self { casts, ..self }
    }
}
