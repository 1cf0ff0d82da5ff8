//! Real coding agents, run against a scripted model on loopback.
