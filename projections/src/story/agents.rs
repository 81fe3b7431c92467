//! Words for the model-call protocol.

use counterfoil_commands::{
    Refusal,
    agents::{AgentRefused, Asked, Call, Exchange, Replied, Violation, authority::CommandRefused},
};

use super::Phrasebook;

pub(super) fn register(words: &mut Phrasebook) {
    words.detail(|Asked { agent, version, .. }, _, _| {
        Ok(format!("The {agent} agent, version {version}, was given work."))
    });
    words.action(
        |Call { agent, correction, .. }, _| {
            Ok(format!("answer{} as the {agent} agent", if correction.is_some() { " again" } else { "" }))
        },
        |task, Exchange { request, reply, input_tokens, output_tokens, latency_ms }, entry, _| {
            let (request, reply, tokens) = (request.short(), reply.short(), input_tokens.saturating_add(output_tokens));
            let cost = if tokens > 0 { format!("; {tokens} tokens, {latency_ms} ms") } else { String::new() };
            Ok(format!("The {} was asked to {task} (prompt {request}, reply {reply}{cost}).", entry.actor))
        },
    );
    words.tell_if(
        |replied: &Replied| replied.flaw.is_some(),
        |Replied { agent, flaw, .. }, _, _| {
            Ok(format!(
                "The {agent} agent's reply {}.",
                flaw.map_or("passed the checks".to_owned(), |flaw| format!("was rejected: {flaw}"))
            ))
        },
    );
    words.tell(|Violation { agent, flaw }, _, _| {
        Ok(format!("Protocol violation by the {agent} agent, on its second try: {flaw}."))
    });
    words.tell(|AgentRefused { agent, refusal }, _, t| {
        let mut quoted = String::new();
        if let Refusal::UnregisteredCommand { reply, index } = refusal {
            let reply: serde_json::Value = serde_json::from_slice(t.book.log.blob(reply)?.bytes()).unwrap_or_default();
            quoted = format!(" ({:.60})", reply["commands"][index].to_string());
        }
        Ok(format!("The {agent} agent was refused: {refusal}{quoted}."))
    });
    words.tell(|CommandRefused { refusal }, _, _| Ok(format!("Refused: {refusal}.")));
}
