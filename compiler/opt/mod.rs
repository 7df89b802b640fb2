//! The optimiser.

use crate::diagnostics::Place;
use crate::lir::Program;
use crate::target::Target;

/// What was done to a loop nest, or why nothing was.
pub(crate) struct Remark {
    pub place: Place,
    pub text: String,
}

pub(crate) fn optimize(_program: &mut Program, _target: &Target, _source: &[u8]) -> Vec<Remark> {
    Vec::new()
}
