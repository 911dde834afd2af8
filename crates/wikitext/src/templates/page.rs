//! Reads the source of a page in the Template namespace.

use dumpmill_site::{Site, ns};

use crate::expand::{Kind, Scanner, Span, closing_tag_end};
use crate::marks::without_controls;

/// What a template's source says about the pages that use it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TemplateFacts {
    /// Whether it holds the disambiguation magic word outside `noinclude`.
    pub marks_disambiguation: bool,
    /// The templates that it includes or redirects to, named as by
    /// [`Document::template_names`](crate::Document::template_names), each once.
    pub includes: Vec<String>,
}

/// Reads a template's source for signs that it makes disambiguation pages.
pub fn template_facts(site: &Site, wikitext: &str) -> TemplateFacts {
    if let Some(target) = site.redirect_target(wikitext) {
        let includes = (target.namespace == ns::TEMPLATE).then_some(target.name).into_iter().collect();
        return TemplateFacts { marks_disambiguation: false, includes };
    }
    let body = included_part(wikitext);
    let mut nodes = Vec::new();
    Scanner::default().scan(&body, &mut nodes);
    let (mut includes, mut outside_tags, mut copied) = (Vec::new(), String::new(), 0);
    for (index, node) in nodes.iter().enumerate() {
        let (start, end) = (node.start as usize, node.end as usize);
        if matches!(node.kind, Kind::Tag(_)) {
            outside_tags.push_str(&body[copied..start]);
            copied = end;
        } else if node.kind == Kind::Template {
            let nodes = &nodes[index + 1..][..node.descendants as usize];
            let name = Span { source: &body, nodes, start: start + 2, end: end - 2 }.split_once(b'|').0;
            let title = name.nodes.is_empty().then(|| site.parse_title(name.text().trim_ascii())).flatten();
            includes.extend(
                title
                    .filter(|title| matches!(title.namespace, ns::MAIN | ns::TEMPLATE))
                    .map(|title| title.name),
            );
        }
    }
    outside_tags.push_str(&body[copied..]);
    includes.retain(|name| !name.is_empty());
    includes.sort_unstable();
    includes.dedup();
    let marks_disambiguation = outside_tags.match_indices("__").any(|(at, _)| {
        crate::render::switch_at(site, &outside_tags[at..]).is_some_and(|(id, _)| id == "disambiguation")
    });
    TemplateFacts { marks_disambiguation, includes }
}

/// What other pages get when they include the source: no comments, no `noinclude`, only `onlyinclude`.
pub fn included_part(wikitext: &str) -> String {
    let source = without_controls(wikitext);
    let chosen =
        source.split("<onlyinclude>").skip(1).map(|part| part.split("</onlyinclude>").next().unwrap_or(part));
    let source = if source.contains("<onlyinclude>") && source.contains("</onlyinclude>") {
        chosen.collect::<String>().into()
    } else {
        source
    };
    let mut body = String::new();
    let mut rest = source.trim_ascii_end();
    while let Some(at) = rest.find('<') {
        body.push_str(&rest[..at]);
        rest = &rest[at..];
        let begins = |tag: &str| rest.get(..tag.len()).is_some_and(|start| start.eq_ignore_ascii_case(tag));
        let bare_tags = ["<includeonly>", "</includeonly>", "<noinclude/>", "<noinclude />"];
        let length = if begins("<!--") {
            rest.find("-->").map_or(rest.len(), |end| end + 3)
        } else if begins("<noinclude>") {
            closing_tag_end(rest.as_bytes(), 0, b"noinclude").unwrap_or(rest.len())
        } else if let Some(tag) = bare_tags.into_iter().find(|tag| begins(tag)) {
            tag.len()
        } else {
            body.push('<');
            1
        };
        rest = &rest[length..];
    }
    body + rest
}

/// Whether a body is short running text. Boxes, tables and Lua would only add noise to an article.
pub fn is_simple(body: &str) -> bool {
    const LONGEST: usize = 8 << 10;
    const SIGNS_OF_BOXES: [&str; 8] = ["#invoke:", "{|", "{{{!}}", "<table", "<tr", "<td", "<div", "\n|-"];
    let has_box_sign = || {
        let lower = body.to_ascii_lowercase();
        SIGNS_OF_BOXES.iter().any(|sign| {
            // `{{{|safesubst:}}}` is a parameter, not a table.
            lower.match_indices(sign).any(|(at, _)| *sign != "{|" || !lower[..at].ends_with('{'))
        })
    };
    body.len() <= LONGEST && !body.starts_with(['|', '!']) && !has_box_sign()
}
