//! A small model whose poses are easy to work out. Its joints rest at x = 100, far from where any clip puts them.
#![allow(dead_code, reason = "each test program uses its own share of these")]

use serde_json::json;

use crate::gltf::Gltf;
use crate::stage::Stage;

pub(crate) const HIPS: usize = 0;
pub(crate) const SPINE: usize = 1;
pub(crate) const ARM: usize = 2;
pub(crate) const HAND: usize = 3;
pub(crate) const LEG: usize = 4;

pub(crate) const CLIPS: &str = "
masks: { upper: [spine], arms: [arm], soft: { spine: 0.5, arm: 1, hand: 0 } }
clips:
  one: { animation: one, loop: true }
  two: { animation: two, loop: true }
  five: { animation: five, loop: true }
  rise: { animation: rise }
  sink: { animation: sink }
  whirl: { animation: whirl }
";

pub(crate) fn puppet() -> Gltf {
    let joint =
        |name, children: &[usize]| json!({ "name": name, "children": children, "translation": [100, 0, 0] });
    let nodes = [
        joint("hips", &[1, 4]),
        joint("spine", &[2]),
        joint("arm", &[3]),
        joint("hand", &[]),
        joint("leg", &[]),
    ];
    // For each: x and the turn, at the start and at the end.
    let clips = [
        ("one", [1.0, 1.0], [10.0, 10.0]),
        ("two", [2.0, 2.0], [380.0, 380.0]),
        ("five", [5.0, 5.0], [50.0, 50.0]),
        ("rise", [3.0, 7.0], [30.0, 70.0]),
        ("sink", [0.0, -4.0], [0.0, -40.0]),
        ("whirl", [1.0, 1.0], [130.0, 250.0]),
    ];
    clips.into_iter().fold(Gltf::new(json!(nodes)), |gltf, (name, x, turn)| {
        (0..5).fold(gltf.animation(name), |gltf, node| {
            gltf.slide(node, [x[0], 0.0, 0.0], [x[1], 0.0, 0.0]).spin(node, turn[0], turn[1])
        })
    })
}

pub(crate) fn stage(rest: &str) -> Stage {
    Stage::new(puppet().glb(), &format!("{CLIPS}{rest}"))
}
