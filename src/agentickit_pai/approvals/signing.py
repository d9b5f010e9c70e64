"""The approval id, which is all that some pages return: `expiry.nonce.signature`."""

import hashlib
import math
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import rfc8785
from itsdangerous import BadSignature, Signer

_LARGEST_EXACT = 2**53 - 1


@dataclass(frozen=True)
class VerifiedApproval:
    """An approval that this server issued."""

    nonce: str
    expires: float


@dataclass(frozen=True)
class ApprovalSigner:
    key: Callable[[], bytes]

    def sign(self, call_id: str, tool: str, arguments: Any, *, seconds: float) -> str:
        expires_ms = math.ceil((time.time() + seconds) * 1000)
        return self._signer(call_id, tool, arguments).sign(f"{expires_ms}.{secrets.token_hex(16)}").decode()

    def verify(self, approval_id: str, call_id: str, tool: str, arguments: Any) -> VerifiedApproval | None:
        try:
            expires_ms, nonce = self._signer(call_id, tool, arguments).unsign(approval_id).decode().split(".")
        except (BadSignature, rfc8785.CanonicalizationError, OverflowError):
            return None
        # The ledger goes by the nonce, since base64 has several spellings of one signature.
        return VerifiedApproval(nonce, int(expires_ms) / 1000)

    def _signer(self, call_id: str, tool: str, arguments: Any) -> Signer:
        # Canonical JSON, because a page returns `10.0` as `10`, and a database may reorder the keys.
        call = rfc8785.dumps(["agentickit-pai approval", call_id, tool, _tagged(arguments)])
        return Signer(self.key(), salt=call, key_derivation="hmac", digest_method=hashlib.sha256)


def nonce_in(approval_id: str) -> str:
    """Without verifying it."""
    return "".join(approval_id.split(".")[1:2])


def _tagged(value: Any) -> Any:
    """JavaScript rounds a very large integer. Such a one is signed exactly, so a rounded id never reaches a tool."""
    match value:
        case dict():
            return {f"key {key}": _tagged(item) for key, item in value.items()}  # pyright: ignore[reportUnknownVariableType]
        case list():
            return [_tagged(item) for item in value]  # pyright: ignore[reportUnknownVariableType]
        case int() | float() if abs(value) > _LARGEST_EXACT:
            return {"integer": str(int(value))}
        case _:
            return value
