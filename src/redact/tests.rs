use super::*;

#[test]
fn hides_values_and_keeps_commands() {
    let redactor = Redactor::new(["9f2c41d07be85a63".repeat(4)]);
    let text = format!(
        "It is {} and\nAuthorization: Bearer q8Zr7Lw2Xk91mTb4\nP4PASSWD=Hx72kQp9Zt p4 sync",
        "9f2c41d07be85a63".repeat(4)
    );
    let wanted = "It is [redacted] and\nAuthorization: Bearer [redacted]\nP4PASSWD=[redacted] p4 sync";
    assert_eq!(redactor.redact(&text), wanted);
    let (mut stream, mut out) = (RedactStream::default(), String::new());
    text.split("").for_each(|letter| stream.push(&redactor, letter, &mut out));
    assert_eq!(out, wanted);
}
