"""Made-up sites whose pages gain a dated entry now and then."""

import random
from datetime import UTC, datetime, timedelta

from subdoc.jobs.ingesting import ingest
from tests.support.pages import write_warc

START = datetime(2004, 3, 1, 12, tzinfo=UTC)
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


def prose(chance):
    words = ("".join(chance.choices(_SYLLABLES, k=3)) for _ in range(12))
    return " ".join(words).capitalize() + "."


def entry(at, text):
    return f"<h2>{at.day} {at:%B %Y}</h2><p>{text}</p>"


def news_history(url, versions=7, start=START):
    """(url, time, body) for each version. The newest entry comes first."""
    chance = random.Random(url)
    at, entries, captures = start, "", []
    for _ in range(versions):
        at += timedelta(days=chance.randrange(100, 900))
        entries = entry(at, prose(chance)) + entries
        captures.append((url, at, f"<html><body><h1>News</h1>{entries}</body></html>".encode()))
    return captures


def news_sites(sites, pages):
    urls = (f"http://site{s}.example/page{p}" for s in range(sites) for p in range(pages))
    return [capture for url in urls for capture in news_history(url)]


def store(db, folder, captures):
    path = folder / f"{len(list(folder.glob('*.warc')))}.warc"
    ingest([write_warc(path, captures)], db=db, workers=1)
    return db
