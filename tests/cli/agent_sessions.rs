//! A ledger that fills itself from the sessions of an agent.
