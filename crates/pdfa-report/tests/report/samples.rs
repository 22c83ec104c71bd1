//! The automata and pages that the tests share.

use pdfa_core::{
    Alphabet, Backoff, CancelToken, Edge, Evaluation, Pdfa, RandomTarget, Row, RowId,
    SampleBuilder, Scorer, StateId, Survey, seeded_rng,
};
use pdfa_linalg::Comparison;
use pdfa_report::{Fit, PageOptions, differences_page, model_page};

/// A state's probability of stopping, and its edges as name, target and probability.
pub(crate) type State<'a> = (f64, &'a [(&'a str, usize, f64)]);

pub(crate) fn automaton(states: &[State]) -> Pdfa {
    let (alphabet, rows) = rows(states);
    Pdfa::new(alphabet, StateId::new(0), rows).unwrap()
}

fn rows(states: &[State]) -> (Alphabet, Vec<Row>) {
    let alphabet = Alphabet::from_names(states.iter().flat_map(|row| row.1).map(|edge| edge.0));
    let edge = |&(name, target, probability): &(&str, usize, f64)| {
        Edge::new(alphabet.id(name).unwrap(), StateId::new(target), probability)
    };
    let rows = states.iter().map(|(stop, edges)| Row::new(*stop, edges.iter().map(edge).collect()));
    let rows = rows.collect();
    (alphabet, rows)
}

/// Its names would break a page that took them for markup. State 1 backs off to state 0.
pub(crate) fn markup(logging_in: f64) -> Pdfa {
    let (alphabet, mut rows) = rows(&[
        (0.1, &[("log in", 1, logging_in), ("</script>", 2, 0.9 - logging_in)]),
        (0.0, &[("<img src=x>", 2, 0.55), ("<!--<script>", 1, 0.0)]),
        (0.9, &[("a, b &amp;", 0, 0.1)]),
    ]);
    rows[1].backoff = Some(Backoff { row: RowId::new(0), weight: 0.5 });
    Pdfa::new(alphabet, StateId::new(0), rows).unwrap()
}

/// The steps `step 1` to `step 60` in order. After the 39th, a `detour` to a last step has this
/// probability. At every other step, each of six kinds of `pause` is commoner than a rare detour.
pub(crate) fn long_process(detour: f64) -> Pdfa {
    let names = Vec::from_iter((1..=60).map(|step| format!("step {step}")));
    let pauses = ["pause a", "pause b", "pause c", "pause d", "pause e", "pause f"];
    let edges = Vec::from_iter(names.iter().enumerate().map(|(state, name)| {
        match state {
            39 => vec![(&**name, 40, 1.0 - detour), ("detour", 61, detour)],
            _ => pauses
                .map(|pause| (pause, state, 0.01))
                .into_iter()
                .chain([(&**name, state + 1, 0.94)])
                .collect(),
        }
    }));
    let mut states = Vec::from_iter(edges.iter().map(|edges| (0.0, &edges[..])));
    states.extend([(1.0, &[][..]), (0.0, &[("give up", 60, 1.0)])]);
    automaton(&states)
}

/// Orders, of which a few are cancelled and two kinds are paid. All end in one state.
pub(crate) fn orders() -> Pdfa {
    automaton(&[
        (0.0, &[("Receive order", 1, 1.0)]),
        (0.0, &[("Cancel order", 2, 0.06), ("Charge card", 2, 0.54), ("Check credit", 2, 0.4)]),
        (1.0, &[]),
    ])
}

pub(crate) fn random(states: usize) -> Pdfa {
    RandomTarget::new(states, 4).generate(&mut seeded_rng(1))
}

/// The page of a model, with any `data`: each an id, its symbols and its count.
pub(crate) fn page(pdfa: &Pdfa, data: &[(&str, &[&str], u64)]) -> String {
    let names = data.iter().flat_map(|sequence| sequence.1.iter().copied());
    let alphabet = Alphabet::from_names(pdfa.alphabet().names().chain(names));
    let scorer = Scorer::new(pdfa);
    let (mut survey, mut sample) = (Survey::new(&scorer, 10), SampleBuilder::new());
    for &(id, names, count) in data {
        let symbols = Vec::from_iter(names.iter().map(|name| alphabet.id(name).unwrap()));
        survey.add(&symbols, count, || id.to_owned());
        sample.push(&symbols, count);
    }
    let evaluation = Evaluation::of(pdfa, &sample.finish(alphabet.clone()));
    let fit = Fit {
        files: vec!["data.jsonl".into()],
        is_training: false,
        cut_off: 0,
        bigram: evaluation,
        evaluation,
        lengths: survey.lengths().clone(),
        surprises: survey.surprises().to_vec(),
        alphabet,
    };
    let options = PageOptions { fit: (!data.is_empty()).then_some(&fit), ..PageOptions::default() };
    model_page("a.json".as_ref(), pdfa, &options).unwrap()
}

pub(crate) fn comparison(a: &Pdfa, b: &Pdfa) -> String {
    let comparisons = [Comparison::new(a, b).unwrap(), Comparison::new(b, a).unwrap()];
    differences_page(
        ["jan/model.json", "feb/model.json"].map(AsRef::as_ref),
        &comparisons,
        10,
        &CancelToken::default(),
    )
    .unwrap()
}
