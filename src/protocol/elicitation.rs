//! The agent's questions to the user: forms as typed fields, and addresses to open.

use std::collections::HashSet;

use serde_json::{Map, Value, json};
use url::Url;

use super::label::{Fields, MAX_LABEL_BYTES, label, label_within};
use crate::model::{Choice, Elicitation, Field, FieldKind, Outcome, Reply, Status};
use crate::redact::Redactor;

const MAX_FIELDS: usize = 128;
const MAX_MESSAGE_BYTES: usize = 16 << 10;
const MAX_URL_BYTES: usize = 16 << 10;

/// The error says why it cannot be shown.
pub fn read(params: &Value, redactor: &Redactor) -> Result<Elicitation, String> {
    let message = label_within(MAX_MESSAGE_BYTES, params.text(&["message"]), redactor);
    match params.text(&["mode"]) {
        "form" | "" => {
            let schema = &params["requestedSchema"];
            let properties = schema["properties"].as_object().into_iter().flatten();
            let is_required = |key: &str| schema.list(&["required"]).iter().any(|required| required == key);
            let fields = properties.map(|(key, property)| field(key, property, is_required(key), redactor));
            let fields: Vec<_> = fields.take(MAX_FIELDS + 1).collect();
            if fields.len() > MAX_FIELDS || fields.iter().any(|field| field.key.len() > MAX_LABEL_BYTES) {
                return Err(format!(
                    "the form is larger than {MAX_FIELDS} fields with names of {MAX_LABEL_BYTES} bytes"
                ));
            }
            Ok(Elicitation { message, fields, ..Elicitation::default() })
        }
        "url" => {
            let url = Some(params.text(&["url"])).filter(|url| url.len() <= MAX_URL_BYTES).and_then(parse_url);
            let url = url
                .filter(|url| matches!(url.scheme(), "http" | "https"))
                .ok_or("its address is not http or https with a host name in ASCII")?;
            let host = url.host_str().unwrap_or_default().to_owned();
            Ok(Elicitation { message, warning: warning(&url, &host).into(), host, url: url.into(), fields: Vec::new() })
        }
        mode => Err(format!("its mode \"{}\" is unknown", label(mode, redactor))),
    }
}

/// `url` is built without Unicode tables, and asserts on some hosts that are not ASCII. A caret is refused in a host and
/// nowhere else, so a first parse with carets finds those.
fn parse_url(text: &str) -> Option<Url> {
    Url::parse(&text.replace(|c: char| !c.is_ascii() || c == '%', "^")).and_then(|_| Url::parse(text)).ok()
}

/// For the host. An agent may offer a key that it has stored as a text's default.
pub fn shown(elicitation: &Elicitation, redactor: &Redactor) -> Elicitation {
    let mut shown = elicitation.clone();
    let texts = shown.fields.iter_mut().filter(|field| field.kind == FieldKind::Text);
    for default in texts.flat_map(|field| &mut field.defaults) {
        *default = redactor.redact(default).into_owned();
    }
    shown
}

/// The agent's id for an address, by which it later says that the step is complete.
pub fn key(params: &Value) -> Option<String> {
    params.key(&["elicitationId"])
}

fn warning(url: &Url, host: &str) -> &'static str {
    if host.split('.').any(|part| part.starts_with("xn--")) {
        "The host's name has letters from other alphabets and may imitate another site."
    } else if !url.username().is_empty() {
        "The text before the @ is not the site that this address opens."
    } else if url.scheme() == "http" && !matches!(host, "localhost" | "127.0.0.1" | "[::1]") {
        "The connection to this address is not encrypted."
    } else {
        ""
    }
}

fn as_text(value: &Value) -> Option<String> {
    let text = match value {
        Value::String(text) => text.clone(),
        Value::Number(_) | Value::Bool(_) => value.to_string(),
        _ => return None,
    };
    (text.len() <= MAX_LABEL_BYTES).then_some(text)
}

fn field(key: &str, property: &Value, is_required: bool, redactor: &Redactor) -> Field {
    let offered = if property["type"] == "array" { &property["items"] } else { property };
    let choice = |entry: &Value| {
        let value = as_text(entry.get("const").unwrap_or(entry))?;
        let name = label(entry["title"].as_str().unwrap_or(&value), redactor);
        Some(Choice { value, name, description: entry.label(&["description"], redactor), ..Choice::default() })
    };
    let choices: Vec<_> = offered.list(&["oneOf", "anyOf", "enum"]).iter().filter_map(choice).collect();
    let (kind, bounds) = match (property.text(&["type"]), choices.is_empty()) {
        ("string", true) => (FieldKind::Text, ["minLength", "maxLength"]),
        ("string", false) => (FieldKind::Choice, ["", ""]),
        ("number", _) => (FieldKind::Number, ["minimum", "maximum"]),
        ("integer", _) => (FieldKind::Integer, ["minimum", "maximum"]),
        ("boolean", _) => (FieldKind::Boolean, ["", ""]),
        ("array", false) => (FieldKind::Choices, ["minItems", "maxItems"]),
        _ => (FieldKind::Unknown, ["", ""]),
    };
    let defaults = match kind {
        FieldKind::Unknown => &[],
        FieldKind::Choices => property.list(&["default"]),
        _ => std::slice::from_ref(&property["default"]),
    };
    Field {
        key: key.to_owned(),
        title: label(property["title"].as_str().unwrap_or(key), redactor),
        description: property.label(&["description"], redactor),
        kind,
        is_required,
        format: property.label(&["format"], redactor),
        pattern: property.key(&["pattern"]).filter(|pattern| redactor.redact(pattern) == *pattern).unwrap_or_default(),
        minimum: property[bounds[0]].as_f64(),
        maximum: property[bounds[1]].as_f64(),
        choices,
        defaults: defaults.iter().filter_map(as_text).collect(),
    }
}

