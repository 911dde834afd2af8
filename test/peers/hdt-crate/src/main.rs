//! `build IN.nt OUT.hdt`, `dump FILE`, or `search FILE PATTERNS`.
//!
//! Terms are in HDT's stored form, each followed by a NUL, with nothing escaped. A pattern is three of them,
//! where an empty one matches any. A line feed ends the answer to each pattern.

use std::error::Error;
use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Write};

use hdt::Hdt;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (file, patterns) = match &arguments[..] {
        [verb, input, output] if verb == "build" => {
            let mut writer = BufWriter::new(File::create(output)?);
            Hdt::read_nt(input)?.write(&mut writer)?;
            return Ok(writer.flush()?);
        }
        [verb, file] if verb == "dump" => (file, "\0\0\0".to_owned()),
        [verb, file, patterns] if verb == "search" => (file, fs::read_to_string(patterns)?),
        _ => return Err("expected build, dump or search".into()),
    };
    let hdt = Hdt::read(BufReader::new(File::open(file)?))?;
    let mut output = BufWriter::with_capacity(1 << 20, io::stdout().lock());
    let terms: Vec<_> = patterns.split('\0').map(|term| (!term.is_empty()).then_some(term)).collect();
    for pattern in terms.chunks_exact(3) {
        for term in hdt.triples_with_pattern(pattern[0], pattern[1], pattern[2]).flatten() {
            output.write_all(term.as_bytes())?;
            output.write_all(b"\0")?;
        }
        output.write_all(b"\n\0")?;
    }
    Ok(output.flush()?)
}
