//! The agent's life and its sessions.

use crate::script::*;

const CRASH: &str = "Error: The agent ended with exit status 3.";

fn replay(bench: &mut Bench, key: &str) {
    bench.send(update(key, "user_message_chunk", json!({"content": text("Why?")})));
    bench.send(update(key, "agent_message_chunk", json!({"content": text("Because.")})));
}

/// One turn has happened in the first session, and the agent has crashed and been started again.
fn restarted(capabilities: Value) -> Bench {
    let (mut bench, _) = busy();
    bench.say_in("m1", "Hello.");
    bench.end_turn();
    bench.crash();
    let restart = bench.call(Command::Restart);
    assert_eq!((bench.status(restart), bench.state(FIRST)), (None, SessionState::Opening));
    bench.initialize(capabilities);
    assert_eq!(bench.status(restart), Some(Status::Ok));
    bench
}

#[test]
fn initialize_comes_first_and_offers_no_files_or_terminals() {
    let mut bench = Bench::launched(config());
    bench.prompt(0, "early");
    assert_eq!((bench.sent.len(), bench.host.agent.state), (1, AgentState::Starting));
    assert_eq!(bench.sent[0]["id"], 1);
    let info = json!({"name": "lab", "version": "1.2"});
    let sent = bench.answer("initialize", json!({"protocolVersion": 1, "agentInfo": info}));
    assert_eq!((&sent["protocolVersion"], &sent["clientInfo"]["name"]), (&json!(1), &json!("unreal-acp")));
    assert_eq!(sent["clientCapabilities"]["fs"], json!({"readTextFile": false, "writeTextFile": false}));
    assert_eq!(sent["clientCapabilities"]["terminal"], false);
    let agent = &bench.host.agent;
    assert_eq!((agent.state, &*agent.name, &*agent.version, agent.capabilities), (AgentState::Ready, "lab", "1.2", 0));

    assert!(!bench.has_sent("session/prompt"));
    let root = dunce::canonicalize(config().project).unwrap();
    assert_eq!(bench.answer("session/new", json!({"sessionId": KEY})), json!({"cwd": root, "mcpServers": []}));
    assert_eq!(bench.end_turn()["prompt"][0], text("early"));
}

#[test]
fn capabilities_are_objects_or_true() {
    assert_eq!((ready().host.agent.capabilities, &*ready().host.agent.name), (4095, "agent"));
    let some = json!({"loadSession": false, "sessionCapabilities": {"list": {}, "close": null}, "auth": 3});
    assert_eq!(opened(some, json!({})).host.agent.capabilities, Capability::ListSessions as u32);
}

#[test]
fn another_version_is_a_failure_that_names_both() {
    let mut bench = Bench::launched(config());
    bench.answer("initialize", json!({"protocolVersion": 2}));
    assert_eq!(bench.host.agent.problem, "The agent speaks ACP version 2, and this client speaks version 1.");
    assert_eq!((bench.host.agent.state, bench.sent.len()), (AgentState::Failed, 0));
}

#[test]
fn nothing_is_asked_that_the_agent_does_not_offer() {
    let mut bench = opened(json!({}), json!({}));
    for command in [
        Command::OpenSession { mode: OpenMode::Load, key: "old".into() },
        Command::OpenSession { mode: OpenMode::Resume, key: "old".into() },
        Command::ListSessions { cursor: String::new() },
        Command::DeleteSession { key: "old".into() },
        Command::SetTitle { session: 0, title: "a".into() },
        Command::Logout,
        Command::RequestLoginStatus,
    ] {
        assert_eq!(bench.attempt(command), Status::Unsupported);
    }
    assert_eq!(bench.attempt(Command::CloseSession { session: 0 }), Status::Ok);
    assert_eq!((bench.state(FIRST), bench.sent.len()), (SessionState::Closed, 0));
}

