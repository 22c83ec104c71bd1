use pdfa_core::{Alphabet, Sample, SampleBuilder, SeededRng, SymbolId};
use rand::Rng;

pub(crate) fn service_alphabet() -> Alphabet {
    Alphabet::from_names(
        "connect deny allow open read lock write ack commit close logout".split(' '),
    )
}

/// A session that logs in, and then reads or writes files.
pub(crate) fn service_session(rng: &mut SeededRng) -> Vec<SymbolId> {
    let mut rounds = |chance| (0..).take_while(|_| rng.random_bool(chance)).count();
    let mut text = format!("connect {}allow ", "deny ".repeat(rounds(0.1)));
    for _ in 0..=rounds(0.25) {
        text += &match rounds(0.6) {
            0 => "open lock write ack ack ack commit close ".to_owned(),
            reads => format!("open {}close ", "read ".repeat(reads)),
        };
    }
    ids(&(text + "logout"), &mut service_alphabet())
}

/// Drops, adds or changes one step.
pub(crate) fn damage(session: &mut Vec<SymbolId>, rng: &mut SeededRng) {
    let at = rng.random_range(0..session.len());
    let symbol = SymbolId::new(rng.random_range(0..service_alphabet().len()));
    match rng.random_range(0..3) {
        0 => drop(session.remove(at)),
        1 => session.insert(at, symbol),
        _ => session[at] = symbol,
    }
}

/// A Markov chain in which each of 12 symbols is followed by one of the next three.
pub(crate) fn chain(length: usize, chances: [f64; 2], rng: &mut SeededRng) -> Vec<SymbolId> {
    let mut at = rng.random_range(0..12);
    let mut step = || {
        let draw: f64 = rng.random();
        at =
            (at + 1 + usize::from(draw > chances[0]) + usize::from(draw > chances[0] + chances[1]))
                % 12;
        SymbolId::new(at)
    };
    (0..length).map(|_| step()).collect()
}

pub(crate) fn ids(text: &str, alphabet: &mut Alphabet) -> Vec<SymbolId> {
    text.split_whitespace().map(|name| alphabet.intern(name)).collect()
}

pub(crate) fn sample(
    sequences: impl IntoIterator<Item = Vec<SymbolId>>,
    alphabet: Alphabet,
) -> Sample {
    let mut builder = SampleBuilder::new();
    sequences.into_iter().for_each(|symbols| builder.push(&symbols, 1));
    builder.finish(alphabet)
}

pub(crate) fn service_sample(size: usize, rng: &mut SeededRng) -> Sample {
    sample((0..size).map(|_| service_session(rng)), service_alphabet())
}
