"""A headless Chromium that notes every console message and every request."""
import json
import os
import shutil
from pathlib import Path
from typing import Any

from selenium.webdriver.chrome.options import Options
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.chrome.webdriver import WebDriver
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webelement import WebElement

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync"]


def program(name: str) -> str:
    path = shutil.which(name)
    if path is None:
        raise SystemExit(f"{name} is not on the PATH")
    return path


class Chromium:
    def __init__(self) -> None:
        # Selenium's own type hints are incomplete.
        options: Any = Options()
        options.binary_location = program("chromium")
        for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        self.driver: Any = WebDriver(service=Service(program("chromedriver")), options=options)
        self.opened = {"data:,"}

    def open(self, page: Path, width: int = 1200, scheme: str = "light") -> None:
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                                    {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False})
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia",
                                    {"features": [{"name": "prefers-color-scheme", "value": scheme}]})
        self.opened.add(page.as_uri())
        self.driver.get(page.as_uri())

    def complaints(self) -> list[str]:
        """Since the last call: what the console showed, and what a page asked for besides itself."""
        events = [json.loads(entry["message"])["message"] for entry in self.driver.get_log("performance")]
        requests = [event["params"] for event in events if event["method"] == "Network.requestWillBeSent"]
        addresses = [request["request"]["url"] for request in requests if request["documentURL"] in self.opened]
        return ([entry["message"] for entry in self.driver.get_log("browser")]
                + [f"asked for {address}" for address in addresses if address not in self.opened])

    def find(self, selector: str) -> WebElement:
        element: WebElement = self.driver.find_element(By.CSS_SELECTOR, selector)
        return element

    def click(self, selector: str, label: str = "") -> None:
        """Clicks the first match whose text has the label."""
        element = self.driver.execute_script(
            "const hit = [...document.querySelectorAll(arguments[0])].find(e => e.textContent.includes(arguments[1]));"
            "hit.scrollIntoView({block: 'center'}); return hit", selector, label)
        element.click()

    def type(self, selector: str, *keys: str) -> None:
        self.driver.find_element(By.CSS_SELECTOR, selector).send_keys(*keys)

    def press(self, *keys: str) -> None:
        """Sends the keys to whatever has the focus."""
        for key in keys:
            self.driver.switch_to.active_element.send_keys(key)

    def texts(self, selector: str) -> list[str]:
        texts: list[str] = self.driver.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector)
        return texts

    def text(self, selector: str) -> str:
        return "\n".join(self.texts(selector))

    def value(self, expression: str) -> Any:
        return self.driver.execute_script(f"return {expression}")
