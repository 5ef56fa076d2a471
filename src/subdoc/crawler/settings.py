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
    "subdoc.crawler.middlewares.Pacing": 890,
    # These would follow archived redirects out of the archive, retry archived errors, and trust
    # headers that lie about compression.
    "scrapy.downloadermiddlewares.redirect.RedirectMiddleware": None,
    "scrapy.downloadermiddlewares.redirect.MetaRefreshMiddleware": None,
    "scrapy.downloadermiddlewares.retry.RetryMiddleware": None,
    "scrapy.downloadermiddlewares.httpcompression.HttpCompressionMiddleware": None,
    "scrapy.downloadermiddlewares.cookies.CookiesMiddleware": None,
}
# Both would open a port. Unlike their own switches, this also saves the time to import them.
EXTENSIONS = {
    "scrapy.extensions.telnet.TelnetConsole": None,
    "scrapy.extensions.remote_control.RemoteControl": None,
}

DOWNLOAD_HANDLERS = dict.fromkeys(("data", "file", "ftp", "s3"))
DOWNLOAD_FAIL_ON_DATALOSS = False
DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_WARNSIZE = 0

# Each archive's gate limits its requests, so that none waits here after it was given its turn.
CONCURRENT_REQUESTS = 256
CONCURRENT_REQUESTS_PER_DOMAIN = 64
RESPONSE_MAX_ACTIVE_SIZE = 0
