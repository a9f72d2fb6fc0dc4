//! Whether the hosts' files and git's merge driver are installed as this version expects.

use crate::model::fault::Fault;
use crate::model::host::HostId;
use crate::store::Store;
use crate::store::git::driver;
use crate::store::setup::host::{Hosts, ProjectRoot};

#[derive(Clone, Copy)]
pub struct Installation<'a> {
    store: &'a Store,
    hosts: Hosts,
}

impl<'a> Installation<'a> {
    pub(super) fn of(store: &'a Store, hosts: Hosts) -> Self {
        Self { store, hosts }
    }

    /// For any host.
    pub fn has_plugin(self) -> bool {
        self.hosts.iter().any(|host| host.is_installed(ProjectRoot::of(self.store)))
    }

    /// Those that have a folder in the project, and not Meridian.
    pub fn other_hosts(self) -> Vec<HostId> {
        let root = ProjectRoot::of(self.store);
        let others = self.hosts.iter().filter(|host| root.exists(host.folder()) && !host.is_installed(root));
        others.map(|host| host.id()).collect()
    }

    /// What can still be wrong just after `init`.
    pub fn manual_steps(self) -> Vec<Fault> {
        let mut faults: Vec<Fault> =
            self.hosts.iter().flat_map(|host| host.manual_steps(ProjectRoot::of(self.store))).collect();
        if let Some(fault) = driver::fault(self.store) {
            faults.push(fault);
        }
        faults
    }

    pub(super) fn faults(self) -> Vec<Fault> {
        let mut faults: Vec<Fault> =
            self.hosts.iter().flat_map(|host| host.faults(ProjectRoot::of(self.store))).collect();
        faults.extend(self.manual_steps());
        faults
    }
}
