//! Writes the code. A file's text appears in it only as an escaped string literal.

use std::collections::{BTreeMap, BTreeSet};

use super::identifiers::{Case, identifiers};
use crate::base::{Name, Type};
use crate::chart::Chart;
use crate::experience;
use crate::library::{Definitions, Library};
use crate::source::Group;

/// Rust source with a typed name for each state, event, variable and so on. The same files give the same text.
pub fn generate(library: &Library) -> String {
    let definitions = &*library.0;
    let mut code =
        String::from("// Written by `greenroom codegen`. Edit the project's files, not this one.\n");
    for (doc, head, names) in sets(definitions) {
        code += &enumeration("", doc, head, names);
    }
    code + &variables(definitions)
}

/// Each enum's doc, its head, and its names.
fn sets(all: &Definitions) -> [(&'static str, &'static str, Vec<Name>); 12] {
    let Definitions { charts, brains, animators, objects, actors, .. } = all;
    let sent = all.all_uses().flat_map(|uses| &uses.events).map(|sent| sent.event.name);
    let events = all.events.names().chain(sent.filter(|&event| all.events.check_name(event).is_ok()));
    let motions = animators.items().iter().flat_map(|animator| animator.all_state_names());
    let spawnable = [actors.names(), charts.names(), brains.names(), animators.names(), objects.names()];
    [
        ("What can be spawned: an actor's file, or a definition.", "Actor as Spawn", spawnable.concat()),
        ("A chart.", "Chart", charts.names().to_vec()),
        (
            "A chart's state, or its path.",
            "State",
            charts.items().iter().flat_map(Chart::state_names).collect(),
        ),
        (
            "A brain's state.",
            "BrainState as Request",
            brains.items().iter().flat_map(|brain| brain.state_names()).collect(),
        ),
        (
            "An object's state.",
            "ObjectState",
            objects.items().iter().flat_map(|object| object.states.words()).copied().collect(),
        ),
        ("An animator's state.", "AnimatorState", motions.collect()),
        ("An event that can be sent.", "Event as Event", events.collect()),
        ("What a file emits.", "Emit", all.emits.iter().map(Name::new).collect()),
        ("A task for the game to carry out.", "Task", all.tasks.iter().map(Name::new).collect()),
        (
            "An animator's trigger.",
            "Trigger",
            animators.items().iter().flat_map(|it| it.triggers()).collect(),
        ),
        ("An actor's tag.", "Tag", actors.items().iter().flat_map(|actor| &actor.tags).copied().collect()),
        ("An experience.", "Experience", experience::names(&all.experiences)),
    ]
}

fn enumeration(indent: &str, doc: &str, head: &str, names: impl IntoIterator<Item = Name>) -> String {
    let mut code =
        format!("\n{indent}::greenroom::names! {{\n{indent}    /// {doc}\n{indent}    {head} {{\n");
    for (name, variant) in identifiers(names, Case::Camel) {
        code += &format!("{indent}        {variant} = {name:?},\n");
    }
    code + &format!("{indent}    }}\n{indent}}}\n")
}

fn variables(definitions: &Definitions) -> String {
    let directory = definitions.list(&[]);
    let names = directory.var_names(Group::Everyone).into_iter().filter(|name| !name.contains('('));
    let constants = identifiers(names.map(Name::new), Case::Upper);
    let mut words: BTreeMap<Name, Vec<Name>> = BTreeMap::new();
    for &name in constants.keys() {
        for choices in directory.listings(Group::Everyone, name).filter_map(|listing| listing.choices) {
            words.entry(name).or_default().extend(choices.words());
        }
    }
    let enums = identifiers(words.keys().copied(), Case::Camel);

    let mut code =
        String::from("\n/// The variables, each with its type.\n#[allow(unreachable_pub)]\npub mod var {\n");
    code += "    ::greenroom::variables! {\n";
    for (name, constant) in &constants {
        let types = BTreeSet::from_iter(directory.listings(Group::Everyone, *name).map(|listing| listing.ty));
        for &ty in &types {
            let mark =
                if types.len() > 1 { format!("__{}", ty.as_str().to_uppercase()) } else { String::new() };
            let rust = match enums.get(name) {
                Some(own) if ty == Type::Name => format!("super::enums::{own}"),
                _ => rust_type(ty).into(),
            };
            code += &format!("        {constant}{mark}: {rust} = {name:?};\n");
        }
    }
    code += "    }\n}\n\n/// The words of each variable that is an enum.\n#[allow(unreachable_pub)]\npub mod enums {";
    for (name, words) in words {
        code += &enumeration("    ", "What the variable of this name can hold.", &enums[&name], words);
    }
    code + "}\n"
}

fn rust_type(ty: Type) -> &'static str {
    match ty {
        Type::Bool => "bool",
        Type::Int => "i64",
        Type::Float => "f32",
        Type::Name => "::std::option::Option<::greenroom::Name>",
        Type::Vec3 => "::greenroom::Vec3",
        Type::Actor => "::std::option::Option<::greenroom::ActorId>",
    }
}
