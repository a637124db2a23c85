//! Which files a shell command changes.

use std::collections::HashMap;

use super::targets::{Place, is_asset_name};
use super::{patch_paths, shell};

/// How deep shells and wrappers may nest before the guard stops looking.
const MAX_DEPTH: usize = 8;

/// The first asset, or folder of assets, that the script changes.
pub fn in_script(script: &str, place: &mut Place, depth: usize) -> Option<String> {
    let mut variables = HashMap::new();
    let mut listed = Vec::new();
    for command in shell::split(script) {
        let words: Vec<String> = command.words.iter().map(|word| expand(word, &variables)).collect();
        remember(&words, &mut variables);
        if !command.is_piped {
            listed.clear();
        }
        let mut outputs = command.outputs.iter().map(|output| expand(output, &variables));
        let target = outputs.find(|output| place.is_asset(output));
        let mut substitutions = command.substitutions.iter().filter(|_| depth < MAX_DEPTH);
        let target = target.or_else(|| substitutions.find_map(|script| in_script(script, place, depth + 1)));
        let target = target.or_else(|| in_words(&words, &listed, place, depth));
        if let Some(target) = target.or_else(|| in_document(&words, &command.document, place, depth)) {
            return Some(target);
        }
        if listed.is_empty() {
            listed = printed_paths(&words);
        }
    }
    None
}

/// `listed` holds the paths that an earlier command of the pipeline prints.
pub fn in_words(words: &[String], listed: &[String], place: &mut Place, depth: usize) -> Option<String> {
    let start = words.iter().position(|word| !is_preamble(word)).filter(|_| depth < MAX_DEPTH)?;
    let (name, arguments) = (program(&words[start]), &words[start + 1..]);
    let paths = || operands(arguments).chain(listed.iter().map(String::as_str));
    let asset = |place: &Place| paths().find(|path| place.is_asset(path)).map(str::to_owned);
    let removed = |place: &Place, paths: &[&str]| {
        paths.iter().find(|path| place.is_asset(path) || place.holds_assets(path)).map(|path| (*path).to_owned())
    };
    match name.as_str() {
        "cd" | "pushd" | "chdir" | "set-location" => {
            place.enter(paths().next()?);
            None
        }
        "rm" | "rmdir" | "unlink" | "shred" | "trash" | "del" | "erase" | "rd" | "remove-item" | "ri" => {
            // With a filter, the folder is only where the search starts.
            let is_filtered = has_option(arguments, &["-filter", "-include"]);
            if is_filtered { asset(place) } else { removed(place, &paths().collect::<Vec<_>>()) }
        }
        "mv" | "move" | "move-item" | "mi" | "ren" | "rename" | "rename-item" => {
            let (sources, _) = sources_and_destination(arguments);
            asset(place).or_else(|| removed(place, &sources))
        }
        "cp" | "copy" | "copy-item" | "xcopy" | "rsync" | "install" | "ln" => {
            let (sources, destination) = sources_and_destination(arguments);
            let destination = destination.filter(|path| place.is_in_project(path))?;
            let adds_asset = sources.iter().any(|path| is_asset_name(path)) && place.holds_assets(destination);
            (adds_asset || place.is_asset(destination)).then(|| destination.to_owned())
        }
        "tee" | "truncate" | "touch" | "patch" | "clear-content" | "new-item" => {
            operands(arguments).find(|path| place.is_asset(path)).map(str::to_owned)
        }
        "set-content" | "add-content" | "out-file" => {
            let path = value_of(arguments, &["-path", "-literalpath", "-filepath"]);
            path.or(operands(arguments).next()).filter(|path| place.is_asset(path)).map(str::to_owned)
        }
        "sed" | "perl" if arguments.iter().any(|word| is_in_place(word)) => {
            // `s/old/New.umap/` is the script.
            paths().find(|path| !path.ends_with('/') && place.is_asset(path)).map(str::to_owned)
        }
        "dd" => arguments.iter().filter_map(|w| w.strip_prefix("of=")).find(|p| place.is_asset(p)).map(str::to_owned),
        "curl" | "wget" | "invoke-webrequest" => {
            value_of(arguments, &["-o", "--output", "-outfile"]).filter(|path| place.is_asset(path)).map(str::to_owned)
        }
        "git" | "svn" | "p4" => {
            let at =
                arguments.iter().take(5).position(|word| matches!(word.as_str(), "rm" | "mv" | "delete" | "move"))?;
            if has_option(arguments, &["--cached", "-n", "--dry-run", "-m"]) {
                return None;
            }
            let verb = if arguments[at].starts_with('m') { "mv" } else { "rm" };
            in_words(&[&[verb.to_owned()], &arguments[at + 1..]].concat(), listed, place, depth + 1)
        }
        "find" => {
            let found = printed_paths(&words[start..]);
            match arguments.iter().position(|word| matches!(word.as_str(), "-exec" | "-execdir" | "-delete"))? {
                at if arguments[at] == "-delete" => in_words(&["rm".to_owned()], &found, place, depth + 1),
                at => in_words(&arguments[at + 1..], &found, place, depth + 1),
            }
        }
        "sh" | "bash" | "zsh" | "dash" => {
            let at = arguments.iter().position(|w| w.starts_with('-') && !w.starts_with("--") && w.ends_with('c'))?;
            in_script(arguments.get(at + 1)?, place, depth + 1)
        }
        "cmd" | "powershell" | "pwsh" | "eval" => {
            let at = arguments.iter().position(|word| is_one_of(word, &["/c", "//c", "/k", "-c", "-command"]));
            match &arguments[at.map_or(0, |at| at + 1)..] {
                [script] => in_script(script, place, depth + 1),
                words => in_words(words, listed, place, depth + 1),
            }
        }
        "apply_patch" => arguments.iter().find_map(|patch| patched_asset(patch, place)),
        _ => None,
    }
}

