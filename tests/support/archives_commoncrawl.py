"""An archive as Common Crawl would serve it: one crawl, with one WARC file, for each year."""

import io
import json
import math
import re
from threading import Lock

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from subdoc.demo.archive import JSON, TEXT
from subdoc.demo.server import Reply
from subdoc.times import iso


class CommonCrawl:
    def __init__(self, archive):
        self._archive = archive
        self._files = {}  # Records are appended when first listed, so their offsets hold.
        self._places = {}
        self._writing = Lock()

    def reply_to(self, request):
        """None if the request is not for Common Crawl."""
        path = request.target.partition("?")[0].removeprefix("/")
        if path == "collinfo.json":
            return _json(200, self._crawls())
        if re.fullmatch(r"CC-MAIN-[\d-]+-index", path):
            return self._listing(path.removesuffix("-index"), request.query)
        if path in self._files:
            return self._byte_range(path, request.headers.get("Range", ""))
        return None

    def _crawls(self):
        years = {_crawl_of(row): row.timestamp[:4] for row in self._archive.index.rows}
        return [
            {
                "id": crawl,
                "name": f"{year} Index",
                "timegate": f"{self._archive.url}/{crawl}/",
                "cdx-api": f"{self._archive.url}/{crawl}-index",
                "from": f"{year}-01-01T00:00:00",
                "to": f"{year}-12-31T23:59:59",
            }
            for crawl, year in sorted(years.items(), reverse=True)
        ]

    def _listing(self, crawl, query):
        known = {
            name: [query[name]] for name in ("url", "matchType", "from", "to") if name in query
        }
        rows = [row for row in self._archive.search(known) if _crawl_of(row) == crawl]
        size, page = self._archive.max_rows, int(query.get("page", 0))
        pages = math.ceil(len(rows) / size)
        if query.get("showNumPages") == "true":
            return _json(200, {"pages": pages, "pageSize": 5, "blocks": pages})
        if not rows:
            return _json(404, {"message": f"No Captures found for: {query['url']}"})
        if page >= pages:
            return _json(400, {"message": f"Page {page} invalid: Last Page is {pages - 1}"})
        rows = rows[page * size : (page + 1) * size][: int(query.get("limit", size))]
        if query.get("output") == "json":
            lines = [
                json.dumps({"urlkey": row.urlkey, "timestamp": row.timestamp} | self._fields(row))
                for row in rows
            ]
        else:
            lines = [
                f"{row.urlkey} {row.timestamp} {json.dumps(self._fields(row))}" for row in rows
            ]
        body = "".join(f"{line}\n" for line in lines).encode()
        return Reply(200, {"Content-Type": "text/x-ndjson"}, body)

    def _fields(self, row):
        filename = f"crawl-data/{_crawl_of(row)}/segments/0/warc/00000.warc.gz"
        with self._writing:
            if row.serial not in self._places:
                file, record = self._files.setdefault(filename, bytearray()), _record(row)
                self._places[row.serial] = {"length": str(len(record)), "offset": str(len(file))}
                file += record
        return {
            "url": row.original,
            "mime": row.capture.site_headers["Content-Type"].partition(";")[0],
            "status": str(row.capture.status),
            "digest": row.digest,
            **self._places[row.serial],
            "filename": filename,
        }

    def _byte_range(self, filename, header):
        file, headers = self._files[filename], {"Content-Type": "application/octet-stream"}
        if not (asked := re.fullmatch(r"bytes=(\d+)-(\d+)", header)):
            return Reply(200, headers, bytes(file))
        start = int(asked[1])
        if not (part := bytes(file[start : int(asked[2]) + 1])):
            return Reply(416, TEXT)
        headers["Content-Range"] = f"bytes {start}-{start + len(part) - 1}/{len(file)}"
        return Reply(206, headers, part)


def _crawl_of(row):
    return f"CC-MAIN-{row.timestamp[:4]}-22"


def _json(status, value):
    return Reply(status, JSON, json.dumps(value).encode())


def _record(row):
    capture, file = row.capture, io.BytesIO()
    headers = {"Content-Length": str(len(capture.body))} | capture.site_headers
    writer = WARCWriter(file, gzip=True)
    writer.write_record(
        writer.create_warc_record(
            row.original,
            "response",
            payload=io.BytesIO(capture.body),
            http_headers=StatusAndHeaders(f"{capture.status} -", [*headers.items()], "HTTP/1.1"),
            warc_headers_dict={"WARC-Date": iso(capture.at)},
        )
    )
    return file.getvalue()
