//! Reading glTF, and sampling what was read.

use base64::Engine;
use greenroom::Time;
use greenroom::pose::{Matrix, Model, Pose, Transform};
use proptest::prelude::*;
use serde_json::json;

use crate::gltf::{Gltf, about, load};
use crate::reference::Reference;
use crate::{assert_near, yaw};

fn sampled(model: &Model, millis: u64) -> Pose {
    let mut pose = Pose::new(model.skeleton());
    model.clips().next().unwrap().1.sample(Time::from_millis(millis), &mut pose);
    pose
}

fn assert_matches_the_specification(gltf: &Gltf) {
    Reference::new(&gltf.glb(), |_| unreachable!()).compare(&gltf.model(), 97).assert_as_stated();
}

pub(crate) fn slider() -> Gltf {
    Gltf::new(json!([{ "name": "box" }])).animation("go").slide(0, [0.0; 3], [2.0, 0.0, 0.0])
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn step_linear_and_cubic_keys_are_within_the_stated_error(
        curves in prop::collection::vec(
            (0..3_usize, prop::collection::vec((0.02..0.5_f32, prop::array::uniform12(-1.0..1.0_f32)), 1..5)),
            18,
        ),
    ) {
        let nodes = json!([{}, { "children": [0] }, {}, { "children": [1, 2] }, { "children": [5] }, {}]);
        let mut gltf = Gltf::new(nodes).animation("any");
        for (index, (kind, keys)) in curves.into_iter().enumerate() {
            let interpolation = ["STEP", "LINEAR", "CUBICSPLINE"][kind];
            let target = (index / 3, ["translation", "rotation", "scale"][index % 3]);
            let times: Vec<f32> = keys.iter().scan(0.0, |time, key| { *time += key.0; Some(*time) }).collect();
            let unit = |q: [f32; 4]| q.map(|part| part / q.iter().map(|part| part * part).sum::<f32>().sqrt());
            let values = keys.iter().flat_map(|(_, numbers)| {
                let parts = numbers.as_chunks::<4>().0;
                if kind == 2 { vec![parts[0], unit(parts[1]), parts[2]] } else { vec![unit(parts[1])] }
            });
            gltf = if target.1 == "rotation" {
                gltf.channel(target, interpolation, &times, &values.collect::<Vec<_>>())
            } else {
                gltf.channel(target, interpolation, &times, &values.map(|[x, y, z, _]| [x, y, z]).collect::<Vec<_>>())
            };
        }
        assert_matches_the_specification(&gltf);
    }
}

/// Its ends are nearly opposite quaternions, so it makes almost a whole turn in a few milliseconds.
#[test]
fn a_cubic_rotation_that_swerves_is_within_the_stated_error() {
    let keys = [[0.0; 4], [0.0, 0.0, 0.0, 1.0], [0.0; 4], [0.0; 4], [0.01, 0.0, 0.0, -0.99995], [0.0; 4]];
    let gltf =
        Gltf::new(json!([{}])).animation("flip").channel((0, "rotation"), "CUBICSPLINE", &[0.0, 1.0], &keys);
    Reference::new(&gltf.glb(), |_| unreachable!()).compare(&gltf.model(), 1999).assert_as_stated();
}

#[test]
fn a_step_happens_exactly_on_its_key() {
    let values = [[0.0; 3], [1.0; 3], [2.0; 3]];
    let gltf =
        Gltf::new(json!([{}])).animation("hop").channel((0, "scale"), "STEP", &[0.1, 0.3, 0.7], &values);
    let scales = [0, 299, 300, 699, 700, 5000].map(|millis| sampled(&gltf.model(), millis).get(0).scale[0]);
    assert_eq!(scales, [0.0, 0.0, 1.0, 1.0, 2.0, 2.0]);
}

