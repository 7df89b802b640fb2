//! Changes words and lines rather than bytes, so that many inputs stay valid and reach the later stages.

use std::sync::LazyLock;

use fastrand::Rng;
use regex::bytes::{Captures, Regex};

const NUMBERS: &str = "0 1 2 3 5 7 16 17 33 64 129 -1 -2 ? 1000 65536 2147483647 2147483648 4294967296 \
                       4611686018427387904 9223372036854775807 -9223372036854775807 -9223372036854775808";
const TYPES: &str = "i0 i1 i3 i8 i16 i24 i32 i33 i64 i65 i128 ui8 si32 index f16 bf16 f32 f64 complex<f32> \
                     complex<i8> vector<3xi1> vector<f32> vector<2x2xf16> memref<f32> !llvm.ptr";

/// Each group is a class of words that may stand for each other.
static WORD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)(-?\d+|\?)|([su]?i\d+|b?f\d+|index\b)|([%^@#]\w+)|x|([a-z_]+\.[\w.]+)|(\w+)").unwrap()
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let mut rng = Rng::with_seed(seed.into());
    let changed = match rng.u8(..10) {
        0..2 => None,
        2 => Some(change_line(&data[..size], &mut rng)),
        _ => change_word(&data[..size], &mut rng),
    };
    match changed.filter(|text| text.len() <= max_size) {
        Some(text) => {
            data[..text.len()].copy_from_slice(&text);
            text.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
});

fn change_line(text: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut lines: Vec<_> = text.split(|&byte| byte == b'\n').collect();
    let (one, other) = (rng.usize(..lines.len()), rng.usize(..lines.len()));
    match rng.u8(..3) {
        0 => _ = lines.remove(one),
        1 => lines.insert(one, lines[other]),
        _ => lines.swap(one, other),
    }
    lines.join(&b'\n')
}

/// Replaces a word in one place or in all, which keeps types in agreement.
fn change_word(text: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    let words: Vec<_> = WORD.captures_iter(text).collect();
    let class = rng.choice([1, 1, 1, 2, 2, 3, 4, 5])?;
    let alike: Vec<_> = words.iter().filter_map(|word| word.get(class)).collect();
    let old = rng.choice(&alike)?;
    let new = match class {
        1 | 2 if rng.u8(..4) > 0 => rng.choice(Vec::from_iter([NUMBERS, TYPES][class - 1].split(' ')))?.as_bytes(),
        _ => rng.choice(&alike)?.as_bytes(),
    };
    let everywhere = class <= 2 && rng.u8(..3) > 0;
    let replace = |word: &Captures| {
        let word = word.get_match();
        let is_chosen = word == *old || everywhere && word.as_bytes() == old.as_bytes();
        if is_chosen { new } else { word.as_bytes() }.to_vec()
    };
    Some(WORD.replace_all(text, replace).into_owned())
}
