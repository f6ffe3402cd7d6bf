"""The kinds that `[[sources]]` may have. A new one is added to this union."""

from typing import Annotated, get_args

from pydantic import Field

from seolbi.sources.live.settings import MtconnectSettings, OpcuaSettings, SourceSettings, SqlSettings

_Kinds = SqlSettings | MtconnectSettings | OpcuaSettings

AnySource = Annotated[_Kinds, Field(discriminator="kind")]
KINDS: dict[str, type[SourceSettings]] = {
    get_args(each.model_fields["kind"].annotation)[0]: each for each in get_args(_Kinds)
}
