//! One address, reached by blocking requests.

use std::time::Duration;

use counterfoil_connectors::{Failure, http};
use reqwest::{
    Client, RequestBuilder, StatusCode, Url,
    header::{CONNECTION, HeaderMap},
};
use tokio::runtime::Runtime;

const MAX_ANSWER_BYTES: usize = 64 << 20;

pub struct Endpoint {
    url: String,
    has_secret: bool,
    pub time_limit: Duration,
    /// Made at first use.
    open: Option<(Runtime, Client)>,
}

pub struct Reply {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Endpoint {
    pub fn new(url: String, has_secret: bool) -> Self {
        Self { url, has_secret, time_limit: Duration::from_secs(60), open: None }
    }

    pub fn url(&self) -> Result<Url, Failure> {
        http::checked_url(&self.url).map_err(|why| Failure::rejected(format!("the address cannot be used: {why}")))
    }

    pub fn send(&mut self, request: impl FnOnce(&Client) -> RequestBuilder) -> Result<Reply, Failure> {
        let open = match self.open.take() {
            Some(open) => open,
            None => (http::runtime()?, http::client(&self.url()?, self.has_secret, self.time_limit)?),
        };
        let (runtime, client) = self.open.insert(open);
        // Between requests nothing runs that could notice the far side closing a kept connection.
        let request = request(client).header(CONNECTION, "close");
        runtime.block_on(async {
            let mut response = request.send().await.map_err(|error| http::no_answer(&error))?;
            let mut body = vec![];
            while let Some(chunk) = response.chunk().await.map_err(|error| http::no_answer(&error))? {
                body.extend_from_slice(&chunk);
                if body.len() > MAX_ANSWER_BYTES {
                    return Err(Failure::rejected("its answer is longer than 64 MiB"));
                }
            }
            Ok(Reply { status: response.status(), headers: response.headers().clone(), body })
        })
    }
}
