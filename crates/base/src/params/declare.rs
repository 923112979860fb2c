//! The macros with which a method declares its parameters.

use super::{AUTO, Bounds, Kind, Param, Settings, Value};

/// A struct whose fields are a method's parameters. Declare one with [`parameters!`](crate::parameters).
pub trait Parameters: Default + Send + Sync + 'static {
    const TYPE_NAME: &'static str;
    const DOC: &'static [&'static str];
    fn describe() -> Vec<Param>;
    /// # Panics
    /// If `settings` did not come from [`About::resolve`](super::About::resolve).
    fn from_settings(settings: &Settings) -> Self;
    fn settings(&self) -> Settings;
}

/// A type that a parameter can have.
pub trait Field: Sized {
    fn kind(bounds: Bounds) -> Kind;
    fn to_value(&self) -> Value;
    fn from_value(value: &Value) -> Option<Self>;
}

impl Field for usize {
    fn kind(bounds: Bounds) -> Kind {
        Kind::Integer(bounds)
    }
    fn to_value(&self) -> Value {
        Value::Integer(i64::try_from(*self).unwrap_or(i64::MAX))
    }
    fn from_value(value: &Value) -> Option<Self> {
        value.number().map(|number| number as usize)
    }
}

impl Field for f64 {
    fn kind(bounds: Bounds) -> Kind {
        Kind::Real(bounds)
    }
    fn to_value(&self) -> Value {
        Value::Real(*self)
    }
    fn from_value(value: &Value) -> Option<Self> {
        value.number()
    }
}

impl Field for bool {
    fn kind(_: Bounds) -> Kind {
        Kind::Flag
    }
    fn to_value(&self) -> Value {
        Value::Flag(*self)
    }
    fn from_value(value: &Value) -> Option<Self> {
        Some(*value == Value::Flag(true))
    }
}

impl<T: Field> Field for Option<T> {
    fn kind(bounds: Bounds) -> Kind {
        Kind::OrAuto(Box::new(T::kind(bounds)))
    }
    fn to_value(&self) -> Value {
        self.as_ref().map_or_else(|| AUTO.into(), T::to_value)
    }
    fn from_value(value: &Value) -> Option<Self> {
        Some(T::from_value(value))
    }
}

/// Declares a method's parameters: `name: type = default`, then `=> bounds` for a number.
/// The doc comments become the help text.
///
/// ```
/// use base::params::{Bounds, Parameters};
///
/// base::parameters! {
///     /// Copies rows and shakes them.
///     pub struct Jitter {
///         /// Standard deviation of the shake.
///         spread: f64 = 0.01 => Bounds::POSITIVE,
///     }
/// }
/// assert_eq!(Jitter::describe()[0].help, "Standard deviation of the shake.");
/// ```
#[macro_export]
macro_rules! parameters {
    (
        $(#[doc = $doc:expr])*
        pub struct $name:ident {
            $($(#[doc = $help:literal])+ $field:ident: $type:ty = $default:expr $(=> $bounds:expr)?,)*
        }
    ) => {
        $(#[doc = $doc])*
        #[derive(Debug, Clone, PartialEq)]
        pub struct $name {
            $($(#[doc = $help])+ pub $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl $crate::params::Parameters for $name {
            const TYPE_NAME: &'static str = stringify!($name);
            const DOC: &'static [&'static str] = &[$($doc),*];

            fn describe() -> Vec<$crate::params::Param> {
                vec![$($crate::params::Param {
                    name: stringify!($field).to_owned(),
                    kind: <$type as $crate::params::Field>::kind([$($bounds,)? $crate::params::Bounds::ANY][0]),
                    default: <$type as $crate::params::Field>::to_value(&$default),
                    help: concat!($($help),+).trim().to_owned(),
                }),*]
            }

            fn from_settings(_settings: &$crate::params::Settings) -> Self {
                Self {$(
                    $field: $crate::params::Field::from_value(&_settings[stringify!($field)])
                        .expect("validated settings"),
                )*}
            }

            fn settings(&self) -> $crate::params::Settings {
                [$((stringify!($field).to_owned(), $crate::params::Field::to_value(&self.$field))),*].into()
            }
        }
    };
}

/// Declares an enum that a parameter can have as its type, with each variant's name in files.
#[macro_export]
macro_rules! choice {
    (
        $(#[$attribute:meta])*
        pub enum $name:ident { $($(#[$variant_attribute:meta])* $variant:ident = $text:literal,)+ }
    ) => {
        $(#[$attribute])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum $name { $($(#[$variant_attribute])* $variant,)+ }

        impl $crate::params::Field for $name {
            fn kind(_: $crate::params::Bounds) -> $crate::params::Kind {
                $crate::params::Kind::Choice(&[$($text),+])
            }

            fn to_value(&self) -> $crate::params::Value {
                match self { $(Self::$variant => $text,)+ }.into()
            }

            fn from_value(value: &$crate::params::Value) -> Option<Self> {
                match value {
                    $($crate::params::Value::Text(text) if text == $text => Some(Self::$variant),)+
                    _ => None,
                }
            }
        }
    };
}
