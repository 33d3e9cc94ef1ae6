//! Reads an animator's file.

use rustc_hash::FxHashSet;

use super::definition::{AnimatorDef, BlendLength, Clip, Interrupt, LayerDef, Motion, StateDef, Transition};
use super::lints;
use crate::base::{Catalog, Name, System, Time, Words};
use crate::expr::{ACTIONS, Context, Expr, VARS};
use crate::source::{Code, Form, Key, Keys, Mention, Node, Reader, Shape, has_decimal_comma, parse_number};

static CLIP: Form = Form {
    name: "a clip",
    keys: &[
        Key::new("length", Shape::Duration, "How long it takes to play once."),
        Key::new(
            "loop",
            Shape::Bool,
            "Whether it starts over at its end. By default it holds its last pose.",
        ),
    ],
};

static TRANSITION: Form = Form {
    name: "an animator's transition",
    keys: &[
        Key::new("to", Shape::Text, "The destination, a state of the same layer."),
        Key::new("if", Shape::Text, "A condition on variables and triggers."),
        Key::new("exit_time", Shape::Number, "When it may be taken, in lengths of the state."),
        Key::new(
            "blend",
            Shape::Text,
            "How long it takes: a duration, or a percentage of the state's length.",
        ),
        Key::new("offset", Shape::Number, "Where the destination starts, from 0 to 1."),
        Key::new("interrupt", Shape::Words(Interrupt::WORDS), "Whose transitions may interrupt this one."),
        Key::new(
            "ordered",
            Shape::Bool,
            "Whether, of its own list, only those above it may. By default true.",
        ),
        Key::new("to_self", Shape::Bool, "In `any`: whether it is taken even if its destination is playing."),
    ],
};

static ONE_TRANSITION: Shape = Shape::Form(&TRANSITION);

static STATE: Form = Form {
    name: "an animator's state",
    keys: &[
        Key::new("clip", Shape::Text, "What it plays. A state with no clip is one second long."),
        Key::new("enter", ACTIONS, "What runs when a transition to it starts."),
        Key::new("exit", ACTIONS, "What runs when it stops playing."),
        Key::new("transitions", Shape::OneOrMany(&ONE_TRANSITION), "The ways out, in order of rank."),
    ],
};

static ONE_STATE: Shape = Shape::Form(&STATE);

static LAYER: Form = Form {
    name: "a layer",
    keys: &[
        Key::new("name", Shape::Text, "What code calls it. By default `base`."),
        Key::new("initial", Shape::Text, "The state that it starts in. By default the first."),
        Key::new("any", Shape::OneOrMany(&ONE_TRANSITION), "Transitions from every state, which rank first."),
        Key::new("states", Shape::Map(&ONE_STATE), "Its states, by name."),
    ],
};

static ONE_CLIP: Shape = Shape::Form(&CLIP);
static ONE_LAYER: Shape = Shape::Form(&LAYER);

pub(crate) static FORM: Form = Form {
    name: "an animator",
    keys: &[
        VARS,
        Key::new("triggers", Shape::NAMES, "Flags that stay set until a transition takes them."),
        Key::new("clips", Shape::Map(&ONE_CLIP), "The clips that states play, by name."),
        Key::new("layers", Shape::OneOrMany(&ONE_LAYER), "State machines that run side by side."),
    ],
};

pub(crate) fn load(name: Name, reader: &mut Reader, root: &Node) -> AnimatorDef {
    let keys = reader.keys(root, &FORM);
    let mut loader = Loader {
        reader,
        context: Context::new(System::Animator),
        triggers: Catalog::new("trigger"),
        trigger_vars: FxHashSet::default(),
        clips: Catalog::new("clip"),
    };
    loader.context.read_vars(loader.reader, keys.get("vars"));
    let triggers = loader.reader.mentions(keys.each("triggers"));
    triggers.iter().for_each(|trigger| loader.trigger(trigger));
    loader.reader.entries(keys.get("clips")).iter().for_each(|(key, node)| loader.clip(key, node));
    let layers = loader.layers(keys);

    let animator = AnimatorDef {
        name,
        triggers: loader.triggers,
        clips: loader.clips,
        layers,
        uses: loader.context.uses,
    };
    if !reader.diagnostics.has_errors() {
        lints::check(&animator, &triggers, reader);
    }
    animator
}

struct Loader<'r> {
    reader: &'r mut Reader,
    context: Context,
    triggers: Catalog<Name>,
    trigger_vars: FxHashSet<Name>,
    clips: Catalog<Clip>,
}

/// A layer's states by name, which its transitions need before the states are read.
type StateNames<'n> = Catalog<&'n (Node, Node)>;

