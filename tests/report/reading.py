"""Finding things on a page in the browser."""

from playwright.sync_api import expect


def row(page, words, within="events"):
    return page.locator(f"#{within} [role=option]", has_text=words)


def listed(page, *names):
    expect(page.locator("#events .name")).to_have_text(list(names))


def edges(page, selector, words=""):
    """The left and right of an element. One call, since rows are drawn anew at any change."""
    script = """([selector, words]) => [...document.querySelectorAll(selector)]
        .find((element) => element.textContent.includes(words)).getBoundingClientRect().toJSON()"""
    box = page.evaluate(script, [selector, words])
    return box["left"], box["right"]


def set_filters(page, **fields):
    if page.is_hidden("#more"):
        page.click("#unfold")
    for name, value in fields.items():
        field = page.locator(f"#filters [name={name}]")
        is_menu = name in ("status", "order", "section", "certainty")
        field.select_option(label=value) if is_menu else field.fill(value)
