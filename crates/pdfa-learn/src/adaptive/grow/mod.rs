//! Grows the graph: the largest candidate merges into a state that explains it, or becomes one.

mod frontier;
mod probe;

use pdfa_core::StateId;
use pdfa_graph::{Candidate, Hypothesis};

use self::frontier::Frontier;
use self::probe::Probe;
use super::corpus::{Corpus, label};
use super::entrances::{Entrances, Wiring};
use super::prior::Prior;
use super::shortlist::{Profiles, Shortlist};

/// A state's row in the frontier, and that row's total when its profile was last set.
struct Grown {
    row: u32,
    profiled: u32,
}

pub(super) fn grow(corpus: &Corpus, max_states: usize) -> (Hypothesis<()>, Wiring) {
    let mut frontier = Frontier::new(corpus);
    let concentration = Prior::fit_concentration(&corpus.frequencies, &frontier.first_rows(40));
    if knob!("TRACE", 0.0) > 0.0 {
        eprintln!("alpha {concentration}");
    }
    let prior = Prior::new(&corpus.frequencies, knob!("GALPHA", 1.0) * concentration, 0.0);
    let mut graph = Hypothesis::new(());
    let mut states = vec![Grown { row: 0, profiled: 0 }];
    let mut state_of_row = vec![graph.start()];
    let mut profiles = Profiles::new(&prior, corpus.token_kinds());
    let mut entrances = Entrances::new(corpus.token_kinds(), Wiring::Clustered);
    let (mut probe, mut shortlist) = (Probe::default(), Shortlist::default());
    let mut until_refresh = 0;
    let mut postponed = foldhash::HashSet::default();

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
        let scattered = entrances.wiring() == Wiring::Scattered;
        let may_promote = size
            >= if scattered { knob!("PROMOTE2", 5.0) } else { knob!("PROMOTE", 10.0) } as u32
            && states.len() < max_states;
        profiles.shortlist(
            probe.counts(),
            entrances.bonuses(token),
            if scattered {
                knob!("GK2", 2400.0) / (corpus.token_kinds() as f64).powi(2) + 12.0
            } else {
                knob!("GK", 12.0)
            } as usize,
            knob!("GMARGIN", 15.0) as f32,
            &mut shortlist,
        );
        let mut best: Option<(f64, u32)> = None;
        let mut second = f64::NEG_INFINITY;
        let joint = f64::from(entrances.joint_bonus(token, states.len()));
        for &(_, state) in &shortlist.best {
            let evidence = probe.weigh(
                &mut frontier,
                states[state as usize].row,
                &prior,
                -knob!("HOPE", 10.0),
            );
            let score = evidence.same + f64::from(entrances.bonus(token, state)) - joint;
            let fits = !may_promote
                || evidence.same
                    > evidence.different
                        + if scattered {
                            knob!("GBIAS2", 1.5)
                        } else {
                            knob!("GBIAS", 0.0)
                                - knob!("GB", 0.0)
                                    * f64::from(entrances.bonus(token, state)).min(2.4)
                        };
            if fits && best.is_none_or(|(best, _)| score > best) {
                second = best.map_or(second, |best| best.0);
                best = Some((score, state));
            } else if fits {
                second = second.max(score);
            }
        }
        if let Some((score, state)) = best {
            let novel = -knob!("NOVEL", 0.5);
            if scattered && score < second.max(novel) + knob!("SURE", 1.0) {
                if size < knob!("AMBIG", 30.0) as u32 && postponed.insert((row, token, size)) {
                    frontier.postpone(row, token, size / 3);
                    continue;
                }
                if may_promote && score < novel {
                    best = None;
                } else if !may_promote && states.len() < max_states {
                    continue;
                }
            }
            if size >= 10 && best.is_some() {
                entrances.witness(token, state, states.len());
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
    if knob!("TRACE", 0.0) > 0.0 {
        eprintln!("{:?}", entrances.wiring());
    }
    (graph, entrances.wiring())
}
