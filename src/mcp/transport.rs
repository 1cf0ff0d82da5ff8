//! JSON-RPC lines over stdio. The SDK's own transport drops a line that is not JSON in silence and does not say why
//! it refuses a long one; this one answers each with a reason, and goes on.

use std::io::{self, BufRead, BufReader, Read, Write};

use rmcp::model::{
    ClientJsonRpcMessage, ErrorData, JsonRpcMessage, RequestId, ServerJsonRpcMessage,
};
use rmcp::{RoleServer, transport::Transport};
use serde::Deserialize;
use tokio::sync::mpsc;

/// The longest message, in bytes.
const MESSAGE_LIMIT: usize = 1 << 20;
/// How far into a longer one its id is looked for. Looking takes memory where a key or the nesting has no end.
const ID_SEARCH_LIMIT: u64 = 32 << 20;
/// How many bytes are read ahead of the server. Up to this, a client that writes all its requests
/// before it reads any reply cannot block both sides.
const READ_AHEAD_LIMIT: usize = 16 << 20;

/// A line as it was read. Parsed, it could take many times the memory.
enum RawLine {
    Text(Vec<u8>),
    TooLong(Option<RequestId>),
}

enum Line {
    Message(Box<ClientJsonRpcMessage>),
    Refused(ErrorData, Option<RequestId>),
    Blank,
}

pub struct Stdio {
    lines: mpsc::UnboundedReceiver<RawLine>,
    /// Tells the reading thread the size of each line that has left the queue.
    taken: std::sync::mpsc::Sender<usize>,
    /// Whether the server has asked the client anything. A stray reply would end the SDK's handshake.
    asked: bool,
}

impl Stdio {
    pub fn open() -> Self {
        let (sender, lines) = mpsc::unbounded_channel();
        let (taken, taken_sizes) = std::sync::mpsc::channel();
        std::thread::spawn(move || read_ahead(&mut io::stdin().lock(), &sender, &taken_sizes));
        Self { lines, taken, asked: false }
    }
}

/// Reads lines into the queue until the input ends, and waits whenever the queue is full.
fn read_ahead(
    input: &mut impl BufRead,
    queue: &mpsc::UnboundedSender<RawLine>,
    taken_sizes: &std::sync::mpsc::Receiver<usize>,
) {
    let mut queued = 0;
    while let Ok(Some(line)) = read_line(input) {
        queued += line.size();
        if queue.send(line).is_err() {
            return;
        }
        queued -= taken_sizes.try_iter().sum::<usize>();
        while queued > READ_AHEAD_LIMIT {
            let Ok(size) = taken_sizes.recv() else { return };
            queued -= size;
        }
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.asked |= matches!(message, JsonRpcMessage::Request(_));
        std::future::ready(write_line(&message))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            // The SDK starts a task for each message. Those run first, so that they cannot pile up.
            tokio::task::yield_now().await;
            let line = self.lines.recv().await?;
            self.taken.send(line.size()).ok();
            match line.parse() {
                Line::Message(message) => {
                    if self.asked
                        || !matches!(
                            *message,
                            JsonRpcMessage::Response(_) | JsonRpcMessage::Error(_)
                        )
                    {
                        return Some(*message);
                    }
                }
                Line::Refused(error, id) => write_line(&JsonRpcMessage::error(error, id)).ok()?,
                Line::Blank => {}
            }
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn write_line(message: &ServerJsonRpcMessage) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    io::stdout().write_all(&line)
}

fn read_line(input: &mut impl BufRead) -> io::Result<Option<RawLine>> {
    let mut head = Vec::new();
    if input.take(MESSAGE_LIMIT as u64 + 1).read_until(b'\n', &mut head)? == 0 {
        return Ok(None);
    }
    if head.len() > MESSAGE_LIMIT && !head.ends_with(b"\n") {
        // Some clients put the id last, and wait for ever unless the refusal carries it.
        let mut rest = RestOfLine { input, ended: false };
        let id = request_id(BufReader::new(head.as_slice().chain(&mut rest).take(ID_SEARCH_LIMIT)));
        io::copy(&mut rest, &mut io::sink())?;
        return Ok(Some(RawLine::TooLong(id)));
    }
    Ok(Some(RawLine::Text(head)))
}

impl RawLine {
    /// The memory that it takes.
    fn size(&self) -> usize {
        let on_the_heap = match self {
            Self::Text(bytes) => bytes.capacity(),
            Self::TooLong(Some(RequestId::String(id))) => id.len(),
            Self::TooLong(_) => 0,
        };
        size_of::<Self>() + on_the_heap
    }

    fn parse(self) -> Line {
        let bytes = match self {
            Self::Text(bytes) => bytes,
            Self::TooLong(id) => {
                let reason = "the message is longer than the limit of 1 MiB; send a shorter text";
                return Line::Refused(ErrorData::invalid_request(reason, None), id);
            }
        };
        let line = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii();
        match serde_json::from_slice(line) {
            Ok(message) => Line::Message(message),
            Err(_) if line.is_empty() => Line::Blank,
            Err(error) if error.is_data() => {
                let reason = "not a JSON-RPC message: send one object with `jsonrpc`, `id`, `method` and an object as `params`";
                Line::Refused(ErrorData::invalid_request(reason, None), request_id(line))
            }
            Err(error) => {
                let reason = format!("not JSON: {error}; send one message a line");
                Line::Refused(ErrorData::parse_error(reason, None), None)
            }
        }
    }
}

fn request_id(message: impl Read) -> Option<RequestId> {
    #[derive(Deserialize)]
    struct Envelope {
        id: RequestId,
    }
    serde_json::from_reader(message).ok().map(|Envelope { id }| id)
}

/// Reads to the end of the line, and no further.
struct RestOfLine<'a, R> {
    input: &'a mut R,
    ended: bool,
}

