//! One Parquet column's values, as cells.

use super::damaged;
use crate::read::declared::{CellType, DeclaredType, TypedCell};
use base::{Result, refuse};
use chrono::{DateTime, NaiveTime};
use parquet::basic::{ConvertedType, LogicalType, TimeUnit, Type};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::{AsBytes, DataType};
use parquet::schema::types::ColumnDescriptor;
use std::fmt::Display;

/// Gives the next row's cell each time that it is called.
pub type Cells = Box<dyn FnMut() -> Result<TypedCell>>;

const BATCH_ROWS: usize = 1024;
const NANOSECONDS: i64 = 1_000_000_000;
const DAY_SECONDS: i64 = 86_400;

/// What a column's stored values stand for.
#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Boolean,
    Number,
    Unsigned,
    HalfFloat,
    Decimal { scale: usize },
    Date,
    Time { ticks_per_second: i64 },
    Timestamp { ticks_per_second: i64 },
    Text,
    Uuid,
}

impl Meaning {
    /// Old writers give only a converted type, which cannot express all the logical ones.
    pub fn of(column: &ColumnDescriptor) -> Self {
        use ConvertedType::*;
        let ticks = |unit: &TimeUnit| match unit {
            TimeUnit::MILLIS => 1_000,
            TimeUnit::MICROS => 1_000_000,
            TimeUnit::NANOS => NANOSECONDS,
        };
        match (column.logical_type_ref(), column.converted_type()) {
            (Some(LogicalType::Time(time)), _) => {
                Self::Time { ticks_per_second: ticks(&time.unit) }
            }
            (Some(LogicalType::Timestamp(time)), _) => {
                Self::Timestamp { ticks_per_second: ticks(&time.unit) }
            }
            (Some(LogicalType::Float16), _) => Self::HalfFloat,
            (Some(LogicalType::Uuid), _) => Self::Uuid,
            (_, TIME_MILLIS) => Self::Time { ticks_per_second: 1_000 },
            (_, TIME_MICROS) => Self::Time { ticks_per_second: 1_000_000 },
            (_, TIMESTAMP_MILLIS) => Self::Timestamp { ticks_per_second: 1_000 },
            (_, TIMESTAMP_MICROS) => Self::Timestamp { ticks_per_second: 1_000_000 },
            (_, DATE) => Self::Date,
            (_, DECIMAL) => Self::Decimal { scale: column.type_scale().clamp(0, 255) as usize },
            (_, UINT_8 | UINT_16 | UINT_32 | UINT_64) => Self::Unsigned,
            _ => match column.physical_type() {
                Type::BOOLEAN => Self::Boolean,
                Type::INT96 => Self::Timestamp { ticks_per_second: NANOSECONDS },
                Type::BYTE_ARRAY | Type::FIXED_LEN_BYTE_ARRAY => Self::Text,
                Type::INT32 | Type::INT64 | Type::FLOAT | Type::DOUBLE => Self::Number,
            },
        }
    }

    pub fn declared_type(self) -> Option<DeclaredType> {
        match self {
            Self::Number | Self::Unsigned | Self::HalfFloat | Self::Decimal { .. } => {
                Some(DeclaredType::Number)
            }
            Self::Date | Self::Timestamp { .. } => Some(DeclaredType::Date),
            Self::Text | Self::Uuid => Some(DeclaredType::Text),
            Self::Boolean | Self::Time { .. } => None,
        }
    }

    pub fn cells(self, reader: ColumnReader) -> Cells {
        use ColumnReader::*;
        match reader {
            BoolColumnReader(reader) => cells(reader, |&flag| Ok(TypedCell::boolean(flag))),
            Int32ColumnReader(reader) if self == Self::Unsigned => {
                cells(reader, |value| Ok(number(value.cast_unsigned())))
            }
            Int32ColumnReader(reader) => cells(reader, move |&value| self.integer(value.into())),
            Int64ColumnReader(reader) => cells(reader, move |&value| self.integer(value)),
            // Nanoseconds since 1970 overflow at dates such as 9999-12-31, which stands for "never".
            Int96ColumnReader(reader) => cells(reader, |value| {
                let [low, high, _] = value.data() else { unreachable!("an INT96 has three words") };
                let of_day = (u64::from(*high) << 32) + u64::from(*low);
                timestamp(value.to_seconds(), (of_day % NANOSECONDS as u64) as u32)
            }),
            FloatColumnReader(reader) => cells(reader, |&value| Ok(float(value))),
            DoubleColumnReader(reader) => cells(reader, |&value| Ok(float(value))),
            ByteArrayColumnReader(reader) => {
                cells(reader, move |value| self.bytes(value.as_bytes()))
            }
            FixedLenByteArrayColumnReader(reader) => {
                cells(reader, move |value| self.bytes(value.as_bytes()))
            }
        }
    }

