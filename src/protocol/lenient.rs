//! Serde adapters for which a field of the wrong type is an absent field, not a lost message.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

pub const MAX_ITEMS: usize = 4096;

/// One object, or an array of them. Anything else is nothing.
pub struct Objects<T> {
    pub first: Option<T>,
    pub rest: Vec<T>,
    /// Past [`MAX_ITEMS`].
    pub dropped: usize,
}

impl<T> Default for Objects<T> {
    fn default() -> Self {
        Self { first: None, rest: Vec::new(), dropped: 0 }
    }
}

impl<T> Objects<T> {
    pub fn count(&self) -> usize {
        usize::from(self.first.is_some()) + self.rest.len()
    }

    pub fn into_items(self) -> impl Iterator<Item = T> {
        self.first.into_iter().chain(self.rest)
    }
}

/// An object. Anything else is `None`.
pub struct Object<T>(pub Option<T>);

impl<T> Default for Object<T> {
    fn default() -> Self {
        Self(None)
    }
}

macro_rules! scalars_are_nothing {
    () => {
        scalars_are_nothing!(visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

        fn visit_unit<E: Error>(self) -> Result<Self::Value, E> {
            Ok(Default::default())
        }

        fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
            formatter.write_str("any value")
        }
    };
    ($($visit:ident($scalar:ty)),*) => {$(
        fn $visit<E: Error>(self, _: $scalar) -> Result<Self::Value, E> {
            self.visit_unit()
        }
    )*};
}

struct Reads<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for Reads<Object<T>> {
    type Value = Object<T>;
    scalars_are_nothing!();

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        Ok(Object(Some(T::deserialize(MapAccessDeserializer::new(map))?)))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
        IgnoredAny.visit_seq(items).map(|_| Object(None))
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Reads<Objects<T>> {
    type Value = Objects<T>;
    scalars_are_nothing!();

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        Ok(Objects { first: Some(T::deserialize(MapAccessDeserializer::new(map))?), ..Objects::default() })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let mut objects = Objects::default();
        while let Some(Object(item)) = items.next_element()? {
            match item {
                Some(_) if objects.first.is_none() => objects.first = item,
                Some(item) if objects.rest.len() + 1 < MAX_ITEMS => objects.rest.push(item),
                Some(_) => objects.dropped += 1,
                None => {}
            }
        }
        Ok(objects)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Object<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Reads::<Self>(PhantomData))
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Objects<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Reads::<Self>(PhantomData))
    }
}

/// For `deserialize_with`: tells a field that is `null` from one that is missing.
pub fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}
