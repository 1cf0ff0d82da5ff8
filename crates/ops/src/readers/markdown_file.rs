//! One Markdown file of a folder that is ingested.

use strata_core::model::Date;
use strata_core::syntax::Document;

pub struct MarkdownFile {
    /// Its path in the project; or for a file from elsewhere, from the name of its repository or folder on.
    pub source: String,
    pub path_in_folder: String,
    /// The same, with no extension.
    pub name: String,
    pub text: String,
    /// The day on which Git first saw it.
    pub added: Option<Date>,
}

impl MarkdownFile {
    pub fn stem(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or(&self.name)
    }

    /// A page may open with a rule that only looks like a fence. Then all of it is body.
    pub fn body<'a>(&'a self, document: &Document<'a>) -> &'a str {
        if document.broken.is_some() && document.fields.is_empty() {
            &self.text
        } else {
            document.body()
        }
    }

    /// The day in a name such as `2026-03-02 standup` or `20260302-use-b`.
    pub fn day_in_name(&self) -> Option<Date> {
        [10, 8].into_iter().find_map(|length| {
            let (start, rest) = self.stem().split_at_checked(length)?;
            Date::parse(start)
                .ok()
                .filter(|day| day.year() > 1970 && !rest.starts_with(char::is_numeric))
        })
    }
}
