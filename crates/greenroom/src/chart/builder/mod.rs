//! Charts built in Rust. A builder writes YAML, so it meets the same loader and the same checks as a file.

mod rule;
mod state;

use std::collections::BTreeMap;

pub use rule::{ActionBuilder, RuleBuilder};
pub use state::StateBuilder;
use state::{Body, body_methods};

use super::RunsOn;
use crate::base::{Event, Time, Type, Value};
use crate::source::printable;
use crate::source::writer::{Entries, Yaml};

/// A chart, built call by call.
///
/// Nothing is checked while building. Mistakes are reported when the chart is loaded, against the text of
/// [`to_yaml`](Self::to_yaml).
///
/// ```
/// use greenroom::{ChartBuilder, RuleBuilder as Rule, StateBuilder as State, Time};
///
/// let door = ChartBuilder::new("door")
///     .var("locked", false)
///     .state(State::new("closed").on("push", Rule::to("open").when("not locked")))
///     .state(State::new("open").enter("emit creak").after(Time::from_secs(2), "closed"));
///
/// assert!(door.to_yaml().contains("push: { if: not locked, to: open }"));
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct ChartBuilder {
    name: String,
    comments: Vec<String>,
    settles: bool,
    runs_on: Option<RunsOn>,
    queue_limit: Option<u32>,
    step_limit: Option<u32>,
    base: Option<String>,
    params: Vec<(String, Yaml)>,
    vars: Vec<(String, Yaml)>,
    events: Vec<(String, Yaml)>,
    /// What `buffer` and `event_defaults` add to the entries of `events`.
    options: BTreeMap<String, Vec<(String, Yaml)>>,
    body: Body,
}

