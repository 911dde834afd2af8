use std::io::Write;

use dumpmill_columnar::{Field, Kind, Schema, Table};
use dumpmill_spill::{Run, Sorter, varint};
use dumpmill_task::{Output, Result};

use super::Writing;
use crate::options::stage;
use crate::ranking::{Ranked, Ranking, as_text};
use crate::scan::{IdKind, LISTING_FILE, Listed, as_number};
use crate::vocabulary::{Column, for_each_column};

fn write_line(output: &mut Output, cells: &[&[u8]]) -> Result<()> {
    for (index, cell) in cells.iter().enumerate() {
        output.write_all(cell)?;
        output.write_all(if index + 1 < cells.len() { b"\t" } else { b"\n" })?;
    }
    Ok(())
}

pub(super) fn write_vocabulary(writing: &Writing<'_>) -> Result<()> {
    let mut output = writing.task.create(&writing.name("vocabulary.tsv"))?;
    output.write_all(b"term\ttf\tdf\tidf\n")?;
    let (mut first, mut second, mut third) = (itoa::Buffer::new(), itoa::Buffer::new(), zmij::Buffer::new());
    for_each_column(writing.task, |Column { term, tf, df, idf }| {
        let [tf, df, idf] = [first.format(tf), second.format(df), third.format(idf)].map(str::as_bytes);
        write_line(&mut output, &[term, tf, df, idf])
    })?;
    output.finish()
}

/// As gensim's `Dictionary.save_as_text` writes it.
pub(super) fn write_dictionary(writing: &Writing<'_>) -> Result<()> {
    let task = writing.task;
    let mut sorter = Sorter::new(task, task.memory());
    let (mut value, mut id) = (Vec::new(), 0);
    for_each_column(task, |column| {
        value.clear();
        [id, column.df].into_iter().for_each(|number| varint::push(&mut value, number));
        id += 1;
        sorter.push(column.term, &value)
    })?;
    let mut sorted = sorter.finish()?;
    let mut output = task.create(&writing.name("dictionary.txt"))?;
    writeln!(output, "{}", writing.chosen.documents)?;
    let mut buffers = [itoa::Buffer::new(); 2];
    while let Some((term, mut value)) = sorted.next_record()? {
        let [id, df] = buffers.each_mut().map(|buffer| buffer.format(varint::take(&mut value)).as_bytes());
        write_line(&mut output, &[id, term, df])?;
    }
    output.finish()
}

pub(super) fn write_term_stats(writing: &Writing<'_>) -> Result<()> {
    let fields =
        [Field::new("term", Kind::Text), Field::new("tf", Kind::Int64), Field::new("df", Kind::Int64)];
    let mut table = Table::create(writing.task, &writing.name("term-stats.parquet"), Schema::new(&fields)?)?;
    let mut ranking = Ranking::open(writing.task)?;
    while let Some(Ranked { term, tf, df, .. }) = ranking.next_term()? {
        table.row()?.text(as_text(term)?).int64(tf as i64).int64(df as i64);
    }
    table.finish()
}

pub(super) fn write_documents(writing: &Writing<'_>) -> Result<()> {
    let ids = writing.chosen.ids;
    let schema = Schema::new(&[
        Field::new("row", Kind::Int64),
        Field::nullable("id", if ids == IdKind::Text { Kind::Text } else { Kind::Int64 }),
        Field::new("title", Kind::Text),
        Field::new("terms", Kind::Int64),
        Field::new("distinct_terms", Kind::Int64),
    ])?;
    let mut table = Table::create(writing.task, &writing.name("documents.parquet"), schema)?;
    let mut number = 0;
    for scanned in writing.task.all_earlier(stage::SCAN) {
        let mut reader = Run { path: scanned.path(LISTING_FILE), partition: 0 }.open()?;
        while let Some(mut block) = reader.next_block()? {
            while !block.is_empty() {
                let Listed { id, title, terms: [terms, distinct] } = Listed::decode(&mut block);
                let row = table.row()?.int64(number);
                match (ids, as_number(&id)) {
                    (IdKind::Absent, _) => row.int64(number),
                    (IdKind::Number, Some(id)) => row.int64(id),
                    _ => row.optional_text(Some(&*id).filter(|id| !id.is_empty())),
                };
                row.text(&title).int64(terms as i64).int64(distinct as i64);
                number += 1;
            }
        }
    }
    table.finish()
}
