//! The asset watch.

use super::*;

fn watching(game: &Game) -> AssetWatch {
    game.settle();
    let mut watch = game.open().asset_watch();
    watch.refresh().unwrap();
    watch
}

#[test]
fn assets_join_the_turns_set_and_stay_out_of_its_undo() {
    let game = Game::new();
    game.write_all(&["Content/Door.uasset", "Content/Old/Map.umap", "Content/Same.uasset", "Source/A.h"]);
    let (mut review, mut watch) = (game.review(), watching(&game));
    let start = review.begin_turn("Fix the door").unwrap();
    let began = start.began();
    game.remove("Content/Old");
    game.write_all(&["Content/Data.csv", "Plugins/P/Resources/Icon128.png", "Saved/Autosaves/Door.uasset"]);
    ["Content/Door.uasset", "Source/A.h"].iter().for_each(|path| game.write(path, "new"));
    let set = review.end_turn(start).unwrap();
    assert_eq!(listed(&set), ["M Source/A.h"]);

    let reads = walk::READS.get();
    let whole = review.add_assets(&set, watch.changed_since(began).unwrap()).unwrap();
    assert_eq!(walk::READS.get(), reads);
    let expected = [
        "A Content/Data.csv",
        "M Content/Door.uasset",
        "D Content/Old/Map.umap",
        "A Plugins/P/Resources/Icon128.png",
        "M Source/A.h",
    ];
    assert_eq!((whole.number, listed(&whole)), (set.number, expected.map(String::from).to_vec()));
    assert_eq!((whole.files[0].undoability, whole.files[1].undoability), (Undoable::NotKept, Undoable::BinaryAsset));
    assert_eq!(game.open().history().unwrap(), [whole]);
    assert_refused(
        &game,
        &mut review,
        set.number,
        Some("Content/Door.uasset"),
        "Content/Door.uasset is a binary asset",
    );
    assert_eq!(listed(&review.undo(set.number, None).unwrap()), ["M Source/A.h"]);
    assert_eq!(game.read("Content/Door.uasset"), "new");
}

#[test]
fn a_turn_that_changed_only_assets_gets_a_set() {
    let game = Game::new();
    let (mut review, mut watch) = (game.review(), watching(&game));
    let began = SystemTime::now();
    let set = turn(&mut review, || game.write_all(&["Content/A.uasset"]));
    assert_eq!(review.add_assets(&set, Vec::new()).unwrap().number, 0);
    let whole = review.add_assets(&set, watch.changed_since(began).unwrap()).unwrap();
    assert_eq!((whole.number, &*whole.label), (1, "Fix the door"));
    assert_refused(&game, &mut review, 1, None, "Nothing in this change set can be undone. Content/A.uasset");
}

#[test]
fn what_the_user_did_before_the_turn_is_left_out_without_a_refresh() {
    let game = Game::new();
    game.write_all(&["Content/A/Saved.uasset", "Content/A/Deleted.uasset", "Content/B/Agent.uasset"]);
    let mut watch = watching(&game);
    game.write_all(&["Content/A/Saved.uasset", "Content/A/New.uasset"]);
    game.remove("Content/A/Deleted.uasset");
    game.settle();
    let began = SystemTime::now();
    game.write("Content/B/Agent.uasset", "new");
    assert_eq!(letters(&watch.changed_since(began).unwrap()), ["M Content/B/Agent.uasset"]);
}

#[test]
fn a_refresh_or_another_turn_in_the_middle_loses_nothing() {
    let game = Game::new();
    game.write_all(&["Content/Early.uasset", "Content/Late.uasset"]);
    let mut watch = watching(&game);
    let long = SystemTime::now();
    game.remove("Content/Early.uasset");
    game.write_all(&["Content/New.uasset", "Content/Temporary.uasset"]);
    watch.refresh().unwrap();
    let short = SystemTime::now();
    ["Content/Late.uasset", "Content/New.uasset"].iter().for_each(|path| game.write(path, "new"));
    game.remove("Content/Temporary.uasset");
    let expected = ["M Content/Late.uasset", "M Content/New.uasset", "D Content/Temporary.uasset"];
    assert_eq!(letters(&watch.changed_since(short).unwrap()), expected);
    let expected = ["D Content/Early.uasset", "M Content/Late.uasset", "A Content/New.uasset"];
    assert_eq!(letters(&watch.changed_since(long).unwrap()), expected);
}

#[test]
fn a_moved_folder_shows_though_its_files_keep_their_dates() {
    let game = Game::new();
    game.write_all(&["Content/Old/Deep/A.uasset"]);
    let mut watch = watching(&game);
    game.settle();
    let began = SystemTime::now();
    game.rename("Content/Old", "Content/New");
    let expected = ["A Content/New/Deep/A.uasset", "D Content/Old/Deep/A.uasset"];
    assert_eq!(letters(&watch.changed_since(began).unwrap()), expected);
}

#[test]
fn a_turn_that_beats_the_first_scan_still_lists_what_it_wrote() {
    let game = Game::new();
    game.write_all(&["Content/A.uasset", "Content/B.uasset"]);
    game.settle();
    let mut watch = game.open().asset_watch();
    let began = SystemTime::now();
    game.write("Content/B.uasset", "new");
    let changes = std::thread::spawn(move || watch.changed_since(began)).join().unwrap().unwrap();
    assert_eq!(letters(&changes), ["M Content/B.uasset"]);
}
