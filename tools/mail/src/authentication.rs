//! Reading an Authentication-Results header (RFC 8601).

/// Whether DMARC failed, or SPF failed and no DKIM signature passed.
pub fn has_failed(header: &str) -> bool {
    let bare = without_asides(header).to_lowercase();
    // The first clause should name the server, but some leave that out.
    let results: Vec<_> = bare.split(';').filter_map(result).collect();
    results.contains(&("dmarc", "fail")) || (results.contains(&("spf", "fail")) && !results.contains(&("dkim", "pass")))
}

/// The method and its result, from `method[/version] = result ...`.
fn result(clause: &str) -> Option<(&str, &str)> {
    let (method, rest) = clause.split_once('=')?;
    Some((method.split('/').next()?.trim(), rest.split_whitespace().next()?))
}

/// Comments and quoted strings repeat the sender's words, which must not pass for results.
fn without_asides(header: &str) -> String {
    let (mut bare, mut depth, mut is_quoted, mut letters) = (String::new(), 0usize, false, header.chars());
    while let Some(letter) = letters.next() {
        let is_aside = is_quoted || depth > 0;
        match letter {
            '\\' if is_aside => drop(letters.next()),
            '"' if depth == 0 => is_quoted = !is_quoted,
            '(' if !is_quoted => depth += 1,
            ')' if !is_quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        bare.push(if is_aside || is_quoted || depth > 0 { ' ' } else { letter });
    }
    bare
}
