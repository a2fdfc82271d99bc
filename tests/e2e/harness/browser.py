"""Debian's Chromium, used as a person would use it: by the words on the page."""

import base64
import os
import shutil
from functools import cache
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

from harness.needs import need_npm
from harness.waiting import eventually

PHONE, DESKTOP = (360, 740), (1280, 800)
SWITCHES = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@cache
def _axe():
    return (need_npm("axe-core@4") / "node_modules/axe-core/axe.min.js").read_text()


class Browser:
    def __init__(self, folder):
        options = webdriver.ChromeOptions()
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        for switch in [*SWITCHES, f"--user-data-dir={folder}"]:
            options.add_argument(switch)
        if os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        service = Service(shutil.which("chromedriver"))
        self.driver = webdriver.Chrome(service=service, options=options)
        self.quit = self.driver.quit
        self.devtools = self.driver.execute_cdp_cmd

    def begin(self, url):
        self.url = url
        self.devtools("Network.clearBrowserCookies", {})
        self.emulate(PHONE, "light")
        self.errors()

    def emulate(self, size, scheme):
        width, height = size
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1}
        self.devtools("Emulation.setDeviceMetricsOverride", {**metrics, "mobile": size == PHONE})
        feature = {"name": "prefers-color-scheme", "value": scheme}
        self.devtools("Emulation.setEmulatedMedia", {"features": [feature]})

    def errors(self):
        """Script errors and breaches of the content policy, since the last call."""
        return [e["message"] for e in self.driver.get_log("browser") if e["source"] != "network"]

    def open(self, address):
        self.driver.get(self.url + address)

    @property
    def text(self):
        return " ".join(self.find("main").text.split())

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def _showing(self, words, tags):
        kinds = " or ".join(f"self::{tag}" for tag in tags)
        found = self.driver.find_elements(By.XPATH, f'//*[{kinds}][normalize-space()="{words}"]')
        shown = [element for element in found if element.is_displayed()]
        assert shown, f"Nothing says {words!r} on {self.driver.current_url}: {self.text[:2000]}"
        return shown[0]

    def click(self, words):
        """Something that leaves the page as it is, such as a checkbox's label."""
        element = self._showing(words, ["a", "button", "label", "summary"])
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        element.click()

    def press(self, words):
        """A link or a button that leads to another page."""
        self.driver.execute_script("window.left = true")
        self.click(words)
        arrived = "return !window.left && document.readyState === 'complete'"
        eventually(lambda: self.driver.execute_script(arrived))

    def field(self, label):
        return self.driver.find_element(By.ID, self._showing(label, ["label"]).get_attribute("for"))

    def fill(self, label, text):
        self.field(label).clear()
        self.field(label).send_keys(text)

    def sign_in(self, person):
        self.open("/sign-in")
        self.fill("Email", person.email)
        self.fill("Password", person.password)
        self.press("Sign in")

    def audit(self, name):
        """This page's serious faults of accessibility or width. With SCREENSHOTS set to a folder,
        it also leaves pictures there."""
        faults = []
        self.driver.execute_script(_axe())
        for size, scheme in ((DESKTOP, "dark"), (PHONE, "light")):
            self.emulate(size, scheme)
            for fault in self.driver.execute_async_script(
                "axe.run({resultTypes: ['violations']}).then(r => arguments[0](r.violations))"
            ):
                if fault["impact"] in ("serious", "critical"):
                    faults.append(f"{name}, {scheme}: {fault['id']} at {fault['nodes'][0]['html']}")
            if self.driver.execute_script("return document.documentElement.scrollWidth") > size[0]:
                faults.append(f"{name} is wider than {size[0]} px")
        if folder := os.environ.get("SCREENSHOTS"):
            for size in (DESKTOP, PHONE):
                for scheme in ("dark", "light"):
                    self.emulate(size, scheme)
                    self.screenshot(Path(folder) / f"{name}-{size[0]}-{scheme}.png")
        return faults

    def screenshot(self, path):
        """Of the whole page."""
        box = self.devtools("Page.getLayoutMetrics", {})["cssContentSize"]
        clip = {"x": 0, "y": 0, "width": box["width"], "height": box["height"], "scale": 1}
        shot = self.devtools(
            "Page.captureScreenshot", {"captureBeyondViewport": True, "clip": clip}
        )
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(base64.b64decode(shot["data"]))
