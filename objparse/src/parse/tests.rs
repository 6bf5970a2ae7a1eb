//! The shortcuts that the parser takes must not show in what it returns.

use std::fmt::Debug;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::{Loader, MemoryResolver, Mesh, Mtl, Obj, View};

fn number() -> impl Strategy<Value = String> {
    prop_oneof![
        20 => "-?[0-9]{1,2}(\\.[0-9]{1,9})?",
        4 => "[-+]?[0-9]{1,10}\\.[0-9]{0,18}(e-?[0-9])?",
        4 => "-?[0-9]\\.[0-9]{14,20}(e[-+]0[0-9])?",
        2 => "-?[0-9]{1,4}(,[0-9]{1,4})?([eE][-+]?[0-2]?[0-9])?",
        1 => select(&["nan", "1,5", "1.#INF", "1e39", "16777217", "-0"][..]).prop_map(String::from),
    ]
}

fn corner() -> impl Strategy<Value = String> {
    prop_oneof![
        100 => "-?[1-3](/-?[1-3]|//-?[1-3]|/-?[1-3]/-?[1-3])?",
        3 => "-?[4-9](/|//|/0|/-99|/99/99)?",
    ]
}

fn statement() -> impl Strategy<Value = String> {
    let with = |keyword: &'static str, word: BoxedStrategy<String>, count| {
        let blank =
            prop_oneof![12 => Just(" "), 1 => select(&["\t", "  ", " \\\n", "\\ \r\n "][..])];
        prop::collection::vec((blank, word), count).prop_map(move |words| {
            words.iter().fold(keyword.to_owned(), |line, (blank, word)| line + blank + word)
        })
    };
    prop_oneof![
        100 => with("v", number().boxed(), 3..4),
        20 => with("v", number().boxed(), 4..9),
        // Far enough out to need an origin, or nearly so.
        40 => "v 7000[0-1]\\.[0-9]{6} 2[0-9]\\.[0-9]{3} 5",
        10 => "v( -?[0-9]{1,4}(,[0-9]{1,4})?){3}",
        40 => with("vt", number().boxed(), 1..5),
        40 => with("vn", number().boxed(), 3..5),
        100 => with("f", corner().boxed(), 2..7),
        30 => "f( 0{0,7}[1-3]){3}",
        10 => with("l", corner().boxed(), 1..4),
        10 => with("p", corner().boxed(), 0..3),
        60 => "(o|g|usemtl|s|mtllib) [ab01]?\\\\?",
        20 => "(# .{0,4}\\\\|curv 1|what|)",
        1 => "(v 1|f 0 1 2|f 1 2 x|<html>|v 1 2 3x|f 1 2 3/1/1/1|vn 1 2-3|f 1 2 3-1|f 1é2 3)",
    ]
}

fn file() -> impl Strategy<Value = String> {
    let ending = select(&["\n", "\n", "\r\n", "\r", " \n", "\n\t ", " \r\n"][..]);
    let lines = prop::collection::vec((statement(), ending), 0..50);
    (lines, 0..2usize).prop_map(|(lines, cut)| {
        let start = "v 70000.1 21 5\nv 70000.2 22 5\nv 70001.3 21 5\n".to_owned();
        let mut text = lines.iter().fold(start, |text, (line, ending)| text + line + ending);
        text.truncate(text.len() - cut);
        text
    })
}

/// Returns all of the outcome as text, in which NaNs are equal.
fn outcome<T: View + Debug>(text: &str, block_size: usize, threads: usize, limit: usize) -> String {
    let files =
        MemoryResolver::default().with_file("a", b"newmtl a\nKd 1 \\\r\n 0 0\rNs x\nnewmtl b");
    let mut loader = Loader::default().with_resolver(&files).with_limit(limit);
    loader.block_size = block_size;
    on_threads(threads, || format!("{:?}", loader.parse::<T>(text)))
}

#[cfg(all(feature = "parallel", not(target_family = "wasm")))]
fn on_threads(threads: usize, work: impl FnOnce() -> String + Send) -> String {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

#[cfg(any(not(feature = "parallel"), target_family = "wasm"))]
fn on_threads(_: usize, work: impl FnOnce() -> String) -> String {
    work()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn blocks_and_threads_change_nothing(
        text in file(),
        block_size in 1..200usize,
        threads in 1..8usize,
        limit in select(&[12, 1000, 1000, 1000][..]),
    ) {
        for view in [outcome::<Mesh>, outcome::<Obj>, outcome::<Mtl>] {
            prop_assert_eq!(view(&text, block_size, threads, limit), view(&text, 1 << 20, 1, limit));
        }
    }

    #[test]
    fn the_fast_parser_agrees_with_the_general_one(text in file()) {
        // The fast parser declines keywords in capitals.
        let lines = text.split_inclusive(['\n', '\r', ' ']);
        let capitalized: String = lines.map(|line| match line.split_at_checked(1) {
            Some((first @ ("v" | "f"), rest)) => first.to_uppercase() + rest,
            _ => line.to_owned(),
        }).collect();
        let [fast, general] = [text, capitalized].map(|text| outcome::<Obj>(&text, 1 << 20, 1, 1000));
        prop_assert_eq!(fast.to_lowercase(), general.to_lowercase());
    }
}

#[test]
fn the_count_of_omitted_warnings_does_not_depend_on_blocks() {
    let text = "v 1,5 0 0\nf 1 1\np 1/7\n".repeat(150);
    let whole = outcome::<Mesh>(&text, 1 << 20, 1, 1000);
    assert!(whole.contains("Omitted { count: 52 }"));
    assert_eq!(outcome::<Mesh>(&text, 50, 3, 1000), whole);
}

#[test]
fn the_origin_does_not_depend_on_blocks() {
    for (stray, scale) in [("", 1e-3), ("v 0 0 0\n", 1e-3), ("v 0 0 0\n", 1.0), ("", 1e30)] {
        let vertex = |step| format!("v {} 0 0\np -1\n", (6.5e6 + 0.37 * f64::from(step)) * scale);
        let text = (0..40).map(vertex).fold(stray.to_owned(), |text, line| text + &line);
        assert_eq!(outcome::<Mesh>(&text, 70, 2, 1000), outcome::<Mesh>(&text, 1 << 20, 1, 1000));
    }
}
