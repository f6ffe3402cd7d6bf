"""One connection to a server: its security, and its nodes by namespace URI."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from asyncua import Client, ua
from asyncua.crypto import security_policies, uacrypto
from cryptography import x509

from seolbi.messages import SeolbiError
from seolbi.sources.live.settings import OpcuaSettings, address, with_secrets

logging.getLogger("asyncua").addHandler(logging.NullHandler())  # its tracebacks would land in a report

_NODES_IN_A_READ = 500  # servers limit this
_SESSION_MILLISECONDS = 60_000  # a controller has few sessions, and a killed client's lasts this long


class Session:
    def __init__(self, settings: OpcuaSettings, folder: Path) -> None:
        self._settings, self._folder = settings, folder
        url = address(settings.url)
        if not url.startswith("opc.tcp://"):
            raise SeolbiError("live.bad_url", example="opc.tcp://HOST:4840")
        self.client = Client(url, timeout=settings.timeout, watchdog_intervall=max(settings.timeout, 5))
        self.client.name = self.client.description = "Seolbi"
        self.client.session_timeout = _SESSION_MILLISECONDS
        self._namespaces: list[str] = []

    async def open(self) -> None:
        settings, client = self._settings, self.client
        if settings.user:
            client.set_user(with_secrets(settings.user))
            client.set_password(with_secrets(settings.password))
        if settings.certificate:
            await self._secure()
        await client.connect()
        self._namespaces = await client.get_namespace_array()

    async def close(self) -> None:
        with suppress(Exception):  # the server may be gone
            await self.client.disconnect()

    async def values(self, nodes: Sequence[str]) -> dict[str, object | ua.StatusCode]:
        """By node: its value, or the status that says why there is none. Uncertain is not a value."""
        ids = {node: id for node in nodes if (id := self._node_id(node))}
        asked = [self.client.get_node(id) for id in (*ids.values(), ua.NodeId(ua.ObjectIds.Server_NamespaceArray))]
        read = []
        for start in range(0, len(asked), _NODES_IN_A_READ):
            read += await self.client.read_attributes(asked[start : start + _NODES_IN_A_READ])
        if (namespaces := read.pop().Value.Value) != self._namespaces:
            self._namespaces = namespaces
            return await self.values(nodes)
        found = {n: r.Value.Value if r.StatusCode.is_good() else r.StatusCode for n, r in zip(ids, read, strict=True)}
        return {node: found.get(node, ua.StatusCode(ua.StatusCodes.BadNodeIdUnknown)) for node in nodes}

    def _node_id(self, written: str) -> ua.NodeId | None:
        uri, _, identifier = written.removeprefix("nsu=").partition(";")
        if uri not in self._namespaces:
            return None
        index = self._namespaces.index(uri)
        return (
            ua.NodeId(identifier[2:], index)
            if identifier[0] == "s"
            else ua.NodeId.from_string(f"ns={index};{identifier}")
        )

    async def _secure(self) -> None:
        settings = self._settings
        own, key, pinned = (
            self._folder / f for f in (settings.certificate, settings.private_key, settings.server_certificate)
        )
        # The handshake would refuse another certificate too, but only by timing out.
        trusted = uacrypto.der_from_x509(await uacrypto.load_certificate(pinned))
        offered = [each.ServerCertificate or b"" for each in await self.client.connect_and_get_server_endpoints()]
        if not any(certificate.startswith(trusted) for certificate in offered):
            raise SeolbiError("live.other_certificate", file=settings.server_certificate)
        with suppress(x509.ExtensionNotFound, IndexError):
            names = (await uacrypto.load_certificate(own)).extensions.get_extension_for_class(
                x509.SubjectAlternativeName
            )
            self.client.application_uri = names.value.get_values_for_type(x509.UniformResourceIdentifier)[0]
        policy = getattr(security_policies, f"SecurityPolicy{settings.policy}")
        mode = ua.MessageSecurityMode[settings.mode]
        await self.client.set_security(policy, str(own), str(key), server_certificate=str(pinned), mode=mode)
