//! One point of an experiment: its settings, and whether a proof with them can exist.

use frisk_security::{Air, Impossible, System};

use super::keys::{self, Assignment};
use super::limits;
use super::node::Parsed;
use super::settings::{Allocator, Corrupt, ForeignAir, Rejection, Settings};
use super::source::{Diagnostic, Origin};
use crate::statement::{self, Permutation};

pub struct Point {
    pub name: String,
    /// The variant it comes from.
    pub variant: Option<String>,
    pub settings: Settings,
    /// Its accounting, which only Semaphore has, or why it is impossible.
    system: Option<Result<System, Diagnostic>>,
}

impl Point {
    /// Applies `assignments` in order. `start` is where to report a key that none of them sets.
    pub fn new(
        name: String,
        variant: Option<String>,
        assignments: &[&Assignment],
        start: &Origin,
    ) -> Parsed<Self> {
        let mut settings = Settings::default();
        for assignment in assignments {
            assignment.apply(&mut settings);
        }
        let is_set = |key: &str| assignments.iter().any(|assignment| assignment.key == key);
        if let Some(key) = keys::required(&settings).find(|key| !is_set(key)) {
            let message = format!(
                "`{key}` is not set; add it under [base], or start from `extends = \"pq128\"`"
            );
            return Err(start.error(message));
        }
        if !is_set("digest_width") {
            let field = settings.protocol.field;
            settings.digest_width = (256.0 / field.bits(1)).ceil() as usize;
        }
        if !is_set("build.stack_kib") {
            settings.build.stack_kib = settings.workload.stack_kib();
        }
        if settings.is_tuned() && !is_set("build.allocator") {
            settings.build.allocator = Allocator::NoHeap;
        }
        let blame = |(keys, message): Conflict| {
            // The last of these keys to be set is the likeliest mistake.
            let blamed = assignments.iter().rev().find(|assignment| keys.contains(&assignment.key));
            blamed.map_or(start, |assignment| &assignment.node.origin).error(message)
        };
        settings.workload.find_paths().map_err(|message| blame((&["workload"], message)))?;
        let system = match check_verifier(&settings) {
            Ok(()) => settings.workload.is_semaphore().then(|| provable(&settings).map_err(blame)),
            Err(conflict) => Some(Err(blame(conflict))),
        };
        Ok(Self { name, variant, settings, system })
    }

    /// The accounting of a possible Semaphore point.
    pub fn system(&self) -> Option<&System> {
        self.system.as_ref()?.as_ref().ok()
    }

    /// Why the point is impossible.
    pub fn conflict(&self) -> Option<&Diagnostic> {
        self.system.as_ref()?.as_ref().err()
    }

    /// The text of a row's `status` if the point is impossible.
    pub fn impossibility(&self) -> Option<String> {
        self.conflict().map(|error| format!("impossible: {}", error.message))
    }
}

/// The keys that conflict, and how.
pub(super) type Conflict = (&'static [&'static str], String);

/// What only some verifiers can do.
fn check_verifier(settings: &Settings) -> Result<(), Conflict> {
    let (is_semaphore, is_tuned) = (settings.workload.is_semaphore(), settings.is_tuned());
    let is_stock = is_semaphore && !is_tuned;
    let conflicts: [(bool, &[&str], &str); 5] = [
        (
            is_semaphore && !settings.time_parsing,
            &["time_parsing"],
            "the Semaphore verifier parses as it checks; remove `time_parsing = false`",
        ),
        (
            is_stock && settings.rejection != Rejection::Early,
            &["rejection", "verifier"],
            "Plonky3's verifier always rejects early; use `verifier = \"tuned\"`",
        ),
        (
            is_stock && settings.corrupt != Corrupt::LastPart,
            &["corrupt", "verifier"],
            "Plonky3's verifier names no stage; use `verifier = \"tuned\"`",
        ),
        (
            settings.build.cores == 2 && !is_tuned,
            &["build.cores", "verifier", "workload"],
            "only the tuned Semaphore verifier runs on two cores; set `build.cores = 1`",
        ),
        (
            settings.build.cores == 2 && settings.protocol.legs.len() < 2,
            &["build.cores", "legs"],
            "two cores take a leg each; add a second leg, or set `build.cores = 1`",
        ),
    ];
    match conflicts.into_iter().find(|(applies, ..)| *applies) {
        Some((_, keys, message)) => Err((keys, message.to_owned())),
        None => Ok(()),
    }
}

/// The accounting, if a proof can also be made in reasonable time.
pub fn provable(settings: &Settings) -> Result<System, Conflict> {
    let system = system(settings)?;
    if settings.air.is_none() {
        limits::check_grinding_time(&system)?;
    }
    Ok(system)
}

/// The accounting, however long the grinding takes: a search starts from the most at every site.
pub fn system(settings: &Settings) -> Result<System, Conflict> {
    let Settings {
        protocol,
        digest_width,
        tree_depth,
        layout,
        air,
        time_parsing: _,
        verifier: _,
        rejection: _,
        corrupt: _,
        build: _,
        workload: _,
    } = settings;
    let field = protocol.field;
    let shape = match *air {
        Some(ForeignAir { rows, columns, constraints, degree, opening_points, hash_bits }) => {
            Air { rows, columns, constraints, degree, opening_points, hash_bits, statement_hash: None }
        }
        None => statement::air(protocol, *layout, *digest_width, *tree_depth).ok_or_else(|| -> Conflict {
            let [.., Permutation { widest_digest, .. }] = Permutation::all(field);
            let message = format!(
                "no Poseidon2 over {field} holds two digests of {digest_width}; use a `digest_width` of at most {widest_digest}"
            );
            (&["digest_width", "field"], message)
        })?,
    };
    let system = System::new(protocol.clone(), shape).map_err(|error| -> Conflict {
        let keys: &[&str] = match error {
            Impossible::Extension { .. } => &["extension_degree", "field"],
            Impossible::FinalPolyLen { .. } => &["final_poly_len"],
            _ => &["blowup", "air.rows"],
        };
        (keys, error.to_string())
    })?;
    if air.is_none() {
        limits::check_grinding_bits(&system)?;
        limits::check_memory(&system)?;
    }
    Ok(system)
}
