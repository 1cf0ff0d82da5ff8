//! What people call the keys of a record.

use std::sync::LazyLock;

use crate::model::{Config, Key};

pub const STATUS: &str = "status, state, stage, lifecycle, adr status, decision status, \
    current status, rfc status, document status, proposal status, statut, estado, stato, статус, \
    Статус, 状态, ステータス, 상태";
/// The better a name is as the day on which a note was written, the earlier it comes.
pub const RECORDED: &str = "recorded, created, created at, created on, created date, date created, \
    creation date, date, decided, decided on, decision date, date decided, date accepted, date of submission, submitted, start date, \
    published, pub date, generated.at, timestamp, datum, fecha, дата, Дата, 日期, 日付, 날짜";
pub const PREMISES: &str = "depends on, requires, dependencies, depends, depends upon, builds on, \
    built on, based on, premises, prerequisites, assumes, relies on, rests on, derived from";
pub const PREDECESSORS: &str = "supersedes, supercedes, replaces, obsoletes, deprecates";
pub const SUCCESSORS: &str =
    "superseded by, superceded by, replaced by, obsoleted by, deprecated by, successor";
pub const AUTHORS: &str = "author, authors, author(s), deciders, decision makers";
pub const UPDATED: &str = "updated, last updated, changelog";

/// Whether a label is in one of these lists, whatever its case and separators.
pub fn is_among(label: &str, list: &str) -> bool {
    list.split(", ").any(|listed| Key::same_name(listed, label))
}

/// Whether a label is one that records have at their top, be it read or not.
pub fn is_usual(label: &str) -> bool {
    let others = "owner, owners, version, reviewers, approvers, team";
    [STATUS, RECORDED, PREMISES, PREDECESSORS, SUCCESSORS, AUTHORS, UPDATED, others]
        .iter()
        .any(|list| is_among(label, list))
}

/// The settings for reading records that have none of their own, under which every label here is read.
pub fn usual_settings() -> &'static Config {
    static SETTINGS: LazyLock<Config> = LazyLock::new(|| {
        let mut settings =
            String::from("notes = { links = 'files', text_fields = true }\n[fields]\n");
        for (key, names) in [
            (Key::Status, STATUS),
            (Key::Recorded, RECORDED),
            (Key::DependsOn, PREMISES),
            (Key::Supersedes, PREDECESSORS),
            (Key::SupersededBy, SUCCESSORS),
        ] {
            settings += &format!("{key} = ['{}']\n", names.replace(", ", "', '"));
        }
        Config::parse(&settings).expect("valid settings")
    });
    &SETTINGS
}
