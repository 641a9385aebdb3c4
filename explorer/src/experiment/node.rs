//! TOML values that know their line, and the ways to read one as a type.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use frisk_security::PowerOfTwo;
use itertools::Itertools;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::source::{Diagnostic, Origin, Source};

pub type Parsed<T> = Result<T, Diagnostic>;

#[derive(Clone, Debug)]
pub enum Value {
    /// A string, number, boolean or date, as text. The key decides how to read it, so quotes
    /// around a number make no difference.
    Scalar(String),
    List(Vec<Node>),
    Table(Vec<Node>),
}

#[derive(Clone, Debug)]
pub struct Node {
    /// The key that this value, or the list around it, stands under.
    pub key: String,
    pub value: Value,
    pub origin: Origin,
}

/// Ignores case and punctuation, so that `BabyBear` and `SHA-256` are understood.
pub fn normalize(name: &str) -> String {
    name.chars().filter(|c| !matches!(c, '-' | '_' | ' ')).flat_map(char::to_lowercase).collect()
}

/// Names the closest of `known`, if one is close, or else all of them.
pub fn suggest<'a>(given: &str, known: impl Iterator<Item = &'a str> + Clone) -> String {
    let given = normalize(given);
    let scored = known.clone().map(|name| (strsim::jaro_winkler(&given, &normalize(name)), name));
    match scored.filter(|(score, _)| *score > 0.8).max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((_, name)) => format!("did you mean `{name}`?"),
        None => format!("use one of {}", known.map(|name| format!("`{name}`")).join(", ")),
    }
}

