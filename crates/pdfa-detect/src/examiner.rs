//! Gathers the evidence about a sequence from an automaton and its tallies.

use pdfa_core::{Measure, Pdfa, Predictor, Scorer, Scoring, StateId, SymbolId, Tally, Windowing};

use crate::evidence::{Evidence, Fit};
use crate::measures::Measurer;
use crate::rarity::{Rarity, unknown_surprise};

/// An explanation calls a step unlikely if it comes this close to the cap on a step's surprise.
const UNLIKELY_WITHIN: f64 = 1.0;
/// An unknown symbol may stand in for any of this many likeliest ones.
const STOOD_IN_FOR: usize = 3;
/// The state in which a sequence begins is told from so many of its symbols.
pub(crate) const TELLING: usize = 32;
/// A step with more surprise than this hints that the walk is not in the state that it seems to be.
pub(crate) const ASTRAY: f64 = 3.0;

/// How much of a sequence is known. Only the evidence that its missing events cannot undo counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Extent {
    /// The state that it is taken to have reached, if it lacks its start.
    pub(crate) from: Option<StateId>,
    /// Whether no more of it can come.
    pub(crate) has_end: bool,
}

impl Extent {
    pub(crate) const WHOLE: Self = Self { from: None, has_end: true };
}

/// Where a walk through the automaton stands.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Walk {
    pub(crate) state: StateId,
    /// Whether the last symbol was unknown, and may have taken the place of a step.
    is_lost: bool,
}

/// A step over a known symbol, or the stop.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Taken {
    pub(crate) state: StateId,
    pub(crate) symbol: Option<SymbolId>,
    /// Minus its log probability.
    pub(crate) surprise: f64,
}

/// Examines sequences against one automaton and its tallies.
#[derive(Clone, Debug)]
pub(crate) struct Examiner<'a> {
    scorer: Scorer<'a>,
    pub(crate) predictor: Predictor<'a>,
    pub(crate) measurer: Measurer,
    scoring: Option<Scoring>,
    /// The surprise of an unknown symbol.
    pub(crate) unknown: f64,
    rarities: Vec<Rarity>,
    /// Indexed by symbol: the part of a step's surprise that its symbol's count already has.
    scarcities: Vec<f64>,
    /// The rarities to look at in every sequence, since zero is not their usual value.
    always: Vec<usize>,
    /// Indexed by symbol: the others, which matter only where that symbol occurs.
    when_present: Vec<Vec<usize>>,
    /// Indexed by symbol: the rarities of the measures that it can only raise.
    raised_by: Vec<Vec<usize>>,
    /// The extent of the sequence last examined.
    pub(crate) extent: Extent,
}

impl<'a> Examiner<'a> {
    pub(crate) fn new(pdfa: &'a Pdfa, tallies: &[Tally], scoring: Option<Scoring>) -> Self {
        let symbols = pdfa.alphabet().len();
        let rarities: Vec<_> = tallies.iter().map(|tally| Rarity::new(tally, scoring)).collect();
        let (mut always, mut when_present) = (Vec::new(), vec![Vec::new(); symbols]);
        let (mut scarcities, mut raised_by) = (vec![0.0; symbols], when_present.clone());
        let mut has_length = false;
        for (index, rarity) in rarities.iter().enumerate() {
            match rarity.measure {
                Measure::Count(symbol) => {
                    scarcities[symbol.index()] = rarity.scarcity;
                    raised_by[symbol.index()].push(index);
                }
                Measure::Repeats(symbol) => raised_by[symbol.index()].push(index),
                Measure::Length if !std::mem::replace(&mut has_length, true) => {
                    raised_by.iter_mut().for_each(|raised| raised.push(index));
                }
                _ => {}
            }
            if rarity.mode != 0 || rarity.measure.symbols().next().is_none() {
                always.push(index);
            } else {
                let symbols = rarity.measure.symbols();
                symbols.for_each(|symbol| when_present[symbol.index()].push(index));
            }
        }
        Self {
            scorer: Scorer::new(pdfa),
            predictor: Predictor::new(pdfa),
            measurer: Measurer::new(symbols),
            scoring,
            unknown: unknown_surprise(scoring),
            rarities,
            scarcities,
            always,
            when_present,
            raised_by,
            extent: Extent::WHOLE,
        }
    }

