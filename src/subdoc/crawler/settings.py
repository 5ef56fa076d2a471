"""Scrapy's settings, alike for `subdoc crawl` and `scrapy crawl`."""

from importlib.metadata import version

BOT_NAME = "subdoc"
SPIDER_MODULES = ["subdoc.crawler.spider"]
USER_AGENT = f"subdoc/{version('subdoc')} (dates the paragraphs of archived pages)"
DEFAULT_REQUEST_HEADERS = {"Accept": "*/*", "Accept-Encoding": "gzip"}
LOG_LEVEL = "INFO"

ITEM_PIPELINES = {"subdoc.crawler.pipelines.StoreCaptures": 100}
DOWNLOADER_MIDDLEWARES = {
    "subdoc.crawler.middlewares.Confinement": 10,
    "subdoc.crawler.middlewares.Trouble": 550,
    "subdoc.crawler.middlewares.Pacing": 900,
}

# Scrapy's own handling would follow archived redirects out of the archive, retry archived errors,
# and trust headers that lie about compression.
REDIRECT_ENABLED = False
METAREFRESH_ENABLED = False
RETRY_ENABLED = False
COMPRESSION_ENABLED = False
COOKIES_ENABLED = False
DOWNLOAD_FAIL_ON_DATALOSS = False
DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_WARNSIZE = 0

# Each archive's gate limits its requests, so that none waits here after it was given its turn.
CONCURRENT_REQUESTS = 256
CONCURRENT_REQUESTS_PER_DOMAIN = 64
RESPONSE_MAX_ACTIVE_SIZE = 0

TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
