//! Writes that nobody is there to confirm: the inbox, batches and direct writes.
