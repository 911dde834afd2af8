use dumpmill_record::Unit;
use dumpmill_scan::Filters;
use serde::Deserialize;

/// What becomes of a page.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Format {
    Jsonl,
    Plain,
    Markdown,
    Xml,
    Parquet,
    Repack,
    WikiforiaXml,
    WikiforiaPlain,
    WikiforiaHadoop,
}

/// What a record can hold beyond its usual fields.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Extra {
    Redirect,
    Links,
    Sections,
    Categories,
    Infobox,
    Wikitext,
}

/// The options of `ts/jobs/text/options.ts`, resolved.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TextOptions {
    pub(crate) format: Format,
    #[serde(default)]
    pub(crate) fields: Vec<Extra>,
    #[serde(default)]
    pub(crate) verbatim: bool,
    #[serde(default)]
    pub(crate) markdown: bool,
    #[serde(default)]
    pub(crate) offsets: Unit,
    pub(crate) filters: Filters,
}

impl TextOptions {
    pub(crate) fn has(&self, extra: Extra) -> bool {
        self.fields.contains(&extra)
    }
}
