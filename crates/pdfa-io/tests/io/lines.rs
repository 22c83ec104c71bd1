//! The formats with a sequence a line, and what is common to all data.

use std::num::NonZeroUsize;

use pdfa_io::{ErrorKind, Format, Limit, Limits, ReadOptions, Reader, Unit, Window, read_sample};

use crate::{Folder, check, gzip, options, random_model, read, show};

fn windowed(size: usize, stride: usize) -> ReadOptions {
    let [size, stride] = [size, stride].map(|number| NonZeroUsize::new(number).unwrap());
    options(|options| options.splitting.window = Some(Window { size, stride }))
}

#[test]
fn plain_text() {
    check(
        &ReadOptions::default(),
        &[
            ("x.txt", "\n a  b\t c \n\nε\nb a", "1=a|b|c 2= 3=b|a"),
            ("x.txt", "abba \r\nnée\r\nε\r\n", "1=a|b|b|a 2=n|é|e 3="),
            ("x.txt", "open\rread close\r", "1=open 2=read|close"),
            ("x.txt", "\u{feff}a b\n\u{feff}a\n", "1=a|b 2=a"),
            ("x.txt", "a\u{a0}b\u{3000}\n\u{a0}\n", "1=a|b"),
            (
                "x.txt",
                "1234567 12345678 123456789 x\u{1}y\n",
                "1=1234567|12345678|123456789|x\u{1}y",
            ),
            ("x.txt", "<s> a </s>\n[x] b\n", "1=<s>|a|</s> 2=[x]|b"),
            ("x.txt", "yes , it is\nno , not so\n", "1=yes|,|it|is 2=no|,|not|so"),
            ("x.txt", "start\ttrace\tend\nstart\ttrace\n", "1=start|trace|end 2=start|trace"),
            ("x.txt", "", ""),
            ("x.txt", "a\0b\0\n", "!--encoding"),
            ("x.txt", "a,b,c\na,b\n", "!--split ,"),
            ("x", "k/1,63 92\nk/2,92\n", "k/1=63|92 k/2=92"),
            ("x.csv", "\"k1\",\"a b\"\n,\nk2,b,\nk3,\n", "k1=a|b k2=b k3="),
            ("x", "key,steps\nk1,a b\nk2,b\n", "!\"key\", \"steps\""),
            ("x", "My runs\nk1,a b\nk2,b\nk3,a\n", "!remove any title"),
        ],
    );
    let commas = options(|options| options.splitting.delimiter = Some(",".into()));
    check(&commas, &[("x.csv", "Send Fine, Pay,,\nPay\n", "1=Send Fine|Pay 2=Pay")]);
    let chars = options(|options| options.format = Some(Format::Chars));
    check(&chars, &[("x.txt", "a b \n", "1=a| |b| ")]);
}

#[test]
fn lists_are_refused_with_the_option_that_reads_them() {
    check(
        &ReadOptions::default(),
        &[
            ("x", "in,view,out\nin,out\nin,view,view,out\n", "!pass --split , (first"),
            ("x.csv", "in,view\nout,view\n", "!pass --split , (first"),
            ("x", "in, view, out\nin, out\n", "!pass --split , (first"),
            ("x", "in;view;out\nin;out\n", "!pass --split ; (first"),
            ("x", "login\nlogin\nlogin;out\n", "!pass --split ; (first"),
            ("x", "Get order;Pack it;Ship\nGet order;Ship\n", "!pass --split ; (first"),
            ("x", "in|view|out\nin|out\n", "!pass --split | (first"),
            ("x", "in -> view -> out\nin -> out\n", "!pass --split -> (first"),
            ("x", "in>view>out\nin>out\n", "!pass --split > (first"),
            ("x", "Get order\tPack it\nGet order\tCancel\tRefund\n", "!pass --split tab"),
            ("x.csv", "id,step1,step2\n1,a,b\n2,a,\n", "!among \"id\", \"step1\""),
            ("x", "ls | wc -l\nls | sort -r\n", "1=ls|||wc|-l 2=ls|||sort|-r"),
            ("x", "ab\nba\na;\n", "1=a|b 2=b|a 3=a|;"),
        ],
    );
}

