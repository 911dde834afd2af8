//! Wikimedia's `page_props` table, as `mysqldump` writes it.

use std::io::Write;

use bytemuck::{Pod, Zeroable};
use dumpmill_input::{Chunk, Chunks, Lines, Split, truncated};
use dumpmill_task::{Code, Error, IoContext, Result, Task, map_ordered};
use memchr::memmem;

use crate::plan::{Options, PROPS};
use crate::store::Column;

const PROPS_FILE: &str = "props";
const TABLE: &[u8] = b"CREATE TABLE `page_props`";
const INSERT: &[u8] = b"INSERT INTO `page_props` VALUES";
const REMEDY: &str = "Give the wiki's own page_props.sql.gz, as Wikimedia publishes it beside the dump.";

/// A page's Wikidata item or, where that is 0, the mark of a disambiguation page.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Property {
    page: i64,
    item: u64,
}

/// The places of `pp_page`, `pp_propname` and `pp_value` in a row.
type Columns = [usize; 3];

/// Keeps the two properties that the datapack uses.
pub fn read(task: &Task, options: &Options) -> Result<()> {
    let mut output = task.create(PROPS_FILE)?;
    for split in task.splits::<Split>()? {
        let mut chunks = Chunks::open(task, &split, Lines)?;
        let first = chunks.next().transpose()?;
        let header = first.as_ref().map_or(&[][..], |chunk| &chunk.bytes);
        let columns = read_header(header, options.dbname.as_deref()).in_file(&split.path)?;
        let (mut lines_before, mut is_in_statement) = (0, false);
        let keep = |rows: Rows| {
            for line in rows.bad_lines {
                let error = Error::new(Code::DamagedInput, "the rows of this SQL statement cannot be read");
                task.tolerate(
                    error.file(&split.path).at(format_args!("line {}", lines_before + line)).remedy(REMEDY),
                )?;
            }
            lines_before += rows.lines;
            is_in_statement = rows.ends_in_statement.unwrap_or(is_in_statement);
            Ok(output.write_all(bytemuck::cast_slice(&rows.properties))?)
        };
        map_ordered(
            task,
            first.map(Ok).into_iter().chain(chunks),
            |chunk| Ok(read_rows(&chunk, columns)),
            keep,
        )?;
        if is_in_statement {
            task.tolerate(truncated("the file ends inside an SQL statement").file(&split.path))?;
        }
    }
    output.finish()
}

fn read_header(start: &[u8], dbname: Option<&str>) -> Result<Columns> {
    let wrong = |reason: &str| Error::new(Code::WrongFormat, reason).remedy(REMEDY);
    let table =
        memmem::find(start, TABLE).ok_or_else(|| wrong("this is not an SQL dump of the table page_props"))?;
    let comments = String::from_utf8_lossy(&start[..table]);
    let database = comments.split_once("Database: ").and_then(|(_, rest)| rest.split_whitespace().next());
    // Page ids mean nothing in another wiki.
    if let Some((database, dbname)) = database.zip(dbname).filter(|(database, dbname)| database != dbname) {
        return Err(wrong(&format!(
            "these are the page properties of {database}, but the dump is of {dbname}"
        )));
    }
    let definitions = start[table..].split(|&byte| byte == b'\n').skip(1);
    let names: Vec<&[u8]> = definitions
        .map_while(|line| line.trim_ascii_start().strip_prefix(b"`")?.split(|&byte| byte == b'`').next())
        .collect();
    let place = |name: &str| {
        let found = names.iter().position(|found| *found == name.as_bytes());
        found.ok_or_else(|| wrong(&format!("the table has no column {name}")))
    };
    Ok([place("pp_page")?, place("pp_propname")?, place("pp_value")?])
}

#[derive(Default)]
struct Rows {
    properties: Vec<Property>,
    lines: u64,
    bad_lines: Vec<u64>,
    ends_in_statement: Option<bool>,
}