#[test]
fn mcp_servers_go_with_each_open_where_the_agent_takes_them() {
    let pairs = vec![("A".to_owned(), "b".to_owned())];
    let http = McpTransport::Http { url: "http://localhost/mcp".into(), headers: pairs.clone() };
    let stdio = McpTransport::Stdio { program: "/bin/tool".into(), args: vec!["-v".into()], env: pairs };
    let mcp_servers =
        [("web", http), ("local", stdio)].map(|(name, transport)| McpServer { name: name.into(), transport });
    let config = Config { mcp_servers: mcp_servers.into(), ..config() };
    let pairs = json!([{"name": "A", "value": "b"}]);
    let web = json!({"type": "http", "name": "web", "url": "http://localhost/mcp", "headers": pairs});
    let local = json!({"name": "local", "command": "/bin/tool", "args": ["-v"], "env": pairs});

    let mut bench = Bench::ready(config.clone());
    bench.open(OpenMode::Resume, "old");
    assert_eq!(bench.take("session/resume")["params"]["mcpServers"], json!([web, local]));
    assert!(matches!(bench.effects.last(), Some(Effect::Probe { .. })));

    let mut bench = Bench::launched(config);
    bench.initialize(json!({}));
    assert_eq!(bench.take("session/new")["params"]["mcpServers"], json!([local]));
    assert_has(&bench.only(RowKind::Notice).text, "none of the tools of web");
}

#[test]
fn sessions_run_side_by_side() {
    let (mut bench, first_turn) = busy();
    let second = bench.open_new("s2");
    let second_turn = bench.prompt(0, "other");
    for (key, words) in [(KEY, "one "), ("s2", "two "), (KEY, "three"), ("nobody", "lost")] {
        bench.send(update(key, "agent_message_chunk", json!({"content": text(words)})));
    }
    bench.sent.swap(0, 1);
    assert_eq!(bench.end_turn()["sessionId"], "s2");
    assert_eq!((bench.status(first_turn), bench.status(second_turn)), (None, Some(Status::Ok)));
    bench.end_turn();
    let rows: Vec<_> = bench.host.rows.iter().map(|shown| (shown.session, shown.row.text.as_str())).collect();
    assert_eq!(rows, [(FIRST, "go"), (second, "other"), (FIRST, "one three"), (second, "two ")]);
}

#[test]
fn session_zero_is_the_one_opened_last_even_when_its_id_is_lower() {
    // The host can make a call before the background thread has named the first session.
    let ids = Ids::default();
    let call = ids.issue();
    let mut bench = Bench::new(config(), ids);
    bench.call_as(call, Command::OpenSession { mode: OpenMode::New, key: String::new() });
    bench.prompt(0, "go");
    assert_eq!(bench.host.events.last().unwrap().session, call);
}

#[test]
fn a_new_session_needs_a_name_of_its_own() {
    for reply in [json!(null), json!({"sessionId": ""}), json!({"sessionId": KEY})] {
        let mut bench = ready();
        let second = bench.open(OpenMode::New, "");
        bench.answer("session/new", reply);
        assert_eq!((bench.failure(second).0, bench.state(second)), (Status::AgentFailed, SessionState::Closed));
    }
}

#[test]
fn a_load_replays_history_without_the_context() {
    let mut bench = ready();
    let session = bench.open(OpenMode::Load, "old");
    let turn = bench.prompt(0, "And now?");
    let for_model = with(text("hidden"), "annotations", json!({"audience": ["assistant"]}));
    let for_both = with(text("Fix "), "annotations", json!({"audience": ["assistant", "user"]}));
    for content in [
        for_model,
        for_both,
        text("it\n\n<unreal_editor_context version=\"1\">\nmap"),
        text(": a\n</unreal_editor_context>"),
    ] {
        bench.send(update("old", "user_message_chunk", json!({"content": content})));
    }
    bench.send(update("old", "agent_message_chunk", json!({"content": text("Fixed.")})));
    assert_eq!(bench.answer("session/load", json!(null))["sessionId"], "old");
    let rows: Vec<_> = bench.host.rows.iter().map(|Shown { row, .. }| (&*row.text, row.is_replay, row.turn)).collect();
    assert_eq!(rows, [("Fix it", true, 0), ("Fixed.", true, 0), ("And now?", false, turn)]);
    assert_eq!(bench.status(session), Some(Status::Ok));
}

