use std::{net::SocketAddr, path::Path, sync::Arc, time::Duration};

use anyhow::{Context as _, Result};
use axum::{Json, Router, http::StatusCode, routing::get};
use clap::Args;
use counterfoil_audit::Exit;
use counterfoil_runtime::{World, Writer};
use parking_lot::Mutex;
use serde_json::json;

use crate::context::Context;

#[derive(Args, Debug)]
#[group(id = "serving")]
pub struct Arguments {
    /// Where `/health` answers
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8470")]
    pub listen: SocketAddr,
    /// Seconds between sweeps
    #[arg(long, value_name = "SECONDS", default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..))]
    pub every: u64,
}

/// The lock is held for a sweep only, so that other commands take turns with it.
fn sweep(folder: &Path, world: World) -> counterfoil_runtime::Result<()> {
    let mut writer = Writer::open(folder, world, &|_| ())?;
    writer.sweep(&mut writer.ports(folder)?, &|_, _| ())
}

pub fn run(Arguments { listen, every }: Arguments, cx: &mut Context) -> Result<Exit> {
    let (folder, world, is_healthy) = (cx.folder.clone(), cx.world()?, Arc::new(Mutex::new(true)));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let listener = runtime
        .block_on(tokio::net::TcpListener::bind(listen))
        .with_context(|| format!("cannot listen on {listen}"))?;
    sweep(&folder, world.clone())?;
    let url = format!("http://{}", listener.local_addr()?);
    cx.console.report(&json!({ "url": url }), || {
        vec![format!("Sweeping every {every} s. Health: {url}/health. Ctrl-C stops it.")]
    })?;
    cx.console.flush()?;

    let last_sweep = is_healthy.clone();
    std::thread::spawn(move || {
        loop {
            std::thread::sleep(Duration::from_secs(every));
            *last_sweep.lock() = sweep(&folder, world.clone()).inspect_err(|error| tracing::warn!("{error}")).is_ok();
        }
    });
    let health = async move || match *is_healthy.lock() {
        true => (StatusCode::OK, Json(json!({ "status": "ok" }))),
        false => (StatusCode::SERVICE_UNAVAILABLE, Json(json!({ "status": "the last sweep failed" }))),
    };
    runtime.block_on(axum::serve(listener, Router::new().route("/health", get(health))).into_future())?;
    Ok(Exit::Done)
}
