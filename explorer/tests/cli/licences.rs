//! The dependencies' licences.

use spdx::{Expression, ParseMode};

use super::*;

const PERMISSIVE: [&str; 11] = [
    "0BSD",
    "Apache-2.0",
    "BSD-2-Clause",
    "BSD-3-Clause",
    "BSL-1.0",
    "CC0-1.0",
    "ISC",
    "MIT",
    "MIT-0",
    "Unicode-3.0",
    "Zlib",
];
/// The MPL binds only changes to their own files. Neither is in firmware, and the docs name both.
const UNDER_MPL: [&str; 2] = ["option-ext", "serialport"];

#[test]
#[ignore = "downloads the dependencies of every platform"]
fn every_dependency_allows_mit_or_apache() {
    let mut cargo = Command::new("cargo");
    cargo.args(["metadata", "--locked", "--format-version=1"]).current_dir(repository(""));
    let metadata: Value = serde_json::from_str(&Ran::from(&mut cargo).exits(0).stdout).unwrap();
    let packages = metadata["packages"].as_array().unwrap();
    let mut others = Vec::new();
    for package in packages.iter().filter(|own| !own["source"].is_null()) {
        let (name, stated) = (package["name"].as_str().unwrap(), &package["license"]);
        let licence = Expression::parse_mode(stated.as_str().expect(name), ParseMode::LAX).unwrap();
        let is_permissive = |own: &spdx::LicenseReq| {
            own.license.id().is_some_and(|id| PERMISSIVE.contains(&id.name))
        };
        if !licence.evaluate(is_permissive) {
            others.push((name, stated.as_str().unwrap()));
        }
    }
    assert_eq!(others, UNDER_MPL.map(|name| (name, "MPL-2.0")));
}
