//! Fills in the marked places of a Markdown file: `<!-- frisk:NAME -->` up to `<!-- /frisk -->`.

use std::collections::HashMap;

use anyhow::{Context, Result};

const OPEN: &str = "<!-- frisk:";
const CLOSE: &str = "<!-- /frisk -->";

/// The text with each place filled, and the names of those that this changes.
pub fn fill(mut text: &str, contents: &HashMap<String, String>) -> Result<(String, Vec<String>)> {
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let (mut filled, mut changed) = (String::new(), Vec::new());
    while let Some((before, rest)) = text.split_once(OPEN) {
        let (name, rest) = rest.split_once("-->").context("a mark does not end; add `-->`")?;
        let place = rest.split_once(CLOSE).filter(|(old, _)| !old.contains(OPEN));
        let (old, rest) = place
            .with_context(|| format!("the place of `{}` does not end; add {CLOSE}", name.trim()))?;
        let new = contents.get(name.trim()).with_context(|| {
            format!(
                "`{}` is neither a table of the paper nor text in its <markdown> metadata",
                name.trim()
            )
        })?;
        let new = new.replace('\n', newline);
        changed.extend((old != new).then(|| name.trim().to_owned()));
        filled.extend([before, OPEN, name, "-->", &new, CLOSE]);
        text = rest;
    }
    Ok((filled + text, changed))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_marked_places_change_and_a_broken_mark_loses_no_text() {
        let contents =
            HashMap::from([("a".to_owned(), "1".to_owned()), ("b".to_owned(), "2".to_owned())]);
        let text = |b| format!("x {OPEN}a -->1{CLOSE} y {OPEN} b-->{b}{CLOSE} z");
        assert_eq!(fill(&text("old"), &contents).unwrap(), (text("2"), vec!["b".to_owned()]));
        assert!(
            fill(&text("").replacen(CLOSE, "", 1), &contents)
                .unwrap_err()
                .to_string()
                .contains("`a` does not end")
        );
        assert!(
            fill(&text("").replace(":a", ":c"), &contents)
                .unwrap_err()
                .to_string()
                .contains("`c` is neither")
        );
    }
}
