//! Cases that a long search has turned up, which the short one does not reach.

use crate::support;

#[test]
fn while_paused_a_sub_machines_via_ends_even_after_its_parents_has() {
    let outer = "
machines: inner
states:
  here: { on: { go: { to: there, via: 0.2s } } }
  there:
";
    let inner = "
states:
  near: { on: { walk: { to: far, via: 0.5s } } }
  far:
";
    let scenario = "
rate: 10
actors: { hero: { charts: outer } }
steps:
  - send hero walk
  - tick
  - send hero go
  - tick
  - pause hero
  - wait 1s
  - expect hero.in(there) and hero.in(far)
";
    support::play(&[("outer.chart.yaml", outer), ("inner.chart.yaml", inner)], scenario);
}
