//! A plain reading of the glTF specification, one number at a time, which shares no code with the library.

use base64::Engine;
use greenroom::Time;
use greenroom::pose::{Matrix, Model, Pose};
use serde_json::Value;

type Numbers = Vec<f64>;

/// The worst differences found: radians, shares of a curve's size, and shares of the model's size.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Errors {
    pub(crate) rotation: f64,
    pub(crate) vector: f64,
    pub(crate) matrix: f64,
}

impl Errors {
    #[track_caller]
    pub(crate) fn assert_as_stated(self) {
        assert!(self.rotation <= 1e-3 && self.vector <= 1e-4 && self.matrix <= 3e-3, "{self:?}");
    }
}

struct Curve {
    node: usize,
    path: String,
    interpolation: String,
    times: Numbers,
    values: Vec<Numbers>,
}

pub(crate) struct Reference {
    json: Value,
    buffer: Vec<u8>,
}

impl Reference {
    pub(crate) fn new(bytes: &[u8], sibling: impl Fn(&str) -> Vec<u8>) -> Self {
        if bytes.starts_with(b"glTF") {
            let end = 20 + u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
            return Self {
                json: serde_json::from_slice(&bytes[20..end]).unwrap(),
                buffer: bytes[end + 8..].into(),
            };
        }
        let json: Value = serde_json::from_slice(bytes).unwrap();
        let uri = json["buffers"][0]["uri"].as_str().unwrap();
        let embedded = |(_, text)| base64::engine::general_purpose::STANDARD.decode::<&str>(text).unwrap();
        Self { buffer: uri.split_once("base64,").map_or_else(|| sibling(uri), embedded), json }
    }

    /// Compares each clip at `steps` even times, past its end, and on a key of each curve.
    pub(crate) fn compare(&self, model: &Model, steps: u32) -> Errors {
        let (animations, mut errors) = (list(&self.json["animations"]), Errors::default());
        assert_eq!(animations.len(), model.clips().len());
        let mut pose = Pose::new(model.skeleton());
        for (animation, (_, clip)) in animations.iter().zip(model.clips()) {
            let curves: Vec<Curve> =
                list(&animation["channels"]).iter().map(|it| self.curve(animation, it)).collect();
            let end = curves.iter().flat_map(|curve| &curve.times).fold(0.0, |a, &b| b.max(a));
            assert!((clip.length().as_secs_f64() - end).abs() < 1e-5);
            let mut times: Numbers =
                (0..=steps + 1).map(|step| end * f64::from(step) / f64::from(steps)).collect();
            times.extend(curves.iter().map(|curve| curve.times[curve.times.len() / 2]));
            times.sort_by(f64::total_cmp);
            times.dedup();
            for time in times.into_iter().map(|time| f64::from(time as f32)) {
                clip.sample(Time::from_secs_f64(time), &mut pose);
                self.compare_pose(model, &pose, &curves, time, &mut errors);
            }
        }
        errors
    }

    fn compare_pose(&self, model: &Model, pose: &Pose, curves: &[Curve], time: f64, errors: &mut Errors) {
        let (skeleton, nodes) = (model.skeleton(), list(&self.json["nodes"]));
        let joint_of = |node| (0..nodes.len()).find(|&joint| skeleton.node(joint) == node).unwrap();
        let part = |node: &Value, key, or: &[f64]| node.get(key).map_or(or.to_vec(), numbers);
        let mut parts: Vec<[Numbers; 3]> = (nodes.iter())
            .map(|it| {
                [
                    part(it, "translation", &[0.0; 3]),
                    part(it, "rotation", &[0.0, 0.0, 0.0, 1.0]),
                    part(it, "scale", &[1.0; 3]),
                ]
            })
            .collect();
        for curve in curves {
            let (expected, found) = (curve.at(time), pose.get(joint_of(curve.node)));
            let slot =
                ["translation", "rotation", "scale"].iter().position(|&path| path == curve.path).unwrap();
            let found = [&found.translation[..], &found.rotation, &found.scale][slot];
            let gap = |sign: f64| length(expected.iter().zip(found).map(|(a, &b)| a - sign * f64::from(b)));
            if curve.path == "rotation" {
                worst(&mut errors.rotation, 2.0 * gap(1.0).min(gap(-1.0)));
            } else {
                worst(&mut errors.vector, gap(1.0) / curve.size());
            }
            parts[curve.node][slot] = expected;
        }

        let local = |node: usize| nodes[node].get("matrix").map_or_else(|| compose(&parts[node]), numbers);
        let mut world: Vec<Numbers> = (0..nodes.len()).map(local).collect();
        let children = |node: usize| list(&nodes[node]["children"]).iter().map(index);
        let inner: Vec<usize> = (0..nodes.len()).flat_map(children).collect();
        let mut pending: Vec<usize> = (0..nodes.len()).filter(|node| !inner.contains(node)).collect();
        while let Some(node) = pending.pop() {
            for child in children(node) {
                world[child] = multiply(&world[node], &world[child]);
                pending.push(child);
            }
        }
        let size = world.iter().flatten().fold(1.0, |size, number| number.abs().max(size));
        let mut check = |expected: &[f64], found: &Matrix| {
            for (expected, &found) in expected.iter().zip(found.columns.as_flattened()) {
                worst(&mut errors.matrix, (expected - f64::from(found)).abs() / size);
            }
        };
        let mut matrices = vec![Matrix::IDENTITY; nodes.len()];
        pose.to_model(skeleton, &mut matrices);
        matrices.iter().enumerate().for_each(|(joint, matrix)| check(&world[skeleton.node(joint)], matrix));
        assert_eq!(list(&self.json["skins"]).len(), model.skins().len());
        for (json, skin) in list(&self.json["skins"]).iter().zip(model.skins()) {
            let mut palette = vec![Matrix::IDENTITY; list(&json["joints"]).len()];
            skin.palette(&matrices, &mut palette);
            let binds = self.accessor(&json["inverseBindMatrices"]);
            assert_eq!(skin.inverse_binds().len(), palette.len());
            binds.iter().zip(skin.inverse_binds()).for_each(|(bind, found)| check(bind, found));
            for ((node, bind), found) in list(&json["joints"]).iter().zip(binds).zip(&palette) {
                check(&multiply(&world[index(node)], &bind), found);
            }
        }
    }

