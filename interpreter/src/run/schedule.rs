//! Which wave runs when.
//!
//! A wave runs until it ends, reaches a barrier or [polls](super::polling) in vain, and a group until one of its waves
//! polls in vain. Each round gives every group that has started a turn, and then starts a few more. Nothing here counts
//! instructions, so a machine that is scheduled by the same rule makes its atomics in the same order.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::control::{Frame, Pause};
use super::split_barrier::Split;
use super::{Run, Wave};
use crate::Schedule;
use crate::memory::{Clock, GroupMemory, Knowledge, WaveOrder};
use crate::stop::{Result, Stop, WAVES_PER_GROUP, Witness};
use crate::value::mask;

/// The groups that [`Schedule::Reverse`] starts in falling order.
const REVERSED_GROUPS: u32 = 8;
/// How often a wave rests under [`Schedule::Contended`].
const MAX_RESTS: u32 = 16;
/// No further group starts while so many waves wait.
const MAX_WAITING_WAVES: usize = 2048;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Status {
    Ready,
    /// It waits for another wave, at this place and in a state with this hash.
    Waiting(Witness, u64),
    AtBarrier,
    Done,
}

struct Member<'m> {
    wave: Wave,
    order: WaveOrder,
    frames: Vec<Frame<'m>>,
    status: Status,
}

struct Group<'m> {
    number: u32,
    /// In the order in which they run.
    members: Vec<Member<'m>>,
    memory: GroupMemory,
}

impl Group<'_> {
    fn waiter(&self) -> Option<Witness> {
        self.members
            .iter()
            .find_map(|it| if let Status::Waiting(witness, _) = it.status { Some(witness) } else { None })
    }
}

