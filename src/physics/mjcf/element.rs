//! XML elements and attributes that know their line, and the values that MJCF spells in them.

use std::fmt::{self, Display};

use roxmltree::{Document, Node};

use super::Mjcf;
use crate::physics::body::Place;
use crate::{Error, Result};

/// The parser's time grows with the square of the attributes of a tag, and of the namespaces.
const MAX_ATTRIBUTES: usize = 500;

/// A parsed file.
pub(super) struct Source<'a> {
    file: &'a str,
    document: Document<'a>,
    /// The offset of each line feed.
    line_ends: Vec<usize>,
}

impl<'a> Source<'a> {
    /// The parser does not recurse, and refuses a DTD, so it expands no entities.
    pub(super) fn parse(file: &'a str, text: &'a str) -> Result<Self> {
        if text.len() > Mjcf::MAX_BYTES {
            let problem = format!("the file is larger than {} bytes", Mjcf::MAX_BYTES);
            return Err(Error::format(file, problem));
        }
        let mut line = 1;
        let mut namespaces = 0;
        for tag in text.split('<') {
            namespaces += tag.matches("xmlns").count();
            let attributes = tag.matches(['"', '\'']).count() / 2;
            if !tag.starts_with("!--") && attributes.max(namespaces) > MAX_ATTRIBUTES {
                let problem = format!("more than {MAX_ATTRIBUTES} attributes or namespaces");
                return Err(Error::format(format!("{file}, line {line}"), problem));
            }
            line += tag.matches('\n').count();
        }
        let document = Document::parse(text).map_err(|error| {
            use roxmltree::Error::{DtdDetected, UnclosedRootNode, UnexpectedEndOfStream};
            let line = match error {
                UnclosedRootNode | UnexpectedEndOfStream => text.lines().count(),
                DtdDetected => text.lines().take_while(|line| !line.contains("<!DOC")).count() + 1,
                _ => error.pos().row as usize,
            };
            Error::format(format!("{file}, line {line}"), format!("cannot read the XML: {error}"))
        })?;
        let line_ends = text.match_indices('\n').map(|(offset, _)| offset).collect();
        Ok(Self { file, document, line_ends })
    }

    pub(super) fn root(&'a self) -> Element<'a> {
        Element { source: self, node: self.document.root_element(), depth: 1 }
    }

    fn line_at(&self, offset: usize) -> usize {
        self.line_ends.partition_point(|&end| end < offset) + 1
    }
}

/// An element. It displays as its line, tag and name.
#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    source: &'a Source<'a>,
    node: Node<'a, 'a>,
    depth: usize,
}

impl<'a> Element<'a> {
    pub(super) fn tag(self) -> &'a str {
        self.node.tag_name().name()
    }

    pub(super) fn line(self) -> usize {
        self.source.line_at(self.node.range().start)
    }

    /// The only way down the tree, so no reader can recurse past the limit of depth.
    pub(super) fn children(self) -> Result<impl Iterator<Item = Self>> {
        self.check_count(self.depth, Mjcf::MAX_DEPTH, "levels of nested elements")?;
        let elements = self.node.children().filter(Node::is_element);
        Ok(elements.map(move |node| Self { node, depth: self.depth + 1, ..self }))
    }

    /// The children of all the sections that have this tag, which take no attributes.
    pub(super) fn contents_of(self, tag: &str) -> Result<Vec<Self>> {
        let mut contents = Vec::new();
        for section in self.children()?.filter(|section| section.tag() == tag) {
            section.allow_only(&[])?;
            contents.extend(section.children()?);
        }
        Ok(contents)
    }

    /// As in MuJoCo, a blank attribute counts as absent.
    pub(super) fn attributes(self) -> impl Iterator<Item = Attribute<'a>> {
        let given = self.node.attributes().filter(|xml| !xml.value().trim().is_empty());
        given.map(move |xml| Attribute {
            element: self,
            name: xml.name(),
            text: xml.value(),
            offset: xml.range().start,
        })
    }

    /// The attributes of an element that may have no children.
    pub(super) fn leaf_attributes(self) -> Result<impl Iterator<Item = Attribute<'a>>> {
        match self.children()?.next() {
            Some(child) => Err(child.unsupported()),
            None => Ok(self.attributes()),
        }
    }

    pub(super) fn attribute(self, name: &str) -> Option<Attribute<'a>> {
        self.attributes().find(|attribute| attribute.name == name)
    }

    pub(super) fn required(self, name: &str) -> Result<Attribute<'a>> {
        self.attribute(name).ok_or_else(|| self.error(format!("`{name}` is missing")))
    }

    pub(super) fn text(self, name: &str) -> Option<&'a str> {
        self.attribute(name).map(|attribute| attribute.text)
    }

    pub(super) fn name(self) -> &'a str {
        self.text("name").unwrap_or_default()
    }

    pub(super) fn allow_only(self, names: &[&str]) -> Result<()> {
        let other = self.attributes().find(|attribute| !names.contains(&attribute.name));
        other.map_or(Ok(()), |attribute| Err(attribute.unknown()))
    }

    /// Refuses this element if it brings the `count` of `what` over the limit.
    pub(super) fn check_count(self, count: usize, limit: usize, what: &str) -> Result<()> {
        (count <= limit)
            .then_some(())
            .ok_or_else(|| self.error(format!("more than {limit} {what}")))
    }

    /// Lets the builder's errors name this element.
    pub(super) fn place(self) -> Place {
        Place(Some(format!("{}, {self}", self.source.file)))
    }

    pub(super) fn error(self, problem: impl Display) -> Error {
        Error::format(format!("{}, {self}", self.source.file), problem)
    }

    pub(super) fn unsupported(self) -> Error {
        let parent = self.node.parent_element().map_or("", |parent| parent.tag_name().name());
        self.error(format!("this element is not supported in <{parent}>"))
    }
}

