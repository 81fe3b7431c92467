//! A book's model replies, played back in order from its `replies.json`.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use counterfoil_connectors::Failure;
use counterfoil_ledger::Digest;
use counterfoil_models::{Completion, Hosted, Model, Request, Settings};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reply {
    /// The digest of the request that a real model answered. A scripted reply has none.
    request: Option<Digest>,
    /// `None` scripts an outage.
    completion: Option<Completion>,
}

#[derive(Clone, Default)]
pub struct Tape(pub Arc<Mutex<VecDeque<Reply>>>);

impl Tape {
    pub fn replies(&self) -> MutexGuard<'_, VecDeque<Reply>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn model(&self, settings: Settings, is_recording: bool) -> Box<dyn Model> {
        if is_recording { Box::new(Recorder(self.clone(), Hosted::new(settings))) } else { Box::new(self.clone()) }
    }
}

fn digest(request: &Request) -> Digest {
    Digest::of(request.to_json().as_bytes())
}

impl Model for Tape {
    fn complete(&mut self, request: &Request) -> Result<Completion, Failure> {
        match self.replies().pop_front() {
            Some(reply) if reply.request.is_none_or(|recorded| recorded == digest(request)) => {
                reply.completion.ok_or_else(|| Failure::unavailable("it is in a scripted outage"))
            }
            _ => {
                // Leaving a reply over fails the run, so a stale recording cannot pass for an outage.
                self.replies().push_back(Reply { request: Some(Digest::default()), completion: None });
                Err(Failure::rejected("no reply was recorded for this request"))
            }
        }
    }
}

struct Recorder(Tape, Hosted);

impl Model for Recorder {
    fn complete(&mut self, request: &Request) -> Result<Completion, Failure> {
        let completion = self.1.complete(request)?;
        self.0.replies().push_back(Reply { request: Some(digest(request)), completion: Some(completion.clone()) });
        Ok(completion)
    }
}
