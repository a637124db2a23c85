//! Streamed text: where each chunk goes.

use crate::script::*;

#[test]
fn chunks_become_rows_in_the_order_of_the_turn() {
    let (mut bench, turn) = busy();
    bench.update("user_message_chunk", json!({"content": text("go")}));
    bench.update("agent_thought_chunk", json!({"messageId": "m", "content": text("Hm.")}));
    ["", "**Read", "ing**"].iter().for_each(|words| bench.say_in("m", words));
    bench.announce("t", json!({"title": "read"}));
    bench.say_in("m", "Found");
    bench.patch("t", json!({"status": "completed"}));
    bench.say_in("m", " it.");
    bench.say_in("n", "Next.");
    bench.end_turn();
    let rows = ["User: go", "Thought: Hm.", "Agent: **Reading**", "Tool: read", "Agent: Found it.", "Agent: Next."];
    assert_eq!(bench.transcript(), rows);
    assert!(bench.host.rows.iter().all(|shown| shown.row.turn == turn));
    let [block] = &bench.host.rows[2].blocks[..] else { panic!() };
    assert_eq!((&*block.text, block.spans[0].style), ("Reading", Style::Bold as u32));
}

#[test]
fn blank_text_makes_no_row() {
    let (mut bench, _) = busy();
    bench.update("agent_thought_chunk", json!({"content": text("")}));
    bench.say("\n\n");
    bench.announce("t", json!({"title": "read"}));
    bench.end_turn();
    assert_eq!(bench.transcript(), ["User: go", "Tool: read"]);
}

#[test]
fn late_text_finds_its_message_even_in_the_next_turn() {
    let (mut bench, _) = busy();
    bench.say_in("m1", "Almost");
    bench.end_turn();
    bench.say_in("m1", " done");
    bench.prompt(0, "next");
    bench.say_in("m2", "New");
    bench.say_in("m1", " now");
    bench.say_in("m2", " answer");
    bench.end_turn();
    bench.wait(250);
    assert_eq!(bench.transcript(), ["User: go", "Agent: Almost done now", "User: next", "Agent: New answer"]);
}

#[test]
fn late_text_for_a_blank_message_is_a_new_row_in_the_order_of_arrival() {
    let (mut bench, _) = busy();
    bench.say_in("m", "\n");
    bench.end_turn();
    bench.update("user_message_chunk", json!({"content": text("First")}));
    bench.say_in("m", "Second");
    bench.wait(1_000);
    assert_eq!(bench.transcript(), ["User: go", "User: First", "Agent: Second"]);
}

#[test]
fn late_text_reads_the_same_whether_or_not_the_host_is_behind() {
    let [eager, behind] = [true, false].map(|host_has_room| {
        let (mut bench, _) = busy();
        bench.say_in("m", "One ");
        bench.say_in("n", "Two ");
        bench.end_turn();
        bench.host_has_room = host_has_room;
        for (message, words) in [("m", "API_KEY=sk-"), ("n", "more"), ("m", "Zq81xKp0aL93 ")] {
            bench.say_in(message, words);
        }
        bench.call(Command::CloseSession { session: 0 });
        bench.transcript()
    });
    assert!(eager == behind && !eager.concat().contains("Zq81"), "{eager:?} {behind:?}");
}

#[test]
fn late_text_is_not_lost_when_the_session_closes() {
    let (mut bench, _) = busy();
    bench.say_in("m", "It is ");
    bench.end_turn();
    bench.say_in("m", "sk-a");
    bench.call(Command::CloseSession { session: 0 });
    assert_eq!(bench.texts(RowKind::Agent), ["It is sk-a"]);
}

#[test]
fn text_between_turns_belongs_to_none() {
    let mut bench = ready();
    bench.say("Update to sk-a");
    bench.wait(250);
    assert_eq!((&*bench.only(RowKind::Agent).text, bench.only(RowKind::Agent).turn), ("Update to sk-a", 0));
    bench.prompt(0, "go");
    bench.say("Answer. ");
    assert_eq!(bench.rows(RowKind::Agent).len(), 2);
}

#[test]
fn updates_that_come_before_their_session_is_named_are_kept_for_it() {
    let mut bench = Bench::launched(config());
    bench.initialize(everything());
    let second = bench.open(OpenMode::New, "");
    for key in ["s2", KEY, "nobody"] {
        bench.send(update(key, "agent_message_chunk", json!({"content": text(&format!("For {key} "))})));
    }
    bench.update("available_commands_update", json!({"availableCommands": [{"name": "review"}]}));
    bench.answer("session/new", json!({"sessionId": KEY}));
    bench.answer("session/new", json!({"sessionId": "s2"}));
    let rows: Vec<_> = bench.host.rows.iter().map(|shown| (shown.session, &*shown.row.text)).collect();
    assert_eq!((rows, &*last!(bench, Commands)[0].name), (vec![(FIRST, "For s1 "), (second, "For s2 ")], "review"));
}

#[test]
fn every_kind_of_content_shows_as_something() {
    let (mut bench, _) = busy();
    for content in [
        json!({"text": "untyped"}),
        json!({"type": "image", "mimeType": "image/png", "data": "AAEC/w=="}),
        json!({"type": "image", "data": "!"}),
        json!({"type": "audio", "data": "AAAA"}),
        json!({"type": "resource_link", "uri": "file:///a", "name": "a"}),
        json!({"type": "resource", "resource": {"uri": "file:///b", "text": "inside"}}),
        json!({"type": "resource", "resource": {"uri": "file:///c", "blob": "AAAA"}}),
        json!({"type": "hologram", "text": "unknown"}),
        json!({"type": "text", "text": "end", "annotations": {"audience": ["assistant"]}}),
    ] {
        bench.update("agent_message_chunk", json!({"content": content}));
    }
    bench.end_turn();
    let shown = "untyped\n[an image that could not be decoded]\n\n[audio, which cannot be played here]\n\nfile:///a\n\
                 inside\nfile:///c\nend";
    assert_eq!(bench.texts(RowKind::Agent), [shown]);
    assert_eq!(bench.host.rows[1].images, [Image { mime_type: "image/png".into(), bytes: vec![0, 1, 2, 255] }]);
}