impl Display for Element<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "line {}, <{:.40}", self.line(), self.tag())?;
        match self.name() {
            "" => write!(formatter, ">"),
            name => write!(formatter, " name={}>", quoted(name)),
        }
    }
}

/// An attribute. It displays as its line, its element's tag, its name and its value.
#[derive(Clone, Copy)]
pub(super) struct Attribute<'a> {
    pub element: Element<'a>,
    pub name: &'a str,
    pub text: &'a str,
    offset: usize,
}

impl Attribute<'_> {
    pub(super) fn line(self) -> usize {
        self.element.source.line_at(self.offset)
    }

    /// Overwrites the first of `values`, and returns how many. The rest keep what they inherited.
    pub(super) fn leading_numbers(self, values: &mut [f64]) -> Result<usize> {
        let (mut count, most) = (0, values.len());
        for word in self.text.split_whitespace() {
            let number = word.parse().ok().filter(|number: &f64| number.is_finite());
            let number = number.ok_or_else(|| {
                self.error(format!("expected a finite number such as -1.5, got {}", quoted(word)))
            })?;
            let too_many = || self.error(format!("too many numbers: it takes {most}"));
            *values.get_mut(count).ok_or_else(too_many)? = number;
            count += 1;
        }
        Ok(count)
    }

    pub(super) fn numbers<const N: usize>(self) -> Result<[f64; N]> {
        let mut values = [0.0; N];
        match self.leading_numbers(&mut values)? {
            count if count == N => Ok(values),
            count => Err(self.error(format!("expected {N} numbers, got {count}"))),
        }
    }

    pub(super) fn number(self) -> Result<f64> {
        Ok(self.numbers::<1>()?[0])
    }

    /// The first of up to `N` numbers.
    pub(super) fn first_of<const N: usize>(self) -> Result<f64> {
        let mut values = [0.0; N];
        self.leading_numbers(&mut values)?;
        Ok(values[0])
    }

    pub(super) fn integer(self) -> Result<i32> {
        self.text.trim().parse().map_err(|_| self.error("expected a whole number"))
    }

    pub(super) fn keyword<T: Copy>(self, choices: &[(&str, T)]) -> Result<T> {
        let choice = choices.iter().find(|(word, _)| *word == self.text.trim());
        choice.map(|&(_, value)| value).ok_or_else(|| {
            let words: Vec<_> = choices.iter().map(|&(word, _)| word).collect();
            self.error(format!("the supported values are: {}", words.join(", ")))
        })
    }

    pub(super) fn boolean(self) -> Result<bool> {
        self.keyword(&[("true", true), ("false", false)])
    }

    /// `None` stands for `auto`.
    pub(super) fn boolean_or_auto(self) -> Result<Option<bool>> {
        self.keyword(&[("true", Some(true)), ("false", Some(false)), ("auto", None)])
    }

    /// Refuses any value but the one that turns an unsupported `feature` off: `off`, or zeros.
    pub(super) fn require(self, off: &str, feature: &str) -> Result<()> {
        let is_off = |word: &str| word == off || (off == "0" && word.parse() == Ok(0.0));
        (self.text.split_whitespace().all(is_off).then_some(()))
            .ok_or_else(|| self.error(format!("{feature} is not supported")))
    }

    pub(super) fn error(self, problem: impl Display) -> Error {
        Error::format(format!("{}, {self}", self.element.source.file), problem)
    }

    pub(super) fn unknown(self) -> Error {
        self.error("this attribute is unknown or not supported")
    }
}

impl Display for Attribute<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (line, tag) = (self.line(), self.element.tag());
        write!(formatter, "line {line}, <{tag:.40}> {:.40}={}", self.name, quoted(self.text))
    }
}

/// The start of a text from the file, escaped for a message.
fn quoted(text: &str) -> String {
    format!("{:?}", format!("{text:.60}"))
}
