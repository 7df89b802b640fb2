//! Files of chunks between `// -----` lines, each of which must end in a message about one marked line.

use std::fs;
use std::path::Path;
use std::process::ExitStatus;

use crate::{Verdict, directives, memrefc};

pub struct Chunk<'t> {
    text: String,
    line: usize,
    expected: &'t str,
}

/// `mark` names the directive that holds a part of the message.
pub fn check_each(path: &Path, mark: &str, check: fn(&Chunk<'_>) -> Verdict) -> Verdict {
    let text = fs::read_to_string(path)?;
    let (mut first_line, mut complaints) = (1, Vec::new());
    for lines in text.lines().collect::<Vec<_>>().split(|line| line.trim() == "// -----") {
        if let Err(complaint) = Chunk::new(lines, first_line, mark).and_then(|chunk| check(&chunk)) {
            complaints.push(format!("{}:{first_line}: {}", path.display(), complaint.message().unwrap_or_default()));
        }
        first_line += lines.len() + 1;
    }
    if complaints.is_empty() { Ok(()) } else { Err(complaints.join("\n").into()) }
}

impl<'t> Chunk<'t> {
    fn new(lines: &[&'t str], first_line: usize, mark: &str) -> Verdict<Self> {
        let marked =
            (first_line..).zip(lines).filter_map(|(number, line)| Some((number, directives(line, mark).next()?)));
        let [(line, expected)] = marked.collect::<Vec<_>>()[..] else {
            return Err(format!("a chunk needs exactly one `// {mark}:`").into());
        };
        // Blank lines give the chunk the line numbers that it has in its file.
        Ok(Self { text: "\n".repeat(first_line - 1) + &lines.join("\n"), line, expected })
    }

    pub fn expect_message(&self, arguments: &[&str], is_right_end: fn(ExitStatus) -> bool) -> Verdict {
        let (Self { text, line, expected }, folder) = (self, tempfile::tempdir()?);
        fs::write(folder.path().join("chunk.mlir"), text)?;
        let output = memrefc(arguments, text).arg("chunk.mlir").current_dir(&folder).output()?;
        let said = String::from_utf8_lossy(&output.stderr);
        let heading = said.lines().next().unwrap_or_default();
        let is_right = heading.starts_with(&format!("chunk.mlir:{line}:")) && heading.contains(expected);
        if !is_right_end(output.status) || !is_right {
            return Err(format!("expected `{expected}` on line {line}, but got {}\n{said}", output.status).into());
        }
        Ok(())
    }
}
