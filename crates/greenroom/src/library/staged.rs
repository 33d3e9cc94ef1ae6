//! The actors that stages spawn and add to, and checks of them against the other files.

use super::{ActorDef, Blueprint, Definitions, FileKind, Recipe};
use crate::base::{Error, Name, Type, Value, world_name};
use crate::chart::RunsOn;
use crate::experience::{Addition, Cue, Entrance, Experience, Setting};
use crate::expr::Expr;
use crate::source::{Code, Diagnostic, Diagnostics, Site};

impl ActorDef {
    /// An actor with only what a stage adds, and the tags that it adds them to.
    pub(crate) fn adding(addition: &Addition) -> Self {
        let Addition { to, charts, uses } = addition;
        let tags = to.iter().map(|to| to.name).collect();
        Self { tags, charts: charts.clone(), uses: uses.clone(), ..Self::default() }
    }
}

impl Recipe {
    pub(crate) fn entering(entrance: &Entrance) -> Self {
        Self { from: Some(entrance.from.name), tags: entrance.tags.clone(), ..Self::default() }
    }
}

impl Definitions {
    pub(crate) fn cues(&self) -> impl Iterator<Item = &Cue> {
        self.experiences.iter().flat_map(Experience::cues)
    }

    /// Each with whether it is spawned for every player.
    pub(crate) fn entrances(&self) -> impl Iterator<Item = (&Entrance, bool)> {
        self.cues().flat_map(|cue| match cue {
            Cue::Spawn { entrances, is_per_player } => {
                entrances.iter().zip(std::iter::repeat(*is_per_player))
            }
            _ => [].iter().zip(std::iter::repeat(false)),
        })
    }

    pub(crate) fn additions(&self) -> impl Iterator<Item = &Addition> {
        self.cues().filter_map(|cue| if let Cue::Add(addition) = cue { Some(&**addition) } else { None })
    }

    /// Every tag that a file gives to an actor.
    pub(crate) fn tags(&self) -> impl Iterator<Item = Name> {
        let staged = self.entrances().flat_map(|(entrance, _)| &entrance.tags);
        self.actors.items().iter().flat_map(|actor| &actor.tags).chain(staged).copied()
    }

    /// What stages make of actors, as far as other files may read it.
    pub(super) fn staged_actors(&self) -> Vec<(Name, ActorDef)> {
        let mut staged = Vec::new();
        for (Entrance { name, from, tags, .. }, _) in self.entrances() {
            let part = |index: Option<u32>| index.map(|_| from.clone());
            let actor = match self.parts_named(from.name) {
                Ok(parts) if self.actors.get(from.name).is_none() => ActorDef {
                    charts: parts.charts.iter().map(|_| from.clone()).collect(),
                    brain: part(parts.brain),
                    animator: part(parts.animator),
                    object: part(parts.object),
                    ..ActorDef::default()
                },
                _ => ActorDef { from: Some(from.clone()), ..ActorDef::default() },
            };
            staged.push((name.name, ActorDef { tags: tags.clone(), ..actor }));
        }
        staged.extend(self.additions().filter_map(|it| Some((it.to.first()?.name, ActorDef::adding(it)))));
        staged
    }

    pub(crate) fn added_by(&self, addition: &ActorDef) -> Result<Blueprint, Error> {
        addition.charts.iter().try_for_each(|chart| self.charts.find(chart.name).map(drop))?;
        let (blueprint, clashes) =
            self.blueprint(self.parts_of(&[addition], &mut Diagnostics::default()), &[addition]);
        clashes.first().map_or(Ok(blueprint), |clash| Err(clash.error()))
    }
}

/// Blueprints, each with the name that stages know it by.
type Known = Vec<(Option<Name>, Blueprint)>;

pub(super) fn check(definitions: &Definitions, diagnostics: &mut Diagnostics) {
    // A file with errors may well hold the name that seems to be missing.
    if definitions.cues().next().is_none() || !definitions.damaged.is_empty() {
        return;
    }
    let mut known = Known::new();
    for (&name, actor) in definitions.actors.names().iter().zip(definitions.actors.items()) {
        let blueprint = definitions.describe(actor, &mut Diagnostics::default());
        known.push(((name == world_name()).then_some(name), blueprint));
    }
    for (entrance, _) in definitions.entrances() {
        let blueprint = check_entrance(definitions, entrance, diagnostics);
        known.extend(blueprint.map(|blueprint| (Some(entrance.name.name), blueprint)));
    }
    let actors = known.len();
    for addition in definitions.additions() {
        let added = check_addition(definitions, addition, &known[..actors], diagnostics);
        known.push((None, added));
    }
    for cue in definitions.cues() {
        if let Cue::Set(settings) = cue {
            settings.iter().for_each(|setting| check_setting(setting, &known, actors, diagnostics));
        }
    }
}

