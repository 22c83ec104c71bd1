//! Outlines, and the SVG drawn from them.

use std::collections::BTreeSet;

use pdfa_core::{Edge, Pdfa, RandomTarget, Row, Sampler, Scorer, StateId, SymbolId, seeded_rng};
use pdfa_io::{Detail, Excerpt, Outline, Picture};
use quick_xml::events::Event;

use crate::{AWKWARD, Folder, busiest, load, random_model};

const EVERYTHING: usize = 1000;

/// The texts of a well-formed document, and the steps that it says it draws.
fn parse(svg: &str) -> (Vec<String>, BTreeSet<String>) {
    assert!(!svg.contains(|character: char| character.is_control() && character != '\n'));
    let (mut reader, mut texts, mut steps) =
        (quick_xml::Reader::from_str(svg), vec![], BTreeSet::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) if tag.name().as_ref() == b"text" => {
                let text = reader.read_text(tag.name()).unwrap();
                texts.push(quick_xml::escape::unescape(&text).unwrap().into_owned());
            }
            Event::Start(tag) => {
                if let Some(listed) = tag.try_get_attribute("data-steps").unwrap() {
                    steps.extend(
                        listed.unescape_value().unwrap().split_whitespace().map(String::from),
                    );
                }
            }
            Event::Eof => return (texts, steps),
            _ => (),
        }
    }
}

fn draw(automaton: &Pdfa, detail: Detail) -> String {
    Picture::new(automaton, &Outline::of(automaton, detail)).to_svg("")
}

#[test]
fn any_name_is_shown_as_text() {
    let alphabet = random_model(AWKWARD, 1).automaton.alphabet().clone();
    let edges = alphabet.symbols().map(|symbol| Edge::new(symbol, StateId::new(1), 0.01)).collect();
    let rows = [Row::new(1.0 - 0.01 * AWKWARD.len() as f64, edges), Row::new(1.0, vec![])];
    let (texts, _) =
        parse(&draw(&Pdfa::new(alphabet, StateId::new(0), rows).unwrap(), busiest(EVERYTHING)));
    for shown in ["<log>", "<?xml", "&amp;", "\"", "a b", "␣", "\"\"", "\\n", "\\u{0}", "é"] {
        assert!(texts.iter().any(|text| text == shown), "{shown}");
    }
}

#[test]
fn an_export_draws_a_run_and_says_what_it_hides() {
    let text = r#"{"version":1,"states":[{"edges":[["open",1,0.999],["fail",2,0.001]]},
        {"stop":0.25,"edges":[["close",2,0.75]]},{"stop":1}]}"#;
    let folder = Folder::new();
    load("x", text).unwrap().save(folder.path("x.svg")).unwrap();
    let (mut texts, _) = parse(&std::fs::read_to_string(folder.path("x.svg")).unwrap());
    assert!(texts.pop().unwrap().contains("hide 0.10%"));
    assert_eq!(texts, ["start", "open", "close", "end", "end", "75%", "25%"]);
}

#[test]
fn every_level_draws_its_edges_and_hides_what_sampling_says() {
    for seed in 0..6 {
        let mut rng = seeded_rng(seed);
        let automaton = RandomTarget::new(1 + 4 * seed as usize, 3).generate(&mut rng);
        let sample = Sampler::new(&automaton).sample(10_000, &mut rng).unwrap();
        let scorer = Scorer::new(&automaton);
        for level in Outline::levels(&automaton, &Outline::simulate_visits(&automaton)) {
            let edges = level.edges.iter().map(|(from, edge, _)| format!("{from}:{}", edge.symbol));
            let (edges, svg) =
                (BTreeSet::from_iter(edges), Picture::new(&automaton, &level).to_svg(""));
            let drawn = parse(&svg).1.into_iter().filter(|step| !step.ends_with("end"));
            assert_eq!(BTreeSet::from_iter(drawn), edges);

            let (mut hidden, mut shown_steps) = (0, 0);
            for (symbols, count) in sample.iter() {
                let mut shown = 0;
                scorer.for_each_step(symbols, |step| {
                    shown += u64::from(match step.symbol {
                        Some(symbol) => edges.contains(&format!("{}:{symbol}", step.state)),
                        None => level.ends.contains(&step.state),
                    });
                });
                hidden += count * u64::from(shown <= symbols.len() as u64);
                shown_steps += count * shown;
            }
            let steps = (sample.symbol_count() + sample.sequence_count()) as f64;
            assert!((hidden as f64 / 1e4 - level.hidden_mass).abs() < 0.02, "seed {seed}");
            assert!((shown_steps as f64 / steps - level.step_share).abs() < 0.02, "seed {seed}");
        }
    }
}

#[test]
fn a_way_that_fans_out_into_rare_edges_still_reaches_an_end() {
    let edges = (0..500).map(|symbol| Edge::new(SymbolId::new(symbol), StateId::new(1), 0.002));
    let rows = [Row::new(0.0, edges.collect()), Row::new(1.0, vec![])];
    let automaton = Pdfa::new(pdfa_core::Alphabet::numbered(500), StateId::new(0), rows).unwrap();
    assert_eq!(parse(&draw(&automaton, Detail::default())).0, ["start", "0", "end", "<1%"]);
    assert_eq!(parse(&draw(&automaton, busiest(0))).0, ["start", "…"]);
}

#[test]
fn a_loop_keeps_its_way_out_though_other_edges_are_busier() {
    let text = r#"{"version":1,"states":[{"edges":[["a",1,0.4],["b",3,0.2],["c",3,0.2],["d",3,0.2]]},
        {"edges":[["ask",2,1]]},{"edges":[["retry",1,0.9],["accept",3,0.04],["no",3,0.03],["x",3,0.03]]},
        {"stop":1}]}"#;
    let automaton = load("x", text).unwrap().automaton;
    let (texts, _) = parse(&draw(&automaton, busiest(5)));
    assert!(texts.iter().any(|text| text == "accept"), "{texts:?}");
}

#[test]
fn an_excerpt_holds_the_required_and_the_busiest_states() {
    let automaton = RandomTarget::new(5000, 2).generate(&mut seeded_rng(1));
    let visits = Vec::from_iter((0..5000).map(f64::from));
    let excerpt = Excerpt::of(&automaton, &visits, &[StateId::new(7)]);
    let held = excerpt.rows.keys().map(|row| row.index());
    assert!(held.eq([7].into_iter().chain(2001..5000)));
}
