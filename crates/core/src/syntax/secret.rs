//! Finds keys and tokens in text, by the shapes that their issuers give them, and masks them.
//!
//! Entries and code are masked as they are read, since a token that has been cut or escaped can no
//! longer be known. Whatever Strata hands on is masked once more, for the sake of ids and paths.
//!
//! This runs on every entry as it is parsed, so it compiles no pattern and skips most bytes.

use std::borrow::Cow;
use std::ops::Range;

use memchr::{memchr_iter, memmem};
use serde_json::Value;

use crate::model::{Fault, Rule};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Secret {
    /// What it is, as in "GitHub token".
    pub kind: &'static str,
    /// The bytes to remove.
    pub span: Range<usize>,
}

impl From<Secret> for Fault {
    fn from(Secret { kind, span }: Secret) -> Self {
        let help = "take it out and say where it is kept; if it was ever pushed, revoke it";
        Self::new(Rule::Secret, span, format!("this looks like a secret: {kind}"), help)
    }
}

/// A kind of token, its prefixes, and the fewest characters that follow the prefix.
const TOKENS: &[(&str, &[&str], usize)] = &[
    ("GitHub token", &["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"], 30),
    ("GitLab token", &["glpat-", "glrt-", "gldt-"], 20),
    ("Slack token", &["xoxb-", "xoxp-", "xoxa-", "xoxs-", "xapp-"], 20),
    ("Stripe key", &["sk_live_", "rk_live_", "whsec_"], 20),
    ("Anthropic key", &["sk-ant-"], 30),
    ("OpenAI key", &["sk-"], 32),
    ("Google key", &["AIza", "GOCSPX-"], 28),
    ("Hugging Face token", &["hf_"], 30),
    ("npm token", &["npm_"], 36),
    ("PyPI token", &["pypi-AgE"], 50),
    ("Docker token", &["dckr_pat_"], 24),
    ("DigitalOcean token", &["dop_v1_", "doo_v1_"], 60),
    ("Shopify token", &["shpat_", "shpss_", "shpca_"], 32),
    ("age secret key", &["AGE-SECRET-KEY-1"], 50),
];

/// How the name of a setting that holds a secret ends, without case or separators.
const SETTINGS: &[&str] = &[
    "password",
    "clientsecret",
    "apisecret",
    "secretkey",
    "accesskey",
    "apikey",
    "apitoken",
    "accesstoken",
    "authtoken",
    "bearer",
    "basic",
];

const MIN_TOKEN: usize = 20;
/// Enough of a token to tell that it is random, however long the word that it is in.
const MAX_SAMPLE: usize = 200;

/// How each mask starts.
pub const MASK_OPENING: &str = "[redacted ";

/// The text with `[redacted KIND]` in place of each secret.
pub fn mask(text: &str) -> Cow<'_, str> {
    replace_secrets(text, find(text), false)
}

/// `mask` for code, in which a password is known by its name, whatever it looks like. Every line keeps
/// its number, although a private key takes several.
pub fn mask_in_place(text: &str) -> Cow<'_, str> {
    replace_secrets(text, in_order(find(text).into_iter().chain(named_passwords(text))), true)
}

/// The value in `password = "…"`, or in `PASSWORD=…` if it has a digit and so is no variable or type.
fn named_passwords(text: &str) -> impl Iterator<Item = Secret> {
    const NAMES: &[&str] = &["passphrase", "passwd", "password", "secret"];
    memchr::memchr2_iter(b'=', b':', text.as_bytes()).filter_map(|sign| {
        let start = run_end(text.as_bytes(), sign + 1, |byte| byte == b' ');
        let quote = text[start..].bytes().next().filter(|byte| b"\"'".contains(byte));
        let start = start + usize::from(quote.is_some());
        if !ends_with_setting(&text[..start], NAMES) {
            return None;
        }
        let is_inside = |byte: u8| !byte.is_ascii_whitespace() && Some(byte) != quote;
        let span = start..run_end(text.as_bytes(), start, is_inside);
        let value = &text[span.clone()];
        let is_literal = match quote {
            Some(quote) => text.as_bytes().get(span.end) == Some(&quote),
            None => value.contains(char::is_numeric) && !value.contains(['(', '[', '<']),
        };
        let is_one = is_literal && value.len() > 3 && !value.starts_with(['$', '{']);
        is_one.then_some(Secret { kind: "password", span })
    })
}

