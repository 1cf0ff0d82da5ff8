//! `strata hooks agent`: each event of each client, as JSON on standard input.
