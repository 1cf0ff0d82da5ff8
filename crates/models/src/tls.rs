//! TLS, the same for every request that Strata makes.

use std::sync::Arc;

use ureq::tls::{RootCerts, TlsConfig};

/// Trusts what the platform trusts, so that a company's own certificate authority works.
#[expect(
    deprecated,
    reason = "ring lacks post-quantum key exchange, but builds with only a C compiler"
)]
pub fn config() -> TlsConfig {
    TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .build()
}
