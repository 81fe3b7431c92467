use std::{
    net::SocketAddr,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use anyhow::{Context as _, Result};
use axum::{Json, Router, http::StatusCode, routing::get};
use clap::Args;
use counterfoil_audit::Exit;
use serde_json::json;

use super::clock;
use crate::{context::Context, desk::Desk};

#[derive(Args, Debug)]
#[group(id = "serving")]
pub struct Arguments {
    /// Where `/health` answers
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8470")]
    pub listen: SocketAddr,
    /// Seconds between ticks
    #[arg(long, value_name = "SECONDS", default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..))]
    pub every: u64,
}

/// The lock is held for one round only, so that other commands take turns with it.
fn round(cx: &mut Context) -> Result<Vec<String>> {
    Ok(clock::make_round(&mut Desk::open(cx)?, cx)?.troubles)
}

pub fn run(Arguments { listen, every }: Arguments, cx: &mut Context) -> Result<Exit> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let listener = runtime
        .block_on(tokio::net::TcpListener::bind(listen))
        .with_context(|| format!("cannot listen on {listen}"))?;
    let (url, is_healthy) =
        (format!("http://{}", listener.local_addr()?), Arc::new(AtomicBool::new(round(cx)?.is_empty())));
    cx.console.report(&json!({ "url": url }), || {
        vec![format!("Ticking every {every} s. Health: {url}/health. Ctrl-C stops it.")]
    })?;
    cx.console.flush()?;

    let last_round = is_healthy.clone();
    let health = async move || match last_round.load(Ordering::Relaxed) {
        true => (StatusCode::OK, Json(json!({ "status": "ok" }))),
        false => (StatusCode::SERVICE_UNAVAILABLE, Json(json!({ "status": "the last tick met trouble" }))),
    };
    std::thread::spawn(move || {
        runtime.block_on(axum::serve(listener, Router::new().route("/health", get(health))).into_future())
    });
    loop {
        std::thread::sleep(Duration::from_secs(every));
        let troubles = round(cx).unwrap_or_else(|error| vec![format!("{error:#}")]);
        troubles.iter().for_each(|trouble| tracing::warn!("{trouble}"));
        is_healthy.store(troubles.is_empty(), Ordering::Relaxed);
    }
}
