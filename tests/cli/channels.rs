//! Channels: saving one, a command that hangs, and what decision records say of time and premises.
