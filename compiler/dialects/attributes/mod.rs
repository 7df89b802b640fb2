//! No attribute is dropped by default: a rule says that it is obeyed, harmless or refused.
//!
//! Without a rule, a property is refused, and so is an attribute with the prefix of a dialect that we
//! compile. Any other is some other tool's tag, which upstream's lowering ignores too.

mod data_layout;
mod discardable;
mod inherent;
mod machine;
#[cfg(test)]
mod tests;

use std::sync::{LazyLock, OnceLock};

use rustc_hash::FxHashMap;

pub(crate) use machine::fit_target;

use super::{TABLE, definition, is_compiled_dialect};
use crate::diagnostics::Result;
use crate::ir::{Attr, OpKind, OpRef};

/// What becomes of some attributes of some ops. Both are lists of words, and an op's name may end in `*`.
struct Rule {
    ops: &'static str,
    names: &'static str,
    treatment: Treatment,
}

#[derive(Clone, Copy)]
enum Treatment {
    /// Some stage reads it, and refuses any value that it cannot obey.
    Obeyed,
    /// A hint, a promise or a permission: a program that is right with it does the same without it.
    Harmless,
    /// Harmless with the values that the function accepts.
    Checked(CheckFn),
    Refused,
}

type CheckFn = fn(OpRef<'_>, &Attr) -> Result<()>;

const fn obeyed(ops: &'static str, names: &'static str) -> Rule {
    Rule { ops, names, treatment: Treatment::Obeyed }
}

const fn harmless(ops: &'static str, names: &'static str) -> Rule {
    Rule { ops, names, treatment: Treatment::Harmless }
}

const fn checked(ops: &'static str, names: &'static str, check: CheckFn) -> Rule {
    Rule { ops, names, treatment: Treatment::Checked(check) }
}

const fn refused(ops: &'static str, names: &'static str) -> Rule {
    Rule { ops, names, treatment: Treatment::Refused }
}

type Treatments = FxHashMap<&'static str, Treatment>;

pub(super) fn matches(pattern: &str, op: &str) -> bool {
    pattern.strip_suffix('*').map_or(pattern == op, |start| op.starts_with(start))
}

fn treatments<'r>(rules: impl IntoIterator<Item = &'r Rule>, op: &str) -> Treatments {
    let rules = rules.into_iter().filter(|rule| rule.ops.split_ascii_whitespace().any(|pattern| matches(pattern, op)));
    rules.flat_map(|rule| rule.names.split_ascii_whitespace().map(|name| (name, rule.treatment))).collect()
}

/// The rules of one kind of op.
struct Known {
    own: Treatments,
    of_arguments: Treatments,
}

/// Gathered on first use, since a file has few kinds of op.
fn known(kind: OpKind) -> &'static Known {
    static KNOWN: LazyLock<Vec<OnceLock<Known>>> =
        LazyLock::new(|| TABLE.rows.iter().map(|_| OnceLock::new()).collect());
    KNOWN[usize::from(kind.0)].get_or_init(|| {
        let op = definition(kind).name;
        Known {
            own: treatments(inherent::RULES.iter().chain(discardable::ON_OPS), op),
            of_arguments: treatments(discardable::ON_ARGUMENTS, op),
        }
    })
}

pub(super) fn is_property(kind: OpKind, name: &str) -> bool {
    known(kind).own.contains_key(name)
}

/// Checks the attributes of `op`, and those of its arguments and results.
pub(super) fn verify(op: OpRef<'_>) -> Result<()> {
    for (name, attr) in &op.data().attrs.0 {
        let known = known(op.kind());
        check(op, name, attr, &known.own, "")?;
        let holder = match &**name {
            "arg_attrs" => "an argument of ",
            "res_attrs" => "a result of ",
            _ => continue,
        };
        for list in attr.as_array().unwrap_or_default() {
            let Attr::Dictionary(list) = list else {
                return Err(op.invalid(format!("needs a list of dictionaries as its `{name}`")));
            };
            list.0.iter().try_for_each(|(name, attr)| check(op, name, attr, &known.of_arguments, holder))?;
        }
    }
    Ok(())
}

fn check(op: OpRef<'_>, name: &str, attr: &Attr, treatments: &Treatments, holder: &str) -> Result<()> {
    let is_ours = || name.split_once('.').is_some_and(|(prefix, _)| prefix == "dlti" || is_compiled_dialect(prefix));
    match treatments.get(name) {
        Some(Treatment::Obeyed | Treatment::Harmless) => Ok(()),
        Some(Treatment::Checked(check)) => check(op, attr),
        Some(Treatment::Refused) if attr.as_array().is_some_and(<[Attr]>::is_empty) => Ok(()),
        None if !is_ours() => Ok(()),
        Some(Treatment::Refused) | None => {
            Err(op.unsupported(format!("the attribute `{}` on {holder}`{}`", name.escape_debug(), op.name())))
        }
    }
}
