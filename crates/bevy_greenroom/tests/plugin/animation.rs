//! Skeletons, root motion and sprites, with Bevy's own glTF loader and no renderer.

use std::f32::consts::PI;
use std::time::Duration;

use bevy::app::TerminalCtrlCHandlerPlugin;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::settings::WgpuSettings;
use bevy::tasks::{ComputeTaskPool, TaskPoolBuilder};
use bevy::time::TimeUpdateStrategy;
use bevy::winit::WinitPlugin;
use bevy_greenroom::Posed;
use bevy_greenroom::prelude::*;
use greenroom::pose::{Matrix, Model, Pose};
use greenroom::{ExperienceView, Library, Poser, Sources};

use crate::game::{Game, TICK};

fn studio(assets: &str, plugin: GreenroomPlugin) -> Game {
    let render_creation = WgpuSettings { backends: None, ..default() }.into();
    let plugins = DefaultPlugins
        .set(AssetPlugin { file_path: assets.into(), watch_for_changes_override: Some(false), ..default() })
        .set(RenderPlugin { render_creation, ..default() })
        .disable::<WinitPlugin>()
        .disable::<LogPlugin>()
        .disable::<TerminalCtrlCHandlerPlugin>();
    let mut app = App::new();
    app.add_plugins((plugins, plugin));
    app.finish();
    app.cleanup();
    Game::around(app)
}

fn scene(game: &Game, path: &str) -> WorldAssetRoot {
    WorldAssetRoot(game.world().resource::<AssetServer>().load(format!("{path}#Scene0")))
}

fn posed(game: &mut Game, kind: &'static str, model: &str) -> Entity {
    let scene = scene(game, model);
    let actor = game.spawn((Actor::new(kind), scene));
    game.until(|game| game.has::<Posed>(actor));
    actor
}

/// Checks where Bevy has put every joint against the library's own matrices, and gives those places.
#[track_caller]
fn assert_posed(game: &mut Game, actor: Entity, ahead: Duration) -> Vec<Vec3> {
    let (world, posed) = (game.world(), game.world().get::<Posed>(actor).unwrap());
    let animator = world.resource::<Greenroom>().animator(actor).unwrap();
    let skeleton = animator.skeleton().unwrap();
    let (mut pose, mut matrices) = (Pose::new(skeleton), vec![Matrix::IDENTITY; skeleton.joint_count()]);
    Poser::new(animator).unwrap().pose(animator, ahead.into(), &mut pose).unwrap();
    pose.to_model(skeleton, &mut matrices);
    let check = |(index, name): (usize, &str)| {
        let joint = posed.joint(index).unwrap_or_else(|| panic!("`{name}` is not bound"));
        let drawn = world.get::<GlobalTransform>(joint).unwrap();
        let expected = Mat4::from_cols_array_2d(&matrices[index].columns);
        assert!(drawn.to_matrix().abs_diff_eq(expected, 1e-3), "{name}: {drawn:?} is not {expected}");
        drawn.transform_point(Vec3::ONE)
    };
    skeleton.names().enumerate().map(check).collect()
}

/// With four frames to a tick, each shows another pose.
fn assert_moves_at_display_rate(game: &mut Game, actor: Entity) {
    game.insert_resource(TimeUpdateStrategy::ManualDuration(TICK / 4));
    let mut last = Vec::new();
    for frame in 1..=12 {
        game.frames(1);
        let places = assert_posed(game, actor, TICK / 4 * (frame % 4));
        assert_ne!(std::mem::replace(&mut last, places), last);
    }
}

#[test]
fn joints_are_bound_even_with_shared_names_and_move_between_ticks() {
    let mut game = studio("assets", GreenroomPlugin::new("robot"));
    let robot = posed(&mut game, "robot", "robot/robot.gltf");
    assert_moves_at_display_rate(&mut game, robot);

    game.world_mut().resource_mut::<Time<Virtual>>().pause();
    game.frames(4);
    let still = assert_posed(&mut game, robot, Duration::ZERO);
    game.frames(9);
    assert_eq!(assert_posed(&mut game, robot, Duration::ZERO), still);
    game.assert_no_mistakes();
}

