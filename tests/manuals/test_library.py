"""Looking codes up, and keeping up with the files."""

import shutil
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest

from seolbi.manuals.folder import has_manuals
from seolbi.manuals.index import indexing
from seolbi.manuals.library import Manuals, applies_to


def alarm(code, cause="마모"):
    return f"## {code}\n\n원인: {cause}\n\n"


def causes(entries):
    return [entry.cause for entry in entries]


def test_a_model_has_its_own_meaning_before_the_general_one(library):
    manuals = library(
        {
            "a.md": alarm("E-1", "공통"),
            "VM-500/a.md": alarm("E1", "주축"),
            "TL-250/sub/a.md": alarm("E-1", "척"),
        }
    )
    assert manuals.models() == ["TL-250", "VM-500"]
    assert causes(manuals.lookup("E-1", ["vm500"])) == ["주축", "공통"]
    assert causes(manuals.lookup("ｅ－１", [""])) == ["공통"]
    assert {e.cause for e in manuals.lookup("E-1") if applies_to(e, "tl 250")} == {"척", "공통"}
    assert manuals.search("주축", ["TL-250"]) == []


def test_leading_zeros_are_judged_in_scope_and_a_near_code_is_not_found(library):
    manuals = library({"A/a.md": alarm("E00730", "가"), "B/a.md": alarm("E0730", "나")})
    assert causes(manuals.lookup("E730", ["A"])) == ["가"]
    assert manuals.lookup("E730") == manuals.lookup("E73", ["A"]) == manuals.lookup("") == []


def test_the_fullest_entry_is_first(library):
    manuals = library({"a.md": alarm("E-1", "짧음"), "b.md": alarm("E-1", "자세함") + "조치: 교체"})
    assert causes(manuals.lookup("E-1")) == ["자세함", "짧음"]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("8003[101]", ["exact", "range", "any"]),
        ("8003[111]", ["range", "any"]),
        ("Alarm 8003[112]", ["any"]),
        ("8004[1]", []),
        ("E-09", ["series"]),
        ("E-12", []),
    ],
)
def test_ranges_come_below_an_exact_entry(library, code, expected):
    headings = {"8003[xx]": "any", "8003[100 - 111]": "range", "8003[101]": "exact", "E-08 ~ E-11": "series"}
    manuals = library({"a.md": "".join(map(alarm, headings, headings.values()))})
    assert causes(manuals.lookup(code)) == expected


def test_only_changed_files_are_read_again(library, tmp_path, monkeypatch):
    manuals = library({"a.md": alarm("E-1"), "b.md": alarm("E-2"), "c.md": alarm("E-3")})
    version, book = manuals.version, manuals.codes()
    read, real = [], indexing.read_blocks
    monkeypatch.setattr(indexing, "read_blocks", lambda path: read.append(path.name) or real(path))
    manuals.refresh()
    assert manuals.codes() is book
    assert Manuals(tmp_path / "plant", tmp_path / "index").version == version

    (tmp_path / "plant/manuals/a.md").write_text(alarm("E-9", "균열"), encoding="utf-8")
    (tmp_path / "plant/manuals/c.md").unlink()
    manuals.refresh()
    assert read == ["a.md"]
    assert manuals.version != version
    assert manuals.codes().codes == ("E-9", "E-2")
    assert [entry.section for entry in manuals.search("마모")] == ["E-2"]


def test_bad_files_are_recorded_and_the_rest_work(library):
    litter = dict.fromkeys(["~$a.md", ".a.md", ".git/a.md", "Thumbs.db"], alarm("E-9"))
    manuals = library({"a.md": alarm("E-1"), "b.dwg": "x", "c.txt": bytes(range(256)), "d.md": ""} | litter)
    good, unsupported, binary, empty = manuals.files()
    assert (good.name, good.entries, good.error) == ("manuals/a.md", 1, None)
    assert "manuals/b.dwg" in unsupported.error.text("ko")
    assert "manuals/c.txt is not text" in binary.error.text("en")
    assert [problem.key for problem in empty.problems] == ["manuals.empty"]
    assert manuals.codes().codes == ("E-1",)


def test_decomposed_korean_names(tmp_path):
    assert not has_manuals(tmp_path / "missing")
    path = tmp_path / unicodedata.normalize("NFD", "매뉴얼/프레스/SOP-금형교체.md")
    path.parent.mkdir(parents=True)
    assert not has_manuals(tmp_path)
    path.write_text("1. 금형을 뺀다.", encoding="utf-8")
    assert has_manuals(tmp_path)
    (entry,) = Manuals(tmp_path, tmp_path / ".seolbi").lookup("SOP-금형교체", ["프레스"])
    assert entry.file == "매뉴얼/프레스/SOP-금형교체.md"


def test_a_deleted_or_damaged_index_is_rebuilt(library, tmp_path):
    manuals = library({"a.md": alarm("E-1")})
    shutil.rmtree(tmp_path / "index")
    assert causes(manuals.lookup("E-1")) == ["마모"]
    (tmp_path / "index/manuals.sqlite").write_bytes(b"junk" * 500)
    assert causes(manuals.search("마모")) == ["마모"]


def test_threads_and_instances_share_an_index(library, tmp_path):
    library({f"{n}.md": alarm(f"E-{n}") for n in range(8)})
    pair = [Manuals(tmp_path / "plant", tmp_path / "fresh") for _ in range(2)]
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda n: [e.section for e in pair[n % 2].lookup(f"E-{n}")], range(8))
    assert list(found) == [[f"E-{n}"] for n in range(8)]


def test_manuals_written_by_others(library, outside):
    names = [
        "manuals/motoros2/troubleshooting.md",
        "manuals/grbl/alarm_codes_en_US.csv",
        "chillers/alert_rule.csv",
    ]
    manuals = library({name.removeprefix("manuals/"): (outside / name).read_bytes() for name in names})
    (entry,) = manuals.lookup("8003[1]")
    assert "`RS000 = 2`.\nThen reboot your robot controller." in entry.remedy
    assert [e.section for e in manuals.lookup("8011[25]")] == ["Alarm: 8011[23 - 54]", "Alarm: 8011[xx]"]
    assert manuals.search("what does 8010[7] mean")[0].section == "Alarm: 8010[xx]"
    assert [manuals.lookup(code)[0].section for code in ("1", "9")] == ["1 Hard limit", "9 Homing fail"]
    assert manuals.lookup("RUL0018")[0].section == "RUL0018 Chiller - Evaporator Approach High"
