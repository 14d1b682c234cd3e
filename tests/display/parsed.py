from html.parser import HTMLParser


class Parsed(HTMLParser):
    """A view's text, and its tags with their attributes."""

    def __init__(self, view):
        super().__init__()
        self.text, self.tags = "", []
        self.feed(view.body)

    def handle_starttag(self, name, attributes):
        self.tags.append((name, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def count(self, name):
        return sum(name in (tag, *own.get("class", "").split()) for tag, own in self.tags)
