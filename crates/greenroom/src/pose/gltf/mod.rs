//! Reads glTF 2: its nodes, skins and animations.

mod accessors;
mod container;
mod json;

use std::collections::{BTreeMap, BTreeSet};

use accessors::{Accessors, MAT4, SCALAR, VEC3, VEC4};

use super::channel::{Animation, Channel, Interpolation, Property};
use super::model::{Document, LoadSibling};
use super::skeleton::Joint;
use super::specks::{cleaned, narrowed};
use super::{Matrix, ModelError, Skeleton, Skin, Transform, quaternion};
use crate::base::Time;
use crate::base::limits::{MAX_MODEL_BYTES, MAX_MODEL_NODES};

/// Far beyond any real model, and small enough that blending cannot overflow.
const MAX_NUMBER: f32 = 1e9;

type Result<T> = std::result::Result<T, ModelError>;

impl Document {
    pub(crate) fn read(bytes: &[u8], load_sibling: LoadSibling<'_>) -> Result<Self> {
        if bytes.len() > MAX_MODEL_BYTES {
            return fail(format!("it is larger than {} MiB", MAX_MODEL_BYTES >> 20));
        }
        let (text, chunk) = container::split(bytes)?;
        let version = parse::<json::Header>(text)?.asset.version;
        if !version.starts_with("2.") {
            return fail(format!("it is glTF {version}, and only glTF 2 can be read"));
        }
        let root: json::Root = parse(text)?;
        let joints = joints(&root.nodes)?;
        let mut joint_of_node = vec![0; joints.len()];
        joints.iter().enumerate().for_each(|(index, joint)| joint_of_node[joint.node] = index);

        let mut reader = Reader { accessors: Accessors::new(&root, chunk, load_sibling), joint_of_node };
        let skins =
            root.skins.iter().enumerate().map(|(index, skin)| reader.skin(skin).within("skin", index));
        let skins = skins.collect::<Result<_>>()?;
        let names = unique_names("animation", root.animations.iter().map(|animation| &animation.name));
        let animations = root.animations.iter().zip(names).map(|(animation, name)| {
            reader.animation(animation, &name).within("animation", format_args!("`{name}`"))
        });
        Ok(Self { skeleton: Skeleton::new(joints), skins, animations: animations.collect::<Result<_>>()? })
    }
}

fn parse<T: serde::de::DeserializeOwned>(text: &[u8]) -> Result<T> {
    serde_json::from_slice(text).or_else(|error| fail(format!("it is not valid glTF: {error}")))
}

/// The nodes, depth first.
fn joints(nodes: &[json::Node]) -> Result<Vec<Joint>> {
    if nodes.len() > MAX_MODEL_NODES {
        return fail(format!("it has more than {MAX_MODEL_NODES} nodes"));
    }
    let mut has_parent = vec![false; nodes.len()];
    for &child in nodes.iter().flat_map(|node| &node.children) {
        if *item(&has_parent, child, "node")? {
            return fail(format!("node {child} has more than one parent"));
        }
        has_parent[child] = true;
    }
    let mut names = unique_names("node", nodes.iter().map(|node| &node.name));
    let roots = (0..nodes.len()).rev().filter(|&node| !has_parent[node]);
    let (mut joints, mut pending) = (Vec::new(), roots.map(|node| (node, None)).collect::<Vec<_>>());
    while let Some((node, parent)) = pending.pop() {
        pending.extend(nodes[node].children.iter().rev().map(|&child| (child, Some(joints.len()))));
        let rest = transform(&nodes[node]).within("node", node)?;
        joints.push(Joint { name: std::mem::take(&mut names[node]), parent, node, rest });
    }
    if joints.len() < nodes.len() { fail("one of its nodes is its own ancestor") } else { Ok(joints) }
}

fn transform(node: &json::Node) -> Result<Transform> {
    if let Some(matrix) = node.matrix.as_deref() {
        check_numbers(matrix)?;
        return Ok(tidied(Matrix::from_flat(matrix).decomposed()));
    }
    let translation = node.translation.unwrap_or(Transform::IDENTITY.translation);
    let rotation = node.rotation.unwrap_or(Transform::IDENTITY.rotation);
    let scale = node.scale.unwrap_or(Transform::IDENTITY.scale);
    [&translation[..], &rotation, &scale].into_iter().try_for_each(check_numbers)?;
    Ok(tidied(Transform { translation, rotation, scale }))
}

fn tidied(Transform { translation, rotation, scale }: Transform) -> Transform {
    Transform {
        translation: translation.map(cleaned),
        rotation: narrowed(quaternion::normalized(rotation.map(f64::from))),
        scale: scale.map(cleaned),
    }
}

/// The first to have a name keeps it. The others are told apart by their index.
fn unique_names<'a>(kind: &str, names: impl Iterator<Item = &'a Option<String>>) -> Vec<String> {
    let given: Vec<Option<&str>> =
        names.map(|name| name.as_deref().filter(|name| !name.is_empty())).collect();
    let (all, mut seen) = (given.iter().flatten().copied().collect::<BTreeSet<_>>(), BTreeSet::new());
    let name = |(index, &name): (usize, &Option<&'a str>)| {
        let mut made = match name {
            Some(name) if seen.insert(name) => return name.to_owned(),
            Some(name) => format!("{name}#{index}"),
            None => format!("{kind}{index}"),
        };
        while all.contains(made.as_str()) {
            made = format!("{made}#{index}");
        }
        made
    };
    given.iter().enumerate().map(name).collect()
}

