//! What a card shows must be what will run, and each request gets one answer.

use crate::script::*;

fn command(command: &str) -> Value {
    json!({"kind": "execute", "rawInput": {"command": command}})
}

fn edit(path: &str, line: &str) -> Value {
    json!({"kind": "edit", "rawInput": {"filepath": path, "diff": format!("@@ -1 +1 @@\n-old\n+{line}\n")}})
}

fn added(row: &Row) -> Vec<&str> {
    let lines = row.diffs.iter().flat_map(|diff| &diff.hunks).flat_map(|hunk| &hunk.lines);
    lines.filter(|line| line.kind == LineKind::Added).map(|line| line.text.as_str()).collect()
}

#[test]
fn every_option_is_offered_in_order_with_its_kind() {
    let (mut bench, _) = busy();
    let kinds = ["allow_always", "allow_once", "reject_always", "reject_once", "ponder"];
    let ids = ["always", "Allow-Once", "reject-always", "deny", "second choice"];
    let mut request = permission(0, KEY, json!({}));
    let options = kinds.map(|kind| json!({"optionId": "allow", "name": "N", "kind": kind})).into_iter();
    request["params"]["options"] =
        options.chain(ids.map(|id| json!({"id": id}))).chain([json!({"name": "no id"})]).collect();
    bench.send(request);
    let (id, card) = bench.host.permissions.first_key_value().unwrap();
    use OptionKind::*;
    let kinds: Vec<_> = card.options.iter().map(|option| option.kind).collect();
    assert_eq!(kinds, [AllowAlways, AllowOnce, RejectAlways, RejectOnce, Other].repeat(2));
    assert_eq!([&card.options[0].name, &card.options[9].name, &card.tool.title], ["N", "second choice", "Tool call"]);

    let permission = *id;
    assert_eq!(bench.attempt(Command::RespondPermission { permission, option: Some(10) }), Status::BadValue);
    bench.choose(permission, 9);
    assert_eq!(bench.attempt(Command::RespondPermission { permission, option: Some(0) }), Status::StaleId);
    assert_eq!(bench.reply_to(0), selected("second choice"));
}

#[test]
fn parallel_requests_are_answered_in_any_order_and_recorded() {
    let (mut bench, _) = busy();
    let ids = [json!(0), json!("uuid"), json!(2)];
    let [a, b, c] = ids.clone().map(|id| bench.ask(id.clone(), "same", with(command("ls"), "title", id.to_string())));
    bench.effects.clear();
    bench.choose(c, 1);
    bench.call(Command::RespondPermission { permission: a, option: None });
    bench.choose(b, 0);
    assert_eq!(ids.map(|id| bench.reply_to(id)), [cancelled(), selected("yes"), selected("no")]);
    let decisions = bench.effects.iter().map(|effect| match effect {
        Effect::Ledger(LedgerJob::Decide { status, summary }) => format!("{status} {summary}"),
        other => panic!("{other:?}"),
    });
    assert_eq!(decisions.collect::<Vec<_>>(), ["rejected 2: ls", "cancelled 0: ls", "allowed once \"uuid\": ls"]);
}

#[test]
fn a_request_that_cannot_be_shown_is_cancelled_with_a_notice() {
    let mut without_options = permission(0, KEY, json!({}));
    without_options["params"]["options"] = json!([]);
    for request in [without_options, permission(0, "nobody", json!({}))] {
        let (mut bench, _) = busy();
        bench.send(request);
        assert_eq!((bench.reply_to(0), bench.only(RowKind::Notice).is_warning), (cancelled(), true));
    }
}

#[test]
fn a_bare_request_shows_arguments_that_come_before_or_after_it() {
    let (mut bench, _) = busy();
    let bare = json!({"title": "read", "status": "pending", "rawInput": {}});
    let arguments = json!({"status": "in_progress", "rawInput": {"filePath": ".env"}});
    bench.announce("before", arguments.clone());
    let before = bench.ask(0, "before", bare.clone());
    let after = bench.ask(1, "after", bare);
    bench.patch("after", arguments);
    assert_eq!([before, after].map(|id| &bench.card(id).text), ["filePath: .env"; 2]);
    assert_eq!(
        [before, after].map(|id| bench.host.permissions[&id].row_id),
        [1, 2].map(|index| bench.host.rows[index].id)
    );
}