impl<'m> Run<'_, 'm> {
    pub(super) fn take_turns(&mut self, count: u32) -> Result {
        let stride = if self.is_reversed() { REVERSED_GROUPS } else { 1 };
        let limits = self.dispatch.groups.map(|it| [it.start, it.end].map(|limit| limit.min(count.into()) as u32));
        let [start, end] = limits.unwrap_or([0, count]);
        let starts = (start..end).step_by(stride as usize);
        let mut unstarted = starts.flat_map(|first| (first..end.min(first + stride)).rev()).peekable();
        let (mut groups, mut reported) = (Vec::<Group<'m>>::new(), GroupMemory::default());
        // A state that comes again is found by comparing each with that of the last round whose number is a power of two.
        let (mut idle_rounds, mut landmark) = (0_u64, None);
        while unstarted.peek().is_some() || !groups.is_empty() {
            let has_room = groups.iter().map(|group| group.members.len()).sum::<usize>() < MAX_WAITING_WAVES;
            if has_room && unstarted.peek().is_some() {
                // One at a time would take quadratic time where all groups wait for the last.
                let starting = unstarted.by_ref().take(1 + groups.len() / 8);
                groups.extend(starting.map(|number| self.new_group(number, count > 1)));
            } else if landmark != Some(self.state_of(&groups)) {
                idle_rounds += 1;
                landmark = if idle_rounds.is_power_of_two() { Some(self.state_of(&groups)) } else { landmark };
            } else if self.course.abandon() {
                self.contenders.rests_on_timing = true;
            } else if unstarted.peek().is_some() {
                return Err(Stop::Unsupported(format!("room for more than {MAX_WAITING_WAVES} waves that wait")));
            } else if groups.iter().flat_map(|group| &group.members).any(|it| it.wave.split == Split::Signalled) {
                return Err(Stop::CannotJudge("a wait for what another wave does after it signals a barrier", 0));
            } else {
                return Err(Stop::Deadlock(groups[0].waiter().expect("a group that has not ended waits")));
            }
            for mut group in std::mem::take(&mut groups) {
                self.memory.swap_group(&mut group.memory);
                self.run_group(&mut group)?;
                self.memory.swap_group(&mut group.memory);
                match group.waiter() {
                    Some(_) => groups.push(group),
                    None if group.number == count - 1 => reported = group.memory,
                    None => self.memory.forget_group(group.memory),
                }
            }
            if groups.is_empty() {
                self.memory.forget_allocas();
            }
        }
        self.memory.swap_group(&mut reported);
        Ok(())
    }

    /// Follows an atomic that has changed memory for its one lane, which may make the wave miss a turn.
    pub(super) fn note_taking(&mut self) {
        if self.dispatch.options.schedule == Some(Schedule::Contended) {
            let (first, rests) = self.contenders.rester.get_or_insert((self.wave.number, 0));
            self.wave.poll.rest = *first == self.wave.number && *rests < MAX_RESTS;
            *rests += u32::from(self.wave.poll.rest);
        }
    }

    fn is_reversed(&self) -> bool {
        self.dispatch.options.schedule == Some(Schedule::Reverse)
    }

    fn state_of(&self, groups: &[Group<'m>]) -> u64 {
        let mut hasher = FxHasher::default();
        groups
            .iter()
            .flat_map(|group| &group.members)
            .for_each(|member| (member.status, member.wave.poll.rest).hash(&mut hasher));
        self.course.progress().hash(&mut hasher);
        hasher.finish()
    }

    fn new_group(&self, number: u32, has_other_groups: bool) -> Group<'m> {
        let items: u32 = self.dispatch.group_size(self.dispatch.group_id(number)).iter().product();
        let clock = Clock { has_other_groups, ..Clock::default() };
        let member = |(lanes, number)| Member {
            wave: Wave { number, lanes, clock, ..Wave::default() },
            order: WaveOrder::default(),
            frames: Vec::new(),
            status: Status::Ready,
        };
        let lanes = self.dispatch.options.wave_size;
        let masks: Vec<u64> = match self.dispatch.call {
            Some((_, exec)) => vec![exec],
            None => (0..items).step_by(lanes as usize).map(|first| mask((items - first).min(lanes))).collect(),
        };
        let mut members: Vec<_> = masks.into_iter().zip(number * WAVES_PER_GROUP..).map(member).collect();
        if self.is_reversed() {
            members.reverse();
        }
        Group { number, members, memory: GroupMemory::default() }
    }

    /// Runs a group until it ends, or until one of its waves waits.
    fn run_group(&mut self, group: &mut Group<'m>) -> Result {
        loop {
            self.is_barrier_empty = group.members.iter().all(|member| member.status != Status::AtBarrier);
            for member in group.members.iter_mut().filter(|it| !matches!(it.status, Status::AtBarrier | Status::Done)) {
                self.run_wave(member)?;
                self.is_barrier_empty &= member.status != Status::AtBarrier;
            }
            if group.waiter().is_some() || group.members.iter().all(|member| member.status == Status::Done) {
                return Ok(());
            }
            self.open_barrier(&mut group.members);
        }
    }

    fn run_wave(&mut self, member: &mut Member<'m>) -> Result {
        if std::mem::take(&mut member.wave.poll.rest) {
            return Ok(());
        }
        self.wave = member.wave;
        std::mem::swap(&mut self.memory.order.wave, &mut member.order);
        if let Some(observer) = &mut self.observer {
            observer.wave(self.wave.number / WAVES_PER_GROUP, self.wave.number % WAVES_PER_GROUP);
        }
        if member.frames.is_empty() {
            member.frames.push(self.enter()?);
        }
        member.status = match self.resume(&mut member.frames)? {
            Pause::Barrier => Status::AtBarrier,
            Pause::Wait { lane, state } => {
                Status::Waiting(Witness { wave: self.wave.number, site: self.site, lane }, state)
            }
            Pause::End(_) if self.wave.split != Split::Outside && self.dispatch.call.is_none() => {
                return Err(Stop::CannotJudge("a wave that ends between a barrier's signal and its wait", 0));
            }
            Pause::End(frame) => {
                self.leave(*frame);
                self.course.end_wave(self.dispatch.place_of(self.wave.number));
                Status::Done
            }
        };
        member.wave = self.wave;
        std::mem::swap(&mut self.memory.order.wave, &mut member.order);
        Ok(())
    }

    /// A wave that has ended counts as having arrived.
    fn open_barrier(&self, members: &mut [Member<'m>]) {
        let now = members.iter().map(|member| member.wave.clock.now + 1).max().unwrap_or(0);
        let released = [0, 1].map(|segment| members.iter().map(|it| it.order.unreleased[segment]).fold(now, u32::min));
        let mut passed = self.memory.order.follows_atomics.then(Knowledge::default);
        for member in members.iter_mut() {
            member.wave.clock.now = now;
            passed.iter_mut().for_each(|passed| member.order.arrive(member.wave.party(member.wave.lanes), passed));
        }
        for member in members.iter_mut().filter(|member| member.status == Status::AtBarrier) {
            member.order.passed.clone_from(&passed);
            if member.wave.split == Split::Signalled {
                member.wave.split = Split::Complete(now, released);
            } else {
                (member.wave.clock.barrier, member.wave.released) = (now, released);
                member.order.leave_barrier(member.wave.lanes);
            }
            member.status = Status::Ready;
        }
    }
}
