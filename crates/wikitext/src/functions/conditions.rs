//! The functions that choose a branch, and expand that one alone.

use dumpmill_site::decode_entities;

use super::{Call, expression, trim_dropped};
use crate::expand::{Expander, Span};
use crate::marks;

impl Expander<'_> {
    pub(super) fn condition(&mut self, id: &str, call: Call<'_>, out: &mut String) {
        let value = trim_dropped(call.first);
        let either = |is_true: bool, first: usize| call.part(first + usize::from(!is_true));
        let branch = match id {
            "if" => either(!value.is_empty(), 0),
            "ifeq" => either(self.with_tested(call.part(0), call.frame, |other| are_equal(value, other)), 1),
            "ifexpr" => match expression::evaluate(value) {
                Ok(result) => either(result.is_some_and(|number| number != 0.0), 0),
                Err(expression::Invalid) => return out.push(marks::ERROR.into()),
            },
            "iferror" => {
                let has_error = value.as_bytes().contains(&marks::ERROR) || value.contains("class=\"error\"");
                if !has_error && call.parts.count() < 2 {
                    return out.push_str(value);
                }
                either(has_error, 0)
            }
            // Which pages exist is unknown here, and the branch for a missing page makes no dead link.
            "ifexist" => either(false, 0),
            "plural" => {
                let number = value.replace(self.site.locale().group_separator, "");
                let forms = call.parts.map(|part| part.split_once(b'='));
                let explicit = forms
                    .clone()
                    .find_map(|(case, form)| form.filter(|_| case.text().trim_ascii() == number));
                let general =
                    forms.filter(|form| form.1.is_none()).take(if are_equal(&number, "1") { 1 } else { 2 });
                explicit.or_else(|| Some(general.last()?.0)).unwrap_or(Span::EMPTY)
            }
            _ => self.matching_case(value, call),
        };
        self.write_trimmed(branch, call.frame, out);
    }

    fn matching_case<'c>(&mut self, value: &str, call: Call<'c>) -> Span<'c> {
        let (mut default, mut bare_last) = (Span::EMPTY, None);
        let (mut has_matched, mut default_follows) = (false, false);
        for part in call.parts {
            let (case, result) = part.split_once(b'=');
            self.with_tested(case, call.frame, |case| {
                has_matched |= are_equal(value, case);
                default_follows |= case.eq_ignore_ascii_case("#default");
            });
            if !self.spend(value.len()) {
                break;
            }
            bare_last = result.is_none().then_some(case);
            match result {
                Some(result) if has_matched => return result,
                Some(result) if default_follows => (default, default_follows) = (result, false),
                _ => {}
            }
        }
        bare_last.unwrap_or(default)
    }
}

/// Numbers are compared as numbers: `07` equals `7`.
fn are_equal(left: &str, right: &str) -> bool {
    let number = |text: &str| {
        Some(text).filter(|text| text.len() < 64)?.parse::<f64>().ok().filter(|number| number.is_finite())
    };
    let decoded = |text: &str| {
        let mut plain = String::new();
        decode_entities(text, |piece| plain.push_str(piece));
        plain
    };
    let has_entity = left.contains('&') || right.contains('&');
    left == right
        || (has_entity && decoded(left) == decoded(right))
        || number(left).is_some_and(|left| Some(left) == number(right))
}
