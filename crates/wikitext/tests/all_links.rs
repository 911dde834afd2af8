//! What only the datapack asks for: links outside the text, omitted text and disambiguation pages.

use dumpmill_site::Site;
use dumpmill_wikitext::{Document, Options, PageInfo, Parser, TemplateFacts, Templates, template_facts};

fn parsed<T>(title: &str, source: &str, read: impl FnOnce(&Document) -> T) -> T {
    let site = Site::for_language("en");
    let templates = Templates::for_site(&site);
    let mut parser = Parser::new(&site, &templates, Options { all_links: true, ..Options::default() });
    read(parser.parse(source, PageInfo { title, timestamp: "" }))
}

#[test]
fn each_link_outside_the_text_is_found_once() {
    let cases = [
        ("x<ref>[[a|b]]s {{cite|title=[[c]]}}</ref>", "A=bs C=c"),
        ("{{Box|k=[[a]]|{{Inner|[[b|''c'']]}}}}", "A=a B=c"),
        ("{{quote|[[shown]]|unused=[[a]]}}", "A=a"),
        ("{{nihongo|[[shown]]|x}} {{#if:[[tested]]|[[shown]]|[[skipped]]}}", ""),
        ("{|\n| [[a|b]] || [[c]]\n|}<table><td>[[d]]</table>", "A=b C=c D=d"),
        ("[[File:a.jpg|thumb|link=b|see [[c]]s]]", "B= C=cs"),
        ("<gallery caption=\"[[a]]\">\nb.jpg|[[c]]\n</gallery>", "A=a C=c"),
        ("[[a| ]] <span style=\"display:none\">[[b]]</span>", "A= B=b"),
        ("{{Box|[[Here]] [[de:a]] <nowiki>[[b]]</nowiki> <!-- [[c]] -->}}", ""),
        ("{{Box|[[a|b}}{{Box|c]]}}", ""),
    ];
    for (source, expected) in cases {
        let mut links: Vec<_> = parsed("Here", source, |document| {
            document.other_links().map(|link| format!("{}={}", link.target, link.anchor)).collect()
        });
        links.sort();
        assert_eq!(links.join(" "), expected, "{source}");
    }
}

#[test]
fn appendices_and_empty_headings_move_to_the_omitted_text() {
    parsed("Here", "Lead.\n== Empty ==\n== See also ==\n* [[mill]]s", |document| {
        assert_eq!((document.text(), document.omitted_text()), ("Lead.", "Empty\nSee also\nmills"));
        let links: Vec<_> =
            document.other_links().map(|link| (link.target, link.anchor, link.in_omitted_text)).collect();
        assert_eq!(links, [("Mill", "mills", true)]);
    });
}

#[test]
fn disambiguation_pages_are_known_by_word_template_or_title() {
    for source in ["__DISAMBIG__", "{{dab|geo}}", "{{Place name disambiguation}}", "{{Begriffsklärung}}"] {
        assert!(parsed("Here", source, Document::is_disambiguation), "{source}");
    }
    for source in ["{{Italic disambiguation}}", "{{Disambiguation needed}}", "<nowiki>__DISAMBIG__</nowiki>"]
    {
        assert!(!parsed("Here", source, Document::is_disambiguation), "{source}");
    }
    assert!(parsed("Mill (disambiguation)", "", Document::is_disambiguation));
}

#[test]
fn a_template_page_tells_what_it_passes_on() {
    let site = Site::for_language("en");
    let facts = |marks_disambiguation, includes: &[&str]| TemplateFacts {
        marks_disambiguation,
        includes: includes.iter().map(|name| name.to_string()).collect(),
    };
    assert_eq!(
        template_facts(&site, "{{dm_box|{{#if:{{{1}}}|{{Template:b}}}}}}__DISAMBIG__"),
        facts(true, &["B", "Dm box"])
    );
    assert_eq!(template_facts(&site, "x<noinclude>__DISAMBIG__{{doc}}</noinclude>"), facts(false, &[]));
    assert_eq!(template_facts(&site, "#REDIRECT [[template:dab]]"), facts(false, &["Dab"]));
}
