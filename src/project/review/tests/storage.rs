//! The store: restarts, damage, bounds and several editors.

use std::time::Duration;

use super::*;

fn ids(review: &mut Review) -> Vec<u64> {
    review.history().unwrap().iter().map(|set| set.number).collect()
}

fn damage(path: &Path) {
    let bytes: Vec<u8> = fs::read(path).unwrap().iter().map(|byte| !byte).collect();
    fs::write(path, bytes).unwrap();
}

fn make_old(folder: &Path) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            make_old(&path);
        } else {
            let long_ago = SystemTime::now() - Duration::from_secs(15 * 24 * 3600);
            fs::File::options().write(true).open(path).unwrap().set_modified(long_ago).unwrap();
        }
    }
}

#[test]
fn unchanged_files_are_not_read_again_even_after_a_restart() {
    let game = Game::new();
    game.write_all(&["Source/A.h", "Source/B.h", "Source/C.h"]);
    game.settle();
    let reads = || walk::READS.get();
    drop(game.review());
    assert_eq!(reads(), 3);
    let mut review = game.review();
    turn(&mut review, || {});
    assert_eq!(reads(), 3);
    let set = turn(&mut review, || game.write("Source/B.h", "new"));
    assert_eq!(reads(), 4);
    review.undo(set.number, None).unwrap();
    assert_eq!(game.read("Source/B.h"), "Source/B.h");
}

#[test]
fn history_survives_a_restart() {
    let game = Game::new();
    let mut review = game.review();
    let set = turn(&mut review, || game.write("A.txt", "a"));
    let undone = review.undo(set.number, None).unwrap();
    drop(review);
    assert_eq!(game.open().history().unwrap(), [set, undone]);
}

#[test]
fn a_turn_that_the_editor_did_not_outlive_can_be_undone() {
    let game = Game::new();
    game.write_all(&["A.txt"]);
    let mut review = game.review();
    game.write("A.txt", "typed just before the prompt");
    let before = game.state();
    let start = review.begin_turn("Crash it").unwrap();
    review.save_turn(&start).unwrap();
    game.write_all(&["A.txt", "New/B.txt"]);
    drop((start, review));

    let mut review = game.open();
    review.store.bounds.waste_bytes = 0;
    review.first_pass().unwrap();
    drop(review);
    let mut review = game.review();
    let [set] = &review.history().unwrap()[..] else { panic!("not one set") };
    assert_eq!(set.label, "Interrupted: Crash it");
    review.undo(set.number, None).unwrap();
    assert_eq!(game.state(), before);
}

#[test]
fn a_saved_turn_that_ended_is_not_ended_again() {
    let game = Game::new();
    let mut review = game.review();
    let start = review.begin_turn("").unwrap();
    review.save_turn(&start).unwrap();
    review.end_turn(start).unwrap();
    drop(review);
    game.write_all(&["A.txt"]);
    assert_eq!(ids(&mut game.review()), [0; 0]);
}

#[test]
fn a_damaged_copy_is_never_restored() {
    let game = Game::new();
    game.write_all(&["A.txt"]);
    let mut review = game.review();
    let set = turn(&mut review, || game.write("A.txt", "new"));
    damage(&game.stored("1.pack"));
    assert_refused(&game, &mut review, set.number, None, "A.txt cannot be restored: its stored copy is damaged");
    assert!(review.diff(set.number, "A.txt", usize::MAX, &Redactor::default()).unwrap_err().contains("damaged"));
}

#[test]
fn a_damaged_baseline_costs_one_undo_and_then_heals() {
    let game = Game::new();
    game.write_all(&["A.txt"]);
    let mut review = game.review();
    damage(&game.stored("baseline-0/a.pack"));
    assert_eq!(turn(&mut review, || game.write("A.txt", "new")).files[0].undoability, Undoable::NotKept);
    assert_eq!(turn(&mut review, || game.write_all(&["A.txt"])).files[0].undoability, Undoable::Yes);
}

#[test]
fn a_store_that_is_cut_short_or_in_another_format_is_rebuilt() {
    let breakages: [fn(&Game); 4] = [
        |game| fs::write(game.stored("baseline-0/a.pack"), "x").unwrap(),
        |game| fs::remove_file(game.stored("baseline-0/a.pack")).unwrap(),
        |game| damage(&game.stored("baseline-0/index")),
        |game| {
            for name in ["baseline-0/index", "1.set"] {
                let mut bytes = fs::read(game.stored(name)).unwrap();
                bytes["unreal-acp review ".len()] = b'9';
                fs::write(game.stored(name), bytes).unwrap();
            }
            assert_eq!(game.open().history().unwrap(), []);
        },
    ];
    for breakage in breakages {
        let game = Game::new();
        game.write_all(&["A.txt"]);
        game.settle();
        turn(&mut game.review(), || game.write("B.txt", "b"));
        breakage(&game);
        assert_eq!(assert_round_trip(&game, || game.write("A.txt", "new")).number, 2);
    }
}

