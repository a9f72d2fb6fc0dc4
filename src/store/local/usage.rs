//! `.state/usage.json`: how the memories have been used on this machine.

use crate::error::Result;
use crate::model::memory::usage::Usage;
use crate::store::Store;

pub const USAGE: &str = ".state/usage.json";

impl Store {
    pub fn usage(&self) -> Usage {
        self.read_state(USAGE).unwrap_or_default()
    }

    pub fn update_usage(&self, update: impl FnOnce(&mut Usage)) -> Result<()> {
        let _lock = self.lock()?;
        let mut usage = self.usage();
        update(&mut usage);
        self.write_state(USAGE, &usage)
    }
}
