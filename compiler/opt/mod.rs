//! The optimiser. It knows no dialect, and of an instruction set only what `Target` tells.

mod analysis;
mod nests;
mod scalar;

use rayon::prelude::*;

use crate::diagnostics::Place;
use crate::lir::{Definition, Function, Kind, Program};
use crate::target::Target;

/// What was done to a loop nest, or why nothing was.
pub(crate) struct Remark {
    pub place: Place,
    pub text: String,
}

pub(crate) fn optimize(program: &mut Program, target: &Target, _source: &[u8]) -> Vec<Remark> {
    let functions: Vec<_> = program.functions().collect();
    let optimize = |(item, function): (_, &Function)| {
        let mut remarks = Vec::new();
        let has_loop = function.body.stmts.iter().any(|stmt| stmt.any(&mut |stmt| stmt.kind == Kind::For));
        has_loop.then(|| (item, nests::optimize(function, program, target, &mut remarks), remarks))
    };
    let optimized: Vec<_> = functions.into_par_iter().filter_map(optimize).collect();
    let mut all = Vec::new();
    for (item, function, remarks) in optimized {
        program.items[item].definition = Definition::Function(function);
        all.extend(remarks);
    }
    all
}
