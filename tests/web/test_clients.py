"""Other people's clients: the official one for MCP, and schemathesis for the OpenAPI document."""

import asyncio
import os
import subprocess
import sys

import pytest
from mcp import Client, StdioServerParameters

from seolbi.maintenance.toolbox import KITS

from serving import ask, served


def test_the_mcp_client_lists_and_calls_the_tools(folder):
    async def session():
        arguments = ["-m", "seolbi", "mcp", "--plant", str(folder())]
        async with Client(
            StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        ) as client:
            tools = (await client.list_tools()).tools
            assert len(tools) == len(KITS) + 1 and all(tool.annotations.read_only_hint for tool in tools)
            for name, given, is_error, expected in calls:
                result = await client.call_tool(name, given)
                assert result.is_error == is_error and all(each in result.content[0].text for each in expected), result
            return result.structured_content

    calls = [
        ("get_equipment_status", {"equipment_id": "mx02"}, False, ["MX-02|urgent", "next: search_manual"]),
        ("get_equipment_status", {"equipment_id": "MX-09"}, False, ["hint:", "MX-01"]),
        ("get_alarm_history", {"period": "today"}, False, ["1 alarms"]),
        ("get_work_orders", {}, False, ["4 work orders"]),
        ("search_manual", {"query": "F12", "model": "M100"}, False, ["감속 기어 마모", "manuals/M100/alarms.md"]),
        ("check_inventory", {"part_code": "GR-10"}, False, ["stock 3"]),
        ("check_inventory", {"code": 1}, True, ["Call it as check_inventory("]),
        ("approve_order", {"id": 1}, True, ["no tool named"]),
        ("get_report", {"question": ""}, True, ["error:"]),
        ("get_report", {"question": "1라인 점검"}, False, ["긴급", "275,000원"]),
    ]
    assert asyncio.run(session())["total_cost"] == 275_000


@pytest.mark.servers
def test_schemathesis_finds_no_server_error(folder, tmp_path):
    with served(folder(), SEOLBI_DATA_DIR=str(tmp_path / "data")) as web:
        ask(web, "1라인 점검")
        web.post("/api/orders", json={"equipment": "MX-02"})
        checks = "not_a_server_error,status_code_conformance,response_schema_conformance"
        options = ["--checks", checks, "--max-examples", "15", "--seed", "1", "--phases", "examples,coverage,fuzzing"]
        command = [sys.executable, "-m", "schemathesis.cli", "run", f"{web.url}/api/openapi.json", *options]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert done.returncode == 0 and " passed" in done.stdout, done.stdout + done.stderr
