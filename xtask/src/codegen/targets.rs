//! The automata from which the fixtures are drawn.

use pdfa_core::{Alphabet, Edge, Pdfa, Row, StateId};

/// A state's name, and its edges as (symbol, probability, target). What is left over is stop.
type State = (&'static str, &'static [(&'static str, f64, &'static str)]);

/// An order process. What follows shipping depends on how the order was paid, steps earlier.
pub(super) fn orders() -> Pdfa {
    build(&[
        ("start", &[("Receive order", 1.0, "received")]),
        (
            "received",
            &[
                ("Charge card", 0.55, "charged"),
                ("Check credit", 0.4, "checked"),
                ("Cancel order", 0.05, "end"),
            ],
        ),
        ("charged", &[("Pack items", 0.875, "paid, packed"), ("Decline card", 0.125, "received")]),
        ("checked", &[("Approve credit", 0.85, "approved"), ("Reject order", 0.15, "end")]),
        ("approved", &[("Pack items", 1.0, "unpaid, packed")]),
        ("paid, packed", &[("Ship parcel", 1.0, "settled")]),
        ("unpaid, packed", &[("Ship parcel", 1.0, "unpaid, shipped")]),
        ("unpaid, shipped", &[("Send invoice", 1.0, "invoiced")]),
        ("invoiced", &[("Receive payment", 0.7, "settled"), ("Send reminder", 0.3, "invoiced")]),
        ("settled", &[("Receive return", 0.125, "returned")]),
        ("returned", &[("Refund customer", 1.0, "end")]),
        ("end", &[]),
    ])
}

/// Sessions of a file service that copies each write to three replicas.
pub(super) fn service() -> Pdfa {
    build(&[
        ("start", &[("connect", 1.0, "connected")]),
        ("connected", &[("auth_ok", 0.9, "signed in"), ("auth_fail", 0.1, "connected")]),
        ("signed in", &[("open", 1.0, "opened")]),
        ("opened", &[("read", 0.6, "reading"), ("lock", 0.4, "locked")]),
        ("reading", &[("read", 0.5, "reading"), ("close", 0.5, "closed")]),
        ("locked", &[("write", 0.95, "0 copies"), ("wait", 0.05, "locked")]),
        ("0 copies", &[("ack", 1.0, "1 copy")]),
        ("1 copy", &[("ack", 1.0, "2 copies")]),
        ("2 copies", &[("ack", 1.0, "3 copies")]),
        ("3 copies", &[("commit", 1.0, "committed")]),
        ("committed", &[("unlock", 1.0, "unlocked")]),
        ("unlocked", &[("close", 1.0, "closed")]),
        ("closed", &[("logout", 0.75, "end"), ("open", 0.25, "opened")]),
        ("end", &[]),
    ])
}

fn build(states: &[State]) -> Pdfa {
    let names = Alphabet::from_names(states.iter().map(|state| state.0));
    let state = |name| StateId::new(names.id(name).expect("a target is a listed state").index());
    let mut alphabet = Alphabet::new();
    let mut rows = Vec::new();
    for (_, edges) in states {
        let edges: Vec<Edge> = (edges.iter())
            .map(|&(symbol, probability, target)| {
                Edge::new(alphabet.intern(symbol), state(target), probability)
            })
            .collect();
        let left: f64 = 1.0 - edges.iter().map(|edge| edge.probability).sum::<f64>();
        rows.push(Row::new(if left < Pdfa::SUM_TOLERANCE { 0.0 } else { left }, edges));
    }
    Pdfa::new(alphabet, StateId::new(0), rows).expect("the listed states form an automaton")
}