#[test]
fn ids_are_told_from_a_header() {
    check(
        &ReadOptions::default(),
        &[
            ("x", "k1;a b\nk2;b\n;\nk3;\n", "k1=a|b k2=b k3="),
            ("x", "k1, a b\nk2, b c\n", "k1=a|b k2=b|c"),
            ("x", "k1|a b\nk2|c\n", "k1=a|b k2=c"),
            ("x", "ann, a b\nbob, b a\n", "ann=a|b bob=b|a"),
            ("x", "ann,a z\nbob,b a\n", "ann=a|z bob=b|a"),
            ("x", "key,event list\nk1,a b\nk2,b\nk3,\n", "!\"key\", \"event list\""),
            ("x", "key;event list\nk1;a b\nk2;b\n", "!--sequence"),
            ("x", "user,event list\nann,a b\nbob,b\n", "!--sequence"),
            ("x", "user,login steps\nu1,login out\nu2,login\n", "!--sequence"),
        ],
    );
    check(
        &options(|options| options.format = Some(Format::IdLines)),
        &[("x", "k;a\n", "k=a"), ("x", "id,symbols\nk,a b\n", "!it has a header")],
    );
}

#[test]
fn ids_never_pass_for_symbols() {
    check(
        &ReadOptions::default(),
        &[
            ("x", "k1\ta b\nk2\tb\nk3\t\n", "k1=a|b k2=b k3="),
            ("x.tsv", "\"1\"\t\"a b\"\n\"2\"\t\"b a\"\n", "1=a|b 2=b|a"),
            ("x", "ann\ta b\nbob\tb a\n", "ann=a|b bob=b|a"),
            ("x", "id\tsymbols\nk1\ta b\nk2\tb\n", "k1=a|b k2=b"),
            ("x", "key\tsteps\nk1\ta b\nk2\tb\n", "!--sequence"),
            ("x", "My runs\nk1\ta b\nk2\tb a\nk3\ta\n", "!pass --"),
            ("x", "k1,a b\nk2,b a\nk3,a b, c\n", "!--format id-lines"),
            ("x", "k1,a b\nk2 b a\nk3,a c\n", "!seem to begin with an id"),
            ("x", "k1\tabba\nk2\tb\nk3\tab\n", "!--format id-lines"),
            ("x", "Runs,\nk1,a b\nk2,b\n", "!remove any title"),
            ("x", "s1\ts2\ns2\ts1\n", "1=s1|s2 2=s2|s1"),
        ],
    );
}

#[test]
fn ids_before_tabs_may_be_numbered_like_the_symbols() {
    let (folder, options) = (Folder::new(), ReadOptions::default());
    let model = random_model(&["1", "2", "3"], 0);
    let paths = [folder.write("x", "1\t2\n2\t3 1\n3\t2 2\n")];
    for reader in [Reader::open(&paths, &options), Reader::for_model(&paths, &options, &model)] {
        assert_eq!(show(&mut reader.unwrap()).unwrap(), "1=2 2=3|1 3=2|2");
    }
    let paths = [folder.write("x", "1\t2 3\n1\t3\n2 1\n")];
    let mut reader = Reader::for_model(&paths, &options, &model).unwrap();
    assert_eq!(show(&mut reader).unwrap(), "1=1|2|3 2=1|3 3=2|1");
}

#[test]
fn a_markdown_fence_is_no_part_of_the_data() {
    let files = [
        ("x.csv", "case,event\nA,a\nA,b", "A=a|b"),
        ("x", "id,symbols\nk,a b", "k=a|b"),
        ("x", "k1,a b\nk2,b", "k1=a|b k2=b"),
        ("x", "ab\nb", "1=a|b 2=b"),
        ("x.pautomac.train", "1 2\n2 0 1", "1=0|1"),
        ("x.jsonl", "[\"a\"]", "1=a"),
        ("x", "<log>\n<trace/></log>", "1="),
    ];
    for (name, data, expected) in files {
        let fenced = format!("\u{feff}```text\r\n{data}\r\n```\r\n\r\n");
        let followed = format!("```\n{data}\n```\nThat is all.\n");
        check(
            &ReadOptions::default(),
            &[(name, &fenced, expected), (name, &followed, "!a Markdown fence")],
        );
    }
    check(
        &ReadOptions::default(),
        &[
            ("x", "```csv\ncase,event\nA,\n```", "!line 3: the row has no event"),
            ("x", "Here:\n```csv\ncase,event\nA,a\n```", "!line 2: this line is a Markdown fence"),
            ("x", "Here:\n\n```\na b\n```", "!line 3: this line is a Markdown fence"),
            ("x", "case,event,note\nA,a,\"\n```\n\"\n", "A=a"),
        ],
    );
}