#[test]
fn matrix_nodes_and_skins_match_even_when_mirrored_or_flat() {
    let mut gltf = Gltf::new(json!([
        { "matrix": [2, 0, 0, 0, 0, 0, -3, 0, 0, 1, 0, 0, 4, 5, 6, 1], "children": [1, 2] },
        { "matrix": [0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 1, 0, 0, 1], "children": [3] },
        { "matrix": [-1, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1] },
        { "translation": [0, 1, 0] },
    ]));
    let bind = [1.0, 0.0, 0.0, 0.0, 0.0, 2.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 2.0, 3.0, 1.0];
    let binds = gltf.floats("MAT4", 16, &bind.repeat(2));
    gltf.json["skins"] = json!([{ "joints": [3, 1], "inverseBindMatrices": binds }]);
    assert_matches_the_specification(&gltf.animation("turn").spin(3, 0.0, 300.0));
}

#[test]
fn every_joint_and_clip_gets_a_name_of_its_own() {
    let nodes =
        json!([{ "name": "a" }, {}, { "name": "a", "children": [0] }, { "name": "node1" }, { "name": "" }]);
    let model = Gltf::new(nodes).animation(()).animation("go").animation("go").model();
    let skeleton = model.skeleton();
    assert_eq!(skeleton.names().collect::<Vec<_>>(), ["node1#1", "a#2", "a", "node1", "node4"]);
    assert_eq!((skeleton.parent(2), skeleton.node(2)), (Some(1), 0));
    assert_eq!(model.clips().map(|(name, _)| name).collect::<Vec<_>>(), ["animation0", "go", "go#2"]);
    let error = skeleton.joint("nod4").unwrap_err();
    assert_eq!(error.to_string(), "there is no joint named `nod4`; did you mean `node4`?");
}

#[test]
fn a_clip_with_no_length_is_a_pose() {
    let gltf =
        Gltf::new(json!([{}])).animation("sit").channel((0, "translation"), "LINEAR", &[0.0], &[[1.0; 3]]);
    let model = gltf.model();
    assert_eq!(model.clip("sit").unwrap().length(), Time::ZERO);
    assert_eq!([0, 500].map(|millis| sampled(&model, millis).get(0).translation), [[1.0; 3]; 2]);
}

/// Multiplying them would make subnormal numbers, which some processors are very slow at.
#[test]
fn the_specks_that_exporters_leave_are_read_as_zero() {
    let matrix = [1.0, 1e-23, 0.0, 0.0, -1e-23, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 1e-30, 1e-9, 2.0, 1.0];
    let nodes = json!([
        { "rotation": [1e-23, -1e-9, 0.0, 1.0], "translation": [1e-30, 1e-9, 2.0] },
        { "matrix": matrix },
        {},
    ]);
    let mut gltf = Gltf::new(nodes);
    let binds = gltf.floats("MAT4", 16, &matrix);
    gltf.json["skins"] = json!([{ "joints": [0], "inverseBindMatrices": binds }]);
    let model = gltf
        .animation("hold")
        .channel((2, "rotation"), "LINEAR", &[0.0, 1.0], &[[1e-23, 0.0, 0.0, 1.0], [0.0, 1e-40, 1e-9, 1.0]])
        .channel((2, "translation"), "LINEAR", &[0.0, 1.0], &[[1e-30, 1e-9, 2.0], [-1e-36, 1e-9, 2.0]])
        .model();
    let clean = Transform { translation: [0.0, 1e-9, 2.0], ..Transform::IDENTITY };
    for millis in [0, 400, 1000] {
        assert_eq!(Vec::from_iter(sampled(&model, millis).transforms()), [clean; 3], "at {millis} ms");
    }
    let mut bind = Matrix::IDENTITY;
    bind.columns[3] = [0.0, 1e-9, 2.0, 1.0];
    assert_eq!(model.skins()[0].inverse_binds(), [bind]);
}

#[test]
fn a_length_is_a_whole_number_of_frames() {
    let gltf =
        Gltf::new(json!([{}])).animation("go").channel((0, "scale"), "STEP", &[32.0 / 30.0], &[[1.0; 3]]);
    assert_eq!(gltf.model().clip("go").unwrap().length().flicks(), Time::per_second(30).flicks() * 32);
}

