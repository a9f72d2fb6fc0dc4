//! What a turn leaves behind: a log of what was tried, the lessons in it, reminders, and upkeep.

pub mod lessons;
mod remark;
pub mod reminders;
mod step;
pub mod survey;
pub mod turn_log;
pub mod upkeep;
