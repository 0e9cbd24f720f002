//! Presets and update rules name settings in text. The compiler checks every such name here.

use super::table::SHARED;
use crate::env::Family;
use crate::registry::presets::PAIRS;
use crate::registry::{ENVIRONMENTS, METHODS};
use crate::settings::Setting;
use crate::settings::config::{are_same, find, is_among, no_such_setting};

/// `for`, which constants cannot use.
macro_rules! each {
    ($item:ident in $items:expr => $body:expr) => {{
        let mut index = 0;
        while index < $items.len() {
            let $item = $items[index];
            $body;
            index += 1;
        }
    }};
}

/// The text before the first separator, and that after it.
const fn split(text: &str, separator: u8) -> (&str, &str) {
    let mut end = 0;
    while end < text.len() && text.as_bytes()[end] != separator {
        end += 1;
    }
    let (first, rest) = text.split_at(end);
    (first, if rest.is_empty() { rest } else { rest.split_at(1).1 })
}

const fn is_listed(name: &str, mut names: &str) -> bool {
    while !names.is_empty() {
        let (first, rest) = split(names, b' ');
        if are_same(first, name) {
            return true;
        }
        names = rest;
    }
    false
}

/// Whether the key is one of `own`, of every run, or of one of these methods; none is all.
const fn is_known(key: &str, own: &[Setting], methods: Option<&str>) -> bool {
    each!(table in SHARED => if find(table, key).is_some() { return true });
    each!(method in METHODS => {
        let counts = if let Some(ids) = methods { is_listed(method.id, ids) } else { true };
        if counts && find(method.settings, key).is_some() {
            return true;
        }
    });
    find(own, key).is_some()
}

const fn check_preset(mut preset: &str, own: &[Setting], methods: Option<&str>) {
    while !preset.is_empty() {
        let (pair, rest) = split(preset, b'&');
        if !is_known(split(pair, b'=').0, own, methods) {
            no_such_setting(pair);
        }
        preset = rest;
    }
}

const fn check_backticks(mut text: &str, settings: &[Setting]) {
    while !text.is_empty() {
        let (key, rest) = split(split(text, b'`').1, b'`');
        if !key.is_empty() && find(settings, key).is_none() {
            no_such_setting(key);
        }
        text = rest;
    }
}

const fn check_names(mut names: &str) {
    while !names.is_empty() {
        let (name, rest) = split(names, b' ');
        let mut is_known = is_among(name, Family::IDS);
        each!(env in ENVIRONMENTS => is_known |= are_same(env.id, name));
        each!(method in METHODS => is_known |= are_same(method.id, name));
        if !is_known {
            panic!("{}", name);
        }
        names = rest;
    }
}

const _: () = each!(env in ENVIRONMENTS => {
    check_names(env.method);
    check_preset(env.preset, env.settings, None);
});

const _: () = each!(method in METHODS => {
    each!(preset in method.presets => check_preset(preset.2, method.settings, Some("")));
    each!(line in method.rule => {
        check_backticks(line.0, method.settings);
        check_backticks(line.1, method.settings);
    });
});

const _: () = each!(row in PAIRS => {
    check_names(row.0);
    check_names(row.1);
    check_preset(row.2, &[], Some(row.1));
});
