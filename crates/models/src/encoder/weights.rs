//! Reads a network's weights from a file in the safetensors format.
//!
//! Such a file holds the length of its header, the header in JSON, and then the numbers of each tensor.

use serde_json::Value;
use strata_core::error::{Error, Result};

pub struct Weights<'file> {
    /// For each tensor's name, its `data_offsets` say where it lies in `numbers`.
    header: Value,
    numbers: &'file [u8],
}

impl<'file> Weights<'file> {
    pub fn read(file: &'file [u8]) -> Result<Self> {
        Self::split(file)
            .ok_or_else(|| Error::new("the model's weights are not in the safetensors format"))
    }

    fn split(file: &'file [u8]) -> Option<Self> {
        let (header_length, rest) = file.split_first_chunk()?;
        let header_length = usize::try_from(u64::from_le_bytes(*header_length)).ok()?;
        let (header, numbers) = rest.split_at_checked(header_length)?;
        Some(Self { header: serde_json::from_slice(header).ok()?, numbers })
    }

    /// The tensor of this name, row after row. It must hold `count` numbers of 32 bits.
    pub fn tensor(&self, name: &str, count: usize) -> Result<Vec<f32>> {
        match self.bytes_of(name) {
            Some(bytes) if bytes.len() == count * size_of::<f32>() => {
                Ok(bytes.as_chunks().0.iter().map(|number| f32::from_le_bytes(*number)).collect())
            }
            _ => Err(Error::new(format!("the model's weights lack the {count} numbers of {name}"))),
        }
    }

    fn bytes_of(&self, name: &str) -> Option<&'file [u8]> {
        let offsets = &self.header[name]["data_offsets"];
        let start = usize::try_from(offsets[0].as_u64()?).ok()?;
        let end = usize::try_from(offsets[1].as_u64()?).ok()?;
        self.numbers.get(start..end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file() -> Vec<u8> {
        let header = br#"{"bias":{"dtype":"F32","shape":[2],"data_offsets":[4,12]}}"#;
        let numbers = [9.0, 1.5, -2.0].map(f32::to_le_bytes);
        [&(header.len() as u64).to_le_bytes()[..], header, numbers.as_flattened()].concat()
    }

    #[test]
    fn a_tensor_is_found_by_its_name_and_size() {
        let file = file();
        let weights = Weights::read(&file).unwrap();
        assert_eq!(weights.tensor("bias", 2).unwrap(), [1.5, -2.0]);
        assert!(weights.tensor("bias", 3).is_err());
        assert!(weights.tensor("weight", 2).is_err());
    }

    #[test]
    fn a_file_that_is_cut_short_is_an_error() {
        let file = file();
        for length in 0..file.len() {
            let tensor = Weights::read(&file[..length]).and_then(|cut| cut.tensor("bias", 2));
            assert!(tensor.is_err(), "{length} bytes were enough");
        }
    }
}
