//! The inspector, on a running app.

use std::io::{Read, Write};
use std::net::TcpStream;

use bevy_greenroom::GreenroomInspector;
use bevy_greenroom::prelude::*;

use crate::game::Game;

#[test]
fn the_inspector_serves_its_page_and_records_the_game() {
    let mut game = Game::new(&[(
        "lamp.chart.yaml",
        "states: { dark: { on: { flick: lit } }, lit: { enter: emit buzz } }",
    )]);
    game.add_plugins(GreenroomInspectorPlugin::default());
    let lamp = game.spawn(Actor::new("lamp").name("porch_light"));
    game.frames(3);
    game.greenroom().send(lamp, "flick");
    game.frames(3);
    assert!(game.greenroom().is_in(lamp, "lit"));

    let mut inspector = game.world_mut().resource_mut::<GreenroomInspector>();
    let url = inspector.url().to_owned();
    let (host, path) = url.trim_start_matches("http://").split_once('/').unwrap();
    let (mut stream, mut status) = (TcpStream::connect(host).unwrap(), [0; 12]);
    write!(stream, "GET /{} HTTP/1.1\r\nHost: {host}\r\n\r\n", path.split('#').next().unwrap()).unwrap();
    stream.read_exact(&mut status).unwrap();
    assert_eq!(&status, b"HTTP/1.1 200");
    assert!(inspector.export().unwrap().contains("porch_light"));
}
