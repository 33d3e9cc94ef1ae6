//! Reads the stages that spawn, add and set.

use super::cue::{Addition, Cue, Entrance, Setting};
use crate::base::{Name, System, hidden};
use crate::expr::{Context, VARS};
use crate::source::{Code, Form, Key, Keys, Mention, Node, Reader, Shape};

const VALUES: Shape = Shape::Map(&Shape::Either(&[Shape::Text, Shape::NUMBERS]));

static ENTRANCES: [Shape; 2] = [Shape::NAMES, Shape::Map(&ENTRANCE_OR_FILE)];

pub(super) const SPAWN: Key =
    Key::new("spawn", Shape::Either(&ENTRANCES), "In place of a task: actors to spawn, by name.");
pub(super) const PER: Key =
    Key::new("per", Shape::Words(&["player"]), "With `spawn`: one for each player, who owns it.");
pub(super) const ADD: Key =
    Key::new("add", Shape::Form(&ADDITION), "In place of a task: charts and variables to give to actors.");
pub(super) const TO: Key = Key::new("to", Shape::NAMES, "With `add`: the actors' tags or names.");
pub(super) const SET: Key =
    Key::new("set", VALUES, "In place of a task: values for variables, each named `ACTOR.VAR` or `TAG.VAR`.");

static ENTRANCE_OR_FILE: Shape = Shape::Either(&[Shape::Text, Shape::Form(&ENTRANCE)]);

static ENTRANCE: Form = Form {
    name: "a stage's actor",
    keys: &[
        Key::new("from", Shape::Text, "An actor's file, or a definition. By default, the one of its name."),
        Key::new("tags", Shape::NAMES, "Tags, besides those in its file."),
        Key::new("vars", VALUES, "Starting values for its variables."),
        Key::new(
            "at",
            Shape::Either(&[Shape::NUMBERS, Shape::List(&Shape::NUMBERS)]),
            "Where it starts. With `per: player` it may be a list, which the players take in turn.",
        ),
        Key::new("heading", Shape::Number, "Which way it faces, in degrees."),
    ],
};

static ADDITION: Form = Form {
    name: "an addition",
    keys: &[Key::new("charts", Shape::NAMES, "Charts for each actor to run."), VARS],
};

pub(super) fn read_cue(reader: &mut Reader, context: &mut Context, keys: Keys<'_>) -> Option<Cue> {
    for (key, needs) in [("per", "spawn"), ("to", "add")] {
        if keys.get(needs).is_none() {
            reader.forbid(keys, key, &format!("goes with `{needs}`, which this stage lacks"));
        }
    }
    if let Some(node) = keys.get("spawn") {
        let per = keys.get("per");
        if let Some(per) = per.filter(|per| per.scalar() != Some("player")) {
            reader.expected::<()>("`player`", per);
        }
        let is_per_player = per.is_some();
        return Some(Cue::Spawn {
            entrances: read_entrances(reader, context, node, is_per_player),
            is_per_player,
        });
    }
    if let Some(node) = keys.get("add") {
        return Some(Cue::Add(Box::new(read_addition(reader, context, keys, node))));
    }
    let entries = reader.entries(keys.get("set")?).iter();
    Some(Cue::Set(entries.filter_map(|(key, value)| read_setting(reader, context, key, value)).collect()))
}

fn read_entrances(reader: &mut Reader, context: &mut Context, node: &Node, has_seats: bool) -> Vec<Entrance> {
    if !node.is_map() {
        return reader.mentions(node.one_or_many()).into_iter().map(plain_entrance).collect();
    }
    let read = |(name, node): &(Node, Node)| {
        let plain = plain_entrance(reader.mention(name)?);
        if node.scalar().is_some() {
            return Some(Entrance { from: reader.reference("actor", node)?, ..plain });
        }
        let keys = reader.keys(node, &ENTRANCE);
        let vars = reader.entries(keys.get("vars")).iter();
        let vars =
            vars.filter_map(|(var, value)| Some((reader.mention(var)?, context.argument(reader, value)?)));
        let vars = vars.collect();
        let spots = match keys.each("at") {
            spots @ [first, ..] if has_seats && first.scalar().is_none() => spots,
            _ => keys.get("at").map_or(&[][..], std::slice::from_ref),
        };
        Some(Entrance {
            name: plain.name,
            from: keys.get("from").and_then(|node| reader.reference("actor", node)).unwrap_or(plain.from),
            tags: reader.mentions(keys.each("tags")).iter().map(|tag| tag.name).collect(),
            spots: spots.iter().filter_map(|spot| reader.vec3(spot)).collect(),
            heading: keys.read("heading", reader, Reader::number).map(|heading| heading as f32),
            vars,
        })
    };
    node.peek_entries().iter().filter_map(read).collect()
}

fn plain_entrance(name: Mention) -> Entrance {
    Entrance {
        from: name.clone(),
        name,
        tags: Vec::new(),
        spots: Vec::new(),
        heading: None,
        vars: Vec::new(),
    }
}

fn read_addition(reader: &mut Reader, outer: &mut Context, stage: Keys<'_>, node: &Node) -> Addition {
    let keys = reader.keys(node, &ADDITION);
    let mut context = Context::new(System::Chart);
    context.read_vars(reader, keys.get("vars"));
    outer.uses.vars.extend_from_slice(&context.uses.vars);
    outer.uses.needs_directory |= context.uses.needs_directory;
    reader.required(stage, "to");
    Addition {
        to: reader.mentions(stage.each("to")),
        charts: reader.references("chart", keys.each("charts")),
        uses: context.uses,
    }
}

fn read_setting(reader: &mut Reader, context: &mut Context, key: &Node, value: &Node) -> Option<Setting> {
    let Mention { name, site } = reader.mention(key)?;
    let Some((of, var)) = name.as_str().split_once('.').map(|(of, var)| (Name::new(of), Name::new(var)))
    else {
        reader
            .error(Code::BadValue, key.span, format!("this does not say whose `{name}` it is"))
            .hint(format!("write `world.{name}`, `ACTOR.{name}` or `TAG.{name}`"));
        return None;
    };
    if hidden::is_read_only(var) {
        reader
            .error(Code::BadValue, key.span, format!("`{var}` can be read but not set"))
            .hint("add a chart that makes a `request`");
        return None;
    }
    Some(Setting { of: Mention { name: of, site }, var, value: context.argument(reader, value)? })
}
