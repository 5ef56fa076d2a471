"""Made-up histories with every kind of capture, and child processes that ingest them."""

import subprocess
import sys

from tests.support.pages import URL, html
from tests.warc.samples import clueweb12, response, revisit

WORDS = """harbour ferry pier dawn dusk bicycle weather coast road lighthouse ticket cabin anchor
    tide gull market winter island captain engine timetable passenger luggage storm chart"""


def sentence(rng):
    return " ".join(rng.choices(WORDS.split(), k=12)).capitalize() + "."


def edit(paragraphs, rng):
    at = rng.randrange(len(paragraphs))
    before, chosen, after = paragraphs[:at], paragraphs[at], paragraphs[at + 1 :]
    return rng.choice(
        [
            [*before, sentence(rng), chosen, *after],
            [*before, chosen.replace(" ", " quite ", 1), *after],
            [chosen, *before, *after],
            [*before, *after] or paragraphs,
        ]
    )


def random_records(rng, pages=5):
    records = []
    for number in range(pages):
        paragraphs = [sentence(rng) for _ in range(4)]
        url = f"{URL}/{number}"
        records.append(response(last := html(*paragraphs), last_at := 2000, url))
        for at in range(2001, 2015):
            body = html(*(paragraphs := edit(paragraphs, rng)))
            spelling = rng.choice([url, url.replace("http://", "https://www.")])
            records += rng.choice(
                [
                    [response(b"", at, url, status=rng.choice([404, 503]))],
                    [response(body[:200], at, url, headers={"Content-Length": len(body)})],
                    [revisit(at, url, of_body=last)],
                    [revisit(at, url, of_year=last_at)],
                    [revisit(at, f"{URL}/mirror", of_year=last_at, of_url=url)],
                    [revisit(at, url, of_body=b"never stored")],
                    [clueweb12(f"clueweb12-0000tw-00-{number}{at}", body, url)],
                    [response(body, at, url), response(last, at, spelling)],
                    *[[]] * 8,
                ]
            ) or [response(last := body, last_at := at, spelling)] * rng.choice([1, 1, 2])
    return records


def start(script, *arguments, **options):
    """Run a script that has `ingest` and `sys`, as a program that owns its process."""
    prelude = (
        "import sys; from subdoc.workers import own_process; own_process()\n"
        "from subdoc.jobs import ingesting; ingest = ingesting.ingest\n"
        "ingesting._MIN_TASK_BYTES = 1  # So that small files make many transactions.\n"
    )
    command = [sys.executable, "-c", prelude + script, *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options)
