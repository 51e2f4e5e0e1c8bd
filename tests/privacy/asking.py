"""One step in Slack, and the reply to it."""


async def ask(user, words, channel=None):
    return await (await user.command(f"/profile {words}", channel)).reply()


async def click(user, message, label):
    return await (await user.click(message, label)).reply()


async def choose(user, message, start_of_label):
    label = next(option for option in message.options if start_of_label in option)
    return await (await user.choose(message, label)).reply()
