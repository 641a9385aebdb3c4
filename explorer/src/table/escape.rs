//! Text in each format, such that it is never read as markup.

/// Whether a spreadsheet would take this for a formula, once its leading apostrophes are gone.
fn is_formula(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(['=', '+', '-', '@'])
        && !text.parse().is_ok_and(f64::is_finite)
}

/// Puts an apostrophe before what a spreadsheet would otherwise run.
pub fn guard_formula(text: &str) -> String {
    if is_formula(text) { format!("'{text}") } else { text.to_owned() }
}

pub fn unguard_formula(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(text)
}

pub(super) fn markdown_text(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        escaped.extend(r"\|*_`<>[]&~$#".contains(c).then_some('\\'));
        escaped.push(c);
    }
    escaped
}

pub(super) fn typst_string(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\""))
}

pub(super) fn latex_text(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => escaped.extend(['\\', c]),
            '\\' => escaped += r"\textbackslash{}",
            '~' => escaped += r"\textasciitilde{}",
            '^' => escaped += r"\textasciicircum{}",
            '<' | '>' | '|' => escaped.extend(['$', c, '$']),
            // After the `\\` that ends a row, these would be read as its arguments.
            '[' | '*' => escaped.extend(['{', c, '}']),
            _ => escaped.push(c),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_formula_is_guarded_and_comes_back_as_it_was() {
        for (text, guarded) in
            [("=1+1", "'=1+1"), ("'@x", "''@x"), ("-2.5", "-2.5"), ("'-2", "''-2"), ("'a", "'a")]
        {
            assert_eq!((&*guard_formula(text), unguard_formula(guarded)), (guarded, text));
        }
    }
}
