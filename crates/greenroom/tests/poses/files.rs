//! How an animator's file finds its model, animations and joints.

use std::fs;

use greenroom::pose::Pose;
use greenroom::{Error, Library, Poser, Runtime, Sources};
use serde_json::json;

use crate::gltf::Gltf;
use crate::puppet::{ARM, LEG, puppet};
use crate::x;

const LAYERS: &str = "\nlayers: { states: { a: { clip: go } } }";

fn first_pose(library: Library) -> Pose {
    let mut runtime = Runtime::new(library);
    let actor = runtime.spawn("hero").unwrap();
    let view = runtime.animator(actor).unwrap();
    let mut pose = Pose::new(view.skeleton().unwrap());
    Poser::new(view).unwrap().pose(view, greenroom::Time::ZERO, &mut pose).unwrap();
    pose
}

fn project(head: &str) -> Sources {
    let moves = |joint| {
        Gltf::new(json!([{ "name": "tail" }, { "name": joint }])).animation("go").slide(1, [8.0; 3], [9.0; 3])
    };
    Sources::new()
        .file("cast/hero.animator.yaml", format!("{head}{LAYERS}"))
        .asset("cast/hero.glb", puppet().glb())
        .asset("moves/arm.gltf", moves("arm").text("keys/arm.bin"))
        .asset("moves/keys/arm.bin", moves("arm").buffer)
        .asset("cast/fish.glb", moves("fin").glb())
        .asset("cast/broken.glb", "glTF")
}

#[test]
fn a_clip_from_another_file_is_bound_by_joint_name() {
    let pose =
        first_pose(project("model: ./hero.glb\nclips: { go: { file: ../moves/arm.gltf } }").load().unwrap());
    assert_eq!([ARM, LEG].map(|joint| x(&pose, joint)), [8.0, 100.0]);
}

#[test]
fn a_joint_that_another_file_moves_and_the_model_lacks_is_one_warning() {
    let moves = |gltf: Gltf, name| {
        let (from, to) = ([8.0; 3], [9.0; 3]);
        gltf.animation(name).slide(0, from, to).slide(1, from, to).slide(2, from, from)
    };
    let joints = Gltf::new(json!([{ "name": "arm" }, { "name": "Leg" }, { "name": "still" }]));
    let head =
        "model: hero.glb\nclips: { go: { file: m.glb, animation: a }, b: { file: m.glb, animation: b } }";
    let library = project(head).asset("cast/m.glb", moves(moves(joints, "a"), "b").glb()).load().unwrap();
    let report = library.warnings().render(false);
    assert!(
        report.contains("the model lacks: `Leg`\n") && report.matches("warning[").count() == 1,
        "{report}"
    );
}

#[test]
fn each_missing_file_animation_or_joint_is_one_error() {
    let go = "clips: { go: { animation: one } }";
    let cases = [
        (format!("model: nobody.glb\nmasks: {{ m: [arm] }}\n{go}"), "cannot read `nobody.glb`"),
        (format!("model: broken.glb\n{go}"), "cannot read `broken.glb`: it is cut short"),
        (format!("model: /hero.glb\n{go}"), "it is not a relative path"),
        (go.into(), "there is no file to find this animation in"),
        ("model: hero.glb\nclips: { go: { animation: rsie } }".into(), "did you mean `rise`?"),
        ("model: hero.glb\nclips: { go: { file: hero.glb } }".into(), "`animation`"),
        ("model: hero.glb\nclips: { go: { file: fish.glb } }".into(), "moves no joint that the skeleton has"),
        (format!("model: hero.glb\nroot_motion: hip\n{go}"), "did you mean `hips`?"),
        (format!("model: hero.glb\nmasks: {{ m: [spin] }}\n{go}"), "did you mean `spine`?"),
        (format!("model: hero.glb\nmasks: {{ m: {{ arm: 2 }} }}\n{go}"), "from 0 to 1"),
    ];
    for (head, reason) in cases {
        let report = project(&head).check().render(false);
        assert!(report.contains(reason) && report.matches("error[").count() == 1, "{report}");
    }
}

#[test]
fn with_no_model_joints_are_not_checked_and_there_is_no_pose() {
    let head = "root_motion: any\nmasks: { m: [thing] }\nclips: { go: { file: hero.glb, animation: one } }";
    let mut runtime = Runtime::new(project(head).load().unwrap());
    let actor = runtime.spawn("hero").unwrap();
    let view = runtime.animator(actor).unwrap();
    assert_eq!(Poser::new(view).unwrap_err(), Error::Lacks("model"));
    assert_eq!(view.root_motion(), Default::default());
}

#[test]
fn a_model_on_disk_must_be_inside_the_project() {
    let outer = tempfile::tempdir().unwrap();
    let game = outer.path().join("game");
    fs::create_dir_all(game.join("cast")).unwrap();
    for folder in [outer.path(), &game] {
        fs::write(folder.join("hero.glb"), puppet().glb()).unwrap();
        fs::write(folder.join("keys.bin"), puppet().buffer).unwrap();
    }
    fs::write(game.join("near.gltf"), puppet().text("keys.bin")).unwrap();
    fs::write(game.join("far.gltf"), puppet().text("../keys.bin")).unwrap();
    let load = |model: &str| {
        let text = format!("model: {model}\nclips: {{ go: {{ animation: five }} }}{LAYERS}");
        fs::write(game.join("cast/hero.animator.yaml"), text).unwrap();
        Library::load(&game).map_err(|errors| errors.render(false))
    };
    for inside in ["../hero.glb", "../near.gltf"] {
        assert_eq!(x(&first_pose(load(inside).unwrap()), ARM), 5.0);
    }
    for outside in ["../../hero.glb", "../far.gltf"] {
        assert!(load(outside).unwrap_err().contains("outside the project's folder"));
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(outer.path().join("hero.glb"), game.join("link.glb")).unwrap();
        assert!(load("../link.glb").unwrap_err().contains("a link leads it outside"));
    }
}
