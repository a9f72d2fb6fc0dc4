//! The line above the footer. A message stays until the next key; only one that reports success fades by itself.

use crate::model::time::Time;

const SUCCESS_SECONDS: i64 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Success,
    Info,
    Warning,
    Error,
}

struct Message {
    tone: Tone,
    text: String,
    since: Time,
    /// It tells of something that may stop being true by itself.
    is_news: bool,
}

#[derive(Default)]
pub struct MessageLine(Option<Message>);

impl MessageLine {
    pub fn say(&mut self, tone: Tone, text: String, now: Time) {
        self.0 = Some(Message { tone, text, since: now, is_news: false });
    }

    pub fn say_news(&mut self, text: String, now: Time) {
        self.0 = Some(Message { tone: Tone::Warning, text, since: now, is_news: true });
    }

    pub fn withdraw_news(&mut self) {
        self.0.take_if(|message| message.is_news);
    }

    pub fn clear(&mut self) {
        self.0 = None;
    }

    pub fn fade(&mut self, now: Time) {
        if let Some(message) = &self.0
            && message.tone == Tone::Success
            && (now - message.since).num_seconds() >= SUCCESS_SECONDS
        {
            self.clear();
        }
    }

    pub fn current(&self) -> Option<(Tone, &str)> {
        let message = self.0.as_ref()?;
        Some((message.tone, &message.text))
    }
}
