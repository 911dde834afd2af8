//! Puts the entities in the order of FEL's ids.

use dumpmill_spill::{Sorter, varint};
use dumpmill_task::{Result, Task};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::pages::{Pages, Role};
use crate::store::NodesWriter;
use crate::unresolved::Unresolved;

/// What Java's `URLEncoder` escapes. Spaces become underscores instead.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'*').remove(b'_').remove(b' ');
const LEAST_SORT_BYTES: usize = 4 << 20;

/// Writes the nodes. Gives each article's node, and how many of the nodes are entities.
pub fn number(
    task: &Task,
    pages: &Pages,
    budget: usize,
    item: impl Fn(i64) -> u64,
) -> Result<(Vec<u32>, usize)> {
    let mut sorter = Sorter::new(task, budget.max(LEAST_SORT_BYTES));
    let (mut name, mut key, mut value) = (Vec::new(), Vec::new(), Vec::new());
    for page in pages.all().filter(|&page| matches!(pages.role(page), Role::Entity)) {
        name.clear();
        let escaped = utf8_percent_encode(pages.title(page), ESCAPED).flat_map(str::bytes);
        name.extend(escaped.map(|byte| if byte == b' ' { b'_' } else { byte }));
        // `sort -d` compares letters and digits alone, and all bytes only on a tie.
        key.clear();
        key.extend(name.iter().filter(|byte| byte.is_ascii_alphanumeric()));
        key.push(0);
        key.extend_from_slice(&name);
        value.clear();
        varint::push(&mut value, page.into());
        sorter.push(&key, &value)?;
    }

    let mut nodes = vec![Unresolved::DuplicatePage.code(); pages.all().len()];
    let mut writer = NodesWriter::create(task)?;
    let mut count = 0;
    let mut add = |page: u32, name: &[u8]| {
        task.check()?;
        nodes[page as usize] = count;
        count += 1;
        writer.push(pages.id(page), item(pages.id(page)), pages.title(page), name)
    };
    let (mut sorted, mut entities) = (sorter.finish()?, 0);
    while let Some((key, mut value)) = sorted.next_record()? {
        add(varint::take(&mut value) as u32, &key[memchr::memchr(0, key).map_or(0, |end| end + 1)..])?;
        entities += 1;
    }
    let mut others = pages.all().filter(|&page| matches!(pages.role(page), Role::Disambiguation));
    others.try_for_each(|page| add(page, b""))?;
    writer.finish()?;
    Ok((nodes, entities))
}
