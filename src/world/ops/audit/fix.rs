//! Writes plain renames into the documents. Nothing but the names changes.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use super::checkout::{Checkout, Document};
use super::{Audited, Finding};
use crate::pure::error::{Error, Result};

/// Moves each finding that it mends to `fixed`. A document that cannot be written stops no other.
pub fn apply(checkout: &Checkout, audited: &mut Audited, dry_run: bool) {
    let mut unwritten = Vec::new();
    for findings in audited.findings.chunk_by(|one, other| one.path == other.path) {
        let found =
            checkout.documents.binary_search_by(|document| document.path.cmp(&findings[0].path));
        let Some(position) = found.ok().filter(|_| findings.iter().any(|finding| finding.fixable))
        else {
            continue;
        };
        let document = &checkout.documents[position];
        if let Err(error) = rewrite(&checkout.top, document, findings, dry_run) {
            audited.warnings.push(error);
            unwritten.push(&document.path);
        }
    }
    let is_fixed = |finding: &Finding| finding.fixable && !unwritten.contains(&&finding.path);
    (audited.fixed, audited.findings) = audited.findings.drain(..).partition(is_fixed);
}

fn rewrite(top: &Path, document: &Document, findings: &[Finding], dry_run: bool) -> Result<()> {
    let (path, file) = (Path::new(&document.path), top.join(&document.path));
    let bytes = fs::read(&file).map_err(|cause| Error::io("read", path, cause))?;
    let text = document.text.as_bytes();
    let Some(byte_order_mark) = bytes.strip_suffix(text) else {
        return Err(Error::io("fix", path, "it is not UTF-8, or has changed meanwhile")
            .help("save it as UTF-8, and run the audit again"));
    };
    let (mut rewritten, mut copied) = (byte_order_mark.to_vec(), 0);
    for finding in findings.iter().filter(|finding| finding.fixable) {
        for (span, replacement) in &finding.replacements {
            if span.start >= copied {
                rewritten.extend(&text[copied..span.start]);
                rewritten.extend(replacement.as_bytes());
                copied = span.end;
            }
        }
    }
    rewritten.extend(&text[copied..]);
    if dry_run {
        return Ok(());
    }
    replace_file(&file, &rewritten).map_err(|cause| Error::io("write", path, cause))
}

/// By a rename, so that a crash leaves the old document or the new one. The file keeps its mode.
fn replace_file(file: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut new = tempfile::NamedTempFile::new_in(file.parent().unwrap_or(file))?;
    new.write_all(bytes)?;
    new.as_file().set_permissions(file.metadata()?.permissions())?;
    new.as_file().sync_all()?;
    new.persist(file)?;
    Ok(())
}
