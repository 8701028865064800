//! Turns UTF-16, which Windows tools save, into UTF-8. All other bytes pass through.

use std::io::{self, Read};

#[derive(Clone, Copy)]
enum Encoding {
    Unknown,
    Bytes,
    Utf16(fn([u8; 2]) -> u16),
}

pub struct Decoder<'a> {
    input: Box<dyn Read + 'a>,
    encoding: Encoding,
    /// Bytes read but not yet decoded, and bytes decoded but not yet delivered.
    raw: Vec<u8>,
    ready: io::Cursor<Vec<u8>>,
}

impl<'a> Decoder<'a> {
    pub fn new(input: Box<dyn Read + 'a>) -> Self {
        Self { input, encoding: Encoding::Unknown, raw: Vec::new(), ready: io::Cursor::default() }
    }

    /// Reads once, and decodes what it can. False at the end of the input.
    fn pump(&mut self) -> io::Result<bool> {
        let mut piece = [0; 8192];
        let count = self.input.read(&mut piece)?;
        self.raw.extend_from_slice(&piece[..count]);
        if matches!(self.encoding, Encoding::Unknown) && (self.raw.len() >= 3 || count == 0) {
            self.encoding = self.detect();
        }
        let decoded = match self.encoding {
            Encoding::Unknown => Vec::new(),
            Encoding::Bytes => std::mem::take(&mut self.raw),
            Encoding::Utf16(unit) => {
                let mut units: Vec<_> =
                    self.raw.as_chunks().0.iter().map(|&pair| unit(pair)).collect();
                // The first half of a surrogate pair waits for its second.
                units.pop_if(|last| count > 0 && (0xd800..0xdc00).contains(last));
                self.raw.drain(..units.len() * 2);
                String::from_utf16_lossy(&units).into_bytes()
            }
        };
        self.ready = io::Cursor::new(decoded);
        Ok(count > 0 || !self.ready.get_ref().is_empty())
    }

    /// By the byte-order mark, or else by the zero byte in each ASCII character of UTF-16.
    fn detect(&mut self) -> Encoding {
        let zeros =
            |first| self.raw.iter().skip(first).step_by(2).filter(|&&byte| byte == 0).count();
        let (little, big) =
            (Encoding::Utf16(u16::from_le_bytes), Encoding::Utf16(u16::from_be_bytes));
        let (encoding, mark) = match self.raw[..] {
            [0xef, 0xbb, 0xbf, ..] => (Encoding::Bytes, 3),
            [0xff, 0xfe, ..] => (little, 2),
            [0xfe, 0xff, ..] => (big, 2),
            _ if zeros(1) > self.raw.len() / 4 && zeros(1) > 4 * zeros(0) => (little, 0),
            _ if zeros(0) > self.raw.len() / 4 && zeros(0) > 4 * zeros(1) => (big, 0),
            _ => (Encoding::Bytes, 0),
        };
        self.raw.drain(..mark);
        encoding
    }
}

impl Read for Decoder<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match (self.ready.read(buffer)?, self.encoding) {
                (0, Encoding::Bytes) => return self.input.read(buffer),
                (0, _) if self.pump()? => {}
                (count, _) => return Ok(count),
            }
        }
    }
}
