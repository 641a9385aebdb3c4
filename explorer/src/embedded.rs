//! The repository's files that travel inside the binary.

const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

/// The path and text of each file whose path starts with one of `prefixes`.
pub fn under<'a>(prefixes: &'a [&str]) -> impl Iterator<Item = (&'static str, &'static str)> + 'a {
    FILES.iter().copied().filter(|(path, _)| prefixes.iter().any(|prefix| path.starts_with(prefix)))
}

/// The name and text of each built-in config.
pub fn configs() -> impl Iterator<Item = (&'static str, &'static str)> {
    FILES.iter().filter_map(|&(path, text)| {
        Some((path.strip_prefix("configs/")?.strip_suffix(".toml")?, text))
    })
}
