"""GitHub's webhooks. An event only makes a refresh due, so a lost or repeated one does no harm."""

from aiohttp import web

from bot.services.assembly import Services
from bot.sources.github.errors import BadPayload, BadSignature
from bot.sources.github.webhooks import read_webhook

WEBHOOK_PATH = "/github/webhook"

_LARGEST_PAYLOAD = 25 * 2**20  # GitHub sends nothing larger


def webhook_route(services: Services, secret: str) -> web.RouteDef:
    async def receive(request: web.Request) -> web.Response:
        if (request.content_length or 0) > _LARGEST_PAYLOAD:
            raise web.HTTPRequestEntityTooLarge(_LARGEST_PAYLOAD, request.content_length or 0)
        body = await request.clone(client_max_size=_LARGEST_PAYLOAD).read()
        try:
            cue = read_webhook(secret, request.headers, body)
        except BadSignature as problem:
            raise web.HTTPUnauthorized(text=str(problem)) from None
        except BadPayload as problem:
            raise web.HTTPBadRequest(text=str(problem)) from None
        if cue:
            await services.tracking.cue(cue.repository_id, cue.repository_name)
            services.work_is_due.set()
        return web.Response(status=202 if cue else 204)

    return web.post(WEBHOOK_PATH, receive)
