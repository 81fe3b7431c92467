use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
};

use super::{Effect, Precedence};
use crate::{Result, State};

/// The effects that may be tried, as one queue for each external record. Only the front of a queue may be sent.
///
/// Queues with a hold in them come first. Dead letters are left out, and so is all that waits behind a dead letter
/// that was to make the record.
pub fn lanes(state: &State) -> Result<Vec<VecDeque<Arc<Effect>>>> {
    let mut lanes = BTreeMap::<_, Vec<Arc<Effect>>>::new();
    for (_, effect) in state.rows::<Effect>("")? {
        lanes.entry((effect.case.clone(), effect.request.port)).or_default().push(effect);
    }
    let in_order = |mut lane: Vec<Arc<Effect>>| {
        lane.sort_by_key(|effect| (effect.request.precedence, effect.position));
        let is_stuck = lane[0].due.is_none() && lane[0].request.precedence == Precedence::Founds;
        lane.retain(|effect| !is_stuck && effect.due.is_some());
        (!lane.is_empty()).then(|| VecDeque::from(lane))
    };
    let mut lanes: Vec<_> = lanes.into_values().filter_map(in_order).collect();
    let has_hold =
        |lane: &VecDeque<Arc<Effect>>| lane.iter().any(|one| one.request.precedence == Precedence::Restricts);
    lanes.sort_by_cached_key(|lane| (!has_hold(lane), lane[0].position));
    Ok(lanes)
}