/// The result for the agent, or what is wrong with the user's answers.
pub fn answer(
    elicitation: &Elicitation,
    reply: Reply,
    answers: &[(String, String)],
    redactor: &Redactor,
) -> Outcome<Value> {
    if reply != Reply::Accept || !elicitation.url.is_empty() {
        return Ok(bare_answer(reply));
    }
    if let Some((key, _)) = answers.iter().find(|(key, _)| elicitation.fields.iter().all(|field| field.key != *key)) {
        return Err(Status::BadValue.because(format!("The form has no field \"{key}\".")));
    }
    let mut content = Map::new();
    for field in &elicitation.fields {
        let value = field_value(field, answers, redactor)
            .map_err(|fault| Status::BadValue.because(format!("{} {fault}.", field.title)))?;
        content.extend(value.map(|value| (field.key.clone(), value)));
    }
    Ok(json!({"action": "accept", "content": content}))
}

pub fn bare_answer(reply: Reply) -> Value {
    json!({"action": (["cancel", "decline", "accept"][reply as usize])})
}

/// An empty answer clears a field; no answer takes its default, as does the default as it was shown.
fn field_value(field: &Field, answers: &[(String, String)], redactor: &Redactor) -> Result<Option<Value>, String> {
    let mut given: Vec<_> =
        answers.iter().filter(|(key, _)| *key == field.key).map(|(_, value)| value.as_str()).collect();
    if given.is_empty() || field.defaults.iter().map(|default| redactor.redact(default)).eq(given.iter().copied()) {
        given = field.defaults.iter().map(String::as_str).collect();
    }
    let mut seen = HashSet::new();
    given.retain(|value| !value.is_empty() && seen.insert(*value));
    let is_offered = |value: &&str| field.choices.iter().any(|choice| choice.value == **value);
    let (value, measure, unit) = match (field.kind, given.as_slice()) {
        (_, []) if field.is_required => return Err("needs an answer".into()),
        (_, []) => return Ok(None),
        (FieldKind::Unknown, _) => return Err("is of a type that this client cannot answer".into()),
        (FieldKind::Choice | FieldKind::Choices, _) if !given.iter().all(is_offered) => {
            return Err("must be among its choices".into());
        }
        (FieldKind::Choices, values) => (json!(values), values.len() as f64, " choices"),
        (FieldKind::Choice, [value]) => (json!(value), 0.0, ""),
        (FieldKind::Text, [text]) => (json!(checked_text(field, text)?), text.chars().count() as f64, " characters"),
        (FieldKind::Boolean, [text]) => (json!(text.parse::<bool>().or(Err("must be true or false"))?), 0.0, ""),
        (FieldKind::Integer, [text]) => {
            let number: i64 = text.trim().parse().or(Err("must be a whole number"))?;
            (json!(number), number as f64, "")
        }
        (FieldKind::Number, [text]) => {
            let number =
                text.trim().parse().ok().filter(|number: &f64| number.is_finite()).ok_or("must be a number")?;
            (json!(number), number, "")
        }
        _ => return Err("takes one answer".into()),
    };
    match (field.minimum, field.maximum) {
        (Some(minimum), _) if measure < minimum => Err(format!("must be at least {minimum}{unit}")),
        (_, Some(maximum)) if measure > maximum => Err(format!("must be at most {maximum}{unit}")),
        _ => Ok(Some(value)),
    }
}

fn checked_text<'a>(field: &Field, text: &'a str) -> Result<&'a str, String> {
    let (is_valid, wanted) = match field.format.as_str() {
        "email" => {
            let has_both_parts = text.split_once('@').is_some_and(|(user, host)| !user.is_empty() && !host.is_empty());
            (has_both_parts && !text.contains(char::is_whitespace), "an email address")
        }
        "uri" => (parse_url(text).is_some(), "an address such as https://example.com"),
        "date" => {
            (text.parse::<jiff::civil::Date>().is_ok_and(|date| date.to_string() == text), "a date such as 2030-01-31")
        }
        "date-time" => (text.parse::<jiff::Timestamp>().is_ok(), "a time such as 2030-01-31T12:00:00Z"),
        _ => (true, ""),
    };
    if !is_valid {
        return Err(format!("must be {wanted}"));
    }
    // A pattern that needs more than this engine has, such as look-around, is left for the agent to check.
    match regex_lite::RegexBuilder::new(&field.pattern).size_limit(1 << 20).build() {
        Ok(pattern) if !pattern.is_match(text) => Err(format!("must match {}", field.pattern)),
        _ => Ok(text),
    }
}
