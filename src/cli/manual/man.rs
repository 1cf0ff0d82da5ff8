//! A command as a man page.

use clap::Command;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};
use strata_core::error::{Error, Result};

use super::AfterHelp;

/// The name of its file, and its text.
pub fn man_page(command: &Command) -> Result<(String, Vec<u8>)> {
    // The generator would run the epilogue together as one paragraph, under the heading EXTRA.
    let AfterHelp { notes, examples } = AfterHelp::of(command);
    let mut end = Roff::new();
    if !notes.is_empty() {
        end.control("SH", ["NOTES"]).text([roman(notes)]);
    }
    end.control("SH", ["EXAMPLES"]).control("nf", []);
    for example in examples {
        end.text([roman(example)]);
    }
    end.control("fi", []);

    let man = Man::new(command.clone().after_help(None::<&str>))
        .source(concat!("strata ", env!("CARGO_PKG_VERSION")))
        .manual("Strata Manual");
    let mut text = Vec::new();
    man.render(&mut text)
        .and_then(|()| end.to_writer(&mut text))
        .map_err(|cause| Error::new(format!("cannot make a man page: {cause}")))?;
    Ok((man.get_filename(), text))
}
