//! The entries of `events`: payloads, senders and default options.

use super::definition::{Chart, Policy, Sender};
use crate::base::{Event, QueuePolicy, Time, Type, Words};
use crate::expr::{Context, read_fields};
use crate::source::{Code, Node, Reader};

const OPTIONS: [&str; 6] = ["buffer", "queue", "expire", "handlers", "submachines", "scope"];

pub(super) fn read_events(
    chart: &mut Chart,
    context: &mut Context,
    reader: &mut Reader,
    node: Option<&Node>,
) {
    for (event, entries) in reader.entries(node) {
        // Whatever names a type is a field, so `from: actor` is one.
        let is_field = |(key, value): &&(Node, Node)| match (key.scalar(), value.scalar()) {
            (_, Some(word)) if Type::from_word(word).is_some() => true,
            (Some("from"), Some(word)) => Sender::from_word(word).is_none(),
            (key, _) => key.is_none_or(|key| !OPTIONS.contains(&key)),
        };
        let (fields, options): (Vec<_>, Vec<_>) = reader.entries(entries).iter().partition(is_field);
        let fields = read_fields(reader, fields);
        let Some(event) = reader.mention(event) else { continue };

        let mut policy = Policy { defaults: Event::new(event.name), buffer: None };
        for (key, value) in options {
            let defaults = policy.defaults.clone();
            let read = match key.scalar().unwrap_or_default() {
                "buffer" => {
                    policy.buffer = context.length(reader, value);
                    entries.peek("queue").is_none().then(|| defaults.queue(QueuePolicy::KeepLast))
                }
                "expire" if entries.peek("buffer").is_some() => {
                    reader
                        .error(Code::Contradiction, key.span, "a buffered event expires with its `buffer`")
                        .hint("remove `expire`");
                    None
                }
                "expire" if value.scalar() == Some("never") => Some(defaults.expire(Time::MAX)),
                "expire" => reader.duration(value).map(|age| defaults.expire(age)),
                "queue" => reader.word(value).map(|queue| defaults.queue(queue)),
                "scope" => reader.word(value).map(|scope| defaults.scope(scope)),
                "handlers" => reader.bool(value).map(|handlers| defaults.handlers(handlers)),
                "submachines" => reader.bool(value).map(|submachines| defaults.submachines(submachines)),
                _ => {
                    chart
                        .owner_events
                        .extend((reader.word(value) == Some(Sender::Owner)).then_some(event.name));
                    None
                }
            };
            policy.defaults = read.unwrap_or(policy.defaults);
        }
        if policy.buffer.is_some() || policy.defaults.states_any() {
            chart.policies.push(policy);
        }
        chart.payloads.push((event, fields));
    }
    // The narrowest family comes first, and of two alike, the one that was read first.
    chart.policies.sort_by_key(|policy| std::cmp::Reverse(policy.defaults.name.as_str().len()));
}
