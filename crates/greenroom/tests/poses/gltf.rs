//! Writes tiny glTF files.
#![allow(dead_code, reason = "each test program uses its own share of these")]

use greenroom::pose::{Model, ModelError};
use serde_json::{Value, json};

#[derive(Clone)]
pub(crate) struct Gltf {
    pub(crate) json: Value,
    pub(crate) buffer: Vec<u8>,
}

impl Gltf {
    pub(crate) fn new(nodes: Value) -> Self {
        let json = json!({
            "asset": { "version": "2.0" }, "nodes": nodes,
            "animations": [], "accessors": [], "bufferViews": [], "buffers": [{}],
        });
        Self { json, buffer: Vec::new() }
    }

    pub(crate) fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() });
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.json["buffers"][0]["byteLength"] = self.buffer.len().into();
        push(&mut self.json["bufferViews"], view)
    }

    pub(crate) fn floats(&mut self, shape: &str, width: usize, numbers: &[f32]) -> usize {
        let view = self.view(&numbers.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<_>>());
        let accessor = json!({ "bufferView": view, "componentType": 5126, "count": numbers.len() / width, "type": shape });
        push(&mut self.json["accessors"], accessor)
    }

    /// Starts an animation, which takes the channels that follow.
    pub(crate) fn animation(mut self, name: impl Into<Value>) -> Self {
        push(&mut self.json["animations"], json!({ "name": name.into(), "channels": [], "samplers": [] }));
        self
    }

    /// Adds two accessors: the times, then the values.
    pub(crate) fn channel<const N: usize>(
        mut self,
        (node, path): (usize, &str),
        interpolation: &str,
        times: &[f32],
        values: &[[f32; N]],
    ) -> Self {
        let input = self.floats("SCALAR", 1, times);
        let output = self.floats(&format!("VEC{N}"), N, values.as_flattened());
        let animation = self.json["animations"].as_array_mut().unwrap().last_mut().unwrap();
        let sampler = json!({ "input": input, "output": output, "interpolation": interpolation });
        let sampler = push(&mut animation["samplers"], sampler);
        push(
            &mut animation["channels"],
            json!({ "sampler": sampler, "target": { "node": node, "path": path } }),
        );
        self
    }

    /// Moves a node in a straight line over one second.
    pub(crate) fn slide(self, node: usize, from: [f32; 3], to: [f32; 3]) -> Self {
        self.channel((node, "translation"), "LINEAR", &[0.0, 1.0], &[from, to])
    }

    /// Turns a node steadily about Y over one second.
    pub(crate) fn spin(self, node: usize, from: f32, to: f32) -> Self {
        let times = [0.0, 0.25, 0.5, 0.75, 1.0];
        self.channel(
            (node, "rotation"),
            "LINEAR",
            &times,
            &times.map(|time| about(1, from + (to - from) * time)),
        )
    }

    pub(crate) fn glb(&self) -> Vec<u8> {
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let header =
            [*b"glTF", word(2), word(28 + text.len() + self.buffer.len()), word(text.len()), *b"JSON"];
        [header.as_flattened(), &text, &word(self.buffer.len()), b"BIN\0", &self.buffer].concat()
    }

    /// As a `.gltf` file whose buffer is at `uri`.
    pub(crate) fn text(&self, uri: &str) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"][0]["uri"] = uri.into();
        json.to_string().into_bytes()
    }

    pub(crate) fn model(&self) -> Model {
        load(&self.glb()).unwrap()
    }
}

pub(crate) fn load(bytes: &[u8]) -> Result<Model, ModelError> {
    Model::from_gltf(bytes, |_| Err(std::io::ErrorKind::NotFound.into()))
}

/// A rotation in degrees about axis 0, 1 or 2.
pub(crate) fn about(axis: usize, degrees: f32) -> [f32; 4] {
    let (sin, cos) = (degrees.to_radians() / 2.0).sin_cos();
    let mut rotation = [0.0, 0.0, 0.0, cos];
    rotation[axis] = sin;
    rotation
}

fn push(list: &mut Value, item: Value) -> usize {
    let list = list.as_array_mut().unwrap();
    list.push(item);
    list.len() - 1
}
