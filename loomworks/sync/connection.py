"""Requests to one project. Each may be repeated safely, so a lost reply or a busy server is simply tried again."""

import time
from collections.abc import Callable
from typing import Any
from uuid import UUID

import httpx2

from loomworks.addresses import is_loopback

PAUSES = (1, 2, 4, 8, 15, 30)  # Long enough for a server to restart.
LONGEST_IDLE = 1  # The server closes a connection after 2 idle seconds, and a request sent just then is lost.
LONGEST_RATE_WAIT = 300
MOST_RATE_WAITS = 10
PASSING_FAULTS = frozenset({408, 500, 502, 503, 504})


class Refused(Exception):
    """Trying again will not help."""

    def __init__(self, detail: str, status: int = 0) -> None:
        super().__init__(detail)
        self.status = status


class Unavailable(Exception):
    """A later try may work."""


class Connection:
    def __init__(self, url: httpx2.URL, project: UUID, token: str, *, say: Callable[[str], None]) -> None:
        self.address, self.project, self.say = str(url).rstrip("/"), project, say
        self.client = httpx2.Client(
            base_url=f"{self.address}/api/v1/engagements/{project}/",
            headers={"Authorization": f"Bearer {token}"},
            timeout=httpx2.Timeout(120, connect=10),
            limits=httpx2.Limits(keepalive_expiry=LONGEST_IDLE),
            follow_redirects=False,  # The token and the files go only where the person said.
            trust_env=not is_loopback(url.host),  # No proxy can reach this machine's own ports.
        )

    def call(self, method: str, path: str, **content: Any) -> dict[str, Any]:
        pauses, rate_waits = iter(PAUSES), 0
        while True:
            try:
                reply = self.client.request(method, path, **content)
            except httpx2.RequestError as error:
                fault = f"{self.address} did not answer: {str(error) or type(error).__name__}"
                if "CERTIFICATE_VERIFY_FAILED" in fault:
                    raise Refused(f"{fault}. For a private authority, name its file in SSL_CERT_FILE.") from error
            else:
                if reply.status_code == 429 and (rate_waits := rate_waits + 1) <= MOST_RATE_WAITS:
                    self._pause(_retry_after(reply), "The server's rate limit was reached")
                    continue
                if reply.status_code not in (*PASSING_FAULTS, 429, 507):
                    return self._body(reply)
                fault = f"{self.address} answered {reply.status_code}: {_detail(reply).rstrip('.')}"
            if (pause := next(pauses, None)) is None:
                raise Unavailable(f"{fault}. Run it again later: nothing will be sent twice.")
            self._pause(pause, fault)

    def _pause(self, seconds: float, why: str) -> None:
        self.say(f"{why}. Trying again in {seconds:g} s.")
        time.sleep(seconds)

    def _body(self, reply: httpx2.Response) -> dict[str, Any]:
        if 300 <= reply.status_code < 400:
            target = reply.headers.get("Location", "another address")
            raise Refused(f"{self.address} redirects to {target}, which is not followed. Check --url.")
        body = _json(reply)
        if reply.is_success and body:
            return body
        if "detail" not in body and reply.status_code != 413:
            raise Refused(f"{self.address} answered {reply.status_code}, and not as Loomworks does. Check --url.")
        raise Refused(_detail(reply), reply.status_code)


def _json(reply: httpx2.Response) -> dict[str, Any]:
    try:
        body = reply.json()
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}


def _detail(reply: httpx2.Response) -> str:
    return str(_json(reply).get("detail") or reply.reason_phrase)


def _retry_after(reply: httpx2.Response) -> int:
    given = reply.headers.get("Retry-After", "")
    return min(int(given), LONGEST_RATE_WAIT) if given.isdecimal() else 60
