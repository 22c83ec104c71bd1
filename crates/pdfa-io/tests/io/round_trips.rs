//! Whatever is written reads back equal.

use std::num::NonZeroUsize;

use pdfa_core::{SymbolId, seeded_rng};
use pdfa_io::{Model, ReadOptions, Reader, SequenceWriter, Unit, Window};
use rand::Rng;
use rand::seq::IndexedRandom;

use crate::models::probability;
use crate::{AWKWARD, Folder, VERSION_1, load, random_model};

#[test]
fn models_come_back_bit_for_bit() {
    let folder = Folder::new();
    let models =
        (0..10).map(|seed| random_model(AWKWARD, seed)).chain([load("x", VERSION_1).unwrap()]);
    for (index, model) in models.enumerate() {
        for extension in ["json", "pdfa", "json.gz", "pdfa.zst", "model"] {
            let path = folder.path(&format!("{index}.{extension}"));
            model.save(&path).unwrap();
            assert_eq!(Model::load(&path).unwrap(), model, "{extension}");
        }
    }
}

#[test]
fn sdfa_keeps_the_distribution() {
    let rare = r#"{"version":1,"states":[{"edges":[["a",1,0.1],["b",1,0.2],["c",1,0.7],["d",1,1e-50]]},
        {"stop":1e-20,"edges":[["a",1,1]]}]}"#;
    let others = [VERSION_1, rare].map(|text| load("x", text).unwrap());
    for model in (0..10).map(|seed| random_model(AWKWARD, seed)).chain(others) {
        let folder = Folder::new();
        model.save(folder.path("x.sdfa")).unwrap();
        let back = Model::load(folder.path("x.sdfa")).unwrap();
        for names in crate::exports::short_sequences(&model) {
            let (before, after) = (probability(&model, &names), probability(&back, &names));
            assert!((before - after).abs() <= 1e-12 * before, "{names:?}: {before} became {after}");
        }
    }
}

#[test]
fn sequences_come_back_with_or_without_the_model() {
    let mut rng = seeded_rng(1);
    let mut plain = 0;
    for round in 0..1500 {
        let pool =
            [AWKWARD, &["0", "1", "2", "3"], &["a", "10", "open", "[", "\"", "{"]][round % 3];
        let size = rng.random_range(1..=4);
        let mut model =
            random_model(&pool.choose_multiple(&mut rng, size).copied().collect::<Vec<_>>(), 0);
        model.splitting.unit =
            *[None, Some(Unit::Words), Some(Unit::Chars)].choose(&mut rng).unwrap();
        let one = NonZeroUsize::MIN;
        model.splitting.window = rng.random_bool(0.05).then_some(Window { size: one, stride: one });
        let (count, longest) =
            (*[1, 2, 3, 5, 40].choose(&mut rng).unwrap(), rng.random_range(1..5));
        let mut draw = |_| {
            (0..rng.random_range(0..=longest))
                .map(|_| SymbolId::new(rng.random_range(0..size)))
                .collect()
        };
        let sequences: Vec<Vec<SymbolId>> = (0..count).map(&mut draw).collect();

        let folder = Folder::new();
        let name = ["x", "x.txt", "x.dat", "x.csv", "x.jsonl"].choose(&mut rng).unwrap();
        let mut writer = SequenceWriter::new(Vec::new(), &model).named(&folder.path(name));
        sequences.iter().for_each(|symbols| writer.write(symbols).unwrap());
        let text = String::from_utf8(writer.finish().unwrap()).unwrap();
        plain += usize::from(!text.starts_with(['[', '{']));

        let (paths, options) = ([folder.write(name, &text)], ReadOptions::default());
        for reader in [Reader::open(&paths, &options), Reader::for_model(&paths, &options, &model)]
        {
            let mut reader = reader.unwrap();
            for symbols in &sequences {
                let record = reader
                    .next_record()
                    .unwrap_or_else(|error| panic!("{text:?}: {error}"))
                    .unwrap();
                let names = symbols.iter().map(|&symbol| model.automaton.alphabet().name(symbol));
                assert!(record.names().eq(names), "{name} {text:?} {:?}", model.splitting);
            }
            assert!(reader.next_record().unwrap().is_none());
        }
    }
    assert!(plain > 250, "only {plain} were written as plain text");
}
