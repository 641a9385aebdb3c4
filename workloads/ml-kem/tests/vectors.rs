//! NIST's ACVP cases, through the workloads that are measured.

mod acvp;

use frisk_workload::Workload;
use frisk_workload_ml_kem::*;

use self::acvp::{bytes, cases};

/// Runs every case that has the input's fields, and counts them. `layout` names the fields of
/// `shared`, of the input and of the answer.
fn run(workload: &impl Workload, file: &str, set: &str, layout: [&[&str]; 3]) -> usize {
    let mut cases = cases(file, set);
    cases.retain(|case| layout[1].iter().all(|&field| case[field].is_string()));
    for case in &cases {
        let [shared, input, expected] = layout.map(|fields| bytes(case, fields));
        let answer = workload.answer(&shared, &input);
        assert!(answer.is_ok_and(|answer| answer.as_ref() == expected), "{}", case["tcId"]);
    }
    cases.len()
}

#[test]
#[ignore = "reads FRISK_SHARED"]
fn all_15_key_pairs_match() {
    let layout = [&[][..], &["d", "z"], &["ek", "dk"]];
    assert_eq!(run(&ML_KEM_512_KEYGEN, "ml-kem/keyGen.json", "ML-KEM-512", layout), 5);
    assert_eq!(run(&ML_KEM_768_KEYGEN, "ml-kem/keyGen.json", "ML-KEM-768", layout), 5);
    assert_eq!(run(&ML_KEM_1024_KEYGEN, "ml-kem/keyGen.json", "ML-KEM-1024", layout), 5);
}

#[test]
#[ignore = "reads FRISK_SHARED"]
fn all_15_encapsulations_match() {
    let layout = [&["ek"][..], &["m"], &["c", "k"]];
    assert_eq!(run(&ML_KEM_512_ENCAPS, "ml-kem/encapDecap.json", "ML-KEM-512", layout), 5);
    assert_eq!(run(&ML_KEM_768_ENCAPS, "ml-kem/encapDecap.json", "ML-KEM-768", layout), 5);
    assert_eq!(run(&ML_KEM_1024_ENCAPS, "ml-kem/encapDecap.json", "ML-KEM-1024", layout), 5);
}

#[test]
#[ignore = "reads FRISK_SHARED"]
fn all_30_decapsulations_match_and_the_15_encapsulations_open() {
    let layout = [&["dk"][..], &["c"], &["k"]];
    assert_eq!(run(&ML_KEM_512_DECAPS, "ml-kem/encapDecap.json", "ML-KEM-512", layout), 15);
    assert_eq!(run(&ML_KEM_768_DECAPS, "ml-kem/encapDecap.json", "ML-KEM-768", layout), 15);
    assert_eq!(run(&ML_KEM_1024_DECAPS, "ml-kem/encapDecap.json", "ML-KEM-1024", layout), 15);
}