impl<R: BufRead> Read for RestOfLine<'_, R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.ended {
            return Ok(0);
        }
        let mut ready = self.input.fill_buf()?;
        if let Some(newline) = memchr::memchr(b'\n', ready) {
            ready = &ready[..=newline];
        }
        let count = ready.read(out)?;
        self.ended = out[..count].ends_with(b"\n");
        self.input.consume(count);
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PING: &str = r#"{"jsonrpc":"2.0","id":1,"method":"ping"}"#;

    fn read_all(input: &str) -> Vec<String> {
        let mut input = input.as_bytes();
        let describe = |line: RawLine| match line.parse() {
            Line::Message(_) => "message".to_owned(),
            Line::Refused(error, id) => format!("{} {}", error.code.0, serde_json::json!(id)),
            Line::Blank => "blank".to_owned(),
        };
        std::iter::from_fn(|| read_line(&mut input).unwrap()).map(describe).collect()
    }

    #[test]
    fn a_bad_line_costs_only_itself() {
        let input = format!("\u{feff}{PING}\r\n\r\n{{oops\n{{\"id\":7}}\n{PING}");
        assert_eq!(read_all(&input), ["message", "blank", "-32700 null", "-32600 7", "message"]);
    }

    #[test]
    fn a_long_line_is_refused_by_its_id_wherever_that_stands() {
        let long = "x".repeat(MESSAGE_LIMIT);
        let input = format!("{{\"params\":\"{long}\",\"id\":\"last\"}}\n{long}{long}\n{PING}\n");
        assert_eq!(read_all(&input), ["-32600 \"last\"", "-32600 null", "message"]);
    }

    #[test]
    fn reading_stops_while_the_queue_is_full() {
        let flood = format!("{PING}\n").repeat(READ_AHEAD_LIMIT / PING.len());
        let (mut input, (queue, mut lines)) = (flood.as_bytes(), mpsc::unbounded_channel());
        // With its sender gone, the wait for room ends the reading.
        let (_, nothing_taken) = std::sync::mpsc::channel();
        read_ahead(&mut input, &queue, &nothing_taken);
        let queued: usize =
            std::iter::from_fn(|| lines.try_recv().ok()).map(|line| line.size()).sum();
        assert!(!input.is_empty() && queued.abs_diff(READ_AHEAD_LIMIT) < 1_000, "{queued}");
    }

    #[test]
    fn a_message_of_just_the_limit_is_read() {
        let padded = PING.to_owned() + &" ".repeat(MESSAGE_LIMIT - PING.len());
        assert_eq!(read_all(&format!("{padded}\n{padded} \n")), ["message", "-32600 1"]);
    }
}
