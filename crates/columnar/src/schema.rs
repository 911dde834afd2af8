use std::sync::Arc;

use dumpmill_task::Result;
use parquet::basic::{Compression, LogicalType, Repetition, Type as Physical, ZstdLevel};
use parquet::errors::ParquetError;
use parquet::file::properties::{EnabledStatistics, WriterProperties, WriterPropertiesPtr};
use parquet::schema::types::{SchemaDescPtr, SchemaDescriptor, Type, TypePtr};

use crate::write_error;

/// What a column holds.
#[derive(Clone, Debug)]
pub enum Kind {
    /// True or false.
    Bool,
    /// A signed 32-bit integer.
    Int32,
    /// A signed 64-bit integer.
    Int64,
    /// A 32-bit float.
    Float32,
    /// A 64-bit float.
    Float64,
    /// UTF-8 text that seldom repeats.
    Text,
    /// UTF-8 text with few distinct values, which a dictionary stores once.
    Label,
    /// A list of records with these fields or, given one field, of plain values. Lists do not nest.
    List(Vec<Field>),
}

/// A named column.
#[derive(Clone, Debug)]
pub struct Field {
    name: String,
    kind: Kind,
    nullable: bool,
}

impl Field {
    /// A column that has a value in every row.
    pub fn new(name: &str, kind: Kind) -> Self {
        Self { name: name.to_owned(), kind, nullable: false }
    }

    /// A column of plain values that may be null.
    pub fn nullable(name: &str, kind: Kind) -> Self {
        Self { nullable: true, ..Self::new(name, kind) }
    }

    fn parquet_type(&self, name: &str) -> Result<TypePtr, ParquetError> {
        let physical = match &self.kind {
            Kind::Bool => Physical::BOOLEAN,
            Kind::Int32 => Physical::INT32,
            Kind::Int64 => Physical::INT64,
            Kind::Float32 => Physical::FLOAT,
            Kind::Float64 => Physical::DOUBLE,
            Kind::Text | Kind::Label => Physical::BYTE_ARRAY,
            Kind::List(fields) => return list_type(name, fields),
        };
        Type::primitive_type_builder(name, physical)
            .with_logical_type((physical == Physical::BYTE_ARRAY).then_some(LogicalType::String))
            .with_repetition(if self.nullable { Repetition::OPTIONAL } else { Repetition::REQUIRED })
            .build()
            .map(Arc::new)
    }
}

fn parquet_types(fields: &[Field]) -> Result<Vec<TypePtr>, ParquetError> {
    fields.iter().map(|field| field.parquet_type(&field.name)).collect()
}

fn list_type(name: &str, fields: &[Field]) -> Result<TypePtr, ParquetError> {
    let group = |name, repetition, fields| {
        Type::group_type_builder(name).with_repetition(repetition).with_fields(fields)
    };
    let element = match fields {
        [only] => only.parquet_type("element")?,
        _ => Arc::new(group("element", Repetition::REQUIRED, parquet_types(fields)?).build()?),
    };
    let list = Arc::new(group("list", Repetition::REPEATED, vec![element]).build()?);
    group(name, Repetition::REQUIRED, vec![list])
        .with_logical_type(Some(LogicalType::List))
        .build()
        .map(Arc::new)
}

/// A table's columns, and how they are encoded. Cheap to clone.
#[derive(Clone)]
pub struct Schema {
    pub(crate) descriptor: SchemaDescPtr,
    pub(crate) properties: WriterPropertiesPtr,
}

impl Schema {
    /// A schema of these columns, compressed with Zstandard.
    pub fn new(fields: &[Field]) -> Result<Self> {
        let root = parquet_types(fields)
            .and_then(|types| Type::group_type_builder("schema").with_fields(types).build())
            .map_err(write_error)?;
        let descriptor = Arc::new(SchemaDescriptor::new(Arc::new(root)));
        let mut properties = WriterProperties::builder()
            .set_created_by("dumpmill".to_owned())
            .set_compression(Compression::ZSTD(ZstdLevel::try_new(1).map_err(write_error)?))
            .set_dictionary_enabled(false)
            .set_statistics_enabled(EnabledStatistics::Chunk)
            .set_offset_index_disabled(true);
        let leaves = fields.iter().flat_map(|field| match &field.kind {
            Kind::List(fields) => &fields[..],
            _ => std::slice::from_ref(field),
        });
        for (leaf, column) in leaves.zip(descriptor.columns()) {
            let path = column.path().clone();
            properties = match leaf.kind {
                Kind::Label => properties.set_column_dictionary_enabled(path, true),
                Kind::Text => properties.set_column_statistics_enabled(path, EnabledStatistics::None),
                _ => properties,
            };
        }
        Ok(Self { descriptor, properties: Arc::new(properties.build()) })
    }
}
