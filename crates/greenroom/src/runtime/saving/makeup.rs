//! What a saved actor is made of today: its definitions, its tags and its variables.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::restoring::Pass;
use crate::base::saving::{Fit, RepairKind, Restore, Restoring, Saved};
use crate::base::{ActorId, Catalog, Name, Value, world_name};
use crate::brain::Brain;
use crate::library::{Blueprint, Definitions, Parts, Recipe};
use crate::runtime::Runtime;

pub(super) struct Makeup {
    pub(super) blueprint: Arc<Blueprint>,
    pub(super) new_vars: Vec<Name>,
    /// The charts that its file has gained, and those that it has lost.
    pub(super) started: Vec<u32>,
    pub(super) stopped: Vec<u32>,
}

impl Runtime {
    pub(super) fn restore_makeup(&mut self, id: ActorId, saved: &Saved, pass: &mut Pass<'_>) -> Fit<Makeup> {
        let (library, made_from) = (pass.library, saved.at("made_from"));
        let mut blueprint = self.blueprint_today(id, saved, pass)?;
        let gained =
            made_from.get::<Vec<Name>>("gained")?.into_iter().filter_map(|chart| library.find_chart(chart));
        let gained = Vec::from_iter(gained);
        if !gained.is_empty() {
            Arc::make_mut(&mut blueprint).gained =
                gained.iter().map(|&it| library.charts.names()[it as usize]).collect();
        }
        let name = self.world.name_of(id).filter(|&name| name == world_name());
        let tags = name
            .map_or(blueprint.tags.clone(), |name| blueprint.tags.iter().copied().chain([name]).collect());
        self.world.set_tags(id, &tags);
        self.made_from.get_or_insert_with(id, || blueprint.clone());
        self.mounts.iter_mut().for_each(|mounts| mounts.note(id, &blueprint.parts));
        if saved.get("is_offspring")? {
            self.offspring.get_or_insert_with(id, || ());
        }

        let mut cx = pass.cx(&mut self.world, Some(id));
        let (started, mut stopped) = compare_parts(saved, &blueprint, library, &mut cx)?;
        stopped.retain(|chart| !gained.contains(chart));
        let alone = |&chart: &u32| {
            Arc::new(library.blueprint(Parts { charts: vec![chart], ..Parts::default() }, &[]).0)
        };
        let added = Vec::from_iter(gained.iter().map(alone).chain(self.staging.grants.additions_to(id, &cx)));
        lay_out_vars(id, (&blueprint, &added), saved.at("vars"), library, &mut cx);
        let moved = moved_vars(saved.at("vars"), &cx);
        let former = |var: Name| {
            let mut names = former_names(var, &blueprint, &added, library);
            names.extend(Vec::from_iter(
                [&var].into_iter().chain(&names).filter_map(|it| moved.get(it).copied()),
            ));
            names
        };
        let new_vars = saved.with("vars", |vars| cx.restore_vars(id, vars, former))?;
        self.staging.grants.restore_holdings((id, &blueprint), saved, library, &cx)?;
        Ok(Makeup { blueprint, new_vars, started, stopped })
    }

