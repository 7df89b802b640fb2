//! `tests/run/NAME.mlir` has a `@main`, which prints `NAME.out` both plain and optimised.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use crate::{Verdict, files, memrefc, output_of};

pub fn check(path: &Path) -> Verdict {
    check_as(path, path)
}

/// Runs `source`, which is the test at `path` or another spelling of it.
pub fn check_as(source: &Path, path: &Path) -> Verdict {
    let text = fs::read_to_string(path)?;
    ["-O0", "-O2"].into_iter().try_for_each(|level| {
        let printed = output_of(memrefc(&["run", level], &text).arg(source))?;
        compare(&printed, path, level)
    })
}

/// Buffer addresses, and spaces at the end of a line, do not count.
pub fn compare(printed: &str, path: &Path, who: &str) -> Verdict {
    let expected_path = path.with_extension("out");
    let expected =
        fs::read_to_string(&expected_path).map_err(|cause| format!("{}: {cause}", expected_path.display()))?;
    let [expected, printed] = [&expected, printed].map(|text| text.lines().map(without_address).collect::<Vec<_>>());
    let Some(at) = (0..expected.len().max(printed.len())).find(|&at| expected.get(at) != printed.get(at)) else {
        return Ok(());
    };
    let [expected, printed] =
        [&expected, &printed].map(|lines| lines.get(at).map_or("(no more lines)", String::as_str));
    Err(format!("{}:{}: {who} differs\nexpected: {expected}\n printed: {printed}", expected_path.display(), at + 1)
        .into())
}

fn without_address(line: &str) -> String {
    let Some((before, rest)) = line.split_once("base@ = ") else { return line.trim_end().into() };
    [before, rest.trim_start_matches(|letter| letter != ' ').trim_end()].concat()
}

pub fn covers_every_op() -> Verdict {
    let texts = files("run").map(fs::read_to_string).collect::<Result<Vec<_>, _>>()?;
    let code = texts.iter().flat_map(|text| text.lines()).map(|line| line.split("//").next().unwrap_or(line));
    let is_gap = |letter: char| !letter.is_alphanumeric() && !"_.%@#!".contains(letter);
    let words: HashSet<_> = code.flat_map(|line| line.split(is_gap)).collect();
    // These two dialects' ops may be written without their prefix.
    let is_used = |op: &&str| {
        words.contains(op)
            || ["func.", "builtin."]
                .iter()
                .any(|&dialect| op.strip_prefix(dialect).is_some_and(|short| words.contains(short)))
    };
    let ops = output_of(&mut memrefc(&["--list-ops"], ""))?;
    let unused: Vec<_> = ops.lines().filter(|op| !is_used(op)).collect();
    if unused.is_empty() { Ok(()) } else { Err(format!("no test in tests/run has {}", unused.join(", ")).into()) }
}