#[test]
fn a_buffer_may_be_a_chunk_a_sibling_or_embedded() {
    let gltf = slider();
    let data = base64::engine::general_purpose::STANDARD.encode(&gltf.buffer);
    let embedded = load(&gltf.text(&format!("data:application/octet-stream;base64,{data}")));
    let sibling = Model::from_gltf(&gltf.text("my%20keys.bin"), |path| {
        assert_eq!(path, "my keys.bin");
        Ok(gltf.buffer.clone())
    });
    for model in [gltf.model(), embedded.unwrap(), sibling.unwrap()] {
        assert_eq!(sampled(&model, 250).get(0).translation, [0.5, 0.0, 0.0]);
    }
}

#[test]
fn normalized_and_strided_integers_are_read() {
    let shorts = [0, 0, 0, 32767, 0, -32768, 0, 32767_i16].map(i16::to_le_bytes).concat();
    let padded_bytes = [0, 0, 0, 127, 9, 9, 9, 9, 0, 128, 0, 127].to_vec();
    let unsigned = [0, 0, 0, 255, 0, 255, 0, 255].to_vec();
    for (kind, bytes, degrees) in [(5122, shorts, -90.0), (5120, padded_bytes, -90.0), (5121, unsigned, 90.0)]
    {
        let mut gltf = Gltf::new(json!([{}])).animation("turn");
        gltf = gltf.channel((0, "rotation"), "LINEAR", &[0.0, 1.0], &[about(1, 0.0); 2]);
        let view = gltf.view(&bytes);
        gltf.json["bufferViews"][view]["byteStride"] = if kind == 5121 { 4 } else { 8 }.into();
        gltf.json["accessors"][1] = json!({ "bufferView": view, "componentType": kind, "normalized": true, "count": 2, "type": "VEC4" });
        assert_near(yaw(&sampled(&gltf.model(), 1000), 0), degrees, 1e-3);
    }
}

#[test]
fn sparse_values_replace_those_of_the_view_or_zeros() {
    let mut gltf = Gltf::new(json!([{}])).animation("go").slide(0, [4.0; 3], [2.0; 3]);
    let (indices, values) = (gltf.view(&[1]), gltf.view(&8.0_f32.to_le_bytes().repeat(3)));
    gltf.json["accessors"][1]["sparse"] = json!({
        "count": 1, "indices": { "bufferView": indices, "componentType": 5121 }, "values": { "bufferView": values },
    });
    assert_eq!(sampled(&gltf.model(), 500).get(0).translation, [6.0; 3]);
    gltf.json["accessors"][1].as_object_mut().unwrap().remove("bufferView");
    assert_eq!(sampled(&gltf.model(), 500).get(0).translation, [4.0; 3]);
}

#[test]
fn a_blend_takes_the_shorter_way_whatever_the_signs() {
    let model = slider().model();
    let turned = |degrees| {
        let mut pose = Pose::new(model.skeleton());
        pose.set(0, Transform { rotation: about(1, degrees), ..Transform::IDENTITY });
        pose
    };
    let mut pose = turned(20.0);
    pose.blend(&turned(420.0), 0.5);
    assert_near(yaw(&pose, 0), 40.0, 1e-3);
}

#[test]
fn a_socket_follows_its_joint() {
    let nodes = json!([{ "name": "arm", "children": [1] }, { "name": "grip", "translation": [1, 0, 0] }]);
    let model = Gltf::new(nodes).animation("turn").spin(0, 0.0, 90.0).model();
    let (skeleton, pose) = (model.skeleton(), sampled(&model, 1000));
    let grip = skeleton.joint("grip").unwrap();
    let mut matrices = [Matrix::IDENTITY; 2];
    pose.to_model(skeleton, &mut matrices);
    assert_eq!(matrices[grip], pose.joint_to_model(skeleton, grip));
    assert_near(matrices[grip].position().z, -1.0, 1e-6);
    assert_near(matrices[grip].transform_point([2.0, 0.0, 0.0]).z, -3.0, 1e-6);
}
