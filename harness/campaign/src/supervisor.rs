//! Runs a campaign: gives tasks to workers, outlives them, and shares the time between search and triage.
//!
//! When a worker dies or hangs, each case of its task is retried alone. One that brings a worker down again is a
//! finding.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::path::Path;
use std::process::Command;
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use crate::failures::{Example, Triaged};
use crate::findings::Finding;
use crate::known::{self, KnownFinding};
use crate::ledger::Ledger;
use crate::ownership::UNMADE;
use crate::plan::{Plan, Shard};
use crate::queue::{self, Waiting};
use crate::results::{Results, gist};
use crate::summary::Summary;
use crate::worker_process::{Description, Event, Process, Reply, Task};
use wavediff_cases::FollowUp;
use wavediff_check::{Change, Verdict};

/// The longest between two looks at the clock.
const TICK: Duration = Duration::from_millis(100);
/// The fewest cases in a task, so that talking to a worker costs next to nothing.
const TASK_CASES: u64 = 32;
/// The tasks after which a worker is replaced. That frees what only grows in a process, such as interned types.
const WORKER_LIFE: u32 = 500;
/// The least time that a campaign may run over, to finish its tasks and triage. A long one gets a tenth of its time.
const GRACE: Duration = Duration::from_secs(10);
/// The least time that a worker gets to start.
const START_LIMIT: Duration = Duration::from_secs(60);

/// One run of a campaign, which starts it or resumes it. Only `plan` and `shard` must stay the same from run to run.
pub struct Campaign<'a> {
    /// The cases.
    pub plan: &'a Plan,
    /// The part of them to check.
    pub shard: Shard,
    /// The folder.
    pub out: &'a Path,
    /// Check the cases whose numbers are below this, over all shards and runs.
    pub cases: Option<u64>,
    /// Start no more cases after this long.
    pub time: Option<Duration>,
    /// Start no more cases once there is a finding that is not known.
    pub stops_at_first: bool,
    /// The worker processes.
    pub jobs: usize,
    /// The most of their time, in percent, that goes to triage while there are cases to check. With 0 there is none.
    /// Comparing failing cases with the known findings takes what it needs, until their signature has new findings.
    pub triage_share: u8,
    /// How long one case may take before it counts as a hang.
    pub timeout: Duration,
    /// The file of known findings.
    pub known: Option<&'a Path>,
    /// Gives the command that starts a process which calls [`serve`](super::serve) with the same plan.
    pub worker: &'a dyn Fn() -> Command,
}

/// Follows a campaign, and can end it early. `()` does neither.
pub trait CampaignObserver {
    /// Called several times a second.
    fn progress(&self, _progress: &Progress<'_>) {}

    /// Whether to save and stop now.
    fn is_cancelled(&self) -> bool {
        false
    }
}

impl CampaignObserver for () {}

/// How far a shard has come, over all of its runs.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// The cases that are checked, by verdict.
    pub verdicts: &'a BTreeMap<Verdict, u64>,
    /// The cases that it is to check, if there is a limit.
    pub target: Option<u64>,
    /// The findings, new and known.
    pub findings: &'a [Finding],
}

