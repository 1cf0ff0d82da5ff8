//! Entries' vectors, by fingerprint. They take long to make, so unlike a cache they outlive a new build.
//!
//! The file is a row of records of one size, each with its own checksum. It grows by appending, so a
//! run that is stopped keeps its work, and damage costs only the records that it touches.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;
use strata_code::workdir::Stat;
use strata_core::error::{Error, Result};
use strata_core::model::Fingerprint;
use xxhash_rust::xxh3::xxh3_64;

use super::Project;

const FILE: &str = "vectors-all-MiniLM-L6-v2";
const WIDTH: usize = 384;
/// A checksum, then a fingerprint and a scale, then a signed byte for each dimension.
const CHECKSUM: usize = 8;
const HEAD: usize = CHECKSUM + 6 + 4;
const RECORD: usize = HEAD + WIDTH;

#[derive(Clone, Default)]
pub struct Vectors {
    bytes: Vec<u8>,
    /// Each sound record's offset and scale.
    places: HashMap<Fingerprint, (usize, f32)>,
}

impl Vectors {
    pub fn new(texts: &[Fingerprint], vectors: &[Vec<f32>]) -> Self {
        let records = texts.iter().zip(vectors).flat_map(|(text, vector)| encode(*text, vector));
        Self::decode(records.collect())
    }

    pub fn extend(&mut self, more: Self) {
        let start = self.bytes.len();
        self.places
            .extend(more.places.into_iter().map(|(text, (at, scale))| (text, (start + at, scale))));
        self.bytes.extend(more.bytes);
    }

    fn decode(bytes: Vec<u8>) -> Self {
        let sound = bytes.chunks_exact(RECORD).enumerate().filter_map(|(number, record)| {
            let (checksum, rest) = record.split_first_chunk::<CHECKSUM>()?;
            let (fingerprint, scale) = postcard::from_bytes(rest).ok()?;
            (*checksum == xxh3_64(rest).to_le_bytes())
                .then_some((fingerprint, (number * RECORD, scale)))
        });
        Self { places: sound.collect(), bytes }
    }

    pub fn has(&self, text: Fingerprint) -> bool {
        self.places.contains_key(&text)
    }

    pub fn vector(&self, text: Fingerprint) -> Option<Vec<f32>> {
        let (at, scale) = *self.places.get(&text)?;
        let stored = &self.bytes[at + HEAD..at + RECORD];
        Some(stored.iter().map(|byte| scale * f32::from(byte.cast_signed())).collect())
    }

    pub fn cosine(&self, text: Fingerprint, query: &[f32]) -> Option<f32> {
        let (at, scale) = *self.places.get(&text)?;
        let (stored, query) =
            (self.bytes[at + HEAD..at + RECORD].as_chunks::<16>().0, query.as_chunks::<16>().0);
        // Separate sums, which the compiler can keep in vector registers.
        let mut sums = [0.0; 16];
        for (stored, query) in stored.iter().zip(query) {
            for lane in 0..16 {
                sums[lane] += f32::from(stored[lane].cast_signed()) * query[lane];
            }
        }
        Some(scale * sums.iter().sum::<f32>())
    }
}

fn encode(text: Fingerprint, vector: &[f32]) -> Vec<u8> {
    let scale = vector.iter().fold(f32::MIN_POSITIVE, |most, value| most.max(value.abs())) / 127.0;
    let mut rest = postcard::to_stdvec(&(text, scale)).unwrap_or_default();
    rest.extend(vector.iter().map(|value| ((value / scale).round() as i8).cast_unsigned()));
    [&xxh3_64(&rest).to_le_bytes()[..], &rest].concat()
}

impl Project {
    pub fn is_embedded(&self) -> bool {
        self.vectors_path().symlink_metadata().is_ok_and(|found| found.is_file())
    }

