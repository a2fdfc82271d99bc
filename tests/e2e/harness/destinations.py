"""Every destination behind one face, for the tests that all of them must pass."""

from doubles.notion import Notion
from doubles.shopify import Shopify
from doubles.webflow import Webflow

DOUBLES = {"webflow": Webflow, "shopify": Shopify, "notion": Notion}
KEEP_CONTENT = """add_filter('wp_insert_post_data', function ($data, $post) {
    $data['post_content'] = wp_slash(get_post($post['ID'])->post_content);
    return $data;
}, 10, 2);"""


class Destination:
    """A connected site with `proxy` in front of it. Its pages have `stored()` and `edit(text)`."""

    article_path = "/sourdough/"
    # Its site stores this otherwise than it is sent.
    rewritten = 'See <a href="/map" target="_blank">the map</a>.'

    def __init__(self, desk, proxy):
        self.desk = desk
        self.proxy = proxy

    def markup(self, *paragraphs):
        return "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)

    def target(self, page):
        return {"url": page.url}

    def article_target(self):
        return {"url": self.proxy.url + self.article_path}

    def fix(self, page, before="Come and see us.", draft="Come on Monday."):
        return self.desk.agent.file(target=self.target(page), before=before, draft=draft)

    def article(self, draft="Feed it *daily*.\n\nKeep it warm."):
        fields = {"kind": "article", "title": "Sourdough", "before": None, "draft": draft}
        return self.desk.agent.file(target=self.article_target(), **fields)

    def finish(self, change):
        """Does what a person still has to do after a pass, if anything."""
        return change

    def is_write(self, call):
        return call.method != "GET"

    def on_write(self, **effects):
        return self.proxy.on(when=self.is_write, **effects)

    def writes(self):
        return sum(map(self.is_write, self.proxy.calls))


class Hosted(Destination):
    def __init__(self, desk, proxy, double):
        super().__init__(desk, proxy)
        self.double = double
        self.page, self.is_write, self.revoke = double.page, double.is_write, double.revoke
        self.secret = double.token
        self.article_path = {"webflow": "/blog/sourdough", "shopify": "/blogs/news/sourdough"}.get(
            double.type, "/sourdough"
        )
        if double.type == "notion":
            self.markup = lambda *paragraphs: "\n".join(paragraphs)
            self.rewritten = "See the map.\n\n##### Then come."

    def drop_writes(self):
        self.double.drops_writes = True

    def articles(self):
        """Whether each is public."""
        return [item.is_public for item in self.double.items]

    def edit_article(self, text):
        self.double.items[0].edit(text)


class WordPressPage:
    def __init__(self, page):
        self.url, self.stored = page.url, page.stored
        self.edit = lambda content: page.edit(content=content)


class OnWordPress(Destination):
    def __init__(self, desk, proxy, site):
        super().__init__(desk, proxy)
        self.site = site
        self.secret = site.server.connection("slipway")["secret"]

    def page(self, content):
        return WordPressPage(self.site.page(content))

    def drop_writes(self):
        self.site.add_code(KEEP_CONTENT)

    def revoke(self):
        self.site.add_code(
            "add_filter('wp_is_application_passwords_available_for_user',"
            " fn($is, $user) => $user->user_login !== 'slipway', 99, 2);"
        )

    def articles(self):
        return [post.read()["status"] == "publish" for post in self.site.posts()]

    def edit_article(self, text):
        self.site.posts()[0].edit(content=text)
