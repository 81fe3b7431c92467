//! A signed-in connection, and one command over it.

use std::{fmt::Debug, sync::Arc};

use async_imap::{
    Client, Session,
    error::Error,
    imap_proto::{Response, Status},
};
use counterfoil_connectors::Failure;
use rustls_platform_verifier::BuilderVerifierExt;
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::TcpStream,
};
use tokio_rustls::{
    TlsConnector,
    rustls::{ClientConfig, crypto::aws_lc_rs, pki_types::ServerName},
};

use crate::server::{Security, Server, trouble};

trait Stream: AsyncRead + AsyncWrite + Debug + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Debug + Send + Unpin> Stream for T {}

pub struct Connection(Session<Box<dyn Stream>>);

fn closed() -> Failure {
    Failure::unavailable("the server closed the connection")
}

async fn encrypted(host: &str, plain: Box<dyn Stream>) -> Result<Box<dyn Stream>, Failure> {
    let config = ClientConfig::builder_with_provider(Arc::new(aws_lc_rs::default_provider()))
        .with_safe_default_protocol_versions()
        .and_then(BuilderVerifierExt::with_platform_verifier)
        .map_err(trouble)?
        .with_no_client_auth();
    let name = ServerName::try_from(host.to_owned()).map_err(trouble)?;
    Ok(Box::new(TlsConnector::from(Arc::new(config)).connect(name, plain).await?))
}

impl Connection {
    pub async fn open(server: &Server) -> Result<Self, Failure> {
        let (user, password) = server.credentials()?.unwrap_or_default();
        let socket = TcpStream::connect((server.host.as_str(), server.port)).await?;
        // The library writes a command in pieces, and each would wait for the last one's acknowledgement.
        socket.set_nodelay(true)?;
        let mut stream: Box<dyn Stream> = Box::new(socket);
        if server.security == Security::Tls {
            stream = encrypted(&server.host, stream).await?;
        }
        let mut client = Client::new(stream);
        client.read_response().await.map_err(trouble)?.ok_or_else(closed)?;
        if server.security == Security::StartTls {
            let started = client.run_command_and_check_ok("STARTTLS", None).await;
            started.map_err(|error| trouble(format!("STARTTLS failed: {error}")))?;
            // A new client forgets whatever else came unencrypted.
            client = Client::new(encrypted(&server.host, client.into_inner()).await?);
        }
        client.login(user, password).await.map(Self).map_err(|(error, _)| {
            // The server's words are left out, since they may repeat the password.
            let reason = match error {
                Error::No(_) | Error::Bad(_) => "the server refused",
                Error::Validate(_) => "the user or password has a line break",
                _ => "the connection broke",
            };
            Failure::unavailable(format!("could not sign in as {user}: {reason}"))
        })
    }

    /// Shows `read` each line of the answer. The library's own search, fetch and store would take a refusal or a lost
    /// connection for an empty answer.
    pub async fn ask(&mut self, command: &str, mut read: impl FnMut(&Response)) -> Result<(), Failure> {
        let id = self.0.run_command(command).await.map_err(trouble)?;
        loop {
            let line = self.0.read_response().await.map_err(trouble)?.ok_or_else(closed)?;
            read(line.parsed());
            match line.parsed() {
                Response::Done { tag, status: Status::Ok, .. } if *tag == id => return Ok(()),
                Response::Done { outcome, .. } => {
                    let said = outcome.information.as_deref().unwrap_or_default();
                    return Err(trouble(format!("the server refused {command}: {said}")));
                }
                _ => {}
            }
        }
    }
}
