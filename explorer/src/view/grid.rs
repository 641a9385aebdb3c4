//! Rows laid out as lines and columns. A cell holds one row's figure, and never a blend of several.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;

use super::entry::Entry;
use super::{Quantity, View};
use crate::report::tables::error_sentence;
use crate::results::{Results, Source};

/// The figures of one quantity, for one value of the pivot.
pub(super) struct Series<'a> {
    pub quantity: &'a Quantity,
    /// Empty for a quantity that the pivot's value does not change.
    pub pivoted: Vec<String>,
    /// Per line.
    pub values: Vec<Option<f64>>,
    sources: BTreeSet<Source>,
}

pub(super) struct Grid<'a> {
    /// The keys that were asked for, then those that it takes to tell the lines apart.
    pub keys: Vec<String>,
    /// Per line, its value of each key.
    pub lines: Vec<Vec<String>>,
    pub series: Vec<Series<'a>>,
    /// The view's caption, with what a reader must know about these figures.
    pub caption: String,
}

/// A column's rows, each with its value.
type Column<'a> = (&'a Quantity, Vec<String>, Vec<(Entry<'a>, f64)>);

impl<'a> Grid<'a> {
    pub fn new<T>(
        view: &View<T>,
        results: &'a Results,
        (mut keys, pivot): (Vec<String>, &[String]),
        quantities: &[&'a Quantity],
    ) -> Self {
        let (all, swept) = (Entry::all(results), &results.declared.swept);
        let chosen = all.iter().filter(|entry| view.filter.admits(entry)).collect_vec();
        let shows_sources =
            view.filter.is_about_sources() || keys.iter().chain(pivot).any(|key| key == "source");
        let mut columns: Vec<Column<'a>> = Vec::new();
        for &quantity in quantities {
            let read = quantity.reader(&all, swept);
            let takes_published = shows_sources || quantity.filter.is_about_sources();
            let rows =
                chosen.iter().filter(|own| takes_published || own.row.source != Source::Published);
            let rows = rows
                .filter(|own| quantity.filter.admits(own))
                .filter_map(|own| Some((**own, read(own)?)));
            // A proof's size is the same on every target, and a column may have chosen its own.
            let splits = |key: &&String| {
                !(quantity.filter.names(key) || quantity.is_of_the_point() && *key == "target")
            };
            let own_pivot = pivot.iter().filter(splits).cloned().collect_vec();
            let groups = in_order(rows.map(|row| (row.0.texts(&own_pivot), row)));
            columns.extend(groups.into_iter().map(|(pivoted, rows)| (quantity, pivoted, rows)));
        }
        let candidates = ["source", "target", "machine", "variant"]
            .into_iter()
            .chain(swept.iter().map(String::as_str));
        let candidates = candidates.chain(["point", "publication", "run"]).collect_vec();
        while let Some(key) =
            columns.iter().find_map(|column| missing_key(column, &keys, &candidates))
        {
            keys.push(key.to_owned());
        }

        let mut entries =
            columns.iter().flat_map(|(.., rows)| rows).map(|(entry, _)| entry).collect_vec();
        entries.sort_by_key(|own| (own.row.source == Source::Published, own.point.index));
        let lines = entries.iter().map(|entry| entry.texts(&keys)).unique().collect_vec();
        let place: HashMap<_, _> = lines.iter().zip(0..).collect();
        let series = columns.iter().map(|(quantity, pivoted, rows)| {
            let mut values = vec![None; lines.len()];
            rows.iter()
                .for_each(|(entry, value)| values[place[&entry.texts(&keys)]] = Some(*value));
            let sources = rows.iter().map(|(entry, _)| entry.row.source);
            let sources = sources
                .filter(|&source| source == Source::Published || !quantity.is_of_the_point());
            Series { quantity, pivoted: pivoted.clone(), values, sources: sources.collect() }
        });
        let mut grid = Self { series: series.collect(), keys, lines, caption: String::new() };
        grid.caption = [view.caption.clone()]
            .into_iter()
            .chain(grid.remarks(results, &entries))
            .filter(|own| !own.is_empty())
            .join(" ");
        grid
    }

    fn remarks(&self, results: &Results, entries: &[&Entry<'_>]) -> Vec<String> {
        let has = |key: &str| self.keys.iter().any(|own| own == key);
        let sources: BTreeSet<_> = self.series.iter().flat_map(|own| &own.sources).collect();
        let mut remarks = Vec::new();
        for &&source in sources.iter().filter(|_| !has("source")) {
            let titles = self
                .series
                .iter()
                .filter(|own| own.sources.contains(&source))
                .map(|own| own.quantity.title());
            let which = titles
                .map(|title| title.split(" (").next().unwrap_or_default().to_owned())
                .unique()
                .join(", ");
            let how = ["measured on the host", "emulated", "measured on a board", "published"]
                [source as usize];
            let is_pivoted = self
                .series
                .iter()
                .any(|own| own.pivoted.iter().any(|value| value == source.name()));
            remarks.extend((!is_pivoted).then(|| format!("{which}: {how}.")));
        }
        let is_timed = |own: &Series<'_>| {
            !own.quantity.key.ends_with("_bytes") && own.sources.contains(&Source::Emulated)
        };
        remarks
            .extend(self.series.iter().any(is_timed).then(|| error_sentence(&results.provenance)));
        let revealing = entries.iter().filter(|own| own.point.hides_witness() == Some(false));
        let names = revealing
            .clone()
            .map(|own| own.point.variant.as_ref().unwrap_or(&own.point.point))
            .unique()
            .collect_vec();
        let hiding = entries.iter().filter(|own| own.point.hides_witness() == Some(true));
        let is_mixed = hiding
            .clone()
            .any(|own| own.point.variant.as_ref().is_some_and(|name| names.contains(&name)));
        remarks.extend((!names.is_empty() && !has("witness")).then(|| match names.len() {
            _ if hiding.clone().next().is_none() => "These proofs reveal the witness.".to_owned(),
            ..=3 if !is_mixed => {
                format!("Proofs of {} reveal the witness.", names.iter().join(", "))
            }
            _ => "Proofs without zero knowledge reveal the witness.".to_owned(),
        }));
        let cited = |name: &String| entries.iter().any(|own| own.row.publication == *name);
        let citations = results.provenance.publications.iter().filter(|(name, _)| cited(name));
        remarks.extend(citations.map(|(_, citation)| format!("Published: {citation}.")));
        remarks
    }
}

/// Groups by key, in the order in which the keys first appear.
pub(super) fn in_order<T>(
    items: impl Iterator<Item = (Vec<String>, T)>,
) -> Vec<(Vec<String>, Vec<T>)> {
    let (mut groups, mut places) = (Vec::new(), HashMap::new());
    for (key, item) in items {
        let place = *places.entry(key).or_insert_with_key(|key| {
            groups.push((key.clone(), Vec::new()));
            groups.len() - 1
        });
        groups[place].1.push(item);
    }
    groups
}

/// A key without which a column would mix sources or machines, or have two figures for one line.
fn missing_key<'k>(
    (quantity, _, rows): &Column<'_>,
    keys: &[String],
    candidates: &[&'k str],
) -> Option<&'k str> {
    let unused = candidates.iter().copied().filter(|key| !keys.iter().any(|own| own == key));
    let is_mixed = |key: &str| match key {
        "source" if quantity.is_of_the_point() => {
            !rows.iter().map(|own| own.0.row.source == Source::Published).all_equal()
        }
        "source" => !rows.iter().map(|own| own.0.row.source).all_equal(),
        "machine" if !quantity.is_of_the_point() => !rows
            .iter()
            .filter(|own| own.0.row.source == Source::Host)
            .map(|own| &own.0.row.machine)
            .all_equal(),
        _ => false,
    };
    unused.clone().find(|key| is_mixed(key)).or_else(|| {
        let mut seen = HashMap::new();
        rows.iter().find_map(|(entry, value)| {
            let (first, known) = *seen.entry(entry.texts(keys)).or_insert((entry, value));
            (known != value)
                .then(|| unused.clone().find(|key| first.text(key) != entry.text(key)))?
        })
    })
}
