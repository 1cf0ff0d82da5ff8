//! A language server: what Strata knows, shown in an editor. It holds no rule of its own.
