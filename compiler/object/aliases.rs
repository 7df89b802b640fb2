//! Keeps an ELF object's references to its own exports from leading elsewhere.
//!
//! In a shared library, the loader gives an exported name to the first library that has it, so `step` would be
//! libc's. The object therefore refers to an export by a second name. That leaves one difficulty: a program may
//! give a library's symbol a new address, which the library must then use too.
//!
//! - A function's alias is local. A program that is not position-independent has an address of its own for the
//!   function, which matters only to those who compare the two.
//! - So is that of a constant in an object, since a copy of it has the same contents. But one whose address the
//!   object hands out has no alias.
//! - A program may get a copy of a global. So that alias is exported, under a name that no other module has. Linkers
//!   move it along with the global, as libc's `environ` needs, if one of the two is weak. Under `--gc-sections`, GNU
//!   ld does so only if the weak one is the one that the program names. That suits a finished library, but in an
//!   object a weak name would give way to other objects.
//!
//! So an object keeps to C's rules for addresses, except where an alias loses less than the name would.

use std::cell::LazyCell;
use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashSet, FxHasher};

use super::Purpose;
use super::symbols::{Alias, Content, Entry, Symbols};
use crate::lir::{Data, Linkage, Recipe, Visibility};

/// What glibc's libc and libm export, of the names that one might well choose again.
const LIBRARY_WORDS: &str = "abs accept access acct acos advance alarm asin atan basename bind brk carg cbrt ceil \
    clock clone close conj connect cos cosh daemon daylight dirname div dup erf erfc err error exit exp exp2 fabs ffs \
    finite flock floor fma fmax fmin fmod fork gamma glob hypot index j0 j1 jn kill labs lgamma link listen loc1 loc2 \
    locs log log10 log2 logb login mcount mount nan nice open pause pipe poll pow raise rand random read remainder \
    remove rename rewind rint round select send shutdown signal significand sin sinh sleep socket splice sqrt stat \
    step swab sync system tan tanh tee tgamma time times timezone trunc truncate ulimit umask uname wait warn y0 y1 yn";

impl Symbols<'_> {
    pub(super) fn add_aliases(&mut self, purpose: Purpose, source: &[u8]) {
        let is_library = purpose == Purpose::SharedLibrary;
        let library_words = LazyCell::new(|| LIBRARY_WORDS.split(' ').collect::<FxHashSet<_>>());
        let mut fingerprint = None;
        for id in self.entries.keys() {
            let Entry { name, linkage, visibility, attributes, content, is_referred_to, .. } = &self.entries[id];
            if !is_referred_to || *linkage != Linkage::Export || *visibility != Visibility::Default {
                continue;
            }
            let wants_own_address = is_library || library_words.contains(&**name);
            let is_code = matches!(content, Content::Code(_));
            let linkage = match content {
                Content::Code(_) => Linkage::Local,
                Content::Data(_) if is_library => Linkage::Export,
                Content::Data(_) if wants_own_address => Linkage::Weak,
                Content::Data(data) if data.constant && !attributes.is_handed_out => Linkage::Local,
                _ => continue,
            };
            let name = match linkage {
                Linkage::Local => format!(".L{name}$local"),
                _ => format!("{name}.{:016x}", fingerprint.get_or_insert_with(|| self.fingerprint(source))),
            };
            let entry = self.entries.push(Entry::new(name.into(), linkage, Content::Alias(id)));
            let is_only_for_calls = is_code && !wants_own_address;
            self.entries[id].alias = Some(Alias { entry, is_only_for_calls });
            if linkage == Linkage::Export {
                self.entries[id].linkage = Linkage::Weak;
            }
        }
    }

    /// It tells modules apart by what they compile to, since no path or time may enter the output.
    fn fingerprint(&self, source: &[u8]) -> u64 {
        let mut hasher = FxHasher::default();
        for entry in self.entries.values() {
            entry.name.hash(&mut hasher);
            match entry.content {
                Content::Code(code) => code.bytes.hash(&mut hasher),
                Content::Data(data) => hash_contents(data, source, &mut hasher),
                _ => {}
            }
        }
        hasher.finish()
    }
}

/// It runs no recipe, and takes no notice of where in the source the digits lie.
fn hash_contents(data: &Data, source: &[u8], hasher: &mut FxHasher) {
    data.bytes.hash(hasher);
    match &data.recipe {
        Recipe::Hex { digits, .. } => source[digits.clone()].hash(hasher),
        Recipe::Rearranged { source: inner, .. } => hash_contents(inner, source, hasher),
        Recipe::Bytes(bytes) => bytes.hash(hasher),
        recipe => recipe.hash(hasher),
    }
}
