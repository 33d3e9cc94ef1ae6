//! Buffers, default options and charts used as states, across the network.

use crate::support::play;

#[test]
fn the_server_buffers_an_owners_event_and_copies_follow_a_used_chart() {
    let hero = "
vars: { n: 0 }
events: { jump: { buffer: 1s, from: owner }, tap: { queue: keep_last, from: owner } }
on: { tap: { do: n += 1 } }
states:
  air: { on: { land: ground } }
  ground: { on: { jump: leap } }
  leap: { chart: arc, with: { length: 9s } }";
    let arc = "params: { length: 1s }\nstates: { up: { after: { length: down } }, down: {} }";
    let scenario = "
rate: 10
network: { clients: { ann: {} } }
actors: { hero: { charts: hero, owner: ann } }
steps:
  - as ann send hero jump
  - as ann send hero tap
  - as ann send hero tap
  - as ann send hero tap queue=all
  - wait 0.5s
  - send hero land
  - tick
  - expect hero.in(leap.up) and hero.n == 2
  - wait 0.5s
  - as ann expect hero.in(leap.up)";
    play(&[("hero.chart.yaml", hero), ("arc.chart.yaml", arc)], scenario);
}
