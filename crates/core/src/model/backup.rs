//! `[backup]` in `strata.toml`, and the rule for which archives are kept.

use std::path::PathBuf;

use chrono::Datelike;
use schemars::JsonSchema;
use serde::Deserialize;

use super::Date;

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Backup {
    /// The folder of archives.
    pub to: Option<PathBuf>,
    /// Public keys, any one of which can restore.
    pub recipients: Vec<String>,
    /// A shell command that copies `$STRATA_ARCHIVE` offsite.
    pub push: Option<String>,
    pub keep: Retention,
}

/// How many archives to keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Retention {
    /// The latest archives.
    #[serde(default)]
    pub last: usize,
    /// Days whose last archive is kept.
    #[serde(default)]
    pub daily: usize,
    /// Weeks whose last archive is kept.
    #[serde(default)]
    pub weekly: usize,
    /// Months whose last archive is kept.
    #[serde(default)]
    pub monthly: usize,
}

impl Default for Retention {
    fn default() -> Self {
        Self { last: 3, daily: 7, weekly: 4, monthly: 12 }
    }
}

impl Retention {
    /// Whether to keep each archive, given their days from the newest back. The newest is always kept.
    /// Only periods that have an archive count, so a long pause in backups expires nothing.
    pub fn keeps(self, days: &[Date]) -> Vec<bool> {
        let mut kept: Vec<_> = (0..days.len()).map(|at| at < self.last.max(1)).collect();
        let mut keep_last_of = |periods: usize, period: fn(Date) -> (i32, u32)| {
            let lasts =
                (0..days.len()).filter(|&at| at == 0 || period(days[at]) != period(days[at - 1]));
            lasts.take(periods).for_each(|at| kept[at] = true);
        };
        keep_last_of(self.daily, |day| (day.year(), day.month() * 100 + day.day()));
        keep_last_of(self.weekly, |day| {
            let week = chrono::NaiveDate::from_ymd_opt(day.year(), day.month(), day.day())
                .unwrap_or_default()
                .iso_week();
            (week.year(), week.week())
        });
        keep_last_of(self.monthly, |day| (day.year(), day.month()));
        kept
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kept(rule: Retention) -> Vec<String> {
        let newest = Date::from_ymd(2026, 3, 11).unwrap();
        let twice_a_day: Vec<_> = (0..200).map(|at| newest.plus_days(-at / 2)).collect();
        let pairs = twice_a_day.iter().zip(rule.keeps(&twice_a_day));
        pairs.filter(|(_, kept)| *kept).map(|(day, _)| day.to_string()).collect()
    }

    #[test]
    fn archives_thin_out_with_age() {
        let rule = Retention { last: 2, daily: 2, weekly: 2, monthly: 3 };
        assert_eq!(
            kept(rule),
            ["2026-03-11", "2026-03-11", "2026-03-10", "2026-03-08", "2026-02-28", "2026-01-31"]
        );
    }

    #[test]
    fn no_rule_removes_the_newest() {
        assert_eq!(kept(Retention { last: 0, daily: 0, weekly: 0, monthly: 0 }), ["2026-03-11"]);
    }
}
