"""Navigation, footers and notices, in modern and in table layouts."""

import base64
import gzip
import json

import pytest

from subdoc.timestamping.blocks import decode, split
from subdoc.timestamping.boilerplate import find_boilerplate
from subdoc.warc.files import read_file
from tests.support.outside import shared
from tests.support.pages import A, B, C

STORY = f"<p>{A}<p>{B}<p>{C}</p>"
LONG_STORY = "".join(f"<p>{number}. {A} {B} {C}</p>" for number in range(6))
LINKS = " | ".join(f"<a href=/{name}>{name}</a>" for name in ("Home", "Fares", "Times", "About"))
BAR = "Home | Fares | Times | About"
X = "Harbour Ferries has carried people across the sound for many a year."


def flagged(html):
    blocks = split(html)
    return [b for b, flag in zip(blocks, find_boilerplate(html, blocks), strict=True) if flag]


def test_a_modern_layout_keeps_only_its_article():
    html = f"""<body class="has-sidebar"><header><a href=/>Harbour Ferries</a></header>
    <nav><ul><li><a href=/fares>Fares</a><li><a href=/times>Times</a></ul></nav>
    <main><article class="post tag-menu"><header><h1><a href=#>Crossing</a></h1></header>{STORY}
      <aside>A pull quote</aside><div class="share-buttons"><a href=/s>Share this</a></div>
    </article></main>
    <aside>More stories</aside><div role=dialog>Sign in</div><footer>{X}</footer>"""
    assert flagged(html) == [
        "Harbour Ferries", "Fares", "Times", "Share this", "More stories", "Sign in", X,
    ]  # fmt: skip


def test_a_table_layout_keeps_only_its_content_cell():
    column = LINKS.replace(" | ", "<br>")
    html = f"""<table><tr><td colspan=2><font size=1>{LINKS}</font>
    <tr><td width=120>{column}<td><h1>Crossing</h1>{STORY}
    <tr><td colspan=2><font size=1>Copyright 1999 Harbour Ferries</font></table>"""
    assert flagged(html) == [BAR, "Home Fares Times About", "Copyright 1999 Harbour Ferries"]


@pytest.mark.parametrize(
    "attribute",
    ["id=footer", "class='col siteFooter'", "class=left_nav", "id=cookie-banner", "role=banner"],
)
def test_an_element_named_as_furniture_is_boilerplate(attribute):
    assert flagged(f"{LONG_STORY}<div {attribute}><p>{X}</div>") == [X]


@pytest.mark.parametrize(
    "attribute",
    ["class=football", "class=navy", "class=footnotes", "class=no-sidebar", "id=sharing",
     "id=copyright", "id=using-the-file-menu", "class=widget", "class=category-navigation"],
)  # fmt: skip
def test_a_name_that_only_resembles_furniture_marks_nothing(attribute):
    assert flagged(f"{LONG_STORY}<div {attribute}><p>{X}</div>") == []


@pytest.mark.parametrize(
    "box",
    [f"<ul class=related-posts><li><a href=/x>{X}</a></ul>",
     f"<div class=newsletter>{X}<input type=email></div>"],
)  # fmt: skip
def test_teasers_and_sign_up_forms_are_boilerplate(box):
    assert flagged(LONG_STORY + box) == [X]


@pytest.mark.parametrize("opener", ["<div id=menu>", "<nav>", "<div class=sidebar-layout>"])
def test_an_unclosed_or_loosely_named_element_does_not_swallow_the_page(opener):
    assert flagged(f"{opener}<p>{LINKS}</p>{LONG_STORY}") == [BAR]


@pytest.mark.parametrize(
    "text",
    [
        "© 2004 Harbour Ferries",
        "Last modified: 3 May 2001",
        "$Id: index.html,v 1.4 2003/12/26 $",
        "Proudly powered by a blog engine",
        "This site uses cookies. By continuing you agree to them.",
        "Diese Website verwendet Cookies. Damit sind Sie einverstanden.",
    ],
)
def test_small_print_is_boilerplate_at_the_foot_but_not_in_the_middle(text):
    assert flagged(f"{LONG_STORY}<p>{text}") == [text]
    assert flagged(f"{LONG_STORY}<p>{text}</p>{LONG_STORY}") == []


def test_breadcrumbs_at_the_top_are_boilerplate():
    assert flagged(f"<p>Home &gt; Fares &gt; Bicycles{STORY}") == ["Home > Fares > Bicycles"]


@pytest.mark.parametrize(
    "content",
    [
        "<p>The new boat is powered by two electric motors, which are charged at the pier.",
        "<p>The clock is reset when the time since the last update exceeds the threshold that is "
        "set in the configuration file, and not before then.",
        "<header><h2>Fares for bicycles</h2></header>",
        f"<p>See <a href=1>fares</a>, <a href=2>times</a> and <a href=3>maps</a>. {X}",
        f"<p><a href=1>{A}</a><br><a href=2>{B}</a><br><a href=3>{C}</a>",
    ],
)
def test_content_that_resembles_boilerplate_is_content(content):
    assert flagged(LONG_STORY + content) == []


def test_a_heading_is_content_although_the_contents_repeat_it():
    assert flagged(f"<div id=toc><p>Fares<p>Top</div><h2>Fares</h2>{STORY}") == ["Top"]


def verdicts(html, *beginnings):
    blocks = split(html)
    flags = dict(zip(blocks, find_boilerplate(html, blocks), strict=True))
    return [next(flags[b] for b in blocks if b.startswith(start)) for start in beginnings]


@pytest.mark.parametrize(
    ("host", "content", "furniture"),
    [
        ("seattlepi.com", "Jockey Manny Franco", "Hearst Newspapers"),
        ("bmfsfj.de", "Die G7 ist", "Direktlink"),
        ("californiaglobe.com", "20 thoughts on", "Your email address"),
        ("gregoryszorc.com", "Python had a wildly", "Copyright (c) 2012"),
    ],
)
def test_real_modern_pages(host, content, furniture):
    with gzip.open(shared("data/htmldate/sample150.jsonl.gz")) as file:
        page = next(page for page in map(json.loads, file) if host in page["url"])
    html = page.get("html") or decode(base64.b64decode(page["html_base64"]), None)
    assert verdicts(html, content, furniture) == [False, True]


@pytest.mark.parametrize(
    ("path", "content", "furniture"),
    [
        ("lodmell.com/legal-services.html", "At Lodmell", "Home | Protect"),
        ("logansart.com/blackhawkstout.html", "The only problem", "Logan's Home Page"),
        ("www.lonergan.org/", "A new reading group", "Copyright 1997"),
        ("loncapa.org/beforeyoustart.html", "The last thing", "Home > Downloading"),
    ],
)
def test_real_table_layouts(path, content, furniture):
    captures = read_file(shared("data/wild/clueweb09-english-sample.warc.gz"))
    page = next(capture for capture in captures if capture.url.endswith(path))
    assert verdicts(decode(page.body, None), content, furniture) == [False, True]
