//! Features that meet: hit-stop and clips, stages and the rest, references and copies.

use crate::support::{library, play, problems};

fn fighter(rate: u32, at_the_blow: &str, steps: &str) {
    let animator = format!(
        "clips: {{ slash: {{ length: 1s, events: {{ 25%: [emit blow, {at_the_blow}] }} }} }}
layers: [{{ states: {{ slash: {{ clip: slash }} }} }}]"
    );
    let chart = "states: { alive: { on: { hit: { do: pause for=0.18s } } } }";
    let actors = "{ ann: { animator: ann, charts: [ann] } }";
    play(
        &[("ann.animator.yaml", &animator), ("ann.chart.yaml", chart)],
        &format!("rate: {rate}\nactors: {actors}\nsteps: [{steps}]"),
    );
}

#[test]
fn a_clip_event_that_pauses_its_actor_fires_once() {
    for rate in [10, 60, 100] {
        fighter(rate, "pause for=0.2s", "wait 2s, expect emitted(blow) == 1 and not ann.paused");
    }
}

#[test]
fn a_clip_event_in_the_tick_that_a_chart_pauses_fires_once() {
    fighter(10, "emit swish", "tick 2, send ann hit, wait 1s, expect emitted(blow) == 1");
}

#[test]
fn a_reader_wakes_when_a_stage_adds_or_removes_a_variable() {
    let watcher = "states:
  calm: { always: { if: 'any(guard, it.rage > 0)', to: afraid } }
  afraid: { always: { if: 'not any(guard, it.rage > 0)', to: calm } }";
    play(
        &[
            ("guard.actor.yaml", "tags: [guard]"),
            ("watcher.chart.yaml", watcher),
            ("base.experience.yaml", "base: true"),
            ("riot.experience.yaml", "{ parent: base, stages: [{ add: { vars: { rage: 3 } }, to: guard }] }"),
        ],
        "actors: { bob: { from: guard }, ann: { charts: [watcher] } }
steps: [tick 5, experience riot, tick 5, expect ann.in(afraid), experience clear, tick 5, expect ann.in(calm)]",
    );
}

#[test]
fn a_stage_cannot_give_an_enum_another_word() {
    for stage in ["spawn: { guard: { vars: { mood: wray } } }", "set: { guard.mood: wray }"] {
        let found = problems(&[
            ("guard.actor.yaml", "{ tags: [guard], vars: { mood: { enum: [calm, wary] } } }"),
            ("base.experience.yaml", &format!("{{ base: true, stages: [{{ {stage} }}] }}")),
        ]);
        assert!(found.to_string().contains("`mood` cannot be `wray`"), "{stage}: {found}");
    }
}

#[test]
fn senses_may_look_for_a_tag_that_only_a_stage_gives() {
    let library = library(&[
        ("guard.brain.yaml", "senses: { targets: [thief] }"),
        ("hero.actor.yaml", "vars: { health: 1.0 }"),
        ("base.experience.yaml", "{ base: true, stages: [{ spawn: { hero: { tags: [thief] } } }] }"),
    ]);
    assert_eq!(library.warnings().iter().count(), 0, "{}", library.warnings());
}

#[test]
fn a_copy_wires_the_references_that_the_server_does_not_send() {
    let hud = "run: local
vars: { foe: { type: actor, of: boss, value: boss } }
states: { blank: { always: { if: foe.hp == 2, to: shown } }, shown: {} }";
    play(
        &[("hud.chart.yaml", hud), ("boss.actor.yaml", "vars: { hp: { value: 1, replicate: true } }")],
        "network: { clients: { one: {} } }
actors: { ann: { charts: [hud], owner: one }, boss: { from: boss } }
steps: [tick 5, set boss.hp = 2, tick 5, as one expect ann.in(shown)]",
    );
}

#[test]
fn a_request_cannot_give_an_enum_another_word() {
    play(
        &[
            ("base.experience.yaml", "base: true"),
            ("match.experience.yaml", "{ parent: base, values: { hour: { enum: [day, night] } } }"),
        ],
        "steps: [experience match hour='dya', tick 2, expect experience.state == 'failed',
  experience match hour='night', tick 2, expect experience.hour == 'night']",
    );
}

#[test]
fn the_values_that_an_action_gives_an_experience_are_checked_at_load() {
    let check = |request: &str| {
        let chart = format!("vars: {{ count: 1 }}\nstates:\n  over:\n    enter: experience {request}");
        problems(&[
            ("base.experience.yaml", "base: true"),
            ("plain.experience.yaml", "parent: base"),
            ("match.experience.yaml", "{ parent: base, values: { hour: { enum: [day, night] } } }"),
            ("results.experience.yaml", "{ parent: match, values: { won: false, score: 0.5 } }"),
            ("referee.chart.yaml", &chart),
        ])
    };
    for (request, message, hint) in [
        ("results wno=true", "`results` has no value named `wno`", "did you mean `won`?"),
        ("match won=true", "`match` has no value named `won`", "declare it under `values`"),
        ("results hour=\"dya\"", "`hour` cannot be `dya`", "did you mean `day`?"),
        ("results won=3", "`won`", "`results` declares its type"),
        ("results hour=count", "`hour`", "`match` declares its type"),
    ] {
        let found = check(request);
        assert_eq!(found.iter().count(), 1, "{request}: {found}");
        assert!([message, hint].iter().all(|part| found.to_string().contains(part)), "{request}: {found}");
    }
    for request in [
        "results won=true score=2 hour=\"night\" undo_first=true",
        "results score=count hour=none",
        "plain anything=1",
    ] {
        let found = check(request);
        assert_eq!(found.iter().count(), 0, "{request}: {found}");
    }
}
