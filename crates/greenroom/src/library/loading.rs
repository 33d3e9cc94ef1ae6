//! From files to definitions, as a list of passes.

use rustc_hash::{FxHashMap, FxHashSet};

use super::events::Events;
use super::manifest::Manifest;
use super::{ActorDef, CAST_MEMBER, Definitions, FileKind, Sources, checks};
use crate::base::{Catalog, Name, Time};
use crate::expr::FieldTypes;
use crate::pose::Shelf;
use crate::source::{Code, Diagnostics, Mention, Node, Reader, Site, Vocabulary};
use crate::{animator, brain, chart, experience, interaction};

pub(super) fn compile(sources: &Sources, diagnostics: Diagnostics) -> Definitions {
    let mut files =
        Files { sources, diagnostics, damaged: FxHashSet::default(), manifest: Manifest::default() };
    let assets = sources.assets.clone();
    let mut shelf = Shelf::new(Box::new(move |path| assets.read(path)));
    let mut definitions = Definitions {
        charts: files.catalog(FileKind::Chart, chart::load),
        brains: files.catalog(FileKind::Brain, brain::load),
        animators: files
            .catalog(FileKind::Animator, |name, reader, root| animator::load(name, reader, root, &mut shelf)),
        actors: files.catalog(FileKind::Actor, ActorDef::load),
        experiences: files
            .read(FileKind::Experience, experience::load)
            .into_iter()
            .map(|(_, read)| read)
            .collect(),
        objects: Catalog::new("object"),
        events: Events::default(),
        manifest: Manifest::default(),
        emits: Vocabulary::default(),
        tasks: Vocabulary::default(),
        diagnostics: Diagnostics::default(),
        damaged: FxHashSet::default(),
        watched_on_users: Vec::new(),
    };

    // Objects come last, because they read the variables of characters.
    let user_vars = character_vars(&definitions, sources);
    let rests_on_damage = files.damaged.iter().any(|&(kind, _)| kind != FileKind::Experience);
    definitions.objects = files.catalog(FileKind::Object, |name, reader, root| {
        reader.rests_on_damage = rests_on_damage;
        interaction::load(name, reader, root, &user_vars)
    });
    let Files { mut diagnostics, damaged, mut manifest, .. } = files;
    for (&name, animator) in definitions.animators.names().iter().zip(definitions.animators.items()) {
        manifest.amend(FileKind::Animator, name, animator.model_lengths().map(Time::flicks));
    }
    (definitions.damaged, definitions.manifest) = (damaged, manifest);
    definitions.emits = definitions.all_uses().flat_map(|uses| &uses.emits).copied().collect();
    definitions.tasks = definitions.all_uses().flat_map(|uses| &uses.tasks).copied().collect();

    definitions.watched_on_users =
        definitions.all_uses().flat_map(|uses| &uses.watched_on_user).copied().collect();
    let foreign_states: Vec<Mention> =
        definitions.all_uses().flat_map(|uses| &uses.foreign_states).cloned().collect();
    chart::link(&mut definitions.charts, &foreign_states, &mut diagnostics);
    definitions.events = Events::gather(definitions.charts.items(), &mut diagnostics);
    checks::check(&definitions, &mut diagnostics);
    Definitions { diagnostics: diagnostics.sorted(), ..definitions }
}

struct Files<'a> {
    sources: &'a Sources,
    diagnostics: Diagnostics,
    damaged: FxHashSet<(FileKind, Name)>,
    manifest: Manifest,
}

impl Files<'_> {
    fn read<T>(
        &mut self,
        kind: FileKind,
        mut load: impl FnMut(Name, &mut Reader, &Node) -> T,
    ) -> Vec<(Name, T)> {
        let mut definitions = Vec::new();
        for source in self.sources.of_kind(kind) {
            let Some(mut reader) = source.file.clone().map(Reader::new) else {
                self.damaged.insert((kind, source.name));
                continue;
            };
            if let Some(root) = reader.parse() {
                self.manifest.add(kind, source.name, root.fingerprint());
                definitions.push((source.name, load(source.name, &mut reader, &root)));
            }
            if reader.diagnostics.has_errors() {
                self.damaged.insert((kind, source.name));
            }
            self.diagnostics.append(reader.diagnostics.capped());
        }
        definitions
    }

    fn catalog<T>(&mut self, kind: FileKind, load: impl FnMut(Name, &mut Reader, &Node) -> T) -> Catalog<T> {
        let mut first_paths = FxHashMap::default();
        for source in self.sources.of_kind(kind) {
            if let Some(first) = first_paths.insert(source.name, &source.path) {
                let message =
                    format!("there is another {kind} named `{}`, in `{}`", source.name, first.display());
                self.diagnostics
                    .report(Code::Duplicate, &Site::whole(&source.path.to_string_lossy()), message)
                    .hint("rename one of them");
                self.damaged.insert((kind, source.name));
            }
        }
        let mut catalog = Catalog::new(kind.as_str());
        self.read(kind, load).into_iter().for_each(|(name, definition)| catalog.add(name, definition));
        catalog
    }
}

/// The variables of every actor with an `interactor`, in an actor's file or in a scenario.
fn character_vars(definitions: &Definitions, sources: &Sources) -> FieldTypes {
    let mut cast = Vec::new();
    if sources.of_kind(FileKind::Object).next().is_some() {
        // A scenario's mistakes are reported when it is loaded, so this reader's are thrown away.
        for mut reader in
            sources.of_kind(FileKind::Scenario).filter_map(|source| source.file.clone()).map(Reader::new)
        {
            let Some(root) = reader.parse() else { continue };
            let members = root.peek("actors").map_or(&[][..], Node::peek_entries);
            cast.extend(members.iter().map(|(_, node)| ActorDef::read(&mut reader, node, &CAST_MEMBER)));
        }
    }

    let (mut vars, mut seen) = (FieldTypes::new(), FxHashSet::default());
    for actor in definitions.actors.items().iter().chain(&cast) {
        let layers = actor.layers(definitions);
        if layers.iter().any(|layer| layer.interactor.is_some()) {
            let parts = definitions.parts_of(&layers, &mut Diagnostics::default());
            let uses = definitions.uses_of(&parts).into_iter().map(|(uses, _)| uses);
            let declared = uses.chain(layers.iter().map(|layer| &layer.uses)).flat_map(|uses| &uses.vars);
            vars.extend(declared.filter(|var| seen.insert(var.name)).map(|var| (var.name, var.start.ty())));
        }
    }
    vars
}
