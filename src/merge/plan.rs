//! Merging a plan. Agents on the subtasks of one feature tick neighbouring steps, which by lines is a conflict.

use crate::merge::text::merge_lines;
use crate::merge::three::{Side, Three};
use crate::model::plan::keep_ticks;

pub(super) fn merge(plans: Three<&[u8]>, prefer: Side) -> Vec<u8> {
    // Sharing the ticks would put back one that a side has taken away.
    let has_unticked = |side: Side| keep_ticks(plans.side(side), plans.base) != plans.side(side);
    if Side::BOTH.into_iter().any(has_unticked) {
        return merge_lines(plans, &[prefer]);
    }
    let ticked = plans.map(|plan| keep_ticks(&keep_ticks(plan, plans.ours), plans.theirs));
    merge_lines(ticked.as_ref().map(Vec::as_slice), &[prefer])
}