/// Masks each string of a value, at any depth.
pub fn mask_json(value: &mut Value) {
    match value {
        Value::String(text) => {
            if let Cow::Owned(masked) = mask(text) {
                *text = masked;
            }
        }
        Value::Array(items) => items.iter_mut().for_each(mask_json),
        Value::Object(keys) => keys.values_mut().for_each(mask_json),
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}

fn replace_secrets(text: &str, secrets: Vec<Secret>, keeps_lines: bool) -> Cow<'_, str> {
    let (mut masked, mut copied) = (String::new(), 0);
    for Secret { kind, span } in secrets {
        masked += &text[copied..span.start];
        masked += &format!("{MASK_OPENING}{kind}]");
        copied = span.end;
        if keeps_lines {
            masked.extend(text[span].matches('\n'));
        }
    }
    if copied == 0 { text.into() } else { (masked + &text[copied..]).into() }
}

/// The secrets in `text`, in order and not overlapping.
pub fn find(text: &str) -> Vec<Secret> {
    let tokens = long_words(text.as_bytes()).flat_map(|word| tokens_in(text, word));
    in_order(private_keys(text).chain(url_passwords(text)).chain(tokens))
}

fn in_order(secrets: impl Iterator<Item = Secret>) -> Vec<Secret> {
    let mut found = Vec::from_iter(secrets);
    found.sort_by_key(|secret| secret.span.start);
    found.dedup_by(|later, earlier| later.span.start < earlier.span.end);
    found
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-'
}

fn is_base64_byte(byte: u8) -> bool {
    is_word_byte(byte) || matches!(byte, b'+' | b'/')
}

fn run_end(bytes: &[u8], from: usize, belongs: impl Fn(u8) -> bool) -> usize {
    from + bytes[from..].iter().take_while(|&&byte| belongs(byte)).count()
}

/// Each run of token characters that is long enough to be one.
fn long_words(bytes: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    std::iter::from_fn(move || {
        loop {
            let window = bytes.get(start..start + MIN_TOKEN)?;
            if let Some(kept) = bytes_after_last_space(window.last_chunk()?) {
                start += MIN_TOKEN - kept;
                continue;
            }
            match window.iter().rposition(|&byte| !is_base64_byte(byte)) {
                Some(gap) => start += gap + 1,
                None => {
                    let word = start..run_end(bytes, start + MIN_TOKEN, is_base64_byte);
                    start = word.end;
                    return Some(word);
                }
            }
        }
    })
}

/// Tests sixteen bytes at once for a space or control character: prose is skipped at this pace.
fn bytes_after_last_space(bytes: &[u8; 16]) -> Option<usize> {
    const ONES: u128 = u128::MAX / 0xff;
    let lanes = u128::from_be_bytes(*bytes);
    let spaces = lanes.wrapping_sub(ONES * 0x21) & !lanes & (ONES * 0x80);
    (spaces != 0).then_some(spaces.trailing_zeros() as usize / 8)
}

/// A token may start a word, or follow a separator or an escape inside it, as in `-ghp_…` on a line
/// of a diff, `\nghp_…` in JSON or `%3Dghp_…` in a URL.
fn tokens_in(text: &str, word: Range<usize>) -> Vec<Secret> {
    let (before, whole) = (&text[..word.start], &text[word.clone()]);
    if before.ends_with("hooks.slack.") && whole.starts_with("com/services/") {
        let webhook = Secret { kind: "Slack webhook", span: word.start + 13..word.end };
        let is_real = whole.rsplit('/').next().is_some_and(looks_random);
        return if is_real { vec![webhook] } else { Vec::new() };
    }
    if before.ends_with('\\') && whole.starts_with('_') {
        // A Markdown formatter writes `ghp\_…`.
        let near = &before[before.ceil_char_boundary(before.len().saturating_sub(MAX_SAMPLE))..];
        let is_part = |c: char| c.is_ascii_alphanumeric() || "\\_".contains(c);
        let start = word.start - (near.len() - near.trim_end_matches(is_part).len());
        if let Some(kind) = issuer(&text[start..word.end].replace('\\', "")) {
            return vec![Secret { kind, span: start..word.end }];
        }
    }
    let mut found = Vec::new();
    let mut part_start = word.start;
    for part in whole.split(['/', '+']) {
        let part_end = part_start + part.len();
        let after_escape = rest_of_escape(&text[..part_start], part);
        let after_separators = part.match_indices(['-', '_']).map(|(at, _)| at + 1);
        let mut starts = [0, after_escape].into_iter().chain(after_separators);
        found.extend(starts.find_map(|at| token_at(text, part_start + at..part_end)));
        part_start = part_end + 1;
    }
    if found.is_empty()
        && ends_with_setting(before, SETTINGS)
        && looks_random(whole)
        && !whole.starts_with("0x")
    {
        found.push(Secret { kind: "credential", span: word });
    }
    found
}