impl Campaign<'_> {
    /// Runs to a limit or until it is cancelled, and writes the summary and the reports.
    ///
    /// # Errors
    /// If the folder is in use, holds another campaign or cannot be written, or if workers cannot run. What was saved
    /// until then stays, and the campaign can be resumed.
    pub fn run(&self, observer: &dyn CampaignObserver) -> Result<Summary> {
        let known = self.known.map(known::read).transpose()?.unwrap_or_default();
        let ledger = Ledger::open(self.out, self.plan.identity(), self.shard, &known)?;
        let (sender, events) = mpsc::channel();
        let mut run = Run {
            campaign: self,
            end: self.cases.map_or(u64::MAX, |cases| ledger.position(cases)),
            urgent: (0..known.len()).map(|index| Task::Replay { index }).collect(),
            known,
            ledger,
            sender,
            workers: BTreeMap::new(),
            next_id: 0,
            cursor: 0,
            start: Instant::now(),
        };
        let mut last = run.start;
        while !observer.is_cancelled() && !run.is_over() {
            run.staff()?;
            if run.is_replaying() {
                run.start = Instant::now();
            }
            let event = events.recv_timeout(TICK);
            // The wait belongs to the tasks that were under way, of which the event may end one.
            run.book(std::mem::replace(&mut last, Instant::now()).elapsed());
            if let Ok(event) = event {
                run.handle(event)?;
            }
            run.bury_the_silent()?;
            run.ledger.save_if_due()?;
            let (verdicts, findings) = (&run.ledger.state.results.verdicts, &*run.ledger.findings);
            observer.progress(&Progress { verdicts, findings, target: self.cases.map(|_| run.end) });
        }
        run.ledger.own_mut().stuck_at = run.stuck_at().filter(|_| !observer.is_cancelled());
        run.workers.clear();
        // Without a limit, cancelling is how a campaign ends.
        run.ledger.own_mut().finished = !observer.is_cancelled() || self.cases.is_none() && self.time.is_none();
        run.ledger.close()
    }
}

struct Run<'a> {
    campaign: &'a Campaign<'a>,
    ledger: Ledger,
    known: Vec<KnownFinding>,
    sender: Sender<Event>,
    workers: BTreeMap<u64, WorkerSlot>,
    next_id: u64,
    /// Replays and retries.
    urgent: VecDeque<Task>,
    /// The positions below this have been handed out.
    cursor: u64,
    /// The positions to check are below this.
    end: u64,
    /// When the time limit began, which is after the replays.
    start: Instant,
}

struct WorkerSlot {
    process: Process,
    is_ready: bool,
    task: Option<Task>,
    /// The case that it retries.
    description: Option<Description>,
    /// How long it has kept the campaign waiting.
    silence: Duration,
    tasks_done: u32,
}

