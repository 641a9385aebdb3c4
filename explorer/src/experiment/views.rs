//! `[[table]]`, `[[plot]]` and `[[prediction]]`, read into what `view` works out.

use frisk_security::Model;

use super::keys::{self, Assignment};
use super::node::{Node, Parsed, Value, normalize, suggest};
use super::selection::values_of;
use super::{Point, Target};
use crate::files;
use crate::results::{Row, Source};
use crate::view::{
    Chart, Comparison, Filter, Prediction, Quantity, ROW_KEYS, Relative, Shape, Tabulation, View,
    is_figure,
};

pub const COMPARISONS: &[(Comparison, &[&str])] = &[
    (Comparison::Ratio, &["ratio"]),
    (Comparison::Speedup, &["speedup"]),
    (Comparison::Percent, &["percent"]),
    (Comparison::Difference, &["difference"]),
];

#[derive(Clone, Copy)]
pub enum Kind {
    Line,
    Bar,
    HeatMap,
    Pareto,
}

pub const KINDS: &[(Kind, &[&str])] = &[
    (Kind::Line, &["line"]),
    (Kind::Bar, &["bar"]),
    (Kind::HeatMap, &["heat-map"]),
    (Kind::Pareto, &["pareto"]),
];

/// What a column may be.
#[derive(Clone, Copy, PartialEq)]
enum Takes {
    Figure,
    Label,
    Either,
}

/// Reads declarations. Given an experiment's points, it refuses conditions that select none of them.
#[derive(Clone, Copy, Default)]
pub struct Reader<'a>(pub Option<&'a [Point]>);

