//! What other definitions ask of an animator: `play`, `window(…)` and `animator.current`.

use std::ops::Range;

use super::action::{Action, Addressee, Message, Verb};
use super::context::Line;
use super::{Actions, Arguments, Context, Declared};
use crate::base::{Cue, Name, hidden};
use crate::source::{Form, Key, Mention, Node, Reader, Shape};

static CUE: Form = Form {
    name: "a motion to play",
    keys: &[
        Key::new("state", Shape::Text, "A state or a sub-machine of the actor's animator."),
        Key::new("layer", Shape::Text, "Its layer. By default the first that has the state."),
        Key::new("blend", Shape::Duration, "How long it fades in. By default it cuts."),
    ],
};

static WAYS: [Shape; 2] = [Shape::Text, Shape::Form(&CUE)];

pub(crate) const PLAY: Shape = Shape::Either(&WAYS);

/// A `play`, and where its names are written.
#[derive(Clone, Debug)]
pub(crate) struct Played {
    pub(crate) cue: Cue,
    pub(crate) state: Mention,
    pub(crate) layer: Option<Mention>,
}

impl Context {
    /// The action that a state's `play` stands for.
    pub(crate) fn play(&mut self, reader: &mut Reader, node: Option<&Node>) -> Actions {
        let action = node.and_then(|node| {
            let played = read_played(reader, node)?;
            let (verb, location) = (Verb::Play(played.cue), reader.locate(node.span));
            self.uses.plays.push(played);
            let message = Message { verb, to: Addressee::Own, arguments: Arguments::default(), location };
            Some(Action::Message(Box::new(message)))
        });
        action.into_iter().collect()
    }

    /// Declares a clip's window, and gives its hidden variable.
    pub(crate) fn provide_window(&mut self, window: &Mention) -> Name {
        let var = hidden::window(window.name.as_str());
        self.uses.vars.push(Declared::flag(var, window.site.clone()));
        var
    }
}

fn read_played(reader: &mut Reader, node: &Node) -> Option<Played> {
    let (state, layer, blend) = if node.is_map() {
        let keys = reader.keys(node, &CUE);
        let layer = keys.read("layer", reader, Reader::mention);
        let blend = keys.read("blend", reader, Reader::duration);
        (reader.required(keys, "state")?, layer, blend)
    } else {
        (node, None, None)
    };
    let state = reader.mention(state)?;
    let cue = Cue { state: state.name, layer: layer.as_ref().map(|layer| layer.name), blend };
    Some(Played { cue, state, layer })
}

impl Line<'_> {
    /// The hidden variable behind `window(NAME)`.
    pub(super) fn window(&mut self, name: &str, range: Range<usize>) -> Name {
        let mention = self.mention(name, range);
        self.context.uses.windows.push(mention);
        hidden::window(name)
    }

    /// The hidden variable behind `animator.current` or `animator.next`.
    pub(super) fn motion(&mut self, which: &str) -> Name {
        self.context.uses.reads_motions = true;
        if which == "next" { hidden::next_motion() } else { hidden::current_motion() }
    }
}
