"""A plant's answers when its server misbehaves, through the real wire formats on loopback."""

import json
import socket
import threading

import pytest

from seolbi import Plant
from seolbi.sample import SAMPLE_PLANT

from commands import seolbi
from scripted import completion, message, model_server

QUESTION, COST = "Why is CNC-002 down?", 1_140_000
ARGUMENTS = {"equipment_id": "CNC-002"}
STATUS = completion(("get_equipment_status", ARGUMENTS), usage=None)
DONE = completion(content="CNC-002 is urgent.", usage=None)


def ask(*replies, model="openai:m", question=QUESTION, rescue=False, **settings):
    with model_server(*replies) as server:
        url = server.url if model.startswith("openai") else server.root
        with Plant(SAMPLE_PLANT, model=model, base_url=url, rescue=rescue, **settings) as plant:
            return plant.ask(question), server


def action(name, **arguments):
    return completion(content=json.dumps({"calls": [{"name": name, "arguments": arguments}]}), usage=None)


UNDER_A_SCHEMA = [action("get_equipment_status", **ARGUMENTS), action("answer", text="CNC-002 is urgent.")]


def wire_call(arguments, **more):
    return {"type": "function", "function": {"name": "get_equipment_status", "arguments": arguments}} | more


@pytest.mark.parametrize(
    "text",
    [
        '<tool_call>[{"name": "get_equipment_status", "arguments": {"equipment_id": "CNC-002"}}]</tool_call>',
        '{"name": "get_equipment_status", "parameters": {}}',
        '[get_equipment_status(equipment_id="CNC-002")]',
    ],
)
@pytest.mark.parametrize("off", [[], ["menu"]])
def test_a_call_that_arrives_as_text_leads_to_actions_under_a_schema(text, off):
    answer, server = ask(completion(content=text), *UNDER_A_SCHEMA, off=off)
    assert (answer.total_cost, answer.summary) == (COST, "CNC-002 is urgent.")
    assert "get_equipment_status" not in answer.text
    assert ["tools" in request for request in server.requests] == [True, False, False]
    assert server.requests[1]["response_format"]["json_schema"]["schema"]["required"] == ["calls"]


@pytest.mark.parametrize(
    "refusal",
    [
        (400, {}, {"error": {"message": "library/gemma:2b does not support tools", "type": "api_error"}}),
        (400, {}, {"object": "error", "message": '"auto" tool choice requires --enable-auto-tool-choice'}),
        (500, {}, {"error": {"code": 500, "message": "tools param requires --jinja flag"}}),
        completion(content="Everything looks fine to me."),
    ],
)
def test_a_model_without_tools_still_ends_with_a_report(refusal):
    answer, _ = ask(refusal, *UNDER_A_SCHEMA, model="ollama:gemma:2b")
    assert (answer.outcome, answer.total_cost) == ("answered", COST)


def test_anthropic_goes_on_under_a_schema_after_a_call_as_text():
    actions = [message(content=each["choices"][0]["message"]["content"], usage=None) for each in UNDER_A_SCHEMA]
    answer, server = ask(message(content="get_equipment_status({})", usage=None), *actions, model="anthropic:m")
    assert (answer.outcome, answer.total_cost) == ("answered", COST)
    assert "maxItems" not in str(server.requests[1]["output_config"])


def test_a_prompt_that_ollama_cut_is_said_to_be():
    status = completion(("get_equipment_status", ARGUMENTS), usage=(90, 10))
    assert "cut the prompt" in ask(status, DONE, model="ollama:m")[0].text


def test_a_model_that_only_ever_chats_is_rescued():
    answer, server = ask(completion(content="Everything looks fine to me."), rescue=True)
    assert (answer.outcome, answer.total_cost, len(server.requests)) == ("partial", COST, 2)
    assert "looks fine" not in answer.text


@pytest.mark.parametrize(
    ("arguments", "id"), [(ARGUMENTS, {}), (json.dumps(json.dumps(ARGUMENTS)), {"id": None}), (None, {"id": "same"})]
)
def test_arguments_and_ids_in_any_form_are_read(arguments, id):
    replies = completion(wire_call(arguments, **id), wire_call(ARGUMENTS, **id)), DONE
    answer, server = ask(*replies, off=["menu"])
    assert [call.status for call in answer.calls[:2]] == ["ok", "ok"]
    results = [message["tool_call_id"] for message in server.requests[-1]["messages"] if message["role"] == "tool"]
    assert len(results) == len(set(results))


@pytest.mark.parametrize(
    ("arguments", "finish"), [('{"part_code": "BRG-00', "tool_calls"), ('{"part_code": "BRG-00"}', "length")]
)
def test_a_call_that_was_cut_off_is_neither_repaired_nor_run(arguments, finish):
    cut = {"id": "1", "type": "function", "function": {"name": "check_inventory", "arguments": arguments}}
    answer, server = ask(completion(cut, finish=finish), STATUS, DONE, off=["menu"])
    assert answer.run.observations[0].refusal == "invalid" and answer.total_cost == COST
    assert "not a complete JSON object" in server.requests[1]["messages"][-1]["content"]


