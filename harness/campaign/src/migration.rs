//! Brings stored symptoms to today's ids. Release 0.1.0 stored a few as messages with their digits cut out.

use serde_json::Value;
use wavediff_check::Symptom;

/// The fields that hold a user's words or a program.
const VERBATIM: [&str; 4] = ["note", "case", "trigger", "avoid"];

/// A stored file with today's id for each symptom in it.
pub(crate) fn migrated(stored: Value) -> Value {
    match stored {
        Value::String(text) => with_current_ids(&text).into(),
        Value::Array(items) => items.into_iter().map(migrated).collect(),
        Value::Object(fields) => {
            let field = |(key, value): (String, Value)| match VERBATIM.contains(&&*key) {
                true => (key, value),
                false => (with_current_ids(&key), migrated(value)),
            };
            fields.into_iter().map(field).collect()
        }
        other => other,
    }
}

/// A reason has its numbers, and so stays as it is.
fn with_current_ids(text: &str) -> String {
    let [killed, exited] = [Symptom::Killed, Symptom::Exited].map(|symptom| symptom(String::new()).id());
    let text = text
        .replace("llc died (signal:  (core dumped)): ", &killed)
        .replace("llc died (signal: ): ", &killed)
        .replace("llc died (exit code: ): ", &exited);
    // Between these two stand the letters of a register's value.
    let (start, end) = ("lane  returns x", ", which is not extended as promised");
    let mut pieces = text.split(start);
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |text, piece| {
        match piece.trim_start_matches(|c: char| c.is_ascii_hexdigit()).strip_prefix(end) {
            Some(rest) => text + &Symptom::NotExtended.id() + rest,
            None => text + start + piece,
        }
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_note_is_left_as_it_was_written() {
        let entry = |cause| serde_json::json!([{ "cause": cause, "note": "llc died (signal: ): x" }]);
        assert_eq!(super::migrated(entry("llc died (signal: ): x")), entry("llc died by a signal: x"));
    }

    #[test]
    fn each_old_symptom_gets_its_id() {
        for (old, new) in [
            ("llc died (signal: ): Running pass 'X' in x", "llc died by a signal: Running pass 'X' in x"),
            ("llc died (signal:  (core dumped)): no message", "llc died by a signal: no message"),
            ("llc died (exit code: ): Assertion", "llc died with an error status: Assertion"),
            ("lane  returns xffa, which is not extended as promised in isel", "result not extended in isel"),
            (
                "lane 1 returns 0x80, which is not extended as promised",
                "lane 1 returns 0x80, which is not extended as promised",
            ),
        ] {
            assert_eq!(super::with_current_ids(old), new);
        }
    }
}
