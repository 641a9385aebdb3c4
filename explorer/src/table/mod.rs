//! One table type for everything that frisk prints or typesets.

mod escape;
mod export;

pub use escape::{guard_formula, unguard_formula};
pub use export::Format;

#[derive(Clone)]
pub struct Column {
    /// Its name in CSV and JSON, and on the terminal.
    pub key: String,
    /// Its heading in print.
    pub title: String,
    /// A heading that it shares with its neighbours.
    pub group: String,
    pub numeric: bool,
    /// Empty where there is no value.
    pub cells: Vec<String>,
}

impl Column {
    pub fn text(key: &str, title: &str, cells: impl IntoIterator<Item = impl ToString>) -> Self {
        let cells = cells.into_iter().map(|cell| cell.to_string()).collect();
        Self {
            key: key.to_owned(),
            title: title.to_owned(),
            group: String::new(),
            numeric: false,
            cells,
        }
    }

    pub fn numbers(
        key: &str,
        title: &str,
        cells: impl IntoIterator<Item = Option<impl ToString>>,
    ) -> Self {
        let cells =
            cells.into_iter().map(|cell| cell.map(|cell| cell.to_string()).unwrap_or_default());
        Self { numeric: true, ..Self::text(key, title, cells) }
    }

    pub fn under(self, group: &str) -> Self {
        Self { group: group.to_owned(), ..self }
    }
}

/// A column of figures, each rounded alike.
pub fn figure(key: &str, title: &str, values: Vec<Option<f64>>, decimals: usize) -> Column {
    Column::numbers(
        key,
        title,
        values.into_iter().map(|value| value.map(|value| format!("{value:.decimals$}"))),
    )
}

/// `final_poly_len` as `Final poly len`.
pub fn heading(key: &str) -> String {
    let mut heading = key.replace(['_', '.'], " ");
    if let Some(first) = heading.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    heading
}

/// Columns of equal length.
pub struct Table(pub Vec<Column>);

impl Table {
    /// Rows of text, under the key and the title of each column.
    pub fn of_rows<const N: usize>(headings: [(&str, &str); N], rows: &[[String; N]]) -> Self {
        let column = |(at, (key, title))| Column::text(key, title, rows.iter().map(|row| &row[at]));
        Self((0..N).zip(headings).map(column).collect())
    }

    /// Drops the columns that have no value at all.
    pub fn without_empty_columns(mut self) -> Self {
        self.0.retain(|column| column.cells.iter().any(|cell| !cell.is_empty()));
        self
    }

    /// Rows as columns, headed by the first column's cells.
    pub fn transposed(&self, key: &str, title: &str) -> Self {
        let mut columns =
            vec![Column::text(key, title, self.0.iter().skip(1).map(|column| &column.key))];
        columns.extend(self.rows().map(|row| Column::text(row[0], row[0], &row[1..])));
        Self(columns)
    }

    /// Its first rows.
    pub fn head(&self, rows: usize) -> Self {
        let head = |own: &Column| Column {
            numeric: own.numeric,
            ..Column::text(&own.key, &own.title, own.cells.iter().take(rows)).under(&own.group)
        };
        Self(self.0.iter().map(head).collect())
    }

    pub fn height(&self) -> usize {
        self.0.first().map_or(0, |column| column.cells.len())
    }

    fn rows(&self) -> impl Iterator<Item = Vec<&str>> {
        (0..self.height())
            .map(|row| self.0.iter().map(|column| column.cells[row].as_str()).collect())
    }
}
