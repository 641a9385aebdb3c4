//! NIST's ACVP cases, through the workloads that are measured.

#[path = "../../ml-kem/tests/acvp/mod.rs"]
mod acvp;

use frisk_workload::Workload;
use frisk_workload_ml_dsa::*;

use self::acvp::{bytes, cases};

#[test]
#[ignore = "reads FRISK_SHARED"]
fn all_18_signatures_match() {
    fn run(workload: &impl Workload, set: &str) -> usize {
        let cases = cases("ml-dsa/sigGen.json", set);
        for case in &cases {
            let rnd =
                if case["deterministic"] == true { vec![0; 32] } else { bytes(case, &["rnd"]) };
            let input = [rnd, bytes(case, &["message"])].concat();
            let answer = workload.answer(&bytes(case, &["sk"]), &input);
            let expected = bytes(case, &["signature"]);
            assert!(answer.is_ok_and(|answer| answer.as_ref() == expected), "{}", case["tcId"]);
        }
        cases.len()
    }
    assert_eq!(run(&ML_DSA_44_SIGN, "ML-DSA-44"), 6);
    assert_eq!(run(&ML_DSA_65_SIGN, "ML-DSA-65"), 6);
    assert_eq!(run(&ML_DSA_87_SIGN, "ML-DSA-87"), 6);
}

#[test]
#[ignore = "reads FRISK_SHARED"]
fn all_45_verdicts_match() {
    fn run(workload: &impl Workload, set: &str) -> usize {
        let cases = cases("ml-dsa/sigVer.json", set);
        for case in &cases {
            let answer =
                workload.answer(&bytes(case, &["pk", "message"]), &bytes(case, &["signature"]));
            assert_eq!(answer.is_ok(), case["testPassed"], "{}", case["tcId"]);
        }
        cases.len()
    }
    assert_eq!(run(&ML_DSA_44_VERIFY, "ML-DSA-44"), 15);
    assert_eq!(run(&ML_DSA_65_VERIFY, "ML-DSA-65"), 15);
    assert_eq!(run(&ML_DSA_87_VERIFY, "ML-DSA-87"), 15);
}
