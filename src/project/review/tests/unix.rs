//! Links, modes, pipes and names that only Unix has.

use std::os::unix::fs::{PermissionsExt, symlink};

use super::*;

fn chmod(game: &Game, path: &str, mode: u32) {
    fs::set_permissions(game.path(path), Permissions::from_mode(mode)).unwrap();
}

#[test]
fn modes_are_changes_and_come_back() {
    let game = Game::new();
    game.write_all(&["build.sh", "Config/Secrets.ini"]);
    chmod(&game, "Config/Secrets.ini", 0o600);
    let set = assert_round_trip(&game, || {
        chmod(&game, "build.sh", 0o755);
        game.remove("Config/Secrets.ini");
    });
    assert_eq!(listed(&set), ["D Config/Secrets.ini", "M build.sh"]);
}

#[test]
fn only_the_user_can_read_the_store() {
    let game = Game::new();
    turn(&mut game.review(), || game.write("A.txt", "a"));
    for path in ["", "1.pack", "baseline-0/a.pack"] {
        assert_eq!(fs::metadata(game.stored(path)).unwrap().permissions().mode() & 0o077, 0, "{path}");
    }
}

#[test]
fn links_are_listed_and_never_followed() {
    let game = Game::new();
    let outside = game.outside("outside");
    symlink(&outside, game.path("Linked")).unwrap();
    symlink(outside.join("A.h"), game.path("A.h")).unwrap();
    let set = turn(&mut game.review(), || {
        fs::write(outside.join("A.h"), "secret").unwrap();
        symlink(".", game.path("Loop")).unwrap();
    });
    assert_eq!((listed(&set), set.files[0].undoability), (vec!["A Loop".to_owned()], Undoable::NotKept));
    assert_eq!(fs::read(game.stored("baseline-0/a.pack")).unwrap(), b"");
}

#[test]
fn an_undo_never_writes_through_a_link() {
    let game = Game::new();
    let outside = game.outside("outside");
    game.write_all(&["Source/Deleted.h", "Source/Modified.h", "File.h"]);
    fs::create_dir(game.path("Source/Empty")).unwrap();
    let mut review = game.review();
    let set = turn(&mut review, || {
        game.remove("Source/Deleted.h");
        game.remove("Source/Empty");
        ["Source/Modified.h", "File.h"].iter().for_each(|path| game.write(path, "new"));
    });
    for name in ["Source", "File.h"] {
        fs::rename(game.path(name), outside.join(name)).unwrap();
        symlink(outside.join(name), game.path(name)).unwrap();
    }
    assert_refused(&game, &mut review, set.number, Some("Source/Deleted.h"), "Source is in its way");
    assert_refused(&game, &mut review, set.number, Some("Source/Modified.h"), "Source/Modified.h has changed since");
    assert_refused(&game, &mut review, set.number, Some("File.h"), "File.h is now a link");
    assert_eq!(fs::read_dir(outside.join("Source")).unwrap().count(), 1);
}

#[test]
fn an_undo_makes_no_folder_behind_a_link() {
    let game = Game::new();
    let outside = game.outside("outside");
    fs::create_dir_all(game.path("Tools/Empty")).unwrap();
    let mut review = game.review();
    let set = turn(&mut review, || {
        game.remove("Tools");
        symlink(&outside, game.path("Tools")).unwrap();
        game.write("A.txt", "a");
    });
    review.undo(set.number, None).unwrap();
    assert_eq!(fs::read_dir(outside).unwrap().count(), 0);
}

#[test]
fn a_file_that_the_turn_replaced_by_a_link_can_be_restored_once_the_link_is_removed() {
    let game = Game::new();
    game.write_all(&["A.h"]);
    let mut review = game.review();
    let set = turn(&mut review, || {
        game.remove("A.h");
        symlink("elsewhere", game.path("A.h")).unwrap();
    });
    assert_refused(&game, &mut review, set.number, None, "A.h is now a link");
    game.remove("A.h");
    review.undo(set.number, None).unwrap();
    assert_eq!(game.read("A.h"), "A.h");
}

#[test]
fn a_pipe_is_passed_over() {
    let game = Game::new();
    let set = turn(&mut game.review(), || {
        assert!(std::process::Command::new("mkfifo").arg(game.path("pipe.txt")).status().unwrap().success());
    });
    assert_eq!(set.files, []);
}

#[test]
fn clearing_the_cache_under_a_running_editor_does_no_harm() {
    let game = Game::new();
    game.write_all(&["A.txt"]);
    let mut review = game.review();
    fs::remove_dir_all(game.scratch.path().join("cache")).unwrap();
    let set = turn(&mut review, || game.remove("A.txt"));
    review.undo(set.number, None).unwrap();
    assert_eq!(game.read("A.txt"), "A.txt");
}

/// macOS refuses such names.
#[cfg(target_os = "linux")]
#[test]
fn names_that_are_not_utf8_stay_apart() {
    use std::os::unix::ffi::OsStrExt;
    let game = Game::new();
    let names = [&b"caf\xe8/a.h"[..], b"caf\xe9/a.h"].map(std::ffi::OsStr::from_bytes);
    names.iter().for_each(|name| game.write(name, "old"));
    let set = assert_round_trip(&game, || names.iter().for_each(|name| game.write(name, "new")));
    assert_eq!(listed(&set), [r"M caf\xE8/a.h", r"M caf\xE9/a.h"]);
    game.open().undo(set.number, Some(&set.files[1].path)).unwrap();
    assert_eq!(names.map(|name| fs::read(game.path(name)).unwrap()), [b"new", b"old"]);
}

#[test]
fn what_cannot_be_read_is_neither_deleted_nor_added() {
    let _user = os::OrdinaryUser::for_this_thread();
    let game = Game::new();
    game.write_all(&["Closed/A.h", "NoSearch/B.h", "C.h", "Content/Closed/D.uasset"]);
    game.settle();
    let mut review = game.review();
    let mut watch = review.asset_watch();
    watch.refresh().unwrap();
    let closed = [("Closed", 0), ("NoSearch", 0o400), ("C.h", 0), ("Content/Closed", 0)];
    let began = SystemTime::now();
    let set = turn(&mut review, || closed.iter().for_each(|&(path, mode)| chmod(&game, path, mode)));
    assert_eq!((listed(&set), set.files[0].undoability), (vec!["M C.h".to_owned()], Undoable::NotKept));
    assert_eq!(watch.changed_since(began).unwrap(), []);
    assert_eq!(turn(&mut review, || {}).files, []);
    let set = turn(&mut review, || closed.iter().for_each(|&(path, _)| chmod(&game, path, 0o700)));
    assert_eq!(listed(&set), ["M C.h"]);
    assert_eq!(watch.changed_since(began).unwrap(), []);
}

#[test]
fn a_folder_that_cannot_be_written_leaves_all_as_it_was() {
    let _user = os::OrdinaryUser::for_this_thread();
    let game = Game::new();
    game.write_all(&["A/Modified.h"]);
    let mut review = game.review();
    let set = turn(&mut review, || {
        ["A/Added.h", "A/Modified.h", "B/Added.h"].iter().for_each(|path| game.write(path, "new"));
    });
    let after = game.state();
    chmod(&game, "B", 0o500);
    let error = review.undo(set.number, None).unwrap_err();
    chmod(&game, "B", 0o700);
    assert!(error.starts_with("Nothing was undone. B/Added.h cannot be written"), "{error}");
    assert_eq!(game.state(), after);
}
