//! What must hold for any wikitext. The seeded tests and the fuzzer both check it.

use dumpmill_site::Site;
use dumpmill_wikitext::{Document, Options, PageInfo, Parser, Templates};

const PAGE: PageInfo<'static> = PageInfo { title: "Here", timestamp: "2020-01-02T03:04:05Z" };

/// What no option may change, but for the order.
#[derive(Debug, PartialEq)]
struct Content {
    words: Vec<String>,
    targets: Vec<String>,
    categories: Vec<String>,
}

fn sorted<'a>(items: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut items: Vec<String> = items.map(str::to_owned).collect();
    items.sort();
    items
}

fn content(document: &Document) -> Content {
    let texts = [document.text(), document.omitted_text()].into_iter();
    let words = texts.flat_map(|text| text.split(|character: char| !character.is_ascii_alphanumeric()));
    let other_targets = document.other_links().map(|link| link.target);
    Content {
        words: sorted(words.filter(|word| !word.is_empty())),
        targets: sorted(document.links().map(|link| link.target).chain(other_targets)),
        categories: sorted(document.categories()),
    }
}

fn check_shape(document: &Document, options: Options, source: &str) {
    let text = document.text();
    let is_stray_control = |character: char| character < ' ' && !matches!(character, '\n' | '\t');
    assert!(!text.contains(is_stray_control), "a mark is left: {source:?} gave {text:?}");
    if !options.markdown {
        let is_tidy = |line: &str| !line.is_empty() && line.trim_matches(' ') == line && !line.contains("  ");
        assert!(
            text.is_empty() || text.split('\n').all(is_tidy),
            "spare white space: {source:?} gave {text:?}"
        );
    }
    let mut previous_end = 0;
    for link in document.links() {
        assert!(previous_end <= link.start && link.start < link.end, "links overlap: {source:?}");
        assert_eq!(text.get(link.start..link.end), Some(link.anchor), "{source:?}");
        assert_eq!(link.anchor.trim_matches([' ', '\n']), link.anchor, "{source:?}");
        assert!(
            !options.markdown || (text[..link.start].ends_with('[') && text[link.end..].starts_with("](")),
            "{source:?} gave {text:?}"
        );
        previous_end = link.end;
    }
    previous_end = 0;
    for section in document.sections() {
        assert!(previous_end <= section.start && section.start < section.end, "sections overlap: {source:?}");
        let opening = if options.markdown { "#" } else { section.title };
        assert!(text[section.start..section.end].starts_with(opening), "{source:?} gave {text:?}");
        previous_end = section.end;
    }
    document.infobox().into_iter().flat_map(|infobox| infobox.fields()).for_each(|(name, value)| {
        assert!(!name.is_empty() && !value.is_empty() && !value.contains(is_stray_control), "{source:?}");
    });
}

/// Parses the source with several options, and panics if a promise is broken.
pub fn check(site: &Site, templates: &Templates, source: &str) {
    let parse = |options: Options| {
        let mut parser = Parser::new(site, templates, options);
        let document = parser.parse(source, PAGE);
        check_shape(document, options, source);
        (document.text().to_owned(), content(document))
    };
    let everything = Options { all_links: true, infobox: true, ..Options::default() };
    let (text, tidy) = parse(everything);
    assert_eq!(parse(Options::default()).0, text, "asking for more changed the text of {source:?}");
    assert_eq!(parse(Options { verbatim: true, ..everything }).1, tidy, "tidying changed {source:?}");
    parse(Options { markdown: true, ..everything });
}
