//! Animators larger than the largest that games ship.

use std::fmt::Write;

use crate::hero::Hero;
use crate::support::problems;

#[test]
fn thousands_of_states_in_deep_sub_machines_load_without_warnings_and_run() {
    const DEPTH: usize = 40;
    const WIDTH: usize = 50;
    let mut machine = String::from("states: { core: { transitions: { to: exit, if: n < 0 } } }");
    for level in (0..DEPTH).rev() {
        let mut states = String::new();
        for id in level * WIDTH..(level + 1) * WIDTH {
            let (next, far) = ((id + 1) % (DEPTH * WIDTH), id * 7 % (DEPTH * WIDTH));
            let ways = format!("{{ to: s{next}, if: n == {next} }}, {{ to: s{far}, if: n == -{id} - 9 }}");
            write!(
                states,
                "s{id}: {{ speed: haste, transitions: [{ways}, {{ to: exit, if: n == -2 }}] }},\n  "
            )
            .unwrap();
        }
        machine = format!(
            "entry: {{ to: m, if: n == -2 }}, states: {{ {states} m: {{ {machine}, exits: {{ to: exit }} }} }}"
        );
    }
    let animator = format!("vars: {{ n: 0, haste: 1.0 }}\nlayers: {{ {machine} }}");
    let found = problems(&[("hero.animator.yaml", &animator)]);
    assert!(found.is_empty(), "{found}");

    let mut hero = Hero::new(&animator);
    for n in 1..(DEPTH * WIDTH) as i64 {
        hero.set("n", n);
        assert!(hero.tick(1).ends_with(&format!("s{n}")));
    }
    // Out through every machine, and all the way back in.
    hero.set("n", -2);
    assert!(hero.tick(1).ends_with(".m.core"));
}

#[test]
fn wide_trees_keep_their_weights_through_a_thousand_interruptions() {
    let ring = (0..150).map(|index| {
        let (angle, radius) = (index as f32 * 2.4, (index as f32).sqrt());
        format!("{{ clip: c{index}, at: [{}, {}] }}, ", radius * angle.cos(), radius * angle.sin())
    });
    let all = (0..150).map(|index| format!("{{ clip: c{index}, weight: abs(x) + {index} }}, "));
    let clips = (0..150).map(|index| format!("c{index}: {{ length: {}ms, loop: true }}, ", 500 + index));
    let (ring, all, clips) = (String::from_iter(ring), String::from_iter(all), String::from_iter(clips));
    let mut hero = Hero::new(&format!(
        "
vars: {{ x: 0.0, y: 0.0 }}
clips: {{ {clips} }}
layers:
  states:
    a: {{ tree: {{ type: freeform_directional, by: [x, y], children: [{ring}] }} }}
    b: {{ tree: {{ type: freeform_cartesian, by: [y, x], children: [{ring}] }} }}
    c: {{ tree: {{ type: direct, normalize: true, children: [{all}] }} }}"
    ));
    for round in 0..1000_u64 {
        hero.set("x", (round as f32).sin() * 12.0);
        hero.set("y", (round as f32 * 0.37).cos() * 12.0);
        hero.fade(["a", "b", "c"][(round * round % 7 % 3) as usize], 400);
        hero.step(round * 13 % 120);
        let total: f32 = hero.layer().clips().map(|clip| clip.weight).sum();
        assert!((total - 1.0).abs() < 1e-4, "the weights add up to {total}");
        assert!(hero.layer().clips().filter(|clip| clip.is_frozen).count() <= 64);
    }
}
