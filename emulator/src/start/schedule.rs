//! Which wave runs when.
//!
//! A wave runs until it ends, waits at a barrier or polls in vain, and a group until one of its waves polls in vain. Each
//! round gives every group that has started a turn, and then starts a few more. No count of instructions decides a turn,
//! so two builds of one program make their atomics in the same order.

use std::ops::Range;

use super::barrier;
use crate::machine::{Machine, Shared};
use crate::ordering::WAVES_PER_GROUP;
use crate::rules::{Landmark, repeats_itself};
use crate::stop::Stop;
use crate::wave::{Status, Wave};
use crate::{End, Rule, Schedule};

/// The instructions after which a wave is first suspected of a loop that nothing can end. Each doubling renews that.
const FIRST_SUSPICION: u64 = 1 << 16;
/// The groups that [`Schedule::Reverse`] starts in falling order.
const REVERSED_GROUPS: u64 = 8;
/// How often a wave rests under [`Schedule::Contended`].
const MAX_RESTS: u32 = 16;
/// No further group starts while so many waves wait.
const MAX_WAITING_WAVES: usize = 2048;

pub(crate) struct Group {
    /// Its number in the launch, x fastest, and its id.
    pub(crate) number: u64,
    pub(crate) id: [u32; 3],
    /// Never empty. Those after the first `count` are spare.
    pub(crate) waves: Vec<Wave>,
    pub(crate) count: usize,
    pub(crate) shared: Shared,
}

impl Default for Group {
    fn default() -> Self {
        Self { number: 0, id: [0; 3], waves: vec![Wave::default()], count: 1, shared: Shared::default() }
    }
}

/// The groups of a run, and the room for them that is kept from run to run.
#[derive(Default)]
pub(crate) struct Groups {
    waiting: Vec<Group>,
    spare: Vec<Group>,
    /// The group of the highest number that has ended, or the one in which the run stopped.
    pub(crate) last: Group,
}

impl Groups {
    /// Runs the group that has been set up in `last`.
    pub(super) fn run_last(&mut self, machine: &mut Machine<'_>) -> Result<(), Box<End>> {
        let mut landmark = Landmark::default();
        loop {
            self.last.take_turn(machine)?;
            if !self.last.waits() {
                return Ok(());
            }
            check_progress(&mut landmark, machine, std::slice::from_ref(&self.last))?;
        }
    }

    /// Runs some groups, each of which `start` sets up once it has its number.
    pub(super) fn run(
        &mut self,
        machine: &mut Machine<'_>,
        numbers: Range<u64>,
        start: impl Fn(&mut Group),
    ) -> Result<(), Box<End>> {
        let stride = if machine.schedule == Schedule::Reverse { REVERSED_GROUPS } else { 1 };
        let (end, firsts) = (numbers.end, numbers.step_by(stride as usize));
        let mut unstarted = firsts.flat_map(|first| (first..end.min(first.saturating_add(stride))).rev()).peekable();
        let mut landmark = Landmark::default();
        self.waiting.clear();
        self.last.number = 0;
        while unstarted.peek().is_some() || !self.waiting.is_empty() {
            let has_room = self.waiting.iter().map(|group| group.count).sum::<usize>() < MAX_WAITING_WAVES;
            if has_room && unstarted.peek().is_some() {
                // One at a time would take quadratic time where all groups wait for the last.
                for number in unstarted.by_ref().take(1 + self.waiting.len() / 8) {
                    start(self.waiting.push_mut(Group { number, ..self.spare.pop().unwrap_or_default() }));
                }
            } else if let Err(end) = check_progress(&mut landmark, machine, &self.waiting) {
                let no_room = || End::Unsupported(format!("room for more than {MAX_WAITING_WAVES} waves that wait"));
                return Err(if unstarted.peek().is_some() { no_room().into() } else { end });
            }
            let mut index = 0;
            while let Some(group) = self.waiting.get_mut(index) {
                let result = group.take_turn(machine);
                if result.is_ok() && group.waits() {
                    index += 1;
                    continue;
                }
                let mut group = self.waiting.remove(index);
                if result.is_err() || group.number >= self.last.number {
                    std::mem::swap(&mut group, &mut self.last);
                }
                self.spare.push(group);
                result?;
            }
        }
        // The room for waves that waited is large, and seldom needed again.
        self.spare.truncate(REVERSED_GROUPS as usize);
        Ok(())
    }
}

