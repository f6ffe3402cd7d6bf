import pytest

FILES = {
    "lathe.md": """# 선반 알람 매뉴얼
## E-4072 주축 진동 과다
원인: 베어링 마모
조치: BRG-002로 교체한다.
## E-2030 척 압력 저하
원인: 유압 누유
조치: 실을 교체하고 진동을 본다.
## E-5000 인버터 출력 저하
증상: 컨베이어가 느려진다.
조치: E-4072도 확인하고 금형 주변을 치운다.
## E-6000 냉각팬 정지
조치: 교체한다.
""",
    "SOP-금형교체.md": "# 금형 교체 절차\n1. 클램프를 푼다.",
    "press.md": "# Press manual\n## Changing the hydraulic oil\n1. Drain the tank.\n## Belts\nLook for cracks.",
}


@pytest.mark.parametrize(
    ("query", "start"),
    [
        ("진동이", "E-4072"),
        ("척을", "E-2030"),
        ("팬이 고장났어요", "E-6000"),
        ("베 어 링", "E-4072"),
        ("E-4072", "E-4072"),
        ("e4072가 떴는데 뭐야?", "E-4072"),
        ("brg002는", "E-4072"),
        ("주축에서 진동이 심한데 어떻게 해?", "E-4072"),
        ("선반 스핀들이 떨려요", "E-4072"),
        ("주축마모", "E-4072"),
        ("척 압력이 자꾸 떨어졌어요", "E-2030"),
        ("컨베이어가 느려요", "E-5000"),
        ("금형 교체 절차", "SOP-금형교체"),
        ("금형교체하는 법 알려줘", "SOP-금형교체"),
        ("how do I change the hydraulic oil", "Changing"),
        ("cracked belt", "Belts"),
        ("spindle vibration", "E-4072"),
        ('"진동" AND (주축*', "E-4072"),
    ],
)
def test_the_right_entry_is_first(library, query, start):
    assert library(FILES).search(query)[0].section.startswith(start)


@pytest.mark.parametrize(
    "query",
    [
        '"',
        "*",
        "",
        "NEAR(",
        "어떻게 해?",
        "오늘 점심 메뉴",
        "레이저 출력 저하",
        "엘리베이터 베어링 교체",
        "E-4073",
        "E-407",
        "pizza",
    ],
)
def test_a_weak_match_is_nothing(library, query):
    assert library(FILES).search(query) == []


def test_a_passing_mention_is_dropped_beside_a_title(library):
    assert [entry.codes for entry in library(FILES).search("진동")] == [("E-4072",)]


def test_topics_are_found_by_search(library):
    manuals = library(FILES)
    assert manuals.topics(3) == ["금형교체", "금형", "주축"]
    assert all(manuals.search(topic) for topic in manuals.topics(50))
