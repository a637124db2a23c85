//! Review and undo through the C API.

use acp_rig::Scratch;
use serde_json::{Value, json};
use unreal_acp::ffi::EventKind;
use unreal_acp::model::{ChangeKind, Flag, LineKind, Status, Undoable};

use crate::call;
use crate::support::{Host, Options, Play, chunk, text};

/// A turn that changes a source file, adds one and rewrites a map. Returns its changes.
fn destructive_turn(play: &mut Play) -> Value {
    let (turn, request) = play.prompt("break things");
    play.scratch.write(Scratch::DOOR, play.scratch.read(Scratch::DOOR).unwrap() + "// more\n").unwrap();
    play.scratch.write("Source/Keep/New.h", "struct FNew;\n").unwrap();
    play.scratch.write(Scratch::MAP, b"\0other").unwrap();
    play.agent.send(chunk("ok"));
    play.agent.reply(&request, json!({"stopReason": "end_turn"}));
    play.host.done(turn).unwrap();
    play.host.event(EventKind::TurnChanges, turn).data
}

#[test]
fn a_turns_changes_are_listed_shown_undone_and_told_to_the_agent() {
    let mut play = Play::ready();
    let door = play.scratch.read(Scratch::DOOR).unwrap();
    let changes = destructive_turn(&mut play);
    let file =
        |path: &str| changes["files"].as_array().unwrap().iter().find(|file| file["path"] == path).unwrap().clone();
    assert_eq!(
        (&file(Scratch::DOOR)["kind"], &file(Scratch::DOOR)["added"]),
        (&json!(ChangeKind::Modified as u32), &json!(1))
    );
    assert_eq!(file("Source/Keep/New.h")["kind"], ChangeKind::Added as u32);
    assert_eq!(file(Scratch::MAP)["undoability"], Undoable::BinaryAsset as u32);

    let set = changes["number"].as_u64().unwrap();
    let call = call!(play.host, acp_request_diff(set, text(Scratch::DOOR)));
    let diff = play.host.event(EventKind::Diff, call).data;
    assert_eq!(diff["hunks"][0]["lines"][3], json!({"kind": LineKind::Added as u32, "text": "// more"}));

    let call = call!(play.host, acp_preview_undo(set, text("")));
    let preview = play.host.event(EventKind::UndoPreview, call).data;
    assert_eq!((preview["files"].as_array().unwrap().len(), &preview["number"]), (2, &json!(0)));
    assert_ne!(play.scratch.read(Scratch::DOOR).unwrap(), door);
    let call = call!(play.host, acp_undo(set, text("")));
    assert_eq!(play.host.event(EventKind::Undone, call).data["undoes"], set);
    assert_eq!(play.scratch.read(Scratch::DOOR).unwrap(), door);
    assert!(play.scratch.read("Source/Keep/New.h").is_err());

    let (_, request) = play.prompt("and now?");
    assert!(request["params"]["prompt"][1]["text"].as_str().unwrap().contains("Source/Keep/New.h"), "{request}");
    let call = call!(play.host, acp_undo(set, text("")));
    assert_eq!(play.host.done(call).unwrap_err().0, Status::NotReady as i32);
}

#[test]
fn a_turn_can_be_undone_after_a_restart_with_no_agent_unless_a_file_has_changed() {
    let mut play = Play::ready();
    let door = play.scratch.read(Scratch::DOOR).unwrap();
    destructive_turn(&mut play);
    drop(play.host);
    let mut options = Options::new(&play.scratch);
    options.config.flags = Flag::DeferStart as u32;
    let mut host = Host::start(&options);
    let call = call!(host, acp_list_changes());
    let stored = host.event(EventKind::StoredChanges, call).data;
    assert_eq!(stored["label"], "break things");

    let set = stored["number"].as_u64().unwrap();
    play.scratch.write("Source/Keep/New.h", "the user's work\n").unwrap();
    let call = call!(host, acp_undo(set, text("")));
    assert!(host.done(call).unwrap_err().1.contains("New.h"));
    assert_ne!(play.scratch.read(Scratch::DOOR).unwrap(), door);
    let call = call!(host, acp_undo(set, text(Scratch::DOOR)));
    host.done(call).unwrap();
    assert_eq!(play.scratch.read(Scratch::DOOR).unwrap(), door);
}

#[test]
fn with_review_off_nothing_is_copied() {
    let mut play = Play::start(|options, _| options.config.flags = Flag::NoReview as u32).open(json!({}), json!({}));
    play.turn(&[chunk("ok")]);
    let call = call!(play.host, acp_list_changes());
    assert_eq!(play.host.done(call).unwrap_err().0, Status::Unsupported as i32);
    assert!(!play.scratch.home().join("cache").exists());
}