impl Loader<'_> {
    fn trigger(&mut self, trigger: &Mention) {
        let Mention { name, ref site } = *trigger;
        if self.triggers.get(name).is_some() {
            self.reader
                .error(Code::Duplicate, site.span, format!("trigger `{name}` is listed twice"))
                .hint("remove one");
        } else if self.context.has_var(name) {
            self.reader
                .error(Code::Duplicate, site.span, format!("`{name}` is both a trigger and a variable"))
                .hint("a trigger needs no entry under `vars`; remove that, or rename one");
        } else {
            let var = self.context.provide_trigger(trigger);
            self.triggers.add(name, var);
            self.trigger_vars.insert(var);
        }
    }

    fn clip(&mut self, key: &Node, node: &Node) {
        let reader = &mut *self.reader;
        let keys = reader.keys(node, &CLIP);
        let length =
            reader.required(keys, "length").and_then(|node| reader.duration(node)).unwrap_or_default();
        let loops = keys.read("loop", reader, Reader::bool).unwrap_or(false);
        if let Some(name) = reader.name(key) {
            self.clips.add(name, Clip { name, length, loops });
        }
    }

    fn layers(&mut self, keys: Keys<'_>) -> Catalog<LayerDef> {
        if let Some(node) = self.reader.required(keys, "layers")
            && node.one_or_many().is_empty()
        {
            self.reader
                .error(Code::Missing, node.span, "an animator needs at least one layer")
                .hint("add one, as in `- { name: body, states: { idle: {} } }`");
        }
        let mut layers = Catalog::new("layer");
        for node in keys.each("layers") {
            let keys = self.reader.keys(node, &LAYER);
            let layer = self.layer(keys);
            if layers.get(layer.name).is_some() {
                let span = keys.get("name").unwrap_or(node).span;
                self.reader
                    .error(Code::Duplicate, span, format!("there is already a layer named `{}`", layer.name))
                    .hint("give each layer a `name` of its own");
            }
            layers.add(layer.name, layer);
        }
        layers
    }

    fn layer(&mut self, keys: Keys<'_>) -> LayerDef {
        let name = keys.read("name", self.reader, Reader::name).unwrap_or_else(|| "base".into());
        let listed = self.reader.required(keys, "states");
        if let Some(node) =
            listed.filter(|node| node.is_empty() || node.is_map() && node.peek_entries().is_empty())
        {
            self.reader
                .error(Code::Missing, node.span, "a layer needs at least one state")
                .hint("add one, as in `idle: {}`");
        }
        let mut names = StateNames::new("state");
        for entry in self.reader.entries(listed) {
            if let Some(name) = self.reader.name(&entry.0) {
                names.add(name, entry);
            }
        }
        let mut states = Catalog::new("state");
        for (&name, (key, node)) in names.names().iter().zip(names.items()) {
            states.add(name, self.state(name, key, node, &names));
        }
        let initial = keys.get("initial").and_then(|node| find_state(self.reader, node, &names)).unwrap_or(0);
        LayerDef { name, initial, any: self.transitions(keys.each("any"), "any state", &names), states }
    }

    fn state(&mut self, name: Name, key: &Node, node: &Node, names: &StateNames<'_>) -> StateDef {
        let keys = self.reader.keys(node, &STATE);
        let clip = keys.read("clip", self.reader, |reader, node| {
            let name = reader.name(node)?;
            let clip = self.clips.index_of(name);
            if clip.is_none() {
                reader
                    .unknown("clip", name.as_str(), node.span, self.clips.names())
                    .hint(format!("declare it under `clips`, as in `{name}: {{ length: 1s }}`"));
            }
            clip
        });
        let location = self.reader.locate(key.span);
        self.context.uses.landmarks.push((location, format!("state `{name}`")));
        StateDef {
            name,
            motion: clip.map_or(Motion::Nothing, Motion::Clip),
            length: clip.map_or(Time::SECOND, |clip| self.clips[clip].length),
            enter: self.context.actions(self.reader, keys.get("enter")),
            exit: self.context.actions(self.reader, keys.get("exit")),
            transitions: self.transitions(keys.each("transitions"), &format!("`{name}`"), names),
            location,
            span: key.span,
        }
    }

    fn transitions(&mut self, nodes: &[Node], from: &str, names: &StateNames<'_>) -> Box<[Transition]> {
        nodes.iter().filter_map(|node| self.transition(node, from, names)).collect()
    }

    fn transition(&mut self, node: &Node, from: &str, names: &StateNames<'_>) -> Option<Transition> {
        let reader = &mut *self.reader;
        let keys = reader.keys(node, &TRANSITION);
        let to = reader.required(keys, "to").and_then(|node| find_state(reader, node, names));
        let condition = keys.get("if").and_then(|node| self.context.guard(reader, node));
        let transition = Transition {
            consumes: condition
                .iter()
                .flat_map(Expr::vars)
                .filter(|var| self.trigger_vars.contains(var))
                .collect(),
            condition,
            exit_time: keys.read("exit_time", reader, |reader, node| reader.number_in(node, 0.0..=f64::MAX)),
            blend: keys.read("blend", reader, read_blend).unwrap_or(BlendLength::Fixed(Time::ZERO)),
            offset: keys
                .read("offset", reader, |reader, node| reader.number_in(node, 0.0..=1.0))
                .unwrap_or(0.0),
            interrupt: keys.read("interrupt", reader, Reader::word).unwrap_or_default(),
            ordered: keys.read("ordered", reader, Reader::bool).unwrap_or(true),
            to_self: keys.read("to_self", reader, Reader::bool).unwrap_or(false),
            location: reader.locate(node.span),
            span: node.span,
            // Last, so that a bad destination does not hide the other mistakes.
            to: to?,
        };
        let described = format!("transition from {from} to `{}`", names.names()[transition.to as usize]);
        self.context.uses.landmarks.push((transition.location, described));
        Some(transition)
    }
}

fn find_state(reader: &mut Reader, node: &Node, names: &StateNames<'_>) -> Option<u32> {
    let name = reader.name(node)?;
    let state = names.index_of(name);
    // A layer with no states has been reported as that.
    if state.is_none() && !names.names().is_empty() {
        reader
            .unknown("state", name.as_str(), node.span, names.names())
            .hint("name one of this layer's `states`");
    }
    state
}

fn read_blend(reader: &mut Reader, node: &Node) -> Option<BlendLength> {
    let Some(digits) = node.scalar().and_then(|text| text.strip_suffix('%')) else {
        return reader.duration(node).map(BlendLength::Fixed);
    };
    if has_decimal_comma(digits) {
        reader.decimal_comma(node.span);
        return None;
    }
    match parse_number(digits.trim()) {
        Some(percent) if percent >= 0.0 => Some(BlendLength::Fraction(percent / 100.0)),
        _ => reader.expected("a percentage of at least 0, such as `25%`", node),
    }
}
