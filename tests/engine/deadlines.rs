use std::time::Duration;

use crate::script::*;

/// Waits until a millisecond before the deadline and then for it, and checks that `has_passed` turns true only then.
#[track_caller]
fn assert_deadline(bench: &mut Bench, milliseconds: u64, has_passed: impl Fn(&Bench) -> bool) {
    bench.wait(milliseconds - 1);
    assert!(!has_passed(bench), "too early");
    bench.wait(1);
    assert!(has_passed(bench), "too late");
}

fn has_failed(bench: &Bench) -> bool {
    bench.host.agent.state == AgentState::Failed
}

fn has_notice(bench: &Bench) -> bool {
    !bench.rows(RowKind::Notice).is_empty()
}

const DAY: u64 = 86_400_000;

#[test]
fn the_start_has_two_minutes() {
    let mut bench = Bench::new(config(), Ids::default());
    bench.is_prompt = false;
    let prompt = bench.prompt(0, "hello");
    assert_deadline(&mut bench, 120_000, has_failed);
    assert_eq!(bench.failure(prompt), (Status::TimedOut, "The agent's process did not start within 120 s."));
    assert_eq!(bench.host.texts[&prompt], "hello");
    assert!(matches!(bench.effects.last(), Some(Effect::Stop)));
}

#[test]
fn initialize_has_two_minutes_of_its_own() {
    let mut bench = Bench::new(config(), Ids::default());
    bench.is_prompt = false;
    bench.wait(100_000);
    bench.report(bench.launch_report());
    assert_deadline(&mut bench, 120_000, has_failed);
    assert_eq!(bench.host.agent.problem, "The agent did not answer initialize within 120 s.");
}

#[test]
fn opening_a_session_has_two_minutes_of_its_own() {
    let mut bench = Bench::launched(config());
    bench.wait(100_000);
    bench.initialize(everything());
    assert_deadline(&mut bench, 120_000, |bench| bench.state(FIRST) == SessionState::Closed);
    assert_eq!(bench.texts(RowKind::Error), ["The agent did not answer session/new within 120 s."]);
    assert_eq!(bench.host.agent.state, AgentState::Ready);
}

#[test]
fn a_short_request_has_thirty_seconds_and_the_session_lives() {
    let mut bench = ready();
    let call = bench.call(Command::SetTitle { session: 0, title: "Doors".into() });
    bench.wait(10_000);
    let later = bench.call(Command::ListSessions { cursor: String::new() });
    assert_deadline(&mut bench, 20_000, |bench| bench.status(call).is_some());
    assert_eq!(bench.failure(call), (Status::TimedOut, "The agent did not answer session/set_title within 30 s."));
    assert_eq!((bench.status(later), bench.state(FIRST)), (None, SessionState::Idle));

    let request = bench.take("session/set_title")["id"].take();
    assert_eq!(bench.take("$/cancel_request")["params"], json!({"requestId": request}));
    bench.send(json!({"id": request, "result": {}}));
    assert_eq!(bench.host.sessions[&FIRST].title, "");
}

#[test]
fn a_turn_has_no_deadline_but_each_silence_of_a_minute_gets_one_notice() {
    let (mut bench, turn) = busy();
    bench.wait(59_000);
    bench.say("Still here. ");
    assert_deadline(&mut bench, 60_000, has_notice);
    assert_has(&bench.only(RowKind::Notice).text, "nothing for 60 s");
    bench.wait(DAY);
    assert_eq!((bench.rows(RowKind::Notice).len(), bench.status(turn)), (1, None));
    bench.say("More. ");
    assert_deadline(&mut bench, 60_000, |bench| bench.rows(RowKind::Notice).len() == 2);
}

#[test]
fn waiting_for_the_user_is_not_silence() {
    let (mut bench, _) = busy();
    let permission = bench.ask(0, "t", json!({}));
    bench.wait(DAY);
    assert_eq!(bench.reply_to(0), Value::Null);
    bench.choose(permission, 0);
    assert_deadline(&mut bench, 60_000, has_notice);

    for params in [json!({"sessionId": KEY}), json!({"requestId": 3})] {
        let (mut bench, _) = busy();
        let elicitation = bench.elicit(0, params);
        bench.wait(DAY);
        bench.call(Command::RespondElicitation { elicitation, reply: Reply::Decline, answers: vec![] });
        assert_deadline(&mut bench, 60_000, has_notice);
    }
}

