//! Ops whose operands and result have one type.

use super::{is_integer, is_truth, verify_types};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::families::{parse_uniform, verify_floats, verify_uniform};
use crate::dialects::llvm::integers::reverse;
use crate::dialects::math::{formulas, libm};
use crate::lir::{IntCond, Op};
use crate::lower::Lower::{self, Apply, Formula};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    integers::<2>("spirv.IAdd", Apply(Op::Add)),
    integers::<2>("spirv.ISub", Apply(Op::Sub)),
    integers::<2>("spirv.IMul", Apply(Op::Mul)),
    integers::<2>("spirv.SDiv", Apply(Op::DivS)),
    integers::<2>("spirv.UDiv", Apply(Op::DivU)),
    integers::<2>("spirv.SRem", Apply(Op::RemS)),
    integers::<2>("spirv.UMod", Apply(Op::RemU)),
    integers::<1>("spirv.SNegate", Formula(|b, x| b.neg(x[0]))),
    integers::<2>("spirv.BitwiseAnd", Apply(Op::And)),
    integers::<2>("spirv.BitwiseOr", Apply(Op::Or)),
    integers::<2>("spirv.BitwiseXor", Apply(Op::Xor)),
    integers::<1>("spirv.Not", Formula(|b, x| b.not(x[0]))),
    integers::<1>("spirv.BitCount", Apply(Op::CountOnes)),
    integers::<1>("spirv.BitReverse", Formula(|b, x| reverse(b, x[0], 1))),
    integers::<1>("spirv.GL.SAbs", Formula(|b, x| b.abs(x[0]))),
    integers::<2>("spirv.GL.SMax", Apply(Op::MaxS)),
    integers::<2>("spirv.GL.SMin", Apply(Op::MinS)),
    integers::<2>("spirv.GL.UMax", Apply(Op::MaxU)),
    integers::<2>("spirv.GL.UMin", Apply(Op::MinU)),
    floats::<2>("spirv.FAdd", Apply(Op::FAdd)),
    floats::<2>("spirv.FSub", Apply(Op::FSub)),
    floats::<2>("spirv.FMul", Apply(Op::FMul)),
    floats::<2>("spirv.FDiv", Apply(Op::FDiv)),
    floats::<2>("spirv.FRem", libm(&"fmod")),
    floats::<1>("spirv.FNegate", Apply(Op::FNeg)),
    floats::<1>("spirv.GL.FAbs", Apply(Op::FAbs)),
    floats::<1>("spirv.GL.Ceil", Apply(Op::Ceil)),
    floats::<1>("spirv.GL.Floor", Apply(Op::Floor)),
    floats::<1>("spirv.GL.Sqrt", Apply(Op::Sqrt)),
    floats::<1>("spirv.GL.InverseSqrt", Formula(|b, x| formulas::rsqrt(b, x[0]))),
    floats::<2>("spirv.GL.FMax", Formula(|b, x| b.extreme_number(Op::FMax, x[0], x[1]))),
    floats::<2>("spirv.GL.FMin", Formula(|b, x| b.extreme_number(Op::FMin, x[0], x[1]))),
    floats::<3>("spirv.GL.Fma", Apply(Op::Fma)),
    floats::<2>("spirv.GL.Pow", libm(&"pow")),
    floats::<1>("spirv.GL.Exp", libm(&"exp")),
    floats::<1>("spirv.GL.Log", libm(&"log")),
    floats::<1>("spirv.GL.Sin", libm(&"sin")),
    floats::<1>("spirv.GL.Cos", libm(&"cos")),
    floats::<1>("spirv.GL.Tan", libm(&"tan")),
    floats::<1>("spirv.GL.Tanh", libm(&"tanh")),
    truths::<2>("spirv.LogicalAnd", Apply(Op::And)),
    truths::<2>("spirv.LogicalOr", Apply(Op::Or)),
    truths::<2>("spirv.LogicalEqual", Apply(Op::Cmp(IntCond::Eq))),
    truths::<2>("spirv.LogicalNotEqual", Apply(Op::Xor)),
    truths::<1>("spirv.LogicalNot", Formula(|b, x| b.not(x[0]))),
];

const fn integers<const N: usize>(name: &'static str, lower: Lower) -> OpDef {
    OpDef::new(name, parse::<N>, |op| verify_types(op).and(verify_uniform::<N>(op, is_integer, "integers")), lower)
}

const fn floats<const N: usize>(name: &'static str, lower: Lower) -> OpDef {
    OpDef::new(name, parse::<N>, |op| verify_types(op).and(verify_floats::<N>(op)), lower)
}

const fn truths<const N: usize>(name: &'static str, lower: Lower) -> OpDef {
    OpDef::new(name, parse::<N>, |op| verify_types(op).and(verify_uniform::<N>(op, is_truth, "truths")), lower)
}

/// Some ops have their attributes after the type.
fn parse<const N: usize>(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    parse_uniform::<N>(p, draft)?;
    p.attr_dict(draft)
}
