//! Any questions and answers are read or refused, and questions that are written read back.
#![no_main]

use strata_core::selftest::{read_answers, read_questions, write_questions};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let text = String::from_utf8_lossy(input);
    let (questions, answers) = text.split_once('\x0c').unwrap_or((&text, ""));
    let Ok(questions) = read_questions("questions", questions) else { return };
    let _ = read_answers("answers", answers, &questions);
    let again = read_questions("written", &write_questions(&questions)).unwrap();
    assert_eq!(again.len(), questions.len());
});
