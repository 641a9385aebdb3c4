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

/// The tables whose keys are the user's own names, and so keep their spelling.
const NAMED_BY_THE_USER: [&str; 3] = ["files", "rename", "results"];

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

/// The one of `options` that `given` is a spelling of.
pub fn find<T: Copy>(options: &[(T, &[&str])], given: &str) -> Option<T> {
    let given = normalize(given);
    let is_named = |names: &[&str]| names.iter().any(|name| normalize(name) == given);
    options.iter().find(|(_, names)| is_named(names)).map(|&(value, _)| value)
}

/// Refuses a key that stands twice, which TOML allows if the two are spelled differently.
pub fn distinct(entries: Vec<Node>) -> Parsed<Vec<Node>> {
    match entries.iter().duplicates_by(|entry| &entry.key).next() {
        Some(second) => {
            Err(second.origin.error(format!("`{:.60}` is set twice; remove one", second.key)))
        }
        None => Ok(entries),
    }
}

/// A number in any form that TOML has for one, which may have come in quotes.
fn number(text: &str) -> Option<f64> {
    let as_toml = || {
        let value: toml::Value = text.parse().ok()?;
        value.as_float().or(value.as_integer().map(|whole| whole as f64))
    };
    text.parse().ok().or_else(as_toml).filter(|number: &f64| number.is_finite())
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
    pub const MAX_BITS: f64 = 1024.0;

    pub fn parse(source: &Arc<Source>) -> Parsed<Self> {
        let table = DeTable::parse(&source.text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            Origin { source: Arc::clone(source), offset }
                .error(format!("not valid TOML: {}", error.message()))
        })?;
        Self::convert("", 0, DeValue::Table(table.into_inner()), source)
    }

    fn convert(key: &str, offset: usize, value: DeValue<'_>, source: &Arc<Source>) -> Parsed<Self> {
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
                items.into_iter().map(|item| child(key, item.span().start, item)).try_collect()?,
            ),
            DeValue::Table(entries) => {
                let usual = |own: &str| match NAMED_BY_THE_USER.contains(&key) {
                    true => own.to_owned(),
                    false => own.to_lowercase().replace(['-', ' '], "_"),
                };
                let entries = entries
                    .into_iter()
                    .map(|(key, value)| child(&usual(key.get_ref()), key.span().start, value));
                Value::Table(distinct(entries.try_collect()?)?)
            }
        };
        let origin = Origin { source: Arc::clone(source), offset };
        Ok(Self { key: key.to_owned(), value, origin })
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

    /// The items of a list that may have only so many.
    pub fn at_most(&self, most: usize) -> Parsed<&[Node]> {
        let items = self.items()?;
        let excess = |own: &Node| {
            own.origin.error(format!("a file may have {most} of `{}`; split this one", self.key))
        };
        items.get(most).map_or(Ok(items), |own| Err(excess(own)))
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
        self.scalar("a number", number)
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
        self.scalar("a number above 0", |text| number(text).filter(|&own| own > 0.0))
    }

    pub fn boolean(&self) -> Parsed<bool> {
        self.scalar("true or false", |text| text.to_lowercase().parse().ok())
    }

    pub fn integer(&self, range: RangeInclusive<usize>) -> Parsed<usize> {
        let what = format!("a whole number from {} to {}", range.start(), range.end());
        // `16.0` is whole, but `1.000` may be meant as a thousand.
        let is_grouped = |text: &str| text.split('.').nth(1).is_some_and(|rest| rest.len() == 3);
        self.scalar(&what, |text| {
            let whole = number(text).filter(|&own| own as usize as f64 == own && !is_grouped(text));
            whole.map(|own| own as usize).filter(|own| range.contains(own))
        })
    }

    pub fn bits(&self) -> Parsed<f64> {
        self.scalar(&format!("a number of bits, above 0 and at most {}", Self::MAX_BITS), |text| {
            number(text).filter(|&bits| bits > 0.0 && bits <= Self::MAX_BITS)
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
        find(options, &given).ok_or_else(|| {
            self.origin.error(format!(
                "`{}` can't be `{given:.40}`; {}",
                self.key,
                suggest(&given, names)
            ))
        })
    }

    /// A list of `options`, each at most once. They may be joined by `+`, as frisk prints them.
    pub fn choices<T: Copy + PartialEq>(&self, options: &[(T, &[&str])]) -> Parsed<Vec<T>> {
        let parts = |item: &Node| match &item.value {
            Value::Scalar(text) => (text.split('+'))
                .map(|part| Node {
                    key: item.key.clone(),
                    value: Value::Scalar(part.to_owned()),
                    origin: item.origin.clone(),
                })
                .collect(),
            _ => vec![item.clone()],
        };
        let mut chosen = Vec::new();
        for item in self.items()?.iter().flat_map(parts) {
            let value = item.choice(options)?;
            if chosen.contains(&value) {
                return Err(item.origin.error(format!(
                    "`{}` lists `{}` twice; remove one",
                    self.key,
                    item.text()?
                )));
            }
            chosen.push(value);
        }
        Ok(chosen)
    }
}