/// How many bytes at the start of a word belong to an escape that began before it.
fn rest_of_escape(before: &str, word: &str) -> usize {
    let digits = word.bytes().take_while(u8::is_ascii_digit).count();
    let length = match (before.as_bytes().last(), word.as_bytes()) {
        (Some(b'\\'), [b'u', ..]) => 5,
        (Some(b'\\'), [b'x' | b'0'..=b'7', ..]) => 3,
        (Some(b'\\'), _) => 1,
        (Some(b'%'), [b'2', b'5', ..]) => 4,
        (Some(b'%'), _) => 2,
        // The end of a terminal's code for a colour.
        (Some(b'[' | b';'), _) if word[digits..].starts_with('m') => digits + 1,
        _ => 0,
    };
    length.min(word.len())
}

fn token_at(text: &str, span: Range<usize>) -> Option<Secret> {
    let word = &text[span.clone()];
    if word.starts_with("eyJ") {
        let part_after = |dot: usize, start: &str| {
            text[dot..].starts_with(start).then(|| run_end(text.as_bytes(), dot + 1, is_word_byte))
        };
        let dot = part_after(span.end, ".eyJ")?;
        let end = part_after(dot, ".").filter(|end| end - dot > MIN_TOKEN)?;
        return Some(Secret { kind: "JSON web token", span: span.start..end });
    }
    issuer(&word[..word.len().min(MAX_SAMPLE)]).map(|kind| Secret { kind, span })
}

fn issuer(word: &str) -> Option<&'static str> {
    if word.len() < MIN_TOKEN {
        return None;
    }
    if let Some(rest) = word.strip_prefix("AKIA").or_else(|| word.strip_prefix("ASIA")) {
        let base32 = rest.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'2'..=b'7'));
        return (rest.len() == 16 && base32 && !is_placeholder(rest)).then_some("AWS access key");
    }
    TOKENS.iter().find_map(|&(kind, prefixes, shortest)| {
        let mut likely =
            prefixes.iter().filter(|prefix| prefix.as_bytes()[0] == word.as_bytes()[0]);
        let rest = likely.find_map(|prefix| word.strip_prefix(prefix))?;
        (rest.len() >= shortest && looks_random(rest)).then_some(kind)
    })
}

/// Whether `before` ends as `API_KEY="` or `Authorization: Bearer ` does. The value may be on the
/// next line, or in a pair such as `name: API_KEY` and `value:`.
fn ends_with_setting(before: &str, settings: &[&str]) -> bool {
    let before = &before[before.ceil_char_boundary(before.len().saturating_sub(120))..];
    let is_between = |c: char| c.is_ascii_whitespace() || "\"'`\\:=,".contains(c);
    let name = before.trim_end_matches(is_between);
    let is_scheme = name.ends_with("Bearer") || name.ends_with(": Basic");
    if !before[name.len()..].contains([':', '=']) && !is_scheme {
        return false;
    }
    let name = name.strip_suffix("value").map_or(name, |name| name.trim_end_matches(is_between));
    let backwards = name.bytes().rev().filter(|byte| !b"_- ".contains(byte));
    let backwards = backwards.map(|byte| byte.to_ascii_lowercase());
    settings.iter().any(|setting| backwards.clone().take(setting.len()).eq(setting.bytes().rev()))
}

