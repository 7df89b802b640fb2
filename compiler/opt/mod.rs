//! The optimiser. It knows no dialect, and of an instruction set only what `Target` tells.

mod analysis;
mod buffers;
mod nests;
mod outline;
mod scalar;

use rayon::prelude::*;

pub(crate) use outline::outline;

use crate::diagnostics::{Place, Result, guard};
use crate::lir::{Definition, Function, ItemId, Kind, Program};
use crate::target::Target;

/// What was done to a loop nest, or why nothing was.
pub(crate) struct Remark {
    pub place: Place,
    pub text: String,
}

/// `source` is the text that constants' hex digits lie in.
pub(crate) fn optimize(program: &mut Program, target: &Target, source: &[u8], inlines: bool) -> Result<Vec<Remark>> {
    let (functions, recurses) = (Vec::from_iter(program.functions()), analysis::may_recurse(program));
    let optimize = |(item, function): (ItemId, _)| {
        guard(format_args!("optimizing `@{}`", program.items[item].name.escape_debug()), || {
            let (simple, mut remarks) = (scalar::simplify(function, program, inlines), Vec::new());
            Ok((item, optimize_function(simple, recurses[item], program, target, source, &mut remarks), remarks))
        })
    };
    let mut all = Vec::new();
    for outcome in functions.into_par_iter().map(optimize).collect::<Vec<_>>() {
        let (item, function, remarks) = outcome?;
        program.items[item].definition = Definition::Function(function);
        all.extend(remarks);
    }
    all.sort_by_key(|remark| remark.place.0);
    Ok(all)
}

fn optimize_function(
    mut function: Function,
    recurses: bool,
    program: &Program,
    target: &Target,
    source: &[u8],
    remarks: &mut Vec<Remark>,
) -> Function {
    let has = |function: &Function, test: fn(&Kind) -> bool| {
        function.body.stmts.iter().any(|stmt| stmt.any(&mut |stmt| test(&stmt.kind)))
    };
    let has_buffers =
        |function: &Function| has(function, |kind| matches!(kind, Kind::Alloc { .. } | Kind::Slot { .. }));
    if has_buffers(&function) {
        function = buffers::forward_contents(&function, program, target, source);
        buffers::drop_unread(&mut function, program);
    }
    if has(&function, |kind| *kind == Kind::For) {
        function = nests::optimize(&function, program, target, remarks);
    }
    function = scalar::finish(&function, target).unwrap_or(function);
    if has_buffers(&function) {
        buffers::drop_unread(&mut function, program);
        function = buffers::plan_memory(&function, recurses, program).unwrap_or(function);
    }
    function
}
