//! The `SKILL.md` of a built skill. It carries a seal over its own text, which tells whether a person has edited it.

use unicode_normalization::UnicodeNormalization;

use crate::model::prose::{excerpt, markdown_text, one_line};
use crate::model::{Entry, Fingerprint, Id};
use crate::sweep::caution::Caution;

const NAME_LIMIT: usize = 64;
const DESCRIPTION_LIMIT: usize = 1024;
const SOURCE: &str = "strata-source";
const SEAL: &str = "strata-seal";

/// What a built skill says of itself.
#[derive(Debug, PartialEq)]
pub struct Built {
    pub source: Id,
    /// The fingerprint of the procedure's text when the skill was built.
    pub fingerprint: Option<Fingerprint>,
    pub is_marked: bool,
    pub is_withdrawn: bool,
    pub is_hand_edited: bool,
}

impl Built {
    /// `None` for a skill that Strata did not build.
    pub fn read(text: &str) -> Option<Self> {
        let text = text.trim_start_matches('\u{feff}');
        let text = Some(text).filter(|text| text.starts_with("---"))?;
        let head = || text.lines().skip(1).take_while(|line| line.trim_end() != "---");
        let field = |key: &str| {
            let value =
                head().find_map(|line| line.trim().strip_prefix(key)?.strip_prefix(':'))?.trim();
            Some(
                serde_json::from_str(value).unwrap_or_else(|_| value.trim_matches('\'').to_owned()),
            )
        };
        let source = Id::new(&field(SOURCE)?);
        let is_sealed = field(SEAL)
            .is_some_and(|claimed| seal(&text.replacen(&seal_line(&claimed), "", 1)) == claimed);
        Some(Self {
            source,
            fingerprint: field("strata-fingerprint").and_then(|hex| hex.parse().ok()),
            is_marked: field("strata-status").is_some_and(|status| status == "needs-review"),
            is_withdrawn: field("strata-status").is_some_and(|status| status == "withdrawn"),
            is_hand_edited: !is_sealed,
        })
    }
}

/// Turns an id into a skill's name, which may use only a few characters. If that loses any, a hash
/// is added so that two ids cannot get one name.
pub fn name_for(id: &Id) -> String {
    let key = id.key().replace(':', "-");
    let letters: String =
        key.nfkd().filter(|c| !unicode_normalization::char::is_combining_mark(*c)).collect();
    let words = letters
        .split(|c: char| !c.is_ascii_lowercase() && !c.is_ascii_digit())
        .filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join("-");
    if name == key && (1..=NAME_LIMIT).contains(&name.len()) {
        return name;
    }
    let stem = if name.is_empty() { "procedure" } else { &name[..name.len().min(NAME_LIMIT - 7)] };
    format!("{}-{}", stem.trim_end_matches('-'), &blake3::hash(id.key().as_bytes()).to_hex()[..6])
}

/// `path` is where the skill's file goes.
pub fn render(
    path: &str,
    name: &str,
    source: &Id,
    procedure: &Entry,
    body: &str,
    is_flagged: bool,
    cautions: &[Caution],
) -> String {
    let (id, title, body) = (one_line(source.as_str()), one_line(&procedure.title), body.trim());
    // An agent chooses a skill by its description alone, so the mark goes there too.
    let (status, prefix, notice) = if is_flagged {
        let notice = "> **Needs review.** This procedure is flagged: what it rests on may no longer hold. \
            Run `strata review` before you follow it.\n\n";
        ("needs-review", "NEEDS REVIEW, do not rely on it: ", notice.to_owned())
    } else if !cautions.is_empty() {
        let reasons = markdown_text(&Caution::summary(cautions), 600);
        let notice = format!("> **Caution:** {reasons}. Check that before you follow it.\n\n");
        ("proved", "CAUTION, it may be out of date: ", notice)
    } else {
        ("proved", "", String::new())
    };
    let opening =
        body.lines().take_while(|line| line.starts_with(char::is_alphabetic)).collect::<Vec<_>>();
    let description = format!("{prefix}{}. {}", title.trim_end_matches('.'), opening.join(" "));
    let heading = if body.starts_with("# ") { String::new() } else { format!("# {title}\n\n") };
    let head = format!(
        "---\nname: {}\ndescription: {}\nmetadata:\n  {SOURCE}: {}\n  strata-fingerprint: \"{}\"\n  strata-status: {status}\n  ",
        quoted(name),
        quoted(&excerpt(&description, DESCRIPTION_LIMIT)),
        quoted(source.as_str()),
        procedure.fingerprint,
    );
    let tail = format!(
        "\n---\n\n{notice}{heading}{}\n\nBuilt by Strata from the procedure `{id}`. Change the procedure, not this file.\n",
        body.replace("\r\n", "\n"),
    );
    // Other agents fill in no arguments, and would keep the backslashes.
    let is_for_claude = path.split('/').any(|folder| folder == ".claude");
    sealed(&head, &if is_for_claude { without_placeholders(&tail) } else { tail })
}

/// Claude Code puts a skill's arguments in place of `$1` and `$ARGUMENTS`, unless one backslash comes first.
fn without_placeholders(markdown: &str) -> String {
    let mut out = String::new();
    for (at, c) in markdown.char_indices() {
        let is_placeholder = markdown[at..].strip_prefix('$').is_some_and(|name| {
            name.starts_with(|c: char| c.is_ascii_digit()) || name.starts_with("ARGUMENTS")
        });
        if is_placeholder && !out.ends_with('\\') {
            out.push('\\');
        }
        out.push(c);
    }
    out
}