fn is_placeholder(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    ["example", "xxxxx", "redacted", "your", "changeme", "00000000", "12345678", "abcdefgh"]
        .iter()
        .any(|word| text.contains(word))
}

/// Names and slugs stay in one class of character for long stretches; generated text does not.
fn looks_random(text: &str) -> bool {
    let class = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let switches = |part: &str| {
        part.as_bytes().windows(2).filter(|pair| class(&pair[0]) != class(&pair[1])).count()
    };
    let is_jumbled = |part: &str| part.len() >= 8 && switches(part) * 4 >= part.len();
    let has_digit = text.bytes().any(|byte| byte.is_ascii_digit());
    let is_not_camel_case = has_digit || switches(text) * 5 >= text.len() * 2;
    text.split(['-', '_']).any(is_jumbled) && is_not_camel_case && !is_placeholder(text)
}

/// PEM blocks with key material in them. Prose that only names the header is left alone.
fn private_keys(text: &str) -> impl Iterator<Item = Secret> {
    let bytes = text.as_bytes();
    let mut passed = 0;
    memmem::find_iter(bytes, "-----BEGIN ").filter_map(move |start| {
        if start < passed {
            return None;
        }
        let label_end =
            run_end(bytes, start + 11, |byte| byte == b' ' || byte.is_ascii_alphanumeric());
        if !text[start..label_end].contains("PRIVATE KEY") {
            return None;
        }
        let near = &bytes[label_end..bytes.len().min(label_end + 300)];
        let material =
            label_end + long_words(near).find(|word| has_key_material(&near[word.clone()]))?.start;
        passed = match memmem::find(&bytes[material..], b"-----END ") {
            Some(at) => {
                let label = material + at + 9;
                let dashes =
                    run_end(bytes, label, |byte| byte == b' ' || byte.is_ascii_uppercase());
                run_end(bytes, dashes, |byte| byte == b'-')
            }
            None => bytes.len(),
        };
        Some(Secret { kind: "private key", span: start..passed })
    })
}

/// Unlike a commit's hash or a long slug, base64 has letters of both cases and no dashes.
fn has_key_material(word: &[u8]) -> bool {
    word.split(|byte| *byte == b'-').any(|run| {
        run.len() >= 40
            && run.iter().any(u8::is_ascii_lowercase)
            && run.iter().any(u8::is_ascii_uppercase)
    })
}

