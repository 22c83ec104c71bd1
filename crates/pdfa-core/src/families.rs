//! Sources whose structure is plain to a person and hard for a learner: memory, counters, lengths.

use std::hash::Hash;

use foldhash::HashMap;
use rand::Rng;

use crate::{Alphabet, Edge, Pdfa, Row, StateId};

/// A kind of source, from which [`Family::generate`] draws one of a random size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Family {
    /// A long list of steps, a few of which have an alternative.
    Procedure,
    /// A block of steps that is called from several places in a procedure.
    Subroutine,
    /// Runs of one symbol, each of a fixed length.
    Runs,
    /// The last symbol repeats the first, after fixed steps.
    Memory,
    /// The same, after steps that each have three forms.
    VariedMemory,
    /// The same, after any number of steps, and over and over.
    RepeatedMemory,
    /// The last of a fixed number of random bits repeats the first.
    BitMemory,
    /// A setting that two symbols switch and a third reveals, among others that do nothing.
    Switch,
    /// A fixed number of digits.
    Code,
    /// A name of any length, then fields of fixed lengths.
    Record,
    /// Stops only when the ticks are a multiple of some number.
    Modulo,
    /// The last symbol gives the parity of the ones among random bits.
    Parity,
    /// Three stages that share an allowance of failures.
    Retries,
    /// Locks after some failures with no success between them, whatever else happens.
    Lockout,
    /// A queue of limited capacity, which must be empty at the end.
    Queue,
    /// Calls of two kinds and their returns, nested to a limited depth.
    Stack,
    /// Jobs of a few steps each, in any interleaving.
    Interleaving,
}

/// The weight of stopping, and each symbol with its weight and the state that it leads to.
type Choices<S> = (f64, Vec<(String, f64, S)>);

impl Family {
    /// Every family.
    pub const ALL: [Self; 17] = [
        Self::Procedure,
        Self::Subroutine,
        Self::Runs,
        Self::Memory,
        Self::VariedMemory,
        Self::RepeatedMemory,
        Self::BitMemory,
        Self::Switch,
        Self::Code,
        Self::Record,
        Self::Modulo,
        Self::Parity,
        Self::Retries,
        Self::Lockout,
        Self::Queue,
        Self::Stack,
        Self::Interleaving,
    ];

    /// Draws a source of this family. It has at most a few hundred states.
    pub fn generate(self, rng: &mut impl Rng) -> Pdfa {
        let mut size = |least: usize, most: usize| rng.random_range(least..=most);
        match self {
            Self::Procedure => {
                let step = |_| forms(&format!("s{}_", size(0, 29)), 1 + size(0, 30) / 30);
                steps(Vec::from_iter((0..300).map(step))[..size(50, 300)].to_vec())
            }
            Self::Subroutine => {
                let (length, varied) = (size(8, 25), size(1, 3));
                let block = || (0..length).map(|step| forms(&format!("s{step}_"), varied));
                let call = |site| [forms(&format!("call{site}_"), 1)].into_iter().chain(block());
                steps((0..size(2, 5)).flat_map(call).collect())
            }
            Self::Runs => {
                let run = |run: usize| vec![forms(["a", "b"][run % 2], 1); size(10, 80)];
                steps((0..3).flat_map(run).collect())
            }
            Self::Memory => memory(size(2, 5), size(6, 60), 1),
            Self::VariedMemory => memory(size(2, 5), size(6, 60), 3),
            Self::RepeatedMemory => repeated_memory(size(2, 4), size(4, 12)),
            Self::BitMemory => bit_memory(size(8, 30)),
            Self::Switch => switch(size(3, 20)),
            Self::Code => steps(vec![forms("", size(2, 16)); size(6, 40)]),
            Self::Record => record([size(3, 12), size(3, 12)]),
            Self::Modulo => modulo(size(3, 20), size(1, 6)),
            Self::Parity => parity(size(1, 6)),
            Self::Retries => retries(size(4, 15)),
            Self::Lockout => lockout(size(3, 8), size(2, 8)),
            Self::Queue => queue(size(4, 14), size(1, 5)),
            Self::Stack => stack(size(2, 5)),
            Self::Interleaving => interleaving(size(3, 4), size(2, 3)),
        }
    }
}

