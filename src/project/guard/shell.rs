//! Splits a script into commands and words, loosely enough to serve sh, cmd and PowerShell.

use std::mem::take;

#[derive(Debug, Default)]
pub struct Command {
    pub words: Vec<String>,
    /// Files that `>` writes.
    pub outputs: Vec<String>,
    /// The text of its here-document.
    pub document: String,
    /// The scripts of each `$(…)` inside its double quotes.
    pub substitutions: Vec<String>,
    /// Whether it reads what the command before it prints.
    pub is_piped: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Role {
    #[default]
    Argument,
    Output,
    Input,
    DocumentEnd,
}

#[derive(Default)]
struct Splitter {
    commands: Vec<Command>,
    command: Command,
    word: Option<String>,
    role: Role,
    /// The command that waits for a here-document, and the line that ends it.
    document: Option<(usize, String)>,
}

pub fn split(script: &str) -> Vec<Command> {
    let mut splitter = Splitter::default();
    let mut rest = script;
    while let Some(character) = rest.chars().next() {
        rest = splitter.step(character, &rest[character.len_utf8()..]);
    }
    splitter.end_command(false);
    splitter.commands
}

impl Splitter {
    /// Takes one character, and returns what is left after whatever that character began.
    fn step<'a>(&mut self, character: char, rest: &'a str) -> &'a str {
        match character {
            '\'' | '"' => return self.quoted(character, rest),
            '\\' if rest.starts_with('\n') => return &rest[1..],
            // Anywhere else a backslash is taken for a Windows path's.
            '\\' if rest.starts_with([' ', '"', '\'', ';', '(', ')', '>']) => {
                self.word.get_or_insert_default().push_str(&rest[..1]);
                return &rest[1..];
            }
            '#' if self.word.is_none() => return &rest[rest.find('\n').unwrap_or(rest.len())..],
            '>' | '<' => return self.redirect(character, rest),
            '\n' => {
                self.end_command(false);
                return self.read_document(rest);
            }
            '|' if rest.starts_with('|') => {
                self.end_command(false);
                return &rest[1..];
            }
            '|' => self.end_command(true),
            ';' | '&' | '(' | ')' | '`' => self.end_command(false),
            _ if character.is_whitespace() => self.end_word(),
            _ => self.word.get_or_insert_default().push(character),
        }
        rest
    }

    fn quoted<'a>(&mut self, quote: char, text: &'a str) -> &'a str {
        let word = self.word.get_or_insert_default();
        let (start, mut characters) = (word.len(), text.chars());
        while let Some(character) = characters.next().filter(|character| *character != quote) {
            let is_escape = quote == '"' && character == '\\' && characters.as_str().starts_with('"');
            word.extend(if is_escape { characters.next() } else { Some(character) });
        }
        let scripts = word[start..].split("$(").skip(1).filter(|_| quote == '"');
        self.command.substitutions.extend(scripts.filter_map(|script| script.split(')').next()).map(str::to_owned));
        characters.as_str()
    }

    fn redirect<'a>(&mut self, direction: char, rest: &'a str) -> &'a str {
        // The 2 of `2>` is no argument.
        self.word.take_if(|word| word.len() == 1 && word.starts_with(|c: char| c.is_ascii_digit()));
        self.end_word();
        self.role = match direction {
            '>' => Role::Output,
            _ if rest.starts_with('<') && !rest.starts_with("<<") => Role::DocumentEnd,
            _ => Role::Input,
        };
        rest.trim_start_matches([direction, '&', '|', '-'])
    }

    fn read_document<'a>(&mut self, text: &'a str) -> &'a str {
        let Some((index, end)) = self.document.take() else { return text };
        let mut lines = text.split_inclusive('\n');
        let length: usize = lines.by_ref().take_while(|line| line.trim() != end).map(str::len).sum();
        if let Some(command) = self.commands.get_mut(index) {
            text[..length].clone_into(&mut command.document);
        }
        text[length..].split_once('\n').map_or("", |(_, after)| after)
    }

    fn end_word(&mut self) {
        let Some(word) = self.word.take() else { return };
        match take(&mut self.role) {
            Role::Argument => self.command.words.push(word),
            Role::Output => self.command.outputs.push(word),
            Role::Input => {}
            Role::DocumentEnd => self.document = Some((self.commands.len(), word)),
        }
    }

    fn end_command(&mut self, pipes: bool) {
        self.end_word();
        self.role = Role::Argument;
        if !self.command.words.is_empty() || !self.command.outputs.is_empty() {
            self.commands.push(take(&mut self.command));
        }
        self.command.is_piped |= pipes;
    }
}