#[test]
fn a_replay_that_broke_off_is_removed_when_it_starts_again() {
    let history = |bench: &mut Bench| {
        bench.send(update("old", "user_message_chunk", json!({"content": text("Fix it")})));
        bench.send(update("old", "plan", json!({"entries": [{"content": "Look", "status": "pending"}]})));
        bench.send(update("old", "agent_thought_chunk", json!({"content": text(" ")})));
        bench.send(update("old", "tool_call", json!({"toolCallId": "t", "title": "read", "status": "completed"})));
        bench.send(update("old", "agent_message_chunk", json!({"content": text("Fixed.")})));
    };
    let kinds = |bench: &Bench| bench.host.rows.iter().map(|shown| shown.row.kind).collect::<Vec<_>>();
    let replayed = [RowKind::User, RowKind::Plan, RowKind::Tool, RowKind::Agent];
    let mut bench = Bench::launched(Config { open: OpenMode::Load, session_key: "old".into(), ..config() });
    bench.initialize(json!({"loadSession": true}));
    history(&mut bench);
    bench.call(Command::Stop);
    assert_eq!(kinds(&bench), replayed);
    // The second time round, the rows are those of a whole replay, and they stay.
    for _ in 0..2 {
        bench.sent.clear();
        bench.call(Command::Restart);
        bench.initialize(json!({"loadSession": true}));
        history(&mut bench);
        bench.answer("session/load", json!({}));
        assert_eq!(kinds(&bench), replayed);
    }
}

#[test]
fn a_live_session_is_not_loaded_again_and_a_missing_one_is_an_error() {
    let mut bench = ready();
    for key in [KEY, ""] {
        assert_eq!(bench.attempt(Command::OpenSession { mode: OpenMode::Load, key: key.into() }), Status::BadValue);
    }
    let session = bench.open(OpenMode::Load, "gone");
    bench.refuse("session/load", -32002, "Not found");
    assert_eq!(
        bench.failure(session),
        (Status::AgentFailed, "The agent refused session/load: Not found (error -32002)")
    );
    assert!(bench.sent.is_empty());
}

#[test]
fn sessions_are_listed_by_page_with_the_cursor_untouched() {
    let mut bench = ready();
    bench.call(Command::ListSessions { cursor: String::new() });
    let title = "Doors <unreal_editor_context version=\"1\"> map: Ma…";
    let sessions = json!([{"sessionId": "a", "title": title, "updatedAt": "2030-01-31T12:00:00Z"}, {"title": "no id"}]);
    let sent = bench.answer("session/list", json!({"sessions": sessions, "nextCursor": " p/2= "}));
    assert!(sent["cwd"].is_string() && sent.get("cursor").is_none());
    let stored = StoredSession { key: "a".into(), title: "Doors".into(), updated_at: "2030-01-31T12:00:00Z".into() };
    assert_eq!(*last!(bench, SessionPage), SessionPage { sessions: vec![stored], next_cursor: " p/2= ".into() });

    bench.call(Command::ListSessions { cursor: " p/2= ".into() });
    assert_eq!(bench.answer("session/list", json!({"sessions": [], "nextCursor": null}))["cursor"], " p/2= ");
    assert_eq!(*last!(bench, SessionPage), SessionPage::default());
}

#[test]
fn the_title_is_the_one_that_the_agent_gives() {
    let mut bench = ready();
    for (reply, shown) in [(json!({}), "mine"), (json!({"title": "Mine"}), "Mine")] {
        bench.call(Command::SetTitle { session: 0, title: "mine".into() });
        assert_eq!(bench.answer("session/set_title", reply), json!({"sessionId": KEY, "title": "mine"}));
        assert_eq!(bench.host.sessions[&FIRST].title, shown);
    }
    for (fields, shown) in
        [(json!({"updatedAt": "now"}), "Mine"), (json!({"title": "B"}), "B"), (json!({"title": null}), "")]
    {
        bench.update("session_info_update", fields);
        assert_eq!(bench.host.sessions[&FIRST].title, shown);
    }
}

#[test]
fn closing_or_deleting_a_session_cancels_and_settles_all_of_it() {
    let close = (Command::CloseSession { session: FIRST }, "session/close");
    for (command, method) in [close, (Command::DeleteSession { key: KEY.into() }, "session/delete")] {
        let (mut bench, turn) = busy();
        let (queued, child) = (bench.prompt(0, "next"), bench.delegate(KEY, "child"));
        bench.ask(0, "t", json!({}));
        let call = bench.call(command);
        assert_eq!(bench.answer(method, json!({})), json!({"sessionId": KEY}));
        assert!(bench.has_sent("session/cancel"), "{method}");
        assert_eq!((bench.status(call), bench.reply_to(0)), (Some(Status::Ok), cancelled()));
        assert_eq!((bench.host.turn_ends[&turn].reason, &*bench.host.texts[&queued]), (StopReason::Cancelled, "next"));
        assert_eq!([bench.state(FIRST), bench.state(child)], [SessionState::Closed; 2]);
        assert_eq!(bench.attempt(Command::Cancel { session: FIRST }), Status::StaleId);
    }
}