@pytest.mark.parametrize(
    ("content", "summary"),
    [
        ("<think>Maybe CNC-002 is fine.</think>CNC-002 is urgent.", "CNC-002 is urgent."),
        ("Maybe CNC-002 is fine.</think>\nCNC-002 is urgent.", "CNC-002 is urgent."),
        ("<think>Maybe CNC-002 is urgent.", None),
    ],
)
def test_reasoning_never_reaches_the_answer(content, summary):
    answer, _ = ask(STATUS, completion(content=content))
    assert answer.summary == summary and "Maybe" not in answer.text
    assert "Maybe" in answer.run.exchanges[-1].reply.raw


def test_missing_usage_is_null():
    usage = json.loads(ask(STATUS, DONE)[0].to_json())["usage"]
    assert (usage["model_requests"], usage["input_tokens"], usage["output_tokens"]) == (2, None, None)


STREAM = 'data: {"choices":[{"delta":{"content":"CNC"}}]}\n\ndata: {"error":{"message":"out of memory"}}\n\n'


@pytest.mark.parametrize(
    ("reply", "tries", "cause"),
    [
        ((429, {"Retry-After": "86400"}, {"error": {"message": "slow down"}}), 3, "429"),
        ((401, {}, {"error": {"message": "bad key"}}), 1, "OPENAI_API_KEY"),
        ((404, {}, {"error": {"message": "model 'm' not found"}}), 1, "'m' not found"),
        ((503, {"Content-Type": "text/html"}, "<h1>Bad gateway</h1>"), 3, "503"),
        ((200, {}, {"error": {"message": "out of memory"}}), 1, "out of memory"),
        ((200, {"Content-Type": "text/event-stream"}, STREAM), 1, "out of memory"),
    ],
)
def test_after_bounded_retries_the_playbook_finishes_and_the_cause_is_named(reply, tries, cause):
    answer, server = ask(reply, rescue=True)
    assert (answer.outcome, answer.total_cost, len(server.requests)) == ("partial", COST, tries)
    assert cause in answer.text and "playbook" in answer.text


def test_a_passing_fault_is_retried():
    assert ask((500, {}, {}), STATUS, DONE)[0].outcome == "answered"


def test_a_hang_ends_at_the_timeout():
    released = threading.Event()
    answer, server = ask(lambda request: released.wait(20) and DONE, rescue=True, timeout=1)
    released.set()
    assert (answer.total_cost, len(server.requests)) == (COST, 1) and "did not answer in 1 s" in answer.text


def test_a_refused_connection_without_rescue_is_an_empty_partial_answer():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unheard.getsockname()[1]}"
        answer = Plant(SAMPLE_PLANT, model="ollama:m", base_url=url, rescue=False).ask(QUESTION)
    assert (answer.outcome, answer.calls) == ("partial", []) and "is the server running" in answer.text


def test_ollama_gets_its_own_token_limit_and_nobody_elses_key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-for-openai-only")
    with model_server(STATUS, DONE) as server:
        monkeypatch.setenv("OLLAMA_HOST", server.root.removeprefix("http://"))
        answer = Plant(SAMPLE_PLANT, model="ollama:qwen3:8b", rescue=False).ask(QUESTION)
    first = server.requests[0]
    assert (answer.total_cost, first["path"], first["model"]) == (COST, "/v1/chat/completions", "qwen3:8b")
    assert first["max_tokens"] and "sk-for" not in str(server.headers)


def test_anthropic_answers_after_being_overloaded(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-ant-test")
    overloaded = (529, {}, {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}})
    use = message(("get_equipment_status", ARGUMENTS), usage=(2000, 20))
    answer, server = ask(overloaded, use, message(content="CNC-002 is urgent.", usage=(3000, 20)), model="anthropic:m")
    assert (answer.total_cost, answer.summary, answer.usage.input_tokens) == (COST, "CNC-002 is urgent.", 5000)
    last = server.requests[-1]
    assert last["path"].startswith("/v1/messages") and "input_schema" in last["tools"][0]
    assert last["messages"][-1]["content"][0]["type"] == "tool_result"
    assert "sk-ant-test" in str(server.headers[0])


def test_a_key_reaches_no_output_and_no_log(tmp_path):
    key = "sk-secret-0123456789"
    with model_server((400, {}, {"error": {"message": f"{key} is out of credit"}})) as server:
        arguments = ["--model", "openai:o3", "--base-url", server.url, "--trace"]
        done = seolbi("ask", QUESTION, *arguments, OPENAI_API_KEY=key, SEOLBI_DATA_DIR=str(tmp_path))
    assert done.returncode == 3 and "out of credit" in done.stdout and key in str(server.headers)
    assert "[system] You are" in done.stderr and f"[user] {QUESTION}" in done.stderr
    assert "Warning" not in done.stderr  # the library has two for this model
    assert key not in done.stdout + done.stderr and key.encode() not in (tmp_path / "seolbi.sqlite").read_bytes()
