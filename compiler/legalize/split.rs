//! Cuts each vector into registers, or into scalars where no register has its lanes.
//!
//! The last register of a vector may have spare lanes, which hold anything. An `i1` vector is a
//! mask with the lane width of whatever made it, and of `Target::register_for` between blocks.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use crate::lir::{
    Block, Builder, Expr, Frame, Function, Kind, Lane, Op, Piece, Scalar, Stmt, Type, Value, ValueTable, Values,
};
use crate::target::Target;

pub(super) fn split(function: &Function, target: &Target) -> Function {
    let b = Builder::new(Default::default());
    let mut pass =
        Splitter { target, old: &function.values, results: &function.signature.results, b, parts: SecondaryMap::new() };
    let (body, signature) = (&function.body, pass.signature(&function.signature));
    let params: Values = signature.params.iter().map(|piece| pass.b.param(0, piece.ty.container())).collect();
    pass.receive(&body.params, &function.signature.params, &params);
    pass.statements(body);
    let results = pass.send(&body.yields, &function.signature.results);
    pass.b.finish(signature, &results)
}

pub(super) struct Splitter<'f> {
    pub target: &'f Target,
    pub old: &'f ValueTable,
    results: &'f [Piece],
    pub b: Builder,
    /// The registers of each old value, all of one type.
    pub parts: SecondaryMap<Value, Values>,
}

