//! JSON Schemas, made from the loader's own tables.

use serde_json::{Map, Value, json};

use super::{Form, Shape};

pub(crate) fn json_schema(title: &str, root: &'static Form) -> String {
    let mut definitions = Map::new();
    let root = describe(Shape::Form(root), &mut definitions);
    let schema = json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": title,
        "allOf": [root],
        "definitions": definitions,
    });
    format!("{schema:#}\n")
}

fn describe(shape: Shape, definitions: &mut Map<String, Value>) -> Value {
    match shape {
        Shape::Anything => json!({}),
        Shape::Bool => json!({ "type": "boolean" }),
        Shape::Number => json!({ "type": "number" }),
        Shape::Whole => json!({ "type": "integer", "minimum": 0 }),
        Shape::Text => json!({ "type": ["string", "number", "boolean", "null"] }),
        Shape::Length => json!({ "anyOf": [{ "type": "string" }, { "const": 0 }] }),
        Shape::Duration => json!({
            "anyOf": [{ "type": "string", "pattern": "^(0|\\+?[0-9.][0-9.eE+-]* *(s|ms|min))$" }, { "const": 0 }]
        }),
        Shape::Words(words) => json!({ "enum": words }),
        Shape::List(item) => json!({ "type": ["array", "null"], "items": describe(*item, definitions) }),
        Shape::OneOrMany(item) => {
            json!({ "anyOf": [describe(*item, definitions), describe(Shape::List(item), definitions)] })
        }
        Shape::Map(value) => {
            json!({ "type": ["object", "null"], "additionalProperties": describe(*value, definitions) })
        }
        Shape::Either(shapes) => {
            json!({ "anyOf": shapes.iter().map(|&shape| describe(shape, definitions)).collect::<Vec<_>>() })
        }
        Shape::Form(form) => json!({ "$ref": format!("#/definitions/{}", define(form, definitions)) }),
    }
}

/// Adds a form to the definitions, once, and gives its id.
fn define(form: &Form, definitions: &mut Map<String, Value>) -> String {
    let id = form.name.split(' ').skip(1).collect::<Vec<_>>().join("-").replace(['\'', '`'], "");
    if !definitions.contains_key(&id) {
        // Claimed first, because forms refer to themselves.
        definitions.insert(id.clone(), Value::Null);
        let mut properties = Map::new();
        for key in form.keys {
            let shape = describe(key.shape, definitions);
            properties.insert(key.name.into(), json!({ "description": key.doc, "allOf": [shape] }));
        }
        definitions[&id] =
            json!({ "type": ["object", "null"], "properties": properties, "additionalProperties": false });
    }
    id
}
