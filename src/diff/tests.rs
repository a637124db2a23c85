use super::*;
use crate::redact::Redactor;

#[test]
fn a_patch_reads_back_as_it_was_written() {
    let diff = between("a.txt", "one\ntwo\n", "one\nTWO\n", &Redactor::default());
    assert_eq!(unified(&diff), "--- a.txt\n+++ a.txt\n@@ -1,2 +1,2 @@\n one\n-two\n+TWO\n");
    assert_eq!(from_unified("a.txt", &unified(&diff), &Redactor::default()), [diff]);
}
