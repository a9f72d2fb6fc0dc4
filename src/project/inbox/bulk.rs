//! Settling several inbox items alike, as one step. It goes by their resolutions, and leaves what has to be read first.

use crate::model::activity::worktree::Site;
use crate::model::id::{MemoryRef, TaskRef};
use crate::model::memory::dispute::Verdict;
use crate::project::inbox::{Accept, Decline, Item, Revert};
use crate::project::request::{MemoryEdit, Request};

/// What is said to each of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Accept,
    /// Accepting, where that leaves a memory as it is and puts none away.
    Keep,
    /// Declining, where nothing goes back to an agent.
    PutAway,
    Revert,
    PutOff,
    BringBack,
}

impl Answer {
    /// The request for one item, and a word for it.
    fn to(self, item: &Item) -> Option<(&'static str, Request)> {
        let resolutions = &item.resolutions;
        let postpone = |is_later| Request::Postpone { key: item.key.clone(), name: item.id.clone(), is_later };
        match self {
            Self::Accept => accepting(resolutions.accept.as_ref()?),
            Self::Keep => accepting(resolutions.accept.as_ref().filter(|accept| accept.only_keeps())?),
            Self::PutAway => putting_away(resolutions.decline.as_ref()?),
            Self::Revert => match resolutions.revert.as_ref()? {
                Revert::KeepOlder(dispute) => Some(("keep older", Request::settling(dispute, Verdict::Older))),
            },
            Self::PutOff => (!item.is_later).then(|| ("put off", postpone(true))),
            Self::BringBack => item.is_later.then(|| ("bring back", postpone(false))),
        }
    }
}

fn accepting(accept: &Accept) -> Option<(&'static str, Request)> {
    match accept {
        Accept::KeepMemory(id) | Accept::KeepReplacement(id) => {
            let edit = MemoryEdit { reviewed: true, ..MemoryEdit::default() };
            Some(("keep", Request::EditMemories { ids: vec![MemoryRef::from(id)], edit }))
        }
        Accept::ConfirmMemory(id) => Some((
            "still true",
            Request::EditMemories { ids: vec![MemoryRef::from(id)], edit: MemoryEdit::still_true() },
        )),
        Accept::KeepNewer(dispute) => Some(("keep newer", Request::settling(dispute, Verdict::Newer))),
        Accept::Proposal { id, verb } => Some((verb, Request::Accept { id: id.clone(), summary: None })),
        Accept::ApprovePlan(_)
        | Accept::ConfirmApproval(_)
        | Accept::CloseTask(_)
        | Accept::Work(_)
        | Accept::Reply(_)
        | Accept::TakeBackChanges(_)
        | Accept::Repair
        | Accept::ResumeQueue => None,
    }
}

fn putting_away(decline: &Decline) -> Option<(&'static str, Request)> {
    match decline {
        Decline::ArchiveMemory(id) => {
            Some(("archive", Request::ArchiveMemories { ids: vec![MemoryRef::from(id)], reason: None }))
        }
        Decline::ArchiveTask(id) => Some(("archive", Request::ArchiveTasks(vec![TaskRef::from(id)]))),
        Decline::DismissProposal(id) => Some(("dismiss", Request::Dismiss(id.clone()))),
        Decline::KeepBoth(dispute) => Some(("keep both", Request::settling(dispute, Verdict::Both))),
        Decline::SendPlanBack(_) | Decline::SendWorkBack(_) | Decline::KeepChanges(_) => None,
    }
}

/// What one answer to some items comes to.
pub struct Bulk {
    /// That of the first item which takes the answer. One step changes one site.
    pub site: Site,
    requests: Vec<Request>,
    /// Such as "keep", with how many items it is done to.
    pub verbs: Vec<(&'static str, usize)>,
    /// How many do not take this answer in bulk, or are another site's.
    pub left: usize,
}

impl Bulk {
    /// Nothing if none of them takes the answer.
    pub fn of(items: &[&Item], answer: Answer) -> Option<Self> {
        let site = items.iter().find(|item| answer.to(item).is_some())?.site.clone();
        let mut bulk = Self { site, requests: Vec::new(), verbs: Vec::new(), left: 0 };
        for item in items {
            match answer.to(item) {
                Some((verb, request)) if item.site == bulk.site => bulk.add(verb, request),
                Some(_) | None => bulk.left += 1,
            }
        }
        Some(bulk)
    }

    fn add(&mut self, verb: &'static str, request: Request) {
        match self.verbs.iter_mut().find(|(known, _)| *known == verb) {
            Some((_, count)) => *count += 1,
            None => self.verbs.push((verb, 1)),
        }
        for known in &mut self.requests {
            match (known, &request) {
                (Request::EditMemories { ids, edit }, Request::EditMemories { ids: more, edit: same })
                    if edit == same =>
                {
                    return ids.extend_from_slice(more);
                }
                (Request::ArchiveMemories { ids, reason }, Request::ArchiveMemories { ids: more, reason: same })
                    if reason == same =>
                {
                    return ids.extend_from_slice(more);
                }
                (Request::ArchiveTasks(ids), Request::ArchiveTasks(more)) => return ids.extend_from_slice(more),
                _ => {}
            }
        }
        self.requests.push(request);
    }

    pub fn request(self) -> Request {
        Request::all_of(self.requests)
    }
}