/// The password in `scheme://user:password@host`.
fn url_passwords(text: &str) -> impl Iterator<Item = Secret> {
    memchr_iter(b'@', text.as_bytes()).filter_map(|at| {
        let start = text[..at].rfind(|c: char| c.is_whitespace() || c == '/' || c == '@')? + 1;
        text.get(..start).filter(|before| before.ends_with("://"))?;
        let (user, password) = text[start..at].split_once(':')?;
        let is_variable = password.contains(['$', '<', '{', '[', '*']);
        let is_a_word = password.chars().all(|c| c.is_alphabetic() || c == '_' || c == '-');
        let is_local =
            ["localhost", "127.0.0.1"].iter().any(|host| text[at + 1..].starts_with(host));
        let is_real = password.len() >= 8 && password != user && !is_placeholder(password);
        (is_real && !is_variable && !is_a_word && !is_local)
            .then(|| Secret { kind: "password in a URL", span: at - password.len()..at })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Made at run time, so that no scanner takes this file for a leak.
    fn random(len: usize) -> String {
        let mut rng = fastrand::Rng::with_seed(len as u64);
        std::iter::repeat_with(|| rng.alphanumeric()).take(len).collect()
    }

    fn found(text: &str) -> Vec<(&'static str, &str)> {
        find(text).into_iter().map(|secret| (secret.kind, &text[secret.span])).collect()
    }

    #[test]
    fn a_password_in_code_is_known_by_its_name() {
        for (code, masked) in [
            ("password = \"horse\"\n", "password = \"[redacted password]\"\n"),
            ("DB_PASSWORD=hunter2\nPORT=80", "DB_PASSWORD=[redacted password]\nPORT=80"),
            ("{'secret': 'é-é-é'}", "{'secret': '[redacted password]'}"),
        ] {
            assert_eq!(mask_in_place(code), masked);
        }
        for code in
            ["password: str", "password = sha256(a)", "password: '${PW}'", "password: 'Too short'"]
        {
            assert_eq!(mask_in_place(code), code);
        }
    }

    #[test]
    fn each_token_is_found_wherever_it_starts() {
        for &(kind, prefixes, shortest) in TOKENS {
            for (at, prefix) in prefixes.iter().enumerate() {
                let token = format!("{prefix}{}", random(shortest + at));
                for pad in 0..25 {
                    let text = format!("{} `{token}`.", "é".repeat(pad));
                    assert_eq!(found(&text), [(kind, token.as_str())]);
                }
            }
        }
    }

    #[test]
    fn the_span_is_the_secret_alone() {
        let (key, aws) = (random(40), format!("AKIA{}", "Q7RZ".repeat(4)));
        let jwt = format!("eyJ{key}.eyJ{key}.{key}");
        let pem = format!("-----BEGIN RSA {0}-----\n{key}\n-----END RSA {0}-----", "PRIVATE KEY");
        for (before, secret, after, kind) in [
            ("id=", &aws, "", "AWS access key"),
            ("https://host/keys/", &aws, "/x", "AWS access key"),
            ("aws_secret_access_key = \"", &key, "\"", "credential"),
            ("Authorization: Bearer ", &key, "", "credential"),
            ("postgres://app:", &key, "@db.internal/shop", "password in a URL"),
            ("Use ", &jwt, ". Then", "JSON web token"),
            ("Key:\n", &pem, "\nMore", "private key"),
        ] {
            assert_eq!(found(&format!("{before}{secret}{after}")), [(kind, secret.as_str())]);
        }
    }

    #[test]
    fn a_token_is_masked_however_it_is_wrapped() {
        let token = format!("ghp_{}", random(36));
        for before in
            [r"a\n", r"a\\n", r"\u0022", r"\x22", "%3D", "%253D", "-", "_", "KEY_", "\x1b[1;32m"]
        {
            let text = format!("{before}{token}/{token}");
            assert_eq!(mask(&text), format!("{before}{0}/{0}", "[redacted GitHub token]"));
        }
        let nested = serde_json::json!(format!(r#"{{"api_key": "{}"}}"#, random(40))).to_string();
        assert_eq!(mask(&nested), r#""{\"api_key\": \"[redacted credential]\"}""#);
    }

    #[test]
    fn a_secret_is_found_as_formatters_lay_it_out() {
        for before in [
            "const API_KEY =\n  \"",
            "- name: API_KEY\n  value: ",
            r#"{"name":"api_key","value":""#,
            r"Use ghp\_",
        ] {
            assert_eq!(find(&format!("{before}{}", random(36))).len(), 1, "{before}");
        }
    }

    #[test]
    fn a_private_key_can_be_masked_with_every_line_in_its_place() {
        let text =
            format!("-----BEGIN {0}-----\n{1}\n-----END {0}-----\nlast", "PRIVATE KEY", random(60));
        assert_eq!(mask_in_place(&text), "[redacted private key]\n\n\nlast");
    }

    #[test]
    fn talk_about_secrets_is_not_a_secret() {
        for text in [
            "AKIAIOSFODNN7EXAMPLE and ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
            "depends_on: [sk-learn-is-pinned-to-1-4-until-the-2026-migration]",
            "hf_AutoModelForSequenceClassificationHead",
            "The file starts with -----BEGIN OPENSSH PRIVATE KEY----- and is never shared.",
            "-----BEGIN PRIVATE KEY----- went in 3fa9c1d2e4b03fa9c1d2e4b03fa9c1d2e4b0aa17",
            "title: -----BEGIN PRIVATE KEY--\nsource: Notes/2026-03-02-where-the-deploy-key-is-kept",
            "postgres://app:${DB_PASSWORD}@db, redis://user:password@host, a@b.example",
            "api_key: payments/production/gateway-b-2026",
            "commit 3fa9c1d2e4b03fa9c1d2e4b03fa9c1d2e4b0aa17, gateway-a: settled@3fa9c1d2e4b0",
            "日本\u{3000}語@example",
        ] {
            assert_eq!(found(text), [], "{text}");
        }
    }
}
