//! Random values of every Semaphore key, drawn so that their edges come up often.

use std::ops::RangeInclusive;

use frisk_verifier::{Grinding, Params};
use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::types::Types;

/// Keys and values that are impossible with any field.
const MISTAKES: &[(&str, &str)] = &[
    ("field", "'mersenne31'"),
    ("extension_degree", "1"),
    ("extension_degree", "6"),
    ("queries", "0"),
    ("queries", "4097"),
    ("blowup", "1"),
    ("blowup", "6"),
    ("blowup", "131072"),
    ("folding_arity", "1"),
    ("folding_arity", "512"),
    ("final_poly_len", "0"),
    ("final_poly_len", "65536"),
    ("grinding.query", "32"),
    ("grinding.commit", "32"),
    ("grinding.batch", "64"),
    ("grinding.ood", "-1"),
    ("digest_width", "0"),
    ("tree_depth", "0"),
    ("tree_depth", "33"),
    ("legs", "[]"),
    ("legs", "['blake3', 'blake3']"),
    ("layout", "'tall'"),
];

/// The keys that are not types.
pub struct Point {
    pub params: Params,
    pub legs: Vec<&'static str>,
    pub is_stock: bool,
    pub runs_to_completion: bool,
    pub corrupts_each_part: bool,
    /// An impossible value that takes the place of a key's own.
    pub mistake: Option<(&'static str, String)>,
}

/// Either end, a fifth of the time each.
fn pick(rng: &mut StdRng, range: RangeInclusive<usize>) -> usize {
    match rng.random_range(0..5) {
        0 => *range.start(),
        1 => *range.end(),
        _ => rng.random_range(range),
    }
}

/// From `usual`, but now and then from `rare`.
fn mostly(rng: &mut StdRng, usual: RangeInclusive<usize>, rare: RangeInclusive<usize>) -> usize {
    let range = if rng.random_ratio(1, 10) { rare } else { usual };
    pick(rng, range)
}

impl Point {
    pub fn random(types: &Types, rng: &mut StdRng) -> Self {
        let mut bits =
            || if rng.random_ratio(1, 50) { pick(rng, 26..=32) } else { pick(rng, 0..=5) };
        let params = Params {
            grinding: Grinding { query: bits(), commit: bits(), batch: bits(), ood: bits() },
            digest_width: pick(rng, types.digest_widths.clone()),
            tree_depth: pick(rng, 1..=32),
            queries: mostly(rng, 1..=20, 21..=4096),
            log_blowup: mostly(rng, 1..=3, 4..=16),
            log_folding_arity: pick(rng, 1..=8),
            log_final_poly_len: mostly(rng, 0..=5, 6..=10),
        };
        // The smallest trace, where queries collide and one round folds everything.
        let tiny = Params {
            tree_depth: 1,
            queries: *[1, 1, 2, 40].choose(rng).unwrap(),
            log_blowup: 1,
            log_final_poly_len: pick(rng, 0..=2),
            ..params
        };
        let mut legs = types.hashes.clone();
        legs.shuffle(rng);
        legs.truncate(pick(rng, 1..=legs.len()));
        let mistake = match rng.random_range(0..30) {
            0 => Some(("digest_width", types.too_wide().to_string())),
            1 => Some(("extension_degree", types.foreign_degree().to_string())),
            2..=5 => MISTAKES.choose(rng).map(|&(key, value)| (key, value.to_owned())),
            _ => None,
        };
        Self {
            params: if rng.random_ratio(1, 5) { tiny } else { params },
            legs,
            is_stock: rng.random_ratio(1, 10),
            runs_to_completion: rng.random(),
            corrupts_each_part: rng.random(),
            mistake,
        }
    }

    /// The experiment file.
    pub fn config(&self, types: &Types) -> String {
        let Params {
            digest_width,
            tree_depth,
            queries,
            log_blowup,
            log_folding_arity,
            log_final_poly_len,
            grinding: Grinding { query, commit, batch, ood },
        } = self.params;
        let name = |is_second, names: [&str; 2]| format!("{:?}", names[usize::from(is_second)]);
        let keys = [
            ("field", format!("{:?}", types.field)),
            ("extension_degree", types.extension_degree.to_string()),
            ("layout", name(types.is_narrow, ["wide", "narrow"])),
            ("zero_knowledge", types.hides.to_string()),
            ("legs", format!("{:?}", self.legs)),
            ("digest_width", digest_width.to_string()),
            ("tree_depth", tree_depth.to_string()),
            ("queries", queries.to_string()),
            ("blowup", (1 << log_blowup).to_string()),
            ("folding_arity", (1 << log_folding_arity).to_string()),
            ("final_poly_len", (1 << log_final_poly_len).to_string()),
            ("grinding.query", query.to_string()),
            ("grinding.commit", commit.to_string()),
            ("grinding.batch", batch.to_string()),
            ("grinding.ood", ood.to_string()),
            ("verifier", name(self.is_stock, ["tuned", "stock"])),
            ("rejection", name(self.runs_to_completion, ["early", "run-to-completion"])),
            ("corrupt", name(self.corrupts_each_part, ["last-part", "each-part"])),
        ];
        let line = |(key, value): &(&str, String)| {
            let mistake = self.mistake.as_ref().filter(|(own, _)| own == key);
            format!("{key} = {}\n", mistake.map_or(value, |(_, value)| value))
        };
        format!("[base]\n{}", String::from_iter(keys.iter().map(line)))
    }

    /// The file `params`, as frisk gives it to a host program.
    pub fn numbers(&self) -> String {
        let Params { grinding, .. } = self.params;
        let numbers = [
            self.params.digest_width,
            self.params.tree_depth,
            self.params.queries,
            self.params.log_blowup,
            self.params.log_folding_arity,
            self.params.log_final_poly_len,
            grinding.query,
            grinding.commit,
            grinding.batch,
            grinding.ood,
            self.runs_to_completion.into(),
            self.corrupts_each_part.into(),
        ];
        numbers.map(|number| number.to_string()).join(" ")
    }
}
