//! A table of rows by tokens whose memory follows the cells in use.

use std::collections::HashMap;

use foldhash::fast::FixedState;

use super::corpus::Token;

/// Up to this many tokens all have a column. Of more, half as many do: tokens are numbered by
/// frequency, so those take most lookups.
pub(super) const DENSE_WIDTH: usize = 64;

/// Frequent tokens have a column each, and the rest a map per row. `T::default()` is an unused cell.
#[derive(Clone)]
pub(super) struct Table<T> {
    width: usize,
    /// `width` cells per row.
    dense: Vec<T>,
    /// A map per row, or `None` when every token has a column. The hasher is fixed so that
    /// iteration, and with it the model, is repeatable.
    rare: Option<Vec<HashMap<Token, T, FixedState>>>,
}

impl<T: Copy + Default + PartialEq> Table<T> {
    pub(super) fn new(rows: usize, tokens: usize) -> Self {
        let width = if tokens <= DENSE_WIDTH { tokens } else { DENSE_WIDTH / 2 };
        Self {
            width,
            dense: vec![T::default(); rows * width],
            rare: (tokens > width).then(|| vec![HashMap::default(); rows]),
        }
    }

    /// The tokens below this have a column.
    pub(super) fn width(&self) -> usize {
        self.width
    }

    /// Adds an empty row, and returns its number.
    pub(super) fn add_row(&mut self) -> u32 {
        self.dense.resize(self.dense.len() + self.width, T::default());
        if let Some(rare) = &mut self.rare {
            rare.push(HashMap::default());
        }
        (self.dense.len() / self.width - 1) as u32
    }

    #[inline(always)]
    pub(super) fn get(&self, row: u32, token: Token) -> T {
        if usize::from(token) < self.width {
            self.dense[row as usize * self.width + usize::from(token)]
        } else {
            self.rare(row, token)
        }
    }

    #[inline(always)]
    pub(super) fn get_mut(&mut self, row: u32, token: Token) -> &mut T {
        if usize::from(token) < self.width {
            &mut self.dense[row as usize * self.width + usize::from(token)]
        } else {
            self.rare_mut(row, token)
        }
    }

    /// The cells of `row` that are in use.
    #[inline]
    pub(super) fn row(&self, row: u32) -> impl Iterator<Item = (Token, T)> {
        let dense = self.dense[row as usize * self.width..][..self.width].iter().copied();
        let rare = self.rare.iter().flat_map(move |rare| &rare[row as usize]);
        let cells = (0..).zip(dense).chain(rare.map(|(&token, &cell)| (token, cell)));
        cells.filter(|(_, cell)| *cell != T::default())
    }

    /// Appends [`Self::row`] to `out`, with each cell converted. The default stands for unused.
    #[inline]
    pub(super) fn push_row<U: Copy + Default + PartialEq>(
        &self,
        row: u32,
        convert: impl Fn(T) -> U,
        out: &mut Vec<(Token, U)>,
    ) {
        let dense = &self.dense[row as usize * self.width..][..self.width];
        push_nonzero(dense.iter().copied().map(&convert), out);
        if let Some(rare) = &self.rare {
            let cells = rare[row as usize].iter().map(|(&token, &cell)| (token, convert(cell)));
            out.extend(cells.filter(|&(_, cell)| cell != U::default()));
        }
    }

    pub(super) fn clear_row(&mut self, row: u32) {
        self.dense[row as usize * self.width..][..self.width].fill(T::default());
        if let Some(rare) = &mut self.rare {
            rare[row as usize] = HashMap::default();
        }
    }

    #[inline(never)]
    fn rare(&self, row: u32, token: Token) -> T {
        let rare = self.rare.as_ref().and_then(|rare| rare[row as usize].get(&token));
        rare.copied().unwrap_or_default()
    }

    #[inline(never)]
    fn rare_mut(&mut self, row: u32, token: Token) -> &mut T {
        let rare = self.rare.as_mut().expect("a token is below the table's number of tokens");
        rare[row as usize].entry(token).or_default()
    }
}

/// Appends the cells of a dense row that are not the default, without a branch on each.
#[inline]
pub(super) fn push_nonzero<T: Copy + Default + PartialEq>(
    row: impl ExactSizeIterator<Item = T>,
    out: &mut Vec<(Token, T)>,
) {
    let mut length = out.len();
    out.resize(length + row.len(), Default::default());
    for (token, cell) in (0..).zip(row) {
        out[length] = (token, cell);
        length += usize::from(cell != T::default());
    }
    out.truncate(length);
}