#[test]
fn a_sub_agent_at_work_is_not_silence() {
    let (mut bench, _) = busy();
    bench.delegate(KEY, "child");
    bench.wait(50_000);
    bench.send(update("child", "agent_message_chunk", json!({"content": text("Looking. ")})));
    assert_deadline(&mut bench, 60_000, has_notice);
}

#[test]
fn a_cancel_that_is_ignored_for_ten_seconds_leaves_the_session_stuck() {
    let (mut bench, turn) = busy();
    bench.call(Command::Cancel { session: 0 });
    bench.wait(4_000);
    bench.say("I carry on. ");
    bench.call(Command::Cancel { session: 0 });
    assert_deadline(&mut bench, 6_000, |bench| bench.state(FIRST) == SessionState::Stuck);
    assert_has(&bench.only(RowKind::Notice).text, "Restart");
    bench.end_turn();
    assert_eq!((bench.state(FIRST), bench.host.turn_ends[&turn].reason), (SessionState::Idle, StopReason::Cancelled));
}

#[test]
fn a_login_has_no_deadline() {
    let mut bench = ready();
    let call = bench.call(Command::Login { method: "sso".into() });
    bench.wait(DAY);
    assert_eq!(bench.status(call), None);
}

#[test]
fn a_closed_pipe_is_a_failure_once_the_exit_status_has_had_its_moment() {
    for (report, pipe) in [(Report::OutputClosed, "output"), (Report::InputClosed, "input")] {
        let (mut bench, _) = busy();
        bench.report(report);
        assert_deadline(&mut bench, 500, has_failed);
        assert_eq!(bench.host.agent.problem, format!("The agent closed its {pipe}."));
    }
}

#[test]
fn the_output_of_an_agent_that_has_exited_is_still_read() {
    let (mut bench, _) = busy();
    bench.report(Report::Exited("signal 9".into()));
    bench.wait(5_000);
    bench.say("Last words");
    bench.report(Report::OutputClosed);
    assert_eq!(bench.transcript()[1..], ["Agent: Last words", "Error: The agent ended with signal 9."]);
}

#[test]
fn an_empty_turn_is_pointed_out_unless_its_text_is_just_late() {
    let (mut bench, turn) = busy();
    bench.say(" \n");
    bench.end_turn();
    assert_deadline(&mut bench, 300, |bench| bench.status(turn).is_some());
    assert_has(&bench.only(RowKind::Notice).text, "nothing to show");

    let (mut bench, _) = busy();
    bench.end_turn();
    bench.wait(200);
    bench.say("Late");
    bench.wait(1_000);
    assert_eq!(bench.transcript(), ["User: go", "Agent: Late"]);
}

#[test]
fn a_long_wait_for_the_first_pass_is_explained() {
    let mut bench = ready();
    bench.is_prompt = false;
    let turn = bench.prompt(0, "go");
    assert_deadline(&mut bench, 500, has_notice);
    assert!(!bench.has_sent("session/prompt"));
    bench.report(Report::TurnNoted(turn));
    assert!(bench.has_sent("session/prompt"));
}

#[test]
fn the_host_can_change_each_deadline() {
    let [startup_timeout, request_timeout, silence_notice, cancel_grace] =
        [1500, 20, 30, 40].map(Duration::from_millis);
    let config =
        limited(Limits { startup_timeout, request_timeout, silence_notice, cancel_grace, ..Limits::default() });
    let mut bench = Bench::launched(config.clone());
    assert_deadline(&mut bench, 1500, has_failed);
    assert_has(&bench.host.agent.problem, "within 1.5 s");

    let (mut bench, _) = busy_with(config);
    assert_deadline(&mut bench, 30, has_notice);
    let call = bench.call(Command::Logout);
    assert_deadline(&mut bench, 20, |bench| bench.status(call).is_some());
    bench.call(Command::Cancel { session: 0 });
    assert_deadline(&mut bench, 40, |bench| bench.state(FIRST) == SessionState::Stuck);
}

#[test]
fn an_idle_client_has_nothing_to_wake_up_for() {
    let (mut bench, _) = busy();
    bench.say("Done.");
    bench.end_turn();
    assert_eq!((bench.engine.next_deadline(), bench.engine.unsent_bytes()), (None, 0));
}
