//! Moves that send an edge, or all the edges into a state, somewhere better.

use pdfa_core::StateId;
use rayon::prelude::*;

use super::census::{Census, UsedEdge};
use super::lookahead::{Lookahead, Rival};
use crate::adaptive::corpus::{Corpus, Token};
use crate::adaptive::entrances::{Entrances, Wiring};
use crate::adaptive::prior::Prior;
use crate::adaptive::shortlist::{Profiles, Shortlist};

pub(super) struct Retargeting<'a> {
    census: &'a Census,
    prior: &'a Prior,
    profiles: Profiles,
    entrances: Entrances,
    lookahead: Lookahead<'a>,
}

#[derive(Default)]
struct Scratch {
    shortlist: Shortlist,
    rivals: Vec<Rival>,
}

impl<'a> Retargeting<'a> {
    pub(super) fn new(
        corpus: &'a Corpus,
        census: &'a Census,
        prior: &'a Prior,
        fallback: &'a [StateId],
    ) -> Self {
        let wiring = if census.ground.is_some() { Wiring::Scattered } else { Wiring::Clustered };
        let mut profiles = Profiles::new(prior, corpus.token_kinds());
        (0..census.state_count())
            .for_each(|state| profiles.set(state, census.counts.row(state as u32)));
        let mut entrances = Entrances::new(corpus.token_kinds(), wiring);
        census.edges[1..]
            .iter()
            .filter(|edge| Some(edge.target) != census.ground)
            .for_each(|edge| entrances.add(edge.token, edge.target));
        Self {
            census,
            prior,
            profiles,
            entrances,
            lookahead: Lookahead::new(corpus, census, prior, fallback),
        }
    }

    /// The target that each edge should have.
    pub(super) fn targets(&self, state_cost: f64, pass: usize) -> Vec<u32> {
        let census = self.census;
        let entering = census.entering(None);
        let mut merges: Vec<(Rival, usize)> = (1 + usize::from(census.ground.is_some())
            ..census.state_count())
            .into_par_iter()
            .map_init(Scratch::default, |scratch, state| {
                Some((self.best_merge(state as u32, &entering[state], state_cost, scratch)?, state))
            })
            .flatten()
            .collect();
        merges.sort_by(|a, b| b.0.gain.total_cmp(&a.0.gain));
        let mut merged_into: Vec<u32> = (0..census.state_count() as u32).collect();
        let mut absorbs = vec![false; census.state_count()];
        for (rival, state) in merges {
            if !absorbs[state] && merged_into[rival.state as usize] == rival.state {
                merged_into[state] = rival.state;
                absorbs[rival.state as usize] = true;
            }
        }

        (census.edges.par_iter().enumerate())
            .map_init(Scratch::default, |scratch, (index, edge)| {
                let alone = if Some(edge.target) == census.ground {
                    edge.source == edge.target
                } else {
                    entering[edge.target as usize].len() == 1
                };
                let rests =
                    index == 0 || alone || (index + pass) % (knob!("EVERY", 1.0) as usize) != 0;
                let moved = if rests { None } else { self.best_move(edge, scratch) };
                merged_into[moved.map_or(edge.target, |rival| rival.state) as usize]
            })
            .collect()
    }

    fn best_move(&self, edge: &UsedEdge, scratch: &mut Scratch) -> Option<Rival> {
        let Self { census, prior, entrances, .. } = self;
        let counts = census.following(edge);
        let total = census.totals[edge.target as usize];
        let rest: f64 = (counts.iter())
            .map(|&(token, count)| {
                let held = census.counts.get(edge.target, token);
                prior.cell(token, held) - prior.cell(token, held - count)
            })
            .sum();
        let lost =
            f64::from(entrances.joint_bonus(edge.token, census.state_count())) - knob!("LOST", 2.0);
        let staying = rest - prior.total(total)
            + prior.total(total - edge.count)
            + if Some(edge.target) == census.ground {
                lost
            } else {
                f64::from(entrances.wiring().bonus(entrances.edges(edge.token, edge.target) - 1))
            }
            + knob!("STICK", 1.5);
        self.profiles.shortlist(
            counts,
            entrances.bonuses(edge.token),
            if census.ground.is_some() { knob!("RK2", 30.0) } else { knob!("RK", 6.0) } as usize,
            knob!("RMARGIN", 10.0) as f32,
            &mut scratch.shortlist,
        );
        scratch.shortlist.best.retain(|&(_, state)| Some(state) != census.ground);
        scratch.shortlist.best.extend(census.ground.map(|ground| (0.0, ground)));
        self.enlist(counts, edge.target, |state| if Some(state) == census.ground { lost } else { f64::from(entrances.bonus(edge.token, state)) } - staying, scratch);
        let is_moved = |source, token, _| source == edge.source && token == edge.token;
        self.lookahead.race(std::iter::once(edge), is_moved, &mut scratch.rivals);
        winner(&scratch.rivals)
    }

    fn best_merge(
        &self,
        state: u32,
        entering: &[u32],
        state_cost: f64,
        scratch: &mut Scratch,
    ) -> Option<Rival> {
        let counts: Vec<_> = self.census.counts.row(state).collect();
        let staying = self.prior.row(&counts) - state_cost;
        let not_itself = std::iter::once((state, -1e30));
        self.profiles.shortlist(
            &counts,
            not_itself,
            knob!("MK", 4.0) as usize,
            1e3,
            &mut scratch.shortlist,
        );
        self.enlist(
            &counts,
            state,
            |rival| {
                -staying
                    - if self.census.ground.is_none()
                        && self
                            .entrances
                            .edges(self.census.edges[entering[0] as usize].token, rival)
                            == 0
                    {
                        knob!("MB", 0.0)
                    } else {
                        0.0
                    }
            },
            scratch,
        );
        let edges = entering.iter().map(|&edge| &self.census.edges[edge as usize]);
        self.lookahead.race(edges, |_, _, target| target == state, &mut scratch.rivals);
        winner(&scratch.rivals)
    }

    /// Turns the shortlist into rivals, each with its gain on the first token plus `offset`.
    fn enlist(
        &self,
        counts: &[(Token, u32)],
        present: u32,
        offset: impl Fn(u32) -> f64,
        scratch: &mut Scratch,
    ) {
        let Self { census, prior, .. } = self;
        scratch.rivals.clear();
        for &(_, state) in scratch.shortlist.best.iter().filter(|&&(_, state)| state != present) {
            let held = |token| census.counts.get(state, token);
            let gain = prior.gain(counts, held, census.totals[state as usize]) + offset(state);
            if gain > -knob!("ENLIST", 2.5) {
                scratch.rivals.push(Rival { state, gain });
            }
        }
    }
}

fn winner(rivals: &[Rival]) -> Option<Rival> {
    rivals.iter().copied().filter(|rival| rival.gain > 0.0).max_by(|a, b| a.gain.total_cmp(&b.gain))
}
