//! The data model: which variables there are, and the one type that each can have.

use std::collections::BTreeMap;

use greenroom::{ChartBuilder, Type, Value};
use roxmltree::Node;

use super::document::{elements, tag};
use super::script::{self, Script, is_name_char};
use super::{Remarks, Translator};

/// Ordinary names in ECMAScript that mean something else in our expressions.
const RESERVED: [&str; 8] = ["and", "or", "not", "none", "self", "user", "random", "time_in_state"];

pub(super) struct Variable<'a> {
    node: Node<'a, 'a>,
    pub(super) name: String,
    ty: Option<Type>,
    /// Whether its value has been refused, so that its uses need not be.
    pub(super) is_refused: bool,
}

impl Variable<'_> {
    /// A variable that shows no type is at most tested for truth.
    pub(super) fn ty(&self) -> Type {
        self.ty.unwrap_or(Type::Bool)
    }
}

/// The variables by their ids.
pub(super) struct Data<'a>(BTreeMap<&'a str, Variable<'a>>);

/// The text of an element's `expr`, or what a `<data>` holds instead.
pub(super) fn value_text(node: Node) -> Option<String> {
    let content = || node.children().filter(Node::is_text).filter_map(|text| text.text()).collect();
    Some(node.attribute("expr").map_or_else(content, String::from))
        .filter(|text: &String| !text.trim().is_empty())
}

fn literal(script: &Script) -> Option<Value> {
    match *script {
        Script::Bool(value) => Some(value.into()),
        Script::Int(value) => Some(value.into()),
        Script::Float(value) => Some(value.into()),
        Script::Text(ref text) => Some(text.as_str().into()),
        _ => None,
    }
}

impl<'a> Data<'a> {
    pub(super) fn read(root: Node<'a, 'a>, remarks: &mut Remarks) -> Self {
        check_language(root, remarks);
        let mut variables = BTreeMap::new();
        for node in elements(root).filter(|&node| tag(node) == "data") {
            let Some(id) = remarks.required(node, "id") else { continue };
            let is_refused = node.has_attribute("src")
                || value_text(node).is_some_and(|text| script::parse(&text).is_err());
            if !id.chars().all(is_name_char) || id.starts_with(|c: char| c.is_ascii_digit()) {
                remarks.refuse_attribute(
                    node,
                    "id",
                    format!("`{id}` is not a name that an expression can use"),
                );
            } else if variables.insert(id, Variable { node, name: id.into(), ty: None, is_refused }).is_some()
            {
                remarks.refuse_attribute(node, "id", format!("`{id}` is declared twice"));
            }
        }
        for id in RESERVED {
            let mut name = format!("{id}_");
            while variables.contains_key(&*name) {
                name.push('_');
            }
            if let Some(variable) = variables.get_mut(id) {
                remarks.note(variable.node, format!("`{id}` is a reserved word, so it is named `{name}`"));
                variable.name = name;
            }
        }
        let mut data = Self(variables);
        data.infer_types(root);
        data
    }

