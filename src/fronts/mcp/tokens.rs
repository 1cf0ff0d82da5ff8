//! One-use tokens for proposals that wait to be confirmed.

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};

use crate::pure::error::{Error, Result};

const LIFETIME: Duration = Duration::from_secs(30 * 60);
const CAPACITY: usize = 64;

pub struct Tokens<T> {
    issued: VecDeque<Issued<T>>,
}

struct Issued<T> {
    token: String,
    at: Instant,
    /// `None` once spent, so that a second use can be told from a wrong token.
    held: Option<T>,
}

impl<T> Default for Tokens<T> {
    fn default() -> Self {
        Self { issued: VecDeque::new() }
    }
}

impl<T> Tokens<T> {
    pub fn issue(&mut self, held: T, now: Instant) -> String {
        if self.issued.len() == CAPACITY {
            self.issued.pop_front();
        }
        // Random, so that a token of an earlier server confirms nothing in this one.
        let token = format!("{:016x}", RandomState::new().hash_one(now));
        self.issued.push_back(Issued { token: token.clone(), at: now, held: Some(held) });
        token
    }

    /// Spends the token, unless `check` refuses what it holds.
    pub fn redeem(
        &mut self,
        token: &str,
        now: Instant,
        check: impl FnOnce(&T) -> Result<()>,
    ) -> Result<T> {
        let refuse =
            |reason| Error::new(reason).help("propose the write again if it is still wanted");
        let issued = self.issued.iter_mut().find(|issued| issued.token == token);
        let issued = issued.ok_or_else(|| refuse("no proposal is waiting under this token"))?;
        if now.duration_since(issued.at) > LIFETIME {
            return Err(refuse("the proposal is stale: it is more than 30 minutes old"));
        }
        issued.held.as_ref().map(check).transpose()?;
        issued.held.take().ok_or_else(|| refuse("this token was already used"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn redeem(tokens: &mut Tokens<u8>, token: &str, now: Instant) -> String {
        tokens
            .redeem(token, now, |_| Ok(()))
            .map_or_else(|error| error.to_string(), |held| held.to_string())
    }

    #[test]
    fn a_token_is_good_once_and_outlives_a_refusal() {
        let (mut tokens, now) = (Tokens::default(), Instant::now());
        let (first, second) = (tokens.issue(1, now), tokens.issue(2, now));
        assert!(tokens.redeem(&second, now, |_| Err(Error::new("wrong scope"))).is_err());
        assert_eq!(redeem(&mut tokens, &second, now), "2");
        assert!(redeem(&mut tokens, &second, now).contains("already used"));
        assert!(redeem(&mut tokens, &first, now + LIFETIME * 2).contains("stale"));
    }

    #[test]
    fn the_oldest_proposal_makes_room() {
        let (mut tokens, now) = (Tokens::default(), Instant::now());
        let issued: Vec<_> = (0..=CAPACITY).map(|_| tokens.issue(1, now)).collect();
        assert!(redeem(&mut tokens, &issued[0], now).contains("no proposal"));
        assert_eq!(redeem(&mut tokens, &issued[1], now), "1");
    }
}
