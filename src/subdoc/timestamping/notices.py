"""The stock phrases of pages that stand in for the real one."""

import re
from enum import StrEnum


class Flaw(StrEnum):
    """Why a capture is not good."""

    HTTP_ERROR = "HTTP error"
    NOT_FOUND = "not found"
    REDIRECT = "redirect elsewhere"
    SELF_REDIRECT = "redirect to the same page"
    NOT_HTML = "not HTML"
    EMPTY = "no text"
    SCRIPT_SHELL = "script shell"
    OUTAGE = "outage notice"
    CHALLENGE = "bot challenge"
    FOR_SALE = "domain for sale"
    ARCHIVE_PAGE = "the archive's own page"
    STAND_IN = "a brief stand-in for the page"


_PHRASES = {
    Flaw.FOR_SALE: r"""
        domain(?:[ ]name)?(?:[ ]\S+)?[ ](?:is|may[ ]be|might[ ]be)[ ](?:\w+[ ]){0,2}for[ ](?:sale|purchase)
        | \w\.[a-z]{2,12}[ ](?:is|may[ ]be)[ ]for[ ]sale | domain[ ]for[ ]sale
        | (?:buy|purchase|bid[ ]on|inquire[ ]about|offer[ ]on)[ ]this[ ]domain
        | (?:domain|page)(?:[ ]name)?[ ](?:is|has[ ]been)[ ](?:\w+[ ])?parked | parked[ ]free
        | domain(?:[ ]name|[ ]registration)?(?:[ ]\S+)?[ ]has[ ]expired
        | domain[ ].{0,40}(?:zum[ ]verkauf|kaufen|erwerben) | domaine[ ].{0,40}(?:à[ ]vendre|en[ ]vente)
        | dominio[ ].{0,40}(?:en|a[ ]la|in)[ ]ven(?:ta|dita) | домен[ ].{0,30}прода[её]тся
        | 域名.{0,12}(?:出售|转让) | ドメイン.{0,20}(?:販売中|売り出し|購入)""",
    Flaw.CHALLENGE: r"""
        checking[ ](?:your[ ]browser|if[ ]the[ ]site[ ]connection) | ^just[ ]a[ ]moment\W*$
        | (?:verify|verifying|confirm|prove|make[ ]sure)[ ](?:that[ ])?you(?:[ ]are|.re)[ ]
          (?:a[ ]human|human|not[ ]a[ ](?:ro)?bot)
        | are[ ]you[ ]a[ ](?:robot|human) | complete[ ]the[ ](?:security[ ]check|captcha)
        | ^attention[ ]required | ddos[ ]protection[ ]by | unusual[ ]traffic[ ]from
        | ^access[ ](?:to[ ]this[ ]page[ ]has[ ]been[ ])?denied | you[ ]have[ ]been[ ]blocked
        | incapsula[ ]incident | pardon[ ]our[ ]interruption | requested[ ]url[ ]was[ ]rejected
        | enable[ ]javascript[ ]and[ ]cookies | ^(?:429[ ])?too[ ]many[ ]requests
        | performing[ ]security[ ]verification""",
    Flaw.ARCHIVE_PAGE: r"""
        excluded[ ]from[ ]the[ ]wayback[ ]machine | wayback[ ]machine[ ](?:has[ ]not|doesn.t[ ]have)
        | got[ ]an[ ]http[ ]\d{3}[ ]response[ ]at[ ]crawl[ ]time | ^pywb[ ]error
        | internet[ ]archive[ ]services[ ]are[ ]temporarily[ ]offline""",
    Flaw.OUTAGE: r"""
        (?:down|closed|offline|unavailable)[ ](?:for|due[ ]to)[ ](?:\w+[ ]){0,2}maintenance
        | (?:under|undergoing|performing|carrying[ ]out|doing)[ ](?:\w+[ ]){0,2}maintenance
        | maintenance[ ]mode | ^(?:we(?:.ll|[ ]will)[ ])?(?:be[ ])?(?:right[ ]back|back[ ](?:soon|shortly))
        | (?:site|service|server|page)[ ](?:is[ ])?(?:temporarily|currently)[ ](?:unavailable|offline|down)
        | ^(?:5\d\d\W+)?(?:service[ ]unavailable|internal[ ]server[ ]error|bad[ ]gateway)
        | gateway[ ]time-?out | technical[ ]difficulties | please[ ]try[ ]again[ ]later
        | error[ ]establishing[ ]a[ ]database | (?:not|unable[ ]to|can.t)[ ]connect[ ]to[ ](?:\w+[ ]){0,2}(?:database|mysql)
        | account[ ](?:has[ ]been[ ])?suspended | bandwidth[ ]limit[ ]exceeded
        | ^welcome[ ]to[ ]nginx | ^it[ ]works!$
        | wartungsarbeiten | (?:en|de)[ ]maintenance\b | en[ ]mantenimiento | in[ ]manutenzione
        | технические[ ]работы | メンテナンス中 | 维护中""",
    Flaw.NOT_FOUND: r"""
        ^\W*(?:error\W*)?404\b(?:\W*$|.{0,20}(?:found|error)) | ^(?:\w+\W+)?(?:page|file)[ ]not[ ]found
        | ^not[ ]found$
        | page[ ](?:you[ ].{0,25})?(?:could[ ]not|couldn.t|cannot|can.t)[ ]be[ ]found
        | seite[ ]nicht[ ]gefunden | page[ ](?:introuvable|non[ ]trouvée) | página[ ]no[ ]encontrada
        | страница[ ]не[ ]найдена | ページが見つかりません""",
    Flaw.SCRIPT_SHELL: r"""
        (?:enable|turn[ ]on|activate|requires?|needs?|without)[ ]javascript
        | javascript[ ](?:is[ ]|must[ ]be[ ])(?:required|disabled|enabled|not[ ])
        | ^(?:loading|please[ ]wait|redirecting)(?:\W*$|\W+\w+\W+\w*\W*$)""",
}
_PATTERNS = {flaw: re.compile(phrases, re.X) for flaw, phrases in _PHRASES.items()}
_MAX_NOTICE_CHARS = 400


def notice_in(block: str) -> Flaw | None:
    """The kind of notice that a block reads like, if any."""
    if len(block) > _MAX_NOTICE_CHARS:
        return None
    text = block.lower()
    return next((flaw for flaw, pattern in _PATTERNS.items() if pattern.search(text)), None)
