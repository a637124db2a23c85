use serde_json::json;

use super::*;
use crate::project::testing::Fixture;

/// The kit's plugin is tested on the same cases.
const CASES: &str = include_str!("../../../tests/fixtures/guard-cases.json");

fn cases(name: &str) -> Vec<String> {
    serde_json::from_value(serde_json::from_str::<Value>(CASES).unwrap()[name].take()).unwrap()
}

fn fixture() -> Fixture {
    let fixture = Fixture::new();
    cases("files").iter().for_each(|path| fixture.write(path, ""));
    fixture
}

fn objects(fixture: &Fixture, changes_files: bool, input: Value) -> bool {
    objection(&fixture.project, Request { changes_files, raw_input: Some(&input), ..Default::default() }).is_some()
}

#[test]
fn shell_commands_are_judged_by_their_targets() {
    let fixture = fixture();
    let root = fixture.project.root().to_str().unwrap();
    let mut wrong = Vec::new();
    for (name, is_blocked) in [("blockedCommands", true), ("allowedCommands", false)] {
        let judge = |command: &String| objects(&fixture, false, json!({"command": command.replace("ROOT", root)}));
        wrong.extend(cases(name).into_iter().filter(|command| judge(command) != is_blocked));
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn edits_are_judged_by_their_paths() {
    let fixture = fixture();
    for (name, is_blocked) in [("blockedPaths", true), ("allowedPaths", false)] {
        for path in cases(name) {
            let request = Request { changes_files: true, paths: std::slice::from_ref(&path), ..Default::default() };
            assert_eq!(
                objection(&fixture.project, request).is_some_and(|text| text.contains(path.trim())),
                is_blocked,
                "{path}"
            );
            assert_eq!(objection(&fixture.project, Request { is_read_only: true, ..request }), None);
        }
    }
}

#[test]
fn each_agents_input_is_understood() {
    let (fixture, map) = (fixture(), "Content/Maps/Main.umap");
    let unified = format!("Index: x\n--- {map}\t(old)\n+++ {map}\n@@ -1 +1 @@\n-a\n+b\n");
    for input in [
        json!({"filepath": map}),
        json!({"source": "a.txt", "destination": map}),
        json!({"path": "Content/Maps"}),
        json!({"files": [{"filePath": "a.txt", "movePath": map}]}),
        json!({"changes": {map: {"type": "delete"}}}),
        json!({"changes": [{"path": map}]}),
    ] {
        assert!(objects(&fixture, true, input.clone()), "{input}");
    }
    for input in [
        json!({"file_path": map, "old_string": "a"}),
        json!({"diff": unified}),
        json!({"patchText": format!("*** Begin Patch\r\n*** Delete File: {map}\r\n*** End Patch")}),
        json!({"command": ["bash", "-lc", "rm -r Maps"], "cwd": fixture.path("Content")}),
    ] {
        assert!(objects(&fixture, false, input.clone()), "{input}");
    }
    let gemini = Request { shell_title: Some("rm Content/Maps/Main.umap"), ..Default::default() };
    assert!(objection(&fixture.project, gemini).is_some());
}

#[test]
fn content_and_editor_tools_are_not_judged() {
    let (fixture, map) = (fixture(), "Content/Maps/Main.umap");
    let text = format!("rm {map}\n*** Delete File: {map}\n");
    assert!(!objects(&fixture, true, json!({"filePath": "Notes.md", "content": text})));
    let patch = format!("--- a/Notes.md\n+++ b/Notes.md\n@@ -1 +1 @@\n--- {map}\n+++ {map}\n+*** Delete File: {map}");
    assert!(!objects(&fixture, true, json!({"diff": patch})));
    assert!(!objects(&fixture, false, json!({"path": map})));
    for changes_files in [false, true] {
        assert!(!objects(&fixture, changes_files, json!({"action": "delete", "path": map, "content": ""})));
        assert!(!objects(&fixture, changes_files, json!({"toolset_name": "Assets", "path": "/Game/Maps/Main"})));
    }
}

#[cfg(unix)]
#[test]
fn a_link_to_an_asset_is_an_asset() {
    let fixture = fixture();
    std::os::unix::fs::symlink("Content/Maps/Main.umap", fixture.path("map.txt")).unwrap();
    assert!(objects(&fixture, true, json!({"path": "map.txt"})));
}

#[test]
fn no_mix_of_shell_syntax_panics() {
    let fixture = fixture();
    let commands = [cases("blockedCommands"), cases("allowedCommands")].concat();
    let words: Vec<&str> =
        commands.iter().flat_map(|c| c.split_inclusive([' ', '/', '<', '"'])).chain(["é", "\\"]).collect();
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..1500 {
        let noise: String = (0..8).map(|_| words[random.usize(..words.len())]).collect();
        objects(&fixture, true, json!({"command": noise, "path": "a", "cwd": noise}));
        assert!(objects(&fixture, false, json!({"command": format!("rm a.umap; {noise}")})), "{noise}");
    }
}
