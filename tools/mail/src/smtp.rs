//! Sending letters.

use std::time::Duration;

use counterfoil_commands::supplier::actions::Mailed;
use counterfoil_connectors::{
    Answer, Connector, Failure, Job,
    erp::{Check, Health},
    http,
    mail::Letter,
};
use counterfoil_ledger::Blob;
use lettre::{
    Address,
    address::Envelope,
    transport::smtp::{
        Error,
        authentication::{Credentials, DEFAULT_MECHANISMS},
        client::{AsyncSmtpConnection, TlsParameters},
        extension::ClientId,
    },
};
use tokio::runtime::Runtime;

use crate::server::{Protocol, STEP_LIMIT, Security, Server, trouble, within, words};

const SMTP: Protocol = Protocol { scheme: "smtp", port: 587, tls_port: 465 };
/// Servers scan a message before they answer, and giving up early would send it twice.
const SEND_LIMIT: Duration = Duration::from_secs(120);
const QUIT_LIMIT: Duration = Duration::from_secs(2);
/// RFC 4954's refusals, which are about our sign-in and not the letter.
const SIGN_IN_CODES: [u16; 4] = [530, 534, 535, 538];

pub struct Smtp {
    pub(crate) server: Server,
    from: Address,
    runtime: Runtime,
}

impl Smtp {
    /// `smtps://user@host:465`, or `smtp://user@host:587`, which needs STARTTLS except on loopback. Without a user,
    /// there is no sign-in.
    pub fn new(url: &str, from: &str, password: Option<String>) -> Result<Self, String> {
        let server = Server::parse(url, &SMTP, password)?;
        if !server.path.is_empty() {
            return Err("an SMTP URL has nothing after the host and port".into());
        }
        let from = from.parse().map_err(|_| "the sender is not a plain address like name@example.com")?;
        Ok(Self { server, from, runtime: http::runtime().map_err(|failure| failure.message)? })
    }

    /// Connects and signs in. Nothing is sent.
    pub fn check(&mut self) -> Vec<Check> {
        let (health, detail) = match self.session(async |_| Ok(())) {
            Ok(()) => (Health::Ok, self.server.reached()),
            Err(failure) => (Health::Failed, failure.message),
        };
        vec![Check::new("SMTP server", health, detail)]
    }

    fn session(&self, work: impl AsyncFnOnce(&mut AsyncSmtpConnection) -> Result<(), Failure>) -> Result<(), Failure> {
        self.runtime.block_on(async {
            let mut connection = within(STEP_LIMIT, self.connect()).await?;
            within(SEND_LIMIT, work(&mut connection)).await?;
            // The work is done, however the goodbye goes.
            let _ = tokio::time::timeout(QUIT_LIMIT, connection.quit()).await;
            Ok(())
        })
    }

    /// No failure here is the letter's fault, so each leaves it in the outbox.
    async fn connect(&self) -> Result<AsyncSmtpConnection, Failure> {
        let Server { host, port, security, .. } = &self.server;
        let (credentials, hello) = (self.server.credentials()?, ClientId::default());
        let tls = || TlsParameters::new(host.clone()).map_err(trouble);
        let at_once = (*security == Security::Tls).then(tls).transpose()?;
        let mut connection = AsyncSmtpConnection::connect_tokio1((host.as_str(), *port), None, &hello, at_once, None)
            .await
            .map_err(trouble)?;
        if *security == Security::StartTls {
            connection.starttls(tls()?, &hello).await.map_err(trouble)?;
        }
        if let Some((user, password)) = credentials {
            let credentials = Credentials::new(user.into(), password.into());
            connection.auth(DEFAULT_MECHANISMS, &credentials).await.map_err(|error| not_signed_in(user, &error))?;
        }
        Ok(connection)
    }
}

/// The server's words are left out, since they may repeat the password.
fn not_signed_in(user: &str, error: &Error) -> Failure {
    let reason = match error.status() {
        Some(code) => format!("the server answered {code}"),
        None if error.is_client() => "the server offers neither PLAIN nor LOGIN".into(),
        None => "the connection broke".into(),
    };
    Failure::unavailable(format!("could not sign in as {user}: {reason}"))
}

fn not_sent(error: Error) -> Failure {
    let is_about_sign_in = error.status().is_some_and(|code| SIGN_IN_CODES.contains(&code.into()));
    // lettre's own refusals are of letters that this server could never carry.
    let is_final = error.is_client() || (error.is_permanent() && !is_about_sign_in);
    if is_final { Failure::rejected(words(error)) } else { trouble(error) }
}

impl Connector for Smtp {
    fn name(&self) -> String {
        "SMTP server".to_owned()
    }

    /// SMTP cannot be asked. A letter that is sent again has the same Message-ID.
    fn find(&mut self, _: &Job) -> Result<Option<Answer>, Failure> {
        Ok(None)
    }

    fn send(&mut self, job: &Job) -> Result<Answer, Failure> {
        let letter = Letter::of(job)?.ok_or_else(|| job.unsupported())?;
        let envelope = letter.to.parse().ok().and_then(|to| Envelope::new(Some(self.from.clone()), vec![to]).ok());
        let envelope = envelope.ok_or_else(|| Failure::rejected("the supplier has no usable mail address"))?;
        let message = letter.to_message(job, Some(self.from.as_ref()))?;
        self.session(async |connection| connection.send(&envelope, &message).await.map(drop).map_err(not_sent))?;
        let message = Blob::new(message);
        Answer::new(&Mailed { message: message.address(), is_sent: true }, vec![message])
    }
}
