"""Markup to blocks: the rules, a plain Beautiful Soup splitter as the oracle, and a fuzzer."""

import base64
import gzip
import json
import lzma
import random
import re
import sys
import unicodedata
from collections import Counter

import pytest
from bs4 import BeautifulSoup, NavigableString
from warcio.archiveiterator import ArchiveIterator

from subdoc.timestamping.blocks import BLOCK_TAGS, HIDDEN_TAGS, Splitter, decode, split
from tests.support.outside import shared
from tests.support.pages import A, B, C


def soup_split(html):
    """The definition of a block, written as a walk over the tree."""
    blocks, breaks = [""], 0

    def walk(element):
        nonlocal breaks
        if type(element) is NavigableString:
            blocks[-1] += element
            breaks = 0 if element.strip() else breaks
        elif element.name == "br":
            breaks += 1
            blocks[-1] += " "
            blocks.extend([""] * (breaks >= 2))
        elif element.name and element.name not in HIDDEN_TAGS:
            blocks.extend([""] * (element.name in BLOCK_TAGS))
            for child in element.children:
                walk(child)
            blocks.extend([""] * (element.name in BLOCK_TAGS))

    walk(BeautifulSoup(html, "lxml", string_containers={}))
    return [" ".join(block.split()) for block in blocks if block.strip()]


@pytest.mark.parametrize(
    ("html", "blocks"),
    [
        ("<div>one<p>two</p>three</div>", ["one", "two", "three"]),
        ("<ul><li>one<ul><li>two</ul><li>three</ul>", ["one", "two", "three"]),
        ("<TABLE><TR><TD>one<TD>two</TABLE>", ["one", "two"]),
        ("<p>un<b>broken</b> <a href=x>link</a>.", ["unbroken link."]),
        (
            "one<br>two<br/> &nbsp;\n<BR clear=all>three<br><br><br>four",
            ["one two", "three", "four"],
        ),
        ("<pre>one\n\n  two</pre>", ["one two"]),
        ("<p>\t one&nbsp;\r\n two\u3000three ", ["one two three"]),
        ("&lt;p&gt;caf&eacute; &amp;amp; &#151; 1 < 2", ["<p>café &amp; — 1 < 2"]),
        ("<p title='<p>no</p>'>one<!-- <p>no --> two", ["one two"]),
        ("<title>no</title><script>w('<p>no')</script><style>no</style>one", ["one"]),
        ("<p>one<noscript><p>no</noscript><template><p>no</template> two", ["one two"]),
        ("<picture>one</picture><param>two<divider>three", ["onetwothree"]),
        ("<svg><title/><path/></svg>one<svg><p>two", ["one", "two"]),
        ("<xmp><p>one</p></xmp><p>two", ["<p>one</p>", "two"]),
        ("<p>one</p></body></html>two", ["one", "two"]),
        ("", []),
    ],
)
def test_a_block_is_the_text_between_block_tags_or_two_line_breaks(html, blocks):
    assert split(html) == Splitter().split(html) == blocks


@pytest.mark.parametrize("space", ["\x1d", "\x1e", "\x1f\x1f", "&#29;", "&#x1E;", "&#031;&#31"])
def test_a_page_cannot_forge_the_splitters_marks(space):
    assert Splitter().split(f"<p>one{space}two<p>three") == ["one two", "three"]


def test_every_kind_of_white_space_becomes_one_space():
    for space in filter(str.isspace, map(chr, range(sys.maxunicode + 1))):
        assert split(f"<p>{space}one{space}two {space} three{space}") == ["one two three"]


def test_a_block_with_every_control_character_keeps_only_its_words():
    controls = "".join(c for c in map(chr, range(0xA0)) if not c.isprintable() and not c.isspace())
    assert split(f"<p>caf{controls}é {controls} ¡olé!") == ["café ¡olé!"]


@pytest.mark.parametrize("control", ["\0", "\x1b", "&#27;", "\x07", "\x7f", "\x9b", "\ud800"])
def test_control_characters_are_dropped(control):
    assert Splitter().split(f"<p>o{control}ne {control} two<p>{control}") == ["one two"]


@pytest.mark.parametrize(
    "end",
    ["<p>Half", "<p>Half <a href='x", "<p>Half <a href=", "<p>Half<script>x", "<p>Half<!-- x",
     "<p>Half<br>", "<p>Half <", "<p cla", "<script>x", ""],
)  # fmt: skip
def test_the_block_in_which_a_body_broke_off_is_left_out(end):
    assert Splitter().split(f"<p>{A}</p>{end}", truncated=True) == [A]


def test_half_a_block_is_kept_when_it_is_all_there_is():
    assert Splitter().split(f"<p>{A} <a hr", truncated=True) == [A]