#[test]
fn a_clip_is_swapped_for_one_actor_alone() {
    let mut game = studio("assets", GreenroomPlugin::new("robot"));
    let [plain, swapped] = [(); 2].map(|()| posed(&mut game, "robot", "robot/robot.gltf"));
    let bytes = include_bytes!("../../assets/robot/robot.gltf");
    let model = Model::from_gltf(bytes, |_| Err(std::io::ErrorKind::NotFound.into())).unwrap();
    game.world_mut().resource_scope(|world, greenroom: Mut<Greenroom>| {
        let (animator, mut posed) =
            (greenroom.animator(swapped).unwrap(), world.get_mut::<Posed>(swapped).unwrap());
        posed.poser_mut().swap_clip(animator, "walk", model.clip("idle").unwrap()).unwrap();
    });
    game.frames(3);
    assert_posed(&mut game, plain, Duration::ZERO);

    let animator = game.world().resource::<Greenroom>().animator(swapped).unwrap();
    let (mut poser, mut pose) = (Poser::new(animator).unwrap(), Pose::new(model.skeleton()));
    let mut is_drawn = |poser: &mut Poser| {
        poser.pose(animator, greenroom::Time::ZERO, &mut pose).unwrap();
        pose.transforms().enumerate().all(|(index, local)| {
            let joint = game.world().get::<Posed>(swapped).unwrap().joint(index).unwrap();
            game.world()
                .get::<Transform>(joint)
                .unwrap()
                .rotation
                .abs_diff_eq(Quat::from_array(local.rotation), 1e-4)
        })
    };
    assert!(!is_drawn(&mut poser));
    poser.swap_clip(animator, "walk", model.clip("idle").unwrap()).unwrap();
    assert!(is_drawn(&mut poser));
}

#[test]
#[cfg(feature = "inspector")]
fn joints_stand_still_while_the_inspector_holds_the_game() {
    use std::io::Write;

    use bevy_greenroom::GreenroomInspector;

    let mut game = studio("assets", GreenroomPlugin::new("robot"));
    GreenroomInspectorPlugin::default().build(&mut game);
    let robot = posed(&mut game, "robot", "robot/robot.gltf");
    let url = game.world().resource::<GreenroomInspector>().url().to_owned();
    let (host, path) = url.trim_start_matches("http://").split_once('/').unwrap();
    let (mut stream, ask) = (std::net::TcpStream::connect(host).unwrap(), r#"{"ask":"hold"}"#);
    let head = format!("Host: {host}\r\nContent-Type: application/json\r\nContent-Length: {}", ask.len());
    write!(stream, "POST /{path}ask HTTP/1.1\r\n{head}\r\n\r\n{ask}").unwrap();
    game.until(|game| game.world().resource::<GreenroomInspector>().is_holding());
    game.frames(1);

    let ticks = game.greenroom().runtime().unwrap().ticks();
    game.insert_resource(TimeUpdateStrategy::ManualDuration(TICK / 4));
    for _ in 0..8 {
        game.frames(1);
        assert_posed(&mut game, robot, Duration::ZERO);
    }
    assert_eq!(game.greenroom().runtime().unwrap().ticks(), ticks);
}

#[test]
fn each_of_a_crowd_shows_its_own_pose() {
    // Unless another test has made the pool already, this shares the work even on a small machine.
    ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(2).build());
    let mut game = studio("assets", GreenroomPlugin::new("robot"));
    let mut robots = vec![posed(&mut game, "robot", "robot/robot.gltf")];
    for _ in 0..7 {
        let scene = scene(&game, "robot/robot.gltf");
        robots.extend((0..21).map(|_| game.spawn((Actor::new("robot"), scene.clone()))));
        game.frames(1);
    }
    game.until(|game| robots.iter().all(|&robot| game.has::<Posed>(robot)));
    let mut poses =
        Vec::from_iter(robots.iter().map(|&robot| assert_posed(&mut game, robot, Duration::ZERO)));
    poses.dedup();
    assert_eq!(poses.len(), 8);
}

#[test]
fn a_scene_that_is_spawned_again_is_bound_again() {
    let mut game = studio("assets", GreenroomPlugin::new("robot"));
    let robot = game.spawn((Actor::new("robot"), Transform::default(), Visibility::default()));
    for _ in 0..2 {
        let scene = scene(&game, "robot/robot.gltf");
        let model = game.spawn((scene, ChildOf(robot)));
        game.until(|game| game.has::<Children>(model) && game.has::<Posed>(robot));
        game.frames(5);
        assert_posed(&mut game, robot, Duration::ZERO);
        game.world_mut().despawn(model);
    }
}

#[test]
fn a_model_that_changes_hands_is_posed_by_its_new_actor_alone() {
    let mut game = studio("assets", GreenroomPlugin::new("robot"));
    let robots = [(); 2].map(|()| {
        game.frames(7);
        game.spawn((Actor::new("robot"), Transform::default(), Visibility::default()))
    });
    let scene = scene(&game, "robot/robot.gltf");
    let model = game.spawn((scene, ChildOf(robots[0])));
    game.until(|game| game.has::<Posed>(robots[0]));
    for [giver, taker] in [robots, [robots[1], robots[0]]] {
        game.world_mut().entity_mut(model).insert(ChildOf(taker));
        game.frames(5);
        assert_posed(&mut game, taker, Duration::ZERO);
        assert_eq!(game.world().get::<Posed>(giver).unwrap().joint(0), None);
    }
}