    pub fn integer(self, value: i64) -> Result<TypedCell> {
        let nanoseconds = |ticks: i64| (value.rem_euclid(ticks) * (NANOSECONDS / ticks)) as u32;
        match self {
            Self::Unsigned => Ok(number(value.cast_unsigned())),
            Self::Decimal { scale } => Ok(decimal(value.into(), scale)),
            Self::Date => {
                let midnight = DateTime::from_timestamp(value.saturating_mul(DAY_SECONDS), 0);
                dated(midnight.map(|midnight| midnight.date_naive()), CellType::Date)
            }
            Self::Timestamp { ticks_per_second: ticks } => {
                timestamp(value.div_euclid(ticks), nanoseconds(ticks))
            }
            Self::Time { ticks_per_second: ticks } => {
                let time = u32::try_from(value.div_euclid(ticks)).ok().and_then(|seconds| {
                    NaiveTime::from_num_seconds_from_midnight_opt(seconds, nanoseconds(ticks))
                });
                dated(time, CellType::Time)
            }
            _ => Ok(number(value)),
        }
    }

    fn bytes(self, bytes: &[u8]) -> Result<TypedCell> {
        Ok(match (self, bytes) {
            (Self::HalfFloat, &[low, high]) => {
                float(half::f16::from_le_bytes([low, high]).to_f32())
            }
            (Self::Decimal { scale }, [first, rest @ ..]) => {
                let digits =
                    rest.iter().try_fold(i128::from(first.cast_signed()), |high, &byte| {
                        high.checked_mul(256)?.checked_add(byte.into())
                    });
                let Some(digits) = digits else { refuse!("the decimal has more than 38 digits") };
                decimal(digits, scale)
            }
            _ => match str::from_utf8(bytes) {
                Ok(text) if self == Self::Text => TypedCell::new(text, CellType::Text),
                _ => {
                    let hex: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
                    TypedCell::new(hex, CellType::Text)
                }
            },
        })
    }
}

fn cells<T: DataType>(
    mut reader: ColumnReaderImpl<T>,
    convert: impl Fn(&T::T) -> Result<TypedCell> + 'static,
) -> Cells {
    // Nulls have a level of 0 and no value. A column that cannot be null has no levels.
    let mut levels = Vec::new().into_iter();
    let mut values = Vec::new().into_iter();
    Box::new(move || {
        if levels.len() == 0 && values.len() == 0 {
            let mut new_levels = Vec::new();
            let mut new_values = Vec::new();
            reader
                .read_records(BATCH_ROWS, Some(&mut new_levels), None, &mut new_values)
                .map_err(damaged)?;
            levels = new_levels.into_iter();
            values = new_values.into_iter();
        }
        if levels.next() == Some(0) {
            return Ok(TypedCell::default());
        }
        convert(&values.next().ok_or_else(|| damaged("the column ends early"))?)
    })
}

fn number(value: impl Display) -> TypedCell {
    TypedCell::new(value.to_string(), CellType::Number)
}

/// With the fewest digits that tell it apart in its own precision, as a CSV export has it.
fn float(value: impl ryu::Float) -> TypedCell {
    match ryu::Buffer::new().format(value) {
        "NaN" => TypedCell::default(),
        digits => TypedCell::new(digits.strip_suffix(".0").unwrap_or(digits), CellType::Number),
    }
}

fn decimal(digits: i128, scale: usize) -> TypedCell {
    let padded = format!("{:0width$}", digits.unsigned_abs(), width = scale + 1);
    let (whole, fraction) = padded.split_at(padded.len() - scale);
    let sign = if digits < 0 { "-" } else { "" };
    let point = if scale > 0 { "." } else { "" };
    number(format_args!("{sign}{whole}{point}{fraction}"))
}

fn timestamp(seconds: i64, nanoseconds: u32) -> Result<TypedCell> {
    let moment = DateTime::from_timestamp(seconds, nanoseconds);
    dated(moment.map(|moment| moment.naive_utc()), CellType::Date)
}

fn dated(value: Option<impl Display>, kind: CellType) -> Result<TypedCell> {
    let Some(value) = value else { refuse!("the date or time is out of range") };
    Ok(TypedCell::new(value.to_string(), kind))
}
