import json
from contextlib import closing

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from seolbi import SeolbiError
from seolbi.agent import Decision
from seolbi.evals.arms import pairs_to_compare, read_arms
from seolbi.evals.cases import Case, Expected, in_part, read_cases
from seolbi.evals.facts import facts_stated
from seolbi.evals.prices import listed_price, read_price
from seolbi.evals.results import Results
from seolbi.evals.runner import PlantOnTrial, evaluate
from seolbi.evals.scores import scores_of
from seolbi.evals.setup import Setup
from seolbi.evals.statistics import paired, pass_power, wilson
from seolbi.messages import has_hangul
from seolbi.sample import SAMPLE_PLANT, SAMPLE_QUESTIONS

from scripted import Script, call

MIXER = {
    "id": "mixer",
    "ask": "MX-02 점검",
    "calls": [
        {"get_equipment_status": {"equipment_id": "mx02"}},
        {"search_manual": {"query": "F12"}},
        {"check_inventory": {"part_code": "GR-10"}},
    ],
    "expect": {"urgency": {"MX-02": "urgent"}, "only_machines": True, "total_cost": "275,000"},
}
STATUS, MANUAL = call("get_equipment_status", equipment_id="MX-02"), call("search_manual", query="F12", model="M100")
STOCK = call("check_inventory", part_code="GR-10")


def tried(plant, *steps, arm="five", **changes):
    setup = Setup(plant)
    setup.policy = lambda arm: Script(*steps)
    with closing(PlantOnTrial(setup, read_arms(arm)[0])) as opened:
        return opened.try_case(Case.model_validate(MIXER | changes), 0)


def test_the_playbook_passes_the_bundled_cases_and_reading_everything_does_not(tmp_path):
    cases = read_cases(SAMPLE_QUESTIONS)
    assert len(cases) >= 60 and len(in_part(cases, "test")) >= 24
    assert 15 < sum(has_hangul(case.ask[0]) for case in cases) < len(cases) - 15
    trials = evaluate(cases, read_arms("playbook,playbook-cache,control"), Setup(SAMPLE_PLANT), Results(tmp_path))
    playbook, uncached, control = scores_of(trials, {}).arms
    assert playbook.share >= 0.93 and playbook.recall > 0.95 and playbook.precision > 0.95
    assert playbook.per_question["source_reads"] < uncached.per_question["source_reads"]
    assert control.share < 0.1 and control.precision < 0.2
    assert playbook.per_right_answer and control.per_right_answer is None


def test_expected_calls_match_in_canonical_form_and_a_repeat_costs_precision(folder):
    trial = tried(folder(), STATUS, STATUS, MANUAL, STOCK)
    assert trial.right and (trial.expected_made, trial.calls_expected, trial.calls, trial.source_reads) == (3, 3, 4, 3)


def test_stopping_short_is_wrong_since_nothing_rescues(folder):
    trial = tried(folder(), STATUS)
    assert not trial.right and trial.expected_made == 1 and "outcome: partial" in trial.misses


def test_the_whole_plant_is_no_answer_about_one_machine(folder):
    trial = tried(folder(), call("get_equipment_status"), MANUAL, STOCK)
    assert trial.confidently_wrong and [miss.split(":")[0] for miss in trial.misses] == ["only_machines"]


def test_a_stop_is_a_failure_even_where_partial_is_expected(folder):
    trial = tried(folder(), STATUS, STATUS, STATUS, expect={"outcome": "partial"})
    assert trial.misses == [] and trial.failure == "guard" and not trial.right


def test_a_failing_source_fails(folder):
    trial = tried(folder(), STATUS, MANUAL, STOCK, failing="check_inventory")
    assert trial.outcome == "partial" and "does not answer" in trial.report


def test_fewer_calls_with_a_worse_answer_is_flagged(folder):
    plant = folder()
    trials = {"baseline": [tried(plant, STATUS, MANUAL, STOCK)], "five": [tried(plant, STATUS, Decision(text="ok"))]}
    [comparison] = scores_of(trials, {}).comparisons
    assert (comparison.before, comparison.fewer_calls_but_worse) == ("baseline", ["mixer"])
    assert comparison.differences["calls"].mean == -2 and comparison.differences["right"].within_noise


@pytest.mark.parametrize(
    ("words", "stated"),
    [
        ("MX-02 긴급, 비용은 275,000원입니다.", [True, True]),
        ("MX-02 is normal. MX-01 is urgent.", [False, False]),
        ("MX-275000 is urgent.", [False, False]),
    ],
)
def test_own_words_are_scored_for_the_same_facts(words, stated):
    assert list(facts_stated(words, Expected.model_validate(MIXER["expect"]))) == stated


