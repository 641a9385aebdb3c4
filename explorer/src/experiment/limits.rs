//! The limits of our own prover, which another STARK need not keep to. They are worked out from the
//! shape alone, so nothing is allocated for a point that they refuse.

use frisk_security::{Field, Grinding, Hash, System};

use super::point::Conflict;

/// log2 of the most cells that one leg's extended trace may have.
const MAX_LOG_CELLS: usize = 29;
/// The most memory for one proof. Its legs are proved at the same time.
const MAX_GB: f64 = 8.0;
/// The most grinding for one proof, on one core. `run` makes a slow proof twice.
const MAX_HOURS: f64 = 6.0;

pub fn check_grinding_bits(system: &System) -> Result<(), Conflict> {
    let field = system.protocol().field;
    let most = frisk_verifier::max_grinding_bits(field.modulus());
    let Grinding { query, commit, batch, ood } = system.protocol().grinding;
    let sites: [(&[&str], _); 4] = [
        (&["grinding.query"], query),
        (&["grinding.commit"], commit),
        (&["grinding.batch"], batch),
        (&["grinding.ood"], ood),
    ];
    match sites.into_iter().find(|&(_, bits)| bits > most) {
        Some((keys, bits)) => Err((
            keys,
            format!("{bits} bits of grinding are too many for {field}; use at most {most}"),
        )),
        None => Ok(()),
    }
}

/// At their most, the other three sites take half of the limit, so only commit grinding passes it.
pub fn check_grinding_time(system: &System) -> Result<(), Conflict> {
    let protocol = system.protocol();
    let Grinding { query, commit, batch, ood } = protocol.grinding;
    let halvings = system.committed_rows().log() - protocol.final_poly_len.log();
    let rounds = halvings.div_ceil(protocol.folding_arity.log());
    let tries = |bits: usize| (bits as f64).exp2();
    let tries = tries(query) + tries(batch) + tries(ood) + rounds as f64 * tries(commit);
    let seconds: f64 = protocol.legs.iter().map(|&hash| tries * try_seconds(hash)).sum();
    let hours = seconds / 3600.0;
    if hours > MAX_HOURS {
        let message = format!(
            "one proof would grind for about {} hours, and the limit is {MAX_HOURS}; lower `grinding.commit`, which each of the {rounds} FRI rounds pays",
            hours.ceil()
        );
        return Err((&["grinding.commit"], message));
    }
    Ok(())
}

/// What trying one witness takes on a core of an AMD EPYC, rounded.
fn try_seconds(hash: Hash) -> f64 {
    if hash == Hash::Poseidon2 { 1.5e-6 } else { 0.1e-6 }
}

pub fn check_memory(system: &System) -> Result<(), Conflict> {
    let (columns, log_domain) = (system.air().columns, system.log_domain());
    if (columns as u64) << log_domain > 1 << MAX_LOG_CELLS {
        let message = format!(
            "the extended trace would have 2^{log_domain} rows of {columns} columns, too many to prove in memory; lower `blowup` or `queries`"
        );
        return Err((&["blowup", "queries"], message));
    }
    let gb = (system.protocol().legs.len() as f64 * leg_bytes(system)) / 1e9;
    if gb > MAX_GB {
        let message = format!(
            "proving on a domain of 2^{log_domain} points would take about {} GB of memory, and the limit is {MAX_GB}; lower `blowup` or `queries`",
            gb.ceil()
        );
        return Err((&["blowup", "queries"], message));
    }
    Ok(())
}

/// The peak memory of proving one leg. With hiding, the quotient can outweigh the trace.
fn leg_bytes(system: &System) -> f64 {
    /// A tree has two nodes of 32 bytes for each leaf.
    const TREE: usize = 64;
    /// Columns of extension elements that opening and folding hold, fitted to measured peaks.
    const WORKING: usize = 5;

    let protocol = system.protocol();
    let (element, salt) = if protocol.field == Field::Goldilocks { (8, 3) } else { (4, 5) };
    let (extension, mask) = (protocol.extension_degree, usize::from(protocol.zero_knowledge));
    // Hiding appends random codewords and a salt to every matrix.
    let matrix = |columns| columns + mask * (extension + salt);
    let elements = matrix(system.air().columns)
        + (system.quotient_chunks() + mask) * matrix(extension)
        + WORKING * extension;
    // Those of the trace, the quotient and the mask. FRI's together are no larger than one more.
    let trees = 3 + mask;
    (elements * element + trees * TREE) as f64 * (system.log_domain() as f64).exp2()
}
