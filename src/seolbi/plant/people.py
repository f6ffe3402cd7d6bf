"""Who may do what. Each role may also do all that the ones before it may."""

from dataclasses import dataclass
from typing import Literal

from seolbi.messages import SeolbiError, message

Role = Literal["viewer", "technician", "approver"]
ROLES: tuple[Role, ...] = ("viewer", "technician", "approver")


@dataclass(frozen=True)
class Person:
    name: str
    role: Role

    def may(self, role: Role) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)

    def must_be(self, role: Role) -> None:
        if not self.may(role):
            raise SeolbiError("team.forbidden", role=message(f"team.{role}"))


LOCAL = Person("local", "approver")  # whoever is at this computer, while the plant has no users
