//! Reads NIST's ACVP files, for the tests of ML-KEM and of ML-DSA.

use std::path::Path;

use serde_json::Value;

/// The cases of one parameter set, each with the fields of its group.
pub fn cases(file: &str, set: &str) -> Vec<Value> {
    let shared =
        std::env::var_os("FRISK_SHARED").expect("FRISK_SHARED names the folder of shared data");
    let text = std::fs::read(Path::new(&shared).join("vectors").join(file)).unwrap();
    let mut file: Value = serde_json::from_slice(&text).unwrap();
    let mut cases = Vec::new();
    for group in file["testGroups"].as_array_mut().unwrap() {
        let tests = group["tests"].take();
        if group["parameterSet"] == set {
            for test in tests.as_array().unwrap() {
                let mut case = group.as_object().unwrap().clone();
                case.extend(test.as_object().unwrap().clone());
                cases.push(case.into());
            }
        }
    }
    cases
}

/// These fields of a case, one after another.
pub fn bytes(case: &Value, fields: &[&str]) -> Vec<u8> {
    fields.iter().flat_map(|&field| hex::decode(case[field].as_str().unwrap()).unwrap()).collect()
}
