use dumpmill_site::SiteInfo;
use serde::{Deserialize, Serialize};

/// What a dump says of itself before its first page.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Header {
    /// The version of the export schema, such as `0.10`.
    pub schema_version: Option<String>,
    /// The program that wrote the dump.
    pub generator: Option<String>,
    /// The wiki.
    pub site: SiteInfo,
}
