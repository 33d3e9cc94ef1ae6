//! The grammar of commands.

use std::sync::Arc;

use super::Peer;
use super::cast::{Cast, Member};
use super::command::{Command, Connection, Order, Values};
use super::mounting::read_mod;
use super::placing::{Placing, point};
use super::probe::{Formula, Prober};
use super::roster::needed;
use super::staged::value_type;
use crate::base::{Assignment, Event, Location, Name, Request, Time, Type, Words, hidden, known};
use crate::experience::UNDO_FIRST;
use crate::expr::{Cursor, Mistake, Word, read_event_option, read_request_option};
use crate::library::Definitions;
use crate::runtime::Spawn;
use crate::source::Code;

const MAX_TICKS: u64 = 10_000_000;

const COMMANDS: [&str; 34] = [
    "tick",
    "wait",
    "expect",
    "send",
    "set",
    "pause",
    "resume",
    "spawn",
    "despawn",
    "request",
    "force",
    "lock",
    "unlock",
    "trigger",
    "place",
    "press",
    "release",
    "use",
    "reserve",
    "abort",
    "experience",
    "mount",
    "unmount",
    "finish",
    "fail",
    "answer",
    "walk",
    "join",
    "leave",
    "stall",
    "owner",
    "as",
    "noise",
    "damage",
];

pub(super) struct Parser<'a> {
    pub(super) definitions: &'a Definitions,
    /// `spawn` adds to it.
    pub(super) cast: &'a mut Cast,
    pub(super) rate: u32,
    /// The machine that the command runs on. `as` changes it.
    pub(super) peer: Peer,
    pub(super) location: Location,
    pub(super) warnings: Vec<Mistake>,
}

type Parsed<T> = Result<T, Mistake>;

