//! `tests/refuse/NAME.mlir` holds chunks between `// -----` lines. In each, one line ends in
//! `// error: TEXT`: the chunk must fail on that line, with a message that contains TEXT.

use std::fs;
use std::path::Path;

use crate::{Verdict, directives, memrefc};

pub fn check(path: &Path) -> Verdict {
    let text = fs::read_to_string(path)?;
    let (mut first_line, mut complaints) = (1, Vec::new());
    for chunk in text.lines().collect::<Vec<_>>().split(|line| line.trim() == "// -----") {
        if let Err(complaint) = check_chunk(chunk, first_line) {
            complaints.push(format!("{}:{first_line}: {}", path.display(), complaint.message().unwrap_or_default()));
        }
        first_line += chunk.len() + 1;
    }
    if complaints.is_empty() { Ok(()) } else { Err(complaints.join("\n").into()) }
}

fn check_chunk(lines: &[&str], first_line: usize) -> Verdict {
    let marked =
        (first_line..).zip(lines).filter_map(|(number, line)| Some((number, directives(line, "error").next()?)));
    let [(number, expected)] = marked.collect::<Vec<_>>()[..] else {
        return Err("a chunk needs exactly one `// error:`".into());
    };
    // Blank lines give the chunk the line numbers that it has in its file.
    let text = "\n".repeat(first_line - 1) + &lines.join("\n");
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("chunk.mlir"), &text)?;
    let output = memrefc(&["chunk.mlir"], &text).current_dir(&folder).output()?;
    let said = String::from_utf8_lossy(&output.stderr);
    let heading = said.lines().next().unwrap_or_default();
    let is_right = heading.starts_with(&format!("chunk.mlir:{number}:")) && heading.contains(expected);
    if output.status.code() != Some(1) || !is_right {
        return Err(format!("expected `{expected}` on line {number}, but got {}\n{said}", output.status).into());
    }
    Ok(())
}
