//! The data of the report's plots. `plot.typ` draws them.

use anyhow::Result;
use frisk_security::{Model, Term};
use serde::Serialize;

use super::figures::Figures;
use super::tables::heading;
use crate::advice::Advice;
use crate::experiment;
use crate::results::{Assessed, Results};

pub const NAMES: [&str; 6] =
    ["security", "time", "ram", "proof-size", "time-against-bits", "terms"];

/// With more points than this, bars would not fit a page.
const MOST_BARS: usize = 16;
/// The same for a panel of terms per point.
const MOST_PANELS: usize = 6;

/// Bars per point; marks per point if `x` is given; or `panels` if there are any.
#[derive(Serialize)]
pub struct Plot {
    pub name: &'static str,
    caption: &'static str,
    labels: Vec<String>,
    axis: &'static str,
    /// Decimals of the value beside a bar.
    decimals: usize,
    series: Vec<Series>,
    x: Option<Series>,
    panels: Vec<Panel>,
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
        let Advice { raise, idle } =
            Advice::new(&point.params, &experiment::system(&point.params).ok()?, model);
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
pub fn all(results: &Results, figures: &Figures) -> Result<Vec<Plot>> {
    let points = &results.points;
    let labels: Vec<_> = points
        .iter()
        .map(|point| {
            format!(
                "{}{}",
                point.point,
                if point.hides_witness() { "" } else { " (reveals witness)" }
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
    let per_core = |column, unit| -> Result<Vec<_>> {
        figures
            .cores()
            .map(|(core, name)| {
                Ok(Series { name: name.to_owned(), values: figures.get(core, column, unit)? })
            })
            .collect()
    };
    let time = "Verification time at 150 MHz (ms)";
    let plots = [
        (
            "Security of each point.",
            "Security (bits)",
            2,
            vec![bits(Model::Conjectured), bits(Model::Proven)],
            None,
        ),
        ("Time from proof bytes to verdict.", time, 1, per_core("ms", 1.0)?, None),
        ("Peak stack, heap and static data.", "RAM (KB)", 1, per_core("ram_bytes", 1e3)?, None),
        (
            "Size of the proof, all legs together.",
            "Proof size (KB)",
            1,
            vec![Series { name: "Proof".into(), values: figures.proof_kb()? }],
            None,
        ),
        (
            "Verification time against security.",
            time,
            1,
            per_core("ms", 1.0)?,
            Some(Series { name: "Conjectured security (bits)".into(), ..bits(Model::Conjectured) }),
        ),
    ];
    let plots =
        NAMES.into_iter().zip(plots).map(|(name, (caption, axis, decimals, series, x))| Plot {
            name,
            caption,
            labels: labels.clone(),
            axis,
            decimals,
            series,
            x,
            panels: Vec::new(),
        });
    let has_values =
        |plot: &Plot| plot.series.iter().any(|series| series.values.iter().any(Option::is_some));
    let mut plots: Vec<_> = plots
        .filter(|plot| has_values(plot) && (plot.x.is_some() || points.len() <= MOST_BARS))
        .collect();

    let few = points.iter().zip(&labels).filter(|_| points.len() <= MOST_PANELS);
    let panels: Vec<_> = few.filter_map(Panel::new).collect();
    if !panels.is_empty() {
        let terms = Plot {
            name: "terms",
            caption: "Each term of the strongest leg in the conjectured model. The weakest sets the level.",
            labels: Vec::new(),
            axis: "Conjectured security (bits)",
            decimals: 2,
            series: Vec::new(),
            x: None,
            panels,
        };
        plots.insert(plots.len().min(1), terms);
    }
    Ok(plots)
}
