use crate::script::*;

fn logged_out() -> Bench {
    let mut bench = Bench::launched(config());
    bench.initialize(everything());
    bench.refuse("session/new", -32000, "Authentication required");
    bench
}

#[test]
fn a_login_opens_the_sessions_that_waited_for_it() {
    let mut bench = logged_out();
    assert_eq!((bench.host.agent.state, bench.state(FIRST)), (AgentState::NeedsLogin, SessionState::Offline));
    assert_has(&bench.host.agent.problem, "It needs a login: Studio sign-in.");
    let prompt = bench.prompt(0, "go");
    assert_eq!((bench.failure(prompt).0, &*bench.host.texts[&prompt]), (Status::NeedsLogin, "go"));

    let denied = bench.call(Command::Login { method: "sso".into() });
    bench.refuse("authenticate", -32603, "Denied");
    assert_eq!((bench.failure(denied).0, bench.host.agent.state), (Status::AgentFailed, AgentState::NeedsLogin));

    bench.call(Command::Login { method: "sso".into() });
    assert_eq!(bench.answer("authenticate", json!({})), json!({"methodId": "sso"}));
    bench.answer("session/new", json!({"sessionId": KEY}));
    let agent = &bench.host.agent;
    assert_eq!(
        (agent.state, agent.login, bench.state(FIRST)),
        (AgentState::Ready, LoginState::LoggedIn, SessionState::Idle)
    );
}

#[test]
fn a_login_can_be_needed_in_a_turn_and_a_turn_that_works_ends_the_need() {
    for code in [-32000, 401] {
        let (mut bench, turn) = busy();
        bench.refuse("session/prompt", code, "Expired");
        assert_eq!((bench.failure(turn).0, bench.host.agent.state), (Status::NeedsLogin, AgentState::NeedsLogin));
        bench.prompt(0, "again");
        bench.end_turn();
        assert_eq!(bench.host.agent.state, AgentState::Ready);
    }
}

#[test]
fn a_terminal_method_is_a_command_for_the_host_and_is_never_sent() {
    let mut bench = Bench::new(config(), Ids::default());
    bench.is_prompt = false;
    let Report::Launched(mut launched) = bench.launch_report() else { unreachable!() };
    launched.invocation.env = vec![("A".into(), "old".into()), ("B".into(), "kept".into())];
    bench.report(Report::Launched(launched));
    let methods = json!([
        {"id": "tty", "name": "Terminal", "description": "D", "type": "terminal", "args": ["--login"], "env": {"A": "new"}},
        {"id": "key", "type": "agent"},
        {"id": "retina", "type": "scan"},
    ]);
    bench.answer("initialize", json!({"protocolVersion": 1, "authMethods": methods}));
    let env = vec![("B".into(), "kept".into()), ("A".into(), "new".into())];
    let command = TerminalCommand {
        program: "/opt/agent".into(),
        args: vec!["acp".into(), "--login".into()],
        env,
        cwd: "".into(),
    };
    let terminal =
        LoginMethod { id: "tty".into(), name: "Terminal".into(), description: "D".into(), terminal: Some(command) };
    let key = LoginMethod { id: "key".into(), name: "key".into(), description: "".into(), terminal: None };
    assert_eq!(bench.host.agent.login_methods, [terminal, key]);
    for method in ["tty", "retina", "unheard of"] {
        assert_eq!(bench.attempt(Command::Login { method: method.into() }), Status::BadValue);
    }
}

#[test]
fn a_login_can_be_given_up() {
    let mut bench = logged_out();
    let call = bench.call(Command::Login { method: "sso".into() });
    bench.call(Command::Withdraw { call });
    assert_eq!(bench.take("$/cancel_request")["params"]["requestId"], bench.take("authenticate")["id"]);
    assert_eq!(bench.failure(call).0, Status::Withdrawn);
}

#[test]
fn the_status_names_the_active_account_and_nothing_personal() {
    let mut bench = ready();
    let accounts = json!([{"label": "Home"}, {"label": "Studio", "active": true, "email": "pat@example.com"}]);
    for (state, login) in [
        ("authenticated", LoginState::LoggedIn),
        ("unauthenticated", LoginState::LoggedOut),
        ("not_required", LoginState::NotRequired),
        ("pondering", LoginState::Unknown),
    ] {
        bench.send(json!({"method": "auth/status_update", "params": {"state": state, "accounts": accounts}}));
        assert_eq!((bench.host.agent.login, &*bench.host.agent.account), (login, "Studio"));
    }
    assert!(!format!("{:?}", bench.host.events).contains("pat@"));
    bench.call(Command::Logout);
    bench.answer("logout", json!({}));
    assert_eq!((bench.host.agent.state, &*bench.host.agent.account), (AgentState::NeedsLogin, ""));
}

#[test]
fn asking_for_the_status_finds_a_login_made_elsewhere() {
    let mut bench = logged_out();
    for (state, expected) in [("unauthenticated", AgentState::NeedsLogin), ("authenticated", AgentState::Ready)] {
        bench.call(Command::RequestLoginStatus);
        bench.answer("auth/status", json!({"state": state}));
        assert_eq!((bench.host.agent.state, bench.has_sent("session/new")), (expected, expected == AgentState::Ready));
    }
}

#[test]
fn a_request_in_a_session_that_waits_for_a_login_does_not_outlive_the_agent() {
    let mut bench = ready();
    bench.open(OpenMode::Load, "old");
    bench.refuse("session/load", -32000, "Log in");
    bench.send(permission(0, "old", json!({})));
    bench.call(Command::Restart);
    assert_eq!((bench.reply_to(0), bench.host.permissions.len()), (cancelled(), 0));
}
