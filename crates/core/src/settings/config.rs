//! From one declaration to both a struct and its table of settings, checked by the compiler.

use super::setting::{Kind, Setting};
use super::value::Value;

/// Declares a struct, its table `SETTINGS`, and `read`, which fills it from checked values.
///
/// A field is `name: Type = setting`, and its key is its name with `-` for `_`. A field without a
/// setting is another such struct, whose settings come in its place.
#[macro_export]
macro_rules! config {
    ($(#[$meta:meta])* $vis:vis struct $name:ident {
        $($field:ident: $type:ty $(= $setting:expr)?,)*
    }) => {
        $(#[$meta])*
        #[derive(Clone, Debug)]
        $vis struct $name { $($vis $field: $type,)* }

        impl $name {
            $vis const SETTINGS: &[$crate::settings::Setting] = {
                use $crate::settings::config::{joined, total};
                const PARTS: &[&[$crate::settings::Setting]] =
                    &[$($crate::settings::config!(@table $field: $type $(= $setting)?),)*];
                &joined::<{ total(PARTS) }>(PARTS)
            };

            $vis fn read(values: &$crate::settings::Values) -> Self {
                let config = Self {
                    $($field: $crate::settings::config!(@read values $field: $type $(= $setting)?),)*
                };
                $($crate::settings::config!(@excuse config.$field $(= $setting)?);)*
                config
            }
        }
    };
    (@table $field:ident: $type:ty) => { <$type>::SETTINGS };
    (@table $field:ident: $type:ty = $setting:expr) => {
        &[$crate::settings::config::typed::<$type>($setting.named($crate::settings::config!(@key $field)))]
    };
    (@read $values:ident $field:ident: $type:ty) => { <$type>::read($values) };
    (@read $values:ident $field:ident: $type:ty = $setting:expr) => {
        $crate::settings::config::Field::read($values.get($crate::settings::config!(@key $field)))
    };
    // The compiler reports a setting that nothing reads. A nested struct may be read elsewhere.
    (@excuse $config:ident.$field:ident) => { let _ = &$config.$field; };
    (@excuse $config:ident.$field:ident = $setting:expr) => {};
    (@key $field:ident) => {{
        const NAME: &str = stringify!($field);
        const KEY: &str =
            $crate::settings::config::text(&$crate::settings::config::kebab::<{ NAME.len() }>(NAME));
        KEY
    }};
}

/// Declares an enum for a field of a [`config!`], with each option's spelling in a link.
#[macro_export]
macro_rules! choice {
    ($(#[$meta:meta])* $vis:vis enum $name:ident { $($variant:ident = $id:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        $vis enum $name { $($variant,)* }

        impl $crate::settings::config::Choice for $name {
            const ALL: &[Self] = &[$(Self::$variant,)*];
            const IDS: &[&str] = &[$($id,)*];
        }
    };
}

/// The setting of a [`config!`]'s own field, as `setting!(Config::field)`.
#[macro_export]
macro_rules! setting {
    ($config:ident::$field:ident) => {
        const {
    let key = $crate::settings::config!(@key $field);
            &$config::SETTINGS[$crate::settings::config::place($config::SETTINGS, key)]
        }
    };
}

/// A [`config!`]'s table with other defaults, as `defaults!(Config, field = "1")`.
#[macro_export]
macro_rules! defaults {
    ($config:ident $(, $field:ident = $default:expr)*) => {
        &const {
            use $crate::settings::config::{joined, place};
            let mut table = joined::<{ $config::SETTINGS.len() }>(&[$config::SETTINGS]);
            $(table[place(&table, $crate::settings::config!(@key $field))].default = $default;)*
            table
        }
    };
}

pub trait Choice: Copy + PartialEq + 'static {
    const ALL: &[Self];
    const IDS: &[&str];

    fn id(self) -> &'static str {
        Self::IDS[Self::ALL.iter().position(|it| *it == self).unwrap_or(0)]
    }

    fn with_id(id: &str) -> Option<Self> {
        Self::IDS.iter().position(|it| *it == id).map(|place| Self::ALL[place])
    }
}

/// Which settings a type can hold.
pub enum Holds {
    Whole,
    Real,
    Switch,
    Choice(&'static [&'static str]),
    List,
    Payoffs,
    Word,
}

/// A type of a [`config!`]'s field. A setting that does not apply reads as `None`, or else as
/// zero, `false`, empty or the first option.
pub trait Field {
    const HOLDS: Holds;
    fn read(value: Option<&Value>) -> Self;
}

macro_rules! numbers {
    ($holds:ident: $($type:ty),*) => {$(
        impl Field for $type {
            const HOLDS: Holds = Holds::$holds;
            fn read(value: Option<&Value>) -> Self {
                value.map_or(0.0, Value::number) as Self
            }
        }
    )*};
}
numbers!(Whole: u32, u64, usize);
numbers!(Real: f32, f64);

impl Field for bool {
    const HOLDS: Holds = Holds::Switch;
    fn read(value: Option<&Value>) -> Self {
        value == Some(&Value::Choice("on"))
    }
}

impl<T: Choice> Field for T {
    const HOLDS: Holds = Holds::Choice(T::IDS);
    fn read(value: Option<&Value>) -> Self {
        let chosen = if let Some(Value::Choice(id)) = value { T::with_id(id) } else { None };
        chosen.unwrap_or(T::ALL[0])
    }
}

impl Field for Vec<usize> {
    const HOLDS: Holds = Holds::List;
    fn read(value: Option<&Value>) -> Self {
        let items = if let Some(Value::List(items)) = value { &items[..] } else { &[] };
        items.iter().map(|&item| item as usize).collect()
    }
}

