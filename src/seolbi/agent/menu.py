"""The `menu` switch: the loop's own check, since not every server enforces a schema."""

from seolbi.agent.run import Run
from seolbi.agent.tool import Call, Offer


def offers(run: Run) -> dict[str, Offer]:
    """By tool. Without the switch, everything."""
    found = {name: tool.offers(run) if run.switches.menu else Offer() for name, tool in run.tools.items()}
    return {name: offer for name, offer in found.items() if offer}


def objection(written: Call, canonical: Call, run: Run, admitted: set[str]) -> str:
    """Why the call is not on the menu, or "". `admitted` holds the keys that were let through before."""
    tries = [seen.status for seen in run.observations if seen.call.key == canonical.key and not seen.refusal]
    if canonical.key in admitted and tries[-1:] != ["error"]:
        return "this call was made already; use its result"
    if any(canonical.key == lead.key for lead in run.open_leads()):
        return ""
    offer = run.tools[canonical.tool].offers(run)
    if offer is None:
        return "nothing more is needed from this tool"
    if offer.objection:
        return offer.objection(written)
    for name, choice in offer.choices.items():
        value = canonical.args.get(name)
        if value and value not in choice.values and not (choice.words and not any(map(str.isdigit, str(value)))):
            return f"{name} must be one of: {', '.join(choice.values)}"
    return ""
