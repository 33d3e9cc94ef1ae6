//! The bytes around the JSON: the chunks of a `.glb`, and the buffers that a file names.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::{Result, fail};
use crate::pose::model::LoadSibling;

/// A file's JSON, and its binary chunk if it has one.
pub(super) fn split(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    if bytes.starts_with(b"version https://git-lfs") {
        return fail("it is a Git LFS pointer; run `git lfs pull` to fetch the file itself");
    }
    if bytes.starts_with(b"Kaydara FBX") {
        return fail("it is an FBX file; export it as glTF");
    }
    let Some(mut rest) = bytes.strip_prefix(b"glTF") else {
        return Ok((bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes), None));
    };
    let (version, _length) = (take_word(&mut rest)?, take_word(&mut rest)?);
    if version != 2 {
        return fail(format!("it is glTF {version}, and only glTF 2 can be read"));
    }
    let Some(json) = take_chunk(&mut rest, b"JSON")? else { return fail("its first chunk is not JSON") };
    Ok((json, if rest.is_empty() { None } else { take_chunk(&mut rest, b"BIN\0")? }))
}

fn take<'a>(rest: &mut &'a [u8], count: usize) -> Result<&'a [u8]> {
    rest.split_off(..count).map_or_else(|| fail("it is cut short"), Ok)
}

fn take_word(rest: &mut &[u8]) -> Result<usize> {
    take(rest, 4).map(little_endian)
}

/// `None` for a chunk of another kind.
fn take_chunk<'a>(rest: &mut &'a [u8], kind: &[u8]) -> Result<Option<&'a [u8]>> {
    let (length, found) = (take_word(rest)?, take(rest, 4)?);
    Ok(Some(take(rest, length)?).filter(|_| found == kind))
}

/// Of at most four bytes.
pub(super) fn little_endian(bytes: &[u8]) -> usize {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte))
}

pub(super) fn fetch(uri: &str, load_sibling: LoadSibling<'_>) -> Result<Vec<u8>> {
    if let Some(data) = uri.strip_prefix("data:") {
        let text = data.split_once(";base64,").map(|(_, text)| text.trim_end_matches('='));
        let bytes = text.and_then(|text| STANDARD_NO_PAD.decode(text).ok());
        return bytes.map_or_else(|| fail("its embedded data is not base64"), Ok);
    }
    let path = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
    if path.starts_with('/') || path.contains(':') {
        return fail(format!("`{path}` is not a relative path"));
    }
    load_sibling(&path).or_else(|error| fail(format!("cannot read `{path}`: {error}")))
}
