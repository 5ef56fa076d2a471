import csv
import gzip
import io
import random
from pathlib import Path

import pytest

from subdoc.errors import InputError
from subdoc.inputs import text
from subdoc.inputs.seeds import names_file, read_seeds

A, B = "https://example.org/terms", "http://münchen.example/p?a=1&id=3"


def read(name, content):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return [seed if isinstance(seed, str) else f"! {seed}" for seed in read_seeds(Path(name))]


SAVED = {
    "plain.txt": f"{A}\n{B}",
    "comments.txt": f"# to watch\n\n{A}  # weekly\n#{A}/old\n// and\n  {B}#top\n",
    "no-scheme.txt": f"{A}\n{B.removeprefix('http://')}\n",
    "wayback.txt": f"https://web.archive.org/web/20090301120000/{A}\n{B}\n",
    "windows.txt": f"\ufeffURL\r\n{A}\r\n{B}\r\n",
    "old-mac.txt": f"{A}\r{B}\r",
    "joined.txt": f"\ufeffurl\n{A}\n\ufeffurl\n{B}\n",
    "titled.txt": f"Pages to watch, May\n\n{A}\n{B}\n",
    "remarks.txt": f"{A}\tTerms of use\n{B} - the city\n",
    "markdown.txt": f"```\n- <{A}>\n2. {B}\n```\n",
    "quoted.txt": f'"{A}",\n"{B}"\n',
    "utf-16.txt": f"name\turl\r\nTerms\t{A}\r\nCity\t{B}\r\n".encode("utf-16"),
    "packed.csv.gz": gzip.compress(f"url,n\n{A},1\n{B},2\n".encode()),
    "heading.csv": f'Name,Page URL,Source\n"Terms,\nin full",{A},http://example.net\nCity,{B},\n,,\n',
    "semicolons.csv": f"Export of 3 May;;\n;;\nname;link;n\nTerms;{A};1,5\nCity;{B};2,5\n",
    "excel.csv": f"sep=;\n{A};Terms, old, long\n{B};City, new, short\n",
    "foreign.csv": f"Titel;Adresse\nAGB;{A}\nStadt;{B}\n",
    "headless.csv": f"Terms,{A},1\nCity,{B},2\n",
    "titled-headless.csv": f"My pages\n\n{A},Terms\n{B},City\n",
    "numbered.csv": f"#,url\n#1,{A}\n#N/A,{B}\n",
    "tagged.csv": f"n,tag,url\n,#legal,{A}\n,#city,{B}\n",
    "stray-quote.csv": f'url,n\n# the 5" list\n{A},1\nurl,n\n{B},2\n',
    "latin-1.csv": f"name,url\nCafé,{A}\nStadt,".encode("latin-1") + B.encode(),
    "lines.jsonl": f'// May\n{{"id": 1, "URL": "{A}"}}\n\n{{"link": "{B}"}}\n',
    "list.json": f'[\n  "{A}",\n  {{"url": "{B}"}}\n]\n',
    "object.json": f'{{\n  "urls": ["{A}", "{B}"]\n}}\n',
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_as_people_save_it_gives_the_clean_files_seeds(name):
    assert read(name, SAVED[name]) == [A, B]


@pytest.mark.parametrize("name", ["seeds.txt", "seeds.csv"])
@pytest.mark.parametrize("heading", ["", "url\n"])
def test_one_column_keeps_the_commas_in_its_urls(name, heading):
    urls = [A, "http://example.org/map?at=51.5,0.1;z=3", B]
    assert read(name, heading + "\n".join(urls)) == urls


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("a.txt", f"{A}\nnot a url\n{B}", "line 2: 'not a url' is not a URL"),
        ("a.txt", f"htp:/example.org\n\n{A}\n{B}", "line 1: 'htp:/example.org' is not a URL"),
        ("a.txt", f"{A}\n{A} Terms of use\n{B}", "line 2: its URL has a space"),
        ("a.txt", f"{A}\n{A}\t{B}\n{B}", "line 2: it has several URLs"),
        ("a.txt", f"{A}\n{A}/café\n".encode("latin-1") + B.encode(), "not UTF-8"),
        ("a.csv", f"url,n\n{A},1\n,2\n{B},3", "line 3: its URL column is empty"),
        ("a.csv", f"url,n\n{A},1\n{A} {B},2\n{B},3", "line 3: its URL column has several"),
        ("a.csv", f'url,n\n{A},1\n{B},2\n"{A},3\n{B},4\n', "line 4: bad quoting, up to line 5"),
        ("a.jsonl", f'{{"url": "{A}"}}\n{{"url": \n{{"url": "{B}"}}', "line 2: it is not a JSON"),
        ("a.json", f'["{A}", {{"id": 2}}, "{B}"]', 'entry 2: it has no "url"'),
    ],
)
def test_a_bad_line_is_named_and_the_rest_are_read(name, content, problem):
    seeds = read(name, content)
    (error,) = [seed for seed in seeds if seed.startswith("!")]
    assert error.startswith(f"! {name}, ")
    assert problem in error
    assert [seed for seed in seeds if seed != error] == [A, B]


