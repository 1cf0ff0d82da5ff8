//! Strata: a Git-native Markdown knowledge store that flags what rests on a dead premise.
//!
//! This crate has the fronts, which take a request, call `strata_ops` and show the result. The stable
//! interfaces are the command line, its JSON and the files. `ARCHITECTURE.md` maps the code.

mod cli;
mod lsp;
mod mcp;
mod watch;

/// Reading a store is mostly small allocations on several threads, which the system's is slow at.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::run(std::env::args_os())
}
