"""The Scrapy project: lists a page's captures in web archives, and fetches those that matter."""
