"""What goes inside blocks: text, controls, rich text and charts."""

from .rules import (
    all_of,
    an_object,
    array,
    boolean,
    distinct,
    needs_any,
    number,
    one_of,
    shape,
    string,
    such_that,
    typed,
    url,
)


def texts(most=3000):
    return {
        "plain_text": shape({"text": string(most)}, emoji=boolean),
        "mrkdwn": shape({"text": string(most)}, verbatim=boolean),
    }


def text(most=3000):
    return typed(**texts(most))


def plain_text(most=3000):
    return typed(plain_text=texts(most)["plain_text"])


def image(**optional):
    return all_of(
        shape({"alt_text": string(2000)}, image_url=url, slack_file=an_object, **optional),
        needs_any("image_url", "slack_file"),
    )


# Controls


def options_of(control):
    groups = control.get("option_groups", [control])
    return [option for group in groups for option in group.get("options", [])]


def _starts_on_an_option(control):
    initial = [control["initial_option"]] if "initial_option" in control else control.get("initial_options", [])
    return all(option in options_of(control) for option in initial)


def _control(required=None, **optional):
    return shape(required, action_id=string(255), confirm=CONFIRM, focus_on_load=boolean, **optional)


def _picker(**optional):
    return _control(placeholder=plain_text(150), **optional)


def _choice(rule):
    return all_of(
        rule,
        needs_any("options", "option_groups"),
        distinct("option value", lambda control: [option["value"] for option in options_of(control)]),
        such_that(_starts_on_an_option, "initial_option must be one of the options"),
    )


def _select(**initial):
    group = shape({"label": plain_text(75), "options": array(OPTION, 100)})
    return _choice(_picker(options=array(OPTION, 100), option_groups=array(group, 100), **initial))


STYLE = one_of("primary", "danger")
CONFIRM = shape({"title": plain_text(100), "text": text(300)}, confirm=plain_text(30), deny=plain_text(30), style=STYLE)
OPTION = shape({"text": plain_text(75), "value": string(150)}, description=plain_text(75), url=url)
TICK_BOX = shape({"text": text(75), "value": string(150)}, description=text(75))

BUTTON = _control({"text": plain_text(75)}, value=string(2000), url=url, style=STYLE, accessibility_label=string(75))
_thumb = shape({"text": plain_text(75), "value": string(2000)}, accessibility_label=string(75))
FEEDBACK_BUTTONS = shape({"positive_button": _thumb, "negative_button": _thumb}, action_id=string(255))
PICKERS = {
    "static_select": _select(initial_option=OPTION),
    "multi_static_select": _select(initial_options=array(OPTION), max_selected_items=number),
    "radio_buttons": _choice(_control(options=array(TICK_BOX, 10), initial_option=TICK_BOX)),
    "checkboxes": _choice(_control(options=array(TICK_BOX, 10), initial_options=array(TICK_BOX))),
    "users_select": _picker(initial_user=string()),
    "multi_users_select": _picker(initial_users=array(string()), max_selected_items=number),
    "channels_select": _picker(initial_channel=string()),
    "conversations_select": _picker(
        initial_conversation=string(), default_to_current_conversation=boolean, filter=an_object
    ),
    "datepicker": _picker(initial_date=string(10, least=10)),
    "timepicker": _picker(initial_time=string(5, least=5), timezone=string()),
}
CONTROLS = PICKERS | {"button": BUTTON, "overflow": _choice(_control(options=array(OPTION, 5)))}
INPUTS = PICKERS | {
    "plain_text_input": _picker(
        initial_value=string(3000, least=0),
        multiline=boolean,
        min_length=number,
        max_length=number,
        dispatch_action_config=an_object,
    ),
    "email_text_input": _picker(initial_value=string()),
    "url_text_input": _picker(initial_value=url),
}

# Rich text

_style = shape(bold=boolean, italic=boolean, strike=boolean, code=boolean, underline=boolean)
_spans = array(
    typed(
        text=shape({"text": string()}, style=_style),
        link=shape({"url": url}, text=string(), style=_style, unsafe=boolean),
        emoji=shape({"name": string()}, unicode=string(), skin_tone=number),
        user=shape({"user_id": string()}, style=_style),
        usergroup=shape({"usergroup_id": string()}, style=_style),
        channel=shape({"channel_id": string()}, style=_style),
        broadcast=shape({"range": one_of("here", "channel", "everyone")}),
        date=shape({"timestamp": number, "format": string()}, fallback=string(), url=url, style=_style),
    )
)
_section = shape({"elements": _spans})
RICH_TEXT_PARTS = array(
    typed(
        rich_text_section=_section,
        rich_text_quote=shape({"elements": _spans}, border=number),
        rich_text_preformatted=shape({"elements": _spans}, border=number, language=string()),
        rich_text_list=shape(
            {"style": one_of("bullet", "ordered"), "elements": array(typed(rich_text_section=_section))},
            indent=one_of(*range(9)),
            offset=number,
            border=number,
        ),
    )
)

# Charts


def _covers_every_category(chart):
    categories = sorted(chart["axis_config"]["categories"])
    return all(sorted(point["label"] for point in series["data"]) == categories for series in chart["series"])


_positive = all_of(number, such_that(lambda value: value > 0, "must be above zero"))
_series = shape({"name": string(20), "data": array(shape({"label": string(20), "value": number}), 20)})
_axes = shape({"categories": array(string(20), 20)}, x_label=string(50), y_label=string(50))
_plot = all_of(
    shape({"series": array(_series, 12), "axis_config": _axes}),
    distinct("series name", lambda chart: [series["name"] for series in chart["series"]]),
    distinct("category", lambda chart: chart["axis_config"]["categories"]),
    such_that(_covers_every_category, "each series needs exactly one point for every category"),
)
_pie = shape({"segments": array(shape({"label": string(20), "value": _positive}), 12)})
CHART = typed(bar=_plot, line=_plot, area=_plot, pie=_pie)