struct Reader<'a> {
    accessors: Accessors<'a>,
    joint_of_node: Vec<usize>,
}

impl Reader<'_> {
    fn skin(&mut self, skin: &json::Skin) -> Result<Skin> {
        let joints = skin.joints.iter().map(|&node| item(&self.joint_of_node, node, "node").copied());
        let joints: Box<[usize]> = joints.collect::<Result<_>>()?;
        self.accessors.decoded.spend(joints.len(), size_of::<Matrix>())?;
        let inverse_binds: Box<[Matrix]> = match skin.inverse_bind_matrices {
            None => vec![Matrix::IDENTITY; joints.len()].into(),
            Some(accessor) => self
                .accessors
                .read(accessor, MAT4)?
                .chunks(16)
                .take(joints.len())
                .map(Matrix::from_flat)
                .collect(),
        };
        if inverse_binds.len() < joints.len() {
            return fail("it has fewer inverse bind matrices than joints");
        }
        Ok(Skin { joints, inverse_binds })
    }

    fn animation(&mut self, animation: &json::Animation, name: &str) -> Result<Animation> {
        let (mut channels, mut end) = (BTreeMap::new(), 0.0_f32);
        for json::Channel { sampler: index, target } in &animation.channels {
            let sampler = item(&animation.samplers, *index, "sampler")?;
            let times = self.times(sampler).within("sampler", index)?;
            // A channel that is passed over still counts for the length.
            end = times.iter().copied().fold(end, f32::max);
            let (node, property) = match (target.node, target.path.as_str()) {
                (Some(node), "translation") => (node, Property::Translation),
                (Some(node), "rotation") => (node, Property::Rotation),
                (Some(node), "scale") => (node, Property::Scale),
                _ => continue,
            };
            let joint = *item(&self.joint_of_node, node, "node")?;
            let channel = self.channel(sampler, joint, property, times).within("sampler", index)?;
            channels.insert((joint, property), channel);
        }
        Ok(Animation { name: name.into(), length: length(end), channels: channels.into_values().collect() })
    }

    fn times(&mut self, sampler: &json::Sampler) -> Result<Vec<f32>> {
        let times = self.accessors.read(sampler.input, SCALAR)?;
        match times.first() {
            None => fail("it has no keys"),
            Some(&first) if first < 0.0 => fail("its first key is before time 0"),
            Some(_) if !times.is_sorted() => fail("its keys are not in order of time"),
            // This drops the sign of a negative zero.
            Some(_) => Ok(times.into_iter().map(f32::abs).collect()),
        }
    }

    fn channel(
        &mut self,
        sampler: &json::Sampler,
        joint: usize,
        property: Property,
        times: Vec<f32>,
    ) -> Result<Channel> {
        let (interpolation, needed) = match sampler.interpolation.as_deref() {
            None | Some("LINEAR") => (Interpolation::Linear, times.len()),
            Some("STEP") => (Interpolation::Step, times.len()),
            Some("CUBICSPLINE") => (Interpolation::Cubic, times.len() * 3),
            Some(other) => return fail(format!("`{other}` is not an `interpolation`")),
        };
        let shape = if property == Property::Rotation { VEC4 } else { VEC3 };
        let padded = |value: &[f32]| std::array::from_fn(|part| value.get(part).copied().unwrap_or(0.0));
        let values: Vec<_> =
            self.accessors.read(sampler.output, shape)?.chunks(shape.1).map(padded).collect();
        if values.len() != needed {
            return fail(format!("it has {} values, and its keys need {needed}", values.len()));
        }
        Ok(Channel { joint, property, interpolation, times, values })
    }
}

/// Reads a float as the whole number of frames that was meant, so that a loop keeps step with ticks.
fn length(seconds: f32) -> Time {
    /// The usual frame rates divide this.
    const GRID: f64 = 1200.0;
    let seconds = f64::from(seconds);
    let snapped = (seconds * GRID).round() / GRID;
    let is_meant = (snapped - seconds).abs() <= seconds * 4.0 * f64::from(f32::EPSILON);
    Time::from_secs_f64(if is_meant { snapped } else { seconds })
}

fn check_numbers(numbers: &[f32]) -> Result<()> {
    match numbers.iter().find(|number| !(-MAX_NUMBER..=MAX_NUMBER).contains(*number)) {
        Some(number) => fail(format!("it holds {number:e}, and numbers must be within ±{MAX_NUMBER:e}")),
        None => Ok(()),
    }
}

fn item<'a, T>(items: &'a [T], index: usize, kind: &str) -> Result<&'a T> {
    items.get(index).map_or_else(|| fail(format!("there is no {kind} {index}")), Ok)
}

fn fail<T>(message: impl Into<String>) -> Result<T> {
    Err(ModelError(message.into()))
}

/// Says where in the file an error is.
trait Within {
    fn within(self, kind: &str, which: impl std::fmt::Display) -> Self;
}

impl<T> Within for Result<T> {
    fn within(self, kind: &str, which: impl std::fmt::Display) -> Self {
        self.or_else(|error| fail(format!("{kind} {which}: {error}")))
    }
}
