//! Ops, regions and blocks.

use smallvec::SmallVec;

use super::{Argument, Draft, OpSyntax, Parser, Use};
use crate::diagnostics::{Fault, Place, Result, count};
use crate::ir::{Attr, Attrs, Block, BlockId, Builder, Op, OpId, Origin, Region, RegionId, Value, ValueId};

impl<'s> Parser<'s> {
    /// `%a, %b:2 = name ... loc(...)`. An op of a transform schedule gives nothing.
    pub(super) fn operation(&mut self) -> Result<Option<OpId>> {
        let start = self.place();
        let names = if self.sees_operand() { self.result_names()? } else { SmallVec::new() };
        let (place, generic) = (self.place(), self.next_byte() == b'"');
        let quoted;
        let name = match self.peek_word() {
            Some(word) => {
                self.advance(word.len());
                word
            }
            None if generic => {
                quoted = self.string()?;
                &quoted
            }
            None => return Err(self.expected("an op")),
        };
        if name.starts_with("transform.") {
            return self.skip_operation(generic).map(|()| None);
        }
        let mut draft = self.draft(name, place)?;
        draft.named_results = names.iter().fold(0, |sum, (_, size)| sum.saturating_add(*size));
        let parse = if generic { Self::generic_form } else { draft.syntax.parse };
        parse(self, &mut draft)?;
        self.skip_location()?;
        if !names.is_empty() && (draft.named_results != draft.results.len() || names.iter().any(|name| name.1 == 0)) {
            let (name, results) = (draft.syntax.name, count(draft.results.len(), "result"));
            return Err(Fault::invalid(start, format!("`{name}` has {results}, not {}", draft.named_results)));
        }
        self.create(draft, &names).map(Some)
    }