impl Reader<'_> {
    /// Reads a list in which no two have the same name.
    pub fn all<T>(
        self,
        list: Option<&Node>,
        read: impl Fn(Self, &Node) -> Parsed<T>,
        name: impl Fn(&T) -> &str,
    ) -> Parsed<Vec<T>> {
        let mut all = Vec::new();
        for node in list.map_or(Ok(&[][..]), |list| list.at_most(super::MAX_DECLARED))? {
            let own = read(self, node)?;
            if all.iter().any(|other| name(other) == name(&own)) {
                return Err(node.origin.error(format!(
                    "the name `{}` is taken; give this {} another",
                    name(&own),
                    node.key
                )));
            }
            all.push(own);
        }
        Ok(all)
    }

    pub fn table(self, node: &Node) -> Parsed<View<Tabulation>> {
        let [name, caption, filter, rename, columns, pivot] =
            node.fields(["name", "caption", "where", "rename", "columns", "pivot"])?;
        let list = node.needs(columns, "columns")?;
        let columns = list
            .items()?
            .iter()
            .map(|own| self.quantity(own, Takes::Either))
            .collect::<Parsed<Vec<_>>>()?;
        if !columns.iter().any(|own| is_figure(&own.key)) {
            return Err(list
                .origin
                .error("a table needs a figure among its `columns`, such as `cycles`"));
        }
        self.view(
            node,
            [name, caption, filter, rename],
            Tabulation { columns, pivot: labels(pivot)? },
        )
    }

    pub fn plot(self, node: &Node) -> Parsed<View<Chart>> {
        let [name, caption, filter, rename, kind, x, y, value, series, log] = node.fields([
            "name", "caption", "where", "rename", "kind", "x", "y", "value", "series", "log",
        ])?;
        let kind = node.needs(kind, "kind")?.choice(KINDS)?;
        let needed = |entry, key, takes| self.quantity(node.needs(entry, key)?, takes);
        let shape = match kind {
            Kind::Line => {
                Shape::Line { x: needed(x, "x", Takes::Label)?, y: needed(y, "y", Takes::Figure)? }
            }
            Kind::Bar if x.is_none() => {
                Shape::Bar { x: vec!["point".to_owned()], y: needed(y, "y", Takes::Figure)? }
            }
            Kind::Bar => Shape::Bar { x: labels(x)?, y: needed(y, "y", Takes::Figure)? },
            Kind::HeatMap => Shape::HeatMap {
                x: needed(x, "x", Takes::Label)?,
                y: needed(y, "y", Takes::Label)?,
                value: needed(value, "value", Takes::Figure)?,
            },
            Kind::Pareto => Shape::Pareto {
                x: x.map_or(Ok(Quantity::of("conjectured_bits")), |x| {
                    self.quantity(x, Takes::Figure)
                })?,
                y: match y {
                    Some(y) => y
                        .items()?
                        .iter()
                        .map(|y| self.quantity(y, Takes::Figure))
                        .collect::<Parsed<_>>()?,
                    None => ["cycles", "ram_bytes", "proof_bytes"].map(Quantity::of).into(),
                },
            },
        };
        let idle = [
            value.filter(|_| !matches!(kind, Kind::HeatMap)),
            log.filter(|_| matches!(kind, Kind::Bar | Kind::HeatMap)),
        ];
        if let Some(idle) = idle.into_iter().flatten().next() {
            return Err(idle
                .origin
                .error(format!("this kind of plot has no `{}`; remove it", idle.key)));
        }
        let axes = log.map_or(Ok(Vec::new()), |log| log.choices(&[(0, &["x"]), (1, &["y"])]))?;
        let series = if series.is_some() { labels(series)? } else { vec!["target".to_owned()] };
        let chart = Chart { shape, series, log: [0, 1].map(|axis| axes.contains(&axis)) };
        self.view(node, [name, caption, filter, rename], chart)
    }

    pub fn prediction(self, node: &Node) -> Parsed<Prediction> {
        let [name, filter, metric, at_least, at_most, to, comparison] =
            node.fields(["name", "where", "metric", "at_least", "at_most", "relative_to", "as"])?;
        let metric = node.needs(metric, "metric")?;
        let key = key(metric, Takes::Figure)?;
        if Model::ALL.iter().any(|model| key.starts_with(model.name())) {
            return Err(metric
                .origin
                .error("bits are counted, not measured; state them in a [[claim]]"));
        }
        let [least, most] = [at_least, at_most].map(|end| end.map(Node::number).transpose());
        let (at_least, at_most) = match (least?, most?) {
            (None, None) => {
                return Err(node.origin.error("a prediction needs `at_least`, `at_most` or both"));
            }
            (Some(least), Some(most)) if least > most => {
                return Err(node.origin.error("`at_least` is above `at_most`; swap them"));
            }
            band => band,
        };
        let (filter, relative) = (self.filter(filter)?, self.relative(to, comparison)?);
        let metric = Quantity { key, unit: Some(1.0), filter, relative, ..Quantity::default() };
        Ok(Prediction { name: node.needs(name, "name")?.text()?, metric, at_least, at_most })
    }

    fn view<T>(
        self,
        node: &Node,
        [name, caption, filter, rename]: [Option<&Node>; 4],
        body: T,
    ) -> Parsed<View<T>> {
        let rename = rename
            .map_or(Ok(&[][..]), Node::entries)?
            .iter()
            .map(|own| Ok((own.key.clone(), own.text()?)));
        Ok(View {
            name: files::slug(&node.needs(name, "name")?.text()?),
            caption: caption.map_or(Ok(String::new()), Node::paragraph)?,
            filter: self.filter(filter)?,
            rename: rename.collect::<Parsed<_>>()?,
            body,
        })
    }

    /// A column's name, or a table that says more.
    fn quantity(self, node: &Node, takes: Takes) -> Parsed<Quantity> {
        if !matches!(node.value, Value::Table(_)) {
            return Ok(Quantity::of(&key(node, takes)?));
        }
        let [value, title, rest @ ..] =
            node.fields(["value", "title", "unit", "decimals", "where", "relative_to", "as"])?;
        let key = key(node.needs(value, "value")?, takes)?;
        if let Some(idle) = rest.into_iter().flatten().find(|_| !is_figure(&key)) {
            return Err(idle
                .origin
                .error(format!("`{key}` is a label, which has no `{}`; remove that", idle.key)));
        }
        let [unit, decimals, filter, to, comparison] = rest;
        Ok(Quantity {
            key,
            title: title.map(Node::text).transpose()?,
            unit: unit.map(Node::positive).transpose()?,
            decimals: decimals.map(|own| own.integer(0..=Quantity::MOST_DECIMALS)).transpose()?,
            filter: self.filter(filter)?,
            relative: self.relative(to, comparison)?,
        })
    }

    fn relative(self, to: Option<&Node>, comparison: Option<&Node>) -> Parsed<Option<Relative>> {
        match (to, comparison) {
            (None, None) => Ok(None),
            (None, Some(alone)) => {
                Err(alone.origin.error("`as` needs a baseline; add `relative_to = { ... }`"))
            }
            _ => Ok(Some(Relative {
                to: self.filter(to)?,
                comparison: comparison
                    .map_or(Ok(Comparison::Ratio), |own| own.choice(COMPARISONS))?,
            })),
        }
    }

    fn filter(self, table: Option<&Node>) -> Parsed<Filter> {
        let Some(table) = table else { return Ok(Filter::default()) };
        let condition = |node: &Node| {
            let value = |item: &Node| match node.key.as_str() {
                "target" => item
                    .choice(Target::SPELLINGS)
                    .map(|own| own.name().to_owned())
                    .or_else(|error| {
                        // A published figure may be of any processor.
                        let is_published = table
                            .entries()?
                            .iter()
                            .any(|own| ["publication", "run", "chip"].contains(&&*own.key));
                        if is_published { item.text() } else { Err(error) }
                    }),
                "source" => item.choice(Source::SPELLINGS).map(|own| own.name().to_owned()),
                _ => item.text(),
            };
            let values = match ROW_KEYS.contains(&node.key.as_str()) {
                true => node.items()?.iter().map(value).collect::<Parsed<_>>()?,
                false if keys::names().any(|key| key == node.key) => {
                    values_of(node)?.iter().map(Assignment::value).collect()
                }
                false => return Err(node.unknown(ROW_KEYS.into_iter().chain(keys::names()))),
            };
            Ok((node.key.clone(), values))
        };
        let mut filter =
            Filter(keys::flatten(table.entries()?)?.iter().map(condition).collect::<Parsed<_>>()?);
        // The order of the keys must not change a prediction's seal.
        filter.0.sort();
        let admits = |point: &Point| {
            filter.0.iter().all(|(key, values)| match key.as_str() {
                "point" => values.contains(&point.name),
                "variant" => point.variant.as_ref().is_some_and(|name| values.contains(name)),
                key => {
                    ROW_KEYS.contains(&key)
                        || point.settings.params().get(key).is_some_and(|own| values.contains(&own))
                }
            })
        };
        match self.0 {
            Some(points) if !points.iter().any(admits) => Err(table.origin.error(format!(
                "`{}` selects no point; `frisk check` lists them without it",
                table.key
            ))),
            _ => Ok(filter),
        }
    }
}

fn key(node: &Node, takes: Takes) -> Parsed<String> {
    let given = node.text()?;
    let labels = ROW_KEYS.into_iter().chain(keys::names()).filter(|_| takes != Takes::Figure);
    let known = labels.chain(Row::figure_names().filter(|_| takes != Takes::Label));
    if let Some(key) = known.clone().find(|key| normalize(key) == normalize(&given)) {
        return Ok(key.to_owned());
    }
    let what = ["a figure", "a parameter or a label", "a column of the results"][takes as usize];
    Err(node.origin.error(format!(
        "`{}` must be {what}, not `{given:.40}`; {}",
        node.key,
        suggest(&given, known)
    )))
}

fn labels(list: Option<&Node>) -> Parsed<Vec<String>> {
    list.map_or(Ok(&[][..]), Node::items)?.iter().map(|own| key(own, Takes::Label)).collect()
}
