//! What one line of a memory file says.
//!
//! Most commands need a little of every memory and all of a few. So the little is kept in a cache, and the rest is parsed
//! when it is first asked for.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::{Mutex, OnceLock, PoisonError};

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::model::activity::audit::PERSON;
use crate::model::fields::Fields;
use crate::model::id::MemoryId;
use crate::model::memory::link::task_name;
use crate::model::time::Time;
use crate::model::{fields, id, time};

type Parse = Box<dyn FnOnce() -> Fields + Send>;

/// It reads as its [`Body`]. Readings of a file share it while the line stays the same.
#[derive(Serialize, Deserialize)]
pub struct Content {
    pub id: MemoryId,
    pub time: Option<Time>,
    /// Whether it has a timestamp that cannot be read.
    pub has_bad_time: bool,
    /// When it was last updated or imported.
    pub renewed_at: Option<Time>,
    pub pinned: bool,
    /// The id that it had at its source.
    pub imported_id: Option<String>,
    pub weight: Option<f64>,
    /// Stands for all that a search reads of it.
    pub words_key: u64,
    /// Of each link that may name a task. The first frame shows a task's memories, and must not parse them all.
    pub(super) linked_numbers: Vec<Option<u64>>,
    pub(super) source: Option<String>,
    pub(super) has_review: bool,
    pub(super) is_marked_as_correction: bool,
    pub(super) is_edited_by_a_person: bool,
    #[serde(skip)]
    body: OnceLock<Box<Body>>,
    #[serde(skip)]
    parse: Mutex<Option<Parse>>,
}

#[derive(Debug)]
pub struct Body {
    /// The day of its time on this machine.
    pub day: Option<NaiveDate>,
    pub title: Option<String>,
    pub summary: String,
    pub tags: Vec<String>,
    pub links: Vec<String>,
    /// Without the text of a summary that `summary` holds as it is. [`Self::stored`] has all.
    pub fields: Fields,
}

impl Content {
    /// Nothing where it has no id.
    pub fn read(fields: Fields) -> Option<Self> {
        let id = MemoryId::new(fields::text(&fields, "id")?);
        let moment = |key| fields::text(&fields, key).and_then(|text| time::parse(&text));
        let time = moment("timestamp");
        let renewed_at = moment("updated_at").max(moment("imported_at"));
        let body = Body::read(fields, time);
        let fields = &body.fields;
        let imported_id = fields::text(fields, "imported_id");
        let mut words = DefaultHasher::new();
        (&id, &imported_id, &body.title, &body.summary, &body.tags, &body.links).hash(&mut words);
        Some(Self {
            has_bad_time: time.is_none() && fields::text(fields, "timestamp").is_some(),
            pinned: fields::flag(fields, "pinned").unwrap_or(false),
            weight: fields::text(fields, "weight").and_then(|text| text.parse().ok()).filter(|it: &f64| it.is_finite()),
            words_key: words.finish(),
            linked_numbers: body.links.iter().filter_map(|link| task_name(link)).map(id::number).collect(),
            source: fields::text(fields, "source").map(|source| source.to_lowercase()),
            has_review: fields::text(fields, "reviewed_at").is_some(),
            is_marked_as_correction: fields::flag(fields, "correction") == Some(true),
            is_edited_by_a_person: fields::text(fields, "edited_by").as_deref() == Some(PERSON),
            id,
            time,
            renewed_at,
            imported_id,
            body: OnceLock::from(Box::new(body)),
            parse: Mutex::default(),
        })
    }

    /// One that came from a cache has to be told how to parse its line.
    pub fn parse_later(&self, parse: impl FnOnce() -> Fields + Send + 'static) {
        if self.body.get().is_none() {
            *self.parse.lock().unwrap_or_else(PoisonError::into_inner) = Some(Box::new(parse));
        }
    }
}

impl Deref for Content {
    type Target = Body;

    fn deref(&self) -> &Body {
        self.body.get_or_init(|| {
            let parse = self.parse.lock().unwrap_or_else(PoisonError::into_inner).take();
            Box::new(Body::read(parse.expect("whoever reads the cache gives it its line")(), self.time))
        })
    }
}

impl fmt::Debug for Content {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Content").field("id", &self.id).field("body", &self.body).finish_non_exhaustive()
    }
}

impl Body {
    fn read(mut fields: Fields, time: Option<Time>) -> Self {
        let summary = match fields.get_mut("summary") {
            Some(Value::String(text)) if text.trim().len() == text.len() => std::mem::take(text),
            _ => fields::get(&fields, "summary").map(fields::flatten).unwrap_or_default(),
        };
        Self {
            day: time.map(|time| time::local(time).date()),
            title: fields::text(&fields, "title"),
            tags: fields::words(&fields, "tags"),
            links: fields::list(&fields, "links"),
            summary,
            fields,
        }
    }

    /// Its line's keys and values.
    pub fn stored(&self) -> Fields {
        let mut stored = self.fields.clone();
        if let Some(summary) = stored.get_mut("summary").filter(|summary| *summary == "") {
            *summary = self.summary.clone().into();
        }
        stored
    }
}
