//! Outlines, and the SVG and DOT drawn from them.

use std::collections::BTreeSet;
use std::process::Command;

use pdfa_core::{Edge, Pdfa, RandomTarget, Row, Sampler, Scorer, StateId, SymbolId, seeded_rng};
use pdfa_report::{Detail, Outline, Picture, PictureFormat, Traffic};
use quick_xml::events::Event;

use crate::samples::{State, automaton};

const EVERYTHING: usize = 1000;

/// Names that SVG or DOT would split, obey or take for its own syntax.
const AWKWARD: &[&str] = &[
    "a", "", " ", "a b", ",", ";", "|", "\t", "\n", "\r", "\"", "'", "[", "]", "{", "<log>",
    "<?xml", "\\", "\\N", "&amp;", "é", "\u{a0}", "\u{feff}", "\0", "#",
];

/// The `max_edges` busiest edges, however rare.
fn busiest(max_edges: usize) -> Detail {
    let mut detail = Detail::default();
    (detail.min_uses, detail.max_edges) = (0.0, max_edges);
    detail
}

/// Emits one of `names`, each with probability 0.01, or nothing.
fn choice(names: &[&str]) -> Pdfa {
    let edges = Vec::from_iter(names.iter().map(|&name| (name, 1, 0.01)));
    automaton(&[(1.0 - 0.01 * names.len() as f64, &edges), (1.0, &[])])
}

/// The texts of a well-formed document, and the steps that it says it draws.
fn parse(svg: &str) -> (Vec<String>, BTreeSet<String>) {
    assert!(!svg.contains(|character: char| character.is_control() && character != '\n'));
    let (mut reader, mut texts, mut steps) =
        (quick_xml::Reader::from_str(svg), vec![], BTreeSet::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) if tag.name().into_inner() == "text" => {
                let text = reader.read_text(tag.name()).unwrap();
                texts.push(quick_xml::escape::unescape(&text).unwrap().into_owned());
            }
            Event::Start(tag) => {
                if let Some(listed) = tag.try_get_attribute("data-steps").unwrap() {
                    steps.extend(
                        listed
                            .normalized_value(quick_xml::XmlVersion::Implicit1_0)
                            .unwrap()
                            .split_whitespace()
                            .map(String::from),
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
    let (texts, _) = parse(&draw(&choice(AWKWARD), busiest(EVERYTHING)));
    for shown in ["<log>", "<?xml", "&amp;", "\"", "a b", "␣", "\"\"", "\\n", "\\u{0}", "é"] {
        assert!(texts.iter().any(|text| text == shown), "{shown}");
    }
}

#[test]
fn an_export_draws_a_run_and_says_what_it_hides() {
    let model = automaton(&[
        (0.0, &[("open", 1, 0.999), ("fail", 2, 0.001)]),
        (0.25, &[("close", 2, 0.75)]),
        (1.0, &[]),
    ]);
    let (mut texts, _) = parse(&PictureFormat::Svg.draw(&model, Detail::default()).text);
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
        for level in Outline::levels(&automaton, &Traffic::simulate(&automaton)) {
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
fn more_detail_never_shows_less() {
    for seed in 0..6 {
        let automaton =
            RandomTarget::new(10 << seed, 2 + seed as usize).generate(&mut seeded_rng(seed));
        let levels = Outline::levels(&automaton, &Traffic::simulate(&automaton));
        assert!(levels.len() > 2 && !levels[0].ends.is_empty(), "seed {seed}");
        for pair in levels.windows(2) {
            assert!(pair[0].edges.iter().all(|edge| pair[1].edges.contains(edge)), "seed {seed}");
            assert!(pair[0].ends.iter().all(|end| pair[1].ends.contains(end)), "seed {seed}");
        }
    }
}

#[test]
fn the_commonest_sequences_are_drawn_though_the_busiest_way_leads_on_and_on() {
    let long = Vec::from_iter((4..200).map(|target| [("work", target, 1.0)]));
    let mut states: Vec<State> = vec![
        (0.0, &[("work", 3, 0.55), ("decline", 1, 0.25), ("check", 2, 0.2)]),
        (1.0, &[]),
        (0.0, &[("cancel", 1, 1.0)]),
    ];
    states.extend(long.iter().map(|edges| (0.0, &edges[..])));
    let fan = Vec::from_iter(["a", "b", "c", "d", "e"].map(|name| (name, 1, 0.2)));
    states.push((0.0, &fan));
    let automaton = automaton(&states);
    let sketch = &Outline::levels(&automaton, &Traffic::simulate(&automaton))[0];
    let (texts, _) = parse(&Picture::new(&automaton, sketch).to_svg(""));
    for shown in ["decline", "check", "cancel", "end"] {
        assert!(texts.iter().any(|text| text == shown), "{shown}");
    }
}

#[test]
fn long_names_that_differ_in_the_middle_show_where() {
    let name =
        |region| format!("Send the signed contract to the {region} office for a second approval");
    let (texts, _) = parse(&draw(&choice(&[&name("northern"), &name("southern")]), busiest(9)));
    for region in ["northern", "southern"] {
        assert_eq!(texts.iter().filter(|text| text.contains(region)).count(), 1, "{texts:?}");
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
    let automaton = automaton(&[
        (0.0, &[("a", 1, 0.4), ("b", 3, 0.2), ("c", 3, 0.2), ("d", 3, 0.2)]),
        (0.0, &[("ask", 2, 1.0)]),
        (0.0, &[("retry", 1, 0.9), ("accept", 3, 0.04), ("no", 3, 0.03), ("x", 3, 0.03)]),
        (1.0, &[]),
    ]);
    let (texts, _) = parse(&draw(&automaton, busiest(5)));
    assert!(texts.iter().any(|text| text == "accept"), "{texts:?}");
}

#[test]
#[ignore = "needs Graphviz"]
fn graphviz_shows_names_as_text() {
    let long = "\\".repeat(9000);
    let names = [AWKWARD, &[&long]].concat();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, PictureFormat::Dot.draw(&choice(&names), Detail::default()).text)
        .unwrap();
    let output =
        Command::new("dot").args(["-Tsvg", "-Efontsize=1"]).arg(file.path()).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    let picture = String::from_utf8(output.stdout).unwrap();
    assert_eq!(picture.matches(">0.010<").count(), names.len());
    for shown in [">&lt;log&gt;<", ">&amp;amp;<", ">\\N<", ">&quot;<", ">\\n<", &long] {
        assert!(picture.contains(shown), "{shown}");
    }
}

#[test]
fn a_picture_says_what_it_hides() {
    let model = automaton(&[(0.499, &[("a", 0, 0.5), ("b", 1, 0.001)]), (1.0, &[])]);
    let drawing = PictureFormat::Dot.draw(&model, Detail::default());
    let outline = drawing.outline;
    assert_eq!((outline.states.len(), outline.edges.len()), (1, 1));
    assert!((outline.hidden_mass - 0.001 / (1.0 - 0.5)).abs() < 1e-12);
    assert_eq!(Outline::of(&model, busiest(2)).hidden_mass, 0.0);
    assert!(outline.to_string().contains("0.20%") && drawing.text.contains(&outline.to_string()));
}
