"""Work the Comment, Edit, Tweaks and Questions tools as a person does."""

from playwright.sync_api import expect

from tests.support.overlay import Overlay

QUESTIONS = [
    {"id": "tone", "kind": "text-options", "title": "Which tone?", "subtitle": "Pick one", "options": ["Calm", "Bold"]},
    {"id": "screens", "type": "multi", "prompt": "Which screens need work?", "options": ["Welcome", "Ticket"]},
    {
        "id": "mark",
        "kind": "svg-options",
        "title": "Logo shape",
        "options": [
            '<svg viewBox="0 0 20 20" onload="window.ran = true"><circle cx="10" cy="10" r="9" fill="teal"/></svg>',
            '<svg width="20" height="20"><rect width="20" height="20" rx="3" fill="tomato"/></svg>',
        ],
        "optionLabels": ["Round", "Square"],
    },
    {"id": "radius", "kind": "slider", "title": "Corner radius", "min": 0, "max": 30, "step": 2, "default": 16},
    {"id": "notes", "kind": "freeform", "title": "Anything else?"},
    {"id": "logo", "kind": "file", "title": "Your logo", "accept": "image/*"},
    {"id": "untouched", "kind": "slider", "title": "Spacing", "default": 50},
]


class Reviewer(Overlay):
    @property
    def app(self):
        """The page without the overlay."""
        return self.page.locator("body")

    def use(self, tool):
        self.page.bring_to_front()
        self.root.locator(f'[data-tool="{tool}"]').click()

    def side(self, title):
        return self.root.get_by_role("region", name=title, exact=True)

    def click(self, element):
        self.point_at(element)
        self.page.mouse.down()
        self.page.mouse.up()

    def field(self, name):
        return self.root.get_by_label(name, exact=True)

    def comment(self, element, text, button="Send to agent"):
        self.click(element)
        composer = self.side("New comment")
        composer.get_by_role("textbox").fill(text)
        composer.get_by_role("button", name=button).click()
        expect(composer).to_be_hidden()

    def pin(self, number):
        return self.root.get_by_role("button", name=f"Comment {number}:")

    def set(self, name, value):
        """Type a value into a field of the Edit panel."""
        self.field(name).fill(value)
        self.field(name).press("Enter")
        self.settle()

    def settle(self):
        """Wait until every change has been saved."""
        self.page.evaluate("import('/__scopekit/runtime/review/overrides.js').then(({ inTurn }) => inTurn(() => {}))")

    def plan(self, button="Promote…"):
        """Open the promotion dialog, and wait for its diff."""
        self.button(button).click()
        expect(self.button("Write to source")).to_be_visible()
        return self.root.get_by_role("dialog")

    def promote(self, button="Promote…"):
        self.plan(button)
        self.button("Write to source").click()
        expect(self.root.get_by_text("Wrote ")).to_be_visible()
