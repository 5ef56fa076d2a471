"""Downloader middlewares. Each request names its `gate`, its `lane` and what it `may_ask`."""

from contextlib import suppress

from scrapy import Request
from scrapy.exceptions import (
    DownloadCancelledError,
    DownloadConnectionRefusedError,
    DownloadFailedError,
    DownloadTimeoutError,
    IgnoreRequest,
)
from scrapy.http import Response

from subdoc.crawler.gates import Gate, Lane, Throttled
from subdoc.errors import ArchiveTrouble, CaptureRefused, SubdocError
from subdoc.times import now, parse_http_date
from subdoc.timestamping.limits import TOO_LARGE
from subdoc.urls import is_private


class TimedOut(ArchiveTrouble):
    """Its time counts as time waited."""


class Confinement:
    """Lets no request out but to the archive, or the live page, that it is meant for."""

    def process_request(self, request: Request) -> None:
        if "may_ask" not in request.meta or not request.meta["may_ask"](request.url):
            raise IgnoreRequest(f"{request.url} is outside the archive")
        if is_private(request.url):  # A proxy has another loopback, and is not to hear of ours.
            request.meta["proxy"] = None


class Pacing:
    async def process_request(self, request: Request) -> None:
        await request.meta["gate"].take_turn(request.meta["lane"])


class Trouble:
    """Raises for an archive's own failures, so that none can be taken for a page's."""

    async def process_response(self, request: Request, response: Response) -> Response:
        if "Memento-Datetime" in response.headers or request.meta["lane"] is Lane.LIVE:
            return response
        gate: Gate = request.meta["gate"]
        retry_after = _seconds((response.headers.get("Retry-After") or b"").decode("latin-1"))
        if response.status == 429 or (response.status == 503 and retry_after is not None):
            await gate.pause(retry_after)
            raise Throttled(f"HTTP {response.status}")
        if response.status >= 500 or response.status == 408:
            raise ArchiveTrouble(f"HTTP {response.status}")
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        if isinstance(exception, SubdocError):
            return
        if isinstance(exception, DownloadTimeoutError):
            raise TimedOut("no reply in time")
        if isinstance(exception, DownloadConnectionRefusedError):
            raise ArchiveTrouble("connection refused")
        if isinstance(exception, DownloadFailedError):
            raise ArchiveTrouble("the connection failed")
        if isinstance(exception, DownloadCancelledError):  # Scrapy's word for a reply too large.
            raise CaptureRefused(TOO_LARGE)
        raise ArchiveTrouble(" ".join(str(exception).split())[:200] or type(exception).__name__)


def _seconds(retry_after: str) -> float | None:
    with suppress(ValueError, OverflowError):
        return float(max(0, int(retry_after)))
    moment = parse_http_date(retry_after)
    return max(0.0, (moment - now()).total_seconds()) if moment else None