#[test]
fn the_summary_tells_of_the_data_and_not_of_the_model() {
    let folder = Folder::new();
    let mut model = random_model(&["a", "b", "c", "d"], 0);
    model.splitting = windowed(2, 1).splitting;
    let paths = [folder.write("x", "a b a\nb z\n")];
    let mut reader = Reader::for_model(&paths, &ReadOptions::default(), &model).unwrap();
    for _ in 0..2 {
        assert_eq!(show(&mut reader).unwrap(), "1:1=a|b 1:2=b|a 2:1=b|z");
        let summary = reader.summary();
        assert_eq!(summary.formats, ["lines in windows of 2 every 1"]);
        assert_eq!(summary.notes, ["2 sequences cut into those windows"]);
        assert_eq!(summary.distinct_symbols, 3);
        reader.rewind().unwrap();
        assert_eq!(reader.summary().distinct_symbols, 0);
    }
}

#[test]
fn counted_formats() {
    check(
        &ReadOptions::default(),
        &[
            ("x", "3 3\r\n2 0 1 \r\n0\r\n1 2\r\n\r\n", "1=0|1 2= 3=2"),
            ("x", "3 2\n1 2 a b\n1 0\n1 1 b\n", "1=a|b 2= 3=b"),
            ("x", "3 2\n1 2 a b\n0 0\n2 1 b\n", "1=a|b 2= 3=b"),
            ("x", "3 2\n1 2 a b\n0 0\n1 1 b\n", "!pass --where label=1 (first"),
            ("x", "3 2\n-1 1 a\n-1 0\n+1 1 b\n", "!pass --where label!= (first"),
            ("x.dat", "2 2:f/ms\n1 2:7 a:1.0/x b/y\n1 1 b:0.5\n", "1=a|b 2=b"),
            ("x", "5 22\n5 5 22\n22 11\n", "1=5|22 2=5|5|22 3=22|11"),
            ("x.dat", "5 22\n7 5 22\n", "1=5|22 2=7|5|22"),
            ("x", "1 2\n1 2\n1 2\n", "1=1|2 2=1|2 3=1|2"),
            ("x", "3 2\n1 2 a b\n1 3 a b\n1 1 b\n", "!line 3: it declares 3 symbols and has 2"),
            ("x", "4 2\n2 0 1\n1 1\n", "!4 sequences are declared and 2 are present"),
            ("x", "1 2\n2 0 1\n1 1\n1 0\n", "!1 sequence is declared and 3 are present"),
            ("x.pautomac.train", "1 2\n1 2\n", "!line 2: the symbol \"2\" is beyond"),
            ("x.pautomac.train", "a b\n", "!line 1: pautomac data begins"),
            ("x.pautomac.test", "1 99999999999\n1 0\n", "!--limit alphabet"),
            ("x.pautomac.test", "99999999999 1\n99999999999 0\n", "!line 2"),
        ],
    );
    let positive = options(|options| options.splitting.filters = vec!["label=1".parse().unwrap()]);
    check(
        &positive,
        &[
            ("x.dat", "3 2\n0 1 b\n1 2 a b\n1 0\n", "1=a|b 2="),
            ("x", "1 2\n2 0 1\n", "!--where does not"),
        ],
    );
    let folder = Folder::new();
    let path = folder.write("x.spice.train", "1 4\n1 2\n");
    let (sample, _) = read_sample(&[path], &ReadOptions::default()).unwrap();
    assert!(sample.alphabet().names().eq(["0", "1", "2", "3"]));
}

