//! `strata inbox`
