//! Carries out the effects that are due.

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    sync::Arc,
    time::Duration,
};

use counterfoil_commands::effects::{self, Answered, Effect, Failed, Port, Precedence, Trouble};
use counterfoil_connectors::{Answer, Failure, Job};
use counterfoil_ledger::Blob;

use crate::{Given, Result, Writer, ports::Ports};

/// Effects that are settled and recorded together.
const BATCH: usize = 256;
/// A retry that is due this soon is waited for, so that a hiccup does not leave a command incomplete. Questions get
/// longer, since whoever gave the command is waiting for their answer.
const PATIENCE_MS: i64 = 1_500;
const PATIENCE_FOR_QUESTIONS_MS: i64 = 5_000;

type Lane = VecDeque<Arc<Effect>>;

/// What has gone wrong in one sweep. A port that is down is left alone, so that an outage costs one attempt.
#[derive(Default)]
struct Setbacks {
    ports: BTreeSet<Port>,
    effects: BTreeSet<u64>,
}

impl Writer {
    /// Tries each effect that is due, and those that follow from them. `progress` is told how many are done, and of
    /// how many. What is left stays in the outbox.
    pub fn sweep(&mut self, ports: &mut Ports, progress: &dyn Fn(u64, u64)) -> Result<()> {
        self.tick()?;
        // What has failed in this sweep and is not worth waiting for is left to the next.
        let mut setbacks = Setbacks::default();
        loop {
            self.pass(ports, &mut setbacks, progress)?;
            let (now, is_simulated) = (self.now()?, self.book()?.is_simulated);
            let wait_ms = |effect: &Effect| {
                let (wait_ms, only_asks) = (effect.due?.0 - now.0, effect.request.port.only_asks());
                let patience_ms = if only_asks { PATIENCE_FOR_QUESTIONS_MS } else { PATIENCE_MS };
                let is_worth_it = wait_ms <= patience_ms && (only_asks || (!is_simulated && effect.failures == 1));
                (is_worth_it && setbacks.effects.contains(&effect.position)).then_some(wait_ms.max(0))
            };
            let fronts = effects::lanes(&self.machine.state)?.into_iter().map(|lane| lane[0].clone());
            let Some((wait_ms, effect)) =
                fronts.filter_map(|effect| Some((wait_ms(&effect)?, effect))).min_by_key(|(wait_ms, _)| *wait_ms)
            else {
                return self.sync();
            };
            if !is_simulated {
                self.world.clock.sleep(Duration::from_millis(wait_ms.unsigned_abs()));
            }
            setbacks.effects.remove(&effect.position);
            setbacks.ports.remove(&effect.request.port);
        }
    }

    fn pass(&mut self, ports: &mut Ports, setbacks: &mut Setbacks, progress: &dyn Fn(u64, u64)) -> Result<()> {
        let mut done = 0;
        loop {
            let (mut lanes, size_before) = (VecDeque::from(effects::lanes(&self.machine.state)?), self.machine.size());
            let total = done + lanes.iter().map(|lane| lane.len() as u64).sum::<u64>();
            while !lanes.is_empty() {
                let batch = lanes.drain(..lanes.len().min(BATCH)).collect();
                for mut lane in self.carry_out(batch, ports, setbacks)?.into_iter().rev() {
                    lane.pop_front();
                    done += 1;
                    match lane.front().map(|next| next.request.precedence) {
                        Some(Precedence::Restricts) => lanes.push_front(lane),
                        Some(_) => lanes.push_back(lane),
                        None => {}
                    }
                }
                progress(done, total);
            }
            if self.machine.size() == size_before {
                return Ok(());
            }
        }
    }

    /// Tries the front of each lane, and returns the lanes whose fronts are now done.
    fn carry_out(&mut self, lanes: Vec<Lane>, ports: &mut Ports, setbacks: &mut Setbacks) -> Result<Vec<Lane>> {
        // Nothing leaves before the entry that asks for it is durable.
        let time = self.tick()?;
        self.sync()?;
        let (book, catalog, mut attempts) = (self.book()?, self.machine.catalog(&self.store)?, vec![]);
        let mut mails_left =
            ports.mails_per_hour.map_or(u64::MAX, |limit| limit.saturating_sub(book.mailed.in_hour_of(time)));
        for lane in lanes {
            let (effect, port) = (&*lane[0], lane[0].request.port);
            // Simulated time stands still, so there every sweep is a new chance.
            let is_due = book.is_simulated || effect.due.is_some_and(|due| due <= time);
            let is_fresh = !setbacks.ports.contains(&port) && !setbacks.effects.contains(&effect.position);
            let Some(connector) = ports.connectors.get_mut(&port).filter(|_| is_due && is_fresh) else { continue };
            if !effect.is_open_in(&self.machine.state)? || (port == Port::Mail && mails_left == 0) {
                continue;
            }
            mails_left -= u64::from(port == Port::Mail);
            let job = Job {
                effect,
                state: &self.machine.state,
                book: &book,
                catalog: &catalog,
                blobs: &self.store,
                time,
                salt: &self.salt,
            };
            // An earlier attempt may have got through without a word of it reaching the log.
            let outcome = connector.find(&job).transpose().unwrap_or_else(|| connector.send(&job));
            if outcome.as_ref().is_err_and(|failure| failure.trouble == Trouble::Unavailable) {
                setbacks.ports.insert(port);
            }
            attempts.push((connector.name(), outcome, lane));
        }
        let settled: BTreeMap<_, _> =
            ports.connectors.iter_mut().map(|(&port, connector)| (port, connector.settle())).collect();
        let mut done = vec![];
        for (connector, outcome, lane) in attempts {
            let outcome = outcome.and_then(|answer| settled[&lane[0].request.port].clone().map(|()| answer));
            let is_done = outcome.is_ok();
            self.record(&lane[0], &connector, outcome)?;
            if is_done {
                done.push(lane);
            } else {
                setbacks.effects.insert(lane[0].position);
            }
        }
        Ok(done)
    }

    fn record(&mut self, effect: &Effect, connector: &str, outcome: Result<Answer, Failure>) -> Result<()> {
        let (case, effect) = (&effect.case, effect.position);
        let given = match outcome {
            Ok(Answer { body, blobs, reads }) => {
                Given::new(case, connector, &Answered { effect, answer: body })?.with(blobs).naming(reads)
            }
            Err(Failure { trouble, wait_seconds, message, sent, latency_ms }) => {
                let words = self.private(&message)?;
                let failed = Failed {
                    effect,
                    trouble,
                    wait_seconds,
                    message: words.address(),
                    sent: sent.as_ref().map(Blob::address),
                    latency_ms,
                };
                Given::new(case, connector, &failed)?.with([words]).with(sent)
            }
        };
        self.give(given.caused_by(effect)).map(drop)
    }
}
