//! Encodings, damaged documents and limits.

use greenroom_import::scxml;

use crate::{assert_refused, import, try_import};

const DOCUMENT: &str = "<scxml>\n<state id='caf\u{e9}'/>\n</scxml>";

#[test]
fn every_usual_encoding_reads_alike() {
    let marked = format!("\u{feff}{}", DOCUMENT.replace('\n', "\r\n"));
    let latin_1 = format!("<?xml version='1.0' encoding='ISO-8859-1'?>{DOCUMENT}");
    let variants: [Vec<u8>; 6] = [
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into(),
        latin_1.chars().map(|c| c as u8).collect(),
        DOCUMENT.replace('\u{e9}', "&#233;").into(),
        format!("<!DOCTYPE scxml SYSTEM 'scxml.dtd'>{DOCUMENT}").into(),
    ];
    for bytes in variants {
        assert_eq!(scxml("x.scxml", bytes).unwrap().yaml, scxml("x.scxml", DOCUMENT).unwrap().yaml);
    }
}

#[test]
fn a_damaged_document_is_refused_with_its_line() {
    assert_refused(scxml("x.scxml", b"<scxml>\n<state id='\xFF'/></scxml>"), 2, "not UTF-8");
    assert_refused(scxml("x.scxml", "<scxml>\n<state>\n</scxml>"), 3, "well-formed");
    assert_refused(scxml("x.scxml", "<scxml>\n<state/>"), 2, "well-formed");
    assert_refused(scxml("x.scxml", "\n<html/>"), 2, "`<scxml>`");
    assert_refused(scxml("x.scxml", "<scxml/>"), 1, "no states");
    assert_refused(scxml("x.scxml", ""), 1, "well-formed");
}

#[test]
fn a_document_cut_short_anywhere_is_refused() {
    let whole =
        "<?xml version='1.0'?><!-- é --><scxml><state id='é'><![CDATA[ ]]></state></scxml>".as_bytes();
    assert!(scxml("x.scxml", whole).is_ok());
    (0..whole.len()).for_each(|length| assert!(scxml("x.scxml", &whole[..length]).is_err()));
}

#[test]
fn entities_are_never_expanded() {
    let document = "\n<!DOCTYPE scxml [<!ENTITY name 'a'>]><scxml><state id='&name;'/></scxml>";
    assert_refused(scxml("x.scxml", document), 2, "entities");
}

#[test]
fn nesting_is_bounded() {
    let nested = |depth| format!("{}{}", "<state>".repeat(depth), "</state>".repeat(depth));
    import(&nested(59));
    assert_refused(try_import(&nested(100_000)), 1, "nested more than");

    let branches = "<elseif cond='true'/><raise event='e'/>".repeat(10_000);
    let chain = format!("<state id='a'><onentry><if cond='true'>{branches}</if></onentry></state>");
    assert_refused(try_import(&chain), 1, "nested more than");
}