    fn curve(&self, animation: &Value, channel: &Value) -> Curve {
        let sampler = &animation["samplers"][index(&channel["sampler"])];
        Curve {
            node: index(&channel["target"]["node"]),
            path: channel["target"]["path"].as_str().unwrap().into(),
            interpolation: sampler["interpolation"].as_str().unwrap_or("LINEAR").into(),
            times: self.accessor(&sampler["input"]).concat(),
            values: self.accessor(&sampler["output"]),
        }
    }

    fn accessor(&self, which: &Value) -> Vec<Numbers> {
        let accessor = &self.json["accessors"][index(which)];
        let view = &self.json["bufferViews"][index(&accessor["bufferView"])];
        assert!(accessor["componentType"] == 5126 && view["buffer"] == 0);
        let width = match accessor["type"].as_str().unwrap() {
            "SCALAR" => 1,
            "VEC3" => 3,
            "VEC4" => 4,
            _ => 16,
        };
        let start = index(&view["byteOffset"]) + index(&accessor["byteOffset"]);
        let stride = index(&view["byteStride"]).max(width * 4);
        let float = |at: usize| f64::from(f32::from_le_bytes(self.buffer[at..at + 4].try_into().unwrap()));
        let element = |element| (0..width).map(|part| float(start + element * stride + part * 4)).collect();
        (0..index(&accessor["count"])).map(element).collect()
    }
}

impl Curve {
    fn key(&self, key: usize) -> &Numbers {
        &self.values[if self.interpolation == "CUBICSPLINE" { key * 3 + 1 } else { key }]
    }

    fn size(&self) -> f64 {
        (0..self.times.len()).flat_map(|key| self.key(key)).fold(1.0, |size, number| number.abs().max(size))
    }

    fn at(&self, time: f64) -> Numbers {
        let value = match self.times.iter().rposition(|&key| key <= time) {
            None => self.key(0).clone(),
            Some(k) if k + 1 == self.times.len() || self.interpolation == "STEP" => self.key(k).clone(),
            Some(k) => self.between(k, time),
        };
        let size = if self.path == "rotation" { length(value.iter().copied()) } else { 1.0 };
        value.iter().map(|part| part / size).collect()
    }

    fn between(&self, k: usize, time: f64) -> Numbers {
        let duration = self.times[k + 1] - self.times[k];
        let (t, a, b) = ((time - self.times[k]) / duration, self.key(k), self.key(k + 1));
        let dot: f64 = a.iter().zip(b).map(|(a, b)| a * b).sum();
        let part = |i: usize| {
            if self.interpolation == "CUBICSPLINE" {
                (2.0 * t.powi(3) - 3.0 * t.powi(2) + 1.0) * a[i]
                    + duration * (t.powi(3) - 2.0 * t.powi(2) + t) * self.values[k * 3 + 2][i]
                    + (-2.0 * t.powi(3) + 3.0 * t.powi(2)) * b[i]
                    + duration * (t.powi(3) - t.powi(2)) * self.values[k * 3 + 3][i]
            } else if self.path == "rotation" {
                let angle = dot.abs().min(1.0).acos().max(1e-9);
                ((angle * (1.0 - t)).sin() * a[i] + dot.signum() * (angle * t).sin() * b[i]) / angle.sin()
            } else {
                (1.0 - t) * a[i] + t * b[i]
            }
        };
        (0..a.len()).map(part).collect()
    }
}

fn compose([translation, q, scale]: &[Numbers; 3]) -> Numbers {
    let cross =
        |v: [f64; 3]| [q[1] * v[2] - q[2] * v[1], q[2] * v[0] - q[0] * v[2], q[0] * v[1] - q[1] * v[0]];
    let mut matrix = Vec::new();
    for (axis, size) in scale.iter().enumerate() {
        let mut v = [0.0; 3];
        v[axis] = *size;
        matrix.extend((0..3).map(|i| v[i] + 2.0 * (q[3] * cross(v)[i] + cross(cross(v))[i])).chain([0.0]));
    }
    [&matrix[..], translation, &[1.0]].concat()
}

fn multiply(a: &[f64], b: &[f64]) -> Numbers {
    (0..16).map(|at| (0..4).map(|k| a[k * 4 + at % 4] * b[at / 4 * 4 + k]).sum()).collect()
}

fn worst(so_far: &mut f64, error: f64) {
    assert!(error.is_finite());
    *so_far = so_far.max(error);
}

fn length(parts: impl Iterator<Item = f64>) -> f64 {
    parts.map(|part| part * part).sum::<f64>().sqrt()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn numbers(value: &Value) -> Numbers {
    list(value).iter().map(|number| number.as_f64().unwrap()).collect()
}

fn index(value: &Value) -> usize {
    value.as_u64().unwrap_or(0) as usize
}
