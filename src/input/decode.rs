use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::Read;

/// The text without its byte-order mark, and as UTF-8 if that was UTF-16's. All other bytes pass
/// through. Past the first three bytes, a read waits for no more than the input has ready.
pub fn decoded(input: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input)
}