impl ChartBuilder {
    /// An empty chart, which actors and other charts know by `name`.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            comments: Vec::new(),
            settles: false,
            runs_on: None,
            queue_limit: None,
            step_limit: None,
            base: None,
            params: Vec::new(),
            options: BTreeMap::new(),
            vars: Vec::new(),
            events: Vec::new(),
            body: Body::default(),
        }
    }

    /// The chart's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Adds a comment to the top of the YAML.
    pub fn comment(mut self, text: &str) -> Self {
        self.comments.extend(text.lines().map(|line| printable(line).into_owned()));
        self
    }

    /// Runs each event to completion within one tick, as `pace: settle` does.
    pub fn settle(self) -> Self {
        Self { settles: true, ..self }
    }

    /// In multiplayer, runs the chart on its actor's owner's machine, as `run: owner` does.
    pub fn run_on_owner(self) -> Self {
        Self { runs_on: Some(RunsOn::Owner), ..self }
    }

    /// In multiplayer, runs the chart on every machine separately, as `run: local` does.
    pub fn run_locally(self) -> Self {
        Self { runs_on: Some(RunsOn::Local), ..self }
    }

    /// Sets how many events a machine's queue holds.
    pub fn queue_limit(self, events: u32) -> Self {
        Self { queue_limit: Some(events), ..self }
    }

    /// Sets how many steps a machine may take to settle.
    pub fn step_limit(self, steps: u32) -> Self {
        Self { step_limit: Some(steps), ..self }
    }

    /// Declares a variable, with its starting value.
    pub fn var(mut self, name: impl Into<String>, start: impl Into<Value>) -> Self {
        self.vars.push((name.into(), declaration(start.into(), None)));
        self
    }

    /// Declares a variable that a server sends to its clients.
    pub fn replicated_var(mut self, name: impl Into<String>, start: impl Into<Value>) -> Self {
        self.vars.push((name.into(), declaration(start.into(), Some("replicate"))));
        self
    }

    /// Declares a variable that belongs to this chart alone, and to each use of it as a state.
    pub fn private_var(mut self, name: impl Into<String>, start: impl Into<Value>) -> Self {
        self.vars.push((name.into(), declaration(start.into(), Some("private"))));
        self
    }

    /// Declares a parameter, with its default.
    pub fn param(mut self, name: impl Into<String>, default: impl Into<Value>) -> Self {
        self.params.push((name.into(), declaration(default.into(), None)));
        self
    }

    /// Declares a parameter that every use must give.
    pub fn typed_param(mut self, name: impl Into<String>, ty: Type) -> Self {
        self.params.push((name.into(), Entries::default().with("type", Yaml::text(ty)).inline()));
        self
    }

    /// Starts from another chart, which this one adds to and overrides.
    pub fn extends(self, chart: impl Into<String>) -> Self {
        Self { base: Some(chart.into()), ..self }
    }

    /// Keeps the last such event until a rule takes it, for `time` at most.
    pub fn buffer(mut self, event: impl Into<String>, time: impl Into<Time>) -> Self {
        self.options
            .entry(event.into())
            .or_default()
            .push(("buffer".into(), Yaml::Text(duration(time.into()))));
        self
    }

    /// Makes the options that `event` gives the defaults for events of its name.
    pub fn event_defaults(mut self, event: &Event) -> Self {
        let plain = Event::new(event.name);
        let options = [
            ("queue", event.queue != plain.queue, Yaml::text(event.queue)),
            ("expire", event.expire != plain.expire, Yaml::Text(duration(event.expire))),
            ("handlers", event.handlers != plain.handlers, Yaml::text(event.handlers)),
            ("submachines", event.submachines != plain.submachines, Yaml::text(event.submachines)),
            ("scope", event.scope != plain.scope, Yaml::text(event.scope)),
        ];
        let given =
            options.into_iter().filter_map(|(key, differs, value)| differs.then(|| (key.into(), value)));
        self.options.entry(event.name.to_string()).or_default().extend(given);
        self
    }

    /// Declares a variable by its type alone. It starts as false, 0 or none, unless another file says more.
    pub fn typed_var(mut self, name: impl Into<String>, ty: Type) -> Self {
        self.vars.push((name.into(), Entries::default().with("type", Yaml::text(ty)).inline()));
        self
    }

    /// Declares an event, with the fields of its payload.
    pub fn event<'a>(
        mut self,
        name: impl Into<String>,
        fields: impl IntoIterator<Item = (&'a str, Type)>,
    ) -> Self {
        let fields: Entries = fields.into_iter().map(|(field, ty)| (field.into(), Yaml::text(ty))).collect();
        self.events.push((name.into(), fields.inline()));
        self
    }

    /// The same, for an event that a client may send to its own actors.
    pub fn owner_event<'a>(
        mut self,
        name: impl Into<String>,
        fields: impl IntoIterator<Item = (&'a str, Type)>,
    ) -> Self {
        let fields = fields.into_iter().map(|(field, ty)| (field.into(), Yaml::text(ty)));
        let entries: Entries = std::iter::once(("from".into(), Yaml::text("owner"))).chain(fields).collect();
        self.events.push((name.into(), entries.inline()));
        self
    }

    body_methods!();

    /// The chart as the text of a `.chart.yaml` file.
    pub fn to_yaml(&self) -> String {
        let settings = Entries::default()
            .with("extends", self.base.as_ref().map(Yaml::text))
            .with("pace", self.settles.then(|| Yaml::text("settle")))
            .with("run", self.runs_on.map(Yaml::text))
            .with("queue_limit", self.queue_limit.map(Yaml::text))
            .with("step_limit", self.step_limit.map(Yaml::text));
        let paragraphs = [
            self.comments.iter().map(|line| format!("{}\n", format!("# {line}").trim_end())).collect(),
            settings.document(),
            Entries::default().with("params", Entries::from(&*self.params).block_if_any()).document(),
            Entries::default().with("vars", Entries::from(&*self.vars).block_if_any()).document(),
            Entries::default().with("events", self.write_events().block_if_any()).document(),
            self.body.write(Entries::default()).document(),
        ];
        paragraphs.into_iter().filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n")
    }

    fn write_events(&self) -> Entries {
        let (mut events, mut options) = (self.events.clone(), self.options.clone());
        for (event, declared) in &mut events {
            if let Yaml::Map(_, entries) = declared {
                let given = options.remove(event).into_iter().flatten();
                *entries = given.fold(entries.clone(), |entries, (key, value)| entries.with(&key, value));
            }
        }
        let others = options.into_iter().map(|(event, given)| (event, Entries::from(&*given).inline()));
        events.into_iter().chain(others).collect()
    }
}

/// `flag` is a key to set to true.
fn declaration(start: Value, flag: Option<&str>) -> Yaml {
    let value = match start {
        Value::Name(None) | Value::Actor(None) => None,
        Value::Name(Some(name)) => Some(Yaml::Quoted(name.as_str().into())),
        Value::Vec3(vector) => {
            Some(Yaml::inline_list(<[f32; 3]>::from(vector).map(|axis| Yaml::text(Value::Float(axis)))))
        }
        _ => Some(Yaml::text(start)),
    };
    // `NaN` or an actor's id would read as a name. With its type beside it, the loader refuses it.
    let shows_type = value.is_some() && start.is_finite() && start.ty() != Type::Actor;
    match value {
        Some(value) if shows_type && flag.is_none() => value,
        value => Entries::default()
            .with("type", (!shows_type).then(|| Yaml::text(start.ty())))
            .with("value", value)
            .with(flag.unwrap_or_default(), flag.map(|_| Yaml::text(true)))
            .inline(),
    }
}

/// Every digit, where `Display` rounds to the millisecond.
fn duration(time: Time) -> String {
    format!("{}s", time.as_secs_f64())
}
