//! A Unity file as objects by id. Most files hold orphans, so an object is parsed only when it is asked for.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use super::node::{Node, excerpt};
use crate::{Remark, encoding};

/// The kinds of object that matter, with Unity's numbers for them.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Class {
    Clip = 74,
    Controller = 91,
    Behaviour = 114,
    Tree = 206,
    OverrideController = 221,
    Mask = 319,
    StateTransition = 1101,
    State = 1102,
    Machine = 1107,
    Route = 1109,
}

impl Class {
    /// A late field that every version of Unity writes. Without it, the object was cut short.
    fn witness(self) -> Option<&'static str> {
        match self {
            Self::Controller => Some("m_AnimatorLayers"),
            Self::Tree => Some("m_BlendType"),
            Self::StateTransition => Some("m_CanTransitionToSelf"),
            Self::State => Some("m_Motion"),
            Self::Machine => Some("m_DefaultState"),
            Self::Route => Some("m_IsExit"),
            Self::Clip | Self::Behaviour | Self::OverrideController | Self::Mask => None,
        }
    }
}

struct Object {
    class: u32,
    /// The line of its header.
    line: u32,
    body: Range<usize>,
    fields: OnceCell<Result<Rc<Node>, Remark>>,
}

pub(super) struct Document {
    text: String,
    objects: BTreeMap<i64, Object>,
    /// For a file other than the controller, the controller's line that led to it.
    blamed: Option<u32>,
}

impl Document {
    pub(super) fn read(bytes: &[u8], blamed: Option<u32>) -> Result<Self, Remark> {
        let text = decode(bytes)?;
        let mut headers = Vec::new();
        let mut at = 0;
        for (line, content) in (1..).zip(text.split_inclusive('\n')) {
            if content.starts_with("<<<<<<<") {
                return Err(Remark::new(line, "this is a merge conflict; resolve it first"));
            } else if let Some(header) = content.strip_prefix("--- ") {
                let (class, id) = parse_header(header).ok_or_else(|| {
                    Remark::new(line, "the file is damaged here: expected `--- !u!CLASS &ID`")
                })?;
                headers.push((class, id, line, at..at + content.len()));
            }
            at += content.len();
        }
        if headers.is_empty() {
            return Err(Remark::new(1, "this is not a Unity asset: no line starts with `--- !u!`"));
        }
        let mut objects = BTreeMap::new();
        for (index, &(class, id, line, ref header)) in headers.iter().enumerate() {
            let body = header.end..headers.get(index + 1).map_or(text.len(), |(.., next)| next.start);
            if objects.insert(id, Object { class, line, body, fields: OnceCell::new() }).is_some() {
                return Err(Remark::new(
                    line,
                    format!("the file is damaged here: two objects have the id {id}"),
                ));
            }
        }
        Ok(Self { text, objects, blamed })
    }

    pub(super) fn first(&self, class: Class) -> Option<i64> {
        let of_class = self.objects.iter().filter(|(_, object)| object.class == class as u32);
        of_class.min_by_key(|(_, object)| object.line).map(|(&id, _)| id)
    }

    /// The fields of an object, if there is one of that id and class.
    pub(super) fn object(&self, id: i64, class: Class) -> Result<Option<Rc<Node>>, Remark> {
        let object = self.objects.get(&id).filter(|object| object.class == class as u32);
        object.map(|object| object.fields.get_or_init(|| self.parse(object, class)).clone()).transpose()
    }

    fn parse(&self, object: &Object, class: Class) -> Result<Rc<Node>, Remark> {
        let body = &self.text[object.body.clone()];
        let only = |keys: &[&str]| {
            let text: String = keys.iter().map(|key| excerpt(body, key)).collect();
            Node::parse(&text, |_| self.blamed.unwrap_or(object.line))
        };
        let mut fields = match class {
            Class::Clip => only(&["m_Name", "m_AnimationClipSettings", "m_Events"])?,
            Class::Behaviour => only(&["m_Script"])?,
            _ => {
                let whole = Node::parse(body, |line| self.blamed.unwrap_or(object.line + line as u32))?;
                whole.children.into_iter().next().unwrap_or_default()
            }
        };
        fields.line = self.blamed.unwrap_or(object.line);
        match class.witness().filter(|key| fields.get(key).is_none()) {
            Some(key) => {
                Err(Remark::new(fields.line, format!("the file is damaged here: this object has no `{key}`")))
            }
            None => Ok(Rc::new(fields)),
        }
    }
}

/// `!u!1102 &-42`, which `stripped` may follow.
fn parse_header(header: &str) -> Option<(u32, i64)> {
    let mut words = header.split_whitespace();
    Some((words.next()?.strip_prefix("!u!")?.parse().ok()?, words.next()?.strip_prefix('&')?.parse().ok()?))
}

pub(super) fn decode(bytes: &[u8]) -> Result<String, Remark> {
    // Text in UTF-16 has zeros too, but no two together. Unity's binary header has several.
    if bytes[..bytes.len().min(32)].windows(2).any(|pair| pair == [0, 0]) {
        let cause = "this is a binary file; set Unity's Asset Serialization mode to Force Text, in the Editor settings";
        return Err(Remark::new(1, cause));
    }
    let text = encoding::decode(bytes)?;
    if text.starts_with("version https://git-lfs") {
        Err(Remark::new(1, "this is a Git LFS pointer, and not the file itself; run `git lfs pull`"))
    } else if text.trim().is_empty() {
        Err(Remark::new(1, "this file is empty"))
    } else {
        Ok(text)
    }
}
