//! An outline as a flow chart: a cell for each symbol that enters a state, and runs as blocks.

use std::collections::BTreeMap;

use pdfa_core::{Pdfa, StateId, SymbolId};

use super::text::percent;
use crate::outline::{AS_A_RULE, Outline, Step};

/// The probabilities of a step in two models.
pub(crate) type Contrast<'a> = &'a (dyn Fn(StateId, Option<SymbolId>) -> Option<[f64; 2]> + Sync);

#[derive(Clone, Debug, Default)]
pub(super) struct Chart {
    /// The first is the start.
    pub(super) cells: Vec<Cell>,
    /// Cells that follow each other as a rule.
    pub(super) blocks: Vec<Vec<usize>>,
    /// The links between blocks.
    pub(super) links: Vec<Link>,
}

#[derive(Clone, Debug)]
pub(super) struct Cell {
    pub(super) kind: Kind,
    /// The state that a sequence is in here.
    pub(super) state: StateId,
    /// The steps that pass through.
    pub(super) steps: Vec<Step>,
    /// Where one state's end is drawn several times, the steps that lead to this one.
    pub(super) after: Vec<Step>,
    pub(super) uses: f64,
    pub(super) block: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Start,
    Symbol(SymbolId),
    /// Where different symbols meet in one state.
    Junction,
    End,
    /// Stands for a future that is left out.
    More,
}

#[derive(Clone, Debug)]
pub(super) struct Link {
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) steps: Vec<Step>,
    pub(super) uses: f64,
    pub(super) probability: f64,
    /// The two probabilities, if they differ enough to point out.
    pub(super) change: Option<[f64; 2]>,
    pub(super) label: Option<String>,
}

impl Chart {
    pub(super) fn new(automaton: &Pdfa, outline: &Outline, contrast: Contrast) -> Self {
        let mut chart = Self::default();
        let goes_on = |state| outline.edges.iter().any(|edge| edge.0 == state);
        let mut arrivals = BTreeMap::<StateId, Vec<usize>>::new();
        arrivals.insert(automaton.start(), vec![chart.add(Kind::Start, automaton.start())]);
        chart.cells[0].uses = 1.0;

        // A last state is drawn again wherever it is entered, which saves the longest arrows.
        let (mut known, mut entered) = (BTreeMap::new(), Vec::new());
        for &(source, edge, uses) in &outline.edges {
            let key = (edge.symbol, edge.target, (!goes_on(edge.target)).then_some(source));
            let cell = *known.entry(key).or_insert_with(|| {
                let cell = chart.add(Kind::Symbol(edge.symbol), edge.target);
                arrivals.entry(edge.target).or_default().push(cell);
                cell
            });
            chart.cells[cell].steps.push((source, Some(edge.symbol)));
            chart.cells[cell].uses += uses;
            entered.push(cell);
        }
        for (&state, cells) in &mut arrivals {
            if cells.len() > 1 && goes_on(state) {
                let junction = chart.add(Kind::Junction, state);
                cells.drain(..).for_each(|cell| chart.extend(cell, junction, 1.0));
                cells.push(junction);
            }
        }
        let changed = |(state, symbol)| contrast(state, symbol).filter(|&pair| differs(pair));
        for (&(source, edge, uses), to) in outline.edges.iter().zip(entered) {
            let (from, step) = (arrivals[&source][0], (source, Some(edge.symbol)));
            let (steps, probability, change) = (vec![step], edge.probability, changed(step));
            chart.links.push(Link { from, to, steps, uses, probability, change, label: None });
        }
        for (&state, cells) in &arrivals {
            for &cell in cells {
                if outline.ends.contains(&state) {
                    let end = chart.add(Kind::End, state);
                    chart.extend(cell, end, automaton.stop(state));
                    let link = chart.links.last_mut().expect("one was just added");
                    link.change = changed((state, None));
                    link.steps = vec![(state, None)];
                    let arrivals =
                        std::mem::replace(&mut chart.cells[end].steps, link.steps.clone());
                    if cells.len() > 1 {
                        chart.cells[end].after = arrivals;
                    }
                } else if !goes_on(state) {
                    let more = chart.add(Kind::More, state);
                    chart.extend(cell, more, 1.0);
                    chart.cells[more].steps.clear();
                }
            }
        }
        chart.gather_blocks();
        chart
    }

    fn add(&mut self, kind: Kind, state: StateId) -> usize {
        self.cells.push(Cell {
            kind,
            state,
            steps: Vec::new(),
            after: Vec::new(),
            uses: 0.0,
            block: 0,
        });
        self.cells.len() - 1
    }

    /// Links two cells of one state, so that the second is on the way of the first's steps.
    fn extend(&mut self, from: usize, to: usize, probability: f64) {
        let (steps, uses) = (self.cells[from].steps.clone(), self.cells[from].uses * probability);
        self.cells[to].steps.extend(&steps);
        self.cells[to].uses += uses;
        self.links.push(Link { from, to, steps, uses, probability, change: None, label: None });
    }

    fn gather_blocks(&mut self) {
        let (mut exits, mut entries) = (vec![0; self.cells.len()], vec![0; self.cells.len()]);
        for link in &self.links {
            exits[link.from] += 1;
            entries[link.to] += 1;
        }
        let (mut next, mut is_first) = (vec![None; exits.len()], vec![true; exits.len()]);
        self.links.retain_mut(|link| {
            let is_choice = exits[link.from] > 1 || link.probability < AS_A_RULE;
            link.label = match link.change {
                Some([a, b]) => Some(format!("{} → {}", percent(a), percent(b))),
                None => is_choice.then(|| percent(link.probability)),
            };
            let is_arrow = link.label.is_some() || entries[link.to] > 1;
            if !is_arrow {
                (next[link.from], is_first[link.to]) = (Some(link.to), false);
            }
            is_arrow
        });
        for first in (0..next.len()).filter(|&cell| is_first[cell]) {
            let mut block: Vec<_> =
                std::iter::successors(Some(first), |&cell| next[cell]).collect();
            block.iter().for_each(|&cell| self.cells[cell].block = self.blocks.len());
            // Arrows that meet at the top of a block need no dot.
            if block.len() > 1 && self.cells[first].kind == Kind::Junction {
                block.remove(0);
            }
            self.blocks.push(block);
        }
    }
}

/// Five points apart, or a factor of two for a step that is not rare.
fn differs([a, b]: [f64; 2]) -> bool {
    (a - b).abs() >= 0.05 || a.max(b) >= 0.02 && a.max(b) >= 2.0 * a.min(b)
}
