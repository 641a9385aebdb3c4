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

/// Columns of equal length.
pub struct Table(pub Vec<Column>);

impl Table {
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
