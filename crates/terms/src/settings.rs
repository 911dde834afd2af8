//! The user's lists, and `settings.json`, which keeps them and the options for `--vocabulary`.

use std::collections::HashMap;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use dumpmill_input::read_text;
use dumpmill_scan::Serial;
use dumpmill_task::{Code, Error, Output, Result, Task};
use dumpmill_words::{Analyzer, LemmaTable, parse_stop_words, stop_words};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::TermsOptions;
use crate::options::ListFiles;

/// The text of each list that the user gave.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Lists {
    stop_words: Option<String>,
    lemmas: Option<String>,
}

impl Lists {
    fn read(task: &Task, files: &ListFiles) -> Result<Self> {
        let read = |path: &Option<PathBuf>| path.as_ref().map(|path| read_text(task, path)).transpose();
        let earlier: Self = read(&files.earlier_settings)?
            .map_or(Ok(Self::default()), |settings| serde_json::from_str(&settings))?;
        let stop_words = if files.no_stop_words { Some(String::new()) } else { read(&files.stop_words)? };
        Ok(Self {
            stop_words: stop_words.or(earlier.stop_words),
            lemmas: read(&files.lemmas)?.or(earlier.lemmas),
        })
    }
}

/// The analyzer of a language, which a process builds once.
pub(crate) fn analyzer(task: &Task, options: &TermsOptions, language: &str) -> Result<Arc<Analyzer>> {
    let built = task.shared("analyzers", || Ok(Serial::<HashMap<String, Arc<Analyzer>>>::default()))?;
    if let Some(analyzer) = built.get().get(language) {
        return Ok(analyzer.clone());
    }
    // Outside the lock, since reading a compressed list can wait on the pool.
    let lists = Lists::read(task, &options.lists)?;
    let lemmas = LemmaTable::parse(lists.lemmas.as_deref().unwrap_or_default()).map_err(|line| {
        Error::new(Code::WrongFormat, "expected a form and its lemma")
            .file(options.lists.lemmas.clone().unwrap_or_default())
            .at(format_args!("line {line}"))
            .remedy("Give one form a line, then a tab, then its lemma.")
    })?;
    let stop_words = lists.stop_words.as_deref().map_or_else(|| stop_words(language), parse_stop_words);
    let build = || Arc::new(Analyzer::new(language, options.rules, &stop_words, &lemmas));
    Ok(built.get().entry(language.to_owned()).or_insert_with(build).clone())
}

/// `ts/jobs/terms/settings.ts` reads it, and owns its format.
pub(crate) fn write_settings(
    task: &Task,
    options: &TermsOptions,
    (documents, lang): (u64, Option<&str>),
    mut output: Output,
) -> Result<()> {
    #[derive(Serialize)]
    struct Settings<'a> {
        #[serde(flatten)]
        options: &'a Map<String, Value>,
        #[serde(skip_serializing_if = "Option::is_none")]
        lang: Option<&'a str>,
        documents: u64,
        #[serde(flatten)]
        lists: Lists,
    }
    let lists = Lists::read(task, &options.lists)?;
    let settings = Settings { options: &options.settings, lang, documents, lists };
    serde_json::to_writer_pretty(&mut output, &settings)?;
    output.write_all(b"\n")?;
    output.finish()
}

/// How many documents the earlier run's IDF came from.
pub(crate) fn earlier_documents(task: &Task, files: &ListFiles) -> Result<Option<u64>> {
    #[derive(Deserialize)]
    struct Settings {
        documents: u64,
    }
    let Some(path) = &files.earlier_settings else { return Ok(None) };
    Ok(Some(serde_json::from_str::<Settings>(&read_text(task, path)?)?.documents))
}