impl Run<'_> {
    fn tasks(&self) -> impl Iterator<Item = &Task> {
        self.workers.values().filter_map(|worker| worker.task.as_ref()).chain(&self.urgent)
    }

    /// The known findings whose case fails as it did.
    fn live(&self) -> Vec<usize> {
        (0..self.known.len()).filter(|&index| self.ledger.state.known[index].is_live()).collect()
    }

    fn is_replaying(&self) -> bool {
        self.tasks().any(|task| matches!(task, Task::Replay { .. }))
    }

    fn is_over(&self) -> bool {
        let is_late =
            self.campaign.time.is_some_and(|time| self.start.elapsed() >= time.saturating_add(GRACE.max(time / 10)));
        is_late || self.tasks().next().is_none() && self.next_cases().is_none() && self.next_triage().is_none()
    }

    /// The first case that is being retried, or that a worker has been silent over for much of the grace.
    fn stuck_at(&self) -> Option<u64> {
        let silent = self.workers.values().filter(|worker| worker.is_ready && worker.silence >= GRACE / 2);
        let retries = self.tasks().filter(|task| matches!(task, Task::Retry { .. }));
        let tasks = silent.filter_map(|worker| worker.task.as_ref()).chain(retries);
        tasks.filter_map(Task::first_position).min().map(|position| self.ledger.number(position))
    }

    fn next_cases(&self) -> Option<Range<u64>> {
        let Campaign { time, stops_at_first, plan, .. } = self.campaign;
        if time.is_some_and(|time| self.start.elapsed() >= time)
            || *stops_at_first && self.ledger.has_new_finding(self.campaign.triage_share > 0)
        {
            return None;
        }
        let (gap, size) = (self.ledger.own().done.gap(self.cursor), TASK_CASES.next_multiple_of(plan.block()));
        let positions = gap.start..gap.end.min(self.end).min((gap.start / size + 1) * size);
        (!positions.is_empty()).then_some(positions)
    }

    /// An example that a lower case may yet replace waits.
    fn next_triage(&self) -> Option<Waiting> {
        let pending = self.tasks().filter_map(Task::first_position).chain(self.next_cases().map(|it| it.start)).min();
        let settled = pending.map_or(u64::MAX, |position| self.ledger.number(position));
        let is_free = |case: u64| !self.tasks().any(|task| task.triaged_case() == Some(case));
        let waiting =
            (self.campaign.triage_share > 0).then(|| queue::waiting(&self.ledger.state, &self.ledger.findings))?;
        waiting.into_iter().filter(|it| FollowUp::origin(it.case) < settled && is_free(it.case)).min()
    }

    fn next_task(&mut self) -> Option<Task> {
        // What is avoided depends on the replays.
        if !self.urgent.is_empty() || self.is_replaying() {
            return self.urgent.pop_front();
        }
        let (own, cases) = (self.ledger.own(), self.next_cases());
        let share = f64::from(self.campaign.triage_share) / 100.0;
        let has_time = own.triage_seconds <= share * (own.triage_seconds + own.search_seconds) || cases.is_none();
        let may_triage = has_time || !self.known.is_empty();
        let triage = may_triage.then(|| self.next_triage()).flatten().filter(|it| has_time || !it.can_wait);
        if let Some(Waiting { case, is_reduced, .. }) = triage {
            return Some(match is_reduced {
                true => Task::Explain { case, reduced: self.ledger.reduced(case).unwrap_or_default() },
                false => Task::Triage { case, live: self.live() },
            });
        }
        let positions = cases?;
        self.cursor = positions.end;
        // A baseline already keeps old bugs out of the findings, and a patch may mend one.
        let avoided = if self.campaign.plan.baseline.is_none() { self.live() } else { Vec::new() };
        Some(Task::Check { shard: self.campaign.shard, positions, avoided })
    }

    /// Gives each idle worker a task, and starts workers while there are jobs and tasks to spare.
    fn staff(&mut self) -> Result<()> {
        loop {
            let idle = self.workers.iter().find(|(_, worker)| worker.task.is_none()).map(|(&id, _)| id);
            if idle.is_none() && self.workers.len() >= self.campaign.jobs {
                return Ok(());
            }
            let Some(task) = self.next_task() else { return Ok(()) };
            let id = idle.map_or_else(|| self.hire(), Ok)?;
            let worker = self.workers.get_mut(&id).expect("it was just found or hired");
            worker.process.send(&task);
            (worker.task, worker.description, worker.silence) = (Some(task), None, Duration::ZERO);
        }
    }

    fn hire(&mut self) -> Result<u64> {
        self.next_id += 1;
        let mut process = Process::start(&mut (self.campaign.worker)(), self.next_id, self.sender.clone())?;
        process.send(&Task::Learn(self.known.clone()));
        let (is_ready, task, description, silence, tasks_done) = Default::default();
        self.workers.insert(self.next_id, WorkerSlot { process, is_ready, task, description, silence, tasks_done });
        Ok(self.next_id)
    }

    fn handle(&mut self, (id, reply): Event) -> Result<()> {
        let Some(worker) = self.workers.get_mut(&id) else { return Ok(()) };
        worker.silence = Duration::ZERO;
        match reply {
            None => return self.bury(id, None),
            Some(Reply::Alive) => {}
            Some(Reply::Described(description)) => worker.description = Some(description),
            Some(Reply::Fatal(message)) => bail!(message),
            Some(Reply::Ready(identity)) => match identity.difference(&self.ledger.state.campaign) {
                Some(difference) => {
                    bail!("a program or input has changed under the campaign: a worker has {difference}")
                }
                None => worker.is_ready = true,
            },
            Some(reply) => {
                let task = worker.task.take();
                worker.tasks_done += 1;
                if worker.tasks_done == WORKER_LIFE {
                    self.workers.remove(&id);
                }
                return self.finish(task, reply);
            }
        }
        Ok(())
    }

    fn finish(&mut self, task: Option<Task>, reply: Reply) -> Result<()> {
        match (task, reply) {
            (Some(Task::Check { positions, .. }), Reply::Checked { results, texts }) => {
                self.ledger.add(positions, results, &texts)
            }
            (Some(Task::Retry { position, .. }), Reply::Checked { results, texts }) => {
                self.ledger.add(position..position + 1, results, &texts)
            }
            (Some(Task::Triage { .. }), Reply::Triaged { example, known, files }) => {
                self.ledger.add_triage(*example, known, &files)
            }
            (Some(Task::Explain { case, .. }), Reply::Explained(files)) => self.ledger.add_report(case, &files),
            (Some(Task::Replay { index }), Reply::Replayed(entry)) => {
                self.ledger.state.known[index] = entry;
                Ok(())
            }
            (task, _) => bail!("a worker's reply does not suit its task, {task:?}"),
        }
    }

    /// Adds some time to the clock, and to the task of each worker.
    fn book(&mut self, time: Duration) {
        // A longer step means that this process or the machine was suspended, for which no case is to blame.
        let (time, own) = (time.min(10 * TICK), self.ledger.own_mut());
        own.seconds += time.as_secs_f64();
        for worker in self.workers.values_mut() {
            match worker.task.as_ref().map(Task::triaged_case) {
                Some(Some(_)) => own.triage_seconds += time.as_secs_f64(),
                Some(None) => own.search_seconds += time.as_secs_f64(),
                None => continue,
            }
            worker.silence += time;
        }
    }

    /// Ends the workers that have been silent for too long.
    fn bury_the_silent(&mut self) -> Result<()> {
        let mut hung = Vec::new();
        for (&id, worker) in &self.workers {
            let Some(task) = &worker.task else { continue };
            let is_triage = task.triaged_case().is_some();
            // An llc has a time limit of its own, which must come first. A step of a triage is many checks.
            let patience = match self.campaign.plan {
                _ if is_triage => 10,
                Plan { subject, baseline: None, .. } if subject.time_limit().is_none() => 1,
                _ => 3,
            };
            let limit = self.campaign.timeout.saturating_mul(patience);
            let limit = if worker.is_ready { limit } else { limit.max(START_LIMIT) };
            hung.extend((worker.silence > limit).then_some((id, limit)));
        }
        hung.into_iter().try_for_each(|(id, limit)| self.bury(id, Some(limit)))
    }

    /// Deals with the task of a worker that has died, or has hung for some time.
    fn bury(&mut self, id: u64, hung: Option<Duration>) -> Result<()> {
        let Some(WorkerSlot { process, is_ready, task, description, .. }) = self.workers.remove(&id) else {
            return Ok(());
        };
        let last_words = process.autopsy();
        let reason = match hung {
            Some(limit) => format!("the worker hung, and was stopped after {limit:?}"),
            None => format!("the worker died: {last_words}"),
        };
        match task {
            _ if !is_ready => bail!("cannot start a worker process: {reason}"),
            None | Some(Task::Learn(_)) => {}
            Some(Task::Check { shard, positions, .. }) => {
                self.ledger.own_mut().lost_workers += 1;
                self.urgent.extend(positions.map(|position| Task::Retry { shard, position }));
            }
            Some(Task::Retry { position, .. }) => self.add_death(position, reason, description)?,
            Some(Task::Triage { case, .. }) => self.ledger.add_lost_triage(case, format!("During triage {reason}."))?,
            Some(Task::Explain { case, .. }) => self.ledger.add_report(case, &[])?,
            Some(Task::Replay { index }) => {
                let entry = &mut self.ledger.state.known[index];
                (entry.verdict, entry.reason) = (Verdict::Crash, Some(reason));
            }
        }
        Ok(())
    }

    fn add_death(&mut self, position: u64, reason: String, description: Option<Description>) -> Result<()> {
        let case = self.ledger.number(position);
        let unmade = || Description { text: format!("{UNMADE}{case}.\n"), build: String::new() };
        let Description { text, build } = description.unwrap_or_else(unmade);
        let (cause, mut results) = (gist(&reason), Results::default());
        let trouble = Some("Not reduced: the case would bring the reducer down too.".to_owned());
        let triaged = Some(Triaged { cause: cause.clone(), trouble, ..Triaged::default() });
        results.changes.extend(self.campaign.plan.baseline.as_ref().map(|_| (Change::Unjudged, 1)));
        results.add_failing(cause, Example { case, verdict: Verdict::Crash, reason, build, triaged }, 1);
        self.ledger.add(position..position + 1, results, &BTreeMap::from([(case, text)]))
    }
}
