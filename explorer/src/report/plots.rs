//! The data of the report's plots. `plot.typ` draws them.

use frisk_security::{Model, Term};
use serde::Serialize;

use super::figures::Figures;
use super::tables::{error_note, heading};
use crate::advice::Advice;
use crate::experiment;
use crate::results::{Assessed, Results, Row};

pub const NAMES: [&str; 7] =
    ["security", "time", "ram", "proof-size", "time-against-bits", "terms", "histograms"];

/// With more points than this, bars would not fit a page.
const MOST_BARS: usize = 16;
/// The same for a panel of terms per point.
const MOST_PANELS: usize = 6;
const MOST_HISTOGRAMS: usize = 10;

/// Bars per point; marks per point if `x` is given; or `panels` or `histograms` if there are any.
#[derive(Default, Serialize)]
pub struct Plot {
    pub name: &'static str,
    caption: String,
    labels: Vec<String>,
    axis: &'static str,
    /// Decimals of the value beside a bar.
    decimals: usize,
    series: Vec<Series>,
    x: Option<Series>,
    panels: Vec<Panel>,
    histograms: Vec<Histogram>,
}

impl Plot {
    /// A point with no `x` has no mark, so it must not stretch the axis or get a number.
    fn without_unplaced_points(mut self) -> Self {
        fn retain<T>(items: &mut Vec<T>, places: &[Option<f64>]) {
            let mut places = places.iter();
            items.retain(|_| places.next().is_some_and(Option::is_some));
        }
        if let Some(x) = &mut self.x {
            retain(&mut self.labels, &x.values);
            self.series.iter_mut().for_each(|series| retain(&mut series.values, &x.values));
            x.values.retain(Option::is_some);
        }
        self
    }
}

/// How many cases of one row fall in each bin. The first bin starts at 0.
#[derive(Serialize)]
struct Histogram {
    title: String,
    bin_width: f64,
    counts: Vec<usize>,
    mean: f64,
    p99: f64,
}

impl Histogram {
    /// In millions of cycles.
    fn new(row: &Row, core: &str) -> Option<Self> {
        const BINS: usize = 40;
        let cycles = row.case_cycles()?;
        let width = cycles.iter().copied().reduce(f64::max)? / BINS as f64;
        let mut counts = vec![0; BINS];
        for own in cycles {
            counts[((own / width) as usize).min(BINS - 1)] += 1;
        }
        Some(Self {
            title: format!("{}: {core}", row.point.as_str()),
            bin_width: width / 1e6,
            counts,
            mean: row.number("cycles")? / 1e6,
            p99: row.number("cycles_p99")? / 1e6,
        })
    }
}

/// The terms of one point's strongest leg.
#[derive(Serialize)]
struct Panel {
    title: String,
    terms: Vec<(Term, f64)>,
    binding: Term,
    remarks: Vec<String>,
}

impl Panel {
    fn new((point, title): (&Assessed, &String)) -> Option<Self> {
        let model = Model::Conjectured;
        let leg = point.security.as_ref()?.legs.iter().max_by_key(|leg| leg.bound(model).bits)?;
        let settings = point.params.semaphore()?;
        let Advice { raise, idle } =
            Advice::new(&settings, &experiment::system(&settings).ok()?, model);
        Some(Self {
            title: title.clone(),
            terms: leg
                .terms
                .get(&model)?
                .iter()
                .map(|(&term, bits)| (term, bits.rounded_down()))
                .collect(),
            binding: leg.bound(model).binding,
            remarks: [raise].into_iter().chain(idle).collect(),
        })
    }
}

#[derive(Clone, Serialize)]
struct Series {
    name: String,
    values: Vec<Option<f64>>,
}

/// The plots that these results have anything for.
pub fn all(results: &Results, figures: &Figures<'_>) -> Vec<Plot> {
    let points = &results.points;
    let labels: Vec<_> = points
        .iter()
        .map(|point| {
            format!(
                "{}{}",
                point.point,
                if point.hides_witness() == Some(false) { " (reveals witness)" } else { "" }
            )
        })
        .collect();
    let bits = |model: Model| Series {
        name: heading(model.name()),
        values: points
            .iter()
            .map(|point| Some(point.security.as_ref()?.bound(model).bits.rounded_down()))
            .collect(),
    };
    let per_core = |column, unit| -> Vec<_> {
        let series = |(core, name): (_, &str)| Series {
            name: name.to_owned(),
            values: figures.get(core, column, unit),
        };
        figures.cores().map(series).collect()
    };
    let time = "Time at 150 MHz (ms)";
    let error = error_note(results, figures);
    let timed = ["Time of one run.", "Verification time against security."]
        .map(|own| format!("{own} {error}"));
    let plots = [
        (
            "Security of each point.",
            "Security (bits)",
            2,
            vec![bits(Model::Conjectured), bits(Model::Proven)],
            None,
        ),
        (&timed[0], time, 1, per_core("ms", 1.0), None),
        ("Peak stack, heap and static data.", "RAM (KB)", 1, per_core("ram_bytes", 1e3), None),
        (
            "Size of the proof, all legs together.",
            "Proof size (KB)",
            1,
            vec![Series { name: "Proof".into(), values: figures.proof_kb() }],
            None,
        ),
        (
            &timed[1],
            time,
            1,
            per_core("ms", 1.0),
            Some(Series { name: "Conjectured security (bits)".into(), ..bits(Model::Conjectured) }),
        ),
    ];
    let plots = NAMES.into_iter().zip(plots).map(|(name, (caption, axis, decimals, series, x))| {
        Plot {
            name,
            caption: caption.to_owned(),
            labels: labels.clone(),
            axis,
            decimals,
            series,
            x,
            ..Plot::default()
        }
        .without_unplaced_points()
    });
    let has_values = |series: &Series| series.values.iter().any(Option::is_some);
    let mut plots: Vec<_> = plots
        .filter(|plot| {
            plot.series.iter().any(has_values)
                && plot.x.as_ref().map_or(points.len() <= MOST_BARS, has_values)
        })
        .collect();

    let few = points.iter().zip(&labels).filter(|_| points.len() <= MOST_PANELS);
    let panels: Vec<_> = few.filter_map(Panel::new).collect();
    if !panels.is_empty() {
        let terms = Plot {
            name: "terms",
            caption: "Each term of the strongest leg in the conjectured model. The weakest sets the level.".into(),
            axis: "Conjectured security (bits)",
            decimals: 2,
            panels,
            ..Plot::default()
        };
        plots.insert(plots.len().min(1), terms);
    }

    let rows = &results.rows;
    let histogram = |row: &Row| {
        let (_, core) = figures.cores().find(|(target, _)| target.name() == row.target.as_str())?;
        Histogram::new(row, core)
    };
    let histograms: Vec<_> = rows.iter().filter_map(histogram).collect();
    if (1..=MOST_HISTOGRAMS).contains(&histograms.len()) {
        let caption = format!("Cycles of each case, where they vary with the input. {error}");
        plots.push(Plot {
            name: "histograms",
            caption,
            axis: "Cycles (M)",
            histograms,
            ..Plot::default()
        });
    }
    plots
}
