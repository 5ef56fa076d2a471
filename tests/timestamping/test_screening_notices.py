"""Notices against real pages that resemble them. The pages are made up, after their kinds.

Each line of a sample is one block.
"""

# ruff: noqa: E501

import pytest

from subdoc.timestamping.captures import Capture
from subdoc.timestamping.notices import Flaw
from subdoc.timestamping.screening import Screen
from tests.support.pages import URL, A, B, C, year

NOTICES = {
    Flaw.OUTAGE: """
        Scheduled Maintenance
        Our systems are being updated and will be available again at 09:00 GMT. Thank you for your patience.

        Sorry, this site is temporarily closed while we make some improvements.

        Sorry but this board is currently unavailable.

        503 Service Unavailable
        No server is available to handle this request.

        Microsoft OLE DB Provider for ODBC Drivers error '80004005'
        [Microsoft][ODBC SQL Server Driver]Timeout expired
        /page.asp, line 14

        Fatal error: Allowed memory size of 33554432 bytes exhausted (tried to allocate 71 bytes) in /var/www/index.php on line 88

        We're doing some work on the site and will be back shortly.

        An error occurred while processing your request.
        Reference #97.2c1

        Site down for maintenance

        We’ll be back soon!
        Sorry for the inconvenience but we’re performing some maintenance at the moment. If you need to you can always contact us, otherwise we’ll be back online shortly!
        — The Team

        Briefly unavailable for scheduled maintenance. Check back in a minute.

        Our website is currently undergoing scheduled maintenance and should return this afternoon.

        Harbourline is down for planned maintenance until 6 a.m.

        Service Temporarily Unavailable
        The server is temporarily unable to service your request due to maintenance downtime or capacity problems. Please try again later.
        Apache/2.2.3 (CentOS) Server at example.org Port 80

        502 Bad Gateway
        nginx/1.14.0

        Error establishing a database connection
        This either means that the username and password information in your configuration file is incorrect or we can't contact the database server at localhost. This could mean your host's database server is down.
        Are you sure you have the correct username and password?

        Warning: mysql_connect() [function.mysql-connect]: Too many connections in /home/ferry/public_html/db.php on line 12

        Database Error: Unable to connect to the database:Could not connect to MySQL

        Site off-line
        The site is currently not available due to technical problems. Please try again later. Thank you for your understanding.
        If you are the maintainer of this site, please check your database settings in the settings.php file and ensure that your hosting provider's database server is running.

        This Account has been suspended.
        Contact your hosting provider for more information.

        Bandwidth Limit Exceeded
        The server is temporarily unable to service your request due to the site owner reaching his/her bandwidth limit. Please try again later.

        Welcome to nginx!
        If you see this page, the nginx web server is successfully installed and working. Further configuration is required.
        Thank you for using nginx.

        Error 521
        Web server is down
        What happened?
        The web server is not returning a connection. As a result, the web page is not displaying.
        If you are a visitor of this website: Please try again in a few minutes.
        If you are the owner of this website: Contact your hosting provider letting them know your web server is not responding.
        Cloudflare Ray ID: 4f1c2a

        Sorry, we're experiencing technical difficulties. Our engineers have been told.

        We are upgrading our website to serve you better. Please check back in a few hours.

        There has been a critical error on this website.

        Oops! Something went wrong.

        {"error": "upstream request timeout", "status": 504}

        Wartungsarbeiten
        Unsere Seite ist wegen Wartungsarbeiten vorübergehend nicht erreichbar.

        Notre site est actuellement en maintenance. Merci de revenir plus tard.

        На сайте ведутся технические работы. Приносим извинения за неудобства.

        ただいまメンテナンス中です。しばらくお待ちください。""",
    Flaw.CHALLENGE: """
        Vercel Security Checkpoint
        We're verifying your browser

        Checking the site connection security
        This page requires cookies to be enabled in your browser settings.

        One moment, please...
        Please wait while your request is being verified...

        Your access to this site has been limited by the site owner
        Your access to this service has been limited. (HTTP response code 503)

        Please stand by, while we are checking your browser...

        Checking your browser before accessing example.org.
        This process is automatic. Your browser will redirect to your requested content shortly.
        Please allow up to 5 seconds…
        DDoS protection by Cloudflare

        example.org
        Verifying you are human. This may take a few seconds.
        example.org needs to review the security of your connection before proceeding.

        Just a moment...
        Enable JavaScript and cookies to continue

        One more step
        Please complete the security check to access example.org
        Why do I have to complete a CAPTCHA?
        Completing the CAPTCHA proves you are a human and gives you temporary access to the web property.
        What can I do to prevent this in the future?
        If you are on a personal connection, like at home, you can run an anti-virus scan on your device to make sure it is not infected with malware.
        If you are at an office or shared network, you can ask the network administrator to run a scan across the network looking for misconfigured or infected devices.

        Sorry, you have been blocked
        This website is using a security service to protect itself from online attacks. The action you just performed triggered the security solution. There are several actions that could trigger this block including submitting a certain word or phrase, a SQL command or malformed data.
        You can email the site owner to let them know you were blocked.

        Access Denied
        You don't have permission to access "http://example.org/page" on this server.
        Reference #18.5d3e

        Pardon Our Interruption
        As you were browsing something about your browser made us think you were a bot. There are a few reasons this might happen:
        You're a power user moving through this website with super-human speed.
        You've disabled cookies in your web browser.

        Press & Hold to confirm you are a human (and not a bot).

        Please enable JS and disable any ad blocker

        Request unsuccessful. Incapsula incident ID: 1250-3391

        The requested URL was rejected. Please consult with your administrator.

        Making sure you're not a bot!
        Loading...

        Our systems have detected unusual traffic from your computer network. Please try your request again later.

        Unfortunately, our website is currently unavailable in most European countries. We are engaged on the issue and committed to looking at options that support our full range of digital offerings.

        Подтвердите, что вы не робот""",
    Flaw.FOR_SALE: """
        Example.org is available for purchase
        Buy now $2,495

        Interested in example.org? Make an offer today.

        example.org - This website is for sale! - ferry Resources and Information.

        This domain is for sale.

        example.org is for sale!
        Get a price in less than 24 hours. Fill out the form below, and one of our brokers will have a price to you within one business day.
        Safe and secure transactions
        Fast and easy transfers

        The domain example.org may be for sale. Click here to inquire about this domain.
        Related Searches:
        Cheap Ferry Tickets
        Car Insurance

        Buy this domain
        This webpage was generated by the domain owner using a parking service. Disclaimer: the service maintains no relationship with third party advertisers. Reference to any specific service or trade mark is not controlled by it nor does it constitute or imply its association, endorsement or recommendation.

        This Web page is parked FREE, courtesy of a registrar.
        Want to buy this domain? Our brokers can help.

        example.org is your first and best source for all of the information you’re looking for. From general topics to more of what you would expect to find here, example.org has it all. We hope you find what you are searching for!

        NOTICE: This domain name expired on 03/14/2008 and is pending renewal or deletion.

        This domain has expired. If you owned this name, contact your registrar to renew it.

        example.org
        What you need, when you need it
        Related Searches
        Ferry Crossings
        Hotels
        Sponsored Listings

        This domain was recently registered at a registrar. Please check back later!

        Diese Domain steht zum Verkauf!

        Ce nom de domaine est à vendre.

        Этот домен продаётся

        您访问的域名正在出售""",
    Flaw.NOT_FOUND: """
        Whoops, we can't find that page.

        Sorry, no posts matched your criteria.

        404

        Error 404 - Page Not Found

        Not Found
        The requested URL /page was not found on this server.
        Additionally, a 404 Not Found error was encountered while trying to use an ErrorDocument to handle the request.

        Oops! That page can’t be found.
        It looks like nothing was found at this location. Maybe try one of the links below or a search?

        Sorry, the page you are looking for does not exist or has been moved.

        We're sorry, but we couldn't find the page you requested. Try our home page instead.

        The page cannot be found
        The page you are looking for might have been removed, had its name changed, or is temporarily unavailable.
        Please try the following:
        Make sure that the Web site address displayed in the address bar of your browser is spelled and formatted correctly.
        If you reached this page by clicking a link, contact the Web site administrator to alert them that the link is incorrectly formatted.
        Click the Back button to try another link.
        HTTP Error 404 - File or directory not found.

        Sorry, but you are looking for something that isn't here.

        This article is no longer available.

        Die angeforderte Seite wurde leider nicht gefunden.

        La page que vous cherchez n'existe pas.

        お探しのページは見つかりませんでした。""",
    Flaw.SCRIPT_SHELL: """
        Please turn on JavaScript and reload the page.

        Your browser does not support JavaScript!

        Loading...

        You need to enable JavaScript to run this app.

        We're sorry but ferry-app doesn't work properly without JavaScript enabled. Please enable it to continue.

        JavaScript is not available.
        We’ve detected that JavaScript is disabled in this browser. Please enable JavaScript or switch to a supported browser to continue using this site.

        Loading, please wait…

        You should be redirected quickly, if not click here.""",
    Flaw.ARCHIVE_PAGE: """
        Hrm.
        The Wayback Machine has not archived that URL.
        This page is available on the web! Help make the Wayback Machine more complete!

        Sorry.
        This URL has been excluded from the Wayback Machine.

        Loading...
        Got an HTTP 302 response at crawl time
        Redirecting to...
        Impatient?

        Temporarily Offline
        Internet Archive services are temporarily offline.
        Please check our official accounts for the latest information. We apologize for the inconvenience.

        Page cannot be crawled or displayed due to robots.txt.

        URL Not Found
        The url http://example.org/page could not be found in this collection.""",
}