impl Node {
    pub fn parse(source: &Arc<Source>) -> Parsed<Self> {
        let table = DeTable::parse(&source.text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            Origin { source: Arc::clone(source), offset }
                .error(format!("not valid TOML: {}", error.message()))
        })?;
        Ok(Self::convert("", 0, DeValue::Table(table.into_inner()), source))
    }

    fn convert(key: &str, offset: usize, value: DeValue<'_>, source: &Arc<Source>) -> Self {
        let child = |key: &str, offset, value: Spanned<DeValue<'_>>| {
            Self::convert(key, offset, value.into_inner(), source)
        };
        let value = match value {
            DeValue::String(text) => Value::Scalar(text.into_owned()),
            DeValue::Integer(integer) => Value::Scalar(
                i128::from_str_radix(integer.as_str(), integer.radix())
                    .map_or_else(|_| integer.to_string(), |number| number.to_string()),
            ),
            DeValue::Float(float) => Value::Scalar(float.as_str().to_owned()),
            DeValue::Boolean(truth) => Value::Scalar(truth.to_string()),
            DeValue::Datetime(date) => Value::Scalar(date.to_string()),
            DeValue::Array(items) => Value::List(
                items.into_iter().map(|item| child(key, item.span().start, item)).collect(),
            ),
            DeValue::Table(entries) => Value::Table(
                entries
                    .into_iter()
                    .map(|(key, value)| child(key.get_ref(), key.span().start, value))
                    .collect(),
            ),
        };
        Self { key: key.to_owned(), value, origin: Origin { source: Arc::clone(source), offset } }
    }

    /// An error that says what this key takes.
    pub fn expected(&self, what: &str) -> Diagnostic {
        let found = match &self.value {
            Value::Scalar(text) => format!("`{text:.40}`"),
            Value::List(items) if items.is_empty() => "an empty list".to_owned(),
            Value::List(_) => "a list (lists of values to try go under [sweep])".to_owned(),
            Value::Table(_) => "a table".to_owned(),
        };
        self.origin.error(format!("`{}` must be {what}, not {found}", self.key))
    }

    pub fn unknown<'a>(&self, known: impl Iterator<Item = &'a str> + Clone) -> Diagnostic {
        self.origin.error(format!("unknown key `{:.60}`; {}", self.key, suggest(&self.key, known)))
    }

    pub fn entries(&self) -> Parsed<&[Node]> {
        match &self.value {
            Value::Table(entries) => Ok(entries),
            _ => Err(self.expected("a table")),
        }
    }

    /// The entries of a table with no other keys than `keys`, in their order.
    pub fn fields<const N: usize>(&self, keys: [&str; N]) -> Parsed<[Option<&Node>; N]> {
        let entries = self.entries()?;
        match entries.iter().find(|entry| !keys.contains(&entry.key.as_str())) {
            Some(entry) => Err(entry.unknown(keys.into_iter())),
            None => Ok(keys.map(|key| entries.iter().find(|entry| entry.key == key))),
        }
    }

    /// An entry of this table that has no default.
    pub fn needs<'a>(&self, entry: Option<&'a Node>, key: &str) -> Parsed<&'a Node> {
        entry.ok_or_else(|| self.origin.error(format!("`{key}` is not set; add it here")))
    }

    /// The items of a list. A single value stands for a list of one.
    pub fn items(&self) -> Parsed<&[Node]> {
        match &self.value {
            Value::List(items) if items.is_empty() => Err(self.expected("at least one value")),
            Value::List(items) => Ok(items),
            _ => Ok(std::slice::from_ref(self)),
        }
    }

    fn scalar<T>(&self, what: &str, read: impl FnOnce(&str) -> Option<T>) -> Parsed<T> {
        match &self.value {
            Value::Scalar(text) => read(text.trim()),
            _ => None,
        }
        .ok_or_else(|| self.expected(what))
    }

    /// One line of text.
    pub fn text(&self) -> Parsed<String> {
        let fits = |text: &str| (1..=200).contains(&text.len()) && !text.contains(char::is_control);
        self.scalar("one line of text, of at most 200 bytes", |text| {
            fits(text).then(|| text.to_owned())
        })
    }

    /// Text on any number of lines, as one.
    pub fn paragraph(&self) -> Parsed<String> {
        self.scalar("text of at most 2000 bytes", |text| {
            let text = text.split_ascii_whitespace().join(" ");
            (text.len() <= 2000 && !text.contains(char::is_control)).then_some(text)
        })
    }

    pub fn number(&self) -> Parsed<f64> {
        self.scalar("a number", |text| text.parse().ok().filter(|number: &f64| number.is_finite()))
    }

    /// A path, relative to the file that gives it.
    pub fn path(&self) -> Parsed<PathBuf> {
        Ok(self.origin.source.folder().join(self.text()?))
    }

    /// The root of the file that this value names, which may be a built-in one of this kind.
    pub fn open(&self, kind: &str) -> Parsed<Self> {
        let source = Source::open(kind, Path::new(&self.text()?), self.origin.source.folder());
        Self::parse(&source.map_err(|message| self.origin.error(message))?)
    }

    pub fn positive(&self) -> Parsed<f64> {
        self.scalar("a number above 0", |text| {
            text.parse().ok().filter(|&number: &f64| number > 0.0 && number.is_finite())
        })
    }

    pub fn boolean(&self) -> Parsed<bool> {
        self.scalar("true or false", |text| text.to_lowercase().parse().ok())
    }

    pub fn integer(&self, range: RangeInclusive<usize>) -> Parsed<usize> {
        let what = format!("a whole number from {} to {}", range.start(), range.end());
        self.scalar(&what, |text| text.parse().ok().filter(|number| range.contains(number)))
    }

    pub fn bits(&self) -> Parsed<f64> {
        self.scalar("a number of bits, above 0 and at most 1024", |text| {
            text.parse().ok().filter(|&bits| bits > 0.0 && bits <= 1024.0)
        })
    }

    pub fn power_of_two(&self, range: RangeInclusive<usize>) -> Parsed<PowerOfTwo> {
        let number = self.integer(range)? as u64;
        number.try_into().map_err(|_| {
            let above = number.next_power_of_two();
            self.expected(&format!(
                "a power of two (the factor, not its log), such as {} or {above}",
                above / 2
            ))
        })
    }

    /// One of `options`, each with its name first and then other spellings.
    pub fn choice<T: Copy>(&self, options: &[(T, &[&str])]) -> Parsed<T> {
        let names = options.iter().map(|(_, names)| names[0]);
        let given = self.scalar(&format!("one of {}", names.clone().join(", ")), |text| {
            Some(text.to_owned())
        })?;
        let found = options
            .iter()
            .find(|(_, names)| names.iter().any(|name| normalize(name) == normalize(&given)));
        found.map(|&(value, _)| value).ok_or_else(|| {
            self.origin.error(format!(
                "`{}` can't be `{given:.40}`; {}",
                self.key,
                suggest(&given, names)
            ))
        })
    }

    /// A list of `options`, each at most once.
    pub fn choices<T: Copy + PartialEq>(&self, options: &[(T, &[&str])]) -> Parsed<Vec<T>> {
        let mut chosen = Vec::new();
        for item in self.items()? {
            let value = item.choice(options)?;
            if chosen.contains(&value) {
                return Err(item
                    .origin
                    .error(format!("`{}` lists the same value twice; remove one", self.key)));
            }
            chosen.push(value);
        }
        Ok(chosen)
    }
}
