//! Commands written for the first release still give what they gave there.
//!
//! Nothing in `tests/released` may be edited: scripts depend on all of it.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::likeness::share_differing;
use crate::support::*;

const MOST_DIFFERING: f64 = 0.002;

fn frozen(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released").join(name)
}

pub fn inputs() -> Folder {
    let folder = Folder::new();
    folder.copy_from(&frozen("inputs"));
    folder
}

/// Objects may have gained keys, and messages may be worded anew.
fn assert_keeps(found: &Value, wanted: &Value, place: &str) {
    match (found, wanted) {
        (Value::Object(found), Value::Object(wanted)) => {
            for (key, wanted) in wanted {
                let found = found.get(key).unwrap_or_else(|| panic!("{place} has lost `{key}`"));
                assert_keeps(found, wanted, &format!("{place}.{key}"));
            }
        }
        (Value::Array(found), Value::Array(wanted)) if found.len() == wanted.len() => {
            found.iter().zip(wanted).for_each(|(found, wanted)| assert_keeps(found, wanted, place));
        }
        (Value::Number(found), Value::Number(wanted)) if wanted.is_f64() => {
            let [found, wanted] = [found, wanted].map(|number| number.as_f64().unwrap());
            assert!(
                (found - wanted).abs() <= 1e-5 * wanted.abs(),
                "{place}: {found}, not {wanted}"
            );
        }
        (Value::String(_), Value::String(_)) if place.ends_with(".message") => {}
        _ => assert_eq!(found, wanted, "{place}"),
    }
}

#[test]
fn the_frozen_commands_still_give_their_pictures_json_and_statuses() {
    let (folder, script) = (inputs(), std::fs::read_to_string(frozen("commands.txt")).unwrap());
    for line in script.lines().filter_map(|line| line.strip_prefix("graver ")) {
        let (line, status) = line.split_once(" # exits with ").unwrap_or((line, "0"));
        let (arguments, redirection) = line.split_once(" > ").unwrap_or((line, "printed"));
        folder.write(redirection, folder.run(arguments, status.parse().unwrap()).stdout);
    }

    let outputs = std::fs::read_dir(frozen("outputs")).unwrap();
    let outputs: Vec<_> = outputs.map(|entry| entry.unwrap().path()).collect();
    assert_eq!(outputs.len(), 27);
    for path in outputs {
        let name = path.file_name().unwrap().to_str().unwrap();
        let (found, wanted) = (folder.read(name), std::fs::read(&path).unwrap());
        if name.ends_with(".json") {
            let [found, wanted] = [found, wanted].map(|it| serde_json::from_slice(&it).unwrap());
            assert_keeps(&found, &wanted, name);
        } else {
            let share = share_differing(name, &found, &wanted);
            assert!(share <= MOST_DIFFERING, "{share} of {name} differs");
        }
    }
}
