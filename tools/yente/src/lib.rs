//! Screening by a yente server, OpenSanctions' matcher.

mod catalog;
mod matching;

use std::time::Duration;

use counterfoil_commands::{
    private,
    supplier::{
        Profile,
        screening::{Hit, Screen},
    },
};
use counterfoil_connectors::{
    Answer, Connector, Failure, Job,
    erp::{Check, Health},
    http,
};
use reqwest::{Client, RequestBuilder, Url, header};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use tokio::runtime::Runtime;

use self::{
    catalog::Catalog,
    matching::{Found, Matches, Query},
};

const TIME_LIMIT: Duration = Duration::from_secs(60);
const MAX_ANSWER_BYTES: usize = 20_000_000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Settings {
    pub url: String,
    /// A dataset or collection in the server's catalog.
    pub dataset: String,
}

pub struct Yente {
    url: Url,
    dataset: String,
    token: Option<String>,
    client: Client,
    runtime: Runtime,
}

impl Yente {
    /// `token` is sent as a bearer token, for a gateway in front of yente. yente itself asks for none.
    pub fn new(Settings { url, dataset }: Settings, token: Option<String>) -> Result<Self, String> {
        let (url, token) = (http::checked_url(&url)?, token.filter(|token| !token.is_empty()));
        if dataset.is_empty() || !dataset.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte)) {
            return Err("a dataset's name has only letters, digits, _ and -".into());
        }
        if token.as_ref().is_some_and(|token| !token.bytes().all(|byte| byte.is_ascii_graphic())) {
            return Err("the token has a space or a character that is not ASCII".into());
        }
        let client = http::client(&url, token.is_some(), TIME_LIMIT).map_err(|failure| failure.message)?;
        Ok(Self { url, dataset, token, client, runtime: http::runtime().map_err(|failure| failure.message)? })
    }

    /// Finds the dataset's index, and screens a made-up name.
    pub fn check(&mut self) -> Vec<Check> {
        let failed = |what, failure: Failure| Check::new(what, Health::Failed, failure.message);
        let index = match self.index() {
            Ok(index) => index,
            Err(failure) => return vec![failed("yente dataset", failure)],
        };
        let indexed = format!("{} is indexed at version {}", self.dataset, index.version);
        let dataset = if index.is_current {
            Check::new("yente dataset", Health::Ok, indexed)
        } else {
            Check::new("yente dataset", Health::Warning, format!("{indexed}, but a newer one is out; reindex it"))
        };
        let matching = match self.screen(&Query::new("Counterfoil Connection Check", None, None)) {
            Ok(_) => Check::new("yente matching", Health::Ok, "it screened a made-up name"),
            Err(failure) => failed("yente matching", failure),
        };
        vec![dataset, matching]
    }

    /// The version of the dataset that is indexed now.
    pub fn version(&mut self) -> Result<String, Failure> {
        Ok(self.index()?.version)
    }

    fn index(&self) -> Result<catalog::Index, Failure> {
        self.ask::<Catalog>(self.client.get(self.address("catalog")))?.index(&self.dataset)
    }

    fn screen(&self, query: &Query) -> Result<Vec<Found>, Failure> {
        let address = self.address(&format!("match/{}?{}", self.dataset, matching::parameters()));
        self.ask::<Matches>(self.client.post(address).json(&query.body()))?.answering(query)
    }

    fn address(&self, rest: &str) -> String {
        format!("{}/{rest}", self.url.as_str().trim_end_matches('/'))
    }

    fn ask<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<T, Failure> {
        let request = self.token.iter().fold(request, RequestBuilder::bearer_auth);
        self.runtime.block_on(async {
            let sent = request.header(header::ACCEPT, "application/json").send().await;
            let (mut response, mut body) = (sent.map_err(|error| http::no_answer(&error))?, vec![]);
            while let Some(chunk) = response.chunk().await.map_err(|error| http::no_answer(&error))? {
                if body.len() + chunk.len() > MAX_ANSWER_BYTES {
                    return Err(not_understood(format!("it is over {} MB", MAX_ANSWER_BYTES / 1_000_000)));
                }
                body.extend(chunk);
            }
            if !response.status().is_success() {
                let words = self.without_token(&String::from_utf8_lossy(&body));
                return Err(http::failure(response.status(), response.headers(), &words));
            }
            serde_json::from_slice(&body).map_err(|error| not_understood(self.without_token(&error.to_string())))
        })
    }

    /// A gateway may repeat the token that it refuses.
    fn without_token(&self, words: &str) -> String {
        self.token.as_ref().map_or_else(|| words.to_owned(), |token| words.replace(token, "[token]"))
    }
}

fn not_understood(reason: impl AsRef<str>) -> Failure {
    Failure::unavailable(format!("its answer was not understood: {:.300}", reason.as_ref()))
}

impl Connector for Yente {
    fn name(&self) -> String {
        "yente screener".to_owned()
    }

    fn find(&mut self, _: &Job) -> Result<Option<Answer>, Failure> {
        Ok(None)
    }

    fn send(&mut self, job: &Job) -> Result<Answer, Failure> {
        let Screen { profile, .. } = job.action()?.ok_or_else(|| job.unsupported())?;
        let Profile { name, country, tax_id, .. } = private::load(job.blobs, profile)?;
        // Asked every time, since a dataset that has lost its index answers as if nobody were listed.
        let list = format!("{} version {}", self.dataset, self.index()?.version);
        let (mut hits, mut blobs) = (vec![], vec![]);
        for found in self.screen(&Query::new(&name, country.as_deref(), tax_id.as_deref()))? {
            let (entry, reason) = (job.private(&found.entity)?, job.private(&found.reason(&list))?);
            hits.push(Hit {
                entry: entry.address(),
                reason: reason.address(),
                score: found.points(),
                is_match: found.is_match(),
            });
            blobs.extend([entry, reason]);
        }
        Answer::new(&hits, blobs)
    }
}
