//! Chooses the experience that play begins with.

use super::ExperienceTree;
use crate::base::Name;

const OPTION: &str = "experience";

/// How the game was launched. The runtime reads no environment itself, so the game fills this in.
///
/// ```
/// use greenroom::Startup;
///
/// let startup = Startup::new().args(std::env::args()).development(cfg!(debug_assertions)).map("manor");
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Startup {
    /// The address that was opened, which may hold `?Experience=TAG`.
    pub url: String,
    /// The command line, which may hold `-Experience=TAG` or `--experience TAG`.
    pub args: Vec<String>,
    /// A developer's own choice. It counts only in `development`.
    pub developer: Option<Name>,
    /// Whether this is a development build.
    pub development: bool,
    /// The map that play begins on, to look up in the base's `maps`.
    pub map: Option<Name>,
}

/// An experience to begin with, and who chose it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StartupChoice {
    /// A tag or a guid, which may prove invalid.
    pub experience: Name,
    /// Words that fit "chosen by …", such as "the command line".
    pub source: Name,
}

impl StartupChoice {
    /// A choice by a game's own chooser.
    pub fn new(experience: impl Into<Name>, source: impl Into<Name>) -> Self {
        Self { experience: experience.into(), source: source.into() }
    }
}

impl Startup {
    /// A launch that says nothing, so the base's `default` is chosen.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the address.
    #[must_use]
    pub fn url(self, url: impl Into<String>) -> Self {
        Self { url: url.into(), ..self }
    }

    /// Sets the command line.
    #[must_use]
    pub fn args(self, args: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { args: args.into_iter().map(Into::into).collect(), ..self }
    }

    /// Sets the developer's choice.
    #[must_use]
    pub fn developer(self, tag: impl Into<Name>) -> Self {
        Self { developer: named(tag.into().as_str()), ..self }
    }

    /// Sets whether this is a development build.
    #[must_use]
    pub fn development(self, development: bool) -> Self {
        Self { development, ..self }
    }

    /// Sets the map.
    #[must_use]
    pub fn map(self, map: impl Into<Name>) -> Self {
        Self { map: Some(map.into()), ..self }
    }

    /// The standard choice: the first to name one of the URL, the command line, the developer, the map's
    /// entry and the base's `default`. A game's own chooser can fall back on this.
    pub fn choose(&self, tree: &ExperienceTree) -> Option<StartupChoice> {
        let base = tree.base();
        let entry = base.and_then(|base| base.maps.iter().find(|(map, _)| Some(*map) == self.map));
        let candidates = [
            (self.in_url(), "the URL"),
            (self.in_args(), "the command line"),
            (self.developer.filter(|_| self.development), "the developer setting"),
            (entry.map(|(_, choice)| choice.name), "the map's entry"),
            (base.and_then(|base| Some(base.default.as_ref()?.name)), "the base's default"),
        ];
        candidates.into_iter().find_map(|(tag, source)| Some(StartupChoice::new(tag?, source)))
    }

    /// Options follow a `?`, and are parted by `&` as on the web or by `?` as in travel URLs.
    fn in_url(&self) -> Option<Name> {
        let (_, options) = self.url.split('#').next()?.split_once('?')?;
        let options = options.split(['?', '&']).filter_map(|option| option.split_once('='));
        options.filter(|(key, _)| key.eq_ignore_ascii_case(OPTION)).find_map(|(_, tag)| named(&unescape(tag)))
    }

    fn in_args(&self) -> Option<Name> {
        self.args.iter().enumerate().find_map(|(index, arg)| {
            let option = arg.strip_prefix("--").or_else(|| arg.strip_prefix('-'))?;
            let next = self.args.get(index + 1).filter(|next| !next.starts_with('-'));
            let (key, tag) = option.split_once('=').or_else(|| Some((option, next?.as_str())))?;
            key.eq_ignore_ascii_case(OPTION).then(|| named(tag))?
        })
    }
}

fn named(text: &str) -> Option<Name> {
    Some(text.trim().trim_matches('"')).filter(|tag| !tag.is_empty()).map(Name::new)
}

/// Turns each `%20` into its byte.
fn unescape(text: &str) -> String {
    let mut pieces = text.split('%');
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let escaped = piece.get(..2).and_then(|hex| u8::from_str_radix(hex, 16).ok());
        let (byte, rest) = escaped.map_or((b'%', piece), |byte| (byte, &piece[2..]));
        bytes.push(byte);
        bytes.extend(rest.bytes());
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