impl Parser<'_> {
    pub(super) fn parse(&mut self, text: &str) -> Parsed<Command> {
        let vocabulary = self.cast.vocabulary.clone();
        let cursor = &mut Cursor::over_line(text, &vocabulary)?;
        let mut verb = cursor.word("a command")?;
        if verb.text == "as" {
            self.peer = self.machine(&verb, cursor)?;
            verb = cursor.word("a command")?;
        }
        let command = match verb.text {
            "tick" | "wait" => Command::Tick(self.ticks(&verb, cursor)?),
            "expect" => Command::Expect(self.formula(cursor, Some(Type::Bool))?),
            "noise" => self.noise(cursor)?,
            "set" => self.set(cursor)?,
            "spawn" => self.spawn(cursor)?,
            "pause" | "resume" if cursor.rest().is_empty() => Command::PauseGame(verb.text == "pause"),
            "experience" => self.experience(cursor)?,
            "mount" => Command::Mount(read_mod(self.definitions, cursor)?),
            "unmount" => Command::Unmount(read_mod(self.definitions, cursor)?.id),
            "finish" | "fail" => self.end_task(verb.text == "finish", cursor)?,
            "answer" if cursor.eat_keyword("line_of_sight") => self.line_of_sight(cursor)?,
            "answer" => Command::Answer {
                query: cursor.word("a query's name")?.name(),
                value: self.formula(cursor, None)?,
            },
            "join" | "leave" | "stall" => self.connection(&verb, cursor)?,
            "as" => {
                return Err(
                    Mistake::syntax(verb.range, "a command runs on one machine").hint("keep one `as`")
                );
            }
            known if COMMANDS.contains(&known) => {
                let actor = self.actor(cursor)?;
                let member = self.cast.find(actor.text, actor.range.clone())?.clone();
                Command::To(member.name, self.order(&verb, &member, actor, cursor)?)
            }
            unknown => {
                return Err(Mistake::unknown("command", unknown, verb.range, COMMANDS)
                    .hint(format!("the commands are {}", COMMANDS.join(", "))));
            }
        };
        cursor.end().map(|()| command)
    }

    /// The name of an actor, which needs no quotes even if it holds spaces.
    pub(super) fn actor<'t>(&self, cursor: &mut Cursor<'t>) -> Parsed<Word<'t>> {
        let mut ahead = cursor.clone();
        match ahead.phrase().filter(|phrase| self.cast.get(phrase.name()).is_some()) {
            Some(phrase) => {
                *cursor = ahead;
                Ok(phrase)
            }
            None => cursor.word("an actor"),
        }
    }

    /// A client's name, or `server`, which `key` introduces.
    fn machine(&self, key: &Word<'_>, cursor: &mut Cursor<'_>) -> Parsed<Peer> {
        let roster = needed(self.cast.roster.as_deref(), key.text, key.range.clone())?;
        let name = client_name(self.cast, cursor)?;
        roster.find_peer(name.text, name.range)
    }

    fn connection(&self, verb: &Word<'_>, cursor: &mut Cursor<'_>) -> Parsed<Command> {
        let roster = needed(self.cast.roster.as_deref(), verb.text, verb.range.clone())?;
        let name = client_name(self.cast, cursor)?;
        let client = roster.find_client(name.text, name.range)?;
        let change = match verb.text {
            "join" => Connection::Join,
            "leave" => Connection::Leave,
            _ => Connection::Stall(cursor.duration()?),
        };
        Ok(Command::Connection(client, change))
    }

    /// `answer line_of_sight [ACTOR [ACTOR]] EXPR`
    fn line_of_sight(&mut self, cursor: &mut Cursor<'_>) -> Parsed<Command> {
        let (mut ends, mut ahead) = (Vec::new(), cursor.clone());
        while ends.len() < 2
            && let Ok(end) = self.actor(&mut ahead)
            && self.cast.get(end.name()).is_some()
            && ahead.has_word()
        {
            ends.push(end.name());
            *cursor = ahead.clone();
        }
        Ok(Command::LineOfSight { ends, is_clear: self.formula(cursor, Some(Type::Bool))? })
    }

    pub(super) fn formula(&mut self, cursor: &mut Cursor<'_>, wanted: Option<Type>) -> Parsed<Formula> {
        Prober::new(self.definitions, self.cast, self.peer, &mut self.warnings, self.location)
            .compile(cursor, wanted)
    }

    fn ticks(&self, verb: &Word<'_>, cursor: &mut Cursor<'_>) -> Parsed<u64> {
        let start = cursor.start();
        let ticks = if verb.text == "wait" {
            (u128::from(cursor.duration()?.flicks()) * u128::from(self.rate))
                .div_ceil(Time::SECOND.flicks().into())
        } else if cursor.rest().is_empty() {
            1
        } else {
            let count = cursor.word("a number of ticks")?;
            count.text.parse().map_err(|_| {
                Mistake::new(
                    Code::BadValue,
                    count.range,
                    format!("`{}` is not a number of ticks", count.text),
                )
                .hint("write `tick 3`, or for a duration, `wait 2s`")
            })?
        };
        u64::try_from(ticks).ok().filter(|&ticks| ticks <= MAX_TICKS).ok_or_else(|| {
            Mistake::new(
                Code::OverLimit,
                cursor.since(start),
                format!("one step may take {MAX_TICKS} ticks at most"),
            )
            .hint("lower the scenario's `rate`")
        })
    }

    fn set(&mut self, cursor: &mut Cursor<'_>) -> Parsed<Command> {
        let (path, range) = cursor.path("`ACTOR.VAR`")?;
        let member = self.cast.find(path[0], range.clone())?;
        if path.len() == 1 {
            return Err(
                Mistake::syntax(range, "this names no variable").hint("write `set ACTOR.VAR = VALUE`")
            );
        }
        let (actor, var) = (member.name, Name::from(path[1..].join(".")));
        let ty = member.var_type(var.as_str(), range.clone())?;
        if hidden::is_read_only(var) {
            return Err(Mistake::new(Code::BadValue, range, format!("`{var}` can be read but not set"))
                .hint("write `request` or `force`"));
        }
        let can_add = ty.is_number() || ty == Type::Vec3;
        let how = Assignment::VARIANTS
            .iter()
            .find(|&&how| (can_add || how == Assignment::Set) && cursor.eat(how.as_str()));
        let how = *how.ok_or_else(|| cursor.expected("`=`").hint("write `set ACTOR.VAR = VALUE`"))?;
        let (member, start) = (member.clone(), cursor.start());
        let value = self.formula(cursor, Some(ty))?.fitting(&member, var, cursor.since(start))?;
        Ok(Command::To(actor, Order::Set { var, how, value }))
    }

    /// `spawn NAME [FROM] [from= chart= brain= animator= object= at= heading= owner=] [var=EXPR]`
    fn spawn(&mut self, cursor: &mut Cursor<'_>) -> Parsed<Command> {
        let start = cursor.start();
        let name = cursor.word("a name for the actor")?.name();
        let mut spawn = if cursor.has_word() {
            Some(Spawn::new().from(cursor.definition("an actor's file")?.name()))
        } else {
            None
        };
        let (mut placing, mut owner) = (Placing::default(), None);
        loop {
            self.spawn_options(&mut placing, &mut owner, cursor)?;
            let mut ahead = cursor.clone();
            let add: fn(Spawn, Name) -> Spawn = match ahead.option().map(|key| key.text) {
                Some("from") => Spawn::from,
                Some("chart" | "charts") => Spawn::chart,
                Some("brain") => Spawn::brain,
                Some("animator") => Spawn::animator,
                Some("object") => Spawn::object,
                _ => break,
            };
            spawn = Some(add(spawn.unwrap_or_default(), ahead.definition("a definition's name")?.name()));
            *cursor = ahead;
        }
        let member = match (spawn, self.cast.get(name)) {
            (None, Some(known)) => known.clone(),
            (spawn, _) => {
                let blueprint = spawn.unwrap_or_else(|| name.into()).blueprint(self.definitions);
                let is_sound = blueprint.is_ok() && self.definitions.damaged.is_empty();
                self.cast.add(Member {
                    is_sound,
                    ..Member::new(name, Arc::new(blueprint.clone().unwrap_or_default()))
                });
                blueprint.map_err(|error| {
                    Mistake::from_error(cursor.since(start), &error).hint("write `spawn NAME from=FILE`")
                })?;
                self.cast.find(name.as_str(), cursor.since(start))?.clone()
            }
        };

        let mut vars = Values::new();
        while let Some(key) = cursor.option() {
            let ty = member.var_type(key.text, key.range.clone())?;
            let start = cursor.start();
            let value = self.formula(cursor, Some(ty))?;
            vars.push((key.name(), value.fitting(&member, key.name(), cursor.since(start))?));
            self.spawn_options(&mut placing, &mut owner, cursor)?;
        }
        let owner = owner.map_or(member.owner, Peer::client);
        let place = placing.applied_to(member.blueprint.place);
        Ok(Command::Spawn { name, blueprint: member.blueprint, place, owner, vars })
    }

    /// Reads the `at=`, `heading=` and `owner=` that come next. With no network, `owner` is a variable like any other.
    fn spawn_options(
        &self,
        placing: &mut Placing,
        owner: &mut Option<Peer>,
        cursor: &mut Cursor<'_>,
    ) -> Parsed<()> {
        placing.read(cursor)?;
        let mut ahead = cursor.clone();
        if let Some(key) = ahead.option().filter(|key| key.text == "owner" && self.cast.roster.is_some()) {
            *owner = Some(self.machine(&key, &mut ahead)?);
            *cursor = ahead;
        }
        placing.read(cursor)
    }

    /// `experience TAG [VALUE=EXPR] [undo_first=true]`, or `experience clear`
    fn experience(&mut self, cursor: &mut Cursor<'_>) -> Parsed<Command> {
        let tag = Some(cursor.word("a tag, or `clear`")?.name()).filter(|tag| *tag != "clear");
        let mut values = Values::new();
        while tag.is_some()
            && let Some(key) = cursor.option()
        {
            let ty = if key.text == UNDO_FIRST {
                Some(Type::Bool)
            } else {
                value_type(self.definitions, key.name())
            };
            values.push((key.name(), self.formula(cursor, ty)?));
        }
        Ok(Command::Experience(tag, values))
    }

    fn end_task(&mut self, succeeds: bool, cursor: &mut Cursor<'_>) -> Parsed<Command> {
        let task = cursor.word("a task")?;
        let tasks = &self.definitions.tasks;
        if self.definitions.damaged.is_empty() && !tasks.contains(task.text) {
            return Err(Mistake::unknown("task", task.text, task.range, tasks.iter())
                .hint("name a `task` that some file starts"));
        }
        let actor = if cursor.has_word() { Some(self.actor(cursor)?) } else { None };
        let actor = actor
            .map(|actor| self.cast.find(actor.text, actor.range).map(|member| member.name))
            .transpose()?;
        let mut results = succeeds.then(Values::new);
        while let Some(results) = &mut results
            && let Some(key) = cursor.option()
        {
            results.push((key.name(), self.formula(cursor, None)?));
        }
        Ok(Command::EndTask { task: task.name(), actor, results })
    }

    fn order(
        &mut self,
        verb: &Word<'_>,
        member: &Member,
        actor: Word<'_>,
        cursor: &mut Cursor<'_>,
    ) -> Parsed<Order> {
        let (parts, range) = (&member.blueprint.parts, actor.range);
        Ok(match verb.text {
            "send" => self.send(member, cursor)?,
            "pause" => Order::Pause(reason(cursor)?.unwrap_or(known!("pause"))),
            "resume" => Order::Resume(reason(cursor)?.unwrap_or(known!("pause"))),
            "request" | "force" => {
                self.request(member.require("brain", parts.brain, range)?, verb.text == "force", cursor)?
            }
            "lock" | "unlock" => {
                member.require("brain", parts.brain, range)?;
                let reason = reason(cursor)?.ok_or_else(|| cursor.expected("a reason"))?;
                if verb.text == "lock" { Order::Lock(reason) } else { Order::Unlock(reason) }
            }
            "damage" => self.damage(cursor)?,
            "trigger" => {
                let animator =
                    &self.definitions.animators[member.require("animator", parts.animator, range)?];
                Order::Trigger(one_of("trigger", cursor, animator.triggers().collect())?)
            }
            "place" | "walk" => {
                let (at, mut placing) = (point(cursor)?, Placing::default());
                placing.read(cursor)?;
                Order::Place {
                    at: placing.at.unwrap_or(at),
                    heading: placing.heading,
                    is_walk: verb.text == "walk",
                }
            }
            "press" | "release" | "use" | "reserve" | "abort" => {
                member.require("interactor", member.blueprint.interactor.as_ref(), range)?;
                Order::Input(self.input(verb, cursor)?)
            }
            "owner" => Order::Owner(self.machine(verb, cursor)?.client()),
            _ => Order::Despawn,
        })
    }

    fn send(&mut self, member: &Member, cursor: &mut Cursor<'_>) -> Parsed<Order> {
        let state = if cursor.eat("/") { Some(cursor.word("a state")?) } else { None };
        let state =
            state.map(|state| member.check_state(self.definitions, state.text, state.range)).transpose()?;
        let name = cursor.word("an event")?;
        let by_chart = &self.definitions.events.handled_by_chart;
        let handled = member.charts(self.definitions).into_iter().map(|chart| &by_chart[chart as usize]);
        let object = member.blueprint.parts.object.map(|object| &self.definitions.objects[object]);
        if !handled.clone().any(|families| families.includes(name.name()))
            && !object.is_some_and(|object| object.takes(name.name()))
        {
            let message = format!(
                "`{}` is never handled: no chart or object of `{}` has a rule for it",
                name.text, member.name
            );
            let warning = Mistake::new(Code::UnhandledEvent, name.range.clone(), message);
            let known = handled.flat_map(|families| families.names());
            self.warnings.push(warning.suggest(name.text, known).hint("add a rule under `on`"));
        }

        let (mut event, mut fields) = (Event { state, ..Event::new(name.text) }, Values::new());
        while let Some(key) = cursor.option() {
            if !read_event_option(&mut event, &key, cursor)? {
                let ty = self.definitions.events.field_type(event.name, key.name()).map_err(|error| {
                    Mistake::from_error(key.range.clone(), &error)
                        .suggest(key.text, ["queue", "expire", "handlers", "submachines", "scope"])
                        .hint("a chart declares an event's fields under `events`")
                })?;
                fields.push((key.name(), self.formula(cursor, Some(ty))?));
            }
        }
        Ok(Order::Send(event, fields))
    }

    fn request(&mut self, brain: u32, is_forced: bool, cursor: &mut Cursor<'_>) -> Parsed<Order> {
        let mut request = Request::new(one_of(
            "brain state",
            cursor,
            self.definitions.brains[brain].state_names().collect(),
        )?);
        let mut values = Values::new();
        while let Some(key) = cursor.option() {
            if let Some(ty) = read_request_option(&mut request, &key, cursor)? {
                values.push((key.name(), self.formula(cursor, Some(ty))?));
            }
        }
        Ok(Order::Request { request, values, is_forced })
    }
}

