"""The pages in headless Chromium. With SCREENSHOTS set to a folder, each step is saved there."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from reportlab.pdfgen.canvas import Canvas

from seolbi.sample import SAMPLE_PLANT

from databases import program
from plants import ALARMS
from scripted import model_server
from serving import PASSWORD, served, staff

pytestmark = pytest.mark.servers
SIZES = {"phone": {"width": 390, "height": 844}, "desktop": {"width": 1280, "height": 860}}
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=["--disable-background-networking"])


@contextmanager
def visit(browser, web, size="desktop", locale="ko-KR"):
    with browser.new_context(base_url=web.url, viewport=SIZES[size], locale=locale) as context:
        page, requests, errors = context.new_page(), [], []
        context.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda said: "Content Security Policy" in said.text and errors.append(said.text))

        def look(name):
            assert page.evaluate("document.documentElement.scrollWidth") <= SIZES[size]["width"], name
            if folder := os.environ.get("SCREENSHOTS"):
                page.screenshot(path=Path(folder) / f"{size}-{name}.png")

        page.look = look
        yield page
    assert requests and [url for url in requests if not url.startswith(f"{web.url}/")] == [] and errors == []


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def sign_in(page, name):
    page.get_by_label("이름").fill(name)
    page.get_by_label("비밀번호").fill(PASSWORD)
    press(page, "로그인")
    expect(page.locator("nav")).to_be_visible()


@pytest.mark.parametrize("size", SIZES)
def test_from_the_floor_to_an_approved_order(browser, size, tmp_path):
    staff(plant := shutil.copytree(SAMPLE_PLANT, tmp_path / "plant"))
    with served(plant) as web, visit(browser, web, size) as page:
        page.goto("/")
        sign_in(page, "technician")
        expect(page.locator(".machine").first).to_contain_text("긴급")
        page.look("floor")
        page.locator(".machine", has_text="CNC-002").click()
        expect(page.locator(".days rect").first).to_be_attached()
        page.look("machine")
        page.locator(".days").evaluate("chart => chart.scrollIntoView()")
        page.look("past")
        page.get_by_role("link", name="질문", exact=True).click()
        page.get_by_role("textbox").fill("2호기 상태 어때?")
        press(page, "보내기")
        page.get_by_role("link", name="CNC-002", exact=True).click()
        expect(page.locator(".turn").last).to_contain_text("1,140,000원")
        expect(page.locator(".steps").last).to_contain_text("search_manual")
        page.look("chat")
        page.locator(".citation", has_text="E-4072").click()
        expect(page.locator(".cited")).to_contain_text("주축 베어링")
        expect(page.locator(".cited h2")).to_be_in_viewport()
        page.look("manual")
        page.go_back()
        with page.expect_download() as saving:
            page.get_by_role("link", name="Excel 저장").last.click()
        assert saving.value.path().read_bytes().startswith(b"PK")
        press(page, "작업지시 초안: CNC-002 E-4072")
        page.wait_for_url("**/orders/*")
        expect(page.locator("main")).to_contain_text("구매 요청")
        expect(page.get_by_role("button", name="승인", exact=True)).to_have_count(0)
        order = page.url
        press(page, "로그아웃")
        page.wait_for_url("**/login")
        page.goto(order)
        sign_in(page, "approver")
        press(page, "승인")
        expect(page.locator("h1 + .badge")).to_have_text("승인됨")
        page.look("order")
        page.get_by_label("실제로 한 일").fill("베어링 교체, 예압 조정")
        page.get_by_label("실제 비용").fill("1200000")
        press(page, "완료 처리")
        expect(page.locator("h1 + .badge")).to_have_text("완료")
        page.get_by_role("link", name="CNC-002", exact=True).click()
        expect(page.locator(".row", has_text="베어링 교체, 예압 조정")).to_contain_text("1,200,000원")
        page.get_by_role("link", name="QR 라벨").click()
        expect(page.locator(".label")).to_have_attribute("href", f"{web.url}/equipment/CNC-002")
        page.look("label")
        press(page, "English")
        page.get_by_role("link", name="History").click()
        page.look("runs")
        page.locator(".row").first.click()
        page.get_by_text("Is this wrong?").click()
        page.get_by_label("What is wrong?").fill("the bearing was changed")
        page.get_by_label("Words that").fill("BRG-003\n")
        press(page, "Flag it")
        expect(page.locator("output")).to_contain_text("Flagged")


def test_the_floor_keeps_current_and_says_when_it_cannot(browser, folder):
    with served(folder({"alarms.csv": ALARMS})) as web, visit(browser, web, locale="en-GB") as page:
        page.goto("/")
        expect(page.locator(".machine", has_text="MX-02")).to_contain_text("Normal")
        folder()
        expect(page.locator(".machine", has_text="MX-02")).to_contain_text("Urgent")
        web.process.kill()
        expect(page.get_by_role("alert")).to_contain_text("may no longer be true")


def test_a_citation_shows_the_pdfs_page(browser, folder):
    pdf = Canvas(str((plant := folder()) / "manuals" / "drive.pdf"))
    for code, fault in (("E-100", "Overcurrent"), ("E-200", "Overheating")):
        for y, line in enumerate([f"{code} {fault}", "Cause: a blocked filter.", "Remedy: clean it."]):
            pdf.setFont("Helvetica", 11 if y else 16)
            pdf.drawString(70, 760 - 24 * y, line)
        pdf.showPage()
    pdf.save()
    with served(plant) as web, visit(browser, web, "phone") as page:
        page.goto("/chat?q=E-200")
        press(page, "보내기")
        page.locator(".citation").click()
        expect(page.locator(".page figcaption")).to_contain_text("2쪽")
        expect(page.locator(".page img")).not_to_have_js_property("naturalHeight", 0)
        page.look("pdf")


def test_a_question_can_be_stopped(browser, folder):
    with (
        model_server((503, {"Retry-After": "20"}, "")) as model,
        served(folder(), "--model", "openai:m", "--base-url", model.url) as web,
        visit(browser, web) as page,
    ):
        page.goto("/chat")
        press(page, "1라인 점검해줘")
        press(page, "중단")
        expect(page.get_by_role("alert")).to_have_text("중단했습니다.")
        expect(page.get_by_role("textbox")).to_have_value("1라인 점검해줘")
        assert web.get("/api/runs").json() == []
