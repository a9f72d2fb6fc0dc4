//! The statistics, and the logs that they are counted from.

use super::*;
use crate::model::time;
use crate::store::names::METRICS;

fn with_events(events: &[(&str, &str)]) -> Sandbox {
    let line = |(at, rest): &(&str, &str)| {
        format!("{{\"timestamp\":\"2026-03-{at}:00Z\",\"event\":{}}}\r\n", rest.replace('\'', "\""))
    };
    Sandbox::new(&[(
        METRICS,
        &format!("\u{feff}{}not json\n{{\"event\":\"later\"}}\n", events.iter().map(line).collect::<String>()),
    )])
}

#[test]
fn a_task_counts_once_at_its_last_closing() {
    let sandbox = with_events(&[
        ("01T09:00", "'task_opened','task':'A'"),
        ("10T09:00", "'task_opened','task':'B'"),
        ("10T09:30", "'task_closed','task':'A','status':'done'"),
        ("10T09:40", "'task_reopened','task':'A'"),
        ("10T10:00", "'task_closed','task':'B','status':'cancelled'"),
        ("10T11:00", "'plan_submitted','task':'A'"),
        ("10T11:05", "'plan_submitted','task':'A'"),
        ("10T11:20", "'plan_decided','task':'A'"),
        ("10T11:30", "'plan_decided','task':'A'"),
        ("11T08:00", "'renumbered','from':'A','to':'C'"),
        ("11T09:00", "'task_closed','task':'C','status':'done'"),
    ]);
    let stats = sandbox.stats(time::parse("2026-03-10"));
    assert_eq!(stats.days.iter().map(|day| (day.opened, day.closed)).collect::<Vec<_>>(), [(1, 1), (0, 1), (0, 0)]);
    assert_eq!((stats.completion.0, stats.approval.0), (vec![10 * 86_400], vec![20 * 60]));
}

#[test]
fn an_agents_time_leaves_out_waiting() {
    let call = |agent: &str, tool: &str| {
        format!("'tool_called','session':'s','agent':'{agent}','tool':'{tool}','success':true")
    };
    let sandbox = with_events(&[
        ("10T09:00", "'prompted','session':'s'"),
        ("10T09:02", &call("meridian-plan", "read")),
        ("10T09:06", &call("meridian-plan", "plan_exit")),
        ("10T09:09", &call("build", "edit")),
        ("10T11:00", &call("build", "edit")),
        ("10T11:05", "'prompted','session':'s'"),
        ("10T11:06", &call("build", "bash")),
    ]);
    let stats = sandbox.stats(None);
    assert_eq!((stats.planning_seconds, stats.building_seconds), (120, 240));
}

#[test]
fn memories_from_elsewhere_count_from_their_own_dates() {
    let line = |number: u8| {
        format!("{{\"id\":\"mem-{number}\",\"timestamp\":\"2026-03-{number}\",\"summary\":\"{number}\"}}\n")
    };
    let sandbox = Sandbox::new(&[(MEMORY, &[10, 11, 12].map(line).concat())]);
    sandbox.run(archive_memories("10 11"));
    sandbox.run(remember("New"));
    let days = sandbox.stats(None).days;
    assert_eq!(days.iter().map(|day| day.memories).collect::<Vec<_>>(), [1, 2, 2]);
}

#[test]
fn moving_archiving_and_undoing_open_no_task() {
    let sandbox = Sandbox::new(&[]);
    for request in
        [add("A"), add("B"), reorder("2", Side::Before, "1"), Request::ArchiveTasks(typed("1")), add("C"), UNDO]
    {
        sandbox.run(request);
    }
    assert_eq!(sandbox.stats(None).days[0].opened, 2);
}