/// It needs no quotes even if it holds spaces.
fn client_name<'t>(cast: &Cast, cursor: &mut Cursor<'t>) -> Parsed<Word<'t>> {
    let mut ahead = cursor.clone();
    match ahead
        .phrase()
        .filter(|phrase| cast.roster.iter().any(|roster| roster.client(phrase.name()).is_some()))
    {
        Some(phrase) => {
            *cursor = ahead;
            Ok(phrase)
        }
        None => cursor.word("a client"),
    }
}

fn one_of(kind: &'static str, cursor: &mut Cursor<'_>, known: Vec<Name>) -> Parsed<Name> {
    let word = cursor.word(&format!("a {kind}"))?;
    if known.contains(&word.name()) {
        return Ok(word.name());
    }
    let listed: Vec<&str> = known.iter().map(|name| name.as_str()).collect();
    Err(Mistake::unknown(kind, word.text, word.range, &known)
        .hint(format!("the actor has: {}", listed.join(", "))))
}

/// The rest of the line, or what is in quotes.
fn reason(cursor: &mut Cursor<'_>) -> Parsed<Option<Name>> {
    let word = cursor.quoted()?.unwrap_or_else(|| cursor.take_while(|_| true));
    Ok((!word.text.is_empty()).then(|| word.text.trim_end().into()))
}