    /// Treats as unknown the symbols that no tallied sequence had, as a fold's automaton must.
    pub(crate) fn knowing_only_the_tallied(mut self) -> Self {
        for rarity in self.rarities.iter().filter(|rarity| rarity.holders == 0.0) {
            if let Measure::Count(symbol) = rarity.measure {
                self.measurer.forget(symbol);
            }
        }
        self
    }

    /// Makes this the sequence last examined, without weighing it.
    #[inline]
    pub(crate) fn read(&mut self, symbols: &[SymbolId], extent: Extent) {
        // A stream that is shorter than a window is only the start of one.
        let is_short = self.windowing().is_some_and(|window| symbols.len() < window.size.get());
        self.extent = Extent { has_end: extent.has_end && !is_short, ..extent };
        self.measurer.read(symbols);
    }

    #[inline]
    pub(crate) fn examine(&mut self, symbols: &[SymbolId], extent: Extent) -> Evidence {
        let larger = |a: f64, b: f64| if b > a { b } else { a };
        self.read(symbols, extent);
        let unknowns = self.measurer.unknowns() as f64;
        let (cap, unlikely) = (self.step_cap(), self.unlikely());
        let (mut step, mut measure) = (0.0, if unknowns > 0.0 { self.unknown } else { 0.0 });
        let mut fit = Fit {
            steps: unknowns,
            surprise: unknowns * cap,
            squares: unknowns * cap * cap,
            unlikely: unknowns,
            entropy: self.measurer.entropy(),
        };
        self.for_each_step(symbols, |_, taken| {
            step = larger(step, self.beyond_scarcity(taken));
            let capped = if taken.surprise < cap { taken.surprise } else { cap };
            fit.steps += 1.0;
            fit.surprise += capped;
            fit.squares += capped * capped;
            fit.unlikely += f64::from(capped >= unlikely);
        });
        self.for_each_measure(|_, _, surprise| measure = larger(measure, surprise));
        Evidence {
            step,
            measure,
            fit: if self.extent == Extent::WHOLE { fit } else { Fit::default() },
        }
    }

    /// Calls `visit` with the index of each step of the sequence last examined. Unknown symbols
    /// are passed over, and neither a window nor a prefix has a stop.
    #[inline]
    pub(crate) fn for_each_step(&self, symbols: &[SymbolId], mut visit: impl FnMut(usize, Taken)) {
        let stops = self.extent.has_end && self.windowing().is_none();
        if self.measurer.unknowns() == 0 && self.extent.from.is_none() {
            let mut index = 0;
            return self.scorer.for_each_step(symbols, |step| {
                if stops || step.symbol.is_some() {
                    let (state, symbol) = (step.state, step.symbol);
                    visit(index, Taken { state, symbol, surprise: -step.log_prob });
                }
                index += 1;
            });
        }
        let mut walk = self.start(self.extent.from);
        let steps = symbols.iter().copied().map(Some).chain(stops.then_some(None));
        for (index, symbol) in steps.enumerate() {
            if let Some(taken) = self.advance(&mut walk, symbol) {
                visit(index, taken);
            }
        }
    }