#[test]
fn history_is_bounded_in_count_and_size_but_keeps_the_newest_set() {
    let game = Game::new();
    let mut review = game.review();
    review.store.bounds.history_sets = 3;
    (0..5).for_each(|round| _ = turn(&mut review, || game.write("A.txt", round.to_string())));
    assert_eq!(ids(&mut review), [3, 4, 5]);
    assert!(!game.stored("2.pack").exists());
    review.store.bounds.history_bytes = 1000;
    let set = turn(&mut review, || game.write("A.txt", "x".repeat(5000)));
    assert_eq!(ids(&mut review), [6]);
    review.undo(set.number, None).unwrap();
}

#[test]
fn old_copies_go_and_their_ids_are_not_reused() {
    let game = Game::new();
    let mut running = game.review();
    turn(&mut running, || game.write("A.txt", "secret"));
    drop(game.review());
    let open = running.begin_turn("").unwrap();
    make_old(&game.stored(""));

    let other = Project::open(&game.outside("Other"), Some(&game.scratch.path().join("cache"))).unwrap();
    Review::open(&other, Arc::default()).unwrap().first_pass().unwrap();
    assert_eq!(ids(&mut running), [0; 0]);
    assert!(!game.stored("1.pack").exists() && !game.stored("baseline-1/a.pack").exists());

    game.remove("A.txt");
    let set = running.end_turn(open).unwrap();
    assert_eq!(set.number, 2);
    running.undo(set.number, None).unwrap();
    assert_eq!(game.read("A.txt"), "secret");
}

#[test]
fn the_baseline_does_not_grow_with_the_number_of_turns() {
    let game = Game::new();
    let mut review = game.review();
    review.store.bounds.waste_bytes = 3000;
    (10..50).for_each(|round| _ = turn(&mut review, || game.write("A.txt", round.to_string().repeat(500))));
    let files = fs::read_dir(game.stored("baseline-0")).unwrap();
    let bytes: u64 = files.map(|file| fs::metadata(file.unwrap().path()).unwrap().len()).sum();
    assert!(bytes < 6000, "{bytes}");
}

#[test]
fn files_past_the_baselines_limit_are_listed_and_not_read_again() {
    let game = Game::new();
    game.write("A.txt", "a".repeat(200));
    game.settle();
    let mut review = game.open();
    review.store.bounds.pack_bytes = 100;
    turn(&mut review, || {});
    assert_eq!(walk::READS.get(), 1);
    let set = turn(&mut review, || game.write("A.txt", "b"));
    assert_refused(&game, &mut review, set.number, None, "No copy of A.txt was kept.");
}

#[test]
fn two_editors_share_the_history_and_never_an_id() {
    let game = Game::new();
    let work = |name: &str| {
        let mut review = game.review();
        review.store.bounds.waste_bytes = 0;
        (0..15).map(|round| turn(&mut review, || game.write(name, round.to_string()))).collect::<Vec<_>>()
    };
    let mut sets = std::thread::scope(|scope| {
        [scope.spawn(|| work("A.txt")), scope.spawn(|| work("B.txt"))].map(|editor| editor.join().unwrap()).concat()
    });
    sets.sort_by_key(|set| set.number);
    assert_eq!(game.open().history().unwrap(), sets);
    assert!(sets.iter().flat_map(|set| &set.files).all(|file| file.undoability == Undoable::Yes));
}

#[test]
fn a_prompt_does_not_wait_for_another_editor_and_a_stop_ends_any_wait() {
    let game = Game::new();
    let (other, mut review) = (game.review(), game.review());
    let _locked = other.store.lock(&other.tree).unwrap();
    review.begin_turn("").unwrap();
    let stop = Arc::clone(&review.tree.stop);
    let waiting = std::thread::spawn(move || review.undo(1, None));
    game.settle();
    stop.store(true, std::sync::atomic::Ordering::Relaxed);
    assert!(waiting.join().unwrap().unwrap_err().contains("stopped"));
}