FRENCH = "Le bac quitte la jetée à l’aube — “départ à 6 h” coûte 5 €."
RUSSIAN = "Паром отходит от северного причала каждый час с рассвета до заката."
JAPANESE = "港のフェリーは夜明けから日暮れまで、毎時北の桟橋から出発します。"


@pytest.mark.parametrize(
    ("text", "encoding", "content_type", "head"),
    [
        (FRENCH, "utf-8", None, ""),
        (FRENCH, "utf-8", "text/html; charset=nonsense", ""),
        (FRENCH, "cp1252", "text/html; charset=ISO-8859-1", ""),
        (FRENCH, "cp1252", "text/html", ""),
        (FRENCH, "utf-8-sig", "text/html; charset=ISO-8859-1", ""),
        (FRENCH, "utf-16", "text/html", ""),
        (RUSSIAN, "koi8-r", "text/html; charset=koi8-r", "<meta charset=windows-1251>"),
        (RUSSIAN, "cp1251", "text/html", "<meta charset=windows-1251>"),
        (RUSSIAN, "cp1251", "text/html", ""),
        (JAPANESE, "shift_jis", "text/html", ""),
        (JAPANESE, "euc_jp", None, '<?xml version="1.0" encoding="EUC-JP"?>'),
        (JAPANESE, "iso2022_jp", "text/html; charset=ISO-2022-JP", ""),
    ],
)
def test_any_encoding_gives_the_same_text(text, encoding, content_type, head):
    assert split(decode(f"{head}<p>{text}".encode(encoding), content_type)) == [text]


def test_a_body_cut_inside_a_character_keeps_its_encoding():
    body = f"<p>{RUSSIAN}<p>{RUSSIAN}".encode()[:-2]
    assert Splitter().split(decode(body, "text/html"), truncated=True) == [RUSSIAN]


BEGIN, END = "<!-- BEGIN WAYBACK TOOLBAR INSERT -->", "<!-- END WAYBACK TOOLBAR INSERT -->"
TABLE_BAR = """<div id="wm-ipp" style="display:none;"><div id="wm-ipp-inside"><table><tr>
<td><a href="/web/*/x">12 captures</a><div class="r">3 Feb 01 - 9 May 11</div><td>Close</table>
</div></div>"""
PANEL_BAR = """<div id="wm-ipp-base" lang="en"><div id="wm-ipp"><div>About this capture</div>
<div>COLLECTED BY</div></div></div><div id="wm-ipp-print">The Wayback Machine - x</div>"""
BANNER = '<div id="wm-disclaim">You are viewing an archived web page. <a href="#">hide</a></div>'


@pytest.mark.parametrize(
    "toolbar",
    [
        BEGIN + TABLE_BAR + END,
        BEGIN + PANEL_BAR + END,
        BEGIN + PANEL_BAR + END + BEGIN + TABLE_BAR + END,
        BEGIN + PANEL_BAR + BEGIN + "<p>12 captures" + END + END,
        BEGIN + TABLE_BAR,
        TABLE_BAR,
        PANEL_BAR,
        BANNER,
    ],
)
def test_no_toolbar_leaves_text(toolbar):
    assert split(decode(f"<body>{toolbar}<div>{A}</div>{B}".encode(), None)) == [A, B]


def test_a_body_that_breaks_off_in_the_toolbar_has_no_text():
    assert split(decode(f"<body>{BEGIN}{PANEL_BAR[:90]}".encode(), None)) == []


def test_recorded_replay_pages_have_no_toolbar_text():
    toolbar = re.compile(r"About this capture|COLLECTED BY|TIMESTAMPS|Wayback Machine|^success$")
    with_toolbar = 0
    with shared("data/wild/wayback-replay-pages.warc.gz").open("rb") as file:
        for record in ArchiveIterator(file, no_record_parse=True):
            body = record.raw_stream.read()
            with_toolbar += b"wm-ipp" in body
            blocks = Splitter().split(decode(body, record.content_type))
            assert not list(filter(toolbar.search, blocks))
    assert with_toolbar == 128


WORDS = ["ferry", "pier ", " dawn", "\n", " ", "&amp;", "&lt;p&gt;", "&nbsp;", "é", "港", "1 < 2"]
LEAVES = [
    "<br>", "<BR/>", "<br>\n<br>", "<img src=x alt='<p>'>", "<!-- <p>no</p> -->",
    "<script>if (a<b) w('<div>no</div>')</script>", "<textarea><p>no</textarea>",
]  # fmt: skip
WRAPPERS = [
    "<div>{}</div>", "<DIV class='a>b'\n>{}</DIV >", "<blockquote>{}</blockquote>",
    "<section>{}</section>", "<ul><li>{}<li>{}</ul>", "<dl><dt>term<dd>{}</dl>",
    "<table><tr><td>{}<td>{}</table>", "<div>{}<hr>{}</div>",
]  # fmt: skip