/// What stands in for a skill that Git tracks once it is withdrawn. It does not say why, so that
/// two branches which withdraw the skill for different reasons write the same file.
pub fn render_withdrawn(name: &str, source: &Id) -> String {
    let head = format!(
        "---\nname: {}\ndescription: \"WITHDRAWN, do not use it.\"\nmetadata:\n  {SOURCE}: {}\n  strata-status: withdrawn\n  ",
        quoted(name),
        quoted(source.as_str()),
    );
    let tail = format!(
        "\n---\n\nStrata withdrew this skill, because the procedure `{}` is no longer the one that was proved.\n\
         Delete this folder once no open branch changes it.\n",
        one_line(source.as_str()),
    );
    sealed(&head, &tail)
}

fn sealed(head: &str, tail: &str) -> String {
    let tail = inert(tail);
    format!("{head}{}{tail}", seal_line(&seal(&format!("{head}{tail}"))))
}

/// Keeps the text from running commands. When Claude Code loads a skill, it runs any code span that
/// follows a lone `!`, and any block whose fence ends in `!`.
fn inert(markdown: &str) -> String {
    let markdown = markdown.replace("```!", "``` !");
    let mut out = String::new();
    for (at, c) in markdown.char_indices() {
        let is_space = |c: char| c.is_whitespace() || c == '\u{feff}';
        if markdown[at..].starts_with("!`") && out.ends_with(is_space) {
            out.push('\\');
        }
        out.push(c);
    }
    out
}

fn seal_line(seal: &str) -> String {
    format!("{SEAL}: \"{seal}\"")
}

/// The hash ignores line endings, because Git may change them on checkout.
fn seal(unsealed: &str) -> String {
    blake3::hash(unsealed.replace('\r', "").trim_end().as_bytes()).to_hex()[..16].to_owned()
}

/// Quotes text so that it is a string in both YAML and JSON. The result never holds `---`, at which
/// the reference validator would end the frontmatter.
fn quoted(text: &str) -> String {
    crate::syntax::quoted(text).replace("---", r"--\u002d")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn skill(title: &str, body: &str) -> String {
        skill_at(".claude/skills/deploy/SKILL.md", title, body)
    }

    fn skill_at(path: &str, title: &str, body: &str) -> String {
        let fingerprint = Fingerprint::of(title, body);
        let procedure = Entry { title: title.into(), fingerprint, ..Entry::default() };
        render(path, "deploy", &Id::new("a---b"), &procedure, body, false, &[])
    }

    #[test]
    fn claude_code_alone_is_kept_from_filling_in_arguments() {
        let body = r"1. Run $1 $ARGUMENTS[0] \$2 $HOME";
        assert!(skill("Ship", body).contains(r"Run \$1 \$ARGUMENTS[0] \$2 $HOME"));
        assert!(skill_at(".agents/skills/deploy/SKILL.md", "Ship", body).contains(body));
    }

    #[test]
    fn any_edit_but_line_endings_breaks_the_seal() {
        let text = skill("Deploy", "1. Build.\n2. Ship.");
        let edited = |text: &str| Built::read(text).unwrap().is_hand_edited;
        assert_eq!(Built::read(&text).unwrap().source.as_str(), "a---b");
        assert!(!edited(&text) && !edited(&format!("\u{feff}{}", text.replace('\n', "\r\n"))));
        assert!(
            edited(&text.replace("Ship", "Test"))
                && edited(&text.replace("name: \"deploy", "name: \"ship"))
        );
        assert!(edited(&text.replace(SEAL, "note")));
        assert_eq!(Built::read("---\nname: mine\n---\nstrata-source: x\n"), None);
    }

    #[test]
    fn a_title_stays_text_in_the_frontmatter() {
        let text = skill("a: \"b\" --- #c\nname: forged", &"語".repeat(5000));
        let head: serde_yaml::Value =
            serde_yaml::from_str(text.split("---").nth(1).unwrap()).unwrap();
        let description = head["description"].as_str().unwrap();
        assert!(description.starts_with("a: \"b\" --- #c name: forged. 語"));
        assert_eq!(
            (head["name"].as_str(), description.chars().count()),
            (Some("deploy"), DESCRIPTION_LIMIT)
        );
    }

    #[test]
    fn loading_a_skill_runs_nothing() {
        let text = skill("Ship !`id`", "!`make`\n```!\nmake\n```\nUse `println!` or `!`.");
        let body = text.split("---\n\n").nth(1).unwrap();
        let expected = "# Ship \\!`id`\n\n\\!`make`\n``` !\nmake\n```\nUse `println!` or `!`.";
        assert!(body.starts_with(expected), "{body}");
    }

    #[test]
    fn every_id_gives_a_name_of_its_own() {
        assert_eq!(name_for(&Id::new("Rotate-Keys")), "rotate-keys");
        let long = "step-".repeat(30);
        let ids = ["v1.2", "v1_2", "v1-2", "café", "配置", "../x", &long, &format!("{long}x")];
        let names: std::collections::BTreeSet<_> =
            ids.iter().map(|id| name_for(&Id::new(id))).collect();
        let valid = regex::Regex::new("^[a-z0-9]+(-[a-z0-9]+)*$").unwrap();
        assert_eq!(names.len(), ids.len());
        assert!(
            names.iter().all(|name| valid.is_match(name) && name.len() <= NAME_LIMIT),
            "{names:?}"
        );
    }
}
