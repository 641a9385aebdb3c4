//! `results.parquet`: the columns of `results.csv`, with their types.

use std::sync::Arc;

use anyhow::{Context, Result};
use parquet::basic::{LogicalType, Repetition, Type as Physical};
use parquet::data_type::{ByteArray, ByteArrayType, DataType, DoubleType, Int64Type};
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::types::Type;

use super::Results;
use super::frames::Cells;

fn write<T: DataType>(
    column: &mut SerializedColumnWriter<'_>,
    cells: impl Iterator<Item = Option<T::T>>,
) -> Result<()> {
    let (mut values, mut is_there) = (Vec::new(), Vec::new());
    for cell in cells {
        is_there.push(i16::from(cell.is_some()));
        values.extend(cell);
    }
    column.typed::<T>().write_batch(&values, Some(&is_there), None)?;
    Ok(())
}

impl Results {
    pub fn parquet(&self) -> Result<Vec<u8>> {
        let columns = self.columns();
        let field = |(name, cells): &(String, Cells<'_>)| {
            let (physical, logical) = match cells {
                Cells::Text(_) => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
                Cells::Counts(_) => (Physical::INT64, None),
                Cells::Reals(_) => (Physical::DOUBLE, None),
            };
            let field = Type::primitive_type_builder(name, physical).with_logical_type(logical);
            field.with_repetition(Repetition::OPTIONAL).build().map(Arc::new)
        };
        let schema = Type::group_type_builder("results")
            .with_fields(columns.iter().map(field).collect::<Result<_, _>>()?);
        let properties = WriterProperties::builder()
            .set_statistics_enabled(EnabledStatistics::None)
            .set_dictionary_enabled(false);
        let mut file = SerializedFileWriter::new(
            Vec::new(),
            schema.build()?.into(),
            properties.build().into(),
        )?;
        let mut group = file.next_row_group()?;
        for (_, cells) in columns {
            let mut column = group.next_column()?.context("the schema lacks a column")?;
            match cells {
                Cells::Text(cells) => {
                    let cells = cells
                        .iter()
                        .map(|cell| (!cell.is_empty()).then(|| ByteArray::from(&**cell)));
                    write::<ByteArrayType>(&mut column, cells)
                }
                Cells::Counts(cells) => write::<Int64Type>(&mut column, cells.into_iter()),
                Cells::Reals(cells) => write::<DoubleType>(&mut column, cells.into_iter()),
            }?;
            column.close()?;
        }
        group.close()?;
        Ok(file.into_inner()?)
    }
}