    /// An actor whose file is gone keeps those of its definitions that are left, so that its id stays good.
    fn blueprint_today(&mut self, id: ActorId, saved: &Saved, pass: &mut Pass<'_>) -> Fit<Arc<Blueprint>> {
        let (library, made_from) = (pass.library, saved.at("made_from"));
        let asked = made_from.get::<Option<Recipe>>("recipe")?;
        let described = self.world.name_of(id).and_then(|name| self.blueprints.described.get(&name));
        if let Some(described) = described.filter(|_| asked.is_none()) {
            return Ok(described.clone());
        }
        let (cx, old_from) = (pass.cx(&mut self.world, Some(id)), asked.as_ref().and_then(|it| it.from));
        let parts = Recipe {
            from: None,
            charts: made_from.get("charts")?,
            brain: made_from.get("brain")?,
            animator: made_from.get("animator")?,
            object: made_from.get("object")?,
            is_character: !saved.at("character").is_nothing(),
            tags: saved.get::<Vec<Name>>("tags")?.into_iter().filter(|&tag| tag != world_name()).collect(),
        };
        let bare = Recipe { is_character: parts.is_character, tags: parts.tags.clone(), ..Recipe::default() };
        let recipes =
            [asked, Some(parts), Some(bare)].map(|it| it.map(|recipe| recipe_today(recipe, library, &cx)));
        let blueprint =
            recipes.iter().flatten().find_map(|recipe| self.blueprint_for(recipe).ok()).unwrap_or_default();

        let mut cx = pass.cx(&mut self.world, Some(id));
        match (old_from, blueprint.recipe.as_ref().and_then(|it| it.from)) {
            (Some(old), None) => {
                cx.repair(RepairKind::Removed, format!("`{old}`, which it was spawned from, is gone"))
            }
            (Some(old), Some(new)) if old != new => {
                cx.repair(RepairKind::Renamed, format!("`{old}` is now `{new}`"))
            }
            _ => {}
        }
        Ok(blueprint)
    }
}

/// Follows renames, and leaves out what is gone.
fn recipe_today(recipe: Recipe, library: &Definitions, cx: &Restoring<'_>) -> Recipe {
    fn today<T>(catalog: &Catalog<T>, name: Name, cx: &Restoring<'_>) -> Option<Name> {
        catalog
            .index_of(name)
            .map(|_| name)
            .or_else(|| Some(catalog.names()[cx.find(catalog, name)? as usize]))
    }
    let from = recipe.from.map(|from| {
        (today(&library.actors, from, cx))
            .or(library.parts_named(from).ok().map(|_| from))
            .or_else(|| today(&library.charts, from, cx).or(today(&library.brains, from, cx)))
            .or_else(|| today(&library.animators, from, cx).or(today(&library.objects, from, cx)))
            .unwrap_or(from)
    });
    let listed = from.and_then(|from| library.actors.get(from)).map_or(&[][..], |actor| &actor.charts);
    let charts = recipe.charts.iter().filter_map(|&chart| today(&library.charts, chart, cx));
    Recipe {
        from,
        charts: charts.filter(|&chart| listed.iter().all(|it| it.name != chart)).collect(),
        brain: recipe.brain.and_then(|it| today(&library.brains, it, cx)),
        animator: recipe.animator.and_then(|it| today(&library.animators, it, cx)),
        object: recipe.object.and_then(|it| today(&library.objects, it, cx)),
        ..recipe
    }
}

/// Reports what the actor has gained and lost. Gives the charts to start, and those to stop.
fn compare_parts(
    saved: &Saved,
    blueprint: &Blueprint,
    library: &Definitions,
    cx: &mut Restoring<'_>,
) -> Fit<(Vec<u32>, Vec<u32>)> {
    fn compare<T>(catalog: &Catalog<T>, old: Option<Name>, new: Option<u32>, cx: &mut Restoring<'_>) {
        let (kind, is_same) = (catalog.kind(), old.and_then(|old| cx.find(catalog, old)) == new);
        match (old, new.map(|new| catalog.names()[new as usize])) {
            (None, Some(new)) => cx.repair(RepairKind::Added, format!("it gains {kind} `{new}`")),
            (Some(old), None) => cx.repair(RepairKind::Removed, format!("it loses {kind} `{old}`")),
            (Some(old), Some(new)) if old != new => {
                let how = if is_same { RepairKind::Renamed } else { RepairKind::Changed };
                cx.repair(how, format!("{kind} `{old}` is now `{new}`"));
            }
            _ => {}
        }
    }
    let (made_from, Parts { charts, brain, animator, object }) = (saved.at("made_from"), &blueprint.parts);
    compare(&library.brains, made_from.get("brain")?, *brain, cx);
    compare(&library.animators, made_from.get("animator")?, *animator, cx);
    compare(&library.objects, made_from.get("object")?, *object, cx);
    match (saved.at("character").is_nothing(), blueprint.interactor.is_some()) {
        (true, true) => cx.repair(RepairKind::Added, "it gains an interactor".into()),
        (false, false) => cx.repair(RepairKind::Removed, "it loses its interactor".into()),
        _ => {}
    }
    let tags = BTreeSet::from_iter(cx.actor.iter().flat_map(|&id| cx.world.tags_of(id)).copied());
    for tag in tags.symmetric_difference(&saved.get::<Vec<Name>>("tags")?.into_iter().collect()) {
        let (kind, verb) =
            if tags.contains(tag) { (RepairKind::Added, "gains") } else { (RepairKind::Removed, "loses") };
        cx.repair(kind, format!("it {verb} the tag `{tag}`"));
    }

    let old = Vec::from_iter(
        made_from.get::<Vec<Name>>("charts")?.into_iter().filter_map(|it| library.find_chart(it)),
    );
    let started = Vec::from_iter(charts.iter().copied().filter(|chart| !old.contains(chart)));
    let mut stopped = Vec::from_iter(old.iter().copied().filter(|chart| !charts.contains(chart)));
    started.iter().for_each(|&chart| compare(&library.charts, None, Some(chart), cx));
    stopped.iter().for_each(|&chart| compare(&library.charts, Some(library.charts[chart].name), None, cx));
    let of_lost_brain = Brain::saved_chart(saved.at("brain")).filter(|_| brain.is_none());
    stopped.extend(of_lost_brain.and_then(|chart| library.find_chart(chart)));
    Ok((started, stopped))
}

