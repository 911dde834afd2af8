use bytes::Bytes;
use dumpmill_task::{Error, Result};
use parquet::basic::Type as Physical;
use parquet::column::writer::{ColumnCloseResult, ColumnWriter, get_column_writer};
use parquet::data_type::ByteArray;
use parquet::errors::ParquetError;
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};

use crate::{Schema, write_error};

/// What the library wraps each text in while it encodes a column.
const TEXT_OVERHEAD_BYTES: usize = 32;

enum Values {
    Bool(Vec<bool>),
    Int32(Vec<i32>),
    Int64(Vec<i64>),
    Float32(Vec<f32>),
    Float64(Vec<f64>),
    Text { bytes: Vec<u8>, ends: Vec<usize> },
}

/// One stored column, with Parquet's definition and repetition levels where it needs them.
struct Leaf {
    values: Values,
    present: i16,
    in_list: bool,
    definitions: Vec<i16>,
    repetitions: Vec<i16>,
}

/// Rows on their way to a row group. Give each row's values in the schema's order.
pub struct Rows {
    schema: Schema,
    leaves: Vec<Leaf>,
    next: usize,
    repeating: bool,
    bytes: usize,
    misused: bool,
}

/// Encoded and compressed rows.
pub struct RowGroup {
    pub(crate) columns: Vec<(Bytes, ColumnCloseResult)>,
}

macro_rules! number_method {
    ($(#[$doc:meta])* $name:ident, $variant:ident, $type:ty) => {
        $(#[$doc])*
        #[inline]
        pub fn $name(&mut self, value: $type) -> &mut Self {
            self.bytes += size_of::<$type>();
            match self.advance(0) {
                Values::$variant(values) => values.push(value),
                _ => self.misused = true,
            }
            self
        }
    };
}

impl Rows {
    /// No rows yet.
    pub fn new(schema: &Schema) -> Self {
        let leaves = schema.descriptor.columns().iter().map(|column| Leaf {
            values: match column.physical_type() {
                Physical::BOOLEAN => Values::Bool(Vec::new()),
                Physical::INT32 => Values::Int32(Vec::new()),
                Physical::INT64 => Values::Int64(Vec::new()),
                Physical::FLOAT => Values::Float32(Vec::new()),
                Physical::DOUBLE => Values::Float64(Vec::new()),
                _ => Values::Text { bytes: Vec::new(), ends: Vec::new() },
            },
            present: column.max_def_level(),
            in_list: column.max_rep_level() > 0,
            definitions: Vec::new(),
            repetitions: Vec::new(),
        });
        Self {
            schema: schema.clone(),
            leaves: leaves.collect(),
            next: 0,
            repeating: false,
            bytes: 0,
            misused: false,
        }
    }

    /// About how much memory the rows take. It depends on their values alone.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    number_method!(/** The next value. */ bool, Bool, bool);
    number_method!(/** The next value. */ int32, Int32, i32);
    number_method!(/** The next value. */ int64, Int64, i64);
    number_method!(/** The next value. */ float32, Float32, f32);
    number_method!(/** The next value. */ float64, Float64, f64);

    /// The next value.
    #[inline]
    pub fn text(&mut self, value: &str) -> &mut Self {
        self.bytes += value.len() + TEXT_OVERHEAD_BYTES;
        match self.advance(0) {
            Values::Text { bytes, ends } => {
                bytes.extend_from_slice(value.as_bytes());
                ends.push(bytes.len());
            }
            _ => self.misused = true,
        }
        self
    }

    /// The next value, in a nullable column.
    pub fn optional_text(&mut self, value: Option<&str>) -> &mut Self {
        match value {
            Some(value) => self.text(value),
            None => self.null(),
        }
    }

    /// No value, in a nullable column.
    pub fn null(&mut self) -> &mut Self {
        self.bytes += size_of::<i16>();
        self.advance(1);
        self
    }

    /// The next value, a list. `add` gives the fields of one item.
    pub fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut add: impl FnMut(&mut Self, T),
    ) -> &mut Self {
        let first = self.next;
        for item in items {
            self.next = first;
            add(self, item);
            self.repeating = true;
        }
        if !std::mem::take(&mut self.repeating) {
            let descriptor = self.schema.descriptor.clone();
            let root = descriptor.get_column_root_idx(first);
            for leaf in
                (first..self.leaves.len()).take_while(|&leaf| descriptor.get_column_root_idx(leaf) == root)
            {
                self.bytes += 2 * size_of::<i16>();
                self.advance(self.leaves[leaf].present);
            }
        }
        self
    }

    /// Notes the levels of the next value, which lacks `missing` of its column's definition levels.
    #[inline]
    fn advance(&mut self, missing: i16) -> &mut Values {
        let index = self.next;
        self.next = if index + 1 == self.leaves.len() { 0 } else { index + 1 };
        let leaf = &mut self.leaves[index];
        if leaf.present > 0 {
            leaf.definitions.push(leaf.present - missing);
        }
        if leaf.in_list {
            leaf.repetitions.push(self.repeating.into());
        }
        &mut leaf.values
    }

    /// Encodes and compresses the rows.
    pub fn encode(self) -> Result<RowGroup> {
        if self.misused || self.next != 0 {
            return Err(Error::internal("a table's rows do not match its schema"));
        }
        let columns = self.leaves.into_iter().zip(self.schema.descriptor.columns()).map(|(leaf, column)| {
            let mut sink = TrackedWrite::new(Vec::new());
            let pages = Box::new(SerializedPageWriter::new(&mut sink));
            let mut writer = get_column_writer(column.clone(), self.schema.properties.clone(), pages);
            leaf.write(&mut writer)?;
            let closed = writer.close()?;
            Ok((sink.into_inner()?.into(), closed))
        });
        Ok(RowGroup { columns: columns.collect::<Result<_, _>>().map_err(write_error)? })
    }
}

impl Leaf {
    fn write(self, writer: &mut ColumnWriter<'_>) -> Result<(), ParquetError> {
        let definitions = (self.present > 0).then_some(&self.definitions[..]);
        let repetitions = self.in_list.then_some(&self.repetitions[..]);
        match (writer, self.values) {
            (ColumnWriter::BoolColumnWriter(to), Values::Bool(all)) => {
                to.write_batch(&all, definitions, repetitions)
            }
            (ColumnWriter::Int32ColumnWriter(to), Values::Int32(all)) => {
                to.write_batch(&all, definitions, repetitions)
            }
            (ColumnWriter::Int64ColumnWriter(to), Values::Int64(all)) => {
                to.write_batch(&all, definitions, repetitions)
            }
            (ColumnWriter::FloatColumnWriter(to), Values::Float32(all)) => {
                to.write_batch(&all, definitions, repetitions)
            }
            (ColumnWriter::DoubleColumnWriter(to), Values::Float64(all)) => {
                to.write_batch(&all, definitions, repetitions)
            }
            (ColumnWriter::ByteArrayColumnWriter(to), Values::Text { bytes, ends }) => {
                let bytes = Bytes::from(bytes);
                let mut start = 0;
                let wrap = |end: usize| ByteArray::from(bytes.slice(std::mem::replace(&mut start, end)..end));
                to.write_batch(&ends.into_iter().map(wrap).collect::<Vec<_>>(), definitions, repetitions)
            }
            _ => Err(ParquetError::General("a column's values are not of its type".to_owned())),
        }
        .map(drop)
    }
}