impl Splitter<'_> {
    fn statements(&mut self, block: &Block) {
        for stmt in &block.stmts {
            self.b.place = stmt.place;
            self.statement(stmt);
        }
    }

    fn statement(&mut self, stmt: &Stmt) {
        let kind = stmt.kind.with_access(|access| access.map(|value| self.get(value)[0]));
        match kind {
            Kind::Let => self.parts[stmt.results[0]] = self.expression(stmt.results[0]),
            Kind::Load(from) => self.parts[stmt.results[0]] = self.load(self.old.ty(stmt.results[0]), &from),
            Kind::Store(to) => self.store(stmt.args[0], &to),
            Kind::Call(callee, signature) => self.call(stmt, callee, &signature),
            Kind::Return => {
                let results = self.send(&stmt.args, self.results);
                self.b.push(Kind::Return, &results, [], Vec::new());
            }
            _ => {
                let args = self.flatten(&stmt.args);
                let frame = match kind {
                    Kind::For | Kind::While => Frame::Loop,
                    Kind::If { rare: false } => Frame::Branch,
                    _ => Frame::Closed,
                };
                let blocks = stmt.blocks.iter().map(|block| self.block(frame, block)).collect();
                self.b.place = stmt.place;
                let results = self.b.push(kind, &args, self.register_types(&stmt.results), blocks);
                self.distribute(&stmt.results, &results);
            }
        }
    }

    fn block(&mut self, frame: Frame, block: &Block) -> Block {
        let params = self.b.open(frame, self.register_types(&block.params));
        self.distribute(&block.params, &params);
        self.statements(block);
        let yields = self.flatten(&block.yields);
        self.b.close(&yields)
    }

    fn register_types(&self, old: &[Value]) -> Vec<Type> {
        let registers = |ty| std::iter::repeat_n(self.target.register_for(ty), self.target.registers_for(ty));
        old.iter().flat_map(|&value| registers(self.old.ty(value))).collect()
    }

    fn flatten(&mut self, old: &[Value]) -> Values {
        old.iter().flat_map(|&value| self.get_as(value, self.target.register_for(self.old.ty(value)))).collect()
    }

    fn distribute(&mut self, old: &[Value], new: &[Value]) {
        let mut new = new.iter().copied();
        for &value in old {
            self.parts[value] = new.by_ref().take(self.target.registers_for(self.old.ty(value))).collect();
        }
    }

    pub fn get(&mut self, old: Value) -> Values {
        if self.parts[old].is_empty() {
            self.parts[old] = self.expression(old);
        }
        self.parts[old].clone()
    }

    /// As `get`, but a mask comes in registers of type `register`.
    pub fn get_as(&mut self, old: Value, register: Type) -> Values {
        let ty = self.old.ty(old);
        if ty.scalar != Scalar::BOOL || !register.is_vector() {
            return self.get(old);
        }
        match self.old.expr(old) {
            Some(Expr::Splat(scalar)) => self.splat(*scalar, ty, register),
            Some(Expr::Lanes(lanes)) if self.old.is_constant(old) => self.pick(lanes, register),
            _ => {
                let parts = self.get(old);
                self.resize_mask(parts, ty.lanes(), register.scalar)
            }
        }
    }

    /// The type of the registers that `old` is in.
    pub fn register_of(&mut self, old: Value) -> Type {
        let first = self.parts[old].first().copied().unwrap_or_else(|| self.get(old)[0]);
        self.b.ty(first)
    }

    fn expression(&mut self, old: Value) -> Values {
        let ty = self.old.ty(old);
        let one = |value| Values::from_slice(&[value]);
        match self.old.expr(old).expect("a value is defined before it is used") {
            Expr::Const(bits) => one(self.b.constant(ty, *bits)),
            Expr::Address(symbol) => one(self.b.address(symbol.clone())),
            Expr::Apply(op, args, relax) => {
                self.b.relax = *relax;
                self.operation(*op, ty, args)
            }
            Expr::Splat(scalar) => self.splat(*scalar, ty, self.target.register_for(ty)),
            Expr::Extract(vector, lane) => one(self.scalar((*vector, *lane))),
            Expr::Lanes(lanes) => {
                let source = lanes.iter().find(|lane| self.old.ty(lane.0).is_vector());
                let register = source.map_or(self.target.register_for(ty), |lane| self.register_of(lane.0));
                self.pick(lanes, register)
            }
        }
    }

    /// One lane of an old value.
    pub fn scalar(&mut self, (old, lane): Lane) -> Value {
        let (lanes, lane) = (self.register_of(old).lanes(), usize::from(lane));
        let scalar = self.b.extract(self.parts[old][lane / lanes], lane % lanes);
        self.b.convert(Op::Narrow, scalar, self.old.ty(old).scalar)
    }

    /// `scalar` as a lane of `register`, which changes only an `i1`.
    fn as_lane(&mut self, scalar: Value, register: Type) -> Value {
        self.b.convert(Op::SignExtend, scalar, register.scalar)
    }

    fn splat(&mut self, old: Value, ty: Type, register: Type) -> Values {
        let scalar = self.get(old)[0];
        let lane = self.as_lane(scalar, register);
        Values::from_elem(self.b.splat(lane, register.lanes()), ty.lanes().div_ceil(register.lanes()))
    }

    fn pick(&mut self, lanes: &[Lane], register: Type) -> Values {
        let mut sources = FxHashMap::default();
        let find = |&(old, lane): &Lane| {
            let parts = sources.entry(old).or_insert_with(|| match self.old.ty(old).is_vector() {
                true => self.get_as(old, register),
                false => self.get(old).into_iter().map(|scalar| self.as_lane(scalar, register)).collect(),
            });
            (parts[usize::from(lane) / register.lanes()], usize::from(lane) % register.lanes())
        };
        let picks: Vec<_> = lanes.iter().map(find).collect();
        self.fill(&picks, register)
    }

    /// The registers of a vector of type `ty`, from its new scalars.
    pub fn assemble(&mut self, ty: Type, scalars: &[Value]) -> Values {
        let register = self.target.register_for(ty);
        let picks: Vec<_> = scalars.iter().map(|&scalar| (self.as_lane(scalar, register), 0)).collect();
        self.fill(&picks, register)
    }

    /// Spare lanes get whatever costs least: they stay in place, or else repeat the others.
    fn fill(&mut self, picks: &[(Value, usize)], register: Type) -> Values {
        let fill_one = |picks: &[(Value, usize)]| {
            let (first, is_vector) = (picks[0].0, self.b.ty(picks[0].0).is_vector());
            let in_place = is_vector && picks.iter().copied().eq((0..picks.len()).map(|lane| (first, lane)));
            let spare = |lane: usize| if is_vector { picks[lane % picks.len()] } else { picks[0] };
            if in_place {
                first
            } else {
                self.b.pick((0..register.lanes()).map(|lane| picks.get(lane).copied().unwrap_or_else(|| spare(lane))))
            }
        };
        picks.chunks(register.lanes()).map(fill_one).collect()
    }
}
