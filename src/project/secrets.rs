//! The values that the project and the environment show to be secret, so that the redactor finds them anywhere.

use std::collections::BTreeSet;

use walkdir::WalkDir;

use super::ini::{Ini, unquote};
use super::mcp::{TOKEN_FILE, TOKEN_VARIABLE};
use super::{Env, Project, files};
use crate::redact::is_secret_name;

const VARIABLES: [&str; 8] = [
    TOKEN_VARIABLE,
    "P4PASSWD",
    "ANTHROPIC_API_KEY",
    "OPENAI_API_KEY",
    "OPENROUTER_API_KEY",
    "OPENCODE_API_KEY",
    "GEMINI_API_KEY",
    "GOOGLE_API_KEY",
];

/// Files that cannot be read are skipped: the agent cannot read them either.
pub fn known(project: &Project, env: Env) -> Vec<String> {
    let mut secrets: BTreeSet<String> = VARIABLES.into_iter().filter_map(env).filter(|v| is_distinctive(v)).collect();
    if let Ok(bytes) = files::read_bounded(&project.root().join(TOKEN_FILE), 4096) {
        let token = files::decode_text(&bytes).trim().to_owned();
        secrets.extend([token.to_ascii_lowercase(), token]);
    }
    for folder in ["Config", "Saved/Config"] {
        let entries = WalkDir::new(project.root().join(folder)).max_depth(2).into_iter().take(2000).flatten();
        for entry in entries.filter(|entry| entry.path().extension().is_some_and(|e| e.eq_ignore_ascii_case("ini"))) {
            let mut ini = Ini::default();
            _ = ini.add_file(entry.path());
            collect(&ini, &mut secrets);
        }
    }
    secrets.into_iter().filter(|secret| !secret.is_empty()).collect()
}

fn collect(ini: &Ini, secrets: &mut BTreeSet<String>) {
    for entry in ini.entries() {
        let is_bridge_token = |key: &str| {
            key.eq_ignore_ascii_case("CapabilityToken")
                || entry.key.eq_ignore_ascii_case("ScopedCapabilityTokens") && key.eq_ignore_ascii_case("Token")
        };
        let mut consider = |key: &str, raw_value: &str| {
            if is_bridge_token(key) {
                secrets.insert(unquote(raw_value));
            } else if is_secret_name(key) {
                secrets.extend(Some(unquote(raw_value)).filter(|value| is_distinctive(value)));
            }
        };
        if entry.raw_value.starts_with('(') {
            struct_fields(entry.raw_value).for_each(|(key, value)| consider(key, value));
        } else {
            consider(entry.key, entry.raw_value);
        }
    }
}

/// The `Key=Value` pairs of `(A=1,B=(C="x,y"))`, at any depth.
fn struct_fields(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let (mut quoted, mut escaped) = (false, false);
    let ends_field = move |character: char| {
        quoted ^= character == '"' && !escaped;
        escaped = character == '\\' && !escaped;
        !quoted && matches!(character, ',' | '(' | ')')
    };
    text.split(ends_field).filter_map(|field| field.split_once('=')).map(|(key, value)| (key.trim(), value.trim()))
}

/// A known value is removed wherever it appears, so a word or an asset path must not become one. Beside its key, the
/// redactor still finds it.
fn is_distinctive(value: &str) -> bool {
    let is_word = value.len() < 14 && value.chars().all(|c| c.is_alphabetic() || c == ' ');
    let is_number = value.len() < 12 && value.parse::<f64>().is_ok();
    let is_asset = ["/Game/", "/Script/", "/Engine/"].iter().any(|root| value.starts_with(root));
    value.len() >= 8 && !is_word && !is_number && !is_asset
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::project::testing::{Fixture, env_of, utf16};

    #[test]
    fn secrets_are_found_and_words_are_not() {
        let fixture = Fixture::new();
        let game = r#"[/Script/EngineWire.EngineWireSettings]
            bEnableNativeMCP=False
            bRequireCapabilityToken=True
            CapabilityToken=older-token-1
            capabilitytoken="newer-token-2"
            +ScopedCapabilityTokens=(Name="Reader",Token="scoped,(token)",Scopes=(Read))
            [/Script/Keep.Puzzle]
            DoorPassword=swordfish
            BossToken=/Game/Items/BP_Token.BP_Token_C
            TokenCount=12345678"#;
        fixture.write("Config/DefaultGame.ini", utf16(game));
        fixture.write("Config/Android/AndroidEngine.ini", "[A]\nKeyStorePassword=Zk3!vq90pL\nKeyPassword=android\n");
        fixture
            .write("Saved/Config/LinuxEditor/Engine.ini", "[E]\n+Artifacts=(Id=\"a\",ClientSecret=\"c5Tq81LmzzA0\")");
        fixture.write(TOKEN_FILE, "ABCDEF0123\r\n");
        let found = known(&fixture.project, &env_of(&[("P4PASSWD", "Hx72kQp9Zt"), ("OPENAI_API_KEY", "dummy")]));
        let wanted =
            "ABCDEF0123 Hx72kQp9Zt Zk3!vq90pL abcdef0123 c5Tq81LmzzA0 newer-token-2 older-token-1 scoped,(token)";
        assert_eq!(found.join(" "), wanted);
    }
}
