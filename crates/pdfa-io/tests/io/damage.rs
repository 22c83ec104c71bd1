//! No mutated or truncated file causes a panic, a hang or a large allocation.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use pdfa_core::{SeededRng, seeded_rng};
use pdfa_io::{Limit, Limits, Model, Reader};
use rand::Rng;
use rand::seq::IndexedRandom;

use crate::models::{PAUTOMAC, SDFA};
use crate::{AWKWARD, Folder, VERSION_1, gzip, options, random_model, show};

/// Above the buffers of a decompressor, and far below what a declared count could ask for.
const LARGE: usize = 8 << 20;

thread_local! {
    static LARGEST: Cell<usize> = const { Cell::new(0) };
}

struct Watched;

#[global_allocator]
static ALLOCATOR: Watched = Watched;

// SAFETY: every call is passed unchanged to the system's allocator.
#[expect(unsafe_code, reason = "there is no other way to see allocations")]
unsafe impl GlobalAlloc for Watched {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LARGEST.set(LARGEST.get().max(layout.size()));
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

fn mutated(original: &[u8], rng: &mut SeededRng) -> Vec<u8> {
    let numbers = [
        "4294967295",
        "18446744073709551615",
        "9223372036854775807",
        "e127",
        "-",
        ".",
        "/",
        ":",
        "+",
    ];
    let mut bytes = original.to_vec();
    for _ in 0..rng.random_range(1..4) {
        let start = rng.random_range(0..=bytes.len());
        let end = bytes.len().min(start + rng.random_range(0..4));
        let new = match rng.random_range(0..12) {
            0 => return bytes[..start].to_vec(),
            1 => vec![253, 255, 255, 255, 255, 255, 255, 0, 0],
            2 | 3 => vec![rng.random()],
            4 | 5 => bytes[rng.random_range(0..=start)..start].to_vec(),
            6..9 => numbers.choose(rng).unwrap().as_bytes().to_vec(),
            _ => AWKWARD.choose(rng).unwrap().as_bytes().to_vec(),
        };
        bytes.splice(start..end, new);
    }
    bytes
}

/// Feeds `attempt` mutations of each file, some of which it must refuse.
fn survive(files: &[(&str, &[u8])], attempt: impl Fn(&Folder, &str, Vec<u8>) -> bool) {
    let rounds = std::env::var("PDFA_MUTATIONS").map_or(500, |rounds| rounds.parse().unwrap());
    let mut rng = seeded_rng(7);
    for &(name, original) in files {
        assert!(attempt(&Folder::new(), name, original.to_vec()), "{name} is sound");
        let mut refused = 0;
        for _ in 0..rounds {
            let bytes = mutated(original, &mut rng);
            LARGEST.set(0);
            refused += usize::from(!attempt(&Folder::new(), name, bytes.clone()));
            assert!(LARGEST.get() < LARGE, "{name}: {}", bytes.escape_ascii());
        }
        assert!(refused > 0, "{name}");
    }
}

fn limits() -> Limits {
    Limits::default().with(Limit::Alphabet, 100_000)
}

#[test]
fn data() {
    let files: [(&str, &[u8]); 11] = [
        ("lines", "open é close\r\nε\nk,a b\n".as_bytes()),
        ("x.gz", &gzip("abba\nab\n")),
        ("x.pautomac.train", b"3 3\n2 0 1\n0\n1 2\n"),
        ("x.dat", b"2 2:f/ms\n1 2 a:1.0/x b\n1 1 b\n"),
        ("x.jsonl", b"{\"id\":1,\"symbols\":[\"a\\n\",2],\"count\":3}\n[]\n"),
        ("iso.csv", b"T\ncase,event,time\nA,\"a\"\"\n\",2024-03-01T10:00:00.5+01:00\nA,b,1 Mar 24 9:00 PM UTC\n"),
        ("dates.csv", b"case;event;date;time\nA;a;01/02/24;10:00\nA;b;13-02-24;11:00:00.5-0130\n"),
        ("numbers.tsv", b"case\tevent\ttime\nA\ta\t1,234.5\nA\t\"b\"\t-1e3\nA\tc\t1.000\n"),
        ("rows.csv", b"id,sequence,count\nk,\"['a', b]\",\"1,200\"\nl,[],2\n"),
        ("ids", b"k1,a b\n\"k2\",\"b\"\n"),
        ("x.xes", br#"<?xml version="1.0" encoding="latin1"?><log><classifier name="c" keys="concept:name 'x'"/><trace><string key="concept:name" value="A"/><event><string key="concept:name" value="&amp;"/><int key="t" value="1"/></event></trace></log>"#),
    ];
    let model = random_model(&["a", "b"], 0);
    survive(&files, |folder, name, bytes| {
        let paths = [folder.write(name, bytes)];
        let mut options = options(|options| options.limits = limits());
        let is_read = show(&mut Reader::open(&paths, &options).unwrap()).is_ok();
        let two = 2.try_into().unwrap();
        options.splitting.window = Some(pdfa_io::Window { size: two, stride: two });
        if name == "x.xes" {
            options.splitting.columns.symbol = vec!["c".into()];
            options.splitting.columns.time = vec!["t".into()];
        }
        let _ = show(&mut Reader::for_model(&paths, &options, &model).unwrap());
        is_read
    });
}

#[test]
fn models() {
    let binary = include_bytes!("released/version-1.pdfa");
    let files = [
        ("json", VERSION_1.as_bytes()),
        ("pautomac", PAUTOMAC.as_bytes()),
        ("sdfa", SDFA.as_bytes()),
        ("binary", binary),
    ];
    survive(&files, |folder, name, mut bytes| {
        // With a right checksum the damage reaches the decoder.
        if name == "binary" && bytes.len() >= 16 {
            let checksum = crc32fast::hash(&bytes[16..]);
            bytes[12..16].copy_from_slice(&checksum.to_le_bytes());
        }
        Model::load_within(folder.write(name, bytes), limits()).is_ok()
    });
}
