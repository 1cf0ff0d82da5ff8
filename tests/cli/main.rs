//! The real binary, run as a user would, in a sealed folder with real Git.

mod sandbox;
#[path = "../../crates/core/src/fixture/story.rs"]
mod story;
mod suggest;
mod suggest_anchors;
mod suspects;

#[cfg(unix)]
mod action;
mod adopting;
#[cfg(target_os = "linux")]
mod agent_clients;
mod agent_differences;
mod agent_documents;
mod agent_hooks;
#[cfg(target_os = "linux")]
mod agent_limits;
mod agent_sessions;
mod audit;
mod audit_fronts;
mod audit_links;
mod audit_names;
mod audit_right_lines;
mod backup;
mod briefing;
mod cache;
#[cfg(unix)]
mod channels;
mod consolidating;
mod corrections;
mod detectors;
mod disclosure;
mod eips;
mod embedding;
mod endpoint;
mod extraction;
mod filing;
mod fixing;
mod git;
mod graph;
#[cfg(target_os = "linux")]
mod hardening;
#[cfg(unix)]
mod id_completion;
mod inbox;
mod ingest;
#[cfg(target_os = "linux")]
mod ingest_limits;
mod installing;
#[cfg(unix)]
mod judge;
#[cfg(target_os = "linux")]
mod judge_clients;
#[cfg(unix)]
mod judge_of_docs;
mod judging;
mod kit;
mod ledger;
mod llama;
mod locomo;
mod manual;
mod mcp;
mod mcp_following;
mod mcp_parity;
mod mcp_wire;
mod mcp_writes;
mod neovim;
mod reading;
mod recall;
mod records;
mod released;
mod scopes;
mod selftest;
mod skills;
mod trust;
mod validity;
mod verdicts;
mod view;
#[cfg(unix)]
mod walking;
mod wipe;
mod wiring;
