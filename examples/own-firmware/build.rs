//! Makes the constants that the firmware holds: the verifying key and the group's root.

#[path = "src/config.rs"]
mod config;

use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("key.bin"), config::VERIFIER.key())?;
    fs::write(out.join("root.bin"), hex::decode(fs::read_to_string("root.txt")?.trim())?)?;
    println!("cargo::rustc-link-search={}", env!("CARGO_MANIFEST_DIR"));
    println!("cargo::rustc-link-arg=-Tlink.x");
    println!("cargo::rerun-if-changed=root.txt");
    println!("cargo::rerun-if-changed=memory.x");
    Ok(())
}