    pub(crate) fn automaton(&self) -> &'a Pdfa {
        self.scorer.automaton()
    }

    /// A walk that begins in the state `from`, or else at the start.
    pub(crate) fn start(&self, from: Option<StateId>) -> Walk {
        Walk { state: from.unwrap_or(self.automaton().start()), is_lost: false }
    }

    /// The state from which `symbols` are likeliest, if they are the middle of a normal sequence far
    /// more than its start.
    pub(crate) fn midway(
        &self,
        symbols: impl Iterator<Item = SymbolId> + Clone,
    ) -> Option<StateId> {
        let steps = |from| {
            let (mut walk, symbols) = (self.start(from), symbols.clone().take(TELLING));
            symbols.filter_map(move |symbol| self.advance(&mut walk, Some(symbol)))
        };
        let cost = |from| steps(from).map(|taken| taken.surprise).sum::<f64>();
        let is_usual = |&state: &StateId| {
            steps(Some(state)).next().is_some_and(|first| self.beyond_scarcity(first) <= ASTRAY)
        };
        let to_beat = Some(cost(None) - ASTRAY).filter(|&cost| cost > 0.0)?;
        let costs = self.automaton().states().filter(is_usual).map(|own| (cost(Some(own)), own));
        costs.filter(|own| own.0 < to_beat).min_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
    }

    /// Takes one step, or the stop for `None`. An unknown symbol is no step.
    #[inline]
    pub(crate) fn advance(&self, walk: &mut Walk, symbol: Option<SymbolId>) -> Option<Taken> {
        if symbol.is_some_and(|symbol| !self.measurer.knows(symbol)) {
            walk.is_lost = true;
            return None;
        }
        let from = |state| {
            let (next, log_prob) = match symbol {
                Some(symbol) => self.scorer.step(state, symbol).unwrap_or((state, -f64::INFINITY)),
                None => (state, self.scorer.log_stop(state)),
            };
            (Taken { state, symbol, surprise: -log_prob }, next)
        };
        let mut best = from(walk.state);
        if walk.is_lost {
            let replaced = self.predictor.top(walk.state, STOOD_IN_FOR).into_iter();
            for (state, _) in replaced.filter_map(|next| self.scorer.step(walk.state, next.symbol?))
            {
                let other = from(state);
                best = if other.0.surprise < best.0.surprise { other } else { best };
            }
        }
        *walk = Walk { state: best.1, is_lost: false };
        Some(best.0)
    }

    /// How surprising a step is, beyond the rarity of its symbol.
    #[inline]
    pub(crate) fn beyond_scarcity(&self, taken: Taken) -> f64 {
        taken.surprise - taken.symbol.map_or(0.0, |symbol| self.scarcities[symbol.index()])
    }

    /// Calls `visit` with each measure that can be unusual in the sequence last examined, its value
    /// and its surprise. A balance may come up more than once.
    #[inline]
    pub(crate) fn for_each_measure<'s>(&'s self, mut visit: impl FnMut(&'s Rarity, i64, f64)) {
        let mut weigh = |indices: &[usize]| {
            for rarity in indices.iter().map(|&index| &self.rarities[index]) {
                let value = self.measurer.value(&rarity.measure);
                let surprise = match self.extent {
                    Extent::WHOLE => rarity.surprise(value),
                    _ => rarity.least_surprise_from(value),
                };
                visit(rarity, value, surprise);
            }
        };
        weigh(&self.always);
        self.measurer.present().iter().for_each(|symbol| weigh(&self.when_present[symbol.index()]));
    }

    /// The surprise that is certain once a known `symbol` has brought its measures to these values.
    #[inline]
    pub(crate) fn certain(&self, symbol: SymbolId, count: i64, repeats: i64, length: i64) -> f64 {
        let raised = self.raised_by[symbol.index()].iter().map(|&index| &self.rarities[index]);
        let surprises = raised.map(|rarity| {
            rarity.least_surprise_from(match rarity.measure {
                Measure::Count(_) => count,
                Measure::Repeats(_) => repeats,
                _ => length,
            })
        });
        surprises.fold(0.0, f64::max)
    }

    /// The surprise from which a step is called unlikely.
    pub(crate) fn unlikely(&self) -> f64 {
        self.step_cap() - UNLIKELY_WITHIN
    }

    #[inline]
    pub(crate) fn windowing(&self) -> Option<Windowing> {
        self.scoring.and_then(|scoring| scoring.windowing)
    }

    fn step_cap(&self) -> f64 {
        self.scoring.map_or(0.0, |scoring| scoring.step_cap)
    }
}
