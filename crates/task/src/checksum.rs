use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::{IoContext, Result, Task};

const SPAN_BYTES: u64 = 8 << 20;
const READ_BYTES: usize = 128 << 10;

/// One CRC-32 over the names and contents of the files below `folder`, the task's own record aside.
///
/// Tasks commit without waiting for the disk. After a power cut, this tells which of them reached it.
pub fn checksum_folder(task: &Task, folder: &Path) -> Result<u32> {
    let mut files = Vec::new();
    list_files(folder, &mut files)?;
    files.retain(|path| *path != folder.join(crate::task::RECORD_FILE));
    files.sort();
    let mut whole = crc32fast::Hasher::new();
    for path in &files {
        whole.update(path.strip_prefix(folder).unwrap_or(path).as_os_str().as_encoded_bytes());
        let size = fs::metadata(path).in_file(path)?.len();
        let spans: Result<Vec<_>> = (0..size.div_ceil(SPAN_BYTES))
            .into_par_iter()
            .map(|span| task.check().and_then(|()| checksum_span(path, span * SPAN_BYTES).in_file(path)))
            .collect();
        spans?.iter().for_each(|span| whole.combine(span));
    }
    Ok(whole.finalize())
}

fn checksum_span(path: &Path, start: u64) -> std::io::Result<crc32fast::Hasher> {
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(start))?;
    let mut span = file.take(SPAN_BYTES);
    let mut hasher = crc32fast::Hasher::new();
    let mut buffer = vec![0; READ_BYTES];
    loop {
        match span.read(&mut buffer)? {
            0 => return Ok(hasher),
            length => hasher.update(&buffer[..length]),
        }
    }
}

fn list_files(folder: &Path, files: &mut Vec<PathBuf>) -> Result<()> {
    for entry in fs::read_dir(folder).in_file(folder)? {
        let path = entry.in_file(folder)?.path();
        if path.is_dir() {
            list_files(&path, files)?;
        } else {
            files.push(path);
        }
    }
    Ok(())
}
