//! Reads the `.cmd` files that npm, pnpm and Yarn install on Windows, so that the real program starts without cmd.exe,
//! which rewrites arguments and cannot start in a network folder.

use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;
use std::path::{self, Path, PathBuf};

use super::search::Search;

const MAX_SHIM_BYTES: u64 = 64 << 10;
/// Yarn's shims call other shims.
const MAX_DEPTH: usize = 4;

#[derive(Debug, PartialEq)]
struct Shim<'a> {
    /// Present when the target is a script: Node's own options.
    node_options: Option<Vec<&'a str>>,
    /// Relative to the shim's folder.
    target: &'a str,
}

/// The program behind `path` and the arguments that it needs first. An error continues a sentence about `path`.
pub fn unwrap(path: &Path, search: &Search) -> Result<(PathBuf, Vec<String>), String> {
    let mut path = path.to_owned();
    if !cfg!(windows) {
        return Ok((path, Vec::new()));
    }
    for _ in 0..MAX_DEPTH {
        // Only known endings pass: Windows itself hands a batch file to cmd.exe, under many spellings of its name.
        match path.extension().and_then(OsStr::to_str).map(str::to_ascii_lowercase).as_deref() {
            Some("exe" | "com") => return Ok((path, Vec::new())),
            Some("cmd" | "bat") => {}
            _ => return Err("is neither an .exe nor a package manager's .cmd".into()),
        }
        let mut bytes = Vec::new();
        File::open(&path)
            .and_then(|file| file.take(MAX_SHIM_BYTES).read_to_end(&mut bytes))
            .map_err(|error| format!("cannot be read: {error}"))?;
        let text = String::from_utf8_lossy(&bytes);
        let (Some(shim), Some(folder)) = (parse(&text), path.parent()) else { break };
        let target = path::absolute(folder.join(shim.target)).map_err(|error| format!("names no program: {error}"))?;
        search.check(&target).map_err(|reason| format!("starts {}, which {reason}", target.display()))?;
        if let Some(options) = shim.node_options {
            let node = std::iter::once(folder)
                .chain(search.folders())
                .map(|folder| folder.join("node.exe"))
                .find(|node| search.check(node).is_ok())
                .ok_or("needs Node.js, and node.exe is neither beside it nor on PATH")?;
            let script = target.to_string_lossy();
            return Ok((node, options.into_iter().chain([&*script]).map(str::to_owned).collect()));
        }
        path = target;
    }
    Err("is a batch file that only cmd.exe could run; name the .exe, or node.exe with the script as an argument".into())
}

/// Every shim ends in a line of the form `[node [options]] "<own folder>\target" %*`.
fn parse(text: &str) -> Option<Shim<'_>> {
    let call = text.lines().rev().find_map(|line| line.trim_end().strip_suffix("%*"))?;
    let (before, quoted) = call.trim_end().strip_suffix('"')?.rsplit_once('"')?;
    let target = quoted.strip_prefix("%dp0%").or_else(|| quoted.strip_prefix("%~dp0"))?.trim_start_matches('\\');
    let mut words = before.rsplit('&').next()?.trim().trim_start_matches('@').split_whitespace();
    let node_options = match words.next() {
        None => None,
        Some("node") => Some(words.collect()),
        Some("\"%_prog%\"") if text.contains("\"_prog=node\"") => Some(words.collect()),
        Some(_) => return None,
    };
    Some(Shim { node_options, target })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_package_managers_shim_is_understood() {
        let npm =
            "SET \"_prog=node\"\r\nendLocal & title %COMSPEC% & \"%_prog%\" --no-warnings \"%dp0%\\a b\\x.js\" %*\r\n";
        assert_eq!(parse(npm), Some(Shim { node_options: Some(vec!["--no-warnings"]), target: r"a b\x.js" }));
        let native = "CALL :find_dp0\r\n\"%dp0%\\bin\\x.exe\"   %*\r\n";
        assert_eq!(parse(native), Some(Shim { node_options: None, target: r"bin\x.exe" }));
        let pnpm = ") ELSE (\r\n  node  \"%~dp0\\..\\x.js\" %*\r\n)\r\n";
        assert_eq!(parse(pnpm), Some(Shim { node_options: Some(vec![]), target: r"..\x.js" }));
        let yarn = "@\"%~dp0\\..\\.bin\\x.cmd\"   %*\r\n";
        assert_eq!(parse(yarn), Some(Shim { node_options: None, target: r"..\.bin\x.cmd" }));
    }

    #[test]
    fn other_batch_files_are_not_guessed_at() {
        for text in ["", "x.exe %*", "python \"%~dp0\\x.py\" %*", "SET \"_prog=sh\"\n\"%_prog%\" \"%dp0%\\x\" %*"] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
