//! Reads a clip's windows, and triggers with their lifetimes.

use std::ops::Range;

use super::Loader;
use super::clips::read_moment;
use super::forms::TRIGGER;
use crate::animator::windows::Window;
use crate::base::Time;
use crate::source::{Code, Keys, Mention, Node};

impl Loader<'_> {
    /// `length` is `None` if a mistake in it has been reported.
    pub(super) fn windows(
        &mut self,
        keys: Keys<'_>,
        length: Option<Time>,
        frames: Option<&Range<u32>>,
    ) -> Box<[Window]> {
        let entries = self.reader.entries(keys.get("windows"));
        entries.iter().filter_map(|(key, node)| self.window(key, node, length, frames)).collect()
    }

    fn window(
        &mut self,
        key: &Node,
        node: &Node,
        length: Option<Time>,
        frames: Option<&Range<u32>>,
    ) -> Option<Window> {
        let mention = self.reader.mention(key)?;
        if self.windows.get(mention.name).is_none() {
            self.windows.add(mention.name, self.context.provide_window(&mention));
        }
        let [opens, closes] = node.one_or_many() else {
            return self.reader.expected("a start and an end, as in `[40%, 80%]`", node);
        };
        let length = length?;
        let [opens, closes] = [opens, closes].map(|edge| read_moment(self.reader, edge, length, frames));
        let (opens, closes) = (opens?, closes?);
        if opens >= closes {
            self.reader
                .error(Code::Contradiction, node.span, format!("window `{}` is never open", mention.name))
                .hint("write its start, and then a later end");
            return None;
        }
        Some(Window { index: self.windows.index_of(mention.name)? as usize, opens, closes })
    }

    /// A list of names, a map of names to settings, or a list of both.
    pub(super) fn triggers(&mut self, keys: Keys<'_>) -> Vec<Mention> {
        let mut triggers = Vec::new();
        for item in keys.each("triggers") {
            let plain = (!item.is_map()).then_some((item, None));
            let full = item.peek_entries().iter().map(|(key, settings)| (key, Some(settings)));
            for (key, settings) in plain.into_iter().chain(full) {
                let settings = settings.map(|settings| self.reader.keys(settings, &TRIGGER));
                let expire = settings.and_then(|keys| keys.get("expire"));
                let lifetime = expire.filter(|node| node.scalar() != Some("never"));
                let lifetime = lifetime.and_then(|node| self.reader.duration(node));
                let Some(trigger) = self.reader.mention(key) else { continue };
                self.trigger(&trigger);
                self.lifetimes.extend(self.triggers.get(trigger.name).copied().zip(lifetime));
                triggers.push(trigger);
            }
        }
        triggers
    }
}
