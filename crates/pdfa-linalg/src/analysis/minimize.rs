//! The smallest automaton with the same distribution.

use foldhash::HashMap;
use pdfa_core::{Pdfa, Row, RowId, StateId, SymbolId};

use super::{Analysis, is_close};

impl Analysis<'_> {
    /// For each state, the first state that is equivalent to it: one that gives every way of
    /// finishing the same probability, to within a relative 1e-12 at each step.
    ///
    /// This writes out the back-off of every state that has the same stop probability as another.
    pub fn equivalence_classes(&self) -> Vec<StateId> {
        let pdfa = self.pdfa;
        let mut partition = Partition::new(pdfa.state_count());
        let stops = Levels::of(pdfa.states().map(|state| pdfa.stop(state)));
        partition.split(pdfa.states().map(|state| (state, stops.level(pdfa.stop(state)))));

        let undecided = pdfa.states().filter(|&state| partition.has_company(state));
        let rows: Vec<_> = undecided.map(|state| (state, pdfa.transitions(state))).collect();
        let levels = Levels::of(rows.iter().flat_map(|row| &row.1).map(|edge| edge.probability));
        partition.split(rows.iter().map(|(state, edges)| {
            let row = edges.iter().map(|edge| (edge.symbol, levels.level(edge.probability)));
            (*state, row.collect::<Vec<(SymbolId, usize)>>())
        }));

        let mut sources = vec![Vec::new(); pdfa.state_count()];
        for (place, (_, edges)) in rows.iter().enumerate() {
            edges.iter().for_each(|edge| sources[edge.target.index()].push(place));
        }
        // Only a state with an edge into one that changed class can part from the rest of its own.
        let mut touched: Vec<usize> = (0..rows.len()).collect();
        while !touched.is_empty() {
            let targets = |&place: &usize| {
                let (state, edges) = &rows[place];
                (*state, edges.iter().map(|edge| partition.class[edge.target.index()]).collect())
            };
            let keys: Vec<(StateId, Vec<usize>)> = touched.iter().map(targets).collect();
            let moved = partition.split(keys.into_iter());
            touched = moved.iter().flat_map(|state| &sources[state.index()]).copied().collect();
            touched.sort_unstable();
            touched.dedup();
        }
        let mut first = HashMap::default();
        pdfa.states().map(|q| *first.entry(partition.class[q.index()]).or_insert(q)).collect()
    }

    /// The automaton without unreachable states, and with equivalent ones merged.
    pub fn minimized(&self) -> Pdfa {
        let (pdfa, classes) = (self.pdfa, self.equivalence_classes());
        let mut kept: Vec<RowId> = Vec::new();
        let mut places = HashMap::default();
        for state in self.reachable() {
            places.entry(RowId::from(classes[state.index()])).or_insert_with_key(|&row| {
                kept.push(row);
                kept.len() - 1
            });
        }
        let state_count = kept.len();
        let renamed: Vec<Option<usize>> =
            classes.iter().map(|&class| places.get(&class.into()).copied()).collect();
        // An edge into an unreachable state is shadowed or impossible, so any target will do.
        let rename = |state: StateId| StateId::new(renamed[state.index()].unwrap_or(0));
        // A row that is backed off to outlives its state, as a shared row.
        let mut rows: Vec<Row> = Vec::new();
        while let Some(&old) = kept.get(rows.len()) {
            let mut row = pdfa.row(old).to_row();
            row.edges.iter_mut().for_each(|edge| edge.target = rename(edge.target));
            if let Some(backoff) = &mut row.backoff {
                backoff.row = RowId::new(*places.entry(backoff.row).or_insert_with_key(|&row| {
                    kept.push(row);
                    kept.len() - 1
                }));
            }
            rows.push(row);
        }
        let shared = rows.split_off(state_count);
        Pdfa::with_shared_rows(pdfa.alphabet().clone(), rename(pdfa.start()), rows, shared)
            .expect("merging equivalent states keeps an automaton valid")
    }
}

/// Numbers sorted into runs of close ones; each run is known by its least.
struct Levels(Vec<f64>);

impl Levels {
    fn of(values: impl Iterator<Item = f64>) -> Self {
        let mut values: Vec<f64> = values.collect();
        values.sort_unstable_by(f64::total_cmp);
        values.dedup_by(|value, least| is_close(*value, *least));
        Self(values)
    }

    fn level(&self, value: f64) -> usize {
        self.0.partition_point(|&least| least <= value)
    }
}

struct Partition {
    /// Indexed by state.
    class: Vec<usize>,
    /// Indexed by class.
    sizes: Vec<usize>,
}

impl Partition {
    fn new(states: usize) -> Self {
        Self { class: vec![0; states], sizes: vec![states] }
    }

    fn has_company(&self, state: StateId) -> bool {
        self.sizes[self.class[state.index()]] > 1
    }

    /// Parts the states given from the rest of their classes, and from each other by key.
    /// Returns those whose class has a new number.
    fn split<Key: Ord>(&mut self, keys: impl Iterator<Item = (StateId, Key)>) -> Vec<StateId> {
        let mut entries: Vec<_> = keys.map(|(q, key)| (self.class[q.index()], key, q)).collect();
        entries.sort_unstable();
        let mut moved = Vec::new();
        for members in entries.chunk_by(|a, b| a.0 == b.0) {
            let class = members[0].0;
            let mut groups: Vec<_> = members.chunk_by(|a, b| a.1 == b.1).collect();
            if members.len() == self.sizes[class] {
                groups.sort_by_key(|group| group.len());
                groups.pop();
            }
            for group in groups {
                group.iter().for_each(|entry| self.class[entry.2.index()] = self.sizes.len());
                moved.extend(group.iter().map(|entry| entry.2));
                self.sizes[class] -= group.len();
                self.sizes.push(group.len());
            }
        }
        moved
    }
}
