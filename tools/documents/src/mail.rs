//! A message, and a part for each of its attachments.

use counterfoil_readers::{Error, Result, text};
use mail_parser::{MessageParser, MessagePart, MimeHeaders, PartType};

use crate::{
    Method, Part, html,
    kind::{self, Kind},
};

const MAX_DEPTH: usize = 5;
const MAX_ATTACHMENTS: usize = 100;
/// A picture in the body that is smaller than this is a logo.
const LOGO_BYTES: usize = 30_000;

fn is_decoration(attachment: &MessagePart) -> bool {
    let is_attached = attachment.content_disposition().is_some_and(|disposition| disposition.is_attachment());
    let is_inline = !is_attached && (attachment.content_id().is_some() || attachment.content_disposition().is_some());
    let subtype = attachment.content_type().and_then(|kind| kind.subtype()).unwrap_or_default();
    let bytes = attachment.contents();
    let is_picture = matches!(Kind::of(bytes), Ok(Kind::Image)) || bytes.starts_with(b"GIF8");
    let is_signature = subtype.ends_with("pkcs7-signature") || subtype == "pgp-signature";
    bytes.len() < LOGO_BYTES && ((is_inline && is_picture) || is_signature)
}

fn body(part: &MessagePart) -> Option<Part> {
    match &part.body {
        PartType::Text(text) => Some(Part { text: text.to_string(), ..Part::empty(Method::Mail) }),
        PartType::Html(html) => Some(html::read(html)),
        _ => None,
    }
}

pub fn read(bytes: &[u8], depth: usize) -> Result<Vec<Part>> {
    if depth > MAX_DEPTH {
        return Err(Error::new(format!("it is forwarded more than {MAX_DEPTH} times over")));
    }
    let message = MessageParser::default().parse(bytes).ok_or_else(|| kind::broken("message", "it has no headers"))?;
    let mut letter = Part::empty(Method::Mail);
    let sender = message.from().and_then(|from| from.first()).map(|from| match (from.name(), from.address()) {
        (Some(name), Some(address)) => format!("{name} <{address}>"),
        (name, address) => name.or(address).unwrap_or_default().into(),
    });
    let [sender, subject] = [sender.as_deref(), message.subject()].map(|header| text::tidy(header.unwrap_or_default()));
    letter.text = format!("From: {sender}\nSubject: {subject}\n");
    // Mail programs show the HTML alternative. Without one, the library lists the plain body here too.
    for shown in message.html_bodies().filter_map(body) {
        letter.text.push_str(&format!("\n{}\n", shown.text.trim_end()));
        letter.hide(&shown.hidden_text);
        letter.unread = letter.unread.or(shown.unread);
    }
    let others = message.text_body.iter().filter(|id| !message.html_body.contains(id));
    for other in others.filter_map(|&id| body(message.part(id)?)) {
        letter.hide(&other.text);
        letter.hide(&other.hidden_text);
    }
    if message.parts.iter().any(|part| part.is_encoding_problem) {
        letter.unread = Some("some of the message is damaged or cut off".into());
    }

    let mut parts = vec![letter];
    for (index, attachment) in message.attachments().filter(|attachment| !is_decoration(attachment)).enumerate() {
        if parts.len() > MAX_ATTACHMENTS {
            parts[0].unread = Some(format!("only its first {MAX_ATTACHMENTS} attachments are read"));
            break;
        }
        let contents = attachment.contents();
        let found = if attachment.is_message() { read(contents, depth + 1) } else { kind::read(contents, depth + 1) };
        let mut found =
            found.unwrap_or_else(|error| vec![Part { unread: Some(error.message), ..Part::empty(Method::Mail) }]);
        // The name is the sender's choice, so it must not pass for a path.
        let name = attachment.attachment_name().and_then(|name| name.rsplit(['/', '\\']).next()).map(text::tidy);
        found[0].name =
            name.filter(|name| name.contains(char::is_alphanumeric)).unwrap_or(format!("attachment {}", index + 1));
        found[0].bytes = contents.to_vec();
        parts.extend(found);
    }
    Ok(parts)
}