fn called(name: Name, known: &[(Option<Name>, Blueprint)]) -> impl Iterator<Item = &Blueprint> + Clone {
    let answering = known.iter().filter(move |(own, it)| *own == Some(name) || it.tags.contains(&name));
    answering.map(|(_, blueprint)| blueprint)
}

/// Only a warning, because the game may name and tag actors as it spawns them.
fn warn_if_unknown(
    name: Name,
    site: &Site,
    actors: &[(Option<Name>, Blueprint)],
    diagnostics: &mut Diagnostics,
) -> bool {
    let is_unknown = called(name, actors).next().is_none();
    if is_unknown {
        diagnostics
            .report(Code::Misspelt, site, format!("no file gives an actor the tag or the name `{name}`"))
            .suggest(name.as_str(), actors.iter().flat_map(|(own, it)| own.iter().chain(it.tags.iter())))
            .hint("list it under an actor's `tags`");
    }
    is_unknown
}

fn check_entrance(
    definitions: &Definitions,
    entrance: &Entrance,
    diagnostics: &mut Diagnostics,
) -> Option<Blueprint> {
    let report = |error| {
        let hint = format!("add `{}.{}.yaml`, or say what it is `from`", entrance.from.name, FileKind::Actor);
        diagnostics.add(Diagnostic::from_error(entrance.from.site.clone(), &error)).hint(hint);
    };
    let blueprint = Recipe::entering(entrance).blueprint(definitions).map_err(report).ok()?;
    for (var, value) in &entrance.vars {
        check_value(var.name, value, &var.site, [&blueprint].into_iter(), diagnostics);
    }
    Some(blueprint)
}

fn check_addition(
    definitions: &Definitions,
    addition: &Addition,
    actors: &[(Option<Name>, Blueprint)],
    diagnostics: &mut Diagnostics,
) -> Blueprint {
    let added = definitions.describe(&ActorDef::adding(addition), diagnostics);
    for chart in &addition.charts {
        if definitions.charts.get(chart.name).is_some_and(|chart| chart.runs_on == RunsOn::Owner) {
            diagnostics
                .report(Code::Contradiction, &chart.site, "a stage cannot add a `run: owner` chart")
                .hint("list it under the `charts` of the actor's file");
        }
    }
    for to in &addition.to {
        warn_if_unknown(to.name, &to.site, actors, diagnostics);
        let clash = called(to.name, actors).find_map(|actor| actor.vars.clash_with(&added.vars));
        if let Some(error) = clash {
            diagnostics
                .add(Diagnostic::from_error(to.site.clone(), &error))
                .hint("an actor has one variable of each name, so give both the same type, or rename one");
        }
    }
    added
}

fn check_setting(setting: &Setting, known: &Known, actors: usize, diagnostics: &mut Diagnostics) {
    let Setting { of, var, value } = setting;
    if !warn_if_unknown(of.name, &of.site, &known[..actors], diagnostics) {
        // An addition may reach the same actors by another of their tags.
        let added = known[actors..].iter().map(|(_, added)| added);
        check_value(*var, value, &of.site, called(of.name, &known[..actors]).chain(added), diagnostics);
    }
}

fn check_value<'a>(
    var: Name,
    value: &Expr,
    site: &Site,
    actors: impl Iterator<Item = &'a Blueprint> + Clone,
    diagnostics: &mut Diagnostics,
) {
    let Some(expected) = actors.clone().find_map(|actor| actor.vars.get(var)).map(Value::ty) else {
        let error = Error::unknown("variable", var, actors.flat_map(|actor| actor.vars.layout().names()));
        diagnostics
            .add(Diagnostic::from_error(site.clone(), &error))
            .hint("declare it under the actor's `vars`");
        return;
    };
    let found = value.ty;
    if found != expected && !matches!((found, expected), (Type::Int, Type::Float) | (Type::Name, Type::Actor))
    {
        diagnostics
            .add(Diagnostic::from_error(site.clone(), &Error::WrongType { name: var, expected, found }))
            .hint(format!("write {}", expected.described()));
    } else if let Some(word) = value.word()
        && let Some((choices, error)) = actors
            .filter_map(|actor| actor.vars.layout().choices(var))
            .find_map(|choices| Some((choices, choices.check(var, word.into()).err()?)))
    {
        diagnostics.add(Diagnostic::from_error(site.clone(), &error)).hint(choices.hint());
    }
}
