//! Imported charts do what the document says.

use crate::{import, start};

#[test]
fn the_chart_is_one_a_person_would_write() {
    let imported = import(
        r#"<datamodel><data id="tries" expr="0"/></datamodel>
        <state id="shut">
          <onentry><send event="relock" delay=".5s" id="timer"/></onentry>
          <transition event="push" cond="tries &gt;= 2 &amp;&amp; !In('ajar')" target="ajar"/>
          <transition event="push"><assign location="tries" expr="tries + 1"/><log expr="'no'"/></transition>
        </state>
        <final id="ajar"/>"#,
    );
    let expected = "\
# Imported from test.scxml.

pace: settle

vars:
  tries: 0

initial: shut
states:
  shut:
    enter: send relock delay=0.5s id=timer
    on:
      push:
        - { if: tries >= 2 and not in(ajar), to: ajar }
        - { do: tries += 1 }
  ajar: { final: true }
";
    assert_eq!(imported.yaml, expected);
    assert_eq!(imported.counts, [("states", 2), ("transitions", 2), ("variables", 1)]);
    let notes: Vec<_> = imported.notes.iter().map(|note| (note.line, &*note.message)).collect();
    assert_eq!(notes, [(5, "`<log>` is left out")]);
}

#[test]
fn document_order_holds_across_overlapping_descriptors() {
    let body = r#"<state id="a">
          <transition event="hit.fire" cond="false" target="late"/>
          <transition event="cut hit.*" target="early"/>
          <transition event="hit.fire" target="late"/>
          <transition event="*" target="other"/>
        </state><state id="early"/><state id="late"/><state id="other"/>"#;
    for (event, state) in [("hit.fire", "early"), ("cut", "early"), ("hitch", "other")] {
        let mut machine = start(body);
        machine.send(event);
        assert_eq!(machine.leaves(), [state], "{event}");
    }
}

#[test]
fn raised_events_come_before_sent_ones() {
    let machine = start(
        r##"<state id="a">
          <onentry><send event="sent"/><raise event="one"/></onentry>
          <onentry><send event="two" target="#_internal"/></onentry>
          <transition event="one" target="b"/>
        </state>
        <state id="b"><transition event="two" target="c"/></state>
        <state id="c"><transition event="sent" target="d"/></state><state id="d"/>"##,
    );
    assert_eq!(machine.leaves(), ["d"]);
}

#[test]
fn a_delayed_event_arrives_unless_it_is_cancelled() {
    let mut machine = start(
        r#"<state id="a">
          <onentry>
            <send event="soon" delay="10ms" id="first"/><send event="later" delayexpr="'20ms'"/>
            <cancel sendid="first"/>
          </onentry>
          <transition event="soon" target="wrong"/><transition event="later" target="b"/>
        </state><state id="b"/><state id="wrong"/>"#,
    );
    machine.wait(19);
    assert_eq!(machine.leaves(), ["a"]);
    machine.wait(1);
    assert_eq!(machine.leaves(), ["b"]);
}

#[test]
fn parallel_regions_take_several_targets_and_complete_together() {
    let mut machine = start(
        r#"<state id="out"><transition event="go" target="l2 r2"/></state>
        <parallel id="both">
          <transition event="done.state.both" target="end"/>
          <state id="left"><state id="l1"/><state id="l2"><transition event="x" target="l3"/></state><final id="l3"/></state>
          <state id="right"><state id="r1"/><final id="r2"/></state>
        </parallel><state id="end"/>"#,
    );
    machine.send("go");
    assert_eq!(machine.leaves(), ["l2", "r2"]);
    machine.send("x");
    assert_eq!(machine.leaves(), ["end"]);
}

#[test]
fn history_starts_at_its_default_and_then_remembers() {
    let mut machine = start(
        r#"<state id="out"><transition event="in" target="h"/></state>
        <state id="room">
          <history id="h" type="deep"><transition target="b"><raise event="first"/></transition></history>
          <transition event="out" target="out"/>
          <state id="a"/>
          <state id="b"><state id="b1"><transition event="first" target="b2"/></state><state id="b2"/></state>
        </state>"#,
    );
    ["in", "out"].into_iter().for_each(|event| machine.send(event));
    machine.take_order();
    machine.send("in");
    assert_eq!(machine.take_order(), ["-out", "+room", "+b", "+b2"]);
}

#[test]
fn an_internal_transition_does_not_leave_its_source() {
    let mut machine = start(
        r#"<state id="outer">
          <initial><transition target="b"/></initial>
          <transition event="in" type="internal" target="a"/><transition event="ex" target="a"/>
          <state id="a"/><state id="b"/>
        </state>"#,
    );
    assert_eq!(machine.take_order(), ["+outer", "+b"]);
    machine.send("in");
    assert_eq!(machine.take_order(), ["-b", "+a"]);
    machine.send("ex");
    assert_eq!(machine.take_order(), ["-a", "-outer", "+outer", "+a"]);
}

#[test]
fn the_root_can_have_rules() {
    let mut machine = start(r#"<transition event="go" target="b"/><state id="a"/><state id="b"/>"#);
    machine.send("go");
    assert_eq!(machine.leaves(), ["b"]);
}

#[test]
fn the_first_true_branch_runs() {
    for (value, state) in [(1, "one"), (2, "two"), (3, "a"), (4, "many")] {
        let machine = start(&format!(
            r#"<datamodel><data id="n" expr="{value}"/></datamodel>
            <state id="a">
              <onentry><if cond="n == 1"><raise event="one"/>
                <elseif cond="n &lt; 3"/><raise event="two"/>
                <elseif cond="n == 3"/><log label="nothing"/>
                <else/><raise event="many"/></if></onentry>
              <transition event="one" target="one"/><transition event="two" target="two"/>
              <transition event="many" target="many"/>
            </state><state id="one"/><state id="two"/><state id="many"/>"#
        ));
        assert_eq!(machine.leaves(), [state]);
    }
}

#[test]
fn ids_stay_as_they_are_whatever_they_look_like() {
    for id in ["null", "true", "none", "not", "1", "a.b", "x:y", "扉", "a/b=c"] {
        let machine = start(&format!(
            r#"<state id="start"><onentry><send event="{id}"/></onentry><transition event="{id}" target="{id}"/></state>
            <state id="{id}"><transition cond="In('{id}')" target="end"/></state><state id="end"/>"#
        ));
        assert_eq!(machine.leaves(), ["end"], "{id}");
    }
}

#[test]
fn a_state_with_no_id_gets_a_free_name() {
    assert_eq!(start(r#"<state/><state id="state_1"/>"#).leaves(), ["state_2"]);
}
