//! The text of each task's plan as it was last shown for a decision, so that a new version can be shown as changes.

use std::collections::HashMap;

use crate::model::id::TaskId;
use crate::model::plan::{Plan, comparable};
use crate::model::text::decode;

/// An earlier text that a plan differs from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Baseline {
    /// What the comparison is called.
    pub name: &'static str,
    pub text: String,
}

#[derive(Default)]
pub struct SeenPlans(HashMap<TaskId, String>);

impl SeenPlans {
    pub fn note(&mut self, id: &TaskId, plan: &Plan) {
        self.0.insert(id.clone(), decode(plan.under_review()));
    }

    /// The most telling comes first.
    pub fn baselines(&self, id: &TaskId, plan: &Plan) -> Vec<Baseline> {
        let current = comparable(plan.under_review());
        let shown_here = self.0.get(id).map(|text| comparable(text.as_bytes()));
        let seen = match shown_here {
            Some(text) if text != current => Some(text),
            Some(_) | None => plan.last_seen().map(|text| comparable(&text)),
        };
        let approved = plan.comparison().map(|(approved, _)| approved);

        let mut baselines = Vec::new();
        if let Some(text) = seen
            && approved.as_ref() != Some(&text)
        {
            baselines.push(Baseline { name: "Since seen", text });
        }
        if let Some(text) = approved {
            baselines.push(Baseline { name: "Since approval", text });
        }
        // While an approval stands, that is what a new one replaces.
        if plan.state().is_frozen() {
            baselines.reverse();
        }
        baselines.retain(|baseline| baseline.text != current);
        baselines
    }
}
