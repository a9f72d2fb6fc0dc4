//! Whether the hosts' files and git's merge driver are installed as this version expects.

use crate::model::fault::Fault;
use crate::model::host::HostId;
use crate::store::Store;
use crate::store::git::driver;
use crate::store::setup::host::{Hosts, MANIFEST_WITHOUT_PLUGIN, ProjectRoot};

#[derive(Clone, Copy)]
pub struct Installation<'a> {
    store: &'a Store,
    hosts: Hosts,
}

impl<'a> Installation<'a> {
    pub(super) fn of(store: &'a Store, hosts: Hosts) -> Self {
        Self { store, hosts }
    }

    pub fn installed_hosts(self) -> Vec<HostId> {
        let installed = self.hosts.iter().filter(|host| host.is_installed(ProjectRoot::of(self.store)));
        installed.map(|host| host.id()).collect()
    }

    /// For any host.
    pub fn has_plugin(self) -> bool {
        !self.installed_hosts().is_empty()
    }

    /// Those that lack Meridian, each with the file which shows that the project is worked on there.
    pub(super) fn other_hosts(self) -> Vec<(HostId, &'static str)> {
        let root = ProjectRoot::of(self.store);
        let mut others = Vec::new();
        for host in self.hosts.iter().filter(|host| !host.is_installed(root)) {
            if let Some(sign) = host.signs_of_use().iter().find(|sign| root.exists(sign)) {
                others.push((host.id(), *sign));
            }
        }
        others
    }

    /// What can still be wrong just after `init`.
    pub fn manual_steps(self) -> Vec<Fault> {
        let mut faults: Vec<Fault> =
            self.hosts.iter().flat_map(|host| host.manual_steps(ProjectRoot::of(self.store))).collect();
        if let Some(fault) = driver::fault(self.store)
            && !self.was_removed()
        {
            faults.push(fault);
        }
        faults
    }

    /// `uninstall` leaves the list of what was installed.
    fn was_removed(self) -> bool {
        !self.has_plugin() && ProjectRoot::of(self.store).exists(MANIFEST_WITHOUT_PLUGIN)
    }

    pub(super) fn faults(self) -> Vec<Fault> {
        let mut faults: Vec<Fault> =
            self.hosts.iter().flat_map(|host| host.faults(ProjectRoot::of(self.store))).collect();
        faults.extend(self.manual_steps());
        faults
    }
}
