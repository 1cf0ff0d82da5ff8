//! Whether a hook was called by `git commit --amend`, which Git does not tell it.

use gix::actor::SignatureRef;

use super::Repo;

/// Two commits in a row can have the same author and the same second. So a match with a HEAD that
/// is younger than this does not prove an amendment.
const SETTLED_SECONDS: i64 = 2;

impl Repo {
    /// Where the system shows Git's command line, as Linux does, that gives the answer. Elsewhere
    /// it compares the author and date that Git exports with those of HEAD, since an amendment
    /// keeps both.
    pub fn is_amending(&self) -> bool {
        let by_author = || {
            // A script that fixes the dates may give every commit the same ones.
            if std::env::var_os("GIT_COMMITTER_DATE").is_some() {
                return None;
            }
            let head = self.find_commit(self.head().ok()??).ok()?;
            let exported = |name| std::env::var(name).ok();
            let (email, date) = (exported("GIT_AUTHOR_EMAIL")?, exported("GIT_AUTHOR_DATE")?);
            Some(is_taken_over(head.author().ok()?, &email, &date, chrono::Utc::now().timestamp()))
        };
        by_command_line().or_else(by_author).unwrap_or(false)
    }
}

/// `None` where no `git commit` is seen among the processes above this one.
fn by_command_line() -> Option<bool> {
    let read = |process: &str, file| std::fs::read(format!("/proc/{process}/{file}")).ok();
    let parent = |process: &String| {
        let status = String::from_utf8(read(process, "status")?).ok()?;
        Some(status.lines().find_map(|line| line.strip_prefix("PPid:"))?.trim().to_owned())
    };
    let mut callers = std::iter::successors(Some("self".to_owned()), parent);
    let git = callers.find(|process| read(process, "comm").is_some_and(|name| name == b"git\n"))?;
    let line = read(&git, "cmdline")?;
    let has = |word: &[u8]| line.split(|byte| *byte == 0).any(|argument| argument == word);
    has(b"--amend").then_some(true).or_else(|| has(b"commit").then_some(false))
}

/// `date` is as Git exports it: `@SECONDS +ZONE`.
fn is_taken_over(head: SignatureRef<'_>, email: &str, date: &str, now: i64) -> bool {
    head.email == email
        && date.strip_prefix('@') == Some(head.time)
        && now - head.seconds() >= SETTLED_SECONDS
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_author_and_date_of_a_settled_head_mean_an_amendment() {
        let head = SignatureRef { name: "A".into(), email: "a@b.c".into(), time: "1000 +0530" };
        assert!(is_taken_over(head, "a@b.c", "@1000 +0530", 1002));
        assert!(!is_taken_over(head, "a@b.c", "@1000 +0530", 1001));
        assert!(!is_taken_over(head, "a@b.c", "@1002 +0530", 1002));
        assert!(!is_taken_over(head, "d@b.c", "@1000 +0530", 1002));
    }
}
