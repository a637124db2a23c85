//! Escapes, redacts and bounds what the host and the ledger know.

use std::path::MAIN_SEPARATOR;

use super::{CLOSE, OPEN};
use crate::model::{EditorContext, EditorObject, Limits, PlayState};
use crate::project::Project;
use crate::project::ledger::LedgerSummary;
use crate::project::text::{now, one_line};
use crate::redact::Redactor;

const VALUE_CHARS: usize = 400;
/// Kept free for each list's `- and N more` line.
const REST_CHARS: usize = 32;

#[derive(Clone, Copy, Debug, Default)]
pub struct Extras<'a> {
    pub ledger: Option<&'a LedgerSummary>,
    /// Files whose changes the user took back since the last prompt.
    pub undone: &'a [String],
    pub playbook: Option<&'a str>,
}

struct List<'a> {
    heading: String,
    total: usize,
    items: Box<dyn Iterator<Item = String> + 'a>,
    shown: Vec<String>,
}

/// Characters that may still be written.
struct Room(usize);

impl Room {
    /// Takes the room for a line and `spare` characters more, unless they do not fit.
    fn take(&mut self, line: &str, spare: usize) -> bool {
        let Some(left) = self.0.checked_sub(line.chars().count() + 1 + spare) else { return false };
        self.0 = left;
        true
    }
}

/// At most `limits.context_chars` characters with the delimiters, which are always there. Unknown facts are left out.
pub fn envelope(
    editor: &EditorContext,
    extras: &Extras,
    project: &Project,
    redactor: &Redactor,
    limits: &Limits,
) -> String {
    let root = format!("{}{MAIN_SEPARATOR}", project.root().display());
    let roots = [root.replace('\\', "/"), root];
    // Redaction comes first: a secret that is cut or escaped is no longer recognised.
    let clean = |value: &str| {
        let relative = roots.iter().fold(redactor.redact(value).into_owned(), |text, root| text.replace(root, ""));
        escape(&one_line(&relative, VALUE_CHARS))
    };
    let text = |value: &String| format!("- {}", clean(value));
    let object = |object: &EditorObject| {
        let part = |before: &str, value: &str, after: &str| {
            if value.is_empty() { String::new() } else { format!("{before}{}{after}", clean(value)) }
        };
        format!(
            "-{}{}{}",
            part(" ", &object.label, ""),
            part(" (", &object.class, ")"),
            part(" path=", &object.path, "")
        )
    };

    let mut room = Room(limits.context_chars.saturating_sub(OPEN.len() + 1 + CLOSE.len()));
    let mut lines = vec![OPEN.to_owned()];
    let known = facts(editor, extras, project).into_iter().filter(|(_, value)| !value.is_empty());
    lines.extend(known.map(|(key, value)| format!("{key}: {}", clean(&value))).filter(|line| room.take(line, 0)));

    let (actors, assets, dirty, errors) = (&editor.actors, &editor.assets, &editor.dirty_packages, &editor.log_errors);
    let mut lists = vec![
        List::new("selectedActors", actors.total, actors.items.iter().map(&object)),
        List::new("selectedObjects", assets.total, assets.items.iter().map(&object)),
        List::new("dirtyPackages", dirty.total, dirty.items.iter().map(&text)),
        List::new("recentLogErrors", errors.total, errors.items.iter().map(&text)),
        List::new("changesUndoneByUser", 0, extras.undone.iter().map(&text)),
    ];
    lists.retain(|list| list.total > 0 && room.take(&list.heading, REST_CHARS));
    let playbook = extras.playbook.map(|playbook| format!("playbook:\n{}", playbook.trim().replace('<', "&lt;")));
    let playbook = playbook.filter(|playbook| room.take(playbook, 0));

    // One item from each list in turn, so that a long list cannot crowd out the others.
    for _ in 0..limits.context_items {
        let mut has_shown = false;
        for list in &mut lists {
            has_shown |= list.show_next(&mut room);
        }
        if !has_shown {
            break;
        }
    }
    for list in lists {
        let rest = list.total - list.shown.len();
        lines.push(list.heading);
        lines.extend(list.shown);
        lines.extend((rest > 0).then(|| format!("- and {rest} more")));
    }
    lines.extend(playbook);
    lines.push(CLOSE.to_owned());
    lines.join("\n")
}

impl<'a> List<'a> {
    fn new(key: &str, total: usize, items: impl ExactSizeIterator<Item = String> + 'a) -> Self {
        let total = total.max(items.len());
        Self { heading: format!("{key}: {total}"), total, items: Box::new(items), shown: Vec::new() }
    }

    /// The list ends at its first item that does not fit.
    fn show_next(&mut self, room: &mut Room) -> bool {
        let Some(item) = self.items.next().filter(|item| room.take(item, 0)) else {
            self.items = Box::new(std::iter::empty());
            return false;
        };
        self.shown.push(item);
        true
    }
}

fn facts(editor: &EditorContext, extras: &Extras, project: &Project) -> Vec<(&'static str, String)> {
    let folder_name = project.root().file_name().unwrap_or_default().to_string_lossy();
    let name = if editor.project_name.is_empty() { &*folder_name } else { &editor.project_name };
    let playing = match editor.play_state {
        PlayState::Unknown => "",
        PlayState::Stopped => "false",
        PlayState::Playing => "true",
        PlayState::Simulating => "true (simulating)",
    };
    let mut facts = vec![
        ("generatedAt", now()),
        ("projectName", name.to_owned()),
        ("engineVersion", editor.engine_version.clone()),
        ("currentMap", editor.map.clone()),
        ("pieActive", playing.to_owned()),
    ];
    if let Some(ledger) = extras.ledger {
        facts.push(("evidenceLedgerEntries", ledger.entries.to_string()));
        facts.push(("latestEvidenceSummary", ledger.latest.clone()));
    }
    facts
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
