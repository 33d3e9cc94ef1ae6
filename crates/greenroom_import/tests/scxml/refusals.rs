//! What cannot be carried over is refused with its line.

use crate::{assert_refused, import, try_import};

#[test]
fn unsupported_actions_are_refused() {
    let cases = [
        ("<script>go()</script>", "`<script>`"),
        (r#"<foreach array="a" item="i"/>"#, "`<foreach>`"),
        (r##"<send event="e" target="#_parent"/>"##, "`#_parent`"),
        (r##"<send event="e" target="#_internal" delay="1s"/>"##, "cannot be delayed"),
        (r#"<send event="e" type="basichttp"/>"#, "event processor"),
        (r#"<send event="e" namelist="x"/>"#, "`namelist`"),
        (r#"<send event="e" delayexpr="x + 's'"/>"#, "`delayexpr`"),
        (r#"<send event="e" delay="5"/>"#, "not a delay"),
        (r#"<send event="e"><param name="p" expr="1"/></send>"#, "`<param>`"),
        (r#"<log expr="x++"/>"#, "changes data"),
        (r#"<beep xmlns="urn:other"/>"#, "`<beep>`"),
        (r#"<if cond="true"><else/><else/></if>"#, "cannot follow"),
        ("<raise/>", "needs `event`"),
        ("go()", "text inside"),
    ];
    for (action, words) in cases {
        assert_refused(
            try_import(&format!("<state id='a'>\n<onentry>\n{action}</onentry></state>")),
            3,
            words,
        );
    }
}

#[test]
fn unsupported_or_broken_structure_is_refused() {
    let cases = [
        (r#"<invoke src="x"/>"#, "`<invoke>`"),
        (r#"<final id="f"><donedata/></final>"#, "`<donedata>`"),
        (r#"<state id="a"/>"#, "another state"),
        (r#"<transition event="e" traget="b"/>"#, "`traget`"),
        (r#"<transition target="c"/>"#, "no state"),
        (r#"<transition target="a b"/>"#, "cannot be active together"),
        (r#"<transition event="e*" target="b"/>"#, "`*`"),
        (r#"<transition type="inner" target="b"/>"#, "`inner`"),
        (r#"<state id="c" initial="b"><state id="d"/></state>"#, "not inside"),
        (r#"<state id="c"/><state id="a.c"/>"#, "path of another state"),
        (r#"<datamodel><data id="x" src="x.json"/></datamodel>"#, "`src`"),
        (r#"<datamodel><data id="x" expr="y"/><data id="y" expr="1"/></datamodel>"#, "before it is declared"),
    ];
    for (inside, words) in cases {
        assert_refused(try_import(&format!("<state id='a'>\n{inside}</state><state id='b'/>")), 2, words);
    }
}

#[test]
fn what_only_the_loader_rejects_is_blamed_on_its_state() {
    let only_history = "<state id='a'/>\n<state id='b'>\n<history id='h'/></state>";
    assert_refused(try_import(only_history), 2, "a chart cannot hold this");
}

#[test]
fn every_refusal_is_reported_at_once_and_none_twice() {
    let refusals = try_import(
        r#"<datamodel><data id="list" expr="[1, 2]"/></datamodel>
        <state id="a"><invoke><param name="p"/></invoke>
          <transition cond="list.length > 1"
                      target="nowhere"/></state>"#,
    );
    assert_eq!(refusals.unwrap_err().reasons.iter().map(|it| it.line).collect::<Vec<_>>(), [1, 2, 4]);
}

#[test]
fn other_data_models_and_late_binding_are_refused() {
    let document = |attribute| {
        let data = "<datamodel><data id='x' expr='1'/></datamodel>";
        greenroom_import::scxml(
            "x.scxml",
            format!("<scxml {attribute}>\n<state id='a'>{data}</state></scxml>"),
        )
    };
    assert_refused(document("datamodel='xpath'"), 1, "`xpath`");
    assert_refused(document("binding='late'"), 2, "late binding");
}

#[test]
fn an_editors_own_elements_are_left_out_with_a_note() {
    let imported =
        import(r#"<state id="a" xmlns:qt="urn:qt" qt:x="1"><qt:editorinfo geometry="0;0"/></state>"#);
    assert!(imported.notes[0].message.contains("editorinfo"));
}
