//! Bad files give an error that says what is wrong, and never a panic.

use greenroom::Time;
use greenroom::pose::{Matrix, Pose};
use serde_json::{Value, json};

use crate::gltf::{Gltf, about, load};
use crate::models::slider;

#[track_caller]
fn assert_refused(bytes: &[u8], reason: &str) {
    let error = load(bytes).unwrap_err().to_string();
    assert!(error.contains(reason), "{error}");
}

#[test]
fn a_file_of_another_kind_is_named_for_what_it_is() {
    assert_refused(b"", "it is not valid glTF");
    assert_refused(b"version https://git-lfs.github.com/spec/v1", "Git LFS pointer");
    assert_refused(b"Kaydara FBX Binary", "FBX");
    assert_refused(br#"{ "asset": { "version": "1.0" }, "nodes": {} }"#, "it is glTF 1.0");
    assert_refused(&slider().glb()[..100], "it is cut short");
}

#[test]
fn a_buffer_that_cannot_be_had_is_named() {
    assert_refused(&slider().text("keys.bin"), "buffer 0: cannot read `keys.bin`");
    assert_refused(&slider().text("%2Fkeys.bin"), "`/keys.bin` is not a relative path");
    assert_refused(&slider().text("file:keys.bin"), "not a relative path");
    assert_refused(&slider().text("data:;base64,!"), "not base64");
}

#[test]
fn a_mistake_is_located() {
    let cases = [
        ("/nodes", json!([{ "children": [0] }]), "its own ancestor"),
        ("/nodes", json!([{ "children": [1, 1] }, {}]), "node 1 has more than one parent"),
        ("/nodes", json!([{ "children": [7] }]), "there is no node 7"),
        ("/nodes", json!([{ "scale": [1e30, 1, 1] }]), "node 0: it holds 1e30"),
        ("/nodes", json!(vec![json!({}); 16_385]), "more than 16384 nodes"),
        ("/accessors/0/count", json!(0), "animation `go`: sampler 0: it has no keys"),
        ("/accessors/1/count", json!(1), "it has 1 values, and its keys need 2"),
        ("/accessors/1/count", json!(3), "accessor 1: it runs past the end of buffer view 1"),
        ("/accessors/1/count", json!(u32::MAX), "its keys would take more than 256 MiB"),
        ("/accessors/1/type", json!("VEC2"), "its type must be VEC3"),
        ("/animations/0/samplers/0/interpolation", json!("BEZIER"), "`BEZIER` is not an `interpolation`"),
    ];
    for (pointer, value, reason) in cases {
        let mut gltf = slider();
        *gltf.json.pointer_mut(pointer).unwrap() = value;
        assert_refused(&gltf.glb(), reason);
    }
    for (times, reason) in
        [([1.0, 0.0], "not in order"), ([-1.0, 0.0], "before time 0"), ([0.0, f32::NAN], "NaN")]
    {
        assert_refused(&slider().channel((0, "scale"), "LINEAR", &times, &[[1.0; 3]; 2]).glb(), reason);
    }
    let mut compressed = slider();
    compressed.json["bufferViews"][0]["extensions"] = json!({ "EXT_meshopt_compression": {} });
    assert_refused(&compressed.glb(), "compressed with EXT_meshopt_compression");
}

#[test]
fn a_small_file_cannot_ask_for_a_huge_clip() {
    let times: Vec<f32> = (0..20_000).map(|key| key as f32).collect();
    let values: Vec<[f32; 3]> = times.iter().map(|&time| [time; 3]).collect();
    let mut gltf = Gltf::new(json!(vec![json!({}); 2_000])).animation("long");
    gltf = gltf.channel((0, "translation"), "LINEAR", &times, &values);
    let gltf = (1..500).fold(gltf, |gltf, group| gltf.slide(group * 4, [0.0; 3], [1.0; 3]));
    assert_refused(&gltf.glb(), "its compiled clips would take more than 256 MiB");
}

fn pointers(value: &Value, at: &str, found: &mut Vec<String>) {
    found.push(at.into());
    match value {
        Value::Array(items) => {
            items.iter().zip(0..).for_each(|(item, i)| pointers(item, &format!("{at}/{i}"), found))
        }
        Value::Object(map) => {
            map.iter().for_each(|(key, item)| pointers(item, &format!("{at}/{key}"), found))
        }
        _ => {}
    }
}

#[test]
fn no_change_to_one_value_or_one_byte_panics() {
    let mut gltf = Gltf::new(json!([{ "children": [1], "rotation": [0, 0, 0, 1] }, { "matrix": Matrix::IDENTITY.columns.as_flattened() }]))
        .animation("go")
        .slide(0, [0.0; 3], [1.0; 3])
        .channel((1, "rotation"), "CUBICSPLINE", &[0.0, 1.0], &[0.0, 1.0, 2.0, 3.0, 4.0, 5.0].map(|it| about(0, it)));
    let (indices, binds) = (gltf.view(&[1]), gltf.floats("MAT4", 16, &[1.0; 16]));
    gltf.json["skins"] = json!([{ "joints": [1], "inverseBindMatrices": binds }]);
    gltf.json["bufferViews"][1]["byteStride"] = 12.into();
    gltf.json["accessors"][1]["sparse"] = json!({
        "count": 1,
        "indices": { "bufferView": indices, "byteOffset": 0, "componentType": 5121 },
        "values": { "bufferView": 1 },
    });
    let try_out = |bytes: &[u8]| {
        let Ok(model) = load(bytes) else { return };
        let mut pose = Pose::new(model.skeleton());
        for (_, clip) in model.clips() {
            clip.sample(Time::from_millis(500), &mut pose);
            assert!(
                pose.transforms()
                    .flat_map(|it| it.rotation.into_iter().chain(it.translation))
                    .all(f32::is_finite)
            );
        }
    };

    let mut found = Vec::new();
    pointers(&gltf.json, "", &mut found);
    for pointer in found {
        for value in json!([null, 0, 1, 2, -1, 5120, 5125, u64::MAX, 1e300, "", [], {}]).as_array().unwrap() {
            let mut changed = gltf.clone();
            *changed.json.pointer_mut(&pointer).unwrap() = value.clone();
            try_out(&changed.glb());
        }
    }
    let bytes = gltf.glb();
    for at in (0..20).chain(bytes.len() - gltf.buffer.len() - 8..bytes.len()) {
        try_out(&bytes[..at]);
        for byte in [0x00, 0x7F, 0xFF] {
            try_out(&[&bytes[..at], &[byte], &bytes[at + 1..]].concat());
        }
    }
}
