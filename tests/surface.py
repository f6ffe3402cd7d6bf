"""What Seolbi promises to programs, one line each. After adding to it: python tests/surface.py"""

import inspect
from contextlib import closing
from dataclasses import fields
from pathlib import Path

import typer
from pydantic import TypeAdapter

import seolbi
import seolbi.agent
from seolbi.app.answerer import Answerer
from seolbi.app.config import PlantConfig
from seolbi.app.team.desk import Desk
from seolbi.evals.cases import Case
from seolbi.report.answer import AnswerData
from seolbi.sample import SAMPLE_PLANT
from seolbi.ui.cli import app
from seolbi.ui.web.app import build_app
from seolbi.ui.web.queue import Queue
from seolbi.ui.web.server import Server

PINNED = Path(__file__).with_name("surface.txt")

# By class, the attributes that programs read. Members that are not listed are Seolbi's own business.
ATTRIBUTES = {
    "Answer": " ".join(field.name for field in fields(AnswerData)),
    "Call": "tool args",
    "Called": "call",
    "Finished": "run",
    "Observation": "call result status cached age",
    "Observed": "observation",
    "Policy": "name",
    "Result": "data brief status leads hint",
    "Run": "question history observations conclusion stop source_reads",
    "Decision": "calls text ending",
    "Thought": "text",
}
# What programs call. They receive the other classes, and never make one.
CALLABLES = """Plant Plant.ask Plant.stream Plant.close Answer.to_json Agent Agent.run Agent.events Call Choice Decision
Limits Offer Policy.decide Prompt Result Run.open_leads Switches Tool model_policy"""
OWN_PARAMETERS = {"Agent": "cache", "Call": "id unreadable", "Offer": "objection"}


def python():
    public = {name: getattr(module, name) for module in (seolbi, seolbi.agent) for name in module.__all__}
    yield from (f"python {module.__name__}.{name}" for module in (seolbi, seolbi.agent) for name in module.__all__)
    for name, attributes in ATTRIBUTES.items():
        members = {*dir(public[name]), *getattr(public[name], "__dataclass_fields__", ())}
        yield from (f"python {name}.{each}" for each in attributes.split() if each in members)
    for name in CALLABLES.split():
        owner, _, method = name.partition(".")
        function = getattr(public[owner], method) if method else public[owner]
        yield f"python {name}()"
        # With its place, where a caller may rely on that, and `?` where it has a default.
        for place, each in enumerate(inspect.signature(function).parameters.values()):
            if each.name not in ("self", *OWN_PARAMETERS.get(name, "").split()):
                where = "keyword" if each.kind is each.KEYWORD_ONLY else place
                yield f"python {name}({where}: {each.name}{'?' * (each.default is not each.empty)})"


def commands(command, path):
    yield f"command {path}"
    for parameter in command.params:
        yield from (f"command {path} {each}" for each in (*parameter.opts, *parameter.secondary_opts))
    for name, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{path} {name}")


def keys(schema, path, definitions):
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]]
    yield from (f"{path} = {each}" for each in schema.get("enum", ()))
    for key, inner in schema.get("properties", {}).items():
        yield f"{path}.{key}"
        yield from keys(inner, f"{path}.{key}", definitions)
    for inner in (
        *schema.get("anyOf", ()),
        *schema.get("oneOf", ()),
        schema.get("items"),
        schema.get("additionalProperties"),
    ):
        if isinstance(inner, dict):
            yield from keys(inner, path, definitions)


def routes(document):
    """Each body is listed once, under its schema's name."""
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            route = f"route {method.upper()} {path}"
            yield route
            yield from (f"{route} ?{each['name']}" for each in operation.get("parameters", ()) if each["in"] == "query")
            for way, body in {"takes": operation.get("requestBody", {}), **operation["responses"]}.items():
                schema = body.get("content", {}).get("application/json", {}).get("schema", {})
                if (name := schema.get("items", schema).get("$ref")) and not name.endswith("/Problem"):
                    yield f"{route} {way} {name.rpartition('/')[2]}{'[]' * ('items' in schema)}"
    schemas = document["components"]["schemas"]
    for name, schema in schemas.items():
        yield from keys(schema, f"json {name}", {each: {} for each in schemas})


def surface():
    lines = {*python(), *commands(typer.main.get_command(app), "seolbi")}
    for name, model in {"plant.toml": PlantConfig, "questions.yaml": Case}.items():
        schema = TypeAdapter(model).json_schema()
        lines |= set(keys(schema, f"file {name} ", schema["$defs"]))
    with closing(Desk(Answerer(SAMPLE_PLANT))) as desk:
        lines |= set(routes(build_app(Server(desk, Queue(1, 1))).openapi()))
        for tool in desk.site.refresh()[1].available():
            lines |= set(keys(tool.parameters, f"tool {tool.name}", {}))
    return lines


if __name__ == "__main__":
    PINNED.write_text("".join(f"{line}\n" for line in sorted(surface())), encoding="utf-8")
