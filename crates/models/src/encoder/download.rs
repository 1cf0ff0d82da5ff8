//! Downloads a file of a known size, going on from where an earlier attempt stopped.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::time::Duration;

use ureq::http::StatusCode;

use crate::tls;

/// How often a connection may drop in one run.
const ATTEMPTS: usize = 5;

/// Adds to `file` what it lacks of the `size` bytes at `url`. After an error, it keeps what has arrived.
pub fn complete(file: &mut File, url: &str, size: u64) -> Result<(), ureq::Error> {
    let agent = ureq::Agent::config_builder()
        .tls_config(tls::config())
        .timeout_connect(Some(Duration::from_secs(30)))
        .timeout_global(Some(Duration::from_secs(1800)))
        .build()
        .new_agent();
    for _ in 1..ATTEMPTS {
        let length_before = file.metadata()?.len();
        let outcome = download_rest(&agent, file, url, size);
        let has_grown = file.metadata()?.len() > length_before;
        if outcome.is_ok() || !has_grown {
            return outcome;
        }
    }
    download_rest(&agent, file, url, size)
}

fn download_rest(
    agent: &ureq::Agent,
    file: &mut File,
    url: &str,
    size: u64,
) -> Result<(), ureq::Error> {
    let mut start = file.seek(SeekFrom::End(0))?;
    if start >= size {
        return Ok(());
    }
    let mut request = agent.get(url);
    if start > 0 {
        request = request.header("Range", format!("bytes={start}-"));
    }
    let response = request.call()?;
    // A server is free to ignore the range, and send the whole file.
    if response.status() != StatusCode::PARTIAL_CONTENT {
        file.set_len(0)?;
        start = file.seek(SeekFrom::Start(0))?;
    }
    io::copy(&mut response.into_body().into_reader().take(size - start), file)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpListener;

    use super::*;

    /// Completes a file of ten bytes from a server that gives these responses in turn.
    /// Returns the file, and the range that each request asked for.
    fn downloaded(start: &str, responses: &'static [&str]) -> (String, Vec<Option<String>>) {
        let server = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/file", server.local_addr().unwrap());
        let serving = std::thread::spawn(move || {
            let mut ranges = Vec::new();
            for response in responses {
                let mut stream = server.accept().unwrap().0;
                let lines =
                    BufReader::new(&stream).lines().map(|line| line.unwrap().to_lowercase());
                let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                ranges.push(
                    head.iter().find_map(|line| Some(line.strip_prefix("range: ")?.to_owned())),
                );
                stream.write_all(response.as_bytes()).unwrap();
            }
            ranges
        });
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(start.as_bytes()).unwrap();
        complete(&mut file, &url, 10).unwrap();
        file.rewind().unwrap();
        (io::read_to_string(file).unwrap(), serving.join().unwrap())
    }

    #[test]
    fn a_download_goes_on_after_an_earlier_run_and_after_a_dropped_connection() {
        let responses = &[
            "HTTP/1.1 206 Partial Content\r\nContent-Length: 8\r\n\r\n234",
            "HTTP/1.1 206 Partial Content\r\nContent-Length: 5\r\n\r\n56789",
        ];
        let ranges = vec![Some("bytes=2-".into()), Some("bytes=5-".into())];
        assert_eq!(downloaded("01", responses), ("0123456789".into(), ranges));
    }

    #[test]
    fn a_server_that_ignores_the_range_starts_the_file_again() {
        let responses = &["HTTP/1.1 200 OK\r\nContent-Length: 10\r\n\r\n0123456789"];
        assert_eq!(downloaded("01", responses).0, "0123456789");
    }
}
