//! A table in each output format. A cell's text is never read as markup.

use comfy_table::{CellAlignment, presets};
use itertools::Itertools;
use serde::{Serialize, Serializer};
use serde_json::Value;

use super::escape::{guard_formula, latex_text, markdown_text, typst_string};
use super::{Column, Table};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Table,
    Json,
    Csv,
    #[value(alias = "md")]
    Markdown,
    Typst,
    #[value(alias = "tex")]
    Latex,
}

impl Table {
    pub fn render(&self, format: Format) -> anyhow::Result<String> {
        Ok(match format {
            Format::Table => self.terminal(),
            Format::Json => self.json()?,
            Format::Csv => self.csv()?,
            Format::Markdown => self.markdown(),
            Format::Typst => self.typst(),
            Format::Latex => self.latex(),
        })
    }

    /// With a caption, in the formats that have a place for one.
    pub fn render_with(&self, caption: &str, format: Format) -> anyhow::Result<String> {
        let bare = self.render(format)?;
        Ok(match format {
            Format::Markdown => format!("Table: {}\n\n{bare}", markdown_text(caption)),
            Format::Typst => {
                format!("#figure(kind: table, caption: {})[\n{bare}]\n", typst_string(caption))
            }
            Format::Latex => format!(
                "\\begin{{table}}\n\\centering\n\\caption{{{}}}\n{bare}\\end{{table}}\n",
                latex_text(caption)
            ),
            _ => bare,
        })
    }

    fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|column| column.key.as_str())
    }

    fn aligned<'a>(&'a self, text: &'a str, numeric: &'a str) -> impl Iterator<Item = &'a str> {
        self.0.iter().map(move |column| if column.numeric { numeric } else { text })
    }

    /// Each shared heading with the number of columns under it, if there is any such heading.
    fn groups(&self) -> Vec<(usize, &str)> {
        let groups = self.0.iter().map(|column| column.group.as_str());
        if groups.clone().all(str::is_empty) {
            Vec::new()
        } else {
            groups.dedup_with_count().collect()
        }
    }

    fn terminal(&self) -> String {
        let mut table = comfy_table::Table::new();
        table.load_preset(presets::NOTHING).set_header(self.keys()).add_rows(self.rows());
        for (shown, column) in table.column_iter_mut().zip(&self.0) {
            shown.set_padding((0, 2));
            shown.set_cell_alignment(if column.numeric {
                CellAlignment::Right
            } else {
                CellAlignment::Left
            });
        }
        table.trim_fmt() + "\n"
    }

    fn json(&self) -> anyhow::Result<String> {
        /// Written as it goes, as a table may have a million cells.
        struct Object<'a>(&'a Table, Vec<&'a str>);
        impl Serialize for Object<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_map(self.0.0.iter().zip(&self.1).map(|(column, &cell)| {
                    let number = if column.numeric { cell.parse().ok() } else { None };
                    let text = || if cell.is_empty() { Value::Null } else { cell.into() };
                    (&column.key, number.map_or_else(text, Value::Number))
                }))
            }
        }
        crate::files::json(&self.rows().map(|row| Object(self, row)).collect_vec())
    }

    fn csv(&self) -> anyhow::Result<String> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(self.keys().map(guard_formula))?;
        self.rows().try_for_each(|row| writer.write_record(row.into_iter().map(guard_formula)))?;
        Ok(String::from_utf8(writer.into_inner()?)?)
    }

    fn markdown(&self) -> String {
        let title = |column: &Column| {
            [&column.group, &column.title].into_iter().filter(|part| !part.is_empty()).join(": ")
        };
        let mut lines = vec![self.0.iter().map(|column| markdown_text(&title(column))).join(" | ")];
        lines.push(self.aligned("---", "---:").join(" | "));
        lines.extend(self.rows().map(|row| row.into_iter().map(markdown_text).join(" | ")));
        lines.iter().map(|line| format!("| {line} |\n")).collect()
    }

    fn typst(&self) -> String {
        let mut lines = vec![
            format!("columns: {}", self.0.len()),
            format!("align: ({},)", self.aligned("left", "right").join(", ")),
            "stroke: none, inset: (x: 0em, y: 0.35em), column-gutter: 1em".to_owned(),
        ];
        let mut header = vec!["table.hline(stroke: 0.8pt)".to_owned()];
        let (mut start, mut rules) = (0, Vec::new());
        for (span, group) in self.groups() {
            header.push(format!(
                "table.cell(colspan: {span}, align: center, {})",
                typst_string(group)
            ));
            if !group.is_empty() {
                rules.push(format!(
                    "table.hline(start: {start}, end: {}, stroke: 0.4pt)",
                    start + span
                ));
            }
            start += span;
        }
        header.extend(rules);
        let title = |column: &Column| {
            column
                .title
                .replacen(" (", "\n(", 1)
                .lines()
                .map(typst_string)
                .join(" + linebreak() + ")
        };
        header.extend(self.0.iter().map(title));
        header.push("table.hline(stroke: 0.5pt)".to_owned());
        lines.push(format!("table.header(\n    {},\n  )", header.join(",\n    ")));
        lines.extend(self.rows().map(|row| {
            row.into_iter()
                .map(|cell| typst_string(if cell.is_empty() { "–" } else { cell }))
                .join(", ")
        }));
        lines.push("table.hline(stroke: 0.8pt)".to_owned());
        format!("#table(\n  {},\n)\n", lines.join(",\n  "))
    }

    fn latex(&self) -> String {
        let row = |cells: Vec<String>| cells.join(" & ") + r" \\";
        let mut lines = vec![
            r"% Needs \usepackage{booktabs}".to_owned(),
            format!(r"\begin{{tabular}}{{{}}}", self.aligned("l", "r").join("")),
            r"\toprule".to_owned(),
        ];
        let spanning =
            |(span, group)| format!(r"\multicolumn{{{span}}}{{c}}{{{}}}", latex_text(group));
        let groups: Vec<_> = self.groups().into_iter().map(spanning).collect();
        lines.extend((!groups.is_empty()).then(|| row(groups)));
        lines.extend([
            row(self.0.iter().map(|column| latex_text(&column.title)).collect()),
            r"\midrule".to_owned(),
        ]);
        lines.extend(self.rows().map(|cells| row(cells.into_iter().map(latex_text).collect())));
        lines.extend([r"\bottomrule", "\\end{tabular}\n"].map(str::to_owned));
        lines.join("\n")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_text_in_every_format() {
        let table = Table(vec![
            Column::text("point", "Point", [r#"a_b|"#, r#"#x "\ ,"#]),
            Column::numbers("n", "N", [Some(1.5), None]),
        ]);
        for (format, expected) in [
            (Format::Markdown, r"| a\_b\| | 1.5 |"),
            (Format::Csv, r##""#x ""\ ,","##),
            (Format::Typst, r##""#x \"\\ ,", "–""##),
            (Format::Latex, r#"\#x "\textbackslash{} , &  \\"#),
            (Format::Json, r#""n": 1.5"#),
            (Format::Json, r#""n": null"#),
        ] {
            let text = table.render(format).unwrap();
            assert!(text.contains(expected), "{text}");
        }
    }
}
