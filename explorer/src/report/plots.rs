//! The data of the report's plots. `plot.typ` draws them.

use frisk_security::{Model, Term};
use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value, json};

use super::figures::Figures;
use super::tables::error_note;
use crate::advice::Advice;
use crate::experiment;
use crate::results::{Assessed, Results, Row};
use crate::table::heading;

/// With more points than this, bars would not fit a page.
const MOST_BARS: usize = 16;
/// The same for a panel of terms per point.
const MOST_PANELS: usize = 6;
const MOST_HISTOGRAMS: usize = 10;
const MOST_NUMBERED: usize = 12;

const TIME: &str = "Time at 150 MHz (ms)";
const BITS: &str = "Conjectured security (bits)";

/// A plot, as `plot.typ` takes it.
#[derive(Serialize)]
pub struct Drawing {
    pub name: String,
    pub caption: String,
    pub data: Value,
}

/// One series of a plot with two axes.
#[derive(Default, Serialize)]
pub struct Marks {
    pub name: String,
    pub line: Vec<[f64; 2]>,
    pub marks: Vec<[f64; 2]>,
    pub faint: Vec<[f64; 2]>,
    /// Where the numbers of the plot's key stand.
    pub notes: Vec<(f64, f64, usize)>,
}

/// Leaves out the marks that others would cover, so that drawing takes no longer for more of them.
pub fn thinned(marks: Vec<[f64; 2]>) -> Vec<[f64; 2]> {
    const FEW: usize = 100;
    const CELLS: [f64; 2] = [24.0, 12.0];
    let ranges = [0, 1]
        .map(|axis| marks.iter().map(|mark| mark[axis]).minmax().into_option().unwrap_or_default());
    let cell = |mark: &[f64; 2]| {
        [0, 1].map(|axis| {
            ((mark[axis] - ranges[axis].0) / (ranges[axis].1 - ranges[axis].0) * CELLS[axis]) as u32
        })
    };
    if marks.len() <= FEW { marks } else { marks.into_iter().unique_by(cell).collect() }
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
            title: format!("{}: {core}", row.point),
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

#[derive(Serialize)]
struct Series {
    name: String,
    values: Vec<Option<f64>>,
}

fn drawing(name: &str, caption: &str, data: Value) -> Drawing {
    Drawing { name: name.to_owned(), caption: caption.trim().to_owned(), data }
}

/// The declared plots, then the usual ones that these results have anything for.
pub fn all(results: &Results, figures: &Figures<'_>) -> Vec<Drawing> {
    let declared = &results.declared.plots;
    let drawn = declared.iter().filter_map(|view| {
        view.draw(results)
            .inspect_err(|why| crate::note!("the plot `{}` is left out: {why}", view.name))
            .ok()
    });
    let usual = usual(results, figures).into_iter().flatten();
    drawn.chain(usual.filter(|own| declared.iter().all(|view| view.name != own.name))).collect()
}

fn usual(results: &Results, figures: &Figures<'_>) -> [Option<Drawing>; 7] {
    let (points, error) = (&results.points, error_note(results, figures));
    let label = |point: &Assessed| {
        point.point.clone()
            + if point.hides_witness() == Some(false) { " (reveals witness)" } else { "" }
    };
    let labels = points.iter().map(label).collect_vec();
    let bits = |model: Model| {
        let values = points
            .iter()
            .map(|point| Some(point.security.as_ref()?.bound(model).bits.rounded_down()));
        Series { name: heading(model.name()), values: values.collect() }
    };
    let per_core = |column, unit| -> Vec<_> {
        let series = |(core, name): (_, &str)| Series {
            name: name.to_owned(),
            values: figures.get(core, column, unit),
        };
        figures.cores().map(series).collect()
    };
    let bars = |name, caption: &str, (axis, decimals): (&str, usize), series: Vec<Series>| {
        let has_values = series.iter().flat_map(|own| &own.values).any(Option::is_some);
        (has_values && points.len() <= MOST_BARS).then(|| {
            let data = json!({ "kind": "bars", "labels": labels, "axis": axis, "decimals": decimals, "series": series });
            drawing(name, caption, data)
        })
    };
    let proofs = vec![Series { name: "Proof".into(), values: figures.proof_kb() }];
    [
        bars(
            "security",
            "Security of each point.",
            ("Security (bits)", 2),
            vec![bits(Model::Conjectured), bits(Model::Proven)],
        ),
        terms(points, &labels),
        bars("time", &format!("Time of one run. {error}"), (TIME, 1), per_core("ms", 1.0)),
        bars(
            "ram",
            "Peak stack, heap and static data.",
            ("RAM (KB)", 1),
            per_core("ram_bytes", 1e3),
        ),
        bars("proof-size", "Size of the proof, all legs together.", ("Proof size (KB)", 1), proofs),
        time_against_bits(&bits(Model::Conjectured).values, &per_core("ms", 1.0), &labels, &error),
        histograms(results, figures, &error),
    ]
}

fn terms(points: &[Assessed], labels: &[String]) -> Option<Drawing> {
    let few = points.iter().zip(labels).filter(|_| points.len() <= MOST_PANELS);
    let panels = few.filter_map(Panel::new).collect_vec();
    let caption =
        "Each term of the strongest leg in the conjectured model. The weakest sets the level.";
    let data = json!({ "kind": "terms", "axis": BITS, "decimals": 2, "panels": panels });
    (!panels.is_empty()).then(|| drawing("terms", caption, data))
}

fn time_against_bits(
    bits: &[Option<f64>],
    cores: &[Series],
    labels: &[String],
    error: &str,
) -> Option<Drawing> {
    let is_placed = |&point: &usize| {
        bits[point].is_some() && cores.iter().any(|core| core.values[point].is_some())
    };
    let placed = (0..bits.len()).filter(is_placed).collect_vec();
    let named = if placed.len() <= MOST_NUMBERED { &placed[..] } else { &[] };
    let series = cores.iter().map(|core| {
        let mark = |&point: &usize| Some([bits[point]?, core.values[point]?]);
        let notes = named
            .iter()
            .zip(1..)
            .filter_map(|(point, number)| mark(point).map(|[x, y]| (x, y, number)));
        let marks = thinned(placed.iter().filter_map(mark).collect());
        Marks { name: core.name.clone(), marks, notes: notes.collect(), ..Marks::default() }
    });
    let panel = json!({ "x": BITS, "y": TIME, "series": series.collect_vec() });
    let key = named.iter().map(|&point| &labels[point]).collect_vec();
    let reveals = named.is_empty()
        && placed.iter().any(|&point| labels[point].ends_with("(reveals witness)"));
    let remark = if reveals {
        "Some of these points reveal the witness; the tables say which. "
    } else {
        ""
    };
    let data = json!({ "kind": "xy", "log": [false, false], "panels": [panel], "key": key });
    (!placed.is_empty()).then(|| {
        drawing(
            "time-against-bits",
            &format!("Verification time against security. {remark}{error}"),
            data,
        )
    })
}

fn histograms(results: &Results, figures: &Figures<'_>, error: &str) -> Option<Drawing> {
    let histogram = |row: &Row| {
        let (_, core) = figures.cores().find(|(target, _)| target.name() == row.target)?;
        Histogram::new(row, core)
    };
    let histograms =
        results.rows.iter().filter_map(histogram).take(MOST_HISTOGRAMS + 1).collect_vec();
    let caption = format!("Cycles of each case, where they vary with the input. {error}");
    let data = json!({ "kind": "histograms", "axis": "Cycles (M)", "histograms": histograms });
    (1..=MOST_HISTOGRAMS).contains(&histograms.len()).then(|| drawing("histograms", &caption, data))
}
