use dumpmill_task::{Ordered, Output, Result, Task};
use parquet::file::metadata::KeyValue;
use parquet::file::writer::SerializedFileWriter;

use crate::{RowGroup, Rows, Schema, write_error};

/// How large a file's row group number `index` should be before it is encoded.
///
/// Early groups are small, so that a small table still spreads over many cores. Later ones grow, which
/// keeps the footer of a huge table small and its groups within Parquet's limit of 32,767.
pub fn row_group_bytes(index: usize) -> usize {
    ((4 << 20) * (1 + index / 1024)).min(128 << 20)
}

/// Puts row groups in a file.
pub struct Writer {
    file: SerializedFileWriter<Output>,
}

impl Writer {
    /// Begins a file.
    pub fn new(output: Output, schema: &Schema) -> Result<Self> {
        let root = schema.descriptor.root_schema_ptr();
        Ok(Self {
            file: SerializedFileWriter::new(output, root, schema.properties.clone()).map_err(write_error)?,
        })
    }

    /// Stores a value in the file's footer.
    pub fn set_metadata(&mut self, key: &str, value: String) {
        self.file.append_key_value_metadata(KeyValue::new(key.to_owned(), value));
    }

    /// Appends a row group.
    pub fn append(&mut self, group: RowGroup) -> Result<()> {
        let mut writer = self.file.next_row_group().map_err(write_error)?;
        for (bytes, column) in group.columns {
            writer.append_column(&bytes, column).map_err(write_error)?;
        }
        writer.close().map(drop).map_err(write_error)
    }

    /// Writes the footer.
    pub fn finish(self) -> Result<()> {
        self.file.into_inner().map_err(write_error)?.finish()
    }
}

/// A table that is filled a row at a time, and encoded on the pool meanwhile.
pub struct Table<'a> {
    task: &'a Task,
    schema: Schema,
    writer: Writer,
    rows: Rows,
    groups_begun: usize,
    encoding: Ordered<Result<RowGroup>>,
}

impl<'a> Table<'a> {
    /// Creates the file `name` in the task's folder.
    pub fn create(task: &'a Task, name: &str, schema: Schema) -> Result<Self> {
        let writer = Writer::new(task.create(name)?, &schema)?;
        Ok(Self {
            task,
            rows: Rows::new(&schema),
            schema,
            writer,
            groups_begun: 0,
            encoding: Ordered::default(),
        })
    }

    /// Begins a row. Give it all its values before the next call.
    #[inline]
    pub fn row(&mut self) -> Result<&mut Rows> {
        if self.rows.bytes() >= row_group_bytes(self.groups_begun) {
            // While it is encoded, a group stands in memory about three times.
            self.cut(self.task.window_for(3 * self.rows.bytes()) - 1)?;
        }
        Ok(&mut self.rows)
    }

    /// The file, for its metadata.
    pub fn writer(&mut self) -> &mut Writer {
        &mut self.writer
    }

    /// Writes the last rows and the footer.
    pub fn finish(mut self) -> Result<()> {
        self.cut(0)?;
        self.writer.finish()
    }

    fn cut(&mut self, may_be_pending: usize) -> Result<()> {
        self.task.check()?;
        let rows = std::mem::replace(&mut self.rows, Rows::new(&self.schema));
        if rows.bytes() > 0 {
            self.groups_begun += 1;
            self.encoding.spawn(|| rows.encode());
        }
        while self.encoding.pending() > may_be_pending
            && let Some(group) = self.encoding.take()
        {
            self.writer.append(group?)?;
        }
        Ok(())
    }
}
