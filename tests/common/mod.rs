//! The programs in `tests/`, and what they must print.

use std::fs;
use std::path::{Path, PathBuf};

use libtest_mimic::Failed;

pub type Verdict<T = ()> = Result<T, Failed>;

/// Tests start in the package's folder, so the paths are short.
pub fn files(folder: &str) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = walkdir::WalkDir::new(Path::new("tests").join(folder)).sort_by_file_name().into_iter();
    let paths = entries.map(|entry| entry.expect("the folder can be read").into_path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "mlir"))
}

/// What follows `// NAME:` on each line that has it.
pub fn directives<'t>(text: &'t str, name: &str) -> impl Iterator<Item = &'t str> + use<'t> {
    let mark = format!("// {name}:");
    text.lines().filter_map(move |line| Some(line.split_once(&mark)?.1.trim()))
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
