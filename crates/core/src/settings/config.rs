//! From one declaration to both a struct and its table of settings, checked by the compiler.

use super::setting::{Kind, Setting};
use super::value::Value;

/// Declares a struct, its table `SETTINGS`, and `read`, which fills it from checked values.
///
/// A field is `name: Type = setting`, and its key is its name with `-` for `_`. A field without a
/// setting is another such struct, whose settings come in its place.
///
/// A setting that does not always apply, because of `only_when` or `idle`, needs an `Option`.
/// The exception is a struct whose settings all come and go with its first. Such a struct is read
/// by `read_if_present`, or nested as `name: Type as Option`.
#[macro_export]
macro_rules! config {
    ($(#[$meta:meta])* $vis:vis struct $name:ident {
        $($field:ident: $type:ty $(as $option:ident)? $(= $setting:expr)?,)*
    }) => {
        $(#[$meta])*
        #[derive(Clone, Debug)]
        $vis struct $name { $($vis $field: $crate::settings::config!(@type $type $(as $option)?),)* }

        impl $name {
            $vis const SETTINGS: &[$crate::settings::Setting] = {
                use $crate::settings::config::{joined, total};
                const PARTS: &[&[$crate::settings::Setting]] =
                    &[$($crate::settings::config!(@table $field: $type $(= $setting)?),)*];
                $($crate::settings::config!(@check PARTS, $type $(= $setting)?);)*
                &joined::<{ total(PARTS) }>(PARTS)
            };

            /// It panics if a setting has no value and its field is no `Option`.
            $vis fn read(values: &$crate::settings::Values) -> Self {
                let config = Self {
                    $($field: $crate::settings::config!(@read values $field: $type $(as $option)? $(= $setting)?),)*
                };
                $($crate::settings::config!(@excuse config.$field $(= $setting)?);)*
                config
            }

            /// None for a run that does not have the first of these settings.
            #[allow(dead_code, reason = "most tables belong to every run that reads them")]
            $vis fn read_if_present(values: &$crate::settings::Values) -> Option<Self> {
                values.get(Self::SETTINGS[0].key).map(|_| Self::read(values))
            }
        }
    };
    (@type $type:ty) => { $type };
    (@type $type:ty as Option) => { Option<$type> };
    (@check $parts:ident, $type:ty) => {};
    (@check $parts:ident, $type:ty = $setting:expr) => {
        $crate::settings::config::check_absence::<$type>(&$setting, &$parts[0][0])
    };
    (@table $field:ident: $type:ty) => { <$type>::SETTINGS };
    (@table $field:ident: $type:ty = $setting:expr) => {
        &[$crate::settings::config::typed::<$type>($setting.named($crate::settings::config!(@key $field)))]
    };
    (@read $values:ident $field:ident: $type:ty) => { <$type>::read($values) };
    (@read $values:ident $field:ident: $type:ty as Option) => { <$type>::read_if_present($values) };
    (@read $values:ident $field:ident: $type:ty = $setting:expr) => {
        $values.typed($crate::settings::config!(@key $field))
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
        Self::IDS[Self::ALL.iter().position(|it| *it == self).expect("ALL has every option")]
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

/// A type that a setting's value can be read as.
pub trait Field: Sized {
    const HOLDS: Holds;
    /// What it reads as when the setting has no value. Only an `Option` has such a reading.
    const ABSENT: Option<Self> = None;
    /// None for a value of another kind.
    fn of(value: &Value) -> Option<Self>;
}

macro_rules! numbers {
    ($kind:ident: $($type:ty),*) => {$(
        impl Field for $type {
            const HOLDS: Holds = Holds::$kind;
            fn of(value: &Value) -> Option<Self> {
                if let Value::$kind(number) = value { Some(*number as Self) } else { None }
            }
        }
    )*};
}
numbers!(Whole: u32, u64, usize);
numbers!(Real: f32, f64);

impl Field for bool {
    const HOLDS: Holds = Holds::Switch;
    fn of(value: &Value) -> Option<Self> {
        if let Value::Choice(id @ ("on" | "off")) = value { Some(*id == "on") } else { None }
    }
}

impl<T: Choice> Field for T {
    const HOLDS: Holds = Holds::Choice(T::IDS);
    fn of(value: &Value) -> Option<Self> {
        if let Value::Choice(id) = value { T::with_id(id) } else { None }
    }
}

impl Field for Vec<usize> {
    const HOLDS: Holds = Holds::List;
    fn of(value: &Value) -> Option<Self> {
        let Value::List(items) = value else { return None };
        Some(items.iter().map(|&item| item as usize).collect())
    }
}

impl Field for Vec<f64> {
    const HOLDS: Holds = Holds::Payoffs;
    fn of(value: &Value) -> Option<Self> {
        if let Value::Reals(items) = value { Some(items.clone()) } else { None }
    }
}

impl Field for String {
    const HOLDS: Holds = Holds::Word;
    fn of(value: &Value) -> Option<Self> {
        if let Value::Word(word) = value { Some(word.to_string()) } else { None }
    }
}

impl<T: Field> Field for Option<T> {
    const HOLDS: Holds = T::HOLDS;
    const ABSENT: Option<Self> = Some(None);
    fn of(value: &Value) -> Option<Self> {
        T::of(value).map(Some)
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

const fn are_same(a: &str, b: &str) -> bool {
    let mut index = 0;
    while a.len() == b.len() && index < a.len() && a.as_bytes()[index] == b.as_bytes()[index] {
        index += 1;
    }
    index == a.len() && index == b.len()
}

const fn is_among(name: &str, mut names: &[&str]) -> bool {
    while let [first, rest @ ..] = names {
        if are_same(first, name) {
            return true;
        }
        names = rest;
    }
    false
}

const fn find(table: &[Setting], key: &str) -> Option<usize> {
    let mut index = 0;
    while index < table.len() {
        if are_same(table[index].key, key) {
            return Some(index);
        }
        index += 1;
    }
    None
}

pub const fn place(table: &[Setting], key: &str) -> usize {
    match find(table, key) {
        Some(index) => index,
        // The key itself is all that the compiler can be made to say.
        None => panic!("{}", key),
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

/// `first` is the first setting of the same struct.
pub const fn check_absence<T: Field>(setting: &Setting, first: &Setting) {
    let reading = T::ABSENT;
    assert!(
        reading.is_some() || !setting.is_conditional() || first.is_conditional(),
        "a setting that does not always apply needs an Option"
    );
    // A constant function cannot drop a generic value.
    std::mem::forget(reading);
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

    #[test]
    #[should_panic(expected = "is-solid has no value")]
    fn a_setting_that_the_run_lacks_is_never_a_default() {
        let values = Values::of(Inner::SETTINGS, "");
        assert!(Inner::read_if_present(&Values::default()).is_none());
        Outer::read(&values);
    }

    #[test]
    #[should_panic(expected = "shape is round")]
    fn a_setting_is_never_read_as_another_type() {
        Values::of(Inner::SETTINGS, "").typed::<Option<f32>>("shape");
    }
}
