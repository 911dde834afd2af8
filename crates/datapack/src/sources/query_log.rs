//! A search log: lines of `query⇥entity⇥clicks` and of `query⇥times issued`.

use dumpmill_input::{Chunks, Lines, Split, lines_before};
use dumpmill_linker::composed;
use dumpmill_spill::varint;
use dumpmill_task::{Code, Error, Result, Task};

use crate::store::{BlockWriter, take_str};

pub const QUERIES_FILE: &str = "queries";
/// Sums of larger counts could overflow.
const LARGEST_COUNT: f64 = 1e12;
const REMEDY: &str = "Each line of a query log is a query, an entity and its clicks, or a query and the times \
                      that it was issued, with tabs between them, in UTF-8.";

pub struct LogLine<'a> {
    pub query: &'a str,
    /// Empty where the count is of the times that the query was issued.
    pub entity: &'a str,
    pub count: u64,
}

impl<'a> LogLine<'a> {
    pub fn take(bytes: &mut &'a [u8]) -> Option<Self> {
        (!bytes.is_empty()).then(|| Self {
            query: take_str(bytes),
            entity: take_str(bytes),
            count: varint::take(bytes),
        })
    }
}

/// Checks the lines of the task's splits, and stores them as [`LogLine`]s.
pub fn read(task: &Task) -> Result<()> {
    let mut output = BlockWriter::create(task, QUERIES_FILE)?;
    for split in task.splits::<Split>()? {
        let (mut number, mut lines_before_split) = (0, None);
        for chunk in Chunks::open(task, &split, Lines)? {
            for line in chunk?.bytes.split_inclusive(|&byte| byte == b'\n') {
                number += 1;
                let line = line.trim_ascii_end();
                match convert(line, output.record()?) {
                    Ok(()) => {}
                    Err(_) if line.is_empty() || (number == 1 && split.start == 0 && is_header(line)) => {}
                    Err(reason) => {
                        let before = lines_before_split.map_or_else(|| lines_before(task, &split), Ok)?;
                        lines_before_split = Some(before);
                        let error = Error::new(Code::DamagedInput, reason).file(split.name()).remedy(REMEDY);
                        task.tolerate(error.at(format_args!("line {}", before + number)))?;
                    }
                }
            }
        }
    }
    output.finish()
}

/// Appends a line's record, or says what is wrong with the line.
fn convert(line: &[u8], record: &mut Vec<u8>) -> Result<(), String> {
    let line = std::str::from_utf8(line).map_err(|_| "the line is not valid UTF-8")?;
    let (fields, count) = line.rsplit_once('\t').ok_or("the line has no tab")?;
    let (query, entity) = fields.split_once('\t').unwrap_or((fields, ""));
    if entity.contains('\t') {
        let cause = if line.contains('\r') {
            "ends in a carriage return alone"
        } else {
            "has more than three fields"
        };
        return Err(format!("the line {cause}"));
    }
    // Data frames write whole numbers as 3.0 or 1e3.
    let number = count.trim_matches([' ', '"']).parse::<f64>().ok();
    let number = number.filter(|number| number.fract() == 0.0 && (0.0..=LARGEST_COUNT).contains(number));
    let number =
        number.ok_or_else(|| format!("the count \"{count:.40}\" is not a whole number from 0 to 10^12"))?;
    // A title may itself stand in quotes, so only a quoted count or doubled quotes show that a field is quoted.
    let entity = entity.trim();
    let quoted = entity.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let unquoted = quoted
        .filter(|inner| count.starts_with('"') || inner.contains("\"\""))
        .map(|inner| inner.replace("\"\"", "\""));
    varint::push_bytes(record, composed(query).as_bytes());
    varint::push_bytes(record, composed(unquoted.as_deref().unwrap_or(entity)).as_bytes());
    varint::push(record, number as u64);
    Ok(())
}

fn is_header(line: &[u8]) -> bool {
    let fields: Vec<_> = line.split(|&byte| byte == b'\t').collect();
    let is_name =
        |field: &&[u8]| field.iter().all(|byte| byte.is_ascii_alphabetic() || b" _\"".contains(byte));
    matches!(fields.len(), 2 | 3) && fields.iter().all(is_name)
}
