//! Reads an animator's file.

mod clips;
mod forms;
mod layers;
mod motions;
mod outline;
mod transitions;
mod windows;

use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::forms::FORM;
use super::definition::{AnimatorDef, Clip};
use super::inputs::{Input, Owner, Quantity};
use super::lints;
use super::rig::Rig;
use crate::base::{Catalog, Name, System, Time};
use crate::expr::Context;
use crate::pose::Shelf;
use crate::source::{Code, Keys, Mention, Node, Reader, parse_number};

pub(crate) fn load(name: Name, reader: &mut Reader, root: &Node, shelf: &mut Shelf) -> AnimatorDef {
    let keys = reader.keys(root, &FORM);
    let mut loader = Loader {
        rig: Rig::read(reader, shelf, keys),
        reader,
        shelf,
        context: Context::new(System::Animator),
        triggers: Catalog::new("trigger"),
        trigger_vars: FxHashSet::default(),
        lifetimes: Vec::new(),
        windows: Catalog::new("window"),
        clips: Catalog::new("clip"),
        inputs: Vec::new(),
        shared_inputs: FxHashMap::default(),
        owner: Owner::default(),
    };
    loader.context.read_vars(loader.reader, keys.get("vars"));
    let triggers = loader.triggers(keys);
    loader.reader.entries(keys.get("clips")).iter().for_each(|(key, node)| loader.clip(key, node));
    let (layers, tracks) = loader.layers(keys);

    let mut uses = loader.context.uses;
    let steered_by = uses.watched.as_slice().into();
    uses.watched.extend(loader.inputs.iter().flat_map(|input| input.expr.vars()));
    let mut animator = AnimatorDef {
        name,
        triggers: loader.triggers,
        lifetimes: loader.lifetimes.into(),
        windows: loader.windows,
        strays: Vec::new(),
        clips: loader.clips,
        layers: layers.into(),
        tracks,
        inputs: loader.inputs.into(),
        rig: loader.rig,
        steered_by,
        uses,
    };
    if !reader.diagnostics.has_errors() {
        lints::check(&animator, &triggers, reader);
        animator.strays = lints::strays(&animator, reader);
    }
    animator
}

struct Loader<'r> {
    reader: &'r mut Reader,
    shelf: &'r mut Shelf,
    context: Context,
    rig: Rig,
    triggers: Catalog<Name>,
    trigger_vars: FxHashSet<Name>,
    lifetimes: Vec<(Name, Time)>,
    windows: Catalog<Name>,
    clips: Catalog<Clip>,
    inputs: Vec<Input>,
    shared_inputs: FxHashMap<Box<str>, u32>,
    /// Whose expressions are being read.
    owner: Owner,
}

impl Loader<'_> {
    fn trigger(&mut self, trigger: &Mention) {
        let Mention { name, ref site } = *trigger;
        if self.triggers.get(name).is_some() {
            self.reader
                .diagnostics
                .report(Code::Duplicate, site, format!("trigger `{name}` is listed twice"))
                .hint("remove one");
        } else if self.context.has_var(name) {
            self.reader
                .diagnostics
                .report(Code::Duplicate, site, format!("`{name}` is both a trigger and a variable"))
                .hint("a trigger needs no entry under `vars`; remove that, or rename one");
        } else {
            let var = self.context.provide_trigger(trigger);
            self.triggers.add(name, var);
            self.trigger_vars.insert(var);
        }
    }

    /// A number, or an expression that gives one.
    fn quantity(&mut self, node: &Node) -> Option<Quantity> {
        if let Some(number) = node.scalar().and_then(parse_number) {
            return Some(Quantity::Fixed(number));
        }
        if let Some(&index) = node.scalar().and_then(|text| self.shared_inputs.get(text)) {
            return Some(Quantity::Input(index));
        }
        let (expr, index) = (self.context.number(self.reader, node)?, self.inputs.len() as u32);
        if expr.is_restless {
            let message = format!("`{}` must be read on every tick, which keeps the actor awake", expr.text);
            self.reader
                .error(Code::KeepsAwake, node.span, message)
                .hint("read a variable that the game sets");
        } else {
            self.shared_inputs.insert(expr.text.clone(), index);
        }
        self.inputs.push(Input { expr, owner: self.owner });
        Some(Quantity::Input(index))
    }

    fn quantity_or(&mut self, keys: Keys<'_>, key: &str, default: f64) -> Quantity {
        keys.get(key).and_then(|node| self.quantity(node)).unwrap_or(Quantity::Fixed(default))
    }

    fn mask(&mut self, keys: Keys<'_>) -> Option<u32> {
        self.rig.find_mask(self.reader, keys.get("mask")?)
    }
}
