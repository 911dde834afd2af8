//! Feeds the parser any text, as a page and as a template's definition. docs/wikitext.md has the command.

#![no_main]

#[path = "../../crates/wikitext/tests/invariants/mod.rs"]
mod invariants;

use std::sync::LazyLock;

use dumpmill_site::Site;
use dumpmill_wikitext::{Templates, template_facts};

static WIKIS: LazyLock<[(Site, Templates); 4]> = LazyLock::new(|| {
    ["en", "fr", "zh", "ar"].map(|language| {
        let site = Site::for_language(language);
        let templates = Templates::for_site(&site);
        (site, templates)
    })
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, bytes)) = bytes.split_first() else { return };
    let (site, templates) = &WIKIS[usize::from(choice) % WIKIS.len()];
    let source = String::from_utf8_lossy(bytes);
    // What precedes a NUL defines the template `a`.
    let Some((definition, page)) = source.split_once('\0').filter(|_| choice > 250) else {
        return invariants::check(site, templates, &source);
    };
    let mut templates = templates.clone();
    template_facts(site, definition);
    templates.define("Template:A", definition);
    let _ = templates.extend(definition);
    invariants::check(site, &templates, page);
});