#[test]
fn a_request_adds_to_its_calls_arguments() {
    let (mut bench, _) = busy();
    bench.announce("t", json!({"title": "read", "rawInput": {"filePath": "../a", "limit": 3}}));
    let outside = bench.ask(0, "t", json!({"title": "/", "rawInput": {"filepath": "/a", "parentDir": "/"}}));
    assert_eq!(bench.card(outside).text, "limit: 3\nfilepath: /a\nparentDir: /");
    bench.choose(outside, 0);
    let read = bench.ask(1, "t", json!({"title": "read"}));
    assert_has(&bench.card(read).text, "filepath: /a");
    assert_eq!(bench.rows(RowKind::Tool).len(), 1);
}

#[test]
fn a_request_finds_a_call_that_has_outlived_its_turn() {
    let (mut bench, _) = busy();
    bench.announce("t", with(command("make"), "status", "in_progress"));
    bench.end_turn();
    bench.prompt(0, "next");
    let permission = bench.ask(0, "t", json!({}));
    assert_eq!(bench.card(permission).text, "$ make");
}

#[test]
fn parallel_requests_under_one_call_id_each_show_their_own_command() {
    let (mut bench, _) = busy();
    let carried = [(0, "rm a"), (1, "ls")].map(|(request, words)| bench.ask(request, "t", command(words)));
    let announced = [(2, "rm a"), (3, "ls")].map(|(request, words)| {
        bench.announce("u", command(words));
        bench.ask(request, "u", json!({}))
    });
    assert_eq!([carried, announced].map(|ids| ids.map(|id| &*bench.card(id).text)), [["$ rm a", "$ ls"]; 2]);
}

#[test]
fn a_later_request_under_the_same_call_id_shows_nothing_of_the_earlier_one() {
    for status in ["in_progress", "completed"] {
        let (mut bench, _) = busy();
        let write = json!({"rawInput": {"filepath": "a", "content": "third"}});
        let cards = [edit("a", "first"), edit("a", "second"), write].map(|fields| {
            let permission = bench.ask(0, "t", fields);
            let card = bench.card(permission).clone();
            bench.choose(permission, 0);
            bench.patch("t", json!({"status": status, "content": output("Applied")}));
            card
        });
        assert_eq!((added(&cards[1]), &*cards[1].text), (vec!["second"], "filepath: a"), "{status}");
        assert_eq!((added(&cards[2]), &*cards[2].text), (vec![], "filepath: a\ncontent: third"), "{status}");
    }
}

#[test]
fn an_announcement_that_follows_its_request_is_the_same_call() {
    let (mut bench, _) = busy();
    let permission = bench.ask(0, "t", command("ls"));
    bench.announce("t", json!({"title": "List", "rawInput": {"command": "ls", "timeout": 5}}));
    assert_eq!((&*bench.card(permission).text, &*bench.only(RowKind::Tool).title), ("$ ls\ntimeout: 5", "List"));
}

#[test]
fn all_of_a_cut_card_can_be_read() {
    let script = format!("{}rm hidden\n{}", "echo a\n".repeat(5_000), "echo b\n".repeat(5_000));
    let diff = json!({"content": [{"type": "diff", "path": "a", "newText": script}]});
    for fields in [command(&script), json!({"title": script}), json!({"content": output(&script)}), diff] {
        // The second time it is a retry of a call that has failed.
        let (mut bench, _) = busy();
        for request in 0..2 {
            let permission = bench.ask(request, "t", fields.clone());
            let card = bench.card(permission);
            assert!(card.is_cut && !format!("{card:?}").contains("rm hidden"));
            assert!(bench.text_of(Command::RequestDetail { permission }).contains("rm hidden\n"), "{request}");
            bench.choose(permission, 0);
            assert_eq!(bench.attempt(Command::RequestDetail { permission }), Status::StaleId);
            bench.patch("t", json!({"status": "failed"}));
        }
    }
}