#[test]
fn json_lines() {
    check(
        &ReadOptions::default(),
        &[
            ("x", "[\"a b\",1.10,\"\\u00e9\"]\n\n[]\n", "1=a b|1.10|é 2="),
            ("x", "{\"id\":7,\"symbols\":[\"a\"],\"count\":3.0,\"x\":[]}\n", "7=a*3"),
            ("x", "{\"symbols\":[\"a\"],\"count\":0}\n[\"b\"]\n", "1=b"),
            ("x", "[\"a\"]\n[\"a\",\n", "!line 2"),
            ("x", "[[\"a\",2],[],{\"id\":\"k\",\"symbols\":[true]}]", "1=a|2 2= k=true"),
            ("x", "[[1,2],[3]]", "1=1|2 2=3"),
            ("x", "[\n [\n  \"a\"\n ],\n []\n]\n", "1=a 2="),
            ("x", "[\n {\"symbols\":[]},\n {}\n]\n", "!line 3: the object has no \"symbols\""),
            ("x", "[\n [\"a\"],\n [\"b\"]\n", "!line 3: EOF"),
            ("x", "[[]]\n[][]\n", "1=[|[|]|] 2=[|]|[|]"),
            ("x", "{\"symbols\":[\"a\"],\"symbols\":[]}", "!given twice"),
            ("x", "{\"id\":null,\"symbols\":[\"a\"]} []", "!trailing"),
            ("x", "[\"a\",null]\n", "!is no symbol"),
            ("x", "{\"symbols\":[],\"count\":-1}", "!whole number"),
            (
                "x",
                "{\"symbols\":[],\"count\":18446744073709551615}\n[]\n",
                "!line 2: the counts add up",
            ),
        ],
    );
}

#[test]
fn windows() {
    check(
        &windowed(3, 2),
        &[
            ("x", "a b c d e f\ng h\n", "1:1=a|b|c 1:3=c|d|e 2=g|h"),
            ("x", "open\nread\nread\nseek\nclose\n", "1:1=open|read|read 1:3=read|seek|close"),
            ("x", "ACGTA\n", "1:1=A|C|G 1:3=G|T|A"),
            ("x", "k,a b c d e\n", "k:1=a|b|c k:3=c|d|e"),
            ("x.csv", "time,event\n3,c\n1,a\n2,b\n", "1:1=a|b|c"),
            ("x.csv", "Events\nevent,note\na,x\nb,y\n", "1=a|b"),
        ],
    );
    check(&windowed(1, 3), &[("x", "a\nb\nc\nd\ne\nf\ng\n", "1:1=a 1:4=d 1:7=g")]);
}

#[test]
fn sequences_that_are_kept_whole_have_no_word_of_windows() {
    let mut whole = windowed(2, 1);
    whole.keep_whole = true;
    for (contents, expected) in [("a b c\nd\n", "1=a|b|c 2=d"), ("in\nup\nout\n", "1=in|up|out")] {
        let folder = Folder::new();
        let mut reader = Reader::open(&[folder.write("x", contents)], &whole).unwrap();
        assert_eq!(show(&mut reader).unwrap(), expected);
        assert!(!reader.summary().to_string().contains("window"));
    }
}

#[test]
fn compression_and_encodings() {
    let plain = ReadOptions::default();
    let members = [gzip("a b\n"), gzip("b a\n")].concat();
    let frames =
        ["a b\n", "b a\n"].map(|part| zstd::encode_all(part.as_bytes(), 0).unwrap()).concat();
    let wide: Vec<u8> = "\u{feff}a b\r\nb a".encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [&members, &frames, &gzip(wide)] {
        assert_eq!(read("x", bytes, &plain).unwrap(), "1=a|b 2=b|a");
        assert!(read("x", &bytes[..bytes.len() - 3], &plain).unwrap_err().contains("cut short"));
    }
    let error = read("x", b"a b\nv\xe9 b\n", &plain).unwrap_err();
    assert!(error.contains("line 2") && error.contains("--encoding"), "{error}");
    let latin = options(|options| options.encoding = Some("latin1".parse().unwrap()));
    assert_eq!(read("x", b"v\xe9 b\n", &latin).unwrap(), "1=vé|b");
}