#[test]
fn root_motion_moves_the_actor_as_its_model_is_turned_and_scaled() {
    let mut game = studio("assets", GreenroomPlugin::new("robot"));
    let model = (
        scene(&game, "robot/robot.gltf"),
        Transform::from_rotation(Quat::from_rotation_y(PI)).with_scale(Vec3::splat(2.0)),
    );
    let facing = Transform::default().looking_to(Vec3::X, Vec3::Y);
    let robot = game.spawn((Actor::new("robot"), facing, Visibility::default(), children![model]));
    game.until(|game| game.has::<Posed>(robot));
    game.world_mut().entity_mut(robot).insert(RootMotion);
    game.frames(64);
    let at = game.get::<Transform>(robot).translation;
    assert!(at.abs_diff_eq(Vec3::X * 3.0, 1e-3), "{at}");

    game.world_mut().resource_mut::<Time<Virtual>>().pause();
    game.frames(8);
    assert_eq!(game.get::<Transform>(robot).translation, at);
}

#[test]
#[cfg(feature = "sprite")]
fn a_sprite_shows_its_animators_frame() {
    let mut game =
        Game::with(GreenroomPlugin::default().with_library(Library::load("assets/slime").unwrap()));
    let slime = game.spawn((Actor::new("slime"), Sprite::from_atlas_image(default(), default())));
    game.frames(40);
    game.greenroom().trigger(slime, "hop");
    let mut shown = Vec::from_iter((0..60).map(|_| {
        game.frames(1);
        game.get::<Sprite>(slime).texture_atlas.as_ref().unwrap().index
    }));
    shown.dedup();
    assert_eq!(shown, [2, 3, 4, 5, 0]);
}

#[test]
#[cfg(feature = "scene")]
fn stages_load_assets_and_scenes_and_fail_if_they_are_missing() {
    let library = crate::game::library(&[
        ("base.experience.yaml", "{ base: true, children: [hall, void] }"),
        (
            "hall.experience.yaml",
            "
            stages:
              - { name: Pictures, task: load_assets, with: { path: 'slime/slime.png' } }
              - { name: Statue, task: load_scene, with: { path: 'robot/robot.gltf' } }
        ",
        ),
        (
            "void.experience.yaml",
            "stages: [{ name: Nothing, task: load_assets, with: { path: 'void.png' } }]",
        ),
    ]);
    let mut game = studio("assets", GreenroomPlugin::default().with_library(library));
    game.greenroom().set_experience("hall");
    let has_ended = |it: ExperienceView<'_>| it.current() == Some("hall".into()) || it.failure().is_some();
    game.until(|game| game.greenroom().experience().is_some_and(has_ended));
    assert_eq!(game.greenroom().experience().unwrap().failure(), None);
    let server = game.world().resource::<AssetServer>();
    assert!(server.is_loaded(&server.get_handle::<Image>("slime/slime.png").unwrap()));
    assert_eq!(game.all::<With<Mesh3d>>().len(), 4);

    game.greenroom().set_experience("void");
    game.until(|game| {
        game.greenroom().experience().unwrap().failure().is_some_and(|it| it.contains("void.png"))
    });
    game.greenroom().with_runtime(|runtime| runtime.clear_experience());
    game.frames(2);
    assert_eq!(game.all::<With<Mesh3d>>(), []);
}

#[test]
#[ignore = "needs GREENROOM_CORPUS"]
fn corpus_models_are_posed_as_the_library_poses_them() {
    let folder = std::env::var("GREENROOM_CORPUS").unwrap() + "/gltf";
    for (model, animation) in
        [("Fox.glb", "Run"), ("KayKit_Knight.glb", "Running_A"), ("RiggedFigure.glb", "animation0")]
    {
        let animator = format!(
            "{{ model: {model}, clips: {{ go: {{ animation: {animation}, loop: true }} }}, layers: [{{ name: body, states: {{ go: {{ clip: go }} }} }}] }}"
        );
        let sources = Sources::new().file("model.animator.yaml", animator);
        let library =
            sources.asset(model, std::fs::read(format!("{folder}/{model}")).unwrap()).load().unwrap();
        let mut game = studio(&folder, GreenroomPlugin::default().with_library(library));
        let actor = posed(&mut game, "model", model);
        assert_moves_at_display_rate(&mut game, actor);
    }
}
