"""How much a request to the hub may carry. More is refused before it is read."""

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from wamp_py.errors import InvalidInput

MAX_BODY_BYTES = 32 * 2**20  # a message, or a file of a pairing; these are held in memory
MAX_UPLOAD_BYTES = 4 * 2**30  # a file to import, which goes to the disk


class TooLarge(InvalidInput):
    def __init__(self, most: int) -> None:
        super().__init__(f"The hub takes at most {most // 2**20:,} MB in such a request.")

    def response(self) -> Response:
        return JSONResponse({"error": self.to_json()}, 413)


async def body_of(request: Request) -> bytes:
    """Raises TooLarge."""
    if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        raise TooLarge(MAX_BODY_BYTES)
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise TooLarge(MAX_BODY_BYTES)
    return bytes(body)


def check_upload(request: Request) -> None:
    """Raises TooLarge, also unless it says how large it is."""
    if not 0 < int(request.headers.get("content-length", 0)) <= MAX_UPLOAD_BYTES:
        raise TooLarge(MAX_UPLOAD_BYTES)
