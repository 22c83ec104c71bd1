use pdfa_core::{Fingerprint, Fingerprinter, Sample, seeded_rng};

fn sample(lines: &[&str]) -> Sample {
    Sample::from_sequences(lines.iter().map(|line| line.split_whitespace()))
}

#[test]
fn a_split_keeps_every_occurrence() {
    let whole = sample(&["a b", "", "b"]).with_counts(|index, _| 1000 << index);
    let (first, second) = whole.split(0.25, &mut seeded_rng(1));
    assert_eq!(first.sequence_count() + second.sequence_count(), 7000);
    assert_eq!(first.symbol_count() + second.symbol_count(), 6000);
    assert!((1600..1900).contains(&second.sequence_count()));
}

#[test]
fn a_fingerprint_ignores_order_and_nothing_else() {
    let of = |lines| Fingerprint::of(&sample(lines));
    let original = of(&["a b", "c", "a b"]);
    assert_eq!(original, of(&["c", "a b", "a b"]));
    for other in [&["b a", "c", "b a"], &["a b", "c", "c"], &["ab", "c", "ab"]] {
        assert_ne!(original.digest, of(other).digest);
    }
}

#[test]
fn a_stream_has_the_fingerprint_of_its_sample() {
    let digits = |number: u32| Vec::from_iter(number.to_string().chars().map(String::from));
    let whole = Sample::from_sequences((0..40_000).chain(0..20_000).map(digits));
    let mut stream = Fingerprinter::default();
    for round in 0..2 {
        for (symbols, _) in whole.iter().filter(|&(_, count)| count > round) {
            stream.push(symbols, 1, whole.alphabet());
        }
    }
    assert_eq!(stream.fingerprint(), Fingerprint::of(&whole));
}

/// Saved models hold these hashes.
#[test]
fn fingerprints_never_change() {
    let expected = Fingerprint {
        sequences: 4,
        digest: 0x2b6_1d94_3fcf_2772,
        singletons: vec![0xab16_9ebd_5d0c_32dc, 0xdea1_f45c_be4d_d226],
        buckets: (0..128)
            .map(|at| [0x5c, 0x26, 0x38, 0x38].iter().filter(|&&own| own == at).count() as u64)
            .collect(),
        cases: Default::default(),
    };
    assert_eq!(Fingerprint::of(&sample(&["a b", "", "é", "a b"])), expected);
}

#[test]
fn a_standalone_part_keeps_no_trace_of_the_rest() {
    let part_of = |whole: &[&[&str]]| {
        let whole = Sample::from_sequences(whole.iter().copied());
        let held_out = whole.alphabet().id("held out");
        whole.with_counts(|index, count| count * u64::from(Some(whole.get(index).0[0]) != held_out))
    };
    let first = part_of(&[&["held out", "c"], &["a", "b"], &["c"], &["c"], &["b"]]);
    let second = part_of(&[&["b"], &["c"], &["a", "b"], &["c"]]);
    assert_eq!(first.standalone(), second.standalone());
    assert_eq!(first.standalone().sequence_count(), 4);
    assert!(first.without_unused_symbols().alphabet().names().eq(["a", "b", "c"]));
}
