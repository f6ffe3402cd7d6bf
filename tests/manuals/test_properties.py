from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from seolbi.manuals.readers import read_blocks
from seolbi.manuals.splitting.splitter import split

quick = settings(
    derandomize=True,
    max_examples=150,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
PIECES = [
    *[
        "\n",
        "\n\n",
        "# ",
        "## ",
        "- ",
        "1. ",
        "**",
        "|",
        "|---|---|\n",
        "```",
        "---",
        ",",
        '"',
        "\t",
        " ",
        ":",
        "\f",
    ],
    *[
        "E-1",
        "OCD",
        "8003[1 - 3]",
        "SOP-금형",
        "Alarm ",
        "12",
        "원인",
        "조치:",
        "코드",
        "목차",
        "마모",
        "İ",
        "①",
        "~",
    ],
]
soup = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)
suffixes = st.sampled_from([".md", ".txt", ".csv"])
prose = st.lists(st.sampled_from(["베어링", "마모", "fan", "0.5 MPa", "BRG-002를", "(좌)"]), min_size=1).map(" ".join)


def entries_of(folder, name, text):
    (folder / name).write_text(text, encoding="utf-8-sig")
    return [listing.entry for listing in split(read_blocks(folder / name), name).listings]


@quick
@given(soup, suffixes)
def test_any_text_splits_and_fields_are_the_manuals_words(tmp_path, text, suffix):
    for entry in entries_of(tmp_path, f"a{suffix}", f"x\n{text}"):
        assert entry.text
        for field in (entry.cause, entry.remedy, entry.parts, entry.duration):
            assert all(line in entry.text for line in field.split("\n"))


@quick
@given(
    st.dictionaries(st.from_regex(r"(E-|SV|AL\.)[0-9]{1,4}", fullmatch=True), st.tuples(prose, prose)),
    suffixes,
)
def test_alarms_come_back_as_written(tmp_path, alarms, suffix):
    top, layout = {
        ".md": ("# 알람\n", "## {} 이상\n**원인:** {}\n\n### 조치\n{}\n"),
        ".txt": ("알람\n\n", "{} 이상\n원인: {}\n조치:\n{}\n"),
        ".csv": ("코드,원인,조치\n", "{},{},{}\n"),
    }[suffix]
    text = top + "".join(layout.format(code, *fields) for code, fields in alarms.items())
    entries = entries_of(tmp_path, f"a{suffix}", text)
    assert {e.codes[0]: (e.cause, e.remedy) for e in entries if e.codes} == alarms


def test_no_query_is_a_syntax_error(library):
    manuals = library({"a.md": "## E-1 진동\n원인: 마모"})

    @quick
    @given(st.text() | soup)
    def search(query):
        assert manuals.search(query) in ([], manuals.entries())

    search()
