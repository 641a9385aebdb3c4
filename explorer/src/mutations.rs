//! Seeded mutations of the shipped experiment files, put through all that `check` does with one.
//! `FRISK_MUTATION_SEED` gives another ten thousand.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use itertools::Itertools;
use rand::prelude::*;

use crate::experiment::{Experiment, Source};
use crate::faults;
use crate::report::tables;
use crate::results::Assessed;
use crate::table::Format;

const MUTATIONS: u64 = 10_000;
/// Far longer than the largest experiment takes. It only turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(300);

const VALUES: &str = "0; 1; -1; 2; 3; 5; 12; 26; 27; 32; 33; 64; 256; 4096; 65536; 2147483648; 0x7fffffffffffffff; \
    18446744073709551616; 1e308; 1e-320; 0.5; nan; inf; -0.0; true; false; 1979-05-27; ''; '+'; 'é\u{202e}'; \
    'goldilocks'; 'koalabear'; 'pq128'; 'zkmcu-d'; 'stock'; '.'; 'cycles'; 'target'; 'ml-dsa-44-sign'; []; [[]]; \
    [[1], 2]; [1, 2, 4]; [{}]; ['blake3', 'sha256']; {}; { from = 0, to = 9 }; { from = 1, to = 9, step = 0 }; \
    { from = 1, to = 2147483648 }; { value = 'ms', relative_to = {} }; { path = '.' }";
/// Each is valid alone, and many are at the end of their range.
const SETTINGS: &str = "field = 'goldilocks'; field = 'koalabear'; extension_degree = 8; extension_degree = 3; \
    queries = 1; queries = 4096; blowup = 2; blowup = 65536; folding_arity = 256; final_poly_len = 64; \
    final_poly_len = 65536; grinding.commit = 26; grinding.batch = 31; grinding.ood = 64; digest_width = 1; \
    digest_width = 12; tree_depth = 1; tree_depth = 32; layout = 'wide'; layout = 'narrow'; legs = 'sha256'; \
    zero_knowledge = false; verifier = 'stock'; corrupt = 'each-part'; build.cores = 2; time_parsing = false; \
    workload = 'groth16-bn254'; extends = 'pq128-proven'";
const LINES: &str = "[base]; [sweep]; [measure]; [[variant]]; [[claim]]; [[table]]; [[plot]]; [[prediction]]; \
    [base.air]; air = { rows = 2, columns = 1, constraints = 1, degree = 1, opening_points = 1 }; \
    air = { rows = 2147483648, columns = 268435456, constraints = 268435456, degree = 1024, opening_points = 1024 }";

/// Each file's path and lines.
fn shipped() -> Vec<(PathBuf, Vec<String>)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folders = ["configs", "experiments", "explorer/src/commands", "explorer/tests/fixtures"];
    let paths = folders.iter().flat_map(|own| root.join(own).read_dir().unwrap());
    let paths = paths.map(|entry| entry.unwrap().path()).sorted();
    let lines = |path: PathBuf| {
        let text = std::fs::read_to_string(&path).unwrap();
        let lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
        (path, lines.map(str::to_owned).collect())
    };
    paths.filter(|path| path.extension().is_some_and(|end| end == "toml")).map(lines).collect()
}

