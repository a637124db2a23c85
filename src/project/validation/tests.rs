use super::*;
use crate::model::Counted;
use crate::project::testing::{Fixture, env_of};
use crate::project::{kit, mcp};

fn validate(fixture: &Fixture, env: &[(&str, &str)], change: impl FnOnce(Inputs) -> Vec<Check>) -> Vec<Check> {
    change(Inputs {
        project: &fixture.project,
        agent: Ok("/bin/opencode".into()),
        is_opencode: true,
        is_guard_on: true,
        servers: mcp::discover(&fixture.project, &env_of(env)).server.as_slice(),
        editor: &EditorContext { map: "Main".into(), ..Default::default() },
        model: None,
        takes_http_mcp: true,
        is_kit_on: true,
        env: &env_of(env),
        ledger: &mut Ledger::open(&fixture.project),
        redactor: &Redactor::new([]),
    })
}

fn verdicts(checks: &[Check]) -> String {
    assert!(checks.iter().all(|check| check.advice.is_empty() == (check.verdict == Verdict::Pass)));
    let faults = checks.iter().filter(|check| check.verdict != Verdict::Pass);
    faults.map(|check| format!("{}:{:?}", check.key, check.verdict)).collect::<Vec<_>>().join(" ")
}

fn finding<'a>(checks: &'a [Check], id: &str) -> &'a str {
    &checks.iter().find(|check| check.key == id).unwrap().finding
}

#[test]
fn a_new_project_is_told_what_to_do_and_only_the_ledger_is_written() {
    let fixture = Fixture::new();
    let checks = validate(&fixture, &[], |inputs| run(Inputs { agent: Err("Not found.".into()), ..inputs }));
    let ids = ["agent", "kit", "guard", "plugins", "provider", "context", "mcp", "ledger"];
    assert!(checks.iter().map(|check| check.key).eq(ids));
    assert_eq!(verdicts(&checks), "agent:Failure kit:Warning provider:Warning mcp:Warning");
    assert!(finding(&checks, "provider").contains("hosted"));
    assert_eq!(fixture.list(""), [".git", "Saved"]);
    assert!(fixture.read("Saved/UnrealAgent/decisions.md").contains("[failure] validation: Validation: agent failure"));
}

#[test]
fn a_ready_project_passes_until_the_token_is_wrong() {
    let (fixture, server) = (Fixture::new(), acp_rig::McpServer::start(Some("right-token")).unwrap());
    fixture.write("Config/DefaultGame.ini", server.settings());
    fixture.write("opencode.json", r#"{"model": "studio/large"}"#);
    kit::install(&fixture.project, &env_of(&[]));
    let checks = validate(&fixture, &[], run);
    assert_eq!(verdicts(&checks), "");
    assert!(finding(&checks, "provider").contains("provider studio"));

    fixture.write("Config/DefaultGame.ini", server.settings().replace("right", "wrong"));
    let without_http = validate(&fixture, &[], |inputs| run(Inputs { takes_http_mcp: false, ..inputs }));
    assert_eq!((verdicts(&without_http).as_str(), server.refusals()), ("mcp:Warning", 0));

    let checks = validate(&fixture, &[("OPENCODE_PURE", "1")], run);
    assert_eq!(verdicts(&checks), "guard:Warning mcp:Failure");
    assert!(finding(&checks, "mcp").contains("refused the token"));
}

#[test]
fn code_that_comes_with_the_project_and_loose_rules_are_named() {
    let fixture = Fixture::new();
    let config = r#"{"plugin": ["from-npm"], "mcp": {"own": {"type": "local"}}, "permission": {"bash": "allow"}}"#;
    fixture.write("opencode.json", config);
    fixture.write(".opencode/plugin/theirs.js", "");
    fixture.write(".opencode/plugins/notes.md", "");
    let checks = validate(&fixture, &[], run);
    let names = ": the plugin from-npm, the MCP server own, .opencode/plugin/theirs.js.";
    assert!(finding(&checks, "plugins").ends_with(names), "{checks:?}");
    assert!(finding(&checks, "guard").contains("allows bash without asking"));
}

#[test]
fn the_hosted_provider_is_a_warning_unless_it_was_chosen() {
    let fixture = Fixture::new();
    let hosted = |inputs: Inputs| run(Inputs { model: Some("opencode/big-pickle"), ..inputs });
    assert!(verdicts(&validate(&fixture, &[], hosted)).contains("provider"));
    assert!(!verdicts(&validate(&fixture, &[("OPENCODE_API_KEY", "k")], hosted)).contains("provider"));
    assert!(finding(&validate(&fixture, &[("ANTHROPIC_API_KEY", "k")], run), "provider").ends_with(": anthropic."));
}

#[test]
fn another_agent_needs_no_kit_and_the_other_checks_still_count() {
    let fixture = Fixture::new();
    fixture.write("Saved", "a file in the folder's place");
    let editor = EditorContext { dirty_packages: Counted { items: vec![], total: 2 }, ..Default::default() };
    let other = |inputs: Inputs| run(Inputs { is_opencode: false, is_guard_on: false, editor: &editor, ..inputs });
    let checks = validate(&fixture, &[], other);
    assert_eq!(verdicts(&checks), "guard:Warning context:Warning mcp:Warning ledger:Failure");
}
