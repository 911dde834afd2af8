//! Framing must never change what the CSV parser would read from the whole file.
#![allow(clippy::unwrap_used)]

use dumpmill_input::{CsvChunks, Split};
use dumpmill_task::{Result, Spec, Task};

type Table = (Vec<String>, Vec<(u64, Vec<String>)>);

fn read(name: &str, content: &str, skip_errors: bool) -> Result<Table> {
    let path = std::env::temp_dir().join(format!("dumpmill-{}-{name}.csv", std::process::id()));
    std::fs::write(&path, content)?;
    let task = Task::new(Spec { skip_errors, ..Spec::default() }, Default::default());
    let has_text = |names: &[String]| names.iter().any(|name| name == "text");
    let (header, chunks) = CsvChunks::open_with_header(&task, &Split::whole(&path), None, has_text)?;
    let chunks: Result<Vec<_>> = chunks.collect();
    std::fs::remove_file(path)?;
    let mut rows = Vec::new();
    for chunk in chunks? {
        chunk.for_each(|record| {
            let cells = record.iter().map(|cell| String::from_utf8_lossy(cell).into_owned());
            rows.push((chunk.line_of(record), cells.collect()));
            Ok(())
        })?;
    }
    Ok((header, rows))
}

#[test]
fn quoted_line_breaks_survive_every_chunk_boundary() {
    let mut random = fastrand::Rng::with_seed(1);
    let filler = "x".repeat(900);
    let pieces = ["\"", "\n", "\r\n", ";", "\"\n", &filler];
    let (mut content, mut expected, mut line) = ("Notes, 2020\r\n\r\nsize; text\r\n".to_owned(), vec![], 4);
    while content.len() < 4 << 20 {
        let text: String = (0..random.usize(..30)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        content += &format!("5\" disk;\"{}\"\r\n", text.replace('"', "\"\""));
        let lines = 1 + text.matches('\n').count() as u64;
        expected.push((line, vec!["5\" disk".to_owned(), text]));
        line += lines;
    }
    assert!(read("quoted", &content, false).unwrap() == (vec!["size".into(), "text".into()], expected));
}

#[test]
fn a_stray_quote_is_an_error_or_costs_only_its_line() {
    for (content, kept) in [("text\na\n\"b\nc\nd", "a c d"), ("text\na\n\"b\nc\n\"d\"\n", "a c d")] {
        assert!(read("stray", content, false).unwrap_err().to_string().contains("line 3: a field opens"));
        let rows = read("stray", content, true).unwrap().1;
        assert_eq!(rows.iter().map(|(_, cells)| &*cells[0]).collect::<Vec<_>>().join(" "), kept);
    }
}
