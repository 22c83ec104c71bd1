//! Options that are never ignored, and lists of words that are never misread.

use pdfa_io::{DateOrder, Format, ReadOptions, Reader, Unit, read_sample};

use crate::{Folder, check, options, random_model, read, show};

fn keyed() -> ReadOptions {
    options(|options| {
        let columns = &mut options.splitting.columns;
        [columns.sequence, columns.id, columns.count] = ["s", "k", "n"].map(|key| Some(key.into()));
    })
}

fn names(count: usize) -> String {
    let letters =
        |number: usize| number.to_string().bytes().map(|digit| char::from(digit + 49)).collect();
    (10..10 + count).map(letters).map(|name: String| name + "\n").collect()
}

#[test]
fn options_name_the_keys_of_json() {
    check(
        &keyed(),
        &[
            ("x", r#"{"id":[],"symbols":0,"count":2,"s":["a"],"k":"x","n":3}"#, "x=a*3"),
            ("x", r#"[{"s":["a"],"k":null,"n":null}]"#, "1=a"),
            ("x", r#"{"s":["a"],"k":"x","count":3}"#, "!there is no column \"n\"; give --count"),
            ("x", r#"["a"]"#, "!there is no key \"s\"; give --sequence"),
        ],
    );
    check(&ReadOptions::default(), &[("x", r#"{"tokens":["a"]}"#, "!with --sequence")]);
}

#[test]
fn what_a_model_remembers_is_used_only_where_it_applies() {
    let (folder, mut model) = (Folder::new(), random_model(&["a", "b"], 0));
    model.splitting = keyed().splitting;
    model.splitting.unit = Some(Unit::Words);
    let files = [
        (r#"{"id":"y","s":["a"],"k":"x","n":3}"#, "x=a*3"),
        (r#"{"id":"y","symbols":["a"],"count":2}"#, "y=a*2"),
        (r#"["a"]"#, "1=a"),
        ("a b\n", "1=a|b"),
        ("case,event\nA,a\n", "A=a"),
    ];
    for (contents, expected) in files {
        let paths = [folder.write("x", contents)];
        let mut reader = Reader::for_model(&paths, &ReadOptions::default(), &model).unwrap();
        assert_eq!(show(&mut reader).unwrap(), expected);
    }
}

#[test]
fn an_option_that_cannot_apply_is_refused() {
    let files = [
        "a b\n",
        "1 2\n2 0 1\n",
        "[\"a\"]",
        "<log><trace/></log>",
        "case,event,t\nA,a,1\n",
        "id,sequence,t\n1,a,1\n",
    ];
    let formats =
        [Format::Lines, Format::Pautomac, Format::Jsonl, Format::Xes, Format::Csv, Format::Csv];
    // With a mark for each file that takes the option.
    let cases = [
        ("--time", "...xx.", options(|own| own.splitting.columns.time = vec!["t".into()])),
        ("--split", "x....x", options(|own| own.splitting.delimiter = Some("+".into()))),
        ("--split chars", ".....x", options(|own| own.splitting.unit = Some(Unit::Chars))),
        ("--separator", "....xx", options(|own| own.separator = Some(b','))),
        ("--date-order", "...xx.", options(|own| own.date_order = Some(DateOrder::DayFirst))),
        ("--skip-incomplete", "...xx.", options(|own| own.skip_incomplete = true)),
    ];
    for (option, marks, mut options) in cases {
        for ((contents, format), mark) in files.iter().zip(formats).zip(marks.chars()) {
            options.format = Some(format);
            match read("x", contents, &options) {
                Ok(_) => assert_eq!(mark, 'x', "{option} {contents}"),
                Err(error) => {
                    assert!(mark == '.' && error.contains(&format!("{option} does not")), "{error}")
                }
            }
        }
    }
    check(&keyed(), &[("x.xes", files[3], "!--sequence does not apply"), ("x", "", "")]);

    let folder = Folder::new();
    let mut paths = [folder.write("log", files[4]), folder.write("lines", files[0])];
    for _ in 0..2 {
        read_sample(&paths, &options(|own| own.skip_incomplete = true)).unwrap();
        paths.reverse();
    }
}

#[test]
fn a_list_of_words_with_a_stray_space_is_refused() {
    let (names, plain) = (names(50), ReadOptions::default());
    check(
        &plain,
        &[
            ("x", &format!("{names}\nmary ann\n{names:.9}"), "!line 52: \"mary ann\""),
            ("x", &format!("mary ann\n{names}"), "!is a symbol, pass --split chars"),
            ("x.csv", &format!("sequence\n{names}mary ann\n"), "!is a symbol, pass --split chars"),
        ],
    );
    let ordinary = [
        "open\nclose\nread\n".repeat(20) + "open close\n",
        names.repeat(3) + "ba bb\n",
        names.clone() + &"ba bb\n".repeat(10),
        "a\nb\nc\nd\ne\nf\ng\nh\ni\nj\na b\n".into(),
    ];
    let lines = options(|options| options.format = Some(Format::Lines));
    for contents in ordinary {
        assert_eq!(read("x", &contents, &plain).unwrap(), read("x", &contents, &lines).unwrap());
    }

    let folder = Folder::new();
    let paths = [folder.write("first", &names), folder.write("second", "eve\nmary ann\n")];
    let error = read_sample(&paths, &plain).unwrap_err();
    assert_eq!((error.path(), error.line()), (Some(&*paths[1]), Some(2)));
    show(&mut Reader::for_model(&paths, &plain, &random_model(&["a"], 0)).unwrap()).unwrap();
}

#[test]
fn words_with_counts_are_refused() {
    check(
        &ReadOptions::default(),
        &[
            ("x", "emma\t2\nolivia\t3\nava\t4\n", "!--sequence column1 --count column2"),
            ("x", "name\ttimes\nemma\t2\nolivia\t3\nava\t4\n", "!--sequence name --count times"),
            ("x", "     12 emma\n      3 olivia\n      4 ava\n", "!--split chars --count column1"),
            ("x", "sequence\tcount\nem\t2\nava\t4\n", "1=e|m*2 2=a|v|a*4"),
            ("x", "10\t2\n11\t10\n12\t4\n", "1=10|2 2=11|10 3=12|4"),
            ("x", "get\t200\nput\t200\nget\t404\n", "1=get|200 2=put|200 3=get|404"),
        ],
    );
}

#[test]
fn a_header_in_another_encoding_gets_that_advice() {
    let named = options(|options| options.splitting.columns.symbol = vec!["Aktivität".into()]);
    for options in [named, ReadOptions::default()] {
        let error = read("x.csv", b"case;Aktivit\xe4t\n1;a\n", &options).unwrap_err();
        assert!(error.contains("line 1") && error.contains("--encoding"), "{error}");
    }
}
