//! `[b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f]`, which says what each dimension of the three tensors is.

use crate::diagnostics::Result;
use crate::dialects::stablehlo::checks::distinct;
use crate::dialects::stablehlo::fields::{Fields, items};
use crate::ir::{Attr, OpRef};
use crate::limits;

const NAME: &str = "dimension_numbers";

/// The dimensions of one tensor.
pub struct Layout {
    /// For the kernel, the output's features.
    pub batch: usize,
    /// For the kernel, the input's features.
    pub feature: usize,
    pub spatial: Vec<usize>,
}

/// The keys of the `raw` spelling, in the order of a layout's fields.
const KEYS: [[&str; 3]; 3] = [
    ["input_batch_dimension", "input_feature_dimension", "input_spatial_dimensions"],
    ["kernel_output_feature_dimension", "kernel_input_feature_dimension", "kernel_spatial_dimensions"],
    ["output_batch_dimension", "output_feature_dimension", "output_spatial_dimensions"],
];

/// Those of the input, the kernel and the output, which all have `rank`.
pub fn layouts(op: OpRef<'_>, rank: usize) -> Result<[Layout; 3]> {
    let text = op.typed_attr(NAME, "a `#stablehlo.conv`", Attr::as_case)?;
    let layout = |at: usize| {
        let dims = match text.strip_prefix("raw") {
            Some(raw) => {
                let ([batch, feature, spatial], fields) = (KEYS[at], Fields::in_text(op, NAME, raw, &KEYS.concat())?);
                Some([vec![fields.integer(batch)?, fields.integer(feature)?], fields.integers(spatial)?].concat())
            }
            None => text
                .split('[')
                .nth(1 + at)
                .and_then(|list| spelled(list, if at == 1 { ["o", "i"] } else { ["b", "f"] })),
        };
        let dims = dims.filter(|dims| dims.len() == rank);
        let dims =
            dims.ok_or_else(|| op.invalid(format!("needs `{NAME}` that name each of {rank} dimensions once")))?;
        let dims = distinct(op, NAME, &dims, rank)?;
        Ok(Layout { batch: dims[0], feature: dims[1], spatial: dims[2..].to_vec() })
    };
    Ok([layout(0)?, layout(1)?, layout(2)?])
}

/// The positions in `b, 0, 1, f]` of the two letters, and then of the numbers.
fn spelled(list: &str, letters: [&str; 2]) -> Option<Vec<i64>> {
    let names: Vec<_> = items(list.split_once(']')?.0).take(limits::RANK + 1).collect();
    let numbers = (0..names.len().checked_sub(2)?).map(|number| number.to_string());
    let position = |wanted: String| names.iter().position(|&name| name == wanted).map(|at| at as i64);
    letters.into_iter().map(String::from).chain(numbers).map(position).collect()
}
