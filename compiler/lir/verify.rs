//! Checks that a function is well formed. Debug builds, and so all tests, run it after every stage.

use cranelift_entity::EntitySet;

use super::{Block, Exit, Expr, Function, Kind, Op, Scalar, Stmt, Type, Value, ValueTable};

type Verdict = Result<(), String>;

impl Function {
    pub fn verify(&self) -> Verdict {
        Verifier { values: &self.values, visible: EntitySet::new(), defined: Vec::new() }.block(&self.body)
    }
}

struct Verifier<'f> {
    values: &'f ValueTable,
    visible: EntitySet<Value>,
    defined: Vec<Value>,
}

impl Verifier<'_> {
    fn block(&mut self, block: &Block) -> Verdict {
        self.define(&block.params)?;
        for stmt in &block.stmts {
            let mut operands = Vec::new();
            stmt.each_operand(self.values, |operand| operands.push(operand));
            self.expect_visible(&operands)?;
            let outer = self.defined.len();
            for (number, inner) in stmt.blocks.iter().enumerate() {
                self.block(inner)?;
                if !matches!(stmt.kind, Kind::Graph(_)) || number + 1 == stmt.blocks.len() {
                    self.defined.drain(outer..).for_each(|value| _ = self.visible.remove(value));
                }
            }
            self.define(&stmt.results)?;
            if !self.is_well_typed(stmt) {
                let (results, types) = (&stmt.results, operands.iter().map(|&value| self.values.ty(value).to_string()));
                let expr =
                    results.first().map(|&result| (self.values.ty(result).to_string(), self.values.expr(result)));
                return Err(format!(
                    "the statement for {results:?} {expr:?} is mistyped: {:?}",
                    types.collect::<Vec<_>>()
                ));
            }
        }
        self.expect_visible(&block.yields)
    }

    fn define(&mut self, values: &[Value]) -> Verdict {
        self.defined.extend(values);
        values
            .iter()
            .find(|&&value| !self.visible.insert(value))
            .map_or(Ok(()), |value| Err(format!("{value} is defined twice")))
    }

    fn expect_visible(&self, values: &[Value]) -> Verdict {
        let hidden = values.iter().find(|&&value| !self.visible.contains(value) && !self.values.is_constant(value));
        hidden.map_or(Ok(()), |value| Err(format!("{value} is used where it is not defined")))
    }

    fn same(&self, a: &[Value], b: &[Value]) -> bool {
        a.iter().map(|&value| self.values.ty(value)).eq(b.iter().map(|&value| self.values.ty(value)))
    }

    fn is_well_typed(&self, stmt: &Stmt) -> bool {
        let Stmt { args, results, blocks, .. } = stmt;
        let is = |value: Value, ty| self.values.ty(value) == ty;
        let access = stmt.kind.access().is_none_or(|access| access.values().all(|value| is(value, Type::I64)));
        access
            && match &stmt.kind {
                Kind::Let => {
                    self.values.expr(results[0]).is_some_and(|expr| self.fits(expr, self.values.ty(results[0])))
                }
                Kind::For => {
                    let carried = [&args[3..], &blocks[0].params[1..], &blocks[0].yields];
                    args[..3].iter().all(|&bound| is(bound, Type::I64))
                        && carried.iter().all(|list| self.same(list, results))
                }
                Kind::If { .. } => is(args[0], Type::BOOL) && blocks.iter().all(|arm| self.same(&arm.yields, results)),
                Kind::While => {
                    is(blocks[0].yields[0], Type::BOOL)
                        && [args, &blocks[1].yields].iter().all(|list| self.same(list, &blocks[0].params))
                        && [&blocks[0].yields[1..], &blocks[1].params].iter().all(|list| self.same(list, results))
                }
                Kind::Graph(exits) => blocks.iter().zip(exits).all(|(from, exit)| match *exit {
                    Exit::Jump(to) => self.same(&from.yields, &blocks[to].params),
                    Exit::Branch(yes, no) => {
                        self.same(&from.yields[1..], &[&blocks[yes].params[..], &blocks[no].params].concat())
                    }
                    Exit::Leave => self.same(&from.yields, results),
                    Exit::Unreachable => true,
                }),
                Kind::Call(callee, signature) => args.len() == signature.params.len() + usize::from(callee.is_none()),
                Kind::MaskedLoad(_) | Kind::MaskedStore(_) => {
                    is(args[args.len() - 1], self.values.ty(stmt.accessed()).with_scalar(Scalar::BOOL))
                }
                Kind::Check(_) => is(args[0], Type::BOOL),
                _ => true,
            }
    }

    fn fits(&self, expr: &Expr, ty: Type) -> bool {
        let of = |value| self.values.ty(value);
        let has_lane = |&(value, lane): &super::Lane| of(value).scalar == ty.scalar && lane < of(value).lanes;
        let (op, args) = match expr {
            Expr::Const(_) | Expr::Address(_) => return !ty.is_vector(),
            Expr::Splat(scalar) => return of(*scalar) == ty.scalar.into(),
            Expr::Extract(vector, lane) => return has_lane(&(*vector, *lane)),
            Expr::Lanes(lanes) => return lanes.len() == ty.lanes() && lanes.iter().all(has_lane),
            Expr::Apply(op, args, _) => (*op, args),
        };
        let first = of(args[0]);
        match op {
            Op::Select => {
                (first == Type::BOOL || first.lanes == ty.lanes) && args[1..].iter().all(|&arm| of(arm) == ty)
            }
            Op::Cmp(_) | Op::FCmp(_) => first == of(args[1]) && first.scalar.is_float() == matches!(op, Op::FCmp(_)),
            Op::AnyLane => ty.scalar == Scalar::BOOL,
            Op::Widen { .. } | Op::Pack | Op::PromoteLow | Op::DemoteLow | Op::TruncateLow | Op::Reinterpret => {
                first.bytes() == ty.bytes()
            }
            Op::Bitcast => first.as_int() == ty.as_int(),
            Op::FromHalf | Op::ToHalf => first.lanes == ty.lanes,
            _ if op.is_conversion() => first.lanes == ty.lanes,
            // After `legalize` a vector shifts by one scalar.
            _ if op.is_shift() => first == ty,
            _ => args.iter().all(|&arg| of(arg) == ty),
        }
    }
}