    /// `%a, %b:2 =`. Gives each name with the number of results that it stands for.
    fn result_names(&mut self) -> Result<SmallVec<[(Use<'s>, usize); 2]>> {
        let mut names = SmallVec::new();
        while names.is_empty() || self.eat(",") {
            names.push((self.operand()?, if self.eat(":") { self.integer()?.max(0) as usize } else { 1 }));
        }
        self.expect("=").map(|()| names)
    }

    /// An op with nothing in it yet.
    pub fn draft(&self, name: &str, place: Place) -> Result<Draft> {
        let syntax = self.syntax_of(name, place)?;
        Ok(Draft {
            syntax,
            place,
            old_name: name != syntax.name,
            named_results: 0,
            operands: SmallVec::new(),
            results: Vec::new(),
            attrs: Attrs::default(),
            regions: SmallVec::new(),
            successors: SmallVec::new(),
        })
    }

    pub fn syntax_of(&self, name: &str, place: Place) -> Result<OpSyntax> {
        (self.grammar.syntax_of)(name, place)
    }

    fn create(&mut self, draft: Draft, names: &[(Use<'s>, usize)]) -> Result<OpId> {
        let id = self.module.ops.next_key();
        let (mut results, origin) = (SmallVec::new(), Origin::Result(id));
        for &(name, size) in names {
            results.extend_from_slice(&self.define(name, &draft.results[results.len()..][..size], origin)?);
        }
        for ty in draft.results.into_iter().skip(results.len()) {
            results.push(self.module.values.push(Value { ty, origin }));
        }
        for &region in &draft.regions {
            self.module.regions[region].parent = Some(id);
        }
        let Draft { syntax: OpSyntax { kind, name, .. }, place, operands, attrs, regions, successors, .. } = draft;
        Ok(self.module.ops.push(Op {
            kind,
            name,
            place,
            parent: None,
            position: 0,
            operands,
            results,
            attrs,
            regions,
            successors,
        }))
    }

    /// `(operands)[successors] <{properties}> (regions) {attributes} : type`
    fn generic_form(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
        let operands = p.list("(", ")", Parser::operand)?;
        if p.sees("[") {
            draft.successors = p.list("[", "]", Parser::successor)?.into();
        }
        if p.sees("<") {
            p.properties(draft)?;
        }
        if p.sees("(") {
            p.list("(", ")", |p| p.region(draft, &[]))?;
        }
        p.attrs_and_functional_type(draft, &operands)
    }

    /// `<{...}>`. A property is part of the op's meaning, so one that a later MLIR has added cannot be ignored.
    fn properties(&mut self, draft: &mut Draft) -> Result<()> {
        self.between("<", ">", |p| p.attr_dict(draft))?;
        draft.attrs.0.iter().try_for_each(|(name, _)| draft.expect_property(name))
    }

    /// `<name = value, ...>`, as custom forms spell properties after MLIR 22, or else as the generic form does.
    pub fn bare_properties(&mut self, draft: &mut Draft) -> Result<()> {
        let property = |p: &mut Self| {
            let name = p.word_or_string()?;
            Ok((name.into(), if p.eat("=") { p.attr()? } else { Attr::Unit }))
        };
        let properties =
            self.between("<", ">", |p| if p.sees("{") { Ok(p.dictionary()?.0) } else { p.separated(property) })?;
        for (name, attr) in properties {
            draft.expect_property(&name)?;
            draft.attrs.set(name, attr);
        }
        Ok(())
    }

    /// What custom forms after MLIR 22 keep out of the dictionary: any of `name = value` and `name(value)`, and then
    /// bare properties.
    pub fn spelled_properties(&mut self, draft: &mut Draft) -> Result<()> {
        let OpSyntax { kind, is_property, .. } = draft.syntax;
        // The colon after a number is the op's.
        let value = |p: &mut Self| if p.sees_number() { p.integer().map(Attr::i64) } else { p.attr() };
        while let Some(name) = self.peek_word().filter(|name| is_property(kind, name)) {
            let name = name.to_string();
            self.word()?;
            let attr = if self.eat("=") { value(self)? } else { self.between("(", ")", value)? };
            draft.attrs.set(name, attr);
            self.eat(",");
        }
        if self.sees("<") { self.bare_properties(draft) } else { Ok(()) }
    }

    /// A custom form that we do not know ends with its region, or else with its line.
    fn skip_operation(&mut self, generic: bool) -> Result<()> {
        if generic {
            while !self.eat(":") {
                self.skip_group()?;
            }
            self.ty()?;
            return self.skip_location();
        }
        loop {
            if self.eat("attributes") {
                self.skip_group()?;
            }
            let body = self.sees("{");
            if !body && (self.sees("}") || self.rest().is_empty() || self.at_line_start() && !self.sees("->")) {
                return Ok(());
            }
            self.skip_group()?;
            if body {
                return self.skip_location();
            }
        }
    }

    pub fn skip_location(&mut self) -> Result<()> {
        if self.eat("loc") {
            if !self.sees("(") {
                return Err(self.expected("`(`"));
            }
            self.skip_group()?;
        }
        Ok(())
    }

    /// `{ blocks }`, added to the draft. With `arguments` the entry block has no label.
    pub fn region(&mut self, draft: &mut Draft, arguments: &[Argument<'s>]) -> Result<RegionId> {
        let region = self.empty_region(draft);
        let outer = draft.syntax.isolated.then(|| std::mem::take(&mut self.names));
        self.names.enter(region);
        self.nested(|p| p.between("{", "}", |p| p.blocks(region, arguments)))?;
        self.names.leave()?;
        if let Some(outer) = outer {
            std::mem::replace(&mut self.names, outer).expect_all_defined()?;
        }
        Ok(region)
    }

    /// A region that may leave out its `terminator`, if that has no operands.
    pub fn region_ending_in(
        &mut self,
        draft: &mut Draft,
        arguments: &[Argument<'s>],
        terminator: &'static str,
    ) -> Result<()> {
        let Some(block) = self.unterminated_region(draft, arguments)? else { return Ok(()) };
        self.terminate(block, terminator, &[], draft.place);
        Ok(())
    }

    /// A region that may leave out a `terminator` whose operands are the results of the op before it.
    pub fn region_yielding_results(&mut self, draft: &mut Draft, terminator: &'static str) -> Result<()> {
        let Some(block) = self.unterminated_region(draft, &[])? else { return Ok(()) };
        let last = self.module.blocks[block].ops.last();
        let results = last.map(|&op| self.module.ops[op].results.clone()).unwrap_or_default();
        self.terminate(block, terminator, &results, draft.place);
        Ok(())
    }

    fn terminate(&mut self, block: BlockId, name: &'static str, operands: &[ValueId], place: Place) {
        let terminator = self.builder(place).create(name, operands, []);
        self.module.append(block, terminator);
    }

    /// A region, and its last block if that lacks a terminator.
    fn unterminated_region(&mut self, draft: &mut Draft, arguments: &[Argument<'s>]) -> Result<Option<BlockId>> {
        let region = self.region(draft, arguments)?;
        let block = match self.module.regions[region].blocks.last() {
            Some(&block) => block,
            None => self.new_block(region),
        };
        let last = self.module.blocks[block].ops.last().map(|&op| self.module.ops[op].name);
        let ends = last.is_some_and(|name| self.syntax_of(name, draft.place).is_ok_and(|syntax| syntax.terminator));
        Ok(Some(block).filter(|_| !ends))
    }

    pub fn empty_region(&mut self, draft: &mut Draft) -> RegionId {
        let region = self.module.regions.push(Region::default());
        draft.regions.push(region);
        region
    }

    pub fn is_empty_region(&self, region: RegionId) -> bool {
        self.module.regions[region].blocks.is_empty()
    }

    /// For what the custom form only implies.
    pub fn builder(&mut self, place: Place) -> Builder<'_, 's> {
        Builder::new(&mut self.module, self.grammar.kind_of, place)
    }

    fn new_block(&mut self, parent: RegionId) -> BlockId {
        let block = Block { parent, number: 0, place: self.place(), arguments: Vec::new(), ops: Vec::new() };
        let id = self.module.blocks.push(block);
        self.start_block(id, self.place());
        id
    }

    fn start_block(&mut self, id: BlockId, place: Place) {
        let block = &mut self.module.blocks[id];
        let siblings = &mut self.module.regions[block.parent].blocks;
        (block.number, block.place) = (siblings.len() as u32, place);
        siblings.push(id);
    }

    fn blocks(&mut self, region: RegionId, arguments: &[Argument<'s>]) -> Result<()> {
        if !arguments.is_empty() && self.sees("^") {
            return Err(self.error("the op names this block's arguments, so the block takes no label"));
        }
        if !arguments.is_empty() || !(self.sees("^") || self.sees("}")) {
            let entry = self.new_block(region);
            self.block_contents(entry, arguments)?;
        }
        while self.sees("^") {
            let place = self.place();
            let block = self.label()?;
            self.start_block(block, place);
            let arguments = if self.sees("(") { self.list("(", ")", Self::argument)? } else { Vec::new() };
            self.expect(":")?;
            self.block_contents(block, &arguments)?;
        }
        Ok(())
    }

    /// `%name: type loc(...)`
    pub fn argument(&mut self) -> Result<Argument<'s>> {
        let argument = (self.operand()?, self.colon_type()?);
        self.skip_location()?;
        Ok(argument)
    }

    fn block_contents(&mut self, block: BlockId, arguments: &[Argument<'s>]) -> Result<()> {
        for (name, ty) in arguments {
            let ids = self.define(*name, std::slice::from_ref(ty), Origin::Argument(block))?;
            self.module.blocks[block].arguments.extend(ids);
        }
        while !matches!(self.next_byte(), b'^' | b'}') {
            if let Some(op) = self.operation()? {
                self.module.append(block, op);
            }
        }
        Ok(())
    }

    /// `@name`, stored as `sym_name`.
    pub fn defined_symbol(&mut self, draft: &mut Draft) -> Result<()> {
        draft.attrs.set("sym_name", Attr::string(&self.symbol_name()?));
        Ok(())
    }
}
