"""Pages from templates. Everything is escaped, and a report's sources become links."""

import html
import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote, urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from starlette.requests import Request
from starlette.responses import HTMLResponse

from seolbi.messages import Argument, Language, Message, message
from seolbi.plant.people import LOCAL
from seolbi.report.document import Block, printable
from seolbi.report.html import block_html
from seolbi.report.orders import OrderWriter
from seolbi.report.wording import Placed, Wording


def language_of(request: Request) -> Language:
    wishes = f"{request.cookies.get('language', '')},{request.headers.get('accept-language', '')}"
    first = re.search(r"(?:^|,)\s*(ko|en)\b", wishes.lower())
    return "en" if first and first[1] == "en" else "ko"


def render(request: Request, template: str, status: int = 200, /, **context: Any) -> HTMLResponse:
    language, profile = language_of(request), request.app.state.server.desk.site.config
    person, say = getattr(request.state, "person", None), Wording(language, profile.currency)

    def word(key: str, /, **args: Argument) -> str:
        return message(key if "." in key else f"web.{key}", **args).text(language)

    page = _TEMPLATES.get_template(f"{template}.html").render(
        context,
        t=word,
        say=say,
        writer=OrderWriter(say, profile.timezone),
        local_time=lambda moment: say.moment(moment and moment.astimezone(profile.timezone)),
        language=language,
        plant=profile.name,
        person=person,
        is_signed_in=person not in (None, LOCAL),
        path=request.scope["path"],
    )
    return HTMLResponse(page, status)


def machine_url(id: str) -> str:
    return f"/equipment/{quote(id, safe='', errors='replace')}"


def _manual_url(place: Placed) -> str:
    return "/manual?" + urlencode(
        {"file": place.file, "section": place.section} | ({"page": place.page} if place.page else {})
    )


def _linked(blocks: Iterable[Block], places: Iterable[Placed | None], language: Language) -> Markup:
    urls = {html.escape(printable(Wording(language, "").source(each))): _manual_url(each) for each in places if each}
    body = "\n".join(map(block_html, blocks))
    if urls:
        sources = "|".join(map(re.escape, sorted(urls, key=len, reverse=True)))
        body = re.sub(sources, lambda m: f'<a class="citation" href="{html.escape(urls[m[0]])}">{m[0]}</a>', body)
    return Markup(body)


_TEMPLATES = Environment(
    loader=PackageLoader("seolbi.ui.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=lambda value: printable(value) if type(value) is str else value,
)
_TEMPLATES.globals |= {"machine_url": machine_url, "linked": _linked}
_TEMPLATES.filters["in_language"] = Message.text
