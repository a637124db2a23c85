use crate::script::*;

#[test]
fn a_cancel_settles_what_waits_and_keeps_the_session() {
    let (mut bench, turn) = busy();
    let queued = bench.prompt(0, "next");
    bench.announce("done", json!({"status": "completed"}));
    bench.ask(0, "asked", json!({}));
    bench.elicit(1, json!({"sessionId": KEY}));
    assert_eq!(bench.attempt(Command::Cancel { session: 0 }), Status::Ok);
    assert_eq!(
        bench.take("session/cancel"),
        json!({"jsonrpc": "2.0", "method": "session/cancel", "params": {"sessionId": KEY}})
    );
    assert_eq!([bench.reply_to(0), bench.reply_to(1)], [cancelled(), json!({"action": "cancel"})]);
    assert_eq!((bench.state(FIRST), &*bench.host.texts[&queued]), (SessionState::Cancelling, "next"));
    let progress = |bench: &Bench| bench.rows(RowKind::Tool).iter().map(|row| row.progress).collect::<Vec<_>>();
    assert_eq!(progress(&bench), [Progress::Completed, Progress::Cancelled]);

    bench.patch("asked", json!({"status": "in_progress"}));
    assert_eq!(progress(&bench)[1], Progress::Cancelled);
    bench.patch("asked", json!({"status": "failed"}));
    assert_eq!(progress(&bench)[1], Progress::Failed);

    let after = bench.prompt(0, "after");
    bench.end_turn();
    assert_eq!((bench.status(turn), bench.host.running_turns[&FIRST]), (Some(Status::Ok), after));
}

#[test]
fn a_cancelled_turn_is_cancelled_whatever_the_agent_answers() {
    for (field, answer) in [("result", json!({"stopReason": "end_turn"})), ("error", json!({"code": -32603}))] {
        let (mut bench, turn) = busy();
        bench.call(Command::Cancel { session: 0 });
        let id = bench.take("session/prompt")["id"].take();
        bench.send(json!({"id": id, field: answer}));
        bench.wait(60_000);
        assert_eq!((bench.host.turn_ends[&turn].reason, bench.status(turn)), (StopReason::Cancelled, Some(Status::Ok)));
        assert_eq!(bench.transcript(), ["User: go"]);
    }
}

#[test]
fn what_is_asked_after_the_cancel_is_not_shown() {
    let (mut bench, _) = busy();
    bench.call(Command::Cancel { session: 0 });
    assert_eq!([bench.ask(0, "t", json!({})), bench.elicit(1, json!({"sessionId": KEY}))], [0, 0]);
    assert_eq!([bench.reply_to(0), bench.reply_to(1)], [cancelled(), json!({"action": "cancel"})]);
}

#[test]
fn a_cancel_touches_only_its_session_and_sends_nothing_when_idle() {
    let (mut bench, _) = busy();
    bench.ask(0, "t", json!({}));
    let other = bench.open_new("s2");
    assert_eq!(bench.attempt(Command::Cancel { session: other }), Status::Ok);
    assert!(!bench.has_sent("session/cancel"));
    bench.prompt(other, "go");
    bench.call(Command::Cancel { session: other });
    assert_eq!((bench.reply_to(0), bench.state(FIRST)), (Value::Null, SessionState::Busy));
}

#[test]
fn a_prompt_that_is_cancelled_before_it_is_sent_never_goes() {
    let mut bench = ready();
    bench.is_prompt = false;
    let turn = bench.prompt(0, "go");
    bench.call(Command::Cancel { session: 0 });
    bench.report(Report::TurnNoted(turn));
    assert_eq!((bench.sent.len(), &*bench.host.texts[&turn], bench.state(FIRST)), (0, "go", SessionState::Idle));
}

#[test]
fn a_restart_gets_a_stuck_session_back() {
    let (mut bench, turn) = busy();
    bench.call(Command::Cancel { session: 0 });
    bench.wait(10_000);
    bench.call(Command::Restart);
    bench.initialize(everything());
    bench.answer("session/resume", json!({}));
    assert_eq!((bench.host.turn_ends[&turn].reason, bench.state(FIRST)), (StopReason::Cancelled, SessionState::Idle));
}

#[test]
fn a_cancel_reaches_the_sub_agents_below() {
    for cancels_child in [false, true] {
        let (mut bench, _) = busy();
        let child = bench.delegate(KEY, "child");
        bench.delegate("child", "grandchild");
        bench.send(permission(0, "grandchild", json!({"toolCallId": "t"})));
        bench.send(update("grandchild", "tool_call", json!({"toolCallId": "u", "status": "in_progress"})));
        bench.call(Command::Cancel { session: if cancels_child { child } else { FIRST } });
        assert_eq!(bench.take("session/cancel")["params"]["sessionId"], if cancels_child { "child" } else { KEY });
        assert_eq!((bench.reply_to(0), bench.rows(RowKind::Tool)[3].progress), (cancelled(), Progress::Cancelled));
    }
}

#[test]
fn a_sub_agent_is_cancelled_alone_only_if_it_offers_that() {
    let (mut bench, _) = busy();
    let session = bench.delegate(KEY, "child");
    bench.update("subagent_update", json!({"sessionId": "child", "capabilities": {}}));
    assert_eq!(bench.attempt(Command::Cancel { session }), Status::Unsupported);
}

#[test]
fn the_agent_can_take_back_a_request() {
    let (mut bench, _) = busy();
    let permission = bench.ask(7, "t", json!({}));
    bench.ask("7", "u", json!({}));
    bench.elicit("form", json!({}));
    for request in [json!(7), json!("form"), json!(7), json!(8)] {
        bench.send(json!({"method": "$/cancel_request", "params": {"requestId": request}}));
    }
    assert_eq!([bench.reply_to(7), bench.reply_to("form")], [-32800; 2]);
    assert_eq!([bench.reply_to("7"), bench.reply_to(8)], [Value::Null, Value::Null]);
    assert_eq!((bench.host.permissions.len(), bench.host.elicitations.len()), (1, 0));
    assert_eq!(bench.attempt(Command::RespondPermission { permission, option: Some(0) }), Status::StaleId);
}

#[test]
fn a_sub_agents_question_outlives_its_parents_turn_until_either_is_cancelled() {
    for by_the_user in [false, true] {
        let (mut bench, _) = busy();
        bench.delegate(KEY, "child");
        bench.send(permission(0, "child", json!({"toolCallId": "t"})));
        bench.end_turn();
        assert_eq!(bench.host.permissions.len(), 1);
        if by_the_user {
            bench.call(Command::Cancel { session: FIRST });
            assert_eq!(bench.take("session/cancel")["params"]["sessionId"], KEY);
        } else {
            bench.update(
                "subagent_update",
                json!({"sessionId": "child", "state": {"state": "idle", "stopReason": "cancelled"}}),
            );
        }
        assert_eq!(bench.reply_to(0), cancelled());
    }
}

#[test]
fn a_replayed_sub_agent_is_known_but_not_running() {
    let (mut bench, _) = busy();
    bench.end_turn();
    bench.crash();
    bench.call(Command::Restart);
    bench.initialize(json!({"loadSession": true, "sessionCapabilities": {"delete": {}}}));
    let child = bench.delegate(KEY, "child");
    bench.answer("session/load", json!({}));
    assert_eq!((bench.state(child), bench.host.sessions[&child].parent), (SessionState::Idle, FIRST));
    assert_eq!(bench.attempt(Command::Cancel { session: child }), Status::Unsupported);
    assert_eq!(bench.attempt(Command::DeleteSession { key: "child".into() }), Status::Unsupported);
}
