//! One line for each file of environments or methods.

/// Declares each module, and lists the entries that it exports as `ENTRIES`, in order.
macro_rules! register {
    ($entry:ty { $($module:ident: [$($name:ident),+ $(,)?]),* $(,)? }) => {
        $(pub(crate) mod $module;)*
        pub(crate) const ENTRIES: &[&$entry] = &[$($(&$module::$name,)+)*];
    };
}

pub(crate) use register;