/// Gives the actor its own variables and those that it has gained, the latter in the order that it gained them.
fn lay_out_vars(
    id: ActorId,
    (own, added): (&Blueprint, &[Arc<Blueprint>]),
    saved: &Saved,
    library: &Definitions,
    cx: &mut Restoring<'_>,
) {
    let mut vars = own.vars.clone();
    if !added.is_empty() {
        let added = Vec::from_iter(added.iter().filter(|added| own.vars.clash_with(&added.vars).is_none()));
        let start = |name: Name| Some((name, added.iter().find_map(|added| added.vars.get(name))?));
        vars.declare(saved.entries().filter_map(|(name, _)| start(Name::existing(name)?)));
        added.iter().for_each(|added| library.extend_vars(&mut vars, added, own.interactor.is_some()));
    }
    if cx.world.standing(id).is_copy() && !cx.is_edited {
        // The server may have sent variables of charts that do not run here.
        vars.declare(
            saved.entries().filter_map(|(name, value)| Some((name.into(), Value::restore(value).ok()?))),
        );
    }
    cx.world.actor_mut(id).vars = vars;
    cx.world.subscribe(id);
}

/// What a variable says it was, and for a private one, what it was called before its file was renamed.
fn former_names(var: Name, own: &Blueprint, added: &[Arc<Blueprint>], library: &Definitions) -> Vec<Name> {
    let blueprints = std::iter::once(own).chain(added.iter().map(|added| &**added));
    let mut names = Vec::from_iter(blueprints.flat_map(|it| &it.was).filter(|it| it.0 == var).map(|it| it.1));
    let mut files = Vec::new();
    for name in names.iter().chain([&var]).filter(|name| name.is_dotted()) {
        files.extend(library.renamed.iter().filter_map(|(&(kind, old), new)| {
            Some(Name::from(format!(
                "{old}.{kind}.{}",
                name.as_str().strip_prefix(&format!("{new}.{kind}."))?
            )))
        }));
    }
    files.sort_unstable();
    names.append(&mut files);
    names
}

/// The variables of a chart that is used as a state are named for that state's path. For each whose state has
/// another path today, this gives its saved name, by the name that it would have had at that path.
fn moved_vars(saved: &Saved, cx: &Restoring<'_>) -> FxHashMap<Name, Name> {
    let moved = saved.entries().filter(|_| cx.is_edited).filter_map(|(old, _)| {
        let (chart, rest) = old.split_once(".chart.")?;
        let (path, var) = rest.rsplit_once('.')?;
        let today = cx.follow("chart", chart.into(), path.into());
        (today != path).then(|| (Name::from(format!("{chart}.chart.{today}.{var}")), Name::new(old)))
    });
    moved.collect()
}
