//! Naming the ignored files that commands have written, such as `.env`. No snapshot holds them.

use crate::error::Result;
use crate::model::task::results::is_usual_by_product;
use crate::store::fs::stamp::changed_at;
use crate::store::git::trees::ignored_files;
use crate::store::local::checkout;
use crate::store::local::checkout::Checkout;

/// Listing them is too slow to follow each command, so this goes by the files' times, for all commands since the last time.
pub fn note_written(checkout: &mut Checkout<'_>) -> Result<()> {
    let commands = std::mem::take(&mut checkout.watch.recent_commands);
    if commands.is_empty() {
        return Ok(());
    }
    for path in ignored_files(&checkout::trees(checkout.store())?)? {
        if is_usual_by_product(&path) {
            continue;
        }
        let Some(at) = changed_at(&checkout.store().root().join(&path)) else { continue };
        for task in commands.iter().filter(|command| command.times.contains(&at)).flat_map(|command| &command.tasks) {
            if let Some(mut work) = checkout.work(task)
                && work.untracked.insert(path.clone())
            {
                checkout.set_work(task, &work)?;
                checkout.watch.uncounted.insert(task.clone());
            }
        }
    }
    Ok(())
}