fn in_document(words: &[String], document: &str, place: &mut Place, depth: usize) -> Option<String> {
    match program(words.first()?).as_str() {
        "apply_patch" | "patch" => patched_asset(document, place),
        "git" if has_option(words, &["apply"]) => patched_asset(document, place),
        "sh" | "bash" | "zsh" if depth < MAX_DEPTH => in_script(document, place, depth + 1),
        _ => None,
    }
}

fn patched_asset(patch: &str, place: &Place) -> Option<String> {
    patch_paths(patch).into_iter().find(|path| place.is_asset(path)).map(str::to_owned)
}

/// Stand-ins for what a listing command prints: its asset patterns, or its folders when it has no pattern.
fn printed_paths(words: &[String]) -> Vec<String> {
    let Some((name, arguments)) = words.split_first() else { return Vec::new() };
    let name = program(name);
    if !is_one_of(&name, &["find", "ls", "dir", "get-childitem", "gci", "get-item", "echo"]) {
        return Vec::new();
    }
    let arguments = arguments.split(|word| word.starts_with("-exec")).next().unwrap_or_default();
    let is_filtered = has_option(arguments, &["-name", "-iname", "-path", "-regex", "-empty", "-filter", "-include"]);
    let is_excluded = |at: usize| arguments[at.saturating_sub(2)..at].iter().any(|w| is_one_of(w, &["!", "-not"]));
    let paths = arguments.iter().enumerate().filter(|(at, word)| {
        if is_filtered { is_asset_name(word) && !is_excluded(*at) } else { !word.starts_with('-') }
    });
    paths.map(|(_, word)| word.clone()).take(16).collect()
}

/// What can stand before the program: keywords, assignments, and wrappers with their options.
fn is_preamble(word: &str) -> bool {
    #[rustfmt::skip]
    const WORDS: [&str; 22] = [
        "if", "then", "else", "do", "while", "!", "{", "{}",
        "sudo", "env", "command", "exec", "time", "nohup", "nice", "timeout", "xargs", "call", "busybox",
        "foreach-object", "foreach", "%",
    ];
    is_one_of(word, &WORDS) || word.starts_with(|c: char| c == '-' || c.is_ascii_digit()) || assignment(word).is_some()
}

fn assignment(word: &str) -> Option<(&str, &str)> {
    word.split_once('=').filter(|(name, _)| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'))
}

/// Notes `NAME=value` and `for NAME in value`.
fn remember(words: &[String], variables: &mut HashMap<String, String>) {
    let pair = match words {
        [word] => assignment(word),
        [keyword, name, _, values @ ..] if keyword == "for" => {
            values.iter().find(|value| is_asset_name(value)).or(values.first()).map(|value| (&**name, &**value))
        }
        _ => None,
    };
    variables.extend(pair.filter(|(_, value)| value.len() < 1024).map(|(name, value)| (name.into(), value.into())));
}

/// Replaces a known variable at the start of a word.
fn expand(word: &str, variables: &HashMap<String, String>) -> String {
    let expanded = word.strip_prefix('$').and_then(|rest| {
        let (name, after) = rest.split_at(rest.find(['/', '\\']).unwrap_or(rest.len()));
        Some(format!("{}{after}", variables.get(name.trim_matches(['{', '}']))?))
    });
    expanded.unwrap_or_else(|| word.to_owned())
}

fn program(word: &str) -> String {
    let name = word.rsplit(['/', '\\']).next().unwrap_or(word).to_ascii_lowercase();
    name.trim_start_matches('{').trim_end_matches(".exe").to_owned()
}

/// Arguments that are not options such as `-f` and `/q`, nor what an option excludes.
fn operands(arguments: &[String]) -> impl Iterator<Item = &str> {
    let is_option = |word: &str| word.starts_with('-') || word.len() == 2 && word.starts_with('/') && word != "/*";
    let is_excluded = |at: usize| at > 0 && is_one_of(&arguments[at - 1], &["-exclude", "--exclude"]);
    let kept = arguments.iter().enumerate().filter(move |(at, word)| !is_option(word) && !is_excluded(*at));
    kept.map(|(_, word)| word.trim_end_matches(','))
}

fn sources_and_destination(arguments: &[String]) -> (Vec<&str>, Option<&str>) {
    let mut paths: Vec<&str> = operands(arguments).filter(|word| !matches!(*word, ";" | "+")).collect();
    let destination = value_of(arguments, &["-destination", "--target-directory"]).or(paths.last().copied());
    paths.retain(|path| Some(*path) != destination);
    (paths, destination)
}

fn is_in_place(word: &str) -> bool {
    let letters = word.strip_prefix('-').and_then(|letters| letters.split('.').next()).unwrap_or_default();
    word.starts_with("--in-place") || letters.len() <= 4 && letters.contains('i')
}

fn is_one_of(word: &str, names: &[&str]) -> bool {
    names.iter().any(|name| word.eq_ignore_ascii_case(name))
}

fn has_option(arguments: &[String], names: &[&str]) -> bool {
    arguments.iter().any(|word| is_one_of(word, names))
}

fn value_of<'a>(arguments: &'a [String], names: &[&str]) -> Option<&'a str> {
    arguments.windows(2).find(|pair| is_one_of(&pair[0], names)).map(|pair| pair[1].as_str())
}