#[test]
fn each_limit_is_enforced_and_raisable() {
    let deep = format!("<log>{}{}</log>", "<a>".repeat(20), "</a>".repeat(20));
    let tag = format!("<log><a b='{}'/></log>", "x".repeat(100));
    let cases = [
        (Limit::Line, "x", "a b ".repeat(10).into_bytes()),
        (Limit::Line, "x.csv", format!("case,event\n1,\"{}\"\n", "a\n".repeat(20)).into_bytes()),
        (Limit::Line, "x.xes", tag.into_bytes()),
        (Limit::Alphabet, "x", b"abcdefghijklmnopq".to_vec()),
        (Limit::Nesting, "x.xes", deep.into_bytes()),
        (Limit::Decompressed, "x", gzip("a b\n".repeat(100_000))),
    ];
    for (limit, name, contents) in cases {
        let folder = Folder::new();
        let paths = [folder.write(name, contents)];
        let low = options(|options| options.limits = Limits::default().with(limit, 15));
        assert_eq!(
            read_sample(&paths, &low).unwrap_err().kind(),
            ErrorKind::Limit(limit),
            "{name}"
        );
        show(&mut Reader::open(&paths, &ReadOptions::default()).unwrap()).unwrap();
    }
}

#[test]
fn a_file_that_compresses_very_well_is_read_intact() {
    let folder = Folder::new();
    let path =
        folder.write("x", zstd::encode_all("ab c def\n".repeat(700_000).as_bytes(), 0).unwrap());
    let (sample, _) = read_sample(&[path], &ReadOptions::default()).unwrap();
    assert_eq!((sample.distinct_count(), sample.sequence_count()), (1, 700_000));
}

#[test]
fn one_line_holds_ten_million_symbols() {
    let folder = Folder::new();
    let path = folder.write("x", "a bc ".repeat(5_000_000));
    assert_eq!(read_sample(&[path], &ReadOptions::default()).unwrap().1.symbols, 10_000_000);
}

#[test]
fn white_space_in_the_head_of_any_file_means_words() {
    let (folder, plain) = (Folder::new(), ReadOptions::default());
    let paths =
        [("empty", ""), ("lone", "open\n"), ("two", "a b\n")].map(|own| folder.write(own.0, own.1));
    let (_, summary) = read_sample(&paths, &plain).unwrap();
    assert_eq!((summary.distinct_symbols, summary.splitting.unit), (3, Some(Unit::Words)));

    // Past the head it is refused, in the first file or a later one.
    let late = folder.write("late", format!("{}\n", "x".repeat(999)).repeat(17_000) + "a b\n");
    for paths in [&[&late][..], &[&paths[1], &late]] {
        let error = read_sample(paths, &plain).unwrap_err();
        assert_eq!(error.line(), Some(17_001));
        assert_eq!(error.remedies()[1].settings, [("split", "words".to_owned())]);
    }
}

#[test]
fn data_is_split_as_the_models_was_and_can_be_read_again() {
    let folder = Folder::new();
    let paths = [folder.write("x", "ab\n\nba\n")];
    let mut model = random_model(&["b", "a"], 0);
    for (unit, expected, symbols) in
        [(Unit::Words, "1=ab 2=ba", 4), (Unit::Chars, "1=a|b 2=b|a", 2)]
    {
        model.splitting.unit = Some(unit);
        let mut reader = Reader::for_model(&paths, &ReadOptions::default(), &model).unwrap();
        for _ in 0..2 {
            assert_eq!(show(&mut reader).unwrap(), expected);
            assert_eq!(reader.summary().notes, ["1 blank line skipped"]);
            assert!(reader.alphabet().names().take(2).eq(["b", "a"]));
            assert_eq!(reader.alphabet().len(), symbols);
            reader.rewind().unwrap();
        }
    }
}

#[test]
fn a_missing_or_empty_file_is_named() {
    let folder = Folder::new();
    for (path, part) in
        [(folder.path("gone"), "cannot open"), (folder.write("empty.csv", "\n"), "no sequences")]
    {
        let error = read_sample(&[&path], &ReadOptions::default()).unwrap_err();
        assert!(error.to_string().contains(part) && error.path() == Some(&path), "{error}");
    }
}
