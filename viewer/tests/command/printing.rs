//! Real parts for printers, and a real scan, none of which is a clean solid.

use std::path::PathBuf;

use crate::support::*;

#[test]
#[ignore = "needs real models in GRAVER_MODELS and GRAVER_SAMPLES"]
fn real_models_with_defects_carve_and_gain_none() {
    let [models, samples] = ["GRAVER_MODELS", "GRAVER_SAMPLES"]
        .map(|name| PathBuf::from(std::env::var_os(name).unwrap()));
    let parts =
        std::fs::read_dir(samples.join("printed")).unwrap().map(|entry| entry.unwrap().path());
    let folder = Folder::new();
    for path in parts.chain([models.join("bunny/bunny.obj")]) {
        let name = format!("in.{}", path.extension().unwrap().display());
        folder.write(&name, std::fs::read(&path).unwrap());
        let before = folder.info(&name);
        for flags in ["", "--from auto", "--from auto --raise"] {
            let said = folder.messages(&format!("carve {name} --text Ada {flags} -o out.stl"));
            let defects = said.lines().filter_map(|line| line.split_once("not a closed solid"));
            let defects: Vec<_> =
                defects.map(|(_, rest)| rest.split(", the first").next().unwrap()).collect();
            // Carving the result again tells its defects in the same words.
            let again = folder.messages("carve out.stl --text I --from auto -o again.stl");
            assert!(
                defects.len() <= 1 && defects.iter().all(|it| again.contains(it)),
                "{said}{again}"
            );
            assert_eq!(
                again.contains("not a closed solid"),
                !defects.is_empty(),
                "{}",
                path.display()
            );
            assert_eq!(folder.info("out.stl")["closed"], before["closed"]);
        }
    }
}
