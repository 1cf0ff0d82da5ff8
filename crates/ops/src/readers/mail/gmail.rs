//! Gmail's labels. An export of all mail includes the trash, spam and drafts, labelled in the account's language.

use std::collections::BTreeSet;

use mail_parser::{HeaderForm, Message};
use strata_core::model::prose::some_of;

/// For each language: the inbox, and then the labels of mail that was thrown away or never sent.
const LABELS: &[(&str, &[&str])] = &[
    ("inbox", &["trash", "bin", "spam", "draft", "drafts"]),
    ("posteingang", &["papierkorb", "entwurf", "entwürfe"]),
    ("boîte de réception", &["corbeille", "brouillon", "brouillons"]),
    ("recibidos", &["papelera", "borrador", "borradores"]),
    ("caixa de entrada", &["lixeira", "lixo", "rascunho", "rascunhos"]),
    ("posta in arrivo", &["cestino", "bozza", "bozze"]),
    ("postvak in", &["prullenbak", "concepten"]),
    ("inkorgen", &["papperskorgen", "skräppost", "utkast"]),
    ("innboks", &["papirkurv", "søppelpost", "utkast"]),
    ("indbakke", &["papirkurv", "kladde", "kladder"]),
    ("odebrane", &["kosz", "wersja robocza", "wersje robocze"]),
    ("doručená pošta", &["koš", "koncepty"]),
    ("gelen kutusu", &["çöp kutusu", "taslak", "taslaklar"]),
    ("входящие", &["корзина", "спам", "черновик", "черновики"]),
    ("受信トレイ", &["ゴミ箱", "迷惑メール", "下書き"]),
    ("收件箱", &["已删除邮件", "垃圾邮件", "草稿"]),
    ("收件匣", &["垃圾桶", "垃圾郵件", "草稿"]),
    ("받은편지함", &["휴지통", "스팸", "스팸함", "임시보관함"]),
];
/// An English export of one label may have nothing from the inbox, but will have one of these.
const OTHER_ENGLISH_LABELS: &[&str] = &["archived", "sent", "opened", "unread"];
const MAX_NAMED: usize = 20;

/// The message's labels, in lower case.
pub fn labels(message: &Message<'_>) -> Vec<String> {
    let mut labels = Vec::new();
    for header in message.header_as("X-Gmail-Labels", HeaderForm::Text) {
        let list = header.as_text().unwrap_or_default().to_lowercase();
        labels.extend(list.split(',').map(|label| label.trim().to_owned()));
    }
    labels.retain(|label| !label.is_empty());
    labels
}

pub fn means_discarded(label: &str) -> bool {
    LABELS.iter().any(|(_, discarded)| discarded.contains(&label))
}

/// Finds out, over a whole mailbox, whether its labels are in a language that is known here.
#[derive(Default)]
pub struct LabelsSeen {
    is_language_known: bool,
    unknown: BTreeSet<String>,
}

impl LabelsSeen {
    pub fn add(&mut self, labels: &[String]) {
        for label in labels {
            self.is_language_known |= LABELS.iter().any(|(inbox, _)| inbox == label)
                || OTHER_ENGLISH_LABELS.contains(&label.as_str());
            if self.unknown.len() < MAX_NAMED && !means_discarded(label) {
                self.unknown.insert(label.clone());
            }
        }
    }

    pub fn notice(&self) -> Option<String> {
        if self.is_language_known || self.unknown.is_empty() {
            return None;
        }
        Some(format!(
            "the language of its Gmail labels is not known, so trash, spam and drafts may have been filed; \
             export it with Gmail set to English (its labels include {})",
            some_of(&self.unknown, MAX_NAMED)
        ))
    }
}
