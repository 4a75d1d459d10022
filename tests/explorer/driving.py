"""The explorer as an editor handles it. Each action returns once the page has caught up with it."""

import json
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

from tests.safety.serving import PASSWORD

PATIENCE_MS = 30_000
expect.set_options(timeout=PATIENCE_MS)

# A notice that comes or goes resizes the tree, which is then asked for again.
SETTLED = """async (patience) => {
  const [main, plot, canvas] = ["main", "plot", "canvas"].map((id) => document.getElementById(id));
  const isDrawn = () => main.matches(".flat") || plot.layout?.height === canvas.clientHeight;
  for (let waited = 0; main.hasAttribute("aria-busy") || !isDrawn(); waited += 10) {
    if (waited > patience) throw new Error("the page never settled");
    await new Promise((wake) => setTimeout(wake, 10));
  }
}"""


def labels(export):
    return [topic["label"] for topic in export["topics"]]


def members(export):
    return {topic["id"]: {article["uid"] for article in topic["articles"]} for topic in export["topics"]}


def topic_about(export, words):
    """The leading topic with these words in a headline."""
    return next(topic for topic in export["topics"] if any(words in one["title"] for one in topic["articles"]))


class Explorer:
    def __init__(self, page, root):
        self.page, self.root, self.faults = page, root, []
        page.on("console", lambda message: message.type == "error" and self.faults.append(message.text))
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("dialog", lambda dialog: (self.faults.append(f"a script opened a {dialog.type}"), dialog.dismiss()))
        page.on("request", lambda sent: sent.url.startswith((root, "data:")) or self.faults.append(sent.url))

    def __call__(self, selector, **options):
        return self.page.locator(selector, **options)

    def go(self, address):
        self.page.goto(self.root + address.removeprefix(self.root))
        return self.settle()

    def settle(self):
        self.page.wait_for_load_state()
        if self(".explorer").count():
            self.page.evaluate(SETTLED, PATIENCE_MS)
        return self

    def forgive(self, words):
        """The browser logs each failed request, also one that the test has made fail."""
        assert any(words in fault for fault in self.faults)
        self.faults[:] = [fault for fault in self.faults if words not in fault]

    def then_view(self, action):
        with self.page.expect_response(lambda response: "/ui/view" in response.url):
            action()
        return self.settle()

    def click(self, selector, **options):
        return self.then_view(self(selector, **options).click)

    def follow(self, selector, **options):
        """Click what leads to another page."""
        with self.page.expect_navigation():
            self(selector, **options).click()
        return self.settle()

    def press(self, key):
        return self.then_view(lambda: self.page.keyboard.press(key))

    def fill(self, selector, text):
        return self.then_view(lambda: self(selector).fill(str(text)))

    def choose(self, topic):
        return self.click(f"#{topic['id']}")

    def tick(self, *articles):
        for article in articles:
            self(f"#tick-{article['uid']}").check()

    def rename(self, label):
        self("#rename").click()
        self("dialog input[name=label]").fill(label)
        return self.press("Enter")

    def publish(self):
        self("#publish").click()
        return self.click("dialog button.primary")

    def sign_in(self, name):
        self("[name=name]").fill(name)
        self("[name=password]").fill(PASSWORD)
        return self.follow("main form button")

    def download(self):
        with self.page.expect_download() as download:
            self("#download").click()
        return json.loads(Path(download.value.path()).read_bytes())

    def texts(self, selector):
        return [text.strip() for text in self(selector).all_text_contents()]

    def data(self, selector, name):
        return [one.get_attribute(f"data-{name}") for one in self(selector).all()]

    @property
    def address(self):
        return dict(parse_qsl(urlsplit(self.page.evaluate("location.href")).query))

    @property
    def labels(self):
        return self.texts(".topic h2")

    @property
    def listed(self):
        """Each listed topic's id and size."""
        read = "topics => topics.map((topic) => [topic.dataset.topic, Number(topic.dataset.size)])"
        return dict(self(".topic").evaluate_all(read))

    @property
    def traces(self):
        """What Plotly has drawn."""
        return self("#plot").evaluate("plot => plot.data.map(({x, y}) => ({x, y}))")

    @property
    def hues(self):
        """The colour of each branch that has one."""
        return self("#hues rect:not(.bare)").evaluate_all("all => all.map(one => getComputedStyle(one).fill)")
