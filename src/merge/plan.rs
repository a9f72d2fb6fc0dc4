//! Merging a plan. Agents on the subtasks of one feature tick neighbouring steps, which by lines is a conflict.

use crate::merge::text::merge_lines;
use crate::merge::three::{Side, Three};
use crate::model::plan::{keep_ticks, steps};

pub(super) fn merge(plans: Three<&[u8]>, prefer: Side) -> Vec<u8> {
    if Side::BOTH.into_iter().any(|side| disputes_a_tick(plans, side)) {
        return merge_lines(plans, &[prefer]);
    }
    let ticked = plans.map(|plan| keep_ticks(&keep_ticks(plan, plans.ours), plans.theirs));
    merge_lines(ticked.as_ref().map(Vec::as_slice), &[prefer])
}

/// Whether the side has taken a tick away, or has reworded or removed a step that the other has ticked since.
fn disputes_a_tick(plans: Three<&[u8]>, side: Side) -> bool {
    let text = plans.side(side);
    if keep_ticks(text, plans.base) != text {
        return true;
    }
    let kept = steps(text);
    let base = steps(plans.base);
    let base_with_their_ticks = steps(&keep_ticks(plans.base, plans.side(side.other())));
    let mut newly_ticked = base.iter().zip(&base_with_their_ticks).filter(|(old, new)| new.is_ticked && !old.is_ticked);
    newly_ticked.any(|(step, _)| kept.iter().all(|other| other.words != step.words))
}
