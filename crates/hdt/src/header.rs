//! The N-Triples that describe a data set, in the vocabulary that hdt-cpp uses.

use std::time::SystemTime;

use dumpmill_hdt_file::{Counts, Role, write};
use dumpmill_task::{Output, Result};
use serde::Deserialize;

const HDT: &str = "http://purl.org/HDT/hdt#";
const VOID: &str = "http://rdfs.org/ns/void#";
const DC: &str = "http://purl.org/dc/terms/";
const TYPE: &str = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>";

/// What the user chooses of a header.
#[derive(Deserialize)]
pub(crate) struct Header {
    dataset: String,
    timestamp: bool,
}

impl Header {
    /// Begins a file. The size of the input is left out, so that a pipe or another codec gives the same bytes.
    pub fn write(&self, output: &mut Output, counts: Counts, triples: u64, block_size: u64) -> Result<()> {
        let mut dataset = Vec::new();
        dumpmill_rdf::push_iri(&mut dataset, &self.dataset);
        let dataset = String::from_utf8_lossy(&dataset);
        let [subjects, predicates, objects] = Role::ALL.map(|role| counts.ids(role));
        let shared = counts.shared;
        let mut text = format!(
            r#"{dataset} {TYPE} <{HDT}Dataset> .
{dataset} {TYPE} <{VOID}Dataset> .
{dataset} <{VOID}triples> "{triples}" .
{dataset} <{VOID}properties> "{predicates}" .
{dataset} <{VOID}distinctSubjects> "{subjects}" .
{dataset} <{VOID}distinctObjects> "{objects}" .
{dataset} <{HDT}formatInformation> _:format .
_:format <{HDT}dictionary> _:dictionary .
_:format <{HDT}triples> _:triples .
_:dictionary <{DC}format> <{HDT}dictionaryFour> .
_:dictionary <{HDT}dictionarynumSharedSubjectObject> "{shared}" .
_:dictionary <{HDT}dictionarymapping> "1" .
_:dictionary <{HDT}dictionaryblockSize> "{block_size}" .
_:triples <{DC}format> <{HDT}triplesBitmap> .
_:triples <{HDT}triplesnumTriples> "{triples}" .
_:triples <{HDT}triplesOrder> "SPO" .
"#
        );
        if self.timestamp {
            let now = humantime::format_rfc3339_seconds(SystemTime::now());
            text += &format!("{dataset} <{HDT}publicationInformation> _:publicationInformation .\n");
            text += &format!("_:publicationInformation <{DC}issued> \"{now}\" .\n");
        }
        Ok(write::begin_file(output, text.as_bytes())?)
    }
}