REAL_PAGES = """
    Closed for the winter. We'll be back in April with a new timetable.

    Our shop is closed for maintenance on Monday 3 May. Online orders are not affected.

    The server is down to its last free disk, so please delete old uploads before Friday.

    System maintenance
    Each pump should be drained and greased twice a year.

    JavaScript is required reading for the second term, along with a short course on databases.

    Temporarily unavailable: blue mugs, large shirts. Everything else is in stock.

    We are performing maintenance dredging in the harbour throughout June.

    Are you human? A lecture series on minds and machines, every Thursday at seven.

    Site maintenance
    Volunteers meet on the first Saturday of the month to mow the grass and mend fences.

    Hello.

    We have moved to 4 Quay Street.

    The ferry no longer runs. Thank you to everyone who sailed with us over forty years.

    We do not sell your data.

    The swimming pool is closed for maintenance until March. We apologise for the inconvenience.

    We are carrying out maintenance on the north pier, so boats leave from the south pier today.

    The lift is undergoing maintenance and the stairs are the only way to the upper deck.

    Ferry service is currently unavailable between the islands because of ice in the sound.

    Boiler maintenance
    We offer scheduled maintenance for gas boilers of every make, at a fixed yearly price.

    Maintenance mode
    To put the router into maintenance mode, hold the reset button for ten seconds. The lamp turns amber and the device stops forwarding traffic until you restart it. Settings are kept, and firmware can be loaded over the serial port. Restart it by pulling the plug.

    Last week the site was down for maintenance, and we used the time to scan the old timetables.

    After years of dithering I decided to buy this domain and write about boats here.

    How to tell whether a domain is for sale: look up its owner, write politely, and never name the first price.

    Cottage for sale
    The house is for sale with two acres of land and a mooring. Make an offer by Friday.

    Ferry.js is a small library for timetables. It needs JavaScript modules and nothing else.

    How to enable JavaScript
    Open the settings of your browser, choose Privacy, and tick the box beside scripts.

    Tide calculator
    This page requires JavaScript.
    Enter a date and a harbour, and the table below shows high and low water, worked out from the harmonic constants of the last survey.

    Loading...
    The harbour ferry carries twelve cars and ninety passengers, and has done so without a break since the bridge was closed to traffic.

    Loading the van
    Heavy boxes go in first.

    A 404 is the status that a server sends when a page cannot be found; a 410 says that it is gone for good.

    404 Harbour Road
    Open daily from nine to five.

    Are you a robot enthusiast? Our club meets on Tuesdays in the library's basement.

    Access denied: a history of locks, from wooden pins to the electronic key card.

    The Wayback Machine has copies of our first timetable, for those who like old things.

    Lost and found
    Nothing found this week except one blue glove.

    It works! After three winters in the shed, the old engine turned over on Sunday.

    Tickets for the regatta are sold out. Please try again later, as returns go on sale on Friday.

    Be right back is the name of our new album, out in May on vinyl and cassette.

    Wegen Wartungsarbeiten an der Brücke fährt die Fähre im Mai auch nachts."""