impl Field for Vec<f64> {
    const HOLDS: Holds = Holds::Payoffs;
    fn read(value: Option<&Value>) -> Self {
        if let Some(Value::Reals(items)) = value { items.clone() } else { Vec::new() }
    }
}

impl Field for String {
    const HOLDS: Holds = Holds::Word;

    fn read(value: Option<&Value>) -> Self {
        value.map(Value::to_string).unwrap_or_default()
    }
}

impl<T: Field> Field for Option<T> {
    const HOLDS: Holds = T::HOLDS;
    fn read(value: Option<&Value>) -> Self {
        value.map(|_| T::read(value))
    }
}

// What follows runs in the compiler, so each panic is a compile error.

pub const fn kebab<const N: usize>(name: &str) -> [u8; N] {
    let (mut key, mut index) = ([0; N], 0);
    while index < N {
        key[index] = if name.as_bytes()[index] == b'_' { b'-' } else { name.as_bytes()[index] };
        index += 1;
    }
    key
}

pub const fn text(bytes: &[u8]) -> &str {
    match str::from_utf8(bytes) {
        Ok(text) => text,
        Err(_) => panic!("a key must be ASCII"),
    }
}

pub(crate) const fn are_same(a: &str, b: &str) -> bool {
    let mut index = 0;
    while a.len() == b.len() && index < a.len() && a.as_bytes()[index] == b.as_bytes()[index] {
        index += 1;
    }
    index == a.len() && index == b.len()
}

pub const fn is_among(name: &str, mut names: &[&str]) -> bool {
    while let [first, rest @ ..] = names {
        if are_same(first, name) {
            return true;
        }
        names = rest;
    }
    false
}

pub const fn find(table: &[Setting], key: &str) -> Option<usize> {
    let mut index = 0;
    while index < table.len() {
        if are_same(table[index].key, key) {
            return Some(index);
        }
        index += 1;
    }
    None
}

/// Fails with the key itself, which is all that the compiler can be made to say.
pub(crate) const fn no_such_setting(key: &str) -> ! {
    panic!("{}", key)
}

pub const fn place(table: &[Setting], key: &str) -> usize {
    match find(table, key) {
        Some(index) => index,
        None => no_such_setting(key),
    }
}

/// The setting as a field of this type has it.
pub const fn typed<T: Field>(mut setting: Setting) -> Setting {
    match (T::HOLDS, setting.kind) {
        (Holds::Choice(options), Kind::Choice { options: [] }) => {
            setting.kind = Kind::Choice { options };
            if setting.default.is_empty() {
                setting.default = options[0];
            }
        }
        (Holds::Whole, Kind::Whole { .. } | Kind::Even { .. })
        | (Holds::Real, Kind::Real { .. })
        | (Holds::Switch, Kind::Choice { options: [_, _] })
        | (Holds::Word, Kind::Word { .. })
        | (Holds::List, Kind::List { .. })
        | (Holds::Payoffs, Kind::Payoffs { .. }) => {}
        _ => panic!("a field's type does not suit its setting"),
    }
    setting
}

pub const fn total(parts: &[&[Setting]]) -> usize {
    match parts {
        [] => 0,
        [first, rest @ ..] => first.len() + total(rest),
    }
}

const fn check_condition(setting: &Setting, earlier: &[Setting]) {
    let Some((key, mut wanted)) = setting.only_when else { return };
    let Kind::Choice { options } = earlier[place(earlier, key)].kind else {
        panic!("only_when must name a choice")
    };
    while let [first, rest @ ..] = wanted {
        assert!(is_among(first, options), "only_when names an option that does not exist");
        wanted = rest;
    }
}

pub const fn joined<const N: usize>(mut parts: &[&[Setting]]) -> [Setting; N] {
    let (mut table, mut filled) = ([Setting::choice(""); N], 0);
    while let [part, others @ ..] = parts {
        let mut part = *part;
        while let [setting, rest @ ..] = part {
            let earlier = table.split_at(filled).0;
            assert!(find(earlier, setting.key).is_none(), "two settings have one key");
            check_condition(setting, earlier);
            table[filled] = *setting;
            (part, filled) = (rest, filled + 1);
        }
        parts = others;
    }
    table
}

#[cfg(test)]
mod tests {
    use crate::settings::{Setting, Values};

    choice! {
        enum Shape {
            Round = "round",
            TwoSided = "two-sided",
        }
    }

    config! {
        struct Inner {
            shape: Shape = Setting::choice("Shape"),
            side_length: Option<f32> = Setting::real("Side", 0.0, 9.0)
                .default("2")
                .only_when("shape", &["two-sided"]),
        }
    }

    config! {
        struct Outer {
            inner: Inner,
            is_solid: bool = Setting::switch("Solid", true),
        }
    }

    #[test]
    fn keys_come_from_fields_and_values_go_back_into_them() {
        let keys: Vec<_> = Outer::SETTINGS.iter().map(|it| (it.key, it.default)).collect();
        assert_eq!(keys, [("shape", "round"), ("side-length", "2"), ("is-solid", "on")]);
        let read = |table, text| {
            let Outer { inner, is_solid } = Outer::read(&Values::of(table, text));
            (inner.shape, inner.side_length, is_solid)
        };
        assert_eq!(read(Outer::SETTINGS, "is-solid=off"), (Shape::Round, None, false));
        let other = defaults!(Outer, side_length = "7");
        assert_eq!(read(other, "shape=two-sided"), (Shape::TwoSided, Some(7.0), true));
        assert_eq!(setting!(Outer::side_length).label, "Side");
    }
}