def test_a_codes_prefix_is_not_cited_and_an_echo_is_no_fact(folder):
    assert tried(folder(), MANUAL, STOCK, expect={"cites": "F12"}).right
    assert not tried(folder(), MANUAL, STOCK, expect={"cites": "F1"}).right
    assert list(facts_stated("F12 is a washing machine.", Expected(cites="F12"), ["What is f12?"])) == []


def test_intervals():
    assert wilson(0.5, 24) == pytest.approx((0.314, 0.686), abs=0.001)
    assert paired([1] * 5 + [0] * 19).within_noise  # five heads in a row: p = 0.0625
    clear = paired([1] * 9 + [0] * 15)
    assert not clear.within_noise and 0 < clear.low < clear.mean == 0.375 < clear.high
    assert pass_power([3, 2, 0], 3, 2) == pytest.approx((1 + 1 / 3) / 3)


def test_arms_are_sets_of_switches():
    off = {arm.name: set(arm.off) for arm in read_arms("Five-cache, baseline+prompt, all@json")}
    assert off["five-cache"] == {"cache", "menu", "lookahead"} and off["all@json"] == set()
    assert len(off["baseline+prompt"]) == 6 and "prompt" not in off["baseline+prompt"]
    pairs = pairs_to_compare([arm.name for arm in read_arms("every")])
    assert pairs[0] == ("baseline", "five") and {("five", "five-guard"), ("five+menu", "all")} < set(pairs)
    for wrong in ("six", "five-speed", "five@fast", "../five", ","):
        with pytest.raises(SeolbiError, match="no arm"):
            read_arms(wrong)


def test_money(folder):
    trial = tried(folder(), STATUS).model_copy(
        update={"input_tokens": 3000, "cached_tokens": 2000, "output_tokens": 10}
    )
    assert read_price("2,10,0.5").of(trial) == pytest.approx((2000 + 1000 + 100) / 1e6)
    assert read_price("2,10").of(trial.model_copy(update={"output_tokens": None})) is None
    assert 0 < listed_price("openai:gpt-4o").input < listed_price("openai:gpt-4o").output
    assert listed_price("ollama:gpt-4o") is None and listed_price("openai:our-own") is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no list of cases"),
        ("- ask: a\n  expect: {}", "at least one fact"),
        ("- ask: a\n  expect: {urgency: {}, text: ''}", "at least one fact"),
        ("- ask: a\n  expect: {urgncy: {}}", "case 1, expect.urgncy"),
        ("- ask: a\n  expect: {cites: x}\n  ask: b\n  expect: {cites: y}", "given twice"),
        ("- {id: a, ask: a, expect: {cites: x}}\n- {id: a, ask: b, expect: {cites: x}}", "used twice"),
        ("- ask: 왜: 이래: 봐\n", "quotes"),
    ],
)
def test_a_bad_file_names_its_fault(tmp_path, text, cause):
    (tmp_path / "q.yaml").write_text(text, encoding="utf-8")
    with pytest.raises(SeolbiError, match=cause):
        read_cases(tmp_path / "q.yaml")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp949", "utf-16"])
def test_codes_stay_text_however_the_file_was_saved(tmp_path, encoding):
    text = "- ask: 부품 재고 알려줘\r\n  expect: {stock: {00450: 2, NO: null}, cites: 1E87, total_cost: null}\r\n"
    (tmp_path / "q.yaml").write_bytes(text.encode(encoding))
    [case] = read_cases(tmp_path / "q.yaml")
    assert (case.ask, case.expect.stock, case.expect.cites) == (["부품 재고 알려줘"], {"00450": 2, "NO": None}, "1E87")


KEYS = st.sampled_from(["ask", "expect", "calls", "id", "cites", "stock", "tallies", "x"])


@given(
    st.recursive(st.text(max_size=4) | st.integers(), lambda x: st.lists(x) | st.dictionaries(KEYS, x), max_leaves=8)
)
def test_any_yaml_is_read_or_refused(tmp_path_factory, written):
    path = tmp_path_factory.getbasetemp() / "any.yaml"
    path.write_text(yaml.safe_dump(written), encoding="utf-8")
    try:
        assert all(json.loads(case.model_dump_json())["ask"] for case in read_cases(path))
    except SeolbiError as error:
        assert "any.yaml" in str(error)