@pytest.mark.parametrize("content", ["", "# none yet\n", "name,url\n", "[]"])
def test_a_file_with_no_seed_says_so(content):
    assert read("a.csv", content) == ["! a.csv has no URL"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"PK\x03\x04\x14\0\0\0", "not a text file"),
        (gzip.compress(A.encode())[:-6], "ended before"),
        (b"a" * 2_000_001, "over 2 MB"),
        (gzip.compress(b"a" * 2_000_001), "over 2 MB"),
    ],
    ids=["spreadsheet", "cut off", "large", "inflating"],
)
def test_a_file_that_cannot_be_read_as_text_is_refused(content, cause, monkeypatch):
    monkeypatch.setattr(text, "MAX_BYTES", 2_000_000)
    with pytest.raises(InputError, match=cause):
        read("seeds", content)


def test_a_dash_is_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(f"{A}\n{B}\n".encode())))
    assert list(read_seeds(Path("-"))) == [A, B]


def test_any_table_with_a_url_heading_gives_that_column():
    chance = random.Random(3)
    others = ["", "Terms, old", 'the "new" one', "a;b|c", "two\nlines", "http://example.net/", "7"]
    for _ in range(200):
        urls = [f"{A}?at={n}{chance.choice(['', ',1', ';1'])}" for n in range(chance.randint(1, 5))]
        before, after = chance.randint(0, 2), chance.randint(1, 2)
        table = io.StringIO()
        quoting = chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
        writer = csv.writer(table, delimiter=chance.choice(",;\t|"), quoting=quoting)
        writer.writerow(["name"] * before + ["URL"] + ["note"] * after)
        for url in urls:
            writer.writerow(
                [*chance.choices(others, k=before), url, *chance.choices(others, k=after)]
            )
        assert read("seeds", table.getvalue()) == urls, table.getvalue()


def test_any_text_gives_seeds_or_errors():
    chance = random.Random(4)
    pieces = [A, "url", "example.org", "sep=", "- ", *'\n\n\n,;\t|"#{}[]<> ']
    for _ in range(500):
        content = "".join(chance.choices(pieces, k=chance.randint(0, 12)))
        seeds = read(chance.choice(["a.txt", "a.csv"]), content)
        assert seeds
        assert all(seed.startswith(("http", "! a.")) for seed in seeds)


def test_an_argument_is_a_file_if_it_exists_or_looks_like_one():
    Path("watch.list2").touch()
    files = [
        "-",
        "watch.list2",
        "missing.txt",
        "./missing",
        "lists/may",
        "/lists/may",
        "00.warc.gz",
    ]
    urls = ["example.org", "example.org/a.txt", "http://wiki/a.csv", "localhost/a", "[::1]:80/a"]
    assert list(filter(names_file, files + urls)) == files
