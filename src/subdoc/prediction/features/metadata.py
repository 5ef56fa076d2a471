"""Dates in the URL, the headers, the metadata and the small print."""

import re
from math import nan

from subdoc.prediction.days import day_of_year
from subdoc.prediction.features.columns import Columns
from subdoc.prediction.mentions import MAX_AGE, Mention
from subdoc.prediction.page import Page
from subdoc.prediction.timestamps import date_in_url

_COPYRIGHT = re.compile(r"(?:©|&copy;|&#169;|\([cC]\)|opyright)\D{0,40}((?:\d{4}\D{1,8}){1,30})")
_YEAR = re.compile(r"\d{4}")
_NEWS_PATH = re.compile(r"news|change|release|history|download|/(?:index\.\w+)?$", re.I)


def metadata(page: Page) -> Columns:
    stated = page.stated
    years = [int(year) for run in _COPYRIGHT.findall(page.html) for year in _YEAR.findall(run)]
    ages = [page.day - day_of_year(year + 0.5) for year in years]
    ages = [age for age in ages if -200 < age < MAX_AGE]
    url = page.snapshot.url
    return {
        "url_age": _age(stated.url),
        "published_age": _age(stated.published or stated.byline),
        "modified_age": _age(stated.modified or stated.updated),
        "last_modified_age": nan if stated.last_modified is None else stated.last_modified,
        "copyright_newest_age": min(ages, default=nan),
        "copyright_oldest_age": max(ages, default=nan),
        "is_news_path": bool(_NEWS_PATH.search(url)) if url else nan,
        "linked_url_age": [
            _age(date_in_url(links, page.day)) if (links := " ".join(page.places[i].links)) else nan
            for i in page.paragraphs
        ],
    }


def _age(mention: Mention | None) -> float:
    return mention.age if mention and mention.is_past else nan
