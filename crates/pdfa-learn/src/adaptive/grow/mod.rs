//! Grows the graph: the largest candidate merges into a state that explains it, or becomes one.

mod frontier;
mod probe;

use pdfa_core::StateId;
use pdfa_graph::{Candidate, Hypothesis};

use self::frontier::Frontier;
use self::probe::Probe;
use super::corpus::{Corpus, label};
use super::entrances::Entrances;
use super::prior::Prior;
use super::shortlist::{Profiles, Shortlist};

/// A state's row in the frontier, and that row's total when its profile was last set.
struct Grown {
    row: u32,
    profiled: u32,
}

pub(super) fn grow(corpus: &Corpus, max_states: usize) -> Hypothesis<()> {
    let prior = Prior::new(&corpus.frequencies, knob!("GALPHA", 2.0), knob!("GLEN", 0.0));
    let mut frontier = Frontier::new(corpus);
    let mut graph = Hypothesis::new(());
    let mut states = vec![Grown { row: 0, profiled: 0 }];
    let mut state_of_row = vec![graph.start()];
    let mut profiles = Profiles::new(&prior, corpus.token_kinds());
    let mut entrances = Entrances::new(corpus.token_kinds());
    let (mut probe, mut shortlist) = (Probe::default(), Shortlist::default());
    let mut until_refresh = 0;

    while let Some((row, token)) = frontier.next_candidate() {
        if until_refresh == 0 {
            for (index, state) in states.iter_mut().enumerate() {
                if frontier.total(state.row) > state.profiled + state.profiled / 4 {
                    state.profiled = frontier.total(state.row);
                    profiles.set(index, frontier.counts(state.row));
                }
            }
            until_refresh = 1 + states.len() / 16;
        }
        until_refresh -= 1;

        let suffixes = frontier.open(row, token);
        probe.load(&mut frontier, suffixes, &prior);
        let size = frontier.total(suffixes);
        let may_promote = size >= knob!("PROMOTE", 10.0) as u32 && states.len() < max_states;
        profiles.shortlist(
            probe.counts(),
            entrances.bonuses(token),
            knob!("GK", 16.0) as usize,
            knob!("GMARGIN", 15.0) as f32,
            &mut shortlist,
        );
        let mut best: Option<(f64, u32)> = None;
        for &(_, state) in &shortlist.best {
            let evidence = probe.weigh(
                &mut frontier,
                states[state as usize].row,
                &prior,
                -knob!("HOPE", 10.0),
            );
            let score = evidence.same + f64::from(entrances.bonus(token, state));
            let fits = !may_promote || evidence.same > evidence.different + knob!("GBIAS", 0.0);
            if fits && best.is_none_or(|(best, _)| score > best) {
                best = Some((score, state));
            }
        }

        let candidate = Candidate { source: state_of_row[row as usize], symbol: label(token) };
        if let Some((_, state)) = best {
            graph.merge(candidate, StateId::new(state as usize));
            frontier.merge(row, token, states[state as usize].row);
            entrances.add(token, state);
        } else {
            let state = graph.promote(candidate, ());
            let row = frontier.promote(row, token);
            states.push(Grown { row, profiled: size });
            profiles.set(state.index(), frontier.counts(row));
            state_of_row.resize(state_of_row.len().max(row as usize + 1), state);
            state_of_row[row as usize] = state;
            entrances.add(token, state.index() as u32);
        }
    }
    graph
}