MENU = "<nav><a href=/>Home</a> <a href=/fares>Fares</a> <a href=/about>About us</a></nav>"
FOOTER = """<footer><p>Harbour Ferries is a company registered in the county, and is licensed to
carry passengers on inland and coastal waters.<p>Timetables are given in good faith, and the company
accepts no liability for missed connections, however they are caused.<p>Our offices on the north
pier are open on weekdays from nine to five, and on Saturdays until noon.</footer>"""


def samples(text):
    return [[line.strip() for line in sample.strip().split("\n")] for sample in text.split("\n\n")]


def bare(lines):
    return "".join(f"<p>{line}</p>" for line in lines)


def in_template(lines):
    return f"{MENU}<div>{bare(lines)}</div>{FOOTER}"


def flaws(*pages):
    screen = Screen({page.encode(): page.encode() for page in pages})
    captures = [Capture(n, year(2000 + n), URL, 200, p.encode()) for n, p in enumerate(pages)]
    for capture in captures:
        screen.add(capture)
    return [screen.flaws.get(capture) for capture in captures]


@pytest.mark.parametrize(
    ("flaw", "lines"),
    [
        pytest.param(flaw, lines, id=lines[0][:40])
        for flaw, text in NOTICES.items()
        for lines in samples(text)
    ],
)
def test_a_notice_is_set_aside_wherever_it_comes(flaw, lines):
    for layout in (bare, in_template):
        page, notice = in_template([A, B]), layout(lines)
        assert flaws(notice, page, notice, page, notice) == [flaw, None, flaw, None, flaw]


