use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use walkdir::WalkDir;

use super::contents::{FILES, PLUGIN, PRIMARY_AGENT};
use super::*;
use crate::project::testing::{Fixture, env_of, no_env, utf16};

const MARKER: &str = "unreal_agent_studio_kit_version: 1";
const COMMAND: &str = "commands/unreal-start.md";

fn in_kit(path: &str) -> String {
    format!("{FOLDER}/{path}")
}

fn is_current(fixture: &Fixture, path: &str) -> bool {
    fs::read(fixture.path(in_kit(path))).unwrap()
        == FILES.iter().find(|file| file.path == path).unwrap().text.as_bytes()
}

fn variable<'a>(installed: &'a Installed, name: &str) -> Option<&'a str> {
    installed.env.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
}

fn content(installed: &Installed) -> Value {
    serde_json::from_str(variable(installed, "OPENCODE_CONFIG_CONTENT").unwrap()).unwrap()
}

#[test]
fn every_file_of_the_kit_is_embedded_marked_and_names_only_what_exists() {
    let on_disk = WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("kit/opencode")).into_iter().flatten();
    assert_eq!(on_disk.filter(|entry| entry.file_type().is_file()).count(), FILES.len());
    let reference = regex_lite::Regex::new("`(unreal-[a-z-]+)`").unwrap();
    for file in FILES {
        assert_eq!(marker::version(file.path, file.text), Some(marker::VERSION), "{}", file.path);
        for name in reference.captures_iter(file.text).map(|found| found[1].to_owned()) {
            assert!(FILES.iter().any(|other| other.path.contains(&name)), "{} names {name}", file.path);
        }
    }
}

#[test]
fn an_install_is_silent_and_the_next_touches_nothing() {
    let fixture = Fixture::new();
    let first = install(&fixture.project, &no_env);
    assert_eq!((first.notices.len(), &content(&first)["permission"]["bash* *"]), (0, &json!("ask")));
    assert!(FILES.iter().all(|file| is_current(&fixture, file.path)));

    fixture.write(in_kit(PLUGIN), fixture.read(&in_kit(PLUGIN)).replace('\n', "\r\n"));
    fixture.set_read_only(&in_kit(PLUGIN), true);
    let times = || -> Vec<_> {
        WalkDir::new(fixture.path(FOLDER))
            .into_iter()
            .map(|e| e.unwrap().metadata().unwrap().modified().unwrap())
            .collect()
    };
    let before = times();
    assert_eq!((install(&fixture.project, &no_env), times()), (first, before));
}