def inline(rng, depth=2):
    parts = rng.choices(WORDS * 2 + LEAVES, k=rng.randrange(6))
    if depth and rng.random() < 0.5:
        tag = rng.choice(["b", "span", "em", "font"])
        parts.append(f"<{tag} id={rng.randrange(9)}>{inline(rng, depth - 1)}</{tag}>")
    return "".join(rng.sample(parts, len(parts)))


def sound_markup(rng, depth=3):
    parts = [inline(rng), f"<p>{inline(rng)}</p>", f"<h2>{inline(rng)}</h2>"]
    if depth:
        inner = sound_markup(rng, depth - 1), sound_markup(rng, depth - 1)
        parts.append(rng.choice(WRAPPERS).format(*inner))
    return "".join(rng.sample(parts, len(parts)))


@pytest.mark.parametrize("seed", range(3))
def test_generated_pages_split_as_beautiful_soup_splits_them(seed):
    rng, splitter = random.Random(seed), Splitter()
    for _ in range(40):
        html = f"<html><body>{sound_markup(rng)}</body></html>"
        assert splitter.split(html) == soup_split(html)


def site_pages():
    for path in sorted(shared("data/sites").glob("*.warc.xz")):
        with lzma.open(path) as file:
            first = next(r for r in ArchiveIterator(file) if r.rec_type == "response")
            yield decode(first.content_stream().read(), None)


def news_pages():
    with gzip.open(shared("data/htmldate/sample150.jsonl.gz")) as file:
        for page in map(json.loads, list(file)[::8]):
            yield page.get("html") or decode(base64.b64decode(page["html_base64"]), None)


@pytest.mark.filterwarnings("ignore::bs4.XMLParsedAsHTMLWarning")
@pytest.mark.parametrize("pages", [site_pages, news_pages])
def test_real_pages_split_as_beautiful_soup_splits_them(pages):
    # They differ where lxml drops a stray end tag, or closes an element that HTML leaves open.
    agreed = in_either = 0
    for html in pages():
        ours, theirs = Counter(Splitter().split(html)), Counter(soup_split(html))
        agreed += (ours & theirs).total()
        in_either += (ours | theirs).total()
    assert in_either > 2000
    assert agreed / in_either > 0.99


OPENERS = [
    *HIDDEN_TAGS, "p", "P", "li", "div", "tr", "td", "table", "h1", "br", "b", "a", "svg", "math",
    "foreignObject", "desc", "mi", "xmp", "plaintext", "select", "option", "object", "frameset",
]  # fmt: skip
SCRAPS = [
    *(f"<{tag}>" for tag in OPENERS), *(f"</{tag}>" for tag in OPENERS), *["<p>", "<div ", A] * 9,
    *WORDS, "<", "</", ">", "/>", "<!--", "-->", "<!", "<?", "<![CDATA[", "]]>", "<a b='", '<a b="',
    "<a b=", "'", '"', "&", "&#", "29;", "x1e", "&#29;", "&#x1f;", "&#0;", "&#xd800;", "&#27;",
    "\0", "\x1b", "\x1c", "\x1d", "\x1e", "\x1f", "\x85", "\x9b", "\r", "\udc80", "\u2028",
]  # fmt: skip


def fuzz(seed, versions):
    """Edit a page of scraps over and over, so that cached segments turn up in new contexts."""
    rng, splitter = random.Random(seed), Splitter()
    scraps = rng.sample(SCRAPS, 25)
    page = rng.choices(scraps, k=20)
    for _ in range(versions):
        at = rng.randrange(len(page) + 1)
        page[at : at + rng.randrange(4)] = rng.choices(scraps, k=rng.randrange(4))
        html = "".join(page)
        blocks = splitter.split(html)
        assert blocks == split(html), html
        for block in blocks:
            assert block == " ".join(block.split()) != "", html
            assert not {"Cc", "Cs"} & set(map(unicodedata.category, block)), html


def test_any_markup_gives_clean_text_and_the_cache_changes_nothing():
    for seed in range(300):
        fuzz(seed, versions=30)


def test_a_block_that_is_wrapped_in_a_hidden_element_later_is_hidden():
    splitter = Splitter()
    assert splitter.split(f"<p>{A}<p>{B}<p>{C}") == [A, B, C]
    assert splitter.split(f"<p>{A}<iframe><p>{B}<p></iframe><p>{C}") == [A, C]
    assert splitter.split(f"<p>{A}<p>{B} More.<p>{C}") == [A, f"{B} More.", C]


def test_random_bytes_give_text_that_can_be_stored():
    rng = random.Random(0)
    for charset in ["utf-8", "utf-16le", "shift_jis", "gb18030", "utf-7", "iso-2022-jp", ""] * 20:
        text = "".join(Splitter().split(decode(rng.randbytes(400), f"text/html;charset={charset}")))
        assert b"\0" not in text.encode()
