//! Carries out the effects that are due.

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    path::Path,
    sync::Arc,
    time::Duration,
};

use counterfoil_commands::effects::{self, Answered, Effect, Failed, Port, Precedence, Trouble};
use counterfoil_connectors::{Answer, Connector, Failure, Job, erp::ErpPort, mail::MailFolder, sandbox::Sandbox};

use crate::{Given, Result, Writer};

/// Effects that are settled and recorded together.
const BATCH: usize = 256;
/// A retry that is due this soon is waited for, so that one hiccup does not leave a command incomplete.
const PATIENCE_MS: i64 = 1_500;

/// The connector behind each port.
pub struct Ports(pub BTreeMap<Port, Box<dyn Connector>>);

impl Ports {
    pub fn embedded(book: &Path) -> Self {
        let erp: Box<dyn Connector> = Box::new(ErpPort(Sandbox::of_book(book)));
        Self([(Port::Erp, erp), (Port::Mail, Box::new(MailFolder::of_book(book)))].into())
    }
}

type Lane = VecDeque<Arc<Effect>>;

/// What has gone wrong in one pass. A port that is down is left alone, so that an outage costs one attempt.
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
        let failed = self.pass(ports, progress)?.effects;
        if !failed.is_empty() && !self.book()?.is_simulated {
            let waiting = effects::lanes(&self.machine.state)?;
            let due =
                waiting.iter().filter(|lane| failed.contains(&lane[0].position)).filter_map(|lane| lane[0].due).min();
            let now = self.now()?;
            if let Some(wait_ms @ ..=PATIENCE_MS) = due.map(|due| due.0 - now.0) {
                self.world.clock.sleep(Duration::from_millis(wait_ms.max(0).unsigned_abs()));
                self.pass(ports, progress)?;
            }
        }
        self.sync()
    }

    fn pass(&mut self, ports: &mut Ports, progress: &dyn Fn(u64, u64)) -> Result<Setbacks> {
        let (mut setbacks, mut done) = (Setbacks::default(), 0);
        loop {
            let (mut lanes, done_before) = (VecDeque::from(effects::lanes(&self.machine.state)?), done);
            let total = done + lanes.iter().map(|lane| lane.len() as u64).sum::<u64>();
            while !lanes.is_empty() {
                let batch = lanes.drain(..lanes.len().min(BATCH)).collect();
                for mut lane in self.carry_out(batch, ports, &mut setbacks)?.into_iter().rev() {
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
            if done == done_before {
                return Ok(setbacks);
            }
        }
    }

    /// Tries the front of each lane, and returns the lanes whose fronts are now done.
    fn carry_out(&mut self, lanes: Vec<Lane>, ports: &mut Ports, setbacks: &mut Setbacks) -> Result<Vec<Lane>> {
        // Nothing leaves before the entry that asks for it is durable.
        let time = self.tick()?;
        self.sync()?;
        let (book, catalog, mut attempts) = (self.book()?, self.machine.catalog(&self.store)?, vec![]);
        for lane in lanes {
            let (effect, port) = (&*lane[0], lane[0].request.port);
            // Simulated time stands still, so there every sweep is a new chance.
            let is_due = book.is_simulated || effect.due.is_some_and(|due| due <= time);
            let is_fresh = !setbacks.ports.contains(&port) && !setbacks.effects.contains(&effect.position);
            let Some(connector) = ports.0.get_mut(&port).filter(|_| is_due && is_fresh) else { continue };
            if !effect.is_open_in(&self.machine.state)? {
                continue;
            }
            let job = Job { effect, book: &book, catalog: &catalog, blobs: &self.store, time, salt: &self.salt };
            // An earlier attempt may have got through without a word of it reaching the log.
            let outcome = connector.find(&job).transpose().unwrap_or_else(|| connector.send(&job));
            if outcome.as_ref().is_err_and(|failure| failure.trouble == Trouble::Unavailable) {
                setbacks.ports.insert(port);
            }
            attempts.push((connector.name(), outcome, lane));
        }
        let settled: BTreeMap<_, _> = ports.0.iter_mut().map(|(&port, connector)| (port, connector.settle())).collect();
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
            Ok(Answer { body, blobs }) => Given::new(case, connector, &Answered { effect, answer: body })?.with(blobs),
            Err(Failure { trouble, wait_seconds, message }) => {
                let words = self.private(&message)?;
                Given::new(case, connector, &Failed { effect, trouble, wait_seconds, message: words.address() })?
                    .with([words])
            }
        };
        self.give(given.caused_by(effect)).map(drop)
    }
}
