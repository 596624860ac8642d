"""DynamoDB's errors: their types, status codes and wire form."""

from typing import Any

_SERVICE_NAMESPACE = "com.amazonaws.dynamodb.v20120810"
_FRAMEWORK_NAMESPACES = {
    "ValidationException": "com.amazon.coral.validate",
    "SerializationException": "com.amazon.coral.service",
    "UnknownOperationException": "com.amazon.coral.service",
    "AccessDeniedException": "com.amazon.coral.service",
}
# DynamoDB spells the member with a capital in these.
_CAPITAL_MESSAGE = {
    "SerializationException",
    "TransactionCanceledException",
    "IdempotentParameterMismatchException",
}


class DynamoError(Exception):
    """A refusal. `type` is the short name, and `details` the extra members of the reply."""

    def __init__(self, type: str, message: str, *, status: int = 400, **details: Any) -> None:
        super().__init__(message)
        self.type = type
        self.message = message
        self.status = status
        self.details = details

    def to_json(self) -> dict[str, Any]:
        namespace = _FRAMEWORK_NAMESPACES.get(self.type, _SERVICE_NAMESPACE)
        member = "Message" if self.type in _CAPITAL_MESSAGE else "message"
        return {"__type": f"{namespace}#{self.type}", member: self.message, **self.details}


def invalid(message: str) -> DynamoError:
    return DynamoError("ValidationException", message)


def invalid_parameter(message: str) -> DynamoError:
    return invalid(f"One or more parameter values were invalid: {message}")


def malformed(message: str) -> DynamoError:
    """The request is not JSON, or a member has the wrong JSON type."""
    return DynamoError("SerializationException", message)


def not_found(message: str = "Requested resource not found") -> DynamoError:
    return DynamoError("ResourceNotFoundException", message)


def wrong_type(found: object, expected: str) -> DynamoError:
    if isinstance(found, dict):
        return malformed("Start of structure or map found where not expected")
    if isinstance(found, list):
        return malformed("Start of list found where not expected")
    if isinstance(found, bool):
        token = "TRUE_VALUE" if found else "FALSE_VALUE"
    else:
        token = {str: "STRING_VALUE", type(None): "NULL_VALUE"}.get(type(found), "NUMBER_VALUE")
    return malformed(f"{token} cannot be converted to {expected}")


def unsupported(name: str, advice: str = "") -> DynamoError:
    """Something DynamoDB has and this engine lacks is refused by name, never ignored."""
    return invalid(f"{name} is not supported by the wamp-py engine. {advice}".rstrip())