    /// `None` where the store has never been embedded. A server reads the file again only when it
    /// has grown or been replaced.
    pub fn vectors(&self) -> Option<Arc<Vectors>> {
        static LAST_READ: Mutex<Option<(Stat, Arc<Vectors>)>> = Mutex::new(None);
        let file = self.vectors_path().symlink_metadata().ok().filter(|found| found.is_file())?;
        let mut last_read = LAST_READ.lock().unwrap_or_else(PoisonError::into_inner);
        if last_read.as_ref().is_none_or(|(stat, _)| *stat != Stat::of(&file)) {
            let vectors = Vectors::decode(fs::read(self.vectors_path()).ok()?);
            *last_read = Some((Stat::of(&file), vectors.into()));
        }
        last_read.as_ref().map(|(_, vectors)| vectors.clone())
    }

    /// Prepares the file for appending. Vectors of texts that are not `wanted` are kept, since
    /// another branch may use them, until they make up more than half of the file.
    pub fn tidy_vectors(&self, wanted: &[Fingerprint]) -> Result<()> {
        let old = self.vectors();
        let is_tidy = |old: &Vectors| {
            old.bytes.len() == old.places.len() * RECORD && old.places.len() <= 2 * wanted.len()
        };
        if old.as_deref().is_some_and(is_tidy) {
            return Ok(());
        }
        let Vectors { bytes, mut places } = Arc::unwrap_or_clone(old.unwrap_or_default());
        let kept = wanted.iter().filter_map(|text| places.remove(text));
        let kept: Vec<_> = kept.map(|(at, _)| &bytes[at..at + RECORD]).collect();
        self.writing_vectors(|| {
            let mut file = tempfile::NamedTempFile::new_in(self.create_state_dir()?)?;
            file.write_all(&kept.concat())?;
            file.persist(self.vectors_path()).map(drop).map_err(|failure| failure.error)
        })
    }

    pub fn add_vectors(&self, new: &Vectors) -> Result<()> {
        self.writing_vectors(|| {
            File::options().append(true).open(self.vectors_path())?.write_all(&new.bytes)
        })
    }

    pub fn forget_vectors(&self) -> Result<()> {
        self.writing_vectors(|| match fs::remove_file(self.vectors_path()) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed,
        })
    }

    fn vectors_path(&self) -> PathBuf {
        self.state_dir().join(FILE)
    }

    fn writing_vectors(&self, write: impl FnOnce() -> io::Result<()>) -> Result<()> {
        write().map_err(|cause| Error::io("write", &self.vectors_path(), cause))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unit_vector(seed: u64) -> Vec<f32> {
        let mut random = fastrand::Rng::with_seed(seed);
        let vector: Vec<_> = (0..WIDTH).map(|_| random.f32() - 0.5).collect();
        let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt();
        vector.iter().map(|value| value / length).collect()
    }

    #[test]
    fn damage_costs_only_the_records_that_it_touches() {
        let dir = tempfile::tempdir().unwrap();
        let project = Project::with_config(dir.path(), String::new()).unwrap();
        let texts = ["a", "b", "c"].map(|title| Fingerprint::of(title, ""));
        let vectors = [1, 2, 3].map(unit_vector);
        project.tidy_vectors(&texts).unwrap();
        project.add_vectors(&Vectors::new(&texts, &vectors)).unwrap();

        let mut bytes = fs::read(project.vectors_path()).unwrap();
        bytes[RECORD - 1] ^= 1;
        fs::write(project.vectors_path(), &bytes[..3 * RECORD - 5]).unwrap();
        let has = || texts.map(|text| project.vectors().unwrap().has(text));
        assert_eq!(has(), [false, true, false]);

        project.tidy_vectors(&texts).unwrap();
        project.add_vectors(&Vectors::new(&texts[2..], &vectors[2..])).unwrap();
        assert_eq!(has(), [false, true, true]);
        let cosine = project.vectors().unwrap().cosine(texts[2], &vectors[2]).unwrap();
        assert!((cosine - 1.0).abs() < 0.002, "{cosine}");
    }
}
