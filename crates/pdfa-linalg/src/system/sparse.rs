//! Sparse rows, end to end.

/// A square matrix in compressed rows. A column may repeat within a row; its entries add up.
#[derive(Clone, Debug, Default)]
pub(super) struct Sparse {
    /// Where each row ends in `columns` and `values`.
    ends: Vec<usize>,
    columns: Vec<u32>,
    values: Vec<f64>,
}

impl Sparse {
    pub(super) fn with_capacity(rows: usize, entries: usize) -> Self {
        let (columns, values) = (Vec::with_capacity(entries), Vec::with_capacity(entries));
        Self { ends: Vec::with_capacity(rows), columns, values }
    }

    /// Adds an entry to the row being built.
    #[inline]
    pub(super) fn push(&mut self, column: usize, value: f64) {
        self.columns.push(column as u32);
        self.values.push(value);
    }

    #[inline]
    pub(super) fn end_row(&mut self) {
        self.ends.push(self.columns.len());
    }

    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(super) fn entry_count(&self) -> usize {
        self.columns.len()
    }

    #[inline]
    pub(super) fn columns(&self, row: usize) -> &[u32] {
        &self.columns[self.span(row)]
    }

    #[inline]
    pub(super) fn row(&self, row: usize) -> impl Iterator<Item = (usize, f64)> + Clone {
        let span = self.span(row);
        let columns = self.columns[span.clone()].iter().map(|&column| column as usize);
        columns.zip(self.values[span].iter().copied())
    }

    #[inline(always)]
    pub(super) fn dot(&self, row: usize, vector: &[f64]) -> f64 {
        self.row(row).map(|(column, value)| value * vector[column]).sum()
    }

    /// Adds `scale` times a row to `vector`.
    #[inline]
    pub(super) fn spread(&self, row: usize, scale: f64, vector: &mut [f64]) {
        self.row(row).for_each(|(column, value)| vector[column] += scale * value);
    }

    /// Replaces each column by its entry of `numbers`. In a loop this short, cache misses overlap.
    pub(super) fn renumber_columns(&mut self, numbers: &[u32]) {
        self.columns.iter_mut().for_each(|column| *column = numbers[*column as usize]);
    }

    pub(super) fn transposed(&self) -> Self {
        // Each cursor starts at the beginning of its row and finishes at its end.
        let mut cursors = vec![0; self.len()];
        self.columns.iter().for_each(|&column| cursors[column as usize] += 1);
        let mut total = 0;
        for cursor in &mut cursors {
            total += std::mem::replace(cursor, total);
        }
        let (mut columns, mut values) = (vec![0; total], vec![0.0; total]);
        for row in 0..self.len() {
            for (column, value) in self.row(row) {
                columns[cursors[column]] = row as u32;
                values[cursors[column]] = value;
                cursors[column] += 1;
            }
        }
        Self { ends: cursors, columns, values }
    }

    #[inline]
    fn span(&self, row: usize) -> std::ops::Range<usize> {
        row.checked_sub(1).map_or(0, |previous| self.ends[previous])..self.ends[row]
    }
}