#[test]
fn an_open_can_be_withdrawn_before_and_after_it_is_sent() {
    let mut bench = Bench::launched(config());
    let unsent = bench.open(OpenMode::Load, "a");
    assert_eq!(bench.attempt(Command::Withdraw { call: unsent }), Status::Ok);
    bench.initialize(everything());
    assert!(!bench.has_sent("session/load"));
    let sent = bench.open(OpenMode::Load, "b");
    assert_eq!(bench.attempt(Command::Withdraw { call: sent }), Status::Ok);
    assert_eq!(bench.take("$/cancel_request")["params"]["requestId"], bench.take("session/load")["id"]);
    for session in [unsent, sent] {
        assert_eq!((bench.failure(session).0, bench.state(session)), (Status::Withdrawn, SessionState::Closed));
    }
}

#[test]
fn the_last_session_is_the_last_that_was_used() {
    let mut bench = ready();
    bench.open_new("s2");
    assert_eq!(bench.last_session, None);
    bench.prompt(FIRST, "go");
    assert_eq!(bench.last_session.as_deref(), Some(KEY));
}

#[test]
fn the_last_session_is_loaded_or_resumed_or_replaced_with_a_notice() {
    let resumes = json!({"sessionCapabilities": {"resume": {}}});
    for (last, capabilities, method, notice) in [
        (Some("old"), everything(), "session/load", None),
        (Some("old"), resumes, "session/resume", Some("cannot show its history")),
        (Some("old"), json!({}), "session/new", Some("cannot reload sessions")),
        (None, everything(), "session/new", Some("no earlier session")),
    ] {
        let mut bench = Bench::new(Config { open: OpenMode::Last, ..config() }, Ids::default());
        bench.last_session = last.map(str::to_owned);
        bench.deliver();
        bench.initialize(capabilities);
        bench.answer(method, json!({"sessionId": "new"}));
        let key = if method == "session/new" { "new" } else { "old" };
        assert_eq!((bench.state(FIRST), &*bench.host.sessions[&FIRST].key), (SessionState::Idle, key));
        assert_eq!(bench.rows(RowKind::Notice).len(), notice.iter().len());
        notice.inspect(|notice| assert_has(&bench.only(RowKind::Notice).text, notice));
    }
}

#[test]
fn a_crash_keeps_the_text_and_settles_everything() {
    let (mut bench, turn) = busy();
    let (queued, list) = (bench.prompt(0, "next"), bench.call(Command::ListSessions { cursor: String::new() }));
    bench.ask(0, "t", json!({"title": "make"}));
    bench.elicit(1, json!({}));
    bench.say("Half a sent");
    bench.diagnostics.push(b"\x1b[31mout of memory\x1b[0m\n");
    bench.crash();
    let cause = "The agent ended with exit status 3.";
    assert_eq!(bench.host.agent.problem, format!("{cause}\nIts last output was:\nout of memory"));
    assert_eq!(bench.transcript(), ["User: go", "Tool: make", "Agent: Half a sent", &format!("Error: {cause}")]);
    assert_eq!([turn, queued, list].map(|call| bench.failure(call)), [(Status::AgentFailed, cause); 3]);
    assert_eq!([turn, queued].map(|call| &bench.host.texts[&call]), ["go", "next"]);
    assert!(bench.host.permissions.is_empty() && bench.host.elicitations.is_empty());
    assert_eq!((bench.state(FIRST), bench.only(RowKind::Tool).progress), (SessionState::Offline, Progress::Cancelled));
}

