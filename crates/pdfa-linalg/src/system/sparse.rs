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

    #[inline]
    pub(super) fn dot(&self, row: usize, vector: &[f64]) -> f64 {
        self.row(row).map(|(column, value)| value * vector[column]).sum()
    }

    /// Adds `scale` times a row to `vector`.
    #[inline]
    pub(super) fn spread(&self, row: usize, scale: f64, vector: &mut [f64]) {
        self.row(row).for_each(|(column, value)| vector[column] += scale * value);
    }

    #[inline]
    fn span(&self, row: usize) -> std::ops::Range<usize> {
        row.checked_sub(1).map_or(0, |previous| self.ends[previous])..self.ends[row]
    }
}