#[cold]
fn check_progress(landmark: &mut Landmark, machine: &mut Machine<'_>, groups: &[Group]) -> Result<(), Box<End>> {
    let waves: Vec<_> =
        groups.iter().flat_map(Group::members).map(|wave| (wave.status, wave.polls.rest, wave.state())).collect();
    let lds: Vec<_> = groups.iter().map(|group| group.shared.lds.touched()).collect();
    let reversals = machine.tracker.as_ref().map(|tracker| tracker.passing_reversals);
    if !landmark.is_reached((waves, lds, reversals), machine.memory) {
        return Ok(());
    }
    let wave = groups[0].members().iter().find(|wave| wave.status == Status::Waiting).expect("the group waits");
    let detail =
        format!("registers and memory are the same again after {} instructions", wave.executed - wave.turn_start);
    machine.group = groups[0].id;
    Err(machine.end(wave, Stop::Fault { rule: Rule::EndlessLoop, detail, lane: None }).into())
}

impl Machine<'_> {
    /// Follows an atomic that has changed memory for its one lane, and tells whether the wave now misses a turn.
    pub(crate) fn rests(&mut self, wave: &mut Wave) -> bool {
        if self.schedule == Schedule::Contended {
            let own = (self.group_number, wave.number);
            let (first, rests) = self.rester.get_or_insert((own, 0));
            wave.polls.rest = *first == own && *rests < MAX_RESTS;
            *rests += u32::from(wave.polls.rest);
        }
        wave.polls.rest
    }
}

impl Group {
    fn members(&self) -> &[Wave] {
        &self.waves[..self.count]
    }

    fn waits(&self) -> bool {
        self.members().iter().any(|wave| wave.status == Status::Waiting)
    }

    fn take_turn(&mut self, machine: &mut Machine<'_>) -> Result<(), Box<End>> {
        (machine.group, machine.group_number) = (self.id, self.number as u32 % (u32::MAX / WAVES_PER_GROUP));
        std::mem::swap(&mut machine.shared, &mut self.shared);
        let result = self.run_waves(machine);
        std::mem::swap(&mut machine.shared, &mut self.shared);
        result
    }

    fn run_waves(&mut self, machine: &mut Machine<'_>) -> Result<(), Box<End>> {
        let waves = &mut self.waves[..self.count];
        loop {
            for turn in 0..waves.len() {
                let index = if machine.schedule == Schedule::Reverse { waves.len() - 1 - turn } else { turn };
                let mut goes_on = matches!(waves[index].status, Status::Ready | Status::Waiting);
                while goes_on {
                    run_wave(machine, &mut waves[index])?;
                    goes_on = waves[index].status == Status::AtBarrier && barrier::arrive(machine, waves, index);
                }
            }
            if !barrier::open(machine, waves) {
                return Ok(());
            }
        }
    }
}

fn run_wave(machine: &mut Machine<'_>, wave: &mut Wave) -> Result<(), Box<End>> {
    if std::mem::take(&mut wave.polls.rest) {
        return Ok(());
    }
    (wave.status, wave.turn_start) = (Status::Ready, wave.executed);
    machine.memory.set_accessor(machine.notes_sharing.then_some(machine.group_number * WAVES_PER_GROUP + wave.number));
    let mut slice = if std::mem::take(&mut wave.polls.is_in_closed_loop) { 0 } else { FIRST_SUSPICION };
    loop {
        machine.run(wave, slice)?;
        if wave.status == Status::Ready && repeats_itself(machine, wave)? {
            (wave.status, wave.polls.is_in_closed_loop) = (Status::Waiting, true);
        }
        if wave.status != Status::Ready {
            return Ok(());
        }
        slice = slice.saturating_mul(2).max(FIRST_SUSPICION);
    }
}