#[test]
fn a_restart_resumes_or_loads_without_repeating_rows() {
    for (capabilities, method) in [(everything(), "session/resume"), (json!({"loadSession": true}), "session/load")] {
        let mut bench = restarted(capabilities);
        let is_load = method == "session/load";
        is_load.then(|| replay(&mut bench, KEY));
        assert_eq!(bench.answer(method, json!({}))["sessionId"], KEY);
        // Gemini has been seen to replay after its answer.
        is_load.then(|| replay(&mut bench, KEY));
        bench.prompt(FIRST, "again");
        bench.say("Sure.");
        bench.end_turn();
        assert_eq!(bench.transcript(), ["User: go", "Agent: Hello.", CRASH, "User: again", "Agent: Sure."]);
    }
}

#[test]
fn a_session_that_cannot_come_back_goes_on_as_a_new_one() {
    for capabilities in [everything(), json!({})] {
        let mut bench = restarted(capabilities);
        if bench.has_sent("session/resume") {
            bench.refuse("session/resume", -32603, "Lost");
        }
        bench.answer("session/new", json!({"sessionId": "s2"}));
        assert_has(&bench.only(RowKind::Notice).text, "does not know what was said before");
        assert_eq!((bench.state(FIRST), &*bench.host.sessions[&FIRST].key), (SessionState::Idle, "s2"));
    }
}

#[test]
fn a_new_process_may_use_the_message_ids_of_the_old_one() {
    let mut bench = restarted(everything());
    bench.answer("session/resume", json!({}));
    bench.prompt(0, "again");
    bench.say_in("m1", "Sure.");
    bench.end_turn();
    assert_eq!(bench.transcript(), ["User: go", "Agent: Hello.", CRASH, "User: again", "Agent: Sure."]);
}

#[test]
fn a_stop_is_done_when_the_process_is_gone_and_a_restart_waits_for_that() {
    let (mut bench, turn) = busy();
    bench.is_prompt = false;
    let stop = bench.call(Command::Stop);
    bench.say("discarded");
    assert_eq!((bench.status(stop), bench.host.agent.state), (None, AgentState::Stopping));
    assert_eq!((bench.transcript().len(), bench.host.turn_ends[&turn].reason), (1, StopReason::Cancelled));
    bench.call(Command::Restart);
    bench.effects.clear();
    bench.report(Report::Stopped);
    assert!(bench.status(stop) == Some(Status::Ok) && matches!(bench.effects[..], [Effect::Launch]));
}

#[test]
fn a_deferred_or_failed_start_is_made_by_restart() {
    let mut bench = Bench::launched(Config { flags: Flag::DeferStart as u32, ..config() });
    let prompt = bench.prompt(0, "go");
    assert_eq!((bench.host.agent.state, bench.failure(prompt).0), (AgentState::Stopped, Status::NotReady));
    bench.is_prompt = false;
    let restart = bench.call(Command::Restart);
    bench.report(Report::LaunchFailed("Not installed.".into()));
    assert_eq!(bench.failure(restart), (Status::AgentFailed, "Not installed."));
    bench.is_prompt = true;
    bench.call(Command::Restart);
    bench.initialize(everything());
    bench.answer("session/new", json!({"sessionId": KEY}));
    assert_eq!(bench.state(FIRST), SessionState::Idle);
}

#[test]
fn the_session_to_open_can_be_chosen_while_the_agent_is_stopped() {
    let mut bench = Bench::launched(Config { flags: Flag::DeferStart as u32, ..config() });
    bench.call(Command::CloseSession { session: 0 });
    let chosen = bench.call(Command::OpenSession { mode: OpenMode::Load, key: "earlier".into() });
    assert_eq!((bench.status(chosen), bench.state(chosen)), (Some(Status::Ok), SessionState::Offline));
    assert_eq!(bench.host.agent.state, AgentState::Stopped);
    bench.call(Command::Restart);
    bench.initialize(everything());
    assert_eq!(bench.answer("session/load", json!({}))["sessionId"], "earlier");
    assert_eq!((bench.state(FIRST), bench.state(chosen)), (SessionState::Closed, SessionState::Idle));
}

#[test]
fn a_restart_does_not_wait_for_good_for_the_old_process() {
    let mut bench = ready();
    bench.is_prompt = false;
    let restart = bench.call(Command::Restart);
    bench.wait(121_000);
    assert_eq!(bench.status(restart), None);
    bench.wait(2_000);
    assert_eq!((bench.status(restart), bench.host.agent.state), (Some(Status::TimedOut), AgentState::Failed));
}
