//! One-use tokens for proposals that wait to be confirmed.

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};

use strata_core::error::{Error, Result};

const LIFETIME: Duration = Duration::from_secs(30 * 60);
const CAPACITY: usize = 64;

pub struct Tokens<T> {
    issued: VecDeque<Issued<T>>,
    /// What was still held by the tokens that made room for newer ones.
    evicted: Vec<T>,
}

struct Issued<T> {
    token: String,
    at: Instant,
    /// `None` once spent, so that a second use can be told from a wrong token.
    held: Option<T>,
}

impl<T> Default for Tokens<T> {
    fn default() -> Self {
        Self { issued: VecDeque::new(), evicted: Vec::new() }
    }
}

impl<T> Tokens<T> {
    pub fn issue(&mut self, held: T, now: Instant) -> String {
        if self.issued.len() == CAPACITY {
            self.evicted.extend(self.issued.pop_front().and_then(|oldest| oldest.held));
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
        let issued = self.find(token)?;
        if now.duration_since(issued.at) > LIFETIME {
            return Err(refusal("the proposal is stale: it is more than 30 minutes old"));
        }
        issued.held.as_ref().map(check).transpose()?;
        self.take(token)
    }

    /// Spends the token, however old it is.
    pub fn take(&mut self, token: &str) -> Result<T> {
        self.find(token)?.held.take().ok_or_else(|| refusal("this token was already used"))
    }

    /// How many tokens are not yet spent.
    pub fn waiting(&self) -> usize {
        self.issued.iter().filter(|issued| issued.held.is_some()).count()
    }

    pub fn take_evicted(&mut self) -> Vec<T> {
        std::mem::take(&mut self.evicted)
    }

    /// Spends every token, oldest first.
    pub fn take_all(&mut self) -> Vec<T> {
        let mut all = self.take_evicted();
        all.extend(self.issued.iter_mut().filter_map(|issued| issued.held.take()));
        all
    }

    fn find(&mut self, token: &str) -> Result<&mut Issued<T>> {
        let issued = self.issued.iter_mut().find(|issued| issued.token == token);
        issued.ok_or_else(|| refusal("no proposal is waiting under this token"))
    }
}

fn refusal(reason: &str) -> Error {
    Error::new(reason).help("propose the write again if it is still wanted")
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
        assert_eq!(tokens.take_all().len(), CAPACITY, "only the one that was redeemed is gone");
    }
}
