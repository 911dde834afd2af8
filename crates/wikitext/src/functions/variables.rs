//! Variables such as `{{PAGENAME}}`. The revision's time stands for the present, so output is reproducible.

use std::mem;

use dumpmill_site::{Site, ns};

use crate::expand::Expander;
use crate::marks::{self, Style};

impl Expander<'_> {
    /// False if there is no variable of that name.
    pub(crate) fn variable(&mut self, name: &str, out: &mut String) -> bool {
        let id = match name {
            "!" | "=" => name,
            // English variables are in capitals, which spares most templates the look-up.
            _ if name.as_bytes().get(1).is_some_and(u8::is_ascii_lowercase) && self.templates.is_english => {
                return false;
            }
            _ => self.site.words().find(name).unwrap_or_default(),
        };
        let date_format = match id.trim_start_matches("current").trim_start_matches("local") {
            "year" | "revisionyear" => "Y",
            "month" => "m",
            "month1" => "n",
            "monthname" => "F",
            "monthnamegen" => "xg",
            "monthabbrev" => "M",
            "day" => "j",
            "day2" => "d",
            "dayname" => "l",
            _ => "",
        };
        match (id, self.today) {
            ("", _) => return false,
            ("!", _) => out.push('|'),
            ("=", _) => out.push('='),
            ("sitename", _) => out.push_str(self.site.name()),
            ("contentlanguage", _) => out.push_str(self.site.language()),
            _ if date_format.is_empty() => {
                let title = mem::take(&mut self.title);
                let is_known = self.title_variable(id, &title, out);
                self.title = title;
                return is_known;
            }
            (_, Some(today)) => today.write(date_format, self.site.locale(), out),
            (_, None) => out.push(marks::TEMPLATE.into()),
        }
        true
    }

    /// False if `id` is no variable about a title.
    pub(super) fn title_variable(&mut self, id: &str, title: &str, out: &mut String) -> bool {
        let namespace = self.site.namespace_of(title);
        let has_prefix = namespace != ns::MAIN;
        let (prefix, name) = title.split_once(':').filter(|_| has_prefix).unwrap_or(("", title));
        // Articles have no subpages.
        let (base, leaf) = name.rsplit_once('/').filter(|_| has_prefix).unwrap_or((name, name));
        let value = match id {
            "pagename" => name,
            "fullpagename" => title,
            "basepagename" => base,
            "subpagename" => leaf,
            "rootpagename" => name.split_once('/').filter(|_| has_prefix).map_or(name, |parts| parts.0),
            "namespace" => prefix,
            "talkpagename" => {
                &format!("{}:{name}", self.site.namespace_name(namespace | 1).unwrap_or_default())
            }
            "namespacenumber" => &namespace.to_string(),
            "pagenamee" => {
                Site::write_url_part(name, out);
                return true;
            }
            _ => return false,
        };
        if value.starts_with(['*', '#', ';']) || value.contains("''") {
            self.found.literals.add(Style::Plain, out, |literal| literal.push_str(value));
        } else {
            out.push_str(value);
        }
        true
    }
}
