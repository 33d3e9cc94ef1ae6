//! Writes small files in Unity's format. Fields are given as the inside of a YAML flow map.

/// Objects in the order added. Each takes three lines, so the nth has its header on line 3n.
pub(crate) struct Asset(pub(crate) String);

fn pointers(ids: &[i64], spell: impl Fn(String) -> String) -> String {
    format!("[{}]", ids.iter().map(|id| spell(format!("{{fileID: {id}}}"))).collect::<Vec<_>>().join(", "))
}

pub(crate) fn list(ids: &[i64]) -> String {
    pointers(ids, |pointer| pointer)
}

pub(crate) fn condition(parameter: &str, mode: u8, threshold: f32) -> String {
    format!("{{m_ConditionMode: {mode}, m_ConditionEvent: '{parameter}', m_EventTreshold: {threshold}}}")
}

/// A layer whose state machine has the id 1.
pub(crate) const BASE: &str = "{m_Name: Base, m_StateMachine: {fileID: 1}}";

impl Asset {
    pub(crate) fn new() -> Self {
        Self("%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n".into())
    }

    pub(crate) fn controller(parameters: &str, layers: &str) -> Self {
        let fields = format!("m_AnimatorParameters: [{parameters}], m_AnimatorLayers: [{layers}]");
        Self::new().object(91, 9_100_000, &fields, "serializedVersion: 5")
    }

    /// Of two equal keys the first is read, so `fields` overrides `defaults`.
    fn object(mut self, class: u32, id: i64, fields: &str, defaults: &str) -> Self {
        let comma = if fields.is_empty() { "" } else { ", " };
        self.0 += &format!("--- !u!{class} &{id}\nObject:\n  {{{fields}{comma}{defaults}}}\n");
        self
    }

    /// Its default state is the first.
    pub(crate) fn machine(self, id: i64, name: &str, states: &[i64], machines: &[i64], fields: &str) -> Self {
        let defaults = format!(
            "m_Name: '{name}', m_ChildStates: {}, m_ChildStateMachines: {}, m_DefaultState: {{fileID: {}}}",
            pointers(states, |pointer| format!("{{m_State: {pointer}}}")),
            pointers(machines, |pointer| format!("{{m_StateMachine: {pointer}}}")),
            states.first().unwrap_or(&0),
        );
        self.object(1107, id, fields, &defaults)
    }

    pub(crate) fn state(self, id: i64, name: &str, transitions: &[i64], fields: &str) -> Self {
        let defaults =
            format!("m_Name: '{name}', m_Transitions: {}, m_Motion: {{fileID: 0}}", list(transitions));
        self.object(1102, id, fields, &defaults)
    }

    /// `to` is the id of a state or a machine, or 0 for the exit.
    pub(crate) fn transition(self, id: i64, to: i64, conditions: &str, fields: &str) -> Self {
        self.object(1101, id, fields, &format!("{}, m_CanTransitionToSelf: 0", way(to, conditions)))
    }

    pub(crate) fn route(self, id: i64, to: i64, conditions: &str) -> Self {
        self.object(1109, id, "", &way(to, conditions))
    }

    pub(crate) fn tree(self, id: i64, children: &str, fields: &str) -> Self {
        self.object(206, id, fields, &format!("m_Childs: [{children}], m_BlendType: 0, m_BlendParameter: x"))
    }

    pub(crate) fn mask(self, id: i64, name: &str, fields: &str) -> Self {
        self.object(319, id, fields, &format!("m_Name: {name}"))
    }

    pub(crate) fn clip(mut self, id: i64, name: &str, settings: &str, events: &str) -> Self {
        self.0 += &format!("--- !u!74 &{id}\nAnimationClip:\n  m_Name: {name}\n  m_FloatCurves: []\n");
        self.0 += &format!("  m_AnimationClipSettings: {{{settings}}}\n  m_Events: [{events}]\n");
        self
    }

    pub(crate) fn behaviour(mut self, id: i64, guid: &str) -> Self {
        self.0 +=
            &format!("--- !u!114 &{id}\nMonoBehaviour:\n  m_Script: {{fileID: 11500000, guid: {guid}}}\n");
        self
    }
}

/// Machines have ids below 10.
fn way(to: i64, conditions: &str) -> String {
    let key = if to < 10 { "m_DstStateMachine" } else { "m_DstState" };
    format!("m_Conditions: [{conditions}], {key}: {{fileID: {to}}}, m_IsExit: {}", u8::from(to == 0))
}
