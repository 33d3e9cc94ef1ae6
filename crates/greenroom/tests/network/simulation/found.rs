//! Faults that the simulation has found, cut down.

use greenroom::Basis;

use crate::support::{play, scenario};

#[test]
fn an_owner_may_change_state_before_it_hears_that_the_server_dropped_its_states() {
    play(
        &[("stance.chart.yaml", "{ run: owner, states: { up: { on: { duck: low } }, low: {} } }")],
        "
network: { clients: { one: { latency: 100ms } } }
actors:
  ann: { charts: [stance], owner: one }
steps:
  - as one send ann duck
  - owner ann server
  - owner ann one
  - wait 1s
  - as one expect client.refused == 0 and ann.in(up)
  - expect ann.in(up)
",
    );
}

/// The stall brings both triggers in one tick, so the leader takes them in the other order.
#[test]
fn a_leading_animator_does_not_stay_apart_from_the_servers() {
    let animator = "
triggers: [flinch, fall]
layers:
  - name: body
    any: [{ to: down, if: fall }, { to: hurt, if: flinch }]
    states: { idle: {}, down: {}, hurt: {} }
";
    let controls = "{ run: owner, states: { free: { on: { trip: { do: trigger flinch } } } } }";
    play(
        &[("body.animator.yaml", animator), ("controls.chart.yaml", controls)],
        r#"
network: { clients: { one: {} } }
actors:
  ann: { animator: body, charts: [controls], owner: one }
steps:
  - stall one 1s
  - trigger ann flinch
  - wait 0.5s
  - trigger ann fall
  - wait 2s
  - as one expect ann.animator.current == "hurt"
  - wait 2s
  - as one expect ann.animator.current == "down"
"#,
    );
}

#[test]
fn a_leading_animator_is_left_where_its_own_variables_put_it() {
    let animator = "
vars: { speed: 0.0 }
triggers: [flinch]
layers: [{ name: body, states: { idle: { transitions: [{ to: walk, if: speed > 0 }] }, walk: {} } }]
";
    let controls = "{ run: owner, states: { free: { on: { trip: { do: trigger flinch } } } } }";
    let text = "
network: { clients: { one: {} } }
actors: { ann: { animator: body, charts: [controls], owner: one } }
steps: [as one set ann.speed = 1.0, leave one, join one, wait 5s]
";
    let report = scenario(&[("body.animator.yaml", animator), ("controls.chart.yaml", controls)], text).run();
    assert!(report.timeline().iter().any(|line| line.text == "body: walk starts playing"), "{report}");
    assert!(report.timeline().iter().all(|line| line.basis != Basis::Correction), "{report}");
}

#[test]
fn an_old_owner_gives_up_the_writes_that_came_too_late() {
    let chart = "
run: owner
vars: { steps: { value: 0, replicate: true } }
states: { walking: { on: { step: { do: steps += 1 } }, exit: steps += 10 } }
";
    for (leave, join) in [("tick", "tick"), ("leave one", "join one")] {
        let text = format!(
            "
network: {{ clients: {{ one: {{ latency: 100ms }} }} }}
actors: {{ ann: {{ charts: [legs], owner: one }} }}
steps: [as one send ann step, {leave}, owner ann server, {join}, wait 1s, as one expect ann.steps == 0]
"
        );
        play(&[("legs.chart.yaml", chart)], &text);
    }
}

/// The client loses an actor and gets it back as a new copy, while what it said through the old one is on its way.
#[test]
fn what_an_owner_sent_through_an_earlier_copy_does_no_harm() {
    let library = super::project::library();
    for seed in [65_513, 65_804] {
        assert_eq!(super::run(&mut super::Game::new(&library, seed)), Ok(()), "seed {seed}");
    }
}
