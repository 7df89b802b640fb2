//! Reads the lists of constructors and destructors, from the sections that the systems' loaders read.

use crate::lir::Symbol;
use crate::object::{Content, Symbols};

/// Addresses of functions, each list from the lowest priority to the highest.
pub(super) struct Hooks {
    pub constructors: Vec<usize>,
    /// They run from the last to the first.
    pub destructors: Vec<usize>,
}

impl Hooks {
    pub fn find(symbols: &Symbols<'_>, address: impl Fn(&Symbol) -> usize) -> Self {
        let listed_in = |sections: &[&str]| {
            let mut hooks = Vec::new();
            for entry in symbols.entries.values() {
                let (Content::Data(data), Some(section)) = (entry.content, &entry.attributes.section) else { continue };
                let Some(rest) = sections.iter().find_map(|name| section.strip_prefix(name)) else { continue };
                let priority = rest.trim_start_matches('.').parse().unwrap_or(u32::MAX);
                hooks.extend(data.pointers.iter().map(|pointer| (priority, address(&pointer.target))));
            }
            hooks.sort_by_key(|&(priority, _)| priority);
            hooks.into_iter().map(|(_, function)| function).collect()
        };
        Self {
            constructors: listed_in(&[".init_array", ".CRT$XCT", ".CRT$XCU", "__DATA,__mod_init_func"]),
            destructors: listed_in(&[".fini_array"]),
        }
    }
}
