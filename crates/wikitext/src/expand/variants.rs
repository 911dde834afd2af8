//! `-{ }-`, by which wikis with several scripts give a word in each, or keep it from being converted.

use memchr::memmem;

/// MediaWiki's own limit.
const DEEPEST: usize = 10;

/// Replaces each rule by the first form that it lists.
pub fn choose(text: &mut String) {
    if memmem::find(text.as_bytes(), b"-{").is_none() {
        return;
    }
    let mut out = String::with_capacity(text.len());
    let mut open = Vec::new();
    let mut copied = 0;
    for at in memchr::memchr2_iter(b'{', b'}', text.as_bytes()) {
        if at > copied && text.as_bytes()[at - 1..].starts_with(b"-{") && open.len() < DEEPEST {
            out.push_str(&text[copied..at - 1]);
            open.push(out.len());
            out.push_str("-{");
            copied = at + 1;
        } else if text.as_bytes()[at..].starts_with(b"}-")
            && let Some(start) = open.pop()
        {
            out.push_str(&text[copied..at]);
            let rule = out.split_off(start);
            out.push_str(shown(&rule[2..]));
            copied = at + 2;
        }
    }
    out.push_str(&text[copied..]);
    *text = out;
}

fn shown(rule: &str) -> &str {
    let is_flags =
        |flags: &str| flags.bytes().all(|byte| byte.is_ascii_alphabetic() || b"-; ".contains(&byte));
    let (flags, forms) = rule.split_once('|').filter(|(flags, _)| is_flags(flags)).unwrap_or(("", rule));
    let has_flag = |wanted: &[&str]| flags.split(';').any(|flag| wanted.contains(&flag.trim_ascii()));
    if has_flag(&["H", "T", "-"]) {
        return "";
    }
    let Some(first) = after_variant(forms).filter(|_| !has_flag(&["R"])) else { return forms };
    let is_next_form = |rest: &str| rest.trim_ascii_start().is_empty() || after_variant(rest).is_some();
    let end = first.match_indices(';').map(|(at, _)| at).find(|at| is_next_form(&first[at + 1..]));
    first[..end.unwrap_or(first.len())].trim_ascii()
}

/// What follows a variant's code and its colon, as in `zh-hans:`.
fn after_variant(form: &str) -> Option<&str> {
    let form = form.trim_ascii_start();
    let length = form.bytes().take(12).take_while(|byte| byte.is_ascii_alphabetic() || *byte == b'-').count();
    let (code, rest) = form.split_at(length);
    let is_variant =
        code == "zh" || code == "sr" || (code.contains('-') && dumpmill_site::Site::knows_language(code));
    rest.trim_ascii_start().strip_prefix(':').filter(|_| is_variant)
}
