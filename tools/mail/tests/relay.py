"""The SMTP server that .ci/mail-servers starts. It puts mail for NAME@anything into the IMAP user NAME's mailbox."""

import asyncio
import imaplib
import os
import ssl
import sys
from dataclasses import dataclass

from aiosmtpd.smtp import SMTP, Envelope, Session

PASSWORD = os.environ["TEST_MAIL_PASSWORD"]


@dataclass
class Delivery:
    imap_port: int

    def deliver(self, user: str, message: bytes) -> None:
        with imaplib.IMAP4("127.0.0.1", self.imap_port, timeout=60) as mailbox:
            mailbox.login(user, PASSWORD)
            status, words = mailbox.append("INBOX", "", "", message)
            if status != "OK":
                raise OSError(words)

    async def handle_DATA(self, _server: SMTP, _session: Session, envelope: Envelope) -> str:
        path = f"Return-Path: <{(envelope.mail_from or '').strip('<>')}>\r\n".encode()
        for recipient in envelope.rcpt_tos:
            await asyncio.to_thread(self.deliver, recipient.split("@")[0], path + (envelope.original_content or b""))
        return "250 Delivered"


def knows_password(_mechanism: str, _user: bytes, password: bytes) -> bool:
    return password == PASSWORD.encode()


async def serve(folder: str, imap_port: int, port: int, tls_port: int) -> None:
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(f"{folder}/certificate.pem", f"{folder}/key.pem")

    def session(starttls: ssl.SSLContext | None) -> SMTP:
        return SMTP(
            Delivery(imap_port),
            hostname="localhost",
            data_size_limit=100_000_000,
            tls_context=starttls,
            auth_require_tls=False,
            auth_callback=knows_password,
        )

    loop = asyncio.get_running_loop()
    plain = await loop.create_server(lambda: session(tls), "127.0.0.1", port)
    encrypted = await loop.create_server(lambda: session(None), "127.0.0.1", tls_port, ssl=tls)
    await asyncio.gather(plain.serve_forever(), encrypted.serve_forever())


if __name__ == "__main__":
    asyncio.run(serve(sys.argv[1], *map(int, sys.argv[2:5])))
