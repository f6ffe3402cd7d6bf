from dataclasses import replace

from seolbi import Plant
from seolbi.report.trace import trace_of

from scripted import completion, model_server


def asked(question, *replies):
    with model_server(*replies) as server, Plant(model="openai:m", base_url=server.url) as plant:
        return plant.ask(question), server.requests


def headings(trace):
    return [line.partition(":")[0].partition(",")[0] for line in trace.splitlines() if line.startswith("== ")]


def test_it_holds_all_that_was_sent_and_said_in_order():
    status = completion(("get_equipment_status", {"equipment_id": "CNC-002"}), usage=None)
    answer, requests = asked("Status of CNC-002?", status, completion(content="CNC-002 is normal.\x1b[2J"))
    trace = trace_of(answer)
    sent = [turn["content"] for request in requests for turn in request["messages"] if turn.get("content")]
    assert [text for text in sent if text not in trace] == [] and trace.count(sent[0]) == 1
    assert all(tool["function"]["description"] in trace for tool in requests[0]["tools"])
    assert "? tokens in" in trace and "CNC-002 is normal.[2J" in trace
    assert headings(trace)[:4] == ["== request 1", "== reply 1", "== calls (policy)", "== calls (lookahead)"]
    assert headings(trace)[-5:-2] == ["== request 2", "== reply 2", "== end (policy)"]
    assert trace.endswith(f"== summary dropped: {answer.summary_rejection}")
    assert trace_of(replace(answer, summary="Stop it.")).endswith("== summary shown: Stop it.")


def test_a_failed_request_is_followed_by_the_rescue():
    answer, _ = asked("Is BRG-002 in stock?", (400, {}, {"error": {"message": "not today"}}))
    trace = trace_of(answer)
    assert headings(trace)[:3] == ["== request 1", "== no reply 1", "== calls (fallback)"]
    assert "not today" in trace and headings(trace)[-2:] == ["== stopped", "== no summary"]


def test_the_playbook_shows_its_steps_in_the_questions_language(sample):
    assert headings(trace_of(sample.ask("BRG-002 재고"))) == ["== 호출 (policy)", "== 종료 (policy)"]
