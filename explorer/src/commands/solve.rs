//! `frisk solve`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use frisk_security::{Bits, Hash, Model};
use itertools::Itertools;

use super::{Input, Output, Verdict, model_parser};
use crate::experiment::{Point, Settings};
use crate::solve::{Limits, Objective, Problem, SEARCHED, Solution};
use crate::table::{Column, Table, heading};
use crate::{files, note};

/// The RP2350's RAM, less the stack's reserve and about 140 KB of hot code.
const CHIP_RAM_BYTES: u64 = 355_000;
/// About five seconds of proving.
const PROVER_CALLS: u64 = 3_500_000;
/// Each starting point is a search of its own.
const MOST_STARTS: usize = 64;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// The level to reach
    #[arg(long, value_parser = bits)]
    bits: Bits,
    /// The model to count it under
    #[arg(long, default_value = "conjectured", ignore_case = true, value_parser = model_parser())]
    model: Model,
    /// Keys to keep at the experiment's value. Swept keys are always held
    #[arg(long, value_parser = SEARCHED, value_name = "KEY", value_delimiter = ',')]
    hold: Vec<String>,
    /// The largest proof [default: no limit]
    #[arg(long, value_name = "N")]
    max_proof_bytes: Option<u64>,
    /// The most estimated verifier RAM [default: 355000; no limit with [base.air]]
    #[arg(long, value_name = "N")]
    max_ram_bytes: Option<u64>,
    /// The most prover hash calls, grinding included [default: 3500000; no limit with [base.air]]
    #[arg(long, value_name = "N")]
    max_prover_calls: Option<u64>,
    /// The cost that ranks the front
    #[arg(long, value_enum, ignore_case = true, default_value = "verifier")]
    minimize: Objective,
    /// Write the best solution to this file, as a config
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

fn bits(text: &str) -> Result<Bits, &'static str> {
    let bits = text.parse().ok().filter(|&bits| bits > 0.0 && bits <= 1024.0);
    bits.map(Bits::new).ok_or("give a number above 0 and at most 1024")
}

pub fn run(args: &Args) -> Result<Verdict> {
    let experiment = args.input.load()?.only_semaphore()?;
    ensure!(
        experiment.points.len() <= MOST_STARTS,
        "solve searches from each of the {} points, and takes at most {MOST_STARTS}; remove the keys that it should search from [sweep]",
        experiment.points.len()
    );
    if let Some(out) = &args.out {
        let real = |path: &PathBuf| path.canonicalize().ok();
        let is_input = real(out).is_some() && real(out) == real(&args.input.experiment);
        ensure!(!is_input, "--out would replace the experiment itself; name another file");
        let statement = |Point { settings, .. }: &Point| {
            (settings.protocol.zero_knowledge, settings.tree_depth, settings.air)
        };
        ensure!(
            experiment.points.iter().map(statement).all_equal(),
            "the points differ in hiding, tree depth or AIR, so no one solution is the best; solve them apart to use --out"
        );
    }
    let swept =
        experiment.swept.iter().filter(|key| SEARCHED.contains(key)).map(|key| (*key).to_owned());
    let held: Vec<_> = swept.chain(args.hold.clone()).collect();

    let (mut solutions, mut all_reached) = (Vec::new(), true);
    for Point { name, settings, .. } in &experiment.points {
        let limit = |given: Option<u64>, default: Option<u64>| {
            given
                .or(default.filter(|_| settings.air.is_none()))
                .map_or(f64::INFINITY, |limit| limit as f64)
        };
        let limits = Limits {
            proof_bytes: limit(args.max_proof_bytes, None),
            ram_bytes: limit(args.max_ram_bytes, Some(CHIP_RAM_BYTES)),
            prover_calls: limit(args.max_prover_calls, Some(PROVER_CALLS)),
        };
        let problem = Problem {
            start: settings.clone(),
            held: held.clone(),
            model: args.model,
            bits: args.bits,
            limits,
        };
        let front = problem.front(args.minimize);
        if front.is_empty() {
            note!("{name}: {}", problem.diagnosis());
            all_reached = false;
        }
        solutions.extend(front.into_iter().map(|solution| (name, solution)));
    }

    let costs = |(_, solution): &&(_, Solution)| solution.costs(args.minimize);
    if let Some((name, best)) =
        solutions.iter().reduce(|best, own| if costs(&own) < costs(&best) { own } else { best })
    {
        args.output.print(&table(&solutions, args.model))?;
        note!(
            "Each point's Pareto front, best first. Costs are predicted from the shape, not measured."
        );
        if let Some(out) = &args.out {
            files::write(out, config(&best.settings, args)?.as_bytes())?;
            note!("wrote the first row of {name} to {}", out.display());
        }
    }
    Ok(Verdict::of(all_reached))
}

fn table(solutions: &[(&String, Solution)], model: Model) -> Table {
    let front: Vec<_> = solutions.iter().map(|(_, solution)| solution).collect();
    let settings: Vec<_> =
        front.iter().map(|solution| solution.settings.params().columns()).collect();
    let witness = front.iter().map(|own| crate::results::witness(own.system.is_zero_knowledge()));
    let mut columns = vec![
        Column::text("point", "Point", solutions.iter().map(|(name, _)| name)),
        Column::text("witness", "Witness", witness),
    ];
    for key in SEARCHED {
        let values = settings.iter().zip(&front).map(|(columns, own)| {
            let is_unused = key == "digest_width" && own.settings.air.is_some();
            columns.iter().find(|(own, _)| own == key && !is_unused).map(|(_, value)| value)
        });
        columns.push(Column::numbers(key, &heading(key), values));
    }
    columns.push(Column::numbers(
        "bits",
        "Bits",
        front.iter().map(|own| Some(own.system.bound(model).bits)),
    ));
    let mut predicted = |key: &str, cost: &dyn Fn(&Solution) -> Option<f64>| {
        columns.push(
            Column::numbers(key, &heading(key), front.iter().map(|own| cost(own).map(f64::round)))
                .under("Predicted"),
        );
    };
    predicted("proof_bytes", &|own| Some(own.cost.proof_bytes));
    for hash in [Hash::Poseidon2, Hash::Blake3, Hash::Sha256] {
        let leg = |own: &Solution| own.settings.protocol.legs.iter().position(|&leg| leg == hash);
        predicted(&format!("{hash}_calls"), &|own| Some(own.cost.verifier_calls[leg(own)?]));
    }
    predicted("ram_bytes", &|own| Some(own.cost.ram_bytes));
    predicted("prover_calls", &|own| Some(own.cost.prover_calls));
    Table(columns).without_empty_columns()
}

/// The settings as an experiment file that claims what was asked for.
fn config(settings: &Settings, args: &Args) -> Result<String> {
    let mut text = String::from("# Found by `frisk solve`.\n[base]\n");
    for (key, value) in toml::Table::try_from(settings)? {
        text += &format!("{key} = {value}\n");
    }
    text += &format!("\n[[claim]]\nmodel = \"{}\"\nat_least = {}\n", args.model, args.bits.get());
    if settings.protocol.zero_knowledge {
        text += "zero_knowledge = true\n";
    }
    Ok(text)
}