fn steps(steps: Vec<Vec<String>>) -> Pdfa {
    explore(0, |&at| match steps.get(at) {
        Some(forms) => (0.0, any_of(forms, 1.0, at + 1)),
        None => (1.0, Vec::new()),
    })
}

fn memory(kinds: usize, length: usize, varied: usize) -> Pdfa {
    explore((0, 0), |&(at, kind)| match at {
        0 => (0.0, (0..kinds).map(|kind| (format!("open{kind}"), 1.0, (1, kind))).collect()),
        _ if at <= length => (0.0, any_of(&forms(&format!("s{at}_"), varied), 1.0, (at + 1, kind))),
        _ if at == length + 1 => (0.0, vec![(format!("close{kind}"), 1.0, (at + 1, 0))]),
        _ => (1.0, Vec::new()),
    })
}

fn repeated_memory(kinds: usize, stages: usize) -> Pdfa {
    explore((0, 0), |&(at, kind)| match at {
        0 => (0.5, (0..kinds).map(|kind| (format!("open{kind}"), 1.0, (1, kind))).collect()),
        _ if at <= stages => {
            let on = any_of(&forms(&format!("s{at}_"), 3), 1.0, (at + 1, kind));
            (0.0, [on, any_of(&forms("wait", 1), 0.5, (at, kind))].concat())
        }
        _ => (0.0, vec![(format!("close{kind}"), 1.0, (0, 0))]),
    })
}

fn bit_memory(length: usize) -> Pdfa {
    explore((0, 0), |&(at, first)| match at {
        0 => (0.0, (0..2).map(|bit| (bit.to_string(), 1.0, (1, bit))).collect()),
        _ if at < length => (0.0, any_of(&forms("", 2), 1.0, (at + 1, first))),
        _ if at == length => (0.0, vec![(first.to_string(), 1.0, (at + 1, 0))]),
        _ => (1.0, Vec::new()),
    })
}

/// The setting shows only after `ask` and then `read`.
fn switch(idle: usize) -> Pdfa {
    explore((false, 0), |&(is_on, asked)| {
        let edge = |name: &str, next| (name.to_string(), 0.1, next);
        let mut edges = any_of(&forms("idle", idle), 0.7, (is_on, 0));
        edges.extend([edge("on", (true, 0)), edge("off", (false, 0)), edge("ask", (is_on, 1))]);
        match asked {
            0 => edges.push(edge("read", (is_on, 0))),
            1 => edges.push(edge("read", (is_on, 2))),
            _ => edges.push(edge(if is_on { "lit" } else { "dark" }, (is_on, 0))),
        }
        (0.03, edges)
    })
}

fn record(widths: [usize; 2]) -> Pdfa {
    explore((0, 0), |&(field, at): &(usize, usize)| {
        let next_field = any_of(&forms("comma", 1), 1.0, (field + 1, 0));
        match field.checked_sub(1).map(|index| widths[index]) {
            None => (0.0, [any_of(&forms("", 10), 4.0, (0, 0)), next_field].concat()),
            Some(width) if at < width => (0.0, any_of(&forms("", 10), 1.0, (field, at + 1))),
            Some(_) if field < widths.len() => (0.0, next_field),
            Some(_) => (1.0, Vec::new()),
        }
    })
}

fn modulo(period: usize, idle: usize) -> Pdfa {
    explore(0, |&ticks| {
        let tick = any_of(&forms("tick", 1), 0.6, (ticks + 1) % period);
        (f64::from(ticks == 0), [tick, any_of(&forms("idle", idle), 0.4, ticks)].concat())
    })
}

fn parity(idle: usize) -> Pdfa {
    explore((0, 0), |&(stage, ones): &(u8, usize)| match stage {
        0 => {
            let (one, end) = (("1".into(), 8.0, (0, 1 - ones)), ("=".into(), 1.0, (1, ones)));
            (0.0, [any_of(&forms("idle", idle), 8.0, (0, ones)), vec![one, end]].concat())
        }
        1 => (0.0, vec![(["even", "odd"][ones].into(), 1.0, (2, 0))]),
        _ => (1.0, Vec::new()),
    })
}

