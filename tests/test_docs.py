import json
import re
import shlex
import shutil
import tomllib
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from seolbi import Plant
from seolbi.app import site
from seolbi.app.config import PlantConfig
from seolbi.app.watching.watcher import Watcher
from seolbi.maintenance import toolbox
from seolbi.ui.cli import app

from evaluation_figures import generated
from plants import urgencies

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("README*.md")), *sorted(ROOT.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
# Only parsed here: these run until they are stopped, or need a model, and have tests of their own.
NOT_RUN = re.compile(r"^seolbi (serve|watch|mcp)|--model|\$")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.S)


@each_page
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SEOLBI_DATA_DIR", str(tmp_path / "data"))
    shutil.copytree(ROOT / "benchmarks" / "plants", tmp_path / "benchmarks" / "plants")
    (tmp_path / "ours.yaml").write_text("".join(blocks(page, "yaml")), encoding="utf-8")
    for code in blocks(page, "python"):
        exec(code, {"__name__": __name__})
    for line in (line for block in blocks(page, "sh") for line in block.replace("\\\n", "").splitlines()):
        words = shlex.split(line, comments=True)
        if words[:1] == ["make"]:
            assert f"\n{words[1]}:" in (ROOT / "Makefile").read_text(encoding="utf-8")
        elif words[:1] == ["seolbi"] and NOT_RUN.search(line):
            known = [word for word in words[2:] if not word.startswith("$")]
            typer.main.get_command(app).commands[words[1]].make_context("seolbi", known)
        elif words[:1] == ["seolbi"]:
            typed = "" if words[1] == "chat" else "a password\n"
            assert CliRunner().invoke(app, words[1:], typed, catch_exceptions=False).exit_code == 0, line


def contributed(number):
    exec(blocks(ROOT / "docs/contributing.md", "python")[number], module := {"__name__": __name__})
    return module


@pytest.fixture
def kit(monkeypatch):
    [line] = re.findall(r"`(Kit\(.*?\))`", (ROOT / "docs/contributing.md").read_text(encoding="utf-8"))
    monkeypatch.setattr(toolbox, "KITS", [*toolbox.KITS, eval(line, contributed(0) | {"Kit": toolbox.Kit})])
    return toolbox.KITS[-1]


def test_the_tool_that_a_contributor_is_shown_answers(folder, kit):
    with Plant(folder()) as plant:
        answer = plant.ask("MX-02 별칭이 뭐야?")
        assert answer.outcome == "answered" and "| MX-02 | 큰놈 |" in answer.text and "OV-01" not in answer.text
        assert "| Machine | Aliases |" in plant.ask("What is the nickname of MX-02?").text
        assert {plant.ask(f"nicknames of {id}").outcome for id in ("MX-09", "ZZ-999")} == {"not_found"}
        both = plant.ask("MX-02 왜 멈췄어? 그리고 오븐 별칭도")
        assert urgencies(both) == {"MX-02": "urgent"} and "| OV-01 | 큰놈 |" in both.text
        folder({"equipment.csv": "foo,bar\n1,2\n"})
        assert plant.ask("MX-02 별칭").outcome == "partial"


def test_a_kit_reads_its_own_arguments(folder, kit):
    toolbox.KITS[-1] = replace(kit, arguments=lambda clause: {"equipment_id": "OV-01"} if "빵" in clause else {})
    assert Plant(folder()).ask("빵 굽는 것의 별칭").calls[0].args == {"equipment_id": "OV-01"}


def test_the_source_that_a_contributor_is_shown_is_read_and_collected(folder, monkeypatch, tmp_path):
    settings = contributed(1)["StatusFileSettings"](kind="status_file", url="now.json")
    config = PlantConfig().model_copy(update={"sources": (settings,)})
    monkeypatch.setattr(site, "read_config", lambda folder: config)
    monkeypatch.setenv("SEOLBI_DATA_DIR", str(tmp_path / "data"))
    root, told = folder({"alarms.csv": None}), []
    with closing(Watcher(root, (), told.append, print)) as watcher, Plant(root) as plant:
        for alarms, urgency, total in ((["F12"], "urgent", 1), ([], "normal", 1), (["F12"], "urgent", 2)):
            (root / "now.json").write_text(json.dumps({"MX-01": {"state": "running", "alarms": alarms}}))
            watcher.look()
            assert urgencies(plant.ask("MX-01 지금 상태")) == {"MX-01": urgency}
            assert plant.ask("MX-01 오늘 알람 몇 건인지 다시").tallies[0].total == total
        assert [notice.kind for notice in told] == ["failure"]
        (root / "now.json").unlink()
        assert urgencies(plant.ask("MX-01 지금 상태")) == {"MX-01": "unknown"}


@each_page
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([\w./-]*)(?:#([\w-]+))?\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings], file


def test_the_evaluations_figures_are_those_of_the_saved_trials():
    for path, text in generated().items():
        assert path.read_text(encoding="utf-8") == text, "run benchmarks/evaluation_figures.py"


def test_settings_in_the_docs_are_valid():
    settings = [PlantConfig.model_validate(tomllib.loads(block)) for page in PAGES for block in blocks(page, "toml")]
    assert sum(len(each.sources) for each in settings) >= 3
