import json
import subprocess
import sys
import threading

import pytest
import yaml

from commands import seolbi
from scripted import completion, model_server

CASES = [
    {
        "id": f"<b>{n}",
        "ask": f"GR-1{n % 2} 재고",
        "expect": {"stock": {f"GR-1{n % 2}": 3}},
        "calls": ["check_inventory"],
    }
    for n in range(4)
]


@pytest.fixture
def arguments(folder, tmp_path):
    (tmp_path / "q.yaml").write_text(yaml.safe_dump(CASES, allow_unicode=True), encoding="utf-8")
    return ["eval", tmp_path / "q.yaml", "--plant", folder()]


def model(request):
    if request["messages"][-1]["role"] == "tool":
        return completion(content="GR-10 재고는 3개입니다. XQ-77도 보세요.")
    return completion(("check_inventory", {"part_code": request["messages"][-1]["content"][:5]}))


def with_model(server, *more):
    return ["--model", "openai:m", "--base-url", server.url, "--calls", "native", "--format", "json", *more]


def test_alone_it_scores_the_playbook_and_is_a_gate():
    done = seolbi("eval", "--fail-under", "90", SEOLBI_LANGUAGE="en")
    assert done.returncode == 0 and "playbook" in done.stdout and "Call recall" in done.stdout


def test_the_gate_the_page_and_the_json(arguments, tmp_path):
    done = seolbi(*arguments, "--arms", "playbook,control", "--fail-under", "0.6", "--output", tmp_path / "r.html")
    assert done.returncode == 1 and "playbook: 50.0% right" in done.stderr and "control" not in done.stderr
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "<svg" in page and "&lt;b&gt;3" in page and "<b>3" not in page and page.count("<section>") == 8
    [arm] = json.loads(seolbi(*arguments, "--format", "json", "--repeat", "2").stdout)["arms"]
    assert (arm["right"], arm["trials"], arm["pass_k"]) == (4, 8, {"1": 0.5, "2": 0.5})
    assert "GR-1" not in seolbi("runs", "--plant", arguments[3]).stdout


def test_a_models_tokens_words_and_inventions_are_counted(arguments):
    with model_server(model) as server:
        done = seolbi(*arguments, *with_model(server, "--arms", "baseline,five", "--price", "1000,0"))
    baseline, five = json.loads(done.stdout)["arms"]
    assert five["per_question"]["tokens"] == 220 and five["per_question"]["money"] == pytest.approx(0.2)
    assert (five["invented_codes"], five["own_words"], five["summaries_shown"]) == (4, 0.5, 0)
    assert (baseline["per_question"]["source_reads"], five["per_question"]["source_reads"]) == (1, 0.5)


def test_it_resumes_after_a_kill_and_starts_afresh_after_an_end(arguments):
    stuck, asked = threading.Event(), []

    def stalling(request):
        asked.append(request)
        if len(asked) == 6:  # the warm-up, two cases, and now the third
            stuck.set()
            process.wait()
        return model(request)

    with model_server(stalling) as server:
        command = [*arguments, *with_model(server, "--arms", "five")]
        process = subprocess.Popen([sys.executable, "-m", "seolbi", *map(str, command)], stdout=subprocess.DEVNULL)
        assert stuck.wait(60)
        process.kill()
        assert json.loads(seolbi(*command).stdout)["arms"][0]["trials"] == 4 and len(asked) == 6 + 5
        seolbi(*command)
        assert len(asked) == 6 + 5 + 9


def test_kept_results_survive_a_torn_line_and_refuse_other_settings(arguments, tmp_path):
    kept = [*arguments, "--results", tmp_path / "kept", "--format", "json"]
    first = json.loads(seolbi(*kept).stdout)["trials"]
    file = tmp_path / "kept" / "playbook.jsonl"
    file.write_bytes(file.read_bytes()[:-40])
    for _ in range(2):
        again = json.loads(seolbi(*kept).stdout)["trials"]
        assert again[:3] == first[:3] and len(again) == 4 and len(file.read_bytes().splitlines()) == 5
    refused = seolbi(*kept, "--no-summary")
    assert refused.returncode == 2 and "other settings (summary)" in refused.stderr
    (arguments[3] / "parts.csv").write_text("code,stock\nGR-10,0\n")
    assert "other settings (files)" in seolbi(*kept).stderr


def test_an_overflow_and_a_timeout_are_failures_by_name(arguments):
    with model_server(model, (400, {}, {"error": {"message": "exceeds the available context size"}})) as server:
        [arm] = json.loads(seolbi(*arguments, *with_model(server, "--arms", "five")).stdout)["arms"]
    assert arm["failures"] == {"overflow": 4}
    with model_server(lambda request: threading.Event().wait(0.3) or model(request)) as server:
        done = seolbi(*arguments, *with_model(server, "--arms", "five", "--max-seconds", "0.1"))
    assert json.loads(done.stdout)["arms"][0]["failures"] == {"timeout": 4}


def test_what_cannot_be_measured_is_refused(arguments, tmp_path):
    with model_server((401, {}, {})) as server:
        assert "same command" in seolbi(*arguments, *with_model(server)).stderr
    assert "need --model" in seolbi(*arguments, "--arms", "five").stderr
    assert "about the sample" in seolbi("eval", *arguments[2:]).stderr
    arguments[1].write_text("- {id: x, ask: a, calls: [get_weather], expect: {cites: a}}")
    done = seolbi(*arguments)
    assert done.returncode == 2 and "Case x: This plant has no tool get_weather" in done.stderr