fn retries(allowed: usize) -> Pdfa {
    explore((0, 0), |&(stage, failures)| match stage {
        3 => (1.0, Vec::new()),
        _ if failures == allowed => (0.0, vec![("give_up".into(), 1.0, (3, 0))]),
        _ => {
            let done = (stage + 1, if stage == 2 { 0 } else { failures });
            let fail = ("fail".into(), 3.0, (stage, failures + 1));
            (0.0, vec![fail, (format!("ok{stage}"), 1.0, done)])
        }
    })
}

fn lockout(allowed: usize, idle: usize) -> Pdfa {
    explore(0, |&failures| {
        if failures == allowed {
            return (0.0, vec![("lock".into(), 1.0, 0)]);
        }
        let tries = vec![("fail".into(), 0.35, failures + 1), ("pass".into(), 0.1, 0)];
        (0.02, [tries, any_of(&forms("idle", idle), 0.5, failures)].concat())
    })
}

fn queue(capacity: usize, idle: usize) -> Pdfa {
    explore(0, |&held: &usize| {
        let mut edges = any_of(&forms("idle", idle), 1.0, held);
        edges.extend((held < capacity).then(|| ("put".into(), 1.0, held + 1)));
        edges.extend(held.checked_sub(1).map(|held| ("take".into(), 1.0, held)));
        (f64::from(held == 0), edges)
    })
}

fn stack(depth: usize) -> Pdfa {
    explore(Vec::new(), |calls: &Vec<usize>| {
        let call = |kind| (format!("call{kind}"), 1.0, [calls, &[kind][..]].concat());
        let mut edges: Vec<_> = (0..2).filter(|_| calls.len() < depth).map(call).collect();
        let top = calls.split_last();
        edges.extend(top.map(|(kind, rest)| (format!("return{kind}"), 2.2, rest.to_vec())));
        (f64::from(calls.is_empty()), edges)
    })
}

fn interleaving(jobs: usize, length: usize) -> Pdfa {
    explore(vec![0; jobs], |done: &Vec<usize>| {
        let step = |job: usize| {
            let mut next = done.clone();
            next[job] += 1;
            (format!("job{job}_{}", done[job]), (job + 2) as f64, next)
        };
        let edges: Vec<_> = (0..jobs).filter(|&job| done[job] < length).map(step).collect();
        (f64::from(edges.is_empty()), edges)
    })
}

fn forms(stem: &str, count: usize) -> Vec<String> {
    (0..count).map(|form| format!("{stem}{form}")).collect()
}

/// Edges to `next` that share `weight` equally.
fn any_of<S: Clone>(names: &[String], weight: f64, next: S) -> Vec<(String, f64, S)> {
    names.iter().map(|name| (name.clone(), weight / names.len() as f64, next.clone())).collect()
}

/// The automaton of the states that can be reached from `start`.
fn explore<S: Clone + Eq + Hash>(start: S, choices: impl Fn(&S) -> Choices<S>) -> Pdfa {
    let mut ids = HashMap::from_iter([(start.clone(), StateId::new(0))]);
    let (mut alphabet, mut states, mut rows) = (Alphabet::new(), vec![start], Vec::new());
    while let Some(state) = states.get(rows.len()) {
        let (stop, edges) = choices(state);
        let total = stop + edges.iter().map(|edge| edge.1).sum::<f64>();
        let edge = |(name, weight, next): (String, f64, S)| {
            let target = *ids.entry(next).or_insert_with_key(|next| {
                states.push(next.clone());
                StateId::new(states.len() - 1)
            });
            Edge::new(alphabet.intern(&name), target, weight / total)
        };
        rows.push(Row::new(stop / total, edges.into_iter().map(edge).collect()));
    }
    Pdfa::new(alphabet, StateId::new(0), rows).expect("every state of a family can stop")
}
