//! Phrases that many custom forms share.

use std::sync::Arc;

use super::{Argument, Draft, Parser, Use};
use crate::diagnostics::{Fault, Result};
use crate::ir::{Attr, Attrs, DYNAMIC, FunctionType, Type};

impl<'s> Parser<'s> {
    /// `%a, %b`, or nothing. A comma that no value follows is left alone.
    pub fn operands(&mut self) -> Result<Vec<Use<'s>>> {
        let mut uses = Vec::new();
        while self.sees_operand() && (uses.is_empty() || self.text[self.previous_end - 1] == b',') {
            uses.push(self.operand()?);
            let comma = self.place();
            if self.eat(",") && !self.sees_operand() {
                self.rewind(comma);
            }
        }
        Ok(uses)
    }

    /// Exactly `N` values, with commas between them.
    pub fn fixed_operands<const N: usize>(&mut self) -> Result<[Use<'s>; N]> {
        let mut uses = [self.operand()?; N];
        for used in &mut uses[1..] {
            self.expect(",")?;
            *used = self.operand()?;
        }
        Ok(uses)
    }

    /// `[%i, %j]`
    pub fn indices(&mut self) -> Result<Vec<Use<'s>>> {
        self.list("[", "]", Self::operand)
    }

    /// `: type`
    pub fn colon_type(&mut self) -> Result<Type> {
        self.expect(":")?;
        self.ty()
    }

    /// `properties {attributes} : type`, with which most ops end.
    pub fn attrs_and_type(&mut self, draft: &mut Draft) -> Result<Type> {
        self.spelled_properties(draft)?;
        self.attr_dict(draft)?;
        self.colon_type()
    }

    /// `{attributes} : type LINK type`
    pub fn attrs_and_conversion(&mut self, draft: &mut Draft, link: &str) -> Result<(Type, Type)> {
        let from = self.attrs_and_type(draft)?;
        self.expect(link)?;
        Ok((from, self.ty()?))
    }

    /// `type, type`, at least one.
    pub fn types(&mut self) -> Result<Vec<Type>> {
        self.separated(Self::ty)
    }

    /// `-> type`, `-> (types)`, or nothing.
    pub fn arrow_types(&mut self) -> Result<Vec<Type>> {
        if self.eat("->") { self.result_types() } else { Ok(Vec::new()) }
    }

    /// `%a, %b : type, type`, or nothing, appended to the operands. Gives their types.
    pub fn typed_operands(&mut self, draft: &mut Draft) -> Result<Vec<Type>> {
        let uses = self.operands()?;
        if uses.is_empty() {
            return Ok(Vec::new());
        }
        self.expect(":")?;
        let types = self.types()?;
        self.push_typed_operands(draft, &uses, &types)?;
        Ok(types)
    }

    /// `{attributes} : (types) -> types`, the types of `uses` and of the results.
    pub fn attrs_and_functional_type(&mut self, draft: &mut Draft, uses: &[Use<'s>]) -> Result<()> {
        self.spelled_properties(draft)?;
        self.attr_dict(draft)?;
        self.expect(":")?;
        let ty = self.function_type()?;
        draft.results = ty.results;
        self.push_typed_operands(draft, uses, &ty.inputs)
    }

    /// `^block(%a : type)`, appended to the successors and the operands. Gives the number of operands.
    pub fn branch_target(&mut self, draft: &mut Draft) -> Result<usize> {
        draft.successors.push(self.successor()?);
        if self.sees("(") { Ok(self.between("(", ")", |p| p.typed_operands(draft))?.len()) } else { Ok(0) }
    }

    /// `[4, %n]`. Stores the integers as attribute `name`, and gives the values.
    pub fn mixed_list(&mut self, draft: &mut Draft, name: &'static str, brackets: [&str; 2]) -> Result<Vec<Use<'s>>> {
        let mut uses = Vec::new();
        let entries = self.list(brackets[0], brackets[1], |p| {
            if p.sees_operand() { p.operand().map(|used| uses.push(used)).map(|()| DYNAMIC) } else { p.integer() }
        })?;
        draft.attrs.set(name, Attr::ints(entries));
        Ok(uses)
    }

    /// `[1, 2]`
    pub fn integers(&mut self) -> Result<Vec<i64>> {
        self.list("[", "]", Self::integer)
    }

    /// `(%inner = %outer, ...)`: the names of block arguments, and the values that they start from.
    pub fn assignments(&mut self) -> Result<(Vec<Use<'s>>, Vec<Use<'s>>)> {
        let assignment = |p: &mut Self| {
            let name = p.operand()?;
            p.skip_location()?;
            p.expect("=")?;
            Ok((name, p.operand()?))
        };
        Ok(self.list("(", ")", assignment)?.into_iter().unzip())
    }

    /// `keyword<a, b>`, if it comes next, stored as `name = #dialect<a,b>`. Each flag is one of `known`.
    pub fn flags(&mut self, draft: &mut Draft, keyword: &str, name: &'static str, known: &[&str]) -> Result<()> {
        if self.eat(keyword) {
            let flags = self.list("<", ">", |p| p.case(known))?;
            draft.attrs.set(name, Attr::dialect(keyword, &flags.join(",")));
        }
        Ok(())
    }

    /// One of `cases`, bare or in quotes.
    pub fn case<'c>(&mut self, cases: &[&'c str]) -> Result<&'c str> {
        let place = self.place();
        let found = self.word_or_string().ok().and_then(|word| cases.iter().find(|&&case| case == word));
        found.copied().ok_or_else(|| {
            self.rewind(place);
            self.expected(format!("one of {}", cases.join(", ")))
        })
    }

    /// `(%a: type {attrs}, ...) -> (type {attrs})`, as functions spell it.
    ///
    /// Stores `function_type`, `arg_attrs` and `res_attrs`, and gives the arguments if they are named.
    pub fn signature(&mut self, draft: &mut Draft) -> Result<Vec<Argument<'s>>> {
        let (mut arguments, mut variadic) = (Vec::new(), false);
        let with_attrs = |p: &mut Self, ty: Type| {
            let attrs = if p.sees("{") { p.dictionary()? } else { Attrs::default() };
            p.skip_location()?;
            Ok((ty, Attr::Dictionary(Arc::new(attrs))))
        };
        let inputs = self.list("(", ")", |p| {
            if variadic {
                return Err(p.error("`...` comes last"));
            }
            variadic = p.eat("...");
            if variadic {
                return Ok(None);
            }
            let ty = if p.sees_operand() {
                let (name, ty) = (p.operand()?, p.colon_type()?);
                arguments.push((name, ty.clone()));
                ty
            } else {
                p.ty()?
            };
            with_attrs(p, ty).map(Some)
        })?;
        let (inputs, input_attrs): (Vec<_>, Vec<_>) = inputs.into_iter().flatten().unzip();
        if !arguments.is_empty() && arguments.len() != inputs.len() {
            return Err(self.error("name all the arguments, or none"));
        }
        let (results, result_attrs): (Vec<_>, Vec<_>) = match self.eat("->") {
            true if self.sees("(") => {
                self.list("(", ")", |p| p.ty().and_then(|ty| with_attrs(p, ty)))?.into_iter().unzip()
            }
            true => (vec![self.ty()?], Vec::new()),
            false => Default::default(),
        };
        let ty = Type::Function(Arc::new(FunctionType { inputs, results, variadic }));
        draft.attrs.set("function_type", Attr::Type(ty));
        draft.attrs.set("arg_attrs", Attr::Array(input_attrs.into()));
        draft.attrs.set("res_attrs", Attr::Array(result_attrs.into()));
        Ok(arguments)
    }

    /// `attributes {...} { body }`, both optional, with which a function ends.
    pub fn function_body(&mut self, draft: &mut Draft, arguments: &[Argument<'s>]) -> Result<()> {
        self.keyword_attr_dict(draft)?;
        if !self.sees("{") {
            self.empty_region(draft);
            return Ok(());
        }
        let region = self.region(draft, arguments)?;
        if self.module.regions[region].blocks.is_empty() {
            return Err(Fault::invalid(draft.place, "a function's body cannot be empty"));
        }
        Ok(())
    }
}