/// Line breaks in values are escaped. Older dumps put a whole statement on a line, and newer ones a row.
fn read_rows(chunk: &Chunk, columns: Columns) -> Rows {
    let mut rows = Rows::default();
    let mut start = 0;
    let unfinished = chunk.bytes.last().is_some_and(|&last| last != b'\n').then_some(chunk.bytes.len());
    for end in memchr::memchr_iter(b'\n', &chunk.bytes).chain(unfinished) {
        let line = chunk.bytes[std::mem::replace(&mut start, end + 1)..end].trim_ascii();
        rows.lines += 1;
        if !line.starts_with(b"(") && !line.starts_with(b"INSERT INTO `page_props`") {
            continue;
        }
        let values = line.strip_prefix(INSERT).unwrap_or(line).trim_ascii_start();
        rows.ends_in_statement = Some(!line.ends_with(b";"));
        // A last line that is cut off is reported as that.
        let is_cut = Some(end) == unfinished && !line.ends_with(b";");
        if read_values(values, columns, &mut rows.properties).is_none() && !is_cut {
            rows.bad_lines.push(rows.lines);
        }
    }
    rows
}

fn read_values(mut rest: &[u8], [page, name, value]: Columns, properties: &mut Vec<Property>) -> Option<()> {
    let mut fields = Vec::new();
    while !rest.is_empty() {
        rest = rest.strip_prefix(b"(")?;
        fields.clear();
        loop {
            fields.push(take_value(&mut rest)?);
            match rest.split_off_first()? {
                b',' => {}
                b')' => break,
                _ => return None,
            }
        }
        rest.split_off_first().filter(|mark| b",;".contains(mark))?;
        let number = |digits: &[u8]| std::str::from_utf8(digits).ok()?.parse::<u64>().ok();
        let item = match *fields.get(name)? {
            b"disambiguation" => 0,
            b"wikibase_item" => number(fields.get(value)?.get(1..)?).filter(|&item| item > 0)?,
            _ => continue,
        };
        properties.push(Property { page: number(fields.get(page)?)? as i64, item });
    }
    Some(())
}

/// Takes a number, `NULL`, or a string, whose escapes it leaves as they are.
fn take_value<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let Some(string) = rest.strip_prefix(b"_binary ").unwrap_or(rest).strip_prefix(b"'") else {
        return rest.split_off(..memchr::memchr2(b',', b')', rest)?);
    };
    let mut end = 0;
    loop {
        end += memchr::memchr2(b'\'', b'\\', string.get(end..)?)?;
        if string[end] == b'\'' && string.get(end + 1) != Some(&b'\'') {
            *rest = &string[end + 1..];
            return Some(&string[..end]);
        }
        end += 2;
    }
}

/// The properties, by page id.
pub struct PageProps(Vec<Property>);

impl PageProps {
    /// Nothing, unless `--page-props` was given. The task holds `other_bytes` besides.
    pub fn load(task: &Task, other_bytes: usize) -> Result<Option<Self>> {
        let Some(stage) = task.all_earlier(PROPS).pop() else { return Ok(None) };
        let stored = Column::<Property>::open(&stage.path(PROPS_FILE))?;
        task.require_memory(other_bytes + size_of_val(&stored[..]), "the titles and the page properties")?;
        let mut properties = stored.to_vec();
        properties.sort_unstable_by_key(|property| (property.page, property.item));
        Ok(Some(Self(properties)))
    }

    fn of(&self, page: i64) -> impl Iterator<Item = u64> {
        let first = self.0.partition_point(|property| property.page < page);
        self.0[first..].iter().take_while(move |property| property.page == page).map(|property| property.item)
    }

    pub fn is_disambiguation(&self, page: i64) -> bool {
        self.of(page).next() == Some(0)
    }

    /// The number of the page's Wikidata item, or 0.
    pub fn item(&self, page: i64) -> u64 {
        self.of(page).last().unwrap_or(0)
    }
}