    pub(super) fn get(&self, id: &str) -> Option<&Variable<'a>> {
        self.0.get(id)
    }

    /// Types each variable by what it is given, or failing that, by what it is used with.
    fn infer_types(&mut self, root: Node<'a, 'a>) {
        let (mut assignments, mut conditions) = (Vec::new(), Vec::new());
        let (declarations, others): (Vec<_>, Vec<_>) = elements(root).partition(|&node| tag(node) == "data");
        for node in declarations.into_iter().chain(others) {
            conditions.extend(node.attribute("cond").and_then(|text| script::parse(text).ok()));
            let id = match tag(node) {
                "data" => node.attribute("id"),
                "assign" => node.attribute("location"),
                _ => continue,
            };
            assignments
                .extend(id.map(str::trim).zip(value_text(node).and_then(|text| script::parse(&text).ok())));
        }
        self.spread(&assignments);
        let mut alike = Vec::new();
        for script in assignments.iter().map(|(_, value)| value).chain(&conditions) {
            script.walk(&mut |part| {
                self.guess_from(part);
                if let Script::Binary(left, "==" | "===" | "!=" | "!==", right) = part
                    && let (Script::Var(left), Script::Var(right)) = (&**left, &**right)
                {
                    alike.push((left.as_str(), right.as_str()));
                }
            });
        }
        for (id, value) in &assignments {
            if let Script::Var(other) = value {
                alike.push((id, other));
            }
        }
        self.share(&alike);
        self.spread(&assignments);
    }

    /// Gives a variable with no type that of one which it is equated with, however long the chain between them.
    fn share(&mut self, alike: &[(&str, &str)]) {
        let mut partners = BTreeMap::<&str, Vec<&str>>::new();
        for (id, other) in alike.iter().flat_map(|&(a, b)| [(a, b), (b, a)]) {
            partners.entry(id).or_default().push(other);
        }
        let mut pending = Vec::from_iter(partners.keys().copied());
        while let Some(id) = pending.pop() {
            let Some(ty) = self.get(id).and_then(|variable| variable.ty) else { continue };
            for other in partners.remove(id).unwrap_or_default() {
                if let Some(Variable { ty: unknown @ None, .. }) = self.0.get_mut(other) {
                    *unknown = Some(ty);
                    pending.push(other);
                }
            }
        }
    }

    /// Passes types along assignments until none changes. An int that is ever given a float is a float.
    fn spread(&mut self, assignments: &[(&str, Script)]) {
        let mut readers = BTreeMap::<&str, Vec<usize>>::new();
        for (index, (_, value)) in assignments.iter().enumerate() {
            value.vars().into_iter().for_each(|id| readers.entry(id).or_default().push(index));
        }
        let mut pending: Vec<usize> = (0..assignments.len()).rev().collect();
        while let Some(index) = pending.pop() {
            let (id, value) = &assignments[index];
            if let (Some(given), Some(variable)) = (self.type_of(value), self.0.get_mut(*id))
                && matches!((variable.ty, given), (None, _) | (Some(Type::Int), Type::Float))
            {
                variable.ty = Some(given);
                pending.extend(readers.get(id).into_iter().flatten());
            }
        }
    }

    fn guess_from(&mut self, part: &Script) {
        match part {
            Script::Binary(_, "&&" | "||", _) => {}
            Script::Binary(left, operator, right) => {
                let takes_any_type = operator.starts_with(['=', '!']);
                let ty =
                    self.type_of(left).or(self.type_of(right)).or((!takes_any_type).then_some(Type::Int));
                [left, right].into_iter().for_each(|side| self.guess(side, ty));
            }
            Script::Negate(inner) => self.guess(inner, Some(Type::Int)),
            Script::Call(_, arguments) => arguments.iter().for_each(|it| self.guess(it, Some(Type::Int))),
            _ => {}
        }
    }

    fn guess(&mut self, script: &Script, ty: Option<Type>) {
        if let Script::Var(id) = script
            && let Some(variable) = self.0.get_mut(id.as_str())
        {
            variable.ty = variable.ty.or(ty);
        }
    }

    fn type_of(&self, script: &Script) -> Option<Type> {
        let widest = |operands: &mut dyn Iterator<Item = &Script>| {
            let has_float = operands.map(|operand| self.type_of(operand)).any(|ty| ty == Some(Type::Float));
            Some(if has_float { Type::Float } else { Type::Int })
        };
        match script {
            Script::Var(id) => self.get(id)?.ty,
            Script::Binary(_, "/", _) => Some(Type::Float),
            Script::Binary(left, "+" | "-" | "*" | "%", right) => widest(&mut [&**left, right].into_iter()),
            Script::Negate(inner) => widest(&mut std::iter::once(&**inner)),
            Script::Call(function, arguments) if function != "In" => widest(&mut arguments.iter()),
            _ => Some(literal(script).map_or(Type::Bool, Value::ty)),
        }
    }
}

fn check_language(root: Node, remarks: &mut Remarks) {
    let has_expressions = elements(root).any(|node| node.has_attribute("cond") || tag(node) == "data");
    match root.attribute("datamodel") {
        Some(other) if has_expressions && !["ecmascript", "null"].contains(&other) => {
            let message = format!("the `{other}` data model is not supported, only `ecmascript` and `null`");
            remarks.refuse_attribute(root, "datamodel", message);
        }
        _ => {}
    }
}

impl<'a> Translator<'a> {
    /// Declares the variables. One whose value must be worked out is assigned when the machine starts.
    pub(super) fn declare_data(&mut self, mut chart: ChartBuilder) -> ChartBuilder {
        let mut declarations: Vec<_> =
            self.data.0.iter().map(|(&id, it)| (id, it.node, it.name.clone(), it.ty())).collect();
        declarations.sort_by_key(|(_, node, ..)| node.range().start);
        for (id, node, name, ty) in declarations {
            let script = value_text(node).map(|text| script::parse(&text));
            match &script {
                None => {
                    self.remarks.note(node, format!("`{id}` has no value, so it starts as {}", zero_of(ty)))
                }
                Some(script) => self.check_start(node, script.as_ref().ok()),
            }
            if ty == Type::Float {
                self.remarks.note(node, format!("`{id}` is a 32-bit float, where ECMAScript's have 64 bits"));
            }
            let assignment = script.as_ref().and_then(|_| self.assignment(id, node));
            chart = match (script.and_then(|script| literal(&script.ok()?)), assignment) {
                (Some(Value::Int(int)), _) if ty == Type::Float => chart.var(name, int as f32),
                (Some(value), _) => chart.var(name, value),
                (None, Some(assignment)) => chart.typed_var(name, ty).enter(assignment),
                (None, None) => chart.typed_var(name, ty),
            };
        }
        chart
    }

    /// Refuses a starting value that would be worked out at another time than SCXML says.
    fn check_start(&mut self, node: Node, script: Option<&Script>) {
        let root = node.document().root_element();
        if root.attribute("binding") == Some("late") && node.ancestors().nth(2) != Some(root) {
            self.remarks.refuse(node, "late binding is not supported; use `<assign>` on entry");
        }
        if !node.has_attribute("expr") && script.is_some_and(|script| literal(script).is_none()) {
            self.remarks.refuse(node, "`<data>` can hold only a number, a boolean or a string in quotes");
        }
        for id in script.map(Script::vars).unwrap_or_default() {
            if self.data.get(id).is_some_and(|other| other.node.range().start >= node.range().start) {
                self.remarks.refuse_attribute(node, "expr", format!("`{id}` is read before it is declared"));
            }
        }
    }
}

fn zero_of(ty: Type) -> &'static str {
    match ty {
        Type::Bool => "false",
        Type::Name => "none",
        _ => "0",
    }
}