/// Most changes keep the file valid TOML, so that they get past its parser.
fn mutate(mut lines: Vec<String>, all: &[&String], random: &mut StdRng) -> Vec<u8> {
    let keys = crate::experiment::key_names().collect_vec();
    let pick = |list: &'static str, random: &mut StdRng| list.split("; ").choose(random).unwrap();
    for _ in 0..random.random_range(1..=2) {
        let (at, other) =
            (random.random_range(0..lines.len()), random.random_range(0..lines.len()));
        let key = lines[at].split_once(" = ").map(|(key, _)| key.to_owned());
        let takes_settings = |line: &String| {
            ["[base", "[[variant", "[sweep"].iter().any(|own| line.starts_with(own))
        };
        let section = lines.iter().positions(takes_settings).choose(random).unwrap_or(at);
        let is_number = |line: &String| line.ends_with(|c: char| c.is_ascii_digit());
        match (random.random_range(0..14), key, lines.iter().positions(is_number).choose(random)) {
            (0..2, Some(key), _) => lines[at] = format!("{key} = {}", pick(VALUES, random)),
            (2..4, _, Some(at)) => {
                let number = (1 << random.random_range(0..9)) - random.random_range(0..4) / 3;
                lines[at] = format!("{}{number}", lines[at].trim_end_matches(char::is_numeric));
            }
            (4, ..) if lines.len() > 1 => drop(lines.remove(at)),
            (5, ..) => lines.swap(at, other),
            (6, ..) => lines.insert(at + 1, (*all.choose(random).unwrap()).clone()),
            (7, ..) => lines.insert(at + 1, pick(LINES, random).to_owned()),
            (8, ..) => {
                let line = format!("{} = {}", keys.choose(random).unwrap(), pick(VALUES, random));
                lines.insert(section + 1, line);
            }
            _ => lines.insert(section + 1, pick(SETTINGS, random).to_owned()),
        }
    }
    let mut bytes = lines.join("\n").into_bytes();
    let at = random.random_range(0..bytes.len());
    match random.random_range(0..16) {
        0 => bytes.truncate(at),
        1 => bytes[at] = random.random(),
        2 => bytes.insert(at, *b"\"'[]{}=.,#\\\r\n\0".choose(random).unwrap()),
        _ => {}
    }
    bytes
}

/// How many faults `check` finds, or why it refuses the file.
fn check(path: &Path, bytes: &[u8]) -> Result<usize, String> {
    let source = Source::decode(path.to_owned(), bytes)?;
    let experiment = Experiment::read(&source).map_err(|error| format!("{error:#}"))?;
    let points = Assessed::all(&experiment.points);
    let (table, _) = tables::parameters(&Vec::from_iter(&points));
    assert!(table.render(Format::Table).unwrap().lines().count() > points.len());
    Ok(faults::impossible_points(&experiment).chain(faults::failed_claims(&experiment)).count())
}

#[test]
fn no_mutation_of_a_shipped_experiment_panics_or_hangs_and_each_refusal_names_its_file() {
    let seed: u64 = std::env::var("FRISK_MUTATION_SEED").map_or(0, |own| own.parse().unwrap());
    let (begins, begun) = mpsc::channel();
    let worker = std::thread::spawn(move || {
        let files = shipped();
        let all = files.iter().flat_map(|(_, lines)| lines).collect_vec();
        let (mut random, mut outcomes) = (StdRng::seed_from_u64(seed), [0; 3]);
        for _ in 0..MUTATIONS {
            let (path, lines) = files.choose(&mut random).unwrap();
            let bytes = mutate(lines.clone(), &all, &mut random);
            begins.send(String::from_utf8_lossy(&bytes).into_owned()).unwrap();
            let outcome = check(path, &bytes);
            if let Err(refusal) = &outcome {
                let place = refusal.split_once(": ").map_or("", |(place, _)| place);
                let is_placed = place.rsplit(':').next().unwrap().parse::<u32>().is_ok();
                assert!(is_placed || refusal.starts_with(path.to_str().unwrap()), "{refusal}");
            }
            outcomes[outcome.map_or(2, |faults| faults.min(1))] += 1;
        }
        outcomes
    });
    let mut latest = String::new();
    loop {
        match begun.recv_timeout(PATIENCE) {
            Ok(text) => latest = text,
            Err(RecvTimeoutError::Timeout) => panic!("this hangs:\n{latest}"),
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    let outcomes = worker.join().unwrap_or_else(|_| panic!("this panics:\n{latest}"));
    println!("fine, faulted and refused: {outcomes:?}");
    assert!(outcomes.iter().all(|&count| count > MUTATIONS / 40), "{outcomes:?}");
}
