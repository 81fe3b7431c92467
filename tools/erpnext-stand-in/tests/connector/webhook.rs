//! The signed webhook, against a receiver on loopback.

use std::{net::TcpListener, sync::mpsc, thread};

use axum::{
    Router,
    http::{HeaderMap, StatusCode},
    routing::post,
};
use counterfoil_commands::supplier::Blocks;
use counterfoil_connectors::{
    erp::{Erp, Health},
    http,
};
use counterfoil_erpnext::Webhook;
use serde_json::{Value, json};

use crate::world::*;

/// The example in the Standard Webhooks libraries' own tests.
const SECRET: &str = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw";

fn receiver(status: StatusCode, answer: &'static str) -> (String, mpsc::Receiver<(HeaderMap, String)>) {
    let (listener, (sender, received)) = (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
    let url = format!("http://{}/hook", listener.local_addr().unwrap());
    listener.set_nonblocking(true).unwrap();
    let take = move |headers: HeaderMap, body: String| {
        sender.send((headers, body)).unwrap();
        std::future::ready((status, [("retry-after", "9")], answer))
    };
    thread::spawn(move || {
        http::runtime().unwrap().block_on(async {
            axum::serve(tokio::net::TcpListener::from_std(listener)?, Router::new().route("/hook", post(take))).await
        })
    });
    (url, received)
}

#[test]
fn the_published_example_is_reproduced() {
    let webhook = Webhook::new(String::new(), Some(SECRET.into()));
    let signature = webhook.signature("msg_p5jXN8AQM9LWM0D4loKWxJek", 1_614_265_330, r#"{"test": 2432232314}"#);
    assert_eq!(signature.unwrap(), "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=");
}

#[test]
fn every_attempt_has_the_effects_id_and_a_signature_of_its_body() {
    let (url, received) = receiver(StatusCode::OK, r#"{"record": "V-7"}"#);
    let mut webhook = Webhook::new(url, Some(SECRET.into()));
    let hold = write("hold", standing(Some(Blocks::Payments), false));
    for _ in 0..2 {
        assert_eq!((webhook.find(&hold).unwrap(), webhook.write(&hold).unwrap().as_str()), (None, "V-7"));
        let (headers, body) = received.try_recv().unwrap();
        let [id, time, signature] =
            ["id", "timestamp", "signature"].map(|name| headers[format!("webhook-{name}")].to_str().unwrap());
        assert_eq!(id, hold.key.to_string());
        assert_eq!(signature, webhook.signature(id, time.parse().unwrap(), &body).unwrap());
        let data = json!({ "supplier": KEY, "standing": { "blocks": "payments", "holds": [], "is_retired": false } });
        let expected = json!({ "type": "supplier.set_standing", "id": id, "data": data });
        assert_eq!(serde_json::from_str::<Value>(&body).unwrap(), expected);
    }
}

#[test]
fn a_busy_receiver_is_left_alone_as_it_asks() {
    let (url, _received) = receiver(StatusCode::TOO_MANY_REQUESTS, "");
    assert_eq!(Webhook::new(url, Some(SECRET.into())).write(&write("a", order())).unwrap_err().wait_seconds, 9);
}

#[test]
fn nothing_is_sent_without_a_good_secret() {
    let (url, received) = receiver(StatusCode::OK, "");
    for secret in [None, Some(""), Some("whsec_"), Some("whsec_c2hvcnQ="), Some("not base64")] {
        let mut webhook = Webhook::new(url.clone(), secret.map(str::to_owned));
        assert!(webhook.write(&write("a", order())).unwrap_err().message.contains("secret"));
        assert_eq!(webhook.check()[0].health, Health::Failed);
    }
    assert!(received.try_recv().is_err());
}
