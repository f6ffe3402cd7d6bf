"""LangChain's `create_agent`."""

from langchain.agents import create_agent
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage
from langchain_core.tools import StructuredTool
from langchain_openai import ChatOpenAI

from seolbi.agent.exchange import ToolSpec, Turn
from seolbi.agent.model.policy import ENDINGS

from errand import REPLY_TOKENS, Errand


def last_words(errand: Errand) -> str:
    model = ChatOpenAI(
        model=errand.model,
        base_url=errand.setup.model.base_url,
        api_key="none",
        temperature=0,
        max_retries=0,
        timeout=errand.setup.model.timeout,
        extra_body={"max_tokens": REPLY_TOKENS},
        http_client=errand.client,
    )
    system, *turns = errand.turns()
    agent = create_agent(model, [_tool(spec, errand) for spec in errand.tools()], system_prompt=system.text)
    messages = [*map(_message, turns), HumanMessage(errand.run.question)]
    return agent.invoke({"messages": messages}, {"max_concurrency": 1})["messages"][-1].text


def _tool(spec: ToolSpec, errand: Errand) -> StructuredTool:
    return StructuredTool(
        name=spec.name,
        description=spec.description,
        args_schema=dict(spec.parameters),
        func=lambda **args: errand.call(spec.name, args),
        return_direct=spec.name in ENDINGS,
    )


def _message(turn: Turn) -> BaseMessage:
    if turn.role == "tool":
        return ToolMessage(turn.text, tool_call_id=turn.calls[0].id)
    calls = [{"name": call.tool, "args": dict(call.args), "id": call.id} for call in turn.calls]
    return AIMessage(turn.text, tool_calls=calls) if turn.role == "assistant" else HumanMessage(turn.text)
