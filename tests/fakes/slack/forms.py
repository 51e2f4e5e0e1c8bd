"""Filling in a modal: plain values in, the `state.values` of a view_submission out."""

from .elements import options_of

# For each kind of input: where Slack puts its value, and where the app puts the default.
KEYS = {
    "static_select": ("selected_option", "initial_option"),
    "radio_buttons": ("selected_option", "initial_option"),
    "multi_static_select": ("selected_options", "initial_options"),
    "checkboxes": ("selected_options", "initial_options"),
    "users_select": ("selected_user", "initial_user"),
    "multi_users_select": ("selected_users", "initial_users"),
    "channels_select": ("selected_channel", "initial_channel"),
    "conversations_select": ("selected_conversation", "initial_conversation"),
    "datepicker": ("selected_date", "initial_date"),
    "timepicker": ("selected_time", "initial_time"),
}


def fill_in(view, answers):
    """Inputs left out keep their initial value. Options are named by label or value, people and channels by id."""
    inputs = {
        block.get("block_id", f"auto{i}"): block for i, block in enumerate(view.blocks) if block["type"] == "input"
    }
    assert answers.keys() <= inputs.keys(), f"The form has {list(inputs)}, not {list(answers)}"
    values = {}
    for block_id, block in inputs.items():
        control = block["element"]
        key, initial = KEYS.get(control["type"], ("value", "initial_value"))
        value = _entered(control, answers[block_id]) if block_id in answers else control.get(initial)
        assert value or block.get("optional"), f"Slack would not submit the form without {block_id}"
        nothing = [] if key.endswith("s") else None
        values[block_id] = {control.get("action_id", "auto"): {"type": control["type"], key: value or nothing}}
    return values


def _entered(control, answer):
    if isinstance(answer, list):
        return [_entered(control, item) for item in answer]
    if answer and (options := options_of(control)):
        matches = [option for option in options if answer in (option["text"]["text"], option["value"])]
        assert matches, f"No option {answer!r} among {options}"
        return matches[0]
    if isinstance(answer, str):
        assert len(answer) <= control.get("max_length", 3000), "Slack would not let anyone type that much"
    return getattr(answer, "id", answer)
