//! Real models, which are not in this repository. `GREENROOM_CORPUS` names the folder that holds `gltf/`.
#![cfg(feature = "gltf")]

mod knight;
#[path = "../poses/reference.rs"]
mod reference;
#[path = "../poses/stage.rs"]
mod stage;

use std::path::PathBuf;
use std::{env, fs};

use greenroom::pose::Model;
use reference::Reference;

fn folder() -> PathBuf {
    PathBuf::from(env::var_os("GREENROOM_CORPUS").expect("GREENROOM_CORPUS is not set")).join("gltf")
}

fn read(name: &str) -> Vec<u8> {
    fs::read(folder().join(name)).unwrap()
}

#[test]
#[ignore = "needs GREENROOM_CORPUS"]
fn every_model_matches_a_plain_reading_of_the_specification() {
    let names =
        fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let names: Vec<String> = names.filter(|name| name.ends_with(".glb") || name.ends_with(".gltf")).collect();
    assert!(names.len() >= 5, "{names:?}");
    for name in names {
        let bytes = read(&name);
        let model = Model::from_gltf(&bytes, |path| Ok(read(path))).unwrap();
        let steps = if model.clips().len() > 10 { 37 } else { 499 };
        let errors = Reference::new(&bytes, read).compare(&model, steps);
        println!("{name}: {errors:?}");
        errors.assert_as_stated();
    }
}