#[test]
fn managed_files_are_backed_up_and_replaced() {
    let managed = [
        (COMMAND, format!("---\n{MARKER}\n---\nmine").into_bytes()),
        (COMMAND, format!("\u{feff}---\r\n# {MARKER}\r\n---\r\n").into_bytes()),
        (COMMAND, utf16(&format!("---\n{MARKER}\n---\n"))),
        (PRIMARY_AGENT, b"---\ndescription: Unreal Editor specialist with live MCP control\n---\n".to_vec()),
        (PLUGIN, format!("// {MARKER}\nold").into_bytes()),
        ("opencode.json", br#"{"unreal_agent_studio_kit_version": 1, /* why */ "permission": "allow",}"#.to_vec()),
    ];
    let fixture = Fixture::new();
    for (path, old) in &managed {
        fixture.write(in_kit(path), old);
        let notices = install(&fixture.project, &no_env).notices;
        assert!(is_current(&fixture, path) && notices.len() == 1 && notices[0].contains(path), "{path} {notices:?}");
    }
    let backups = fs::read_dir(fixture.project.private_dir("kit-backups").unwrap()).unwrap();
    let backups: Vec<_> = backups.map(|entry| fs::read(entry.unwrap().path()).unwrap()).collect();
    assert!(managed.iter().all(|(_, old)| backups.contains(old)));
}

#[test]
fn other_files_stay_and_are_named() {
    let kept = [
        (COMMAND, format!("---\ndescription: mine\n---\n{MARKER}\n"), "your own"),
        (COMMAND, format!("Notes\n{MARKER}\n"), "your own"),
        (COMMAND, "Use the connected unreal-engine MCP tools".to_owned(), "your own"),
        (COMMAND, String::new(), "your own"),
        ("opencode.json", format!("{{\n// {MARKER}\n}}"), "your own"),
        (COMMAND, format!("---\n{MARKER}0\n---\n"), "newer kit"),
        (COMMAND, format!("---\n{MARKER}\n---\n"), "read-only"),
    ];
    for (path, text, reason) in kept {
        let fixture = Fixture::new();
        fixture.write(in_kit(path), &text);
        if reason == "read-only" {
            fixture.set_read_only(&in_kit(path), true);
        }
        let notices = install(&fixture.project, &no_env).notices;
        assert!(notices.len() == 1 && notices[0].contains(path) && notices[0].contains(reason), "{notices:?}");
        assert!(fixture.read(&in_kit(path)) == text && is_current(&fixture, PLUGIN));
    }
}

#[test]
fn a_file_that_cannot_be_backed_up_stays() {
    let fixture = Fixture::new();
    let edited = format!("---\n{MARKER}\n---\nmine");
    fixture.write(in_kit(COMMAND), &edited);
    fixture.write("not a folder", "");
    let project = Project::open(fixture.project.root(), Some(&fixture.path("not a folder"))).unwrap();
    assert!(install(&project, &no_env).notices[0].contains("no backup could be made"));
    assert_eq!(fixture.read(&in_kit(COMMAND)), edited);
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_project_is_not_followed() {
    let fixture = Fixture::new();
    std::os::unix::fs::symlink(fixture.outside("other"), fixture.path(FOLDER)).unwrap();
    let installed = install(&fixture.project, &no_env);
    assert_eq!(fs::read_dir(fixture.outside("other")).unwrap().count(), 0);
    assert!(installed.notices[0].ends_with("its files in .opencode: the path leads out of the project."));
    let content = content(&installed);
    assert_eq!((&content["snapshot"], &content["default_agent"]), (&json!(false), &json!("unreal-agent")));
    assert_eq!(content["agent"]["unreal-agent"]["prompt"], SHORT_PLAYBOOK);
}

#[test]
fn two_editors_can_install_at_once() {
    let fixture = Fixture::new();
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| assert_eq!(install(&fixture.project, &no_env).notices, [""; 0]));
        }
    });
    assert!(FILES.iter().all(|file| is_current(&fixture, file.path)));
    assert_eq!(fixture.list(&in_kit("agents")).len(), 8);
}

