use std::path::PathBuf;

use dumpmill_scan::Filters;
use dumpmill_words::Rules;
use serde::Deserialize;
use serde_json::{Map, Value};

/// The stages, as `ts/jobs/terms/plan.ts` names them.
pub(crate) mod stage {
    pub const SCAN: &str = "scan";
    pub const TOTAL: &str = "terms-total";
    pub const VOCABULARY: &str = "terms-vocabulary";
    pub const WEIGH: &str = "terms-weigh";
    pub const WRITE: &str = "terms-write";
}

/// What every stage is told.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TermsOptions {
    /// It overrides a dump's own.
    pub(crate) language: Option<String>,
    pub(crate) rules: Rules,
    pub(crate) lists: ListFiles,
    pub(crate) filters: Filters,
    /// Whether the titles of lists, categories, numbers and single letters are left out.
    pub(crate) filter_titles: bool,
    /// A document with fewer terms, repeats counted, is left out.
    pub(crate) min_terms: u32,
    /// A lower count in a document is left out of the matrices.
    pub(crate) min_tf: u32,
    pub(crate) limits: Limits,
    /// An earlier run's `vocabulary.tsv`, which takes the place of the limits.
    pub(crate) earlier_vocabulary: Option<PathBuf>,
    /// Whether an empty vocabulary is only reported.
    pub(crate) allow_empty: bool,
    pub(crate) weighting: Weighting,
    /// There is none if the run ends with the analysis.
    pub(crate) matrix_format: Option<MatrixFormat>,
    /// What the names of the output files begin with.
    pub(crate) folder: String,
    /// The options that `settings.json` keeps for a later run.
    pub(crate) settings: Map<String, Value>,
}

/// Where the user's lists are.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ListFiles {
    pub stop_words: Option<PathBuf>,
    pub no_stop_words: bool,
    pub lemmas: Option<PathBuf>,
    /// An earlier run's `settings.json`, whose lists serve where none is given.
    pub earlier_settings: Option<PathBuf>,
}

/// Which terms get a column.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Limits {
    pub size: Option<u64>,
    /// A share of the documents if under 1.
    pub min_df: f64,
    /// A share of the documents if at most 1.
    pub max_df: f64,
    pub min_count: u64,
    /// The option that set `min_count`, with its value.
    pub min_count_option: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum MatrixFormat {
    Npz,
    Mtx,
    Libsvm,
    Parquet,
}

/// Whose convention the weights follow.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Weighting {
    Sklearn,
    Gensim,
    Spark,
}

impl Weighting {
    pub fn idf(self, documents: u64, df: u64) -> f64 {
        let smoothed = (documents + 1) as f64 / (df + 1) as f64;
        match self {
            Self::Sklearn => smoothed.ln() + 1.0,
            Self::Spark => smoothed.ln(),
            Self::Gensim if df == 0 => 0.0,
            Self::Gensim => (documents as f64 / df as f64).log2(),
        }
    }

    /// Whether each row is scaled to length 1.
    pub fn normalizes(self) -> bool {
        self != Self::Spark
    }
}
