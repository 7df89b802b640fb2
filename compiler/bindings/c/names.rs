//! The names that a header cannot give to what it declares.

use crate::bindings::is_identifier;

/// Those of C and C++, and the words that their preprocessors and GNU C keep.
const KEYWORDS: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char16_t \
    char32_t char8_t class co_await co_return co_yield compl concept const const_cast consteval constexpr constinit \
    continue contract_assert decltype default defined delete do double dynamic_cast else enum explicit export extern \
    false float for friend goto if inline int linux long main mutable namespace new noexcept not not_eq nullptr \
    operator or or_eq private protected public register reinterpret_cast requires restrict return short signed sizeof \
    static static_assert static_cast std struct switch template this thread_local throw true try typedef typeid \
    typename typeof typeof_unqual union unix unsigned using virtual void volatile wchar_t while xor xor_eq";

/// What `<stdint.h>` brings along on macOS or Windows.
const FROM_STDINT: &str = "errno errno_t localeinfo_struct max_align_t nullptr_t offsetof pthreadlocinfo \
    pthreadmbcinfo ptrdiff_t register_t rsize_t size_t ssize_t syscall_arg_t threadlocinfo time_t unreachable \
    user_addr_t user_long_t user_off_t user_size_t user_ssize_t user_time_t user_ulong_t va_list wctype_t wint_t \
    LC_ID LPLC_ID _errno _get_errno _invalid_parameter _locale_t _locale_tstruct _set_errno";

pub(super) fn may_name_global(name: &str) -> bool {
    let is_listed = KEYWORDS.split(' ').chain(FROM_STDINT.split(' ')).any(|word| word == name);
    is_identifier(name)
        && !is_listed
        && ![is_reserved, is_built_in, is_integer_type, is_descriptor].iter().any(|test| test(name))
}

/// Whether it may be that of a compiler's intrinsic.
pub(super) fn is_built_in(name: &str) -> bool {
    name.starts_with("__builtin_") || name.starts_with("_mm_") || name == "_aligned_free"
}

/// As `NULL` and `INT8_MAX` are. Only the preprocessor can tell.
pub(super) fn may_be_macro(name: &str) -> bool {
    name.starts_with(|first: char| first == '_' || first.is_ascii_uppercase())
}

/// C leaves these to the compiler and its library.
fn is_reserved(name: &str) -> bool {
    name.strip_prefix('_').is_some_and(|rest| rest.starts_with(|next: char| next == '_' || next.is_ascii_uppercase()))
}

fn is_integer_type(name: &str) -> bool {
    let rest = ["int", "uint", "u_int"].iter().find_map(|prefix| name.strip_prefix(prefix));
    let width = rest.and_then(|rest| rest.strip_suffix("_t"));
    let kind = width.map(|width| width.trim_end_matches(|letter: char| letter.is_ascii_digit()));
    matches!(kind, Some("" | "_least" | "_fast" | "max" | "ptr"))
}

/// Whether it is, or begins like, a type that this header or another of ours may define.
fn is_descriptor(name: &str) -> bool {
    let Some(rest) = ["memref_", "memref32_"].iter().find_map(|prefix| name.strip_prefix(prefix)) else { return false };
    let after_rank = rest.trim_start_matches(|letter: char| letter.is_ascii_digit());
    ["unranked", "c32", "c64", "ptr"].contains(&rest) || after_rank != rest && after_rank.starts_with("d_")
}
