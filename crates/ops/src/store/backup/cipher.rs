//! Encryption with age, to public keys: the machine that makes backups need not be able to read them.

use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::Path;
use std::str::FromStr;

use age::{DecryptError, Decryptor, Encryptor, IdentityFile, pq, x25519};
use strata_core::error::{Error, Result};
use strata_core::syntax::text_of;

const KEY_REMEDY: &str = "run `age-keygen -o key.txt`, and give the `age1…` key that it prints \
                          as --recipient, or under `recipients` in [backup]";

const POST_QUANTUM: &str = "age1pq1";
const MAX_IDENTITY_BYTES: u64 = 1 << 20;

pub struct Recipients {
    keys: Vec<Box<dyn age::Recipient>>,
    /// The private half of an extra key. It lets a new archive be read back and checked, and is
    /// never stored.
    pub checker: Identities,
}

pub struct Identities(Vec<Box<dyn age::Identity + Send + Sync>>);

impl Recipients {
    #[expect(deprecated, reason = "the `age` of most systems knows only classic keys")]
    pub fn parse(texts: &[String]) -> Result<Self> {
        if texts.is_empty() {
            return Err(Error::new("there is no key to encrypt the backup to").help(KEY_REMEDY));
        }
        if texts.iter().any(|text| text.trim().starts_with(POST_QUANTUM)) {
            let checker = pq::Identity::generate();
            Self::of_one_kind(texts, checker.to_public(), checker)
        } else {
            let checker = x25519::Identity::generate();
            Self::of_one_kind(texts, checker.to_public(), checker)
        }
    }

    /// Adding a classic key would defeat a post-quantum one, so age allows only one kind of key in
    /// a file.
    fn of_one_kind<R: age::Recipient + FromStr + 'static>(
        texts: &[String],
        public: R,
        checker: impl age::Identity + Send + Sync + 'static,
    ) -> Result<Self> {
        let mut keys: Vec<Box<dyn age::Recipient>> = vec![Box::new(public)];
        for (number, text) in (1..).zip(texts) {
            // The message does not repeat the text, because a private key may have been given by
            // mistake.
            let refusal = |_| {
                Error::new(format!("recipient {number} {}", fault_of(text.trim()))).help(KEY_REMEDY)
            };
            keys.push(Box::new(text.trim().parse::<R>().map_err(refusal)?));
            if is_weak_key(text.trim()) {
                let message =
                    format!("recipient {number} is a weak key, which anyone could decrypt for");
                return Err(Error::new(message).help(KEY_REMEDY));
            }
        }
        Ok(Self { keys, checker: Identities(vec![Box::new(checker)]) })
    }

    pub fn encrypt(&self, plain: &Path, out: impl Write) -> io::Result<()> {
        let encryptor = Encryptor::with_recipients(self.keys.iter().map(|key| &**key));
        let mut writer = encryptor.map_err(io::Error::other)?.wrap_output(out)?;
        io::copy(&mut File::open(plain)?, &mut writer)?;
        writer.finish()?.flush()
    }
}

/// Whether a classic key is all zeros, or another point that gives the same secret whatever the
/// sender's key is. The `age` crate panics on those.
fn is_weak_key(recipient: &str) -> bool {
    let Ok((_, bytes)) = bech32::decode(recipient) else { return false };
    let Ok(point) = <[u8; 32]>::try_from(bytes) else { return false };
    x25519_dalek::x25519([1; 32], point) == [0; 32]
}

/// Why a recipient that did not parse is refused. The `age` program takes more kinds than these.
fn fault_of(recipient: &str) -> &'static str {
    // Bech32 has no `1` after its separator, so a second one ends a plugin's name.
    let names_a_plugin = recipient.strip_prefix("age1").is_some_and(|rest| rest.contains('1'));
    if recipient.starts_with("ssh-") {
        "is an SSH key, and only age's own keys are taken"
    } else if names_a_plugin && !recipient.starts_with(POST_QUANTUM) {
        "is damaged, or a plugin's key, and only age's own keys are taken"
    } else {
        "is not an age public key, or not of the others' kind"
    }
}

impl Identities {
    /// As in `age`, the path `-` is standard input.
    pub fn read(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        let mut read =
            |source: &mut dyn Read| source.take(MAX_IDENTITY_BYTES).read_to_end(&mut bytes);
        let filled = if path == "-" {
            read(&mut io::stdin())
        } else {
            File::open(path).and_then(|mut file| read(&mut file))
        };
        filled.map_err(|cause| Error::io("read", path, cause))?;
        let text: String = text_of(&bytes).lines().flat_map(|line| [line.trim(), "\n"]).collect();
        let keys = IdentityFile::from_buffer(text.as_bytes())
            .ok()
            .and_then(|file| file.into_identities().ok());
        keys.filter(|keys| !keys.is_empty()).map(Self).ok_or_else(|| {
            let is_encrypted = ["age-encryption.org/", "-----BEGIN AGE ENCRYPTED FILE"]
                .iter()
                .any(|start| bytes.starts_with(start.as_bytes()));
            Error::new(format!("{} holds no age private key", path.display())).help(if is_encrypted {
                "if it is a key under a passphrase: `age --decrypt FILE | strata restore … --identity -`"
            } else {
                "give the file that `age-keygen` wrote, with its `AGE-SECRET-KEY-1…` line"
            })
        })
    }

    pub fn decrypt(&self, archive: &Path, plain: &Path) -> Result<()> {
        let damaged = |cause: &dyn std::fmt::Display| {
            Error::new(format!("{} is damaged, or is no age archive: {cause}", archive.display()))
                .help("try another copy of it, or an earlier backup")
        };
        let file = File::open(archive).map_err(|cause| Error::io("read", archive, cause))?;
        let keys = self.0.iter().map(|key| &**key as &dyn age::Identity);
        let mut reader = match Decryptor::new_buffered(BufReader::new(file))
            .and_then(|file| file.decrypt(keys))
        {
            Ok(reader) => reader,
            Err(DecryptError::NoMatchingKeys) => {
                return Err(Error::new(format!("that key does not open {}", archive.display()))
                    .help("use the private key of one of the recipients that it was made for"));
            }
            Err(cause) => return Err(damaged(&cause)),
        };
        let copied = File::create(plain).and_then(|mut out| io::copy(&mut reader, &mut out));
        copied.map(drop).map_err(|cause| match cause.kind() {
            io::ErrorKind::InvalidData | io::ErrorKind::UnexpectedEof => damaged(&cause),
            _ => Error::io("write", plain, cause),
        })
    }
}
