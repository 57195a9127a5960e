//! JSON in and out. A value that does not convert ends the process with the reason.

use crate::fail;
use serde::{de::DeserializeOwned, Serialize};
use serde_json::Value;

/// 2^53, up to which an `f64` holds every integer.
const EXACT_INTEGERS: f64 = 9_007_199_254_740_992.0;

pub fn parse<T: DeserializeOwned>(what: &str, text: &str) -> T {
    serde_json::from_str(text)
        .or_else(|_| serde_json::from_str(&replace_lone_surrogates(text)))
        .unwrap_or_else(|error| fail(format!("cannot read {what}: {error}")))
}

pub fn encode(what: &str, value: impl Serialize) -> Value {
    serde_json::to_value(value).unwrap_or_else(|error| fail(format!("{what} cannot be written as JSON: {error}")))
}

/// Goes through the canonical value because a schema's "integer" admits 2.0, and `i64` does not.
pub fn decode<T: DeserializeOwned>(id: &str, result: &Value) -> T {
    serde_json::from_value(canonical(result)).unwrap_or_else(|error| {
        let name = std::any::type_name::<T>();
        fail(format!("the result of {id:?} does not fit {name}: {error}; make the type and its schema agree"))
    })
}

/// The value with each whole number as an integer, since `Value` tells 2.0 from 2 and JSON does not.
pub fn canonical(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(canonical).collect(),
        Value::Object(fields) => fields.iter().map(|(key, item)| (key.clone(), canonical(item))).collect(),
        _ => match value.as_f64() {
            Some(number) if value.is_f64() && number.fract() == 0.0 && number.abs() <= EXACT_INTEGERS => {
                Value::from(number as i64)
            }
            _ => value.clone(),
        },
    }
}

/// JSON may escape half of a surrogate pair, which a `String` cannot hold. One such answer in the
/// log would otherwise stop its run for good.
fn replace_lone_surrogates(text: &str) -> String {
    let escaped_unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let mut repaired = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let (length, is_lone) = match escaped_unit(rest) {
            Some(0xD800..=0xDBFF) if matches!(escaped_unit(&rest[6..]), Some(0xDC00..=0xDFFF)) => (12, false),
            Some(0xD800..=0xDFFF) => (6, true),
            _ if rest.starts_with("\\\\") => (2, false),
            _ => (first.len_utf8(), false),
        };
        repaired.push_str(if is_lone { "\\ufffd" } else { &rest[..length] });
        rest = &rest[length..];
    }
    repaired
}