#[test]
fn characters_that_hide_others_are_made_visible() {
    for hider in ['\r', '\x1b', '\x08', '\u{202e}', '\u{2066}', '\u{200b}', '\u{200f}', '\u{2028}', '\u{e0041}'] {
        let (mut bench, _) = busy();
        let words = format!("rm a{hider}ls");
        let content = json!([text(&words), {"type": "diff", "path": words, "newText": words}]);
        let fields =
            json!({"title": words, "rawInput": {"command": words}, "content": content, "locations": [{"path": words}]});
        let permission = bench.ask(0, "t", fields);
        let (card, visible) = (bench.card(permission), format!("rm a{}ls", hider.escape_unicode()));
        assert_eq!((&card.title, &card.text), (&visible, &format!("$ {visible}\n\n{visible}")));
        assert!(card.locations[0].path.ends_with(&visible) && card.diffs[0].path.ends_with(&visible));
        assert_eq!(added(card), [&visible]);
    }
}

#[test]
fn open_requests_are_cancelled_at_the_end_of_the_turn_and_handles_never_repeat() {
    let (mut bench, _) = busy();
    let first = bench.ask(0, "t", command("ls"));
    bench.end_turn();
    assert_eq!((bench.reply_to(0), bench.host.permissions.len()), (cancelled(), 0));
    bench.prompt(0, "next");
    assert_ne!(bench.ask(0, "t", command("ls")), first);
}

#[test]
fn a_refused_call_does_not_look_busy_after_its_turn() {
    let (mut bench, _) = busy();
    let [allowed, rejected, _unanswered] = [0, 1, 2].map(|request| bench.ask(request, &request.to_string(), json!({})));
    bench.choose(allowed, 0);
    bench.choose(rejected, 1);
    bench.end_turn();
    let progress: Vec<_> = bench.rows(RowKind::Tool).iter().map(|row| row.progress).collect();
    assert_eq!(progress, [Progress::Pending, Progress::Cancelled, Progress::Cancelled]);
}

#[test]
fn the_guard_rejects_changes_to_assets_also_when_it_learns_of_them_late() {
    let (mut bench, _) = busy();
    assert_eq!(
        [bench.ask(0, "a", edit("Content/Main.umap", "x")), bench.ask(1, "b", command("rm Content/A.uasset"))],
        [0, 0]
    );
    bench.ask(2, "c", json!({"kind": "edit"}));
    bench.patch("c", json!({"locations": [{"path": "Content/B.uasset"}]}));
    bench.announce("d", with(command("rm Content/A.uasset"), "status", "failed"));
    bench.ask(3, "d", command("rm Content/A.uasset"));
    assert_eq!([0, 1, 2, 3].map(|request| bench.reply_to(request)).to_vec(), vec![selected("no"); 4]);
    assert_has(bench.texts(RowKind::Notice)[0], "Main.umap");
    assert_ne!(bench.ask(4, "e", json!({"kind": "read", "locations": [{"path": "Content/B.uasset"}]})), 0);

    let (mut bench, _) = busy_with(Config { flags: Flag::NoAssetGuard as u32, ..config() });
    assert_ne!(bench.ask(0, "a", edit("Content/Main.umap", "x")), 0);
}

#[test]
fn each_agents_way_of_naming_an_mcp_tool_is_known() {
    let transport = McpTransport::Http { url: "http://localhost/mcp".into(), headers: vec![] };
    let (mut bench, _) =
        busy_with(Config { mcp_servers: vec![McpServer { name: "ue".into(), transport }], ..config() });
    for (tool, fields, is_mcp_tool) in [
        ("opencode", json!({"title": "ue_inspect"}), true),
        ("claude", json!({"name": "mcp__ue__inspect", "title": "ue: inspect"}), true),
        ("mcp_ue_inspect__17_0", json!({"title": "inspect(action: get)"}), true),
        ("shell", json!({"title": "ue"}), false),
    ] {
        let permission = bench.ask(tool, tool, fields);
        assert_eq!(bench.host.permissions[&permission].is_mcp_tool, is_mcp_tool, "{tool}");
    }
}