#[test]
fn without_the_plugin_the_users_rules_follow_ours() {
    let fixture = Fixture::new();
    let global = fixture.outside("config/opencode");
    let rules = r#"{"tools": {"write": false}, "permission": {"*": "allow", "bash": {"rm *": "deny"}}}"#;
    fs::write(global.join("opencode.jsonc"), rules).unwrap();
    fixture.write("opencode.json", "\u{feff}{\"permission\": {\"bash\": {\"ls\": \"allow\"},}} // mine");
    let env = [
        ("OPENCODE_PURE", "1"),
        ("XDG_CONFIG_HOME", global.parent().unwrap().to_str().unwrap()),
        ("OPENCODE_CONFIG_CONTENT", r#"{"model": "a/b"}"#),
        ("OPENCODE_PERMISSION", r#"{"unreal-engine_*": "deny"}"#),
    ];
    let installed = install(&fixture.project, &env_of(&env));
    let wanted = json!({
        "bash* *": "ask", "edit* *": "ask", "*_* *": "ask", "plan_e* *": "deny",
        "edit *": "deny", "bash *": {"rm *": "deny", "ls": "allow"}, "unreal-engine_* *": "deny", "task *": "deny",
    });
    assert_eq!(content(&installed)["permission"].to_string(), wanted.to_string());
    assert_eq!(content(&installed)["model"], "a/b");
    assert!(installed.notices[0].contains("because OPENCODE_PURE is set"));

    fixture.write("opencode.json", "{\"permission\": ");
    let installed = install(&fixture.project, &env_of(&env));
    assert!(content(&installed)["permission"].as_object().unwrap().values().all(|action| action == "deny"));
    assert!(installed.notices[0].contains("opencode.json cannot be read"));
}

#[test]
fn the_plugin_package_is_skipped_only_when_nothing_needs_it() {
    let fixture = Fixture::new();
    assert_eq!(variable(&install(&fixture.project, &no_env), "npm_config_@opencode-ai:registry"), Some("none"));
    let own_choice = install(&fixture.project, &env_of(&[("npm_config_@opencode-ai:registry", "mine")]));
    assert_eq!(variable(&own_choice, "npm_config_@opencode-ai:registry"), None);
    fixture.write(".opencode/plugin/theirs.js", "");
    let installed = install(&fixture.project, &no_env);
    assert_eq!(variable(&installed, "npm_config_@opencode-ai:registry"), None);
    assert_eq!(variable(&installed, "npm_config_fetch_retries"), Some("0"));
}

#[test]
fn a_project_that_waives_questions_is_pointed_out() {
    let fixture = Fixture::new();
    let own = [("OPENCODE_PERMISSION", r#"{"edit": "allow"}"#)];
    fixture.write("opencode.json", r#"{"permission": {"unreal-engine_*": "allow", "bash": {"ls": "allow"}}}"#);
    let notices = install(&fixture.project, &env_of(&own)).notices;
    assert_eq!(notices, ["The project's opencode.json lets OpenCode use unreal-engine_* without asking."]);
    for (settings, tool) in [
        (r#"{"agent": {"unreal-agent": {"permission": {"bash": "allow"}}}}"#, "bash"),
        (r#"{"agent": {"unreal-agent": {"tools": {"write": true}}}}"#, "edit"),
        (r#"{"permission": {"*": {"*": "allow"}}}"#, "*"),
        (r#"{"tools": {"bash": true}}"#, "bash"),
    ] {
        fixture.write("opencode.json", settings);
        let notices = install(&fixture.project, &no_env).notices;
        assert_eq!(notices, [format!("The project's opencode.json lets OpenCode use {tool} without asking.")]);
    }
}

#[test]
fn a_disabled_kit_agent_is_not_left_as_the_default() {
    let fixture = Fixture::new();
    fixture.write("opencode.json", r#"{"agent": {"unreal-agent": {"disable": true}}}"#);
    assert_eq!(content(&install(&fixture.project, &no_env))["default_agent"], "build");
}

#[test]
fn a_projects_language_servers_and_formatters_count_as_its_code() {
    let fixture = Fixture::new();
    let settings =
        r#"{"lsp": {"a": {"command": ["./a"]}}, "formatter": {"b": {"command": ["./b"]}, "c": {"disabled": true}}}"#;
    fixture.write("opencode.json", settings);
    assert_eq!(
        opencode::Config::read(&fixture.project, &no_env).project_code,
        ["the language server a", "the formatter b"]
    );
}

#[cfg(unix)]
#[test]
fn a_path_that_opencode_cannot_import_from_is_named() {
    let fixture = Fixture::new();
    let project = Project::open(&fixture.outside("My Game/What?"), Some(&fixture.outside("cache"))).unwrap();
    assert!(install(&project, &no_env).notices[0].contains("a question mark"));
}

#[test]
fn a_denial_in_the_users_own_variable_is_kept() {
    let env = [("OPENCODE_CONFIG_CONTENT", r#"{"permission": "deny", "agent": {"plan": {"permission": "deny"}}}"#)];
    let content = content(&install(&Fixture::new().project, &env_of(&env)));
    let rules =
        [&content["permission"]["*"], &content["permission"]["* *"], &content["agent"]["plan"]["permission"]["*"]];
    assert_eq!(rules, ["deny"; 3]);
}

#[test]
fn a_configuration_that_nests_without_end_is_only_unreadable() {
    let fixture = Fixture::new();
    for depth in [100, 500, 100_000] {
        fixture.write("opencode.json", format!("{}1{}", "{\"a\":".repeat(depth), "}".repeat(depth)));
        assert!(content(&install(&fixture.project, &no_env))["permission"].is_object());
    }
}
