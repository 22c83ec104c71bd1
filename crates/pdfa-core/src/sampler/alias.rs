//! Walker's alias tables, which turn one random number into one outcome.

/// The columns of one row.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Span {
    pub(super) first: u32,
    pub(super) count: u32,
}

/// Gives its first outcome below the threshold, and otherwise its second.
#[derive(Clone, Copy, Debug)]
pub(super) struct Column {
    threshold: u64,
    pub(super) outcomes: [Outcome; 2],
}

/// A step, or one of two reserved values of `symbol`. Plain integers let a column select between
/// outcomes without a branch.
#[derive(Clone, Copy, Debug)]
pub(super) struct Outcome {
    pub(super) symbol: u32,
    /// The target's columns, held here to save a load. For back-off, `first` is the row's id.
    pub(super) next: Span,
}

pub(super) const STOP: u32 = u32::MAX;
pub(super) const BACK_OFF: u32 = u32::MAX - 1;

/// A [`Column`] in half the bytes, so that twice as many stay in the cache.
#[derive(Clone, Copy, Debug)]
#[repr(align(16))]
pub(super) struct BriefColumn {
    /// The high half.
    threshold: u32,
    /// Minus one for stop, and `UNFIT` for an outcome that only the full column can give.
    symbols: [i16; 2],
    /// The first column in the high 24 bits, and their number in the low 8.
    spans: [u32; 2],
}

const UNFIT: i16 = i16::MAX;

impl Column {
    #[inline]
    pub(super) fn outcome(&self, random: u64) -> Outcome {
        self.outcomes[usize::from(random >= self.threshold)]
    }
}

impl BriefColumn {
    pub(super) fn new(column: &Column) -> Self {
        let symbol = |Outcome { symbol, next }| match symbol {
            STOP => -1,
            _ if next.first >= 1 << 24 || next.count >= 1 << 8 => UNFIT,
            _ => symbol.try_into().unwrap_or(UNFIT),
        };
        Self {
            threshold: (column.threshold >> 32) as u32,
            symbols: column.outcomes.map(symbol),
            spans: column.outcomes.map(|outcome| outcome.next.first << 8 | outcome.next.count),
        }
    }

    /// What the full column would give, if this can tell.
    #[inline]
    pub(super) fn outcome(&self, random: u64) -> Option<Outcome> {
        let random = (random >> 32) as u32;
        let side = usize::from(random > self.threshold);
        let (symbol, span) = (self.symbols[side], self.spans[side]);
        let next = Span { first: span >> 8, count: span & 0xff };
        (symbol != UNFIT && random != self.threshold)
            .then_some(Outcome { symbol: symbol as u32, next })
    }
}

/// Vose's construction: each light outcome's column is topped up from a heavy one.
pub(super) fn push_alias_table(outcomes: &mut Vec<(Outcome, f64)>, columns: &mut Vec<Column>) {
    let total: f64 = outcomes.iter().map(|&(_, probability)| probability).sum();
    let scale = outcomes.len() as f64 / total;
    let (mut light, mut heavy): (Vec<_>, Vec<_>) = (outcomes.drain(..))
        .map(|(outcome, probability)| (outcome, probability * scale))
        .partition(|&(_, height)| height < 1.0);
    while let Some((outcome, height)) = light.pop() {
        let filler = heavy.pop().map_or(outcome, |(filler, available)| {
            let left = (available - 1.0) + height;
            if left < 1.0 { &mut light } else { &mut heavy }.push((filler, left));
            filler
        });
        let threshold = (height * 2f64.powi(64)) as u64;
        columns.push(Column { threshold, outcomes: [outcome, filler] });
    }
    columns
        .extend(heavy.iter().map(|&(outcome, _)| Column { threshold: 0, outcomes: [outcome; 2] }));
}