@pytest.mark.parametrize("lines", samples(REAL_PAGES), ids=lambda lines: lines[0][:40])
def test_a_short_real_page_is_good_alone_and_as_a_rewrite(lines):
    for layout in (bare, in_template):
        assert flaws(layout(lines)) == [None]
        assert flaws(layout([A, B, C]), layout(lines)) == [None, None]


@pytest.mark.parametrize(
    "banner", ["The site is down for maintenance.", "This domain is for sale.", "Loading..."]
)
@pytest.mark.parametrize("rest", [[A, B, C], [A, B]])
def test_a_page_that_gains_a_banner_is_still_the_page(banner, rest):
    assert flaws(in_template([A, B, C]), in_template([banner, *rest])) == [None, None]


def test_a_table_of_short_cells_outweighs_a_widget_that_is_loading():
    timetable = [f"Departs {hour}:15 from pier {hour % 3}" for hour in range(24)]
    assert flaws(bare(["Loading...", *timetable])) == [None]
    pages = bare(timetable), bare(["Loading...", *timetable]), bare(["Loading..."])
    assert flaws(*pages) == [None, None, Flaw.SCRIPT_SHELL]


def test_a_page_that_always_said_so_is_not_a_notice():
    hint = "This site requires JavaScript."
    assert flaws(bare([hint, A]), bare([hint, A, B, C]), bare([hint, B])) == [None] * 3


@pytest.mark.parametrize("mount", ['<div id="root"></div>', "<app-root>\n</app-root>"])
def test_an_empty_mount_is_a_shell_unless_the_page_has_prose(mount):
    page = in_template([A, B])
    assert flaws(page, MENU + mount + FOOTER) == [None, Flaw.SCRIPT_SHELL]
    assert flaws(page, in_template([C]) + mount) == [None, None]
