"""Each arm's right answers, tokens and time as bars, in one SVG that stands alone."""

from collections.abc import Callable, Sequence
from html import escape

from seolbi.evals.scores import ArmScore

_LABELS, _PANEL, _BAR, _ROW, _TOP = 150, 230, 160, 24, 34


def chart(arms: Sequence[ArmScore], say: Callable[[str], str]) -> str:
    panels: list[tuple[str, list[float | None], str, str]] = [
        (say("chart_right"), [arm.share for arm in arms], ".0%", "#2e7d4f"),
        (say("chart_tokens"), [arm.per_question["tokens"] for arm in arms], ",.0f", "#3b6fb6"),
        (say("chart_seconds"), [arm.per_question["seconds"] for arm in arms], ".2f", "#b8691a"),
    ]
    width, height = _LABELS + _PANEL * len(panels), _TOP + _ROW * len(arms) + 6
    shapes = [f'<rect width="{width}" height="{height}" fill="#fff"/>']
    shapes += [
        _text(_LABELS - 10, _TOP + _ROW * row + 13, arm.arm, 'text-anchor="end"') for row, arm in enumerate(arms)
    ]
    for column, (title, values, form, colour) in enumerate(panels):
        left = _LABELS + _PANEL * column
        scale = _BAR / (max(value or 0 for value in values) or 1) if column else _BAR
        shapes.append(_text(left, 20, title, 'font-weight="700"'))
        for row, value in enumerate(values):
            top, end = _TOP + _ROW * row, (value or 0) * scale
            shapes.append(f'<rect x="{left}" y="{top}" width="{max(end, 1):.0f}" height="17" fill="{colour}"/>')
            if not column:
                start, end = (bound * scale for bound in arms[row].interval)
                shapes.append(f'<path d="M{left + start:.0f} {top + 8.5}H{left + end:.0f}" stroke="#1c2430"/>')
            shapes.append(_text(left + end + 6, top + 13, "?" if value is None else format(value, form)))
    start_tag = f'<svg xmlns="http://www.w3.org/2000/svg" role="img" viewBox="0 0 {width} {height}"'
    title = f"<title>{escape(', '.join(title for title, *_ in panels))}</title>"
    return "\n".join([f'{start_tag} font-family="sans-serif" font-size="13" fill="#1c2430">', title, *shapes, "</svg>"])


def _text(x: float, y: float, text: str, attribute: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {attribute}>{escape(text)}</text>'
