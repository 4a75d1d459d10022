"""What every page has: its language, its theme and the navigation."""

from typing import Any

from flask import Blueprint, current_app, request

from webui.context import editor_name, may_edit
from webui.language import reader_language, translate

frame = Blueprint("frame", __name__)
frame.add_app_template_global(translate, "_")

PAGES = {
    "explorer.index": "Explorer",
    "briefing.page": "Briefing",
    "sources.page": "Sources",
    "deliveries.page": "Deliveries",
    "diagnostics.page": "Diagnostics",
}


@frame.app_context_processor
def _frame() -> dict[str, Any]:
    theme = request.cookies.get("theme")
    return {
        "language": reader_language(),
        "theme": theme if theme in ("light", "dark") else "system",
        "pages": {endpoint: name for endpoint, name in PAGES.items() if endpoint in current_app.view_functions},
        "editor_name": editor_name,
        "may_edit": may_edit,
    }
