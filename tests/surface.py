"""What Seolbi promises to programs, one line each. After adding to it: python tests/surface.py"""

import inspect
from pathlib import Path

import typer
from pydantic import TypeAdapter

import seolbi
import seolbi.agent
from seolbi.app.config import PlantConfig
from seolbi.app.team.desk import Desk
from seolbi.evals.cases import Case
from seolbi.sample import SAMPLE_PLANT
from seolbi.ui.cli import app
from seolbi.ui.web.app import build_app
from seolbi.ui.web.queue import Queue
from seolbi.ui.web.server import Server

PINNED = Path(__file__).with_name("surface.txt")


def parameters(name, function):
    """With its place, where a caller may rely on that, and `?` where it has a default."""
    yield f"python {name}()"
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        where = "keyword" if each.kind is each.KEYWORD_ONLY else place
        yield f"python {name}({where}: {each.name}{'?' * (each.default is not each.empty)})"


def python():
    for module in (seolbi, seolbi.agent):
        for name in module.__all__:
            thing, name = getattr(module, name), f"{module.__name__}.{name}"
            yield f"python {name}"
            if inspect.isfunction(thing):
                yield from parameters(name, thing)
            for owner in thing.__mro__ if inspect.isclass(thing) else ():
                for key, member in vars(owner).items() if owner.__module__.startswith("seolbi") else ():
                    if key == "__init__" and owner is thing and thing not in (seolbi.Answer, seolbi.agent.Policy):
                        yield from parameters(name, thing)
                    elif not key.startswith("_"):
                        yield from (
                            parameters(f"{name}.{key}", member)
                            if inspect.isfunction(member)
                            else [f"python {name}.{key}"]
                        )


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
    with Desk(SAMPLE_PLANT) as desk:
        lines |= set(routes(build_app(Server(desk, Queue(1, 1))).openapi()))
        for tool in desk.site.refresh()[1].available():
            lines |= set(keys(tool.parameters, f"tool {tool.name}", {}))
    return lines


if __name__ == "__main__":
    PINNED.write_text("".join(f"{line}\n" for line in sorted(surface())), encoding="utf-8")
